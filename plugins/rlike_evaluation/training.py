"""caret's `train`: choose a model's settings by resampling, and then fit it to all the rows."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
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
    unfactor,
    warn,
    write,
)
from rlike_evaluation import selection, tuning
from rlike_evaluation.control import setting, training_rows
from rlike_evaluation.methods import OUTCOME, Problem, Settings, find_method
from rlike_evaluation.partitions import splits_to_r
from rlike_evaluation.tuning import Recipe, as_columns

R_PACKAGE = "caret"

_USUAL_LENGTH = 3
_MOST_CANDIDATES = 1000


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
    _check_arguments(problem, control, dots)
    given = None if tune_grid is None else _user_grid(tune_grid)
    how = find_method(method, problem, given.names or [] if given else [])
    recipe = Recipe(method, how, pre_process, control, dots)
    splits = training_rows(control, problem.y)
    scheme = setting(control, "method")
    grid = _grid(recipe, problem, given, tune_length or (1 if scheme == "none" else _USUAL_LENGTH))
    metric = _metric(metric, problem)
    if splits:
        outcome = selection.resampled(recipe, problem, grid, splits, metric, maximize)
    elif scheme == "oob":
        outcome = selection.out_of_bag(recipe, problem, grid, metric, maximize)
    else:
        outcome = selection.untuned(grid, metric)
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


def _check_arguments(problem: Problem, control: List, dots: Dots) -> None:
    if isinstance(control.get("sampling"), Character) and problem.task == "regression":
        raise RError("sampling methods are only implemented for classification problems")
    if not all(dots.names):
        hint = "Name each argument after the data, as in trControl = ... or family = binomial."
        raise RError("an argument for the model has no name", hint=hint)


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
    method, names = recipe.method, recipe.method.columns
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


def _announce_final_fit(chosen: Settings, *, had_rivals: bool) -> None:
    write("Aggregating results\n" + "Selecting tuning parameters\n" * had_rivals)
    subject = ", ".join(tuning.worded(chosen, " = ")) if had_rivals else "final model"
    write(f"Fitting {subject} on full training set\n")
