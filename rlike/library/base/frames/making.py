"""Making data frames from vectors, lists, matrices and other frames."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from rlike.display.text import count_of
from rlike.library.base.elements import as_atomic
from rlike.library.base.factors import to_factor
from rlike.library.base.frames.labels import as_row_names, column_hint, repeated_labels
from rlike.library.base.text.naming import syntactic_names
from rlike.runtime import Context, Dots, LazyDots, builtin, call
from rlike.values import (
    NULL,
    Call,
    Character,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_list,
    axis_count,
    class_of,
    is_factor,
    is_frame,
    make_frame,
    row_count,
    warn,
)
from rlike.values.attributes import set_attribute
from rlike.values.deparse import deparse, is_syntactic
from rlike.values.frames import (
    AutomaticRowNames,
    column_names,
    columns_of,
    has_automatic_row_names,
    row_names,
    take_rows,
)
from rlike.values.language import is_call_to
from rlike.values.subscripts import positions
from rlike.values.vectors import Numerals


class Piece(NamedTuple):
    """The columns that one argument of `data.frame` brings, with any names of their own."""

    columns: list[Vector]
    names: list[str] | None
    rows: int
    row_names: Vector | None = None


class Ingredient(NamedTuple):
    name: str | None
    value: Value
    expr: Value
    """What was written, which names a column that has no other name."""


def as_column(value: Value) -> Value:
    """A value as a frame keeps it: a date-time as one number, and a vector without names."""
    if not value.attrs:
        return value
    value = as_atomic(value)
    if isinstance(value, List):
        return value
    return value.without("dimnames" if axis_count(value) == 1 else "names")


def stretched(column: Vector, rows: int) -> Vector:
    """The column recycled or cut to the number of rows."""
    own = row_count(column)
    return column if own == rows else take_rows(column, np.arange(rows) % own)


def tidy_names(names: list[str]) -> list[str]:
    """As `make.names(unique = TRUE)`."""
    if len(set(names)) == len(names) and all(map(is_syntactic, names)):
        return names
    return syntactic_names(names, unique=True)


def _piece(x: Value, strings_as_factors: bool) -> Piece:
    if x.classes and not is_factor(x) and not is_frame(x):
        holds_text = isinstance(x, Character | List)
        about_text = {"stringsAsFactors": strings_as_factors} if holds_text else {}
        x = call("as.data.frame", x, optional=True, **about_text)
    return _plain_piece(x, strings_as_factors)


def _frame_piece(frame: List) -> Piece:
    chosen = None if has_automatic_row_names(frame) else row_names(frame)
    return Piece(columns_of(frame), frame.names and column_names(frame), row_count(frame), chosen)


def _plain_piece(x: Value, strings_as_factors: bool) -> Piece:
    if isinstance(x, List) and is_frame(x):
        return _frame_piece(x)
    if x is NULL:
        return Piece([], None, 0)
    as_is = x.inherits("AsIs")
    x = as_atomic(x)
    if not isinstance(x, Vector) or isinstance(x, List) and x.classes and not as_is:
        shown = deparse(Character(class_of(x)))[0]
        raise RError(f"cannot coerce class ‘{shown}’ to a data.frame")
    if axis_count(x) > 1:
        if as_is:
            return Piece([x], None, row_count(x), x.axis_labels(0))
        return _matrix_piece(x, strings_as_factors)
    if isinstance(x, List) and not as_is:
        return _frame_piece(build_frame(_ingredients(x), strings_as_factors=strings_as_factors))
    labels = x.names_vector
    column = x.without("names", "dim", "dimnames")
    if strings_as_factors and isinstance(column, Character) and not as_is:
        column = to_factor(column)
    return Piece([column], None, len(x), labels if labels and _can_name_rows(labels) else None)


def _can_name_rows(labels: Character) -> bool:
    distinct = set(labels.tolist())
    return len(distinct) == len(labels) and distinct != {""}


def _matrix_piece(x: Vector, strings_as_factors: bool) -> Piece:
    rows, *others = x.dim or ()
    columns = [x.like(x.data[j * rows : (j + 1) * rows]) for j in range(math.prod(others))]
    if is_factor(x):
        columns = [column.with_attrs(x.keeping("levels", "class")) for column in columns]
    if strings_as_factors and isinstance(x, Character):
        columns = [to_factor(column) for column in columns]
    names = None
    if any(x.axis_labels(axis + 1) for axis in range(len(others))):
        axes = [
            (x.axis_labels(axis) or Numerals(np.arange(extent) + 1)).spelled()
            for axis, extent in enumerate(others, start=1)
        ]
        joined = (".".join(reversed(parts)) for parts in product(*reversed(axes)))
        names = [name or f"V{j}" for j, name in enumerate(joined, start=1)]
    labels = x.axis_labels(0)
    if labels and (labels.has_na() or repeated_labels(labels)):
        labels = Character(syntactic_names(labels.tolist(), unique=True))
    return Piece(columns, names, rows, labels)


def _ingredients(items: List) -> list[Ingredient]:
    return [Ingredient(name, value, value) for name, value in items.items()]


def _column_names(item: Ingredient, piece: Piece, fix_empty: bool) -> list[str]:
    count = len(piece.columns)
    if count != 1:
        own = piece.names or [str(j + 1) for j in range(count)]
        return [f"{item.name}.{name}" for name in own] if item.name else own
    if piece.names or item.name or not fix_empty:
        return piece.names or [item.name or ""]
    expr = item.expr
    return deparse(expr.args[0] if isinstance(expr, Call) and is_call_to(expr, "I") else expr)[:1]


def _common_rows(pieces: Sequence[Piece], names: Sequence[list[str]]) -> int:
    rows = max((piece.rows for piece in pieces), default=0)
    for piece, own in zip(pieces, names, strict=True):
        if piece.rows != rows and (piece.rows == 0 or rows % piece.rows):
            counts = ", ".join(map(str, dict.fromkeys(each.rows for each in pieces)))
            hint = own and f"'{own[0]}' has {count_of(piece.rows, 'value')}, and needs {rows}."
            raise RError(f"arguments imply differing number of rows: {counts}", hint=hint or None)
    return rows


def _inherited_row_names(pieces: Sequence[Piece], rows: int) -> Vector:
    found = next((piece.row_names for piece in pieces if piece.row_names and piece.rows), None)
    if found and len(found) != rows:
        warn("row names were found from a short variable and have been discarded")
        found = None
    if type(found) is Character and found.has_na():  # lazy row names are never NA
        raise RError("row names contain missing values")
    return found or AutomaticRowNames(rows)


def build_frame(
    items: Iterable[Ingredient],
    *,
    check_names: bool = False,
    strings_as_factors: bool = False,
    fix_empty_names: bool = True,
    inherit_row_names: bool = True,
) -> List:
    """As `data.frame`: set the items side by side, recycling the short ones."""
    pieces, names = [], []
    for item in items:
        pieces.append(_piece(item.value, strings_as_factors))
        names.append(_column_names(item, pieces[-1], fix_empty_names))
    rows = _common_rows(pieces, names)
    columns = [stretched(column, rows) for piece in pieces for column in piece.columns]
    flat = [name for own in names for name in own]
    if check_names:
        flat = [
            new if old or fix_empty_names else old
            for old, new in zip(flat, tidy_names(flat), strict=True)
        ]
    labels = _inherited_row_names(pieces if inherit_row_names else [], rows)
    return make_frame(zip(flat, columns, strict=True), labels)


def with_given_row_names(frame: List, given: Vector) -> List:
    """Apply a `row.names` argument: the names themselves, or which column holds them."""
    if len(given) == 1 and len(frame) and (row_count(frame) != 1 or _names_a_column(given, frame)):
        at = positions(given, len(frame), frame.names_vector)
        if len(at) != 1 or not 0 <= at[0] < len(frame):
            hint = column_hint(given.data[0], frame) if isinstance(given, Character) else None
            raise RError("'row.names' should specify one of the variables", hint=hint)
        pairs = frame.items()
        given = columns_of(frame)[at[0]]
        frame = make_frame(pairs[: at[0]] + pairs[at[0] + 1 :], row_names(frame))
    labels = as_row_names(given)
    if labels.has_na():
        raise RError("row names contain missing values")
    if repeats := repeated_labels(labels):
        raise RError(f"duplicate row.names: {', '.join(repeats)}")
    if len(frame) and len(labels) != row_count(frame):
        raise RError("row names supplied are of the wrong length")
    return frame.with_attr("row.names", labels)


def _names_a_column(given: Vector, frame: List) -> bool:
    return isinstance(given, Character) and given.data[0] in (frame.names or [])


@builtin(
    "data.frame(..., row.names = NULL, check.rows = FALSE, check.names = TRUE,"
    " fix.empty.names = TRUE, stringsAsFactors = FALSE)",
    "cbind.data.frame(..., row.names = NULL, check.rows = FALSE, check.names = FALSE,"
    " fix.empty.names = TRUE, stringsAsFactors = FALSE, deparse.level = 1)",
    ignore=["deparse.level"],
)
def data_frame(
    dots: LazyDots,
    row_names_: Vector | None,
    check_names: bool,
    fix_empty_names: bool,
    strings_as_factors: bool,
    context: Context,
) -> List:
    """Make a table from columns of equal length: `data.frame(name = values, ...)`."""
    frame = build_frame(
        [Ingredient(name, promise.value(), promise.expr) for name, promise in dots.items()],
        check_names=check_names,
        strings_as_factors=strings_as_factors,
        fix_empty_names=fix_empty_names,
        inherit_row_names="row.names" not in context.names,
    )
    return frame if row_names_ is None else with_given_row_names(frame, row_names_)


_CONVERSION = (
    "(x, row.names = NULL, optional = FALSE, ..., col.names, check.names, nm,"
    " stringsAsFactors = FALSE, make.names = TRUE, cut.names = FALSE, fix.empty.names = TRUE)"
)


@builtin("as.data.frame" + _CONVERSION, generic=True)
def as_data_frame(
    x: Promise,
    row_names_: Vector | None,
    optional: bool,
    col_names: Character | None,
    check_names: bool | None,
    nm: str | None,
    strings_as_factors: bool,
) -> List:
    """Convert a matrix, list, table or vector to a data frame."""
    value = x.value()
    if isinstance(value, List) and is_frame(value):
        frame = value.with_class(*value.classes[value.classes.index("data.frame") :])
    elif isinstance(value, List) and not value.classes and axis_count(value) < 2:
        items = _ingredients(
            as_list(set_attribute(value, "names", col_names)) if col_names else value
        )
        check = not optional if check_names is None else check_names
        frame = build_frame(items, check_names=check, strings_as_factors=strings_as_factors)
    else:
        is_vector = axis_count(value) < 2 or value.inherits("AsIs")
        name = nm or (" ".join(deparse(x.expr, 500)) if is_vector and not optional else None)
        frame = _lone_frame(_plain_piece(value, strings_as_factors), name, optional)
    return frame if row_names_ is None else with_given_row_names(frame, row_names_)


def _lone_frame(piece: Piece, name: str | None, optional: bool) -> List:
    names = piece.names or [name or f"V{j + 1}" for j in range(len(piece.columns))]
    labels = piece.row_names or AutomaticRowNames(piece.rows)
    frame = make_frame(zip(names, piece.columns, strict=True), labels)
    return frame.without("names") if optional and not (piece.names or name) else frame


@builtin(
    "as.data.frame.matrix(x, row.names = NULL, optional = FALSE, ..., stringsAsFactors = FALSE)"
)
def matrix_as_frame(
    x: Vector, row_names_: Vector | None, optional: bool, strings_as_factors: bool
) -> List:
    """Convert a matrix, or a two-way table, to a data frame of the same shape."""
    if not x.is_matrix:
        raise RError("'x' must be a matrix or a two-way table")
    frame = _lone_frame(_matrix_piece(x, strings_as_factors), None, optional)
    return frame if row_names_ is None else with_given_row_names(frame, row_names_)


@builtin("as.data.frame.list(x, ...)")
def list_as_frame(x: Value, dots: Dots) -> Value:
    """Convert a list, or a named vector, to a data frame with a column for each element."""
    items = as_list(x)
    return call("as.data.frame.default", items.with_attrs(items.keeping("names")), dots)


def to_frame(x: Value, name: str = "x") -> List:
    """As `as.data.frame`, for an argument that is usually a frame already."""
    return as_list(x if is_frame(x) else call("as.data.frame", Promise.kept(Symbol(name), x)))


@builtin("is.data.frame(x)")
def is_data_frame(x: Value) -> bool:
    """Whether x is a data frame."""
    return x.inherits("data.frame")


@builtin("list2DF(x = list(), nrow = 0L)")
def list_to_frame(x: List, nrow: int) -> List:
    """Make a data frame from a list of equally long columns, leaving them as they are."""
    if len({len(column) for column in x.tolist()}) > 1:
        raise RError("all variables should have the same length")
    return make_frame(x.items(), None if len(x) else AutomaticRowNames(nrow))
