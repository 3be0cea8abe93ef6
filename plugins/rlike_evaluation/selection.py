"""Choosing among the candidates. Each way gives its share of the components of `train`."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    List,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    as_list,
    call,
    is_factor,
    make_frame,
    row_count,
    session_stream,
    take_rows,
    warn,
    with_progress,
)
from rlike_evaluation import tuning
from rlike_evaluation.control import is_pooled, setting
from rlike_evaluation.errors import post_resample, r_squared, rmse
from rlike_evaluation.methods import Problem
from rlike_evaluation.partitions import Splits
from rlike_evaluation.tuning import Recipe

_LOWER_IS_BETTER = ("RMSE", "MAE", "logLoss")
_SEED_RANGE = 1_000_000


def untuned(grid: List, metric: str) -> List:
    if row_count(grid) > 1:
        raise RError("Only one model should be specified in tuneGrid with no resampling")
    return List.named({"results": make_frame({}), "pred": None, "bestTune": grid, "metric": metric})


def resampled(
    recipe: Recipe, problem: Problem, grid: List, splits: Splits, metric: str, maximize: bool | None
) -> List:
    """It leaves the random stream seeded for the final fit."""
    seeds, final_seed = _seeds(recipe, len(splits), row_count(grid))
    order = _sorted_candidates(recipe, grid)
    grid = make_frame(take_rows(grid, order).items())
    trials = tuning.run_trials(recipe, problem, grid, splits, seeds[:, order])
    scores = tuning.scored(recipe, trials, grid)
    best, found = _verdict(recipe, scores.results, scores.names, metric, maximize, len(splits))
    best_tune = found.field("bestTune", List)
    session_stream().seed(final_seed)
    details = {"pred": _saved_predictions(recipe.control, trials, grid, best_tune)}
    if not is_pooled(recipe.control):
        details["resample"] = _by_resample(recipe, scores, trials, grid, best_tune)
        if problem.task == "classification":
            details["resampledCM"] = _confusions([t for t in trials if t.candidate == best], grid)
    return found.updated(details)


def out_of_bag(
    recipe: Recipe, problem: Problem, grid: List, metric: str, maximize: bool | None
) -> List:
    if not recipe.method.has_out_of_bag:
        raise RError("Out of bag estimates are not implemented for this model")
    grid = make_frame(take_rows(grid, _sorted_candidates(recipe, grid)).items())
    count = row_count(grid)
    figures = [
        _out_of_bag_figures(recipe.fit(problem, tuning.candidate(grid, j)).model)
        for j in with_progress(range(count), count, "fits")
    ]
    names = figures[0].names or []
    columns = zip(names, map(Double, np.array([each.data for each in figures]).T), strict=True)
    return _verdict(recipe, make_frame([*columns, *grid.items()]), names, metric, maximize, 1)[1]


def _out_of_bag_figures(forest: List) -> Double:
    guess, truth = forest.field("predicted", Vector), forest.field("y", Vector)
    if is_factor(truth):
        return post_resample(guess, truth)
    explained = r_squared(guess, truth, "traditional", na_rm=True)
    return Double.named({"RMSE": rmse(guess, truth, na_rm=True), "Rsquared": explained})


def _sorted_candidates(recipe: Recipe, grid: List) -> Array:
    return as_integer(call("order", *map(grid.get, recipe.method.columns))).data - 1


def _verdict(
    recipe: Recipe,
    results: List,
    measures: list[str],
    metric: str,
    maximize: bool | None,
    resamples: int,
) -> tuple[int, List]:
    """The best candidate's position, and the components that every way of choosing gives."""
    if metric not in measures:
        warn(
            f'The metric "{metric}" was not in the result set. {measures[0]} will be used instead.'
        )
        metric = measures[0]
    maximize = metric not in _LOWER_IS_BETTER if maximize is None else maximize
    best = _best_candidate(recipe, results, metric, maximize, resamples)
    settings = as_list(call("[", results, Character(recipe.method.columns)))
    found = {
        "results": results,
        "pred": None,
        "bestTune": take_rows(settings, np.array([best])),
        "metric": metric,
        "resample": None,
        "resampledCM": None,
        "perfNames": Character(measures),
        "maximize": maximize,
    }
    return best, List.named(found)


def _seeds(recipe: Recipe, resamples: int, candidates: int) -> tuple[Array, int]:
    """caret's: one for each resample and candidate, and one for the final fit."""
    width = 1 if recipe.method.shares_seed else candidates
    draws = session_stream().sample(_SEED_RANGE, resamples * width + 1) + 1
    return np.broadcast_to(draws[:-1].reshape(-1, width), (resamples, candidates)), int(draws[-1])


def _saved_predictions(control: List, trials: list[tuning.Trial], grid: List, best: List) -> Value:
    saving = setting(control, "savePredictions")
    if saving == "final":
        return call("merge", best, tuning.stacked(trials, grid))
    if is_pooled(control):  # where each resample is the row itself
        return make_frame(tuning.stacked(trials, grid).items()[:-1])
    return tuning.stacked(trials, grid) if saving == "all" else NULL


def _by_resample(
    recipe: Recipe, scores: tuning.Scores, trials: list[tuning.Trial], grid: List, best: List
) -> Value:
    which = setting(recipe.control, "returnResamp")
    settings = take_rows(grid, np.array([trial.candidate for trial in trials]))
    figures = zip(scores.names, map(Double, scores.each.T), strict=True)
    resamples = Character([trial.resample for trial in trials])
    table = make_frame([*figures, *settings.items(), ("Resample", resamples)])
    if which != "final":
        return table if which == "all" else NULL
    # Merging leaves the resamples in the odd order that caret shows.
    return call("[", call("merge", best, table), Character([*scores.names, "Resample"]))


def _confusions(trials: list[tuning.Trial], grid: List) -> Value:
    """The held-out counts of the chosen candidate, with a layer for each resample."""
    held_out = tuning.stacked(trials, grid)
    columns = {"Prediction": "pred", "Reference": "obs", "Resample": "Resample"}
    return call("table", **{label: held_out.get(name) for label, name in columns.items()})


def _best_candidate(
    recipe: Recipe, results: List, metric: str, maximize: bool, resamples: int
) -> int:
    """The simplest of the best, or with "oneSE" of those within a standard error of the best."""
    merit = results.field(metric, Double).data * (1 if maximize else -1)
    if np.isnan(merit).all():
        raise RError(f"Something is wrong; all the {metric} metric values are missing")
    order = np.arange(len(merit))
    for name in reversed(recipe.method.parameters):
        key = as_double(call("xtfrm", results.get(name))).data[order]
        complexity = -key if name in recipe.method.simplest_is_largest else key
        order = order[np.argsort(complexity, kind="stable")]
    enough, spread = np.nanmax(merit), results.get(f"{metric}SD")
    if spread and setting(recipe.control, "selectionFunction") == "oneSE":
        enough -= np.nan_to_num(as_double(spread).data[np.nanargmax(merit)]) / np.sqrt(resamples)
    return int(order[np.argmax(merit[order] >= enough)])
