"""What `explain` says about clusters and components, and what `quiz` asks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from rlike.plugin.api import (
    Array,
    ChoiceQuestion,
    FittedModel,
    List,
    ModelQuestion,
    NumberQuestion,
    Value,
    builtin,
    codes_of,
    explanation,
    fitted_model,
    listed,
    overview,
    percent,
    performance,
    plain,
)
from rlike_clusters.cluster_plots import row_texts
from rlike_clusters.components import importance, standardisation, weights_of
from rlike_clusters.inputs import numbers
from rlike_clusters.kinds import table_in
from rlike_clusters.tree import Tree

R_PACKAGE = "rlike"

_NOTABLE = 0.5
"""A cluster stands out in a column when its mean is this many standard deviations off."""
_DOMINANT = 10


@builtin("explain.pam(model, ...)")
@builtin("explain.kcca(model, ...)")
@builtin("explain.kmeans(model, ...)")
def explain_partition(model: List) -> Value:
    """Describe each cluster in plain words."""
    fitted = fitted_model(model)
    data, own = table_in(fitted.data).data, codes_of(fitted.classes())
    spread = data.std(axis=0)
    standard = (data - data.mean(axis=0)) / np.where(spread > 0, spread, 1)
    profiles = [
        f"- Cluster {c + 1} is {_contrast(standard[own == c].mean(axis=0), fitted.predictors)}."
        for c in np.unique(own)
    ]
    advice = _scaling_advice(spread, list(fitted.predictors), "scale() the columns first")
    return explanation(overview(fitted), performance(fitted), *profiles, _quality(model), advice)


def _contrast(levels: Array, names: Sequence[str], notable: float = _NOTABLE) -> str:
    order = np.argsort(-np.abs(levels))
    sides = {"high": levels >= notable, "low": levels <= -notable}
    found = {word: [names[i] for i in order if side[i]] for word, side in sides.items()}
    parts = [f"{word} in {listed(columns, 4)}" for word, columns in found.items() if columns]
    return ", and ".join(parts) or "near the average in everything"


def _quality(model: List) -> str | None:
    if model.inherits("kmeans"):
        return (
            f"The clusters account for {percent(_share_between(model))} of the variation"
            " (between_SS / total_SS). That share rises with every cluster added, so choose k where"
            " it stops rising quickly: the elbow. Another seed may give other clusters, which"
            " nstart = 25 guards against."
        )
    widths = model.get("silinfo")
    if not isinstance(widths, List):
        return None
    return (
        f"The average silhouette width is {plain(numbers(widths, 'avg.width').item(), 2)}."
        " Above 0.5 the clusters are distinct; below 0.25 there is little structure."
    )


def _share_between(model: List) -> float:
    return float((numbers(model, "betweenss") / numbers(model, "totss")).item())


def _scaling_advice(spread: Array, names: list[str], remedy: str) -> str | None:
    widest, narrowest = int(spread.argmax()), int(np.where(spread > 0, spread, np.inf).argmin())
    if not spread[widest] > _DOMINANT * spread[narrowest]:
        return None
    return (
        f"{names[widest]} has {plain(spread[widest] / spread[narrowest], 2)} times the spread of"
        f" {names[narrowest]}, so it counts for far more. To weigh them equally, {remedy}."
    )


@builtin("explain.twins(model, ...)")
@builtin("explain.hclust(model, ...)")
def explain_tree(model: Value) -> Value:
    """Read a hierarchical clustering in plain words."""
    tree = Tree.of(model)
    how = (
        "started with one cluster, and split the widest until every row was alone (divisive)"
        if model.inherits("diana")
        else "started with every row alone, and joined the two nearest clusters until one was left"
        " (agglomerative)"
    )
    reading = (
        f"This hierarchical clustering of {tree.size:,} rows {how}. In its dendrogram, the height"
        " of a join is the distance between the two clusters. Being side by side means nothing."
    )
    jumps = -np.diff(tree.heights[::-1][:10])
    if not len(jumps):
        return explanation(reading)
    k = int(jumps.argmax()) + 2
    sizes = listed(f"{size:,}" for size in np.bincount(tree.cut([k])[:, 0]))
    return explanation(
        reading,
        f"Near the top, the longest stretch without a join is from {plain(tree.heights[-k])} to"
        f" {plain(tree.heights[1 - k])}. A cut there, with cutree(model, k = {k}), gives clusters"
        f" of {sizes} rows.",
    )


@builtin("explain.princomp(model, ...)")
@builtin("explain.prcomp(model, ...)")
def explain_components(model: List) -> Value:
    """Read principal components in plain words."""
    fitted, weights = fitted_model(model), weights_of(model)
    _, shares, running = importance(model)
    names, needed = row_texts(weights), int((running < 0.8).sum()) + 1
    readings = [
        f"- Component {i + 1} holds {percent(shares[i])}. A row scores high on it when it is"
        f" {_contrast(column, names, np.abs(column).max() / 2)}."
        for i, column in enumerate(weights.array.T[: min(needed, 5)])
    ]
    spread = table_in(fitted.data).data.std(axis=0) / standardisation(model)[1]
    return explanation(
        overview(fitted),
        f"It takes {needed} of the {len(shares)} components to hold 80% of the variance."
        " They are uncorrelated, and the sign of each is arbitrary.",
        *readings,
        _scaling_advice(spread, names, "use prcomp(x, scale. = TRUE)"),
    )


def questions(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    if model.kind.name == "kmeans" and len(numbers(model.value, "size")) > 1:
        yield from _kmeans_questions(model.value, rng)
    elif model.kind.name in ("prcomp", "princomp") and len(numbers(model.value, "sdev")) > 1:
        yield _variance_question(model.value, rng)


def _kmeans_questions(model: List, rng: Random) -> Iterator[ModelQuestion]:
    total, within = (numbers(model, name).item() for name in ("totss", "tot.withinss"))
    yield NumberQuestion(
        "What share of the total sum of squares lies between the clusters?",
        answer=_share_between(model),
        solution=f"1 - within / total = 1 - {plain(within, 6)} / {plain(total, 6)}.",
        slips=[(within / total, "That is the share left within the clusters.")],
        show="c(totss = m$totss, tot.withinss = m$tot.withinss)",
    )
    centres = numbers(model, "centers")
    first, second = sorted(rng.sample(range(len(centres)), 2))
    gaps = np.abs(centres[first] - centres[second])
    if np.isfinite(gaps).all():
        yield NumberQuestion(
            f"What is the Euclidean distance between the centres {first + 1} and {second + 1}?",
            answer=float(np.sqrt(gaps @ gaps)),
            solution=f"sqrt({' + '.join(f'{plain(gap)}^2' for gap in gaps)}).",
            decimals=2,
            slips=[
                (float(gaps @ gaps), "Take the square root of that sum."),
                (float(gaps.sum()), "That is the Manhattan distance. Square the differences."),
            ],
            show="m$centers",
        )
    yield ChoiceQuestion(
        f"With {len(centres) + 1} clusters, what would happen to the best tot.withinss?",
        answer="It would fall, whether or not the extra cluster is useful",
        solution="Another centre can only bring rows nearer to one, hence the elbow method.",
        wrong={
            "It would rise, since there are more clusters to add up": "Each has fewer rows.",
            "It would stay the same, since the data have not changed": "That is true of totss.",
        },
    )


def _variance_question(model: List, rng: Random) -> ModelQuestion:
    sdev, shares, _ = importance(model)
    which = rng.randrange(min(len(sdev), 3))
    return NumberQuestion(
        f"What share of the variance does component {which + 1} hold?",
        answer=float(shares[which]),
        solution=f"Its variance over the total: {plain(sdev[which])}^2 / {plain(sdev @ sdev)}.",
        slips=[(float(sdev[which] / sdev.sum()), "Square the standard deviations first.")],
        show="m$sdev",
    )
