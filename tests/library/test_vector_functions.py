import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.library.base.arrays.qr import CompactQR
from rlike.library.base.numbers.breaks import pretty_breaks
from rlike.values import Double, Integer
from rlike.values.ordering import ordering

numbers = st.none() | st.floats(allow_nan=False) | st.integers(-3, 3).map(float)
whole_numbers = st.none() | st.integers(-(2**31) + 1, 2**31 - 1) | st.integers(0, 2)


@given(st.lists(st.tuples(whole_numbers, numbers)), st.booleans(), st.booleans(), st.booleans())
def test_ordering_agrees_with_a_stable_sort(rows, first_down, second_down, na_last):
    def place(value, descending):
        if value is None:
            return (1 if na_last else -1, 0)
        return (0, -value if descending else value)

    expected = sorted(
        range(len(rows)),
        key=lambda i: (place(rows[i][0], first_down), place(rows[i][1], second_down)),
    )
    keys = [Integer.of(row[0] for row in rows), Double.of(row[1] for row in rows)]
    assert ordering(keys, [first_down, second_down], na_last).tolist() == expected


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(1, 20))
def test_pretty_breaks_cover_the_range(low, width, n):
    breaks = pretty_breaks(low, low + width, n)
    slack = 1e-6 * (breaks[1] - breaks[0])
    assert breaks[0] - slack <= low and low + width <= breaks[-1] + slack


@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 1000))
def test_qr_rebuilds_its_matrix(rows, columns, seed):
    matrix = np.random.default_rng(seed).integers(-2, 3, (rows, columns)).astype(float)
    qr = CompactQR.of(matrix, 1e-7)
    assert qr.rank == np.linalg.matrix_rank(matrix)
    rebuilt = qr.rotate(np.triu(qr.packed), back=True)
    np.testing.assert_allclose(rebuilt, matrix[:, qr.pivot], atol=1e-9)


@pytest.mark.parametrize(
    "identity",
    [
        "with(eigen(s), vectors %*% diag(values) %*% t(vectors))",
        "with(svd(s), u %*% diag(d) %*% t(v))",
        "crossprod(chol(s))",
    ],
)
def test_decompositions_multiply_back(r, identity):
    r.run("s <- matrix(c(4, 1, 2, 1, 3, 0, 2, 0, 5), 3)")
    assert r.value(identity) == pytest.approx(r.value("s"))


@pytest.mark.parametrize(
    "quick, full",
    [
        ("round(x[i], 2)", "round(x, digits = 2)"),
        ("max(x[i], 1L)", "pmax(x, 1L)"),
        ("x[i] %in% 1:2", "x %in% 1:2"),
        ("ifelse(x[i] > 1, 2, 3)", "ifelse(x > 1, 2, 3)"),
    ],
)
def test_scalar_paths_agree_with_whole_vectors(r, quick, full):
    r.run("x <- c(seq(-1, 3, by = 0.005), NA)")
    assert r.value(f"all.equal(sapply(seq_along(x), function(i) {quick}), {full}, 0)") == [True]


def test_sorting_and_reversing_use_the_class_own_subsetting(r):
    r.run("""
        `[.kg` <- function(x, i) structure(unclass(x)[i], class = "kg")
        x <- structure(c(3, 1, 2), class = "kg")
    """)
    assert r.value("c(class(sort(x)), class(rev(x)), class(head(x, 1)))") == ["kg"] * 3


def test_a_classed_logical_can_be_ordered(r):
    assert r.value("order(I(c(TRUE, FALSE)))") == [2, 1]


def test_summary_dispatches_past_a_leading_option(r):
    assert r.value("sum(na.rm = TRUE, data.frame(x = c(1, NA, 2)))") == [3]


def test_mean_of_loose_numbers_gets_a_note(r):
    assert "c(1, 2, 3)" in r.notes("mean(1, 2, 3)")[0]
    assert r.notes("mean(c(1, 2, 3), 0.1); mean(1, na.rm = TRUE)") == []


@pytest.mark.parametrize(
    "code, hint",
    [
        ("colMeans(iris)", "'Species'"),
        ("seq(5, 1, by = 2)", "by = -2"),
        ("diag(2) %*% diag(3)", "needs 2 rows"),
        ("apply(1:3, 1, sum)", "sapply"),
    ],
)
def test_hints_name_the_cause(r, code, hint):
    assert hint in r.error(code).hint


@pytest.mark.parametrize("spread", [0, 3, 12])
def test_a_long_sum_loses_nothing_to_rounding(r, spread):
    r.run(f"set.seed(1); x <- rnorm(70000) * 10^runif(70000, -{spread}, {spread})")
    assert r.value("sum(x)") == pytest.approx([math.fsum(r.value("x"))], rel=3e-16)
    assert r.value("c(sum(c(x, Inf)), is.na(sum(c(x, NA))), is.nan(sum(c(x, NA))))") == [
        math.inf,
        1,
        0,
    ]
