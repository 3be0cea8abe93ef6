"""One repetition of `neuralnet()`: training from a start until a reason to stop."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike_neuralnet.kernels import Rule
from rlike_neuralnet.progress import History, Lifesign
from rlike_neuralnet.training import Problem, Training


class Run(NamedTuple):
    """One repetition that reached its goal."""

    start: Array
    weights: Array
    figures: dict[str, float]
    history: History | None


class Trainer(NamedTuple):
    """What the repetitions of one call share."""

    problem: Problem
    held_out: Problem | None
    rule: Rule
    rate: float
    is_free: Array
    threshold: float
    stepmax: int
    patience: int | None
    history: bool
    likelihood: bool

    def run(self, start: Array, sign: Lifesign) -> Run | None:
        """None if it ran out of steps."""
        training = Training(self.problem, self.rule, np.nan_to_num(start), self.is_free, self.rate)
        record = self._new_record()
        if not self._train(training, sign, record):
            sign.progress("stepmax", training.least_reached)
            return None
        weights, steps = training.weights, training.step
        if record is not None and self.patience is not None:
            weights, steps = record.best_weights, record.best_step
        error = self.problem.error(weights)
        criteria = self._criteria(error) if self.likelihood else {}
        sign.finish(steps, {"error": error, **criteria})
        figures = {"error": error, "reached.threshold": training.reached, "steps": steps}
        return Run(start, weights, figures | criteria, record)

    def _new_record(self) -> History | None:
        scorers = {"training": self.problem.error}
        if self.held_out is not None:
            return History({**scorers, "validation": self.held_out.error}, self.patience)
        return History(scorers, None) if self.history else None

    def _criteria(self, error: float) -> dict[str, float]:
        costs = {"aic": 2.0, "bic": math.log(len(self.problem.inputs))}
        return {name: 2 * error + cost * self.is_free.sum() for name, cost in costs.items()}

    def _train(self, training: Training, sign: Lifesign, record: History | None) -> bool:
        """Until the gradient is small or the validation error stalls; False if out of steps."""
        while True:
            if record is not None:
                record.record(training.weights)
            if training.reached <= self.threshold or record is not None and record.has_stalled:
                return True
            if training.step >= self.stepmax:
                return False
            until = self.stepmax
            if sign.level == "full":
                if training.step % sign.every == 0:
                    sign.progress(training.step, training.least_reached)
                until = min(until, (training.step // sign.every + 1) * sign.every)
            training.advance(self.threshold, until - training.step if record is None else 1)
