"""What every R value has: a type, a length and attributes."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar, Literal, Self, cast

if TYPE_CHECKING:
    from rlike.values.vectors import Character

Attributes = Mapping[str, "Value"]
NO_ATTRIBUTES: Attributes = MappingProxyType({})


class Value:
    """An R value. Values never change: each `with_*` method returns a copy that shares the data."""

    __slots__ = ("attrs",)

    type_name: ClassVar[str]
    """What `typeof` answers."""

    attrs: Attributes

    def __len__(self) -> int:
        return 1

    def __bool__(self) -> Literal[True]:
        # An empty vector is still a value, so `x.attr("names") or fallback` is safe.
        return True

    def attr(self, name: str) -> Value | None:
        return self.attrs.get(name)

    def with_attrs(self, attrs: Attributes) -> Self:
        """Replace all the attributes, unchecked."""
        twin = copy(self)
        twin.attrs = attrs
        return twin

    def with_attr(self, name: str, value: Value | None) -> Self:
        """Set one attribute, unchecked; None removes it. `set_attribute` checks a user's."""
        return self.without(name) if value is None else self.with_attrs({**self.attrs, name: value})

    def without(self, *names: str) -> Self:
        if not any(name in self.attrs for name in names):
            return self
        return self.with_attrs({k: v for k, v in self.attrs.items() if k not in names})

    def keeping(self, *names: str) -> Attributes:
        """Those of the named attributes that this value has."""
        return {k: v for k, v in self.attrs.items() if k in names}

    @property
    def classes(self) -> list[str]:
        """The class attribute; `class_of` adds the implicit classes."""
        found = self.attrs.get("class")
        return [] if found is None else cast("Character", found).data.tolist()

    def inherits(self, name: str) -> bool:
        return "class" in self.attrs and name in self.classes

    def with_class(self, *names: str) -> Self:
        from rlike.values.vectors import Character

        return self.with_attr("class", Character(names) if names else None)
