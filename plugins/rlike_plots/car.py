"""The plots of the car package, which R Commander's menus write calls to."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Builtin,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Look,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    current_panel,
    deparse_line,
    draw_line,
    draw_points,
    draw_polygons,
    is_text,
    levels_of,
    make_frame,
    new_panel,
    row_labels,
)
from rlike_plots.cases import add_smooth, largest, name_cases, numbers
from rlike_plots.groups import GROUP_COLOURS, add_key, grouped_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "car"

_BLUE = GROUP_COLOURS[0]


def _is_on(option: Value) -> bool:
    """car's options are TRUE, FALSE, or a list of settings."""
    return option is not NULL and not (isinstance(option, Logical) and not option.is_true().any())


def _cases_to_name(id: Value, usual: int) -> int:
    settings = Look(dict(id.items()) if isinstance(id, List) else {})
    if settings.text("method") == "identify":
        raise Unsupported("rlike's plots cannot be clicked on", hint="Use id = list(n = 3).")
    return int(settings.number("n", usual)) if _is_on(id) else 0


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
    named = _most_extreme(outliers.data - medians, boxes, _cases_to_name(id, 10))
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
            chosen += list(
                found if len(found) <= most else found[largest(np.abs(gaps[found]), most)]
            )
    return np.array(chosen, int)


@builtin(
    *(
        f'{name}(x, y, data = NULL, ..., subset, boxplots = "xy", regLine = TRUE, smooth = TRUE,'
        " id = FALSE, legend = TRUE, grid = TRUE, by.groups = TRUE, groups = NULL, jitter = NULL,"
        " ellipse = FALSE)"
        for name in ("scatterplot", "sp")
    )
)
def scatterplot(
    x: Promise,
    y: Promise | None,
    data: Value | None,
    dots: Dots,
    subset: Promise | None,
    boxplots: Value,
    reg_line: Value,
    smooth: Value,
    id: Value,
    legend: Value,
    grid: bool,
    by_groups: bool,
    groups: Vector | None,
    jitter: List | None,
) -> Value | Invisible:
    """Draw `y ~ x`, or `y ~ x | group`, with a least-squares line and a smooth curve.

    Example:
        scatterplot(mpg ~ wt, data = mtcars)
    """
    frame, factor = _pair(x, y, data, subset)
    (ylab, second), (xlab, first) = frame.items()
    title, groups = factor or ("", groups)
    look = Look.of(dots).otherwise(xlab=xlab, ylab=ylab)
    if is_text(first):
        return Invisible(call("boxplot", call("split", second, first), look.dots()))
    across, up = numbers(first), numbers(second)
    amounts = dict(jitter.items()) if jitter else {}
    shown = [
        numbers(call("jitter", Double(v), amounts[k])) if k in amounts else v
        for k, v in (("x", across), ("y", up))
    ]
    axes = new_panel(look, *shown)
    if grid:
        call("grid", lty=1, col="gray92")
    style = Scatter(groups, look, _is_on(reg_line), _is_on(smooth), by_groups)
    style.draw(across, up, (shown[0], shown[1]))
    if groups is not None and _is_on(legend):
        add_key(levels_of(as_factor(groups)), title, style.look)
    elif isinstance(boxplots, Character):
        _add_margins(axes, across, up, boxplots.data[0])
    return _name_remote(axes, across, up, row_labels(frame).data, _cases_to_name(id, 2))


def _pair(
    x: Promise, y: Promise | None, data: Value | None, subset: Promise | None
) -> tuple[List, tuple[str, Vector] | None]:
    """A frame of the response and then the predictor, and any group."""
    first, second = x.value(), y.value() if y else NULL
    if first.inherits("formula"):
        frame, factor = grouped_frame(first, data or (second if len(second) else None), subset)
        if len(frame.columns) != 2:
            raise RError("incorrect scatterplot formula", hint="Write y ~ x, or y ~ x | group.")
        return make_frame(frame.columns, frame.row_names), factor
    if y is None or len(first) != len(second):
        raise RError("'x' and 'y' lengths differ")
    names = [deparse_line(y.expr), deparse_line(x.expr)]
    return as_list(call("data.frame", second, first)).with_names(names), None


class Scatter:
    """How to draw groups of points, with their lines."""

    def __init__(
        self, groups: Vector | None, look: Look, line: bool, smooth: bool, apart: bool
    ) -> None:
        self._codes = None if groups is None else codes_of(as_factor(groups))
        self._line, self._smooth, self._apart = line, smooth, apart
        self.look = look.otherwise(col=Character(GROUP_COLOURS), pch=Integer(range(1, 15)))

    def members(self, size: int, *, pooled: bool = False) -> list[tuple[Array, Look]]:
        codes = np.zeros(size, int) if self._codes is None or pooled else self._codes
        if len(codes) != size:
            raise RError(f"there are {len(codes)} groups for {size} points")
        return [
            (codes == i, self.look.pick(i, "col", "pch")) for i in range(codes.max(initial=0) + 1)
        ]

    def draw(self, x: Array, y: Array, shown: tuple[Array, Array] | None = None) -> None:
        axes, (across, up) = current_panel(), shown or (x, y)
        for members, look in self.members(len(x)):
            draw_points(axes, across[members], up[members], look)
        logs = [axes.get_xscale() == "log", axes.get_yscale() == "log"]
        u, v = (np.log10(part) if log else part for part, log in zip((x, y), logs, strict=True))
        for members, look in self.members(len(x), pooled=not self._apart):
            known, ink = members & np.isfinite(u + v), Look().but(col=look.get("col"), lwd=1.8)
            if self._line and known.any() and np.ptp(u[known]):
                ends = np.array([u[known].min(), u[known].max()])
                heights = np.polynomial.Polynomial.fit(u[known], v[known], 1)(ends)
                draw_line(
                    axes, 10**ends if logs[0] else ends, 10**heights if logs[1] else heights, ink
                )
            if self._smooth:
                add_smooth(x[known], y[known], ink.but(lty=2))


def _add_margins(axes: Axes, x: Array, y: Array, which: str) -> None:
    """A small box plot for each variable, above the panel and to its right."""
    for direction, values, place in (("x", x, (0, 1.01, 1, 0.06)), ("y", y, (1.01, 0, 0.05, 1))):
        if direction in which:
            strip = axes.inset_axes(place)
            (strip.sharex if direction == "x" else strip.sharey)(axes)
            summary = as_list(call("boxplot.stats", Double(values)))
            parts = ("whislo", "q1", "med", "q3", "whishi")
            stats = dict(zip(parts, summary.field("stats", Double).data, strict=True))
            strip.bxp(
                [{**stats, "fliers": summary.field("out", Double).data}],
                orientation="horizontal" if direction == "x" else "vertical",
                widths=0.6,
                medianprops={"color": "black"},
                flierprops={"markersize": 3},
            )
            strip.set_axis_off()


def _name_remote(axes: Axes, x: Array, y: Array, rows: Array, count: int) -> Value | Invisible:
    """Name the cases furthest from the centre, by Mahalanobis distance."""
    if not count:
        return Invisible(NULL)
    points = np.column_stack([x, y])
    points -= np.nanmean(points, axis=0)
    precision = np.linalg.pinv(np.cov(points[np.isfinite(x + y)].T))
    remote = np.sort(largest((points @ precision * points).sum(axis=1), count))
    name_cases(axes, x[remote], y[remote], rows[remote])
    return _case_numbers(remote, rows)


def _case_numbers(positions: Array, names: Array) -> Integer:
    found = Integer(positions + 1)
    labels = names[positions].tolist()
    return found if labels == as_character(found).tolist() else found.with_names(labels)


@builtin(
    *(
        f"{name}(x, data = NULL, ..., subset, smooth = TRUE, regLine = TRUE, diagonal = TRUE,"
        " by.groups = TRUE, groups = NULL, id = FALSE, ellipse = FALSE)"
        for name in ("scatterplotMatrix", "spm")
    )
)
def scatterplot_matrix(
    x: Value,
    data: Value | None,
    dots: Dots,
    subset: Promise | None,
    smooth: Value,
    reg_line: Value,
    diagonal: Value,
    by_groups: bool,
    groups: Vector | None,
) -> None:
    """Draw each pair of variables with fitted lines, and each one's density on the diagonal.

    Example:
        scatterplotMatrix(~ mpg + wt, data = mtcars)
    """
    if x.inherits("formula"):
        frame, factor = grouped_frame(x, data, subset)
        x, groups = make_frame(frame.columns), factor[1] if factor else groups
    look = Look.of(dots)
    style = Scatter(groups, look, _is_on(reg_line), _is_on(smooth), by_groups)

    def pair(x: Double, y: Double) -> None:
        style.draw(x.data, y.data)

    def single(x: Double) -> None:
        axes = current_panel()
        for members, own in style.members(len(x)):
            if (~x.is_na() & members).sum() > 1:
                curve = as_list(call("density", Double(x.data[members]), na_rm=True))
                across, up = (curve.field(name, Double).data for name in "xy")
                along = axes.get_xaxis_transform()
                axes.plot(across, 0.75 * up / up.max(), color=own.colour(), transform=along)

    panels = {"diag_panel": Builtin("single(x, ...)", single)} if _is_on(diagonal) else {}
    page = Look().but(main=look.get("main"), labels=look.get("var.labels"), **panels)
    call("pairs", call("data.matrix", x), page.dots(), panel=Builtin("pair(x, y, ...)", pair))
    if groups is not None:
        corner = Look().but(legend=Character(levels_of(as_factor(groups))), cex=0.7, bty="n")
        call(
            "legend",
            "right",
            corner.but(col=style.look.get("col"), pch=style.look.get("pch")).dots(),
        )


@builtin('qqPlot(x, distribution = "norm", data = NULL, ..., envelope = TRUE, id = TRUE, groups)')
def qq_plot(
    x: Promise, distribution: str, data: Value | None, dots: Dots, envelope: Value, id: Value
) -> Value | Invisible:
    """Plot a sample, or a model's residuals, against a distribution, with a 95% band.

    Example:
        qqPlot(cars$dist)
    """
    sample, label, look = x.value(), deparse_line(x.expr), Look.of(dots)
    if sample.inherits("lm"):
        freedom = numbers(call("df.residual", sample))[0] - 1
        sample, label = call("rstudent", sample), f"Studentized Residuals({label})"
        distribution, look = "t", look.but(df=freedom)
    elif sample.inherits("formula"):
        frame, _ = grouped_frame(sample, data, None)
        if len(frame.columns) > 1:
            raise Unsupported("rlike cannot draw qqPlot by groups", hint="Plot each subset.")
        ((label, sample),) = frame.columns.items()
        sample = sample.with_names(frame.rows)
    values = as_double(sample)
    order = np.argsort(values.data, kind="stable")[: int((~values.is_na()).sum())]
    if len(order) == 0:
        raise RError(f"{label} has no numbers to plot")
    quantile, density = (call("match.fun", prefix + distribution) for prefix in "qd")
    formals = as_character(call("names", call("formals", quantile))).tolist()
    shape = Look({name: value for name, value in look.given.items() if name in formals[1:]}).dots()
    p, up = numbers(call("ppoints", len(order))), values.data[order]
    across = numbers(call(quantile, Double(p), shape))
    quartiles = numbers(call(quantile, Double([0.25, 0.75]), shape))
    slope, intercept = np.polyfit(quartiles, np.quantile(up, [0.25, 0.75]), 1)
    line = intercept + slope * across
    axes = new_panel(look, across, up, xlab=f"{distribution} quantiles", ylab=label)
    if _is_on(envelope):
        level = numbers(envelope)[0] if isinstance(envelope, Double) else 0.95
        error = (
            slope * np.sqrt(p * (1 - p) / len(p)) / numbers(call(density, Double(across), shape))
        )
        half = numbers(call("qnorm", (1 + level) / 2))[0] * error
        band = np.c_[np.r_[across, across[::-1]], np.r_[line - half, (line + half)[::-1]]]
        draw_polygons(axes, [band], Look().but(col=f"{_BLUE}26", border=_BLUE))
    draw_line(axes, across, line, Look().but(col=_BLUE, lwd=1.8))
    draw_points(axes, across, up, look)
    odd = largest(np.abs(up - up.mean()), _cases_to_name(id, 2))
    names = as_character(values.attr("names") or Integer(range(1, len(values) + 1))).data
    name_cases(axes, across[odd], up[odd], names[order[odd]])
    chosen = np.sort(order[odd]) if x.value().inherits("lm") else order[odd]
    return _case_numbers(chosen, names) if len(odd) else Invisible(NULL)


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
    count = _cases_to_name(id, 2)
    odd = np.unique([largest(size, count) for size in (np.abs(residuals), leverage, cook)])
    if not len(odd):
        return Invisible(NULL)
    names = as_character(measures[0].attr("names") or NULL).data[odd]
    name_cases(axes, leverage[odd], residuals[odd], names)
    table = {"StudRes": residuals, "Hat": leverage, "CookD": cook}
    return make_frame({name: Double(v[odd]) for name, v in table.items()}, Character(names))
