"""forcats: ordering, renaming and merging a factor's levels."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    RError,
    Value,
    Vector,
    as_factor,
    as_text,
    builtin,
    call,
    codes_of,
    drop_unused_levels,
    is_factor,
    level_counts,
    levels_of,
    make_factor,
    match,
    number,
    ordering,
    positions_by_group,
    warn,
)
from rlike_tidyverse.dplyr.conditions import relabelled
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.vectors import described, take

R_PACKAGE = "forcats"


def _factor(f: Vector) -> Integer:
    if not isinstance(f, Character) and not is_factor(f):
        raise RError(
            f"`.f` must be a factor or character vector, not {described(f)}.",
            hint="Wrap it in factor() first.",
        )
    return as_factor(f)


def _with_levels(f: Vector, levels: Iterable[str]) -> Vector:
    wanted = Character(list(dict.fromkeys(levels)))
    codes = np.append(match(Character(levels_of(f)), wanted), -1)[codes_of(f)]
    return make_factor(codes, wanted, ordered=f.inherits("ordered"))


def _in_order(f: Vector, order: Iterable[int]) -> Vector:
    levels = levels_of(f)
    return _with_levels(f, (levels[i] for i in order))


def _known(f: Vector, levels: list[str]) -> list[str]:
    existing = set(levels_of(f))
    if unknown := [level for level in levels if level not in existing]:
        warn(f"Unknown levels in `f`: {', '.join(Character(unknown).spelled())}")
    return [level for level in levels if level in existing]


@builtin("fct_reorder(.f, .x, .fun = median, ..., .na_rm = TRUE, .default = Inf, .desc = FALSE)")
def fct_reorder(f: Vector, x: Vector, fun: Function, dots: Dots, desc: bool) -> Vector:
    """Order the levels by a summary of another variable, as for a tidy bar chart.

    Example:
        levels(fct_reorder(iris$Species, iris$Sepal.Width))
    """
    f = _factor(f)
    if len(f) != len(x):
        raise RError("length(f) == length(.x) is not TRUE")
    groups = positions_by_group(np.where(x.is_na(), -1, codes_of(f)), len(levels_of(f)))
    summaries = [
        number(call(fun, take(x, rows), dots)) if len(rows) else NA_REAL for rows in groups
    ]
    return _in_order(f, ordering([Double(summaries)], desc))


@builtin("fct_infreq(f)")
def fct_infreq(f: Vector) -> Vector:
    """Order the levels from the commonest down.

    Example:
        f <- as_factor(c("b", "c", "c", "a"))
        list(fct_infreq(f), fct_inorder(f), fct_rev(f), fct_relevel(f, "a"), fct_drop(f[1:2]))
        list(fct_recode(f, top = "a"), fct_collapse(f, rest = c("b", "c")))
        list(fct_lump_n(f, 1), fct_lump(f, 1), fct_lump_min(f, 2))
        fct_count(f)
    """
    f = _factor(f)
    return _in_order(f, np.argsort(-level_counts(f), kind="stable"))


@builtin("fct_inorder(f)")
def fct_inorder(f: Vector) -> Vector:
    """Order the levels as they first appear."""
    f = _factor(f)
    return _in_order(
        f, dict.fromkeys([*codes_of(f)[~f.is_na()].tolist(), *range(len(levels_of(f)))])
    )


@builtin("as_factor(x)")
def as_factor_in_order(x: Vector) -> Vector:
    """Make a factor. Text gets its levels in order of appearance."""
    return fct_inorder(x) if isinstance(x, Character) else as_factor(x)


@builtin("fct_rev(f)")
def fct_rev(f: Vector) -> Vector:
    """Reverse the order of the levels."""
    f = _factor(f)
    return _with_levels(f, reversed(levels_of(f)))


@builtin("fct_relevel(.f, ..., after = 0L)")
def fct_relevel(f: Vector, dots: Dots, after: float) -> Vector:
    """Move some levels to the front, or to follow so many others."""
    f = _factor(f)
    first = _known(f, as_text(call("c", dots)).tolist())
    rest = [level for level in levels_of(f) if level not in first]
    if not after >= 0:
        raise RError("`after` must be a number of levels, 0 or more.")
    place = int(min(after, len(rest)))
    return _with_levels(f, [*rest[:place], *first, *rest[place:]])


@builtin("fct_recode(.f, ...)")
def fct_recode(f: Vector, dots: Dots) -> Vector:
    """Rename or merge levels, each written as new = "old". NULL = "old" drops one."""
    f = _factor(f)
    if not all(dots.names):
        raise RError("Each element of `...` must be a named string.", hint='Write new = "old".')
    names = {old: new for new, olds in dots.items() for old in _known(f, as_text(olds).tolist())}
    labels = [names.get(level, level) for level in levels_of(f)]
    return relabelled(f, Character([None if label == "NULL" else label for label in labels]))


@builtin("fct_collapse(.f, ..., other_level = NULL)")
def fct_collapse(f: Vector, dots: Dots, other_level: str | None) -> Vector:
    """Merge levels, as in new = c("old", "old"). All the rest become `other_level`, if given."""
    merged = fct_recode(f, dots)
    if other_level is None:
        return merged
    return _lumped(
        merged, np.array([x in dots.names for x in levels_of(merged)], bool), other_level
    )


def _lumped(f: Vector, kept: Array, other: str) -> Vector:
    if kept.all():
        return f
    labels = np.where(kept, np.array(levels_of(f), object), other)
    merged = relabelled(f, Character(labels))
    return _with_levels(merged, [*(x for x in levels_of(merged) if x != other), other])


@builtin(*(f'{name}(f, n, other_level = "Other")' for name in ("fct_lump_n", "fct_lump")))
def fct_lump_n(f: Vector, n: int, other_level: str) -> Vector:
    """Keep the n commonest levels, and merge the rest into one."""
    f = _factor(f)
    scores = level_counts(f) * (-1 if n >= 0 else 1)
    return _lumped(f, np.searchsorted(np.sort(scores), scores) < abs(n), other_level)


@builtin('fct_lump_min(f, min, other_level = "Other")')
def fct_lump_min(f: Vector, min_: float, other_level: str) -> Vector:
    """Merge the levels that occur fewer than `min` times."""
    f = _factor(f)
    return _lumped(f, level_counts(f) >= min_, other_level)


@builtin("fct_drop(f)")
def fct_drop(f: Vector) -> Vector:
    """Drop the levels that do not occur."""
    return drop_unused_levels(_factor(f))


@builtin("fct_count(f, sort = FALSE)")
def fct_count(f: Vector, sort: bool) -> Value:
    """A table of how often each level occurs."""
    table = Frame.new({"f": _factor(f)})._replace(groups=("f",), keep_empty=True)
    return call("tally", table.value(), sort=sort)
