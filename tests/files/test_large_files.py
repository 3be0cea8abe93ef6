"""A large file, which pyarrow splits, gives just what the same text gives when it is small."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rlike import RError
from rlike.library.files.tables import grid
from rlike.values import Character

CELLS = [
    *("", " ", "NA", '"NA"', " NA", "T", "true", "1", " 2", "3 ", "007", "2147483648", "0x1A"),
    *("1.5", '"2.5"', " 1.5 ", "1e3", "1d3", "+1.5", ".5", "-Inf", "inf", "NaN", "nan(1)", "n/a"),
    *("é", '"a,b"', '"two\nlines"', '"say ""hi"""', '5" nail', 'p"q"r', ' "x"', '"a"b', '"open'),
]
ROWS = st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), max_size=3)
shares_a_session = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def outcome(r, code):
    try:
        return r.output(f"dput({code})")
    except RError as error:
        return error.message


@pytest.mark.parametrize(
    ("reader", "header", "sep"),
    [
        ('read.csv("d.csv")', "xns", ","),
        ('read.csv("d.csv", na.strings = c("n/a", "1"))', "xns", ","),
        ('read.csv("d.csv", strip.white = TRUE)', "xns", ","),
        ('read.csv("d.csv", row.names = NULL)', "ns", ","),
        ('read.table("d.csv", header = TRUE)', "xns", " "),
        ('read.table("d.csv", row.names = NULL)', "ns", "\t"),
    ],
)
@shares_a_session
@given(rows=ROWS)
def test_both_routes_agree(r, monkeypatch, reader, header, sep, rows):
    lines = map(sep.join, [header, *[["0.5", "4", "a"]] * 6, *rows, []])
    Path("d.csv").write_bytes("\n".join(lines).encode())
    monkeypatch.setattr(grid, "_HEAD_BYTES", 40)  # so that the sample misses the odd rows
    results = []
    for threshold in (0, 10**9):
        monkeypatch.setattr(grid, "BULK_BYTES", threshold)
        results.append(outcome(r, reader))
    assert results[0] == results[1]


@pytest.mark.parametrize("reader", ['read.table("d")', 'read.csv("d", sep = " ", strip.w = 1)'])
def test_what_write_table_wrote_is_not_split_in_python(r, monkeypatch, reader):
    monkeypatch.setattr(grid, "BULK_BYTES", 0)
    monkeypatch.delattr(grid, "_fitted")
    r.run('write.table(mtcars[1:6], "d")')
    assert r.value(f"all.equal({reader}, mtcars[1:6])") == [True]


def test_a_large_regular_file_is_not_split_in_python(r, monkeypatch):
    Path("d.csv").write_text("Title\nx,n,s\n" + '0.25,4,"a, b"\n,NA,c\n' * 60_000, encoding="utf-8")
    monkeypatch.delattr(grid, "_fitted")
    r.run('d <- read.csv("d.csv")')
    assert r.value("c(nrow(d), sum(d$x, na.rm = TRUE), sum(is.na(d$n)))") == [
        120_000,
        15_000,
        60_000,
    ]
    assert r.value("c(class(d$n), d$s[1:2])") == ["integer", "a, b", "c"]


@shares_a_session
@given(st.lists(st.text("ab ,;'\"\n\\é#", min_size=1), min_size=1, max_size=6))
def test_text_survives_writing_and_reading(r, texts):
    r.session.globals.set("s", Character(texts))
    r.run('write.csv(data.frame(n = seq_along(s), s), "d.csv", row.names = FALSE)')
    assert r.value('read.csv("d.csv", colClasses = "character")$s') == texts
