"""The corrplot package: a correlation matrix as a grid of symbols."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    Invisible,
    List,
    Look,
    Numeric,
    RError,
    Value,
    as_character,
    as_double,
    builtin,
    call,
    colours,
    current_panel,
    draw_polygons,
    draw_rectangles,
    draw_text,
    make_frame,
    name_ticks,
    new_panel,
)
from rlike_plots.cases import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "corrplot"

Method = Literal["circle", "square", "ellipse", "number", "shade", "color", "pie"]
Order = Literal["original", "AOE", "FPC", "hclust", "alphabet"]


@builtin(
    'corrplot(corr, method = "circle", type = "full", col = NULL, is.corr = TRUE, add = FALSE,'
    ' diag = TRUE, order = "original", hclust.method = "complete", addrect = NULL, p.mat = NULL,'
    ' sig.level = 0.05, insig = "pch", ...)'
)
def corrplot(
    corr: Value,
    method: Method,
    type: Literal["full", "lower", "upper"],
    col: Value | None,
    is_corr: bool,
    add: bool,
    diag: bool,
    order: Order,
    hclust_method: str,
    addrect: int | None,
    p_mat: Double | None,
    sig_level: list[float],
    insig: Literal["pch", "p-value", "blank", "n", "label_sig"],
    dots: Dots,
) -> Invisible:
    """Draw a correlation matrix. Blue is positive, red negative, and larger is stronger.

    Example:
        corrplot(cor(mtcars), order = "hclust", type = "upper")
    """
    matrix, look = _checked(corr, is_corr), Look.of(dots)
    if p_mat is not None and p_mat.dim != matrix.dim:
        raise RError("'p.mat' must be a matrix of the same size as 'corr'")
    if order != "original":
        ranks = _order(matrix, order, hclust_method)
        matrix = as_double(call("[", matrix, ranks, ranks, drop=False))
        p_mat = p_mat and as_double(call("[", p_mat, ranks, ranks, drop=False))
    down, across = _shown_cells(matrix, type, diag)
    x, y, values = across + 1.0, len(matrix.array) - down + 0.0, matrix.array[down, across]
    names = [_names(matrix, 1)[across], _names(matrix, 0)[down]]

    known = np.abs(values[np.isfinite(values)])
    limit = 1.0 if is_corr else float(known.max(initial=0)) or 1.0
    palette = as_character(col if col and len(col) else call("COL2"))
    axes = current_panel() if add else _grid(x, y, names, type, look)
    if not add and look.text("cl.pos") not in ("n", "FALSE"):
        _add_key(axes, palette, limit)
    draw_rectangles(axes, x - 0.5, y - 0.5, x + 0.5, y + 0.5, Look().but(border="gray85", xpd=True))
    p = np.zeros(len(x)) if p_mat is None else p_mat.array[down, across]
    drawn = np.isfinite(values) & ~((p > max(sig_level, default=1)) & (insig == "blank"))
    _draw_cells(axes, x[drawn], y[drawn], values[drawn], limit, method, palette, look)
    marks = [_mark(value, sig_level, insig) if p_mat else "" for value in p]
    draw_text(axes, x, y, np.where(np.isnan(values), "?", marks).tolist(), Look())
    if addrect is not None and order == "hclust":
        _box_clusters(axes, matrix, hclust_method, addrect)
    places = {"xName": Character(names[0]), "yName": Character(names[1])}
    table = make_frame({**places, "x": Double(x), "y": Double(y), "corr": Double(values)})
    return Invisible(
        List.named({"corr": matrix, "corrPos": table, "arg": List.named({"type": type})})
    )


def _checked(corr: Value, is_corr: bool) -> Double:
    if not (isinstance(corr, Numeric) and corr.dim or corr.inherits("data.frame")):
        raise RError("Need a matrix or data frame!")
    matrix = as_double(call("as.matrix", corr))
    if not len(matrix):
        raise RError("Need a matrix or data frame!", hint="This one is empty.")
    if is_corr and (np.abs(matrix.data) > 1 + 1e-9).any():
        raise RError(
            "The matrix is not in [-1, 1]!", hint="Plot the correlations: corrplot(cor(d))."
        )
    return matrix


def _shown_cells(matrix: Double, part: str, diagonal: bool) -> tuple[Array, Array]:
    """Their rows and their columns."""
    across, down = np.indices(matrix.array.T.shape).reshape(2, -1)
    shown = {"full": across >= 0, "lower": down >= across, "upper": down <= across}[part]
    shown &= diagonal | (across != down)
    return down[shown], across[shown]


def _names(matrix: Double, axis: int) -> Array:
    return as_character(matrix.axis_labels(axis) or call("seq_len", matrix.array.shape[axis])).data


def _tree(matrix: Double, linkage: str) -> Value:
    return call("hclust", call("as.dist", Double.from_array(1 - matrix.array)), linkage)


def _order(matrix: Double, order: Order, linkage: str) -> Value:
    if order == "hclust":
        return call("$", _tree(matrix, linkage), "order")
    if order == "alphabet":
        return call("order", Character(_names(matrix, 0)))
    # By the first eigenvector, or by the angle of the first two (Friendly, 2002).
    vectors = as_double(call("$", call("eigen", matrix), "vectors")).array.T
    first, second = vectors[0], vectors[min(1, len(vectors) - 1)]
    angles = np.arctan(second / first) + np.pi * (first <= 0)
    return call("order", Double(first if order == "FPC" else angles))


def _grid(x: Array, y: Array, names: list[Array], shape: str, look: Look) -> Axes:
    frame = Look().but(main=look.given.get("title") or look.get("main"), xaxs="i", yaxs="i", asp=1)
    axes = new_panel(frame, np.r_[x - 0.5, x + 0.5], np.r_[y - 0.5, y + 0.5])
    axes.spines[:].set_visible(False)
    axes.xaxis.set_ticks_position("bottom" if shape == "lower" else "top")
    axes.tick_params(length=0, labelcolor=look.colour("tl.col", "gray15"))
    labels = Look().but(las=2, cex_axis=look.get("tl.cex"))
    for direction, places, texts in (("x", x, names[0]), ("y", y, names[1])):
        at, first = np.unique(places if look.text("tl.pos") != "n" else [], return_index=True)
        if direction == "y" and shape == "upper":  # beside the diagonal, where each row starts
            beside = Look().but(pos=2, xpd=True, cex=0.92 * look.number("tl.cex", 1))
            draw_text(
                axes, x[first] - 0.5, at, texts[first].tolist(), beside.but(col=look.get("tl.col"))
            )
            axes.set_yticks([])
        else:
            name_ticks(axes, "x" if direction == "x" else "y", at, texts[first].tolist(), labels)
    return axes


def _add_key(axes: Axes, palette: Character, limit: float) -> None:
    key = axes.inset_axes((1.04, 0, 0.04, 1))
    key.imshow(
        colours(palette)[:, None], aspect="auto", origin="lower", extent=(0, 1, -limit, limit)
    )
    key.set_xticks([])
    key.yaxis.tick_right()
    key.tick_params(labelsize=0.85 * Look().font_size())


def _draw_cells(
    axes: Axes,
    x: Array,
    y: Array,
    values: Array,
    limit: float,
    method: Method,
    palette: Character,
    look: Look,
) -> None:
    strengths = np.clip(values / limit, -1, 1)
    shades = Character(palette.data[((strengths + 1) / 2 * (len(palette) - 1e-9)).astype(int)])
    if method != "number":
        outlines = [_outline(method, r) + (a, b) for a, b, r in zip(x, y, strengths, strict=True)]
        draw_polygons(axes, outlines, Look().but(col=shades, border=shades))
    if method == "number" or "addCoef.col" in look:
        percent = look.flag("addCoefasPercent", False)
        digits = int(look.number("number.digits", 0 if percent else 2))
        texts = [f"{value * (100 if percent else 1):z.{digits}f}" for value in values]
        size = min(look.number("number.cex", 1), 7.5 / np.ptp(axes.get_xlim()))
        draw_text(
            axes, x, y, texts, Look().but(col=look.given.get("addCoef.col", shades), cex=size)
        )


def _outline(method: Method, r: float) -> Array:
    """The symbol for one correlation, about the middle of a cell one unit wide."""
    turn = np.linspace(0, 2 * np.pi, 48)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    outlines: dict[str, Array] = {
        "circle": 0.45 * abs(r) ** 0.5 * np.c_[np.cos(turn), np.sin(turn)],
        "square": 0.45 * abs(r) ** 0.5 * square,
        "ellipse": 0.43 * np.cos(turn[:, None] + np.arccos(r) / 2 * np.array([1, -1])),
        "pie": 0.43 * np.vstack([np.c_[np.sin(turn * r), np.cos(turn * r)], (0, 0)]),
    }
    return outlines.get(method, 0.5 * square)


def _mark(p: float, levels: list[float], insig: str) -> str:
    if insig == "label_sig":
        return "*" * sum(p < level for level in levels)
    return {"pch": "✕", "p-value": f"{p:.2f}"}.get(insig, "") if p > max(levels, default=1) else ""


def _box_clusters(axes: Axes, matrix: Double, linkage: str, count: int) -> None:
    groups = numbers(call("cutree", _tree(matrix, linkage), count))
    edges = np.flatnonzero(np.diff(groups, prepend=0, append=0)) + 0.5
    tops = len(groups) + 1 - edges
    draw_rectangles(axes, edges[:-1], tops[1:], edges[1:], tops[:-1], Look().but(lwd=2.5, xpd=True))


@builtin('corrplot.mixed(corr, lower = "number", upper = "circle", ...)')
def mixed(corr: Value, lower: str, upper: str, dots: Dots) -> Invisible:
    """Draw a correlation matrix one way above the diagonal, and another way below."""
    look = Look.of(dots).without("diag")
    call("corrplot", corr, look.but(col="transparent", cl_pos="n").without("addCoef.col").dots())
    _add_key(current_panel(), as_character(call("COL2")), 1)
    call("corrplot", corr, upper, "upper", look.dots(), add=True)
    return Invisible(call("corrplot", corr, lower, "lower", look.dots(), add=True, diag=False))


@builtin('COL2(diverging = "RdBu", n = 200)')
def diverging_colours(diverging: str, n: int) -> Value:
    """Colours that run from one strong hue through white to another.

    Example:
        COL2("RdBu", 5)
    """
    stops = as_character(call(call("::", "RColorBrewer", "brewer.pal"), 11, diverging)).tolist()
    return call(call("colorRampPalette", Character([*stops[:5], "white", *stops[6:]])), n)


@builtin("cor.mtest(mat, ...)")
def test_correlations(mat: Value, dots: Dots) -> List:
    """The p-value and confidence limits of the correlation of each pair of columns."""
    matrix = as_double(call("as.matrix", mat))
    columns, names = matrix.array.T, matrix.axis_labels(1)
    results = np.array([0, 1, 1])[:, None, None] * np.eye(len(columns))
    for i, j in combinations(range(len(columns)), 2):
        test = call("cor.test", Double(columns[i]), Double(columns[j]), dots)
        figures = [*numbers(call("$", test, "p.value")), *numbers(call("$", test, "conf.int"))]
        results[:, i, j] = results[:, j, i] = [*figures, np.nan, np.nan][:3]
    return List.of(
        [Double.from_array(part, names, names) for part in results], ["p", "lowCI", "uppCI"]
    )
