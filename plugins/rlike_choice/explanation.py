"""Choice models in plain words. Both speak of one alternative's odds against another's."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Double,
    List,
    Value,
    builtin,
    explanation,
    fitted_model,
    listed,
    number,
    overview,
    percent,
    performance,
    plain,
)
from rlike_choice.mlogit import summaries
from rlike_choice.mlogit.design import Specification
from rlike_choice.multinom import methods

R_PACKAGE = "rlike"

_MOST_SHOWN = 4


@builtin("explain.multinom(model, ...)")
def explain_multinom(model: List) -> Value:
    """Read a multinomial logit in plain words."""
    fitted = fitted_model(model)
    baseline, *others = methods.classes_of(model)
    subjects = [
        (column, f"{level} rather than {baseline}")
        for level in others
        for column in methods.columns_of(model)
    ]
    return explanation(
        overview(fitted),
        f"The baseline is {baseline}. Each row of coefficients compares one class with it, and"
        " exp(coefficient) is a relative risk ratio. A class's odds against the baseline can rise"
        " while its probability falls, if a third class gains more.",
        *_clearest_effects(methods.tests_of(model), subjects),
        performance(fitted),
    )


@builtin("explain.mlogit(model, ...)")
def explain_mlogit(model: List) -> Value:
    """Read a conditional logit in plain words."""
    alternatives = Specification.of_model(model).alternatives
    tests = summaries.tests_of(model)
    subjects = [_subject(name, alternatives) for name in (tests.axis_labels(0) or NULL).tolist()]
    gain = 1 - number(model.get("logLik")) / summaries.null_log_likelihood(model)
    return explanation(
        f"This conditional logit explains {summaries.nobs(model)} choices among"
        f" {listed(alternatives)}. Each alternative gets a utility, and its probability is its"
        f" share of exp(utility). The reference is {alternatives[0]}.",
        *_clearest_effects(tests, subjects),
        f"Its log-likelihood is {percent(abs(gain))} {'better' if gain >= 0 else 'worse'} than"
        " that of the sample's shares alone (McFadden's R-squared). The model assumes that the odds"
        " between two alternatives do not depend on which others are on offer.",
    )


def _subject(coefficient: str, alternatives: list[str]) -> tuple[str, str]:
    variable, _, label = coefficient.rpartition(":")
    if label in alternatives and variable:
        return variable, f"{label} rather than an alternative that it leaves unchanged"
    return coefficient, "the alternative that has it, rather than any other"


def _clearest_effects(tests: Double, subjects: list[tuple[str, str]]) -> list[str]:
    estimates, _, _, p_values = tests.array.T
    clear = [i for i in np.argsort(p_values) if p_values[i] < 0.05 and subjects[i][0] != INTERCEPT]
    return [
        f"One more unit of {subjects[i][0]} multiplies by {plain(np.exp(estimates[i]))} the odds"
        f" of {subjects[i][1]}, with the other predictors held fixed."
        for i in clear[:_MOST_SHOWN]
    ] or ["No predictor's effect is significant at the 5% level."]
