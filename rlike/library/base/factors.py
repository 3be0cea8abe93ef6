"""Making factors, and reading and changing their levels."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.display.text import first_few
from rlike.library.base.elements import as_atomic
from rlike.runtime import Dots, builtin, call, generic, note
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    codes_of,
    is_factor,
    is_frame,
    levels_of,
    make_factor,
)
from rlike.values.attributes import as_labels
from rlike.values.extraction import take
from rlike.values.grouping import group, match
from rlike.values.memory import require_memory
from rlike.values.ordering import sort_key
from rlike.values.subscripts import positions

_JUST_NA = Character([None])


def texts_of(x: Vector) -> Character:
    """As `as.character`, so a factor gives its labels and a date is spelled as one."""
    return as_character(call("as.character", x)) if x.classes and not is_factor(x) else as_labels(x)


def categorical(x: Value) -> Vector:
    """The value as a vector that can be sorted into levels."""
    x = as_atomic(x)
    if is_frame(x):
        hint = 'Give one column, as d$x or d[["x"]]; d["x"] is still a data frame.'
        raise RError("cannot xtfrm data frames", hint=hint)
    if not isinstance(x, Vector):
        raise RError("unique() applies only to vectors")
    return Character([]) if x is NULL else x


def factor_of(x: Value, levels: Vector | None = None, exclude: Vector = _JUST_NA) -> Integer:
    """As `factor`: the levels are those given, or else the sorted values that occur."""
    x = categorical(x)
    if levels is None and exclude.tolist() == [None] and isinstance(x, Atomic) and not x.attrs:
        return as_factor(x)
    codes, first = group(x)
    distinct = take(x, first)
    texts = texts_of(distinct)
    if levels is None:
        sorted_texts = texts.data[np.lexsort([sort_key(_sortable(distinct)), distinct.is_na()])]
        labels = Character(list(dict.fromkeys(sorted_texts.tolist())))
    else:
        labels = texts_of(levels)
        if isinstance(levels, Double) and isinstance(x, Integer) and not x.classes:
            texts = texts_of(as_double(distinct))  # 100000L is spelled 1e+05 as a double
    labels = Character(labels.data[match(labels, texts_of(exclude)) < 0])
    factor = make_factor(match(texts, labels)[codes], labels, ordered=x.inherits("ordered"))
    return factor.with_attrs({**x.keeping("names"), **factor.attrs}).with_names(x.names_vector)


def _sortable(x: Vector) -> Vector:
    return as_character(x) if isinstance(x, List) else x


@builtin("as.factor(x)")
def to_factor(x: Value) -> Integer:
    """Convert to a factor: a column of categories, which are called its levels."""
    x = categorical(x)
    return as_factor(x) if is_factor(x) else factor_of(x)


def in_given_order(values: Vector) -> Integer:
    """A factor whose levels come in order of appearance."""
    return factor_of(values, Character(list(dict.fromkeys(values.tolist()))))


def recoded(factor: Vector, new_codes: Array, levels: Sequence[str | None]) -> Integer:
    """The factor with new levels, where old level `i` becomes level `new_codes[i]`, or NA."""
    codes = np.append(new_codes, -1).astype(np.int64)[codes_of(factor)]
    return Integer.masked(codes + 1, codes < 0, {**factor.attrs, "levels": Character(levels)})


def with_levels(factor: Vector, levels: Sequence[str | None]) -> Integer:
    """The same labels under another set or order of levels."""
    return recoded(factor, match(Character(levels_of(factor)), Character(levels)), levels)


def relabelled(factor: Vector, labels: Character, levels: Character) -> Integer:
    """Levels that get the same label merge."""
    distinct = list(dict.fromkeys(levels.tolist()))
    return recoded(factor, match(labels, Character(distinct)), distinct)


def _refuse_repeats(levels: Sequence[str]) -> None:
    if len(set(levels)) < len(levels):
        position = int(np.argmax(group(Character(levels)).codes != np.arange(len(levels))))
        hint = f"'{levels[position]}' is listed twice. Give each level once, or use unique()."
        raise RError(f"factor level [{position + 1}] is duplicated", hint=hint)


@builtin(
    "factor(x = character(), levels, labels, exclude = NA, ordered, nmax = NA)", ignore=["nmax"]
)
def factor_(
    x: Value, levels: Promise | None, labels: Vector | None, exclude: Vector, ordered: bool | None
) -> Integer:
    """Make a factor: a column of categories. `levels` sets their order; `labels` renames them."""
    result = factor_of(x, categorical(levels.value()) if levels else None, exclude)
    found = levels_of(result)
    if levels and isinstance(x, Character) and result.has_na():
        _mention_miscased(x.data[result.is_na()].tolist(), found)
    if labels is None:
        _refuse_repeats(found)
    elif len(labels) == len(found):
        result = relabelled(result, texts_of(labels), texts_of(labels))
    elif len(labels) == 1:
        stem = texts_of(labels).data[0]
        numbered = Character([f"{stem}{i + 1}" for i in range(len(found))])
        result = result.with_attr("levels", numbered)
    else:
        raise RError(
            f"invalid 'labels'; length {len(labels)} should be 1 or {len(found)}",
            hint=f"Each level needs a label, and the levels are: {first_few(found)}.",
        )
    return result if ordered is None else result.with_class(*["ordered"] * ordered, "factor")


def _mention_miscased(lost: Sequence[str | None], levels: Sequence[str | None]) -> None:
    folded = {level.casefold(): level for level in levels if level}
    for text in dict.fromkeys(lost):
        level = folded.get((text or "").strip().casefold())
        if level not in (None, text):
            note(f'"{text}" became NA, because the level is spelt "{level}". Spell them alike.')


@builtin("ordered(x = character(), ...)")
def ordered_(x: Value, dots: Dots) -> Value:
    """Make a factor whose levels have an order, such as low < medium < high."""
    return call("factor", x, dots, ordered=True)


@builtin("as.ordered(x)", generic=True)
def as_ordered(x: Value) -> Value:
    """Convert to a factor whose levels have an order."""
    return x if x.inherits("ordered") else factor_of(x).with_class("ordered", "factor")


@builtin("is.factor(x)")
def is_factor_(x: Value) -> bool:
    """Whether x is a factor."""
    return x.inherits("factor")


@builtin("is.ordered(x)")
def is_ordered(x: Value) -> bool:
    """Whether x is a factor whose levels have an order."""
    return x.inherits("ordered")


@builtin("levels(x)", generic=True)
def levels_(x: Value) -> Value | None:
    """A factor's categories, in order. Text has none until factor() converts it."""
    return x.attr("levels")


@builtin("nlevels(x)")
def nlevels(x: Value) -> int:
    """How many categories a factor has."""
    return len(call("levels", x))


@builtin("`levels<-`(x, value)", generic=True)
def set_levels(x: Value, value: Value) -> Value:
    """Rename a factor's levels, in order. Levels given the same name merge."""
    return x.with_attr("levels", None if value is NULL else value)


@builtin("`levels<-.factor`(x, value)")
def set_factor_levels(x: Vector, value: Vector) -> Integer:
    """Rename the levels, in order or with a list such as `list(new = c("old1", "old2"))`."""
    old = levels_of(x)
    if isinstance(value, List):
        renamed = {text: new for new, texts in value.items() for text in as_labels(texts).tolist()}
        labels = Character([renamed.get(level, level) for level in old])
        return relabelled(x, labels, value.names_vector or Character([]))
    if len(value) < len(old):
        hint = f"There are {len(old)} levels to name: {first_few(old)}."
        raise RError("number of levels differs", hint=hint)
    texts = texts_of(value)
    return relabelled(x, Character(texts.data[: len(old)]), Character(texts.data[~texts.is_na()]))


@generic("droplevels(x, ...)")
def droplevels() -> None:
    """Remove the levels that no longer occur, from a factor or from every factor of a frame."""


@builtin("droplevels.factor(x, exclude = if (anyNA(levels(x))) NULL else NA, ...)")
def drop_factor_levels(x: Value, exclude: Vector) -> Integer:
    """Remove the levels that no longer occur."""
    return factor_of(x, exclude=exclude)


@builtin("droplevels.data.frame(x, except = NULL, ...)")
def drop_frame_levels(x: List, except_: Value, dots: Dots) -> List:
    """Remove the levels that no longer occur from every factor."""
    spared = positions(except_, len(x), x.names_vector).tolist()
    columns = [
        call("droplevels", column, dots) if is_factor(column) and i not in spared else column
        for i, column in enumerate(x.tolist())
    ]
    return List(columns, x.attrs)


@builtin("addNA(x, ifany = FALSE)")
def add_na(x: Value, ifany: bool) -> Integer:
    """Make NA a level of its own, so that tables count it."""
    factor = to_factor(x)
    levels: list[str | None] = [*levels_of(factor)]
    if ifany and not factor.has_na():
        return factor
    return factor_of(factor, Character(levels if None in levels else [*levels, None]), NULL)


@builtin("gl(n, k, length = n * k, labels = seq_len(n), ordered = FALSE)")
def generate_levels(n: int, k: int, length: int, labels: Vector, ordered: bool) -> Integer:
    """A factor of n levels, each repeated k times."""
    if min(n, k, length) < 0 or length and not n * k:
        raise RError("invalid 'times' value")
    require_memory(length)
    codes = np.arange(length) // min(k, length) % min(n, length)
    return make_factor(codes, texts_of(labels), ordered=ordered)
