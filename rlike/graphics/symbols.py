"""R's plotting symbols, `pch`, as matplotlib's markers."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from rlike.graphics.colours import colours
from rlike.values import Array, Character, Value, as_double

NO_SYMBOL = -1
_POINTS = 5.6
_MARKERS = (
    *("s", "o", "^", "+", "x", "D", "v", "sx", "+x", "D+", "o+", "^v", "s+", "ox", "s^"),
    *("s", "o", "^", "D", "o", "o", "o", "s", "D", "^", "v"),
)
"""For `pch` 0 to 25. Some symbols are two markers, one over the other."""
_HOLLOW, _WITHOUT_EDGE, _WITH_BACKGROUND = range(15), range(15, 19), range(21, 26)
_LETTERS = range(ord("!"), 0x10000)
_DOT = ord(".")
_SIZES = {3: 1.25, 5: 0.9, 18: 0.75, 20: 0.66, 23: 0.9, _DOT: 0.2}
_LETTER_SIZE = 1.3


def symbol_codes(pch: Value) -> Array:
    """`pch` as numbers, where a letter is its code point."""
    if not len(pch):
        return np.array([1])
    if isinstance(pch, Character):
        return np.array([ord(text[0]) if text else NO_SYMBOL for text in pch.tolist()])
    return np.nan_to_num(as_double(pch).data, nan=NO_SYMBOL).astype(int)


class Glyph(NamedTuple):
    """One symbol, by its number in `symbol_codes`."""

    code: int

    @property
    def markers(self) -> list[Any]:
        if 0 <= self.code < len(_MARKERS):
            return list(_MARKERS[self.code])
        if self.code not in _LETTERS:
            return []
        return ["s" if self.code == _DOT else _centred_letter(chr(self.code))]

    @property
    def size(self) -> float:
        """In points."""
        return _POINTS * _SIZES.get(self.code, _LETTER_SIZE if self.code in _LETTERS else 1.0)

    @property
    def has_edge(self) -> bool:
        return self.code < len(_MARKERS) and self.code not in _WITHOUT_EDGE

    def fill(self, ink: Any, background: Any, hollow: str = "transparent") -> Any:
        if self.code in _HOLLOW:
            # A clear colour, unlike "none", lets matplotlib stamp one image at every point.
            return colours(hollow)[0]
        return background if self.code in _WITH_BACKGROUND else ink


def _centred_letter(letter: str) -> Any:
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    outline = TextPath((0, 0), letter)
    return outline.transformed(Affine2D().translate(*-outline.get_extents().get_points().mean(0)))
