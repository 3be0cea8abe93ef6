"""Finding the installed plugins, and adding what they export to a session."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from importlib.metadata import entry_points
from types import ModuleType, UnionType
from typing import Any

import pluggy

from rlike.plugin import hooks
from rlike.plugin.kinds import ModelKind
from rlike.plugin.questions import ModelQuestion
from rlike.runtime.builtins import Builtin
from rlike.runtime.declarations import exports_of
from rlike.runtime.events import Message
from rlike.runtime.packages import Catalogue, Export
from rlike.runtime.session import OUTSIDE_CODE, current

_ITEM_TYPES: dict[str, type | UnionType] = {
    "rlike_modules": ModuleType,
    "rlike_models": ModelKind,
    "rlike_questions": ModelQuestion,
}


class Plugins:
    """A set of plugins. One that fails is reported by name, and leaves the rest working."""

    def __init__(self) -> None:
        self.manager = pluggy.PluginManager("rlike")
        self.manager.add_hookspecs(hooks)
        self.problems: dict[str, str] = {}
        """What went wrong, each with the name of the plugin at fault."""
        self.origins: dict[str, str] = {}
        """The distribution and version that each came from."""

    def add(self, name: str, load: Callable[[], object], origin: str) -> None:
        self.origins.setdefault(name, origin)
        is_taken = self.manager.has_plugin(name)
        try:
            self.manager.register(load(), name)
            self.manager.check_pending()
        except (Exception, SystemExit) as problem:
            self.report(name, f"could not be loaded: {describe(problem)}")
            if not is_taken and self.manager.has_plugin(name):
                self.manager.unregister(name=name)

    def answers(self, hook: str, **arguments: object) -> Iterator[tuple[str, Any]]:
        """Each plugin's name, and what its implementation of the hook returns."""
        for implementation in getattr(self.manager.hook, hook).get_hookimpls():
            name = implementation.plugin_name
            try:
                answer = implementation.function(*(arguments[x] for x in implementation.argnames))
                answer = _checked(hook, answer)
            except Exception as problem:
                self.report(name, f"failed in {hook}: {describe(problem)}")
            else:
                yield name, answer

    def report(self, plugin: str, problem: str) -> None:
        self.problems[f"Plugin '{plugin}' {problem}"] = plugin

    def problems_of(self, plugin: str) -> list[str]:
        return [problem for problem, owner in self.problems.items() if owner == plugin]

    @cached_property
    def models(self) -> list[tuple[str, ModelKind]]:
        """Each model with its plugin's name."""
        found: list[tuple[str, ModelKind]] = []
        owners: dict[str, str] = {}
        for name, kinds in self.answers("rlike_models"):
            for kind in kinds:
                if (first := owners.setdefault(kind.r_class, name)) == name:
                    found.append((name, kind))
                else:
                    self.report(name, f"claims the class {kind.r_class}, which '{first}' provides.")
        return found

    def check_declarations(self, plugin: str) -> None:
        """Report the functions whose R signature and Python parameters disagree."""
        for owner, export in self.exports():
            function = export.load() if owner == plugin and export.usage else None
            try:
                if isinstance(function, Builtin) and function.implementation:
                    _ = function.binder
            except Exception as problem:
                self.report(
                    plugin,
                    f"declares {export.name}() wrongly: {describe(problem)}. Each Python parameter"
                    " needs an annotation, and an R argument of its name.",
                )

    def exports(self) -> Iterator[tuple[str, Export]]:
        for name, modules in self.answers("rlike_modules"):
            for module in modules:
                yield from ((name, export) for export in exports_of(module.__name__))
        for name, kind in self.models:
            yield from ((name, export) for export in kind.exports)


def _checked(hook: str, answer: Any) -> object:
    """Run a generator to its end, so that its faults show here and not in whoever reads it."""
    if hook == "rlike_packages":
        return {package: tuple(others) for package, others in answer.items()}
    expected = _ITEM_TYPES.get(hook, object)
    items = [answer] if isinstance(answer, ModelKind) else list(answer or ())
    for item in items:
        if not isinstance(item, expected):
            raise TypeError(f"it returned a {type(item).__name__} among its results")
    return items


def describe(problem: BaseException) -> str:
    return f"{type(problem).__name__}: {problem}"


@cache
def installed_plugins() -> Plugins:
    """The bundled plugins come first, so that a newcomer cannot take `lm` from them."""
    plugins, entries = Plugins(), entry_points(group="rlike")
    origins = {dist: f"{dist.name} {dist.version}" for dist in {e.dist for e in entries} if dist}
    found = [(origins[entry.dist] if entry.dist else "", entry) for entry in entries]
    for origin, entry in sorted(found, key=lambda pair: (not _is_bundled(pair[0]), pair[1].name)):
        plugins.add(entry.name, entry.load, origin)
        if not _is_bundled(origin):
            OUTSIDE_CODE[entry.module.partition(".")[0]] = entry.name
    return plugins


def _is_bundled(origin: str) -> bool:
    return origin.startswith("rlike ")


def add_plugins(catalogue: Catalogue) -> None:
    plugins = installed_plugins()
    owners: dict[tuple[str, str], str] = {}
    for plugin, export in plugins.exports():
        key = export.package, export.name
        if export.name in catalogue.packages.get(export.package, ()):
            first = f"plugin '{owners[key]}'" if key in owners else "rlike"
            plugins.report(plugin, f"claims {'::'.join(key)}, which {first} provides.")
        else:
            owners[key] = plugin
            catalogue.add(*key, export.load)
            catalogue.from_plugins.append(export)
    for _, packages in plugins.answers("rlike_packages"):
        for package, companions in packages.items():
            catalogue.packages.setdefault(package, {})
            catalogue.companions[package] = companions
    for problem in plugins.problems:
        current().emit(Message(f"{problem}\n"))
