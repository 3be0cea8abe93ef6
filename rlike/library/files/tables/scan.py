"""Reading fields without a table around them: `scan`, `count.fields` and `type.convert`."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO
from itertools import islice, takewhile

from rlike.display.text import count_of
from rlike.library.files.connections import input_of, skip_lines
from rlike.library.files.tables.cells import Cells, Notation
from rlike.library.files.tables.fields import Dialect, Row, as_one_line, split_rows
from rlike.runtime import builtin, current
from rlike.runtime.events import Message
from rlike.values import (
    NULL,
    Atomic,
    Character,
    Integer,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_factor,
    unfactor,
    warn,
)


@builtin(
    r"""scan(file = "", what = double(), nmax = -1L, n = -1L, sep = "", quote = "'\"", dec = ".","""
    ' skip = 0L, nlines = 0L, na.strings = "NA", flush = FALSE, fill = FALSE,'
    " strip.white = FALSE, quiet = FALSE, blank.lines.skip = TRUE, multi.line = TRUE,"
    ' comment.char = "", allowEscapes = FALSE, fileEncoding = "", encoding = "unknown", text,'
    " skipNul = FALSE)",
    package="base",
    ignore=["encoding"],
)
def scan(
    file: Promise,
    text: Value | None,
    what: Vector,
    nmax: int,
    n: int,
    sep: str,
    quote: str | None,
    dec: str,
    skip: int,
    nlines: int,
    na_strings: Character,
    flush: bool,
    fill: bool,
    strip_white: bool,
    quiet: bool,
    blank_lines_skip: bool,
    multi_line: bool,
    comment_char: str,
    file_encoding: str,
) -> Vector:
    """Read numbers from a file or from `text`. With what = "", read words instead.

    Example:
        scan(text = "3 4.5 6")
    """
    quote = "" if sep == "\n" else quote or ""
    dialect = Dialect(sep, quote, comment_char, strip_white, blank_lines_skip).checked()
    notation = Notation(na_strings.spelled(), dec).checked()
    if what is NULL or isinstance(what, List) and len(what) == 0:
        raise RError("invalid 'what' specified")
    width = len(what) if isinstance(what, List) else 1
    limit = nmax * width if nmax > 0 else n if n > 0 else None

    stream = input_of(file if text is None else None, text, file_encoding).reader()
    skip_lines(stream, skip)
    if not isinstance(stream, BytesIO):  # typed input ends at an empty line, or at the limit
        stream = BytesIO(b"".join(islice(takewhile(bytes.strip, stream), limit)))
    start = stream.tell()
    source = b"".join(islice(stream, nlines if nlines > 0 else None)).decode()
    if width == 1 and blank_lines_skip and not (limit or flush):
        source = as_one_line(source, dialect)
    rows = split_rows(source, dialect, skip + 1)
    fields: list[str] = []
    for row in _records(rows, width, flush=flush, fill=fill, multi_line=multi_line):
        fields += row.fields
        if limit is not None and len(fields) >= limit:
            stream.seek(start + len(source[: row.end].encode()))
            break
    fields = fields[:limit]

    count = -(-len(fields) // width)
    found = _typed(fields, what, notation)
    if not quiet:
        noun = "record" if isinstance(what, List) else "item"
        current().emit(Message(f"Read {count_of(count, noun)}\n"))
    return found


def _records(
    rows: Iterator[Row], width: int, *, flush: bool, fill: bool, multi_line: bool
) -> Iterator[Row]:
    for row in rows:
        fields = (row.fields[:width] if flush else row.fields) or [""]
        lacking = -len(fields) % width
        if lacking and not (fill or multi_line):
            raise RError(f"line {row.line} did not have {width} elements")
        yield Row(fields + [""] * lacking if fill else fields, row.line, row.end)


def _typed(fields: list[str], what: Vector, notation: Notation) -> Vector:
    if not isinstance(what, List):
        return Cells(fields).convert(what.kind, notation)
    width = len(what)
    if len(fields) % width:
        warn("number of items read is not a multiple of the number of columns")
        fields = fields + [""] * (-len(fields) % width)
    columns = [
        Cells(fields[i::width]).convert(kind.kind, notation) if isinstance(kind, Atomic) else NULL
        for i, kind in enumerate(what.tolist())
    ]
    return List(columns, what.keeping("names"))


@builtin(
    r"""count.fields(file, sep = "", quote = "\"'", skip = 0, blank.lines.skip = TRUE,"""
    ' comment.char = "#")',
)
def count_fields(
    file: Promise, sep: str, quote: str | None, skip: int, blank_lines_skip: bool, comment_char: str
) -> Vector:
    """How many fields each line of a file has, to find the one that does not fit."""
    dialect = Dialect(sep, quote or "", comment_char, False, blank_lines_skip).checked()
    stream = input_of(file, None).reader()
    skip_lines(stream, skip)
    counts: list[int | None] = []
    for row in split_rows(stream.read().decode(), dialect, tell=False):
        counts += [None] * "".join(row.fields).count("\n") + [len(row.fields)]
    return Integer.of(counts) if counts else NULL


@builtin(
    'type.convert(x, na.strings = "NA", as.is, dec = ".",'
    ' numerals = c("allow.loss", "warn.loss", "no.loss"), tryLogical = TRUE)',
    generic=True,
)
def type_convert(x: Vector, na_strings: Character, as_is: bool | None, dec: str) -> Vector:
    """Turn text into logicals or numbers where it all fits, as read.csv does.

    What stays text becomes a factor if as.is = FALSE.
    """
    if as_is is None:
        warn("'as.is' should be specified by the caller; using TRUE")
    return _converted(x, Notation(na_strings.spelled(), dec).checked(), as_is is not False)


def _converted(x: Vector, notation: Notation, as_is: bool) -> Vector:
    if isinstance(x, List):
        return x.like([_converted(item, notation, as_is) for item in x.tolist()], x.attrs)
    found = Cells(as_character(unfactor(x)).tolist()).guess(notation)
    if isinstance(found, Character) and not as_is:
        found = as_factor(found)
    return found.with_attrs({**found.attrs, **x.keeping("names", "dim", "dimnames")})
