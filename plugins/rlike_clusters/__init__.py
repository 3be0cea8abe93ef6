"""Clustering and principal components: from R's stats, cluster, flexclust and factoextra."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl

R_PACKAGE = "stats"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from importlib import import_module

    names = "kmeans hclust dendrogram dissimilarity twins silhouette pam kcca components"
    return [import_module(f"{__name__}.{name}") for name in names.split()]
