"""caret's confusion matrix, with the statistics printed beneath it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    align,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    count_table,
    format_numbers,
    format_pvals,
    grid_lines,
    is_factor,
    levels_of,
    listed,
    note,
    number,
    warn,
    with_levels,
    write,
    write_lines,
)
from rlike_evaluation.counts import Counts, agreement, class_position, ratio

R_PACKAGE = "caret"

Mode = Literal["sens_spec", "prec_recall", "everything"]

_HIDDEN = {
    "sens_spec": ("Precision", "Recall", "F1"),
    "prec_recall": ("Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"),
    "everything": (),
}
_NEGATIVES = ("0", "false", "no", "n")


@builtin(
    'confusionMatrix(data, reference, positive = NULL, dnn = c("Prediction", "Reference"),'
    ' prevalence = NULL, mode = "sens_spec", ...)',
    generic=True,
)
def confusion_matrix(
    data: Value,
    reference: Value,
    positive: Value | None,
    dnn: list[str],
    prevalence: Double | None,
    mode: Mode,
) -> List:
    """Cross the predicted classes `data` with the true ones, and measure how well they agree.

    Both must be factors with the same levels. `positive` names the class of interest, which by
    default is the first. `mode = "everything"` adds precision, recall and F1.

    Example:
        m <- glm(survived ~ gender + age, family = binomial, data = titanic)
        predicted <- factor(ifelse(fitted(m) > 0.5, 1, 0))
        confusionMatrix(predicted, factor(titanic$survived), positive = "1")
    """
    if len(dnn) != 2:
        raise RError("'dnn' must give two names")
    table = count_table(aligned(data, reference), dnn)
    return confusion_of_table(table, positive, prevalence, mode)


def aligned(data: Value, reference: Value) -> list[Vector]:
    if not (is_factor(data) and is_factor(reference)):
        raise RError(
            "`data` and `reference` should be factors with the same levels.",
            hint="Wrap both in factor(..., levels =), as in factor(predicted, levels = c(0, 1))."
            " Turn probabilities into classes first, with ifelse(p > 0.5, 1, 0).",
        )
    assert isinstance(data, Vector) and isinstance(reference, Vector)
    guessed, actual = levels_of(data), levels_of(reference)
    hint = f"The predictions have the levels {listed(guessed)}, and the truth {listed(actual)}."
    if len(guessed) > len(actual):
        raise RError("the data cannot have more levels than the reference", hint=hint)
    if set(guessed).isdisjoint(actual):
        raise RError("The data must contain some levels that overlap the reference.", hint=hint)
    if not set(levels_of(call("droplevels", data))) <= set(actual):
        raise RError("The data contain levels not found in the data.", hint=hint)
    if guessed != actual:
        warn("Levels are not in the same order for reference and data. Refactoring data to match.")
    if len(data) != len(reference):
        hint = f"There are {len(data)} predictions for {len(reference)} true values."
        raise RError("all arguments must have the same length", hint=hint)
    return [with_levels("data", data, actual), reference]


@builtin(
    'confusionMatrix.table(data, positive = NULL, prevalence = NULL, mode = "sens_spec", ...)',
    'confusionMatrix.matrix(data, positive = NULL, prevalence = NULL, mode = "sens_spec", ...)',
)
def confusion_of_table(
    data: Vector, positive: Value | None, prevalence: Double | None, mode: Mode
) -> List:
    """The statistics of a table that has the predictions in its rows."""
    table = as_double(call("as.table", data))
    levels = table_classes(table)
    event = _positive(positive, levels)
    shares = prevalences(prevalence, levels, event)
    by_class = by_class_figures(Counts.of_each_class(table.array), shares)
    figures = np.column_stack(list(by_class.values()))
    components = {
        "positive": event,
        "table": call("as.table", data),
        "overall": Double.named(_overall(table)),
        "byClass": Double(figures[levels.index(event or "")]).with_names(list(by_class))
        if len(levels) == 2
        else Double.from_array(figures, [f"Class: {level}" for level in levels], list(by_class)),
        "mode": mode,
        "dots": List([]),
    }
    return List.named(components).with_class("confusionMatrix")


def table_classes(table: Vector) -> list[str]:
    if not table.is_matrix:
        raise RError("the table must have two dimensions")
    rows, columns = ((table.axis_labels(axis) or Character([])).tolist() for axis in (0, 1))
    if rows != columns:
        raise RError(
            "the table must the same classes in the same order"
            if len(rows) == len(columns)
            else "the table must nrow = ncol",
            hint=f"Its rows are {listed(rows)}, and its columns {listed(columns)}. Make both"
            " factors with the same levels before calling table().",
        )
    if len(rows) < 2:
        raise RError("there must be at least 2 factors levels in the data")
    return rows


def _positive(positive: Value | None, levels: list[str]) -> str | None:
    if positive is None:
        if len(levels) == 2 and levels[0].casefold() in _NEGATIVES:
            note(
                f'"{levels[0]}" is being counted as the positive class, because it is the first'
                f' level. For the sensitivity of finding "{levels[1]}", add'
                f' positive = "{levels[1]}".'
            )
        return levels[0] if len(levels) == 2 else None
    if not isinstance(positive, Character) or len(positive) != 1:
        hint = f'Put the class in quotes, as in positive = "{levels[-1]}".'
        raise RError("positive argument must be character", hint=hint)
    return levels[class_position(positive.data[0], levels)]


def prevalences(given: Double | None, levels: list[str], event: str | None) -> Array | None:
    if given is None:
        return None
    if len(levels) == 2 and len(given) == 1:
        return np.where(np.array(levels) == event, given.data, 1 - given.data)
    if sorted(given.names or []) != sorted(levels):
        raise RError("give one prevalence for two classes, or a named one for each of more")
    return as_double(call("[", given, Character(levels))).data


def _overall(table: Double) -> dict[str, float]:
    counts = table.array
    right, total = counts.trace(), counts.sum()
    baseline = float(ratio(counts.sum(axis=0).max(), total))
    low = high = better = NA_REAL
    if total >= 1 and (counts == counts.round()).all():
        low, high = as_list(call("binom.test", right, total)).field("conf.int", Double).data
        test = call("binom.test", right, total, p=baseline, alternative="greater")
        better = number(as_list(test).get("p.value"))
    return {
        **agreement(counts),
        "AccuracyLower": low,
        "AccuracyUpper": high,
        "AccuracyNull": baseline,
        "AccuracyPValue": better,
        "McnemarPValue": number(as_list(call("mcnemar.test", table)).get("p.value")),
    }


def or_na(x: Array) -> Array:
    return np.where(np.isnan(x), NA_REAL, x)


def by_class_figures(counts: Counts, prevalence: Array | None) -> dict[str, Array]:
    share = ratio(counts.tp + counts.fn, counts.total) if prevalence is None else prevalence
    hit, rejected = or_na(counts.sensitivity), or_na(counts.specificity)
    precision = or_na(counts.precision)
    found, cleared = hit * share, rejected * (1 - share)
    return {
        "Sensitivity": hit,
        "Specificity": rejected,
        "Pos Pred Value": ratio(found, found + (1 - rejected) * (1 - share)),
        "Neg Pred Value": ratio(cleared, cleared + (1 - hit) * share),
        "Precision": precision,
        "Recall": hit,
        "F1": ratio(2 * precision * hit, precision + hit),
        "Prevalence": share,
        "Detection Rate": ratio(counts.tp, counts.total),
        "Detection Prevalence": counts.positive_rate,
        "Balanced Accuracy": (hit + rejected) / 2,
    }


def labelled_lines(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """Labels that end at one column, then their values. An empty label makes a blank line."""
    labels = align([f"{label} :" if label else "" for label, _ in pairs], "right")
    columns = [labels, [text for _, text in pairs]]
    return grid_lines(columns, [""] * len(pairs), ["", ""], right=False)


def _overall_pairs(overall: Double, digits: int) -> list[tuple[str, str]]:
    accuracy, kappa, low, high, baseline = as_character(call("round", overall, digits)).data[:5]
    better, mcnemar = format_pvals(overall.data[5:], digits)
    return [
        ("Accuracy", accuracy),
        ("95% CI", f"({low}, {high})"),
        ("No Information Rate", baseline),
        ("P-Value [Acc > NIR]", better),
        ("", ""),
        ("Kappa", kappa),
        ("", ""),
        ("Mcnemar's Test P-Value", mcnemar),
    ]


@builtin(
    "print.confusionMatrix(x, mode = x$mode, digits = max(3, getOption('digits') - 3),"
    " printStats = TRUE, ...)"
)
def print_confusion_matrix(x: List, mode: Mode, digits: int, print_stats: bool) -> Invisible:
    """Show the table and its statistics."""
    write("Confusion Matrix and Statistics\n\n")
    call("print", x.get("table"))
    if not print_stats:
        return Invisible(x)
    pairs = _overall_pairs(x.field("overall", Double), digits)
    by_class = x.field("byClass", Double)
    names = (by_class.axis_labels(1) if by_class.dim else by_class.names_vector) or Character([])
    shown = [i for i, name in enumerate(names.tolist()) if name not in _HIDDEN[mode]]
    if by_class.dim:
        write_lines(["", "Overall Statistics", *labelled_lines(pairs)])
        labels = names.data[shown].tolist(), by_class.axis_labels(0)
        table = Double.from_array(by_class.array.T[shown], *labels)
        write("\nStatistics by Class:\n\n")
        call("print", table, digits=digits)
        return Invisible(x)
    rates = zip(names.data[shown], format_numbers(by_class.data[shown], digits), strict=True)
    positive = ("'Positive' Class", as_character(x.get("positive") or NULL).data[0])
    write_lines(labelled_lines([*pairs, ("", ""), *rates, ("", ""), positive, ("", "")]))
    return Invisible(x)


@builtin("as.table.confusionMatrix(x, ...)")
def confusion_as_table(x: List) -> Value:
    """The counts alone."""
    return x.field("table", Vector)


@builtin('as.matrix.confusionMatrix(x, what = c("xtabs", "overall", "classes"), ...)')
def confusion_as_matrix(x: List, what: Literal["xtabs", "overall", "classes"]) -> Value:
    """The counts, the overall statistics, or those of each class."""
    counts = x.field("table", Vector)
    classes = counts.axis_labels(0)
    if what == "xtabs":
        return counts.kind.from_array(counts.array, classes, counts.axis_labels(1))
    figures = x.field("overall" if what == "overall" else "byClass", Double)
    if not figures.dim:
        return call("as.matrix", figures)
    return Double.from_array(figures.array.T, figures.axis_labels(1), classes)
