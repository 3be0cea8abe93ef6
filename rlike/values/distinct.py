"""Telling repeated names apart, as `make.unique` and a frame's row names do."""

from __future__ import annotations

from collections.abc import Sequence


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
