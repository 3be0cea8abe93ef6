"""Making tibbles, and the ways in which they behave unlike plain data frames."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    MISSING,
    NULL,
    AutomaticRowNames,
    Call,
    Character,
    Environment,
    Integer,
    Invisible,
    LazyDots,
    List,
    Promise,
    RError,
    Subscripts,
    Value,
    Vector,
    as_list,
    as_text,
    builtin,
    call,
    closest,
    evaluate,
    has_automatic_row_names,
    is_frame,
    name_of,
    note,
    repaired_names,
    row_count,
    row_labels,
    row_names,
    warn,
    with_automatic_row_names,
)
from rlike_tidyverse.dplyr.columns import moved
from rlike_tidyverse.exporting import exported_by
from rlike_tidyverse.frames import (
    PLAIN,
    Columns,
    Frame,
    column_hint,
    group_names,
    stacked,
    unique_columns,
    unknown_column,
)
from rlike_tidyverse.masking import unpacked
from rlike_tidyverse.quoting import Quoted, label_of, quoted_dots
from rlike_tidyverse.selecting import chosen
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, recycled

PACKAGES = ("tibble", "dplyr", "tidyr")

NameRepair = Literal["check_unique", "unique", "minimal"]


def built(codes: list[Quoted], known: Columns | None = None, size: int = 1) -> Frame:
    """Each column can use those before it."""
    columns: Columns = {}
    for code in codes:
        scope = Environment.from_list(List.named({**(known or {}), **columns}), code.env)
        value = as_vector(evaluate(code.expr, scope), code.label)
        if value is NULL:
            continue
        rows = row_count(value)
        if rows != size and 1 not in (rows, size):
            raise RError(
                f"Tibble columns must have compatible sizes.\n• Size {size}: Existing data.\n"
                f"• Size {rows}: Column `{code.label}`.\nℹ Only values of size one are recycled."
            )
        size = rows if size == 1 else size
        pairs = [*columns.items(), *unpacked(code, value).items()]
        columns = unique_columns((name, recycled(x, size, name)) for name, x in pairs)
    return Frame.new(columns)


@exported_by(
    PACKAGES,
    *(f'{x}(..., .rows = NULL, .name_repair = "check_unique")' for x in ("tibble", "data_frame")),
)
def tibble(dots: LazyDots) -> List:
    """Make a data frame that prints briefly, and whose columns can use one another.

    Example:
        tibble(units = 1:3, revenue = units * 9.5)
    """
    return built(quoted_dots(dots)).value()


@exported_by(PACKAGES, "tribble(...)")
def tribble(dots: LazyDots) -> List:
    """Type a tibble row by row, after a header such as ~name, ~age.

    Example:
        d <- tribble(~item, ~price, "tea", 3, "jam", 4.5)
        d %>% add_row(item = "egg", price = 1) %>% tibble::add_column(stock = 1:3)
        tibble::enframe(tibble::deframe(d))
    """
    values = [code.value() for code in quoted_dots(dots)]
    names = [label_of(x.args[0]) for x in values if isinstance(x, Call) and x.name == "~"]
    cells = [as_vector(x, "...") for x in values[len(names) :]]
    if not names or len(cells) % len(names):
        raise RError(
            f"Data must be rectangular.\n• Found {len(names)} columns.\n• Found {len(cells)} cells."
        )
    columns = {name: cells[i :: len(names)] for i, name in enumerate(names)}
    return Frame.new({name: simplified(parts, name) for name, parts in columns.items()}).value()


def simplified(cells: list[Vector], name: str) -> Vector:
    if any(len(cell) != 1 or isinstance(cell, List) for cell in cells):
        return List(cells)
    return concatenate(cells, [name] * len(cells))


@exported_by(
    PACKAGES,
    *(
        f'{name}(x, ..., .name_repair = "check_unique", rownames = NULL)'
        for name in ("as_tibble", "as.tibble", "as_data_frame", "tbl_df")
    ),
)
def as_tibble(x: Vector, name_repair: NameRepair, rownames: Character | None) -> List:
    """Turn a data frame, matrix, list or table into a tibble. rownames = "name" keeps those.

    Example:
        as_tibble(mtcars, rownames = "car")
        tibble::is_tibble(tbl_df(as_data_frame(women)))  # the older names
    """
    if x.inherits("table"):
        table = Frame.of(call("as.data.frame", x, responseName="n", stringsAsFactors=False))
        return table.as_tibble().value()
    if rownames is not None and len(rownames) != 1:
        raise RError("`rownames` must be one name, or NA to keep them as row names.")
    if not isinstance(x, List):
        labels = x.names_vector
        plain = x.without("class") if x.dim else x
        x = as_list(call("as.data.frame", plain)) if x.dim else Frame.new({"value": x}).value()
        x = x.with_attr("row.names", labels) if labels and rownames else x
    pairs = [(name, as_vector(column, name)) for name, column in x.items()]
    if name_repair == "unique":
        names = repaired_names([name for name, _ in pairs])
        pairs = [(name, column) for name, (_, column) in zip(names, pairs, strict=True)]
    if rownames is not None and is_frame(x) and not rownames.has_na():
        pairs.insert(0, (rownames.data[0], Character(row_labels(x).data)))
    size = row_count(x) if is_frame(x) else common_size([column for _, column in pairs])
    columns = unique_columns((name, recycled(column, size, name)) for name, column in pairs)
    frame = Frame.new(columns, size if columns or is_frame(x) else 0)
    if rownames is not None and rownames.has_na():
        frame = frame._replace(labels=row_names(x))
    return frame.value()


@builtin("is_tibble(x)", "is.tibble(x)")
def is_tibble(x: Value) -> bool:
    """Whether something is a tibble."""
    return x.inherits("tbl_df")


@builtin("as.data.frame.tbl_df(x, row.names = NULL, optional = FALSE, ...)", ignore=["optional"])
def as_plain_frame(x: List, row_names_: Value | None) -> Value:
    """Turn a tibble into a plain data frame."""
    plain = x.with_attrs(x.keeping("names", "row.names")).with_class(*PLAIN)
    return plain if row_names_ is None else call("row.names<-", plain, row_names_)


@builtin("`[.tbl_df`(x, ..., drop = FALSE)")
def subset_tibble(x: List, dots: Subscripts, drop: bool) -> Value:
    """Take rows and columns. Unlike a data frame's, one column stays a table."""
    *rows, wanted = dots.values or [MISSING]
    for name in wanted.tolist() if isinstance(wanted, Character) else ():
        if name not in (x.names or ()):
            raise unknown_column(name, x.names or (), "subset")
    plain = as_plain_frame(x, None)
    part = call("[", plain, dots, drop=False) if rows else call("[", plain, dots)
    if not isinstance(part, List) or not is_frame(part):
        return part
    if drop and len(part) == 1:
        return part.item(0)
    classes = [name for name in x.classes if name != "spec_tbl_df"]
    if not set(group_names(x)) & set(part.names or ()):
        classes = [name for name in classes if name != "grouped_df"]
    own = {"names": part.attrs["names"], "row.names": AutomaticRowNames(row_count(part))}
    return part.with_attrs({**x.without("spec").attrs, **own}).with_class(*classes)


@builtin("`$.tbl_df`(x, name)")
def tibble_member(x: List, name: Promise) -> Value:
    """Take a column by its full name."""
    wanted = name_of(name.expr) or ""
    column = x.get(wanted)
    if column is None:
        warn(f"Unknown or uninitialised column: `{wanted}`.")
        if near := closest(wanted, x.names or ()):
            note(f"Did you mean '{near}'?")
    return column or NULL


def _with_first_column(data: Value, name: str, column: Vector, verb: str) -> List:
    frame = Frame.of(data, verb)
    columns = unique_columns([(name, column), *frame.columns.items()])
    return frame.with_columns(columns)._replace(labels=AutomaticRowNames(frame.size)).value()


@builtin('rownames_to_column(.data, var = "rowname")')
def rownames_to_column(data: Value, var: str) -> List:
    """Turn the row names into the first column.

    Example:
        d <- rownames_to_column(head(mtcars), "car")
        has_rownames(column_to_rownames(d, "car"))
        rowid_to_column(remove_rownames(head(mtcars)))
    """
    return _with_first_column(data, var, Character(row_labels(data).data), "rownames_to_column")


@builtin('rowid_to_column(.data, var = "rowid")')
def rowid_to_column(data: Value, var: str) -> List:
    """Add a first column that numbers the rows."""
    numbers = Integer(np.arange(1, row_count(data) + 1))
    return _with_first_column(data, var, numbers, "rowid_to_column")


@builtin('column_to_rownames(.data, var = "rowname")')
def column_to_rownames(data: Value, var: str) -> Value:
    """Turn a column into the row names, giving a plain data frame."""
    frame = Frame.of(data, "column_to_rownames")
    if isinstance(frame.labels, Character):
        raise RError("`.data` must be a data frame without row names.")
    if var not in frame.columns:
        raise RError(f"Can't find column `{var}` in `.data`.", hint=column_hint(var, frame.columns))
    rest = Frame.new(frame.pick(name for name in frame.columns if name != var), frame.size)
    return as_plain_frame(rest.value(), frame.columns[var])


@builtin("has_rownames(.data)")
def has_rownames(data: Value) -> bool:
    """Whether a data frame has row names of its own."""
    return is_frame(data) and not has_automatic_row_names(data)


@builtin("remove_rownames(.data)")
def remove_rownames(data: List) -> List:
    """Number the rows afresh."""
    return with_automatic_row_names(data)


@exported_by(PACKAGES[:2], "add_row(.data, ..., .before = NULL, .after = NULL)")
def add_row(data: Value, dots: LazyDots, before: int | None, after: int | None) -> List:
    """Add rows, at the end unless you say where."""
    frame, new = Frame.of(data, "add_row"), built(quoted_dots(dots))
    for name in new.columns.keys() - frame.columns.keys():
        raise RError("New rows can't add columns.", hint=column_hint(name, frame.columns))
    new = new if new.columns else Frame.new({}, 1)
    place = before - 1 if before is not None else frame.size if after is None else after
    added = np.arange(frame.size, frame.size + new.size)
    order = np.insert(np.arange(frame.size), min(max(place, 0), frame.size), added)
    return stacked([frame, new]).take(order).value()


@builtin('add_column(.data, ..., .before = NULL, .after = NULL, .name_repair = "check_unique")')
def add_column(data: Value, dots: LazyDots, before: Promise | None, after: Promise | None) -> List:
    """Add columns, at the right unless you say where."""
    frame = Frame.of(data, "add_column")
    new = built(quoted_dots(dots), size=frame.size).columns
    result = frame.with_columns(unique_columns([*frame.columns.items(), *new.items()]))
    places = chosen(frame.columns, before), chosen(frame.columns, after)
    return (moved(result, list(new), *places) if any(places) else result).value()


@builtin('enframe(x, name = "name", value = "value")')
def enframe(x: Vector, name: str | None, value: str) -> List:
    """Turn a named vector or list into a table of names and values."""
    labels = x.names_vector or Integer(np.arange(1, len(x) + 1))
    columns = {value: x.without("names")}
    return Frame.new(columns if name is None else {name: labels, **columns}).value()


@builtin("deframe(x)")
def deframe(x: Value) -> Vector:
    """Turn a table of names and values into a named vector."""
    columns = list(Frame.of(x, "deframe").columns.values())
    if not columns:
        raise RError("`x` must be a one- or two-column data frame in `deframe()`.")
    return columns[1].with_names(as_text(columns[0]).bare()) if columns[1:] else columns[0]


@builtin("view(x, title = NULL)", ignore=["title"])
def view(x: Promise) -> Invisible:
    """Look through a table, as View does.

    Example:
        if (interactive()) view(iris)
    """
    call("View", x)
    return Invisible(x.value())
