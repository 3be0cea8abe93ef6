"""The slots of a model object, which rlike keeps as attributes."""

from __future__ import annotations

from rlike.runtime import builtin, call
from rlike.values import Character, Value

R_PACKAGE = "methods"


@builtin("slot(object, name)")
def slot(object_: Value, name: str) -> Value:
    """As `object@name`, with the name in quotes."""
    return call("@", object_, name)


@builtin("slotNames(x)")
def slot_names(x: Value) -> Character:
    """The names that can follow `x@`."""
    return Character([name for name in x.attrs if name != "class"])
