"""What the rest of rlike knows about these models, and their tables for broom."""

from __future__ import annotations

from typing import Literal, get_args

import numpy as np

from rlike.plugin.api import (
    NULL,
    Call,
    Character,
    Double,
    Example,
    Integer,
    List,
    ModelKind,
    RError,
    Table,
    Task,
    Training,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    augmented,
    broom_table,
    builtin,
    call,
    make_frame,
    table_of,
)
from rlike_clusters.cluster_plots import row_texts
from rlike_clusters.components import importance, scores_of, standardisation, weights_of
from rlike_clusters.gap import clusters_in
from rlike_clusters.inputs import column_names, numbers
from rlike_clusters.kcca import clusters, nearest_centres, slot
from rlike_clusters.kmeans import KMeans

R_PACKAGE = "broom"

_Scores = Literal["u", "samples", "scores", "x"]
_Weights = Literal["v", "rotation", "loadings", "variables"]
_Variances = Literal["d", "eigenvalues", "pcs"]


def table_in(x: Value) -> Table:
    return table_of(x, "this model's data are not numeric")


def _columns_of(table: Table) -> dict[str, Value]:
    return dict(zip(column_names(table), map(Double, table.data.T), strict=True))


def _training(task: Task, table: Table) -> Training:
    return Training(task, make_frame(_columns_of(table), table.rows), column_names(table))


def _kmeans_training(model: List) -> Training:
    """A result that was saved or edited has lost its rows, and each stands at its centre."""
    table = model.table if isinstance(model, KMeans) else table_in(call("fitted", model))
    return _training("clustering", table._replace(rows=model.field("cluster", Vector).names_vector))


def _pam_training(model: List) -> Training:
    if model.get("data") is None:
        raise RError("this pam() was given distances, so it does not know the columns")
    return _training("clustering", table_in(model.field("data", Vector)))


def _pam_predict(model: List, newdata: List) -> Value:
    code = model.field("call", Call)
    if as_double(code.argument("stand") or NULL).data.any():
        raise Unsupported("rlike cannot place new rows after pam(stand = TRUE). Use scale() first.")
    is_manhattan = as_character(code.argument("metric") or NULL).tolist() == ["manhattan"]
    medoids = model.field("medoids", Double)
    return nearest_centres(newdata, medoids, "kmedians" if is_manhattan else "kmeans")


def _components_training(model: List) -> Training:
    """The rows are rebuilt from their scores, exactly so if every component was kept."""
    weights, scores, (centre, scale) = weights_of(model), scores_of(model), standardisation(model)
    rows = scores.array @ weights.array.T * scale + centre
    return _training("reduction", Table(rows, scores.axis_labels(0), weights.axis_labels(0)))


def _predict(model: List, newdata: List) -> Value:
    return call("predict", model, newdata)


KINDS = [
    ModelKind(
        "kmeans",
        "stats",
        "kmeans",
        "k-means clustering",
        [Example("clustering", "kmeans(d, 3, nstart = 5)", "iris[1:4]")],
        predict=lambda model, newdata: nearest_centres(newdata, model.field("centers", Double)),
        training=_kmeans_training,
    ),
    ModelKind(
        "kcca",
        "flexclust",
        "kcca",
        "k-centroids clustering",
        [Example("clustering", 'kcca(d, 3, kccaFamily("kmedians"))', "USArrests")],
        capabilities={"predict"},
        predict=clusters,
        training=lambda model: _training("clustering", table_in(slot(model, "data"))),
    ),
    ModelKind(
        "pam",
        "cluster",
        "pam",
        "k-medoids clustering",
        [Example("clustering", "pam(d, 3)", "USArrests")],
        predict=_pam_predict,
        training=_pam_training,
    ),
    *(
        ModelKind(
            name,
            "stats",
            name,
            "principal component analysis",
            [Example("reduction", f"{name}(d, {scaling} = TRUE)", "USArrests")],
            capabilities={"predict"},
            predict=_predict,
            training=_components_training,
        )
        for name, scaling in (("prcomp", "scale."), ("princomp", "cor"))
    ),
]


def _cluster_column(k: int) -> Value:
    return as_factor(Integer(np.arange(1, k + 1)))


@builtin("tidy.kmeans(x, ...)")
def tidy_kmeans(x: List) -> Value:
    """Each cluster's centre, size and sum of squares."""
    centres = table_in(x.field("centers", Vector))
    facts = {name: x.field(name, Vector) for name in ("size", "withinss")}
    return broom_table(
        _columns_of(centres) | facts | {"cluster": _cluster_column(len(centres.data))}
    )


@builtin("glance.kmeans(x, ...)")
def glance_kmeans(x: List) -> Value:
    """The sums of squares, in one row."""
    names = ("totss", "tot.withinss", "betweenss", "iter")
    return broom_table({name: x.field(name, Vector) for name in names})


@builtin("augment.pam(x, data = NULL, newdata = NULL, ...)")
@builtin("augment.kmeans(x, data = NULL, newdata = NULL, ...)")
def augment_partition(x: List, data: Value | None, newdata: List | None) -> Value:
    """The rows with their clusters."""
    if data is None or newdata is not None:
        return call("augment.default", x, newdata=newdata)
    own = as_factor(Double(clusters_in(x)))
    return augmented(as_list(call("as.data.frame", data)), {".cluster": own})


@builtin("tidy.kcca(x, ...)")
def tidy_kcca(x: Value) -> Value:
    """Each cluster's centre, size and spread."""
    centres, facts = table_in(slot(x, "centers")), dict(as_list(slot(x, "clusinfo")).items())
    return broom_table(
        _columns_of(centres) | facts | {"cluster": _cluster_column(len(centres.data))}
    )


@builtin("glance.kcca(x, ...)")
def glance_kcca(x: Value) -> Value:
    """The total distance to the centres, with clusters and without."""
    facts = {name: slot(x, name) for name in ("totaldist", "iter", "converged")}
    return broom_table({"distsum": call("info", x, "distsum"), **facts})


@builtin("tidy.pam(x, ...)")
def tidy_pam(x: List) -> Value:
    """Each cluster's size, spread, silhouette width and medoid."""
    names = ["size", "max.diss", "avg.diss", "diameter", "separation"]
    facts = numbers(x, "clusinfo")
    columns: dict[str, Value] = dict(zip(names, map(Double, facts.T), strict=True))
    columns["avg.width"] = _silhouette_part(x, "clus.avg.widths")
    columns["cluster"] = _cluster_column(len(facts))
    medoids = x.field("medoids", Vector)
    return broom_table(columns | (_columns_of(table_in(medoids)) if medoids.dim else {}))


@builtin("glance.pam(x, ...)")
def glance_pam(x: List) -> Value:
    """The average silhouette width."""
    return broom_table({"avg.silhouette.width": _silhouette_part(x, "avg.width")})


def _silhouette_part(x: List, name: str) -> Value:
    return as_list(x.get("silinfo") or NULL).get(name) or Double.all_na(1)


@builtin('tidy.princomp(x, matrix = "u", ...)')
@builtin('tidy.prcomp(x, matrix = "u", ...)')
def tidy_components(x: List, matrix: Literal[_Scores, _Weights, _Variances]) -> Value:
    """The "scores", the "rotation" or the "eigenvalues", in long form."""
    if matrix in get_args(_Variances):
        sdev, shares, running = importance(x)
        figures = {"PC": np.arange(1, len(sdev) + 1), "std.dev": sdev}
        figures |= {"percent": shares.round(5), "cumulative": running.round(5)}
        return broom_table({name: Double(column) for name, column in figures.items()})
    of_rows = matrix in get_args(_Scores)
    wide = scores_of(x) if of_rows else weights_of(x)
    rows, components = np.indices(wide.array.shape).reshape(2, -1)
    names = Character(np.array(row_texts(wide), object)[rows])
    return broom_table(
        {
            "row" if of_rows else "column": names if wide.axis_labels(0) else Integer(rows + 1),
            "PC": Double(components + 1),
            "value": Double(wide.array.ravel()),
        }
    )


@builtin("glance.princomp(x, ...)")
@builtin("glance.prcomp(x, ...)")
def glance_components(x: List) -> Value:
    """The number of components, and the total variance."""
    sdev = numbers(x, "sdev")
    return broom_table({"components": Integer([len(sdev)]), "variance": Double([sdev @ sdev])})


@builtin("augment.prcomp(x, data = NULL, newdata = NULL, ...)")
def augment_prcomp(x: List, data: Value | None, newdata: Value | None) -> Value:
    """The rows with their scores."""
    scores = table_in(call("predict", x, newdata) if newdata else scores_of(x))
    added = {f".fitted{name}": as_double(column) for name, column in _columns_of(scores).items()}
    rows = newdata or data or _components_training(x).data
    return augmented(as_list(call("as.data.frame", rows)), added)
