"""What model summaries and tests print: p-values, significance stars and coefficient tables."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

import numpy as np

from rlike.display.matrices import grid_lines
from rlike.display.numbers import Numbers, format_number, format_numbers
from rlike.display.text import align, single_quoted, widest, wrap
from rlike.values import Array, option
from rlike.values.rounding import round_numbers, zap_small

EPSILON = sys.float_info.epsilon

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, " "))
_LEGEND_TITLE = "Signif. codes:  "


def format_pvals(
    p_values: Numbers,
    digits: int | None = None,
    eps: float = EPSILON,
    na: str = "NA",
    *,
    nsmall: int = 0,
    scipen: int | None = None,
) -> list[str]:
    """As `format.pval`: small ones in scientific notation, and those below `eps` as a bound."""
    p = np.asarray(p_values, np.float64)
    digits = max(1, option("digits", 7) - 2) if digits is None else digits
    texts = np.full(len(p), na, object)
    shown = p >= eps
    large = p >= (1e-4 if digits > 1 else 1e-3)
    for group in (shown & large, shown & ~large):
        texts[group] = format_numbers(p[group], digits, nsmall=nsmall, scipen=scipen)
    texts[p < eps] = _bound(eps, digits, widest(texts[shown]))
    return list(texts)


def format_pval(p_value: float, digits: int | None = None, eps: float = EPSILON) -> str:
    return format_pvals([p_value], digits, eps)[0]


def _bound(eps: float, digits: int, room: int) -> str:
    """Such as "< 2e-16", kept about as narrow as the p-values beside it."""
    digits = max(1, digits - 2)
    if room and digits + 6 > room:
        digits = max(1, min(digits, room - 7))
    return ("<" if digits == 1 and room <= 6 else "< ") + format_number(eps, digits)


def significance_stars(p_value: float) -> str:
    return next((stars for limit, stars in _STARS if p_value <= limit), "")


def significance_legend() -> list[str]:
    """The rule and the key that follow a table with stars."""
    key = "0 " + " ".join(f"{single_quoted(stars)} {limit}" for limit, stars in _STARS)
    width = option("width", 80)
    if width < len(key):
        return ["---", _LEGEND_TITLE, *("  " + line for line in wrap(key, width - 4))]
    fits = len(_LEGEND_TITLE + key) <= width
    return ["---", _LEGEND_TITLE + key] if fits else ["---", _LEGEND_TITLE, key]


def ends_with_p_values(column_labels: Sequence[str]) -> bool:
    return len(column_labels) >= 4 and column_labels[-1].startswith(("Pr(", "p-value"))


def coefficient_lines(
    table: Array,
    row_labels: Sequence[str] | None,
    column_labels: Sequence[str] | None,
    digits: int | None = None,
    *,
    has_p: bool | None = None,
    estimates: Sequence[int] | None = None,
    statistics: Sequence[int] | None = None,
    zapped: Sequence[int] = (),
    statistic_digits: int | None = None,
    stars: bool | None = None,
    legend: bool = True,
    eps: float = EPSILON,
    na: str = "NA",
) -> list[str]:
    """As `printCoefmat`. Columns count from 0.

    By default the last column holds p-values if its label says so, the one before it the test
    statistic, and those before that the estimates and their errors, which share their decimals.
    An analysis of variance passes `estimates=()`, its sums of squares as `zapped`, and `na=""`.
    """
    digits = max(3, option("digits", 7) - 2) if digits is None else digits
    if statistic_digits is None:
        statistic_digits = max(1, min(5, digits - 1))
    labels = list(column_labels or (f"[,{j + 1}]" for j in range(table.shape[1])))
    if has_p is None:
        has_p = ends_with_p_values(labels)
    numbers = np.array(table[:, : table.shape[1] - has_p], np.float64)
    if statistics is None:
        statistics = [numbers.shape[1] - 1]
    if estimates is None:
        estimates = range(numbers.shape[1] - len(statistics))
    for j in zapped:
        numbers[:, j] = zap_small(numbers[:, j], digits)

    texts = np.empty(numbers.shape, object)
    for j in range(numbers.shape[1]):
        texts[:, j] = format_numbers(numbers[:, j], digits)
    _fill(texts, numbers, estimates, _estimate_decimals(numbers[:, estimates], digits), digits)
    _fill(texts, numbers, statistics, statistic_digits, digits)
    texts[np.isnan(numbers)] = _gaps(numbers[np.isnan(numbers)], na)

    columns = texts.T.tolist()
    if not has_p:
        return grid_lines(columns, row_labels, labels)
    p = np.asarray(table[:, -1], np.float64)
    columns.append(_p_value_column(p, statistic_digits, eps, na))
    wants_stars = option("show.signif.stars", True) if stars is None else stars
    if not (wants_stars and (p < 0.1).any()):
        return grid_lines(columns, row_labels, labels)
    columns.append(align(list(map(significance_stars, p.tolist()))))
    return grid_lines(columns, row_labels, [*labels, ""]) + (
        significance_legend() if legend else []
    )


def _p_value_column(p: Array, digits: int, eps: float, na: str) -> list[str]:
    texts = np.array(format_pvals(p, digits, eps), object)
    texts[np.isnan(p)] = _gaps(p[np.isnan(p)], na)
    return list(texts)


def _estimate_decimals(estimates: Array, digits: int) -> int:
    """Enough to give the smallest estimate or error its `digits`."""
    sizes = np.abs(estimates[np.isfinite(estimates) & (estimates != 0)])
    return max(1, digits - 1 - (math.floor(math.log10(sizes.min())) if len(sizes) else 0))


def _fill(texts: Array, numbers: Array, columns: Sequence[int], decimals: int, digits: int) -> None:
    """Round these columns, and give them one format."""
    block = round_numbers(numbers[:, columns], decimals)
    texts[:, columns] = np.array(format_numbers(block.ravel(), digits), object).reshape(block.shape)


def _gaps(missing: Array, na: str) -> list[str]:
    return [format_numbers([x], na=na)[0] for x in missing.tolist()]
