"""Changing the order of a factor's levels."""

from __future__ import annotations

from rlike.display.text import first_few
from rlike.library.base.factors import to_factor, with_levels
from rlike.runtime import LazyDots, builtin, call
from rlike.values import (
    Character,
    Function,
    Integer,
    RError,
    Value,
    Vector,
    as_integer,
    is_factor,
    levels_of,
)


def _reference_level(ref: Vector, levels: list[str]) -> str:
    if len(ref) != 1:
        raise RError("'ref' must be of length one")
    hint = f"The levels are: {first_few(levels)}."
    if isinstance(ref, Character):
        if ref.data[0] not in levels:
            raise RError("'ref' must be an existing level", hint=hint)
        return str(ref.data[0])
    number = int(as_integer(ref).data[0])
    if not 1 <= number <= len(levels):
        advice = f"{hint} Put the level in quotes; a number gives its position."
        raise RError(f"ref = {number} must be in 1L:{len(levels)}", hint=advice)
    return levels[number - 1]


@builtin("relevel(x, ref, ...)", generic=True)
def relevel(x: Value, ref: Vector) -> Integer:
    """Move one level to the front, so that a model compares the others with it."""
    if x.inherits("ordered"):
        raise RError("'relevel' only for unordered factors")
    if not isinstance(x, Integer) or not is_factor(x):
        hint = "Make it a factor first: relevel(factor(x), ref = ...)."
        raise RError("'relevel' only for (unordered) factors", hint=hint)
    levels = levels_of(x)
    first = _reference_level(ref, levels)
    moved = with_levels(x, [first, *(level for level in levels if level != first)])
    return moved.with_attrs(moved.keeping("names", "levels", "class"))


@builtin("reorder(x, X, FUN = mean, ..., order = is.ordered(x), decreasing = FALSE)", generic=True)
def reorder(
    x: Value, X: Value, fun: Function, dots: LazyDots, order: bool, decreasing: bool
) -> Integer:
    """Sort the levels by a statistic, by default the mean, of another variable."""
    factor = to_factor(x)
    scores = call("tapply", X, factor, fun, dots)
    ranking = as_integer(call("order", scores, decreasing=decreasing)).data - 1
    levels = levels_of(factor)
    ranked = with_levels(factor, [levels[i] for i in ranking])
    plain = ranked.with_attrs(ranked.keeping("names", "levels"))
    return plain.with_class(*["ordered"] * order, "factor").with_attr("scores", scores)
