"""Which neighbours get a vote in `class::knn` and caret's models, where distances tie.

A row exactly as near as the k-th always votes. One that is farther by a hair, as rounding makes
rows of `scale(d)`, votes only if R's shortlist has room for it: see `_shortlist`.
"""

from __future__ import annotations

import math
from bisect import insort
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import Array, Mask, random_argmax, session_stream
from rlike_classifiers.searching import Search

_NEAR_TIE = 1 + 1e-4
"""Squared distances within this ratio count as equal."""
_USUAL_TIES = 32
_NEIGHBOURS_AT_ONCE = 1_000_000


Ties = Literal["shortlisted", "all", "drawn"]
"""Of the rows that nearly tie with the k-th: those on the shortlist, all, or a random few."""


class Tally(NamedTuple):
    """For each query, the sum of its voters' values, and how many voters it has."""

    totals: Array
    sizes: Array


def tally(search: Search, values: Array, k: int, ties: Ties = "shortlisted") -> Tally:
    """`values` has a row for each training row."""
    rows = np.arange(len(search.queries))
    result = Tally(np.zeros((len(rows), values.shape[1])), np.zeros(len(rows), np.int64))
    # Most queries have no tie, and most of the rest a few. Only the remainder need every distance.
    for count in (k + 1, 2 * k + _USUAL_TIES):
        for part in np.array_split(rows, 1 + len(rows) * count // _NEIGHBOURS_AT_ONCE):
            positions, squares = search.nearest(min(count, search.available), part)
            votes = _certain_votes(squares, k, ties, count >= search.available)
            result.sizes[part] = votes.sum(axis=1)
            for j, column in enumerate(values.T):
                result.totals[part, j] = column[positions].sum(axis=1, where=votes)
        rows = np.flatnonzero(result.sizes == 0)
    for some, block in search.all_squares(rows):
        for row, squares in zip(rows[some], block, strict=True):
            voters = _voters(squares, k, ties)
            result.totals[row], result.sizes[row] = values[voters].sum(axis=0), len(voters)
    return result


def _certain_votes(squares: Array, k: int, ties: Ties, are_all_rows: bool) -> Mask:
    """Which of each query's nearest few vote. None does where these few cannot settle it."""
    kth = squares[:, k - 1 : k]
    near = squares <= kth * _NEAR_TIE
    sizes = near.sum(axis=1)
    is_certain = are_all_rows | ~near[:, -1]
    if ties == "shortlisted":
        is_certain &= (sizes < 2 * k) | (sizes == (squares <= kth).sum(axis=1))
    elif ties == "drawn":
        is_certain &= sizes == k
    return np.asarray(near & is_certain[:, None])


def _voters(squares: Array, k: int, ties: Ties) -> Array:
    """From one query's distance to every training row."""
    kth = np.partition(squares, k - 1)[k - 1]
    near = np.flatnonzero(squares <= kth * _NEAR_TIE)
    if ties == "drawn":
        is_clearly_in = squares[near] < kth / _NEAR_TIE
        lots = session_stream().generator().random(len(near)) - is_clearly_in
        return near[np.argsort(lots)[:k]]
    return near if ties == "all" or squares[near].max() == kth else _shortlist(squares, k)


def _shortlist(squares: Array, k: int) -> Array:
    """The voters, when there may be more near ties than R has room for.

    R behaves as if it read the rows in order, and kept the nearest so far in 2k - 1 places. It
    adds a place for good when the row that would drop out is exactly as near as the k-th.
    """
    kept, places, limit = [(math.inf, -1)] * (2 * k - 1), 2 * k - 1, math.inf
    contenders = _contenders(squares, k)
    for entry in zip(squares[contenders].tolist(), contenders.tolist(), strict=True):
        if entry[0] <= limit:
            insort(kept, entry)
            places += kept[-1][0] == kept[k - 1][0] < math.inf
            del kept[places:]
            limit = kept[k - 1][0] * _NEAR_TIE
    return np.array([row for square, row in kept if square <= limit])


def _contenders(squares: Array, k: int) -> Array:
    """The early rows, and those later ones that the k nearest of the early do not rule out."""
    early = min(math.isqrt(len(squares) * k) + 1, len(squares))
    may_enter = squares <= np.partition(squares[:early], k - 1)[k - 1] * _NEAR_TIE
    may_enter[:early] = np.isfinite(squares[:early])
    return np.flatnonzero(may_enter)


def elected(votes: Array, least: int = 0, extra_voters: Array | int = 0) -> Array:
    """The class with most votes, drawn by lot if several have. It is -1 with fewer than `least`.

    Each voter beyond the k-th raises that bar by one, and a class one short of it may win a draw.
    """
    nobody = np.broadcast_to(least - 1 + extra_voters if least > 0 else 0, len(votes))
    return random_argmax(np.column_stack([nobody, np.where(votes < least, -np.inf, votes)])) - 1
