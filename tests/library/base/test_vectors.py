import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.library.base.numbers.breaks import pretty_breaks


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(1, 20))
def test_pretty_breaks_cover_the_range(low, width, n):
    breaks = pretty_breaks(low, low + width, n)
    slack = 1e-6 * (breaks[1] - breaks[0])
    assert breaks[0] - slack <= low and low + width <= breaks[-1] + slack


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


@pytest.mark.parametrize(
    "code",
    [
        "gl(1e6, 1e6)",
        "interaction(1:1e6, 1:1e6)",
        "tapply(1:1e6, list(1:1e6, 1:1e6), sum)",
        'seq(Sys.Date(), by = "day", length.out = 1e12)',
        'format("a", width = 1e13)',
    ],
)
def test_a_huge_result_is_refused(r, code):
    assert r.error(code).message.startswith("cannot allocate")
