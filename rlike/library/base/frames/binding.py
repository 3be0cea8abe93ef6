"""Stacking data frames, lists and vectors as the rows of one frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rlike.display.text import count_of
from rlike.library.base.factors import texts_of
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.labels import column_hint
from rlike.library.base.frames.making import Ingredient, as_column, build_frame, to_frame
from rlike.library.base.frames.replacement import put_rows
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    NULL,
    Character,
    Integer,
    List,
    RError,
    Vector,
    as_character,
    axis_count,
    is_factor,
    is_frame,
    levels_of,
    make_factor,
    make_frame,
    row_count,
    unfactor,
    warn,
)
from rlike.values.combining import combine
from rlike.values.distinct import unique_names
from rlike.values.extraction import subsettable
from rlike.values.frames import (
    AutomaticRowNames,
    column_names,
    columns_of,
    row_names,
    take_rows,
    with_automatic_row_names,
)
from rlike.values.grouping import match


class _Block(NamedTuple):
    """The rows that one argument adds, with its columns in the first frame's order."""

    tag: str | None
    columns: list[Vector]
    row_names: Vector
    source: Literal["frame", "list", "vector"]


def stack_columns(parts: Sequence[Vector], levels_from: Sequence[Vector] | None = None) -> Vector:
    """One column from several, of the first one's class. A factor gains the others' labels."""
    first = parts[0]
    if not first.attrs:
        if all(part.kind is first.kind for part in parts):
            return first.like(np.concatenate([part.data for part in parts]))
        return combine([unfactor(part) for part in parts], use_names=False)
    if is_factor(first):
        return _stack_factors(parts, levels_from or parts)
    if is_frame(first):
        return stack_frames(Dots(list(parts), (None,) * len(parts)))
    if first.is_matrix:
        return subsettable(call("rbind", *parts))
    if not first.classes or all(part.classes == first.classes == ["Date"] for part in parts):
        flat = combine([unfactor(part) for part in parts], use_names=False)
        return flat.with_attrs(first.keeping("class"))
    ends = np.cumsum([len(part) for part in parts])
    column = take_rows(first, np.arange(ends[-1]))
    for part, end in zip(parts[1:], ends[1:], strict=True):
        column = put_rows(column, np.arange(end - len(part), end), part)
    return column


def _stack_factors(parts: Sequence[Vector], levels_from: Sequence[Vector]) -> Vector:
    first = parts[0]
    if all(is_factor(part) and levels_of(part) == levels_of(first) for part in parts):
        classes = min((part.classes for part in parts), key=len)
        codes = Integer(np.concatenate([part.data for part in parts]), first.keeping("levels"))
        return codes.with_class(*classes)
    known: dict[str, None] = {}
    for part in levels_from:
        if is_factor(part):
            known |= dict.fromkeys(levels_of(part))
        elif isinstance(part, Character):
            known |= dict.fromkeys(part.data[~part.is_na()].tolist())
    levels, texts = Character(list(known)), combine([texts_of(part) for part in parts])
    found = match(texts, levels)
    if ((found < 0) & ~texts.is_na()).any():
        warn("invalid factor level, NA generated")
    ordered = all(part.inherits("ordered") for part in parts if is_factor(part))
    return make_factor(found, levels, ordered=ordered)


def _in_order_of(model: List, other: List) -> list[Vector]:
    wanted, names, columns = column_names(model), column_names(other), columns_of(other)
    if names == wanted:
        return columns
    if strangers := [name for name in names if name not in wanted]:
        raise RError("names do not match previous names", hint=column_hint(strangers[0], model))
    return [columns[i] for i in np.argsort([wanted.index(name) for name in names], kind="stable")]


def _frame_block(tag: str | None, frame: List, model: List) -> _Block:
    if len(frame) != len(model):
        odd = sorted(set(column_names(frame)) ^ set(column_names(model)))
        hint = f"Only one of the data frames has the column '{odd[0]}'." if odd else None
        raise RError("numbers of columns of arguments do not match", hint=hint)
    return _Block(tag, _in_order_of(model, frame), row_names(frame), "frame")


def _row_block(tag: str | None, row: Vector, model: List, number: int) -> _Block:
    if not isinstance(row, List):
        if len(model) % len(row):
            warn(
                f"number of columns of result, {len(model)}, is not a multiple of vector length"
                f" {len(row)} of arg {number}"
            )
        cells = [take_rows(row, np.array([j % len(row)])) for j in range(len(model))]
        return _Block(tag, cells, AutomaticRowNames(1), "vector")
    if len(row) < len(model):
        hint = f"The list has {count_of(len(row), 'element')} for {len(model)} columns."
        raise RError("subscript out of bounds", hint=hint)
    is_named = all(row.names or [""]) and all(model.names or [])
    columns = _in_order_of(model, row) if is_named else columns_of(row)
    columns = [subsettable(as_column(column)) for column in columns[: len(model)]]
    if len(set(map(row_count, columns))) > 1:
        raise RError("invalid list argument: all variables should have the same length")
    return _Block(tag, columns, AutomaticRowNames(row_count(columns[0])), "list")


def _counts_from_one(names: Vector) -> bool:
    return isinstance(names, AutomaticRowNames) or (
        isinstance(names, Integer) and np.array_equal(names.data, np.arange(1, len(names) + 1))
    )


def _stacked_row_names(blocks: Sequence[_Block]) -> Vector:
    # Among numbered rows, R drops even the tag of rbind(d, Total = colSums(d)).
    tagged = any(block.tag and block.source != "vector" for block in blocks)
    if not tagged and all(_counts_from_one(block.row_names) for block in blocks):
        return AutomaticRowNames(sum(len(block.row_names) for block in blocks))
    parts, rows, in_sequence = [], 0, True
    for tag, _, names, source in blocks:
        in_sequence = in_sequence and not tag and _counts_from_one(names)
        if tag:
            own = as_character(names).tolist()
            names = Character([f"{tag}.{name}" for name in own] if len(own) > 1 else [tag])
        elif in_sequence or source == "vector":
            names = Integer(names.data + rows)
        parts.append(names)
        rows += len(names)
    joined = combine(parts)
    if len(set(joined.tolist())) == rows:
        return joined
    return Character(unique_names(as_character(joined).tolist(), sep=""))


def _rows_alone(rows: Sequence[tuple[str | None, Vector]], strings_as_factors: bool) -> List:
    """With no frame to name them, columns take a list's names, or else their own contents."""
    first = rows[0][1]
    names = first.names if isinstance(first, List) else None
    model = make_frame((name, NULL) for name in names or [""] * len(first))
    blocks = [_row_block(tag, x, model, number) for number, (tag, x) in enumerate(rows, start=1)]
    columns = [stack_columns(parts) for parts in zip(*(x.columns for x in blocks), strict=True)]
    items = map(Ingredient, model.names or [], columns, columns)
    frame = build_frame(items, check_names=True, strings_as_factors=strings_as_factors)
    return frame.with_attr("row.names", _stacked_row_names(blocks))


@builtin(
    "rbind.data.frame(..., deparse.level = 1, make.row.names = TRUE, stringsAsFactors = FALSE,"
    " factor.exclude = TRUE)",
    ignore=["deparse.level"],
)
def stack_frames(dots: Dots, make_row_names: bool = True, strings_as_factors: bool = False) -> List:
    """Stack data frames, matching their columns by name. A list or a vector adds one row."""
    given = [
        (tag, to_frame(x) if axis_count(x) == 2 else subsettable(x))
        for tag, x in dots.items()
        if len(x)
    ]
    filled = [(tag, x) for tag, x in given if not isinstance(x, List) or _has_rows(x)]
    if not filled:
        return to_frame(given[0][1]) if given else make_frame({})
    frames = (x for _, x in filled if isinstance(x, List) and is_frame(x))
    model = next(frames, None)
    if model is None:
        frame = _rows_alone(filled, strings_as_factors)
        return frame if make_row_names else with_automatic_row_names(frame)
    blocks = [
        _frame_block(tag, x, model)
        if isinstance(x, List) and is_frame(x)
        else _row_block(tag, x, model, number)
        for number, (tag, x) in enumerate(filled, start=1)
    ]
    columns = [_column(blocks, j, own) for j, own in enumerate(columns_of(model))]
    labels = _stacked_row_names(blocks)
    labels = labels if make_row_names else AutomaticRowNames(len(labels))
    return class_last(List(columns, {**model.attrs, "row.names": labels}))


def _has_rows(x: List) -> bool:
    return bool(row_count(x if is_frame(x) else x.item(0)))


def _column(blocks: Sequence[_Block], j: int, model: Vector) -> Vector:
    parts = [block.columns[j] for block in blocks]
    if not model.attrs and not parts[0].attrs:
        return stack_columns(parts)
    from_frames = [block.columns[j] for block in blocks if block.source == "frame"]
    if blocks[0].source != "frame":  # the first frame decides the class, wherever it stands
        parts.insert(0, take_rows(model, np.arange(0)))
    return stack_columns(parts, from_frames)
