"""The gains table behind a lift chart: the response in each tenth of the rows, best first."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Look,
    RError,
    Value,
    as_double,
    builtin,
    call,
    draw_series,
    grid_lines,
    new_panel,
    numbers_of,
    warn,
    write_lines,
)
from rlike_evaluation.counts import ratio

R_PACKAGE = "gains"

_MOST_DIGITS = 22


@builtin(
    'gains(actual, predicted, groups = 10, ties.method = "max",'
    ' conf = "none", optimal = FALSE, percents = FALSE)'
)
def gains(
    actual: Value,
    predicted: Value,
    groups: int,
    ties_method: Literal["max", "min", "first", "average", "random"],
    percents: bool,
) -> List:
    """Sort the rows by predicted value, cut them into groups, and see how each really responded.

    `$cume.pct.of.total` against `$cume.obs` is the cumulative gains chart, and `$lift` by
    `$depth` the decile chart, where 100 is the average.

    Example:
        m <- glm(PersonalLoan ~ Income + Education, family = binomial, data = UniversalBank)
        g <- gains(UniversalBank$PersonalLoan, fitted(m))
        g
        barplot(g$lift / 100, names.arg = g$depth, xlab = "Percentile", ylab = "Lift")
    """
    y, scores = (
        numbers_of(x, "the actual and predicted values must be numeric")
        for x in (actual, predicted)
    )
    if len(y) != len(scores) or np.isnan(y + scores).any() or len(y) == 0 or groups < 1:
        raise RError(
            "gains() needs one predicted value for each actual one, none missing, and a group",
            hint=f"There are {len(y)} actual values and {len(scores)} predictions.",
        )
    if len(np.unique(scores)) < groups:
        warn("Warning: Fewer distinct predicted values than groups requested")
        bins = -scores
    else:
        ranks = as_double(call("rank", Double(-scores), **{"ties.method": ties_method})).data
        bins = np.ceil(ranks * groups / len(y))
    _, group, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    totals, reached = np.bincount(group, y), sizes.cumsum()
    ordered = np.sort(scores)[::-1]
    components = {
        "depth": Double(np.round(100 * reached / len(y))),
        "obs": Integer(sizes),
        "cume.obs": Integer(reached),
        "mean.resp": Double(totals / sizes),
        "cume.mean.resp": Double(totals.cumsum() / reached),
        "cume.pct.of.total": Double(ratio(totals.cumsum(), y.sum())),
        "lift": Double(np.round(ratio(100 * totals / sizes, y.mean()))),
        "cume.lift": Double(np.round(ratio(100 * totals.cumsum() / reached, y.mean()))),
        "mean.prediction": Double(np.bincount(group, scores) / sizes),
        "min.prediction": Double(ordered[reached - 1]),
        "max.prediction": Double(ordered[reached - sizes]),
        "num.groups": len(sizes),
        "percents": percents,
    }
    return List.named(components).with_class("gains")


@builtin("print.gains(x, digits = 2, ...)")
def print_gains(x: List, digits: int) -> Invisible:
    """Show the gains table."""
    if not 0 <= digits <= _MOST_DIGITS:
        raise RError("invalid 'digits' argument")
    mean = f".{digits}{'%' if x.field('percents', Logical).data[0] else 'f'}"
    layout = {
        "depth": ("Depth", "of File", ".0f"),
        "obs": ("", "N", ".0f"),
        "cume.obs": ("Cume", "N", ".0f"),
        "mean.resp": ("Mean", "Resp", mean),
        "cume.mean.resp": ("Cume Mean", "Resp", mean),
        "cume.pct.of.total": ("Cume Pct", "of Total", ".1%"),
        "lift": ("Lift", "Index", ".0f"),
        "cume.lift": ("Cume", "Lift", ".0f"),
        "mean.prediction": ("Mean", "Score", mean),
    }
    columns = [
        [second, *(format(value, style) for value in as_double(x.field(name, Value)).data)]
        for name, (_, second, style) in layout.items()
    ]
    headings = [first for first, _, _ in layout.values()]
    write_lines(grid_lines(columns, [""] * len(columns[0]), headings, gap=2))
    return Invisible(x)


@builtin("plot.gains(x, ...)")
def plot_gains(x: List, dots: Dots) -> None:
    """Draw each group's mean response, the running mean, and the mean prediction."""
    series = {
        "Mean response": ("mean.resp", "red3"),
        "Cumulative mean response": ("cume.mean.resp", "bisque4"),
        "Mean predicted response": ("mean.prediction", "blue4"),
    }
    depth = x.field("depth", Double).data
    heights = [x.field(name, Double).data for name, _ in series.values()]
    titles = {"main": "Gains Table Plot", "xlab": "Depth of File", "ylab": "Mean Response"}
    axes = new_panel(dots, depth, np.concatenate(heights), **titles)
    for height, (_, colour) in zip(heights, series.values(), strict=True):
        draw_series(axes, depth, height, Look().otherwise(type="o", pch=19, col=colour))
    inks = Character([colour for _, colour in series.values()])
    call("legend", "topright", legend=Character(list(series)), col=inks, lty=1, pch=19, bty="n")
