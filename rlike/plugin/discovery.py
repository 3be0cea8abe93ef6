"""Finding the installed plugins, and adding what they export to a session."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from typing import Any, NamedTuple

import pluggy

from rlike.plugin import hooks
from rlike.runtime.declarations import Export, exports_of
from rlike.runtime.events import Message
from rlike.runtime.packages import Catalogue
from rlike.runtime.session import current


class Plugins(NamedTuple):
    manager: pluggy.PluginManager
    problems: list[str]
    """What went wrong, by plugin. One that fails leaves the rest working."""

    def answers(self, hook: str) -> Iterator[tuple[str, Any]]:
        """Each plugin's name, and what its implementation of the hook returns."""
        for implementation in getattr(self.manager.hook, hook).get_hookimpls():
            name = implementation.plugin_name
            try:
                answer = implementation.function()
                yield name, answer if isinstance(answer, dict) else list(answer)
            except Exception as problem:
                self.report(f"Plugin '{name}' failed in {hook}: {problem!r}")

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def exports(self) -> Iterator[tuple[str, Export]]:
        for name, modules in self.answers("rlike_modules"):
            for module in modules:
                yield from ((name, export) for export in exports_of(module.__name__))


@cache
def installed_plugins() -> Plugins:
    plugins = Plugins(pluggy.PluginManager("rlike"), [])
    plugins.manager.add_hookspecs(hooks)
    for entry in sorted(entry_points(group="rlike"), key=lambda entry: entry.name):
        try:
            plugins.manager.register(entry.load(), entry.name)
        except Exception as problem:
            plugins.report(f"Plugin '{entry.name}' could not be loaded: {problem!r}")
    return plugins


def add_plugins(catalogue: Catalogue) -> None:
    plugins = installed_plugins()
    owners: dict[tuple[str, str], str] = {}
    for plugin, export in plugins.exports():
        key = export.package, export.name
        if export.name in catalogue.packages.get(export.package, ()):
            first = f"plugin '{owners[key]}'" if key in owners else "rlike"
            plugins.report(f"Plugin '{plugin}' claims {'::'.join(key)}, which {first} provides.")
        else:
            owners[key] = plugin
            catalogue.add(*key, export.load)
    for _, packages in plugins.answers("rlike_packages"):
        for package, companions in packages.items():
            catalogue.packages.setdefault(package, {})
            catalogue.companions[package] = tuple(companions)
    for problem in plugins.problems:
        current().emit(Message(f"{problem}\n"))
