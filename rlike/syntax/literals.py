"""The values that numbers and quoted text spell."""

from __future__ import annotations

import re

from rlike.syntax.errors import ParseError
from rlike.values import NULL, Call, Character, Double, Integer, Logical, Span, Value, warn
from rlike.values.vectors import MAX_INTEGER

CONSTANTS: dict[str, Value] = {
    "NULL": NULL,
    "TRUE": Logical([True]),
    "FALSE": Logical([False]),
    "Inf": Double([float("inf")]),
    "NaN": Double([float("nan")]),
    "NA": Logical.all_na(1),
    "NA_integer_": Integer.all_na(1),
    "NA_real_": Double.all_na(1),
    "NA_character_": Character.all_na(1),
    "NA_complex_": Double.all_na(1),  # rlike has no complex type
}

_ESCAPE = (
    r"(?s)\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}"
    r"|u\{[0-9a-fA-F]{1,4}\}|U\{[0-9a-fA-F]{1,8}\}|.)"
)
_SIMPLE_ESCAPES = dict(zip("abfnrtv\\\"'` \n", "\a\b\f\n\r\t\v\\\"'` \n", strict=True))


def number_value(text: str, span: Span) -> Value:
    digits = text.rstrip("Li")
    try:
        number = float.fromhex(digits) if digits[1:2] in ("x", "X") else float(digits)
    except OverflowError:
        number = float("inf")
    if text.endswith("i"):
        return Call("complex", [Double([0]), Double([number])], ["real", "imaginary"], span)
    if text.endswith("L"):
        if number.is_integer() and number <= MAX_INTEGER:
            return Integer([int(number)])
        if "." in text and "e" not in text.lower():
            warn(f"integer literal {text} contains decimal; using numeric value")
        else:
            warn(f"non-integer value {text} qualified with L; using numeric value")
    return Double([number])


def unquote(text: str, span: Span) -> str:
    """The text inside a string, a raw string or backticks."""
    if text[0] in "rR":
        fence = len(text) - len(text[2:].lstrip("-"))
        return text[fence + 1 : -fence]
    if "\\" not in text:
        return text[1:-1]
    unescaped = re.sub(_ESCAPE, lambda match: _unescape(match[0], span), text[1:-1])
    return _join_code_units(unescaped)


def _unescape(escape: str, span: Span) -> str:
    letter = escape[1]
    if letter in _SIMPLE_ESCAPES:
        return _SIMPLE_ESCAPES[letter]
    if letter in "01234567":
        code = int(escape[1:], 8)
    elif len(escape) > 2:
        code = int(escape[2:].strip("{}"), 16)
    elif letter in "xuU":
        raise _bad_escape(f"'{escape}' used without hex digits in character string", span)
    else:
        raise _bad_escape(f"'{escape}' is an unrecognized escape in character string", span)
    if code == 0:
        raise _bad_escape("nul character not allowed", span)
    if code > 0x10FFFF:
        raise _bad_escape(f"invalid \\Uxxxxxxxx value {code:6x}", span)
    is_byte = letter not in "uU" and 0x80 <= code <= 0xFF
    return chr(0xDC00 + code if is_byte else code)


def _join_code_units(text: str) -> str:
    r"""Both "\xc3\xa9" and "\ud83d\ude00" spell one character. A stray byte is read as Latin-1."""
    if text.isascii():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    text = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text)
    text = text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), text)


def _bad_escape(problem: str, span: Span) -> ParseError:
    if re.match(r".(?:[A-Za-z]:|~|\.\.?)\\|.*\.[A-Za-z]{1,5}.$", span.text):
        path = re.sub(r"\\+", "/", span.text)
        hint = f"In R a backslash starts an escape. Write the path with forward slashes: {path}"
    else:
        doubled = re.sub(r"\\\\?", r"\\\\", span.text)
        hint = f"To keep a backslash in a string, write it twice: {doubled}"
    return ParseError(problem, span, hint=hint)
