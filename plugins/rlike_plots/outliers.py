"""car's plots that name the unusual cases: box, quantile and influence plots."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    current_panel,
    deparse_line,
    draw_line,
    draw_points,
    draw_polygons,
    make_frame,
    new_panel,
)
from rlike_plots.cases import largest, name_cases, numbers
from rlike_plots.groups import GROUP_COLOURS, grouped_frame
from rlike_plots.options import Naming, case_numbers, is_on

R_PACKAGE = "car"

_BLUE = GROUP_COLOURS[0]


@builtin("Boxplot(y, g, data = NULL, id = TRUE, ..., subset)")
def boxplot(
    y: Promise, g: Promise | None, data: Value | None, id: Value, dots: Dots, subset: Promise | None
) -> Value | Invisible:
    """Draw box plots, and name the outliers.

    Example:
        Boxplot(weight ~ feed, data = chickwts)
    """
    values, groups, labels = y.value(), g.value() if g else NULL, [deparse_line(y.expr), ""]
    rows: Vector = Integer(range(1, len(values) + 1))
    if values.inherits("formula"):
        frame, _ = grouped_frame(values, data or (groups if len(groups) else None), subset)
        (labels[0], values), *factors = frame.columns.items()
        rows, labels[1] = frame.rows, " : ".join(name for name, _ in factors)
        groups = call("interaction", *(column for _, column in factors)) if factors else NULL
    elif isinstance(values, List) or values.attr("dim"):
        return Invisible(call("boxplot", values, dots))
    elif g is not None and len(groups):
        labels[1] = deparse_line(g.expr)
    positions = Double(numbers(values), {"names": as_character(Integer(range(len(values))))})
    samples = call("split", positions, groups) if len(groups) else positions
    look = Look.of(dots).otherwise(ylab=labels[0], xlab=labels[1])
    drawn = as_list(call("boxplot", samples, look.dots()))
    outliers, boxes = drawn.field("out", Double), drawn.field("group", Double).data
    medians = drawn.field("stats", Double).array[2, boxes.astype(int) - 1]
    naming = Naming.of(id, 10)
    rows, named = naming.names(rows), _most_extreme(outliers.data - medians, boxes, naming.most)
    if not len(named):
        return Invisible(NULL)
    chosen = rows.like(rows.data[np.array(outliers.names, int)[named]])
    places = (boxes[named], outliers.data[named])[:: -1 if look.flag("horizontal", False) else 1]
    name_cases(current_panel(), places[0], places[1], as_character(chosen).data)
    return chosen


def _most_extreme(gaps: Array, boxes: Array, most: int) -> Array:
    """Up to `most` outliers at each end of each box."""
    chosen: list[int] = []
    for box in np.unique(boxes):
        for side in (gaps < 0, gaps > 0):
            found = np.flatnonzero(side & (boxes == box))
            kept = slice(None) if len(found) <= most else largest(np.abs(gaps[found]), most)
            chosen += list(found[kept])
    return np.array(chosen, int)


@builtin('qqPlot(x, distribution = "norm", data = NULL, ..., envelope = TRUE, id = TRUE, groups)')
def qq_plot(
    x: Promise, distribution: str, data: Value | None, dots: Dots, envelope: Value, id: Value
) -> Value | Invisible:
    """Plot a sample, or a model's residuals, against a distribution, with a 95% band.

    Example:
        qqPlot(cars$dist)
    """
    look, is_model = Look.of(dots), x.value().inherits("lm")
    values, label = _sample(x, data)
    if is_model:
        distribution, look = "t", look.but(df=numbers(call("df.residual", x.value()))[0] - 1)
    order = np.argsort(values.data, kind="stable")[: int((~values.is_na()).sum())]
    if len(order) == 0:
        raise RError(f"{label} has no numbers to plot")
    quantile, density = (_with_shape(prefix + distribution, look) for prefix in "qd")
    p, up = numbers(call("ppoints", len(order))), values.data[order]
    across, quartiles = quantile(p), quantile(np.array([0.25, 0.75]))
    if not (np.isfinite(up).all() and np.isfinite(quartiles).all() and np.ptp(quartiles)):
        raise RError("need finite 'ylim' values", hint="Check for Inf, and the distribution.")
    slope, intercept = np.polyfit(quartiles, np.quantile(up, [0.25, 0.75]), 1)
    line = intercept + slope * across
    axes = new_panel(look, across, up, xlab=f"{distribution} quantiles", ylab=label)
    if is_on(envelope):
        level = _band_level(envelope)
        error = slope * np.sqrt(p * (1 - p) / len(p)) / density(across)
        half = numbers(call("qnorm", (1 + level) / 2))[0] * error
        band = np.c_[np.r_[across, across[::-1]], np.r_[line - half, (line + half)[::-1]]]
        draw_polygons(axes, [band], Look().but(col=f"{_BLUE}26", border=_BLUE))
    draw_line(axes, across, line, Look().but(col=_BLUE, lwd=1.8))
    draw_points(axes, across, up, look)
    naming = Naming.of(id, 2)
    odd = largest(np.abs(up - up.mean()), naming.most)
    usual = values.names_vector or Integer(range(1, len(values) + 1))
    names = as_character(naming.names(usual)).data
    name_cases(axes, across[odd], up[odd], names[order[odd]])
    chosen = np.sort(order[odd]) if is_model else order[odd]
    return case_numbers(chosen, names) if len(odd) else Invisible(NULL)


def _band_level(envelope: Value) -> float:
    given = envelope.get("level") if isinstance(envelope, List) else envelope
    return float(given.data[0]) if isinstance(given, Double) and len(given) else 0.95


def _sample(x: Promise, data: Value | None) -> tuple[Double, str]:
    """The numbers that a vector, a model or `~ column` stands for, and their label."""
    given, label = x.value(), deparse_line(x.expr)
    if given.inherits("lm"):
        return as_double(call("rstudent", given)), f"Studentized Residuals({label})"
    if not given.inherits("formula"):
        return as_double(given), label
    frame, _ = grouped_frame(given, data, None)
    if len(frame.columns) != 1:
        raise Unsupported("rlike cannot draw qqPlot by groups", hint="Plot each subset.")
    ((label, column),) = frame.columns.items()
    return as_double(column).with_names(frame.rows), label


def _with_shape(name: str, look: Look) -> Callable[[Array], Array]:
    """A function such as `qt`, given those of the plot's arguments that are its own: `df`."""
    function = call("match.fun", name)
    formals = as_character(call("names", call("formals", function))).tolist()[1:]
    shape = Look({formal: value for formal, value in look.given.items() if formal in formals})
    return lambda x: numbers(call(function, Double(x), shape.dots()))


@builtin("influencePlot(model, scale = 10, ..., id = TRUE)")
def influence_plot(model: List, scale: float, dots: Dots, id: Value) -> Value | Invisible:
    """Plot studentized residuals against leverage. A circle's area shows Cook's distance.

    Example:
        influencePlot(lm(mpg ~ wt, mtcars))
    """
    measures = [
        as_double(call(name, model)) for name in ("rstudent", "hatvalues", "cooks.distance")
    ]
    residuals, leverage, cook = (measure.data for measure in measures)
    look = Look.of(dots).otherwise(xlab="Hat-Values", ylab="Studentized Residuals")
    spare = 0.06 * np.array([-1, 1])
    room = [np.array([np.nanmin(v), np.nanmax(v)]) for v in (leverage, residuals)]
    axes = new_panel(look, *(ends + spare * np.ptp(ends) for ends in room))
    guides = {"h": Double([-2, 0, 2]), "v": Double(np.nanmean(leverage) * np.array([2, 3]))}
    call("abline", lty=2, col="gray50", **guides)
    sizes = Double(0.6 * scale * np.sqrt(cook / np.nanmax(cook)))
    draw_points(axes, leverage, residuals, look.but(cex=sizes, pch=21, bg=f"{_BLUE}40"))
    naming = Naming.of(id, 2)
    odd = np.unique([largest(size, naming.most) for size in (np.abs(residuals), leverage, cook)])
    if not len(odd):
        return Invisible(NULL)
    names = as_character(naming.names(measures[0].names_vector or NULL)).data[odd]
    name_cases(axes, leverage[odd], residuals[odd], names)
    table = {"StudRes": residuals, "Hat": leverage, "CookD": cook}
    return make_frame({name: Double(v[odd]) for name, v in table.items()}, Character(names))
