"""One repetition of `neuralnet()`: training from a start until a reason to stop."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike_neuralnet.kernels import Rule
from rlike_neuralnet.network import Network, total_error
from rlike_neuralnet.progress import History, Lifesign
from rlike_neuralnet.training import Training, make_batch
from rlike_neuralnet.variables import Cases


class Run(NamedTuple):
    """One repetition that reached its goal."""

    start: Array
    weights: Array
    figures: dict[str, float]
    history: History | None


class Trainer:
    """What the repetitions of one call share."""

    def __init__(
        self,
        network: Network,
        cases: Cases,
        held_out: Cases | None,
        *,
        rule: Rule,
        rate: float,
        is_free: Array,
        cross_entropy: bool,
        threshold: float,
        stepmax: int,
        patience: int | None,
        history: bool,
        likelihood: bool,
    ) -> None:
        self.network, self.rule, self.rate, self.is_free = network, rule, rate, is_free
        self.threshold, self.stepmax, self.patience = threshold, stepmax, patience
        self.batch = make_batch(network, cases.inputs, cases.targets.values, cross_entropy)
        self.keeps_history = history or held_out is not None
        self.penalties = {"aic": 2.0, "bic": math.log(len(cases.inputs))} if likelihood else {}
        self.scorers = {"training": _scorer(network, cases, cross_entropy)}
        if held_out is not None:
            self.scorers["validation"] = _scorer(network, held_out, cross_entropy)

    def run(self, start: Array, sign: Lifesign) -> Run | None:
        """None if it ran out of steps."""
        training = Training(
            self.network, self.batch, self.rule, np.nan_to_num(start), self.is_free, self.rate
        )
        record = History(self.scorers, self.patience) if self.keeps_history else None
        if not self._train(training, sign, record):
            sign.progress("stepmax", training.least_reached)
            return None
        weights, steps = training.weights, training.step
        if record is not None and self.patience is not None:
            weights, steps = record.best_weights, record.best_step
        error, count = self.scorers["training"](weights), self.is_free.sum()
        criteria = {name: 2 * error + cost * count for name, cost in self.penalties.items()}
        sign.finish(steps, {"error": error, **criteria})
        figures = {"error": error, "reached.threshold": training.reached, "steps": steps}
        return Run(start, weights, figures | criteria, record)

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


def _scorer(network: Network, cases: Cases, cross_entropy: bool) -> Callable[[Array], float]:
    def error(weights: Array) -> float:
        outputs = network.forward(weights, cases.inputs)[-1]
        return total_error(outputs, cases.targets.values, cross_entropy=cross_entropy)

    return error
