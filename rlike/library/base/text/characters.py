"""Code points, encodings, digits and quotation marks. All text is Unicode, whatever its source."""

from __future__ import annotations

import codecs
import re
import sys
import unicodedata
from typing import Literal

from rlike.library.base.text.strings import as_text, each_string, map_text, paste0
from rlike.runtime import Dots, builtin, call
from rlike.values import Character, Integer, Logical, RError, Value, option, warn
from rlike.values.vectors import MAX_INTEGER


@builtin("utf8ToInt(x)")
def utf8_to_int(x: Value) -> Integer:
    """The Unicode number of each character in a string."""
    if not isinstance(x, Character) or not len(x):
        raise RError("argument must be a character vector of length 1")
    if len(x) > 1:
        warn(
            "argument should be a character vector of length 1\n"
            "all but the first element will be ignored"
        )
    return Integer.all_na(1) if x.data[0] is None else Integer.of(map(ord, x.data[0]))


def _character(code: int | None) -> str | None:
    if code is None or not 0 <= code <= sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        return None
    return chr(code) if code else ""


@builtin("intToUtf8(x, multiple = FALSE, allow_surrogate_pairs = FALSE)")
def int_to_utf8(x: Integer, multiple: bool) -> Character:
    """The text that these Unicode numbers spell."""
    characters = list(map(_character, x.tolist()))
    if multiple:
        return Character(characters)
    return Character([None if None in characters else "".join(filter(None, characters))])


@builtin("strtoi(x, base = 0L)")
def strtoi(x: Value, base: int) -> Integer:
    """Read whole numbers in any base. With no base, "0x1F" is hexadecimal and "010" octal."""
    if base and not 2 <= base <= 36:
        raise RError("invalid 'base' argument")

    def read(text: str) -> int | None:
        found = re.fullmatch(r"\s*[-+]?(0x|0|)[0-9a-z]*", text.lower())
        try:
            number = found and int(text, base or {"0x": 16, "0": 8, "": 10}[found[1]])
        except ValueError:
            return None
        return number if number is not None and abs(number) <= MAX_INTEGER else None

    return Integer.of(each_string(as_text(x), read))


def _declare_quoter(name: str, fancy: str, plain: str, doc: str) -> None:
    @builtin(f'{name}(x, q = getOption("useFancyQuotes"))', doc=doc)
    def quote(x: Value, q: Value) -> Character | str:
        curly = q.tolist() == [True] if isinstance(q, Logical) else option("useFancyQuotes", True)
        opening, closing = (Character([mark]) for mark in (fancy if curly else plain))
        return paste0(Dots([opening, x, closing], (None,) * 3), None, recycle0=True)


_declare_quoter("sQuote", "‘’", "''", "Put text in single quotation marks.")
_declare_quoter("dQuote", "“”", '""', "Put text in double quotation marks.")


@builtin('shQuote(string, type = c("sh", "cmd"))')
def sh_quote(string: Value, type_: Literal["sh", "cmd"]) -> Character:
    """Quote text as a command line would need it."""
    texts = as_text(string).spelled()
    if type_ == "sh" and not any("'" in text for text in texts):
        return Character([f"'{text}'" for text in texts])
    special = r'["$`\\]' if type_ == "sh" else '"'
    return Character(['"' + re.sub(special, r"\\\g<0>", text) + '"' for text in texts])


def _text_only(x: Value, complaint: str) -> Character:
    if not isinstance(x, Character):
        raise RError(complaint)
    return x


@builtin("Encoding(x)")
def encoding(x: Value) -> Character:
    """How each string is encoded: "unknown" for plain ASCII, and otherwise "UTF-8"."""
    text = _text_only(x, "a character vector argument expected")
    return Character(each_string(text, lambda s: "unknown" if s.isascii() else "UTF-8", "unknown"))


@builtin("`Encoding<-`(x, value)", "enc2utf8(x)", "enc2native(x)", ignore=["value"])
def as_unicode(x: Value) -> Character:
    """The text as it is: rlike decodes text when it reads it, so it is always Unicode."""
    return _text_only(x, "argument is not a character vector")


@builtin('iconv(x, from = "", to = "", sub = NA)')
def iconv(x: Value, from_: str, to: str, sub: Character) -> Character:
    """Keep what another encoding can hold. Other characters give NA, or are replaced by `sub`."""
    target, _, mode = to.upper().partition("//")
    try:
        codecs.lookup(from_ or "utf-8")
        codec = codecs.lookup(target or "utf-8").name
    except LookupError:
        raise RError(f"unsupported conversion from '{from_}' to '{to}'") from None
    filler = "" if mode == "IGNORE" else sub.tolist()[0] if len(sub) else None

    def keep(char: str) -> str | None:
        if char.encode(codec, "ignore"):
            return char
        if mode == "TRANSLIT":
            return unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode() or "?"
        if filler == "byte":
            return "".join(f"<{byte:02x}>" for byte in char.encode())
        return None if filler is None else filler * len(char.encode())

    def convert(text: str) -> str | None:
        kept = list(map(keep, text))
        return None if None in kept else "".join(filter(None, kept))

    return map_text(as_text(x), convert)


@builtin("gettext(..., domain = NULL, trim = TRUE)", ignore=["domain", "trim"])
def gettext(dots: Dots) -> Value:
    """The messages as text. rlike speaks only English, so nothing is translated."""
    return call("c", Character([]), *map(as_text, dots.values))


@builtin("ngettext(n, msg1, msg2, domain = NULL)", ignore=["domain"])
def ngettext(n: int, msg1: str, msg2: str) -> str:
    """The first message if n is 1, and otherwise the second."""
    if n < 0:
        raise RError("invalid 'n' argument")
    return msg1 if n == 1 else msg2
