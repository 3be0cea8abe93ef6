import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlike_classifiers.searching import Search
from rlike_classifiers.voting import tally

AUDIT = """
audit <- data.frame(
  charges = c("y", "n", "n", "n", "n", "n", "y", "y", "y", "n"),
  size = rep(c("small", "large", "small", "large"), c(4, 2, 1, 3)),
  outcome = rep(c("truthful", "fraud"), c(6, 4)))
firm <- data.frame(charges = "y", size = "small")
naive <- naiveBayes(outcome ~ ., audit)
exact <- exact_bayes(outcome ~ ., audit)
"""


@pytest.fixture
def audit(r):
    r.run("library(e1071)" + AUDIT)
    return r


def test_the_audit_example(audit):
    assert audit.value("predict(exact, firm, type = 'raw')") == [0.5, 0.5]
    assert audit.value("predict(naive, firm, type = 'raw')")[0] == pytest.approx(9 / 17)


def test_work_includes_the_smoothing(audit):
    work = audit.output("show_work(naiveBayes(outcome ~ ., audit, laplace = 1), firm)")
    assert "4/10 * 4/6 * 2/6" in work


def test_exact_bayes_has_no_answer_without_a_match(audit):
    audit.run("m <- exact_bayes(outcome ~ ., audit[-c(1, 7), ])")
    assert audit.value("is.na(predict(m, firm))") == [True]
    assert "no training row matches" in audit.notes("predict(m, firm)")[0]
    assert "no answer" in audit.output("show_work(m, firm)")


def test_distances_are_mahalanobis(r):
    r.run("""
        x <- as.matrix(iris[1:4]); groups <- split(iris[1:4], iris$Species)
        pooled <- Reduce(`+`, lapply(groups, cov)) / 3
        by_hand <- function(g, s) {
          gap <- sweep(x, 2, colMeans(g))
          rowSums(gap %*% solve(s) * gap)
        }
    """)
    linear = r.value("class_distances(MASS::lda(Species ~ ., iris))")
    assert linear == pytest.approx(r.value("sapply(groups, by_hand, pooled)"))
    quadratic = r.value("class_distances(MASS::qda(Species ~ ., iris), iris)")
    assert quadratic == pytest.approx(r.value("sapply(groups, function(g) by_hand(g, cov(g)))"))


def test_a_large_lda_agrees_with_a_regression(r):
    r.run("""
        set.seed(1); d <- data.frame(matrix(rnorm(240000), ncol = 3))
        d$y <- as.integer(d$X1 - d$X2 + rnorm(80000) > 0)
        ratios <- coef(MASS::lda(y ~ ., d))[, 1] / coef(lm(y ~ ., d))[-1]
    """)
    assert r.value("ratios / ratios[1]") == pytest.approx([1, 1, 1])


@pytest.mark.parametrize(
    "code, named",
    [
        ("MASS::lda(Species ~ ., cbind(iris, same = 1))", "same"),
        ("MASS::lda(Species ~ ., iris[1:50, ])", "setosa"),
        ("MASS::qda(Species ~ ., iris[1:102, ])", "virginica"),
        ("MASS::lda(iris[4:5], iris$Species)", "Species"),
        ("class::knn(iris, iris, iris$Species)", "Species"),
        ("class::knn(airquality[1:2], airquality[1:2], airquality$Month)", "Ozone"),
        ("class::knn(iris[1:4], iris[1:4], iris[5])", "one column"),
    ],
)
def test_errors_name_the_cause(r, code, named):
    assert named in r.error(code).hint


def test_knn_matches_columns_by_name(r):
    code = "FNN::knn(iris[1:4], iris[4:1], iris$Species)"
    assert "by name" in r.notes(code)[0]
    assert r.value(f"all({code} == iris$Species)") == [True]


@given(st.integers(0, 10**6), st.integers(2, 300), st.integers(1, 4), st.booleans())
def test_the_tree_finds_the_nearest_rows_in_order(seed, size, width, leave_one_out):
    rng = np.random.default_rng(seed)
    train, test = (rng.integers(0, 9, (n, width)).astype(float) for n in (size, 20))
    search, k = Search(train, None if leave_one_out else test), int(rng.integers(1, min(size, 9)))
    squares = np.square(search.queries[:, None] - train).sum(axis=2)
    if leave_one_out:
        np.fill_diagonal(squares, np.inf)
    expected = np.argsort(squares, axis=1, kind="stable")[:, :k]
    for find in (search.nearest_by_tree, search.nearest_of_all):
        positions, found = find(k, np.arange(len(squares)))
        assert (positions == expected).all()
        assert (found == np.take_along_axis(squares, expected, axis=1)).all()


@pytest.mark.parametrize("k", [1, 4, 60])
def test_every_exact_tie_votes_however_many_there_are(r, k):
    rng = np.random.default_rng(k)
    train, test = (rng.poisson(2, (n, 2)).astype(float) for n in (900, 80))
    squares, values = np.square(test[:, None] - train).sum(axis=2), rng.normal(size=(900, 2))
    votes = squares <= np.sort(squares)[:, k - 1 : k]
    with r.active():
        totals, sizes = tally(Search(train, test), values, k)
    assert (sizes == votes.sum(axis=1)).all()
    assert totals == pytest.approx(votes @ values)


def test_without_use_all_exactly_k_vote_and_the_nearest_is_among_them(r):
    r.run("""
        set.seed(1); x <- cbind(c(0, rep(1, 50))); y <- c("near", rep("far", 50))
        shares <- attr(class::knn(x, cbind(0), y, k = 4, prob = TRUE, use.all = FALSE), "prob")
    """)
    assert r.value("shares") == [0.75]


@pytest.mark.parametrize("formula", ["Species ~ .", "Petal.Width > 1 ~ Sepal.Length"])
def test_lda_plots(r, scratch_folder, formula):
    r.run(f"png('lda.png'); plot(MASS::lda({formula}, iris)); dev.off()")
    assert (scratch_folder / "lda.png").stat().st_size > 5000
