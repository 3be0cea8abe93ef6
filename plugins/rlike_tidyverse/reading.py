"""readr's read_csv and write_csv, on the same reader as read.csv."""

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
    Invisible,
    List,
    Logical,
    Notation,
    Promise,
    RError,
    Search,
    Shape,
    Value,
    Vector,
    as_character,
    as_list,
    as_text,
    builtin,
    call,
    escape,
    file_argument,
    input_of,
    is_frame,
    message,
    note,
    note_numbers_as_text,
    number_text,
    option,
    read_cells,
    repaired_names,
    warn,
    write_text,
)
from rlike_tidyverse.frames import TIBBLE, Columns, Frame
from rlike_tidyverse.parsing import (
    as_collector,
    collector,
    decimal_mark,
    guessed,
    kind_of,
    parsed,
    specification,
)
from rlike_tidyverse.pillars import cut
from rlike_tidyverse.quoting import optional
from rlike_tidyverse.selecting import select

R_PACKAGE = "readr"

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
        given = List.of("".join(given.tolist()))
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


def _typed(
    name: str, cells: Cells | Double, column_type: List, notation: Notation
) -> tuple[Vector, List]:
    if isinstance(cells, Double):
        return cells, collector("double")
    if kind_of(column_type) == "guess":
        column_type = collector(guessed(cells, notation))
        present = cells.present(notation)
        if kind_of(column_type) == "character":
            note_numbers_as_text(name, present, notation, "na")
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
        return input_of(None, Character([text.strip("\n") for text in as_text(value).tolist()]))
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
        dialect = Dialect((delim or [sep])[0], quote, comment, trim_ws, skip_empty_rows).checked()
        header = isinstance(col_names, Logical) and bool(col_names.is_true().all())
        given = col_names.tolist() if isinstance(col_names, Character) else []
        nrows = int(n_max) if math.isfinite(n_max) else -1
        shape = Shape(header, nrows=nrows, name_count=len(given), as_text=col_types is not None)
        search = Search(not delim, header and not context.supplied("skip"), locale is None)
        encoding = locale.field("encoding", Character).data[0] if locale else ""
        notation = Notation(na, decimal_mark(locale) or dec)
        grid, found, notation = read_cells(
            _source(file, encoding), skip, dialect, notation, shape, search
        )
        if found != dialect.sep and not first:
            note(
                f"This file separates its columns with {escape(found, chr(34))}, and rlike read it"
                f" so. R's {name}() would garble it; use read_delim()."
            )
        count = len(grid.columns)
        numbered = [f"X{i + 1}" for i in range(count)]
        names = [""] * (count - len(grid.header)) + grid.header if grid.header else numbered
        names = repaired_names([*given, *names[len(given) :]][:count])
        columns: Columns = {}
        types = dict(zip(names, _declared_types(col_types, names), strict=True))
        for label, cells in zip(names, grid.columns, strict=True):
            if kind_of(types[label]) != "skip":
                columns[label], types[label] = _typed(label, cells, types[label], notation)
        frame = _fresh_table(columns, types, col_select)
        usual = col_types is None and option("readr.show_col_types", True)
        if usual if show_col_types is None else show_col_types:
            message("\n".join(_report(frame, types, found)) + "\n")
        return (frame.take(np.arange(0)) if nrows == 0 else frame).value()


def _fresh_table(columns: Columns, types: dict[str, List], wanted: Promise | None) -> Frame:
    if choice := optional(wanted):
        return Frame.new({new: columns[old] for old, new in select(columns, [choice]).items()})
    extras = {"spec": specification(list(types.items()), collector("guess"))}
    return Frame.new(columns)._replace(classes=("spec_tbl_df", *TIBBLE), extras=extras)


_declare_reader("read_csv", "", ",", ".")
_declare_reader("read_csv2", "", ";", ",")
_declare_reader("read_tsv", "", "\t", ".")
_declare_reader("read_delim", "delim = NULL, ", ",", ".")


def _number(number: float) -> str:
    """The fewest digits that read back as the same number."""
    if not math.isfinite(number):
        return number_text(number)
    if number == 0 or 1e-3 <= abs(number) < 1e15:
        return np.format_float_positional(number, trim="-")
    return np.format_float_scientific(number, trim="-", exp_digits=1).replace("+", "")


def _fields(x: Vector, sep: str, na: str) -> list[str]:
    if x.inherits("POSIXct"):
        texts = as_text(call("format", x, "%Y-%m-%dT%H:%M:%SZ", tz="UTC")).tolist()
    elif isinstance(x, Double) and not x.classes:
        texts = [_number(number).replace(".", "," if sep == ";" else ".") for number in x.tolist()]
    else:
        texts = as_text(x).tolist()
    special = re.compile(f'["\n\r{re.escape(sep)}]')
    return [
        na if missing else '"' + text.replace('"', '""') + '"' if special.search(text) else text
        for text, missing in zip(texts, x.is_na().tolist(), strict=True)
    ]


def _delimited(x: Value, sep: str, na: str, header: bool) -> str:
    if not is_frame(x):
        raise RError("is.data.frame(x) is not TRUE", hint="The table comes first, then the file.")
    frame = Frame.of(x)
    rows = zip(*(_fields(column, sep, na) for column in frame.columns.values()), strict=True)
    names = [_fields(Character(frame.names), sep, na)] * header
    return "".join(sep.join(row) + "\n" for row in [*names, *rows])


def _declare_writer(name: str, sep: str, mark: str = "") -> None:
    doc = "Save a table as a delimited file, without row names."

    @builtin(f'{name}(x, file, na = "NA", append = FALSE, col_names = !append, path)', doc=doc)
    def write(
        x: Value, file: Value | None, na: str, append: bool, col_names: bool, path: Value | None
    ) -> Invisible:
        text = mark * (not append) + _delimited(x, sep, na, col_names)
        write_text(text, file or path or NULL, append)
        return Invisible(x)


_declare_writer("write_csv", ",")
_declare_writer("write_csv2", ";")
_declare_writer("write_tsv", "\t")
_declare_writer("write_excel_csv", ",", "\ufeff")


@builtin("read_lines(file, skip = 0, n_max = Inf)")
def read_lines(file: Promise, skip: int, n_max: float) -> Character:
    """Read a text file, a string for each line.

    Example:
        file <- tempfile()
        write_lines(c("one", "two"), file)
        read_lines(file, skip = 1)
    """
    lines = as_text(call("readLines", file_argument(file), warn=False)).data[max(skip, 0) :]
    return Character(lines[: int(n_max)] if 0 <= n_max < math.inf else lines)


@builtin(r'write_lines(x, file, sep = "\n", na = "NA", append = FALSE)')
def save_lines(x: Vector, file: Value, sep: str, na: str, append: bool) -> Invisible:
    """Save text to a file, a line for each string."""
    write_text("".join((na if t is None else t) + sep for t in as_text(x).tolist()), file, append)
    return Invisible(x)


@builtin("write_rds(x, file)")
def write_rds(x: Value, file: Value) -> Invisible:
    """Save one object to a file.

    Example:
        file <- tempfile()
        write_rds(women, file)
        read_rds(file)
    """
    call("saveRDS", x, file)
    return Invisible(x)


@builtin("read_rds(file)")
def read_rds(file: Promise) -> Value:
    """Read the object that write_rds or saveRDS saved."""
    return call("readRDS", file_argument(file))


@builtin('format_csv(x, na = "NA", col_names = TRUE)')
def format_csv(x: Value, na: str, col_names: bool) -> str:
    """The text that write_csv would write.

    Example:
        cat(format_csv(head(women)))
        file <- tempfile()
        write_csv(women, file)
        write_csv2(women, file)
        write_tsv(women, file)
        write_excel_csv(women, file)
    """
    return _delimited(x, ",", na, col_names)
