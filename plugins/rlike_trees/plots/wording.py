"""Conditions on predictors, in the plain words that rules and diagrams share."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    List,
    RError,
    Terms,
    Value,
    as_character,
    format_number,
    format_numbers,
    number,
)
from rlike_trees.cart.labels import levels_sent
from rlike_trees.cart.model import Tree
from rlike_trees.cart.nodes import Node, Split
from rlike_trees.problem import LEFT, RIGHT


class Condition(NamedTuple):
    """One predictor is among some levels, or else from `low` up to, but not including, `high`."""

    low: float = -math.inf
    high: float = math.inf
    levels: tuple[str, ...] | None = None

    def within(self, other: Condition) -> Condition:
        if self.levels is None:
            return Condition(max(self.low, other.low), min(self.high, other.high), other.levels)
        return Condition(levels=tuple(x for x in self.levels if x in (other.levels or ())))


Rule = dict[str, Condition]
"""One condition for each predictor on the way to a leaf."""


class Wording(NamedTuple):
    tree: Tree
    scales: dict[str, str]
    response: str

    @classmethod
    def of(cls, model: List, tree: Tree, roundint: bool) -> Wording:
        """With `roundint`, a predictor of whole numbers is "< 3" in place of "< 2.5"."""
        scales = as_character(model.attr("scales") or NULL)
        known = dict(zip(scales.names or [], scales.tolist(), strict=False)) if roundint else {}
        return cls(tree, known, Terms.from_r(model.get("terms") or NULL).names[0])

    def condition(self, split: Split, side: int, level_length: int = 0) -> Condition:
        if split.levels is not None:
            return Condition(levels=tuple(levels_sent(self.tree, split, side, level_length)))
        scale, is_under = self.scales.get(self.tree.name_of(split), "real"), side == split.below
        if scale == "binary":
            return Condition(levels=("0" if is_under else "1",))
        cut = math.ceil(split.cut) if scale == "whole" else split.cut
        return Condition(high=cut) if is_under else Condition(low=cut)

    def rules(self) -> Iterator[tuple[Node, Rule]]:
        """Each leaf, with the conditions on the way to it."""
        rules: dict[int, Rule] = {1: {}}
        for node in self.tree.nodes:
            rule = rules.pop(node.number)
            if not node.children:
                yield node, rule
                continue
            split = node.splits[0]
            name = self.tree.name_of(split)
            for child, side in zip(node.children, (LEFT, RIGHT), strict=True):
                narrowed = rule.get(name, Condition()).within(self.condition(split, side))
                rules[child.number] = rule | {name: narrowed}


def extra_code(extra: Value, automatic: int) -> int:
    """What to say of each node, numbered as in `?rpart.plot`."""
    if isinstance(extra, Character):
        return automatic
    code = number(extra)
    if not (0 <= code < 200 and code % 100 <= 11):
        hint = "Use 0 to 11; add 100 for percentages."
        raise RError(f"extra={format_number(code)} is illegal", hint=hint)
    return int(code)


def number_texts(numbers: Iterable[float], digits: int) -> list[str]:
    """To one width. A half rounds away from zero, since a cut is so often at one."""
    values = np.fromiter(numbers, float) * (1 + 1e-10)
    return format_numbers(values, min(abs(digits) or 7, 9), scipen=8)


def share_text(share: float, places: int = 2) -> str:
    """3/8 is "0.38", even if it was worked out as 0.37499999999999994."""
    return f"{round(share, 12):.{places}f}"


def share_texts(shares: Iterable[float], places: int = 2) -> list[str]:
    """Such as ".25" and "1.00"."""
    return [share_text(share, places).removeprefix("0") for share in shares]
