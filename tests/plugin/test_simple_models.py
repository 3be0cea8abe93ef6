import pytest

from rlike.testing import model_checks
from rlike.values.errors import InternalError

LEAST_SQUARES = """
def fit(x, y):
    return {"coefficients": np.linalg.lstsq(np.insert(x, 0, 1, axis=1), y)[0]}
def predict(model, x):
    return np.insert(x, 0, 1, axis=1) @ model["coefficients"]
"""
NEAREST = """
def fit(x, y):
    return {"x": x, "y": y}
def predict(model, x):
    return model["y"][((x[:, None] - model["x"]) ** 2).sum(axis=2).argmin(axis=1)]
"""
RANDOM_CENTRES = """
def fit(x, k: int, rng):
    return {"centres": x[rng.choice(len(x), k)]}
def predict(model, x):
    return ((x[:, None] - model["centres"]) ** 2).sum(axis=2).argmin(axis=1)
"""
GROUP_RATES = """
def fit(x, y):
    import pandas as pd
    by = x.select_dtypes("category").columns[0]
    return {"by": by, "rates": pd.Series(y).groupby(x[by].to_numpy()).mean()}
def predict(model, x):
    return model["rates"][x[model["by"]].to_numpy()]
"""
ECHO = """
def fit(x, y, lambda_, max_depth: int, how, sizes):
    return {"seen": repr((lambda_, max_depth, how, sizes))}
def predict(model, x):
    return x[:, 0]
"""
ECHO_USAGE = 'toy(formula, data, lambda = 1, max.depth = 3, how = "a", sizes = NULL)'


@pytest.mark.parametrize(
    "functions, settings",
    [
        (LEAST_SQUARES, {"capabilities": {"coefficients"}}),
        (NEAREST, {"task": "classification"}),
        (RANDOM_CENTRES, {"task": "clustering", "usage": "toy(formula, data, k = 3)"}),
        (
            GROUP_RATES,
            {"task": "classification", "inputs": "frame", "capabilities": {"probabilities"}},
        ),
    ],
    ids=["regression", "classes", "clusters", "pandas"],
)
def test_two_functions_pass_the_contract(simple, functions, settings):
    simple(functions, **settings)
    for check in model_checks("toy"):
        check.run()


def test_least_squares_by_hand_agrees_with_lm(simple, r):
    simple(LEAST_SQUARES)
    r.run("""
        f <- Ozone ~ log(Wind) * Temp + factor(Month)
        ours <- toy(f, airquality, subset = Day > 3, na.action = na.exclude)
        theirs <- lm(f, airquality, subset = Day > 3, na.action = na.exclude)
        new <- data.frame(Month = c(7, 5), Temp = c(80, NA), Wind = 9)
    """)
    for ask in ("coef(%s)", "fitted(%s)", "residuals(%s)", "predict(%s)", "predict(%s, new)"):
        assert r.value(f"all.equal({ask % 'ours'}, {ask % 'theirs'})") == [True], ask
    assert r.value("all.equal(glance(ours)$r.squared, summary(theirs)$r.squared)") == [True]
    assert r.value("names(coef(update(ours, . ~ Temp)))") == ["(Intercept)", "Temp"]


def test_a_saved_model_still_predicts(simple, r):
    simple(LEAST_SQUARES)
    r.run('m <- toy(mpg ~ wt, mtcars); saveRDS(m, "m.rds")')
    assert r.value('identical(predict(readRDS("m.rds"), mtcars), predict(m, mtcars))') == [True]


def test_tuning_arguments_arrive_as_python_values(simple, r):
    simple(ECHO, ECHO_USAGE)
    assert r.value("toy(mpg ~ wt, mtcars)$seen") == ["(1.0, 3, 'a', None)"]
    given = r.value('toy(mpg ~ wt, mtcars, 2L, max = 5, how = "b", sizes = 1:2)$seen')
    assert given == ["(2.0, 5, 'b', array([1, 2]))"]


@pytest.mark.parametrize(
    "code, named",
    [
        ("toy(mpg ~ wt, mtcars, lambda = NA)", "lambda"),
        ('toy(mpg ~ wt, mtcars, lambda = "big")', "lambda"),
        ("toy(mpg ~ wt, mtcars, lambda = 1:2)", "lambda"),
        ("toy(mpg ~ wt, mtcars, max.depth = 2.5)", "whole number"),
        ("toy(mpg ~ wt, mtcars, weights = hp)", "weights"),
        ("toy(Species ~ ., iris)", "Species"),
        ("toy(mpg ~ log(am), mtcars)", "log(am)"),
        ("toy(mpg ~ 1, mtcars)", "no predictors"),
        ("toy(mpg ~ wt + offset(hp), mtcars)", "offset"),
        ("toy(Ozone ~ Wind, airquality, na.action = na.pass)", "Ozone"),
        ("predict(toy(mpg ~ wt, mtcars), data = mtcars)", "newdata"),
        ('predict(toy(mpg ~ wt, mtcars), type = "prob")', "type"),
    ],
)
def test_a_mistake_is_named(simple, r, code, named):
    simple(ECHO, ECHO_USAGE)
    error = r.error(code)
    assert named in f"{error.message} {error.hint}"
    assert not isinstance(error, InternalError)


def test_a_classifier_needs_classes(simple, r):
    simple(NEAREST, task="classification")
    assert "setosa in every row" in r.error("toy(Species ~ ., iris[1:50, ])").hint
    assert "measurements" in r.error("toy(mpg ~ wt, mtcars)").hint
    assert r.value("levels(predict(toy(am ~ wt, mtcars), mtcars[1, ]))") == ["0", "1"]


def test_r_seeds_the_generator(simple, r):
    simple(RANDOM_CENTRES, "toy(formula, data, k = 3)", "clustering")
    first, again, other = (r.value(f"set.seed({s}); toy(~ ., mtcars)$centres") for s in (1, 1, 2))
    assert first == again != other


def test_a_users_own_method_takes_over(simple, r):
    simple(LEAST_SQUARES)
    assert r.output('print.toy <- function(x) cat("mine\\n"); toy(mpg ~ wt, mtcars)') == "mine\n"
