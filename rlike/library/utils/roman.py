"""Roman numerals: whole numbers that print as letters."""

from __future__ import annotations

from functools import cache

from rlike.runtime import Context, Dots, Invisible, builtin, call
from rlike.values import Character, Integer, Logical, Value, as_integer

_PLACES = ("IVX", "XLC", "CDM")
_DIGITS = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")
_LIMIT = 5000


def _spelled(number: int) -> str:
    digits = [
        "".join(letters[int(i)] for i in _DIGITS[number // 10**power % 10])
        for power, letters in enumerate(_PLACES)
    ]
    return "M" * (number // 1000) + "".join(reversed(digits))


@cache
def _values() -> dict[str, int]:
    return {text: n for n in range(1, _LIMIT) for text in (_spelled(n), str(n))}


@builtin("as.roman(x)")
def as_roman(x: Value) -> Integer:
    """Numbers as Roman numerals. as.integer() turns them back."""
    if isinstance(x, Character):
        x = Integer.of(_values().get((text or "").upper()) for text in x.tolist())
    numbers = as_integer(x).data
    return Integer.masked(numbers, (numbers < 1) | (numbers >= _LIMIT)).with_class("roman")


@builtin("as.character.roman(x, ...)")
def roman_text(x: Integer) -> Character:
    """The letters of Roman numerals."""
    return Character.of(number and _spelled(number) for number in x.tolist())


@builtin("format.roman(x, ...)")
def format_roman(x: Integer) -> Value:
    """Roman numerals, padded to one width."""
    return call("format", roman_text(x))


@builtin("print.roman(x, ...)")
def print_roman(x: Integer, dots: Dots) -> Invisible:
    """Show Roman numerals."""
    call("print", roman_text(x), dots, quote=False)
    return Invisible(x)


@builtin("`[.roman`(x, i)")
def pick_roman(x: Integer, i: Value) -> Integer:
    """Some of the numerals."""
    return as_roman(call("[", x.bare(), i))


@builtin("Ops.roman(e1, e2)")
def operate(e1: Value, e2: Value, context: Context) -> Value:
    """Arithmetic on Roman numerals, and comparisons."""
    assert context.dispatch is not None
    sides = (
        as_roman(x).bare() if isinstance(x, Character) else as_integer(x).bare() for x in (e1, e2)
    )
    result = call(context.dispatch.generic, *sides)
    return result if isinstance(result, Logical) else as_roman(result)
