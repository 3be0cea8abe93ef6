"""`all.equal`: whether two values agree apart from rounding error, and if not, how they differ."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.library.base.numbers.reductions import precise_mean
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Mask,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    as_list,
    class_of,
    is_factor,
    option,
    unfactor,
)
from rlike.values.attributes import get_attribute
from rlike.values.coercion import mode_of
from rlike.values.deparse import deparse_line
from rlike.values.numerals import number_text


def _mismatches(count: int, noun: str) -> list[str]:
    return [f"{count} {noun} mismatch{'es' * (count > 1)}"] if count else []


def _data_class(x: Value) -> str:
    return "numeric" if (name := class_of(x)[0]) == "integer" and not x.classes else name


def _mismatched_na(target: Mask, current: Mask) -> list[str]:
    if np.array_equal(target, current):
        return []
    return [f"'is.NA' value mismatch: {current.sum()} in current {target.sum()} in target"]


def _without_lengths(differences: list[str]) -> list[str]:
    return [line for line in differences if "Lengths" not in line]


def _exact_differences(target: Vector, current: Vector) -> list[str]:
    """For text and logicals, which have no rounding error."""
    shared = min(len(target), len(current))
    if isinstance(target, Character):
        noun, extent = "string", f"string compare on first {shared}"
    else:
        noun, extent = "element", f"comparison on first {shared} components"
    lengths = f"Lengths ({len(target)}, {len(current)}) differ ({extent})"
    gaps = _mismatched_na(target.is_na()[:shared], current.is_na()[:shared])
    count = int((target.data[:shared] != current.data[:shared]).sum())
    return ([] if len(target) == len(current) else [lengths]) + (gaps or _mismatches(count, noun))


class Comparison(NamedTuple):
    """Each method lists the differences that it finds."""

    tolerance: float
    scale: float | None
    count_equal: bool
    check_attributes: bool
    check_names: bool
    check_class: bool

    def of(self, target: Value, current: Value) -> list[str]:
        if isinstance(target, Environment) and isinstance(current, Environment):
            return self.of(*(call("as.list", x, sorted=True) for x in (target, current)))
        if isinstance(target, List):
            return self._lists(target, current)
        if is_factor(target):
            return self._factors(target, current)
        if isinstance(target, Vector):
            return self._vectors(target, current)
        return self._code(target, current)

    def _attributes(self, target: Value, current: Value) -> list[str]:
        if not self.check_attributes or target is NULL:
            return []
        found = []
        if mode_of(target) != mode_of(current):
            found.append(f"Modes: {mode_of(target)}, {mode_of(current)}")
        if len(target) != len(current):
            found.append(f"Lengths: {len(target)}, {len(current)}")
        if self.check_names:
            found += self._names(*(get_attribute(x, "names") for x in (target, current)))
        rest = [
            List.named(
                {name: get_attribute(x, name) for name in sorted(x.attrs) if name != "names"}
            )
            for x in (target, current)
        ]
        if any(map(len, rest)):
            inner = self.of(*(side if len(side) else NULL for side in rest))
            found += [f"Attributes: < {difference} >" for difference in inner]
        return found

    def _names(self, target: Value, current: Value) -> list[str]:
        if target is NULL or current is NULL:
            has, lacks = ("target", "current") if current is NULL else ("current", "target")
            return [] if target is current else [f"names for {has} but not for {lacks}"]
        inner = self._replace(check_attributes=False).of(target, current)
        return [f"Names: {difference}" for difference in inner]

    def _lists(self, target: List, current: Value) -> list[str]:
        found = self._attributes(target, current)
        if not isinstance(current, Vector) or current is NULL:
            return [*found, "current is not list-like"]
        current = as_list(current)
        shared = min(len(target), len(current))
        if len(target) != len(current):
            found = _without_lengths(found)
            found.append(f"Length mismatch: comparison on first {shared} components")
        pairs = zip(target.items(), current.items(), strict=False)
        for number, ((name, left), (other, right)) in enumerate(pairs, start=1):
            label = f"“{name}”" if name and name == other else number
            found += [f"Component {label}: {difference}" for difference in self.of(left, right)]
        return found

    def _factors(self, target: Value, current: Value) -> list[str]:
        if not is_factor(current):
            return ["'current' is not a factor"]
        labels = (unfactor(as_integer(x)).bare() for x in (target, current))
        return self._attributes(target, current) + self._replace(check_attributes=False).of(*labels)

    def _vectors(self, target: Vector, current: Value) -> list[str]:
        found = self._attributes(target, current)
        kinds = _data_class(target), _data_class(current)
        if self.check_class and kinds[0] != kinds[1] or not isinstance(current, Vector):
            return [*found, f"target is {kinds[0]}, current is {kinds[1]}"]
        if isinstance(target, Integer | Double):
            own = self._numbers(as_double(target), as_double(current))
        else:
            own = _exact_differences(target, current)
        return (found if len(target) == len(current) else _without_lengths(found)) + own

    def _numbers(self, target: Double, current: Double) -> list[str]:
        if len(target) != len(current):
            return [f"Numeric: lengths ({len(target)}, {len(current)}) differ"]
        if gaps := _mismatched_na(target.is_na(), current.is_na()):
            return gaps
        known = ~target.is_na()
        differing = known & (target.data != current.data)
        if not differing.any():
            return []
        counted = known & (differing | np.isfinite(target.data)) if self.count_equal else differing
        gap = precise_mean(np.abs(target.data - current.data)[counted])
        size, kind = precise_mean(np.abs(target.data[counted])), "relative"
        if self.scale is not None:
            size, kind = self.scale, "absolute" if self.scale == 1 else "scaled"
        elif not self.tolerance < size < np.inf:
            size, kind = 1, "absolute"
        if gap / size <= self.tolerance:
            return []
        return [f"Mean {kind} difference: {number_text(gap / size, option('digits', 7))}"]

    def _code(self, target: Value, current: Value) -> list[str]:
        if mode_of(target) != mode_of(current):
            return [f"Modes of target, current: {mode_of(target)}, {mode_of(current)}"]
        if deparse_line(target) == deparse_line(current):
            return []
        if target.inherits("formula"):
            return ["formulas differ in contents"]
        return ["target, current do not match when deparsed"]


@builtin(
    "all.equal(target, current, tolerance = sqrt(.Machine$double.eps), scale = NULL,"
    " countEQ = FALSE,"
    " ..., check.attributes = TRUE, check.names = TRUE, check.class = TRUE)",
    generic=True,
)
def all_equal(
    target: Value,
    current: Value,
    tolerance: float,
    scale: float | None,
    count_eq: bool,
    check_attributes: bool,
    check_names: bool,
    check_class: bool,
) -> Character | bool:
    """TRUE if two values are equal apart from rounding error; otherwise, how they differ.

    In a condition, write isTRUE(all.equal(x, y)).
    """
    if scale is not None and not scale > 0:
        raise RError("all(scale > 0) is not TRUE")
    comparison = Comparison(tolerance, scale, count_eq, check_attributes, check_names, check_class)
    differences = comparison.of(target, current)
    return Character(differences) if differences else True
