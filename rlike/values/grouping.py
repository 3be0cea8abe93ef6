"""Finding equal elements: the basis of `match`, `unique`, `factor`, `order` and joins."""

from __future__ import annotations

from collections import defaultdict
from itertools import count as counter
from itertools import repeat
from typing import NamedTuple

import numpy as np

from rlike.values.coercion import as_character, coerce, common_kind
from rlike.values.vectors import Array, Character, Double, List, Vector

_FEW = 40
"""Up to this many elements, a dictionary is done before numpy has started."""
_MANY_TEXTS, _SAMPLE = 200_000, 2000


class Groups(NamedTuple):
    """Equal elements share a code. Codes count from 0 in order of first appearance."""

    codes: Array
    first: Array
    """Where each group first appears."""


def group(x: Vector) -> Groups:
    """Group equal elements. NA is a value like any other, and so is NaN."""
    if len(x) <= _FEW and not isinstance(x, List) and not x.has_na():
        return _group_few(x.data.tolist())
    return _in_order_of_appearance(*_sparse_codes(x))


def _group_few(items: list[object]) -> Groups:
    numbering: dict[object, int] = {}
    codes = [numbering.setdefault(item, len(numbering)) for item in items]
    return Groups(np.array(codes, np.int64), np.array(list(map(items.index, numbering)), np.int64))


def group_rows(columns: list[Vector]) -> Groups:
    """Group the rows on which all the columns agree."""
    groups = group(columns[0])
    for column in columns[1:]:
        codes, count = _sparse_codes(column)
        groups = _in_order_of_appearance(*_integer_codes(groups.codes * count + codes))
    return groups


def match(x: Vector, table: Vector) -> Array:
    """Each element's first position in `table`, counted from 0, or -1."""
    if len(x) == 1 and isinstance(x, Character) and isinstance(table, Character):
        found = first_position(x.data[0], table)
        return np.array([-1 if found is None else found])
    kind = common_kind([x, table])
    if issubclass(kind, List):
        kind = Character
    x, table = coerce(x, kind), coerce(table, kind)
    if kind is Character and not _mostly_distinct(table.data):
        positions = dict(zip(table.data[::-1].tolist(), range(len(table) - 1, -1, -1), strict=True))
        return np.fromiter(map(positions.get, x.data.tolist(), repeat(-1)), np.int64, len(x))
    codes, count = _sparse_codes(kind(np.concatenate([table.data, x.data])))
    return _first_positions(codes[: len(table)], count)[codes[len(table) :]]


def first_position(text: str | None, table: Character) -> int | None:
    """As `match` for one string, as in x[["a"]], which is not worth a hash table."""
    try:
        position: int = table.data.tolist().index(text)
    except ValueError:
        return None
    return position


def _sparse_codes(x: Vector) -> tuple[Array, int]:
    """A code below the returned count for each element; some codes may be unused."""
    if isinstance(x, List):
        x = as_character(x)
    if isinstance(x, Character):
        return _text_codes(x.data)
    missing = x.is_na()
    if not missing.any():
        return _number_codes(x.data)
    known, count = _number_codes(x.data[~missing])
    codes = np.full(len(x), count)
    codes[~missing] = known
    if isinstance(x, Double):
        codes[x.is_nan()] = count + 1
    return codes, count + 2


def _mostly_distinct(texts: Array) -> bool:
    """Whether a dictionary of the strings would outgrow the processor's cache."""
    return len(texts) >= _MANY_TEXTS and len(set(texts[:_SAMPLE])) > 0.99 * _SAMPLE


def _text_codes(texts: Array) -> tuple[Array, int]:
    items = texts.tolist()
    if _mostly_distinct(texts):  # then sorting their hashes is quicker
        codes, count = _codes_by_sorting(np.fromiter(map(hash, items), np.int64, len(items)))
        if count == len(items) or _agree_within_codes(texts, codes, count):
            return codes, count
    numbering: dict[str | None, int] = defaultdict(counter().__next__)
    return np.fromiter(map(numbering.__getitem__, items), np.int64, len(items)), len(numbering)


def _agree_within_codes(texts: Array, codes: Array, count: int) -> bool:
    """False if two different strings share a hash."""
    first = _first_positions(codes, count)[codes]
    later = np.flatnonzero(first != np.arange(len(codes)))
    return bool((texts[first[later]] == texts[later]).all())


def _number_codes(numbers: Array) -> tuple[Array, int]:
    with np.errstate(invalid="ignore"):
        whole = numbers.astype(np.int64, copy=False)
    if whole is numbers or (np.abs(numbers) < 2.0**53).all() and (whole == numbers).all():
        return _integer_codes(whole)
    return _codes_by_sorting(numbers)


def _integer_codes(numbers: Array) -> tuple[Array, int]:
    if len(numbers):
        low, high = int(numbers.min()), int(numbers.max())
        if high - low < 4 * len(numbers) + 1000:  # a table this size is cheaper than a sort
            return numbers - low, high - low + 1
    return _codes_by_sorting(numbers)


def _codes_by_sorting(numbers: Array) -> tuple[Array, int]:
    distinct, codes = np.unique(numbers, return_inverse=True)
    return codes, len(distinct)


def _first_positions(codes: Array, count: int) -> Array:
    first = np.full(count, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    first[first == len(codes)] = -1
    return first


def _in_order_of_appearance(codes: Array, count: int) -> Groups:
    first = _first_positions(codes, count)
    first = np.sort(first[first >= 0])
    renumbered = np.empty(count, np.int64)
    renumbered[codes[first]] = np.arange(len(first))
    return Groups(renumbered[codes], first)
