"""The gap statistic, from Tibshirani, Walther and Hastie (2001), for choosing how many clusters."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Context,
    Dots,
    Double,
    Function,
    Invisible,
    List,
    RError,
    Value,
    as_character,
    as_double,
    builtin,
    call,
    format_number,
    print_under,
    require_memory,
    require_room,
    row_count,
    row_distances,
    session_stream,
    with_progress,
    write,
)
from rlike_clusters.inputs import as_matrix, finite_table, numbers
from rlike_clusters.printing import call_text

R_PACKAGE = "cluster"

Rule = Literal["firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"]


def clusters_in(result: Value) -> Array:
    """The cluster numbers in what kmeans(), pam() or a user's function returned."""
    parts = result if isinstance(result, List) else List([])
    found = parts.get("cluster") or parts.get("clustering")
    if found is None:
        raise RError("the clustering function must return a list with a 'cluster' component")
    return as_double(found).data


def clusters_by(function: Function, x: Value, k: int, dots: Dots) -> Array:
    return clusters_in(call(function, x, k, dots)) if k > 1 else np.ones(row_count(x))


def dispersion(data: Array, clusters: Array, power: float) -> float:
    """With a power of 2, this is the sum of squares within clusters."""
    parts = [data[clusters == cluster] for cluster in np.unique(clusters)]
    if power == 2:
        return sum(float(np.square(part - part.mean(axis=0)).sum()) for part in parts)
    require_room(len(data), copies=2)
    return sum(float((row_distances(part) ** power).sum()) / len(part) for part in parts)


def _uniform_samples(data: Array, turn: bool) -> Iterator[Array]:
    """From the box around the rows, which `turn` lines up with their principal components."""
    centre, stream = data.mean(axis=0), session_stream()
    axes = np.linalg.svd(data - centre, full_matrices=False)[2] if turn else np.eye(len(centre))
    turned = (data - centre) @ axes.T
    while True:
        draws = stream.uniform(turned.size).reshape(turned.shape, order="F")
        yield (turned.min(axis=0) + np.ptp(turned, axis=0) * draws) @ axes + centre


@builtin(
    'clusGap(x, FUNcluster, K.max, B = 100, d.power = 1, spaceH0 = c("scaledPCA", "original"),'
    " verbose = FALSE, ...)",
    ignore=["verbose"],
)
def gap_statistic(
    x: Value,
    funcluster: Function,
    k_max: int,
    b: int,
    d_power: float,
    space_h0: Literal["scaledPCA", "original"],
    dots: Dots,
    context: Context,
) -> Value:
    """For 1 to K.max clusters, how much tighter they are than in B sets of uniform noise.

    Example:
        set.seed(1)
        clusGap(scale(USArrests), kmeans, K.max = 5, B = 10, nstart = 5)
    """
    if k_max < 2 or b < 1:
        raise RError("K.max >= 2 is not TRUE" if k_max < 2 else "'B' has to be a positive integer")
    require_memory(b * k_max)
    table = finite_table(x, "'x' must be numeric, without missing values")

    def log_dispersions(data: Array) -> Array:
        rows = as_matrix(table._replace(data=data))
        partitions = (clusters_by(funcluster, rows, k, dots) for k in range(1, k_max + 1))
        return np.log([dispersion(data, clusters, d_power) / 2 for clusters in partitions])

    observed = log_dispersions(table.data)
    samples = islice(_uniform_samples(table.data, turn=space_h0 == "scaledPCA"), b)
    noise = np.array([log_dispersions(sample) for sample in with_progress(samples, b, "samples")])
    expected = noise.mean(axis=0)
    error = np.sqrt((1 + 1 / b) * np.square(noise - expected).sum(axis=0) / np.float64(b - 1))
    columns = np.column_stack([observed, expected, expected - observed, error])
    fields = {
        "Tab": Double.from_array(columns, None, ["logW", "E.logW", "gap", "SE.sim"]),
        "call": context.matched_call(),
        "spaceH0": space_h0,
        "n": len(table.data),
        "B": float(b),
        "FUNcluster": funcluster,
    }
    return List.named(fields).with_class("clusGap")


@builtin('maxSE(f, SE.f, method = "firstSEmax", SE.factor = 1)')
def best_count(f: Double, se_f: Double, method: Rule, se_factor: float) -> int:
    """The number of clusters that a gap statistic suggests, given its standard errors.

    Example:
        maxSE(c(0.2, 0.5, 0.52), SE.f = c(0.05, 0.05, 0.05))
    """
    if not len(f):
        raise RError("(K <- length(f)) >= 1 is not TRUE")
    gaps, slack = f.data, se_factor * np.resize(se_f.data, len(f))
    if method.startswith("global"):
        peak = int(gaps.argmax())
    else:
        following = gaps[1:] - slack[1:] * (method == "Tibs2001SEmax")
        peak = int(np.append(gaps[:-1] >= following, True).argmax())
    if method in ("firstSEmax", "globalSEmax"):
        peak = int((gaps >= gaps[peak] - slack[peak]).argmax())
    return peak + 1


@builtin('print.clusGap(x, method = "firstSEmax", SE.factor = 1, ...)')
def print_gap(x: List, method: Rule, se_factor: float, dots: Dots) -> Invisible:
    """Show a gap statistic, and the number of clusters that it suggests."""
    space = as_character(x.field("spaceH0", Value)).data[0]
    factor = f", SE.factor={format_number(se_factor)}" * ("SE" in method)
    write(f'Clustering Gap statistic ["clusGap"] from call:\n{call_text(x.get("call"), "")}\n')
    write(f"B={numbers(x, 'B').item():.0f} simulated reference sets,")
    write(f' k = 1..{len(numbers(x, "Tab"))}; spaceH0="{space}"\n')
    _, _, gaps, errors = numbers(x, "Tab").T
    count = best_count(Double(gaps), Double(errors), method, se_factor)
    print_under(
        f" --> Number of clusters (method '{method}'{factor}): {count}\n", x.get("Tab"), dots
    )
    return Invisible(x)
