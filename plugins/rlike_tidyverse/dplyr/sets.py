"""Tables as sets of rows."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import RError, Value, builtin, call, current, is_frame, row_count
from rlike_tidyverse.frames import Frame, stacked
from rlike_tidyverse.groups import shared_codes


def _set_operation(name: str, x: Value, y: Value) -> Value:
    if not is_frame(x):
        base = current().catalogue.export("base", "c" if name == "union_all" else name)
        return call(base or name, x, y)
    left, right = Frame.of(x, name), Frame.of(y, name)
    if set(left.columns) != set(right.columns):
        raise RError("`x` and `y` are not compatible.\n✖ They have different columns.")
    if name.startswith("union"):
        result = stacked([left, right])
    else:
        codes = shared_codes(left.columns.values(), right.pick(left.names).values())
        result = left.take(np.flatnonzero(np.isin(*codes) == (name == "intersect")))
    return result.value() if name == "union_all" else call("distinct", result.value())


def _declare_set_operation(name: str, doc: str) -> None:
    @builtin(f"{name}(x, y)", doc=doc)
    def operation(x: Value, y: Value) -> Value:
        return _set_operation(name, x, y)


_declare_set_operation("union", "The distinct rows, or values, that are in either.")
_declare_set_operation("union_all", "All the rows, or values, of both.")
_declare_set_operation("intersect", "The distinct rows, or values, that are in both.")
_declare_set_operation("setdiff", "The distinct rows, or values, of x that are not in y.")


@builtin("symdiff(x, y)")
def symdiff(x: Value, y: Value) -> Value:
    """The distinct rows, or values, that are in one but not in both.

    Example:
        symdiff(head(women, 2), head(women, 3))
        setequal(women, arrange(women, -height))
    """
    return _set_operation("union", _set_operation("setdiff", x, y), _set_operation("setdiff", y, x))


@builtin("setequal(x, y)")
def setequal(x: Value, y: Value) -> bool:
    """Whether both hold the same rows, or values, in whatever order."""
    return row_count(symdiff(x, y)) == 0
