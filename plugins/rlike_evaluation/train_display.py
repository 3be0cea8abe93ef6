"""Printing what `train` returns."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import Literal

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    align,
    as_character,
    as_list,
    builtin,
    call,
    fitted_model,
    format_number,
    grid_lines,
    listed,
    number,
    option,
    row_count,
    write,
    write_lines,
)
from rlike_evaluation.confusion import labelled_lines
from rlike_evaluation.control import is_pooled, scheme_title, setting
from rlike_evaluation.preprocessing import step_counts
from rlike_evaluation.trained import final_fit
from rlike_evaluation.tuning import candidate, worded

R_PACKAGE = "caret"

_SIZES_SHOWN = 6


def fitted_to_width(text: str) -> str:
    """caret ends each line a word before it must, and starts the next with the space."""
    width, words, lines = option("width", 80), re.split(r"(?=\s)", text), []
    while len(words) > 1 and len("".join(words)) >= width:
        fitting = sum(end < width for end in accumulate(map(len, words)))
        count = max(fitting - 1, 1)
        lines.append("".join(words[:count]))
        del words[:count]
    return "\n".join([*lines, "".join(words)])


def _heading(model: List) -> list[str]:
    fitted, fit = fitted_model(model), final_fit(model)
    dropped = (model.get("model") or NULL).attr("na.action") or NULL
    counts = row_count(fitted.data) + len(dropped), len(fitted.predictors), len(fit.levels)
    rows, columns, classes = align(list(map(str, counts)), "right")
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
    return [*lines, "", fitted_to_width(f"Pre-processing: {', '.join(steps)}") + " "]


def varied_settings(model: List) -> list[str]:
    results, names = model.field("results", List), model.field("bestTune", List).names or []
    return [name for name in names if len(set(results.field(name, Vector).tolist())) > 1]


@builtin("print.train(x, showSD = FALSE, digits = NULL, ...)")
def print_train(x: List, show_sd: bool, digits: int | None) -> Invisible:
    """Show how each candidate did, and which was chosen."""
    control, results = x.field("control", List), x.field("results", List)
    write_lines(_heading(x))
    if setting(control, "method") != "oob":
        write_lines([f"Resampling: {scheme_title(control)} "])
    if row_count(results) == 0:
        return Invisible(x)
    varied, best = varied_settings(x), candidate(x.field("bestTune", List), 0)
    write_lines([*_sample_lines(x), *_result_lines(x, varied, show_sd, digits), ""])
    constant = [
        f"Tuning parameter '{name}' was held constant at a value of {as_character(value).data[0]}"
        for name, value in best.items()
        if name not in (*varied, "parameter")
    ]
    closing = ["\n".join(constant), *([_rule(x), _verdict(best)] if varied else [])]
    write_lines([fitted_to_width(text) for text in closing if text])
    return Invisible(x)


def _sample_lines(model: List) -> list[str]:
    control = model.field("control", List)
    sizes = [str(len(rows)) for rows in control.field("index", List).tolist()]
    shown = ", ".join(sizes[:_SIZES_SHOWN] + ["..."] * (len(sizes) >= _SIZES_SHOWN))
    lines = [f"Summary of sample sizes: {shown} "] if sizes else []
    if isinstance(sampling := control.get("sampling"), Character):
        when = "" if final_fit(model).scaling is NULL else " prior to pre-processing"
        lines += [f"Addtional sampling using {sampling.data[0]}-sampling{when}", ""]  # sic
    return lines


def _result_lines(model: List, varied: list[str], show_sd: bool, digits: int | None) -> list[str]:
    results = model.field("results", List)
    show_sd = show_sd and not is_pooled(model.field("control", List))

    def texts(name: str) -> list[str]:
        return as_character(call("format", results.get(name), digits=digits)).tolist()

    def with_spread(name: str) -> list[str]:
        return [f"{m} ({sd})" for m, sd in zip(texts(name), texts(f"{name}SD"), strict=True)]

    measures = model.field("perfNames", Character).tolist()
    cells = [*map(texts, varied), *map(with_spread if show_sd else texts, measures)]
    title = "Resampling results" + " across tuning parameters" * bool(varied)
    title += " (values below are 'mean (sd)')" * show_sd
    table = grid_lines(cells, [""] * row_count(results), [*varied, *measures], right=False, gap=2)
    return [f"{title}:", "", *table]


def _rule(model: List) -> str:
    rule = "largest" if number(model.get("maximize")) else "smallest"
    is_best = setting(model.field("control", List), "selectionFunction") == "best"
    how = f"the {rule} value" if is_best else " the one SE rule"
    return f"{setting(model, 'metric')} was used to select the optimal model using {how}."


def _verdict(best: dict[str, Value]) -> str:
    subject = "values used for the model were" if len(best) > 1 else "value used for the model was"
    return f"The final {subject} {listed(worded(best, ' = '))}."


@builtin('confusionMatrix.train(data, norm = "overall", ...)')
def confusion_of_train(data: List, norm: Literal["overall", "average", "none"]) -> List:
    """The chosen model's confusion matrix over the held-out rows of all the resamples."""
    layers = data.get("resampledCM")
    if not isinstance(layers, Integer):
        raise RError("confusion matrices are only valid for resampled classification models")
    divisors = {"overall": layers.data.sum() / 100, "average": layers.array.shape[2], "none": 1}
    levels = final_fit(data).levels
    cells = Double.from_array(layers.array.sum(axis=2) / divisors[norm])
    table = cells.with_dimnames(levels, levels, axes=["Prediction", "Reference"])
    title = f"{scheme_title(data.field('control', List))} Confusion Matrix"
    parts = {"table": table.with_class("table"), "norm": norm, "text": title}
    return List.named(parts).with_class("confusionMatrix.train")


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
