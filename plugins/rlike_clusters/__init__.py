"""Clustering and principal components: from R's stats, cluster, flexclust and factoextra."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, ModelQuestion, hookimpl, submodules

R_PACKAGE = "stats"


_MODULES = """
    kmeans hclust dendrogram dissimilarity twins silhouette pam gap kcca components tree_plots
    cluster_plots component_plots kinds teaching factoextra.curves factoextra.distances
    factoextra.ggplots factoextra.partitions
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"factoextra": ["ggplot2"]}


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_clusters.kinds import KINDS

    return KINDS


@hookimpl
def rlike_questions(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    from rlike_clusters.teaching import questions

    return questions(model, rng)
