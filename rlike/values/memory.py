"""Refusing a result that the computer cannot hold, before it starts to fill the memory.

macOS and Linux promise memory that they do not have, and then freeze or end the program.
"""

from __future__ import annotations

import os
import sys
from functools import cache

from rlike.values.errors import RError

STRING_BYTES = 64
"""About what one short string takes."""

_SHARE_OF_MEMORY = 0.5
"""The rest is for the working copy that most results need, and for other programs."""


def require_memory(count: float, bytes_each: int = 8, *, hint: str | None = None) -> None:
    """Raise R's error if so many elements would not fit."""
    size = count * bytes_each
    if size > _largest_size():
        raise RError(
            f"cannot allocate vector of size {min(size, sys.float_info.max) / 2**30:.1f} Gb",
            hint=hint or "The result would not fit in this computer's memory. Check its size.",
        )


@cache
def _largest_size() -> float:
    if sys.platform == "win32":  # which has no sysconf, but refuses a request that it cannot meet
        return 2**47
    return _SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
