"""What `quiz(m)` asks about an `lm` or a `glm`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from random import Random

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    Array,
    ChoiceQuestion,
    FittedModel,
    ModelQuestion,
    NumberQuestion,
    TermsQuestion,
    Vector,
    as_character,
    decimals_for,
    listed,
    number,
    percent,
    plain,
    take_rows,
    unfactor,
)
from rlike_regression.fitting.links import LINKS
from rlike_regression.teaching.explanation import condition, consequence, quantity, ratio, sum_text
from rlike_regression.teaching.reading import Effect, Interaction, Reading

_COEFFICIENTS = "coef(m)"
_MOST_TO_WORK_BY_HAND = 6
_SEPARATED = 10  # a change in log-odds this large is no real effect


def questions(fitted: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    reading = Reading(fitted)
    usable = [e for e in reading.effects if e.is_readable and 0 < abs(e.size) < math.inf]
    if reading.scale != "identity":
        usable = [effect for effect in usable if abs(effect.size) < _SEPARATED]
    rng.shuffle(usable)
    alone = [effect for effect in usable if not reading.partners(effect)]
    if alone:
        yield _meaning(reading, alone[0])
        yield from _size(reading, alone[-1], rng)
    yield from _prediction(reading, rng)
    yield from _under_interaction(reading, usable, rng)
    yield from _levels(reading, usable, rng)
    yield from _significant(reading)
    if not fitted.value.inherits("glm") and reading.terms.intercept and reading.terms.predictors:
        yield from _r_squared(reading)


def _meaning(reading: Reading, effect: Effect) -> ChoiceQuestion:
    size, y, scale = effect.size, reading.outcome, reading.scale
    moves = "raises" if size > 0 else "lowers"
    right = f"It {consequence(reading, size)}"
    wrong = {f"It {consequence(reading, -size)}": "Look at the coefficient's sign."}
    if scale in ("logit", "probit"):
        wrong[f"It {moves} the probability of {y} by {plain(abs(size))}"] = (
            f"The coefficient adds to {quantity(reading)}. The probability moves along an S-curve."
        )
        confused = f"probability of {y}" if scale == "logit" else f"odds of {y}"
        wrong[f"It multiplies the {confused} by {ratio(size)}"] = (
            "That multiplies the odds, p / (1 - p), and not the probability."
            if scale == "logit"
            else "That is how to read a logit. A probit's coefficients are not log-odds."
        )
    elif scale == "identity":
        wrong[f"It {moves} the predicted {y} by {plain(abs(size))}%"] = (
            f"The change is in the units of {y}, and is not a percentage."
        )
        wrong[f"It {moves} the actual {y} of every case by {plain(abs(size))}"] = (
            "The model describes an average, and single cases scatter around it."
        )
    else:
        wrong[f"It {moves} the predicted {y} by {plain(abs(size))}"] = (
            f"The coefficient adds to {quantity(reading)}, and not to {y} itself."
        )
    return ChoiceQuestion(
        f"With any other predictors held fixed, what is the effect of {effect.change}?",
        right,
        f"The coefficient of {effect.coefficient.name} is {plain(effect.coefficient.estimate)},"
        f" and coefficients add to {quantity(reading)}.",
        wrong,
        "On what scale do this model's coefficients add up?",
        _COEFFICIENTS,
    )


def _size(reading: Reading, effect: Effect, rng: Random) -> Iterator[ModelQuestion]:
    if effect.form == "log":
        return
    b, units, change = effect.size, 1.0, effect.change
    if effect.form == "number":
        x = reading.model.design.x[:, reading.model.names.index(effect.coefficient.name)]
        units = rng.choice([2, 3, 5]) * 10.0 ** math.floor(math.log10(x.std() / 2 or 1))
        units = units if (x % 1).any() else max(units, 1)
        change = f"a rise of {plain(units)} in {effect.label}"
    if reading.scale not in ("logit", "log"):
        yield _added(reading, effect, units, change)
    elif abs(b * units) < _SEPARATED:
        yield _multiplied(reading, b, units, change)


def _product_text(units: float, b: float) -> str:
    return plain(b) if units == 1 else f"{plain(units)} * {plain(b)}"


def _added(reading: Reading, effect: Effect, units: float, change: str) -> NumberQuestion:
    b, total, product = effect.size, effect.size * units, _product_text(units, effect.size)
    return NumberQuestion(
        f"With any other predictors held fixed, by how much does {change} change"
        f" {quantity(reading)}? A fall is negative.",
        total,
        f"That is the coefficient of {effect.coefficient.name}"
        + (f", times the rise: {product} = {plain(total)}." if units != 1 else "."),
        decimals_for(total),
        [(b, "That is for one unit."), (-total, "Keep the coefficient's sign.")],
        "A coefficient is the change for one unit of its column.",
        _COEFFICIENTS,
    )


def _multiplied(reading: Reading, b: float, units: float, change: str) -> NumberQuestion:
    total, product = b * units, _product_text(units, b)
    subject = "odds of" if reading.scale == "logit" else "prediction for"
    return NumberQuestion(
        f"With any other predictors held fixed, by what factor does {change} multiply the"
        f" {subject} {reading.outcome}?",
        math.exp(total),
        f"Adding to a log is multiplying: exp({product}) = {ratio(total)}."
        + " This factor is the odds ratio." * (reading.scale == "logit"),
        max(3, decimals_for(math.exp(total), 2)),
        [
            (total, f"That is the change in {quantity(reading)}. Take exp() of it."),
            (b, "That is the coefficient itself, on the log scale, and for one unit."),
            (math.exp(b), "That is the factor for one unit."),
            (units * math.exp(b), "Multiply by the units first, and then take exp()."),
            (math.exp(-total), "That is the factor for the opposite change."),
        ],
        f"The coefficients add to {quantity(reading)}.",
        _COEFFICIENTS,
    )


def _prediction(reading: Reading, rng: Random) -> Iterator[ModelQuestion]:
    model, estimates = reading.model, reading.model.solution.coefficients
    is_plain = all(effect.form not in ("opaque", "deviation") for effect in reading.effects)
    if not (is_plain and reading.effects and len(estimates) <= _MOST_TO_WORK_BY_HAND):
        return
    if model.offset is not None or np.isnan(estimates).any() or reading.scale == "other":
        return
    telling = np.abs(model.eta) < 3 if reading.is_binomial else np.isfinite(model.eta)
    if not telling.any():
        return
    row = int(rng.choice(np.flatnonzero(telling).tolist()))
    x = model.design.x[row]
    parts = x * estimates
    eta, link = float(parts.sum()), model.family.link

    def mean(total: float) -> float:
        return float(link.inverse(np.array([total]))[0])

    slips = list(_scale_slips(reading, eta))
    if reading.terms.intercept:
        slips.append((mean(eta - parts[0]), "You left out the intercept."))
    in_product = [a > 0 and len(reading.terms.terms[a - 1]) > 1 for a in model.design.assign]
    slips.append((mean(eta - parts[in_product].sum()), "You left out the interaction."))
    last_step = {
        "logit": f" Then 1 / (1 + exp({plain(-eta)})) = {plain(mean(eta))}.",
        "probit": f" Then pnorm({plain(eta)}) = {plain(mean(eta))}.",
        "log": f" Then exp({plain(eta)}) = {plain(mean(eta))}.",
    }.get(link.name, "")
    asked = f"probability of {reading.outcome}" if reading.is_binomial else reading.fitted.response
    yield NumberQuestion(
        f"What {asked} does the model predict when {_described(reading.fitted, row)}?",
        mean(eta),
        f"{_working(estimates, x)} = {plain(eta)}.{last_step}",
        3 if reading.is_binomial else decimals_for(model.fitted.std()),
        slips,
        "Multiply each coefficient by its column's value, where a dummy is 0 or 1, and add up.",
        _COEFFICIENTS,
    )


def _described(fitted: FittedModel, row: int) -> str:
    case = take_rows(fitted.data, np.array([row]))
    values = {name: unfactor(case.field(name, Vector)) for name in fitted.predictors}
    return listed(f"{name} is {as_character(x).data[0]}" for name, x in values.items())


def _working(estimates: Array, x: Array) -> str:
    pairs = zip(estimates.tolist(), x.tolist(), strict=True)
    products = [plain(b, 5) + f" * {plain(value, 7)}" * (value != 1) for b, value in pairs if value]
    return " + ".join(products).replace("+ -", "- ").replace(",", "") or "0"


def _scale_slips(reading: Reading, eta: float) -> Iterator[tuple[float, str]]:
    link = reading.model.family.link.name
    if link != "identity":
        yield eta, f"That is {quantity(reading)}. There is one more step."
    if link == "logit":
        yield math.exp(eta), "That is the odds. The probability is odds / (1 + odds)."
    if link in ("logit", "probit"):
        other = "probit" if link == "logit" else "logit"
        mistaken = float(LINKS[other].inverse(np.array([eta]))[0])
        yield mistaken, f"You used the {other} formula on a {link}."


def _under_interaction(
    reading: Reading, usable: list[Effect], rng: Random
) -> Iterator[ModelQuestion]:
    pairs = [i for i in reading.interactions if i.first in usable and i.second in usable]
    pairs = [i for i in pairs if len(reading.partners(i.first)) == 1 and i.coefficient.estimate]
    pairs = [i for i in pairs if i.first.form != "log" and not math.isnan(i.coefficient.estimate)]
    if not pairs:
        return
    joint, first, second = rng.choice(pairs)
    b = first.coefficient.estimate
    because = f"The interaction {joint.name} makes the effect depend on {second.label}."
    yield ChoiceQuestion(
        f"The coefficient of {first.coefficient.name} is {plain(b)}. For which rows is that the"
        f" effect of {first.change}?",
        f"Only those where {re.sub(r' [(]in the data.*', '', condition(reading, first))}",
        f"{because} The main effect is what is left when the interaction's column is 0.",
        {
            "All rows alike": because,
            "All rows, on average": "A main effect is not an average when there is an interaction.",
            f"Only those where {second.label} is {second.level or 'at its mean'}": (
                "There the interaction's coefficient counts too."
            ),
        },
        "When does the interaction add nothing?",
        _COEFFICIENTS,
    )
    if second.is_comparison:
        yield _effect_in_group(reading, Interaction(joint, first, second))


def _effect_in_group(reading: Reading, interaction: Interaction) -> NumberQuestion:
    joint, first, second = interaction
    b = first.coefficient.estimate
    return NumberQuestion(
        f"When {second.label} is {second.level}, by how much does {first.change} change"
        f" {quantity(reading)}? A fall is negative.",
        b + joint.estimate,
        f"The main effect plus the interaction: {sum_text(b, joint.estimate)}"
        f" = {plain(b + joint.estimate)}.",
        decimals_for(max(abs(b), abs(joint.estimate))),
        [
            (b, f"You left out the interaction. That is the effect at {second.reference}."),
            (joint.estimate, "That is only the difference between the groups' effects."),
        ],
        "Two coefficients apply.",
        _COEFFICIENTS,
    )


def _levels(reading: Reading, usable: list[Effect], rng: Random) -> Iterator[ModelQuestion]:
    first = next((effect for effect in usable if effect.form == "level"), None)
    if first is None:
        return
    siblings = [effect for effect in usable if effect.variable == first.variable]
    yield ChoiceQuestion(
        f"What does the coefficient {first.coefficient.name} compare {first.level} with?",
        first.reference,
        f"{first.reference} is the reference level: it has no coefficient of its own.",
        {
            "The average of all rows": "That is nearer to effect coding, which JMP uses.",
            "Zero": "The intercept carries the starting level; this is a difference.",
            **{other.level: f"{other.level} has its own coefficient." for other in siblings[1:3]},
        },
        f"Which level of {first.label} has no coefficient?",
        _COEFFICIENTS,
    )
    if siblings[1:] and not reading.partners(first):
        other = rng.choice(siblings[1:])
        gap = first.size - other.size
        yield NumberQuestion(
            f"Two cases differ only in {first.label}. By how much is {quantity(reading)} higher"
            f" for {first.level} than for {other.level}? If it is lower, answer with a minus.",
            gap,
            f"Both are measured from {first.reference}: {sum_text(first.size, -other.size)}"
            f" = {plain(gap)}.",
            decimals_for(max(abs(first.size), abs(other.size))),
            [
                (first.size, f"That compares {first.level} with {first.reference}."),
                (-gap, "You subtracted the other way round."),
            ],
            f"Each coefficient is a difference from {first.reference}.",
            _COEFFICIENTS,
        )


def _significant(reading: Reading) -> Iterator[ModelQuestion]:
    slopes = [c for c in reading.coefficients if c.name != INTERCEPT]
    can_be_typed = all(re.fullmatch(r"[\w.:]+", c.name) for c in slopes)
    is_clear = all(abs(c.p - 0.05) > 0.002 for c in slopes)
    strong = [c.name for c in slopes if c.p < 0.05]
    summary = "summary.lm" if reading.fitted.value.inherits("aov") else "summary"
    if can_be_typed and is_clear and len(slopes) > 1 and 0 < len(strong) <= _MOST_TO_WORK_BY_HAND:
        yield TermsQuestion(
            "Apart from the intercept, which coefficients are significant at the 5% level?",
            strong,
            f"The p-value, in the last column, is below 0.05 for {listed(strong)}.",
            "Compare each p-value with 0.05. 2e-04 means 0.0002.",
            f"printCoefmat(coef({summary}(m)), signif.stars = FALSE)",
        )


def _r_squared(reading: Reading) -> Iterator[ModelQuestion]:
    share, y = number(reading.fitted.glance().get("r.squared")), reading.fitted.response
    if 0 < share < 1:
        yield ChoiceQuestion(
            f"This model's R-squared is {plain(share, 3)}. What does that mean?",
            f"It explains {percent(share)} of the variance in {y}",
            "R-squared compares the model's squared errors with those of guessing the mean.",
            {
                f"It predicts {y} correctly for {percent(share)} of the rows": (
                    "That would be an accuracy, which is for classes."
                ),
                f"The predictors cause {percent(share)} of {y}": "A good fit shows no cause.",
                f"There is a {percent(share)} chance that the model is true": (
                    "R-squared is a share of variance, and not a probability."
                ),
            },
        )
