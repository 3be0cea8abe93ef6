"""car's scatter plots, which R Commander's menus write calls to."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Atomic,
    Builtin,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    current_panel,
    deparse_line,
    draw_line,
    draw_points,
    is_text,
    levels_of,
    make_frame,
    new_panel,
    row_labels,
)
from rlike_plots.cases import add_smooth, largest, name_cases, numbers
from rlike_plots.groups import GROUP_COLOURS, add_key, grouped_frame
from rlike_plots.options import Naming, case_numbers, is_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "car"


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
    shown = _jittered(across, amounts.get("x")), _jittered(up, amounts.get("y"))
    axes = new_panel(look, *shown)
    if grid:
        call("grid", lty=1, col="gray92")
    style = Scatter(groups, look, is_on(reg_line), is_on(smooth), by_groups)
    style.draw(across, up, shown)
    if groups is not None and is_on(legend):
        add_key(levels_of(as_factor(groups)), title, style.look)
    elif isinstance(boxplots, Character):
        _add_margins(axes, across, up, "".join(boxplots.spelled()))
    naming = Naming.of(id, 2)
    rows = as_character(naming.names(row_labels(frame))).data
    return _name_remote(axes, across, up, rows, naming.most)


def _jittered(values: Array, amount: Value | None) -> Array:
    return values if amount is None else numbers(call("jitter", Double(values), amount))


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
    if not (isinstance(first, Atomic) and isinstance(second, Atomic)) or first.dim or second.dim:
        raise RError("'x' and 'y' must each be one column", hint="Write y ~ x, data = d.")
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
        for members, look in self.members(len(x), pooled=not self._apart):
            known, ink = members & np.isfinite(x + y), Look().but(col=look.get("col"), lwd=1.8)
            if self._line:
                _add_line(axes, x[known], y[known], ink)
            if self._smooth:
                add_smooth(x[known], y[known], ink.but(lty=2))


def _add_line(axes: Axes, x: Array, y: Array, look: Look) -> None:
    """Least squares on the page's own scales, so that the line is straight on a log axis too."""
    shown = ((x > 0) | (axes.get_xscale() != "log")) & ((y > 0) | (axes.get_yscale() != "log"))
    across, up = axes.transScale.transform(np.column_stack([x, y])[shown]).T
    if len(across) and np.ptp(across):
        ends = np.array([across.min(), across.max()])
        line = np.column_stack([ends, np.polynomial.Polynomial.fit(across, up, 1)(ends)])
        line = axes.transScale.inverted().transform(line)
        draw_line(axes, line[:, 0], line[:, 1], look)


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
    return case_numbers(remote, rows)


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
    style = Scatter(groups, look, is_on(reg_line), is_on(smooth), by_groups)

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

    panels = {"diag_panel": Builtin("single(x, ...)", single)} if is_on(diagonal) else {}
    page = Look().but(main=look.get("main"), labels=look.get("var.labels"), **panels)
    call("pairs", call("data.matrix", x), page.dots(), panel=Builtin("pair(x, y, ...)", pair))
    if groups is not None:
        key = Look().but(col=style.look.get("col"), pch=style.look.get("pch"), cex=0.7, bty="n")
        call("legend", "right", key.dots(), legend=Character(levels_of(as_factor(groups))))
