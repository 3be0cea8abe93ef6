"""Evaluating the pieces of R in a template, with faults that name the piece."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rlike.tutor.banks.templates import BankError
from rlike.tutor.sandbox.workspace import Workspace, blaming
from rlike.tutor.wording import fixed, listed, readable
from rlike.values import (
    Atomic,
    Call,
    Double,
    Environment,
    Integer,
    Logical,
    Null,
    Symbol,
    Value,
    Vector,
    as_character,
    is_factor,
    unfactor,
)
from rlike.values.deparse import deparse_line

_FIELD = re.compile(r"\{\{(?P<code>.+?)(?:,\s*(?P<decimals>\d\d?)\s*)?\}\}(?!\})", re.DOTALL)


class Redraw(Exception):
    """This draw would make a poor question. The message says why."""


class Scope:
    """Where the setup's objects and the working's can both be seen."""

    def __init__(self, workspace: Workspace, env: Environment | None = None) -> None:
        self.workspace = workspace
        self.env = env or workspace.hidden

    def value(self, code: str) -> Value:
        with blaming(f"`{code}`"):
            return self.workspace.run(code, self.env)

    def holds(self, code: str | None) -> bool:
        """Whether every element is TRUE. No condition at all holds."""
        if code is None:
            return True
        value = self.value(code)
        if not isinstance(value, Logical) or len(value) == 0:
            raise BankError(f"`{code}` must give TRUE or FALSE.")
        return all(value.tolist())

    def number(self, code: str) -> float:
        value = self.value(code)
        if not isinstance(value, Double | Integer) or len(value) != 1 or is_factor(value):
            raise BankError(f"`{code}` must give one number.")
        if value.has_na() or abs(value.data[0]) == float("inf"):
            raise Redraw(f"`{code}` is not a finite number")
        return float(value.data[0])

    def texts(self, code: str) -> list[str]:
        return _texts(self.value(code), code, None)

    def each(self, code: str) -> Iterator[Scope]:
        """A scope for each element of a vector, in which that element is `it`."""
        items = self.value(code)
        if not isinstance(items, Vector):
            raise BankError(f"`{code}` must give a vector.")
        items = unfactor(items) if is_factor(items) else items
        for position in range(len(items)):
            env = Environment(self.env)
            env.set("it", items.item(position))
            yield Scope(self.workspace, env)

    def fill(self, text: str) -> str:
        """Replace each `{{code}}` or `{{code, decimals}}` with its value."""
        if "{{" in _FIELD.sub("", text):
            raise BankError("a {{ in its text is never closed.")
        return _FIELD.sub(self._field, text)

    def _field(self, field: re.Match[str]) -> str:
        code = field["code"].strip()
        decimals = int(field["decimals"]) if field["decimals"] else None
        return listed(_texts(self.value(code), code, decimals))


def _texts(value: Value, code: str, decimals: int | None) -> list[str]:
    if isinstance(value, Call | Symbol):
        return [deparse_line(value)]
    if isinstance(value, Null):
        return []
    if not isinstance(value, Atomic):
        raise BankError(f"`{code}` must give numbers or text, not a {value.type_name}.")
    if value.has_na():
        raise Redraw(f"`{code}` is NA")
    if is_factor(value):
        return unfactor(value).tolist()
    if isinstance(value, Double | Integer):
        return [readable(x) if decimals is None else fixed(x, decimals) for x in value.tolist()]
    return as_character(value).tolist()
