"""readr's column types: guessing them, and reading text as them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Cells,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Notation,
    RError,
    Value,
    Vector,
    as_character,
    as_list,
    backquote,
    builtin,
    call,
    each_string,
    group,
    warn,
    write_lines,
)
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.lubridate.calendar import dates_at, times_at
from rlike_tidyverse.lubridate.reading import YEAR_FIRST, read_in_orders
from rlike_tidyverse.vectors import as_vector, take

LETTERS = {
    "c": "character",
    "i": "integer",
    "n": "number",
    "d": "double",
    "l": "logical",
    "f": "factor",
    "D": "date",
    "T": "datetime",
    "?": "guess",
    "_": "skip",
    "-": "skip",
}
_TRUTHS = {
    **dict.fromkeys(["T", "TRUE", "True", "true"], True),
    **dict.fromkeys(["F", "FALSE", "False", "false"], False),
}
_DATE = r"\d{4}[-/]\d\d[-/]\d\d"
_GUESSES = {
    "date": _DATE,
    "datetime": rf"{_DATE}(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?",
}
_PADDED_CODE = re.compile(r"(?m)^0\d")
_NUMBER = re.compile(r"-?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_PLAIN_NUMBERS = re.compile(r"[-+.0-9eE]*")
_THOUSANDS = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
_OTHER_MARKS = str.maketrans(".,", ",.")


def collector(kind: str, **settings: Value | str | None) -> List:
    return List.named(settings).with_class(f"collector_{kind}", "collector")


def as_collector(value: Value) -> List:
    if isinstance(value, List) and value.inherits("collector"):
        return value
    word = value.data[0] if isinstance(value, Character) and len(value) == 1 else None
    if word not in LETTERS and word not in LETTERS.values():
        raise RError(
            f"Unknown shortcut: {word}", hint='Column types are letters such as "c" or "d".'
        )
    return collector(LETTERS.get(str(word), str(word)))


def kind_of(column_type: Value) -> str:
    return column_type.classes[0].removeprefix("collector_")


def _with_point(text: str, notation: Notation) -> str:
    return text if notation.dec == "." else text.translate(_OTHER_MARKS)


def guessed(cells: Cells, notation: Notation) -> str:
    gaps = notation.na_strings
    known = [text for text in cells.texts if text and text not in gaps]
    if all(map(_TRUTHS.__contains__, known)):
        return "logical"
    if _are_doubles(known, notation):
        kind = "double"
    elif all(re.fullmatch(_THOUSANDS, _with_point(text, notation)) for text in known):
        kind = "number"
    else:
        fitting = (
            kind for kind, form in _GUESSES.items() if all(map(re.compile(form).fullmatch, known))
        )
        return next(fitting, "character")
    return "character" if _PADDED_CODE.search("\n".join(known)) else kind


def _are_doubles(texts: list[str], notation: Notation) -> bool:
    if _plain_numbers(texts, notation) is not None:
        return True
    return all(notation.read(text, Double) is not None for text in texts)


def _plain_numbers(texts: Sequence[str | None], notation: Notation) -> Double | None:
    """The texts all at once, if each is a number in the usual form or is missing."""
    if notation.dec != "." or not _PLAIN_NUMBERS.fullmatch("".join(filter(None, texts))):
        return None
    try:
        return Double([float(text) if text else NA_REAL for text in texts])
    except ValueError:
        return None


def _first_numbers(texts: Character, notation: Notation) -> Double:
    plain = (
        texts.spelled()
        if notation.dec == "."
        else [_with_point(x, notation) for x in texts.spelled()]
    )
    matches = map(_NUMBER.search, plain)
    return Double([float(found[0].replace(",", "")) if found else NA_REAL for found in matches])


_READERS: dict[str, tuple[type[Vector], Callable[[str, Notation], object]]] = {
    "logical": (Logical, lambda text, _: {**_TRUTHS, "1": True, "0": False}.get(text)),
    "integer": (Integer, lambda text, notation: notation.read(text, Integer)),
    "double": (Double, lambda text, notation: notation.read(text, Double)),
}


def _read(texts: Character, column_type: List, notation: Notation) -> Value:
    kind, form = kind_of(column_type), as_character(column_type.get("format") or NULL).tolist()
    if kind == "double" and (numbers := _plain_numbers(texts.tolist(), notation)):
        return numbers
    if kind == "number":
        return _first_numbers(texts, notation)
    if kind in _READERS:
        vector, read = _READERS[kind]
        return vector.of(each_string(texts, lambda text: read(text, notation) if text else None))
    if kind == "factor":
        levels = column_type.get("levels") or NULL
        ordered = column_type.get("ordered") or False
        return call(
            "factor",
            texts,
            levels=call("unique", texts) if levels is NULL else levels,
            ordered=ordered,
        )
    if kind == "character":
        return texts
    if not any(form):
        return _year_first(texts, kind)
    if kind == "date":
        return call("as.Date", texts, format=form[0])
    return call("as.POSIXct", texts, format=form[0], tz="UTC")


def _year_first(texts: Character, kind: str) -> Value:
    """Dates or times as in ISO 8601, which has no year of two digits."""
    full = Character([text if text and text[:4].isdecimal() else None for text in texts.tolist()])
    readings = read_in_orders(full, ["ymd"] if kind == "date" else YEAR_FIRST, quiet=True)
    return dates_at(readings) if kind == "date" else times_at(readings, "UTC")


def parsed(name: str, cells: Cells, column_type: List, notation: Notation) -> Vector:
    """The cells as a type. One that does not fit becomes NA, with a warning."""
    texts = as_character(Cells(cells.texts).as_text(notation))
    values = as_vector(_read(texts, column_type, notation), name)
    if misfit := next((x for x in texts.data[values.is_na()] if x and x != "NaN"), None):
        warn(f"One or more parsing issues: {name} is not a {kind_of(column_type)} in '{misfit}'.")
    return values if cells.codes is None else take(values, cells.codes)


def trimmed(cells: Cells) -> Cells:
    return cells._replace(texts=[text and text.strip() for text in cells.texts])


def _cells_of(x: Character) -> Cells:
    codes, first = group(x)
    return trimmed(Cells(x.data[first].tolist(), codes))


_SETTINGS = ("format", "levels", "ordered")
_PARSE_NUMBER = """The first number in each string, ignoring signs such as $ and % and the commas.

    Example:
        parse_number(c("$1,200.50", "12%"))
    """


def _declare_type(kind: str, formals: str = "") -> None:
    @builtin(
        f"col_{kind}({formals})", doc=f"For col_types: the column type {kind}.", ignore=_SETTINGS
    )
    def column_type(context: Context) -> List:
        return _collector_from(context, kind, formals)

    if kind == "skip":
        return

    @builtin(
        f'parse_{kind}(x, {formals}{", " * bool(formals)}na = c("", "NA"), locale = NULL)',
        ignore=_SETTINGS,
        doc=_PARSE_NUMBER if kind == "number" else f"Read text as the type {kind}.",
    )
    def parse(x: Value, na: list[str], locale: List | None, context: Context) -> Vector:
        if not isinstance(x, Character):
            raise RError("is.character(x) is not TRUE", hint="Wrap it in as.character() first.")
        cells = _cells_of(x)
        notation = Notation(na, decimal_mark(locale) or ".")
        chosen = guessed(cells, notation) if kind == "guess" else kind
        return parsed("x", cells, _collector_from(context, chosen, formals), notation)


def _collector_from(context: Context, kind: str, formals: str) -> List:
    return collector(kind, **{name: context.given(name) for name in _SETTINGS if name in formals})


for _kind in ("character", "integer", "number", "double", "logical", "guess", "skip"):
    _declare_type(_kind)
_declare_type("factor", "levels = NULL, ordered = FALSE")
_declare_type("date", 'format = ""')
_declare_type("datetime", 'format = ""')


@builtin('type_convert(df, na = c("", "NA"))')
def type_convert(df: Value, na: list[str]) -> List:
    """Guess afresh the type of each column of text.

    Example:
        type_convert(tibble(n = c("1", "2"), day = "2024-01-31"))
    """
    frame, notation = Frame.of(df, "type_convert"), Notation(na)
    texts = {k: _cells_of(x) for k, x in frame.columns.items() if isinstance(x, Character)}
    typed = {k: parsed(k, x, collector(guessed(x, notation)), notation) for k, x in texts.items()}
    return frame.with_columns(frame.columns | typed).value()


@builtin('locale(decimal_mark = ".", grouping_mark = ",", encoding = "", tz = "UTC")')
def locale(decimal_mark: str, grouping_mark: str, encoding: str) -> List:
    """How a file writes its numbers, and its encoding.

    Example:
        parse_double("1,5", locale = locale(decimal_mark = ","))
        list(parse_integer("7"), parse_logical("T"), parse_guess("2.5"), parse_character(" a"))
        list(parse_factor("S"), parse_date("2024-01-31"), parse_datetime("2024-01-31 09:00"))
    """
    mark = "," if grouping_mark == "." else decimal_mark
    return List.named({"decimal_mark": mark, "encoding": encoding}).with_class("locale")


def decimal_mark(settings: List | None) -> str | None:
    return settings and str(settings.field("decimal_mark", Character).data[0])


def specification(types: Sequence[tuple[str, Value]], default: Value) -> List:
    columns = List.of((as_collector(x) for _, x in types), [name for name, _ in types])
    return List.named({"cols": columns, "default": as_collector(default)}).with_class("col_spec")


@builtin('cols(..., .default = "?")')
def cols(dots: Dots, default: Value) -> List:
    """For col_types: the types of some columns, as in cols(id = col_character()).

    Example:
        text <- I("id,n,cost,ok,size,day,at,x\\n007,1,$5,T,S,2024-01-31,2024-01-31 09:00,2.5")
        d <- read_csv(text, col_types = cols(
          col_character(), col_integer(), col_number(), col_logical(), col_factor(), col_date(),
          col_datetime(), col_double()
        ))
        spec(d)
        read_csv(text, col_types = cols_only(n = col_guess(), x = col_skip()))
    """
    return specification(dots.to_list().items(), default)


@builtin("cols_only(...)")
def cols_only(dots: Dots) -> List:
    """For col_types: read only these columns."""
    return specification(dots.to_list().items(), collector("skip"))


@builtin("spec(x)")
def spec(x: Value) -> Value:
    """The column types with which a table was read."""
    return x.attr("spec") or NULL


def spec_lines(types: Value) -> list[str]:
    calls = []
    for name, column_type in as_list(types).field("cols", List).items():
        kind = kind_of(column_type)
        form = as_character(as_list(column_type).get("format") or NULL).tolist() or [""]
        settings = f'format = "{form[0]}"' * kind.startswith("date")
        calls.append(f"  {backquote(name)} = col_{kind}({settings})")
    return ["cols(", *(f"{line}," for line in calls[:-1]), *calls[-1:], ")"]


@builtin("print.col_spec(x, ...)")
def print_spec(x: List) -> Invisible:
    """Show column types as code."""
    write_lines(spec_lines(x))
    return Invisible(x)
