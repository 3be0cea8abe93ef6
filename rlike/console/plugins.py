"""`rlike plugin`: list the plugins, start a new one, or hold one to the model contract."""

from __future__ import annotations

import textwrap
from argparse import ArgumentParser
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from rlike.console.refusals import Refused
from rlike.interpreter import Interpreter
from rlike.plugin.discovery import Plugins, installed_plugins
from rlike.plugin.scaffold import write_plugin
from rlike.testing import Breach, checks_of
from rlike.values import closest

if TYPE_CHECKING:
    from rlike.plugin.kinds import ModelKind

_NAMES_SHOWN = 12


def main(argv: list[str]) -> int:
    parser = ArgumentParser(prog="rlike plugin", description="List, write and check plugins.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands.add_parser("list", help="show who provides what")
    new = commands.add_parser("new", help="write an installable, tested plugin in ./NAME")
    new.add_argument("name", metavar="NAME", help="the plugin, and its R function")
    check = commands.add_parser("check", help="run the model contract")
    check.add_argument("name", metavar="NAME", help="an installed plugin, or one of its models")
    options = parser.parse_args(argv)
    if options.command == "new":
        return _new(options.name)
    return _check(options.name) if options.command == "check" else _list()


def _loaded() -> Plugins:
    """The plugins, after a session has met them, which is what finds a clash of names."""
    r = Interpreter()
    with r.active():
        r.session.catalogue.load_plugins()
    return installed_plugins()


def _list() -> int:
    plugins = _loaded()
    exports: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for owner, export in plugins.exports():
        exports[owner][export.package].append(export.name)
    for name, origin in plugins.origins.items():
        print(f"{name} ({origin})")
        for kind in (kind for owner, kind in plugins.models if owner == name):
            _item(f"model {kind}: {kind.title}, for {' and '.join(sorted(kind.tasks))}")
        for package, names in exports[name].items():
            names.sort(key=lambda name: "." in name)  # methods last
            more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
            _item(f"package {package}: {', '.join(names[:_NAMES_SHOWN])}{more}")
        for problem in plugins.problems_of(name):
            _item(f"PROBLEM: {problem}")
    return 0


def _item(text: str) -> None:
    print(textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="      "))


def _new(name: str) -> int:
    r = Interpreter(on_event=lambda _: None)
    with r.active():
        owners = r.session.catalogue.owners(name)
    if owners:
        raise Refused(f"{owners[0]}::{name} already exists. Choose another name.")
    if name in installed_plugins().origins:
        raise Refused(f"a plugin called '{name}' is already installed. Choose another name.")
    try:
        write_plugin(name, Path(name))
    except ValueError as problem:
        raise Refused(str(problem)) from None
    except FileExistsError:
        raise Refused(f"./{name} already exists, and was left as it is.") from None
    print(
        f"Wrote ./{name}. The model is in {Path(name, f'rlike_{name}', '__init__.py')}. Next:\n\n"
        f"  pip install -e ./{name}\n  rlike plugin check {name}\n  rlike -e 'example({name})'"
    )
    return 0


def _check(name: str) -> int:
    plugins, name = _loaded(), Path(name).name
    chosen = [(o, kind) for o, kind in plugins.models if name in (o, kind.name, str(kind))]
    if not chosen and name not in plugins.origins:
        near = closest(name, [*plugins.origins, *(kind.name for _, kind in plugins.models)])
        advice = f"Did you mean '{near}'?" if near else "`rlike plugin list` shows them."
        if Path(name, "pyproject.toml").exists():
            advice = f"Install it first: pip install -e ./{name}"
        raise Refused(f"no installed plugin or model is called '{name}'. {advice}")
    owners = {name, *(owner for owner, _ in chosen)}
    for owner in owners:
        plugins.check_declarations(owner)
    problems = [problem for owner in sorted(owners) for problem in plugins.problems_of(owner)]
    problems += [f"{kind} has no examples to check" for _, kind in chosen if not kind.examples]
    for problem in problems:
        print(f"FAILED {problem}")
    if not chosen and not problems:
        print(f"Plugin '{name}' loads. It has no models to check.")
    failures = _run_contract([kind for _, kind in chosen])
    return int(bool(failures or problems))


def _run_contract(kinds: list[ModelKind]) -> int:
    failures = 0
    for trial, group in groupby(checks_of(kinds), key=lambda check: check.trial):
        print(f"{trial.kind}: {trial.example.fit}", flush=True)
        checks = list(group)
        breaches: dict[str, list[str]] = defaultdict(list)
        for check in checks:
            try:
                check.run()
            except Breach as breach:
                breaches[str(breach)].append(check.promise)
        for problem, (promise, *others) in breaches.items():
            _item(f"FAILED {promise}{f' (and {len(others)} more)' * bool(others)}: {problem}")
        failed = sum(map(len, breaches.values()))
        print(f"  {len(checks) - failed} of {len(checks)} checks passed")
        failures += failed
    return failures
