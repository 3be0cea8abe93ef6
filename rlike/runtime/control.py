"""What compiled code calls to steer: the tests of `if`, `&&` and `switch`, and a loop's items."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from rlike.runtime.indexing import POSITIONS
from rlike.runtime.operators import call_base
from rlike.runtime.session import current
from rlike.values import (
    MISSING,
    Atomic,
    Call,
    Character,
    Environment,
    Function,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_integer,
    as_logical,
    box,
    is_factor,
    unfactor,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.environment import Raw
from rlike.values.language import ArgumentNames, name_of
from rlike.values.vectors import MAX_INTEGER, unbox, unboxed_items

_ITEMS_AT_ONCE = 4096  # a long loop does not first turn all its items into Python's objects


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
    items = unfactor(x)
    if len(items) <= _ITEMS_AT_ONCE:
        return unboxed_items(items)
    starts = range(0, len(items), _ITEMS_AT_ONCE)
    blocks = (items.like(items.data[start : start + _ITEMS_AT_ONCE]) for start in starts)
    return chain.from_iterable(map(unboxed_items, blocks))


def loop_range(start: Any, stop: Any, call: Call, env: Environment) -> Iterable[Raw]:
    """The items of `for (i in start:stop)`, without building the vector."""
    if _is_whole(start) and _is_whole(stop):
        step = 1 if stop >= start else -1
        return range(int(start), int(stop) + step, step)
    return loop_items(call_base(":", (start, stop), call, env), call)


class Alternatives:
    """The arguments of a `switch` after the first."""

    def __init__(self, code: Sequence[Value], names: ArgumentNames) -> None:
        self.code = code
        self.defaults = [place for place, name in enumerate(names) if name is None]
        self.by_name: dict[str, int | None] = {}
        following = None  # an empty alternative falls through to the next that is not
        for place, name in reversed(list(enumerate(names))):
            following = following if code[place] is MISSING else place
            if name is not None:
                self.by_name[name] = following

    def chosen(self, x: Raw, call: Call | None) -> int | None:
        """The place of the alternative to evaluate, if any."""
        if type(x) is str:
            if x in self.by_name:
                return self.by_name[x]
            if len(self.defaults) == 1:
                return self.defaults[0]
        return current().within(call, self._chosen, (box(x),))

    def _chosen(self, x: Value) -> int | None:
        if len(x) != 1 or isinstance(x, List | Function | Environment):
            raise RError("EXPR must be a length 1 vector")
        if not isinstance(x, Character):
            return self._numbered(x)
        if (label := x.data[0] or "NA") in self.by_name:
            return self.by_name[label]
        if len(self.defaults) > 1:
            first, second = (deparse_line(self.code[place]) for place in self.defaults[:2])
            raise RError(f"duplicate 'switch' defaults: '{first}' and '{second}'")
        return self.defaults[0] if self.defaults else None

    def _numbered(self, x: Value) -> int | None:
        if is_factor(x):
            warn(
                'EXPR is a "factor", treated as integer.\n'
                " Consider using 'switch(as.character( * ), ...)' instead."
            )
        place = int(as_integer(x).data[0]) - 1
        if not 0 <= place < len(self.code):
            return None
        if self.code[place] is MISSING:
            raise RError("empty alternative in numeric switch")
        return place


def _is_whole(end: Any) -> bool:
    return type(end) in POSITIONS and abs(end) <= MAX_INTEGER and end % 1 == 0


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
    if not isinstance(x, Numeric):
        raise RError(f"invalid '{side}' type in 'x {name} y'")
    if len(x) > 1:
        hint = f"{name} takes single values. To work element by element, write {name[0]}."
        raise RError(f"'length = {len(x)}' in coercion to 'logical(1)'", hint=hint)
    return unbox(as_logical(x).bare() if len(x) else Logical.all_na(1))
