"""`agnes` and `diana`, from Kaufman and Rousseeuw (1990), Finding Groups in Data.

Both describe a tree by its banner: the rows in order, and the height between each and the next.
"""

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
    Unsupported,
    Value,
    Vector,
    as_character,
    builtin,
    call,
    deparse_line,
    format_number,
    print_under,
    require_room,
    write,
)
from rlike_clusters import linkage
from rlike_clusters.dissimilarity import Dissimilarities, show_kept_dissimilarities
from rlike_clusters.inputs import full_name, numbers
from rlike_clusters.printing import call_text, show_components
from rlike_clusters.tree import Tree, merge_matrix

R_PACKAGE = "cluster"

_METHODS = {
    "average": linkage.AVERAGE_BY_SHARES,
    "single": linkage.SINGLE,
    "complete": linkage.COMPLETE,
    "ward": linkage.WARD_BY_SHARES,
    "weighted": linkage.MCQUITTY,
    "flexible": linkage.FLEXIBLE,
}
_INPUT = 'x, diss = inherits(x, "dist"), metric = "euclidean", stand = FALSE'
_KEEPING = "keep.diss = NULL, keep.data = !diss, trace.lev = 0"


@builtin(f'agnes({_INPUT}, method = "average", par.method, {_KEEPING})')
def agnes(
    x: Value,
    diss: bool,
    metric: str,
    stand: bool,
    method: str,
    par_method: list[float] | None,
    keep_diss: bool | None,
    keep_data: bool,
    context: Context,
) -> Value:
    """Agglomerative clustering: start with single rows, and join the nearest clusters.

    x: numeric columns, or distances.
    method: "average", "single", "complete", "ward" or "weighted".
    The result's $ac is near 1 when the clusters are distinct.

    Example:
        ag <- agnes(scale(USArrests), method = "ward")
        ag$ac
        table(cutree(as.hclust(ag), k = 4))
    """
    if method == "gaverage":
        raise Unsupported('rlike cannot run agnes(method = "gaverage").')
    method = full_name(method, _METHODS, "invalid clustering method")
    given = _at_least_two(Dissimilarities.of(x, diss, metric, stand))
    require_room(given.size, copies=2)
    coefficients = _flexible(par_method if method == "flexible" else [0.0])
    rule = linkage.Rule(_METHODS[method], last_wins=True, coefficients=coefficients)
    joins = linkage.agglomerate(given.value.data, given.size, rule)
    merge = merge_matrix(joins.kept, joins.absorbed)
    order, steps = Tree(merge, joins.heights, np.arange(given.size), None).seams()
    fields = _banner(given, order, joins.heights[steps], merge, "ac", keep_diss)
    fields |= {"call": context.matched_call(), "method": method}
    return _result(fields, given, order, keep_data).with_class("agnes", "twins")


def _flexible(given: list[float] | None) -> tuple[float, ...]:
    if given is None or len(given) not in (1, 3, 4):
        raise RError("'par.method' must be of length 1, 3, or 4")
    return (given[0], given[0], 1 - 2 * given[0], 0.0) if len(given) == 1 else (*given, 0.0)[:4]


@builtin(f"diana({_INPUT}, stop.at.k = FALSE, {_KEEPING})")
def diana(
    x: Value,
    diss: bool,
    metric: str,
    stand: bool,
    keep_diss: bool | None,
    keep_data: bool,
    context: Context,
) -> Value:
    """Divisive clustering: start with one cluster, and split until each row is alone.

    x: numeric columns, or distances.
    The result's $dc is near 1 when the clusters are distinct.

    Example:
        di <- diana(scale(USArrests))
        di$dc
        table(cutree(as.hclust(di), k = 4))
    """
    given = _at_least_two(Dissimilarities.of(x, diss, metric, stand))
    order, heights = _divide(given.square())
    fields = _banner(given, order, heights, _banner_merges(order, heights), "dc", keep_diss)
    fields["call"] = context.matched_call()
    return _result(fields, given, order, keep_data).with_class("diana", "twins")


def _divide(square: Array) -> tuple[Array, Array]:
    order, heights = np.arange(len(square)), np.empty(len(square) - 1)
    pending = [(0, square)]
    while pending:
        start, block = pending.pop()
        leaves = _splinter_group(block)
        first = leaves == leaves[0]
        middle, rows = start + int(first.sum()), order[start : start + len(block)]
        rows[:] = np.concatenate([rows[first], rows[~first]])
        heights[middle - 1] = block.max()
        parts = ((start, first), (middle, ~first))
        pending += [(at, block[np.ix_(part, part)]) for at, part in parts if part.sum() > 1]
    return order, heights


def _splinter_group(block: Array) -> Array:
    """The most remote row leaves, and then any that is nearer to the leavers than to the rest."""
    size = len(block)
    to_rest, to_leavers, left = block.sum(axis=0), np.zeros(size), np.zeros(size, bool)
    row, noise = int(to_rest.argmax()), 1e-11 * block.max()
    for count in range(1, size):
        left[row] = True
        to_rest -= block[row]
        to_leavers += block[row]
        pull = np.where(left, -np.inf, to_rest / max(size - count - 1, 1) - to_leavers / count)
        close = np.flatnonzero(pull >= pull.max() - noise)
        if len(close) > 1 or abs(pull.max()) < noise:  # as in R, rounding in fresh sums decides
            rest, leavers = (block[np.ix_(part, close)].cumsum(0)[-1] for part in (~left, left))
            pull[close] = rest / max(size - count - 1, 1) - leavers / count
        row = int(close[pull[close].argmax()])
        if pull[row] <= 0:
            break
    return left


def _at_least_two(given: Dissimilarities) -> Dissimilarities:
    if given.size < 2:
        raise RError("need at least 2 objects to cluster")
    return given


def _banner(
    given: Dissimilarities,
    order: Array,
    heights: Array,
    merge: Array,
    coefficient: str,
    keep_diss: bool | None,
) -> dict[str, object]:
    first_joined = np.minimum(np.append(heights, np.inf), np.append(np.inf, heights))
    return {
        "order": Integer(order + 1),
        "height": Double(heights),
        coefficient: float(np.mean(1 - first_joined / heights.max())),
        "merge": Integer.from_array(merge),
        "diss": given.value if (given.is_small if keep_diss is None else keep_diss) else None,
    }


def _banner_merges(order: Array, heights: Array) -> Array:
    """Close the seams from the lowest up, and of equal ones the last first."""
    other_end = list(range(len(order)))
    kept, absorbed = [], []
    for seam in (len(heights) - 1 - np.argsort(heights[::-1], kind="stable")).tolist():
        start, end = other_end[seam], other_end[seam + 1]
        other_end[start], other_end[end] = end, start
        kept.append(start)
        absorbed.append(seam + 1)
    return merge_matrix(order[kept], order[absorbed])


def _result(fields: dict[str, object], given: Dissimilarities, order: Array, keep: bool) -> List:
    if given.labels is not None:
        fields["order.lab"] = Character(given.labels.data[order])
    if keep and given.data is not None:
        fields["data"] = given.data
    return List.named(fields)


@builtin("as.hclust.twins(x, ...)")
def twins_as_hclust(x: List) -> Value:
    """The result of agnes() or diana() in the form that hclust() gives."""
    order, labels = numbers(x, "order").astype(int) - 1, x.get("order.lab")
    labels = labels and Character(as_character(labels).data[np.argsort(order)])
    tree = Tree(numbers(x, "merge").astype(int), np.sort(numbers(x, "height")), order, labels)
    return tree.to_hclust(
        {
            "call": x.get("call"),
            "method": x.get("method") or Logical.all_na(1),
            "dist.method": (x.get("diss") or NULL).attr("Metric"),
        }
    )


@builtin("coef.twins(object, ...)")
def coefficient_of(object_: List) -> Value:
    """The agglomerative or divisive coefficient."""
    return object_.get("ac") or object_.field("dc", Vector)


@builtin("coef.hclust(object, ...)")
def hclust_coefficient(object_: Value) -> float:
    """The agglomerative coefficient of a tree."""
    tree = Tree.of(object_)
    return 1 - float((tree.merge < 0).sum(axis=1) @ tree.heights / tree.size / tree.heights[-1])


def _show_order(x: List, dots: Dots) -> None:
    print_under("Order of objects:\n", x.get("order.lab") or x.get("order"), dots, quote=False)


def _show_coefficient(x: List) -> None:
    write(f"Agglomerative coefficient:  {format_number(numbers(x, 'ac').item())} \n")


@builtin("print.agnes(x, ...)")
def print_agnes(x: List, dots: Dots) -> Invisible:
    """Show an agglomerative clustering in brief."""
    write(f"Call:\t {deparse_line(x.field('call', Value))} \n")
    _show_coefficient(x)
    _show_order(x, dots)
    print_under("Height (summary):\n", call("summary", x.get("height")), dots)
    show_components(x, dots)
    return Invisible(x)


@builtin("summary.agnes(object, ...)")
def summarise_agnes(object_: List) -> Value:
    """Every step of an agglomerative clustering."""
    return object_.with_class("summary.agnes")


@builtin("print.summary.agnes(x, ...)")
def print_agnes_summary(x: List, dots: Dots) -> Invisible:
    """Show every step of an agglomerative clustering."""
    write(f"Object of class 'agnes' from call:\n {call_text(x.get('call'))} \n")
    _show_coefficient(x)
    _show_order(x, dots)
    print_under("Merge:\n", x.get("merge"), dots)
    print_under("Height:\n", x.get("height"), dots)
    show_kept_dissimilarities(x, dots)
    show_components(x, dots)
    return Invisible(x)


@builtin("summary.diana(object, ...)")
def summarise_diana(object_: List) -> Value:
    """A divisive clustering, with the quartiles of its dissimilarities."""
    return object_.with_class("summary.diana")


@builtin("print.summary.diana(x, ...)")
@builtin("print.diana(x, ...)")
def print_diana(x: List, dots: Dots) -> Invisible:
    """Show every step of a divisive clustering."""
    print_under("Merge:\n", x.get("merge"), dots)
    _show_order(x, dots)
    print_under("Height:\n", x.get("height"), dots)
    print_under("Divisive coefficient:\n", x.get("dc"), dots)
    if x.inherits("summary.diana"):
        show_kept_dissimilarities(x, dots)
    show_components(x, dots)
    return Invisible(x)
