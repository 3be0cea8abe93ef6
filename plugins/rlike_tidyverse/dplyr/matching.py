"""Which rows of two tables match: on equal keys, and then on inequalities."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Integer,
    Logical,
    Vector,
    group,
    incomplete_rows,
    ordering,
    require_memory,
    stable_order,
)
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.groups import inverse, shared_codes
from rlike_tidyverse.vectors import concatenate, sort_order, take

NaMatches = Literal["na", "never"]


class Condition(NamedTuple):
    """A column of x, how it compares, and a column of y."""

    left: str
    operator: str
    right: str
    closest: bool = False


class Matches(NamedTuple):
    """Row `i` of x matches the rows `partners[start[i]:stop[i]]` of y."""

    partners: Array
    start: Array
    stop: Array

    @property
    def counts(self) -> Array:
        return np.asarray(self.stop - self.start)

    def only(self, which: str) -> Matches:
        """The last match of each row, or else the first."""
        if which == "last":
            return self._replace(start=np.maximum(self.start, self.stop - 1))
        return self._replace(stop=np.minimum(self.stop, self.start + 1))

    def pairs(self, *, keep_unmatched: bool = False) -> tuple[Array, Array]:
        """Each row of x with its partners in turn, or with -1 if it has none and is to be kept."""
        copies = self.counts
        places = np.where(copies > 0, self.start, len(self.partners))
        np.maximum(copies, keep_unmatched, out=copies)
        rows = np.arange(len(copies))
        if (copies != 1).any():  # more than a lookup
            hint = "Each row has many partners. Check the keys."
            require_memory(3 * int(copies.sum()), hint=hint)
            rows = np.repeat(rows, copies)
            places = (places - np.cumsum(copies) + copies)[rows] + np.arange(len(rows))
        del copies
        return rows, np.append(self.partners, -1)[places]


class _Inequality(NamedTuple):
    """The two columns as ranks, turned so that x's is to be the greater."""

    left: Array
    right: Array
    is_strict: bool
    closest: bool

    @classmethod
    def of(cls, x: Frame, y: Frame, condition: Condition) -> _Inequality:
        both = concatenate([x.columns[condition.left], y.columns[condition.right]])
        order = sort_order([both], descending=condition.operator.startswith("<"))
        ranks = group(take(both, order)).codes[inverse(order)]
        return cls(
            ranks[: x.size], ranks[x.size :], "=" not in condition.operator, condition.closest
        )

    def holds(self, rows: Array, partners: Array) -> Array:
        return np.asarray(self.left[rows] >= self.right[partners] + self.is_strict)


def matching_rows(
    x: Frame, y: Frame, conditions: Sequence[Condition], na_matches: NaMatches
) -> Matches:
    left, right = _codes(x, y, conditions, na_matches)
    inequalities = [_Inequality.of(x, y, each) for each in conditions if each.operator != "=="]
    if not inequalities:
        counts = np.bincount(right, minlength=left.max(initial=0) + 1)
        stop = np.cumsum(counts)[left]
        return Matches(stable_order(right), stop - counts[left], stop)
    candidates = _candidates(left, right, inequalities[0], is_alone=len(inequalities) == 1)
    rows, partners = candidates.pairs()
    for inequality in inequalities[1:]:
        kept = inequality.holds(rows, partners)
        rows, partners = rows[kept], partners[kept]
    for inequality in (each for each in inequalities if each.closest):
        best = np.zeros(x.size, np.int64)
        np.maximum.at(best, rows, inequality.right[partners])
        kept = inequality.right[partners] == best[rows]
        rows, partners = rows[kept], partners[kept]
    ends = np.searchsorted(rows, np.arange(x.size + 1))
    return Matches(partners[ordering([Integer(rows), Integer(partners)])], ends[:-1], ends[1:])


def _codes(
    x: Frame, y: Frame, conditions: Sequence[Condition], na_matches: NaMatches
) -> tuple[Array, Array]:
    """Only rows that share a code can match. In an inequality, NA is compared only with NA."""
    if not conditions:
        return np.zeros(x.size, np.int64), np.zeros(y.size, np.int64)

    def keys(frame: Frame, names: Iterable[str]) -> list[Vector]:
        columns = zip(map(frame.column, names), conditions, strict=True)
        return [
            key if each.operator == "==" else Logical(incomplete_rows(key)) for key, each in columns
        ]

    left, _, right, _ = zip(*conditions, strict=True)
    codes, others = shared_codes(keys(x, left), keys(y, right))
    if na_matches == "never":
        missing = np.logical_or.reduce([incomplete_rows(x.columns[name]) for name in left])
        codes = np.where(missing, x.size + y.size, codes)
    return codes, others


def _candidates(left: Array, right: Array, inequality: _Inequality, *, is_alone: bool) -> Matches:
    """With y sorted by code and then by rank, the rows that meet one inequality lie together."""
    span = len(left) + len(right)
    keys = right * span + inequality.right
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    start = np.searchsorted(keys, left * span)
    stop = np.searchsorted(keys, left * span + inequality.left + (not inequality.is_strict))
    if inequality.closest and is_alone and len(keys):
        start = np.where(stop > start, np.searchsorted(keys, keys[stop - 1]), start)
    return Matches(order, start, stop)
