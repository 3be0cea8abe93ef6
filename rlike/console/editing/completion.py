"""What Tab offers: names, arguments, columns, packages and files. It runs no R code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from rlike.console.editing.open_calls import OpenCall, open_calls, words_of
from rlike.interpreter import Interpreter
from rlike.runtime import current
from rlike.runtime.packages import OWN_PACKAGE
from rlike.syntax.tokens import UNKNOWN, tokenize
from rlike.values import Environment, List, RError, Value, is_frame
from rlike.values.deparse import backquote, is_syntactic

_TYPED = re.compile(r"(?:(?P<package>[\w.]+)::|(?P<owners>(?:[\w.]+\$)*))(?P<stem>[\w.]*)\Z")
_RECENT_COMMANDS = 20


class WorkspaceCompleter(Completer):
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        recent = get_app().current_buffer.history.get_strings()[-_RECENT_COMMANDS:]
        stem, offers = "", list[str]()
        with self.interpreter.active(), suppress(RError):  # a delayed variable may fail
            stem, offers = completions(
                document.text_before_cursor,
                self.interpreter.session.globals,
                after=document.text_after_cursor,
                recent="\n".join(recent),
            )
        return (Completion(offer, -len(stem)) for offer in offers)


def completions(
    code: str, env: Environment, *, after: str = "", recent: str = ""
) -> tuple[str, list[str]]:
    """The unfinished word at the end of the code, and what it could become.

    `after` is the rest of the command, and `recent` is earlier ones. They may name a table.
    """
    quotes = (at for kind, at, _ in tokenize(code) if kind == UNKNOWN and code[at] in "\"'")
    if (quote := next(quotes, None)) is not None:
        folder, slash, stem = code[quote + 1 :].rpartition("/")
        columns = [] if slash else _columns(words_of(code[:quote]), env)
        return stem, _starting(stem, [*columns, *_files(folder + slash, stem)])
    typed = _TYPED.search(code.rpartition("\n")[2])
    assert typed is not None
    stem = typed["stem"]
    if typed["package"]:
        current().catalogue.load_plugins()
        names = _plainest_first(current().catalogue.packages.get(typed["package"], ()))
    elif typed["owners"]:
        names = _members(typed["owners"].split("$")[:-1], env)
    elif calls := open_calls(code.removesuffix(stem)):
        columns = _likely_columns(f"{code.removesuffix(stem)} {after}", recent, env)
        return stem, _starting(stem, _in_call(calls[-1], columns, env, stem))
    else:
        names = _visible(env, stem)
    return stem, list(map(backquote, _starting(stem, names)))


def _starting(stem: str, offers: Iterable[str]) -> list[str]:
    return [offer for offer in dict.fromkeys(offers) if offer.lstrip("`").startswith(stem)]


def _in_call(call: OpenCall, columns: list[str], env: Environment, stem: str) -> list[str]:
    if call.name in ("library", "require"):
        current().catalogue.load_plugins()
        return sorted(current().catalogue.packages)
    function = None if call.arguments[-1] else call.function(env)
    formals = (function.formals.names if function else None) or []
    arguments = [f"{name} = " for name in formals if name not in ("...", *call.names)]
    return [*map(backquote, columns), *arguments, *_visible(env, stem)]


def _variables(env: Environment) -> list[str]:
    return sorted(filter(is_syntactic, env.names()))


def _visible(env: Environment, stem: str) -> list[str]:
    """The user's names, the attached packages', and last the functions that a call would attach."""
    if not stem:
        return _variables(env)
    attached = _starting(stem, (name for scope in env.chain() for name in scope.names()))
    others = (name for package in current().catalogue.packages.values() for name in package)
    return [*_variables(env), *_plainest_first(attached or _starting(stem, others))]


def _plainest_first(names: Iterable[str]) -> list[str]:
    """Methods, such as `summary.lm`, come after the functions that people type."""
    return sorted(filter(is_syntactic, names), key=lambda name: (name.count("."), name.lower()))


def _members(path: list[str], env: Environment) -> list[str]:
    owner: Value | None = env.lookup(path[0])
    for name in path[1:]:
        owner = owner.get(name) if isinstance(owner, List | Environment) else None
    if isinstance(owner, Environment):
        return owner.names()
    return list(filter(None, owner.names or [])) if isinstance(owner, List) else []


def _likely_columns(command: str, recent: str, env: Environment) -> list[str]:
    """A formula is typed before its data, so if the command names no table, guess at one."""
    return (
        _columns(words_of(command), env)
        or _columns([*env.names(), *words_of(recent)], env)
        or _columns(current().catalogue.packages.get(OWN_PACKAGE, ()), env)
    )


def _columns(words: Iterable[str], env: Environment) -> list[str]:
    """The columns of the tables that these words name, the last table's first."""
    values = [env.lookup(word) for word in dict.fromkeys(words) if word[0].isalpha()]
    tables = [value for value in reversed(values) if isinstance(value, List) and is_frame(value)]
    return [name for table in tables for name in table.names or [] if name]


def _files(folder: str, stem: str) -> list[str]:
    if current().restricted:
        return []
    with suppress(OSError, ValueError, RuntimeError):  # no such folder, or no such user's home
        found = [path for path in Path(folder).expanduser().iterdir() if path.name.startswith(stem)]
        shown = [path for path in found if stem or not path.name.startswith(".")]
        return sorted(path.name + "/" * path.is_dir() for path in shown)
    return []
