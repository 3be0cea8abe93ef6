"""Repeating the shorter vectors to the length of the longest, as most of R's functions do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence, Sized
from itertools import cycle
from typing import TypeVar

import numpy as np

from rlike.values.memory import require_memory
from rlike.values.vectors import Array

T = TypeVar("T", bound=Hashable)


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


def recycled_turns(choices: Sequence[T], length: int) -> list[tuple[T, Array | slice]]:
    """Each distinct choice, such as a format, with the positions at which recycling puts it."""
    if len(choices) == 1:
        return [(choices[0], slice(None))]
    places: dict[T, list[int]] = defaultdict(list)
    for position, choice in zip(range(length), cycle(choices)):
        places[choice].append(position)
    return [(choice, np.array(own)) for choice, own in places.items()]
