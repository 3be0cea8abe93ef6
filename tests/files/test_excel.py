from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ROWS = [
    [],
    [None, "unit price", "day", "ok", "note", "note"],
    [None, 2.5, date(2024, 1, 31), True, " a ", 1],
    [None, None, date(2024, 2, 1), False, "b", "n/a"],
]


def cell(place, item):
    if isinstance(item, str):
        return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{item}</t></is></c>'
    if isinstance(item, date):
        return f'<c r="{place}" s="1"><v>{(item - date(1899, 12, 30)).days}</v></c>'
    kind = "b" if isinstance(item, bool) else "n"
    return "" if item is None else f'<c r="{place}" t="{kind}"><v>{item + 0}</v></c>'


@pytest.fixture(autouse=True)
def workbook(r, scratch_folder):
    rows = "".join(
        f'<row r="{i}">{"".join(cell(f"{chr(65 + j)}{i}", x) for j, x in enumerate(row))}</row>'
        for i, row in enumerate(ROWS, 1)
    )
    links = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'.format
    parts = {
        "_rels/.rels": links(f"{LINKS}/officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": links(f"{LINKS}/worksheet", "worksheets/s.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
        '<sheet name="Sales" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        "</styleSheet>",
        "xl/worksheets/s.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with ZipFile("b.xlsx", "w") as book:
        for name, text in parts.items():
            book.writestr(name, text)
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
