"""`hclust`, and what is read from its tree: `cutree` and `cophenetic`."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Context,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Value,
    as_character,
    as_double,
    builtin,
    call,
    dist_size,
    make_dist,
    message,
    number_text,
    require_room,
    write,
)
from rlike_clusters import linkage
from rlike_clusters.inputs import columns_of_triangle, full_name
from rlike_clusters.printing import call_text
from rlike_clusters.tree import Tree, leaf_order, merge_matrix, singles_first

_METHODS = {
    "ward.D": linkage.WARD,
    "ward.D2": linkage.WARD,
    "single": linkage.SINGLE,
    "complete": linkage.COMPLETE,
    "average": linkage.AVERAGE,
    "mcquitty": linkage.MCQUITTY,
    "median": linkage.MEDIAN,
    "centroid": linkage.CENTROID,
}


@builtin('hclust(d, method = "complete", members = NULL)')
def hclust(d: Value, method: str, members: Double | None, context: Context) -> Value:
    """Hierarchical clustering: join the two nearest clusters, until only one is left.

    d: distances, from dist().
    method: how far apart two clusters are. "complete" takes their farthest pair, "single" their
    nearest, and "average" the mean of all pairs. "centroid" compares their centres, and expects
    squared distances. "ward.D2" joins the pair that adds least to the sum of squares.

    Example:
        hc <- hclust(dist(scale(USArrests)), method = "ward.D2")
        table(cutree(hc, k = 4))
        plot(hc)
        rect.hclust(hc, k = 4)
    """
    method = _method(method)
    if d.attr("Size") is None:
        raise RError(
            "missing value where TRUE/FALSE needed",
            hint="hclust() takes distances: hclust(dist(x)), or as.dist(m) for a matrix of them.",
        )
    size, distances = dist_size(d), as_double(d).data
    if size < 2:
        raise RError("must have n >= 2 objects to cluster")
    if members is not None and (len(members) != size or not (members.data > 0).all()):
        raise RError("invalid length of members", hint=f"Give {size} positive cluster sizes.")
    if not np.isfinite(distances.sum()):
        raise RError(
            "NA/NaN/Inf in foreign function call (arg 10)",
            hint="Some distances are missing or infinite. Use na.omit() on the data before dist().",
        )
    require_room(size, copies=2)
    rule = linkage.Rule(_METHODS[method], squared=method == "ward.D2")
    joins = linkage.agglomerate(distances, size, rule, None if members is None else members.data)
    merge = singles_first(merge_matrix(joins.kept, joins.absorbed))
    return Tree(merge, joins.heights, leaf_order(merge), labels_of(d)).to_hclust(
        {"method": method, "call": context.matched_call(), "dist.method": d.attr("method")}
    )


def labels_of(d: Value) -> Character | None:
    labels = d.attr("Labels")
    return labels and as_character(labels)


def _method(given: str) -> str:
    if given == "ward":
        message('The "ward" method has been renamed to "ward.D"; note new "ward.D2"\n')
        return "ward.D"
    return full_name(given, _METHODS, f"invalid clustering method {given}")


@builtin("print.hclust(x, ...)")
def print_hclust(x: List) -> Invisible:
    """Show how a tree was made."""
    if (x.get("call") or NULL) is not NULL:
        write(f"\nCall:\n{call_text(x.get('call'), '')}\n\n")
    for title, name in (("Cluster method   :", "method"), ("Distance         :", "dist.method")):
        for text in as_character(x.get(name) or NULL).tolist():
            write(f"{title} {text or 'NA'} \n")
    write(f"Number of objects: {len(x.get('height') or NULL) + 1} \n\n")
    return Invisible(x)


@builtin("cutree(tree, k = NULL, h = NULL)")
def cutree(tree: Value, k: list[int] | None, h: list[float] | None) -> Value:
    """Cut a tree into k clusters, or at the height h, and give each row's cluster.

    Example:
        groups <- cutree(hclust(dist(scale(USArrests))), k = 3)
        aggregate(USArrests, list(cluster = groups), mean)
    """
    whole = Tree.of(tree)
    if not k and not h:
        raise RError("either 'k' or 'h' must be specified")
    counts = k or [whole.clusters_at(height) for height in h or []]
    if min(counts) < 1 or max(counts) > whole.size:
        raise RError(f"elements of 'k' must be between 1 and {whole.size}")
    groups = whole.cut(counts) + 1
    labels = None if tree.inherits("twins") else whole.labels
    if len(counts) == 1:
        return Integer(groups[:, 0]).with_names(labels)
    return Integer.from_array(groups, labels, [number_text(float(cut)) for cut in k or h or []])


@builtin("cophenetic(x)", generic=True)
def cophenetic(x: Value) -> Value:
    """For each pair of rows, the height at which a tree first joins them.

    Example:
        d <- dist(scale(USArrests))
        cor(d, cophenetic(hclust(d, "average")))
    """
    tree = Tree.of(x)
    order, steps = tree.seams()
    if x.inherits("dendrogram"):  # whose rows R takes from left to right
        labels = Character(np.array(tree.leaf_names, object)[order])
        return make_dist(_join_heights(tree, steps, np.arange(tree.size)), tree.size, labels)
    return make_dist(_join_heights(tree, steps, np.argsort(order)), tree.size, tree.labels)


def _join_heights(tree: Tree, steps: Array, places: Array) -> Array:
    """Two leaves are joined by the latest of the steps that lie between them."""
    require_room(tree.size)
    heights = np.empty(tree.size * (tree.size - 1) // 2)
    for row, later in columns_of_triangle(heights, tree.size):
        place = places[row]
        leftward = np.maximum.accumulate(steps[:place][::-1])[::-1]
        latest = np.concatenate([leftward, [0], np.maximum.accumulate(steps[place:])])
        later[:] = tree.heights[latest[places[row + 1 :]]]
    return heights


@builtin("as.hclust(x, ...)", generic=True)
def as_hclust(x: Value) -> Value:
    """Convert a dendrogram, or the result of agnes() or diana(), to the form of hclust()."""
    if not x.inherits("hclust"):
        kinds = ", ".join(as_character(call("class", x)).tolist())
        raise RError("argument 'x' cannot be coerced to class “hclust”", hint=f"It is a {kinds}.")
    return x
