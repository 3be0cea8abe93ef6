"""Which neighbours get a vote in `class::knn` and caret's models, where distances tie.

Every row as near as the k-th votes, as the manual of `knn` says. Rounding makes some ties inexact.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import Array, Mask, random_argmax, session_stream
from rlike_classifiers.searching import Search

_NEAR_TIE = 1 + 1e-4
"""Squared distances within this ratio count as equal."""
_USUAL_TIES = 32
_NEIGHBOURS_AT_ONCE = 1_000_000


Ties = Literal["all", "drawn"]
"""Of the rows that tie with the k-th: all, or as many as make k, at random."""


class Tally(NamedTuple):
    """For each query, the sum of its voters' values, and how many voters it has."""

    totals: Array
    sizes: Array


def tally(search: Search, values: Array, k: int, ties: Ties = "all") -> Tally:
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
    is_certain = are_all_rows | ~near[:, -1]
    if ties == "drawn":
        is_certain &= near.sum(axis=1) == k
    return np.asarray(near & is_certain[:, None])


def _voters(squares: Array, k: int, ties: Ties) -> Array:
    """From one query's distance to every training row."""
    kth = np.partition(squares, k - 1)[k - 1]
    near = np.flatnonzero(squares <= kth * _NEAR_TIE)
    if ties == "drawn":
        is_clearly_in = squares[near] < kth / _NEAR_TIE
        lots = session_stream().generator().random(len(near)) - is_clearly_in
        return near[np.argsort(lots)[:k]]
    return near


def elected(votes: Array, least: int = 0, extra_voters: Array | int = 0) -> Array:
    """The class with most votes, drawn by lot if several have. It is -1 with fewer than `least`.

    Each voter beyond the k-th raises that bar by one, and a class one short of it may win a draw.
    """
    nobody = np.broadcast_to(least - 1 + extra_voters if least > 0 else 0, len(votes))
    return random_argmax(np.column_stack([nobody, np.where(votes < least, -np.inf, votes)])) - 1
