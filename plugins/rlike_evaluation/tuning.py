"""Fitting a candidate, and scoring it on the rows that each resample holds out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Design,
    Dots,
    Double,
    Function,
    Integer,
    List,
    Logical,
    ModelFrame,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    call,
    current,
    fitted_model,
    levels_of,
    make_frame,
    number,
    positions_by_group,
    row_count,
    session_stream,
    take_rows,
    warn,
    with_levels,
    with_progress,
    write,
)
from rlike_evaluation.control import is_pooled
from rlike_evaluation.methods import Method, Problem, Settings
from rlike_evaluation.partitions import Splits


class Fit(NamedTuple):
    """A model, with the preprocessing that its inputs need."""

    model: List
    scaling: Value
    levels: list[str]

    def _inputs(self, x: List) -> Value:
        return x if self.scaling is NULL else call("predict", self.scaling, x)

    def predictions(self, x: List) -> Vector:
        rows, fitted = self._inputs(x), fitted_model(self.model)
        if not self.levels:
            return Double(fitted.numbers(rows))
        # Its own predict settles a tied vote at random, where the uniform view takes the first.
        own = self.model.inherits("knn3") and call("predict", self.model, rows, type="class")
        classes = own if isinstance(own, Vector) else fitted.classes(rows)
        return with_levels("the outcome", classes, self.levels)

    def probabilities(self, x: List) -> dict[str, Double]:
        fitted = fitted_model(self.model)
        found = dict(zip(fitted.levels, fitted.probabilities(self._inputs(x)).T, strict=True))
        return {level: Double(found.get(level, np.zeros(row_count(x)))) for level in self.levels}


class Recipe(NamedTuple):
    """All that `train` needs to fit a candidate to some rows."""

    name: str
    method: Method
    steps: Value | None
    control: List
    dots: Dots

    def fit(self, problem: Problem, settings: Settings) -> Fit:
        if isinstance(sampling := self.control.get("sampling"), Character):
            evened = as_list(call(f"{sampling.data[0]}Sample", problem.x, problem.y, list=True))
            problem = Problem(evened.field("x", List), evened.field("y", Vector))
        scaling: Value = NULL
        if self.steps is not None:
            options = self.control.field("preProcOptions", List).items()
            scaling = call("preProcess", problem.x, self.steps, **dict(options))
            problem = problem._replace(x=as_list(call("predict", scaling, problem.x)))
        return Fit(self.method.fit(problem, settings, self.dots), scaling, levels_of(problem.y))

    def score(self, held_out: List) -> Double:
        summary = self.control.get("summaryFunction")
        levels = levels_of(held_out.field("obs", Vector))
        function = summary if isinstance(summary, Function) else "defaultSummary"
        lev = Character(levels) if levels else None
        figures = as_double(call(function, held_out, lev=lev, model=self.name))
        if not figures.names:
            raise RError("the summary function must return a named vector")
        return figures


def as_columns(design: Design, frame: ModelFrame) -> List:
    return make_frame(zip(design.columns, map(Double, design.x.T), strict=True), frame.row_names)


def candidate(grid: List, position: int) -> dict[str, Value]:
    return dict(take_rows(grid, np.array([position])).items())


def worded(settings: Settings, separator: str = "=") -> list[str]:
    texts = {name: as_character(call("format", value)).data[0] for name, value in settings.items()}
    return [f"{name}{separator}{text}" for name, text in texts.items()]


class Trial(NamedTuple):
    """One candidate's predictions for the rows that one resample held out."""

    candidate: int
    resample: str
    held_out: List


def run_trials(
    recipe: Recipe, problem: Problem, grid: List, splits: Splits, seeds: Array
) -> list[Trial]:
    """`seeds` has one for each resample and candidate. A failed fit is skipped, unless all fail."""
    trials, failures = [], []
    is_verbose = recipe.control.field("verboseIter", Logical).data[0]
    work = [(i, name, j) for i, name in enumerate(splits) for j in range(row_count(grid))]
    for i, name, j in with_progress(work, len(work), "fits"):
        settings = candidate(grid, j)
        label = f"{name}: {', '.join(worded(settings))} \n" if is_verbose else ""
        write(label and f"+ {label}")
        session_stream().seed(int(seeds[i, j]))
        try:
            with current().conditions.unobserved():
                trials.append(Trial(j, name, _held_out(recipe, problem, splits[name], settings)))
        except RError as error:
            failures.append((f"{name}: {', '.join(worded(settings))}", error))
        write(label and f"- {label}")
    if not trials:
        raise failures[0][1]
    for where, failure in failures:
        warn(f"model fit failed for {where} {failure.message}")
    return trials


def _held_out(recipe: Recipe, problem: Problem, rows: Array, settings: Settings) -> List:
    others = np.flatnonzero(np.bincount(rows, minlength=len(problem.y)) == 0)
    seen = make_frame(take_rows(problem.x, rows).items())
    fit = recipe.fit(Problem(seen, take_rows(problem.y, rows)), settings)
    x = take_rows(problem.x, others)
    columns: dict[str, Value] = {"pred": fit.predictions(x), "obs": take_rows(problem.y, others)}
    if fit.levels and recipe.control.field("classProbs", Logical).data[0]:
        columns |= fit.probabilities(x)
    return make_frame({**columns, "rowIndex": Integer(others + 1)})


def stacked(trials: list[Trial], grid: List) -> List:
    """All the held-out predictions, each with its candidate and its resample."""
    sizes = [row_count(trial.held_out) for trial in trials]
    columns = {
        name: first.like(
            np.concatenate([t.held_out.field(name, Vector).data for t in trials]),
            first.keeping("levels", "class"),
        )
        for name, first in trials[0].held_out.items()
        if isinstance(first, Vector)
    }
    settings = take_rows(grid, np.repeat([trial.candidate for trial in trials], sizes))
    resamples = Character(np.repeat(np.array([t.resample for t in trials], object), sizes))
    return make_frame([*columns.items(), *settings.items(), ("Resample", resamples)])


class Scores(NamedTuple):
    names: list[str]
    each: Array
    """A row for each trial, and a column for each measure. It is empty for leave-one-out."""
    results: List
    """A row for each candidate."""


def scored(recipe: Recipe, trials: list[Trial], grid: List) -> Scores:
    owners, tables = np.array([t.candidate for t in trials]), [t.held_out for t in trials]
    statistics = {"": "mean", "SD": "sd"}
    if pooled := is_pooled(recipe.control):
        owners, statistics = np.unique(owners), {"": "mean"}
        tables = [stacked([t for t in trials if t.candidate == j], grid) for j in owners]
    figures = list(map(recipe.score, tables))
    names, each = figures[0].names or [], np.array([figure.data for figure in figures])
    if np.isnan(each).any():
        warn("There were missing values in resampled performance measures.")
    groups, columns = positions_by_group(owners, row_count(grid)), dict(grid.items())
    for suffix, statistic in statistics.items():
        for name, measure in zip(names, each.T, strict=True):
            summaries = (call(statistic, Double(measure[g]), **{"na.rm": True}) for g in groups)
            columns[name + suffix] = Double(list(map(number, summaries)))
    return Scores(names, each[:0] if pooled else each, make_frame(columns))
