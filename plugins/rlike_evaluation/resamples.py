"""caret's `resamples`: several trained models, compared resample by resample."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Character,
    Context,
    Double,
    Invisible,
    List,
    RError,
    Value,
    as_double,
    builtin,
    call,
    deparse_line,
    make_frame,
    row_count,
    write,
    write_lines,
)
from rlike_evaluation.train_display import fitted_to_width

R_PACKAGE = "caret"


@builtin("resamples(x, modelNames = names(x), ...)")
def resamples(x: List, model_names: list[str] | None, context: Context) -> List:
    """Gather several trained models' performance in each resample. `summary` compares them.

    Set the same seed before each `train`, so that they share their resamples.

    Example:
        folds <- trainControl("cv", index = createFolds(mtcars$mpg, 3, returnTrain = TRUE))
        small <- train(mpg ~ wt, mtcars, method = "lm", trControl = folds)
        large <- train(mpg ~ wt + hp, mtcars, method = "lm", trControl = folds)
        getTrainPerf(small)
        both <- resamples(list(small = small, large = large))
        summary(both)
        bwplot(both, metric = "RMSE")
        dotplot(both, metric = "RMSE")
    """
    names = model_names or [f"Model{i + 1}" for i in range(len(x))]
    if len(x) < 2 or len(names) != len(x) or not all(m.inherits("train") for m in x.tolist()):
        raise RError("at least two train objects are needed")
    tables = [model.field("resample", List) for model in x.tolist()]
    if len(set(map(row_count, tables))) > 1:
        raise RError("There are different numbers of resamples in each model")
    metrics = sorted(set.intersection(*(set(m.get("perfNames").tolist()) for m in x.tolist())))
    columns: dict[str, Value] = {"Resample": call("sort", tables[0].get("Resample"))}
    for name, table in zip(names, tables, strict=True):
        order = call("order", table.get("Resample"))
        columns |= {f"{name}~{metric}": call("[", table.get(metric), order) for metric in metrics}
    components = {
        "call": context.matched_call("resamples.default"),
        "values": make_frame(columns),
        "models": Character(names),
        "metrics": Character(metrics),
    }
    return List.named(components).with_class("resamples")


@builtin("summary.resamples(object, metric = object$metrics, ...)")
def summary_resamples(object_: List, metric: list[str], context: Context) -> List:
    """The quartiles and the mean of each measure, for each model."""
    values, models = object_.field("values", List), object_.field("models", Character)
    headings = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's"]

    def statistics(name: str) -> Double:
        columns = [values.field(f"{model}~{name}", Double) for model in models.tolist()]
        rows = [[*as_double(call("summary", x)).data[:6], x.is_na().sum()] for x in columns]
        return Double.from_array(np.array(rows), models, headings)

    tables = List.named({name: statistics(name) for name in metric})
    summary = {"call": context.matched_call("summary.resamples"), "statistics": tables}
    return object_.updated(summary).with_class("summary.resamples")


@builtin("print.resamples(x, ...)", "print.summary.resamples(x, ...)")
def print_resamples(x: List) -> Invisible:
    """Show which models are compared, and any summary."""
    write_lines(["", "Call:", fitted_to_width(deparse_line(x.field("call", Value))), ""])
    write(f"Models: {', '.join(x.field('models', Character).tolist())} \n")
    write(f"Number of resamples: {row_count(x.field('values', List))} \n")
    if x.inherits("resamples"):
        write(f"Performance metrics: {', '.join(x.field('metrics', Character).tolist())} \n")
        return Invisible(x)
    for name, table in x.field("statistics", List).items():
        write(f"\n{name} \n")
        call("print", table)
    write("\n")
    return Invisible(x)
