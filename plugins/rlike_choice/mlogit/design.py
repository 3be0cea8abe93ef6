"""From a formula in parts, `chosen ~ generic | personal | specific`, to the choice sets.

A generic variable, such as price, has one coefficient. A personal one, such as income, has one for
each alternative but the first, and a specific one has one for every alternative.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    Array,
    Call,
    Character,
    Design,
    Double,
    Encoding,
    List,
    RError,
    Value,
    as_factor,
    as_list,
    codes_of,
    design_matrix,
    drop_unused_levels,
    levels_of,
    make_formula,
    model_frame,
    require_memory,
    terms_of,
    with_levels,
)
from rlike_choice.likelihoods import ChoiceSets
from rlike_choice.mlogit.long_data import index_of


class Grid(NamedTuple):
    """Where each row of long data belongs, in a table of alternatives by cases."""

    alternative: Array
    case: Array
    alternatives: list[str]
    cases: list[str]

    @classmethod
    def of(cls, data: Value, alternatives: list[str]) -> Grid:
        cases, labels = index_of(data)
        case = drop_unused_levels(as_factor(cases))
        which = codes_of(with_levels("the alternative", labels, alternatives))
        if case.has_na() or (which < 0).any():
            raise RError("the index has missing values")
        grid = cls(which, codes_of(case), alternatives, levels_of(case))
        if grid.spread(np.ones(len(which))).sum() < len(which):
            hint = "Each case may list an alternative once. Is the case's column the right one?"
            raise RError("the two indexes don't define unique observations", hint=hint)
        return grid

    def spread(self, rows: Array) -> Array:
        """The rows in their cells, with 0 where an alternative is not on offer."""
        if len(rows) != len(self.case):
            raise RError(f"there are {len(rows)} values for {len(self.case)} rows")
        require_memory(len(self.alternatives) * len(self.cases) * math.prod(rows.shape[1:]))
        table = np.zeros((len(self.alternatives), len(self.cases), *rows.shape[1:]), rows.dtype)
        table[self.alternative, self.case] = rows
        return table


class Specification(NamedTuple):
    """How a model turns long data into numbers. The first alternative is the reference."""

    parts: Sequence[Encoding]
    has_constants: bool
    alternatives: list[str]

    @classmethod
    def learn(cls, formula: Call, data: Value, alternatives: list[str]) -> Specification:
        env = formula.attr(".Environment")
        sides = formula_parts(formula.args[-1])
        if len(sides) > 3:
            raise RError("the formula has more than three parts")
        deciding = make_formula(None, sides[:2][-1], env)
        parts = []
        for side in [*sides, Double([1]), Double([1])][:3]:
            # With an intercept, which is dropped later, a factor loses its first level.
            padded = make_formula(None, Call("+", [side, Double([1])]), env)
            parts.append(design_matrix(model_frame(padded, data, na_action="na.pass")).encoding)
        return cls(parts, terms_of(deciding).intercept, alternatives)

    @classmethod
    def of_model(cls, model: List) -> Specification:
        parts = [Encoding.of_model(as_list(part)) for part in model.field("parts", List).tolist()]
        names = model.field("coefficients", Double).names or []
        has_constants = any(name.startswith(f"{INTERCEPT}:") for name in names)
        return cls(parts, has_constants, model.field("alternatives", Character).tolist())

    def components(self) -> dict[str, Value]:
        parts = List([List.named(part.components()) for part in self.parts])
        return {"parts": parts, "alternatives": Character(self.alternatives)}

    def variables(self, data: Value) -> list[Design]:
        return [part.encode(data).without_intercept() for part in self.parts]

    def columns(self, variables: Sequence[Design], which: Array) -> dict[str, Array]:
        """The column behind each coefficient, for rows whose alternatives are `which`."""
        generic, personal, specific = (dict(zip(v.columns, v.x.T, strict=True)) for v in variables)

        def by_alternative(columns: dict[str, Array], first: int) -> dict[str, Array]:
            return {
                f"{name}:{label}": x * (which == position)
                for name, x in columns.items()
                for position, label in enumerate(self.alternatives[first:], first)
            }

        constants = {INTERCEPT: np.ones(len(which))} if self.has_constants else {}
        return (
            by_alternative(constants, 1)
            | generic
            | by_alternative(personal, 1)
            | by_alternative(specific, 0)
        )


def formula_parts(side: Value) -> list[Value]:
    if isinstance(side, Call) and side.name == "|":
        return [*formula_parts(side.args[0]), side.args[1]]
    return [side]


def choice_sets(grid: Grid, columns: dict[str, Array]) -> ChoiceSets:
    """An alternative with a missing value counts as not on offer."""
    x = np.column_stack(list(columns.values()))
    complete = ~np.isnan(x).any(axis=1)
    return ChoiceSets(grid.spread(np.where(complete[:, None], x, 0)), grid.spread(complete))
