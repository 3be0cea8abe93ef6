"""`show_work`: a Bayes classifier's prediction as the fractions that one would write by hand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Character,
    Double,
    List,
    ModelFrame,
    RError,
    Value,
    Vector,
    align,
    as_character,
    as_factor,
    builtin,
    codes_of,
    count_table,
    counted,
    level_counts,
    levels_of,
    number,
    plain,
    unfactor,
    write_lines,
)
from rlike_classifiers import cases
from rlike_classifiers.exact_bayes import matching_counts
from rlike_classifiers.naive_bayes import THRESHOLD, categories, likelihoods

R_PACKAGE = "rlike"

_ROWS_SHOWN = 10


class Factor(NamedTuple):
    """One of the numbers that naive Bayes multiplies."""

    text: str
    value: float


@builtin("show_work(model, newdata)")
def show_work(model: List, newdata: Value) -> None:
    """Show the fractions behind a prediction of `naiveBayes` or `exact_bayes`.

    Example:
        passenger <- data.frame(gender = "female", pclass = 3)
        show_work(exact_bayes(survived ~ gender + pclass, titanic), passenger)
        show_work(naiveBayes(survived ~ gender + factor(pclass), titanic), passenger)
    """
    if not (model.inherits("naiveBayes") or model.inherits("exact_bayes")):
        raise RError(
            "'model' must come from naiveBayes() or exact_bayes()",
            hint="class_distances() shows the work of lda(), and explain() reads any model.",
        )
    rows = cases.new_rows(model, newdata)
    for position in range(min(rows.size, _ROWS_SHOWN)):
        row = rows.take(np.array([position]))
        steps = _naive_steps if model.inherits("naiveBayes") else _exact_steps
        write_lines([*[""] * (position > 0), f"Given {described(row)}:", *steps(model, row)])
    if rows.size > _ROWS_SHOWN:
        write_lines(["", f"... and {counted(rows.size - _ROWS_SHOWN, 'more row')}."])


def described(row: ModelFrame) -> str:
    values = {name: as_character(unfactor(x)).data[0] for name, x in row.predictors.items()}
    return ", ".join(f"{name} = {'NA' if text is None else text}" for name, text in values.items())


def _exact_steps(model: List, row: ModelFrame) -> Iterator[str]:
    training = cases.kept_frame(model)
    counts = matching_counts(training, row)[0]
    if not (total := counts.sum()):
        yield "  No training row matches, so exact Bayes has no answer."
        return
    yield f"  Training rows that match on every predictor: {total} of {training.size}"
    for level, count in zip(model.field("levels", Character).tolist(), counts, strict=True):
        yield f"  P({level} | given) = {count}/{total} = {plain(count / total)}"


def naive_factors(model: List, row: ModelFrame) -> dict[str, list[Factor]]:
    """For each class that occurs, its prior and then a factor for each predictor that is known."""
    training, laplace = cases.kept_frame(model), number(model.attr("laplace"))
    y = as_factor(training.response)
    sizes = level_counts(y)
    columns = [[_fraction(size, sizes.sum()) for size in sizes]]
    for name, x in _known(row).items():
        table = model.field("tables", List).field(name, Double)
        if table.inherits("table"):
            counts = count_table([y, categories(training.columns[name])], ["", ""]).array + laplace
            code = codes_of(categories(x))[0]
            columns.append([_fraction(each[code], each.sum()) for each in counts])
        else:
            densities = likelihoods(table, x, THRESHOLD, 0)[:, 0]
            columns.append([Factor(plain(density), density) for density in densities])
    rows = zip(levels_of(y), zip(*columns, strict=True), sizes, strict=True)
    return {level: list(factors) for level, factors, size in rows if size}


def _known(row: ModelFrame) -> dict[str, Vector]:
    return {name: x for name, x in row.predictors.items() if not x.has_na()}


def _fraction(count: float, total: float) -> Factor:
    return Factor(f"{count:.10g}/{total:.10g}", count / total if total else np.nan)


def product(factors: list[Factor]) -> float:
    return float(np.prod([factor.value for factor in factors]))


def _naive_steps(model: List, row: ModelFrame) -> Iterator[str]:
    factors, known = naive_factors(model, row), _known(row)
    parts = [
        f"{'P' if cases.is_categorical(x) else 'density'}({n} | class)" for n, x in known.items()
    ]
    yield "  " + " * ".join(["P(class)", *parts])
    labels = align([f"{level}:" for level in factors])
    for label, each in zip(labels, factors.values(), strict=True):
        yield f"  {label} {' * '.join(factor.text for factor in each)} = {plain(product(each))}"
    scores = {level: product(each) for level, each in factors.items()}
    total, summed = sum(scores.values()), " + ".join(map(plain, scores.values()))
    for level, score in scores.items() if total else ():
        yield f"  P({level} | given) = {plain(score)} / ({summed}) = {plain(score / total)}"
    if any(factor.value == 0 for each in factors.values() for factor in each):
        yield f"  A zero rules its class out. predict() uses {THRESHOLD} in its place, and"
        yield "  laplace = 1 would add one to every count."
