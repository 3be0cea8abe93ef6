"""car's `Anova`: each term tested after the others, whatever their order in the formula."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Design,
    Double,
    List,
    Mask,
    RError,
    Unsupported,
    Value,
    anova_table,
    as_character,
    builtin,
    chi_square_p,
    deparse_line,
    f_p_value,
    least_squares,
    match_choice,
    message,
)
from rlike_regression.diagnostics.covariance import aliasing_error, estimates_of, white_adjusted
from rlike_regression.model import GeneralisedRegression, Refit, Regression, regression

R_PACKAGE = "car"


class TermTest(NamedTuple):
    """A term's columns, and those of the interactions that are set aside while it is tested."""

    label: str
    own: Mask
    aside: Mask


def term_tests(design: Design, *, marginal: bool, intercept: bool = False) -> list[TermTest]:
    """Type III tests if `marginal`, which set nothing aside, and otherwise type II."""
    terms, assign = design.encoding.terms, np.array(design.assign)
    keys, labels = [frozenset[str](), *terms.keys], [INTERCEPT, *terms.labels]
    tests = []
    for term in range(0 if intercept and terms.intercept else 1, len(keys)):
        larger = [] if marginal else [i for i, key in enumerate(keys) if keys[term] < key]
        tests.append(TermTest(labels[term], assign == term, np.isin(assign, larger)))
    return tests


def deviance_losses(model: Regression, x: Array, tests: list[TermTest]) -> tuple[Array, Array]:
    """How far the deviance rises without each term, and the degrees of freedom."""
    losses, df = np.zeros((2, len(tests)))
    fit_on = _submodels(model, x)
    whole = fit_on(np.ones(x.shape[1], bool))
    for i, (_, own, aside) in enumerate(tests):
        larger, smaller = fit_on(~aside) if aside.any() else whole, fit_on(~(own | aside))
        df[i] = larger.rank - smaller.rank
        losses[i] = max(smaller.deviance - larger.deviance, 0) if df[i] else np.nan
    return losses, df


def _submodels(model: Regression, x: Array) -> Callable[[Mask], Refit]:
    """What fits some of the columns. Only differences between its deviances have a meaning."""
    if not isinstance(model, GeneralisedRegression):
        offset = 0 if model.offset is None else model.offset
        whole = least_squares(x, model.outcome.y - offset, model.outcome.weights)
        if whole.rank == x.shape[1]:  # then the triangle can stand for all the rows
            parts = {"fitted.values": whole.effects, "residuals": np.zeros(whole.rank)}
            model = Regression(List.named({name: Double(part) for name, part in parts.items()}))
            x = whole.triangle
    return lambda chosen: model.refit(x[:, chosen])


@builtin(
    'Anova(mod, type = "II", test.statistic = NULL, white.adjust = FALSE, vcov. = NULL,'
    " singular.ok = NULL, error, error.estimate, ...)",
    generic=True,
)
def anova_by_term(
    mod: Value,
    type_: Value,
    test_statistic: Value | None,
    white_adjust: Value,
    vcov: Value | None,
    singular_ok: bool | None,
) -> List:
    """Test each term of a model after all the others, a factor's dummies together.

    `type = "II"` leaves a term's interactions out while testing it, and `"III"` keeps them in. For
    a glm, `test.statistic` is "LR", "Wald" or "F".

    Example:
    Anova(lm(Price ~ Age_08_04 + KM + Fuel_Type, data = ToyotaCorolla))
    """
    if isinstance(mod, List) and mod.classes and not mod.inherits("lm"):
        raise Unsupported(f"rlike has no Anova for a model of class {mod.classes[0]}.")
    model = regression(mod)
    marginal = match_choice(as_character(type_), ["II", "III", "2", "3"]) in ("III", "3")
    if model.rank < len(model.names) and (marginal if singular_ok is None else not singular_ok):
        raise aliasing_error()
    is_glm = isinstance(model, GeneralisedRegression)
    test = match_choice(test_statistic or NULL, ["LR", "Wald", "F"]) if is_glm else "F"
    vcov = white_adjusted(mod, white_adjust) or vcov
    by_wald = test == "Wald" or (vcov is not None and not is_glm)
    tests = term_tests(
        model.design, marginal=marginal, intercept=marginal and (by_wald or not is_glm)
    )
    title = "Analysis of Deviance Table" if is_glm or by_wald else "Anova Table"
    heading = [
        f"{title} (Type {'III' if marginal else 'II'} tests)\n",
        f"Response: {deparse_line(model.encoding.terms.response or NULL)}",
    ]
    if vcov is not None:
        if not by_wald:
            raise RError("'vcov.' goes with test.statistic = \"Wald\"")
        message("Coefficient covariances computed by the matrix or function supplied\n")
    if by_wald:
        columns = _wald_columns(model, tests, vcov, "Chisq" if is_glm else "F")
    else:
        columns = _deviance_columns(
            model, tests, test, "F values" if is_glm and marginal else "F value"
        )
        heading += ["Error estimate based on Pearson residuals \n"] * (is_glm and test == "F")
    labels = [test.label for test in tests] + ["Residuals"] * (test == "F")
    return anova_table(columns, labels, *heading)


def _deviance_columns(
    model: Regression, tests: list[TermTest], test: str, f_heading: str
) -> dict[str, Array]:
    losses, df = deviance_losses(model, model.design.x, tests)
    if test == "LR":
        statistics = losses / model.dispersion
        return {"LR Chisq": statistics, "Df": df, "Pr(>Chisq)": chi_square_p(statistics, df)}
    error = (model.residuals("pearson") ** 2).sum()
    with np.errstate(all="ignore"):
        ratios = np.append(losses / df / error * model.df_residual, np.nan)
    df = np.append(df, model.df_residual)
    return {
        "Sum Sq": np.append(losses, error),
        "Df": df,
        f_heading: ratios,
        "Pr(>F)": f_p_value(ratios, df, model.df_residual),
    }


def _wald_columns(
    model: Regression, tests: list[TermTest], covariance: Value | None, name: Literal["Chisq", "F"]
) -> dict[str, Array]:
    estimates, names = estimates_of(model.fit, covariance)
    shown = np.isin(model.names, names)
    statistics = np.array(
        [
            estimates.wald((own | aside)[shown]) - estimates.wald(aside[shown])
            for _, own, aside in tests
        ]
    )
    df = np.array([(test.own[shown] & estimates.known).sum() for test in tests])
    if name == "Chisq":
        return {"Df": df, "Chisq": statistics, "Pr(>Chisq)": chi_square_p(statistics, df)}
    with np.errstate(all="ignore"):
        ratios, df = np.append(statistics / df, np.nan), np.append(df, model.df_residual)
    return {"Df": df, "F": ratios, "Pr(>F)": f_p_value(ratios, df, model.df_residual)}
