"""`boot.ci`, after Davison and Hinkley, Bootstrap Methods and their Application, chapter 5."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Context,
    Double,
    Invisible,
    List,
    RError,
    Unsupported,
    builtin,
    call,
    format_numbers,
    number,
    number_text,
    special,
    tails,
    warn,
    write,
    write_lines,
)
from rlike_evaluation.bootstrap import resample_counts, statistic_of

R_PACKAGE = "boot"

_MOST_IN_A_ROW = 3
_FEW_BEYOND = 10
"""An end that rests on no more resamples beyond it than this is unreliable."""


class _Kind(NamedTuple):
    component: str
    title: str
    heading: str


_KINDS = {
    "norm": _Kind("normal", "Normal", "     Normal         "),
    "basic": _Kind("basic", "Basic", "     Basic          "),
    "perc": _Kind("percent", "Percentile", "    Percentile      "),
    "bca": _Kind("bca", "BCa", "      BCa          "),
}


@builtin(
    'boot.ci(boot.out, conf = 0.95, type = "all", index = 1, var.t0 = NULL, var.t = NULL,'
    " t0 = NULL, t = NULL, L = NULL, h, hdot, hinv, ...)"
)
def boot_intervals(
    boot_out: List, conf: list[float], type_: list[str], index: int, context: Context
) -> List | None:
    """Confidence intervals from a bootstrap: of `type` "norm", "basic", "perc", "bca" or "all"."""
    if not conf or not all(0 < level < 1 for level in conf):
        raise RError("'conf' must be between 0 and 1")
    if not type_ or not set(type_) <= {*_KINDS, "all"}:
        raise Unsupported('rlike offers type = "norm", "basic", "perc" and "bca"')
    centre, every_draw = statistic_of(boot_out, index)
    draws = every_draw[np.isfinite(every_draw)]
    if len(draws) == 0 or np.ptp(draws) == 0:
        value = number_text(draws[0]) if len(draws) else "NaN"
        text = f"All values of t are equal to  {value} \n Cannot calculate confidence intervals"
        call("print", text)
        return None
    if "all" in type_:
        warn("bootstrap variances needed for studentized intervals")
    parts = {"R": len(draws), "t0": centre, "call": context.matched_call()}
    for name, kind in _KINDS.items():
        if name in type_ or "all" in type_:
            skew = _acceleration(resample_counts(boot_out), every_draw) if name == "bca" else 0
            rows = [[level, *_interval(name, centre, draws, level, skew)] for level in conf]
            labels = ["conf", *[""] * (len(rows[0]) - 1)]
            parts[kind.component] = Double.from_array(np.array(rows), None, labels)
    return List.named(parts).with_class("bootci")


def _interval(kind: str, centre: float, draws: Array, level: float, skew: float) -> Array:
    """The two ends, after their ranks among the draws if they have any."""
    scores = special.ndtri(tails(level))
    if kind == "norm":
        return np.asarray(2 * centre - draws.mean() + scores * draws.std(ddof=1))
    if kind == "perc":
        return np.append(*_order_statistics(draws, np.asarray(tails(level))))
    if kind == "basic":
        ranks, ends = _order_statistics(draws, np.flip(tails(level)))
        return np.append(ranks, 2 * centre - ends)
    bias = special.ndtri(np.mean(draws < centre))
    if not np.isfinite(bias):
        raise RError("estimated adjustment 'w' is infinite", hint='Use type = "perc".')
    adjusted = bias + (bias + scores) / (1 - skew * (bias + scores))
    return np.append(*_order_statistics(draws, special.ndtr(adjusted)))


def _order_statistics(draws: Array, probabilities: Array) -> tuple[Array, Array]:
    """Ranks, and the values there, interpolated on the normal scale."""
    size = len(draws) + 1
    ranks = size * probabilities
    if not ((ranks > 1) & (ranks < size - 1)).all():
        warn("extreme order statistics used as endpoints")
    scores = special.ndtri(np.arange(1, size) / size)
    return ranks.round(2), np.interp(special.ndtri(probabilities), scores, np.sort(draws))


def _acceleration(counts: Array, draws: Array) -> float:
    """From each row's influence, found by regressing the statistic on how often it was drawn."""
    counts, draws = counts[np.isfinite(draws)], draws[np.isfinite(draws)]
    if len(draws) < counts.shape[1]:
        hint = 'BCa needs more resamples than the data have rows. Raise R, or use type = "perc".'
        raise RError("estimated adjustment 'a' is NA", hint=hint)
    # The counts have a fixed sum, and so stand in for the intercept.
    slopes = np.linalg.lstsq(counts, draws)[0]
    influence = slopes - slopes.mean()
    return float((influence**3).sum() / (6 * (influence**2).sum() ** 1.5))


@builtin("print.bootci(x, ...)")
def print_intervals(x: List) -> Invisible:
    """Show bootstrap intervals side by side."""
    kinds = [kind for kind in _KINDS.values() if x.get(kind.component)]
    tables, count = {k: x.field(k.component, Double).array for k in kinds}, number(x.get("R"))
    largest = max(np.abs(table[:, -2:]).max() for table in tables.values())
    decimals = min(max(3 - math.floor(math.log10(largest or 1)), 0), 4)
    style = f"{max(decimals + 3, 5)}.{decimals}f"
    write("BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\n")
    write(f"Based on {count:.0f} bootstrap replicates\n\nCALL : \n")
    call("dput", x.get("call"))
    write("\nIntervals : ")
    for row in [kinds] if len(kinds) <= _MOST_IN_A_ROW else [kinds[:2], kinds[2:]]:
        write_lines(["", "Level " + "".join(kind.heading for kind in row)])
        for i, level in enumerate(format_numbers(100 * tables[row[0]][:, 0])):
            ends = (tables[kind][i, -2:] for kind in row)
            cells = (f"({low:{style}}, {high:{style}} )" for low, high in ends)
            write_lines([f"{level}%   {'   '.join(cells)}  "])
    write("Calculations and Intervals on Original Scale\n")
    for kind, table in tables.items():
        _caution(kind.title, table[:, 1:-2], count)
    return Invisible(x)


def _caution(title: str, ranks: Array, count: float) -> None:
    beyond = np.minimum(ranks, count + 1 - ranks).min(initial=np.inf)
    if beyond <= 1:
        write(f"Warning : {title} Intervals used Extreme Quantiles\n")
    if beyond <= _FEW_BEYOND:
        write(f"Some {title if title == 'BCa' else title.lower()} intervals may be unstable\n")
