"""Changing a table's rows by key, from a second table: rows_update and its kin."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import Array, List, RError, Value, builtin, message
from rlike_tidyverse.frames import Frame, column_hint, stacked
from rlike_tidyverse.groups import shared_codes
from rlike_tidyverse.vectors import in_type_of, missing_cells, overlaid, take

Leniency = Literal["error", "ignore"]


class Edit(NamedTuple):
    x: Frame
    y: Frame
    keys: list[str]
    x_codes: Array
    y_codes: Array

    @classmethod
    def of(cls, x: Value, y: Value, by: list[str] | None, verb: str) -> Edit:
        old, new = Frame.of(x, verb), Frame.of(y, verb)
        keys = by or new.names[:1]
        if not keys:
            raise RError("`y` must have at least one column.")
        if not by:
            message(f'Matching, by = "{keys[0]}"\n')
        for name in new.names if verb != "rows_delete" else ():
            if name not in old.columns:
                raise RError(
                    "All columns in `y` must exist in `x`.", hint=column_hint(name, old.columns)
                )
        left, right = (list(frame.pick(keys).values()) for frame in (old, new))
        return cls(old, new, keys, *shared_codes(left, right))

    @property
    def is_known(self) -> Array:
        """For each row of y, whether x has its key."""
        return np.isin(self.y_codes, self.x_codes)

    def require_known(self, unmatched: Leniency) -> None:
        if unmatched == "error" and not self.is_known.all():
            raise RError(
                "`y` must contain keys that already exist in `x`.",
                hint=f"Row {self.is_known.argmin() + 1} of y matches no row."
                ' Use unmatched = "ignore" to pass over such rows.',
            )

    def updated(self, *, only_gaps: bool = False) -> Frame:
        if len(np.unique(self.y_codes)) < self.y.size:
            raise RError("`y` key values must be unique.")
        partner = np.full(self.x.size + self.y.size, -1)
        partner[self.y_codes] = np.arange(self.y.size)
        source, columns = partner[self.x_codes], dict(self.x.columns)
        for name, values in self.y.columns.items():
            if name not in self.keys:
                old = columns[name]
                rows = np.flatnonzero((source >= 0) & (missing_cells(old) if only_gaps else True))
                new = in_type_of(old, take(values, source[rows]))
                columns[name] = overlaid(old, rows, new, [f"x${name}", f"y${name}"])
        return self.x.with_columns(columns)

    def with_new_rows(self, frame: Frame) -> List:
        new = self.y.take(np.flatnonzero(~self.is_known))
        typed = {name: in_type_of(frame.columns[name], x) for name, x in new.columns.items()}
        return stacked([frame, new.with_columns(typed)]).value()


@builtin('rows_update(x, y, by = NULL, unmatched = "error")')
def rows_update(x: Value, y: Value, by: list[str] | None, unmatched: Leniency) -> List:
    """Overwrite values in x with those of the row of y that has the same key, named in `by`.

    Example:
        stock <- tibble(id = 1:3, units = c(5, NA, 9))
        rows_update(stock, tibble(id = 1, units = 6), by = "id")
        rows_patch(stock, tibble(id = 1:2, units = 0), by = "id")
        rows_insert(stock, tibble(id = 4, units = 1), by = "id")
        rows_upsert(stock, tibble(id = 3:4, units = 1), by = "id")
        rows_delete(stock, tibble(id = 2), by = "id")
    """
    edit = Edit.of(x, y, by, "rows_update")
    edit.require_known(unmatched)
    return edit.updated().value()


@builtin('rows_patch(x, y, by = NULL, unmatched = "error")')
def rows_patch(x: Value, y: Value, by: list[str] | None, unmatched: Leniency) -> List:
    """As rows_update, but only missing values are overwritten."""
    edit = Edit.of(x, y, by, "rows_patch")
    edit.require_known(unmatched)
    return edit.updated(only_gaps=True).value()


@builtin('rows_insert(x, y, by = NULL, conflict = "error")')
def rows_insert(x: Value, y: Value, by: list[str] | None, conflict: Leniency) -> List:
    """Add the rows of y, whose keys must be new to x."""
    edit = Edit.of(x, y, by, "rows_insert")
    if conflict == "error" and edit.is_known.any():
        raise RError(
            "`y` can't contain keys that already exist in `x`.",
            hint=f"Row {edit.is_known.argmax() + 1} of y does. rows_upsert() would overwrite it.",
        )
    return edit.with_new_rows(edit.x)


@builtin("rows_upsert(x, y, by = NULL)")
def rows_upsert(x: Value, y: Value, by: list[str] | None) -> List:
    """Update the rows of x whose keys are in y, and add y's other rows."""
    edit = Edit.of(x, y, by, "rows_upsert")
    return edit.with_new_rows(edit.updated())


@builtin('rows_delete(x, y, by = NULL, unmatched = "error")')
def rows_delete(x: Value, y: Value, by: list[str] | None, unmatched: Leniency) -> List:
    """Drop the rows of x whose keys are in y."""
    edit = Edit.of(x, y, by, "rows_delete")
    edit.require_known(unmatched)
    return edit.x.take(np.flatnonzero(~np.isin(edit.x_codes, edit.y_codes))).value()
