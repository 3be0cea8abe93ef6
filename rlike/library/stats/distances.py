"""Distances between rows. A `dist` holds the lower triangle, column by column."""

from __future__ import annotations

import math

import numpy as np

from rlike.display import format_numbers
from rlike.library.stats.samples import Table, is_numeric, table_of, why_not_numeric
from rlike.runtime import Context, Dots, Invisible, builtin, call, note, write
from rlike.values import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    List,
    Mask,
    RError,
    Value,
    as_character,
    as_double,
    as_logical,
    box,
    is_frame,
    warn,
)
from rlike.values.memory import require_memory
from rlike.values.vectors import Numerals

_METRICS = {
    "euclidean": "euclidean",
    "maximum": "chebyshev",
    "manhattan": "cityblock",
    "canberra": None,
    "binary": None,
    "minkowski": "minkowski",
}
"""Each method, with scipy's name for it where scipy's definition is the same."""
_WORTH_SCIPY = 2e7
_CACHED_TERMS = 30_000
_MOST_ROWS = 65536
"""The distances between more rows than this take over 16 GB, and R cannot cluster them."""


def make_dist(distances: Array, size: int, labels: Character | None, **attrs: Value) -> Double:
    """An object of class "dist", from distances in the order of scipy's `pdist`."""
    flags = {"Diag": box(False), "Upper": box(False)}
    named = {"Labels": labels} if labels else {}
    return Double(distances, {"Size": box(size), **named, **flags, **attrs}).with_class("dist")


def dist_size(x: Value) -> int:
    """The number of objects that a `dist` compares."""
    sizes = as_double(x.attr("Size") or NULL).data
    if len(sizes) != 1 or sizes[0] * (sizes[0] - 1) / 2 != len(x):
        raise RError("invalid dissimilarities", hint="Make them with dist() or as.dist().")
    return int(sizes[0])


def require_room(size: int, copies: int = 1) -> None:
    """Refuse to hold so many sets of distances between `size` rows as would exhaust the memory."""
    hint = f"{size} rows have too many pairs. Take a sample of them, or use kmeans()."
    require_memory(copies * size * (size - 1) / 2, hint=hint)
    if size > _MOST_ROWS:
        raise RError(f"size cannot be NA nor exceed {_MOST_ROWS}", hint=hint)


def square_form(x: Value) -> Array:
    """A `dist` as a full symmetric matrix."""
    size, data = dist_size(x), as_double(x).data
    square = np.zeros((size, size), order="F")
    upper = ~np.tri(size, dtype=bool)
    square[upper] = square.T[upper] = data
    return square


@builtin('dist(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2)')
def dist(x: Value, method: str, diag: bool, upper: bool, p: float, context: Context) -> Value:
    """The distance between each pair of rows. Scale the columns first if their units differ."""
    method = _method(method)
    if method == "minkowski" and not 0 < p < math.inf:
        raise RError("distance(): invalid p")
    table = _observations(x)
    size = len(table.data)
    require_room(size)
    attrs = {"Diag": box(diag), "Upper": box(upper), "method": box(method)}
    if method == "minkowski":
        attrs["p"] = box(p)
    distances = row_distances(table.data, method, p)
    return make_dist(distances, size, table.rows, **attrs, call=context.matched_call())


def _method(given: str) -> str:
    fits = [name for name in _METRICS if name.startswith(given.replace("euclidian", "euclidean"))]
    if len(fits) != 1:
        raise RError("invalid distance method", hint=f"The methods are {', '.join(_METRICS)}.")
    return fits[0]


def _observations(x: Value) -> Table:
    if isinstance(x, List) and is_frame(x) and not all(map(is_numeric, x.data)):
        note(f"dist() treats text as missing and inflates the distances. {why_not_numeric(x)}")
        x = call("as.matrix", x)
    return table_of(as_double(x) if isinstance(x, Character) else x, "'x' must be numeric")


def row_distances(data: Array, method: str = "euclidean", p: float = 2) -> Array:
    """What `dist` computes, for the rows of a matrix."""
    rows, columns = data.shape
    work, metric = rows * rows * columns / 2, _METRICS[method]
    if metric and work > _WORTH_SCIPY and np.isfinite(data).all():
        from scipy.spatial.distance import pdist

        settings = {"p": p} if metric == "minkowski" else {}
        return np.asarray(pdist(np.ascontiguousarray(data), metric, **settings))
    by_column = np.ascontiguousarray(data.T)
    distances = np.empty(rows * (rows - 1) // 2)
    start, height = 0, max(_CACHED_TERMS // (data.size + 1), 1)
    for first in range(0, rows - 1, height):
        some, later = by_column[:, first : first + height, None], by_column[:, None, first + 1 :]
        table = _between(some, later, method, p)
        found = table[~np.tri(len(table), len(table.T), k=-1, dtype=bool)]
        distances[start : start + len(found)] = found
        start += len(found)
    return distances


def _between(one: Array, others: Array, method: str, p: float) -> Array:
    """The first axis runs over the variables. Missing terms are made up for pro rata."""
    terms = np.abs(others - one)
    if method == "canberra":
        terms /= np.abs(others) + np.abs(one)
    unknown = np.isnan(terms)
    counts = len(terms)
    if unknown.any():
        counts, terms[unknown] = len(terms) - unknown.sum(axis=0), 0
    if method == "binary":
        found = _share_unmatched(one != 0, others != 0, ~unknown)
    elif method == "maximum":
        found = terms.max(axis=0, initial=0)
    else:
        power = {"euclidean": 2, "minkowski": p}.get(method, 1)
        found = ((terms**power).sum(axis=0) / np.divide(counts, len(terms))) ** (1 / power)
    return np.where(counts == 0, NA_REAL, found)


def _share_unmatched(one: Mask, others: Mask, known: Mask) -> Array:
    either = ((one | others) & known).sum(axis=0)
    return np.asarray(((one ^ others) & known).sum(axis=0) / np.maximum(either, 1))


@builtin("as.dist(m, diag = FALSE, upper = FALSE)", generic=True)
def as_dist(m: Value, diag: bool, upper: bool, context: Context) -> Value:
    """Treat the lower triangle of a square matrix as distances."""
    flags = {"Diag": box(diag), "Upper": box(upper)}
    if m.inherits("dist"):
        given = {k: v for k, v in flags.items() if context.supplied(k.lower()) or k not in m.attrs}
        return m.with_attrs({**m.attrs, **given})
    table = table_of(m, "'m' must be numeric")
    rows, columns = table.data.shape
    if rows != columns:
        warn("non-square matrix")
    labels = table.rows or table.columns
    attrs = {
        **({"Labels": labels} if labels else {}),
        "Size": box(rows),
        "call": context.matched_call("as.dist.default"),
        "class": box("dist"),
    }
    return Double(table.data.T[~np.tri(columns, rows, dtype=bool)], {**attrs, **flags})


def _labels(x: Value) -> Character:
    found = x.attr("Labels")
    return as_character(found) if found else Numerals(np.arange(1, dist_size(x) + 1))


@builtin("as.matrix.dist(x, ...)")
def dist_as_matrix(x: Value) -> Value:
    """Distances as a full square matrix."""
    return Double.from_array(square_form(x)).with_dimnames(_labels(x), _labels(x))


@builtin("format.dist(x, ...)")
def format_dist(x: Double, dots: Dots) -> Value:
    """Distances as text."""
    return call("format", x.bare(), dots)


@builtin("labels.dist(object, ...)")
def dist_labels(object_: Value) -> Value | None:
    """The names of the objects that the distances compare."""
    return object_.attr("Labels")


@builtin(
    'print.dist(x, diag = NULL, upper = NULL, digits = NULL, justify = "none", right = TRUE, ...)',
    ignore=["justify"],
)
def print_dist(
    x: Double, diag: bool | None, upper: bool | None, digits: int | None, right: bool, dots: Dots
) -> Invisible:
    """Show distances as a triangle."""
    if len(x) == 0:
        write("dist(0)\n")
        return Invisible(x)
    diag, upper = _flag(x, "Diag", diag), _flag(x, "Upper", upper)
    size, labels = dist_size(x), _labels(x).tolist()
    *texts, zero = format_numbers(np.append(x.data, 0), digits)
    grid = np.full((size, size), "", object)
    above = ~np.tri(size, dtype=bool)
    grid.T[above] = np.array(texts, object)
    if upper:
        grid[above] = grid.T[above]
    if diag:
        np.fill_diagonal(grid, zero)
    rows, columns = (slice(None),) * 2 if diag or upper else (slice(1, None), slice(-1))
    shown = Character.from_array(grid[rows, columns], labels[rows], labels[columns])
    call("print.default", shown, dots, quote=False, right=right)
    return Invisible(x)


def _flag(x: Value, name: str, given: bool | None) -> bool:
    return bool(as_logical(x.attr(name) or NULL).is_true().any()) if given is None else given


@builtin("cmdscale(d, k = 2, eig = FALSE, add = FALSE, x.ret = FALSE, list. = eig || x.ret)")
def cmdscale(d: Value, k: int, eig: bool, x_ret: bool, list_: bool) -> Value:
    """Classical scaling: points in k dimensions whose distances are as near as can be to d."""
    if d.inherits("dist"):
        distances, labels = square_form(d), d.attr("Labels") and _labels(d)
    else:
        distances, labels, *_ = table_of(d, "'d' must be numeric")
    if np.isnan(distances).any():
        raise RError("NA values not allowed in 'd'")
    if distances.shape[0] != distances.shape[1]:
        raise RError("distances must be result of 'dist' or a square matrix")
    if not 1 <= k < len(distances):
        raise RError("'k' must be in {1, 2, ..  n - 1}")
    centred = distances**2 - (distances**2).mean(axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    spectrum = call("eigen", Double.from_array(-centred / 2), symmetric=True)
    assert isinstance(spectrum, List)
    values, vectors = spectrum.field("values", Double).data, spectrum.field("vectors", Double).array
    kept = int((values[:k] > 0).sum())
    if kept < k:
        warn(f"only {kept} of the first {k} eigenvalues are > 0")
    points = Double.from_array(vectors[:, :kept] * np.sqrt(values[:kept]))
    points = points.with_attr("dimnames", List([labels or NULL, NULL]))
    if not list_:
        return points
    fit = values[:kept].sum() / np.array([np.abs(values).sum(), values.clip(0).sum()])
    return List.named(
        {
            "points": points,
            "eig": Double(values) if eig else NULL,
            "x": Double.from_array(centred) if x_ret else NULL,
            "ac": 0.0,
            "GOF": Double(fit),
        }
    )
