"""Files as spreadsheets save them give the clean file's table, and broken ones name the cause."""

import gzip
from pathlib import Path

import pytest

CLEAN = 'name,units,price\n"Müller, Jo",3,1200.5\nZoë,12,80.25\nAl,7,\n'
SEMICOLONS = "name;units;price\nMüller, Jo;3;1200,5\nZoë;12;80,25\nAl;7;\n"
TABS = "name\tunits\tprice\nMüller, Jo\t3\t1200.5\nZoë\t12\t80.25\nAl\t7\t\n"


def saved(text, encoding="utf-8", name="d.csv"):
    Path(name).write_bytes(text.encode(encoding))
    return f'd <- read.csv("{name}")'


def is_the_clean_table(r):
    saved(CLEAN, name="clean.csv")
    return r.value('identical(d, read.csv("clean.csv"))') == [True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(r, encoding, ending):
    notes = r.notes(saved(CLEAN.replace("\n", ending), encoding))
    assert ("fileEncoding" in " ".join(notes)) == (encoding in ("cp1252", "utf-16"))
    assert r.value("d$name") == ["Müller, Jo", "Zoë", "Al"]
    assert is_the_clean_table(r)


@pytest.mark.parametrize("text", ["£", "€5", "½", "☃"])
def test_valid_utf8_is_never_taken_for_windows_text(r, text):
    saved(text)
    assert r.value('readLines("d.csv")') == [text]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (SEMICOLONS, 'sep = ";", dec = ","'),
        (TABS, r'sep = "\t"'),
        ("Sales report\n\n" + CLEAN, "skip = 2"),
        ("Sales report,,\nExported today,,\n,,\n" + CLEAN, "skip = 3"),
        ("Sales, by region\n" + CLEAN, "skip = 1"),
        ("Sales, by region\n" + SEMICOLONS, "skip = 1"),
        ("Course,Analytics,\nTerm,Fall,\n" + CLEAN, "skip = 2"),
        ("sep=;\n" + SEMICOLONS, "skip = 1"),
        (CLEAN + ",,\n,,\n", "only separators"),
        (",,\n" + CLEAN.replace("Zoë", ",,\nZoë"), "only separators"),
        (CLEAN.replace("\n", ",\n").replace("price,", "price"), "a separator too many"),
    ],
)
def test_layouts_are_repaired_with_a_note(r, text, advice):
    assert advice in " ".join(r.notes(saved(text)))
    assert is_the_clean_table(r)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "tags\nred;green\nblue;pink\n",
        '"","x"\n"a","b"\n',
        '"","x"\na,unknown\nb,1\nc,2\n',
        "x,y\nr1,NA,a\nr2,1,b\nr3,2,c\n",
        "a,,,\n1,2,3,4\n5,6,7,8\n",
        "version,phone,day\n1.2.3,555 123 4567,31.01.2024\n1.2,555 123 9999,01.02.2024\n",
        "k,v\n-,a\n?,b\n",
        "part,updates,grade\ntotal,45322,a\nrent,45335,A\ntotal,45340,b\n",
    ],
)
def test_a_clean_file_gets_no_note(r, text):
    assert r.notes(saved(text)) == []
    assert r.value("nrow(d)") == [text.count("\n") - 1]


def test_a_header_with_a_gap_is_not_taken_for_a_title(r):
    r.run(saved("a,,c\nkg,cm,s\n1,2,3\n4,5,6\n"))
    assert r.value("names(d)") == ["a", "X", "c"]


def test_explicit_arguments_are_obeyed(r):
    saved("title\na;b\n1;2\n")
    assert r.value('names(read.csv("d.csv", sep = ",", skip = 0))') == ["title"]
    assert r.value('names(read.csv("d.csv", skip = 1))') == ["a", "b"]


@pytest.mark.parametrize(
    ("cell", "fix", "numbers"),
    [
        ('"$1,200"', "as.numeric(gsub(", [5, 1200]),
        ("($30)", "chartr(", [5, -30]),
        ('"1,5"', 'chartr(",", "."', [5, 1.5]),
        ("12%", "as.numeric(gsub(", [5, 12]),
        ("n/a", 'na.strings = c("NA", "n/a")', None),
    ],
)
def test_numbers_read_as_text_get_a_note_whose_fix_works(r, cell, fix, numbers):
    (note,) = r.notes(saved(f"id,cost\n1,5\n2,{cell}\n"))
    assert "'cost'" in note and cell.strip('"') in note and fix in note
    assert r.value("class(d$cost)") == ["character"]
    if numbers:
        assert r.value(note.partition("write ")[2].partition(", where")[0]) == numbers


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (CLEAN + "Total,22,1280.75\n", "head(d, -1)"),
        (CLEAN.replace("\n", ",\n"), "d$X <- NULL"),
        ("n,region\n1, North\n2, South\n", "strip.white = TRUE"),
        ("n,region\n1,North\n2,north\n", '"North" and "north"'),
        ("n,member\n1,true\n2,false\n", "as.logical(d$member)"),
        ("n,OrderDate\n1,45322\n2,45335\n", 'origin = "1899-12-30"'),
    ],
)
def test_what_r_reads_but_a_student_would_not_expect_gets_a_note(r, text, advice):
    (note,) = r.notes(saved(text))
    assert advice in note
    assert r.value("nrow(d)") == [text.count("\n") - 1]


def test_a_lone_quotation_mark_loses_no_rows(r):
    assert "lone quotation mark" in r.notes(saved('item,n\n5" nail,1\n6" nail,2\n'))[0]
    assert r.value("d$item") == ['5" nail', '6" nail']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n" + "1,2\n" * 8 + "3,4,5\n", "line 10 has 3 fields"),
        ("a,b\n1,2\nSmith, Jo,3\n4,5\n", "line 3 has 3 fields"),
        ('a,b\n1,2\n3,"open\n4,5\n', "line 3 is never closed"),
        ('a,b\n3,"open\n4,"shut"\n', "line 2 is never closed"),
        ("PK\x03\x04\0\0", "read_excel"),
        ("", "no lines available"),
    ],
)
def test_a_broken_file_names_the_cause(r, text, cause):
    error = r.error(saved(text))
    assert cause in f"{error.message} {error.hint}"


def test_a_compressed_file_is_read_unless_it_is_cut_short(r):
    packed = gzip.compress(CLEAN.encode())
    Path("d.gz").write_bytes(packed)
    r.run('d <- read.csv("d.gz")')
    assert is_the_clean_table(r)
    Path("d.gz").write_bytes(packed[:-9])
    assert "cut short" in r.error('read.csv("d.gz")').hint


def test_a_script_saved_on_windows_can_be_sourced(r):
    saved("x <- “café”\r\ny <- 3 – 1\r\n", "cp1252", "s.R")
    assert r.value('source("s.R"); c(x, y)') == ["café", "2"]
