"""What compiled code calls for an operator: a quick path for scalars, and then R's full rules."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from rlike.runtime.closures import Invocable
from rlike.runtime.hints.slips import mention_absent_member
from rlike.runtime.session import current
from rlike.values import (
    MISSING,
    NO_ATTRIBUTES,
    NULL,
    Array,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_logical,
    box,
    unfactor,
)
from rlike.values.arithmetic import binary, unary
from rlike.values.environment import Raw
from rlike.values.extraction import element, member, subset
from rlike.values.grouping import first_position
from rlike.values.language import name_of
from rlike.values.vectors import MAX_INTEGER, unbox

NUMBERS = frozenset((float, int, bool))
POSITIONS = frozenset((float, int))
_PLAIN_VECTORS = frozenset((Logical, Integer, Double, Character))
_FRAME_CLASS = ["data.frame"]

_ON_NUMBERS: dict[str | None, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "%%": operator.mod,
    "%/%": operator.floordiv,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&": lambda x, y: bool(x and y),
    "|": lambda x, y: bool(x or y),
}


def on_scalars(name: str, x: Any, y: Any) -> Raw | None:
    """An operator's result for two ordinary single values; None for anything else."""
    if type(x) in NUMBERS and type(y) in NUMBERS and math.isfinite(x) and math.isfinite(y):
        try:
            result: float = _ON_NUMBERS[name](x, y)
        except (ArithmeticError, ValueError):
            return None  # 1 / 0 and the like, where Python objects and R has an answer
        return result if type(result) is not int or abs(result) <= MAX_INTEGER else None
    if type(x) is str and type(y) is str and name in ("==", "!="):
        return (x == y) == (name == "==")
    return None


def apply_binary(name: str, x: Any, y: Any, call: Call, env: Environment) -> Raw:
    if (result := on_scalars(name, x, y)) is not None:
        return result
    x, y = box(x), box(y)
    if "class" in x.attrs or "class" in y.attrs:
        return call_base(name, (x, y), call, env)
    return unbox(current().within(call, binary, (name, x, y)))


def apply_unary(name: str, x: Any, call: Call, env: Environment) -> Raw:
    if type(x) in NUMBERS and x == x:
        return not x if name == "!" else -x if name == "-" else +x
    x = box(x)
    if "class" in x.attrs:
        return call_base(name, (x,), call, env)
    return unbox(current().within(call, unary, (name, x)))


def plain_cell(x: Any, i: Any) -> Raw | None:
    """`x[i]`, when `i` is a position in a vector that has no attributes."""
    if type(x) not in _PLAIN_VECTORS or x.attrs or type(i) not in POSITIONS:
        return None
    return _cell(x, int(i) - 1) if 1 <= i <= len(x.data) else None


def read_one(x: Any, i: Any, call: Call, env: Environment) -> Raw:
    """`x[i]` or `x[[i]]`."""
    if (found := plain_cell(x, i)) is not None:
        return found
    is_plain_list = type(x) is List and "class" not in x.attrs
    if is_plain_list and type(i) in POSITIONS and 1 <= i <= len(x.data) and call.name == "[[":
        return unbox(x.data[int(i) - 1])
    if type(i) is str and type(x) in _PLAIN_VECTORS and (place := named_position(x, i)) is not None:
        if call.name == "[[":
            return _cell(x, place)
        return _named_cell(x, place, i)
    if call.name == "[[" and (place := element_position(x, i)) is not None:
        return unbox(x.data[place])
    return read_many(x, (i,), call, env)


def read_two(x: Any, i: Any, j: Any, call: Call, env: Environment) -> Raw:
    """`x[i, j]` or `x[[i, j]]`."""
    if type(x) in _PLAIN_VECTORS and "class" not in x.attrs:
        position = matrix_position(x, i, 1 if j is MISSING else j)
        if position is not None and j is not MISSING:
            return _labelled_cell(x, position, call)
        if position is not None and call.name == "[" and (row := x.array[position]).size > 1:
            return _named_row(x, row)
    elif (place := column_position(x, j)) is not None:
        column = x.data[place]
        if i is MISSING and call.name == "[":
            return unbox(column)
        if type(column) in _PLAIN_VECTORS and type(i) in POSITIONS and 1 <= i <= len(column.data):
            if not column.attrs:
                return _cell(column, int(i) - 1)
            if len(column.attrs) == 2 and column.classes == ["factor"]:
                return Integer([column.data[int(i) - 1]], column.attrs)
    return read_many(x, (i, j), call, env)


def read_many(x: Raw, indices: Sequence[Raw], call: Call, env: Environment) -> Raw:
    x, name = box(x), call.name or "["
    if "class" in x.attrs:
        return call_base(name, (x, *indices), call, env)
    extract = subset if name == "[" else element
    return unbox(current().within(call, extract, (x, [box(index) for index in indices])))


def read_member(x: Raw, name: str, call: Call, env: Environment) -> Raw:
    """`x$name`."""
    if type(x) is List and (place := element_position(x, name)) is not None:
        return unbox(x.data[place])
    x = box(x)
    if "class" in x.attrs:
        found = call_base("$", (x, name), call.with_args([call.args[0], box(name)]), env)
        if found is NULL:
            mention_absent_member(x, name, call)
        return found
    return unbox(current().within(call, member, (x, name)))


def element_position(x: Any, i: Any) -> int | None:
    """The place of one element of a plain list or data frame, when `i` plainly names one."""
    if type(x) is List and type(i) is str and "class" not in x.attrs:
        return named_position(x, i)
    return column_position(x, i)


def named_position(x: Vector, name: str) -> int | None:
    """The place of a name in a vector that has no other attribute. None if it is not there."""
    if len(x.attrs) != 1 or "names" not in x.attrs or not name:
        return None
    return first_position(name, cast(Character, x.attrs["names"]))


def column_position(x: Any, j: Any) -> int | None:
    """The place of one column of a plain data frame, when `j` plainly names one."""
    attrs: Any = x.attrs if type(x) is List else ()
    if "class" not in attrs or attrs["class"].data.tolist() != _FRAME_CLASS:
        return None
    if type(j) is str:
        return first_position(j, attrs["names"]) if j and "names" in attrs else None
    return int(j) - 1 if type(j) in POSITIONS and 1 <= j <= len(x.data) else None


def matrix_position(x: Vector, i: Any, j: Any) -> int | None:
    """The flat position of one cell of a matrix, when `i` and `j` plainly name one."""
    dim = x.dim
    if type(i) not in POSITIONS or type(j) not in POSITIONS or dim is None or len(dim) != 2:
        return None
    return int(i) - 1 + (int(j) - 1) * dim[0] if 1 <= i <= dim[0] and 1 <= j <= dim[1] else None


def call_base(name: str, operands: Sequence[Raw], call: Call, env: Environment) -> Raw:
    """Hand operands that are already evaluated to the built-in, which looks for a method."""
    function = current().catalogue.method(name)
    assert isinstance(function, Invocable)
    args = [
        operand if operand is MISSING else Promise.kept(expr, operand)
        for expr, operand in zip(call.args, operands, strict=True)
    ]
    return function.invoke(args, call.names, call, env)


def condition_holds(x: Raw, call: Call) -> bool:
    """The test of an `if` or a `while`."""
    if type(x) is bool:
        return x
    return current().within(call, _condition, (box(x),))


def connective_operand(x: Raw, side: str, call: Call) -> Raw:
    """One side of `&&` or `||`, as True, False or NA."""
    return current().within(call, _operand, (box(x), side, name_of(call.function)))


def loop_items(sequence: Raw, call: Call) -> Iterable[Raw]:
    """What the variable of a `for` loop takes in turn."""
    x = box(sequence)
    if not isinstance(x, Vector):
        raise RError("invalid for() loop sequence", span=call.span)
    x = unfactor(x)
    if isinstance(x, List) or x.has_na():
        return (unbox(x.item(position)) for position in range(len(x)))
    return x.tolist()


def loop_range(start: Any, stop: Any, call: Call, env: Environment) -> Iterable[Raw]:
    """The items of `for (i in start:stop)`, without building the vector."""
    if all(
        type(end) in POSITIONS and abs(end) <= MAX_INTEGER and end % 1 == 0 for end in (start, stop)
    ):
        step = 1 if stop >= start else -1
        return range(int(start), int(stop) + step, step)
    return loop_items(call_base(":", (start, stop), call, env), call)


def _cell(x: Vector, position: int) -> Raw:
    item: Raw = x.data.item(position)
    if item == x.na:
        return x.all_na(1)
    return bool(item) if type(x) is Logical else item


def _labelled_cell(x: Vector, position: int, call: Call) -> Raw:
    """A matrix's cell has a name if just one axis has labels."""
    if "dimnames" not in x.attrs or call.name == "[[":
        return _cell(x, position)
    rows, columns = x.axis_labels(0), x.axis_labels(1)
    labels = None if rows and columns else rows or columns
    if labels is None:
        return _cell(x, position)
    column, row = divmod(position, x.array.shape[0])
    return _named_cell(x, position, labels.data[row if rows else column])


def _named_cell(x: Vector, position: int, name: str) -> Vector:
    return x.like([x.data[position]], {"names": Character([name])})


def _named_row(x: Vector, cells: Array) -> Vector:
    labels = x.axis_labels(1)
    return x.like(cells.copy(), {"names": labels} if labels else NO_ATTRIBUTES)


def _condition(x: Value) -> bool:
    if len(x) > 1:
        hint = "This tests one value. Use ifelse() for each element, or any() or all()."
        raise RError("the condition has length > 1", hint=hint)
    if len(x) == 0:
        hint = "The condition is empty. Check the spelling of the columns and names that it uses."
        raise RError("argument is of length zero", hint=hint)
    flag = as_logical(x).tolist()[0] if isinstance(x, Atomic) else None
    if flag is not None:
        return bool(flag)
    if isinstance(x, Logical):
        hint = "The test gave NA. Check for missing values first, with is.na()."
        raise RError("missing value where TRUE/FALSE needed", hint=hint)
    raise RError("argument is not interpretable as logical")


def _operand(x: Value, side: str, name: str) -> Raw:
    if not isinstance(x, Logical | Integer | Double):
        raise RError(f"invalid '{side}' type in 'x {name} y'")
    if len(x) > 1:
        hint = f"{name} takes single values. To work element by element, write {name[0]}."
        raise RError(f"'length = {len(x)}' in coercion to 'logical(1)'", hint=hint)
    return unbox(as_logical(x).bare() if len(x) else Logical.all_na(1))
