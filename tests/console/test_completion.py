from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike import Interpreter
from rlike.console.editing.completion import completions
from rlike.console.editing.signatures import signature


@pytest.mark.parametrize(
    "typed, stem, offers",
    [
        ("1 + shop_", "shop_", ["shop_data"]),
        ("shop_data$", "", ["price", "`unit cost`", "more"]),
        ("shop_data$more$d", "d", ["deep"]),
        ("discount(c(1), rate_", "rate_", ["rate_percent = "]),
        ("'shop_", "shop_", []),
        ("absent$", "", []),
    ],
)
def test_offers(r, typed, stem, offers):
    r.run("shop_data <- list(price = 1, `unit cost` = 2, more = list(deep = 3))")
    r.run("discount <- function(x, rate_percent, ...) x")
    with r.active():
        assert completions(typed, r.session.globals) == (stem, offers)


def offered(r, typed, **context):
    with r.active():
        return completions(typed, r.session.globals, **context)[1]


@pytest.mark.parametrize(
    "typed, context, first",
    [
        ("lm(mpg ~ dr", {"after": ", mtcars)"}, "drat"),
        ("iris |> subset(Sp", {}, "Species"),
        ("with(iris, mean(Petal.W", {}, "Petal.Width"),
        ("lm(Oz", {"recent": "head(airquality)"}, "Ozone"),
        ("glm(surv", {}, "survived"),
        ("iris[, 'Sp", {}, "Species"),
        ("m <- 1; predict(m, newd", {}, "newdata = "),
        ("library(neuraln", {}, "neuralnet"),
        ("MASS::ld", {}, "lda"),
        ("randomFor", {}, "randomForest"),
        ("summ", {}, "summary"),
    ],
)
def test_the_likeliest_offer_is_first(r, typed, context, first):
    r.run("m <- lm(mpg ~ wt, mtcars)")
    assert offered(r, typed, **context)[0] == first


def test_files_complete_inside_quotes(r):
    Path("my data").mkdir()
    Path("my data/sales.csv").touch()
    assert offered(r, 'read.csv("my') == ["my data/"]
    assert offered(r, 'read.csv("my data/s') == ["sales.csv"]
    assert offered(r, 'read.csv("absent/') == []
    r.session.restricted = True
    assert offered(r, 'read.csv("my') == []


@pytest.mark.parametrize(
    "typed, line, marked",
    [
        ("f(", "f(a, b = 2, ..., last = TRUE)", "a"),
        ("f(c(1, 2), x[1, ", "f(a, b = 2, ..., last = TRUE)", "b = 2"),
        ("f(a = 1, ", "f(a, b = 2, ..., last = TRUE)", "b = 2"),
        ("x |> f(1, 2, ", "f(a, b = 2, ..., last = TRUE)", "..."),
        ("f(last = ", "f(…, ..., last = TRUE)", "last = TRUE"),
    ],
)
def test_the_signature_marks_the_argument_being_typed(r, typed, line, marked):
    r.run("f <- function(a, b = 2, ..., last = TRUE) a")
    with r.active():
        pieces = signature(typed, r.session.globals, width=28)
    assert "".join(text for _, text in pieces) == line
    assert [text for style, text in pieces if style] == [marked]


@given(st.text("fc()[]{},=~$:'\"`#/ \n1|>", max_size=12))
def test_any_unfinished_code_can_be_completed(code):
    r = Interpreter()
    with r.active():
        stem, offers = completions(code, r.session.globals)
        signature(code, r.session.globals, width=40)
    assert code.endswith(stem)
    assert len(set(offers)) == len(offers)
