"""Running the grammar's tables over the tokens, with R's rules for line breaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from rlike.syntax import tree
from rlike.syntax.errors import ParseError
from rlike.syntax.tables import END, tables
from rlike.syntax.tokens import BRACKETS, Token, tokenize
from rlike.syntax.tree import Statement
from rlike.values import Call, List, Source, Span, Symbol, Value
from rlike.values.language import walk

MAX_NESTING = 200


def parse(text: str, name: str | None = None) -> list[Statement]:
    """The top-level expressions of a script. `name` is its file, if it has one."""
    return list(statements(text, name))


def parse_expression(text: str, *, spans: bool = True) -> Value:
    """One expression. Code that the user did not write wants no `spans`, so no error shows it."""
    found = parse(text)
    if len(found) != 1:
        whole = Span(Source(text), 0, len(text))
        raise ParseError(f"parsing result not of length one, but {len(found)}", whole)
    if not spans:
        _forget_spans(found[0].expr)
    return found[0].expr


def _forget_spans(expr: Value) -> None:
    for node in walk(expr):
        if isinstance(node, Symbol | Call):
            node.span = None
        elif isinstance(node, List):
            for default in node.data:
                _forget_spans(default)


def is_incomplete(text: str) -> bool:
    """Whether the text stops in the middle of a statement."""
    try:
        parse(text)
    except ParseError as error:
        return error.incomplete
    return False


def statements(text: str, name: str | None = None) -> Iterator[Statement]:
    """As `parse`, one at a time, so that the code above a syntax error can run first."""
    return _read(Source(text, name), 0)


def statements_and_errors(text: str, name: str | None = None) -> Iterator[Statement | ParseError]:
    """As `statements`, but carry on after each broken command, as a console must."""
    source, position = Source(text, name), 0
    while position < len(text):
        try:
            for statement in _read(source, position):
                position = statement.span.end
                yield statement
            return
        except ParseError as error:
            yield error
            position = len(text) if error.incomplete else _end_of_broken(error.span, position)


def _end_of_broken(place: Span, start: int) -> int:
    """Where its brackets balance, so that no half of a broken function runs by itself."""
    text, depth = place.source.text, 0
    for kind, begin, end in tokenize(text, start):
        depth += BRACKETS.get(text[begin:end], 0)
        if kind in ("NEWLINE", END) and begin >= place.end and depth <= 0:
            return end
    return text.find("\n", place.end) + 1 or len(text)


def _read(source: Source, position: int) -> Iterator[Statement]:
    text = source.text
    grammar, rules = tables(), _rules()
    actions = grammar.actions
    states = [grammar.start]
    nodes: list[object] = []
    starts: list[int] = []
    brackets: list[Token] = []
    shifted_to = finished_at = position

    for token in tokenize(text, position):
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
        opened = BRACKETS.get(lexeme, 0)
        if opened < 0:
            brackets.pop()
        elif opened:
            brackets += [token] * opened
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
