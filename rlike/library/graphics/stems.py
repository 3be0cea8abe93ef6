"""Stem-and-leaf displays, which are text."""

from __future__ import annotations

import math

import numpy as np

from rlike.runtime import builtin, write_lines
from rlike.values import Array, Double, Integer, RError, Value, as_double, is_factor
from rlike.values.memory import require_memory


@builtin("stem(x, scale = 1, width = 80, atom = 1e-08)")
def stem(x: Value, scale: float, width: int, atom: float) -> None:
    """Print a stem-and-leaf display. `scale = 2` makes it about twice as long."""
    if not isinstance(x, Integer | Double) or is_factor(x):
        raise RError("'x' must be numeric")
    values = np.sort(as_double(x).data)
    values = values[np.isfinite(values)]
    if not len(values):
        raise RError("no finite and non-missing values")
    if not 0 < scale < math.inf:
        raise RError("'scale' must be positive")
    if not 0 <= atom < math.inf:
        raise RError("invalid 'atom' argument")
    power, per_row = _row_size(values, scale, atom)
    shift = power + 1
    place = f"{abs(shift)} digit(s) to the {'left' if shift < 0 else 'right'} of" if shift else "at"
    rows = _rows(values * 10.0**-power, per_row, width)
    write_lines(["", f"  The decimal point is {place} the |", "", *rows, ""])


def _row_size(values: Array, scale: float, atom: float) -> tuple[int, int]:
    """The power of ten that a leaf counts, and how many such units a row spans."""
    spread = np.ptp(values)
    if not spread:
        return math.floor(math.log10(atom + abs(values[0]) / scale)) - 1, 10
    spread = atom + spread / scale
    power = math.floor(math.log10(spread))
    # Rows span 1, 2 or 5 times a power of ten: more for a wider spread, less for more values.
    wider = sum(spread / 10.0**power >= limit for limit in (2.5, 5))
    finer = sum(len(values) > limit for limit in (25, 100))
    decades, rung = divmod(wider - finer + 3, 3)
    return power + decades - 2, (5, 10, 20)[rung]


def _rows(units: Array, per_row: int, width: int) -> list[str]:
    """Rows mirror about zero, so there is a "-0" as well as a "0"."""
    sizes = (np.abs(units) + 0.5).astype(int)
    rows = np.where(units < 0, -1 - sizes // per_row, sizes // per_row)
    first = min(rows[0], math.floor(units[0] / per_row))
    require_memory(rows[-1] - first, bytes_each=200)
    stems = {
        row: f"-{(-1 - row) * per_row // 10}" if row < 0 else str(row * per_row // 10)
        for row in range(first, rows[-1] + 1)
    }
    room = max(len(str(row * per_row)) for row in (first, math.floor(units[-1] / per_row))) - 1
    lines = []
    for row, label in stems.items():
        leaves = "".join(map(str, sizes[rows == row] % 10))
        shown = leaves[: max(width - 2 * room - 8, 0)]
        more = f"+{len(leaves) - width}" if len(leaves) > width else ""
        lines.append(f"  {label:>{room}} | {shown}{more}")
    return lines
