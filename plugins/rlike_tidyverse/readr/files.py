"""Whole files: lines of text, and saved objects."""

from __future__ import annotations

import math

from rlike.plugin.api import (
    Character,
    Invisible,
    Promise,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    file_argument,
    write_text,
)


@builtin("read_lines(file, skip = 0, n_max = Inf)")
def read_lines(file: Promise, skip: int, n_max: float) -> Character:
    """Read a text file, a string for each line.

    Example:
        file <- tempfile()
        write_lines(c("one", "two"), file)
        read_lines(file, skip = 1)
    """
    lines = as_text(call("readLines", file_argument(file), warn=False)).data[max(skip, 0) :]
    return Character(lines[: int(n_max)] if 0 <= n_max < math.inf else lines)


@builtin(r'write_lines(x, file, sep = "\n", na = "NA", append = FALSE)')
def save_lines(x: Vector, file: Value, sep: str, na: str, append: bool) -> Invisible:
    """Save text to a file, a line for each string."""
    write_text("".join((na if t is None else t) + sep for t in as_text(x).tolist()), file, append)
    return Invisible(x)


@builtin("write_rds(x, file)")
def write_rds(x: Value, file: Value) -> Invisible:
    """Save one object to a file.

    Example:
        file <- tempfile()
        write_rds(women, file)
        read_rds(file)
    """
    call("saveRDS", x, file)
    return Invisible(x)


@builtin("read_rds(file)")
def read_rds(file: Promise) -> Value:
    """Read the object that write_rds or saveRDS saved."""
    return call("readRDS", file_argument(file))
