"""Between wide and long tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    Character,
    Context,
    Environment,
    Integer,
    LazyDots,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    compile_pattern,
    current,
    levels_of,
    make_factor,
    ordering,
    unfactor,
    warn,
)
from rlike_tidyverse.dplyr.aggregates import for_all_groups
from rlike_tidyverse.frames import Columns, Frame, unique_columns
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.masking import DataMask
from rlike_tidyverse.quoting import Quoted, as_mapper, column_name, interpolated, optional
from rlike_tidyverse.selecting import chosen, chosen_one
from rlike_tidyverse.tidyr.separating import as_columns, captured, converted, split_texts
from rlike_tidyverse.vectors import (
    are_compatible,
    as_vector,
    concatenate,
    in_type_of,
    missing_cells,
    overlaid,
    sort_order,
    take,
)

_VALUE = ".value"


def _setting(given: Value | None, name: str) -> Value | None:
    """An argument that is one value for all columns, or a list with one for some."""
    return given.get(name) if isinstance(given, List) else given


def _transformed(x: Vector, name: str, transform: Value | None) -> Vector:
    function = _setting(transform, name)
    return x if function is None else as_vector(call(as_mapper(function), x), name)


def _name_parts(
    names: list[str], targets: Character, sep: Vector | None, pattern: str | None
) -> Columns:
    if pattern is not None:
        return as_columns(captured(names, pattern, len(targets)), targets)
    if sep is None and len(targets) > 1:
        raise RError("Must supply one of `names_sep` or `names_pattern` with several `names_to`.")
    return as_columns([[x] for x in names] if sep is None else split_texts(names, sep), targets)


@builtin(
    'pivot_longer(data, cols, cols_vary = "fastest", names_to = "name", names_prefix = NULL,'
    " names_sep = NULL, names_pattern = NULL, names_transform = NULL,"
    ' values_to = "value", values_drop_na = FALSE, values_transform = NULL)'
)
def pivot_longer(
    data: Value,
    cols: Promise,
    cols_vary: Literal["fastest", "slowest"],
    names_to: Character,
    names_prefix: str | None,
    names_sep: Vector | None,
    names_pattern: str | None,
    names_transform: Value | None,
    values_to: str,
    values_drop_na: bool,
    values_transform: Value | None,
) -> List:
    """Stack the columns `cols`: their names go into `names_to`, and their cells into `values_to`.

    Example:
        wide <- tibble(store = c("North", "South"), Q1 = c(12, 9), Q2 = c(13, 10))
        long <- pivot_longer(wide, Q1:Q2, names_to = "quarter", values_to = "units")
        pivot_wider(long, names_from = quarter, values_from = units)
    """
    frame = Frame.of(data, "pivot_longer").as_tibble()
    names = chosen(frame.columns, cols)
    if not names:
        raise RError("`cols` must select at least one column.")
    prefix = compile_pattern(f"^(?:{names_prefix or ''})")
    stems = [prefix.sub("", name) for name in names]
    parts = _name_parts(stems, names_to, names_sep, names_pattern)
    targets = parts.pop(_VALUE, Character([values_to] * len(names))).data
    slots = Grouping.by(Frame.new(parts, len(names)), list(parts))
    if _VALUE not in names_to.tolist():
        slots = Grouping(np.arange(len(names)), len(names), parts)
    rows, slot = np.indices((frame.size, slots.count)).reshape(
        2, -1, order="F" if cols_vary == "slowest" else "C"
    )
    values: Columns = {}
    for target in dict.fromkeys(targets):
        own = np.flatnonzero(targets == target)
        sources = [names[i] for i in own]
        pile = [_transformed(frame.columns[name], target, values_transform) for name in sources]
        place = np.full(slots.count, -1)
        place[slots.codes[own]] = np.arange(len(own))
        cells = np.where(place[slot] < 0, -1, place[slot] * frame.size + rows)
        values[target] = take(concatenate(pile, sources), cells)
    kept = [(name, take(x, rows)) for name, x in frame.columns.items() if name not in names]
    keys = [(k, take(_transformed(x, k, names_transform), slot)) for k, x in slots.keys.items()]
    result = frame.rebuilt(unique_columns([*kept, *keys, *values.items()]))
    if values_drop_na:
        empty = np.logical_and.reduce([missing_cells(x) for x in values.values()])
        result = result.take(np.flatnonzero(~empty))
    return result.value()


class Cells:
    """Where each row of a long table lands in a wide one."""

    def __init__(self, down: Grouping, across: Grouping) -> None:
        self.shape = across.count, down.count
        self.codes = across.codes * down.count + down.codes
        self.source = np.full(across.count * down.count, -1)
        self.source[self.codes] = np.arange(len(self.codes))
        self.has_repeats = np.count_nonzero(self.source >= 0) < len(self.codes)

    def columns(self, x: Vector, fill: Value | None, function: Value | None) -> list[Vector]:
        """The wide columns. `function` reduces the values that share a cell."""
        source = self.source
        if function is not None:
            filled = source >= 0
            source = np.where(filled, np.cumsum(filled) - 1, -1)
            x = _summed_up(x, source[self.codes], as_mapper(function))
        cells = take(x, source)
        if fill is not None and (source < 0).any():
            cells = filled_in(cells, source < 0, as_vector(fill, "fill"))
        return [take(cells, rows) for rows in np.arange(len(source)).reshape(self.shape)]


def _summed_up(x: Vector, cells: Array, function: Value) -> Vector:
    """The function's value for each cell, in order of their numbers."""
    mask = DataMask(Frame.new({"value": x, ".cell": Integer(cells)})._replace(groups=(".cell",)))
    code = Quoted(Call(function, [Symbol("value")]), current().globals)
    if (whole := for_all_groups(code, mask)) is not None:
        return whole
    results = [as_vector(call(function, part), "values_fn") for part in mask.grouping.split(x)]
    if any(len(result) != 1 for result in results):
        raise RError("The summary function must give a single value for each cell.")
    return concatenate([result.without("names") for result in results])


def filled_in(x: Vector, gaps: Array, fill: Vector) -> Vector:
    return overlaid(x, np.flatnonzero(gaps), in_type_of(x, fill), ["values", "fill"])


def key_labels(keys: Columns, sep: str) -> list[str]:
    texts = [as_text(x).spelled() for x in keys.values()]
    return [sep.join(parts) for parts in zip(*texts, strict=True)]


@builtin(
    'pivot_wider(data, id_cols = NULL, names_from = name, names_prefix = "", names_sep = "_",'
    ' names_glue = NULL, names_sort = FALSE, names_vary = "fastest", values_from = value,'
    " values_fill = NULL, values_fn = NULL, id_expand = FALSE, names_expand = FALSE)"
)
def pivot_wider(
    data: Value,
    id_cols: Promise | None,
    names_from: Promise,
    names_prefix: str,
    names_sep: str,
    names_glue: str | None,
    names_sort: bool,
    names_vary: Literal["fastest", "slowest"],
    values_from: Promise,
    values_fill: Value | None,
    values_fn: Value | None,
    id_expand: bool,
    names_expand: bool,
    context: Context,
) -> List:
    """Make a column for each value of `names_from`, with its cells from `values_from`.

    `values_fill` goes in the cells that have no row, and `values_fn` sums up those with several.
    `id_expand` and `names_expand` add rows and columns for the combinations that do not occur.
    """
    frame = Frame.of(data, "pivot_wider").as_tibble()
    keys, sources = chosen(frame.columns, names_from), chosen(frame.columns, values_from)
    others = frame.pick(name for name in frame.columns if name not in keys + sources)
    ids = chosen(others, id_cols) if optional(id_cols) else list(others)
    down = Grouping.crossed(frame, ids) if id_expand else Grouping.by(frame, ids)
    across = (
        Grouping.crossed(frame, keys)
        if names_expand
        else Grouping.by(frame, keys, sort_order if names_sort else None)
    )
    cells, labels = Cells(down, across), key_labels(across.keys, names_sep)
    blocks = []
    for source in sources:
        function, fill = _setting(values_fn, source), _setting(values_fill, source)
        if function is None and cells.has_repeats:
            warn(
                f"Values from `{source}` are not uniquely identified; output will contain"
                " list-cols.\n• Use `values_fn = {summary_fun}` to summarise duplicates."
            )
            function, fill = Character(["list"]), None
        names = [f"{source}{names_sep}" * (len(sources) > 1) + names_prefix + x for x in labels]
        if names_glue is not None:
            known = List.named({**across.keys, _VALUE: source})
            names = interpolated(names_glue, Environment.from_list(known, context.env)).tolist()
        blocks.append(
            list(zip(names, cells.columns(frame.columns[source], fill, function), strict=False))
        )
    ordered = zip(*blocks, strict=True) if names_vary == "slowest" else blocks
    wide = [pair for block in ordered for pair in block]
    return frame.rebuilt(unique_columns([*down.keys.items(), *wide]), down.count).value()


def piled(frame: Frame, ids: Sequence[str], names: Sequence[str], key: str, value: str) -> Frame:
    """The columns one under another, with a factor for their names. Any types may mix."""
    parts = [frame.columns[name] for name in names]
    if len({(*x.classes, *levels_of(x)) for x in parts}) > 1:
        warn("attributes are not identical across measure variables; they will be dropped")
    parts = [unfactor(x) for x in parts]
    alike = all(are_compatible(parts[0], x) for x in parts)
    pile = concatenate(parts) if alike else as_vector(call("c", *(x.bare() for x in parts)), value)
    which, rows = np.indices((len(names), frame.size)).reshape(2, -1)
    kept = {name: take(frame.columns[name], rows) for name in ids}
    return frame.rebuilt({**kept, key: make_factor(which, names), value: pile.without("names")})


def without_gaps(frame: Frame, name: str) -> Frame:
    """Base R's subsetting, so a plain data frame keeps its row numbers."""
    rows = np.flatnonzero(~frame.columns[name].is_na())
    if "tbl_df" in frame.classes or len(rows) == frame.size:
        return frame.take(rows)
    return frame.take(rows)._replace(labels=Integer(rows + 1))


@builtin(
    'gather(data, key = "key", value = "value", ..., na.rm = FALSE, convert = FALSE,'
    " factor_key = FALSE)"
)
def gather(
    data: Value,
    key: Promise,
    value: Promise,
    dots: LazyDots,
    na_rm: bool,
    convert: bool,
    factor_key: bool,
) -> List:
    """The older form of pivot_longer: stack columns into a `key` and a `value`.

    Example:
        long <- gather(tibble(id = 1:2, a = 3:4, b = 5:6), key, value, -id)
        spread(long, key, value)
    """
    frame, key_name, value_name = Frame.of(data, "gather"), column_name(key), column_name(value)
    names = chosen(frame.columns, dots) if dots.promises else frame.names
    ids = [name for name in frame.columns if name not in names]
    long = piled(frame, ids, names, key_name, value_name)
    keys = long.columns[key_name] if factor_key else unfactor(long.columns[key_name])
    long = long.with_columns({**long.columns, key_name: converted(keys) if convert else keys})
    return (without_gaps(long, value_name) if na_rm else long).value()


@builtin("spread(data, key, value, fill = NA, convert = FALSE, drop = TRUE, sep = NULL)")
def spread(
    data: Value, key: Promise, value: Promise, fill: Vector, convert: bool, sep: str | None
) -> List:
    """The older form of pivot_wider: make a column for each `key`, holding its `value`."""
    frame = Frame.of(data, "spread")
    key_name, source = chosen_one(frame.columns, key), chosen_one(frame.columns, value)
    ids = [name for name in frame.columns if name not in (key_name, source)]
    down, across = Grouping.by(frame, ids, ordering), Grouping.by(frame, [key_name], ordering)
    cells = Cells(down, across)
    if cells.has_repeats:
        raise RError(
            "Each row of output must be identified by a unique combination of keys.",
            hint="Several rows belong in one cell. Summarise them first.",
        )
    columns = cells.columns(frame.columns[source], None, None)
    if not fill.has_na():
        columns = [overlaid(x, np.flatnonzero(x.is_na()), fill, [source, "fill"]) for x in columns]
    labels = as_text(across.keys[key_name]).tolist()
    names = [f"{key_name}{sep}{x or 'NA'}" if sep is not None else x or "<NA>" for x in labels]
    wide = zip(names, map(converted, columns) if convert else columns, strict=True)
    return frame.rebuilt(unique_columns([*down.keys.items(), *wide]), down.count).value()
