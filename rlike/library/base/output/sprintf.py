"""`sprintf`: templates in the manner of C."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from rlike.display.printf import Conversion
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    Array,
    Atomic,
    Character,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_integer,
    warn,
)
from rlike.values.environment import Raw
from rlike.values.recycling import recycled_turns
from rlike.values.vectors import MAX_INTEGER

_FIELD = r"(%%|%[^diosfeEgGxXaAcupn]*[diosfeEgGxXaAcupn]?)"
_SIZE = r"(\d+|\*(?:\d+\$)?)"
_FIELD_PARTS = rf"%(?:(\d+)\$)?([-+ #0]*){_SIZE}?(?:(\.){_SIZE}?)?([diosfeEgGxXaA])"
INTEGER_LETTERS, _DOUBLE_LETTERS = "dioxX", "feEgGaA"
_WIDEST_FIELD = 8192
_ADVICE = {
    "character": "use format %s for character objects",
    "double": "use format %f, %e, %g or %a for numeric objects",
    "integer": "use format %d, %i, %o, %x or %X for integer objects",
    "logical": "use format %d, %i or %s for logical objects",
}


class _Field(NamedTuple):
    """One `%` of a format. Arguments count from 0."""

    text: str
    argument: int
    conversion: Conversion | None
    """None when the field makes no sense."""
    star: tuple[Literal["width", "precision"], int] | None = None
    """What a `*` stands for, and the argument that gives it."""


def _filled_with_scalars(fmt: Raw, *values: Raw) -> str | None:
    """Python's own `%` does the usual formats, if each value has the type that its field takes."""
    if type(fmt) is not str or _plain_types(fmt) != tuple(map(type, values)):
        return None
    return fmt % values if all(math.isfinite(x) for x in values if type(x) is float) else None


@lru_cache(maxsize=256)
def _plain_types(template: str) -> tuple[type | None, ...]:
    fields = (field for field in re.findall(_FIELD, template) if field != "%%")
    kinds = {r"%s": str, r"%-?0?\d{0,2}d": int, r"%-?0?\d{0,2}(\.\d)?f": float}.items()
    return tuple(next((k for form, k in kinds if re.fullmatch(form, f)), None) for f in fields)


@builtin(
    "sprintf(fmt, ...)",
    "gettextf(fmt, ..., domain = NULL)",
    ignore=["domain"],
    variadic_shortcut=_filled_with_scalars,
)
def sprintf(fmt: Value, dots: Dots) -> Character:
    """Fill a template: %d for a whole number, %.2f for two decimals, %s for text, %% for %."""
    if not isinstance(fmt, Character):
        raise RError("'fmt' is not a character vector")
    lengths = [len(fmt), *map(len, dots.values)]
    size = max(lengths)
    if 0 in lengths:
        return Character([])
    if any(size % length for length in lengths):
        raise RError("arguments cannot be recycled to the same length")
    templates = fmt.spelled()
    result, positions = np.empty(size, object), np.arange(size)
    used: set[int] = set()
    for template, turn in recycled_turns(templates, size):
        rows = positions[turn]
        filled = [
            [piece] * len(rows) if isinstance(piece, str) else _fill(piece, dots.values, rows, used)
            for piece in _parse(template)
        ]
        result[rows] = list(map("".join, zip(*filled, strict=True)))
    if unused := len(dots.values) - len(used):
        which = f" '{templates[0]}'" if len(templates) == 1 else ""
        spare = "one argument" if unused == 1 else f"{unused} arguments"
        warn(f"{spare} not used by format{which}")
    return Character(result)


@lru_cache(maxsize=256)
def _parse(template: str) -> list[str | _Field]:
    following = count()
    return [
        "%" if piece == "%%" else _parse_field(piece, following) if position % 2 else piece
        for position, piece in enumerate(re.split(_FIELD, template))
    ]


def _parse_field(text: str, following: Iterator[int]) -> _Field:
    parts = re.fullmatch(_FIELD_PARTS, text)
    if parts is None:
        if text[-1] in INTEGER_LETTERS + _DOUBLE_LETTERS:
            return _Field(text, next(following), None)
        raise RError(
            f"unrecognised format specification '{text}'", hint="For a percent sign, write %%."
        )
    position, flags, width, point, precision, letter = parts.groups()
    if text.count("*") > 1:
        raise RError("at most one asterisk '*' is supported in each conversion specification")

    def source(star: str) -> int:
        return next(following) if star == "*" else int(star[1:-1]) - 1

    star: tuple[Literal["width", "precision"], int] | None = None
    if width and "*" in width:
        star, width = ("width", source(width)), None
    elif precision and "*" in precision:
        star, precision = ("precision", source(precision)), None
    decimals = int(precision or 0) if point else None
    argument = int(position) - 1 if position else next(following)
    return _Field(text, argument, Conversion(letter, flags, int(width or 0), decimals), star)


def _fill(field: _Field, values: list[Value], rows: Array, used: set[int]) -> list[str]:
    def argument(position: int) -> Value:
        if not 0 <= position < len(values):
            if "$" in field.text:
                raise RError(f"reference to non-existent argument {position + 1}")
            hint = "Each % in the template needs a value. For a percent sign, write %%."
            raise RError("too few arguments", hint=hint)
        used.add(position)
        return values[position]

    x = _convertible(argument(field.argument), field)
    assert field.conversion is not None
    x = x.like(x.data[rows % len(x)])
    if field.star is None:
        return converted(field.conversion, x)
    role, source = field.star
    sizes = as_integer(argument(source))
    if sizes.has_na():
        raise RError("argument for '*' conversion specification must be a number of length 1")
    return [
        converted(_resized(field.conversion, role, size), x.like(x.data[i : i + 1]))[0]
        for i, size in enumerate(sizes.data[rows % len(sizes)].tolist())
    ]


def _resized(conversion: Conversion, role: str, size: int) -> Conversion:
    if role == "precision":
        return conversion._replace(precision=size if size >= 0 else None)
    return conversion._replace(width=abs(size), flags=conversion.flags + "-" * (size < 0))


def _convertible(x: Value, field: _Field) -> Vector:
    """The argument as the type that its field takes."""
    letter = field.conversion.letter if field.conversion else "?"
    if letter == "s":
        return as_character(call("as.character", x) if "class" in x.attrs else x)
    if not isinstance(x, Atomic):
        raise RError("unsupported type")
    if letter in _DOUBLE_LETTERS and not isinstance(x, Character):
        return as_double(x)
    if letter in INTEGER_LETTERS and (isinstance(x, Integer | Logical) or _is_whole(x)):
        return as_integer(x)
    fraction = letter in INTEGER_LETTERS and isinstance(x, Double)
    raise RError(
        f"invalid format '{field.text}'; {_ADVICE[x.type_name]}",
        hint=f"%{letter} takes only whole numbers. %.0f rounds any number." if fraction else None,
    )


def _is_whole(x: Vector) -> bool:
    if not isinstance(x, Double) or x.is_nan().any():
        return False
    known = x.data[~x.is_na()]
    return bool(((known == np.trunc(known)) & (np.abs(known) <= MAX_INTEGER)).all())


def converted(conversion: Conversion, x: Vector) -> list[str]:
    if max(conversion.width, conversion.precision or 0) > _WIDEST_FIELD:
        raise RError(f"required resulting string length exceeds maximal {_WIDEST_FIELD - 1}")
    if isinstance(x, Character):
        return conversion.of_texts(x.spelled())
    return (conversion.of_doubles if isinstance(x, Double) else conversion.of_integers)(x.tolist())
