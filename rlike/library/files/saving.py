"""Saving objects in R's own format, and loading them."""

from __future__ import annotations

import struct

from rlike.library.files.access import read_bytes, write_bytes
from rlike.library.files.compression import compressed, damaged, decompressed
from rlike.library.files.connections import connection_for, file_argument
from rlike.library.files.rds import OBJECT_STARTS, WORKSPACE_STARTS
from rlike.library.files.rds.reading import deserialize
from rlike.library.files.rds.writing import serialize, serialize_workspace
from rlike.runtime import Invisible, LazyDots, builtin, current, write_lines
from rlike.values import (
    Character,
    Environment,
    Promise,
    RError,
    Unsupported,
    Value,
    as_list,
    warn,
)
from rlike.values.collation import collated
from rlike.values.deparse import deparse_line
from rlike.values.language import name_of

_STORAGE = ("compress", "compression_level", "version", "safe")
"""These change how a file is packed, and not what R reads from it."""


def _file_name(file: Value) -> str:
    if isinstance(file, Character) and file.tolist() == [""]:
        raise RError("'file' must be non-empty string")
    return connection_for(file).description


def _store(file: Value, data: bytes) -> None:
    write_bytes(_file_name(file), compressed(data))


def _fetch(file: Promise, *, workspace: bool) -> Value:
    name = _file_name(file_argument(file))
    data = decompressed(read_bytes(name, "compressed file"), name)
    if not data.startswith(WORKSPACE_STARTS if workspace else OBJECT_STARTS):
        raise _wrong_format(name, data, workspace)
    current().catalogue.load_plugins()  # so that a loaded model finds its methods
    try:
        return deserialize(data)
    except (struct.error, ValueError, LookupError, TypeError, EOFError) as problem:
        raise damaged(name) from problem


def _wrong_format(name: str, data: bytes, workspace: bool) -> RError:
    if data.startswith(WORKSPACE_STARTS):
        hint = f'It was made by save(), so use load("{name}").'
    elif data.startswith(OBJECT_STARTS):
        hint = f'It was made by saveRDS(), so use x <- readRDS("{name}").'
    else:
        hint = f"'{name}' is not saved R data. read.csv() reads a table, and source() a script."
    if not workspace:
        return RError("unknown input format", hint=hint)
    problem = "bad restore file magic number (file may be corrupted) -- no data loaded"
    return RError(problem, hint=hint)


@builtin(
    'saveRDS(object, file = "", ascii = FALSE, version = NULL, compress = TRUE, refhook = NULL)',
    ignore=_STORAGE,
)
def save_rds(object_: Value, file: Value) -> None:
    """Save one object in a file that readRDS, here or in R, can read."""
    _store(file, serialize(object_))


@builtin("readRDS(file, refhook = NULL)")
def read_rds(file: Promise) -> Value:
    """The object that saveRDS saved."""
    return _fetch(file, workspace=False)


@builtin(
    "save(..., list = character(), file, ascii = FALSE, version = NULL, envir = parent.frame(),"
    " compress = TRUE, compression_level, eval.promises = TRUE, precheck = TRUE)",
    ignore=_STORAGE,
)
def save(dots: LazyDots, list_: list[str], file: Value | None, envir: Environment) -> None:
    """Save objects with their names, as in save(x, y, file = "work.RData")."""
    if file is None:
        raise RError("'file' must be specified", hint='Name it, as in file = "work.RData".')
    names = list_ + [name_of(x.expr) or deparse_line(x.expr) for x in dots.promises]
    if not names:
        warn("nothing specified to be save()d")
    _save_objects(names, envir, file)


@builtin(
    'save.image(file = ".RData", version = NULL, ascii = FALSE, compress = TRUE, safe = TRUE)',
    ignore=_STORAGE,
)
def save_image(file: Value) -> None:
    """Save the whole workspace, for load to bring back."""
    workspace = current().globals
    _save_objects(collated(workspace.names()), workspace, file)


def _save_objects(names: list[str], env: Environment, file: Value) -> None:
    objects = {name: value for name in names if (value := env.lookup(name)) is not None}
    if absent := [f"‘{name}’" for name in names if name not in objects]:
        raise RError(f"object{'s' * (len(absent) > 1)} {', '.join(absent)} not found")
    try:
        data = serialize_workspace(objects.items())
    except Unsupported as error:
        culprit = next(name for name, value in objects.items() if not _can_be_saved(value))
        error.hint = f"It is in '{culprit}'. Nothing was written; save the other objects by name."
        raise
    _store(file, data)


def _can_be_saved(value: Value) -> bool:
    try:
        serialize(value)
    except Unsupported:
        return False
    return True


@builtin("load(file, envir = parent.frame(), verbose = FALSE)")
def load(file: Promise, envir: Environment, verbose: bool) -> Invisible:
    """Bring back the objects that save saved, under their own names."""
    objects = as_list(_fetch(file, workspace=True)).items()
    for name, value in objects:
        envir.set(name, value)
    if verbose:
        write_lines(["Loading objects:", *(f"  {name}" for name, _ in objects)])
    return Invisible(Character([name for name, _ in objects]))
