"""`object.size`: the memory that GNU R would use for a value."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from rlike.runtime import Dots, Invisible, builtin, call, write_lines
from rlike.values import (
    NULL,
    Call,
    Character,
    Double,
    Function,
    List,
    RError,
    Value,
    Vector,
    as_character,
)
from rlike.values.frames import AutomaticRowNames
from rlike.values.numerals import number_text

_NODE = 56
_HEADER = 48
_SMALL_BLOCKS = (0, 8, 16, 32, 48, 64, 128)
_UNITS = {
    "legacy": (1024, ("b", "Kb", "Mb", "Gb", "Tb", "Pb")),
    "IEC": (1024, ("B", "KiB", "MiB", "GiB", "TiB", "PiB")),
    "SI": (1000, ("B", "kB", "MB", "GB", "TB", "PB")),
}


@builtin("object.size(x)")
def object_size(x: Value) -> Value:
    """About how many bytes a value takes."""
    return Double([_size(x)]).with_class("object_size")


def _size(x: Value) -> int:
    return _own_size(x) + sum(2 * _NODE + _size(value) for value in x.attrs.values())


def _own_size(x: Value) -> int:
    if x is NULL:
        return 0
    if isinstance(x, AutomaticRowNames):
        return _block(8)
    if isinstance(x, List):
        return _block(8 * len(x)) + sum([_size(part) for part in x.data])  # no C recursion
    if isinstance(x, Character):
        lengths = Counter(map(len, map(str.encode, set(x.tolist()) - {None})))
        return _block(8 * len(x)) + sum(_block(size + 1) * n for size, n in lengths.items())
    if isinstance(x, Vector):
        return _block((8 if isinstance(x, Double) else 4) * len(x))
    if isinstance(x, Call):
        return sum(_NODE + _size(part) for part in (x.function, *x.args))
    return _NODE + (_size(x.body) if isinstance(x, Function) and x.body else 0)


def _block(size: int) -> int:
    """A vector's header and its data, which R rounds up to one of a few sizes."""
    return _HEADER + next((block for block in _SMALL_BLOCKS if size <= block), size + -size % 8)


@builtin('format.object_size(x, units = "b", standard = "auto", digits = 1, ...)')
def format_size(
    x: Double, units: str, standard: Literal["auto", "legacy", "IEC", "SI"], digits: int
) -> Character:
    """A size in bytes, or in units such as "Mb" or "auto"."""
    if standard == "auto":
        standard = "IEC" if units.endswith("iB") else "SI" if units == "kB" else "legacy"
    base, names = _UNITS[standard]
    known = [name.lower() for name in names]
    if units != "auto" and units.lower() not in known:
        raise RError(f"Unknown units ‘{units}’", hint='Try "Kb", "Mb" or "auto".')

    def spell(size: float) -> str:
        fitting = sum(size >= base**power for power in range(1, len(names)))
        power = fitting if units == "auto" else known.index(units.lower())
        unit = "bytes" if names[power] == "b" else names[power]
        return f"{number_text(round(size / base**power, digits))} {unit}"

    return Character([spell(size) for size in x.tolist()])


@builtin("print.object_size(x, ...)")
def print_size(x: Value, dots: Dots) -> Invisible:
    """Show a size."""
    write_lines(as_character(call("format.object_size", x, dots)).tolist())
    return Invisible(x)
