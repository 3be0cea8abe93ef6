"""car, lmtest and R Commander. Most of their output is checked in golden/diagnostics."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlike_regression.diagnostics.hypotheses import Restriction

NAMES = ["(Intercept)", "x", "x2", "I(x - 1)", "gNew York", "x:gNew York"]
FIT = "lm(mpg ~ wt + hp, mtcars)"


@given(st.lists(st.integers(-6, 6), min_size=6, max_size=6).filter(any), st.integers(-9, 9))
def test_a_printed_restriction_reads_back(halves, constant):
    text = Restriction(np.array(halves) / 2, constant).text(NAMES)
    weights, found = Restriction.parse(text, NAMES)
    assert (2 * weights).tolist() == halves and found == constant


def test_rcmdr_attaches_its_packages(r):
    code = f"library(Rcmdr, pos = 17); m <- {FIT}; Anova(m); vcovHC(m); numSummary(mtcars$mpg)"
    assert r.notes(code) == [] and r.warnings(code) == []


def test_num_summary_prints_as_rcmdrmisc_2_7_does(r):
    code = 'numSummary(airquality[c("Ozone", "Temp")], statistics = c("mean", "sd", "quantiles"))'
    assert r.output(code).splitlines() == [
        "          mean       sd 0% 25%  50%   75% 100%   n NA",
        "Ozone 42.12931 32.98788  1  18 31.5 63.25  168 116 37",
        "Temp  77.88235  9.46527 56  72 79.0 85.00   97 153  0",
    ]
    code = 'numSummary(mtcars["mpg"], groups = mtcars$am, statistics = c("mean", "sd"))'
    assert r.output(code).splitlines() == [
        "      mean       sd mpg:n",
        "0 17.14737 3.833966    19",
        "1 24.39231 6.166504    13",
    ]
    shape = r.value('numSummary(mtcars$mpg, statistics = c("cv", "skewness", "kurtosis"))$table')
    assert shape == pytest.approx([0.2999881, 0.6723771, -0.02200629])


def test_correlations_and_normality_print_as_rcmdrmisc_2_7_does(r):
    printed = r.output('rcorr.adjust(mtcars[c("mpg", "wt", "qsec")], use = "complete")')
    assert "qsec 0.0171 0.3389" in printed and "qsec 0.0342 0.3389" in printed
    printed = r.output('normalityTest(mpg ~ am, test = "shapiro.test", data = mtcars)')
    assert " am = 1 \n" in printed and "W = 0.9458, p-value = 0.5363" in printed


def test_confint_obeys_its_type(r):
    r.run("m <- glm(am ~ wt, binomial, mtcars)")
    wald = r.value('car::Confint(m, type = "Wald")[, -1]')
    assert wald == pytest.approx(r.value("confint.default(m)"))


def test_reset_notes_the_powers_of_a_dummy(r):
    code = 'library(lmtest); resettest(lm(mpg ~ wt + {}, mtcars), type = "regressor")'
    assert "2 of the 4" in r.notes(code.format("am"))[0]
    assert r.notes(code.format("hp")) == []


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (f'linearHypothesis({FIT}, "wtt = 0")', "Did you mean 'wt'"),
        (f'linearHypothesis({FIT}, c("wt = 0", "wt = 1"))', "contradicts"),
        (f"linearHypothesis({FIT}, c(0, 1))", "3 coefficients"),
        (f"waldtest({FIT}, lm(mpg ~ qsec, mtcars))", "nesting"),
        (f"lrtest({FIT}, lm(mpg ~ wt, mtcars[-1, ]))", "32 and 31 rows"),
        (f"coeftest({FIT}, vcov = diag(2))", "does not match"),
        (f"coeftest({FIT}, vcov = 'HC1')", "square matrix"),
        (f"durbinWatsonTest({FIT}, max.lag = 40)", "max.lag"),
        ("bptest(lm(mpg ~ wt, mtcars, weights = hp))", "ncvTest"),
        ("dwtest(mtcars)", "lm()"),
        ("coeftest(mtcars)", "fitted model"),
        ("Anova(lm(mpg ~ wt + I(2 * wt), mtcars), type = 3)", "aliased"),
        ("numSummary(iris)", "Species"),
        ("rcorr.adjust(iris)", "Species"),
    ],
)
def test_mistakes_are_explained(r, code, words):
    error = r.error(code)
    assert words in f"{error.message} {error.hint}"
