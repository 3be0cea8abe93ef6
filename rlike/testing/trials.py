"""A workspace in which one example of a model has been fitted, for the contract to probe."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from rlike.interpreter import Interpreter
from rlike.plugin.fitted import FittedModel
from rlike.plugin.kinds import Example, ModelKind
from rlike.values import (
    Array,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    is_factor,
    is_text,
    unfactor,
)
from rlike.values.deparse import quote_string
from rlike.values.errors import InternalError

_CASES = 12


class Breach(AssertionError):
    """A promise that a model broke."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Breach(problem)


class Trial:
    """R code sees the data `d`, the model `m`, and `new`, a few cases spread through `d`."""

    def __init__(self, kind: ModelKind, example: Example) -> None:
        self.kind = kind
        self.example = example

    @cached_property
    def r(self) -> Interpreter:
        r, size = Interpreter(), self.example.case_size
        r.run(
            f"library({self.kind.package}); d <- {self.example.data}\n"
            f"set.seed(1); m <- {self.example.fit}\n"
            f"cases <- unique(round(seq(1, nrow(d) / {size}, length.out = {_CASES})))\n"
            f"new <- d[rep((cases - 1) * {size}, each = {size}) + seq_len({size}), , drop = FALSE]"
        )
        return r

    @contextmanager
    def running(self) -> Iterator[None]:
        """Whatever goes wrong inside is a breach, and whatever is assigned is put back."""
        try:
            variables = self.r.session.globals.vars
        except RError as error:
            raise Breach(f"the example {self.example.fit} fails: {error.message}") from error
        saved = dict(variables)
        try:
            with self.r.active():
                yield
        except Breach:
            raise
        except Exception as error:
            raise Breach(f"{type(error).__name__}: {error}") from error
        finally:
            variables.clear()
            variables.update(saved)

    def value(self, code: str) -> Value:
        try:
            return self.r.evaluate(f"{{{code}\n}}")
        except RError as error:
            raise Breach(f"{code} fails: {error.message}") from error

    def holds(self, code: str) -> None:
        require(as_double(self.value(code)).tolist() == [1], f"{code} is not TRUE")

    def output(self, code: str) -> str:
        return "\n".join(as_character(self.value(f"capture.output({code})")).tolist())

    def refusal(self, code: str) -> RError | None:
        """The error that the code raises, if any. It must blame the input, and not a bug."""
        try:
            self.r.run(code)
        except InternalError as error:
            raise Breach(f"{code} gives a bug's message: {error.message}") from error
        except RError as error:
            return error
        return None

    @property
    def model(self) -> FittedModel:
        return FittedModel(as_list(self.value("m")), self.kind)

    def predictions(self, rows: str = "new") -> Array:
        """The uniform predictions for the data frame that some code gives, a row for each case."""
        model, newdata = self.model, self.value(rows)
        self.value("set.seed(1)")  # a tie may be broken at random
        result = self.r.session.within(None, model.predictions, [newdata])
        return unfactor(result).array if is_factor(result) else as_double(result).array

    def column(self, *, categorical: bool) -> str | None:
        """The quoted name of the first predictor of one sort."""
        data = self.model.data
        for name in self.model.predictors:
            x = data.field(name, Vector)
            if categorical == is_text(x):
                return quote_string(name)
        return None


def same(first: Array, second: Array) -> bool:
    if first.shape != second.shape or first.dtype == object:
        return np.array_equal(first, second)
    return np.allclose(first, second, rtol=1e-7, atol=1e-10, equal_nan=True)
