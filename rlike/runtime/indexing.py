"""What compiled code calls for `x[i]`, `x[[i]]` and `x$name`.

The quick readers serve the subscripts of a loop, and give None for any other. R's full rules are
in `rlike.values.extraction`, and in the methods of a class.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import trunc
from typing import Any

from rlike.runtime.dispatch import find_method
from rlike.runtime.evaluation import as_promised
from rlike.runtime.hints.slips import mention_absent_member
from rlike.runtime.session import current
from rlike.values import (
    MISSING,
    NO_ATTRIBUTES,
    NULL,
    Call,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Promise,
    Value,
    Vector,
    box,
)
from rlike.values.environment import Raw
from rlike.values.extraction import element, member, name_at, subset
from rlike.values.grouping import first_position
from rlike.values.vectors import ATOMIC_KINDS, unbox

POSITIONS = frozenset((float, int))
_FEW = 64  # elements, below which Python checks subscripts sooner than numpy does
_FRAME_CLASS, _FACTOR_CLASS = ["data.frame"], ["factor"]


def quick_subset(x: Any, i: Any) -> Raw | None:
    """`x[i]`."""
    if type(x) is Double and type(i) is int and not x.attrs and 0 < i <= len(x.data):
        number: float = x.data.item(i - 1)
        return number
    if type(x) not in ATOMIC_KINDS:
        return None
    if (place := position_in(x, i)) is None:
        return None if x.attrs else _several(x, i)
    if not x.attrs:
        return _cell(x, place)
    if len(x.attrs) == 1 and "names" in x.attrs:
        return _named_cell(x, place, x.attrs["names"], place)
    if len(x.attrs) == 2 and x.classes == _FACTOR_CLASS and "levels" in x.attrs:
        return Integer(x.data[place : place + 1].copy(), x.attrs)
    return None


def quick_element(x: Any, i: Any) -> Raw | None:
    """`x[[i]]`."""
    if type(x) in ATOMIC_KINDS:
        place = None if "class" in x.attrs else position_in(x, i)
        return None if place is None else _cell(x, place)
    return quick_member(x, i)


def quick_member(x: Any, i: Any) -> Raw | None:
    """`x$name`, and `x[[i]]` for a list or an environment."""
    if type(x) is List:
        place = position_in(x, i) if "class" not in x.attrs or is_plain_frame(x) else None
        return None if place is None else unbox(x.data[place])
    if type(x) is Environment and type(i) is str and not x.attrs:
        found: Raw | Promise | None = x.vars.get(i)
        return None if isinstance(found, Promise) else found
    return None


def quick_block(x: Any, i: Any, j: Any) -> Raw | None:
    """`x[i, j]`: a cell or a row of a matrix, or a cell or a column of a data frame."""
    if type(x) is List:
        place = position_in(x, j) if is_plain_frame(x) else None
        return None if place is None else _frame_part(x.data[place], i)
    if type(x) not in ATOMIC_KINDS or "class" in x.attrs:
        return None
    place = matrix_position(x, i, 1 if j is MISSING else j)
    if place is None:
        return None
    return _matrix_row(x, place) if j is MISSING else _matrix_cell(x, place, i, j)


def read(x: Raw, indices: Sequence[Raw], call: Call, env: Environment) -> Raw:
    """`x[...]` or `x[[...]]`, by the full rules."""
    x, name = box(x), call.name or "["
    if "class" in x.attrs and (method := find_method(name, x.classes, env)):
        return method.invoke(as_promised(call.args, (x, *indices)), call.names, call, env)
    extract = subset if name == "[" else element
    return unbox(current().within(call, extract, (x, [box(index) for index in indices])))


def read_member(x: Raw, name: str, call: Call, env: Environment) -> Raw:
    """`x$name`, by the full rules."""
    x = box(x)
    if "class" in x.attrs and (method := find_method("$", x.classes, env)):
        quoted = call.with_args([call.args[0], box(name)])
        found = method.invoke(as_promised(quoted.args, (x, name)), call.names, quoted, env)
    elif type(x) is List and (place := position_in(x, name)) is not None:
        found = unbox(x.data[place])
    else:
        found = unbox(current().within(call, member, (x, name)))
    if found is NULL and "class" in x.attrs:
        mention_absent_member(x, name, call)
    return found


def is_plain_frame(x: Any) -> bool:
    return "class" in x.attrs and x.attrs["class"].data.tolist() == _FRAME_CLASS


def position_in(x: Any, i: Any) -> int | None:
    """The place of the one element that a number or a name plainly picks, if there is one."""
    if type(i) is int:
        return i - 1 if 0 < i <= len(x.data) else None
    if type(i) is float:
        return trunc(i) - 1 if 1 <= i <= len(x.data) else None
    if type(i) is not str or not i or "names" not in x.attrs:
        return None
    return first_position(i, x.attrs["names"])


def matrix_position(x: Any, i: Any, j: Any) -> int | None:
    """The flat place of one cell of a matrix, when `i` and `j` plainly pick one."""
    dim: list[int] = x.attrs["dim"].data.tolist() if "dim" in x.attrs else []
    if len(dim) != 2 or type(i) not in POSITIONS or type(j) not in POSITIONS:
        return None
    rows, columns = dim
    return trunc(i) - 1 + (trunc(j) - 1) * rows if 1 <= i <= rows and 1 <= j <= columns else None


def _cell(x: Vector, place: int) -> Raw:
    item: Raw = x.data.item(place)
    if item == x.na:
        return x.all_na(1)
    return bool(item) if type(x) is Logical else item


def _several(x: Vector, i: Any) -> Raw | None:
    """A few elements, by position or by condition."""
    if type(i) not in (Integer, Logical) or i.attrs or not 0 < len(i.data) <= _FEW:
        return None
    picks = i.data.tolist()
    if type(i) is Logical:
        fits = len(picks) == len(x.data) and i.na not in picks
        return unbox(x.kind(x.data.compress(i.data))) if fits else None
    fits = min(picks) >= 1 and max(picks) <= len(x.data)
    return unbox(x.kind(x.data[i.data - 1])) if fits else None


def _named_cell(x: Vector, place: int, labels: Any, label_place: int) -> Value:
    cell = box(_cell(x, place))
    cell.attrs = name_at(labels, label_place)
    return cell


def _frame_part(column: Any, i: Any) -> Raw | None:
    if i is MISSING:
        return unbox(column)
    return quick_subset(column, i) if type(i) in POSITIONS and "names" not in column.attrs else None


def _matrix_cell(x: Any, place: int, i: float, j: float) -> Raw:
    """It has a name if just one axis has labels."""
    if "dimnames" in x.attrs:
        rows, columns = x.attrs["dimnames"].data.tolist()
        if rows is NULL and columns is not NULL:
            return _named_cell(x, place, columns, trunc(j) - 1)
        if columns is NULL and rows is not NULL:
            return _named_cell(x, place, rows, trunc(i) - 1)
    return _cell(x, place)


def _matrix_row(x: Any, place: int) -> Vector | None:
    rows, columns = x.attrs["dim"].data.tolist()
    if columns == 1:
        return None
    labels = x.axis_labels(1)
    row: Vector = x.kind(
        x.data[place::rows].copy(), NO_ATTRIBUTES if labels is None else {"names": labels}
    )
    return row
