"""Looking at, making, moving and removing files and folders."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

from rlike.library.base.text.patterns import compile_pattern
from rlike.library.files.access import check_allowed, expand_home, replace_file, user_path
from rlike.library.files.missing import misspelt_path, where_to_look, working_folder
from rlike.library.files.paths import each_path, with_slashes
from rlike.runtime import Dots, Invisible, builtin, current
from rlike.values import (
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Unsupported,
    Value,
    make_frame,
    warn,
)
from rlike.values.collation import collated

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory


def _names(*values: Value) -> list[str]:
    if not all(isinstance(value, Character) for value in values):
        raise RError("invalid 'file' argument")
    return [name for value in values if isinstance(value, Character) for name in value.spelled()]


def _status(name: str) -> os.stat_result | None:
    try:
        return user_path(name).stat() if name else None
    except (OSError, Unsupported):  # a URL is no file
        return None


def _is_folder(name: str) -> bool:
    status = _status(name)
    return status is not None and stat.S_ISDIR(status.st_mode)


def _attempt(action: Callable[[], object], failure: str | None) -> bool:
    """Whether the action worked. If not, warn with `failure` and the system's reason."""
    try:
        action()
    except OSError as problem:
        if failure is not None:
            warn(f"{failure}, reason '{problem.strerror}'")
        return False
    return True


@builtin("getwd()")
def getwd() -> str | None:
    """The working folder, where R looks for files."""
    check_allowed()
    return working_folder()


@builtin("setwd(dir)")
def setwd(dir_: str) -> Invisible:
    """Change the working folder."""
    before, folder = getwd(), user_path(dir_)
    if not _attempt(lambda: os.chdir(folder), None):
        is_file = _status(dir_) is not None
        hint = f"'{dir_}' is a file. Give the folder that holds it." if is_file else None
        raise RError(
            "cannot change working directory",
            hint=hint or misspelt_path(dir_) or where_to_look(folder),
        )
    return Invisible(before)


@builtin(r'normalizePath(path, winslash = "\\", mustWork = NA)')
def normalize_path(path: Value, winslash: str, must_work: Logical) -> Character:
    """The full path of a file."""
    for position, name in enumerate(_names(path), 1):
        problem = f'path[{position}]="{name}": No such file or directory'
        if _status(name) is None and must_work.is_true().any():
            raise RError(problem)
        if _status(name) is None and must_work.has_na():
            warn(problem)

    def full(name: str) -> str:
        found = name
        with suppress(OSError):
            found = str(user_path(name).resolve(strict=True)) if _status(name) else name
        return found.replace("\\", winslash) if os.name == "nt" else found

    return each_path(path, full)


@builtin("file.exists(...)")
def file_exists(dots: Dots) -> Logical:
    """Whether each file or folder exists."""
    return Logical([_status(name) is not None for name in _names(*dots.values)])


@builtin("dir.exists(paths)")
def dir_exists(paths: Value) -> Logical:
    """Whether each folder exists."""
    return Logical([_is_folder(name) for name in _names(paths)])


@builtin("file.size(...)")
def file_size(dots: Dots) -> Double:
    """Each file's size in bytes."""
    return Double.of(status and status.st_size for status in map(_status, _names(*dots.values)))


@builtin("file.info(..., extra_cols = TRUE)", ignore=["extra_cols"])
def file_info(dots: Dots) -> List:
    """Each file's size and times, and whether it is a folder."""
    names = _names(*dots.values)
    found = [_status(name) for name in names]
    columns: dict[str, Value] = {
        "size": file_size(dots),
        "isdir": Logical.of(x and stat.S_ISDIR(x.st_mode) for x in found),
        "mode": Integer.of(x and stat.S_IMODE(x.st_mode) for x in found).with_class("octmode"),
    }
    for time in ("mtime", "ctime", "atime"):
        seconds = Double.of(x and getattr(x, f"st_{time}") for x in found)
        columns[time] = seconds.with_class("POSIXct", "POSIXt")
    return make_frame(columns, Character(names))


@builtin("format.octmode(x, ...)")
def format_octmode(x: Integer) -> Character:
    """File permissions, in octal."""
    return Character([None if mode is None else f"{mode:o}" for mode in x.tolist()])


def _walk(
    folder: Path, recursive: bool, hidden: bool, prefix: str = ""
) -> Iterator[tuple[str, bool]]:
    """Each entry's path from the folder, and whether it is a folder itself."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if hidden or not entry.name.startswith("."):
                yield prefix + entry.name, entry.is_dir()
                if recursive and entry.is_dir(follow_symlinks=False):
                    yield from _walk(Path(entry), recursive, hidden, f"{prefix}{entry.name}/")


_LISTING = (
    '(path = ".", pattern = NULL, all.files = FALSE, full.names = FALSE, recursive = FALSE,'
    " ignore.case = FALSE, include.dirs = FALSE, no.. = FALSE)"
)


@builtin(f"list.files{_LISTING}", f"dir{_LISTING}")
def list_files(
    path: list[str],
    pattern: str | None,
    all_files: bool,
    full_names: bool,
    recursive: bool,
    ignore_case: bool,
    include_dirs: bool,
    no: bool,
) -> Character:
    """The files in a folder. `pattern` is a regular expression, such as "csv$"."""
    found: list[str] = []
    for folder in filter(_is_folder, path):
        entries = _walk(user_path(folder), recursive, all_files)
        names = [x for x, is_folder in entries if include_dirs or not (recursive and is_folder)]
        names += [".", ".."] if all_files and not (recursive or no) else []
        if pattern is not None:
            # R forgives "*.csv", which students write as they would for the shell.
            wanted = compile_pattern(pattern.lstrip("*"), ignore_case=ignore_case)
            names = [name for name in names if wanted.search(name.rpartition("/")[2])]
        found += [f"{expand_home(folder)}/{name}" if full_names else name for name in names]
    return Character(collated(found))


@builtin("Sys.glob(paths, dirmark = FALSE)")
def glob_files(paths: list[str]) -> Character:
    """The files that match a pattern with wildcards.

    Example:
        Sys.glob("*.csv")
    """
    return Character([name for path in paths for name in collated(_matches(user_path(path)))])


def _matches(pattern: Path) -> list[str]:
    from glob import glob

    return list(map(with_slashes, glob(str(pattern))))  # noqa: PTH207 (Path's needs a folder)


@builtin('list.dirs(path = ".", full.names = TRUE, recursive = TRUE)')
def list_dirs(path: list[str], full_names: bool, recursive: bool) -> Character:
    """The folders in a folder."""
    found: list[str] = []
    for folder in filter(_is_folder, path):
        names = [name for name, is_folder in _walk(user_path(folder), recursive, True) if is_folder]
        found += [folder if full_names else ""] * recursive
        found += [f"{folder}/{name}" if full_names else name for name in names]
    return Character(collated(found))


@builtin('dir.create(path, showWarnings = TRUE, recursive = FALSE, mode = "0777")')
def dir_create(path: str, show_warnings: bool, recursive: bool) -> Invisible:
    """Make a folder."""
    if _status(path) is not None:
        if show_warnings:
            warn(f"'{path}' already exists")
        return Invisible(False)
    failure = f"cannot create dir '{path}'" if show_warnings else None
    return Invisible(_attempt(lambda: user_path(path).mkdir(parents=recursive), failure))


@builtin("file.create(..., showWarnings = TRUE)")
def file_create(dots: Dots, show_warnings: bool) -> Logical:
    """Make empty files, in place of any that have these names."""

    def create(name: str) -> bool:
        failure = f"cannot create file '{name}'" if show_warnings else None
        return _attempt(lambda: replace_file(user_path(name), b""), failure)

    return Logical([create(name) for name in _names(*dots.values)])


@builtin("file.remove(...)")
def file_remove(dots: Dots) -> Logical:
    """Delete files, for good."""

    def remove(name: str) -> bool:
        path = user_path(name)
        action = path.rmdir if _is_folder(name) and not path.is_symlink() else path.unlink
        return _attempt(action, f"cannot remove file '{name}'")

    return Logical([remove(name) for name in _names(*dots.values)])


@builtin("unlink(x, recursive = FALSE, force = FALSE, expand = TRUE)", ignore=["force"])
def unlink(x: Character, recursive: bool, expand: bool) -> Invisible:
    """Delete files for good, and with recursive = TRUE folders too. Gives 0 if it worked."""
    from shutil import rmtree

    def remove(path: Path) -> bool:
        if path.is_symlink() or not path.is_dir():
            return _attempt(lambda: path.unlink(missing_ok=True), None)
        precious = path.name in ("", "..") or Path.home().is_relative_to(path.resolve())
        return recursive and not precious and _attempt(lambda: rmtree(path), None)

    paths = [user_path(name) for name in x.tolist() if name]
    if expand:
        matches = ([path] if _status(str(path)) else _matches(path) for path in paths)
        paths = [Path(match) for group in matches for match in group]
    outcomes = [remove(path) for path in paths]
    return Invisible(int(not all(outcomes)))


@builtin("file.rename(from, to)")
def file_rename(from_: list[str], to: list[str]) -> Logical:
    """Rename or move files."""
    if len(from_) != len(to):
        raise RError("'from' and 'to' are of different lengths")

    def rename(old: str, new: str) -> bool:
        failure = f"cannot rename file '{old}' to '{new}'"
        return _attempt(lambda: user_path(old).replace(user_path(new)), failure)

    return Logical(list(map(rename, from_, to)))


@builtin(
    "file.copy(from, to, overwrite = recursive, recursive = FALSE, copy.mode = TRUE,"
    " copy.date = FALSE)",
    ignore=["copy.mode"],
)
def file_copy(from_: list[str], to: list[str], overwrite: bool, recursive: bool) -> Logical:
    """Copy files to new names, or into a folder. Nothing is replaced unless overwrite = TRUE."""

    def copy(old: Path, new: Path) -> bool:
        if _is_folder(str(old)):
            inside = new.resolve().is_relative_to(old.resolve())
            if inside or not (recursive and _attempt(lambda: new.mkdir(exist_ok=True), None)):
                return False
            outcomes = [copy(child, new / child.name) for child in old.iterdir()]
            return all(outcomes)
        if _status(str(new)) is not None and not overwrite:
            return False
        return _attempt(lambda: replace_file(new, old.read_bytes()), None)

    if len(to) == 1 and _is_folder(to[0]):
        to = [f"{to[0]}/{user_path(name).name}" for name in from_]
    if len(from_) > len(to):
        raise RError("more 'from' files than 'to' files")
    pairs = zip(cycle(from_), to)
    return Logical([copy(user_path(old), user_path(new)) for old, new in pairs])


class _Scratch:
    """The session's temporary folder, which goes when the session does."""

    @cached_property
    def folder(self) -> TemporaryDirectory[str]:
        from tempfile import TemporaryDirectory

        return TemporaryDirectory(prefix="rlike", ignore_cleanup_errors=True)


@builtin("tempdir(check = FALSE)", ignore=["check"])
def tempdir() -> str:
    """A folder for files that you need only until you quit."""
    check_allowed()
    return with_slashes(current().state(_Scratch).folder.name)


@builtin('tempfile(pattern = "file", tmpdir = tempdir(), fileext = "")')
def tempfile(pattern: list[str], tmpdir: list[str], fileext: list[str]) -> Character:
    """An unused name for a temporary file."""
    parts = zip(cycle(tmpdir), cycle(pattern), cycle(fileext))
    wanted = islice(parts, max(len(pattern), len(tmpdir), len(fileext)))
    return Character([f"{at}/{start}{os.urandom(6).hex()}{end}" for at, start, end in wanted])


@builtin("file.choose(new = FALSE)", ignore=["new"])
def file_choose() -> str:
    """Not available: type the file's path instead."""
    raise Unsupported(
        "rlike has no window for choosing a file",
        hint='Type its path in quotes, as in read.csv("sales.csv"). list.files() shows the'
        f" working folder, {getwd()}.",
    )
