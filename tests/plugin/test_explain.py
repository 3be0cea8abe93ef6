"""`explain(m)` and the uniform view behind it. Expected figures come from R code, not from them."""

import pytest

from rlike.plugin.api import fitted_model, listed, plain

CARS = "d <- transform(mtcars, cyl = factor(cyl)); "


def explained(r, fit):
    r.run(f"options(width = 10000); {CARS} m <- {fit}")
    events = r.run("explain(m)")
    assert len(events) == 1, events
    return events.text


def figure(r, code):
    return plain(r.value(code)[0])


def test_a_logit_is_read_in_odds_against_the_reference_level(r):
    text = explained(r, "glm(survived ~ age + gender, binomial, titanic)")
    ratio = figure(r, "exp(coef(m)[3])")
    assert f"male rather than female multiplies the odds of survived = 1 by {ratio}" in text
    assert f"takes 50% to {plain(r.value('100 * plogis(coef(m)[3])')[0], 3)}%" in text
    correct = r.value("sum((fitted(m) > 0.5) == titanic$survived)")[0]
    assert f"classifies {correct} of 1,046 rows correctly" in text


def test_a_probit_is_never_read_in_odds(r):
    text = explained(r, 'glm(survived ~ gender, binomial("probit"), titanic)')
    assert f"lowers the z-score for survived = 1 by {figure(r, '-coef(m)[2]')}" in text
    assert "multiplies" not in text


def test_a_main_effect_under_an_interaction_holds_at_the_reference_only(r):
    text = explained(r, 'lm(mpg ~ wt * relevel(cyl, "8"), d)')
    assert 'but only when relevel(cyl, "8") is 8' in text
    assert "but only when wt is 0 (in the data it is 1.513 to 5.424)" in text
    slope = figure(r, "-coef(lm(mpg ~ wt, d, subset = cyl == 4))[2]")
    assert f"There, one more unit of wt lowers the predicted mpg by {slope}" in text


@pytest.mark.parametrize(
    "fit, said, unsaid",
    [
        ("lm(log(mpg) ~ log(hp), d)", "1% more hp multiplies the predicted mpg", "more unit"),
        ("lm(mpg ~ wt + I(wt^2), d)", "no reading alone", "more unit"),
        ("lm(mpg ~ poly(wt, 2), d)", "no reading alone", "more unit"),
        ("lm(mpg ~ ordered(cyl), d)", "no reading alone", "rather than"),
        ("lm(mpg ~ cyl - 1, d)", "the intercept for rows where cyl is 4", "rather than"),
        ('lm(mpg ~ cyl, d, contrasts = list(cyl = "contr.sum"))', "against the average", "rather"),
        ('lm(mpg ~ cyl, d, contrasts = list(cyl = "contr.SAS"))', "4 rather than 8", "than 4"),
        ("lm(mpg ~ wt + I(2 * hp) + hp, d)", "hp (NA): not estimated", "nan"),
        ("lm(d$mpg ~ d$wt)", "predicts d$mpg from wt", "nan"),
        ("aov(mpg ~ cyl, d)", "cyl being 6 rather than 4 lowers", "nan"),
        ("glm(carb ~ hp, poisson, d)", "multiplies the predicted carb", "odds"),
        ("glm(cbind(carb, gear) ~ wt, binomial, d)", "the odds of success", "classifies"),
        ("suppressWarnings(glm(I(wt > 3) ~ wt, binomial, d))", "Do not trust", "Inf"),
    ],
)
def test_each_kind_of_term_gets_its_own_reading(r, fit, said, unsaid):
    text = explained(r, fit)
    assert said in text
    assert unsaid not in text


def test_a_network_is_explained_without_using_up_random_numbers(r):
    fit = "neuralnet::neuralnet(survived ~ age + gendernum, titanic, hidden = 2, threshold = 1)"
    text = explained(r, f"{{set.seed(1); {fit}}}")
    assert f"makes {r.value('length(unlist(m$weights))')[0]} weights" in text
    assert "not a true probability" in text
    assert "most for gendernum" in text
    assert r.value("set.seed(2); x <- explain(m); runif(1)") == r.value("set.seed(2); runif(1)")


def test_what_is_not_a_model_is_refused(r):
    assert 'class "data.frame" is not a fitted model' in r.error("explain(mtcars)").message


def test_the_training_rows_hold_the_original_columns(r):
    r.run("k <- 2; m <- lm(log(Ozone) ~ poly(Wind, k) + log(Solar.R), airquality, Day > 9)")
    with r.active():
        model = fitted_model(r.evaluate("m"))
        assert (model.response, model.predictors) == ("log(Ozone)", ["Wind", "Solar.R"])
        assert model.numbers() == pytest.approx(r.value("fitted(m)"))
        observed = model.observed(r.evaluate("airquality[1:2, ]")).tolist()
    assert observed == r.value("log(airquality$Ozone[1:2])")


@pytest.mark.parametrize("y", ["cbind(carb, gear)", "cyl"])
def test_a_binomial_outcome_that_is_not_two_classes_is_observed_as_a_rate(r, y):
    r.run(f"{CARS} m <- suppressWarnings(glm({y} ~ wt, binomial, d))")
    with r.active():
        model = fitted_model(r.evaluate("m"))
        assert model.observed(r.evaluate("d")).tolist() == model.observed().tolist()
        assert model.observed().tolist() == pytest.approx(r.value("m$y"))


@pytest.mark.parametrize("change", ["d$hp <- d$hp * 2", "d <- d[1:9, ]", "rm(d)"])
def test_changed_data_are_not_passed_off_as_the_training_rows(r, change):
    r.run(f"{CARS} m <- glm(am ~ log(hp), binomial, d); plain <- lm(mpg ~ hp, d); {change}")
    assert "changed since" in r.error("explain(m)").hint
    assert "32 rows" in r.output("explain(plain)")


def test_numbers_and_lists_read_well():
    numbers = [17834.2, -0.031254, 2.5, 100.0, 0.0, 1.5e-9]
    assert list(map(plain, numbers)) == ["17,834", "-0.03125", "2.5", "100", "0", "1.5e-09"]
    assert [listed("abcde"[:n], 3) for n in (1, 2, 5)] == ["a", "a and b", "a, b and 3 others"]
