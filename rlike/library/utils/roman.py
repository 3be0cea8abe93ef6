"""Roman numerals: whole numbers that print as letters."""

from __future__ import annotations

from functools import cache

from rlike.runtime import Context, Dots, Invisible, builtin, call
from rlike.values import Character, Integer, Logical, Value, as_integer

_NUMERALS = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_NUMERALS |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_LIMIT = 5000


def _spelled(number: int) -> str:
    text = ""
    for letters, worth in _NUMERALS.items():
        times, number = divmod(number, worth)
        text += letters * times
    return text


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
    return Character.of(number and _spelled(number) for number in as_roman(x).tolist())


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
    sides = (
        as_roman(x).bare() if isinstance(x, Character) else as_integer(x).bare() for x in (e1, e2)
    )
    result = call(context.generic, *sides)
    return result if isinstance(result, Logical) else as_roman(result)
