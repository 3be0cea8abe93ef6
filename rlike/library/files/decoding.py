"""Bytes to text, as editors and spreadsheets on Windows and macOS save it."""

from __future__ import annotations

from contextlib import suppress
from mmap import mmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rlike.values import RError

_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_R_ENCODINGS = {"utf-8-bom": "utf-8-sig", "ucs-2le": "utf-16-le", "ucs-2be": "utf-16-be"}
_SIGNATURES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "It looks like an Excel workbook: use"
    " readxl::read_excel(), or save it from Excel as CSV.",
    (b"RDX", b"X\n\0"): "It holds R data: try readRDS() or load().",
}
_HAS_NUL = (
    "It has bytes, such as NUL, that text does not. Save it again as CSV or, if it is UTF-16,"
    ' add fileEncoding = "UTF-16LE".'
)


class Decoded(NamedTuple):
    utf8: bytes
    """The text with no byte order mark, and with "\\n" ending its lines."""
    encoding: str
    """What it was saved in."""


def read_text(path: str | Path) -> str:
    """A file's text, with "\\n" ending its lines. Raises OSError, or RError if it is not text."""
    return as_utf8(Path(path).read_bytes(), str(path)).decode()


def as_utf8(data: bytes, name: str) -> bytes:
    return decode(data, name).utf8


def decode(data: bytes, name: str, encoding: str = "") -> Decoded:
    text, encoding = (_decode_as(data, name, encoding), encoding) if encoding else _guess(data)
    if text is None or "\0" in text:
        hints = (hint for starts, hint in _SIGNATURES.items() if data.startswith(starts))
        raise RError(f"'{name}' is a binary file, not text", hint=next(hints, _HAS_NUL))
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.encode(), encoding)


def needs_no_decoding(data: mmap) -> bool:
    """Whether `as_utf8` would plainly change nothing."""
    is_ascii = np.frombuffer(data, np.uint8).max() < 0x80
    return is_ascii and data.find(b"\0") < 0 and data.find(b"\r") < 0


def codec_for(encoding: str) -> str:
    """Python's name for an encoding that R code names."""
    codec = _R_ENCODINGS.get(encoding.lower(), encoding)
    try:
        "a".encode(codec)
    except (LookupError, ValueError):
        raise RError(f"unsupported conversion from '{encoding}' to ''") from None
    return codec


def _guess(data: bytes) -> tuple[str | None, str]:
    # Valid UTF-8 is not put to the detector, which is slow to import and can make "Â£" of "£".
    with suppress(UnicodeError):
        return data.decode(), "UTF-8"
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=list(_ENCODINGS), threshold=10, preemptive_behaviour=False
    ).best()
    return (None, "") if best is None else (str(best), _ENCODINGS[best.encoding])


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(codec_for(encoding))
    except UnicodeError:
        raise RError(
            f"invalid input found on input connection '{name}'",
            hint=f"The file is not in {encoding}. Leave the encoding out, and rlike will find it.",
        ) from None
