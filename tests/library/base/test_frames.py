"""Frame indexing and joins against plain Python, and the hints that R's output cannot show."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rlike.values import Character, Integer, make_frame
from rlike.values.distinct import unique_names
from rlike.values.frames import row_names, take_rows

sharing_a_session = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
keys = st.lists(st.none() | st.integers(0, 5), max_size=25)
SHOP = 'd <- data.frame(price = c(3, NA, 5), region = factor(c("N", "S", "N")))\n'


def define(r, **values):
    for name, value in values.items():
        r.session.globals.set(name, value)


def numbered(rows):
    numbers = range(1, rows + 1)
    return make_frame({"n": Integer(numbers), "s": Character([f"s{n}" for n in numbers])})


@sharing_a_session
@given(st.integers(0, 8), st.lists(st.none() | st.integers(0, 10), max_size=12))
def test_rows_by_number(r, rows, index):
    define(r, d=numbered(rows), i=Integer.of(index))
    expected = [i if i and i <= rows else None for i in index if i != 0]
    assert r.value("d[i, ]$n") == r.value('d[i, "n"]') == expected
    assert r.value("d[i, ]$s") == [n and f"s{n}" for n in expected]
    assert r.value("rownames(d[i, ])") == unique_names([str(n or "NA") for n in expected])


@sharing_a_session
@given(st.lists(st.integers(1, 8), min_size=1))
def test_negative_rows_are_the_rest(r, index):
    define(r, d=numbered(8), i=Integer(index))
    assert r.value("d[-i, ]$n") == [n for n in range(1, 9) if n not in index]


@sharing_a_session
@given(st.lists(st.tuples(st.integers(1, 7), st.integers(-9, 9)), max_size=8))
def test_assigning_cells_grows_the_frame_and_spares_its_copies(r, changes):
    define(r, d=numbered(4))
    r.run("copy <- d; column <- d$n")
    expected = [1, 2, 3, 4]
    for row, value in changes:
        r.run(f'd[{row}, "n"] <- {value}L')
        expected += [None] * (row - len(expected))
        expected[row - 1] = value
    assert r.value("d$n") == expected
    assert r.value("c(nrow(d), length(d$s))") == [len(expected)] * 2
    assert r.value("copy$n") == r.value("column") == [1, 2, 3, 4]


@sharing_a_session
@given(keys, keys, st.booleans(), st.booleans(), st.booleans())
def test_merge_pairs_the_rows_with_equal_keys(r, left, right, all_x, all_y, sort):
    define(r, a=Integer.of(left), b=Integer.of(right))
    r.run(
        "m <- merge(data.frame(k = a, i = seq_along(a)), data.frame(k = b, j = seq_along(b)),"
        f" all.x = {all_x:d}, all.y = {all_y:d}, sort = {sort:d})"
    )
    xs, ys = list(enumerate(left, 1)), list(enumerate(right, 1))
    expected = [(k, i, j) for i, k in xs for j, other in ys if k == other]
    expected += [(k, i, None) for i, k in xs if all_x and k not in right]
    expected += [(k, None, j) for j, k in ys if all_y and k not in left]
    found = list(zip(r.value("m$k"), r.value("m$i"), r.value("m$j"), strict=True))
    assert Counter(found) == Counter(expected)
    if sort:
        assert r.value("is.unsorted(m$k, na.rm = TRUE)") == [False]


def test_row_names_survive_resampling_a_resample_many_times():
    frame, names = numbered(3), ["1", "2", "3"]
    for _ in range(12):
        frame = take_rows(frame, np.array([2, 0, 0]))
        names = unique_names([names[2], names[0], names[0]])
    assert row_names(frame).tolist() == names


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ('d[, "Price"]', "Did you mean 'price'?"),
        ('d[c("price", "weight")]', "The columns are: price, region."),
        ('d[d$region == "N"]', "put a comma after the condition"),
        ("d[d$price > 4, 1] <- 0", "which()"),
        ("d$tax <- d$prise * 2", "right-hand side is empty"),
        ('merge(d, d, by = "regions")', "Did you mean 'region'?"),
        ('rbind(d, data.frame(Price = 1, region = "N"))', "Did you mean 'price'?"),
        ("table(d$price, d$regon)", "d$regon has 0 values"),
        ('relevel(d$region, "E")', "The levels are: N, S."),
        ("cut(1:9, c(0, 5, 9), labels = 1:3)", "3 breaks need 2 labels"),
        ("aggregate(d$price, d$region, mean)", "list()"),
    ],
)
def test_hints(r, code, hint):
    assert hint in r.error(SHOP + code).hint


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ('d$region[1] <- "E"', "'E' is not among the factor's levels (N, S)"),
        ('d[1, "Price"]', "Did you mean 'price'?"),
        ('merge(d, data.frame(Region = "N"))', 'by.x = "region", by.y = "Region"'),
        ("fix(d)", "nothing has changed"),
    ],
)
def test_notes(r, code, text):
    (note,) = r.notes(SHOP + code)
    assert text in note


def test_a_deliberate_cross_join_gets_no_note(r):
    assert r.notes(SHOP + "merge(d, data.frame(year = 1:2))") == []


def test_reshape_labels_columns_in_the_order_given(r):
    notes = r.notes(
        "wide <- data.frame(z1 = 1, b1 = 2, z2 = 3, b2 = 4)\n"
        'long <- reshape(wide, varying = 1:4, v.names = c("z", "b"), direction = "long")'
    )
    assert r.value("long$z") == [1, 3]
    assert "R mislabels" in notes[0]


def test_view_shows_the_size_and_the_first_rows(r):
    lines = r.output("View(iris)").splitlines()
    assert (lines[0], lines[-1]) == ("iris: 150 rows, 5 columns", "... and 140 more rows")


@pytest.mark.parametrize("use", ["t", "matrix", "as.matrix", "cbind", "rev"])
@pytest.mark.parametrize(("rows", "names"), [("", ["1", "2", "3"]), ("c(1, 1)", ["1", "1.1"])])
def test_row_names_not_yet_spelled_are_text_like_any_other(r, use, rows, names):
    assert sorted(r.value(SHOP + f"{use}(rownames(d[{rows}, ]))")) == names


def test_a_frame_with_missing_names_can_be_combined(r):
    r.run(SHOP + 'gap <- setNames(d, c("price", NA)); bare <- unname(d)')
    assert r.value("names(data.frame(gap))") == ["price", "NA."]
    assert r.value("nrow(merge(bare, d, by = 1))") == [3]
    assert r.error("rbind(gap, bare)").message == "names do not match previous names"
