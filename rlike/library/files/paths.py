"""Paths as text. These touch no file, so graded code may use them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from rlike.library.files.access import expand_home
from rlike.runtime import Dots, builtin, call
from rlike.values import Character, RError, Value

_SLASHES = "/" + os.sep


def with_slashes(path: object) -> str:
    """A path as R writes it on every system."""
    return str(path).replace(os.sep, "/")


def each_path(paths: Value, change: Callable[[str], str]) -> Character:
    if not isinstance(paths, Character):
        raise RError("a character vector argument expected")
    return Character([None if path is None else change(path) for path in paths.tolist()])


@builtin('file.path(..., fsep = "/")')
def file_path(dots: Dots, fsep: str) -> Value:
    """Join folders and a file's name into a path."""
    if not all(len(part) for part in dots.values):
        return Character([])
    return call("paste", *dots.values, sep=fsep)


def _parts(path: str) -> tuple[str, str]:
    """The folder, with its last slash, and the name."""
    whole = expand_home(path)
    trimmed = whole.rstrip(_SLASHES) or whole[:1]
    name = with_slashes(trimmed).rpartition("/")[2]
    return trimmed.removesuffix(name), name


@builtin("basename(path)")
def basename(path: Value) -> Character:
    """A path without its folders."""
    return each_path(path, lambda text: _parts(text)[1])


@builtin("dirname(path)")
def dirname(path: Value) -> Character:
    """The folder part of a path."""

    def folder_of(text: str) -> str:
        folder = with_slashes(_parts(text)[0])
        return text and (folder.rstrip("/") or folder[:1] or ".")

    return each_path(path, folder_of)


@builtin("path.expand(path)")
def path_expand(path: Value) -> Character:
    """Replace a leading ~ with your home folder."""
    return each_path(path, expand_home)


@builtin("file_ext(x)", package="tools")
def file_ext(x: Character) -> Character:
    """A file's extension, such as "csv"."""
    return each_path(x, lambda text: "".join(re.findall(r"\.([^\W_]+)$", text)))


@builtin("file_path_sans_ext(x, compression = FALSE)", package="tools")
def file_path_sans_ext(x: Character, compression: bool) -> Character:
    """A path without its extension."""
    if compression:
        x = each_path(x, lambda text: re.sub(r"\.(?:gz|bz2|xz)$", "", text))
    return each_path(x, lambda text: re.sub(r"(?<=[^.])\.[^\W_]+$", "", text))
