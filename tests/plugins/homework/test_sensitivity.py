import numpy as np
import pytest

from rlike.plugin.api import model_kinds
from rlike.runtime.events import Plot

MODELS = """
main <- glm(survived ~ age + gendernum + pclass, binomial, titanic)
moderated <- update(main, . ~ . + age:gendernum)
"""


@pytest.fixture
def r(r):
    r.run(MODELS)
    return r


def test_each_cell_is_a_prediction(r):
    r.run("s <- sensitivity(moderated, 'age', 'gendernum', list(pclass = 1), plot = FALSE)")
    r.run("new <- expand.grid(age = seq(10, 80, 10), gendernum = 0:1, pclass = 1)")
    assert r.value("c(s)") == pytest.approx(r.value("predict(moderated, new, type = 'response')"))


def test_cells_beyond_their_peers_are_starred(r):
    r.run("d <- data.frame(x = c(1:10, 1:5), g = rep(c('a', 'b'), c(10, 5))); d$y <- 10 * d$x")
    code = "sensitivity(lm(y ~ x + g, d), x, g, at = list(x = c(2, 8, 12)), plot = FALSE)"
    assert r.output(code).splitlines() == [
        "Predicted y",
        "",
        "    g",
        "x         a      b",
        "  2   20.0   20.0 ",
        "  8   80.0   80.0*",
        "  12 120.0* 120.0*",
        "",
        "* Outside the training data, so the prediction is an extrapolation.",
    ]
    assert r.value(f"as.data.frame({code})$outside") == [False, False, True, False, True, True]


def test_a_fixed_value_outside_the_data_stars_every_cell(r):
    r.run("s <- sensitivity(main, 'age', at = list(pclass = 9), plot = FALSE)")
    assert all(r.value("attr(s, 'outside')"))


def test_the_first_interaction_is_varied_by_default(r):
    r.run("m <- glm(survived ~ fare + pclass + gendernum * age, binomial, titanic)")
    assert r.value("names(dimnames(sensitivity(m, plot = FALSE)))") == ["age", "gendernum"]


@pytest.mark.parametrize(
    ("scaling", "scaled"),
    [
        ("scale(mtcars)", "as.data.frame(s)"),
        ("scale(mtcars, center = FALSE)", "as.data.frame(s)"),
        ("scale(mtcars, sapply(mtcars, min), sapply(mtcars, max) - sapply(mtcars, min))", "s"),
        ("caret::preProcess(mtcars)", "predict(s, mtcars)"),
        ("caret::preProcess(mtcars, 'range', rangeBounds = c(-1, 1))", "predict(s, mtcars)"),
        ("scale(mtcars)", "transform(as.data.frame(s), mpg = mtcars$mpg)"),
    ],
)
def test_scaled_and_raw_models_meet_in_the_original_units(r, scaling, scaled):
    r.run(f"""
        s <- {scaling}
        raw <- lm(mpg ~ wt * am + hp, mtcars)
        other <- update(raw, data = as.data.frame({scaled}))
        both <- sensitivity(list(raw, other), "wt", "am", scaling = s, plot = FALSE)
    """)
    expected = r.value("c(sensitivity(raw, 'wt', 'am', plot = FALSE))")
    assert r.value("c(both)") == pytest.approx(expected * 2)
    assert r.value("colnames(both)") == ["0", "1"]


def test_a_skewed_column_with_a_narrow_range_is_known_to_be_scaled(r):
    r.run("""
        d <- data.frame(x = c(rep(0, 98), 0.01, 0.2)); d$y <- 5 * d$x
        p <- caret::preProcess(d["x"], "range")
        s <- sensitivity(lm(y ~ x, predict(p, d)), "x", scaling = p, plot = FALSE)
    """)
    assert r.value("c(s)") == pytest.approx([0, 0.05, 1])


def test_models_are_drawn_over_the_observed_rates(r):
    events = r.run("s <- sensitivity(list(main, moderated), 'age', 'gendernum', list(pclass = 1))")
    (page,) = [event.figure for event in events if isinstance(event, Plot)]
    assert [axes.get_title() for axes in page.axes] == ["gendernum = 0", "gendernum = 1"]
    assert [text.get_text().strip() for text in page.legends[0].texts][:2] == ["main", "moderated"]
    rates = dict(page.axes[1].collections[0].get_offsets().tolist())
    men = "subset(titanic, gendernum == 1 & pclass == 1 & age >= 25 & age < 35)"
    assert [rates[30]] == pytest.approx(r.value(f"mean({men}$survived)"))


@pytest.mark.parametrize("name", ["lda", "naiveBayes", "kmeans", "multinom", "prcomp"])
def test_other_kinds_of_model_have_a_table(r, name):
    with r.active():
        (kind,) = [kind for kind in model_kinds() if kind.name == name]
    example = kind.examples[0]
    r.run(f"library({kind.package}); d <- {example.data}; m <- {example.fit}")
    cells = r.value("c(sensitivity(m, plot = FALSE))")
    assert np.isfinite(cells).all()
    assert len(cells) > 1


def test_a_column_that_scale_made_into_a_matrix(r):
    r.run("d <- mtcars; d$wt <- scale(d$wt); m <- lm(mpg ~ wt, d)")
    cells = r.value("c(sensitivity(m, 'wt', at = list(wt = 0), plot = FALSE))")
    assert cells == pytest.approx(r.value("mean(d$mpg)"))


def test_it_shares_its_name_with_carets(r):
    rate = "sensitivity(factor(c('a', 'b', 'b')), factor(c('a', 'a', 'b')), positive = 'a')"
    table = "dim(sensitivity(list(main, moderated), age, gendernum, plot = FALSE))"
    for _ in ("before library(caret)", "after"):
        assert (r.value(rate), r.value(table)) == ([0.5], [8, 2, 2])
        r.run("library(caret)")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("main, 'Age'", "Did you mean 'age'?"),
        ("main, 'age', 'age'", "two different predictors"),
        ("main, titanic$age", "names of predictors"),
        ("main, 'age', pclass = 1", "at = list(pclass = ...)"),
        ("main, 'age', at = list(1)", "needs a name"),
        ("main, 'age', at = list(pclass = 1:3)", 'by = "pclass"'),
        ("main, 'age', at = list(pclass = 'first')", "pclass takes finite numbers"),
        ("main, 'age', at = list(pclass = NA)", "not NA"),
        ("main, 'age', class = 'yes'", "They are 0 and 1"),
        ("main, 'age', scaling = titanic", "scale() or preProcess()"),
        ("main, 'age', scaling = scale(mtcars)", "none of the model's columns"),
        ("list(main, lm(fare ~ age, titanic)), 'age'", "survived and fare"),
        ("lm(fare ~ age + gender, titanic), 'age', at = list(gender = 'Male')", "'male'"),
        ("lm(fare ~ age + factor(pclass), titanic), at = list(pclass = 4)", "1, 2 and 3"),
    ],
)
def test_mistakes_are_named(r, arguments, words):
    error = r.error(f"sensitivity({arguments})")
    assert words in f"{error.message} {error.hint}"
