"""The sections of JMP's Fit Model report, for least squares and for generalised linear models."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import Array, List, chi_square_p, f_p_value, number, two_sided_p
from rlike_regression.diagnostics.term_tests import deviance_losses, term_tests
from rlike_regression.jmp.effect_coding import EffectCoded, plain_name
from rlike_regression.jmp.tables import equation, measures, table, with_footnote
from rlike_regression.model import GeneralisedRegression, Regression


def regression_sections(model: Regression, expanded: bool, event: str | None) -> dict[str, List]:
    """`event` names the outcome whose probability a logit or probit gives."""
    coded, is_glm = EffectCoded(model), isinstance(model, GeneralisedRegression)
    sections = _likelihood_sections(model) if is_glm else _least_squares_sections(model)
    predicted = model.frame.response_name
    if is_glm:
        mean = f"P({predicted} = {event})" if event else f"mean of {predicted}"
        predicted = f"{model.family.link.name}({mean})"
    sections["estimates"] = _estimates(coded, expanded, predicted, is_glm)
    if model.encoding.terms.terms:
        sections["effects"] = _effect_tests(coded, is_glm)
    return sections


def _null_fit(model: Regression) -> tuple[float, int]:
    """The deviance with only an intercept, and the degrees of freedom that the terms add."""
    null = model.refit(model.design.x[:, : int(model.encoding.terms.intercept)])
    return null.deviance, model.rank - null.rank


def _least_squares_sections(model: Regression) -> dict[str, List]:
    total, df = _null_fit(model)
    squares = np.array([total - model.deviance if df else 0, model.deviance, total])
    freedom = np.array([df, model.df_residual, df + model.df_residual])
    with np.errstate(all="ignore"):
        means = squares / freedom
        ratio, share, adjusted = means[0] / means[1], squares[0] / total, 1 - means[1] / means[2]
    fit = {
        "RSquare": share,
        "RSquare Adj": adjusted,
        "Root Mean Square Error": math.sqrt(model.dispersion),
        "Mean of Response": model.outcome.mean,
        "Observations (or Sum Wgts)": model.outcome.weights.sum(),
    }
    variance: dict[str, Array | list[float]] = {
        "DF": freedom,
        "Sum of Squares": squares,
        "Mean Square": [*means[:2], math.nan],
        "F Ratio": [ratio, math.nan, math.nan],
        "Prob > F": [float(f_p_value(ratio, df, model.df_residual)), math.nan, math.nan],
    }
    return {
        "fit": measures("Summary of Fit", {"Value": fit}),
        "anova": table(
            "Analysis of Variance", {"Source": ["Model", "Error", "C. Total"]}, variance
        ),
    }


def _likelihood_sections(model: Regression) -> dict[str, List]:
    total, df = _null_fit(model)
    aic, n = number(model.fit.get("aic")), model.nobs
    count = model.rank + model.family.has_dispersion
    statistic = max(total - model.deviance, 0) / model.dispersion
    fit = {
        "RSquare (U)": 1 - model.deviance / total if total else math.nan,
        "AICc": aic + 2 * count * (count + 1) / (n - count - 1) if n > count + 1 else math.nan,
        "BIC": aic + count * (math.log(n) - 2),
        "Observations (or Sum Wgts)": model.outcome.weights.sum(),
    }
    full = aic / 2 - count
    whole = {
        "-LogLikelihood": [statistic / 2, full, full + statistic / 2],
        "DF": [df, math.nan, math.nan],
        "ChiSquare": [statistic, math.nan, math.nan],
        "Prob>ChiSq": [float(chi_square_p(statistic, df)), math.nan, math.nan],
    }
    return {
        "fit": measures("Summary of Fit", {"Value": fit}),
        "test": table("Whole Model Test", {"Model": ["Difference", "Full", "Reduced"]}, whole),
    }


def _estimates(coded: EffectCoded, expanded: bool, predicted: str, is_glm: bool) -> List:
    labels, estimates = coded.estimates(expanded)
    with np.errstate(all="ignore"):
        ratios = estimates.values / estimates.errors
    if is_glm:
        tests = {"ChiSquare": ratios**2, "Prob>ChiSq": two_sided_p(ratios)}
    else:
        tests = {"t Ratio": ratios, "Prob>|t|": two_sided_p(ratios, estimates.df)}
    tidy = np.where(np.abs(ratios) < 1e-12, 0, estimates.values)  # rounding error
    columns = {"Estimate": tidy, "Std Error": estimates.errors, **tests}
    shown, values = coded.estimates(expanded=False)
    offset = " + offset" * (coded.model.offset is not None)
    remarks = ["", equation(predicted, shown, values.values) + offset]
    if coded.model.encoding.contrasts:
        remarks += [
            "",
            "A term such as A[x] is 1 for level x, -1 for A's last level, and 0 otherwise.",
            "So the levels' effects sum to zero."
            + " expanded = TRUE shows the last level's too." * (not expanded),
        ]
    if not values.known.all():
        remarks += ["", "A term with no estimate is a combination of those above it."]
    title = "Expanded Estimates" if expanded else "Parameter Estimates"
    return with_footnote(table(title, {"Term": labels}, columns), *remarks)


def _effect_tests(coded: EffectCoded, is_glm: bool) -> List:
    model, terms = coded.model, coded.design.encoding.terms
    losses, df = deviance_losses(model, coded.design.x, term_tests(coded.design, marginal=True))
    sources = {"Source": ["*".join(plain_name(terms.names[i]) for i in t) for t in terms.terms]}
    with np.errstate(all="ignore"):
        scaled = losses / model.dispersion
    if is_glm:
        columns = {"DF": df, "L-R ChiSquare": scaled, "Prob>ChiSq": chi_square_p(scaled, df)}
        return table("Effect Likelihood Ratio Tests", sources, columns)
    p_values = f_p_value(scaled / df, df, model.df_residual)
    columns = {"DF": df, "Sum of Squares": losses, "F Ratio": scaled / df, "Prob > F": p_values}
    return table("Effect Tests", sources, columns)
