"""The search behind `stepwise`: terms enter and leave by their p-values."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Design,
    List,
    ModelFrame,
    RError,
    call_of,
    design_matrix,
    linear_predictor,
)
from rlike_regression.estimates import Trial
from rlike_regression.fitting.families import Outcome
from rlike_regression.holdout import observed_numbers, r_square
from rlike_regression.model import Regression

Chosen = frozenset[int]
"""Some of the full model's terms, by position."""


class Move(NamedTuple):
    term: int
    df: int
    statistic: float
    p_value: float
    chosen: Chosen
    """The terms after the move."""

    @property
    def weakness(self) -> tuple[float, float]:
        """Orders by p-value, and by the statistic among p-values too small to tell apart."""
        return self.p_value, -self.statistic


class Candidates:
    """The models within a full one, all fitted to its rows."""

    def __init__(self, model: Regression, fixed: Chosen, by_likelihood: bool) -> None:
        self.model, self.fixed, self.by_likelihood = model, fixed, by_likelihood
        self._keys = model.encoding.terms.keys
        self._trials: dict[Chosen, tuple[Trial, Array]] = {}

    @property
    def everything(self) -> Chosen:
        return frozenset(range(len(self._keys)))

    def design(self, frame: ModelFrame, chosen: Chosen) -> Design:
        terms = frame.terms._replace(terms=[frame.terms.terms[i] for i in sorted(chosen)])
        return design_matrix(frame._replace(terms=terms), self.model.encoding.contrasts)

    def trial(self, chosen: Chosen) -> Trial:
        return self._fitted(chosen)[0]

    def _fitted(self, chosen: Chosen) -> tuple[Trial, Array]:
        """A fit, and the term behind each of its columns."""
        if chosen not in self._trials:
            if len(self._trials) > 2 * len(self._keys):  # each holds several numbers a row
                self._trials.clear()
            design = self.design(self.model.frame, chosen)
            owners = np.array([-1, *sorted(chosen)])[design.assign]
            self._trials[chosen] = Trial.of(self.model, design.x), owners
        return self._trials[chosen]

    def held_by_interactions(self, chosen: Chosen) -> Chosen:
        return frozenset(i for i in chosen if any(self._keys[i] < self._keys[j] for j in chosen))

    def test(self, term: int, chosen: Chosen) -> Move:
        """The test of a term in a model that has it, as the move that takes it out."""
        (trial, owners), rest = self._fitted(chosen), chosen - {term}
        own = (owners == term) & trial.estimates.known
        df, statistic = int(own.sum()), trial.estimates.wald(own)
        if self.by_likelihood:
            gain = self.trial(rest).fit.deviance - trial.fit.deviance
            statistic = max(gain, 0) / trial.dispersion
        p_value = trial.estimates.p_value(statistic, df)
        return Move(term, df, statistic, 1.0 if math.isnan(p_value) else p_value, rest)

    def weakest(self, chosen: Chosen) -> Move | None:
        free = chosen - self.fixed - self.held_by_interactions(chosen)
        moves = [self.test(term, chosen) for term in sorted(free, reverse=True)]
        return max(moves, key=lambda move: move.weakness, default=None)

    def strongest(self, chosen: Chosen) -> Move | None:
        """Among the terms that add something, and are not interactions that lack a part."""
        absent, rank, moves = self.everything - chosen, self.trial(chosen).fit.rank, []
        for term in sorted(absent):
            if not any(self._keys[other] < self._keys[term] for other in absent):
                larger = chosen | {term}
                if self.trial(larger).fit.rank > rank:
                    moves.append(self.test(term, larger)._replace(chosen=larger))
        return min(moves, key=lambda move: move.weakness, default=None)

    def moves(self, chosen: Chosen, enter: float, leave: float) -> Iterator[Move]:
        """Remove while some p-value is above `leave`, and else add one that is below `enter`."""
        seen = {chosen}
        while True:
            move = self.weakest(chosen) if leave < math.inf else None
            if move is None or move.p_value <= leave:
                move = self.strongest(chosen) if enter > -math.inf else None
                if move is None or move.p_value >= enter:
                    return
            if move.chosen in seen:
                return
            chosen = move.chosen
            seen.add(chosen)
            yield move

    def r_square(self, chosen: Chosen) -> float:
        return r_square(self.model.family, self.model.outcome, self.trial(chosen).fit.mu)


class Validation:
    """Held-out rows. Those with a missing value in any candidate are left out for every model."""

    def __init__(self, candidates: Candidates, rows: List) -> None:
        model, self.candidates = candidates.model, candidates
        frame = model.encoding.frame(rows, offset=call_of(model.fit).argument("offset"))
        y = observed_numbers(model.fit, rows)
        offset = 0 if frame.offset is None else frame.offset
        complete = np.isfinite(model.encoding.design(frame).x.sum(axis=1) + y + offset)
        if len(np.unique(y[complete])) < 2:
            raise RError(
                "the validation rows have no R-squared",
                hint=f"{model.frame.response_name} must vary among their complete rows.",
            )
        self.frame = frame.take(np.flatnonzero(complete))
        self.outcome = Outcome(y[complete], np.ones(self.frame.size))

    def r_square(self, chosen: Chosen) -> float:
        family, x = self.candidates.model.family, self.candidates.design(self.frame, chosen).x
        eta = linear_predictor(x, self.candidates.trial(chosen).estimates.values, self.frame.offset)
        with np.errstate(all="ignore"):
            return r_square(family, self.outcome, family.link.inverse(eta))
