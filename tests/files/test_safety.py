"""Graded code touches no file, and a write that fails leaves the old file whole."""

import errno
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "code",
    [
        *(f'{name}("f")' for name in "read.csv readLines scan source dget parse load".split()),
        *(f'{name}("f")' for name in "readRDS file.exists file.remove file.create unlink".split()),
        *(f'{name}("f")' for name in "file.info setwd dir.create sink normalizePath".split()),
        *(f'{name}("a", file = "f")' for name in "cat write write.csv dput saveRDS".split()),
        'readxl::read_excel("f")',
        'writeLines("a", "f")',
        'file("f", "w")',
        'readLines(file("f"))',
        'readLines("stdin")',
        'file.copy("f", "g")',
        'file.rename("f", "g")',
        "save.image()",
        "list.files()",
        "getwd()",
        "tempfile()",
    ],
)
def test_restricted_code_is_refused(r, code):
    Path("f").write_text("secret", encoding="utf-8")
    r.session.restricted = True
    assert r.error(code).message == "files cannot be used here"
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("f", "secret")]


def test_restricted_code_keeps_tables_text_and_the_console(r):
    r.session.restricted = True
    assert r.value('data(iris); c(nrow(iris), nrow(titanic), read.csv(text = "a\n7")$a)') == [
        150,
        1046,
        7,
    ]
    assert r.output('writeLines(basename("a/b"))') == "b\n"


@pytest.mark.parametrize(
    "code", ['write.csv(iris, "f")', 'saveRDS(iris, "f")', 'cat(1, file = "f")']
)
def test_a_full_disk_leaves_the_old_file(r, monkeypatch, code):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("f").write_text("old", encoding="utf-8")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert r.error(code).message == "cannot open the connection"
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("f", "old")]


def test_unlink_spares_the_working_folder(r):
    Path("f").touch()
    assert r.value('unlink(c("", "."), recursive = TRUE)') == [1]
    assert Path("f").exists()


def test_a_file_that_excel_holds_is_left_whole(r, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    Path("f").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    assert "open in Excel" in r.error('write.csv(iris, "f")').hint
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("f", b"old")]
