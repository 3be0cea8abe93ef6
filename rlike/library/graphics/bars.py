"""Bar charts."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.graphics import (
    Look,
    current_panel,
    draw_rectangles,
    name_ticks,
    new_panel,
)
from rlike.graphics.marks import FILL, recycled
from rlike.library.graphics.coordinates import column_names, formula_data, numbers, texts_or
from rlike.library.graphics.legends import legend_outside
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call
from rlike.values import (
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Numeric,
    Promise,
    RError,
    Value,
    is_factor,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def shades(count: int) -> Value:
    """Default fills that run from dark to light, as R's greys do."""
    return call(call("colorRampPalette", Character(["#3B5B80", "#DCE6F0"])), count)


class _Bars(NamedTuple):
    """The edges of each bar, or of each layer of a stack, as if the bars stood upright."""

    left: Array
    bottom: Array
    right: Array
    top: Array

    @classmethod
    def of(cls, stacks: Array, middles: Array, widths: Array, offset: Array) -> _Bars:
        """`stacks` has a column of heights for each bar."""
        tops = stacks.cumsum(axis=0) + recycled(offset, len(middles))
        edges = np.broadcast_arrays(middles - widths / 2, tops - stacks, middles + widths / 2, tops)
        return cls(*(edge.ravel(order="F") for edge in edges))

    def on_log_scale(self) -> _Bars:
        if (self.top <= 0).any():
            raise RError("log scale error: at least one 'height + offset' value <= 0")
        floor = 0.9 * np.nanmin(self.top)
        return self._replace(bottom=np.where(self.bottom > 0, self.bottom, floor))

    def turned(self) -> _Bars:
        return _Bars(self.bottom, self.left, self.top, self.right)


@builtin(
    "barplot(height, width = 1, space = NULL, names.arg = NULL, legend.text = NULL,"
    " beside = FALSE, horiz = FALSE, axisnames = TRUE, plot = TRUE, offset = 0, add = FALSE,"
    " args.legend = NULL, ...)",
    generic=True,
)
def barplot(
    height: Value,
    width: Double,
    space: Double | None,
    names_arg: Value | None,
    legend_text: Value | None,
    beside: bool,
    horiz: bool,
    axisnames: bool,
    plot: bool,
    offset: Double,
    add: bool,
    args_legend: List | None,
    dots: Dots,
) -> Value | Invisible:
    """Draw bars. A matrix's columns are stacked, or with `beside = TRUE` grouped.

    The result is the middle of each bar, where `text` can put a label.

    Example:
        barplot(table(titanic$survived, titanic$pclass), beside = TRUE, legend.text = TRUE)
    """
    height = _heights(height)
    is_matrix = height.is_matrix
    table = numbers(height).reshape(height.dim if is_matrix else (-1, 1), order="F")
    grouped, stacked = is_matrix and beside, is_matrix and not beside
    count = table.shape[1] if stacked else table.size
    widths = recycled(width.data, count)
    middles = np.cumsum(_gaps(space, table, grouped, count) * width.data.mean() + widths)
    middles -= widths / 2
    result = Double(middles).with_attr("dim", None if stacked else Integer(table.shape))
    if not plot:
        return result

    look = Look.of(dots).otherwise(col=shades(len(table)) if is_matrix else FILL, frame_plot=False)
    bars = _Bars.of(table if stacked else table.ravel("F")[None], middles, widths, offset.data)
    if ("x" if horiz else "y") in look.text("log"):
        bars = bars.on_log_scale()
    axes = current_panel() if add else _bar_panel(look, bars, horiz)
    fills = call("rep_len", look.get("col"), len(table)) if stacked else look.get("col")
    draw_rectangles(axes, *(bars.turned() if horiz else bars), look.but(col=fills))

    names = texts_or(names_arg, column_names(height) if is_matrix else height.names or [])
    if axisnames and (names or not add):
        _name_bars(axes, middles, len(table) if grouped else 1, names, horiz, look)
    if isinstance(legend_text, Logical):
        legend_text = height.axis_labels(0) if legend_text.is_true().any() else None
    if legend_text is not None:
        _bar_legend(legend_text, look.get("col"), stacked and not horiz, args_legend)
    return Invisible(result)


def _heights(height: Value) -> Numeric:
    if not isinstance(height, Numeric) or is_factor(height) or len(height.dim or ()) > 2:
        hint = "To count categories, use barplot(table(x)). For a data frame, use as.matrix()."
        raise RError("'height' must be a vector or a matrix", hint=hint)
    if not len(height):
        raise RError("need finite 'xlim' values", hint="There are no bars to draw.")
    return height


def _gaps(space: Double | None, table: Array, grouped: bool, count: int) -> Array:
    """The space before each bar. Two numbers mean within a group, and between groups."""
    gaps = np.array([0.0, 1.0] if grouped else [0.2]) if space is None else space.data
    if grouped and len(gaps) == 2:
        gaps = np.r_[gaps[1], np.full(len(table) - 1, gaps[0])]
    return recycled(gaps, count)


def _bar_panel(look: Look, bars: _Bars, horiz: bool) -> Axes:
    along, values = np.r_[bars.left, bars.right], np.r_[bars.bottom, bars.top]
    axes = new_panel(look, *((values, along) if horiz else (along, values)))
    limit = "xlim" if horiz else "ylim"
    low, high = axes.get_xlim() if horiz else axes.get_ylim()
    floor = np.nanmin(values)
    # Bars stand on the axis, where other plots leave a margin.
    axes.set(**{limit: look.limits(limit) or (floor if floor >= 0 else low, high)})
    (axes.yaxis if horiz else axes.xaxis).set_ticks([])
    axes.tick_params("y" if horiz else "x", length=0, pad=6)
    return axes


def _name_bars(
    axes: Axes, middles: Array, group_size: int, names: list[str], horiz: bool, look: Look
) -> None:
    at = middles if len(names) == len(middles) else middles.reshape(-1, group_size).mean(axis=1)
    if names and len(names) != len(at):
        raise RError("incorrect number of names", hint=f"{len(at)} are needed, not {len(names)}.")
    names = ["NA" if name is None else name for name in names]
    name_ticks(axes, "y" if horiz else "x", at[: len(names)], names, look.but(axes=True))


def _bar_legend(labels: Value, fills: Value, upward: bool, options: List | None) -> None:
    fills = call("rep_len", fills, len(labels))
    if upward:  # in the order of the stack
        labels, fills = call("rev", labels), call("rev", fills)
    look = Look(dict(options.items()) if options else {}).otherwise(legend=labels, fill=fills)
    if "x" in look:
        call("legend", look.dots())
    else:
        legend_outside(look)


@builtin("barplot.formula(formula, data = NULL, subset, ...)")
def barplot_formula(
    formula: Value, data: Value | None, subset: Promise | None, dots: LazyDots
) -> Invisible:
    """Draw a bar for each row: `barplot(sales ~ region, d)`."""
    frame, given = formula_data(formula, data, subset, dots)
    factors = List.named(frame.predictors)
    if numbers(call("table", factors)).max(initial=0) > 1:
        raise RError(
            "duplicated categorical values in the formula",
            hint="Each bar needs one row. Summarise first, with aggregate() or tapply().",
        )
    look, labels = Look.of(given), [list(frame.columns)[-1], frame.response_name]
    xlab, ylab = labels[::-1] if look.flag("horiz", False) else labels
    heights = call("tapply", frame.response, factors, "sum")
    heights = call("c", heights) if len(factors) == 1 else heights
    return Invisible(call("barplot", heights, look.otherwise(xlab=xlab, ylab=ylab).dots()))
