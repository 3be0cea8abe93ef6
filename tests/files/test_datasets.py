import subprocess
import sys
from pathlib import Path

import pytest

from rlike.library.datasets.catalogue import CLASSIC, COURSE, course_file
from rlike.library.datasets.listing import export_tables


@pytest.mark.parametrize("name", COURSE)
def test_a_course_table_is_its_file_as_read_csv_reads_it(r, name):
    assert r.notes(f'd <- read.csv("{course_file(name).as_posix()}")') == []
    assert r.value(f"identical(d, {name})") == [True]


def test_the_listing_names_every_table(r):
    assert {*COURSE, *CLASSIC} <= set(r.output("data()").split())


def test_exporting_keeps_a_file_that_differs(r):
    Path("iris.csv").write_text("mine", encoding="utf-8")
    with r.active():
        export_tables(Path())
        again = export_tables(Path())
    assert again.kept == [Path("iris.csv")]
    assert Path("iris.csv").read_text(encoding="utf-8") == "mine"
    assert r.value('identical(read.csv("USArrests.csv", row.names = 1)$Rape, USArrests$Rape)') == [
        True
    ]


def test_small_tables_need_no_heavy_library():
    code = (
        "import sys, rlike; rlike.Interpreter().run('a <- titanic; b <- iris');"
        "print({'pandas', 'pyarrow', 'charset_normalizer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
