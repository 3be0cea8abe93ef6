"""Comparing multinomial logits: likelihood-ratio tests, and the tables that `step` reads."""

from __future__ import annotations

from itertools import pairwise
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Character,
    Dots,
    Double,
    List,
    RError,
    Terms,
    Unsupported,
    Value,
    anova_table,
    as_formula,
    as_list,
    box,
    builtin,
    call_of,
    chi_square_p,
    deparse_line,
    evaluate,
    make_frame,
    match_choice,
    number,
    terms_of,
    update_formula,
    with_arguments,
    write_lines,
)
from rlike_choice.multinom.methods import classes_of


@builtin("extractAIC.multinom(fit, scale, k = 2, ...)", ignore=["scale"])
def extract_aic(fit: List, k: float) -> Double:
    """The number of coefficients, and the AIC with a penalty of `k` for each."""
    edf = number(fit.get("edf"))
    return Double([edf, number(fit.get("deviance")) + k * edf])


@builtin('anova.multinom(object, ..., test = c("Chisq", "none"))')
def anova(object_: List, dots: Dots, test: Literal["Chisq", "none"]) -> List:
    """Likelihood-ratio tests between nested multinomial logits, smallest first."""
    models = [object_, *(as_list(model) for _, model in dots.items())]
    if len(models) == 1:
        hint = "Compare it with a smaller one, as in anova(update(m, . ~ 1), m)."
        raise RError('anova is not implemented for a single "multinom" object', hint=hint)
    if not all(model.inherits("multinom") for model in models):
        raise RError('not all objects are of class "multinom"')
    if len({_row_count(model) for model in models}) > 1:
        hint = "A missing value drops a row from one model only. Use na.omit() on the data first."
        raise RError("models were not all fitted to the same size of dataset", hint=hint)
    models.sort(key=lambda model: number(model.get("edf")))
    formulas = [_terms(model).formula for model in models]
    df = np.array([_residual_df(model) for model in models])
    deviances = np.array([number(model.get("deviance")) for model in models])
    columns: dict[str, Value] = {
        "Model": Character([deparse_line(formula.args[-1]) for formula in formulas]),
        "Resid. df": Double(df),
        "Resid. Dev": Double(deviances),
    }
    if test == "Chisq":
        spent, gains = -np.diff(df), -np.diff(deviances)
        p_values = 1 - (1 - chi_square_p(gains, spent))  # a tiny one prints as 0 in R
        pairs = [f"{a} vs {b}" for a, b in pairwise(range(1, len(models) + 1))]
        tests = {"   Df": spent, "LR stat.": gains, "Pr(Chi)": p_values}
        columns["Test"] = Character(["", *pairs])
        columns |= {name: Double(np.append(NA_REAL, x)) for name, x in tests.items()}
    response = deparse_line(formulas[0].args[0])
    heading = ["Likelihood ratio tests of Multinomial Models\n", f"Response: {response}"]
    return make_frame(columns).with_attr("heading", Character(heading))


@builtin('Anova.multinom(mod, type = c("II", "III", 2, 3), ...)', package="car")
def anova_by_term(mod: List, type_: Character) -> List:
    """A likelihood-ratio test of each term, in the model without the interactions that hold it."""
    terms, kind = _terms(mod), match_choice(type_, ["II", "III", "2", "3"])
    kind = {"2": "II", "3": "III"}.get(kind, kind)
    gains = []
    for label, term in zip(terms.labels, terms.terms, strict=True):
        pairs = zip(terms.labels, terms.terms, strict=True)
        holders = [other for other, variables in pairs if set(term) < set(variables)]
        if holders and kind == "III":
            raise Unsupported("rlike has no type III tests for a multinom with interactions")
        change = " - ".join(["~ .", *holders])
        full = _refitted(mod, change, False) if holders else mod
        gains.append(
            extract_aic(_refitted(mod, f"{change} - {label}", False), 0).data
            - extract_aic(full, 0).data
        )
    lost_df, chi_square = np.reshape(gains, (-1, 2)).T
    return anova_table(
        {"LR Chisq": chi_square, "Df": -lost_df, "Pr(>Chisq)": chi_square_p(chi_square, -lost_df)},
        terms.labels,
        f"Analysis of Deviance Table (Type {kind} tests)\n",
        f"Response: {deparse_line(terms.formula.args[0])}",
    )


def _terms(model: List) -> Terms:
    return Terms.from_r(model.get("terms") or NULL)


def _row_count(model: List) -> int:
    return len(model.field("weights", Double))


def _residual_df(model: List) -> float:
    return _row_count(model) * (len(classes_of(model)) - 1) - number(model.get("edf"))


_STEP_ARGUMENTS = "(object, scope, sorted = FALSE, trace = FALSE, k = 2, ...)"


@builtin(f"drop1.multinom{_STEP_ARGUMENTS}")
def drop1(object_: List, scope: Value | None, sorted_: bool, trace: bool, k: float) -> Value:
    """The AIC of the model without each term in turn."""
    terms = _terms(object_)
    if scope is None:
        labels = [terms.labels[i] for i in terms.droppable()]
    elif isinstance(scope, Character):
        labels = scope.tolist()
    else:
        labels = terms_of(update_formula(terms.formula, scope)).labels
    if not set(labels) <= set(terms.labels):
        raise RError("scope is not a subset of term labels")
    return _neighbours(object_, "-", labels, sorted_, trace, k)


@builtin(f"add1.multinom{_STEP_ARGUMENTS}")
def add1(object_: List, scope: Value, sorted_: bool, trace: bool, k: float) -> Value:
    """The AIC of the model with each term of `scope` added in turn.

    Example:
        fit <- multinom(factor(pclass) ~ age, titanic, trace = FALSE)
        add1(fit, ~ age + gender)
    """
    if not isinstance(scope, Character):
        terms = _terms(object_)
        scope = Character(terms.addable(scope))
    if len(scope) == 0:
        raise RError("no terms in 'scope' for adding to object")
    return _neighbours(object_, "+", scope.tolist(), sorted_, trace, k)


def _neighbours(
    model: List, sign: str, labels: list[str], in_order: bool, trace: bool, k: float
) -> Value:
    scores = [extract_aic(model, k).data]
    for label in labels:
        write_lines([f"trying {sign} {label} "])
        scores.append(extract_aic(_refitted(model, f"~ . {sign} {label}", trace), k).data)
    df, aic = np.transpose(scores)
    rows = np.array(["<none>", *(f"+{label}" if sign == "+" else label for label in labels)])
    order = np.argsort(aic, kind="stable") if in_order else slice(None)
    columns = {"Df": Double(df[order]), "AIC": Double(aic[order])}
    return make_frame(columns, Character(rows[order].tolist()))


def _refitted(model: List, change: str, trace: bool) -> List:
    terms = _terms(model)
    formula = update_formula(terms.formula, as_formula(Character([change])))
    request = with_arguments(call_of(model), {"formula": formula, "trace": box(trace)})
    refitted = as_list(evaluate(request, terms.env))
    if _row_count(refitted) != _row_count(model):
        raise RError("number of rows in use has changed: remove missing values?")
    return refitted
