"""`step`, `regsubsets` and `stepwise`. GNU R's figures are in golden/selection."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rlike_regression.selection.subset_search import SubsetSearch

BY_HAND = Path(__file__).parents[1] / "golden" / "selection" / "selection-by-hand.out"
PROBIT = "glm(survived ~ (age + gendernum + pclass + siblingspouse)^2, binomial(probit), titanic)"
CARS = "lm(mpg ~ ., mtcars)"


def by_hand(lines, count):
    rows = [line.rsplit(None, count) for line in BY_HAND.read_text("utf-8").splitlines()[lines]]
    return [row[0] for row in rows], np.array([row[1:] for row in rows], float).T


def terms(r, model):
    return r.value(f'attr(terms({model}), "term.labels")')


def test_backward_elimination_repeats_the_handouts_probits(r):
    printed = r.output(f"best <- stepwise({PROBIT})")
    removed, (p_values, r_squares) = by_hand(slice(4), 2)
    assert r.value("best$history$Term[-1]") == removed
    assert removed[2:] == ["age:pclass", "age:gendernum"]
    assert r.value("best$history$`p-value`[-1]") == pytest.approx(p_values, rel=1e-5)
    assert r.value("best$history$RSquare[-1]") == pytest.approx(r_squares, rel=1e-5)
    slide = [3.865186, -0.023466, -3.174192, -1.060204, 0.374090, 0.711338, -0.210696]
    assert r.value("coef(best)") == pytest.approx(slide, abs=1e-6)
    assert "   3  Removed  age:pclass                1   0.0741   0.3439" in printed
    assert "kept for an interaction: siblingspouse" in printed


def test_forward_selection_measures_each_step_on_the_validation_rows(r):
    r.run("""
        train <- ToyotaCorolla[seq(1, 1436, 9), ]; valid <- ToyotaCorolla[seq(5, 1436, 9), ]
        full <- lm(Price ~ Age_08_04 + KM + factor(Met_Color) + HP + Doors + Automatic +
                   cut(Weight, c(0, 1050, 1100, 2000)), train)
        steps <- stepwise(full, "forward", validation = valid)$history[2:8, ]""")
    entered, figures = by_hand(slice(4, None), 3)
    assert r.value("steps$Term") == entered
    for column, expected in zip(("p-value", "RSquare", "Validation RSquare"), figures, strict=True):
        assert r.value(f"steps$`{column}`") == pytest.approx(expected, rel=1e-5)
    assert set(terms(r, 'stepwise(full, "forward")')) == set(entered[:4])


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_validation_goes_back_to_the_best_step(r, direction):
    r.run(f"""
        valid <- mtcars[21:32, ]
        best <- stepwise(mpg ~ ., "{direction}", data = mtcars[1:20, ], validation = valid)""")
    scores = r.value("best$history$`Validation RSquare`")
    direct = "1 - sum((valid$mpg - predict(best, valid))^2) / (11 * var(valid$mpg))"
    assert len(scores) == 12
    assert scores[-1] == max(scores) == pytest.approx(r.value(direct)[0])


def test_mixed_selection_removes_a_term_that_others_replace(r):
    r.run("""
        set.seed(1); a <- rnorm(200); b <- rnorm(200); both <- a + b + rnorm(200, sd = 0.5)
        y <- a + b + rnorm(200, sd = 0.3); best <- stepwise(lm(y ~ both + a + b), "mixed")""")
    assert r.value("best$history$Action")[1:] == ["Entered"] * 3 + ["Removed"]
    assert terms(r, "best") == ["a", "b"]


def test_an_interaction_enters_only_after_its_parts(r):
    r.run("set.seed(2); a <- rnorm(50); b <- rnorm(50); y <- a * b + rnorm(50, sd = 0.1)")
    assert r.value('stepwise(lm(y ~ a * b), "forward", alpha = 1)$history$Term')[-1] == "a:b"


def test_likelihood_ratio_tests_agree_with_drop1(r):
    r.run("m <- glm(survived ~ age + gender + factor(parentchild > 1), binomial, titanic)")
    found = r.value('stepwise(m, alpha = 0.001, test = "LR")$history$`p-value`[2]')
    assert found == pytest.approx(r.value('max(drop1(m, test = "LRT")[-1, 5])'))


def test_kept_and_redundant_terms(r):
    assert "vs" in terms(r, f'stepwise({CARS}, keep = "vs")')
    for direction in ("forward", "backward"):
        assert terms(r, f'stepwise(lm(mpg ~ wt + I(2 * wt), mtcars), "{direction}")') == ["wt"]


def test_a_model_from_a_function_is_refitted_to_its_own_rows(r):
    r.run("d <- mtcars; fit <- (function(d) lm(mpg ~ wt + drat, d))(mtcars[1:20, ])")
    assert r.value("nobs(stepwise(fit))") == [20]


def test_says_when_the_final_model_has_more_rows(r):
    (note,) = r.notes("stepwise(lm(Temp ~ Ozone + Solar.R, airquality))")
    assert "111 rows" in note and "116 rows" in note


def test_r_commanders_call_selects_by_bic(r):
    found = terms(r, f"stepwise({CARS}, direction = 'backward/forward', criterion = 'BIC')")
    assert found == terms(r, f"step({CARS}, k = log(32), direction = 'both')")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (f"stepwise({CARS}, alpha = 5)", "0.05"),
        (f'stepwise({CARS}, "mixed", validation = mtcars)', "forward"),
        (f'stepwise({CARS}, "mixed", enter = 0.2)', "exceed"),
        (f"stepwise({CARS}, alpha = 0.1, validation = mtcars)", "no effect"),
        (f"stepwise({CARS}, validation = 1:5)", "data frame"),
        (f"stepwise({CARS}, validation = mtcars[-6])", "wt"),
        (f"stepwise({CARS}, validation = mtcars[1, ])", "mpg must vary"),
        (f'stepwise({CARS}, keep = "qsecs")', "'qsec'"),
        ('stepwise(lm(mpg ~ 1, mtcars), "forward")', "all the candidates"),
        ("stepwise(mtcars)", "lm()"),
        ("step(mtcars)", "fitted model"),
        ("step(lm(Temp ~ Solar.R + Ozone, airquality), k = 9)", "Solar.R has missing values"),
        ("step(lm(mpg ~ wt + hp, mtcars), ~ wt + qsec)", "upper scope has term ‘hp’"),
        ("step(glm(carb ~ wt, quasipoisson, mtcars))", "AIC is not defined"),
        ("step(lm(mpg ~ ., mtcars[1:5, ]))", "-infinity"),
        ("coef(regsubsets(mpg ~ ., mtcars), 9)", "nvmax"),
        ("regsubsets(matrix(rnorm(6000), 100), rnorm(100))", "really.big"),
    ],
)
def test_mistakes_are_explained(r, code, words):
    error = r.error(code)
    assert words in f"{error.message} {error.hint}"


def test_regsubsets_searches_among_dependent_columns(r):
    r.run("d <- data.frame(y = iris[, 3], model.matrix(~ 0 + Species, iris)[, 3:1])")
    assert r.warnings("s <- summary(regsubsets(y ~ ., d))") == ["1  linear dependencies found"]
    assert r.value("s$which[1, ]") == [True, False, False, True]
    assert r.value("s$rss[2]") == pytest.approx(r.value("deviance(lm(y ~ ., d))"))


@given(st.integers(0, 10_000), st.integers(1, 7), st.integers(1, 3))
def test_branch_and_bound_finds_what_trying_everything_finds(seed, width, count):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(15, width)) + rng.normal(size=(15, 1)), rng.normal(size=15)
    search = SubsetSearch(x, y, width, count, dependent=False)
    search.exhaustive()

    def squares(subset):
        return np.linalg.lstsq(x[:, subset], y)[1][0]

    sizes = (combinations(range(width), size + 1) for size in range(width))
    assert search.found() == [s for subsets in sizes for s in sorted(subsets, key=squares)[:count]]
