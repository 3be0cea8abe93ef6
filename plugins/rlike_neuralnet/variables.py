"""From a formula and a data frame to the matrices of inputs and targets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    Character,
    Environment,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_integer,
    call,
    closest,
    codes_of,
    deparse_line,
    evaluate,
    is_factor,
    is_text,
    levels_of,
    note,
    require_finite,
    row_count,
    row_labels,
)


class Targets(NamedTuple):
    names: list[str]
    values: Array
    r_order: Array
    """The outputs in the order in which R's neuralnet would have them."""
    is_logical: bool = False


class Cases(NamedTuple):
    """Rows to train or validate on, with nothing missing."""

    names: list[str]
    inputs: Array
    targets: Targets


def training_cases(formula: Call, data: List) -> Cases:
    names, targets = _input_names(formula, data), targets_of(formula, data)
    inputs = input_matrix(data, names)
    return _complete(Cases(names, inputs, targets), data)


def validation_cases(formula: Call, data: List, training: Cases) -> Cases:
    names, outputs = training.names, training.targets.names
    inputs, targets = input_matrix(data, names), targets_of(formula, data, outputs)
    return _complete(Cases(names, inputs, targets), data)


def _input_names(formula: Call, data: List) -> list[str]:
    terms = call("terms", formula, data=data)
    labels = as_character(terms.attr("term.labels") or Character([])).tolist()
    if not labels:
        raise RError("the formula has no inputs")
    return [label.strip("`") for label in labels]


def input_matrix(data: List, names: Sequence[str]) -> Array:
    """The named columns, in that order."""
    matrix = np.empty((row_count(data), len(names)), order="F")
    for position, name in enumerate(names):
        column = data.get(name)
        if column is None:
            raise RError("undefined columns selected", hint=_absent_hint(name, data.names or []))
        if not isinstance(column, Numeric) or is_factor(column) or len(column) != len(matrix):
            raise RError(
                "requires numeric/complex matrix/vector arguments",
                hint=f"A network takes numbers, and '{name}' holds categories. Make 0/1 dummy"
                f" columns of it, with ifelse() or model.matrix(~ {name}, data).",
            )
        matrix[:, position] = as_double(column).data
    return matrix


def _absent_hint(name: str, columns: list[str]) -> str:
    if "$" in name:
        return f"Name the columns alone in the formula: {name.rpartition('$')[2]}, not {name}."
    if ":" in name:
        return f"A network finds interactions itself. Leave {name} out, and join inputs with +."
    if "(" in name:
        return f"The inputs must be columns. Add {name} to the data under a name of its own."
    near = closest(name, columns)
    return f"The data has no column '{name}'." + (f" Did you mean '{near}'?" if near else "")


def targets_of(formula: Call, data: List, levels: list[str] | None = None) -> Targets:
    """A column for each term on the formula's left, or for each level of a categorical one."""
    if len(formula.args) != 2:
        raise RError("the formula has no response", hint="Write it as outcome ~ input1 + input2.")
    home = formula.attr(".Environment")
    scope = Environment.from_list(data, home if isinstance(home, Environment) else None)
    parts = _summands(formula.args[0])
    columns = [evaluate(part, scope) for part in parts]
    if len(columns) == 1 and isinstance(columns[0], Vector) and is_text(columns[0]):
        if levels is not None:
            return _indicators(call("factor", columns[0], levels=Character(levels)))
        classes = call("factor", columns[0])
        if not levels_of(classes):
            raise RError("the response has no values")
        targets = _indicators(classes)
        _note_if_r_would_mislabel(targets)
        return targets
    names = [deparse_line(part).strip("`") for part in parts]
    for name, column in zip(names, columns, strict=True):
        if not isinstance(column, Numeric) or is_factor(column):
            raise RError(f"the response '{name}' must be numbers or TRUE/FALSE")
        if len(column) != row_count(data):
            raise RError(f"variable lengths differ (found for '{name}')")
    values = np.column_stack([as_double(column).data for column in columns])
    is_logical = all(isinstance(column, Logical) for column in columns)
    return Targets(names, values, np.arange(len(names)), is_logical)


def _complete(cases: Cases, data: List) -> Cases:
    if row_count(data) == 0:
        raise RError("the data has no rows")
    complaint, rows = "the error derivative contains a NA", row_labels(data)
    require_finite(cases.targets.values, cases.targets.names, complaint, rows)
    require_finite(cases.inputs, cases.names, complaint, rows)
    return cases


def _summands(side: Value) -> list[Value]:
    if isinstance(side, Call) and side.name in ("+", "("):
        return [part for arg in side.args for part in _summands(arg)]
    return [side]


def _indicators(factor: Value) -> Targets:
    levels, codes = levels_of(factor), codes_of(as_integer(factor))
    values = np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(len(levels)))
    return Targets(levels, values, as_integer(call("order", Character(levels))).data - 1)


def _note_if_r_would_mislabel(targets: Targets) -> None:
    first_rows = np.argmax(targets.values == 1, axis=0) if len(targets.values) else targets.r_order
    if (np.diff(targets.r_order) < 0).any() or (np.diff(first_rows) < 0).any():
        note(
            f"The outputs follow the levels: {', '.join(targets.names)}. R's neuralnet orders them"
            " alphabetically but labels them as the data first shows them, which mixes them up."
            " With levels and rows both in alphabetical order, R agrees."
        )
