"""Silhouettes (Rousseeuw, 1987): how much nearer a row is to its own cluster than to the next."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    box,
    builtin,
    call,
    deparse_line,
    dist_size,
    is_text,
    print_under,
    write,
)
from rlike_clusters.inputs import columns_of_triangle, numbers

R_PACKAGE = "cluster"

_COLUMNS = ["cluster", "neighbor", "sil_width"]


def silhouette_widths(distances: Array, clusters: Array) -> Array:
    """From a lower triangle: each row's cluster, its neighbouring cluster, and its width."""
    names, own, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    size = len(own)
    totals = np.zeros((len(names), size))
    for row, later in columns_of_triangle(distances, size):
        totals[own[row], row + 1 :] += later
        np.add.at(totals[:, row], own[row + 1 :], later)  # in order, so equal rows tie exactly
    rows = np.arange(size)
    within = totals[own, rows] / np.maximum(sizes[own] - 1, 1)
    means = totals / sizes[:, None]
    means[own, rows] = np.inf
    between = means.min(axis=0)
    is_zero = (sizes[own] == 1) | (between == within)
    widths = np.where(is_zero, 0, (between - within) / np.maximum(within, between))
    return np.column_stack([clusters, names[means.argmin(axis=0)], widths])


def plotting_order(widths: Array) -> Array:
    """By cluster, and then from the widest down."""
    return np.lexsort((-widths[:, 2], widths[:, 0]))


def _in_order(widths: Array, labels: Character | None) -> Double:
    order = plotting_order(widths)
    names = Character(labels.data[order]) if labels else as_character(Integer(order + 1))
    return Double.from_array(widths[order], names, _COLUMNS)


def cluster_averages(widths: Array) -> Array:
    return np.array([widths[widths[:, 0] == name, 2].mean() for name in np.unique(widths[:, 0])])


def silhouette_info(distances: Array, clusters: Array, labels: Character | None) -> List:
    """The `silinfo` component of a clustering."""
    widths = silhouette_widths(distances, clusters)
    return List.named(
        {
            "widths": _in_order(widths, labels),
            "clus.avg.widths": Double(cluster_averages(widths)),
            "avg.width": float(widths[:, 2].mean()),
        }
    )


@builtin("silhouette(x, dist, dmatrix, ...)", generic=True)
def silhouette(x: Value, dist: Value | None, dmatrix: Value | None, context: Context) -> Value:
    """How well each row fits its cluster, from -1 (misplaced) to 1 (well inside).

    x: each row's cluster number, or the result of pam().
    dist: the distances between the rows.

    Example:
        d <- dist(scale(USArrests))
        summary(silhouette(cutree(hclust(d), k = 3), d))
    """
    if isinstance(x, List):
        if x.get("clustering") is None:
            hint = "Pass the cluster numbers, such as km$cluster or cutree(hc, k = 3)."
            raise RError("non-numeric argument to mathematical function", hint=hint)
        x = x.field("clustering", Vector)
    clusters = as_double(x).data
    if is_text(x) or (clusters != clusters.round()).any():
        raise RError("'x' must only have integer codes", hint="Try as.integer(factor(x)).")
    if not 1 < len(np.unique(clusters)) < len(clusters):
        return Logical.all_na(1)
    given = dist or dmatrix
    if given is None:
        raise RError(
            "Need either a dissimilarity 'dist' or diss.matrix 'dmatrix'",
            hint="Add the distances between the rows: silhouette(clusters, dist(x)).",
        )
    is_square = isinstance(given, Vector) and given.dim == (len(clusters),) * 2
    given = call("as.dist", given) if is_square else given
    if not given.inherits("dist") or dist_size(given) != len(clusters):
        raise RError(
            "clustering 'x' and dissimilarity 'dist' are incompatible",
            hint=f"Give dist() of the same {len(clusters)} rows that were clustered.",
        )
    if as_double(given).has_na():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)", hint="Some distances are NA.")
    widths = Double.from_array(silhouette_widths(as_double(given).data, clusters), None, _COLUMNS)
    return _boxed(widths, False, context.matched_call("silhouette.default"))


def _boxed(widths: Vector, ordered: bool, code: Value | None) -> Value:
    return (
        widths.with_attr("Ordered", box(ordered)).with_attr("call", code).with_class("silhouette")
    )


@builtin("silhouette.partition(x, ...)")
def partition_silhouette(x: List) -> Value:
    """The silhouette that pam() worked out."""
    found = x.get("silinfo")
    if not isinstance(found, List):
        raise RError("invalid partition object", hint="A silhouette needs at least two clusters.")
    return _boxed(found.field("widths", Vector), True, x.get("call"))


@builtin("sortSilhouette(object, ...)")
def sort_silhouette(object_: Double) -> Value:
    """A silhouette by cluster, and then from the widest row down.

    Example:
        widths <- silhouette(pam(scale(USArrests), 2))
        head(sortSilhouette(widths), 3)
    """
    ordered = _in_order(widths_of(object_), object_.axis_labels(0))
    order = Integer(plotting_order(object_.array) + 1)
    facts = {**object_.keeping("call", "class"), "iOrd": order, "Ordered": box(True)}
    return ordered.with_attrs({**ordered.attrs, **facts})


def widths_of(x: Double) -> Array:
    if x.array.shape[1:] != (3,):
        raise RError("invalid 'silhouette' object")
    return x.array


@builtin("summary.silhouette(object, FUN = mean, ...)")
def summarise(object_: Double, fun: Value) -> Value:
    """The average silhouette width, overall and by cluster."""
    widths = widths_of(object_)
    clusters, each = Double(widths[:, 0]), Double(widths[:, 2])
    fields = {
        "si.summary": call("summary", each),
        "clus.avg.widths": call("tapply", each, clusters, fun),
        "clus.sizes": call("table", cl=clusters),
        "avg.width": call(fun, each),
        **{name: object_.attr(name) for name in ("call", "codes", "Ordered")},
    }
    return List.named(fields).with_class("summary.silhouette")


@builtin("print.summary.silhouette(x, ...)")
def print_summary(x: List, dots: Dots) -> Invisible:
    """Show the average silhouette widths."""
    sizes, code = numbers(x, "clus.sizes").astype(int), x.get("call") or NULL
    source = "" if code is NULL else f"from {deparse_line(code)} "
    write(f"Silhouette of {sizes.sum()} units in {len(sizes)} clusters {source}:\n")
    averages = Double(numbers(x, "clus.avg.widths")).with_names([str(size) for size in sizes])
    print_under(" Cluster sizes and average silhouette widths:\n", averages, dots)
    print_under("Individual silhouette widths:\n", x.get("si.summary"), dots)
    return Invisible(x)
