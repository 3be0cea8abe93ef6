"""Grouping, and the verbs that give a row for each group."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Builtin,
    Call,
    Character,
    Dots,
    Environment,
    Integer,
    Invisible,
    LazyDots,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    box,
    builtin,
    call,
    current,
    evaluate,
    is_frame,
    listed,
    message,
    option,
    row_count,
)
from rlike_tidyverse.aggregates import all_at_once
from rlike_tidyverse.columns import mutated
from rlike_tidyverse.frames import Columns, Frame, column_hint, stacked
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.masking import DataMask, group_size, unpacked
from rlike_tidyverse.quoting import Quoted, as_mapper, optional, quoted_dots
from rlike_tidyverse.selecting import chosen
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, recycled, sort_order, take

Regrouping = Literal["drop_last", "drop", "keep", "rowwise"]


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


def _summarise_into(mask: DataMask, code: Quoted, *, any_size: bool) -> dict[str, list[Vector]]:
    """Each group's value for each column that the code makes. Later code can use them."""
    values = mask.each(code)
    if all(value is NULL for value in values):
        return {}
    parts = [as_vector(value, code.label) for value in values]
    for part in () if any_size else parts:
        if row_count(part) != 1 and mask.grouping.count:
            raise RError(
                f"`{code.label}` must be size 1, not {row_count(part)}.\n"
                "ℹ To return more or less than 1 row per group, use `reframe()`."
            )
    if is_frame(parts[0]) and not code.name:
        tables = [unpacked(code, part) for part in parts]
        made = {name: [table[name] for table in tables] for name in tables[0]}
    else:
        made = {code.label: parts}
    for name, pieces in made.items():
        mask.columns[name], mask.summaries[name] = pieces[0], pieces.__getitem__
    return made


def summarised(frame: Frame, codes: Sequence[Quoted], by: Promise | None = None) -> Frame:
    """A row for each group, with no grouping."""
    mask = DataMask(frame, by)
    count, columns = mask.grouping.count, dict(mask.grouping.keys)
    for code in codes:
        if (whole := all_at_once(code, mask)) is not None:
            columns[code.label] = mask.columns[code.label] = whole
            mask.summaries[code.label] = _each_of(whole)
            continue
        for name, parts in _summarise_into(mask, code, any_size=False).items():
            columns[name] = take(concatenate(parts, [name] * len(parts)), np.arange(count))
    return frame.rebuilt(columns, count).grouped_by(())


def _each_of(column: Vector) -> Callable[[int], Vector]:
    return lambda group: column.like(column.data[group : group + 1])


def regrouped(frame: Frame, result: Frame, how: Regrouping | None) -> Frame:
    if how == "rowwise":
        return result._replace(groups=frame.groups, rowwise=True)
    if how == "drop":
        return result
    keep_all = how == "keep" or how is None and frame.rowwise
    return result.grouped_by(frame.groups if keep_all else frame.groups[:-1])


@builtin(
    *(f"{verb}(.data, ..., .by = NULL, .groups = NULL)" for verb in ("summarise", "summarize"))
)
def summarise(data: Value, dots: LazyDots, by: Promise | None, groups: Regrouping | None) -> List:
    """Reduce each group to one row. .groups = "drop" leaves the result ungrouped.

    Example:
        iris %>% group_by(Species) %>% summarise(width = mean(Petal.Width), flowers = n())
    """
    frame = Frame.of(data, "summarise")
    result = regrouped(frame, summarised(frame, quoted_dots(dots), by), groups)
    if groups is None and result.groups and option("dplyr.summarise.inform", True):
        message(
            "`summarise()` has regrouped the output.\n"
            f"ℹ Summaries were computed grouped by {listed(frame.groups)}.\n"
            f"ℹ Output is grouped by {listed(result.groups)}.\n"
            'ℹ Use `summarise(.groups = "drop_last")` to silence this message.\n'
        )
    return result.value()


@builtin("reframe(.data, ..., .by = NULL)")
def reframe(data: Value, dots: LazyDots, by: Promise | None) -> List:
    """As summarise, but a group may give any number of rows."""
    frame = Frame.of(data, "reframe")
    mask = DataMask(frame, by)
    made: dict[str, list[Vector]] = {}
    for code in quoted_dots(dots):
        made |= _summarise_into(mask, code, any_size=True)
    sizes = [common_size(parts) for parts in zip(*made.values(), strict=True)]
    columns = mask.grouping.keys_at(np.repeat(np.arange(len(sizes)), sizes))
    for name, parts in made.items():
        columns[name] = concatenate([*map(recycled, parts, sizes, [name] * len(parts))])
    return frame.rebuilt(columns).grouped_by(()).value()


def _counting(frame: Frame, weight: Promise | None, name: str | None) -> Quoted:
    if name is None:
        name = "n"
        while name in frame.groups:
            name += "n"
        if name != "n":
            message(f"Storing counts in `{name}`, as `n` already present in input\n")
    if (code := optional(weight)) is None:
        return Quoted(Call(_COUNT), current().globals, name)
    return Quoted(Call("sum", [code.expr, box(True)], [None, "na.rm"]), code.env, name)


_COUNT = Builtin("n()", group_size)


def _largest_first(frame: Frame, name: str, sort: bool) -> Frame:
    return frame.take(sort_order([frame.columns[name]], True)) if sort else frame


def _like(result: Frame, original: Frame) -> Frame:
    """With the class and the grouping of the original."""
    return original.rebuilt(result.columns, result.size)


@builtin("count(x, ..., wt = NULL, sort = FALSE, name = NULL, .drop = TRUE)")
def count(
    x: Value, dots: LazyDots, wt: Promise | None, sort: bool, name: str | None, drop: bool
) -> List:
    """Count the rows with each value, or each combination of values.

    Example:
        count(mtcars, cyl, gear, sort = TRUE)
    """
    frame = Frame.of(x, "count")
    groups = grouped(frame, quoted_dots(dots), add=True)
    code = _counting(groups, wt, name)
    counts = summarised(groups._replace(keep_empty=frame.keep_empty or not drop), [code])
    return _largest_first(_like(counts, frame), code.label, sort).value()


@builtin("tally(x, wt = NULL, sort = FALSE, name = NULL)")
def tally(x: Value, wt: Promise | None, sort: bool, name: str | None) -> List:
    """Count the rows of each group.

    Example:
        by_cyl <- group_by(mtcars, cyl)
        tally(by_cyl)
        by_cyl %>% add_tally() %>% ungroup() %>% add_count(am, name = "same_am")
        reframe(by_cyl, ends = range(mpg))
        head(women) %>% rowwise() %>% mutate(larger = max(c_across(everything())))
    """
    frame = Frame.of(x, "tally")
    code = _counting(frame, wt, name)
    counts = regrouped(frame, summarised(frame, [code]), "drop_last")
    return _largest_first(counts, code.label, sort).value()


@builtin(
    *(f"{x}(x, ..., wt = NULL, sort = FALSE, name = NULL)" for x in ("add_count", "add_tally"))
)
def add_count(x: Value, dots: LazyDots, wt: Promise | None, sort: bool, name: str | None) -> List:
    """Add a column with the size of each row's group."""
    frame = Frame.of(x, "add_count")
    groups = grouped(frame, quoted_dots(dots), add=True)
    code = _counting(groups, wt, name)
    return _largest_first(_like(mutated(groups, [code])[0], frame), code.label, sort).value()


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


def pieces(frame: Frame, grouping: Grouping, names: Sequence[str]) -> list[Value]:
    table = Frame.new(frame.pick(names), frame.size)
    return [table.take(rows).value() for rows in grouping.rows]


@builtin("group_split(.tbl, ..., .keep = TRUE)")
def group_split(tbl: Value, dots: LazyDots, keep: bool) -> List:
    """A list with a table for each group."""
    frame = grouped(Frame.of(tbl, "group_split"), quoted_dots(dots), add=True)
    return List(pieces(frame, Grouping.of(frame), frame.names if keep else frame.ungrouped_names))


@builtin('nest_by(.data, ..., .key = "data")')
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


@builtin("group_map(.data, .f, ...)")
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


@builtin("group_walk(.data, .f, ...)")
def group_walk(data: Value, f: Value, dots: Dots) -> Invisible:
    """Call a function on each group's rows (.x) and keys (.y), for its effect.

    Example:
        mtcars %>% group_by(am) %>% group_walk(~ print(nrow(.x)))
    """
    group_map(data, f, dots)
    return Invisible(data)


@builtin("group_modify(.data, .f, ...)")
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
