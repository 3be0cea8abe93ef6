"""Power and sample size."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.calculus.root_finding import find_root, widened
from rlike.library.stats.records import formatted, text_field
from rlike.runtime import Invisible, builtin, write_lines
from rlike.values import Double, List, RError, Value
from rlike.values.recycling import recycle

Sides = Literal["two.sided", "one.sided"]
Design = Literal["two.sample", "one.sample", "paired"]

_ARGUMENTS = 'alternative = c("two.sided", "one.sided"), strict = FALSE, tol = 2^-13'
_EACH_GROUP = "n is number in *each* group"
_DESIGNS = {
    "two.sample": ("Two-sample", _EACH_GROUP),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", "n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
}
_Search = tuple[float, float, int]
"""Where to look for an unknown, and whether power rises (1) or falls (-1) with it."""


@builtin(
    "power.t.test(n = NULL, delta = NULL, sd = 1, sig.level = 0.05, power = NULL,"
    f' type = c("two.sample", "one.sample", "paired"), {_ARGUMENTS})'
)
def power_t_test(
    n: Double | None,
    delta: Double | None,
    sd: Double | None,
    sig_level: Double | None,
    power: Double | None,
    type_: Design,
    alternative: Sides,
    strict: bool,
    tol: float,
) -> Value:
    """The power of a t test, or whichever of n, delta, sd and sig.level is left as NULL."""
    groups, sides = 1 + (type_ == "two.sample"), 1 + (alternative == "two.sided")
    if sides == 2 and delta is not None:
        delta = Double(np.abs(delta.data))

    def power_of(n: float, delta: float, sd: float, level: float) -> float:
        df, shift = max(1e-7, n - 1) * groups, np.sqrt(n / groups) * delta / sd
        critical = special.stdtrit(df, level / sides)
        chances = special.nctdtr(df, [-shift, shift], critical)
        chances = np.where(np.isnan(chances), [shift > 0, shift < 0], chances)  # far in a tail
        return float(chances[0] + (strict and sides == 2) * chances[1])

    spread, effect = (1.0 if x is None or len(x) == 0 else float(x.data[0]) for x in (sd, delta))
    searches = [
        (2, 1e7, 1),
        (spread * 1e-7, spread * 1e7, 1),
        (effect * 1e-7, effect * 1e7, -1),
        (1e-10, 1 - 1e-10, 0),
    ]
    known = {"n": n, "delta": delta, "sd": sd, "sig.level": sig_level, "power": power}
    title, note = _DESIGNS[type_]
    return _result(_solved(known, power_of, searches, tol), alternative, note, f"{title} t test")


@builtin(
    f"power.prop.test(n = NULL, p1 = NULL, p2 = NULL, sig.level = 0.05, power = NULL, {_ARGUMENTS})"
)
def power_prop_test(
    n: Double | None,
    p1: Double | None,
    p2: Double | None,
    sig_level: Double | None,
    power: Double | None,
    alternative: Sides,
    strict: bool,
    tol: float,
) -> Value:
    """The power to tell two proportions apart, or the n that an A/B test needs to reach it."""
    sides = 1 + (alternative == "two.sided")

    def power_of(n: float, p1: float, p2: float, level: float) -> float:
        hurdle = -special.ndtri(level / sides) * np.sqrt((p1 + p2) * (1 - (p1 + p2) / 2))
        gaps = np.array([1, -1]) * np.sqrt(n) * abs(p1 - p2)
        chances = special.ndtr((gaps - hurdle) / np.sqrt(p1 * (1 - p1) + p2 * (1 - p2)))
        return float(chances[0] + (strict and sides == 2) * chances[1])

    first, second = (math.nan if x is None or len(x) == 0 else float(x.data[0]) for x in (p1, p2))
    searches = [(1, 1e7, 1), (0, second, 0), (first, 1, 0), (1e-10, 1 - 1e-10, 1)]
    known = {"n": n, "p1": p1, "p2": p2, "sig.level": sig_level, "power": power}
    solved = _solved(known, power_of, searches, tol)
    return _result(solved, alternative, _EACH_GROUP, "Two-sample comparison of proportions")


@builtin(
    "power.anova.test(groups = NULL, n = NULL, between.var = NULL, within.var = NULL,"
    " sig.level = 0.05, power = NULL)"
)
def power_anova_test(
    groups: Double | None,
    n: Double | None,
    between_var: Double | None,
    within_var: Double | None,
    sig_level: Double | None,
    power: Double | None,
) -> Value:
    """The power of a one-way analysis of variance, or whichever argument is left as NULL."""

    def power_of(groups: float, n: float, between: float, within: float, level: float) -> float:
        df = groups - 1, (n - 1) * groups
        shift = np.divide(df[0] * n * between, within)
        miss = special.ncfdtr(*df, shift, special.fdtri(*df, 1 - level))
        return float(1 - np.nan_to_num(miss))  # NaN is far in the tail

    variances = (between_var, within_var)
    scale = next((float(x.data[0]) for x in variances if x is not None and len(x)), 1.0)
    variance = scale * 1e-7, scale * 1e7
    searches = [(2, 100, 1), (2, 1e5, 1), (*variance, 1), (*variance, -1), (1e-10, 1 - 1e-10, 1)]
    known = {"groups": groups, "n": n, "between.var": between_var, "within.var": within_var}
    solved = _solved({**known, "sig.level": sig_level, "power": power}, power_of, searches, 2**-13)
    title = "Balanced one-way analysis of variance"
    return _result(solved, None, "n is number in each group", title)


def _solved(
    known: dict[str, Double | None],
    power_of: Callable[..., float],
    searches: list[_Search],
    tolerance: float,
) -> dict[str, Double | None]:
    """Fill in the one quantity that is missing. Power comes last."""
    unknown = [name for name, value in known.items() if value is None]
    if len(unknown) != 1:
        *names, level, power = (f"'{name}'" for name in known)
        raise RError(f"exactly one of {', '.join(names)}, {power}, and {level} must be NULL")
    given = [value.data for value in known.values() if value is not None]
    if not all(map(len, given)):
        raise RError("the arguments must not be empty")
    for name in ("sig.level", "power"):
        if (value := known[name]) and not ((value.data >= 0) & (value.data <= 1)).all():
            raise RError(f"'{name}' must be numeric in [0, 1]")
    if unknown == ["power"]:
        cases = zip(*(recycle(x, max(map(len, given))) for x in given), strict=True)
        return {**known, "power": Double([power_of(*case) for case in cases])}
    if max(map(len, given)) > 1:
        raise RError(f"to find '{unknown[0]}', give one value for each of the other arguments")
    *others, target = (float(x[0]) for x in given)
    position = list(known).index(unknown[0])

    def shortfall(x: float) -> float:
        return power_of(*others[:position], x, *others[position:]) - target

    lower, upper, _ = widened(shortfall, *searches[position])
    return {**known, unknown[0]: Double([find_root(shortfall, lower, upper, tolerance).x])}


def _result(
    solved: dict[str, Double | None], sides: str | None, note: str | None, title: str
) -> Value:
    fields = {**solved, "alternative": sides, "note": note, "method": f"{title} power calculation"}
    if sides is None:
        del fields["alternative"]
    return List.named(fields).with_class("power.htest")


@builtin('print.power.htest(x, digits = getOption("digits"), ...)')
def print_power(x: List, digits: int) -> Invisible:
    """Show a power calculation."""
    rows = [
        f"{name:>15} = {', '.join(formatted(value, digits))}"
        for name, value in x.items()
        if name not in ("method", "note")
    ]
    note = text_field(x, "note")
    ending = ["", f"NOTE: {note}", ""] if note else [""]
    write_lines(["", f"     {text_field(x, 'method')} ", "", *rows, *ending])
    return Invisible(x)
