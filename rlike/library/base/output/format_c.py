"""`formatC`: each number by itself, in the manner of C."""

from __future__ import annotations

import re

import numpy as np

from rlike.display import align, pad
from rlike.display.marks import Marks
from rlike.display.printf import Conversion
from rlike.display.text import Justify
from rlike.library.base.output.formatting import MARK_FORMALS, PreserveWidth
from rlike.library.base.output.sprintf import INTEGER_LETTERS, converted
from rlike.runtime import builtin
from rlike.values import (
    Character,
    Integer,
    Logical,
    RError,
    Vector,
    as_character,
    as_double,
    as_integer,
    warn,
)
from rlike.values.extraction import SHAPE
from rlike.values.numerals import number_text


@builtin(
    'formatC(x, digits = NULL, width = NULL, format = NULL, flag = "", mode = NULL,'
    f' {MARK_FORMALS}, preserve.width = "individual", zero.print = NULL,'
    " replace.zero = TRUE, drop0trailing = FALSE)"
)
def format_c(
    x: Vector,
    digits: int | None,
    width: int | None,
    format_: str | None,
    flag: str,
    mode: str | None,
    big_mark: str,
    big_interval: int,
    small_mark: str,
    small_interval: int,
    decimal_mark: str | None,
    preserve_width: PreserveWidth,
    zero_print: str | None,
    replace_zero: bool,
    drop0trailing: bool,
) -> Character:
    """Format each number by itself: "f" for fixed decimals, "d" for whole numbers, and so on."""
    if not re.fullmatch("[-+ #0']*", flag):
        raise RError("'flag' should contain only characters [0+- #'I]")
    flags = flag.replace("'", "") + "-" * ((width or 0) < 0)
    shape = x.keeping(*SHAPE)
    if format_ == "s" and not isinstance(x, Character):
        warn('coercing argument to "character" for format="s"')
        x = as_character(x)
    if isinstance(x, Character):
        side: Justify = "left" if "-" in flags else "right"
        texts = x.spelled()
        return Character([pad(text, abs(width or 0), side) for text in texts], shape)
    whole = isinstance(x, Integer | Logical) if mode is None else mode == "integer"
    letter = format_ or ("d" if whole else "g")
    if letter not in ("d", "o", "x", "X", "f", "e", "E", "g", "G", "fg"):
        raise RError("""'format' must be one of {"f","e","E","g","G", "fg", "s"}""")
    digits = None if digits is None or digits < 0 else digits
    width = abs(width or (0 if digits is None else digits + 1))
    texts = _c_numerals(x, Conversion(letter, flags, width, digits))
    marks = Marks(
        big_mark, big_interval, small_mark, small_interval, decimal_mark, zero_print, drop0trailing
    )._replace(replace_zero=replace_zero)
    return Character(marks.apply(texts, preserve_width), shape)


def _c_numerals(x: Vector, conversion: Conversion) -> list[str]:
    if conversion.letter in INTEGER_LETTERS:
        return converted(conversion._replace(precision=None), as_integer(x))
    if conversion.precision is None:
        conversion = conversion._replace(precision=4)
    numbers = as_double(x)
    texts = np.array(converted(conversion, numbers), object)
    words = ~np.isfinite(numbers.data)
    spelled = align([number_text(number) for number in numbers.data[words].tolist()], "right")
    texts[words] = [conversion.padded(word) for word in spelled]
    return list(texts)
