"""Running the grammar's tables over the tokens, with R's rules for line breaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from rlike.syntax import tree
from rlike.syntax.errors import ParseError
from rlike.syntax.tables import END, tables
from rlike.syntax.tokens import Token, tokenize
from rlike.syntax.tree import Statement
from rlike.values import Source, Span, Value

MAX_NESTING = 200

_OPENED = {"(": 1, "[": 1, "{": 1, "[[": 2}
_CLOSERS = frozenset(")]}")


def parse(text: str, name: str | None = None) -> list[Statement]:
    """The top-level expressions of a script. `name` is its file, if it has one."""
    return list(statements(text, name))


def parse_expression(text: str) -> Value:
    found = parse(text)
    if len(found) != 1:
        whole = Span(Source(text), 0, len(text))
        raise ParseError(f"parsing result not of length one, but {len(found)}", whole)
    return found[0].expr


def is_incomplete(text: str) -> bool:
    """Whether the text stops in the middle of a statement."""
    try:
        parse(text)
    except ParseError as error:
        return error.incomplete
    return False


def statements(text: str, name: str | None = None) -> Iterator[Statement]:
    """As `parse`, one at a time, so that the code above a syntax error can run first."""
    source = Source(text, name)
    grammar, rules = tables(), _rules()
    actions = grammar.actions
    states = [grammar.start]
    nodes: list[object] = []
    starts: list[int] = []
    brackets: list[Token] = []
    shifted_to = finished_at = 0

    for token in tokenize(text):
        kind, start, end = token
        if kind == "NEWLINE" and (
            kind not in actions[states[-1]] or _is_continued(text, end, brackets)
        ):
            continue

        while (action := actions[states[-1]].get(kind)) is not None and action < 0:
            rule, length, build = rules[~action]
            if build is not None or length != 1:
                base = len(nodes) - length
                span = Span(source, starts[base] if length else start, shifted_to)
                node = build and build(span, *nodes[base:])
                nodes[base:], starts[base:], states[base + 1 :] = [node], [span.start], [0]
                if isinstance(node, Statement):
                    finished_at = shifted_to
                    yield node
            states[-1] = actions[states[-2]][rule]

        if action is None:
            if kind == END and states[-1] == grammar.accept:
                return
            from rlike.syntax.diagnosis import unexpected

            raise unexpected(source, finished_at, token, brackets)
        lexeme = text[start:end]
        states.append(action)
        nodes.append(lexeme)
        starts.append(start)
        shifted_to = end
        if lexeme in _CLOSERS:
            brackets.pop()
        elif lexeme in _OPENED:
            brackets += [token] * _OPENED[lexeme]
            if len(brackets) > MAX_NESTING:
                problem = f"brackets are nested more than {MAX_NESTING} deep"
                raise ParseError(problem, Span(source, start, end))


def _is_continued(text: str, position: int, brackets: list[Token]) -> bool:
    """A line break ends nothing inside `(` or `[`, nor inside `{` when `else` comes next."""
    if not brackets:
        return False
    if brackets[-1][0] != "LBRACE":
        return True
    return next(kind for kind, _, _ in tokenize(text, position) if kind != "NEWLINE") == "ELSE"


@cache
def _rules() -> list[tuple[str, int, Callable[..., object] | None]]:
    return [
        (name, length, getattr(tree, builder) if builder else None)
        for name, length, builder in tables().rules
    ]
