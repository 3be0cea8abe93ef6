"""Choice data in long form: a row for each alternative of each case.

The column `idx` is itself a data frame, with the case first and the alternative last, so that it
follows the rows through any subsetting.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Character,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    closest,
    codes_of,
    is_frame,
    levels_of,
    make_factor,
    make_frame,
    ordering,
    require_memory,
    row_count,
    take_rows,
    unfactor,
    write_lines,
)

Columns = dict[str, Vector]
Shape = Literal["long", "wide"]

_MOST_IN_ONE_CASE = 20
_SHAPE = 'shape = c("long", "wide"), varying = NULL, sep = "."'


@builtin(
    "dfidx(data, idx = NULL, drop.index = TRUE, as.factor = NULL, pkg = NULL,"
    ' fancy.row.names = FALSE, subset = NULL, idnames = NULL, shape = c("long", "wide"),'
    ' choice = NULL, varying = NULL, sep = ".", opposite = NULL, levels = NULL, ranked = FALSE)',
    package="dfidx",
    ignore=["pkg"],
)
def dfidx(
    data: Value,
    idx: Vector | None,
    drop_index: bool,
    idnames: list[str] | None,
    shape: Shape,
    choice: str | None,
    varying: Vector | None,
    sep: str,
    opposite: list[str] | None,
    levels: list[str] | None,
) -> List:
    """Prepare a table of choices for `mlogit`.

    Long data have a row for each alternative, and `idx` names the columns for the case and the
    alternative. Wide data have a row for each case, and `varying` picks the columns such as
    price.A and price.B. `choice` names the column that says what was chosen.

    Example:
        wide <- data.frame(brand = c("A", "B"), price.A = c(2, 4), price.B = c(3, 3))
        dfidx(wide, shape = "wide", choice = "brand", varying = 2:3)
    """
    columns = _columns(data)
    keys = [as_character(part).tolist() for part in as_list(idx).tolist()] if idx else []
    if shape == "wide" or varying is not None:
        columns, index = _lengthened(columns, choice, varying, sep, keys[0] if keys else [])
    else:
        if not keys and levels is None:
            keys = [[name] for name in list(columns)[:2]]
        case, alternative = [*keys, [], []][:2]
        index = _long_index(columns, case, alternative, levels)
    if drop_index:
        columns = {name: x for name, x in columns.items() if all(name not in key for key in keys)}
    return _indexed(columns, _renamed(index, idnames) if idnames else index, choice, opposite)


@builtin(
    f"mlogit.data(data, choice = NULL, {_SHAPE}, alt.var = NULL, chid.var = NULL,"
    " alt.levels = NULL, id.var = NULL, group.var = NULL, opposite = NULL, drop.index = FALSE,"
    " ranked = FALSE, subset = NULL)"
)
def mlogit_data(
    data: Value,
    choice: str | None,
    shape: Shape,
    varying: Vector | None,
    sep: str,
    alt_var: str | None,
    chid_var: str | None,
    alt_levels: list[str] | None,
    id_var: str | None,
    opposite: list[str] | None,
    drop_index: bool,
) -> List:
    """The older way to prepare choices for `mlogit`; see `dfidx`.

    For long data, `chid.var` names the column for the case, and `alt.var` that for the alternative.
    """
    columns, case = _columns(data), [chid_var] if chid_var else []
    if shape == "wide" or varying is not None:
        shared = [name for name in columns if name not in _varying_names(columns, varying)]
        columns, index = _lengthened(columns, choice, varying, sep, case)
        case_column, alternative = index.values()
        columns = {**{n: columns[n] for n in shared}, "alt": alternative, **columns}
        columns[chid_var or "chid"] = case_column
    else:
        index = _long_index(columns, case, [alt_var] if alt_var else [], alt_levels)
        columns |= {name: x for name, x in index.items() if name not in columns}
    first, last = index.values()
    index = {"chid": first, **{name: _column(columns, name) for name in [id_var] if name}}
    if drop_index:
        columns = {n: x for n, x in columns.items() if n not in (chid_var, alt_var, "chid", "alt")}
    table = _indexed(columns, {**index, "alt": last}, choice, opposite)
    return table.with_class("dfidx_mlogit", "dfidx", "data.frame", "mlogit.data")


def index_of(data: Value) -> tuple[Vector, Integer]:
    """The case and the alternative of each row."""
    index = list(_columns(idx(data, None)).values())
    return index[0], as_factor(index[-1])


def was_chosen(column: Vector, name: str) -> Logical:
    """Of two values, such as no and yes or 0 and 1, the later marks the chosen row."""
    if isinstance(column, Logical):
        return column
    factor = as_factor(column)
    if len(levels_of(factor)) != 2:
        hint = (
            f"In long data, {name} must be TRUE or FALSE in each row. If it names the chosen"
            ' alternative, use dfidx(data, shape = "wide", choice = ..., varying = ...).'
        )
        raise RError("The choice variable must have exactly two modalities", hint=hint)
    return Logical.masked(codes_of(factor) == 1, factor.is_na())


@builtin("index.mlogit(x, n = NULL, ...)", "index.dfidx(x, n = NULL, ...)")
@builtin("idx(x, n = NULL, m = NULL)", package="dfidx")
def idx(x: Value, n: int | None) -> Value:
    """The case (`n = 1`) and the alternative (`n = 2`) of each row of choice data."""
    data = as_list(x).get("model") if x.inherits("mlogit") else x
    index = data.get("idx") if isinstance(data, List) else None
    if not isinstance(index, List) or not is_frame(index):
        raise RError("the data have no index of cases and alternatives", hint="Use dfidx() first.")
    return index if n is None else index.item(0 if n == 1 else len(index) - 1)


@builtin("print.dfidx(x, ..., n = 10L)", package="dfidx")
def print_dfidx(x: List, n: int) -> Invisible:
    """Show the first rows of choice data, and their index."""
    if x.get("idx") is None:
        call("print", x.with_class("data.frame"))
        return Invisible(x)
    total = row_count(x)
    shown = take_rows(x, np.arange(max(min(n, row_count(x)), 0)))
    if row_count(shown) < total:
        write_lines(["~~~~~~~", f" first {row_count(shown)} observations out of {total} ", "~" * 7])
    call("print", as_data_frame(shown))
    write_lines(["", "~~~ indexes ~~~~"])
    call("print", idx(shown, None))
    return Invisible(x)


@builtin("head.dfidx(x, n = 10L, ...)", package="dfidx")
def head(x: List, n: int) -> Invisible:
    """Show the first rows of choice data."""
    print_dfidx(x, n)
    return Invisible(call("head", x.with_class("data.frame"), n).with_class(*x.classes))


@builtin("as.data.frame.dfidx(x, ...)", package="dfidx")
def as_data_frame(x: List) -> List:
    """Choice data as a plain table, with the index as text."""
    plain = x.with_class("data.frame")
    return plain.updated({"idx": call("paste", *index_of(x), sep=":")}) if x.get("idx") else plain


@builtin("print.idx(x, ...)", package="dfidx")
def print_idx(x: List) -> Invisible:
    """Show an index, and which of its columns describe the case (1) and the alternative (2)."""
    call("print", x.with_class("data.frame"))
    write_lines([f"indexes:  {'1, ' * (len(x) - 1)}2 "])
    return Invisible(x)


def _columns(data: Value) -> Columns:
    if not is_frame(data):
        raise RError("the data must be a data frame", hint="Give the table's name without quotes.")
    return {name: x for name, x in as_list(data).items() if isinstance(x, Vector)}


def _column(columns: Mapping[str, Vector], name: str) -> Vector:
    if name not in columns:
        near = closest(name, list(columns))
        hint = f"The data have a column named '{near}'." if near else None
        raise RError(f"variable '{name}' does not exist", hint=hint)
    return columns[name]


def _long_index(
    columns: Columns, case: list[str], alternative: list[str], levels: list[str] | None
) -> Columns:
    """Where a column is not named, the rows must come in equal runs, one run for each case."""
    if len(alternative) > 1:
        raise Unsupported("rlike's dfidx does not take nests of alternatives")
    rows = np.arange(row_count(make_frame(columns)))
    if alternative:
        last = {alternative[0]: as_factor(_column(columns, alternative[0]))}
    elif levels:
        last = {"id2": make_factor(rows % len(levels), levels)}
    else:
        hint = 'Name the columns, as in dfidx(data, idx = c("person", "mode")).'
        raise RError("the alternatives are not known", hint=hint)
    if len(levels_of(*last.values())) == len(rows) > _MOST_IN_ONE_CASE:
        hint = 'With one row for each case, use dfidx(data, shape = "wide", choice =, varying =).'
        raise RError(f"every row has its own alternative in '{next(iter(last))}'", hint=hint)
    if case:
        return {**{name: _column(columns, name) for name in case}, **last}
    count = len(levels_of(*last.values()))
    if count == 0 or len(rows) % count:
        hint = f"{len(rows)} rows do not make sets of {count}. Name the column for the case."
        raise RError("the data must be balanced in order to use the levels argument", hint=hint)
    return {"id1": Integer(rows // count + 1), **last}


def _varying_names(columns: Columns, varying: Vector | None) -> list[str]:
    return as_list(call("[", make_frame(columns), varying)).names or [] if varying else []


def _lengthened(
    columns: Columns, choice: str | None, varying: Vector | None, sep: str, case: Sequence[str]
) -> tuple[Columns, Columns]:
    """Wide data with a row for each alternative, and the index of those rows."""
    names = _varying_names(columns, varying)
    parts = [_stem_and_alternative(name, sep) for name in names]
    if not parts and choice is None:
        raise RError("wide data need 'choice' or 'varying'")
    labels = Character([part[1] for part in parts]) if parts else _column(columns, choice or "")
    alternatives = levels_of(as_factor(labels))
    size = row_count(make_frame(columns))
    require_memory(size * len(alternatives) * len(columns))
    source, which = np.divmod(np.arange(size * len(alternatives)), len(alternatives))
    long = {name: take_rows(x, source) for name, x in columns.items() if name not in names}
    for stem in dict.fromkeys(stem for stem, _ in parts):
        pieces = [unfactor(_column(columns, f"{stem}{sep}{label}")) for label in alternatives]
        stacked = call("c", *pieces)
        assert isinstance(stacked, Vector)
        long[stem] = take_rows(stacked, which * size + source)
    alternative = make_factor(which, alternatives)
    if choice is not None:
        long[choice] = _matches(_column(long, choice), alternative, choice)
    first = {name: _column(long, name) for name in case} or {"id1": Integer(source + 1)}
    return long, {**first, "id2": alternative}


def _stem_and_alternative(name: str, sep: str) -> tuple[str, str]:
    stem = name.rstrip("0123456789")
    stem, _, label = name.rpartition(sep) if sep else (stem, "", name[len(stem) :])
    if not stem or not label:
        hint = f"'{name}' is among varying, whose names must be like price{sep}A. Check sep too."
        raise RError("failed to guess time-varying variables from their names", hint=hint)
    return stem, label


def _matches(chosen: Vector, alternative: Integer, name: str) -> Logical:
    known = levels_of(alternative)
    labels = as_character(unfactor(chosen))
    if unknown := sorted(set(labels.tolist()) - {None, *known}):
        hint = f"The varying columns are for {', '.join(known)}."
        raise RError(f"{name} has the value '{unknown[0]}', which is no alternative", hint=hint)
    return Logical.masked(labels.data == unfactor(alternative).data, labels.is_na())


def _renamed(index: Columns, names: list[str]) -> Columns:
    first, *middle, last = index
    new = [names[0] or first, *middle, names[1] if len(names) > 1 else last]
    return dict(zip(new, index.values(), strict=True))


def _indexed(
    columns: Columns, index: Columns, choice: str | None, opposite: list[str] | None
) -> List:
    changed: Columns = {
        name: Double(-as_double(_column(columns, name)).data) for name in opposite or []
    }
    if choice is not None:
        changed[choice] = was_chosen(_column(columns, choice), choice)
    case, *_, alternative = index.values()
    order = ordering([case, alternative])
    ordered, keys = (
        {n: take_rows(x, order) for n, x in t.items()} for t in (columns | changed, index)
    )
    nested = make_frame(keys).with_class("idx", "data.frame")
    return make_frame({**ordered, "idx": nested}).with_class("dfidx", "data.frame")
