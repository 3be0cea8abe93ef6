"""Tables of three or more factors, laid flat on the page."""

from __future__ import annotations

import math
from itertools import product
from typing import Literal

import numpy as np

from rlike.display import pad, widest
from rlike.library.base.arrays.matrices import axis_numbers, permuted
from rlike.library.base.arrays.tables import axis_names, axis_texts
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call, write_lines
from rlike.values import (
    Call,
    Character,
    Integer,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
)
from rlike.values.deparse import deparse_line
from rlike.values.extraction import subsettable

_Variables = list[tuple[str, list[str]]]


def _flattened(table: Vector, row_vars: Vector | None, col_vars: Vector | None) -> Vector:
    every = list(range(len(table.dim or ())))
    rows, columns = (given and _axes(table, given) for given in (row_vars, col_vars))
    if columns is None:
        columns = every[-1:] if rows is None else [axis for axis in every if axis not in rows]
    if rows is None:
        rows = [axis for axis in every if axis not in columns]
    names, labels = axis_names(table), axis_texts(table)
    # Down the page and across it, the last variable changes fastest.
    cells = call("marginSums", table, Integer([axis + 1 for axis in rows[::-1] + columns[::-1]]))
    shape = [math.prod(len(labels[axis]) for axis in side) for side in (rows, columns)]
    flat = cells.with_attrs({"dim": Integer(shape)}).with_class("ftable")
    for attribute, side in (("row.vars", rows), ("col.vars", columns)):
        variables = List([labels[axis] for axis in side]).with_names([names[k] for k in side])
        flat = flat.with_attr(attribute, variables)
    return subsettable(flat)


def _axes(table: Vector, given: Vector) -> list[int]:
    names = axis_names(table)
    known = names if isinstance(given, Character) else range(1, len(names) + 1)
    if not all(item in known for item in given.tolist()):
        hint = f"The table's variables are: {', '.join(names)}."
        raise RError("incorrect specification for 'row.vars' or 'col.vars'", hint=hint)
    return axis_numbers(table, given)


@builtin("ftable(..., exclude, row.vars = NULL, col.vars = NULL)", generic=True)
def ftable(
    dots: LazyDots, exclude: Promise | None, row_vars: Vector | None, col_vars: Vector | None
) -> Vector:
    """Show a table of several factors as one flat table."""
    if not dots.promises:
        raise RError("nothing to tabulate")
    table = dots.promises[0].value()
    if table.inherits("ftable"):
        table = flat_as_table(subsettable(table))
    elif "dim" not in table.attrs or len(dots.promises) > 1:
        table = call("table", dots, **({"exclude": exclude} if exclude else {}))
    return _flattened(subsettable(table), row_vars, col_vars)


@builtin("ftable.formula(formula, data = NULL, subset, na.action, ...)")
def ftable_formula(
    formula: Call, data: Value | None, subset: Promise | None, na_action: Value | None
) -> Vector:
    """A flat table with the formula's left side across the top, and its right side down."""
    from rlike.modeling import model_frame

    if len(formula.args) != 2:
        raise RError("'formula' must have both left and right hand sides")
    if data and "dim" in data.attrs:
        table = flat_as_table(subsettable(data)) if data.inherits("ftable") else subsettable(data)
    else:
        both = formula.with_args([Call("+", formula.args)])
        frame = model_frame(both, data, subset=subset, na_action=na_action, drop_unused=False)
        table = subsettable(call("table", List.named(frame.columns)))
    columns, rows = map(_summands, formula.args)
    return _flattened(table, rows, columns)


def _summands(side: Value) -> Character | None:
    """The variables on one side of a formula; None for the dot, which means all the others."""
    if isinstance(side, Symbol) and side.name == ".":
        return None
    names = []
    while isinstance(side, Call) and side.name == "+" and len(side.args) == 2:
        side, last = side.args
        names.append(deparse_line(last))
    return Character([name.strip("`") for name in [deparse_line(side), *reversed(names)]])


def _variables(x: Vector, attribute: str) -> _Variables:
    held = x.attr(attribute)
    if not (x.is_matrix and isinstance(held, List)):
        raise RError("'x' must be an \"ftable\" object")
    return [(name, as_character(labels).tolist()) for name, labels in held.items()]


@builtin("as.table.ftable(x, ...)")
def flat_as_table(x: Vector) -> Vector:
    """Convert a flat table back to one with a dimension for each factor."""
    rows, columns = _variables(x, "row.vars"), _variables(x, "col.vars")
    stored = rows[::-1] + columns[::-1]
    shaped = x.with_attrs({"dim": Integer([len(labels) for _, labels in stored])})
    table = shaped.with_dimnames(*(own for _, own in stored), axes=[name for name, _ in stored])
    axes = list(range(len(stored)))
    return permuted(table, axes[: len(rows)][::-1] + axes[len(rows) :][::-1]).with_class("table")


@builtin("as.data.frame.ftable(x, ...)")
def flat_as_frame(x: Vector, dots: Dots) -> Value:
    """A data frame with a row for each cell."""
    return call("as.data.frame", flat_as_table(x), dots)


@builtin('as.matrix.ftable(x, sep = "_", ...)')
def flat_as_matrix(x: Vector, sep: str) -> Vector:
    """Convert to a matrix, with the levels joined into row and column names."""
    sides = [_variables(x, "row.vars"), _variables(x, "col.vars")]
    labels = [
        [sep.join(row) for row in product(*(Character(own).spelled() for _, own in side))]
        for side in sides
    ]
    axes = [sep.join(name for name, _ in side) for side in sides]
    return x.with_attrs(x.keeping("dim")).with_dimnames(*labels, axes=axes)


def _sparse_labels(variables: _Variables) -> list[list[str]]:
    """For each variable, a label wherever its level changes, and blanks between."""
    sizes = [len(labels) for _, labels in variables]
    lines = []
    for k, (_, labels) in enumerate(variables):
        blanks = [""] * (math.prod(sizes[k + 1 :]) - 1)
        once = [text for label in Character(labels).spelled() for text in (label, *blanks)]
        lines.append(once * math.prod(sizes[:k]))
    return lines


def _justified(column: list[str], side: Literal["left", "right"]) -> list[str]:
    width = widest(column)
    return [pad(text, width, side) for text in column]


@builtin('print.ftable(x, digits = NULL, zero.print = "0", method = "non.compact", ...)')
def print_flat(x: Vector, digits: int | None, zero_print: str) -> Invisible:
    """Show a flat table."""
    rows, columns = _variables(x, "row.vars"), _variables(x, "col.vars")
    plain = x.with_attrs(x.keeping("dim"))
    if len(x) == 0:
        raise RError("the table has no cells")
    texts = as_character(call("format", plain, digits=digits)).array
    if zero_print != "0":
        texts = np.where(plain.array == 0, zero_print, texts)
    above = [""] * len(columns)
    margin = [
        [*above, name, *labels]
        for (name, _), labels in zip(rows, _sparse_labels(rows), strict=True)
    ]
    margin.append([name for name, _ in columns] + [""] * (1 + len(texts)))
    headings = _sparse_labels(columns)
    body = [[*(line[j] for line in headings), "", *cells] for j, cells in enumerate(texts.T)]
    grid = [_justified(c, "left") for c in margin] + [_justified(c, "right") for c in body]
    write_lines([" ".join(line) for line in zip(*grid, strict=True)])
    return Invisible(x)
