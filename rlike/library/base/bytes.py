"""Bytes. R has a type for them; here they are whole numbers of class "raw"."""

from __future__ import annotations

import numpy as np

from rlike.runtime import Invisible, builtin, call, write_lines
from rlike.values import Character, Integer, RError, Value, warn


@builtin("as.raw(x)")
def as_raw(x: Integer) -> Integer:
    """Numbers from 0 to 255 as bytes, which print in hexadecimal."""
    outside = (x.data < 0) | (x.data > 255)
    if outside.any():
        warn("out-of-range values treated as 0 in coercion to raw")
    return Integer(np.where(outside, 0, x.data)).with_class("raw")


@builtin("is.raw(x)")
def is_raw(x: Value) -> bool:
    """Whether x holds bytes."""
    return x.inherits("raw")


@builtin("charToRaw(x)")
def text_to_bytes(x: str) -> Integer:
    """The bytes of a string, in UTF-8."""
    return as_raw(Integer(list(x.encode())))


@builtin("rawToChar(x, multiple = FALSE)")
def bytes_to_text(x: Integer) -> str:
    """The string that some bytes spell."""
    if not is_raw(x):
        raise RError("argument 'x' must be a raw vector")
    return bytes(as_raw(x).tolist()).decode(errors="replace")


@builtin("intToBits(x)")
def to_bits(x: Integer) -> Integer:
    """The 32 bits of each whole number, lowest first."""
    return Integer((x.data[:, None] >> np.arange(32) & 1).ravel()).with_class("raw")


@builtin("as.character.raw(x, ...)", "format.raw(x, ...)")
def hexadecimal(x: Integer) -> Character:
    """Each byte as two hexadecimal digits."""
    return Character([f"{byte or 0:02x}" for byte in x.tolist()])


@builtin("print.raw(x, ...)")
def print_bytes(x: Integer) -> Invisible:
    """Show bytes in hexadecimal."""
    if len(x):
        call("print", hexadecimal(x), quote=False)
    else:
        write_lines(["raw(0)"])
    return Invisible(x)


@builtin("`[.raw`(x, i)")
def pick_bytes(x: Integer, i: Value) -> Value:
    """Some of the bytes."""
    return call("[", x.bare(), i).with_class("raw")
