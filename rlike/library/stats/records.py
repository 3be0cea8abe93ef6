"""Results that are lists of named fields: making them, and reading them to print."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rlike.runtime import call
from rlike.values import (
    NULL,
    Double,
    Integer,
    List,
    Promise,
    Value,
    as_character,
)
from rlike.values.deparse import deparse


def record(**fields: object) -> List:
    return List.named(_as_fields(fields))


def _as_fields(fields: Mapping[str, object]) -> dict[str, object]:
    return {name.replace("_", "."): _as_field(value) for name, value in fields.items()}


def _as_field(value: object) -> object:
    if isinstance(value, Mapping):
        whole = all(isinstance(number, int) for number in value.values())
        return (Integer if whole else Double).named(value)
    return value.item() if isinstance(value, np.ndarray) else value


def amended(result: Value, **fields: object) -> List:
    assert isinstance(result, List)
    return result.updated(_as_fields(fields))


def label(*arguments: Promise | None) -> str:
    """The code that the user wrote for the data, as in "x and y"."""
    return " and ".join(" ".join(deparse(x.expr, 500)) for x in arguments if x is not None)


def formatted(x: Value, digits: int) -> list[str]:
    return as_character(call("format", x, digits=digits)).tolist()


def text_field(x: List, name: str) -> str:
    return "".join(as_character(x.get(name) or NULL).tolist())
