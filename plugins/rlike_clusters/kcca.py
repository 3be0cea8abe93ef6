"""flexclust's `kcca`: k-centroids clustering (Leisch, 2006), here for means and medians.

Its objects are S4 in R. Here their slots are attributes, which `@` reads.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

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
    Table,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    box,
    builtin,
    call,
    make_frame,
    number,
    print_under,
    session_stream,
    warn,
    write,
)
from rlike_clusters.inputs import (
    as_matrix,
    by_first_appearance,
    distinct_rows,
    finite_table,
    matching_columns,
    numbers,
    with_factor_codes,
)
from rlike_clusters.printing import cluster_labels

R_PACKAGE = "flexclust"

_NOT_FINITE = "missing value where TRUE/FALSE needed"


class Family(NamedTuple):
    name: str
    norm: int
    centre: Callable[..., Array]

    def distances(self, x: Array, centres: Array) -> Array:
        return np.column_stack([np.linalg.norm(x - c, self.norm, axis=1) for c in centres])

    def centres(self, x: Array, own: Array) -> Array:
        """Those of the clusters that have any rows."""
        return np.array([self.centre(x[own == cluster], axis=0) for cluster in np.unique(own)])


_FAMILIES = {f.name: f for f in (Family("kmeans", 2, np.mean), Family("kmedians", 1, np.median))}


def slot(x: Value, name: str) -> Vector:
    found = x.attr(name)
    if not isinstance(found, Vector):
        raise RError(f'no slot of name "{name}" for this object', hint="Pass a result of kcca().")
    return found


def _with_slots(slots: Mapping[str, object], *classes: str) -> List:
    return List([], {name: box(value) for name, value in slots.items()}).with_class(*classes)


def family_of(x: Value) -> Family:
    name = " ".join(as_character(x if isinstance(x, Character) else slot(x, "name")).spelled())
    if name not in _FAMILIES:
        raise Unsupported(f'rlike has the families "kmeans" and "kmedians", but not "{name}".')
    return _FAMILIES[name]


@builtin(
    "kccaFamily(which = NULL, dist = NULL, cent = NULL, name = which, preproc = NULL,"
    ' genDist = NULL, trim = 0, groupFun = "minSumClusters")'
)
def kcca_family(which: str) -> Value:
    """Choose "kmeans" or "kmedians" for kcca()."""
    return _with_slots({"name": family_of(box(which)).name}, "kccaFamily")


@builtin("print.kccaFamily(x, ...)")
def print_family(x: Value) -> Invisible:
    """Name a family."""
    write(f"kcca family ‘{family_of(x).name}’\n")
    return Invisible(x)


@builtin(
    'kcca(x, k, family = kccaFamily("kmeans"), weights = NULL, group = NULL, control = NULL,'
    " simple = FALSE, save.data = FALSE)",
    ignore=["save.data"],
)
def kcca(
    x: Value, k: Value, family: Value, control: List | None, simple: bool, context: Context
) -> Value:
    """K-medians or k-means clustering.

    k: the number of clusters, or a row of starting values for each.
    family: kccaFamily("kmedians") uses medians and Manhattan distance, so outliers count less.

    Example:
        set.seed(1)
        fit <- kcca(scale(USArrests), k = 3, family = kccaFamily("kmedians"))
        parameters(fit)
        table(clusters(fit))
    """
    table, kind = finite_table(with_factor_codes(x), _NOT_FINITE), family_of(family)
    centres, own = _start(table, k, kind), np.full(len(table.data), -1)
    iteration, converged, limit = 0, False, _iteration_limit(control)
    while iteration < limit and not converged:
        before, own = own, kind.distances(table.data, centres).argmin(axis=1)
        centres = kind.centres(table.data, own)
        iteration, converged = iteration + 1, np.array_equal(before, own)
    facts = {"iter": iteration, "converged": converged, "call": context.matched_call()}
    return _result(table, kind, Double.from_array(centres, None, table.columns), facts, simple)


def _iteration_limit(control: List | None) -> float:
    limit = 200.0
    for name, value in control.items() if control else []:
        if name and "iter.max".startswith(name):
            limit = number(value)
        elif not name or not "verbose".startswith(name):
            raise Unsupported(f"rlike's kcca() has no control setting '{name}'.")
    return limit


def _start(table: Table, k: Value, family: Family) -> Array:
    given = finite_table(k, "invalid 'k'")
    if not given.is_vector:
        return matching_columns(k, None, table.data.shape[1], _NOT_FINITE).data
    if len(given.data) == len(table.data) > 1:
        return family.centres(table.data, given.data[:, 0])
    if len(given.data) != 1 or given.data.item() < 2:
        raise RError("number of clusters must be at least 2")
    distinct, count = distinct_rows(table.data), int(given.data.item())
    if count > len(distinct):
        raise RError("k larger than number of distinct complete data points in x")
    return distinct[session_stream().sample(len(distinct), count)]


def _result(
    table: Table, family: Family, centres: Double, facts: Mapping[str, object], simple: bool
) -> Value:
    x, k = table.data, len(centres.array)
    distances = family.distances(x, centres.array)
    ranked = np.argsort(distances, axis=1, kind="stable")[:, [0, min(1, k - 1)]]
    nearest, (own, second) = np.take_along_axis(distances, ranked, axis=1), ranked.T
    sizes, middle = np.bincount(own, minlength=k), family.centre(x, axis=0)
    info = {"size": Integer(sizes), "av_dist": Double(np.bincount(own, nearest[:, 0], k) / sizes)}
    if not simple:
        session_stream().uniform(distances.size)  # R uses up as many, to break ties
        info["max_dist"] = Double([nearest[own == c, 0].max(initial=0) for c in range(k)])
        info["separation"] = Double([nearest[own == c, 1].min(initial=np.inf) for c in range(k)])
    slots = {
        "centers": centres,
        "family": kcca_family(family.name),
        "k": k,
        "cluster": Integer(own + 1).with_names(table.rows),
        "second": Integer(second + 1),
        "cldist": Double.from_array(nearest),
        "clusinfo": make_frame(info),
        "xcent": Double(middle).with_names(table.columns),
        "totaldist": float(family.distances(x, middle[None]).sum()),
        "data": as_matrix(table),
    }
    return _with_slots({**slots, **facts}, "kccasimple" if simple else "kcca")


@builtin("as.kcca(object, data = NULL, k = NULL, save.data = FALSE, ...)", ignore=["save.data"])
def as_kcca(object_: List, data: Value | None, k: int | None, context: Context) -> Value:
    """Convert a result of kmeans(), pam() or hclust(), so that predict() can place new rows.

    Example:
        z <- scale(USArrests)
        fit <- as.kcca(kmeans(z, z[1:3, ]), z)
        predict(fit, z[4:6, ])
    """
    data = data or object_.get("data")
    if data is None:
        raise RError('argument "data" is missing, with no default', hint="Add the clustered rows.")
    table, family = finite_table(data, _NOT_FINITE), _FAMILIES["kmeans"]
    if object_.inherits("hclust"):
        own = as_double(call("cutree", object_, k)).data
        if len(own) != len(table.data):
            raise RError(f"'data' must have the {len(own)} rows that were clustered")
        order = numbers(object_, "order").astype(int) - 1
        own = (by_first_appearance(own[order]) + 1)[np.argsort(order)]
        centres = Double.from_array(family.centres(table.data, own), None, table.columns)
    else:
        is_pam = object_.inherits("pam")
        own = numbers(object_, "clustering" if is_pam else "cluster")
        centres = object_.field("medoids" if is_pam else "centers", Double)
        table = _like_centres(data, centres)
        if is_pam and (object_.get("diss") or NULL).attr("Metric") is not None:
            metric = as_character(slot(object_.field("diss", Vector), "Metric")).data[0]
            family = _FAMILIES["kmedians" if metric == "manhattan" else "kmeans"]
    facts = {"iter": 1, "converged": True, "call": context.matched_call()}
    result = _result(table, family, centres, facts, simple=False)
    now = slot(result, "cluster").data
    if len(now) == len(own) and (changed := int((now != own).sum())):
        warn(f"{changed} cluster memberships have changed.")
    return result


def _like_centres(rows: Value, centres: Vector) -> Table:
    complaint = "‘x’ and ‘centers’ must have the same columns"
    return matching_columns(rows, centres.axis_labels(1), centres.array.shape[1], complaint)


def nearest_centres(rows: Value, centres: Vector, family: str = "kmeans") -> Integer:
    """The cluster of each new row, or NA if it has missing values."""
    table = _like_centres(rows, centres)
    distances = _FAMILIES[family].distances(table.data, centres.array)
    nearest = np.nan_to_num(distances, nan=np.inf).argmin(axis=1) + 1
    return Integer.masked(nearest, np.isnan(table.data.sum(axis=1))).with_names(table.rows)


@builtin("predict.kcca(object, newdata, ...)", package="stats")
@builtin("predict.kccasimple(object, newdata, ...)", package="stats")
@builtin("clusters(object, newdata, ...)")
def clusters(object_: Value, newdata: Value | None) -> Value:
    """Each row's cluster, or the nearest cluster to each new row."""
    if newdata is None:
        return slot(object_, "cluster")
    family = family_of(slot(object_, "family"))
    return nearest_centres(newdata, slot(object_, "centers"), family.name)


@builtin("parameters(object, ...)")
def parameters(object_: Value) -> Value:
    """The cluster centres."""
    return slot(object_, "centers")


@builtin("info(object, which, ...)")
def info(object_: Value, which: str) -> Value | float:
    """Each cluster's "size", "av_dist", "max_dist" or "separation", or the total, "distsum".

    Example:
        info(kcca(scale(USArrests), 3), "size")
    """
    if which == "distsum":
        return float(slot(object_, "cldist").array[:, 0].sum())
    facts = slot(object_, "clusinfo")
    column = facts.get(which) if isinstance(facts, List) else None
    if not isinstance(column, Vector):
        raise RError("Requested info not available.", hint='Try "size", "av_dist" or "distsum".')
    return column.with_names(cluster_labels(len(column)))


def _show_heading(x: Value) -> None:
    write(f"{x.classes[0]} object of family ‘{family_of(slot(x, 'family')).name}’ \n\ncall:\n")
    call("print", x.attr("call"))


@builtin("print.kcca(x, ...)")
@builtin("print.kccasimple(x, ...)")
def print_kcca(x: Value, dots: Dots) -> Invisible:
    """Show the clusters' sizes."""
    _show_heading(x)
    print_under("\ncluster sizes:\n", call("table", slot(x, "cluster"), dnn=""), dots)
    write("\n")
    return Invisible(x)


@builtin("summary.kcca(object, ...)")
@builtin("summary.kccasimple(object, ...)")
def summarise(object_: Value, dots: Dots) -> None:
    """Show each cluster's size, spread and separation."""
    _show_heading(object_)
    print_under("\ncluster info:\n", slot(object_, "clusinfo"), dots)
    outcome = "convergence" if slot(object_, "converged").data[0] else "no convergence"
    write(f"\n{outcome} after {slot(object_, 'iter').data[0]} iterations\n")
    call("cat", "sum of within cluster distances:", info(object_, "distsum"), "\n")
