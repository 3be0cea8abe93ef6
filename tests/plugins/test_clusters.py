"""Clustering: agreement with scipy and between the two ways of running, and help when stuck."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rlike_clusters import linkage
from rlike_clusters.transfers import Fault, hartigan_wong, lloyd, macqueen
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from rlike.kernels import Loop

seeds = st.integers(0, 10_000)


def interpreted_and_compiled(work):
    results = []
    for steps in (-np.inf, np.inf):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Loop, "steps_so_far", steps)
            results.append(work())
    return results


@settings(max_examples=15)
@given(seeds, st.sampled_from([hartigan_wong, lloyd, macqueen]))
def test_compiling_does_not_change_how_ties_are_broken(seed, algorithm):
    x = np.random.default_rng(seed).integers(0, 12, (60, 3)) / 10
    start = np.vstack([np.unique(x, axis=0)[::15], np.full((seed % 2, 3), 99.0)])
    for one, other in zip(*interpreted_and_compiled(lambda: algorithm(x, start, 20)), strict=True):
        np.testing.assert_array_equal(one, other)


@settings(max_examples=15)
@given(seeds, st.integers(2, 6))
def test_no_single_move_improves_on_hartigan_wong(seed, k):
    x = np.random.default_rng(seed).normal(size=(300, 2))
    own, centres, _, _, fault = hartigan_wong(x, x[:k].copy(), 100)
    sizes, rows = np.bincount(own), np.arange(len(x))
    squares = np.square(x[:, None] - centres).sum(axis=2)
    saving = squares[rows, own] * (sizes / (sizes - 1))[own]
    costs = squares * sizes / (sizes + 1)
    costs[rows, own] = np.inf
    assert fault is Fault.NONE
    assert (costs.min(axis=1) >= saving - 1e-9).all()


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward", "centroid", "median"])
def test_heights_agree_with_scipy(method):
    distances = pdist(np.random.default_rng(1).normal(size=(60, 3)))
    power = 2 if method in ("ward", "centroid", "median") else 1
    rule = linkage.Rule(getattr(linkage, method.upper()))
    expected = hierarchy.linkage(distances, method)[:, 2] ** power
    for joins in interpreted_and_compiled(lambda: linkage.agglomerate(distances**power, 60, rule)):
        np.testing.assert_allclose(joins.heights, expected)


def test_clustering_leaves_the_distances_alone_even_when_every_row_pairs_off():
    distances = pdist(np.repeat(np.arange(8.0) ** 2, 2)[:, None])
    distances.flags.writeable = False
    joins = linkage.agglomerate(distances, 16, linkage.Rule(linkage.COMPLETE))
    np.testing.assert_allclose(joins.heights, hierarchy.linkage(distances, "complete")[:, 2])


@pytest.mark.parametrize(
    "code",
    ["kmeans(cars, 2, nstart = 2e9)", "pam(cars, 2, nstart = 1e12)", "clusGap(cars, pam, 9, 2e9)"],
)
def test_an_endless_number_of_tries_is_refused(r, monkeypatch, code):
    monkeypatch.setattr("rlike.values.memory._largest_size", lambda: 8e9)
    assert r.error(f"library(cluster); {code}").message.startswith("cannot allocate")


def test_threads_keep_the_first_best_start(r, monkeypatch):
    code = "set.seed(3); kmeans(matrix(rnorm(2000), 500), 5, 50, nstart = 6)$cluster"
    alone = r.value(code)
    monkeypatch.setattr("rlike.kernels._CELLS_WORTH_THREADS", 0)
    assert r.value(code) == alone


def test_a_chain_of_thousands_needs_no_recursion(r):
    r.run('d <- as.dendrogram(hclust(dist((1:3000)^2), "single"))')
    assert r.value("c(nobs(rev(d)), max(cutree(as.hclust(d), 7)))") == [3000, 7]


@pytest.mark.parametrize(
    "code, cause",
    [
        ("kmeans(iris, 3)", "'Species'"),
        ("kmeans(airquality, 3)", "'Ozone' is NA in row 5"),
        ("kmeans(scale(cbind(a = 1:5, b = 1)), 2)", "constant column"),
        ("kmeans(data.frame(a = 1:5, b = log(0:4)), 2)", "'b' is -Inf in row 1"),
        ("kmeans(mtcars, 40)", "only 32 rows"),
        ("kmeans(c(1, 1, 1, 2), 3)", "only 2 rows are different"),
        ("hclust(mtcars)", "hclust(dist(x))"),
        ("hclust(dist(c(1, NA, 3)))", "na.omit()"),
        ("cutree(kmeans(mtcars, 2), 2)", "$cluster"),
        ("dist(numeric(1e6))", "too many pairs"),
        ("agnes(matrix(0, 1e6))", "too many pairs"),
        ("pam(mtcars, 32)", "32 rows"),
        ('pam(data.frame(a = 1:3, town = c("x", "y", "z")), 2)', "'town'"),
        ('daisy(data.frame(a = 1:3, town = c("x", "y", "z")))', "'town'"),
        ("silhouette(kmeans(mtcars, 2), dist(mtcars))", "km$cluster"),
        ("silhouette(rep(1:2, 16), mtcars)", "dist()"),
        ("kcca(airquality, 2)", "'Ozone'"),
        ("prcomp(iris)", "'Species'"),
        ("prcomp(cbind(a = 1:4, b = 2), scale. = TRUE)", "'b'"),
        ("predict(prcomp(cars), data.frame(Speed = 1, dist = 2))", "'Speed'"),
    ],
)
def test_the_hint_names_the_cause(r, code, cause):
    assert cause in r.error(f"library(cluster); library(flexclust); {code}").hint


def test_a_factor_read_as_numbers_gets_a_note(r):
    r.run("library(cluster)")
    assert "'Species'" in r.notes("fit <- pam(iris, 3)")[0]
    assert r.notes("fit <- pam(daisy(iris), 3)") == []


def test_kcca_matches_new_columns_by_name(r):
    r.run("library(flexclust); set.seed(1); fit <- kcca(USArrests, 3)")
    assert r.value("predict(fit, USArrests[4:1])") == r.value("clusters(fit)")


def test_explain_warns_of_unscaled_columns_only(r):
    assert "times the spread" in " ".join(r.output("explain(kmeans(USArrests, 3))").split())
    assert "spread" not in r.output("explain(kmeans(scale(USArrests), 3))")


def test_explain_finds_the_widest_gap_in_a_tree(r):
    text = r.output("explain(hclust(dist(c(1, 2, 50, 51, 100, 101)), 'single'))")
    assert "k = 3" in " ".join(text.split())


@pytest.mark.parametrize(
    "code, words",
    [
        ("plot(hc); rect.hclust(hc, k = 3)", "Alaska"),
        ("plot(as.dendrogram(hc), horiz = TRUE)", "Alaska"),
        ("plot(diana(z), which.plots = 1)", "Divisive Coefficient"),
        ("clusplot(z, cutree(hc, 3), labels = 2)", "explain"),
        ("plot(silhouette(cutree(hc, 3), dist(z)))", "Average silhouette width"),
        ("biplot(prcomp(z))", "UrbanPop"),
        ("screeplot(prcomp(z))", "Variances"),
        ("print(fviz_cluster(pam(z, 2)))", "Dim1"),
    ],
)
def test_a_plot_carries_its_labels(r, scratch_folder, code, words):
    r.run("library(cluster); library(factoextra); z <- scale(USArrests[1:12, ])")
    r.run(f"hc <- hclust(dist(z)); svg('plot.svg'); {code}; dev.off()")
    assert words in (scratch_folder / "plot.svg").read_text(encoding="utf-8")
