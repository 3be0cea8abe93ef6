"""`drop1` and `add1`: the effect of taking away, or adding, each term by itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    List,
    RError,
    Terms,
    Value,
    anova_table,
    as_double,
    builtin,
    call,
    chi_square_p,
    design_matrix,
    f_p_value,
    format_number,
    frame_for,
    generic,
    terms_of,
    update_formula,
    warn,
)
from rlike_regression.layout import formula_lines
from rlike_regression.linear import misfit
from rlike_regression.model import GeneralisedRegression, Refit, Regression, regression
from rlike_regression.selection.scope import formula_from
from rlike_regression.variance.comparisons import chosen_test, score_statistic, warn_if_perfect

_TESTS = ["none", "Rao", "LRT", "Chisq", "F"]
_ARGUMENTS = '(object, scope, scale = 0, test = "none", k = 2, ...)'


class Change(NamedTuple):
    """A model that differs from the present one by one term."""

    label: str
    fit: Refit
    score: float
    """Rao's statistic, or NaN where it was not asked for."""


@generic("drop1(object, scope, ...)")
def drop1() -> None:
    """How the fit would change without each term. An interaction's parts stay while it does.

    Example:
    drop1(glm(survived ~ age + gender + fare, binomial, titanic), test = "Chisq")
    """


@generic("add1(object, scope, ...)")
def add1() -> None:
    """How the fit would change with each term of the formula `scope` added."""


@builtin(f"drop1.lm{_ARGUMENTS}")
def drop1_lm(object_: List, scope: Value | None, scale: float, test: Value, k: float) -> List:
    """Refit a regression without each term in turn."""
    model, name = regression(object_), chosen_test(test, _TESTS)
    terms, x, assign = model.encoding.terms, model.design.x, np.array(model.design.assign)
    changes = []
    for position in _to_drop(terms, scope):
        fit = model.refit(x[:, assign != position + 1])
        score = score_statistic(x, fit.residuals, fit.weights) if name == "Rao" else np.nan
        changes.append(Change(terms.labels[position], fit, score))
    return _table("deletions", model, changes, name, scale, k)


@builtin(f"add1.lm{_ARGUMENTS}")
def add1_lm(object_: List, scope: Value | None, scale: float, test: Value, k: float) -> List:
    """Refit a regression with each candidate term in turn.

    Example:
        add1(lm(mpg ~ wt, mtcars), ~ wt + hp + qsec, test = "F")
    """
    if scope is None:
        raise RError("no terms in scope", hint="List the candidates: add1(m, ~ . + x1 + x2).")
    model, name = regression(object_), chosen_test(test, _TESTS)
    terms = model.encoding.terms
    labels = scope.tolist() if isinstance(scope, Character) else terms.addable(scope)
    if not labels:
        raise RError("no terms in scope for adding to object")
    frame = frame_for(object_, update_formula(terms.formula, formula_from(".", labels)))
    if frame.size < len(model.fitted):
        warn(f"using the {frame.size}/{len(model.fitted)} rows from a combined fit")
        model = model.on_rows(np.isin(model.design.rows.data, frame.rows.data))
    contrasts = {n: c for n, c in model.encoding.contrasts.items() if n in frame.columns}
    design, keys = design_matrix(frame, contrasts), [frozenset[str](), *frame.terms.keys]
    owners = [keys[term] for term in design.assign]
    present = {keys[0], *terms.keys}
    base = model.refit(design.x[:, [owner in present for owner in owners]])
    changes = []
    for label in labels:
        wanted = present.union(terms_of(Character([f"~ {label}"])).keys)
        x = design.x[:, [owner in wanted for owner in owners]]
        score = score_statistic(x, base.residuals, base.weights) if name == "Rao" else np.nan
        changes.append(Change(label, model.refit(x), score))
    return _table("additions", model, changes, name, scale, k, base)


def _to_drop(terms: Terms, scope: Value | None) -> list[int]:
    if scope is None:
        return terms.droppable()
    if isinstance(scope, Character):
        scope = formula_from("1", scope.tolist())
    wanted, keys = terms_of(update_formula(terms.formula, scope), keep_order=True), terms.keys
    for key, label in zip(wanted.keys, wanted.labels, strict=True):
        if key not in keys:
            hint = f"The model has no term {label}."
            raise RError("scope is not a subset of term labels", hint=hint)
    return [keys.index(key) for key in wanted.keys]


class _Steps(NamedTuple):
    """The present model, and after it each changed one."""

    deviances: Array
    ranks: Array
    scores: Array
    direction: int
    """1 where the others are larger than the present model, and -1 where they are smaller."""

    def gain(self, values: Array) -> Array:
        """How far a measure of misfit falls from the smaller model of each pair to the larger."""
        return np.append(np.nan, self.direction * (values[0] - values[1:]))

    @property
    def df(self) -> Array:
        return self.gain(-self.ranks)

    def f_tests(self, n: int) -> dict[str, Array]:
        larger = slice(None) if self.direction > 0 else slice(1)
        residual_df = n - self.ranks[larger]
        with np.errstate(all="ignore"):
            means = np.where(self.df > 0, self.gain(self.deviances).clip(0) / self.df, np.nan)
            ratios = means / (self.deviances[larger] / residual_df)
        return {"F value": ratios, "Pr(>F)": f_p_value(ratios, self.df, residual_df)}


def _table(
    kind: str,
    model: Regression,
    changes: Sequence[Change],
    test: str,
    scale: float,
    k: float,
    base: Refit | None = None,
) -> List:
    present = base or model
    rows = [(present.deviance, present.rank, np.nan)]
    rows += [(change.fit.deviance, change.fit.rank, change.score) for change in changes]
    deviances, ranks, scores = np.array(rows).T
    steps = _Steps(deviances, ranks, scores, 1 if kind == "additions" else -1)
    measures = _glm_columns if isinstance(model, GeneralisedRegression) else _lm_columns
    columns = {"Df": steps.df, **measures(model, steps, test, scale, k)}
    if test == "F":
        columns |= steps.f_tests(model.nobs)
    formula = formula_lines(model.encoding.terms.formula)
    given_scale = [f"\nscale:  {format_number(scale)} \n"] if scale > 0 else []
    labels = ["<none>", *(change.label for change in changes)]
    return anova_table(columns, labels, f"Single term {kind}", "\nModel:", *formula, *given_scale)


def _lm_columns(
    model: Regression, steps: _Steps, test: str, scale: float, k: float
) -> dict[str, Array]:
    warn_if_perfect(model, "attempting model selection on an essentially perfect fit is nonsense")
    misfits = misfit(steps.deviances, len(model.fitted), scale)
    return {
        "Sum of Sq": np.where(steps.df == 0, 0, steps.gain(steps.deviances)),
        "RSS": steps.deviances,
        "Cp" if scale > 0 else "AIC": misfits + k * steps.ranks,
        **({"Pr(>Chi)": chi_square_p(steps.gain(misfits), steps.df)} if test == "Chisq" else {}),
    }


def _glm_columns(
    model: Regression, steps: _Steps, test: str, scale: float, k: float
) -> dict[str, Array]:
    dispersion, family = scale or model.dispersion, model.family
    known_scale = scale if family.name == "gaussian" else dispersion
    misfits = misfit(steps.deviances, len(model.fitted), known_scale)
    criteria = misfits + k * steps.ranks
    criteria += as_double(call("extractAIC", model.fit, k=k)).data[1] - criteria[0]
    columns = {"Deviance": steps.deviances} | ({} if np.isnan(criteria[0]) else {"AIC": criteria})
    if test == "F" and not family.has_dispersion:
        warn(f"F test assumes 'quasi{family.name}' family")
    if test == "Chisq":
        name, values = "LRT" if dispersion == 1 else "scaled dev.", steps.gain(misfits).clip(0)
    elif test == "Rao":
        name = "Rao score" if dispersion == 1 else "scaled Rao sc."
        values = steps.scores / dispersion
    else:
        return columns
    return columns | {name: values, "Pr(>Chi)": chi_square_p(values, steps.df)}
