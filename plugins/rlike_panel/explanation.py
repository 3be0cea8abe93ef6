"""A panel model in plain words."""

from __future__ import annotations

from rlike.plugin.api import (
    INTERCEPT,
    List,
    Value,
    builtin,
    explanation,
    percent,
    plain,
    training_frame,
)
from rlike_panel.problem import coefficient_names, effect_of, estimator_of, panel_of
from rlike_panel.summaries import r_squared, tests_of, vcov

_MOST_SHOWN = 6
_MEANINGS = {
    "pooling": "Pooling treats every row as a separate case, as lm() would. If each {unit} has its"
    " own level, the standard errors are too small and the slopes may be biased. pFtest() and"
    " plmtest() check that.",
    "within": "Fixed effects give each {unit} its own intercept, so the slopes come from changes"
    " within a {unit}. Whatever is constant for a {unit} is allowed for, measured or not, and so"
    " cannot have a coefficient. fixef() lists the intercepts.",
    "random": "Random effects treat each {unit}'s own level as part of the error. That is more"
    " precise than fixed effects, but right only if those levels are unrelated to the predictors."
    " phtest() checks that.",
    "between": "The between model keeps one row of means for each {unit}, so its slopes compare one"
    " {unit} with another and say nothing of change within one.",
    "fd": "First differences regress each change from one period to the next on the predictors'"
    " changes, which removes whatever is constant for a {unit}. An intercept here is a trend.",
}


@builtin("explain.plm(model, ...)", package="rlike")
def explain_plm(model: List) -> Value:
    """Read a panel model in plain words."""
    panel, response = panel_of(model), training_frame(model).response_name
    individual, time = model.field("index", List).names or []
    unit = {"individual": individual, "time": time, "twoways": f"{individual} and {time}"}
    names = coefficient_names(model)
    slopes = [
        f"One more unit of {name} goes with {plain(abs(slope))} {'more' if slope > 0 else 'less'}"
        f" {response}, which is {'' if p_value < 0.05 else 'not '}significant at the 5% level."
        for name, (slope, *_, p_value) in zip(
            names, tests_of(model, vcov(model)).array, strict=True
        )
        if name != INTERCEPT
    ]
    return explanation(
        f"This panel regression explains {response} in {panel.size} rows, which cover"
        f" {panel.individual.size} values of {individual} and {panel.time.size} of {time}.",
        _MEANINGS[estimator_of(model)].format(unit=unit[effect_of(model)]),
        *slopes[:_MOST_SHOWN],
        f"It accounts for {percent(r_squared(model, False))} of the variation that this estimator"
        " uses, so its R-squared cannot be compared with that of another kind of panel model.",
    )
