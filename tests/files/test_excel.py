from datetime import date
from pathlib import Path

import pytest
from xlsxwriter import Workbook

ROWS = [
    [],
    [None, "unit price", "day", "ok", "note", "note"],
    [None, 2.5, date(2024, 1, 31), True, " a ", 1],
    [None, None, date(2024, 2, 1), False, "b", "n/a"],
]
SALES = [["region", "units", "price"], ["North", 3, 1.5], ["South", 4, 2.5], ["East", 5, 3.5]]


def saved(name, **sheets):
    with Workbook(name, {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return f'd <- read_excel("{name}")'


@pytest.fixture(autouse=True)
def workbook(r, scratch_folder):
    saved("b.xlsx", Sales=ROWS)
    r.run("library(readxl)")


def test_names_and_types_are_readxls(r):
    (note,) = r.notes('d <- read_excel("b.xlsx")')
    assert 'na = c("", "n/a")' in note
    assert r.value("class(d)") == ["tbl_df", "tbl", "data.frame"]
    assert r.value("names(d)") == ["unit price", "day", "ok", "note...4", "note...5"]
    assert r.value("is.na(d[[1]])") == [False, True]
    assert r.value("format(d$day)") == ["2024-01-31", "2024-02-01"]
    assert r.value("d$ok") == [True, False]
    assert r.value("c(d[[4]], d[[5]])") == ["a", "b", "1", "n/a"]


def test_arguments_choose_the_cells(r):
    assert r.value('excel_sheets("b.xlsx")') == ["Sales"]
    assert r.value('dim(read_xlsx("b.xlsx", range = "Sales!B2:C3"))') == [1, 2]
    assert r.value('dim(read_excel("b.xlsx", skip = 2, n_max = 1, col_names = FALSE))') == [1, 5]
    assert r.value('class(read_excel("b.xlsx", na = "n/a")[[5]])') == ["numeric"]
    assert r.value('read_excel("b.xlsx", col_types = "text")[[1]]') == ["2.5", None]


@pytest.mark.parametrize(
    ("rows", "advice"),
    [
        ([["Sales report"], [], *SALES], "skip = 2"),
        ([["Exported", "today"], *SALES], "skip = 1"),
        ([*SALES[:2], [], *SALES[2:]], "empty rows"),
    ],
)
def test_layouts_are_repaired_with_a_note(r, rows, advice):
    assert r.notes(saved("clean.xlsx", Sales=SALES) + "; clean <- d") == []
    (note,) = r.notes(saved("d.xlsx", Sales=rows))
    assert advice in note
    assert r.value("identical(d, clean)") == [True]
    assert r.value('nrow(read_excel("d.xlsx", skip = 0))') == [len(rows) - 1]


@pytest.mark.parametrize(
    ("sheets", "advice"),
    [
        ({"A": [["n"], ["1"], ["2"]]}, "as.numeric()"),
        ({"A": [["n"], ["$1"], ["$2"]]}, "gsub("),
        ({"A": [["day"], ["31/01/2024"], ["13/02/2024"]]}, "as.Date()"),
        ({"About": [["Read me"], ["first"]], "Sales": SALES}, "another: Sales"),
    ],
)
def test_what_a_student_would_not_expect_gets_a_note(r, sheets, advice):
    (note,) = r.notes(saved("d.xlsx", **sheets))
    assert advice in note


def test_mistakes_get_hints(r):
    Path("t.xlsx").write_text("a,b\n", encoding="utf-8")
    assert "'Sales'" in r.error('read_excel("b.xlsx", "sales")').hint
    assert "read.csv" in r.error('read_excel("t.xlsx")').hint
    assert "b.xlsx" in r.error('read_excel("b.xls")').hint


def test_r_commanders_reader_gives_a_plain_frame(r):
    r.run('d <- readXL("b.xlsx", na = "n/a", stringsAsFactors = TRUE)')
    found = r.value("c(class(d), names(d)[1], levels(d[[4]]))")
    assert found == ["data.frame", "unit.price", "a", "b"]
    assert r.value("d[[5]] == 1") == [True, None]
