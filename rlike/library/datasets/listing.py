"""`data()`, and what the command `rlike data` does."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from rlike.library.datasets.catalogue import CLASSIC, COURSE, course_file, load_table
from rlike.library.files.access import replace_file
from rlike.runtime import (
    Invisible,
    LazyDots,
    builtin,
    call,
    captured_output,
    current,
    note,
    write_lines,
)
from rlike.values import (
    Character,
    Environment,
    Function,
    Unsupported,
    Value,
    closest,
    is_frame,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.frames import has_automatic_row_names
from rlike.values.language import name_of


class Exported(NamedTuple):
    written: list[Path]
    """The files that now hold their tables, whether or not they already did."""
    kept: list[Path]
    """The files that held something else, and were left alone."""


def listing() -> list[str]:
    """The lines that name and describe every bundled table."""
    width = max(map(len, COURSE | CLASSIC))
    lines: list[str] = []
    for title, tables in (("The course's tables:", COURSE), ("R's classic data sets:", CLASSIC)):
        lines += [title, *(f"  {name:{width}}  {about[0]}" for name, about in tables.items()), ""]
    return [*lines, "Each is there by name, with no loading. ?iris gives a table's source."]


def export_tables(folder: Path) -> Exported:
    """Write each data frame as CSV. Needs an active session, and may raise OSError."""
    folder.mkdir(parents=True, exist_ok=True)
    result = Exported([], [])
    for name in (*COURSE, *(name for name in CLASSIC if is_frame(load_table(name)))):
        path, data = folder / f"{name}.csv", _as_csv(name)
        if not path.exists():
            replace_file(path, data)
        (result.written if path.read_bytes() == data else result.kept).append(path)
    return result


def _as_csv(name: str) -> bytes:
    if name in COURSE:
        return course_file(name).read_bytes()
    table = load_table(name)
    with captured_output() as pieces:
        call("write.csv", table, row_names=not has_automatic_row_names(table))
    return "".join(pieces).encode()


@builtin(
    "data(..., list = character(), package = NULL, lib.loc = NULL, verbose = FALSE,"
    " envir = .GlobalEnv, overwrite = TRUE)",
    package="utils",
    ignore=["lib.loc", "verbose"],
)
def data(
    dots: LazyDots, list_: list[str], package: list[str] | None, envir: Environment, overwrite: bool
) -> Invisible:
    """Put a fresh copy of a data set in the workspace. With no name, list the data sets."""
    for name in package or ():
        if not current().catalogue.has_package(name):
            hint = "rlike does not provide it. If you have the data as a CSV file, use read.csv()."
            raise Unsupported(f"there is no package called ‘{name}’", hint=hint)
    names = [name_of(x.expr) or deparse_line(x.expr) for x in dots.promises] + list_
    if not names:
        write_lines(listing())
        return Invisible(None)
    for name in names:
        members = [x for x in CLASSIC if x.startswith("state.")] if name == "state" else [name]
        for member in members:
            found = _find(member, package)
            if found is not None and (overwrite or not envir.holds(member)):
                envir.set(member, found)
    return Invisible(Character(names))


def _find(name: str, packages: list[str] | None) -> Value | None:
    catalogue = current().catalogue
    bundled = ["datasets"] if name in CLASSIC else None
    for package in packages or bundled or catalogue.owners(name):
        found = catalogue.export(package, name)
        if found is not None and not isinstance(found, Function):
            return found
    warn(f"data set ‘{name}’ not found")
    near = closest(name, COURSE | CLASSIC)
    note(f"Did you mean {near}?" if near else "data() lists the data sets that rlike has.")
    return None
