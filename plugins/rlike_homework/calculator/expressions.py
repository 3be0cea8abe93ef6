"""Arithmetic that can be both spelled as an Excel formula and computed with numpy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np

from rlike.plugin.api import Array

Addresses = Mapping["Cell", str]
Results = dict["Cell", Array]
"""Each cell's value in every case. It starts with the inputs, and fills as cells are computed."""


class Expression(ABC):
    is_text = False
    needs_brackets = False

    @abstractmethod
    def formula(self, addresses: Addresses) -> str: ...

    @abstractmethod
    def value(self, results: Results) -> Array: ...

    def __add__(self, other: Expression | float) -> Expression:
        return Infix("+", np.add, self, other)

    def __sub__(self, other: Expression | float) -> Expression:
        return Infix("-", np.subtract, self, other)

    def __mul__(self, other: Expression | float) -> Expression:
        return Infix("*", np.multiply, self, other)

    def __truediv__(self, other: Expression | float) -> Expression:
        return Infix("/", np.divide, self, other)

    def __pow__(self, other: Expression | float) -> Expression:
        return Infix("^", np.power, self, other)


class Constant(Expression):
    def __init__(self, content: float | str) -> None:
        self.content = content if isinstance(content, str) else float(content)
        self.is_text = isinstance(content, str)
        self.needs_brackets = not isinstance(content, str) and content < 0

    def formula(self, addresses: Addresses) -> str:
        if isinstance(self.content, str):
            return '"' + self.content.replace('"', '""') + '"'
        return repr(self.content).removesuffix(".0").upper()

    def value(self, results: Results) -> Array:
        return np.array([self.content], object if self.is_text else float)


class Cell(Expression):
    """A place on a sheet. It holds an expression or, if it is an input, nothing of its own."""

    def __init__(self, label: str, content: Expression | None, *, is_text: bool = False) -> None:
        self.label = label
        self.content = content
        self.is_text = is_text or content is not None and content.is_text

    def formula(self, addresses: Addresses) -> str:
        return addresses[self]

    def value(self, results: Results) -> Array:
        if self not in results and self.content is not None:
            results[self] = self.content.value(results)
        return results[self]


class Operation(Expression):
    """A template such as "LN({0})", and the numpy function that does the same."""

    def __init__(
        self, template: str, compute: Callable[..., Array], *operands: Expression | float
    ) -> None:
        self.template = template
        self.compute = compute
        self.operands = [x if isinstance(x, Expression) else Constant(x) for x in operands]

    def formula(self, addresses: Addresses) -> str:
        return self.template.format(*(self._spelled(x, addresses) for x in self.operands))

    def value(self, results: Results) -> Array:
        values = self.compute(*(operand.value(results) for operand in self.operands))
        return np.asarray(values, object if self.is_text else float)

    def _spelled(self, operand: Expression, addresses: Addresses) -> str:
        return operand.formula(addresses)


class Infix(Operation):
    """It brackets every compound operand, since Excel reads -2^2 as 4 and 2^3^2 as 64."""

    needs_brackets = True

    def __init__(
        self, sign: str, compute: Callable[..., Array], left: Expression, right: Expression | float
    ) -> None:
        super().__init__(f"{{0}}{sign}{{1}}", compute, left, right)

    def _spelled(self, operand: Expression, addresses: Addresses) -> str:
        text = operand.formula(addresses)
        return f"({text})" if operand.needs_brackets else text


class Total(Expression):
    """The sum of cells that lie side by side."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells

    def formula(self, addresses: Addresses) -> str:
        return f"SUM({addresses[self.cells[0]]}:{addresses[self.cells[-1]]})"

    def value(self, results: Results) -> Array:
        return reduce(np.add, (cell.value(results) for cell in self.cells))


def equal(left: Expression, right: Expression) -> Expression:
    """1 or 0. Excel's own = would take "a" for "A"."""
    test = "EXACT({0},{1})" if left.is_text or right.is_text else "{0}={1}"
    return Operation(f"IF({test},1,0)", np.equal, left, right)


def added(parts: Sequence[Expression]) -> Expression:
    return reduce(Expression.__add__, parts) if parts else Constant(0)


def multiplied(parts: Sequence[Expression]) -> Expression:
    return reduce(Expression.__mul__, parts) if parts else Constant(1)
