"""Graded code touches no file, and a write that fails leaves the old file whole."""

import errno
from io import FileIO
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
    "code",
    [
        *(f'{name}(iris, "f")' for name in "write.csv write.table saveRDS dput".split()),
        *(f'{name}("r", file = "f")' for name in "cat write capture.output".split()),
        'x <- 1; save(x, file = "f")',
        'x <- 1; dump("x", "f")',
        'writeLines("a", "f")',
        'readr::write_csv(iris, "f")',
        'write.csv(iris, file("f", "w"))',
        'sink("f"); print(1)',
        *(f'{name}("f"); plot(1); dev.off()' for name in "png pdf svg".split()),
    ],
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


@pytest.mark.parametrize("target", ['"f", append = TRUE', 'file("f", "a")'])
def test_a_failed_addition_is_taken_back(r, monkeypatch, target):
    class Cramped(FileIO):
        def write(self, data):
            if self.tell() > 5:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[:2])

    Path("f").write_bytes(b"old")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda path, mode, **_: Cramped(path, mode))
        assert "disk is full" in r.error(f'cat("a long addition", file = {target})').hint
    assert Path("f").read_bytes() == b"old"


def test_a_mistake_before_the_first_write_leaves_the_old_file(r):
    Path("f").write_bytes(b"old")
    r.error('con <- file("f", "w"); write.csv(irsi, con)')
    assert Path("f").read_bytes() == b"old"
    r.run("close(con)")
    assert Path("f").read_bytes() == b""


def test_an_open_file_stays_put_when_the_working_folder_moves(r, scratch_folder):
    r.run('sink("f"); cat("a"); dir.create("sub"); setwd("sub"); cat("b"); sink()')
    assert (scratch_folder / "f").read_bytes() == b"ab"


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
