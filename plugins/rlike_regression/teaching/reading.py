"""What each coefficient of a regression compares, for `explain` and `quiz` to put in words."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    FittedModel,
    Symbol,
    Value,
    Vector,
    as_double,
    as_factor,
    codes_of,
    free_names,
    is_call_to,
    is_factor,
    levels_of,
    plain,
)
from rlike_regression.fitting.families import BINOMIAL
from rlike_regression.fitting.responses import is_categorical
from rlike_regression.model import regression
from rlike_regression.summaries import coefficient_tests

Form = Literal["number", "dummy", "log", "level", "deviation", "group", "opaque"]
"""How a variable enters the model. A factor's column compares a `level` with the reference, is
its `deviation` from the average, or is a `group`'s own intercept. An `opaque` column, such as one
of a polynomial's, cannot change while the others stay fixed."""

Scale = Literal["identity", "log", "logit", "probit", "other"]

_BASES = ("poly", "bs", "ns")
_LOG_BASES = {"log": math.e, "log2": 2, "log10": 10}


class Coefficient(NamedTuple):
    name: str
    estimate: float
    error: float
    p: float


class Effect(NamedTuple):
    """One column of a variable's main effect."""

    coefficient: Coefficient
    variable: int
    label: str
    """The variable, or for a log the column inside it."""
    form: Form
    level: str = ""
    reference: str = ""
    step: float = 1
    """How far the column moves with `change`."""

    @property
    def is_comparison(self) -> bool:
        return self.form in ("level", "dummy")

    @property
    def is_readable(self) -> bool:
        return self.is_comparison or self.form in ("number", "log")

    @property
    def size(self) -> float:
        return self.coefficient.estimate * self.step

    @property
    def change(self) -> str:
        """What the coefficient is the effect of, as the subject of a sentence."""
        if self.form == "deviation":
            return f"{self.label} being {self.level}, against the average over its levels,"
        if self.is_comparison:
            return f"{self.label} being {self.level} rather than {self.reference}"
        return f"1% more {self.label}" if self.form == "log" else f"one more unit of {self.label}"


class Interaction(NamedTuple):
    """One column of a two-way interaction. `first` is the numeric side, if there is one."""

    coefficient: Coefficient
    first: Effect
    second: Effect


class Reading:
    def __init__(self, fitted: FittedModel) -> None:
        self.fitted = fitted
        self.model = regression(fitted.value)
        self.terms = self.model.encoding.terms
        rows = zip(self.model.names, coefficient_tests(self.model).tolist(), strict=True)
        self.coefficients = [Coefficient(name, b, se, p) for name, (b, se, _, p) in rows]

    @cached_property
    def scale(self) -> Scale:
        """The scale on which the coefficients add up."""
        link = self.model.family.link.name
        if link == "identity":
            return "log" if self._logged_response else "identity"
        scales: dict[str, Scale] = {"log": "log", "logit": "logit", "probit": "probit"}
        return scales.get(link, "other")

    @cached_property
    def _logged_response(self) -> str | None:
        base, inner = _logarithm(self.terms.variables[0])
        return inner if base == math.e and self.model.family.link.name == "identity" else None

    @property
    def is_binomial(self) -> bool:
        return self.model.family.variance is BINOMIAL

    @property
    def outcome(self) -> str:
        """What a change acts on: "price" for `log(price)`, or an event such as "survived = 1"."""
        if self.fitted.task == "classification":
            return f"{self.fitted.response} = {self.fitted.levels[1]}"
        y = self.model.frame.response
        if self.is_binomial and is_factor(y):
            return f"{self.fitted.response} not being {levels_of(y)[0]}"
        return "success" if self.is_binomial else self._logged_response or str(self.fitted.response)

    @cached_property
    def effects(self) -> list[Effect]:
        mains = [(n, term[0]) for n, term in enumerate(self.terms.terms, start=1) if len(term) == 1]
        return [effect for n, variable in mains for effect in self._effects_of(n, variable)]

    @cached_property
    def interactions(self) -> list[Interaction]:
        """Those of two readable variables, where no other interaction involves both."""
        by_name = {coefficient.name: coefficient for coefficient in self.coefficients}
        found = []
        for one, other in product([e for e in self.effects if e.is_readable], repeat=2):
            joint = by_name.get(f"{one.coefficient.name}:{other.coefficient.name}")
            both = {one.variable, other.variable}
            if joint and sum(map(both.issubset, self.terms.terms)) == 1:
                pair = (other, one) if one.is_comparison > other.is_comparison else (one, other)
                found.append(Interaction(joint, *pair))
        return found

    def partners(self, effect: Effect) -> list[int]:
        """The variables that this one interacts with."""
        shared = (term for term in self.terms.terms if effect.variable in term)
        return sorted({variable for term in shared for variable in term} - {effect.variable})

    def baseline(self, variable: int) -> str:
        """The case in which a variable's columns are all 0, such as "gender is female"."""
        name = self.terms.names[variable]
        own = next((effect for effect in self.effects if effect.variable == variable), None)
        if own and own.is_comparison:
            return f"{name} is {own.reference}"
        if own and own.form == "deviation":
            return f"the levels of {name} are averaged"
        column = self._column(variable)
        if is_categorical(column) or len(column) != self.model.frame.size:
            return f"the columns for {name} are 0"
        low, high = as_double(column).data.min(), as_double(column).data.max()
        span = f" (in the data it is {plain(low)} to {plain(high)})"
        return f"{name} is 0{'' if low <= 0 <= high else span}"

    def _column(self, variable: int) -> Vector:
        return self.model.frame.columns[self.terms.names[variable]]

    def _effects_of(self, term: int, variable: int) -> Iterator[Effect]:
        design, name, column = self.model.design, self.terms.names[variable], self._column(variable)
        positions = [j for j, owner in enumerate(design.assign) if owner == term]
        own = [Effect(self.coefficients[j], variable, name, "opaque") for j in positions]
        if self._shares_inputs(variable):
            yield from own
        elif is_categorical(column):
            yield from _factor_effects(own, as_factor(column), design.x[:, positions])
        elif len(own) == 1 and not is_call_to(self.terms.variables[variable], *_BASES):
            yield _numeric_effect(own[0], self.terms.variables[variable], design.x[:, positions[0]])
        else:
            yield from own

    def _shares_inputs(self, variable: int) -> bool:
        """As `age` does with `I(age^2)`."""
        inputs = {i: _inputs(self.terms.variables[i]) for i in self.terms.predictors}
        own = inputs.pop(variable) & set(self.fitted.predictors)
        return any(own & other for other in inputs.values())


def _inputs(code: Value) -> set[str]:
    return set(free_names(code.args[1] if isinstance(code, Call) and code.name == "$" else code))


def _logarithm(code: Value) -> tuple[float | None, str]:
    """The base and the column, for code such as `log(income)`."""
    if isinstance(code, Call) and len(code.args) == 1 and isinstance(code.args[0], Symbol):
        return _LOG_BASES.get(code.name or ""), code.args[0].name
    return None, ""


def _numeric_effect(effect: Effect, code: Value, values: Array) -> Effect:
    base, inner = _logarithm(code)
    if base is not None:
        return effect._replace(form="log", label=inner, step=math.log(1.01, base))
    if np.isin(values, (0, 1)).all():
        return effect._replace(form="dummy", level="1", reference="0")
    return effect._replace(form="number")


def _factor_effects(effects: list[Effect], factor: Vector, columns: Array) -> list[Effect]:
    """The coding is read from the design itself, so that any contrasts are described truly."""
    present, first_rows = np.unique(codes_of(factor), return_index=True)
    levels, coding = np.array(levels_of(factor), object)[present], columns[first_rows]
    marked = (coding == 1).any(axis=1)
    picks_one_each = ((coding == 1).sum(axis=0) == 1).all() and marked.sum() == len(effects)
    if not picks_one_each or not np.isin(coding[marked], (0, 1)).all() or (~marked).sum() > 1:
        return effects
    forms: dict[tuple[float, ...], Form] = {(): "group", (0,): "level", (-1,): "deviation"}
    form = forms.get(tuple(np.unique(coding[~marked])), "opaque")
    reference = "".join(levels[~marked])
    return [
        effect._replace(form=form, level=level, reference=reference)
        for effect, level in zip(effects, levels[coding.argmax(axis=0)], strict=True)
    ]
