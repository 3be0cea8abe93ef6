"""Joining values end to end, as `c` and `unlist` do, with their rules for names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from rlike.values.base import NO_ATTRIBUTES, Value
from rlike.values.coercion import coerce, common_kind
from rlike.values.environment import Raw
from rlike.values.vectors import NULL, SCALAR_KINDS, Character, List, Names, Null, Vector


def combine(
    values: Sequence[Value],
    tags: Names | None = None,
    *,
    recursive: bool = False,
    use_names: bool = True,
) -> Vector:
    """One vector of the values' common type. `tags` are the argument names in `c(a = 1)`."""
    pieces, kind = values, common_kind(values)
    recursive = recursive and issubclass(kind, List)
    if recursive:
        pieces = list(leaves(values))
        kind = common_kind(pieces)
    if kind is Null:
        return NULL
    data = np.concatenate([(x if type(x) is kind else _as(kind, x)).data for x in pieces])
    if not use_names or not (tags and any(tags) or _any_names(values, recursive)):
        return kind(data)
    names: list[str] = []
    for tag, value in zip(tags or [None] * len(values), values, strict=True):
        names += _tagged(tag, value, recursive)
    return kind(data, {"names": Character(names)} if names else NO_ATTRIBUTES)


def scalars_as_vector(results: Sequence[Raw]) -> Vector | None:
    """The results as one vector, if all are Python scalars of one type."""
    types = set(map(type, results))
    kind = SCALAR_KINDS.get(types.pop()) if len(types) == 1 else None
    return None if kind is None else kind(results)


def leaves(values: Sequence[Value]) -> Iterator[Value]:
    pending = list(reversed(values))  # nested generators would use up the C stack
    while pending:
        value = pending.pop()
        if isinstance(value, List):
            pending += reversed(value.tolist())
        else:
            yield value


def _as(kind: type[Vector], x: Value) -> Vector:
    return coerce(x, kind) if isinstance(x, Vector) else List([x])


def _any_names(values: Sequence[Value], recursive: bool) -> bool:
    for value in values:
        if value.attrs and isinstance(value, Vector) and value.names_vector is not None:
            return True
        if recursive and isinstance(value, List) and _any_names(value.tolist(), recursive):
            return True
    return False


def _untagged_count(value: Value) -> int:
    """The elements that no list inside the value has a name for. One alone is not numbered."""
    if isinstance(value, List):
        return sum(_untagged_count(item) for name, item in value.items() if not name)
    return len(value) if isinstance(value, Vector) else 1


def _tagged(tag: str | None, value: Value, recursive: bool) -> list[str]:
    """The names that a value contributes: c(a = 1:2, b = c(x = 3)) gives a1, a2 and b.x."""
    if recursive and isinstance(value, List):
        own = [name for inner, item in value.items() for name in _tagged(inner, item, recursive)]
    elif isinstance(value, Vector):
        own = value.attrs and value.names or [""] * len(value.data)
    else:
        own = [""]
    if not tag:
        return own
    if own == [""]:
        return [tag]
    if recursive and own.count("") == 1 and _untagged_count(value) == 1:
        return [f"{tag}.{name}" if name else tag for name in own]
    return [f"{tag}.{name}" if name else f"{tag}{i}" for i, name in enumerate(own, start=1)]
