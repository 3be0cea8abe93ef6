"""Checking the rows that are to be clustered, with hints that name the column at fault."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    List,
    RError,
    Table,
    Value,
    Vector,
    as_double,
    call,
    is_factor,
    is_frame,
    listed,
    missing_column,
    note,
    require_finite,
    table_of,
)


def rows_of(x: Value, complaint: str) -> Table:
    """A table of numbers. As in R, a `dist` is taken for its square matrix."""
    if x.inherits("dist"):
        note("Each row's distances are being treated as its columns. Did you mean the data itself?")
        x = call("as.matrix", x)
    return table_of(x, complaint)


def finite_table(x: Value, complaint: str, *, if_text: str | None = None) -> Table:
    """A table of finite numbers. Anything else gets R's complaint."""
    table = rows_of(x, if_text or complaint)
    if not table.data.size:
        raise RError("a dimension is zero", hint="This has no rows, or no columns.")
    require_finite(table.data, quoted_columns(table), complaint, table.rows)
    return table


def full_name(given: str, names: Collection[str], complaint: str) -> str:
    """The one method that a name, or its first letters, stands for."""
    fits = [given] if given in names else [name for name in names if name.startswith(given)]
    if len(fits) != 1:
        raise RError(complaint, hint=f"The choices are {', '.join(names)}.")
    return fits[0]


def with_factor_codes(x: Value) -> Value:
    """Some of R's methods quietly read a factor as its codes. Text is left to be refused."""
    if not isinstance(x, List) or not any(map(is_factor, x.data)):
        return x
    names = listed(f"'{name}'" for name, column in x.items() if is_factor(column))
    note(
        f"The levels of {names} are being treated as the numbers 1, 2, 3 and so on."
        " To treat them as categories, cluster daisy(x) with pam() or agnes()."
    )
    return List([as_double(c).bare() if is_factor(c) else c for c in x.data], x.attrs)


def column_names(table: Table) -> list[str]:
    """The names, or V1, V2 and so on, as `as.data.frame` would give."""
    if table.columns is None:
        return [f"V{number + 1}" for number in range(table.data.shape[1])]
    return table.columns.tolist()


def quoted_columns(table: Table) -> list[str]:
    if table.columns is None:
        return [f"column {number + 1}" for number in range(table.data.shape[1])]
    return [f"'{name}'" for name in table.columns.tolist()]


def as_matrix(table: Table) -> Double:
    return Double.from_array(table.data, table.rows, table.columns)


def matching_columns(newdata: Value, names: Character | None, count: int, complaint: str) -> Table:
    """The training columns of new rows: by name where both have names, or else by position."""
    if isinstance(newdata, List) and is_frame(newdata) and names is not None:
        _positions(names, newdata.names or [], complaint)
        columns = [newdata.field(name, Vector) for name in names.tolist()]
        newdata = List(columns, {**newdata.attrs, "names": names})
    table = table_of(newdata, "'newdata' must be numeric")
    if table.is_vector and count > 1:
        table = Table(table.data.T, None, table.rows)
    if names is not None and table.columns is not None:
        chosen = _positions(names, table.columns.tolist(), complaint)
        return Table(table.data[:, chosen], table.rows, names)
    if table.data.shape[1] != count:
        raise RError(
            "'newdata' does not have the correct number of columns",
            hint=f"It has {table.data.shape[1]}, and the model was fitted to {count}.",
        )
    return table


def _positions(wanted: Character, present: list[str], complaint: str) -> list[int]:
    for name in wanted.tolist():
        if name not in present:
            raise RError(complaint, hint=missing_column(name, present).hint)
    return [present.index(name) for name in wanted.tolist()]


def distinct_rows(data: Array) -> Array:
    """As `unique` on a matrix: each row where it first occurs."""
    first_column = np.sort(data[:, 0])
    if (first_column[1:] != first_column[:-1]).all():
        return data
    whole_rows = np.ascontiguousarray(data + 0.0).view(f"V{8 * data.shape[1]}").ravel()
    return data[np.sort(np.unique(whole_rows, return_index=True)[1])]


def by_first_appearance(groups: Array) -> Array:
    """Renumber from 0, so that the first row is in the first cluster."""
    _, first, codes = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def columns_of_triangle(distances: Array, size: int) -> Iterator[tuple[int, Array]]:
    """Each row, with a view of its distances to the rows after it."""
    start = 0
    for row in range(size - 1):
        yield row, distances[start : start + size - row - 1]
        start += size - row - 1


def numbers(model: List, name: str) -> Array:
    """A component of a fitted model, as floats in its own shape."""
    found = model.field(name, Vector)
    return as_double(found).data.reshape(found.array.shape, order="F")
