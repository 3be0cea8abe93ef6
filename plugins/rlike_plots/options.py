"""Options, as of car's plots, that are TRUE, FALSE or a list of settings."""

from __future__ import annotations

from typing import NamedTuple

from rlike.plugin.api import (
    NULL,
    Array,
    Integer,
    List,
    Logical,
    Look,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    unfactor,
)


def is_on(option: Value) -> bool:
    return option is not NULL and not (isinstance(option, Logical) and not option.is_true().any())


class Naming(NamedTuple):
    """What `id` asks for: how many unusual cases to name, and by which labels."""

    most: int
    labels: Vector | None

    @classmethod
    def of(cls, id: Value, usual: int) -> Naming:
        settings = Look(dict(id.items()) if isinstance(id, List) else {})
        if settings.text("method") == "identify":
            raise Unsupported("rlike's plots cannot be clicked on", hint="Use id = list(n = 3).")
        labels = settings.given.get("labels")
        most = max(int(settings.number("n", usual)), 0) if is_on(id) else 0
        return cls(most, unfactor(labels) if isinstance(labels, Vector) and len(labels) else None)

    def names(self, usual: Vector) -> Vector:
        """One for each case."""
        if self.labels is not None and len(self.labels) != len(usual):
            raise RError(f"there are {len(self.labels)} labels for {len(usual)} cases")
        return self.labels or usual


def case_numbers(positions: Array, names: Array) -> Integer:
    """The cases' numbers, with their names unless those say the same."""
    found = Integer(positions + 1)
    labels = names[positions].tolist()
    return found if labels == as_character(found).tolist() else found.with_names(labels)
