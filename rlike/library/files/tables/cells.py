"""From the text of a column's cells to a typed vector: the one set of rules for types and NA."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from rlike.values import NA_REAL, Array, Character, Double, Integer, Logical, RError, Vector
from rlike.values.coercion import LOGICAL_WORDS
from rlike.values.numerals import parse_number
from rlike.values.vectors import MAX_INTEGER

NO_VALUE = re.compile(r"\s*(?:#?n/?a|n\.a\.?|null|none|missing|#[\w/]+[!?]|[-–.?*]+)\s*", re.I)
"""What people type in a cell that has no value."""
_WHOLE = re.compile(r"\s*[-+]?0*[0-9]{1,10}")
_ONLY_DIGITS = re.compile(r"[-+.0-9eE]*")
_NOT_IN_FILES = re.compile(r"\s*(?:NA\s*|[-+.\d]+[dD].*)")
_EXPECTED: dict[type[Vector], str] = {Logical: "a logical", Integer: "an integer", Double: "a real"}


class Notation(NamedTuple):
    na_strings: Collection[str] = ("NA",)
    dec: str = "."

    def checked(self) -> Notation:
        if len(self.dec) != 1:
            raise RError("invalid decimal separator")
        return self

    def read(self, text: str, kind: type[Vector]) -> Any:
        """The element that the text spells, or None if it is not of this kind."""
        if kind is Logical:
            return LOGICAL_WORDS.get(text)
        if kind is Integer:
            return int(text) if _WHOLE.fullmatch(text) and abs(int(text)) <= MAX_INTEGER else None
        if self.dec != ".":
            text = "?" if "." in text else text.replace(self.dec, ".")
        # as.numeric is laxer: it takes " NA", and "1d3" for 1e3.
        return None if _NOT_IN_FILES.fullmatch(text) else parse_number(text)


class Cells(NamedTuple):
    """A column as text. With `codes`, the texts are its distinct cells, and the codes its rows."""

    texts: Sequence[str | None]
    codes: Array | None = None

    def guess(self, notation: Notation) -> Vector:
        """As the first of logical, integer, double and character that fits every cell."""
        present = self.present(notation)
        capitals = all(map(str.isupper, present))  # "true" is a logical only on request
        for kind in (Logical, Integer, Double) if capitals else (Integer, Double):
            if (found := self._as_kind(kind, present, notation)) is not None:
                return found
        return self.as_text(notation)

    def convert(self, kind: type[Vector], notation: Notation) -> Vector:
        if kind is Character:
            return self.as_text(notation)
        if kind is Double and (numbers := self._plain_doubles(notation)):
            return numbers
        trimmed = Cells([text and text.strip() for text in self.texts], self.codes)
        present = trimmed.present(notation)
        found = trimmed._as_kind(kind, present, notation)
        if found is None:
            misfit = next(text for text in present if notation.read(text, kind) is None)
            raise RError(f"scan() expected '{_EXPECTED[kind]}', got '{misfit}'")
        return found

    def as_text(self, notation: Notation) -> Vector:
        data = np.array(self.texts, object)
        for missing in notation.na_strings:
            data[data == missing] = None
        return self._by_row(Character(data))

    def present(self, notation: Notation) -> list[str]:
        """The distinct cells that are neither missing nor blank, in order of appearance."""
        distinct, missing = dict.fromkeys(self.texts), notation.na_strings
        return [text for text in distinct if text and text not in missing and not text.isspace()]

    def _as_kind(self, kind: type[Vector], present: list[str], notation: Notation) -> Vector | None:
        if kind is Double and (numbers := self._plain_doubles(notation)):
            return numbers
        elements: dict[str | None, Any] = {}
        for text in present:
            if (element := notation.read(text, kind)) is None:
                return None
            elements[text] = element
        return self._by_row(kind([elements.get(text, kind.na) for text in self.texts]))

    def _plain_doubles(self, notation: Notation) -> Vector | None:
        """A quick way for cells that Python's `float` reads as R does: no words, no blanks."""
        gaps = set(notation.na_strings)
        known = "".join([text for text in self.texts if text and text not in gaps])
        if notation.dec != "." or not _ONLY_DIGITS.fullmatch(known):
            return None
        try:
            numbers = [float(text) if text and text not in gaps else NA_REAL for text in self.texts]
        except ValueError:
            return None
        return self._by_row(Double(numbers))

    def _by_row(self, vector: Vector) -> Vector:
        return vector if self.codes is None else vector.like(vector.data.take(self.codes))
