"""How each rule of r.lark builds its node.

Every function takes the rule's span and then its parts. A terminal arrives as its text.
"""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from rlike.syntax.errors import ParseError
from rlike.syntax.literals import CONSTANTS, number_value, unquote
from rlike.values import MISSING, Call, Character, List, Span, Symbol, Value
from rlike.values.language import is_call_to, name_of, walk

T = TypeVar("T")
Argument = tuple[str | None, Value]

_EXTRACTORS = ("$", "[", "[[", "@")
_NOT_PIPEABLE = frozenset(
    "function if for while repeat break next return ( { + - * / ^ %% %/% %*% : ~ ? ! & |"
    " && || == != < > <= >= <- <<- = $ @ [ [[ :: :::".split()
)


class Statement(NamedTuple):
    expr: Value
    span: Span


class Placeholder(Symbol):
    """The `_` of a pipe, until `|>` replaces it."""

    __slots__ = ()


def statement(span: Span, expr: Value) -> Statement:
    if "_" in span.text and _has_placeholder(expr):
        raise ParseError("invalid use of pipe placeholder", span)
    return Statement(expr, span)


def nothing(span: Span) -> Value:
    return MISSING


def symbol(span: Span, text: str) -> Symbol:
    name = unquote(text, span) if text[0] == "`" else text
    if not name:
        raise ParseError("attempt to use zero-length variable name", span, hint=_fence_hint(span))
    return Symbol(name, span)


def _fence_hint(span: Span) -> str | None:
    if span.source.text.startswith("```", span.start):
        return "Lines that start with ``` belong to R Markdown. Run only the code between them."
    return None


def string(span: Span, text: str) -> Value:
    return Character([unquote(text, span)])


def number(span: Span, text: str) -> Value:
    return number_value(text, span)


def constant(span: Span, text: str) -> Value:
    return CONSTANTS[text]


def placeholder(span: Span, text: str) -> Value:
    return Placeholder(text, span)


def jump(span: Span, keyword: str) -> Call:
    return _apply(span, keyword)


def prefix(span: Span, operator: str, operand: Value) -> Call:
    return _apply(span, operator, operand)


def binary(span: Span, left: Value, operator: str, right: Value) -> Call:
    return _apply(span, operator, left, right)


def raise_to(span: Span, base: Value, _operator: str, exponent: Value) -> Call:
    return _apply(span, "^", base, exponent)


def assign_rightward(span: Span, value: Value, arrow: str, target: Value) -> Call:
    return _apply(span, "<-" if arrow == "->" else "<<-", target, value)


def enclose(span: Span, _open: str, inner: Value, _close: str) -> Call:
    return _apply(span, "(", inner)


def braces(span: Span, _open: str, steps: list[Value], _close: str) -> Call:
    return _apply(span, "{", *(step for step in steps if step is not MISSING))


def control(span: Span, keyword: str, *parts: Value | str) -> Call:
    return _apply(span, keyword, *(part for part in parts if isinstance(part, Value)))


def _apply(span: Span, name: str, *args: Value) -> Call:
    return Call(Symbol(name, span), args, None, span)


def first(span: Span, item: T) -> list[T]:
    return [item]


def append(span: Span, items: list[T], _separator: str, item: T) -> list[T]:
    items.append(item)
    return items


def positional(span: Span, value: Value) -> Argument:
    return None, value


def named(span: Span, name: Value, _equals: str, value: Value) -> Argument:
    return _spelled_name(name, span), value


def named_null(span: Span, name: str, _equals: str, value: Value) -> Argument:
    return name, value


def required(span: Span, name: Symbol) -> Argument:
    return name.name, MISSING


def _spelled_name(node: Value, span: Span) -> str:
    name = name_of(node)
    if not name:
        raise ParseError("attempt to use zero-length variable name", span)
    return name


def call(span: Span, callee: Value, _open: str, arguments: list[Argument], _close: str) -> Call:
    if isinstance(callee, Character) and callee.data[0] is not None:
        callee = Symbol(_spelled_name(callee, span), span)
    if arguments == [(None, MISSING)]:
        return Call(callee, span=span)
    names, values = zip(*arguments, strict=True)
    return Call(callee, values, names, span)


def index(span: Span, target: Value, bracket: str, arguments: list[Argument], *_close: str) -> Call:
    names, values = zip((None, target), *arguments, strict=True)
    return Call(Symbol(bracket, span), values, names, span)


def function(
    span: Span, _keyword: str, _open: str, formals: list[Argument], _close: str, body: Value
) -> Call:
    names = [name for name, _ in formals]
    for position, name in enumerate(names):
        if name in names[:position]:
            raise ParseError(f"repeated formal argument '{name}'", span)
    return _apply(span, "function", List([value for _, value in formals]).with_names(names), body)


def function_of_nothing(span: Span, _keyword: str, _open: str, _close: str, body: Value) -> Call:
    return _apply(span, "function", List([]), body)


def pipe(span: Span, left: Value, _operator: str, right: Value) -> Value:
    """`x |> f(y)` is `f(x, y)`, and `x |> f(y, data = _)` is `f(y, data = x)`."""
    if not isinstance(right, Call):
        hint = f"Add brackets: {right.name}()" if isinstance(right, Symbol) else None
        raise ParseError("The pipe operator requires a function call as RHS", span, hint=hint)
    if _has_placeholder(right.function):
        raise ParseError("pipe placeholder cannot be used in the RHS function", span)
    if extraction := _extract_from(left, right):
        return extraction
    places = [i for i, arg in enumerate(right.args) if isinstance(arg, Placeholder)]
    if len(places) > 1:
        raise ParseError("pipe placeholder may only appear once", span)
    if places and right.names[places[0]] is None:
        raise ParseError("pipe placeholder can only be used as a named argument", span)
    if places:
        args = (left if isinstance(arg, Placeholder) else arg for arg in right.args)
        return Call(right.function, args, right.names, span)
    if right.name in _NOT_PIPEABLE:
        raise ParseError(f"function '{right.name}' not supported in RHS call of a pipe", span)
    return Call(right.function, (left, *right.args), (None, *right.names), span)


def _extract_from(left: Value, right: Value) -> Value | None:
    """`fit |> _$coef[2]` is `fit$coef[2]`."""
    chain: list[Call] = []
    while isinstance(right, Call) and right.args and is_call_to(right, *_EXTRACTORS):
        chain.append(right)
        right = right.args[0]
    if not isinstance(right, Placeholder):
        return None
    for link in reversed(chain):
        left = link.with_args((left, *link.args[1:]))
    return left


def _has_placeholder(expr: Value) -> bool:
    return any(isinstance(node, Placeholder) for node in walk(expr))
