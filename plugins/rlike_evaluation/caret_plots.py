"""Drawing what `train`, `varImp` and `resamples` return."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    Invisible,
    List,
    Look,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    draw_points,
    draw_segments,
    name_ticks,
    new_panel,
    percent,
    row_count,
    row_labels,
    special,
)
from rlike_evaluation.control import scheme_title
from rlike_evaluation.importance import ranked
from rlike_evaluation.lattice import trellis
from rlike_evaluation.line_plots import Lines, draw_labelled, ggplot_labelled
from rlike_evaluation.train_display import varied_settings
from rlike_evaluation.tuning import candidate, worded

R_PACKAGE = "caret"


def _profile(model: List, metric: str) -> tuple[Lines, str, str]:
    """The performance by the first setting, with a line for each other, and the axes' titles."""
    results = model.field("results", List)
    if row_count(results) < 2:
        raise RError("There are no tuning parameters with more than 1 value.")
    first, *others = varied_settings(model)
    across, up = (as_double(results.field(name, Vector)).data for name in (first, metric))
    rows = (candidate(results, i) for i in range(len(up)))
    labels = np.array([", ".join(worded({n: row[n] for n in others}, " = ")) for row in rows])
    lines = {label: (across[labels == label], up[labels == label]) for label in labels.tolist()}
    scheme = scheme_title(model.field("control", List)).partition(" (")[0]
    return lines, first, f"{metric} ({scheme})"


@builtin("plot.train(x, metric = x$metric, ...)")
def plot_train(x: List, metric: str, dots: Dots) -> Invisible:
    """Draw the resampled performance against the first setting, with a line for each other."""
    lines, xlab, ylab = _profile(x, metric)
    draw_labelled(lines, Look.of(dots).otherwise(type="o", pch=19), xlab, ylab)
    return trellis("plot", x, dots, metric=metric)


@builtin("ggplot.train(data, mapping = NULL, metric = data$metric, ...)")
def ggplot_train(data: List, metric: str) -> Value:
    """As `plot`, but a ggplot, to which layers and themes can be added."""
    points = call(call("::", "ggplot2", "geom_point"))
    return call("+", ggplot_labelled(*_profile(data, metric)), points)


def _draw_ranges(
    look: Look, names: list[str], low: Array, dot: Array, high: Array, xlab: str
) -> None:
    """A dot on a level line for each name, from the top down."""
    at, look = np.arange(len(names), 0, -1.0), look.otherwise(pch=19, col=4)
    axes = new_panel(look, np.r_[low, dot, high], [0.5, len(at) + 0.5], xlab=xlab, ylab="")
    draw_segments(axes, low, at, high, at, look)
    draw_points(axes, dot, at, look)
    name_ticks(axes, "y", at, names, look.otherwise(las=1))


@builtin("plot.varImp.train(x, top = NULL, ...)")
def plot_var_imp(x: List, top: int | None, dots: Dots) -> Invisible:
    """Draw each predictor's importance, the greatest at the top."""
    table = ranked(x, top)
    values = np.nan_to_num(np.max([column.data for column in table.tolist()], axis=0))
    names = row_labels(table).tolist()
    _draw_ranges(Look.of(dots), names, np.zeros(len(values)), values, values, "Importance")
    return trellis("plot", x, dots, top=top)


def _by_model(resamples: List, metrics: list[str]) -> dict[str, Double]:
    if not metrics:
        raise RError("'metric' must name at least one measure")
    values, models = resamples.field("values", List), resamples.field("models", Character).tolist()
    return {
        f"{model}: {metric}": values.field(f"{model}~{metric}", Double)
        for metric in metrics
        for model in models
    }


@builtin("bwplot.resamples(x, data = NULL, metric = x$metrics, ...)")
def bwplot_resamples(x: List, metric: list[str], dots: Dots) -> Invisible:
    """A box plot of each model's performance over the resamples."""
    call("boxplot", List.named(_by_model(x, metric)), main=dots.get("main"))
    return trellis("bwplot", x, dots, metric=Character(metric))


@builtin("dotplot.resamples(x, data = NULL, metric = x$metrics, conf.level = 0.95, ...)")
def dotplot_resamples(x: List, metric: list[str], conf_level: float, dots: Dots) -> Invisible:
    """Each model's mean performance over the resamples, with a confidence interval."""
    columns = _by_model(x, metric)
    table = np.array([column.data for column in columns.values()])
    means, sizes = np.nanmean(table, axis=1), np.isfinite(table).sum(axis=1)
    errors = np.nanstd(table, axis=1, ddof=1) / np.sqrt(sizes)
    margins = errors * special.stdtrit(sizes - 1, (1 + conf_level) / 2)
    xlab = f"Mean, with a {percent(conf_level)} confidence interval"
    _draw_ranges(Look.of(dots), list(columns), means - margins, means, means + margins, xlab)
    return trellis("dotplot", x, dots, metric=Character(metric), **{"conf.level": conf_level})
