"""The largest entry of each row, with ties broken by R's random stream."""

from __future__ import annotations

import numpy as np

from rlike.library.stats.probability.random_stream import session_stream
from rlike.values import Array

_NEAR_TIE = 1e-5


def random_argmax(x: Array) -> Array:
    """Each row's best column, or -1 if it has an NA.

    Reading a row from the left, the n-th entry to tie with the leader takes over with chance
    1/n. That costs a draw even if a later entry beats both.
    """
    columns = np.ascontiguousarray(x.T)
    tolerance = _NEAR_TIE * np.where(np.isinf(columns), 0, np.abs(columns)).max(axis=0)
    leader, level = columns[0], np.ones(len(x), np.int64)
    takes_lead, tied = np.zeros(columns.shape, bool), np.zeros(columns.shape, np.int64)
    for j, entry in enumerate(columns[1:], start=1):
        takes_lead[j] = entry > leader + tolerance
        ties = ~takes_lead[j] & (entry >= leader - tolerance)
        leader = np.where(takes_lead[j], entry, leader)
        level = np.where(takes_lead[j], 1, level + ties)
        tied[j] = level * ties
    if tied.any():
        drawn = tied.T.nonzero()
        draws = session_stream().uniform(len(drawn[0]))
        takes_lead.T[drawn] = tied.T[drawn] * draws < 1
    best = (takes_lead * np.arange(len(columns))[:, None]).max(axis=0)
    return np.where(np.isnan(tolerance), -1, best)
