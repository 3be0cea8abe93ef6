"""Splitting text into rows of fields, by the rules of R's `scan`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rlike.runtime import note
from rlike.values import RError

BLANKS = " \t"


class Dialect(NamedTuple):
    sep: str = ","
    """Empty for any run of blanks."""
    quote: str = '"'
    comment: str = ""
    strip_white: bool = False
    skip_blank_lines: bool = True

    def checked(self) -> Dialect:
        if len(self.sep.encode()) > 1:
            tab = ' A tab is written "\\t".' if self.sep in ("/t", "\\t", "tab") else ""
            raise RError("invalid 'sep' value: must be one byte", hint=f"Give one character.{tab}")
        if len(self.comment) > 1:
            raise RError("invalid 'comment.char' value")
        return self


class Row(NamedTuple):
    fields: list[str]
    line: int
    """Where it starts, counted from 1."""
    end: int
    """The offset in the text of the next row."""


def split_rows(text: str, dialect: Dialect, line: int = 1, *, tell: bool = True) -> Iterator[Row]:
    """The rows of the text. `tell` is false for a trial run, which forgives and says nothing."""
    splitter = _splitter(dialect)
    position = 0
    while position < len(text):
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        fields = splitter.split_simple(text[position:end])
        if fields is None:
            fields, end = splitter.split(text, position, line if tell else None)
        if fields or not dialect.skip_blank_lines:
            yield Row(fields, line, end + 1)
        line += text.count("\n", position, end) + 1
        position = end + 1


def as_one_line(text: str, dialect: Dialect) -> str:
    """The same fields on one line, which is quicker to split, if only blanks divide them."""
    marks = dialect.quote + dialect.comment
    return text if dialect.sep or any(mark in text for mark in marks) else text.replace("\n", " ")


class _Splitter:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        sep, quotes = re.escape(dialect.sep), [re.escape(mark) for mark in dialect.quote]
        comment = re.escape(dialect.comment)
        self.special = re.compile("|".join(filter(None, [*quotes, comment])) or "(?!)")
        if dialect.sep:
            stop, blanks = rf"{sep}\n{comment}", BLANKS.replace(dialect.sep, "")
            quoted = _either([f"{q}(?:[^{q}]++|{q}{q})*+{q}" for q in quotes])
            field = f"([{blanks}]*)({quoted})?([^{stop}]*)"
            self.inner_quotes = re.compile(_either([f"{q}[^{q}]*{q}" for q in quotes]))
        else:
            quoted = _either([rf"{q}(?:[^{q}\\]++|\\.)*+{q}" for q in quotes])
            field = rf"([ \t]*)(?:({quoted})|([^ \t\n{comment}]*))"
        self.field = re.compile(field, re.DOTALL)

    def split_simple(self, line: str) -> list[str] | None:
        """The fields of a line that has no quote or comment in it."""
        if self.special.search(line):
            return None
        if not self.dialect.sep:
            return list(filter(None, line.replace("\t", " ").split(" ")))
        fields = line.split(self.dialect.sep)
        if self.dialect.strip_white:
            fields = [field.strip(BLANKS) for field in fields]
        return [] if fields == [""] else fields

    def split(self, text: str, position: int, line: int | None) -> tuple[list[str], int]:
        """The fields of the row that starts here, and where its last line ends."""
        sep, fields = self.dialect.sep, []
        while found := self.field.match(text, position):
            blanks, quoted, rest = found.groups("")
            position = found.end()
            if not quoted and rest and rest[0] in self.dialect.quote:
                self._unclosed(rest, line)
            if "\n" in quoted and rest.strip():  # it ran on to the next row's opening mark
                self._unclosed(quoted.partition("\n")[0], line)
            if sep:
                fields.append(self._joined(blanks, quoted, rest, line))
                if not text.startswith(sep, position) or sep == "\n":
                    break
                position += 1
            elif quoted or rest:
                fields.append(rest or quoted[1:-1].replace(f"\\{quoted[0]}", quoted[0]))
            else:
                break
        end = text.find("\n", position)  # past any comment
        return [] if sep and fields == [""] else fields, len(text) if end < 0 else end

    def _joined(self, blanks: str, quoted: str, rest: str, line: int | None) -> str:
        if self.dialect.strip_white:
            blanks, rest = "", rest.rstrip(BLANKS)
        if quoted:
            quoted = quoted[1:-1].replace(quoted[0] * 2, quoted[0])
        if self.special.search(rest):
            rest = self.inner_quotes.sub(lambda found: found[0][1:-1], rest)
            if line is not None and self.special.search(rest):
                note(
                    "A field has a lone quotation mark in it, which rlike kept as text. R would"
                    ' take it to open a quotation, and lose or merge rows; add quote = "" there.'
                )
        return blanks + quoted + rest

    @staticmethod
    def _unclosed(field: str, line: int | None) -> None:
        if line is not None:
            raise RError(
                f"EOF within quoted string: the quotation on line {line} is never closed",
                hint=f'It starts at {field[:30]}. Close it, or add quote = "" to keep it as text.',
            )


_splitter = cache(_Splitter)


def _either(patterns: list[str]) -> str:
    return "|".join(patterns) or "(?!)"
