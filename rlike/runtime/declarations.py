"""Declaring what a package exports. docs/builtins.md is the guide."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from typing import Literal, TypeVar

from rlike.runtime.builtins import Builtin, PairShortcut, Shortcut
from rlike.runtime.packages import Export, Loader
from rlike.values import Value, box
from rlike.values.environment import Raw

F = TypeVar("F", bound=Callable[..., object])

_MOST_SHORTCUT_ARGUMENTS = 12
_BY_MODULE: dict[str, list[Export]] = defaultdict(list)


def builtin(
    *usages: str,
    package: str | None = None,
    generic: bool = False,
    group: Literal["Math", "Ops", "Summary"] | None = None,
    ignore: Collection[str] = (),
    shortcut: Shortcut | None = None,
    pair_shortcut: PairShortcut | None = None,
    variadic_shortcut: Callable[..., Raw | None] | None = None,
    lazy: bool = False,
    doc: str | None = None,
) -> Callable[[F], F]:
    """Export a Python function under one or more R signatures, and leave it as it is.

    generic: look for an S3 method first; the Python function is then the default method.
    group: as `generic`, and also look for a method of the group, such as `Math.data.frame`.
    ignore: cosmetic arguments. Any other that the Python function does not take is refused.
    shortcut: answers a call with one argument from its raw value, or returns None.
    pair_shortcut: the same, for a call with the first two arguments.
    variadic_shortcut: the same, for any small number of them.
    lazy: the shortcut takes the arguments as they come, and forces those that it needs.
    doc: the help text, where one Python function serves a family and so its docstring cannot.
    """

    shortcuts = {1: shortcut, 2: pair_shortcut}
    if variadic_shortcut:
        shortcuts = dict.fromkeys(range(1, _MOST_SHORTCUT_ARGUMENTS + 1), variadic_shortcut)

    def declare(function: F) -> F:
        for usage in usages:
            made = Builtin(
                usage,
                function,
                generic=generic,
                group=group,
                ignored=ignore,
                shortcuts=shortcuts,
                lazy=lazy,
            )
            _export_function(function, package, made, doc)
            if generic and made.name[0].isalpha() and not made.name.endswith("<-"):
                default = usage.replace(made.name, f"{made.name}.default", 1)
                _export_function(function, package, Builtin(default, function, ignored=ignore), doc)
        return function

    return declare


def generic(*usages: str, package: str | None = None) -> Callable[[F], F]:
    """Export an S3 generic that has no default method. The Python function is only its help."""

    def declare(function: F) -> F:
        for usage in usages:
            _export_function(function, package, Builtin(usage, None, generic=True), None)
        return function

    return declare


def constant(
    name: str, *, package: str | None = None, doc: str | None = None, shared: bool = True
) -> Callable[[F], F]:
    """Export a value, such as `pi` or a data set, that a function makes on first use.

    Unless it is `shared`, each session makes its own.
    """

    def declare(make: F) -> F:
        def load() -> Value:
            return box(make())

        _export(make, package, name, cache(load) if shared else load, None, doc)
        return make

    return declare


def exports_of(module: str) -> list[Export]:
    """What the functions of an imported module declared."""
    return _BY_MODULE[module]


def _export_function(
    function: Callable[..., object], package: str | None, made: Builtin, doc: str | None
) -> None:
    _export(function, package, made.name, lambda: made, made.usage, doc)


def _export(
    source: Callable[..., object],
    package: str | None,
    name: str,
    load: Loader,
    usage: str | None,
    doc: str | None,
) -> None:
    module = source.__module__
    export = Export(package or _package_of(module), name, load, usage, doc or source.__doc__ or "")
    _BY_MODULE[module].append(export)


def _package_of(module: str) -> str:
    """The `R_PACKAGE` of the module, or else of the nearest Python package around it."""
    if not module:
        raise ValueError("name the R package: pass package=, or set R_PACKAGE in the module")
    found: str | None = getattr(sys.modules[module], "R_PACKAGE", None)
    return found or _package_of(module.rpartition(".")[0])
