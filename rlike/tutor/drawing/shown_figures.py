"""Redoing a calculation as a student must: from the rounded figures on the screen."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from rlike.tutor.sandbox.workspace import Workspace
from rlike.values import Double, Environment, List, RError, Value

_NUMERAL = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]\d\d)?(?!\w)")
_MOST_SHOWN = 64
"""A longer vector is data, or fitted values, and matches the screen only by chance."""
_DEEPEST = 4


class ShownFigures:
    def __init__(self, screen: str) -> None:
        screen = re.sub(r"(?m)^Signif\. codes.*", "", screen)
        numerals = map(Decimal, set(_NUMERAL.findall(screen)))
        figures = sorted((_last_place(n), float(n)) for n in numerals if _may_be_rounded(n))
        self._reach = np.array([place / 2 for place, _ in figures])
        self._figures = np.array([figure for _, figure in figures])

    def rounded(self, value: Value, depth: int = 0) -> Value:
        """The value, with each number that is on the screen as the screen gives it."""
        if len(value) > _MOST_SHOWN or depth > _DEEPEST:
            return value
        if isinstance(value, Double):
            return Double([self._as_shown(x) for x in value.tolist()], value.attrs)
        if isinstance(value, List):
            parts = [self.rounded(part, depth + 1) for part in value.tolist()]
            return value.like(parts, value.attrs)
        return value

    def recompute(self, workspace: Workspace, steps: Sequence[str]) -> Value | None:
        """The value of the last step, or None if rounded figures do not allow the calculation."""
        env = Environment(workspace.globals)
        self._round_into(env, workspace.globals)
        try:
            for step in steps[:-1]:
                workspace.run(step, env)
                self._round_into(env, env)
            return workspace.run(steps[-1], env)
        except RError:
            return None

    def _round_into(self, target: Environment, source: Environment) -> None:
        for name in source.names():
            value = source.get(name)
            if value is not None:
                target.set(name, self.rounded(value))

    def _as_shown(self, number: float) -> float:
        if number.is_integer():
            return number
        near = np.flatnonzero(np.abs(self._figures - abs(number)) <= self._reach)
        return float(np.copysign(self._figures[near[0]], number)) if len(near) else number


def _last_place(numeral: Decimal) -> float:
    return 10.0 ** int(numeral.as_tuple().exponent)


def _may_be_rounded(numeral: Decimal) -> bool:
    """A figure such as 0.5 or 30 is more likely a cutoff or a count."""
    return _last_place(numeral) < 0.05 or len(numeral.as_tuple().digits) >= 3
