"""What Tab offers: names, a function's arguments, and columns after `$`. It runs no R code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from rlike.interpreter import Interpreter
from rlike.syntax.tokens import UNKNOWN, tokenize
from rlike.values import Environment, Function, List, Value
from rlike.values.deparse import backquote, is_syntactic

_TYPED = re.compile(r"(?P<owners>(?:[\w.]+\$)*)(?P<stem>[\w.]*)\Z")


class WorkspaceCompleter(Completer):
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        with self.interpreter.active():
            stem, offers = completions(
                document.text_before_cursor, self.interpreter.session.globals
            )
        return (Completion(offer, -len(stem)) for offer in offers)


def completions(code: str, env: Environment) -> tuple[str, list[str]]:
    """The unfinished word at the end of the code, and what it could become."""
    typed = _TYPED.search(code)
    assert typed is not None
    stem = typed["stem"]
    if any(kind == UNKNOWN for kind, _, _ in tokenize(code)):  # inside a string
        return stem, []
    if typed["owners"]:
        owner: Value | None = env
        for name in typed["owners"].split("$")[:-1]:
            owner = _member(owner, name)
        return stem, [backquote(name) for name in _members(owner) if name.startswith(stem)]
    visible = [name for scope in env.chain() for name in sorted(scope.names())] if stem else []
    offers = [*_arguments(code, env), *filter(is_syntactic, visible)]
    return stem, [offer for offer in dict.fromkeys(offers) if offer.startswith(stem)]


def _member(owner: Value | None, name: str) -> Value | None:
    if isinstance(owner, Environment):
        return owner.lookup(name)
    return owner.get(name) if isinstance(owner, List) else None


def _members(owner: Value | None) -> list[str]:
    if isinstance(owner, Environment):
        return owner.names()
    return list(filter(None, owner.names or [])) if isinstance(owner, List) else []


def _arguments(code: str, env: Environment) -> list[str]:
    """The arguments of the innermost function whose bracket is open."""
    callees, previous = [], ""
    for _, start, end in tokenize(code):
        word = code[start:end]
        if word == "(":
            callees.append(previous)
        elif word == ")":
            del callees[-1:]
        previous = word
    function = env.lookup(callees[-1]) if callees else None
    names = function.formals.names if isinstance(function, Function) else None
    return [f"{name} = " for name in names or [] if name != "..."]
