"""Grouping a table, and working on each group's rows as a table of their own."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.plugin.api import (
    Character,
    Context,
    Dots,
    Environment,
    Integer,
    Invisible,
    LazyDots,
    List,
    RError,
    Symbol,
    Value,
    as_list,
    builtin,
    call,
    evaluate,
    is_frame,
    row_count,
)
from rlike_tidyverse.dplyr.columns import mutated
from rlike_tidyverse.frames import Columns, Frame, column_hint, stacked, with_group_names
from rlike_tidyverse.groups import Grouping, pieces
from rlike_tidyverse.quoting import Quoted, as_mapper, quoted_dots
from rlike_tidyverse.selecting import chosen


def grouped(frame: Frame, codes: Sequence[Quoted], *, add: bool = False) -> Frame:
    names = list(frame.groups) if add else []
    result = frame.grouped_by(())
    for code in codes:
        if isinstance(code.expr, Symbol) and not code.name:
            if code.label not in result.columns:
                raise RError(
                    "Must group by variables found in `.data`.\n"
                    f"✖ Column `{code.label}` is not found.",
                    hint=column_hint(code.label, result.columns),
                )
            names.append(code.label)
        else:
            result, made = mutated(result, [code])
            names += made
    return result.grouped_by(names)


@builtin("group_by(.data, ..., .add = FALSE, .drop = TRUE)")
def group_by(data: Value, dots: LazyDots, add: bool, drop: bool) -> List:
    """Make the verbs that follow work on each group by itself.

    Example:
        mtcars %>% group_by(cyl) %>% summarise(mpg = mean(mpg), cars = n())
    """
    frame = grouped(Frame.of(data, "group_by").as_tibble(), quoted_dots(dots), add=add)
    return frame._replace(keep_empty=not drop).value()


@builtin("ungroup(x, ...)")
def ungroup(x: Value, dots: LazyDots) -> List:
    """Remove the grouping."""
    frame = Frame.of(x, "ungroup")
    dropped = chosen(frame.columns, dots) or frame.groups
    return frame.grouped_by(name for name in frame.groups if name not in dropped).value()


@builtin("rowwise(data, ...)")
def rowwise(data: Value, dots: LazyDots) -> List:
    """Make each row a group of its own."""
    frame = Frame.of(data, "rowwise").as_tibble()
    kept = tuple(chosen(frame.columns, dots)) or frame.groups
    return frame._replace(groups=kept, rowwise=True).value()


@builtin("group_vars(x)")
def group_vars(x: Value) -> Character:
    """The names of the columns that group a table."""
    return Character(Frame.of(x, "group_vars").groups)


@builtin("n_groups(x)")
def n_groups(x: Value) -> int:
    """How many groups a table has."""
    return Grouping.of(Frame.of(x, "n_groups")).count


@builtin("group_size(x)")
def group_sizes(x: Value) -> Integer:
    """How many rows each group has."""
    return Integer(Grouping.of(Frame.of(x, "group_size")).sizes)


@builtin("group_indices(.data)")
def group_indices(data: Value) -> Integer:
    """The number of each row's group.

    Example:
        group_indices(group_by(mtcars, cyl))
    """
    return Integer(Grouping.of(Frame.of(data, "group_indices")).codes + 1)


@builtin("group_keys(.tbl)")
def group_keys(tbl: Value) -> List:
    """A row for each group, with the values that define it.

    Example:
        by_cyl <- group_by(mtcars, cyl)
        group_keys(by_cyl)
        list(group_vars(by_cyl), n_groups(by_cyl), group_size(by_cyl), is_grouped_df(by_cyl))
    """
    grouping = Grouping.of(Frame.of(tbl, "group_keys"))
    return Frame.new(grouping.keys, grouping.count).value()


@builtin("is_grouped_df(x)", "is.grouped_df(x)")
def is_grouped(x: Value) -> bool:
    """Whether a table is grouped."""
    return x.inherits("grouped_df")


@builtin("group_split(.tbl, ..., .keep = TRUE)")
def group_split(tbl: Value, dots: LazyDots, keep: bool) -> List:
    """A list with a table for each group."""
    frame = grouped(Frame.of(tbl, "group_split"), quoted_dots(dots), add=True)
    return List(pieces(frame, Grouping.of(frame), frame.names if keep else frame.ungrouped_names))


@builtin('nest_by(.data, ..., .key = "data", .keep = FALSE)')
def nest_by(data: Value, dots: LazyDots, key: str) -> List:
    """Give each group one row, holding its table, and work row by row from then on.

    Example:
        mtcars %>% nest_by(cyl) %>% summarise(r = cor(data$mpg, data$wt), .groups = "drop")
    """
    frame = grouped(Frame.of(data, "nest_by"), quoted_dots(dots), add=True)
    grouping = Grouping.of(frame)
    tables = List(pieces(frame, grouping, frame.ungrouped_names))
    nested = Frame.new({**grouping.keys, key: tables})
    return nested._replace(groups=frame.groups, rowwise=True).value()


def _with_keys(frame: Frame, grouping: Grouping, results: list[Value]) -> List:
    if not all(map(is_frame, results)):
        raise RError("Results must be data frames.")
    body = stacked([Frame.of(result) for result in results])
    keys = grouping.keys_at(np.repeat(np.arange(grouping.count), [*map(row_count, results)]))
    return frame.rebuilt({**keys, **body.columns}).value()


def _mapped(frame: Frame, grouping: Grouping, function: Value, dots: Dots) -> list[Value]:
    mapper, keys = as_mapper(function), Frame.new(grouping.keys, grouping.count)
    parts = enumerate(pieces(frame, grouping, frame.ungrouped_names))
    return [call(mapper, part, keys.take(np.array([i])).value(), dots) for i, part in parts]


@builtin("group_map(.data, .f, ..., .keep = FALSE)")
def group_map(data: Value, f: Value, dots: Dots) -> List:
    """Call a function on each group's rows (.x) and keys (.y), giving a list.

    Example:
        by_am <- group_by(mtcars, am)
        group_map(by_am, ~ coef(lm(mpg ~ wt, .x)))
        group_modify(by_am, ~ head(.x, 1))
        do(by_am, head(., 1))
        length(group_split(by_am))
    """
    frame = Frame.of(data, "group_map")
    return List(_mapped(frame, Grouping.of(frame), f, dots))


@builtin("group_walk(.data, .f, ..., .keep = FALSE)")
def group_walk(data: Value, f: Value, dots: Dots) -> Invisible:
    """Call a function on each group's rows (.x) and keys (.y), for its effect.

    Example:
        mtcars %>% group_by(am) %>% group_walk(~ print(nrow(.x)))
    """
    group_map(data, f, dots)
    return Invisible(data)


@builtin("group_modify(.data, .f, ..., .keep = FALSE)")
def group_modify(data: Value, f: Value, dots: Dots) -> List:
    """Call a function on each group's rows (.x), and stack the tables that it returns."""
    frame = Frame.of(data, "group_modify")
    grouping = Grouping.of(frame)
    return _with_keys(frame, grouping, _mapped(frame, grouping, f, dots))


@builtin("do(.data, ...)")
def do(data: Value, dots: LazyDots) -> List:
    """Run code on each group, whose rows are the dot. Named results become list columns."""
    frame, codes = Frame.of(data, "do"), quoted_dots(dots)
    grouping = Grouping.of(frame)
    scopes = [List.named({".": part}) for part in pieces(frame, grouping, frame.names)]
    results = {
        name: [evaluate(expr, Environment.from_list(scope, env)) for scope in scopes]
        for expr, env, name in codes
    }
    if None in results:
        return _with_keys(frame, grouping, results[None])
    made: Columns = {str(name): List(values) for name, values in results.items()}
    return Frame.new({**grouping.keys, **made})._replace(rowwise=True).value()


@builtin("`names<-.grouped_df`(x, value)", ignore=["value"])
def rename_grouped(x: List, context: Context) -> Value:
    """Rename a grouped table's columns. Its groups follow."""
    renamed, frame = as_list(context.next_method()), Frame.of(x)
    names = dict(zip(frame.names, renamed.names or (), strict=False))
    return with_group_names(renamed, [names[old] for old in frame.groups if old in names])
