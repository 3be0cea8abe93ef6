"""R's colours: names, "#RRGGBBAA" codes, and positions in the palette."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

import numpy as np

from rlike.runtime import current
from rlike.values import Array, Character, RError, Value, Vector, as_double, closest
from rlike.values.grouping import group

DEFAULT_PALETTE = "black #DF536B #61D04F #2297E6 #28E2E5 #CD0BBC #F5C710 gray62".split()
_CLEAR = (1.0, 1.0, 1.0, 0.0)


class Palette:
    """What `col = 2` means in this session."""

    def __init__(self) -> None:
        self.colours = DEFAULT_PALETTE


@cache
def named_colours() -> dict[str, str]:
    """The X11 names that R knows, with their codes."""
    text = Path(__file__).with_name("colour_names.tsv").read_text(encoding="utf-8")
    return dict(line.split("\t") for line in text.splitlines())


def colours(value: Value | str) -> Array:
    """R colours as rows of red, green, blue and opacity from 0 to 1, which matplotlib accepts.

    NA and 0 are transparent, and a factor picks from the palette by its codes.
    """
    if isinstance(value, str):
        return np.array([_parse(value)])
    if not isinstance(value, Vector):
        raise RError("invalid color specification")
    if isinstance(value, Character):
        codes, first = group(value)
        table: Array = np.array([_parse(name) for name in value.data[first]]).reshape(-1, 4)
        return table.take(codes, axis=0)
    return _from_palette(as_double(value).data)


def colour_codes(rows: Array, *, alpha: bool = False) -> Character:
    """The inverse of `colours`: "#RRGGBB", with two more digits for opacity if asked."""
    levels = np.floor(np.clip(rows[:, : 3 + alpha], 0, 1) * 255 + 0.5).astype(np.uint8)
    codes = levels.tobytes().hex(" ", 3 + alpha).upper().split()
    return Character([f"#{code}" for code in codes])


def _from_palette(numbers: Array) -> Array:
    positions = np.where(np.isfinite(numbers), numbers, 0).astype(np.int64)
    if (positions < 0).any():
        raise RError(f"numerical color values must be >= 0, found {positions.min()}")
    palette = current().state(Palette).colours
    table = np.array([*map(_parse, palette), _CLEAR])
    return table.take(np.where(positions == 0, -1, (positions - 1) % len(palette)), axis=0)


def _parse(name: str | None) -> tuple[float, ...]:
    if name is None or name in ("NA", "transparent"):
        return _CLEAR
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", name):
        return tuple(_from_palette(np.array([float(name)]))[0])
    code = name if name.startswith("#") else named_colours().get(name.replace(" ", "").lower())
    if code is None:
        near = closest(name, list(named_colours()))
        general = "colors() lists the names. To colour by a group, use col = factor(...)."
        hint = f"Did you mean '{near}'?" if near else general
        raise RError(f"invalid color name '{name}'", hint=hint)
    if not re.fullmatch(r"#(?:[0-9A-Fa-f]{3,4}){1,2}", code) or len(code) == 8:
        raise RError("invalid RGB specification")
    digits = code[1:] if len(code) > 5 else "".join(digit * 2 for digit in code[1:])
    return tuple(level / 255 for level in bytes.fromhex(digits.ljust(8, "F")))
