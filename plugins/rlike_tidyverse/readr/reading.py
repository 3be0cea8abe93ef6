"""`read_csv` and its kin, on the same reader as read.csv."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

import numpy as np

from rlike.plugin.api import (
    NULL,
    Cells,
    Character,
    Connection,
    Context,
    Dialect,
    Double,
    List,
    Logical,
    Notation,
    Promise,
    Search,
    Shape,
    Value,
    Vector,
    as_character,
    as_list,
    as_text,
    builtin,
    escape,
    file_argument,
    input_of,
    message,
    note,
    note_numbers_as_text,
    note_spellings,
    note_table,
    option,
    read_cells,
    repaired_names,
    warn,
)
from rlike_tidyverse.frames import TIBBLE, Columns, Frame
from rlike_tidyverse.quoting import optional
from rlike_tidyverse.readr.parsing import (
    as_collector,
    collector,
    decimal_mark,
    guessed,
    kind_of,
    parsed,
    specification,
    trimmed,
)
from rlike_tidyverse.selecting import select
from rlike_tidyverse.tibble.pillars import cut

_SHORT_TYPES = {
    "character": "chr",
    "double": "dbl",
    "number": "num",
    "logical": "lgl",
    "datetime": "dttm",
    "date": "date",
}
_READ_CSV = """Read a delimited file into a tibble, keeping the columns' names as they are.

    `col_types` sets types, as cols(id = col_character()) or a letter each; `na` lists the ways in
    which the file writes a missing value; `skip` passes over lines; `n_max` limits the rows.

    Example:
        read_csv(I("name,age\\nAna,31\\nBo,"), show_col_types = FALSE)
    """


def _declared_types(given: Value | None, names: list[str]) -> list[List]:
    if given is None:
        return [collector("guess")] * len(names)
    if isinstance(given, Character) and given.names is None:
        given = List.of("".join(given.spelled()))
    if not given.inherits("col_spec"):
        items = as_list(given)
        others = [(name, x) for name, x in items.items() if name != ".default"]
        given = specification(others, items.get(".default") or collector("guess"))
    types, default = as_list(given).field("cols", List), as_list(given).field("default", List)
    labels = [label or name for (label, _), name in zip(types.items(), names, strict=False)]
    if absent := [label for label in labels if label not in names]:
        warn(f"The following named parsers don't match the column names: {', '.join(absent)}")
    by_name = dict(zip(labels, types.tolist(), strict=False))
    return [as_collector(by_name.get(name, default)) for name in names]


def _lacks_text(cells: Cells | Double, column_type: List) -> bool:
    """Whether a column was taken for numbers, which is far quicker, but is declared otherwise."""
    return isinstance(cells, Double) and kind_of(column_type) not in ("guess", "double", "skip")


def _typed(
    name: str, cells: Cells | Double, column_type: List, notation: Notation
) -> tuple[Vector, List]:
    if isinstance(cells, Double):
        return cells, collector("double")
    if kind_of(column_type) == "guess":
        column_type = collector(guessed(cells, notation))
        if kind_of(column_type) == "character":
            present = cells.present(notation)
            if not note_numbers_as_text(name, present, notation, "na"):
                note_spellings(name, present)
    return parsed(name, cells, column_type, notation), column_type


def _report(frame: Frame, types: dict[str, List], sep: str) -> Iterator[str]:
    yield f"Rows: {frame.size} Columns: {len(frame.columns)}"
    yield "── Column specification ".ljust(80, "─")
    yield f"Delimiter: {escape(sep, chr(34))}"
    by_kind = {
        short: [name for name in types if kind_of(types[name]) == kind]
        for kind, short in _SHORT_TYPES.items()
    }
    for short, names in by_kind.items():
        if names:
            yield cut(f"{short} ({len(names)}): {', '.join(names)}", 80)
    yield "\nℹ Use `spec()` to retrieve the full column specification for this data."
    yield "ℹ Specify the column types or set `show_col_types = FALSE` to quiet this message."


def _is_table_text(text: str) -> bool:
    """A Windows path typed with single backslashes may hold a line break too."""
    return "\n" in text and not re.match(r"[A-Za-z]:", text) and not text.endswith(".csv")


def _source(file: Promise, encoding: str) -> Connection:
    value = file_argument(file)
    is_text = isinstance(value, Character) and any(map(_is_table_text, filter(None, value.data)))
    if value.inherits("AsIs") or is_text:
        return input_of(None, Character([text.strip("\n") for text in as_text(value).spelled()]))
    return input_of(file, None, encoding)


def _declare_reader(name: str, first: str, sep: str, dec: str) -> None:
    @builtin(
        f"{name}(file, {first}col_names = TRUE, col_types = NULL, col_select = NULL,"
        r' locale = NULL, na = c("", "NA"), quote = "\"", comment = "", trim_ws = TRUE, skip = 0,'
        ' n_max = Inf, guess_max = 1000, name_repair = "unique", progress = FALSE,'
        " show_col_types = NULL, skip_empty_rows = TRUE, lazy = FALSE)",
        ignore=["delim", "guess_max", "progress", "lazy"],
        doc=_READ_CSV,
    )
    def read(
        context: Context,
        file: Promise,
        col_names: Vector,
        col_types: Value | None,
        col_select: Promise | None,
        locale: List | None,
        na: list[str],
        quote: str,
        comment: str,
        trim_ws: bool,
        skip: int,
        n_max: float,
        show_col_types: bool | None,
        skip_empty_rows: bool,
    ) -> List:
        delim = as_character(first and context.given("delim") or NULL).tolist()
        dialect = Dialect((delim or [sep])[0], quote, comment, False, skip_empty_rows).checked()
        header = isinstance(col_names, Logical) and bool(col_names.is_true().all())
        given = col_names.spelled() if isinstance(col_names, Character) else []
        nrows = int(n_max) if math.isfinite(n_max) else -1
        is_read_once = col_types is not None and not isinstance(file_argument(file), Character)
        shape = Shape(header, nrows=nrows, name_count=len(given), as_text=is_read_once)
        search = Search(not delim, header and not context.supplied("skip"), locale is None)
        encoding = locale.field("encoding", Character).data[0] if locale else ""
        asked = Notation(na, decimal_mark(locale) or dec)
        grid, found, notation = read_cells(
            _source(file, encoding), skip, dialect, asked, shape, search
        )
        if found != dialect.sep and not first:
            note(
                f"This file separates its columns with {escape(found, chr(34))}, and rlike read it"
                f" so. R's {name}() would garble it; use read_delim()."
            )
        names = _column_names(given, grid.header, len(grid.columns))
        columns: Columns = {}
        types = dict(zip(names, _declared_types(col_types, names), strict=True))
        if any(map(_lacks_text, grid.columns, types.values())):
            shape = shape._replace(as_text=True)
            grid, *_ = read_cells(_source(file, encoding), skip, dialect, asked, shape, search)
        for label, cells in zip(names, grid.columns, strict=True):
            if kind_of(types[label]) != "skip":
                tidy = trimmed(cells) if trim_ws and isinstance(cells, Cells) else cells
                columns[label], types[label] = _typed(label, tidy, types[label], notation)
        frame = _fresh_table(columns, types, col_select)
        note_table(frame.value())
        usual = col_types is None and option("readr.show_col_types", True)
        if usual if show_col_types is None else show_col_types:
            message("\n".join(_report(frame, types, found)) + "\n")
        return (frame.take(np.arange(0)) if nrows == 0 else frame).value()


def _column_names(given: list[str], header: list[str] | None, count: int) -> list[str]:
    """A header that is one short has no name for the first column."""
    names = [""] * (count - len(header)) + header if header else [f"X{i + 1}" for i in range(count)]
    return repaired_names([*given, *names[len(given) :]][:count])


def _fresh_table(columns: Columns, types: dict[str, List], wanted: Promise | None) -> Frame:
    if choice := optional(wanted):
        return Frame.new({new: columns[old] for old, new in select(columns, [choice]).items()})
    extras = {"spec": specification(list(types.items()), collector("guess"))}
    return Frame.new(columns)._replace(classes=("spec_tbl_df", *TIBBLE), extras=extras)


_declare_reader("read_csv", "", ",", ".")
_declare_reader("read_csv2", "", ";", ",")
_declare_reader("read_tsv", "", "\t", ".")
_declare_reader("read_delim", "delim = NULL, ", ",", ".")
