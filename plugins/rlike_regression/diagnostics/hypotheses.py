"""car's `linearHypothesis`: a test of restrictions such as "HP = 2 * Weight"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    List,
    RError,
    Value,
    Vector,
    anova_table,
    as_double,
    builtin,
    call,
    chi_square_p,
    closest,
    f_p_value,
    listed,
    match_choice,
    number_text,
    require_finite,
)
from rlike_regression.diagnostics.covariance import (
    aliasing_error,
    coefficients_of,
    estimates_of,
    white_adjusted,
)
from rlike_regression.diagnostics.nested_models import formula_text
from rlike_regression.estimates import Estimates
from rlike_regression.model import regression

R_PACKAGE = "car"

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Restriction(NamedTuple):
    weights: Array
    constant: float

    @classmethod
    def parse(cls, text: str, names: Sequence[str]) -> Restriction:
        """Names are matched whole, since those of coefficients may hold brackets and signs."""
        packed = ["".join(name.split()) for name in names]
        choices = "|".join(map(re.escape, sorted(packed, key=len, reverse=True)))
        part = re.compile(rf"([-+]*)(?:(?:({_NUMBER})\*?)??({choices})|({_NUMBER}))(?=[-+=]|$)")
        totals, rest, side = np.zeros(len(names) + 1), "".join(text.split()), 1
        while True:
            found = part.match(rest)
            if found is None:
                raise _malformed(text, rest, names)
            signs, factor, name, constant = found.groups()
            size = side * (-1) ** signs.count("-") * float(factor or constant or 1)
            totals[packed.index(name) if name else -1] += size
            rest = rest[found.end() :]
            if not rest:
                return cls(totals[:-1], 0 - totals[-1])
            if rest[0] == "=" and side == 1:
                rest, side = rest[1:], -1

    def text(self, names: Sequence[str]) -> str:
        parts = []
        for name, weight in zip(names, self.weights.tolist(), strict=True):
            if weight:
                size = "" if abs(weight) == 1 else f"{number_text(abs(weight))} "
                parts.append(f"{'-' if weight < 0 else ' +'} {size}{name}")
        constant = "- " * bool(self.constant < 0) + number_text(abs(float(self.constant)))
        return f"{' '.join(parts).removeprefix(' + ')} = {constant}"


def _malformed(text: str, rest: str, names: Sequence[str]) -> RError:
    word = re.search(r"[^\W\d][\w.]*", rest)
    near = word and closest(word[0], names)
    return RError(
        f'The hypothesis "{text}" is not well formed: contains bad coefficient/variable names.',
        hint=f"Did you mean '{near}'?" if near else f"The coefficients are {listed(names)}.",
    )


def _restrictions(given: Vector, rhs: Double | None, names: Sequence[str]) -> list[Restriction]:
    if isinstance(given, Character):
        rows = [Restriction.parse(text or "NA", names) for text in given.tolist()]
    else:
        rows = [Restriction(row, 0) for row in np.atleast_2d(as_double(given).array)]
    if not rows or len(rows[0].weights) != len(names):
        hint = f"Give one number for each of the {len(names)} coefficients."
        raise RError("non-conformable arguments", hint=hint)
    constants = np.resize(0 if rhs is None else rhs.data, len(rows))
    return [
        Restriction(row.weights, row.constant + c) for row, c in zip(rows, constants, strict=True)
    ]


def _departures(estimates: Estimates, restrictions: Sequence[Restriction]) -> Estimates:
    weights = np.array([restriction.weights for restriction in restrictions])
    require_finite(weights, None, "the hypothesis must be text, or a matrix of numbers")
    if np.linalg.matrix_rank(weights) < len(weights):
        hint = "One restriction repeats, contradicts or follows from the others."
        raise RError("system is computationally singular", hint=hint)
    found = estimates.combined(weights)
    if not found.known.all():
        raise RError("the hypothesis is about an aliased coefficient")
    return found._replace(values=found.values - [r.constant for r in restrictions])


_ARGUMENTS = (
    "(model, hypothesis.matrix, rhs = NULL, test = NULL, vcov. = NULL, white.adjust = FALSE,"
    " singular.ok = FALSE, ...)"
)


@builtin("linearHypothesis" + _ARGUMENTS, "lht" + _ARGUMENTS)
def linear_hypothesis(
    model: Value,
    hypothesis_matrix: Vector,
    rhs: Double | None,
    test: Value | None,
    vcov: Value | None,
    white_adjust: Value,
    singular_ok: bool,
) -> List:
    """Test one or more linear restrictions on the coefficients, all at once.

    Example:
    fit <- lm(Price ~ KM + HP + Weight + Fuel_Type, data = ToyotaCorolla)
    linearHypothesis(fit, c("Fuel_TypeDiesel = 0", "Fuel_TypePetrol = 0"))
    linearHypothesis(fit, "HP = 2 * Weight")
    """
    if np.isnan(coefficients_of(model)[0]).any() and not singular_ok:
        raise aliasing_error()
    vcov = white_adjusted(model, white_adjust) or vcov
    estimates, names = estimates_of(model, vcov)
    restrictions = _restrictions(hypothesis_matrix, rhs, names)
    departures = _departures(estimates, restrictions)
    is_linear = model.inherits("lm") and not model.inherits("glm")
    name = match_choice(test or NULL, ["F", "Chisq"] if is_linear else ["Chisq", "F"])
    count, df, statistic = len(restrictions), estimates.df, departures.wald()
    columns: dict[str, Sequence[float | None]] = {"Res.Df": [df + count, df], "Df": [None, count]}
    if is_linear and vcov is None:
        fit = regression(model)
        loss = statistic * fit.dispersion
        squares = {"RSS": [fit.deviance + loss, fit.deviance]}
        columns = {"Res.Df": [], **squares, **columns, "Sum of Sq": [None, loss]}
    if name == "F":
        statistic /= count
    p_value = f_p_value(statistic, count, df) if name == "F" else chi_square_p(statistic, count)
    heading = [
        "\nLinear hypothesis test:",
        *(restriction.text(names) for restriction in restrictions),
        "",
        f"Model 1: restricted model\nModel 2: {formula_text(model)}",
        "" if vcov is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    columns |= {name: [None, statistic], f"Pr(>{name})": [None, float(p_value)]}
    table = anova_table(columns, ["1", "2"], *heading)
    table = table.with_attr("value", Double.from_array(departures.values[:, None]))
    return table.with_attr("vcov", Double.from_array(departures.covariance))


@builtin("matchCoefs(model, pattern, ...)")
def match_coefs(model: Value, pattern: str) -> Value:
    """The names of the coefficients that match a pattern, for `linearHypothesis`.

    Example:
        matchCoefs(lm(weight ~ feed, chickwts), "feed")
    """
    return call("grep", pattern, Character(coefficients_of(model)[1]), value=True)
