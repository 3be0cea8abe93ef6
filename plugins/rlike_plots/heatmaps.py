"""A matrix as colours, with similar rows and similar columns brought together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    Invisible,
    List,
    Logical,
    Look,
    Numeric,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    colours,
    current_panel,
    draw_segments,
    draw_text,
    figure,
    label_texts,
    name_ticks,
)
from rlike_plots.cases import numbers
from rlike_plots.options import is_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "stats"

_SHADES = 15


class Ordering(NamedTuple):
    leaves: list[int]
    branches: Array
    """The dendrogram's segments: place and height at one end, then at the other."""


def _ordering(
    rows: Array, choice: Value | None, distfun: Function, hclustfun: Function
) -> Ordering:
    """Cluster the rows. At each join, the branch with the lesser sum of row means comes first."""
    if isinstance(choice, Logical) and choice.has_na():
        return Ordering(list(range(len(rows))), np.empty((0, 4)))
    if choice is not None and choice.inherits("dendrogram"):
        tree, weights = call("as.hclust", choice), np.zeros(len(rows))  # its order stands
    else:
        tree = call(hclustfun, call(distfun, Double.from_array(rows)))
        weights = numbers(choice) if choice and len(choice) == len(rows) else np.nanmean(rows, 1)
    joins = as_list(tree).field("merge", Integer).array.tolist()
    if len(joins) != len(rows) - 1:
        raise RError("dendrogram ordering gave index of wrong length")
    leaves = _leaves(joins, weights)
    return Ordering(leaves, _branches(joins, as_list(tree).field("height", Double).data, leaves))


def _leaves(joins: list[list[int]], weights: Array) -> list[int]:
    """`joins` are hclust's: a row is negative, and an earlier join positive."""
    members = {-1 - row: [row] for row in range(len(weights))}
    for step, pair in enumerate(joins, 1):
        first, second = sorted(map(members.pop, pair), key=lambda part: weights[part].sum())
        members[step] = first + second
    return members[len(joins)]


def _branches(joins: list[list[int]], heights: Array, leaves: list[int]) -> Array:
    tops = {-1 - row: (float(place), 0.0) for place, row in enumerate(leaves)}
    segments = []
    for step, (pair, height) in enumerate(zip(joins, heights, strict=True), 1):
        (left, left_top), (right, right_top) = (tops[branch] for branch in pair)
        segments += [(left, left_top, left, height), (right, right_top, right, height)]
        segments.append((left, height, right, height))
        tops[step] = ((left + right) / 2, height)
    return np.array(segments)


@builtin(
    "heatmap(x, Rowv = NULL, Colv = NULL, distfun = dist, hclustfun = hclust, symm = FALSE,"
    ' revC = identical(Colv, "Rowv"), scale = if (symm) "none" else "row", ColSideColors,'
    " RowSideColors, labRow = NULL, labCol = NULL, reorderfun, ...)"
)
def heatmap(
    x: Value,
    rowv: Value | None,
    colv: Value | None,
    distfun: Function,
    hclustfun: Function,
    symm: bool,
    rev_c: bool,
    scale: Literal["row", "column", "none"],
    col_side_colors: Value | None,
    row_side_colors: Value | None,
    lab_row: Value | None,
    lab_col: Value | None,
    dots: Dots,
) -> Invisible:
    """Draw a matrix as colours, clustered both ways. `Rowv = NA, Colv = NA` keeps its order.

    Example:
        heatmap(as.matrix(mtcars), scale = "column")
    """
    if not isinstance(x, Numeric) or not x.is_matrix:
        raise RError("'x' must be a numeric matrix", hint="Use as.matrix() on numeric columns.")
    cells, look = as_double(x).array, Look.of(dots)
    if min(cells.shape) < 2:
        raise RError("'x' must have at least 2 rows and 2 columns")
    rows = _ordering(cells, rowv, distfun, hclustfun)
    mirrored = isinstance(colv, Character) or symm and colv is None
    if mirrored and cells.shape[0] != cells.shape[1]:
        raise RError('Colv = "Rowv" but nrow(x) != ncol(x)')
    columns = rows if mirrored else _ordering(cells.T, colv, distfun, hclustfun)
    if scale != "none":
        along = int(scale == "row")
        cells = cells - np.nanmean(cells, along, keepdims=True)
        cells = cells / np.nanstd(cells, along, keepdims=True)

    with figure(7.5, 7.5) as page:
        page.set_layout_engine("constrained")
        page.suptitle(look.text("main"), fontweight="bold")
        widths = [0.2 if len(rows.branches) else 1e-3, 0.04 if row_side_colors else 1e-3, 1]
        heights = [0.2 if len(columns.branches) else 1e-3, 0.04 if col_side_colors else 1e-3, 1]
        grid = page.add_gridspec(3, 3, width_ratios=widths, height_ratios=heights)
        beside = [page.add_subplot(grid[place]) for place in ((2, 0), (2, 1), (0, 2), (1, 2))]
        axes = page.add_subplot(grid[2, 2], xlabel=look.text("xlab"), ylabel=look.text("ylab"))
    _paint(axes, cells[np.ix_(rows.leaves, columns.leaves)], look, rev_c or symm)
    _draw_margin(beside[:2], rows, row_side_colors, axes.get_ylim(), upright=False)
    _draw_margin(beside[2:], columns, col_side_colors, axes.get_xlim(), upright=True)
    across = _names(lab_col or x.axis_labels(1), columns)
    down = _names(lab_row or x.axis_labels(0), rows)
    name_ticks(axes, "y", range(len(down)), down, Look())
    name_ticks(axes, "x", range(len(across)), across, Look().but(las=2))
    orders = [Integer(np.add(side.leaves, 1)) for side in (rows, columns)]
    return Invisible(List.of([*orders, NULL, NULL], ["rowInd", "colInd", "Rowv", "Colv"]))


@builtin(
    'heatmap.2(x, Rowv = TRUE, Colv = if (symm) "Rowv" else TRUE, symm = FALSE, scale = "none",'
    ' cellnote, notecol = "cyan", notecex = 1, ...)',
    package="gplots",
)
def enhanced_heatmap(
    x: Value,
    rowv: Value,
    colv: Value,
    symm: bool,
    scale: str,
    cellnote: Vector | None,
    notecol: Value,
    notecex: Value,
    dots: Dots,
) -> Invisible:
    """As `heatmap`, with `cellnote` written in the cells. It draws no key and no trace.

    Example:
        r <- cor(mtcars[1:4])
        heatmap.2(r, Rowv = FALSE, Colv = FALSE, cellnote = round(r, 2), notecol = "black")
    """
    sides = [choice if is_on(choice) else Logical.all_na(1) for choice in (rowv, colv)]
    downward, look = not is_on(rowv), Look.of(dots)
    shades = look.given.get("col") or call("heat.colors", _SHADES)
    if isinstance(shades, Function) or isinstance(shades, Character) and len(shades) == 1:
        shades = call(call("match.fun", shades), _SHADES)
    others = look.but(col=shades, symm=symm, scale=scale, revC=downward).dots()
    drawn = as_list(call("heatmap", x, *sides, others))
    rows, columns = drawn.field("rowInd", Integer), drawn.field("colInd", Integer)
    if cellnote is not None:
        texts = label_texts(call("[", cellnote, rows, columns))
        across, down = np.indices((len(columns), len(rows))).reshape(2, -1)
        draw_text(current_panel(), across, down, texts, Look().but(col=notecol, cex=notecex))
    return Invisible(drawn.updated({"rowInd": call("rev", rows)}) if downward else drawn)


def _names(labels: Value | None, ordering: Ordering) -> list[str]:
    given = as_character(labels or Integer(range(1, len(ordering.leaves) + 1))).tolist()
    return [given[leaf] or "" if leaf < len(given) else "" for leaf in ordering.leaves]


def _paint(axes: Axes, cells: Array, look: Look, downward: bool) -> None:
    from matplotlib.colors import ListedColormap

    shades = colours(look.given.get("col") or call("hcl.colors", 12, "YlOrRd", rev=True))
    if not len(shades):
        raise RError("must have one more break than colour")
    origin: Literal["upper", "lower"] = "upper" if downward else "lower"
    axes.imshow(
        cells, ListedColormap(shades), aspect="auto", origin=origin, interpolation="nearest"
    )
    axes.spines[:].set_visible(False)
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    axes.tick_params(length=0)


def _draw_margin(
    panels: list[Axes],
    ordering: Ordering,
    side: Value | None,
    limits: tuple[float, float],
    *,
    upright: bool,
) -> None:
    """A dendrogram and a strip of colours, along one side of the matrix."""
    tree, strip = panels
    ends = ordering.branches if upright else ordering.branches[:, [1, 0, 3, 2]] * [-1, 1, -1, 1]
    draw_segments(tree, ends[:, 0], ends[:, 1], ends[:, 2], ends[:, 3], Look().but(lwd=0.8))
    tree.autoscale()
    if side is not None:
        if len(side) != len(ordering.leaves):
            raise RError("the side colours must be one for each row or column of 'x'")
        shades = colours(side)[ordering.leaves]
        strip.imshow(shades[None] if upright else shades[:, None], aspect="auto")
    for panel in panels:
        panel.set(**{"xlim" if upright else "ylim": limits})
        panel.set_axis_off()
