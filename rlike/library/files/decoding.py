"""Bytes to text, as editors and spreadsheets on Windows and macOS save it."""

from __future__ import annotations

from pathlib import Path

from rlike.values import RError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_R_ENCODINGS = {"utf-8-bom": "utf-8-sig", "ucs-2le": "utf-16-le", "ucs-2be": "utf-16-be"}
_SIGNATURES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "It looks like an Excel workbook: use"
    " readxl::read_excel(), or save it from Excel as CSV.",
    (b"\x1f\x8b", b"RDX", b"X\n\0"): "It is compressed or holds R data: try readRDS() or load().",
}


def read_text(path: str | Path) -> str:
    """A file's text, with "\\n" ending its lines. Raises OSError, or RError if it is not text."""
    return as_utf8(Path(path).read_bytes(), str(path)).decode()


def as_utf8(data: bytes, name: str, encoding: str = "") -> bytes:
    """The same text in UTF-8, with no byte order mark and with "\\n" ending its lines."""
    # ASCII is UTF-8 already, and importing the detector would add a third to rlike's start-up.
    if not data.isascii() or b"\0" in data:
        text = _decode_as(data, name, encoding) if encoding else _decode(data, name)
        data = text.removeprefix("\ufeff").encode()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def codec_for(encoding: str) -> str:
    """Python's name for an encoding that R code names."""
    codec = _R_ENCODINGS.get(encoding.lower(), encoding)
    try:
        "a".encode(codec)
    except (LookupError, ValueError):
        raise RError(f"unsupported conversion from '{encoding}' to ''") from None
    return codec


def _decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if best is None or "\0" in str(best):
        hints = (hint for starts, hint in _SIGNATURES.items() if data.startswith(starts))
        raise RError(f"'{name}' is a binary file, not text", hint=next(hints, None))
    return str(best)


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(codec_for(encoding))
    except UnicodeError:
        raise RError(
            f"invalid input found on input connection '{name}'",
            hint=f"The file is not in {encoding}. Leave the encoding out, and rlike will find it.",
        ) from None
