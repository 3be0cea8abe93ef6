"""The numbers and strings of a saved file, which is binary or, after `ascii = TRUE`, text."""

from __future__ import annotations

import struct
from io import BytesIO

import numpy as np

from rlike.library.files.rds import IS_LATIN1, NA_LENGTH
from rlike.values import NA_INTEGER, NA_REAL, Array

_WORD, _TWO_WORDS = struct.Struct(">i"), struct.Struct(">ii")


class BinaryTokens:
    def __init__(self, stream: BytesIO) -> None:
        self._stream = stream

    def integer(self) -> int:
        return int(_WORD.unpack(self._stream.read(4))[0])

    def integers(self, count: int) -> Array:
        return np.frombuffer(self._stream.read(4 * count), ">i4", count)

    def doubles(self, count: int) -> Array:
        return np.frombuffer(self._stream.read(8 * count), ">f8", count)

    def characters(self, count: int) -> bytes:
        return self._stream.read(count)

    def strings(self, count: int) -> list[str | None]:
        read, unpack = self._stream.read, _TWO_WORDS.unpack
        headers = (unpack(read(8)) for _ in range(count))
        return [None if size == NA_LENGTH else _text(read(size), flags) for flags, size in headers]


class TextTokens:
    """One to a line. Strings have C's escapes."""

    def __init__(self, stream: BytesIO) -> None:
        self._stream = stream

    def _line(self) -> bytes:
        if not (line := self._stream.readline()):
            raise EOFError
        return line.strip()

    def integer(self) -> int:
        line = self._line()
        return NA_INTEGER if line == b"NA" else int(line)

    def integers(self, count: int) -> Array:
        return np.array([self.integer() for _ in range(count)])

    def doubles(self, count: int) -> Array:
        lines = [self._line() for _ in range(count)]
        return np.array([NA_REAL if line == b"NA" else float(line) for line in lines])

    def characters(self, count: int) -> bytes:
        line = self._line().replace(rb"\?", b"?")  # the one escape that Python lacks
        return line.decode("unicode_escape").encode("latin-1")[:count]

    def strings(self, count: int) -> list[str | None]:
        headers = ((self.integer(), self.integer()) for _ in range(count))
        return [
            None if size == NA_LENGTH else _text(self.characters(size), flags)
            for flags, size in headers
        ]


def _text(data: bytes, flags: int) -> str:
    return data.decode("cp1252" if flags & IS_LATIN1 else "utf-8", "replace")
