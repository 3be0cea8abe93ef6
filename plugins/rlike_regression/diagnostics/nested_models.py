"""lmtest's `lrtest` and `waldtest`: each model in a row against the one before."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Context,
    Dots,
    Environment,
    List,
    Numeric,
    RError,
    Value,
    anova_table,
    as_list,
    builtin,
    call,
    chi_square_p,
    chosen_positions,
    f_p_value,
    match_choice,
    number,
    update_formula,
)
from rlike_regression.diagnostics.covariance import coefficients_of, estimates_of, residual_df
from rlike_regression.layout import formula_lines
from rlike_regression.selection.scope import changed, model_terms, refitted
from rlike_regression.variance.comparisons import differences, require_same_size

R_PACKAGE = "lmtest"


def formula_text(model: Value) -> str:
    return "\n".join(formula_lines(call("formula", model)))


def _models(first: Value, others: Sequence[Value], env: Environment) -> list[List]:
    """After the first, each may be a model, a formula to update by, or terms to drop."""
    model_terms(first)
    models = [as_list(first)]
    for given in others or [Character([". ~ 1"])]:
        is_model = isinstance(given, List)
        models.append(as_list(given) if is_model else _derived(models[-1], given, env))
    require_same_size([int(number(call("nobs", model))) for model in models])
    return models


def _derived(model: List, change: Value, env: Environment) -> List:
    terms = model_terms(model)
    if isinstance(change, Call) or (isinstance(change, Character) and "~" in str(change.tolist())):
        return refitted(model, update_formula(terms.formula, change), env)
    if not isinstance(change, Character | Numeric):
        raise RError("each model must be a fitted model, a formula, or terms to drop")
    dropped = (terms.labels[i] for i in chosen_positions(terms.labels, change))
    return refitted(model, changed(terms, " ".join(f"- {label}" for label in dropped)), env)


def _table(title: str, models: Sequence[List], columns: dict[str, Array]) -> List:
    rows = [str(i + 1) for i in range(len(models))]
    lines = (f"Model {i}: {formula_text(model)}" for i, model in zip(rows, models, strict=True))
    return anova_table(columns, rows, f"{title}\n", "\n".join(lines))


@builtin("lrtest(object, ..., name = NULL)", generic=True)
def lrtest(object_: Value, dots: Dots, context: Context) -> List:
    """Compare nested models by their likelihood ratio. One alone is compared with `y ~ 1`.

    Example:
    small <- glm(survived ~ age + gender, binomial, titanic)
    lrtest(small, update(small, . ~ . + pclass))
    """
    models = _models(object_, dots.values, context.env)
    likelihoods = [call("logLik", model) for model in models]
    values, df = np.array([(number(x), number(x.attr("df"))) for x in likelihoods]).T
    statistics = 2 * np.abs(differences(values))
    p_values = chi_square_p(statistics, np.abs(differences(df)))
    columns = {
        "#Df": df,
        "LogLik": values,
        "Df": 0 - differences(df),
        "Chisq": statistics,
        "Pr(>Chisq)": np.where(differences(df) == 0, statistics == 0, p_values),
    }
    return _table("Likelihood ratio test", models, columns)


@builtin("waldtest(object, ..., vcov = NULL, test = NULL, name = NULL)", generic=True)
def waldtest(
    object_: Value, dots: Dots, vcov: Value | None, test: Value | None, context: Context
) -> List:
    """Compare nested models by a Wald test: "F" or "Chisq". `vcov = vcovHC` makes it robust.

    Example:
        waldtest(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    """
    models = _models(object_, dots.values, context.env)
    name = match_choice(test or NULL, ["F", "Chisq"] if object_.inherits("lm") else ["Chisq", "F"])
    df = np.array([residual_df(model) for model in models])
    statistics = np.array([np.nan, *(_wald(a, b, vcov) for a, b in pairwise(models))])
    count = np.abs(differences(df))
    if name == "F":
        statistics /= count
        p_values = f_p_value(statistics, count, np.minimum(df, np.roll(df, 1)))
    else:
        p_values = chi_square_p(statistics, count)
    columns = {"Res.Df": df, "Df": differences(df), name: statistics, f"Pr(>{name})": p_values}
    return _table("Wald test", models, columns)


def _wald(first: List, second: List, covariance: Value | None) -> float:
    small, large = sorted((first, second), key=residual_df, reverse=True)
    kept = coefficients_of(small)[1]
    if not set(kept) < set(coefficients_of(large)[1]):
        hint = "One model must have all the coefficients of the other, and more."
        raise RError("nesting of models cannot be determined", hint=hint)
    estimates, names = estimates_of(large, covariance)
    return estimates.wald(~np.isin(names, kept))
