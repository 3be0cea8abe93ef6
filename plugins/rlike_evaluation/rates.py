"""caret's single measures of a classifier, such as `sensitivity` and `precision`."""

from __future__ import annotations

from rlike.plugin.api import (
    Double,
    LazyDots,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    count_table,
)
from rlike_evaluation.confusion import aligned, by_class_figures, or_na, prevalences, table_classes
from rlike_evaluation.counts import Counts, class_position

R_PACKAGE = "caret"

_FIRST, _SECOND = 0, 1


@builtin("sensitivity(data, ...)")
def sensitivity(data: Promise | None, dots: LazyDots) -> Value:
    """The share of positives found. Given a model, this is rlike's sensitivity analysis instead.

    Example:
        actual <- factor(c("yes", "yes", "yes", "no", "no"), c("yes", "no"))
        guess <- factor(c("yes", "yes", "no", "no", "yes"), c("yes", "no"))
        c(sensitivity(guess, actual), specificity(guess, actual))
        c(posPredValue(guess, actual), negPredValue(guess, actual))
        c(precision(guess, actual), recall(guess, actual), F_meas(guess, actual))
    """
    if data is not None and not isinstance(data.value(), List):
        return call("sensitivity.default", data, dots)
    return call(call("::", "rlike", "sensitivity"), *filter(None, [data]), dots)


def _counts(data: Vector, reference: Value | None) -> tuple[Counts, list[str]]:
    table = data if reference is None else count_table(aligned(data, reference), ["", ""])
    levels = table_classes(table)
    return Counts.of_each_class(as_double(table).array), levels


def _figure(
    name: str,
    data: Vector,
    reference: Value | None,
    level: str | int,
    prevalence: Double | None = None,
) -> float:
    """One of `confusionMatrix`'s figures, for a class given by name or by position."""
    counts, levels = _counts(data, reference)
    if level == _SECOND and len(levels) > 2:
        hint = "confusionMatrix() gives this for each class."
        raise RError("input data must have the same two levels", hint=hint)
    position = class_position(level, levels) if isinstance(level, str) else level
    shares = prevalences(prevalence, levels, levels[position])
    return float(by_class_figures(counts, shares)[name][position])


@builtin("sensitivity.default(data, reference, positive = NULL, ...)")
def sensitivity_of_classes(data: Vector, reference: Value | None, positive: str | None) -> float:
    """The share of positives found."""
    return _figure("Sensitivity", data, reference, positive or _FIRST)


@builtin("specificity(data, reference, negative = NULL, ...)")
def specificity(data: Vector, reference: Value | None, negative: str | None) -> float:
    """The share of negatives found."""
    return _figure("Sensitivity", data, reference, negative or _SECOND)


@builtin("posPredValue(data, reference, positive = NULL, prevalence = NULL, ...)")
def pos_pred_value(
    data: Vector, reference: Value | None, positive: str | None, prevalence: Double | None
) -> float:
    """The share of positive calls that hold, here or where positives have this `prevalence`."""
    return _figure("Pos Pred Value", data, reference, positive or _FIRST, prevalence)


@builtin("negPredValue(data, reference, negative = NULL, prevalence = NULL, ...)")
def neg_pred_value(
    data: Vector, reference: Value | None, negative: str | None, prevalence: Double | None
) -> float:
    """The share of negative calls that hold, here or where positives have this `prevalence`."""
    of_negatives = prevalence and Double(1 - prevalence.data)
    return _figure("Pos Pred Value", data, reference, negative or _SECOND, of_negatives)


@builtin("recall(data, reference, relevant = NULL, ...)")
def recall(data: Vector, reference: Value | None, relevant: str | None) -> float:
    """The share of relevant cases found."""
    return _figure("Recall", data, reference, relevant or _FIRST)


@builtin("precision(data, reference, relevant = NULL, ...)")
def precision(data: Vector, reference: Value | None, relevant: str | None) -> float:
    """The share of finds that are relevant."""
    return _figure("Precision", data, reference, relevant or _FIRST)


@builtin("F_meas(data, reference, relevant = NULL, beta = 1, ...)")
def f_meas(data: Vector, reference: Value | None, relevant: str | None, beta: float) -> float:
    """The harmonic mean of precision and recall. A `beta` above 1 gives recall more weight."""
    counts, levels = _counts(data, reference)
    position = class_position(relevant or levels[_FIRST], levels)
    return float(or_na(counts.f_measure(1 / (1 + beta * beta)))[position])
