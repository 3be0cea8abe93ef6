"""Printing, plotting and comparing what `train` returns."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    RError,
    Value,
    Vector,
    align,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    deparse_line,
    draw_series,
    fitted_model,
    format_number,
    grid_lines,
    listed,
    make_frame,
    new_panel,
    number,
    option,
    row_count,
    wrap,
    write,
    write_lines,
)
from rlike_evaluation.confusion import labelled_lines
from rlike_evaluation.preprocessing import step_counts
from rlike_evaluation.resampling import scheme_title, setting
from rlike_evaluation.trained import final_fit
from rlike_evaluation.tuning import candidate, worded

R_PACKAGE = "caret"

_SIZES_SHOWN = 6
_INKS = ("dodgerblue3", "darkorange2", "forestgreen", "red3", "purple", "grey30")


def _fitting(text: str) -> list[str]:
    return (
        [text]
        if len(text) <= option("width", 80)
        else [f" {line}" if i else line for i, line in enumerate(wrap(text, option("width", 80)))]
    )


def _heading(model: List) -> list[str]:
    fitted, fit = fitted_model(model), final_fit(model)
    dropped = (model.get("model") or NULL).attr("na.action") or NULL
    rows, columns, classes = align(
        [
            str(row_count(fitted.data) + len(dropped)),
            str(len(fitted.predictors)),
            str(len(fit.levels)),
        ],
        "right",
    )
    # caret drops the plural whenever the count is padded.
    plural = "s" * (columns[0] != " " and columns != "1")
    lines = [f"{setting(model.field('modelInfo', List), 'label')} ", ""]
    lines += [f"{rows} samples", f"{columns} predictor{plural}"]
    if fit.levels:
        lines.append(f"{classes} classes: " + ", ".join(f"'{level}'" for level in fit.levels) + " ")
    if fit.scaling is NULL:
        return [*lines, "", "No pre-processing"]
    short = {"ignored": "ignore", "removed": "remove"}
    steps = [f"{short.get(s, s)} ({n})" for s, n in step_counts(as_list(fit.scaling)).items() if n]
    return [*lines, "", *_fitting(f"Pre-processing: {', '.join(steps)} ")]


def _varied(model: List) -> list[str]:
    results, names = model.field("results", List), model.field("bestTune", List).names or []
    return [name for name in names if len(set(results.field(name, Vector).tolist())) > 1]


@builtin("print.train(x, showSD = FALSE, digits = NULL, ...)")
def print_train(x: List, show_sd: bool, digits: int | None) -> Invisible:
    """Show how each candidate did, and which was chosen."""
    if show_sd:
        raise RError("rlike does not print the standard deviations", hint="They are in $results.")
    control, results = x.field("control", List), x.field("results", List)
    write_lines([*_heading(x), f"Resampling: {scheme_title(control)} "])
    if row_count(results) == 0:
        return Invisible(x)
    sizes = [str(len(rows)) for rows in control.field("index", List).tolist()]
    shown = ", ".join(sizes[:_SIZES_SHOWN] + ["..."] * (len(sizes) >= _SIZES_SHOWN))
    varied, best = _varied(x), candidate(x.field("bestTune", List), 0)
    names = [*varied, *x.field("perfNames", Character).tolist()]
    cells = [as_character(call("format", results.get(n), digits=digits)).tolist() for n in names]
    write_lines(
        [
            f"Summary of sample sizes: {shown} ",
            f"Resampling results{' across tuning parameters' * bool(varied)}:",
            "",
            *grid_lines(cells, [""] * row_count(results), names, right=False, gap=2),
            "",
        ]
    )
    for name, value in best.items():
        if name not in (*varied, "parameter"):
            text = as_character(value).data[0]
            write_lines(
                _fitting(f"Tuning parameter '{name}' was held constant at a value of {text}")
            )
    if varied:
        write_lines([*_fitting(_rule(x)), *_fitting(_verdict(best))])
    return Invisible(x)


def _rule(model: List) -> str:
    rule = "largest" if number(model.get("maximize")) else "smallest"
    is_best = setting(model.field("control", List), "selectionFunction") == "best"
    how = f"the {rule} value" if is_best else " the one SE rule"
    return f"{setting(model, 'metric')} was used to select the optimal model using {how}."


def _verdict(best: dict[str, Value]) -> str:
    subject = "values used for the model were" if len(best) > 1 else "value used for the model was"
    return f"The final {subject} {listed(worded(best, ' = '))}."


@builtin("plot.train(x, metric = x$metric, ...)")
def plot_train(x: List, metric: str, dots: Dots) -> None:
    """Draw the resampled performance against the first setting, with a line for each other."""
    results = x.field("results", List)
    if row_count(results) < 2:
        raise RError("There are no tuning parameters with more than 1 value.")
    first, *others = _varied(x)
    across, up = (as_double(results.field(name, Vector)).data for name in (first, metric))
    scheme = scheme_title(x.field("control", List)).partition(" (")[0]
    rows = (candidate(results, i) for i in range(len(up)))
    labels = np.array([", ".join(worded({n: row[n] for n in others}, " = ")) for row in rows])
    lines = list(dict.fromkeys(labels.tolist()))
    inks = Character(np.resize(np.array(_INKS, object), len(lines)))
    below_legend = np.nanmin(up) - (np.nanmax(up) - np.nanmin(up)) * 0.09 * len(lines) * bool(
        others
    )
    axes = new_panel(
        dots, across, np.append(up, below_legend), xlab=first, ylab=f"{metric} ({scheme})"
    )
    for label, ink in zip(lines, inks.tolist(), strict=True):
        look = Look.of(dots).otherwise(type="o", pch=19, col=ink)
        draw_series(axes, across[labels == label], up[labels == label], look)
    if others:
        call("legend", "bottomright", legend=Character(lines), col=inks, lty=1, pch=19, bty="n")


@builtin('confusionMatrix.train(data, norm = "overall", ...)')
def confusion_of_train(data: List, norm: Literal["overall", "average", "none"]) -> List:
    """The chosen model's confusion matrix over the held-out rows of all the resamples."""
    layers = data.get("resampledCM")
    if not isinstance(layers, Integer):
        raise RError("confusion matrices are only valid for resampled classification models")
    divisor = {"overall": layers.data.sum() / 100, "average": layers.array.shape[2], "none": 1}[
        norm
    ]
    levels = final_fit(data).levels
    table = Double.from_array(layers.array.sum(axis=2) / divisor)
    table = table.with_dimnames(levels, levels, axes=["Prediction", "Reference"]).with_class(
        "table"
    )
    title = f"{scheme_title(data.field('control', List))} Confusion Matrix"
    return List.named({"table": table, "norm": norm, "text": title}).with_class(
        "confusionMatrix.train"
    )


@builtin("print.confusionMatrix.train(x, digits = 1, ...)")
def print_confusion_of_train(x: List, digits: int) -> Invisible:
    """Show the table and its accuracy."""
    entries = {
        "overall": "percentual average cell counts across resamples",
        "average": "average cell counts across resamples",
        "none": "un-normalized aggregated counts",
    }[setting(x, "norm")]
    table = x.field("table", Double)
    write(f"{setting(x, 'text')} \n\n(entries are {entries})\n \n")
    call("print", call("round", table, digits))
    accuracy = format_number(table.array.trace() / table.data.sum(), 4)
    write_lines([*labelled_lines([("Accuracy (average)", accuracy)]), ""])
    return Invisible(x)


@builtin("resamples(x, modelNames = names(x), ...)")
def resamples(x: List, model_names: list[str] | None, context: Context) -> List:
    """Gather several trained models' performance in each resample. `summary` compares them.

    Set the same seed before each `train`, so that they share their resamples.

    Example:
        folds <- trainControl("cv", index = createFolds(mtcars$mpg, 3, returnTrain = TRUE))
        small <- train(mpg ~ wt, mtcars, method = "lm", trControl = folds)
        large <- train(mpg ~ wt + hp, mtcars, method = "lm", trControl = folds)
        getTrainPerf(small)
        summary(resamples(list(small = small, large = large)))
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
    write_lines(["", "Call:", *_fitting(deparse_line(x.field("call", Value))), ""])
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
