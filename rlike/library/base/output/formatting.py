"""`format` and its relatives, which turn values into text without printing them."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.display import align, display_width, escape, format_numbers, format_pvals, widest, wrap
from rlike.display.coefficients import EPSILON
from rlike.display.marks import Marks
from rlike.display.numbers import MOST_DIGITS
from rlike.display.printer import environment_label
from rlike.display.text import Justify, pad
from rlike.library.base.elements import pick
from rlike.library.base.text.strings import as_text
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    NULL,
    Character,
    Double,
    Environment,
    Expression,
    Integer,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_character,
    option,
    unfactor,
)
from rlike.values.combining import combine
from rlike.values.deparse import deparse
from rlike.values.extraction import SHAPE
from rlike.values.memory import require_memory
from rlike.values.numerals import number_text

MARK_FORMALS = (
    'big.mark = "", big.interval = 3, small.mark = "", small.interval = 5, decimal.mark = NULL'
)
PreserveWidth = Literal["common", "individual", "none"]

_MOST_DECIMALS = 20
_ALWAYS = 1000  # a penalty in places that no double's width can outweigh


class Format(NamedTuple):
    """The arguments of `format.default`."""

    trim: bool = False
    digits: int | None = None
    nsmall: int = 0
    justify: Justify = "left"
    width: int = 0
    encode_na: bool = True
    scipen: int | None = None
    marks: Marks = Marks()

    def of(self, x: Value) -> Character:
        if isinstance(x, Environment):
            return Character([environment_label(x)])
        if x is NULL or isinstance(x, Expression) or not isinstance(x, Vector):
            return Character(deparse(x))
        if isinstance(x, List):
            joined = [self.joined(item) for item in x.data]
            return Character(joined, x.keeping(*SHAPE))
        x = unfactor(x)
        texts = self._strings(x) if isinstance(x, Character) else self._numerals(x)
        return Character(texts, x.keeping(*SHAPE))

    def joined(self, item: Value) -> str:
        """An element of a list as one string."""
        if isinstance(item, List) and not isinstance(item, Expression):
            item = combine(item.tolist(), None, recursive=True)
        plain = item.bare() if isinstance(item, Vector) else item
        return ", ".join(self._replace(trim=True, encode_na=True).of(plain).tolist())

    def _strings(self, x: Character) -> list[str | None]:
        texts: list[str | None] = [*x.spelled()] if self.encode_na else x.tolist()
        if self.justify == "none":
            return texts
        printed = {text: display_width(escape(text)) for text in set(texts) if text is not None}
        width = max([self.width, *printed.values()])
        padded: dict[str | None, str] = {
            text: pad(text, display_width(text) + width - taken, self.justify)
            for text, taken in printed.items()
        }
        return list(map(padded.get, texts))

    def _numerals(self, x: Vector) -> list[str]:
        if isinstance(x, Double):
            texts = format_numbers(x.data, self.digits, nsmall=self.nsmall, scipen=self.scipen)
        else:
            texts = align(as_character(x).spelled(), "right")
        if self.trim or self.width:
            texts = [(text.lstrip() if self.trim else text).rjust(self.width) for text in texts]
        return self.marks.apply(texts, "none" if self.trim else "common")


def checked_digits(
    digits: int | None, complaint: str = "invalid value {} for 'digits' argument"
) -> int | None:
    if digits is not None and not 1 <= digits <= MOST_DIGITS:
        raise RError(
            complaint.format(digits),
            hint="digits counts significant digits, from 1 to 22. For decimals, use round().",
        )
    return digits


def without_class(x: Value, name: str) -> Value:
    return x.with_class(*(other for other in x.classes if other != name))


def _penalty(scientific: Value) -> int | None:
    """The `scientific` argument as a value of the option `scipen`."""
    if not isinstance(scientific, Numeric) or len(scientific) != 1:
        raise RError("invalid 'scientific' parameter")
    if scientific.has_na():
        return None
    if isinstance(scientific, Logical):
        return -_ALWAYS if scientific.data[0] else _ALWAYS
    return int(scientific.data.clip(-_ALWAYS, _ALWAYS)[0])


@builtin(
    'format(x, trim = FALSE, digits = NULL, nsmall = 0, justify = "left", width = NULL,'
    f" na.encode = TRUE, scientific = NA, {MARK_FORMALS}, zero.print = NULL,"
    " drop0trailing = FALSE, ...)",
    generic=True,
)
def format_(
    x: Value,
    trim: bool,
    digits: int | None,
    nsmall: int,
    justify: Justify,
    width: int | None,
    na_encode: bool,
    scientific: Value,
    big_mark: str,
    big_interval: int,
    small_mark: str,
    small_interval: int,
    decimal_mark: str | None,
    zero_print: str | None,
    drop0trailing: bool,
) -> Character:
    """Turn values into text of one width, as they would print."""
    require_memory(len(x) * (width or 0), bytes_each=1)
    if not 0 <= nsmall <= _MOST_DECIMALS:
        raise RError("invalid 'nsmall' argument")
    marks = Marks(
        big_mark, big_interval, small_mark, small_interval, decimal_mark, zero_print, drop0trailing
    )
    digits, scipen = checked_digits(digits), _penalty(scientific)
    return Format(trim, digits, nsmall, justify, width or 0, na_encode, scipen, marks).of(x)


@builtin("format.factor(x, ...)")
def format_factor(x: Vector, dots: Dots) -> Value:
    """Format a factor's labels."""
    return call("format.default", unfactor(x), dots)


@builtin(
    f'prettyNum(x, {MARK_FORMALS}, input.d.mark = ".", preserve.width = NULL, zero.print = NULL,'
    " replace.zero = FALSE, drop0trailing = FALSE, ...)"
)
def pretty_numbers(
    x: Vector,
    big_mark: str,
    big_interval: int,
    small_mark: str,
    small_interval: int,
    decimal_mark: str | None,
    preserve_width: PreserveWidth | None,
    zero_print: str | None,
    replace_zero: bool,
    drop0trailing: bool,
    dots: Dots,
) -> Character:
    """Format each number by itself, with marks such as commas between the thousands."""
    if isinstance(x, Double) and not dots.values and not x.classes:
        digits, scipen = option("digits", 7), option("scipen", 0)
        x = Character([number_text(number, digits, scipen) for number in x.tolist()], x.attrs)
    elif not isinstance(x, Character):
        items = (
            x.tolist()
            if isinstance(x, List)
            else [pick(x, at) for at in np.arange(len(x))[:, None]]
        )
        each = [call("format", item, dots, decimal_mark=".") for item in items]
        x = Character([", ".join(as_character(text).spelled()) for text in each], x.attrs)
    marks = Marks(
        big_mark, big_interval, small_mark, small_interval, decimal_mark, zero_print, drop0trailing
    )._replace(replace_zero=replace_zero)
    texts = x.spelled()
    return Character(marks.apply(texts, preserve_width or "none"), x.keeping(*SHAPE))


@builtin('format.pval(pv, digits = NULL, eps = NULL, na.form = "NA", nsmall = 0, ...)')
def format_p_values(
    pv: Double, digits: int | None, eps: float | None, na_form: str, nsmall: int, dots: Dots
) -> Character:
    """Format p-values, showing those below `eps` as a bound."""
    scientific = dots.get("scientific")
    texts = format_pvals(
        pv.data,
        checked_digits(digits),
        EPSILON if eps is None else eps,
        na_form,
        nsmall=nsmall,
        scipen=_penalty(scientific) if scientific else None,
    )
    return Character(texts)


@builtin("toString(x, width = NULL, ...)", generic=True)
def to_string(x: Value, width: int | None) -> str:
    """Join the elements with commas."""
    text = str(as_character(call("paste", x, collapse=", ")).data[0])
    return shortened(text, width) if width else text


def shortened(text: str, width: int) -> str:
    return text if display_width(text) <= width else text[: max(width, 6) - 4] + "...."


@builtin('encodeString(x, width = 0, quote = "", na.encode = TRUE, justify = "left")')
def encode_string(
    x: Character, width: Integer, quote: str, na_encode: bool, justify: Justify
) -> Character:
    """Spell out escapes as `print` does. A width of NA pads to the widest."""
    na = ("NA" if quote else "<NA>") if na_encode else None
    texts = [na if text is None else escape(text, quote[:1]) for text in x.tolist()]
    common = len(width) == 0 or width.has_na()
    columns = widest(filter(None, texts)) if common else int(width.data[0])
    padded = [None if text is None else pad(text, columns, justify) for text in texts]
    return Character(padded, x.without("class").attrs)


@builtin(
    'strwrap(x, width = NULL, indent = 0, exdent = 0, prefix = "", simplify = TRUE,'
    " initial = prefix)"
)
def wrap_strings(
    x: Value,
    width: float | None,
    indent: int,
    exdent: int,
    prefix: str,
    simplify: bool,
    initial: str,
) -> Vector:
    """Break paragraphs into lines shorter than `width`."""
    room = (0.9 * option("width", 80) if width is None else width) - display_width(prefix)
    wrapped = [wrap(text, room, indent, exdent) for text in as_text(x).spelled()]
    marked = [
        [(prefix if i or j else initial) + line for j, line in enumerate(lines)]
        for i, lines in enumerate(wrapped)
    ]
    if simplify:
        return Character([line for lines in marked for line in lines])
    return List([Character(lines) for lines in marked])
