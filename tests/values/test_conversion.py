"""Getting and setting R's variables from Python."""

import datetime

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("NULL", None),
        ("NA_real_", None),
        ("2L", 2),
        ("c(a = 2.5)", 2.5),
        ("TRUE", True),
        ('factor("a")', "a"),
        ('as.Date("2024-02-29")', datetime.date(2024, 2, 29)),
        ('list(a = 1, b = list("x", NULL))', {"a": 1.0, "b": ["x", None]}),
    ],
)
def test_scalars_and_lists(r, code, expected):
    r.run(f"x <- {code}")
    assert r["x"] == expected
    assert type(r["x"]) is type(expected)


@pytest.mark.parametrize(
    "code",
    [
        "c(1.5, NA)",
        "1:3",
        "c(TRUE, NA)",
        'c("a", NA)',
        "matrix(1:6, 2)",
        "array(as.numeric(1:8), c(2, 2, 2))",
        'ordered(c("lo", NA, "hi"), c("lo", "hi"))',
        'as.Date(c("2024-01-31", NA))',
        'list(a = 1:2, b = list(c = "x"))',
        "iris",
        "mtcars",
        "airquality[5:9, ]",
        'data.frame(s = c("a", NA), l = c(NA, TRUE), d = as.Date(c(NA, "2020-05-01")))',
        'data.frame(t = as.POSIXct("2024-03-01 10:30", tz = "America/New_York"))',
        "data.frame(a = 1:2, a = 3:4, check.names = FALSE)",
    ],
)
def test_round_trip(r, code):
    r.run(f"x <- {code}")
    r["y"] = r["x"]
    assert r.value("identical(x, y)") == [True]


def test_a_frame_keeps_its_types_and_row_names(r):
    r.run('d <- data.frame(n = c(1L, NA), f = factor(c("b", "a")), row.names = c("p", "q"))')
    table = r["d"]
    assert table.index.tolist() == ["p", "q"]
    assert table["n"].tolist() == [1, pd.NA]
    assert table["f"].cat.categories.tolist() == ["a", "b"]


def test_a_matrix_keeps_its_layout(r):
    r["m"] = np.array([[1, 2, 3], [4, 5, 6]])
    assert r.value("m[2, ]") == [4, 5, 6]
    assert r["m"].tolist() == [[1, 2, 3], [4, 5, 6]]


def test_neither_side_sees_the_others_changes(r):
    array, table = np.array([1.0, 2.0]), pd.DataFrame({"a": [1.0, 2.0]})
    r["x"], r["d"] = array, table
    array[0] = table.loc[0, "a"] = r["x"][1] = 9
    fetched = r["d"]
    fetched.loc[1, "a"] = 9
    assert r.value("c(x, d$a)") == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("item", "code"),
    [
        ([2, 4], "c(2L, 4L)"),
        ([2, 4.5, None], "c(2, 4.5, NA)"),
        ([[1], "a"], 'list(1L, "a")'),
        (np.array([2**40, 1]), "c(2^40, 1)"),
        (np.float32(0.5), "0.5"),
        (pd.Series([1.0, 2.0], ["a", "b"]), "c(a = 1, b = 2)"),
        (pd.Series(["a", np.nan], dtype=object), 'c("a", NA)'),
        (pd.DataFrame({"a": [1, 2]}, ["x", "x"]), 'data.frame(a = 1:2, row.names = c("x", "x.1"))'),
    ],
)
def test_from_python(r, item, code):
    r["x"] = item
    assert r.value(f"identical(x, {code})") == [True]


def test_an_object_that_r_cannot_hold_is_refused(r):
    with pytest.raises(TypeError, match="cannot convert a set"):
        r["x"] = {1}
