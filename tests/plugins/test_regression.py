import numpy as np
import pytest

from rlike.plugin.api import least_squares

LOGIT = "m <- glm(survived ~ age + gender, binomial, titanic)"


@pytest.mark.parametrize("rows", [30, 20_000, 110_000])
@pytest.mark.parametrize("shift", [0, 1e4])
def test_every_route_to_least_squares_agrees_with_the_svd(rows, shift):
    random = np.random.default_rng(1)
    x = np.column_stack([np.ones(rows), random.normal(shift, 1, (rows, 4))])
    y, roots = x @ [1, 2, 3, 4, 5] + random.normal(size=rows), random.uniform(1, 2, rows)
    wanted = np.linalg.lstsq(x * roots[:, None], y * roots, rcond=1e-15)[0]
    assert least_squares(x, y, roots**2).coefficients == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize("rows", [30, 20_000])
def test_the_later_of_collinear_columns_is_aliased(rows):
    a, b, c = np.random.default_rng(1).normal(size=(3, rows))
    solution = least_squares(np.column_stack([a, 2 * a, b, a - b, 0 * a, c]), a + 2 * b + 3 * c)
    assert solution.kept.tolist() == [0, 2, 5]
    assert solution.coefficients[solution.kept] == pytest.approx([1, 2, 3])


def test_a_logit_on_many_rows_solves_the_score_equations(r):
    r.run(
        "set.seed(1); x <- rnorm(20000); y <- runif(20000) < plogis(x); m <- glm(y ~ x, binomial)"
    )
    score = r.value('crossprod(model.matrix(m), resid(m, "response"))')
    assert score == pytest.approx([0, 0], abs=1e-5)


def test_a_saved_model_works_when_read_back(r):
    r.run(f'{LOGIT}; saveRDS(m, "m.rds"); back <- readRDS("m.rds")')
    for question in ("vcov({})", 'predict({}, titanic[1:2, ], type = "response")'):
        assert r.value(question.format("back")) == pytest.approx(r.value(question.format("m")))


@pytest.mark.parametrize(
    "code, words",
    [
        ("glm(factor(cyl) ~ qsec, binomial, mtcars)", "3 levels"),
        ("lm(am ~ wt, mtcars, family = binomial)", "use glm()"),
    ],
)
def test_notes(r, code, words):
    (note,) = r.notes(code)
    assert words in note


@pytest.mark.parametrize(
    "code, message, hint",
    [
        ("glm(cyl ~ wt, binomial, mtcars)", "y values must be 0 <= y <= 1", "cyl is 6"),
        ("lm(gender ~ age, titanic)", "NA/NaN/Inf in 'y'", "family = binomial"),
        ("lm(mpg ~ log(am), mtcars)", "NA/NaN/Inf in 'x'", "log(am) is -Inf"),
        ("glm(am ~ wt, mtcars)", "'family' not recognized", "data ="),
        ("glm(am ~ wt, probit, mtcars)", "object 'probit' not found", "binomial(probit)"),
        ("car::vif(lm(mpg ~ wt + I(2 * wt), mtcars))", "aliased coefficients", "I(2 * wt)"),
        ("TukeyHSD(aov(mpg ~ cyl, mtcars))", "no factors in the fitted model", "factor(cyl)"),
        ("confint(lm(mpg ~ wt, mtcars), 'WT')", "no coefficient 'WT'", "'wt'"),
    ],
)
def test_hints(r, code, message, hint):
    error = r.error(code)
    assert message in error.message
    assert hint in error.hint
