"""ROCR's `prediction` and `performance`. Their slots are attributes, which `@` reads."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    closest,
    codes_of,
    current_panel,
    draw_line,
    draw_points,
    draw_text,
    is_numeric,
    levels_of,
    make_factor,
    new_panel,
    number,
    unfactor,
    write,
)
from rlike_evaluation.counts import Counts, ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "ROCR"

_AXES = ("x", "y", "alpha")

Measure = Callable[[Counts, Dots], Array]


def _setting(dots: Dots, name: str, default: float) -> float:
    return number(dots.get(name) or Double([default]))


def _phi(c: Counts, _: Dots) -> Array:
    margins = (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)
    return ratio(c.tp * c.tn - c.fp * c.fn, np.sqrt(margins))


def _cost(c: Counts, dots: Dots) -> Array:
    return ratio(c.fp * _setting(dots, "cost.fp", 1) + c.fn * _setting(dots, "cost.fn", 1), c.total)


_MEASURES: dict[str, tuple[str, Measure]] = {
    "acc": ("Accuracy", lambda c, _: c.accuracy),
    "err": ("Error Rate", lambda c, _: ratio(c.fp + c.fn, c.total)),
    "fpr": ("False positive rate", lambda c, _: c.fallout),
    "fall": ("Fallout", lambda c, _: c.fallout),
    "tpr": ("True positive rate", lambda c, _: c.sensitivity),
    "rec": ("Recall", lambda c, _: c.sensitivity),
    "sens": ("Sensitivity", lambda c, _: c.sensitivity),
    "fnr": ("False negative rate", lambda c, _: c.miss_rate),
    "miss": ("Miss", lambda c, _: c.miss_rate),
    "tnr": ("True negative rate", lambda c, _: c.specificity),
    "spec": ("Specificity", lambda c, _: c.specificity),
    "ppv": ("Positive predictive value", lambda c, _: c.precision),
    "prec": ("Precision", lambda c, _: c.precision),
    "npv": ("Negative predictive value", lambda c, _: c.npv),
    "pcfall": ("Prediction-conditioned fallout", lambda c, _: 1 - c.precision),
    "pcmiss": ("Prediction-conditioned miss", lambda c, _: 1 - c.npv),
    "rpp": ("Rate of positive predictions", lambda c, _: c.positive_rate),
    "rnp": ("Rate of negative predictions", lambda c, _: 1 - c.positive_rate),
    "phi": ("Phi correlation coefficient", _phi),
    "mat": ("Matthews correlation coefficient", _phi),
    "odds": ("Odds ratio", lambda c, _: ratio(c.tp * c.tn, c.fp * c.fn)),
    "lift": ("Lift value", lambda c, _: ratio(c.sensitivity, c.positive_rate)),
    "f": ("Precision-Recall F measure", lambda c, dots: c.f_measure(_setting(dots, "alpha", 0.5))),
    "cost": ("Explicit cost", _cost),
}


def _instance(r_class: str, slots: Mapping[str, Value]) -> Value:
    return List([], dict(slots)).with_class(r_class)


def _slot(instance: Value, name: str) -> list[Vector]:
    return as_list(instance.attr(name) or List([])).tolist()


def _runs(x: Vector) -> list[Vector]:
    """A list or a matrix holds several runs, such as the folds of a cross-validation."""
    if x.is_matrix and not isinstance(x, List):
        return [x.like(column).with_names(x.axis_labels(0)) for column in x.array.T]
    return x.tolist() if isinstance(x, List) else [x]


@builtin("prediction(predictions, labels, label.ordering = NULL)")
def prediction(predictions: Vector, labels: Vector, label_ordering: list[str] | None) -> Value:
    """Pair scores with the true classes, for `performance`. The later class is the positive one.

    Example:
        m <- glm(survived ~ gender + age, family = binomial, data = titanic)
        pred <- prediction(fitted(m), titanic$survived)
        performance(pred, "auc")@y.values[[1]]
    """
    scores, truths = _runs(predictions), _runs(labels)
    if len(scores) != len(truths) or not scores:
        raise RError(
            "Number of cross-validation runs must be equal for predictions and labels.",
            hint="Pick the column of the positive class's probabilities, with [, 2].",
        )
    runs = [_run(*pair, label_ordering) for pair in zip(scores, truths, strict=True)]
    return _instance("prediction", {name: List([run[name] for run in runs]) for name in runs[0]})


def _run(predictions: Vector, labels: Vector, ordering: list[str] | None) -> dict[str, Value]:
    if not is_numeric(predictions):
        raise RError(
            "Format of predictions is invalid. It couldn't be coerced to a list.",
            hint="Give the predicted probabilities, not the predicted classes.",
        )
    if predictions.has_na() or labels.has_na():
        raise RError(f"'{'predictions' if predictions.has_na() else 'labels'}' contains NA.")
    if len(predictions) != len(labels):
        raise RError(
            "Number of predictions in each run must be equal to the number of labels for each run.",
            hint=f"There are {len(predictions)} predictions and {len(labels)} labels.",
        )
    # Only an ordered factor keeps its own order of levels.
    classes = as_factor(labels if labels.inherits("ordered") else unfactor(labels))
    levels = ordering or levels_of(classes)
    if len(levels) != 2 or set(levels) != set(levels_of(classes)):
        raise RError(
            "Number of classes is not equal to 2.\nROCR currently supports only evaluation of"
            " binary classification tasks.",
            hint="Give the scores first, and then the true classes.",
        )
    scores = as_double(predictions).data
    is_case = codes_of(classes) == levels_of(classes).index(levels[1])
    distinct, from_end = np.unique(scores[::-1], return_index=True)
    cutoffs = Double(np.r_[np.inf, distinct[::-1]])
    if names := predictions.names_vector:
        cutoffs = cutoffs.with_names(["", *names.data[::-1][from_end][::-1]])
    c = Counts.at(cutoffs.data, scores, is_case, inclusive=True)
    return {
        "predictions": predictions,
        "labels": make_factor(is_case.astype(np.int64), levels, ordered=True),
        "cutoffs": cutoffs,
        **{name: Double(getattr(c, name)) for name in ("fp", "tp", "tn", "fn")},
        "n.pos": Integer([is_case.sum()]),
        "n.neg": Integer([(~is_case).sum()]),
        "n.pos.pred": Double(c.tp + c.fp),
        "n.neg.pred": Double(c.tn + c.fn),
    }


@builtin('performance(prediction.obj, measure, x.measure = "cutoff", ...)')
def performance(prediction_obj: Value, measure: str, x_measure: str, dots: Dots) -> Value:
    """One measure against another over all cutoffs, or with "auc" the area under the ROC curve.

    "tpr" against "fpr" is the ROC curve, and "lift" against "rpp" the lift chart. Others are
    "acc", "err", "sens", "spec", "prec", "rec", "f" and "cost". The numbers are in `@y.values`.

    Example:
        pred <- prediction(UniversalBank$Income, UniversalBank$PersonalLoan)
        plot(performance(pred, "tpr", "fpr"))
    """
    if not prediction_obj.inherits("prediction"):
        raise RError(
            "Wrong argument types: First argument must be of type 'prediction'; second and"
            " optional third argument must be available performance measures!"
        )
    cells = zip(*(_slot(prediction_obj, name) for name in Counts._fields), strict=True)
    runs = [Counts(*(cell.data for cell in run)) for run in cells]
    cutoffs = _slot(prediction_obj, "cutoffs")
    if measure == "auc":
        areas = [Double([_area(run, _setting(dots, "fpr.stop", 1))]) for run in runs]
        return _performance(("None", []), ("Area under the ROC curve", areas), ("none", []))

    def axis(name: str) -> tuple[str, list[Vector]]:
        if name == "cutoff":
            return "Cutoff", cutoffs
        if name not in _MEASURES:
            near = closest(name, [*_MEASURES, "auc"])
            hint = f'Did you mean "{near}"?' if near else f"It has auc, {', '.join(_MEASURES)}."
            raise Unsupported(f"rlike has no performance measure '{name}'.", hint=hint)
        title, function = _MEASURES[name]
        return title, [Double(function(run, dots)) for run in runs]

    if x_measure == "cutoff":
        return _performance(axis("cutoff"), axis(measure), ("none", []))
    return _performance(axis(x_measure), axis(measure), ("Cutoff", [c.bare() for c in cutoffs]))


def _area(counts: Counts, stop: float) -> float:
    x, y = counts.fallout, counts.sensitivity
    inside = x <= stop
    heights = np.append(y[inside], np.interp(stop, x, y))
    return float(np.trapezoid(heights, np.append(x[inside], min(stop, 1))))


def _performance(*axes: tuple[str, Sequence[Vector]]) -> Value:
    named = list(zip(_AXES, axes, strict=True))
    titles: dict[str, Value] = {f"{axis}.name": Character([title]) for axis, (title, _) in named}
    return _instance("performance", titles | {f"{a}.values": List(runs) for a, (_, runs) in named})


def _title(instance: Value, axis: str) -> str:
    return str(as_character(instance.attrs[f"{axis}.name"]).data[0])


def _extent(runs: list[Vector]) -> str:
    if len(runs) > 1:
        return f"  for {len(runs)} cross validation runs"
    return f"  with {len(runs[0])} data points" if runs else ""


@builtin("print.prediction(x, ...)")
def print_prediction(x: Value) -> Invisible:
    """Say how many scores there are."""
    write(f"A prediction instance\n{_extent(_slot(x, 'predictions'))}")
    return Invisible(x)


@builtin("print.performance(x, ...)")
def print_performance(x: Value) -> Invisible:
    """Say what was measured. The numbers are in `x@y.values`."""
    runs, subject = _slot(x, "x.values"), f"'{_title(x, 'y')}'"
    if runs:
        subject = f"'{_title(x, 'x')}' vs. {subject} (alpha: '{_title(x, 'alpha')}')"
    write(f"A performance instance\n  {subject}\n{_extent(runs)}")
    return Invisible(x)


@builtin(
    'plot.performance(x, ..., avg = "none", colorize = FALSE, print.cutoffs.at = NULL, add = FALSE)'
)
def plot_performance(
    x: Value, colorize: bool, print_cutoffs_at: Double | None, add: bool, dots: Dots
) -> None:
    """Draw the curve. `colorize = TRUE` shows the cutoffs, and `print.cutoffs.at` labels some."""
    across, up, cutoffs = ([run.data for run in _slot(x, f"{a}.values")] for a in _AXES)
    if not across:
        raise RError(
            "Performance object cannot be plotted.",
            hint='It holds one number. For the ROC curve, plot performance(pred, "tpr", "fpr").',
        )
    look = Look.of(dots)
    if add:
        axes = current_panel()
    else:
        xs, ys = (values[np.isfinite(values)] for values in map(np.concatenate, (across, up)))
        axes = new_panel(look, xs, ys, xlab=_title(x, "x"), ylab=_title(x, "y"))
    for run, (xs, ys) in enumerate(zip(across, up, strict=True)):
        if colorize and cutoffs:
            _draw_coloured(axes, xs, ys, cutoffs[run], key=run == 0 and not add)
        else:
            draw_line(axes, np.where(np.isfinite(xs), xs, np.nan), ys, look)
        if print_cutoffs_at is not None and cutoffs:
            at = np.abs(cutoffs[run] - print_cutoffs_at.data[:, None]).argmin(axis=1)
            labels = [f"{cutoff:.2g}" for cutoff in print_cutoffs_at.data]
            draw_points(axes, xs[at], ys[at], Look())
            beside = Look().otherwise(adj=Double([-0.5, 1.6]), cex=0.8)
            draw_text(axes, xs[at], ys[at], labels, beside)


def _draw_coloured(axes: Axes, x: Array, y: Array, cutoffs: Array, *, key: bool) -> None:
    from matplotlib.collections import LineCollection

    points = np.column_stack([x, y])
    pieces = LineCollection(
        list(zip(points[:-1], points[1:], strict=True)),
        array=cutoffs[1:],
        cmap="turbo",
        linewidth=2,
        capstyle="round",
    )
    axes.add_collection(pieces, autolim=False)
    if key:
        axes.figure.colorbar(pieces, ax=axes, label="Cutoff")
