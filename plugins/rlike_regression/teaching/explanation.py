"""`explain` for `lm` and `glm`: each coefficient in words, on the scale where it is true."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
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
from rlike_regression.summaries import summary_lm
from rlike_regression.teaching.reading import Coefficient, Effect, Interaction, Reading

R_PACKAGE = "rlike"

_MOST_SHOWN = 15
_HOPELESS_ERROR = 20
"""A standard error, for one standard deviation of a column, that only separation gives a logit."""
_LARGEST_EXPONENT = 700


@builtin("explain.lm(model, ...)")
def explain_regression(model: List) -> Value:
    """Read a linear regression, a logit, a probit or another glm in plain words."""
    reading = Reading(fitted_model(model))
    return explanation(
        overview(reading.fitted, title(reading)),
        _separation(reading),
        _coefficients(reading),
        _not_probabilities(reading),
        _significance(reading),
        _deviance(reading) if model.inherits("glm") else _variance(reading),
        performance(reading.fitted) if model.inherits("glm") else None,
    )


def title(reading: Reading) -> str:
    family = reading.model.family
    if reading.scale in ("logit", "probit"):
        return "logistic regression (logit)" if reading.scale == "logit" else "probit regression"
    if (family.name, family.link.name) == ("gaussian", "identity"):
        return "linear regression"
    return f"{family.name} regression, with the {family.link.name} link,"


def quantity(reading: Reading) -> str:
    """What the coefficients add up to."""
    return {
        "identity": f"the predicted {'probability of ' * reading.is_binomial}{reading.outcome}",
        "log": f"the log of {'the probability of ' * reading.is_binomial}{reading.outcome}",
        "logit": f"the log-odds of {reading.outcome}",
        "probit": f"the z-score for {reading.outcome}",
        "other": f"the {reading.model.family.link.name} link of the mean {reading.outcome}",
    }[reading.scale]


def consequence(reading: Reading, size: float) -> str:
    """What adding `size` to the linear predictor does, as the rest of a sentence."""
    if not (reading.scale in ("log", "logit") and abs(size) <= _LARGEST_EXPONENT):
        return f"{'raises' if size >= 0 else 'lowers'} {quantity(reading)} by {plain(abs(size))}"
    subject = "odds of" if reading.scale == "logit" else "predicted"
    subject = "probability of" if reading.scale == "log" and reading.is_binomial else subject
    shift = f", a {'rise' if size >= 0 else 'fall'} of {percent(abs(math.expm1(size)))}"
    return f"multiplies the {subject} {reading.outcome} by {ratio(size)}{shift * (abs(size) < 1)}"


def ratio(size: float) -> str:
    """exp(size), with enough digits to tell it from 1."""
    return plain(math.exp(size), min(10, 4 + max(0, -2 - math.floor(math.log10(abs(size) or 1)))))


def condition(reading: Reading, effect: Effect) -> str:
    """When a main effect holds, if its variable is also in an interaction."""
    return listed(map(reading.baseline, reading.partners(effect)))


def _coefficients(reading: Reading) -> str | None:
    texts = dict(_sentences(reading))
    slopes = [c for c in reading.coefficients if c.name != INTERCEPT]
    strongest = sorted(slopes, key=lambda c: np.nan_to_num(c.p, nan=1))[:_MOST_SHOWN]
    items = [
        f"- {c.name} ({_figures(c)}): {texts[c.name]}"
        for c in reading.coefficients
        if c.name == INTERCEPT or c in strongest
    ]
    if len(slopes) > _MOST_SHOWN:
        items.append(f"- And {len(slopes) - _MOST_SHOWN} more, with larger p-values.")
    held = ", each with the other predictors held fixed" * (len(reading.terms.predictors) > 1)
    return "\n".join([f"The coefficients{held}:", *items]) if items else None


def _figures(coefficient: Coefficient) -> str:
    estimate, p = plain(coefficient.estimate), coefficient.p
    return estimate if math.isnan(p) else f"{estimate}, {_p_text(p)}"


def _p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {plain(p, 3 if 0.045 < p < 0.055 else 2)}"


def _sentences(reading: Reading) -> Iterator[tuple[str, str]]:
    """Each coefficient's name with a sentence. A later one replaces an earlier."""
    vague = "part of an interaction, with no simple reading alone. Compare predictions instead."
    yield from ((c.name, vague) for c in reading.coefficients)
    if reading.terms.intercept:
        yield INTERCEPT, _intercept(reading)
    yield from ((e.coefficient.name, _main_effect(reading, e)) for e in reading.effects)
    yield from ((i.coefficient.name, _interaction(reading, i)) for i in reading.interactions)
    aliased = "not estimated, because the columns before it already determine it."
    yield from ((c.name, aliased) for c in reading.coefficients if math.isnan(c.estimate))


def _intercept(reading: Reading) -> str:
    variables = [*reading.terms.predictors, *reading.terms.offsets]
    if not variables:
        return f"{quantity(reading)}, for every row."
    if len(variables) > 3:
        return f"{quantity(reading)} when every other column of the model is 0."
    return f"{quantity(reading)} when {listed(map(reading.baseline, variables))}."


def _main_effect(reading: Reading, effect: Effect) -> str:
    if effect.form == "opaque":
        return (
            "one of several columns that describe the same predictor, so it has no reading alone."
            " Compare predictions instead."
        )
    if effect.form == "group":
        return f"the intercept for rows where {effect.label} is {effect.level}."
    when = condition(reading, effect)
    text = f"{effect.change} {consequence(reading, effect.size)}"
    return f"{text}, but only when {when}, because of the interaction." if when else f"{text}."


def _interaction(reading: Reading, interaction: Interaction) -> str:
    joint, first, second = interaction
    if not second.is_comparison:
        return (
            f"{second.change} adds {plain(joint.estimate * second.step)} to the coefficient of"
            f" {first.coefficient.name}, so neither has one effect for all rows."
        )
    total = first.coefficient.estimate + joint.estimate
    others = [reading.baseline(v) for v in reading.partners(first) if v != second.variable]
    return (
        f"when {listed([f'{second.label} is {second.level}', *others])}, the coefficient of"
        f" {first.coefficient.name} becomes {sum_text(first.coefficient.estimate, joint.estimate)}"
        f" = {plain(total)}. There, {first.change} {consequence(reading, total * first.step)}."
    )


def sum_text(first: float, *others: float) -> str:
    return plain(first) + "".join(f" {'-' if x < 0 else '+'} {plain(abs(x))}" for x in others)


def _separation(reading: Reading) -> str | None:
    if not reading.is_binomial:
        return None
    spreads = reading.model.design.x.std(axis=0)
    pairs = zip(reading.coefficients, spreads, strict=True)
    wild = [c.name for c, spread in pairs if c.error * spread > _HOPELESS_ERROR]
    if not wild:
        return None
    return (
        f"Do not trust the size or the p-value of {listed(wild)}. The predictors separate the"
        " outcomes perfectly in some rows, so these estimates grow without limit."
    )


def _not_probabilities(reading: Reading) -> str | None:
    if reading.scale not in ("logit", "probit"):
        return None
    text = (
        "Odds are p / (1 - p), and multiplying the odds does not multiply the probability."
        if reading.scale == "logit"
        else "A probit's coefficients are steps in a z-score, which pnorm() turns into a"
        " probability. They are not log-odds, so exp() of one is not an odds ratio."
    )
    plain_effects = [e for e in reading.effects if e.is_readable and not reading.partners(e)]
    visible = [effect for effect in plain_effects if 0.01 < abs(effect.size) < 5]
    if not visible:
        return text
    effect, link = max(visible, key=lambda e: abs(e.size)), reading.model.family.link
    starts = np.array([0.5, 0.9 if effect.size > 0 else 0.1])
    ends = link.inverse(link.apply(starts) + effect.size)
    moves = [f"{percent(a)} to {percent(b)}" for a, b in zip(starts, ends, strict=True)]
    return (
        f"{text} The effect on the probability depends on where it starts: {effect.change} takes"
        f" {moves[0]}, but {moves[1]}."
    )


def _significance(reading: Reading) -> str | None:
    tested = [c for c in reading.coefficients if c.name != INTERCEPT and not math.isnan(c.p)]
    if not tested:
        return None
    weak = [c.name for c in tested if c.p >= 0.05]
    text = "A p-value is the chance of an estimate this far from 0 if the true value were 0."
    if not weak:
        return f"{text} Here {'all are' if tested[1:] else 'it is'} significant at the 5% level."
    text += f" Not significant at the 5% level: {listed(weak)}. That is no proof of no effect."
    if any(
        effect.coefficient.name in weak and reading.partners(effect) for effect in reading.effects
    ):
        text += " Keep a main effect while its interaction is in the model."
    return text


def _variance(reading: Reading) -> str | None:
    if not reading.terms.predictors or reading.model.df_residual == 0:
        return None
    fit, y = summary_lm(reading.fitted.value, correlation=False), reading.fitted.response
    share, adjusted, sigma = (number(fit.get(x)) for x in ("r.squared", "adj.r.squared", "sigma"))
    meaning = (
        f"the model explains {percent(share)} of the variance in {y}, on the rows it was fitted to"
        if reading.terms.intercept
        else "with no intercept it measures variation around 0, so it flatters the model"
    )
    units = f"in the units of {y}" if reading.model.numbers("weights") is None else "at weight 1"
    return (
        f"R-squared is {plain(share, 3)}: {meaning}. Adjusted R-squared, which charges for each"
        f" coefficient, is {plain(adjusted, 3)}. A typical miss (the residual standard error) is"
        f" {plain(sigma)}, {units}."
    )


def _deviance(reading: Reading) -> str:
    fit = reading.fitted.value
    null, left, aic = (number(fit.get(name)) for name in ("null.deviance", "deviance", "aic"))
    text = (
        f"Its deviance, or lack of fit, is {plain(left)}, against {plain(null)} with no predictors."
    )
    if not math.isfinite(aic):
        return text
    return f"{text} Its AIC is {plain(aic)}; among models of the same rows, lower is better."
