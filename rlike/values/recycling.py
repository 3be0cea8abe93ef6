"""Repeating the shorter vectors to the length of the longest, as most of R's functions do."""

from __future__ import annotations

from collections.abc import Sized

import numpy as np

from rlike.values.memory import require_memory
from rlike.values.vectors import Array


def common_length(*vectors: Sized) -> int:
    """The longest length, or 0 if any of the vectors is empty."""
    lengths = list(map(len, vectors))
    return max(lengths, default=0) if all(lengths) else 0


def recycle(data: Array, length: int) -> Array:
    """Repeat or cut non-empty data to the length."""
    if len(data) >= length:
        return data[:length]
    require_memory(length)
    return np.tile(data, -(-length // len(data)))[:length]
