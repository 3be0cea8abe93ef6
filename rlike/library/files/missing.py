"""Why a file would not open, in a student's terms."""

from __future__ import annotations

import errno
import os
import re
from itertools import islice
from pathlib import Path

from rlike.runtime import current
from rlike.runtime.packages import OWN_PACKAGE
from rlike.values import closest

_ESCAPES = {"\t": "t", "\n": "n", "\r": "r", "\a": "a", "\b": "b", "\f": "f", "\v": "v"}
_PLACEHOLDER = re.compile(r"…|\.{3,}|<[^>]*>|\bpath[/\\]to\b|\byour[-_ ]?(?:user|name|path)", re.I)
_FOLDERS_SEARCHED = 50
_NO_WORKING_FOLDER = "The working folder has been deleted. Choose another with setwd()."


def working_folder() -> str | None:
    """None if it has been deleted."""
    try:
        return Path.cwd().as_posix()
    except FileNotFoundError:
        return None


def hint_for(name: str, path: Path, problem: OSError, *, writing: bool) -> str | None:
    if mistyped := misspelt_path(name):
        return mistyped
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
        return f"'{name}' is a folder. Add the name of a file in it."
    if isinstance(problem, PermissionError):
        return "If the file is open in Excel, close it there. Otherwise try another folder."
    if problem.errno == errno.ENOSPC:
        return "The disk is full. The file is as it was before."
    if not isinstance(problem, FileNotFoundError):
        return None
    if writing and working_folder():
        return f"There is no folder '{path.parent.as_posix()}'. dir.create() makes one."
    return where_to_look(path)


def misspelt_path(name: str) -> str | None:
    """A hint for a path that could name no file on any computer."""
    if escape := next((char for char in name if char in _ESCAPES), None):
        meant = "".join(f"/{_ESCAPES[c]}" if c in _ESCAPES else c for c in name).replace("\\", "/")
        what = {"\t": "a tab", "\n": "a line break"}.get(escape, "a control character")
        return f'In R, \\{_ESCAPES[escape]} stands for {what}. Use forward slashes: "{meant}".'
    if found := _PLACEHOLDER.search(name):
        return (
            f"This path is a placeholder: '{found[0]}' stands for a folder on your own computer."
            f' Put that in, or give only "{Path(name).name}" to use the working folder,'
            f" {working_folder()}."
        )
    return None


def where_to_look(path: Path) -> str:
    """The working folder, and what the student may have meant."""
    if working_folder() is None:
        return _NO_WORKING_FOLDER
    advice = [f"The working folder is {working_folder()}."]
    if similar := _similar_file(path):
        advice.append(f'Did you mean "{similar.as_posix()}"?')
    elif not os.path.isdir(path.parent):  # noqa: PTH112
        advice.append(f"There is no folder '{path.parent.as_posix()}'.")
    else:
        advice.append("list.files() shows what is in it, and setwd() changes it.")
    tables = current().catalogue.packages.get(OWN_PACKAGE, {})
    if path.suffix.lower() == ".csv" and path.stem in tables:
        advice.append(f"The table {path.stem} comes with rlike: use it by name, with no reading.")
    return " ".join(advice)


def _similar_file(path: Path) -> Path | None:
    """A file of this name one folder away, or else of a similar name where it was expected."""
    here = Path()
    below = (here / entry.name for entry in _entries(here) if entry.is_dir())
    for folder in (here, *islice(below, _FOLDERS_SEARCHED), Path("..")):
        if os.path.isfile(folder / path.name):  # noqa: PTH113
            return folder / path.name
    for folder in (path.parent, here):
        names = [entry.name for entry in _entries(folder)]
        same_stem = (name for name in names if name.split(".")[0] == path.name.split(".")[0])
        if near := next(same_stem, None) or closest(path.name, names):
            return folder / near
    return None


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return []
