"""R's `identical`."""

from __future__ import annotations

import numpy as np

from rlike.values.base import Value
from rlike.values.environment import Function
from rlike.values.language import Call, Symbol
from rlike.values.vectors import ATOMIC_KINDS, Character, Double, List, Vector

_FEW = 1000


def identical(x: Value, y: Value) -> bool:
    pending = [(x, y)]
    while pending:
        a, b = pending.pop()
        if a is b:
            continue
        if a.type_name != b.type_name or len(a) != len(b) or a.attrs.keys() != b.attrs.keys():
            return False
        parts = _parts_to_compare(a, b)
        if parts is None:
            return False
        pending += parts
        pending += [(value, b.attrs[name]) for name, value in a.attrs.items()]
    return True


def _is_plain_copy(a: Vector, b: Vector) -> bool:
    """Whether two short vectors match bit for bit, which settles most elements of a long list."""
    if type(a) is not type(b) or type(a) not in ATOMIC_KINDS or a.attrs or b.attrs:
        return False
    if len(a.data) > _FEW:
        return False
    if type(a) is Character:
        return a.tolist() == b.tolist()
    return a.data.tobytes() == b.data.tobytes()


def _parts_to_compare(a: Value, b: Value) -> list[tuple[Value, Value]] | None:
    """The pairs that must also be identical, or None if the two already differ."""
    if isinstance(a, List) and isinstance(b, List):
        pairs = zip(a.tolist(), b.tolist(), strict=True)
        return [(x, y) for x, y in pairs if not _is_plain_copy(x, y)]
    if isinstance(a, Call) and isinstance(b, Call):
        return [(a.to_list(), b.to_list())]
    if isinstance(a, Function) and isinstance(b, Function) and a.body and b.body:
        return [(a.formals, b.formals), (a.body, b.body)] if a.env is b.env else None
    if isinstance(a, Double) and isinstance(b, Double):
        same = np.array_equal(a.data, b.data, equal_nan=True)
        same = same and np.array_equal(a.is_nan(), b.is_nan())
    elif isinstance(a, Vector) and isinstance(b, Vector):
        same = np.array_equal(a.data, b.data)
    else:
        same = isinstance(a, Symbol) and isinstance(b, Symbol) and a.name == b.name
    return [] if same else None
