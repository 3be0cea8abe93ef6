"""`summary` of vectors, lists and data frames."""

from __future__ import annotations

import math
from typing import TypeVar

import numpy as np

from rlike.display import Style, align, display_width, pad, widest, zap_small
from rlike.library.base.output.formatting import Format, checked_digits, without_class
from rlike.library.base.output.printing import show_plain
from rlike.library.stats.quantiles import quantiles
from rlike.runtime import Dots, Invisible, builtin, call, write_lines
from rlike.values import (
    NULL,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    class_of,
    is_factor,
    levels_of,
    option,
)
from rlike.values.coercion import mode_of
from rlike.values.factors import level_counts
from rlike.values.rounding import signif_numbers

V = TypeVar("V", bound=Vector)

_QUARTERS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_DESCRIPTION = ("Length", "Class", "Mode")
_MISSING = "NA's"
_COLUMN_DIGITS = 12  # a column's summary is rounded only when the table is laid out


@builtin("summary(object, ..., digits, quantile.type = 7)", generic=True)
def summary(object_: Value, dots: Dots, digits: int | None, quantile_type: int) -> Value:
    """A short description: quartiles and the mean, counts of each level, or a model's results."""
    x = object_
    if is_factor(x):
        return call("summary.factor", x, dots)
    if isinstance(x, Vector) and x.is_matrix:
        return call("summary.matrix", x, dots, **({"digits": digits} if digits else {}))
    if isinstance(x, Logical):
        result: Vector = _logical_counts(x)
    elif isinstance(x, Integer | Double):
        result = _six_numbers(x, digits, quantile_type)
        if x.has_na():
            result = _with_missing(result, float(x.is_na().sum()))
    elif isinstance(x, List) and len(x) > 0:
        result = _contents(x)
    else:
        result = Character([str(len(x)), class_of(x)[0], mode_of(x)]).with_names(_DESCRIPTION)
    return result.with_class("summaryDefault", "table")


def _six_numbers(x: Vector, digits: int | None, quantile_type: int) -> Double:
    if not 1 <= quantile_type <= 9:
        raise RError("'quantile.type' must be an integer from 1 to 9")
    known = as_double(x).data[~x.is_na()]
    quartiles = quantiles(known, np.linspace(0, 1, 5), quantile_type)
    numbers = Double(np.insert(quartiles, 3, as_double(call("mean", Double(known))).data[0]))
    if digits is not None:
        numbers = Double(signif_numbers(numbers.data, digits))
    return numbers.with_names(_QUARTERS)


def _with_missing(figures: V, count: object) -> V:
    return figures.like([*figures.data, count]).with_names([*(figures.names or ()), _MISSING])


def _logical_counts(x: Logical) -> Character:
    masks = {"FALSE": x.data == 0, "TRUE": x.is_true(), _MISSING: x.is_na()}
    counts = {label: str(mask.sum()) for label, mask in masks.items() if mask.any()}
    return Character.named({"Mode": "logical", **counts})


def _contents(items: List) -> Character:
    lengths = align([str(len(item)) for item in items.data], "right")
    classes = [(item.classes or ["-none-"])[0] for item in items.data]
    grid = np.array([lengths, classes, [mode_of(item) for item in items.data]], object)
    return Character.from_array(grid.T, items.names, _DESCRIPTION)


@builtin("summary.factor(object, maxsum = 100, ...)")
def summary_factor(object_: Atomic, maxsum: int) -> Integer:
    """Count each level. Beyond `maxsum` of them, the rarest are counted together."""
    levels = levels_of(factor := as_factor(object_))
    missing, counts = int(factor.is_na().sum()), Integer(level_counts(factor)).with_names(levels)
    room = max(maxsum - (missing > 0), 1)
    if len(levels) > room:
        order = np.argsort(-counts.data, kind="stable")
        kept, rest = order[: room - 1], order[room - 1 :]
        names = [*(levels[i] for i in kept), "(Other)"]
        counts = Integer([*counts.data[kept], counts.data[rest].sum()]).with_names(names)
    return _with_missing(counts, missing) if missing else counts


@builtin("format.summaryDefault(x, digits = NULL, zdigits = 4, ...)")
def format_summary(x: Vector, digits: int | None, zdigits: int) -> Character:
    """A summary's figures in one format, and its count of missing values apart."""
    digits = checked_digits(digits) or _summary_digits()
    if not isinstance(x, Integer | Double):
        return Format(digits=digits).of(x)
    missing = x.attr("NAs")
    if x.inherits("table"):
        figures = Double(zap_small(as_double(x).data, digits + zdigits), x.attrs)
        names = x.names or []
        if names[-1:] == [_MISSING]:
            missing, figures = x.item(-1), Double(figures.data[:-1]).with_names(names[:-1])
        texts = Format(digits=digits).of(figures)
    else:
        precision = {"digits": digits} if x.inherits("difftime") else {}
        plain = without_class(x, "summaryDefault").without("NAs")
        texts = as_character(call("format", plain, **precision)).with_names(x.names)
    return texts if missing is None else _with_missing(texts, as_character(missing).data[0])


def _summary_digits() -> int:
    return max(3, option("digits", 7) - 3)


@builtin("print.summaryDefault(x, digits = NULL, zdigits = 4, ...)")
def print_summary(x: Vector, digits: int | None, zdigits: int, dots: Dots) -> Invisible:
    """Show a summary."""
    figures = x
    if x.inherits("difftime"):
        write_lines([f"Time differences in {as_character(x.attr('units') or NULL).data[0]}"])
        figures = x.with_class("table")
    if isinstance(figures, Character):
        call("print.table", figures, dots)
    elif figures.inherits("table"):
        texts = format_summary(figures, digits, zdigits)
        blanked = ["" if text.strip() in ("NA", "NaN") else text for text in texts.tolist()]
        call("print.table", Character(blanked, texts.attrs), dots, right=True)
    else:
        show_plain(format_summary(figures, digits, zdigits), Style())
    return Invisible(x)


@builtin("summary.matrix(object, ...)")
def summary_matrix(object_: Value, dots: Dots) -> Value:
    """Summarise each column of a matrix."""
    return call("summary.data.frame", call("as.data.frame", object_.without("class")), dots)


@builtin("summary.data.frame(object, maxsum = 7, digits = NULL, ...)")
def summary_frame(object_: List, maxsum: int, digits: int | None, dots: Dots) -> Value:
    """Summarise each column, side by side."""
    digits = checked_digits(digits) or _summary_digits()
    headings, columns = [], []
    for name, column in object_.items():
        figures = call("summary", column, dots, maxsum=maxsum, digits=_COLUMN_DIGITS)
        if isinstance(figures, Character) and figures.is_matrix:
            heading, entries = _nested_entries(name, figures)
        else:
            heading, entries = _entries(name or "", figures, digits)
        headings.append(heading)
        columns.append(entries)
    grid = np.full((max(map(len, columns), default=0), len(columns)), None, object)
    for j, entries in enumerate(columns):
        grid[: len(entries), j] = entries
    return Character.from_array(grid, [""] * len(grid), headings).with_class("table")


def _entries(name: str, figures: Value, digits: int) -> tuple[str, list[str]]:
    """A column's lines, such as "Mean   :3.5", under a heading centred on their colons."""
    texts = as_character(call("format", figures, digits=digits))
    labels = align(Character(texts.names or []).spelled())
    indent = max(math.floor(widest(labels) - display_width(name) / 2), 0)
    lines = [f"{label}:{text or 'NA'}  " for label, text in zip(labels, texts.data, strict=False)]
    return " " * indent + name, lines


def _nested_entries(name: str, table: Character) -> tuple[str, list[str]]:
    """The summary of a column that has columns of its own, as one column of text."""
    grid = Format().of(table).array
    titles = [
        f"{name}.{title.lstrip()}" for title in as_character(table.axis_labels(1) or NULL).data
    ]
    width = widest(grid[0])
    heading = "  ".join(pad(title, width, "centre") for title in titles)
    return heading, ["  ".join(row) for row in grid]
