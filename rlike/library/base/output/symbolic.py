"""Compact displays: numbers as symbols, and lists of terms with their descriptions."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.display import display_width, format_number, pad, single_quoted, wrap
from rlike.runtime import Context, builtin, call
from rlike.values import Character, Logical, Numeric, RError, Value, as_character, as_double, option
from rlike.values.extraction import SHAPE


@builtin(
    'symnum(x, cutpoints = c(0.3, 0.6, 0.8, 0.9, 0.95), symbols = c(" ", ".", ",", "+", "*", "B"),'
    ' legend = length(symbols) >= 3, na = "?", eps = 1e-05, corr, show.max, show.min = NULL,'
    " abbr.colnames = TRUE, lower.triangular, diag.lower.tri = TRUE)",
    package="stats",
)
def symbolise(
    x: Numeric,
    cutpoints: list[float],
    symbols: list[str],
    legend: bool,
    na: Value,
    eps: float,
    corr: bool | None,
    show_max: str | None,
    abbr_colnames: bool,
    lower_triangular: bool | None,
    diag_lower_tri: bool,
    context: Context,
) -> Value:
    """Show each number as a symbol for its range, as for a correlation matrix."""
    numbers = as_double(x).data
    if isinstance(x, Logical):
        symbols = symbols if context.supplied("symbols") else [".", "|"]
        cutpoints, corr, legend = [0, 0.5, 1], False, False
    elif corr is None:
        corr = not context.supplied("cutpoints")
    breaks = sorted({0.0, *cutpoints, 1.0} if corr else cutpoints)
    numbers = np.abs(numbers) if corr else numbers
    if len(breaks) != len(symbols) + 1:
        relation = "one less than" if corr else "one more than"
        raise RError(f"number of 'cutpoints' must be {relation} number of symbols")
    if ((numbers < breaks[0] - eps) | (numbers > breaks[-1] + eps)).any():
        low = -1 if corr else breaks[0]
        raise RError(f"'x' must be between {format_number(low)} and {format_number(breaks[-1])}")

    texts = np.array(symbols, object)[np.searchsorted(breaks[1:-1], numbers)]
    if show_max or corr and not context.supplied("show.max"):
        texts[numbers >= breaks[-1] - eps] = show_max or "1"
    gap = na.data[0] if isinstance(na, Character) else ""
    texts[x.is_na()] = gap
    result = Character(texts, x.keeping(*SHAPE))
    if x.is_matrix:
        if corr if lower_triangular is None else lower_triangular:
            rows, columns = x.array.shape
            result.array[np.triu_indices(rows, int(diag_lower_tri), columns)] = ""
        result = _with_short_headings(result) if abbr_colnames else result
    if legend:
        result = result.with_attr("legend", _legend(breaks, symbols, gap if x.has_na() else ""))
    return result.with_class("noquote")


def _legend(breaks: list[float], symbols: list[str], for_na: str) -> Character:
    steps = zip(symbols, breaks[1:], strict=True)
    key = [format_number(breaks[0])]
    key += [f"{single_quoted(symbol)} {format_number(limit)}" for symbol, limit in steps]
    remark = f" \t    ## NA: {single_quoted(for_na)}" if for_na else ""
    return Character([" ".join(key) + remark])


def _with_short_headings(grid: Character) -> Character:
    labels = grid.axis_labels(1)
    blank = Character([""] * grid.array.shape[1])
    short = as_character(call("abbreviate", labels, minlength=1)).bare() if labels else blank
    return grid.with_dimnames(grid.axis_labels(0), short)


@builtin('formatDL(x, y, style = "table", width = NULL, indent = NULL)')
def format_descriptions(
    x: Character,
    y: Character | None,
    style: Literal["table", "list"],
    width: float | None,
    indent: float | None,
) -> Character:
    """Lay out terms beside their descriptions."""
    terms, texts = (x.tolist(), y.tolist()) if y else (x.names or [], x.tolist())
    if len(terms) != len(texts):
        raise RError("'x' and 'y' must have the same length")
    width = width or 0.9 * option("width", 80)
    margin = int(indent or max(width / (3 if style == "table" else 9), 3))
    lines: list[str] = []
    for term, text in zip(map(str, terms), map(str, texts), strict=True):
        if style == "list":
            lines += wrap(f"{term}: {text}", width, exdent=margin)
            continue
        described = wrap(text, width - margin)
        if display_width(term) <= margin - 3:
            term = pad(term, margin) + described.pop(0)
        lines += [term, *(" " * margin + line for line in described)]
    return Character(lines)
