import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

from rlike import Interpreter, kernels
from rlike.runtime.events import Plot

DEEP = """
bank <- UniversalBank[-c(1, 6)]
deep <- rpart::rpart(PersonalLoan ~ ., bank, method = "class", cp = 0.002, minsplit = 5)
"""


def impurity(y, measure):
    if measure == "anova":
        return ((y - y.mean()) ** 2).sum()
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return len(y) * (1 - shares @ shares if measure == "gini" else -shares @ np.log(shares))


@pytest.fixture(scope="module")
def shared():
    return Interpreter()


@pytest.mark.parametrize("measure", ["gini", "information", "anova"])
@pytest.mark.parametrize("as_factor", [False, True])
@given(seed=st.integers(0, 10**6), classes=st.integers(2, 4))
def test_the_first_split_is_the_best_of_all(shared, measure, as_factor, seed, classes):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 5 if as_factor else 40, 90), rng.integers(0, classes, 90)
    values = np.unique(x)
    groups = [values[:i] for i in range(1, len(values))]
    if as_factor:
        groups = [g for n in range(1, len(values)) for g in itertools.combinations(values, n)]
    sides = [np.isin(x, group) for group in groups]
    least = min(impurity(y[left], measure) + impurity(y[~left], measure) for left in sides)
    whole = impurity(y, measure)

    shared["x"], shared["y"] = x, y
    how = "" if measure == "anova" else f', method = "class", parms = list(split = "{measure}")'
    shared.run(
        f"gain <- rpart::rpart(y ~ {'factor(x)' if as_factor else 'x'}, minbucket = 1, cp = -1,"
        f' maxdepth = 1, xval = 0{how})$splits[1, "improve"]'
    )
    expected = (whole - least) / (whole if measure == "anova" else 1)
    assert shared.evaluate("gain").tolist() == pytest.approx([expected])


@pytest.mark.parametrize(
    "code",
    [
        "m <- rpart::rpart(Price ~ ., ToyotaCorolla, cp = 0.001); c(m$cptable)",
        "m <- randomForest::randomForest(Price ~ ., ToyotaCorolla, ntree = 9, importance = TRUE);"
        "c(m$mse, m$importance, predict(m, ToyotaCorolla))",
    ],
)
def test_threads_change_nothing(r, monkeypatch, code):
    alone = r.value(f"set.seed(1); {code}")
    monkeypatch.setattr(kernels, "_CELLS_WORTH_THREADS", 0)
    monkeypatch.setattr(kernels.os, "cpu_count", lambda: 5)
    assert r.value(f"set.seed(1); {code}") == alone
    assert r.value(f"set.seed(2); {code}") != alone


def test_out_of_bag_votes_come_only_from_trees_that_missed_the_row(r):
    r.run("""
        library(randomForest)
        set.seed(1)
        m <- randomForest(mpg ~ ., mtcars, ntree = 30, keep.inbag = TRUE)
        each <- predict(m, mtcars, predict.all = TRUE)$individual
        by_hand <- rowSums(each * (m$inbag == 0)) / rowSums(m$inbag == 0)
    """)
    assert r.value("m$predicted") == pytest.approx(r.value("by_hand"))
    assert r.value("m$mse[30]") == pytest.approx(r.value("mean((by_hand - mtcars$mpg)^2)"))


def test_a_forest_matches_text_to_its_training_levels(r):
    r.run("set.seed(1); m <- randomForest::randomForest(factor(survived) ~ gender, titanic)")
    assert r.value('as.character(predict(m, data.frame(gender = "male")))') == ["0"]
    assert r.value('as.character(predict(m, data.frame(gender = "female")))') == ["1"]


def test_a_forest_from_x_and_y_finds_columns_by_name(r):
    r.run("m <- randomForest::randomForest(iris[-5], iris$Species, ntree = 10)")
    assert r.value("identical(predict(m, iris), predict(m, rev(iris)))") == [True]
    assert "Petal.Width" in r.error("predict(m, iris[-4])").hint


@pytest.mark.parametrize(
    "code, word",
    [
        ("rpart(Species ~ ., iris[1:50, ])", "setosa"),
        ("rpart(mpg ~ wt * hp, mtcars)", "interaction"),
        ("rpart(mpg ~ wt, mtcars, minspilt = 2)", "minsplit"),
        ("rpart(factor(pclass) ~ name, titanic)", "name has"),
        ('rpart(gender ~ age, titanic, method = "anova")', "gender"),
        ('rpart(Species ~ ., iris, parms = list(split = "entropy"))', "information"),
        ('rpart(mpg ~ wt, mtcars, method = "poisson")', "poisson"),
        ('predict(rpart(survived ~ age, titanic), type = "class")', 'method = "class"'),
        ("m <- diag(32)[, 1:3]; predict(rpart(mtcars$mpg ~ m), list(m = diag(2)))", "variable"),
        ("rpart(mpg ~ wt, transform(mtcars, mpg = 1 / am))", "Hornet 4 Drive"),
        ("plotcp(rpart(mpg ~ wt, mtcars, xval = 0))", "xval"),
        ("randomForest(Ozone ~ ., airquality)", "Ozone"),
        ("randomForest(airquality[-6], airquality$Day)", "Ozone"),
        ("randomForest(Species ~ ., iris[1:100, ])", "virginica"),
        ("randomForest(age ~ factor(name), titanic)", "factor(name)"),
        ("randomForest(Species ~ ., iris, sampsize = c(60, 5, 5))", "50 rows"),
        ("randomForest(Species ~ ., iris, cutoff = c(0.5, 0.5))", "3 classes"),
        ("randomForest(mpg ~ ., mtcars, corr.bias = TRUE)", "corr.bias"),
    ],
)
def test_an_error_names_its_cause(r, code, word):
    error = r.error(f"library(rpart); library(randomForest); {code}")
    assert word in f"{error.message} {error.hint}"


@pytest.mark.parametrize(
    "code, word",
    [
        ("randomForest(survived ~ age, titanic, ntree = 2)", "factor"),
        ("randomForest(gender ~ age, titanic, ntree = 2)", "text"),
        ("rpart(mpg ~ wt, mtcars, minsplit = 1)", "minbucket = 1"),
        ("rpart(mpg ~ wt, mtcars, cp = 0.5, control = list(minsplit = 4))", "overrules cp"),
        ("printcp(rpart(gender ~ age, titanic, parms = list(loss = 0:3 %% 3)))", "xerror"),
    ],
)
def test_a_likely_misreading_gets_a_note(r, code, word):
    (note,) = r.notes(f"library(rpart); library(randomForest); {code}")
    assert word in note


@pytest.mark.parametrize(
    "code",
    [
        'rpart.plot(deep, main = "Loans")',
        "prp(deep, type = 1, extra = 1, under = TRUE)",
        "rpart.plot(deep, type = 4, extra = 104, nn = TRUE)",
        "plot(deep); text(deep, use.n = TRUE)",
    ],
)
def test_a_large_tree_is_drawn_with_no_label_small_clipped_or_covered(r, code):
    events = r.run(f"library(rpart.plot); {DEEP}{code}")
    page = [event for event in events if isinstance(event, Plot)][-1].figure
    renderer = FigureCanvasAgg(page).get_renderer()
    texts = page.axes[0].texts
    boxes = [text.get_window_extent(renderer) for text in texts]
    assert len(texts) > 60
    assert min(text.get_fontsize() for text in texts) >= 7.5
    assert all(page.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize(
    "code, pages",
    [
        ("plotcp(tree); rsq.rpart(tree); rattle::fancyRpartPlot(tree)", 4),
        ("plot(forest); varImpPlot(forest); partialPlot(forest, mtcars, wt)", 3),
        ("par(mfrow = c(1, 2)); rpart.plot(tree); prp(prune(tree, 1))", 1),
    ],
)
def test_each_plot_draws_its_pages(r, code, pages):
    events = r.run(f"""
        library(rpart.plot); library(randomForest)
        tree <- rpart(mpg ~ ., mtcars)
        forest <- randomForest(mpg ~ ., mtcars, ntree = 5, importance = TRUE)
        {code}
    """)
    assert len({event.figure for event in events if isinstance(event, Plot)}) == pages


@pytest.mark.parametrize(
    "fit",
    [
        "rpart::rpart(Temp ~ ., transform(airquality, Month = factor(Month)))$splits",
        "rpart::rpart(factor(gear) ~ factor(carb) + wt + hp, mtcars, minsplit = 4)$cptable",
        'rpart::rpart(am ~ ., mtcars, method = "class", minsplit = 4)$splits',
        "randomForest::randomForest(factor(am) ~ factor(cyl) + wt, mtcars, ntree = 5)$importance",
        "rpart::rpart(mpg ~ wt + no, transform(mtcars, no = NA), surrogatestyle = 1)$cptable",
        "randomForest::randomForest(mpg ~ ., mtcars, ntree = 5)$mse",
    ],
)
def test_compiling_changes_no_digit(r, monkeypatch, fit):
    results = []
    for steps in (-np.inf, np.inf):
        monkeypatch.setattr(kernels.Loop, "steps_so_far", steps)
        results.append(r.value(f"set.seed(1); c({fit})"))
    assert results[0] == results[1]
