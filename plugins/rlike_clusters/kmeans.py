"""`kmeans`: its starts, its result and its methods."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Table,
    Value,
    Vector,
    builtin,
    print_under,
    require_memory,
    session_stream,
    take_rows,
    warn,
    with_progress,
    write,
)
from rlike.plugin.kernels import Loop, in_parallel
from rlike_clusters.inputs import distinct_rows, finite_table, numbers
from rlike_clusters.printing import cluster_labels, show_components
from rlike_clusters.transfers import QUICK_SWEEPS, Fault, Solution, hartigan_wong, lloyd, macqueen

Algorithm = Callable[[Array, Array, int], Solution]

_ALGORITHMS = {"Hartigan-Wong": hartigan_wong, "Lloyd": lloyd, "Forgy": lloyd, "MacQueen": macqueen}
_EMPTY = "empty cluster: try a better set of initial centers"
_TYPICAL_SWEEPS = 6


class KMeans(List):
    """A result that remembers its rows, for `explain` and `quiz`. R's has no component for them."""

    __slots__ = ("table",)

    table: Table


@builtin(
    "kmeans(x, centers, iter.max = 10L, nstart = 1L,"
    ' algorithm = c("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"), trace = FALSE)',
    ignore=["trace"],
)
def kmeans(
    x: Value,
    centers: Value | None,
    iter_max: int,
    nstart: int,
    algorithm: Literal["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"],
) -> Value:
    """Split rows into k clusters, each as close as can be to its own mean.

    x: numeric columns. Use scale() first if their units differ.
    centers: the number of clusters, or a row of starting values for each.
    nstart: how many random starts to try. The best is kept; 25 is usual.
    iter.max: the most rounds of improvement for each start.

    Example:
        set.seed(1)
        km <- kmeans(scale(USArrests), centers = 4, nstart = 25)
        km$size
        aggregate(USArrests, list(cluster = km$cluster), mean)
    """
    if centers is None:
        raise RError("'centers' must be a number or a matrix", hint="Say how many: centers = 3.")
    table = finite_table(x, "NA/NaN/Inf in foreign function call (arg 1)")
    data = np.ascontiguousarray(table.data)
    given = finite_table(centers, "invalid 'centers' argument").data
    starts = [_given_start(data, given)] if given.size != 1 else _starts(data, given.item(), nstart)
    k = len(starts[0])
    if iter_max < 1:
        raise RError("'iter.max' must be positive")
    method = macqueen if k == 1 else _ALGORITHMS[algorithm]
    if k < 1 or method is hartigan_wong and k == len(data):
        raise RError(
            "number of cluster centres must lie between 1 and nrow(x)",
            hint=f"You asked for {k} clusters of {len(data)} rows.",
        )
    Loop.expect(_TYPICAL_SWEEPS * data.size * k * len(starts))
    tries = in_parallel(lambda start: method(data, start, iter_max), starts, data.size)
    solutions = (_checked(one, iter_max) for one in with_progress(tries, len(starts), "starts"))
    return _result(table, min(solutions, key=lambda s: math.fsum(s.within)), method)


def _starts(data: Array, count: float, nstart: int) -> list[Array]:
    """R draws one start from all the rows, but several from the distinct rows."""
    stream, k = session_stream(), int(count)
    if k < 0:
        raise RError("invalid 'size' argument", hint="The number of clusters must be positive.")
    if nstart < 2:
        if k > len(data):
            raise RError(
                "cannot take a sample larger than the population when 'replace = FALSE'",
                hint=f"You asked for {k} clusters, but there are only {len(data)} rows.",
            )
        start = data[stream.sample(len(data), k)]
        if len(distinct_rows(start)) == k:
            return [start]
    distinct = distinct_rows(data)
    if k > len(distinct):
        raise RError(
            "more cluster centers than distinct data points.",
            hint=f"You asked for {k} clusters, but only {len(distinct)} rows are different.",
        )
    require_memory(nstart * max(k, 1) * data.shape[1])
    return [distinct[stream.sample(len(distinct), k)] for _ in range(max(nstart, 1))]


def _given_start(data: Array, start: Array) -> Array:
    if len(distinct_rows(start)) < len(start):
        hint = "The data come first, and then the number of clusters: kmeans(x, 3)."
        raise RError("initial centers are not distinct", hint=hint)
    if len(start) > len(data):
        raise RError("more cluster centers than data points")
    if start.shape[1] != data.shape[1]:
        raise RError(
            "must have same number of columns in 'x' and 'centers'",
            hint=f"Give one number of clusters, or starting rows with {data.shape[1]} columns.",
        )
    return np.ascontiguousarray(start)


def _checked(solution: Solution, limit: int) -> Solution:
    if solution.fault is Fault.EMPTY_CLUSTER:
        raise RError(
            _EMPTY, hint="A starting centre is nearest to no row. Is it on the data's scale?"
        )
    if solution.fault is Fault.QUICK_STEPS:
        most = QUICK_SWEEPS * len(solution.cluster)
        warn(f"Quick-TRANSfer stage steps exceeded maximum (= {most})")
    if np.isnan(solution.centres).any():
        warn(_EMPTY)
    if solution.fault is Fault.ITERATIONS:
        warn(f"did not converge in {limit} iteration{'s' * (limit > 1)}")
    return solution


def _result(table: Table, best: Solution, method: Algorithm) -> Value:
    k, within = len(best.centres), math.fsum(best.within)
    total = float(np.square(table.data - table.data.mean(axis=0)).sum()) if k > 1 else within
    fields = List.named(
        {
            "cluster": Integer(best.cluster + 1).with_names(table.rows),
            "centers": Double.from_array(best.centres, cluster_labels(k), table.columns),
            "totss": total,
            "withinss": Double(best.within),
            "tot.withinss": within,
            "betweenss": total - within,
            "size": Integer(np.bincount(best.cluster, minlength=k)),
            "iter": best.iterations,
            "ifault": int(best.fault) if best.fault or method is hartigan_wong else None,
        }
    ).with_class("kmeans")
    result = KMeans(fields.data, fields.attrs)
    result.table = table
    return result


@builtin("print.kmeans(x, ...)")
def print_kmeans(x: List, dots: Dots) -> Invisible:
    """Show the clusters' sizes, means and members."""
    sizes = [str(int(size)) for size in numbers(x, "size")]
    write(f"K-means clustering with {len(sizes)} clusters of sizes {', '.join(sizes)}\n")
    print_under("\nCluster means:\n", x.get("centers"), dots)
    print_under("\nClustering vector:\n", x.get("cluster"), dots)
    print_under("\nWithin cluster sum of squares by cluster:\n", x.get("withinss"), dots)
    share = (numbers(x, "betweenss") / numbers(x, "totss")).item()
    write(f" (between_SS / total_SS = {100 * share:5.1f} %)\n".replace("nan", "NaN"))
    show_components(x, dots, "\nAvailable components:\n\n")
    if (x.get("ifault") or NULL) is not NULL and numbers(x, "ifault")[0] == Fault.ITERATIONS:
        write("Warning: did *not* converge in specified number of iterations\n")
    return Invisible(x)


@builtin('fitted.kmeans(object, method = c("centers", "classes"), ...)')
def fitted_kmeans(object_: List, method: Literal["centers", "classes"]) -> Value:
    """Each row's cluster centre, or its cluster."""
    if method == "classes":
        return object_.field("cluster", Vector)
    return take_rows(object_.field("centers", Vector), numbers(object_, "cluster").astype(int) - 1)
