import gc

import pytest

from rlike import Interpreter
from rlike.runtime import cycles
from rlike.values import Environment


@pytest.fixture(autouse=True)
def no_earlier_suspects(monkeypatch):
    """How long a search waits depends on what is alive, and so on the tests that ran before."""
    monkeypatch.setattr(cycles, "_suspects", cycles._Suspects())


def alive(test):
    gc.collect()
    return sum(isinstance(item, Environment) and test(item) for item in gc.get_objects())


@pytest.mark.parametrize(
    "body",
    [
        "marked <- lm(mpg ~ wt, mtcars); coef(marked)",
        "marked <- step(lm(mpg ~ wt, mtcars), trace = 0); 1",
        "marked <- list(f = function() 1); 1",
        "marked <- new.env(); marked$fits <- list(list(y ~ x)); 1",
        "local({ marked <- list(y ~ x); 1 })",
    ],
)
def test_a_function_that_keeps_a_model_in_a_local_frees_it(r, body):
    before = alive(lambda env: "marked" in env.vars)
    r.run(f"f <- function() {{ {body} }}; for (i in 1:100) f()")
    assert alive(lambda env: "marked" in env.vars) < before + 20


def test_dropped_interpreters_are_freed():
    for _ in range(300):
        Interpreter().run("dropped <- list(y ~ x)")
    assert alive(lambda env: "dropped" in env.vars) < 150


def test_whatever_can_still_be_reached_survives(r):
    r.run("""
        counter <- function(n) { self <- list(get = function() n); self }
        fit <- function(k) { d <- mtcars[1:k, ]; m <- lm(mpg ~ wt, d); m }
        counters <- lapply(1:300, counter)
        hidden <- structure(1, kept = list(list(fit(20))))
        refits <- sapply(10:32, function(k) { m <- fit(k); for (i in 1:20) counter(i); m$terms })
    """)
    assert r.value("sum(sapply(counters, function(x) x$get()))") == [300 * 301 / 2]
    assert r.value("sapply(refits, function(f) nrow(environment(f)$d))") == list(range(10, 33))
    assert r.value("environment(attr(hidden, 'kept')[[1]][[1]]$terms)$k") == [20]
