"""The verbs that choose, name and compute columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from rlike.plugin.api import (
    NULL,
    Character,
    Dots,
    LazyDots,
    List,
    Promise,
    RError,
    Value,
    as_character,
    as_text,
    builtin,
    call,
    message,
    name_of,
)
from rlike_tidyverse.dplyr.across import expanded
from rlike_tidyverse.dplyr.aggregates import for_all_rows
from rlike_tidyverse.frames import Columns, Frame, unique_columns, unknown_column
from rlike_tidyverse.masking import DataMask, unpacked
from rlike_tidyverse.quoting import Quoted, as_mapper, quoted_dots, variables_in
from rlike_tidyverse.selecting import Selection, chosen, chosen_one, select


def selected(frame: Frame, selection: Selection) -> Frame:
    absent = [name for name in frame.groups if name not in selection]
    if absent:
        message(f"Adding missing grouping variables: {', '.join(f'`{x}`' for x in absent)}\n")
    names = {**dict(zip(absent, absent, strict=True)), **selection}
    columns = unique_columns((new, frame.columns[old]) for old, new in names.items())
    return frame._replace(groups=tuple(names[old] for old in frame.groups)).with_columns(columns)


def renamed(frame: Frame, selection: Selection) -> Frame:
    return selected(frame, {name: selection.get(name, name) for name in frame.columns})


@builtin("select(.data, ...)")
def select_columns(data: Value, dots: LazyDots) -> List:
    """Keep the columns that you name, or drop those with a minus sign.

    Example:
        select(iris, Species, starts_with("Petal")) %>% head()
    """
    frame = Frame.of(data, "select")
    return selected(frame, select(frame.columns, quoted_dots(dots))).value()


@builtin("rename(.data, ...)")
def rename(data: Value, dots: LazyDots) -> List:
    """Rename columns, written as new = old.

    Example:
        d <- head(iris, 2)
        d %>% rename(kind = Species) %>% relocate(kind) %>% rename_with(toupper)
        d %>% transmute(area = Petal.Length * Petal.Width) %>% pull(area)
    """
    frame, choices = Frame.of(data, "rename"), quoted_dots(dots)
    for expr, env, name in choices:
        old = name_of(expr)
        if name in frame.columns and old and old not in frame.columns and not env.owner(old):
            error = unknown_column(old, frame.columns, "rename")
            error.hint = f"The new name comes first: rename({old} = {name})."
            raise error
    return renamed(frame, select(frame.columns, choices, "rename")).value()


def new_names(names: Sequence[str], function: Value, dots: Dots) -> Selection:
    made = as_character(call(as_mapper(function), Character(names), dots)).tolist()
    if len(made) != len(names):
        raise RError(f"`.fn` must return a vector of length {len(names)}, not {len(made)}.")
    return dict(zip(names, made, strict=True))


@builtin("rename_with(.data, .fn, .cols = everything(), ...)")
def rename_with(data: Value, fn: Value, cols: Promise, dots: Dots) -> List:
    """Rename columns by applying a function, such as tolower, to their names."""
    frame = Frame.of(data, "rename_with")
    return renamed(frame, new_names(chosen(frame.columns, cols), fn, dots)).value()


def moved(frame: Frame, names: Sequence[str], before: list[str], after: list[str]) -> Frame:
    if before and after:
        raise RError("Can't supply both `.before` and `.after`.")
    places = [frame.names.index(name) for name in before or after]
    cut = min(places) if before else max(places, default=-1) + 1
    sides = frame.names[:cut], frame.names[cut:]
    left, right = ([name for name in side if name not in names] for side in sides)
    return frame.with_columns(frame.pick([*left, *names, *right]))


@builtin("relocate(.data, ..., .before = NULL, .after = NULL)")
def relocate(data: Value, dots: LazyDots, before: Promise | None, after: Promise | None) -> List:
    """Move columns to the front, or before or after another."""
    frame = Frame.of(data, "relocate")
    selection = select(frame.columns, quoted_dots(dots))
    places = chosen(frame.columns, before), chosen(frame.columns, after)
    return renamed(moved(frame, list(selection), *places), selection).value()


@builtin("pull(.data, var = -1, name = NULL)")
def pull(data: Value, var: Promise, name: Promise | None) -> Value:
    """One column as a vector: the last, unless you name another."""
    columns = Frame.of(data, "pull").columns
    column = columns[chosen_one(columns, var)]
    labels = chosen(columns, name)
    return column.with_names(as_text(columns[labels[0]]).bare()) if labels else column


def mutated(
    frame: Frame, codes: Sequence[Quoted], by: Promise | None = None
) -> tuple[Frame, list[str]]:
    """The frame with the new columns, and their names."""
    mask = DataMask(frame, by)
    made: Columns = {}
    for code in codes:
        new = {
            name: x for step in expanded(code, mask) for name, x in _computed(step, mask).items()
        }
        made |= new
        mask.columns = {name: x for name, x in (mask.columns | new).items() if x is not NULL}
    return frame.with_columns(mask.columns), [name for name in made if name in mask.columns]


def _computed(code: Quoted, mask: DataMask) -> Columns:
    """The columns that an argument makes, with NULL for one that it removes."""
    if (column := for_all_rows(code, mask)) is not None:
        return {code.label: column}
    values = mask.each(code)
    if all(value is NULL for value in values):
        return {code.label: NULL}
    return unpacked(code, mask.assembled(values, code.label))


@builtin('mutate(.data, ..., .by = NULL, .keep = "all", .before = NULL, .after = NULL)')
def mutate(
    data: Value,
    dots: LazyDots,
    by: Promise | None,
    keep: Literal["all", "used", "unused", "none"],
    before: Promise | None,
    after: Promise | None,
) -> List:
    """Add or change columns. In a grouped table, each group is worked out by itself.

    Example:
        mtcars %>% mutate(kpl = mpg * 0.425, heavy = wt > 3) %>% head()
    """
    frame, codes = Frame.of(data, "mutate"), quoted_dots(dots)
    result, made = mutated(frame, codes, by)
    places = chosen(result.columns, before), chosen(result.columns, after)
    if any(places):
        result = moved(result, [name for name in made if name not in frame.columns], *places)
    if keep != "all":
        used = {name for code in codes for name in variables_in(code.expr)}
        others = {"used": used, "unused": set(frame.columns) - used, "none": set()}[keep]
        kept = {*made, *frame.groups, *chosen(frame.columns, by), *others}
        result = result.with_columns(result.pick(x for x in result.names if x in kept))
    return result.value()


def transmuted(frame: Frame, codes: Sequence[Quoted]) -> Frame:
    result, made = mutated(frame, codes)
    return result.with_columns(result.pick([*(x for x in frame.groups if x not in made), *made]))


@builtin("transmute(.data, ...)")
def transmute(data: Value, dots: LazyDots) -> List:
    """As mutate, but keep only the columns that you compute or name."""
    return transmuted(Frame.of(data, "transmute"), quoted_dots(dots)).value()
