"""`pam`: partitioning around medoids, from Kaufman and Rousseeuw (1990)."""

from __future__ import annotations

from typing import Literal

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
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    codes_of,
    make_factor,
    print_under,
    require_memory,
    session_stream,
    take_rows,
    write,
)
from rlike_clusters.dissimilarity import Dissimilarities, show_kept_dissimilarities
from rlike_clusters.inputs import by_first_appearance
from rlike_clusters.printing import cluster_labels, show_components
from rlike_clusters.silhouette import silhouette_info

R_PACKAGE = "cluster"

_ISOLATION = ["no", "L", "L*"]
_FACTS = ["size", "max_diss", "av_diss", "diameter", "separation"]
_NOISE = 16 * np.finfo(float).eps


@builtin(
    'pam(x, k, diss = inherits(x, "dist"), metric = c("euclidean", "manhattan"),'
    ' medoids = if (is.numeric(nstart)) "random", nstart = NA, stand = FALSE,'
    " cluster.only = FALSE, do.swap = TRUE, keep.diss = NULL, keep.data = !diss,"
    ' variant = "original", pamonce = FALSE, trace.lev = 0)'
)
def pam(
    x: Value,
    k: int,
    diss: bool,
    metric: Literal["euclidean", "manhattan"],
    medoids: Value | None,
    nstart: float,
    stand: bool,
    cluster_only: bool,
    do_swap: bool,
    keep_diss: bool | None,
    keep_data: bool,
    context: Context,
) -> Value:
    """Split rows into k clusters, each around its most central row, the medoid.

    x: numeric columns, or distances such as daisy() gives for mixed columns.
    Outliers sway it less than they do kmeans().

    Example:
        fit <- pam(scale(USArrests), k = 3)
        fit$medoids
        fit$silinfo$avg.width
    """
    given = Dissimilarities.of(x, diss, metric, stand)
    if not 1 <= k < given.size:
        raise RError(
            "Number of clusters 'k' must be in {1,2, .., n-1}; hence n >= 2",
            hint=f"You asked for {k} clusters of {given.size} rows.",
        )
    square = given.square()
    require_memory(nstart * k)
    starts = _starts(square, k, medoids, int(nstart) if nstart > 1 else 1)
    tries = [(start, _swap(square, start) if do_swap else np.sort(start)) for start in starts]
    start, chosen = min(tries, key=lambda pair: _cost(square, pair[1]))
    nearest = square[chosen].argmin(axis=0)
    nearest[chosen] = np.arange(k)
    own = by_first_appearance(nearest)
    chosen = chosen[np.argsort(own[chosen])]
    clustering = Integer(own + 1).with_names(given.labels)
    if cluster_only:
        return clustering
    facts, isolation = zip(*(_describe(square, own == own[m], m) for m in chosen), strict=True)
    keep_diss = not diss and given.is_small if keep_diss is None else keep_diss
    fields = {
        "medoids": _medoids(x, given, chosen),
        "id.med": Integer(chosen + 1),
        "clustering": clustering,
        "objective": Double.named({"build": _cost(square, start), "swap": _cost(square, chosen)}),
        "isolation": make_factor(np.array(isolation), _ISOLATION).with_names(cluster_labels(k)),
        "clusinfo": Double.from_array(np.array(facts), None, _FACTS),
        "silinfo": silhouette_info(given.value.data, own + 1, given.labels) if k > 1 else None,
        "diss": given.value if keep_diss else None,
        "call": context.matched_call(),
        **({"data": given.data} if keep_data and given.data else {}),
    }
    return List.named(fields).with_class("pam", "partition")


def _cost(square: Array, medoids: Array) -> float:
    return float(square[medoids].min(axis=0).mean())


def _starts(square: Array, k: int, medoids: Value | None, count: int) -> list[Array]:
    if medoids is None:
        return [_build(square, k)]
    if isinstance(medoids, Character) and medoids.tolist() == ["random"]:
        return [session_stream().sample(len(square), k) for _ in range(count)]
    rows = as_double(medoids).data - 1
    if len(rows) != k or len(np.intersect1d(rows, np.arange(len(square)))) != k:
        raise RError(
            f"'medoids' must be NULL or vector of {k} distinct indices in {{1,2, .., n}}, "
            f"n={len(square)}"
        )
    return [rows.astype(int)]


def _build(square: Array, k: int) -> Array:
    """Add the row that shortens the distances most, k times. The last wins a tie."""
    nearest = np.full(len(square), 1.1 * square.max() + 1)
    chosen: list[int] = []
    for _ in range(k):
        totals = np.zeros(len(square))
        for distances, gap in zip(square, nearest, strict=True):
            totals += np.maximum(gap - distances, 0)
        totals[chosen] = -1
        chosen.append(len(square) - 1 - int(totals[::-1].argmax()))
        nearest = np.minimum(nearest, square[chosen[-1]])
    return np.array(chosen)


def _swap(square: Array, medoids: Array) -> Array:
    """Make the best exchange of a medoid for another row, until none helps."""
    while True:
        medoids = np.sort(medoids)
        totals, cost = _swap_costs(square, medoids)
        totals[medoids] = np.inf
        row, place = divmod(int(totals.argmin()), len(medoids))
        if totals[row, place] >= -_NOISE * cost:
            return medoids
        medoids[place] = row


def _swap_costs(square: Array, medoids: Array) -> tuple[Array, float]:
    """What putting each row in each medoid's place adds to the total distance, and that total.

    The sums run in row order, since their last bit decides ties.
    """
    to_medoids = square[medoids]
    ranked = np.sort(np.vstack([to_medoids, np.full(len(square), np.inf)]), axis=0)
    nearest, second = ranked[0], ranked[1]
    without_each = np.where(to_medoids == nearest, second, nearest)
    totals = np.zeros(to_medoids.shape)
    for distances, others, gap in zip(square, without_each.T[:, :, None], nearest, strict=True):
        totals += np.minimum(distances, others) - gap
    return totals.T, float(nearest.sum())


def _describe(square: Array, inside: Array, medoid: int) -> tuple[list[float], int]:
    """A cluster's row of `clusinfo`, and how isolated it is."""
    farthest = square[np.ix_(inside, inside)].max(axis=1)
    outside = square[np.ix_(inside, ~inside)].min(axis=1, initial=np.inf)
    diameter, separation, spokes = farthest.max(), outside.min(), square[medoid, inside]
    facts = [len(spokes), spokes.max(), spokes.mean(), diameter, 0 if inside.all() else separation]
    if len(spokes) == 1 or inside.all():
        return facts, 0
    return facts, 2 if diameter < separation else int((farthest < outside).all())


def _medoids(x: Value, given: Dissimilarities, chosen: Array) -> Value:
    if given.data is not None:
        return take_rows(as_double(call("data.matrix", x)), chosen)
    return Character(given.labels.data[chosen]) if given.labels else Integer(chosen + 1)


def _show_partition(x: List, dots: Dots) -> None:
    medoids = call("cbind", Dots([x.field("id.med", Vector)], ("ID",)), x.get("medoids"))
    print_under("Medoids:\n", medoids, dots)
    print_under("Clustering vector:\n", x.get("clustering"), dots)
    print_under("Objective function:\n", x.get("objective"), dots)


@builtin("print.pam(x, ...)")
def print_pam(x: List, dots: Dots) -> Invisible:
    """Show the medoids and each row's cluster."""
    _show_partition(x, dots)
    show_components(x, dots)
    return Invisible(x)


@builtin("summary.pam(object, ...)")
def summarise(object_: List) -> Value:
    """The medoids, with each cluster's spread and silhouette."""
    return object_.with_class("summary.pam")


@builtin("print.summary.pam(x, ...)")
def print_summary(x: List, dots: Dots) -> Invisible:
    """Show the medoids, with each cluster's spread and silhouette."""
    _show_partition(x, dots)
    print_under("\nNumerical information per cluster:\n", x.get("clusinfo"), dots)
    write("\nIsolated clusters:\n")
    codes = codes_of(x.field("isolation", Vector))
    for code, name in enumerate(_ISOLATION[1:], 1):
        clusters = Character(cluster_labels(len(codes)).data[codes == code])
        print_under(f" {name}-clusters: ", clusters, dots, quote=False)
    widths = x.get("silinfo") or NULL
    if isinstance(widths, List):
        print_under("\nSilhouette plot information:\n", widths.get("widths"), dots)
        print_under("Average silhouette width per cluster:\n", widths.get("clus.avg.widths"), dots)
        print_under("Average silhouette width of total data set:\n", widths.get("avg.width"), dots)
    show_kept_dissimilarities(x, dots)
    show_components(x, dots)
    return Invisible(x)
