"""A quick look at a table, in place of R's spreadsheet window."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.display.text import count_of
from rlike.library.base.frames.making import to_frame
from rlike.runtime import Invisible, builtin, call, current, note, write_lines
from rlike.values import List, Promise, Value, is_frame, row_count
from rlike.values.deparse import deparse_line
from rlike.values.frames import take_rows

_ROWS_SHOWN = 10


class TableWindow:
    """A front end that can scroll a table sets `show`, which takes the table and a heading."""

    show: Callable[[List, str], None] | None = None


@builtin("View(x, title)")
def view(x: Promise, title: str | None) -> None:
    """Show a table. At the prompt it scrolls, and q closes it. A script shows its first rows."""
    frame = to_frame(x.value())
    rows = row_count(frame)
    size = f"{count_of(rows, 'row')}, {count_of(len(frame), 'column')}"
    heading = f"{title or deparse_line(x.expr)[:60]}: {size}"
    write_lines([heading])
    if (show := current().state(TableWindow).show) and not current().sinks:
        show(frame, heading)
        return
    call("print", take_rows(frame, np.arange(min(rows, _ROWS_SHOWN))))
    if rows > _ROWS_SHOWN:
        write_lines([f"... and {count_of(rows - _ROWS_SHOWN, 'more row')}"])


@builtin("edit(name, ...)")
def edit(name: Promise) -> Value:
    """Show a table and return it unchanged: rlike has no editor."""
    value = name.value()
    if is_frame(value) or "dim" in value.attrs:
        view(name, None)
    note('rlike has no editor, so nothing has changed. Set a cell with d[2, "price"] <- 10.')
    return value


@builtin("fix(x, ...)")
def fix(x: Promise) -> Invisible:
    """Show a table and leave it unchanged: rlike has no editor."""
    return Invisible(edit(x))
