"""Showing a tibble: `print`, `glimpse` and `str`."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Dots,
    Invisible,
    List,
    Value,
    Vector,
    align,
    backquote,
    builtin,
    call,
    counted,
    display_width,
    escape,
    is_frame,
    is_text,
    levels_of,
    option,
    row_count,
    unfactor,
    write_lines,
)
from rlike_tidyverse.exporting import exported_by
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.readr.parsing import spec_lines
from rlike_tidyverse.tibble.pillars import (
    Pillar,
    column_type,
    cut,
    formatted,
    pillars,
    shape_text,
    type_name,
)
from rlike_tidyverse.vectors import take

_FOOTER_LINES = 7
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NO_WIDTH_SPACE = "\u200b"


def _grouping(x: List) -> tuple[str, str] | None:
    if x.inherits("rowwise_df"):
        return "Rowwise:", ", ".join(Frame.of(x).groups)
    if x.inherits("grouped_df") and (frame := Frame.of(x)).groups:
        return "Groups:", f"{', '.join(frame.groups)} [{Grouping.of(frame).count:,}]"
    return None


def _header(x: List, width: float) -> list[str]:
    rows = [("A tibble:", shape_text(x)), *filter(None, [_grouping(x)])]
    return [
        line
        for label, text in rows
        for line in _wrapped(f"# {label:{9 * bool(text)}} ", text.split(" "), width)
    ]


def _wrapped(start: str, words: list[str], width: float) -> list[str]:
    lines = [start + words[0]]
    for word in words[1:]:
        if display_width(f"{lines[-1]} {word}") < width:
            lines[-1] += f" {word}"
        else:
            lines.append(f"#   {word}")
    return lines


def _fitting(
    columns: list[tuple[str, Vector]], rows: int, room: float, *, in_full: bool = False
) -> tuple[list[Pillar], int]:
    """The pillars that fit, at their narrowest or in full, and how many columns they show."""
    shown: list[Pillar] = []
    allowance = room - 1 if in_full else 0
    for count, (name, column) in enumerate(columns):
        parts = list(pillars(backquote(name) or "``", take(column, np.arange(rows))))
        room -= sum(max(part.narrowest, min(part.widest, allowance)) + 1 for part in parts)
        if room < 0:
            return shown, count
        shown += parts
    return shown, len(columns)


def _tiers(
    columns: list[tuple[str, Vector]], rows: int, room: float, most: float
) -> tuple[list[list[Pillar]], int]:
    """A table that may be wider than the console goes on below, in at `most` so many tiers."""
    for in_full in (True, False) if most > 1 else (False,):
        tiers: list[list[Pillar]] = []
        count = 0
        while len(tiers) < most:
            shown, taken = _fitting(columns[count:], rows, room, in_full=in_full)
            if not taken:
                break
            tiers.append(shown)
            count += taken
        if count == len(columns):
            break
    return tiers, count


def _widths(shown: list[Pillar], room: float) -> Iterator[int]:
    """The room that is left over goes to the columns from left to right."""
    spare = room - sum(pillar.narrowest + 1 for pillar in shown)
    for pillar in shown:
        extra = int(min(spare, pillar.widest - pillar.narrowest))
        spare -= extra
        yield pillar.narrowest + extra


def _body(shown: list[Pillar], margin: list[str], room: float, footnotes: list[str]) -> list[str]:
    """The lines of a tier. Each title that is cut short is added to the footnotes."""
    blocks = [margin]
    for pillar, width in zip(shown, _widths(shown, room), strict=True):
        title = pillar.title
        if display_width(title) > width:
            mark = str(len(footnotes) + 1).translate(_SUPERSCRIPTS)
            footnotes.append(mark + _NO_WIDTH_SPACE + title)
            title = cut(title, width - len(mark)) + mark
        blocks.append(pillar.lines(width, title))
    return [" ".join(row) for row in zip(*blocks, strict=True)]


def _listing(heading: str, items: list[str], width: float) -> list[str]:
    words = [*(f"{item}," for item in items[:-1]), items[-1]]
    return _wrapped("# ℹ ", [*heading.split(), *words], width)


def _footer(
    more_rows: int, footnotes: list[str], hidden: list[str], more: str, width: float
) -> list[str]:
    lines = [f"# ℹ {counted(more_rows, 'more row')}"] if more_rows else []
    if footnotes:
        lines += _listing(f"abbreviated name{'s' * (len(footnotes) > 1)}:", footnotes, width)
    if hidden:
        lines += _listing(f"{counted(len(hidden), f'{more}variable')}:", hidden, width)
    if len(lines) > _FOOTER_LINES:
        last = lines[_FOOTER_LINES - 1]
        if display_width(last) + 2 >= width:
            last = last[: last.rfind(",", 0, -1) + 1]
        lines[_FOOTER_LINES - 1 :] = [f"{last} …"]
    return lines


def tibble_lines(x: List, n: float | None, width: float) -> list[str]:
    total = row_count(x)
    if n is None or n < 0:
        most = option("pillar.print_max", option("tibble.print_max", 20.0))
        n = total if total <= most else option("pillar.print_min", option("tibble.print_min", 10.0))
    rows = int(min(n, total))
    columns = list(zip(x.names or [""] * len(x), x.tolist(), strict=True))
    star = "*" * isinstance(x.attr("row.names"), Character)
    margin = align(["", star, *map(str, range(1, rows + 1))], "right")
    line_width = min(width, option("width", 80.0))
    room = line_width - len(margin[0])
    tiers, count = _tiers(columns, rows, room, width / line_width) if rows else ([], 0)
    footnotes: list[str] = []
    body = [line for tier in tiers for line in _body(tier, margin, room, footnotes)]
    hidden = [f"{backquote(name)} {column_type(column)}" for name, column in columns[count:]]
    more_rows = total - rows if columns else 0
    footer = _footer(more_rows, footnotes, hidden, "more " * bool(rows), width)
    return [*_header(x, width), *body, *footer]


@builtin("print.tbl_df(x, width = NULL, ..., n = NULL)")
def print_tibble(x: List, width: float | None, n: float | None) -> Invisible:
    """Show the first rows, and the columns that fit. n = Inf and width = Inf show everything."""
    usual = option("pillar.width", option("tibble.width", option("width", 80.0)))
    write_lines(tibble_lines(x, n, width or usual))
    return Invisible(x)


def _glimpsed(x: Value) -> list[str]:
    if not isinstance(x, Vector) or x is NULL:
        return [f"<{x.type_name}>"]
    if is_frame(x):
        return [f"<{x.classes[0]}[{row_count(x)} x {len(x)}]>"]
    if x.is_matrix:
        return [f"<matrix[{' x '.join(map(str, x.dim or ()))}]>"]
    if isinstance(x, List):
        return [_glimpsed_item(item) for item in x.data]
    if is_text(x):
        quote = '"' * (isinstance(x, Character) or any("," in level for level in levels_of(x)))
        return ["NA" if text is None else escape(text, quote) for text in unfactor(x).tolist()]
    return [text.strip() for text in formatted(x)]


def _glimpsed_item(item: Value) -> str:
    texts = _glimpsed(item)
    if isinstance(item, List):
        return f"[{', '.join(texts)}]"
    return texts[0] if len(texts) == 1 else f"<{', '.join(texts)}>"


@exported_by(("tibble", "dplyr"), "glimpse(x, width = NULL, ...)")
def glimpse(x: Value, width: int | None) -> Invisible:
    """Show a table on its side: a line for each column, with its type and first values.

    Example:
        glimpse(iris)
    """
    if not isinstance(x, List) or not is_frame(x):
        call("str", x)
        return Invisible(x)
    width = width or option("width", 80)
    lines = [f"Rows: {row_count(x):,}", f"Columns: {len(x):,}"]
    lines += [" ".join(grouping)] if (grouping := _grouping(x)) else []
    first = np.arange(min(row_count(x), math.floor(width / 3)))
    for name, column in zip(align([*map(backquote, x.names or ())]), x.data, strict=True):
        values = ", ".join(_glimpsed(take(column, first)))
        lines.append(cut(f"$ {name} {column_type(column)} {values}", width - 1))
    write_lines(lines)
    return Invisible(x)


@builtin('str.tbl_df(object, ..., indent.str = " ", nest.lev = 0)')
def tibble_structure(object_: List, dots: Dots, indent_str: str, nest_lev: int) -> None:
    """Show each column's type and first values."""
    kind = type_name(object_)
    write_lines([f"{kind} [{shape_text(object_)}] (S3: {'/'.join(object_.classes)})"])
    columns = object_.with_attrs(object_.keeping("names"))
    call("str", columns, dots, no_list=True, indent_str=indent_str, nest_lev=nest_lev)
    if (spec := object_.attr("spec")) and dots.get("give.attr") is None:
        described = [f"{indent_str} .. {line}" for line in spec_lines(spec)]
        label = f"{indent_str}- attr(*, "
        write_lines([f'{label}"spec")=', *described, f'{label}"problems")=<externalptr> '])
