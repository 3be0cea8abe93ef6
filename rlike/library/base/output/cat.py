"""`cat`: values as plain text, with nothing added but separators."""

from __future__ import annotations

from itertools import cycle

from rlike.runtime import Dots, builtin, write
from rlike.values import (
    NULL,
    Atomic,
    Character,
    Double,
    List,
    Logical,
    Numeric,
    RError,
    Symbol,
    Value,
    as_character,
    as_double,
    is_frame,
    option,
    warn,
)
from rlike.values.numerals import number_text, with_decimal_mark
from rlike.values.vectors import MAX_INTEGER


@builtin('cat(..., file = "", sep = " ", fill = FALSE, labels = NULL, append = FALSE)')
def cat(
    dots: Dots, file: Value, sep: Value, fill: Value, labels: Character | None, append: bool
) -> None:
    """Write values as plain text. End a line with "\\n"."""
    if not isinstance(sep, Character) or len(sep) == 0:
        raise RError("invalid 'sep' specification")
    separators = _texts(sep)
    words: list[str] = []
    for number, value in enumerate(dots.values, start=1):
        # NULL takes no separator, unless it stands first. Any other empty vector takes one.
        if value is not NULL or number == 1:
            words += _words(value, number) or [""]
    width = _fill_width(fill)
    if width:
        text = _filled(words, separators, width, _texts(labels) if labels else [])
    else:
        text = _joined(words, separators)
    if width or "\n" in "".join(separators):
        text += "\n"
    if isinstance(file, Character) and file.tolist() == [""]:
        write(text)
    else:
        from rlike.library.files.connections import write_text

        write_text(text, file, append)


def _texts(x: Atomic) -> list[str]:
    if isinstance(x, Double):
        digits, scipen = option("digits", 7), option("scipen", 0)
        return with_decimal_mark([number_text(number, digits, scipen) for number in x.tolist()])
    return as_character(x).spelled()


def _words(value: Value, number: int) -> list[str]:
    if value is NULL:
        return []
    if isinstance(value, Atomic):
        return _texts(value)
    if isinstance(value, Symbol):
        return [value.name]
    if type(value) is List and all(map(_is_one_word, value.data)):
        return [word for item in value.data for word in _words(item, number)]
    what = "a data frame" if is_frame(value) else "it"
    raise RError(
        f"argument {number} (type '{value.type_name}') cannot be handled by 'cat'",
        hint=f"cat() writes only plain vectors. Use print() to show {what}.",
    )


def _is_one_word(item: Value) -> bool:
    return isinstance(item, Atomic | Symbol) and len(item) == 1


def _fill_width(fill: Value) -> int:
    if not isinstance(fill, Numeric) or len(fill) != 1 or fill.has_na():
        raise RError("invalid 'fill' argument")
    if isinstance(fill, Logical):
        return option("width", 80) if fill.data[0] else 0
    if fill.data[0] <= 0:
        warn("non-positive 'fill' argument will be ignored")
    return int(as_double(fill).data.clip(0, MAX_INTEGER)[0])


def _joined(words: list[str], separators: list[str]) -> str:
    if len(separators) == 1 or not words:
        return separators[0].join(words)
    return "".join(map(str.__add__, words[:-1], cycle(separators))) + words[-1]


def _filled(words: list[str], separators: list[str], width: int, labels: list[str]) -> str:
    """Start a new line, under the next label, before a word that would pass the width."""
    margins = cycle([f"{label} " for label in labels] or [""])
    lines = [[next(margins)]] if words else []
    used = len(lines[0][0].encode()) if words else 0
    for position, (word, separator) in enumerate(zip(words, cycle(separators))):
        needed = len((word + separator).encode())  # R counts bytes here
        if position and used + needed > width:
            lines.append([next(margins)])
            used = len(lines[-1][0].encode())
        lines[-1].append(word if position == len(words) - 1 else word + separator)
        used += needed
    return "\n".join(map("".join, lines))
