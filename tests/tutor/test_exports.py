"""Exams and results as HTML, Moodle XML, QTI and CSV."""

import csv
from base64 import b64decode
from html import escape
from pathlib import Path
from xml.etree.ElementTree import fromstring, parse
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.tutor.exports.spreadsheet import attempts_csv
from rlike.tutor.exports.versions import targets
from rlike.tutor.progress.store import Entry

MARKUP = "<script>x</script> & ]]>"
BANK = f"""
topic = "{MARKUP}"

[[question]]
id = "primes"
type = "multi"
shuffle = false
prompt = "Which are prime? {MARKUP} \\u0001"
option = [
  {{ each = 'c(2, 3, 5)', text = "{{{{it}}}}", correct = true, why = "SECRET" }},
  {{ text = "{MARKUP}", why = "{MARKUP}" }},
]

[[question]]
id = "mean"
type = "numeric"
setup = 'x <- runif(5)'
show = 'hist(x); cat("{MARKUP}")'
prompt = "What is the mean of {{{{x}}}}?"
key = 'mean(x)'
decimals = 2
solution = "SECRET {MARKUP}"

[[question]]
id = "why"
type = "short"
prompt = "Why?"
answer = "SECRET"
"""
PNG = b"\x89PNG"


@pytest.fixture
def export(rlike, write_bank, shared_sandbox):
    write_bank(BANK)

    def run(kind, name, *argv):
        argv = ("-n", "2", "--seed", "4321", "--versions", "2", "--title", MARKUP, *argv)
        assert rlike("exam", "mine.toml", "--export", kind, "-o", name, *argv)[0] == 0
        return Path(name)

    return run


def stays_text(html):
    return "<script" not in html and escape(MARKUP) in html


def test_the_key_is_apart_from_the_exam(export):
    exam = export("html", "final.html").read_text(encoding="utf-8")
    key = Path("final-key.html").read_text(encoding="utf-8")
    assert stays_text(exam) and stays_text(key)
    assert "SECRET" in key and "seed 4322" in key and "SECRET" not in exam and "seed" not in exam
    assert exam.count("data:image/png") == 2 and "Version 2" in exam


def test_moodle_xml(export):
    questions = list(parse(export("moodle", "final.xml")).getroot())
    kinds = ["category", "multichoice", "essay", "numerical"]
    assert [question.get("type") for question in questions] == kinds * 2
    category, multi, essay, number = questions[:4]
    assert category.findtext("category/text").endswith("<//script> & ]]>/Version 1")
    fractions = [answer.get("fraction") for answer in multi.iter("answer")]
    assert fractions == ["33.33333"] * 3 + ["-100"] and multi.findtext("single") == "false"
    assert "SECRET" in essay.findtext("graderinfo/text")
    text, plot = number.findtext("questiontext/text"), number.find("questiontext/file")
    assert stays_text(text) and f"@@PLUGINFILE@@/{plot.get('name')}" in text
    assert b64decode(plot.text).startswith(PNG)
    assert text != questions[-1].findtext("questiontext/text")


def test_qti(export):
    path = export("qti", "final.zip", "--minutes", "50")
    assert path.read_bytes() == export("qti", "again.zip", "--minutes", "50").read_bytes()
    with ZipFile(path) as package:
        files = {name: package.read(name) for name in package.namelist()}
    manifest = fromstring(files.pop("imsmanifest.xml"))
    assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(files)
    first, _ = manifest.iterfind(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
    multi, essay, number = fromstring(files[first.get("href")]).iterfind(".//{*}item")
    labels = [label.get("ident") for label in multi.iterfind(".//{*}response_label")]
    assert [test.text for test in multi.iterfind(".//{*}and/{*}varequal")] == labels[:3]
    assert multi.findtext(".//{*}not/{*}varequal") == labels[3]
    assert essay.findtext(".//{*}fieldentry") == "essay_question"
    text = number.findtext("{*}presentation//{*}mattext")
    image = text.partition("FILEBASE%24/")[2].partition('"')[0]
    assert stays_text(text) and files[image].startswith(PNG)
    low, exact, high = (float(number.findtext(f".//{{*}}var{t}")) for t in ("gte", "equal", "lte"))
    assert low <= exact <= high


def test_a_course_site_accepts_the_numbers_that_rlike_does(library, tutor):
    for template in [t for t in library.select("handout") if t.type == "numeric"][:4]:
        question = tutor.build(template, 1)
        found = targets(question, question.key)
        assert any(abs(question.key.value - value) <= margin for value, margin in found)
        for value, margin in found:
            for edge in (value - margin * 0.99, value + margin * 0.99):
                assert tutor.grade(question, f"{edge:.10f}").verdict == "correct"


def test_a_faulty_question_leaves_the_old_file(rlike, write_bank, shared_sandbox):
    write_bank(BANK.replace("mean(x)'", "mean(y)'"))
    old = write_bank("old", "exam.xml")
    status, _, err = rlike("exam", "mine.toml", "--export", "moodle")
    assert status == 1 and "mine.toml: mean" in err and old.read_text() == "old"


def test_results_keep_typed_answers_as_text(rlike, write_bank, shared_sandbox):
    write_bank(BANK)
    rlike("exam", "mine.toml", "-n", "2", typed=["d", f"={MARKUP}", "-0.5", "finish"])
    rlike("progress", "--export", "html", "--name", MARKUP)
    page = Path("results.html").read_text(encoding="utf-8")
    assert stays_text(page) and f"={escape(MARKUP)}" in page and "data:image/png" in page
    rlike("progress", "--export", "csv")
    with Path("results.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["answer"] for row in csv.DictReader(file)] == ["d", f"'={MARKUP}", "-0.5"]


@given(st.text("=+-@ \t\r\n;,\"'A1("), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula(answer, separator):
    entry = Entry("t", "exam", "t", "q", 1, "p", answer, "v", 0, 1, False, 1, None, "")
    lines = attempts_csv([entry]).decode("utf-8-sig").splitlines(keepends=True)
    for row in csv.reader(lines, delimiter=separator):
        for cell in row:
            assert not cell.lstrip().startswith(("=", "+", "@", "-A", "-("))
