"""The one gate to the user's files, and whole reads and writes through it."""

from __future__ import annotations

import os
import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from io import FileIO
from pathlib import Path

from rlike.library.files.missing import hint_for
from rlike.runtime import current
from rlike.values import RError, Unsupported, warn


def check_allowed() -> None:
    if current().restricted:
        raise RError(
            "files cannot be used here",
            hint="The course's tables are there by name, such as titanic.",
        )


def user_path(name: str) -> Path:
    """The path that R code names, if this session may touch files at all."""
    check_allowed()
    if re.match(r"(?:https?|ftps?)://", name, re.IGNORECASE):
        raise Unsupported(
            f"rlike does not read or write URLs, such as '{name}'",
            hint="Download the file in your browser, and give its path instead.",
        )
    if "\0" in name:
        raise RError("invalid 'description' argument")
    return Path(expand_home(name))


def expand_home(name: str) -> str:
    if current().restricted:  # the home folder would tell the user's name
        return name
    return os.path.expanduser(name)  # noqa: PTH111 (Path would also tidy the rest)


def read_bytes(name: str, what: str = "file") -> bytes:
    try:
        return user_path(name).read_bytes()
    except OSError as problem:
        raise _cannot_open(what, name, problem, writing=False) from None


def write_bytes(name: str, data: bytes, *, append: bool = False) -> None:
    """Replace a file or add to it. If that fails, the file is as it was."""
    path = user_path(name)
    with _writing(name):
        if append:
            with path.open("ab", buffering=0) as file:
                _append(file, data)
        else:
            replace_file(path, data)


class OpenFile:
    """A file written piece by piece. What it held before goes only once a write has worked."""

    def __init__(self, name: str, *, append: bool) -> None:
        write_bytes(name, b"", append=True)  # to fail now if it cannot be written
        self._name, self._path = name, user_path(name).absolute()  # setwd() may come between writes
        self.replaces_old = not append

    @cached_property
    def _file(self) -> FileIO:
        file = self._path.open("ab", buffering=0)
        weakref.finalize(self, file.close)
        return file

    def write(self, data: bytes) -> None:
        with _writing(self._name):
            if self.replaces_old:
                replace_file(self._path, data)
                self.replaces_old = False
            else:
                _append(self._file, data)

    def close(self) -> None:
        self.write(b"")  # which empties the file, if nothing has replaced it yet
        with _writing(self._name):
            self._file.close()


def _append(file: FileIO, data: bytes) -> None:
    written = 0
    try:
        while written < len(data):
            written += file.write(memoryview(data)[written:])
    except OSError:
        with suppress(OSError):
            file.truncate(file.seek(0, os.SEEK_END) - written)
        raise


def replace_file(path: Path, data: bytes) -> None:
    """Write a whole file, or else raise OSError and leave the old one as it was."""
    exists = path.exists()
    if exists and not (path.is_file() and os.access(path, os.W_OK)):
        path.write_bytes(data)  # a device takes the bytes; a folder or a read-only file refuses
        return
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".rlike-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        if exists:
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise _cannot_open("file", name, problem, writing=True) from None


def _cannot_open(what: str, name: str, problem: OSError, *, writing: bool) -> RError:
    if what == "file":
        warn(f"cannot open file '{name}': {problem.strerror}")
    else:
        warn(f"cannot open {what} '{name}', probable reason '{problem.strerror}'")
    hint = hint_for(name, user_path(name), problem, writing=writing)
    return RError("cannot open the connection", hint=hint)
