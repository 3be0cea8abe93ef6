"""The tables of a calculator, and the steps that regressions and networks share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike_homework.calculator.expressions import (
    Addresses,
    Cell,
    Constant,
    Expression,
    Operation,
    Results,
    Total,
)
from rlike_homework.calculator.translation import refusal
from rlike_homework.inputs import Input
from rlike_homework.scaling import Scale
from rlike_homework.subject import Cases, Subject

_EXP_LIMIT = 700
"""EXP overflows above 709. Long before that, the logistic is 1 to the last digit."""

Row = Sequence[str | Cell | None]


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: list[Row]


class Entry(NamedTuple):
    """An input: the cell that is typed in, and what the model gets from it."""

    input: Input
    cell: Cell
    used: Cell
    levels: Cell
    """Stands for the range that lists the allowed values."""


class _Checked(Expression):
    """An input's value, or #N/A for a blank or a level that the model has never seen."""

    def __init__(self, source: Input, cell: Cell, levels: Cell) -> None:
        self.is_text = source.is_text
        self._source, self._cell, self._levels = source, cell, levels

    def formula(self, addresses: Addresses) -> str:
        cell = addresses[self._cell]
        if self._source.is_logical:
            return f"IF({cell},1,0)"
        if self._source.has_levels:
            known = f'SUMPRODUCT(1*EXACT({addresses[self._levels]}&"",{cell}&""))>0'
            return f"IF({known},{cell},NA())"
        return f"IF(ISNUMBER({cell}),{cell},NA())"

    def value(self, results: Results) -> Array:
        return self._cell.value(results)


class Recipe:
    """Its methods add rows to the last table, and give the cell that later steps build on."""

    def __init__(self, subject: Subject, title: str, description: str) -> None:
        self.subject = subject
        self.title = title
        self.description = description
        self.tables: list[Table] = []
        self.steps: list[Cell] = []
        """The cells that depend on the inputs, each after those that it needs."""
        self._scaling = Table("Scaling", ("Column", "Centre", "Spread"), [])
        self.entries = [self._entry(source) for source in subject.inputs.values()]
        self.prediction = Cell(subject.outcome, None)

    @property
    def inputs(self) -> dict[str, Cell]:
        return {entry.input.name: entry.used for entry in self.entries}

    def results(self, cases: Cases) -> Results:
        return {entry.cell: cases[entry.input.name] for entry in self.entries}

    def training_sample(self) -> Cases:
        """Rows on which to check the recipe against the model."""
        columns = {name: source.values for name, source in self.subject.inputs.items()}
        count = len(next(iter(columns.values())))
        return {name: values[:: max(count // 500, 1)] for name, values in columns.items()}

    def weighted_sum(
        self,
        title: str,
        header: tuple[str, str],
        terms: Sequence[tuple[str, float, Expression]],
        prefix: str = "",
    ) -> Cell:
        """Start a table with a row for each label, weight and value."""
        weights = [Cell(label, Constant(weight)) for label, weight, _ in terms]
        values = [self._computed(prefix + label, value) for label, _, value in terms]
        products = [
            self._computed(f"{header[1]} × {value.label}", weight * value)
            for weight, value in zip(weights, values, strict=True)
        ]
        rows = zip(weights, values, products, strict=True)
        columns = (*header, "Value", f"{header[1]} × value")
        self.tables.append(Table(title, columns, [(row[0].label, *row) for row in rows]))
        return self.step(f"{prefix}Sum", Total(products))

    def step(self, label: str, content: Expression) -> Cell:
        cell = self._computed(label, content)
        self.tables[-1].rows.append((label, None, None, cell))
        return cell

    def logistic(self, total: Cell, label: str, prefix: str = "") -> Cell:
        template = f"EXP(MAX(-{_EXP_LIMIT},MIN({_EXP_LIMIT},{{0}})))"
        power = Operation(template, lambda s: np.exp(s.clip(-_EXP_LIMIT, _EXP_LIMIT)), total)
        odds = self.step(f"{prefix}exp(sum), capped", power)
        return self.step(f"{prefix}{label} = exp / (1 + exp)", odds / (Constant(1) + odds))

    def finish(self, output: Cell, *, opposite: bool = False) -> None:
        """Make this the prediction. With `opposite`, it is the probability of the other class."""
        if opposite:
            output = self.step(self.subject.outcome, Constant(1) - output)
        if scale := self.subject.output_scale:
            centre, spread = self._scale_cells(self.subject.fitted.response or "", scale)
            output = self.step("In original units", output * spread + centre)
        self.prediction.content = output
        self.steps.append(self.prediction)
        if self._scaling.rows:
            self.tables.insert(0, self._scaling)

    def _computed(self, label: str, content: Expression) -> Cell:
        cell = Cell(label, content)
        if not isinstance(content, Constant):
            self.steps.append(cell)
        return cell

    def _entry(self, source: Input) -> Entry:
        if source.is_time:  # Excel counts its days from another year
            raise refusal(f"the date or time {source.name}")
        cell, levels = Cell(source.name, None, is_text=source.is_text), Cell(source.name, None)
        used: Expression = _Checked(source, cell, levels)
        if source.scale:
            centre, spread = self._scale_cells(source.name, source.scale)
            used = (used - centre) / spread
        return Entry(source, cell, self._computed(f"{source.name}, as used", used), levels)

    def _scale_cells(self, name: str, scale: Scale) -> tuple[Cell, Cell]:
        centre, spread = Cell(name, Constant(scale.centre)), Cell(name, Constant(scale.spread))
        self._scaling.rows.append((name, centre, spread))
        return centre, spread


def agrees(expression: Expression, results: Results, expected: Array) -> bool:
    size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(expression.value(results), expected, 1e-8, 1e-8 * size, equal_nan=True)
