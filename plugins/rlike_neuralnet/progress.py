"""Watching a network train: the lines of `lifesign`, and the record of errors by step."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from time import perf_counter

import numpy as np

from rlike.plugin.api import Array, Double, Integer, List, make_frame, message, number_text


def heading(hidden: list[int], threshold: float, number: int, rep: int) -> str:
    """How the first line of one repetition starts."""
    layout = f"hidden: {', '.join(map(str, hidden))}    thresh: {number_text(threshold)}"
    return f"{layout}    rep: {number:>{len(str(rep))}}/{rep}    steps: "


class Lifesign:
    """Writes what R's neuralnet does, to standard error."""

    def __init__(self, level: str, every: int, heading: str) -> None:
        self.level = level
        self.every = every
        self.margin = heading
        self.started = perf_counter()

    def _line(self, step: int | str, rest: str) -> None:
        if self.level != "none":
            message(f"{self.margin}{step:>7}\t{rest}\n")
            self.margin = " " * len(self.margin)

    def progress(self, step: int | str, least_reached: float) -> None:
        self._line(step, f"min thresh: {number_text(least_reached)}")

    def finish(self, step: int, figures: dict[str, float]) -> None:
        shown = [f"{name}: {number_text(round(value, 5))}" for name, value in figures.items()]
        seconds = number_text(round(perf_counter() - self.started, 2))
        self._line(step, "\t".join([*shown, f"time: {seconds} secs"]))


class History:
    """The error on each set of cases after every step, and the best weights for the last set."""

    def __init__(
        self, scorers: Mapping[str, Callable[[Array], float]], patience: int | None
    ) -> None:
        self.scorers = scorers
        self.patience = patience
        self.errors: list[list[float]] = []
        self.best_step = 0
        self.best_weights = np.empty(0)

    def record(self, weights: Array) -> None:
        self.errors.append([score(weights) for score in self.scorers.values()])
        if not self.best_step or self.errors[-1][-1] < self.errors[self.best_step - 1][-1]:
            self.best_step, self.best_weights = len(self.errors), weights.copy()

    @property
    def has_stalled(self) -> bool:
        return self.patience is not None and len(self.errors) - self.best_step >= self.patience

    def to_frame(self) -> List:
        columns = zip(self.scorers, map(Double, np.array(self.errors).T), strict=True)
        return make_frame([("step", Integer(np.arange(1, len(self.errors) + 1))), *columns])
