"""Every quick path gives what R's full rules give."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rlike import Interpreter, RError
from rlike.library.index import library_exports
from rlike.runtime import compiler, in_place, indexing
from rlike.runtime.builtins import Builtin
from rlike.runtime.events import Warned
from rlike.values import memory
from rlike.values.deparse import deparse_line

SCALARS = """0 1 2 -1 2.5 -0.5 1e308 Inf NaN NA NA_real_ 0L 1L 3L -3L 2147483647L TRUE FALSE
"a" "" "%d" NA_character_""".split()
VECTORS = """NULL numeric() c(1.5,2,-3) c(1,NA,NaN) 1:3 c(3L,NA) c(TRUE,FALSE,TRUE) c(TRUE,NA,FALSE)
c("a","b",NA) c(a=1,b=2,c=3) c(a=1L) factor(c("a","b","a")) as.Date("2020-01-01")+0:2 list(1,"a")
list(a=1,b=1:3) structure(list(a=1,b=2),class="own") structure(c(1,2),class="own") diag(2)
matrix(1:6,2,dimnames=list(NULL,c("a","b","c"))) matrix(c(1,2),2,dimnames=list(c("a","b"),NULL))
data.frame(a=c(1,2,3),b=factor(c("x","y","x"))) table(c("a","b","a"))""".split()
values = st.sampled_from(SCALARS + VECTORS)
subscripts = st.sampled_from([*SCALARS, "4", "1:2", "c(TRUE,FALSE,TRUE)", "c(3L,NA)", '"b"'])

WITH_SHORTCUTS = {
    export.name: function
    for _, export in library_exports().values()
    if export.usage and isinstance(function := export.load(), Builtin) and function.shortcuts
}
SHARED = Interpreter()


@pytest.fixture(autouse=True, scope="module")
def little_memory():
    """So that the largest integer, drawn as a count, is refused."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "_largest_size", lambda: 5e7)
        yield


def outcome(code):
    """The value, exactly, and any warnings; or else the error. A function's body is compiled."""
    try:
        events = SHARED.run(f"set.seed(1); result <- (function() {{ {code} }})()")
    except RError as error:
        return error.message
    result = SHARED.evaluate("result")
    with SHARED.active():
        return deparse_line(result), [e.message for e in events if isinstance(e, Warned)]


@pytest.mark.parametrize("name", WITH_SHORTCUTS)
@settings(max_examples=30)
@given(data=st.data())
def test_a_shortcut_agrees_with_its_built_in(name, data):
    function = WITH_SHORTCUTS[name]
    count = data.draw(st.sampled_from(list(function.shortcuts)[:3]))
    args = [data.draw(values) for _ in range(count)]
    if "na.rm" in function.signature.names:
        args += data.draw(st.sampled_from([[], ["na.rm = TRUE"]]))
    code = f"`{name}`({', '.join(args)})"
    quick = outcome(code)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(function, "shortcuts", {})
        assert quick == outcome(code), code


@settings(max_examples=200)
@given(st.sampled_from(sorted(compiler.BINARY)), values, values)
@example("^", "3", "c(a=2)")
def test_an_inline_operator_agrees_with_its_function(operator, x, y):
    start = f"x <- {x}; y <- {y};"
    assert outcome(f"{start} x {operator} y") == outcome(f"{start} `{operator}`(e1 = x, e2 = y)")


@settings(max_examples=300)
@given(values, st.sampled_from(["x[i]", "x[[i]]", "x[i, j]", "x[i, ]", "x[, j]", "x$a"]), st.data())
def test_quick_reading_agrees_with_the_full_rules(x, form, data):
    code = f"x <- {x}; i <- {data.draw(subscripts)}; j <- {data.draw(subscripts)}; {form}"
    quick = outcome(code)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiler, "_QUICK_READERS", {})
        patch.setattr(indexing, "position_in", lambda x, i: None)
        assert quick == outcome(code), code


TARGETS = ["x[i]", "x[[i]]", "x[i, j]", "x[i, ]", "x$a", "x$b[i]", "x$a[i]", "x[[j]][i]"]


@settings(max_examples=400)
@given(st.sampled_from(VECTORS), st.sampled_from(TARGETS), values, subscripts, subscripts)
def test_writing_in_place_agrees_with_the_full_rules(x, target, value, i, j):
    code = f"x <- {x}; i <- {i}; j <- {j}; {target} <- {value}; {target} <- {value}; x"
    quick = outcome(code)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(in_place, "_UNSHARED", -1)
        assert quick == outcome(code), code


@pytest.mark.parametrize(
    "code",
    [
        "f <- function(max) max(1, 2); f(function(...) 'mine')",
        "for (i in 1:2) { y <- max(1, 2); max <- function(...) 'mine' }; y",
        "f <- function() max(1, 2); f(); max <- function(...) 'mine'; f()",
        "max <- 5; f <- function() if (max(1, 2) == 2) 'mine'; f()",
    ],
)
def test_a_shortcut_is_taken_only_while_the_name_means_the_built_in(r, code):
    assert r.value(code) == ["mine"]


def test_a_method_is_used_although_the_element_could_be_written_in_place(r):
    r.run("x <- structure(list(n = 1), class = 'own'); x$n <- 2; x$n <- 3")
    assert r.value("`$<-.own` <- function(x, name, value) 'mine'; x$n <- 4; x") == ["mine"]


def test_a_column_cannot_outgrow_its_data_frame(r):
    r.run("d <- data.frame(a = c(1, 2)); d$a[1] <- 5; d$a[2] <- 6")
    assert r.error("d$a[3] <- 7").message == "replacement has 3 rows, data has 2"
