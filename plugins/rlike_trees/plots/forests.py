"""The plots of a forest: its errors, its important predictors, and the effect of one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Invisible,
    List,
    Look,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    builtin,
    call,
    colours,
    deparse_line,
    figure,
    is_text,
    levels_of,
    missing_column,
    name_ticks,
    new_panel,
    row_count,
)
from rlike_trees.forest.inputs import as_table
from rlike_trees.forest.inspection import forest_importance
from rlike_trees.forest.model import classes_of, require_forest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "randomForest"

_DASHES = ("-", "--", ":", "-.")


@builtin('plot.randomForest(x, type = "l", main = deparse(substitute(x)), ...)', ignore=("type",))
def plot_forest(x: List, main: Value, dots: Dots) -> Invisible:
    """Plot the out-of-bag error as trees are added: overall, and within each class.

    Example:
        plot(randomForest(Species ~ ., iris))
    """
    classes, test = classes_of(x), x.get("test")
    part = "err.rate" if classes else "mse"
    errors = x.field(part, Double)
    table, names = errors.array.reshape(row_count(errors), -1), ["OOB", *classes]
    if isinstance(test, List) and test.get(part):
        table = np.column_stack([table, test.field(part, Double).data[: len(table)]])
        names.append("Test")
    trees, look = np.arange(1, len(table) + 1), Look.of(dots).but(main=main)
    axes = new_panel(look, trees, table.ravel(), xlab="trees", ylab="Error")
    inks = look.colours() if "col" in look else colours(Double(np.arange(1, len(names) + 1)))
    for i, column in enumerate(table.T):
        axes.plot(
            trees, column, _DASHES[i % len(_DASHES)], color=inks[i % len(inks)], linewidth=1.1
        )
    if len(names) > 1:
        axes.legend(axes.lines, [name.replace("$", r"\$") for name in names], loc="upper right")
    return Invisible(errors)


@builtin(
    "varImpPlot(x, sort = TRUE, n.var = 30, type = NULL, class = NULL, scale = TRUE,"
    " main = deparse(substitute(x)), ...)"
)
def var_imp_plot(
    x: Value,
    sort: bool,
    n_var: int,
    type_: int | None,
    class_: str | None,
    scale: bool,
    main: Value,
    dots: Dots,
) -> Invisible:
    """Plot how much each predictor matters to a forest. `?importance` describes the measures.

    Example:
        varImpPlot(randomForest(mpg ~ ., mtcars, importance = TRUE))
    """
    measures, look = forest_importance(x, type_, class_, scale), Look.of(dots).but(main=main)
    names, headings = (as_character(measures.axis_labels(axis) or NULL).data for axis in (0, 1))
    table, headings = measures.array[:, -2:], headings[-2:].tolist()
    count = min(max(n_var, 1), len(names))

    def dot_chart(axes: Axes, values: Array) -> None:
        shown = (np.argsort(-values, kind="stable") if sort else np.arange(len(values)))[:count]
        at = np.arange(count, 0, -1)
        axes.plot(values[shown], at, "o", color=look.colour(default="black"))
        axes.update_datalim([(0, 1)])
        axes.set_yticks(at, names[shown], parse_math=False)
        axes.set_ylim(0.4, count + 0.6)
        axes.grid(axis="y", linestyle=":")

    if len(headings) == 1:
        dot_chart(new_panel(look, xlab=headings[0]), table[:, 0])
    else:
        with figure(9, max(4.5, 1.4 + 0.22 * count)) as page:
            page.set_layout_engine("constrained")
            page.suptitle(look.text("main"), fontweight="bold", parse_math=False)
            for i, heading in enumerate(headings):
                dot_chart(page.add_subplot(1, 2, i + 1, xlabel=heading), table[:, i])
    return Invisible(Double.from_array(table, Character(names), headings))


@builtin(
    "partialPlot(x, pred.data, x.var, which.class, w, plot = TRUE, add = FALSE, n.pt = 51,"
    " rug = TRUE, ...)",
    ignore=("rug",),
)
def partial_plot(
    x: Value,
    pred_data: Value,
    x_var: Promise,
    which_class: str | None,
    plot: bool,
    n_pt: int,
    dots: Dots,
) -> Invisible:
    """Plot a forest's average prediction as one predictor changes and the rest stay as they are.

    For a class, by default the first, it is the log of its share of votes less the average log.

    Example:
        partialPlot(randomForest(mpg ~ ., mtcars), mtcars, wt)
    """
    table, classes = as_table(pred_data), classes_of(require_forest(x))
    is_named = isinstance(x_var.expr, Symbol) and table.get(x_var.expr.name)
    name = deparse_line(x_var.expr) if is_named else " ".join(as_character(x_var.value()).spelled())
    column = table.get(name)
    if not isinstance(column, Vector):
        raise missing_column(name, table.names or [])
    if classes and which_class not in (None, *classes):
        raise RError(f"{which_class} is not one of the class labels.")
    grid = _grid(column, n_pt)

    def average(i: int) -> float:
        rows = table.updated({name: grid.like(np.repeat(grid.data[i], row_count(table)))})
        if not classes:
            return float(np.nanmean(as_double(call("predict", x, rows)).data))
        shares = as_double(call("predict", x, rows, type="prob")).array
        logs = np.log(np.maximum(shares, np.finfo(float).eps))
        return float(
            np.nanmean(logs[:, classes.index(which_class or classes[0])] - logs.mean(axis=1))
        )

    effects = np.array([average(i) for i in range(len(grid))])
    if plot:
        look = Look.of(dots).otherwise(xlab=name, main=f"Partial Dependence on {name}")
        axes = new_panel(look)
        if isinstance(grid, Character):
            axes.bar(range(len(grid)), effects, color="#62a6d6")
            name_ticks(axes, "x", range(len(grid)), grid.tolist(), look)
        else:
            axes.plot(grid.data, effects, color=look.colour(default="black"))
    return Invisible(List.named({"x": grid, "y": Double(effects)}))


def _grid(column: Vector, most: int) -> Vector:
    if is_text(column):
        return Character(levels_of(as_factor(column)))
    values = np.unique(as_double(column).data[~column.is_na()])
    if len(values) == 0 or most < 1:
        raise RError("there are no values to plot", hint="Check pred.data and n.pt.")
    return Double(np.linspace(values[0], values[-1], min(len(values), most)))
