import pytest

LOGIT = "m <- glm(survived ~ age + gender, binomial, titanic)"


@pytest.mark.parametrize("rows", [20_000, 110_000])
def test_a_logit_on_many_rows_solves_the_score_equations(r, rows):
    r.run(f"set.seed(1); x <- rnorm({rows}); y <- runif({rows}) < plogis(x)")
    r.run("m <- glm(y ~ x, binomial, offset = x / 2)")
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
        ("lm(mpg ~ wt, mtcars, weights = 0 * wt)", "weights", "Every weight is 0"),
        ("lm(mpg ~ wt, mtcars, na.action = length)", "invalid result from na.action", "na.omit"),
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
