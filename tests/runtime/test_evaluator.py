import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike import Interpreter
from rlike.runtime.compiler import BINARY
from rlike.runtime.events import Failed

SCALARS = [
    "0",
    "1",
    "-2.5",
    "1e308",
    "Inf",
    "-Inf",
    "NaN",
    "NA",
    "0L",
    "7L",
    "-3L",
    "2147483647L",
    "TRUE",
]
SHARED = Interpreter()


@given(st.sampled_from(sorted(BINARY)), st.sampled_from(SCALARS), st.sampled_from(SCALARS))
def test_scalar_shortcuts_agree_with_the_vector_rules(operator, x, y):
    code = f"{{x <- {x}; y <- {y}; identical(x {operator} y, (c(x, x) {operator} c(y, y))[1])}}"
    assert SHARED.evaluate(code).tolist() == [True]


@pytest.mark.parametrize(
    "alias",
    [
        "y <- x",
        "y <- list(x)[[1]]",
        "y <- as.numeric(x)",
        "y <- (function(v) v)(x)",
        "y <- structure(x, unit = 'kg')",
        "f <- (function(v) { force(v); function() v })(x); delayedAssign('y', f())",
    ],
)
def test_changing_an_element_never_shows_through_another_name(r, alias):
    assert r.value(f"x <- c(1, 2); x[1] <- 5; {alias}; x[2] <- 9; x[3] <- 9; y") == [5, 2]


def test_changing_a_member_never_shows_through_another_name(r):
    r.run("d <- list(v = c(1, 2)); d$v[1] <- 5; e <- d; v <- d$v; d$v[2] <- 9; d$v[1] <- 9")
    assert r.value("c(e$v, v, d$v)") == [5, 2, 5, 2, 9, 9]


def test_a_literal_in_a_function_is_never_changed(r):
    assert r.value("f <- function() { x <- NA; x[1] <- TRUE; x }; f(); body(f)[[2]][[3]]") == [None]


@pytest.mark.parametrize("target", ["x[i]", "x[[i]]", "m[i, 1]", "d$v[i]", "e$v[i]"])
def test_a_loop_does_not_copy_the_vector_that_it_fills(r, target, monkeypatch):
    from rlike.values import replacement

    copies = []
    write = replacement._write
    r.run("x <- numeric(50); m <- matrix(0, 50, 2); d <- list(v = x); e <- new.env(); e$v <- x")
    monkeypatch.setattr(replacement, "_write", lambda *args: copies.append(1) or write(*args))
    r.run(f"for (i in 2:50) {target} <- {target.replace('i', 'i - 1')} + length(x)")
    assert r.value(target) == [49 * 50]
    assert len(copies) <= 3


def test_deep_recursion_fits_a_windows_sized_stack(r):
    results = []
    code = """
        down <- function(n) if (n == 0) 0 else 1 + down(n - 1)
        through <- function(n) if (n == 0) 0 else 1 + sapply(n - 1, through)
        c(down(4000), through(1000))
    """
    threading.stack_size(2 << 20)
    worker = threading.Thread(target=lambda: results.append(r.value(code)))
    worker.start()
    threading.stack_size(0)
    worker.join()
    assert results == [[4000, 1000]]


def test_endless_recursion_is_an_error_and_the_workspace_lives_on(r):
    assert "nested too deeply" in r.error("x <- 1; f <- function() f(); f()").message
    assert r.value("x") == [1]


def test_long_chains_and_deep_blocks_compile(r):
    assert r.value("x <- 1; " + " + ".join(["x"] * 5000)) == [5000]
    assert r.value("n <- 0; " + "for (i in 1:1) " * 40 + "{ n <- n + 1; next; n <- 99 }; n") == [1]
    ladder = " else ".join(f"if (n == {k}) return({k})" for k in range(300))
    assert r.value(f"f <- function(n) {{ {ladder}; -1 }}; f(299)") == [299]


def test_a_redefined_operator_is_used(r):
    assert r.value("local({ `%%` <- function(a, b) 'mine'; f <- function() 1 %% 2; f() })") == [
        "mine"
    ]
    assert r.value("7 %% 2") == [1]


def test_an_unimplemented_argument_is_refused_by_name(r):
    assert "'max.names'" in r.error("all.vars(y ~ x, max.names = 1)").message


@pytest.mark.parametrize(
    ("code", "place", "hint"),
    [
        ("revenue <- 1; Revenue + 1", "Revenue", "Did you mean 'revenue'?"),
        ("lenght(1)", "lenght", "Did you mean length()?"),
        ("arima(1)", "arima", "rlike does not provide it"),
        ("d <- data.frame(age = 1); age", "age", "d$age"),
        ("read.csv(loans.csv)", "loans.csv", '"loans.csv"'),
        ("x <- 1:3; x(2)", "x", "x[...]"),
        ("if (true) 1", "true", "TRUE"),
        ("f <- function(v) v[[5]]; f(1:2)", "v[[5]]", "element 5 of 2"),
    ],
)
def test_an_error_has_its_place_and_a_hint(r, code, place, hint):
    error = r.error(code)
    assert error.span.text == place
    assert hint in error.hint


def test_errors_become_events_on_request(r):
    stopped = r.run("1; stop('no'); 2", on_error="stop")
    assert (stopped.text, stopped[-1].error.message) == ("[1] 1\n", "no")
    went_on = r.run("1; stop('no'); 2", on_error="continue")
    assert went_on.text == "[1] 1\n[1] 2\n"
    assert sum(isinstance(event, Failed) for event in went_on) == 1


def test_interpreters_share_nothing(r):
    r.run("x <- 1; options(digits = 3); library(neuralnet); letters[1] <- 'z'")
    other = Interpreter()
    assert other.run("exists('x'); pi; exists('neuralnet'); letters[1]").text == (
        '[1] FALSE\n[1] 3.141593\n[1] FALSE\n[1] "a"\n'
    )


def test_an_unattached_function_works_with_one_note(r):
    notes = r.notes("for (i in 1:3) try(compute(1, 1), silent = TRUE)")
    assert notes == ["In R, compute() needs library(neuralnet) first."]
    assert r.notes("options(rlike.notes = FALSE); try(compute(1, 1), silent = TRUE)") == []


def test_a_package_that_is_lacking_warns_and_the_script_goes_on(r):
    assert "keras" in r.warnings("library(keras); x <- 1")[0]
    assert r.value("x") == [1]


def test_a_failed_call_to_a_masking_function_names_the_one_that_it_masks(r):
    error = r.error("library(ROCR); library(neuralnet); prediction(c(0.2, 0.9), c(0, 1))")
    assert "ROCR::prediction()" in error.hint
