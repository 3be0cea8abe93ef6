"""caret's `train`: choose a model's settings by resampling, and then fit it to all the rows."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Atomic,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_factor,
    as_integer,
    as_list,
    box,
    builtin,
    call,
    design_matrix,
    drop_unused_levels,
    incomplete_rows,
    is_factor,
    levels_of,
    listed,
    make_frame,
    model_frame,
    row_count,
    session_stream,
    take_rows,
    unfactor,
    warn,
    write,
)
from rlike_evaluation import tuning
from rlike_evaluation.control import is_pooled, setting, training_rows
from rlike_evaluation.methods import OUTCOME, Problem, Settings, find_method
from rlike_evaluation.partitions import Splits, splits_to_r
from rlike_evaluation.tuning import Recipe, as_columns

R_PACKAGE = "caret"

_LOWER_IS_BETTER = ("RMSE", "MAE", "logLoss")
_MOST_CANDIDATES = 1000
_SEED_RANGE = 1_000_000


@builtin(
    'train(x, y, method = "rf", preProcess = NULL, ..., weights = NULL, metric = NULL,'
    " maximize = NULL, trControl = NULL, tuneGrid = NULL, tuneLength = NULL)",
    generic=True,
)
def train(
    x: Value,
    y: Vector,
    method: str,
    pre_process: Value | None,
    metric: str | None,
    maximize: bool | None,
    tr_control: List | None,
    tune_grid: List | None,
    tune_length: int | None,
    dots: Dots,
    context: Context,
) -> List:
    """Try several settings of a model by resampling, and fit the best to all the rows.

    Write `train(y ~ ., data = d, method = "knn")`. `method` is "lm", "glm", "knn", "rpart", "rf",
    "lda", "qda", "nnet", "neuralnet", "multinom", "naive_bayes", "rpart2", "lmStepAIC",
    "glmStepAIC", or the name of any other model that takes a formula.
    `trControl` says how to resample: see `trainControl`. `tuneGrid` is a table of the settings to
    try, or else `tuneLength` says how many. `preProcess` is learnt anew within each resample.

    Example:
        set.seed(1)
        m <- train(Species ~ ., data = iris, method = "knn", preProcess = c("center", "scale"),
                   trControl = trainControl(method = "cv", number = 5),
                   tuneGrid = data.frame(k = c(1, 5, 15)))
        m
        predict(m, iris[c(1, 51, 101), ])
    """
    problem, control = _problem(x, y), tr_control or as_list(call("trainControl"))
    if isinstance(control.get("sampling"), Character) and problem.task == "regression":
        raise RError("sampling methods are only implemented for classification problems")
    if not all(dots.names):
        hint = "Name each argument after the data, as in trControl = ... or family = binomial."
        raise RError("an argument for the model has no name", hint=hint)
    given = None if tune_grid is None else _user_grid(tune_grid)
    how = find_method(method, problem, given.names or [] if given else [])
    recipe = Recipe(method, how, pre_process, control, dots)
    splits = training_rows(control, problem.y)
    grid = _grid(recipe, problem, given, tune_length or (3 if splits else 1))
    metric = _metric(metric, problem)
    outcome = (
        _tuned(recipe, problem, grid, splits, metric, maximize)
        if splits
        else _untuned(grid, metric)
    )
    chosen = tuning.candidate(outcome.field("bestTune", List), 0)
    if splits and control.field("verboseIter", Logical).data[0]:
        _announce_final_fit(chosen, had_rivals=row_count(grid) > 1)
    final = recipe.fit(problem, chosen)
    # caret leaves a glm without its call.
    model = final.model.updated({"call": None}) if final.model.inherits("glm") else final.model
    components = {
        "method": method,
        "modelInfo": List.named({"label": how.title, "library": how.package}),
        "modelType": problem.task.capitalize(),
        **dict(outcome.items()),
        "call": context.matched_call("train.default"),
        "control": control.updated({"index": splits_to_r(splits)}),
        "finalModel": model,
        "preProcess": final.scaling,
        "trainingData": problem.x.updated({OUTCOME: problem.y}),
        "levels": Character(final.levels) if final.levels else Logical.all_na(1),
    }
    return List.named(components).with_class("train")


@builtin("train.formula(form, data, ..., subset, na.action = na.fail)")
def train_formula(
    form: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value,
    dots: Dots,
    context: Context,
) -> List:
    """`train` from a formula. Factors among the predictors become dummies, whatever the model."""
    if not context.supplied("na.action"):
        _refuse_missing(model_frame(form, data, subset=subset, na_action="na.pass").to_r())
    frame = model_frame(form, data, subset=subset, na_action=na_action, drop_unused=False)
    design = design_matrix(frame).without_intercept()
    model = as_list(call("train.default", as_columns(design, frame), frame.response, dots))
    origin = {
        "call": context.matched_call("train.formula"),
        "trainingData": make_frame({OUTCOME: frame.response, **frame.predictors}, frame.row_names),
        "coefnames": Character(design.columns),
        "model": frame.to_r(),
    }
    return model.updated(origin | design.encoding.components()).with_class("train", "train.formula")


def _refuse_missing(table: List) -> None:
    if names := [name for name, column in table.items() if incomplete_rows(column).any()]:
        hint = f"There are NAs in {listed(names)}. Add na.action = na.omit to drop those rows."
        raise RError("missing values in object", hint=hint)


def _problem(x: Value, y: Vector) -> Problem:
    table = as_list(call("as.data.frame", x))
    if not isinstance(y, Atomic) or len(y) != row_count(table) or len(y) < 2 or len(table) == 0:
        raise RError(
            "train() needs predictors, and one outcome for each of at least two rows",
            hint=f"x has {row_count(table)} rows and {len(table)} columns, and y {len(y)} values.",
        )
    if unfactor(y).has_na():
        raise RError("missing values in object", hint="Some outcomes are NA. Drop those rows.")
    if isinstance(y, Double | Integer) and not is_factor(y):
        if len(np.unique(y.data)) == 2:
            warn(
                "You are trying to do regression and your outcome only has two possible values"
                " Are you trying to do classification? If so, use a 2 level factor as your"
                " outcome column."
            )
        return Problem(table, as_double(y).bare())
    classes = as_factor(y).without("names")
    used = levels_of(drop_unused_levels(classes))
    if empty := [f"'{level}'" for level in levels_of(classes) if level not in used]:
        message = f"One or more factor levels in the outcome has no data: {', '.join(empty)}"
        raise RError(message, hint="droplevels() removes them.")
    if len(used) < 2:
        hint = f"The outcome is always '{used[0]}'."
        raise RError("need at least two classes to classify", hint=hint)
    return Problem(table, classes)


def _user_grid(grid: List) -> List:
    table = as_list(call("as.data.frame", grid))
    if row_count(table) == 0:
        raise RError("'tuneGrid' has no rows")
    return make_frame(
        (name.removeprefix("."), unfactor(x))
        for name, x in zip(table.names or [], table.tolist(), strict=True)
    )


def _grid(recipe: Recipe, problem: Problem, given: List | None, length: int) -> List:
    """The distinct candidates."""
    method = recipe.method
    names = list(method.parameters or method.placeholder)
    if given is not None and sorted(given.names or []) != sorted(names):
        raise RError(f"The tuning parameter grid should have columns {', '.join(names)}")
    if not method.parameters:
        fixed = make_frame({name: box(value) for name, value in method.placeholder.items()})
        if given is not None and given.tolist()[0].tolist() != fixed.tolist()[0].tolist():
            raise Unsupported(f"rlike's train() cannot tune '{names[0]}'.")
        return fixed
    if not 1 <= length <= _MOST_CANDIDATES:
        raise RError(f"'tuneLength' must be from 1 to {_MOST_CANDIDATES:,}")
    if given is None:
        is_random = setting(recipe.control, "search") == "random"
        search = method.random if is_random and method.random else method.grid
        columns = search(problem, length).items()
        given = make_frame({n: Logical(x) if x.dtype == bool else Double(x) for n, x in columns})
    return make_frame(as_list(call("unique", given)).items())


def _metric(metric: str | None, problem: Problem) -> str:
    own, other = ("Accuracy", "Kappa"), ("RMSE", "Rsquared")
    if problem.task == "regression":
        own, other = other, own
    if metric in other:
        hint = "Make the outcome a factor." if problem.task == "regression" else None
        raise RError(f"Metric {metric} not applicable for {problem.task} models", hint=hint)
    return metric or own[0]


def _untuned(grid: List, metric: str) -> List:
    if row_count(grid) > 1:
        raise RError("Only one model should be specified in tuneGrid with no resampling")
    return List.named({"results": make_frame({}), "pred": None, "bestTune": grid, "metric": metric})


def _tuned(
    recipe: Recipe, problem: Problem, grid: List, splits: Splits, metric: str, maximize: bool | None
) -> List:
    """What the resampling found. It leaves the random stream seeded for the final fit."""
    seeds, final_seed = _seeds(recipe, len(splits), row_count(grid))
    names = Character(list(recipe.method.parameters or recipe.method.placeholder))
    order = as_integer(call("order", *map(grid.get, names.tolist()))).data - 1
    grid = make_frame(take_rows(grid, order).items())
    trials = tuning.run_trials(recipe, problem, grid, splits, seeds[:, order])
    scores = tuning.scored(recipe, trials, grid)
    metric = _available_metric(metric, scores.names)
    maximize = metric not in _LOWER_IS_BETTER if maximize is None else maximize
    best = tuning.best_candidate(recipe, scores.results, metric, maximize, len(splits))
    best_tune = take_rows(as_list(call("[", grid, names)), np.array([best]))
    session_stream().seed(final_seed)
    found = {
        "results": scores.results,
        "pred": _saved_predictions(recipe.control, trials, grid, best_tune),
        "bestTune": best_tune,
        "metric": metric,
        "resample": None,
        "resampledCM": None,
        "perfNames": Character(scores.names),
        "maximize": maximize,
    }
    if not is_pooled(recipe.control):
        found["resample"] = _by_resample(recipe, scores, trials, grid, best_tune)
        if problem.task == "classification":
            found["resampledCM"] = _confusions([t for t in trials if t.candidate == best], grid)
    return List.named(found)


def _seeds(recipe: Recipe, resamples: int, candidates: int) -> tuple[Array, int]:
    """caret's: one for each resample and candidate, and one for the final fit."""
    width = 1 if recipe.method.shares_seed else candidates
    draws = session_stream().sample(_SEED_RANGE, resamples * width + 1) + 1
    return np.broadcast_to(draws[:-1].reshape(-1, width), (resamples, candidates)), int(draws[-1])


def _available_metric(metric: str, measured: list[str]) -> str:
    if metric in measured:
        return metric
    warn(f'The metric "{metric}" was not in the result set. {measured[0]} will be used instead.')
    return measured[0]


def _announce_final_fit(chosen: Settings, *, had_rivals: bool) -> None:
    write("Aggregating results\n" + "Selecting tuning parameters\n" * had_rivals)
    subject = ", ".join(tuning.worded(chosen, " = ")) if had_rivals else "final model"
    write(f"Fitting {subject} on full training set\n")


def _saved_predictions(control: List, trials: list[tuning.Trial], grid: List, best: List) -> Value:
    saving = setting(control, "savePredictions")
    if saving == "final":
        return call("merge", best, tuning.stacked(trials, grid))
    return tuning.stacked(trials, grid) if saving == "all" or is_pooled(control) else NULL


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
