"""Repeated items: working on each only once, and telling repeated names apart."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np

from rlike.values.vectors import Array

T = TypeVar("T", bound=Hashable)
R = TypeVar("R")

_SAMPLE_SIZE = 2000


def has_repeats(items: Sequence[Hashable]) -> bool:
    """Whether a sample of the items has any."""
    sample = items[:: len(items) // _SAMPLE_SIZE + 1]
    return len(set(sample)) < len(sample)


def map_distinct(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """As `map`, but calling the function once for each distinct item, if a sample has repeats."""
    if not has_repeats(items):
        return list(map(function, items))
    results = {item: function(item) for item in set(items)}
    return list(map(results.__getitem__, items))


def map_by_table(function: Callable[[Array], Array], numbers: Array) -> Array:
    """A function of whole numbers, looked up in a table if there are many from a narrow range."""
    if len(numbers) > _SAMPLE_SIZE and (span := int(np.ptp(numbers)) + 1) < len(numbers) // 2:
        lowest = numbers.min()
        return np.asarray(function(lowest + np.arange(span))[numbers - lowest])
    return function(numbers)


def unique_names(names: Sequence[str], sep: str = ".") -> list[str]:
    """Each repeat gets the lowest free number: a, a, a.1 becomes a, a.2, a.1."""
    taken = set(names)
    last_number: dict[str, int] = {}
    result = []
    for name in names:
        if name not in last_number:
            last_number[name] = 0
            result.append(name)
            continue
        number = last_number[name] + 1
        while (numbered := f"{name}{sep}{number}") in taken:
            number += 1
        last_number[name] = number
        taken.add(numbered)
        result.append(numbered)
    return result
