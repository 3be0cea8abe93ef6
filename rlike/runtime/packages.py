"""What each R package exports, and the order in which attached packages mask one another."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rlike.values import Environment, Value

Loader = Callable[[], Value]

DEFAULT_PACKAGES = ("stats", "graphics", "grDevices", "utils", "datasets", "methods", "base")
OWN_PACKAGE = "rlike"
"""The course's tables and rlike's own functions. It is always attached, but R has no such thing."""

_COMMONEST = ("dplyr",)
"""Whose `lag` or `filter` a script means when it has attached none of their owners."""


class Export(NamedTuple):
    package: str
    name: str
    load: Loader
    usage: str | None
    """A function's R signature; None for data."""
    doc: str


class Catalogue:
    """Every export by package and name. Nothing is imported until it is used."""

    def __init__(self, extend: Callable[[Catalogue], None] | None = None) -> None:
        self.packages: dict[str, dict[str, Loader]] = {name: {} for name in DEFAULT_PACKAGES}
        self.companions: dict[str, tuple[str, ...]] = {}
        """The packages that `library()` of a package attaches with it."""
        self.from_plugins: list[Export] = []
        self._anywhere: dict[str, Loader] = {}
        self._extend = extend

    def add(self, package: str, name: str, load: Loader) -> None:
        self.packages.setdefault(package, {})[name] = self._anywhere[name] = load

    def load_plugins(self) -> bool:
        """Add the plugins' exports, which plain base R never pays for. True the first time."""
        extend, self._extend = self._extend, None
        if extend is not None:
            extend(self)
        return extend is not None

    def has_package(self, package: str) -> bool:
        self.load_plugins()
        return package in self.packages

    def export(self, package: str, name: str) -> Value | None:
        """`package::name`."""
        if name not in self.packages.get(package, ()):
            self.load_plugins()
        load = self.packages.get(package, {}).get(name)
        return None if load is None else load()

    def owners(self, name: str) -> list[str]:
        self.load_plugins()
        found = [package for package, exports in self.packages.items() if name in exports]
        return sorted(found, key=lambda package: package not in _COMMONEST)

    def method(self, name: str) -> Value | None:
        """An S3 method, which works whether or not its package is attached."""
        load = self._anywhere.get(name)
        return None if load is None else load()


class SearchPath(Environment):
    """The attached packages as one environment, at the root of all others."""

    __slots__ = ("attached", "catalogue")

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(None, "base")
        self.catalogue = catalogue
        self.attached = [*DEFAULT_PACKAGES, OWN_PACKAGE]

    def attach(self, package: str) -> None:
        if package not in self.attached:
            for companion in self.catalogue.companions.get(package, ()):
                self.attach(companion)
            self.attached.insert(0, package)
            self.vars.clear()

    def detach(self, package: str) -> None:
        self.attached.remove(package)
        self.vars.clear()

    def holds(self, name: str) -> bool:
        if name in self.vars:
            return True
        for package in self.attached:
            load = self.catalogue.packages.get(package, {}).get(name)
            if load is not None:
                self.vars[name] = load()
                return True
        return self.catalogue.load_plugins() and self.holds(name)

    def names(self) -> list[str]:
        self.catalogue.load_plugins()
        exports = (self.catalogue.packages.get(package, {}) for package in self.attached)
        return list(dict.fromkeys(name for names in exports for name in names))
