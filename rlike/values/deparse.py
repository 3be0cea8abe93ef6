"""Values back to R code, with R's layout.

R never breaks a line early. It looks at certain places, such as after a comma, and breaks there
if the line already has more bytes than the width.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from rlike.values.base import Value
from rlike.values.deparse_operators import (
    POSTFIX,
    Operator,
    binary_operator,
    needs_brackets,
    prefix_precedence,
)
from rlike.values.deparse_text import backquote, is_syntactic, quote_string, spell_elements
from rlike.values.environment import Function
from rlike.values.frames import AutomaticRowNames
from rlike.values.language import MISSING, Call, Symbol, is_call_to, name_of
from rlike.values.vectors import (
    NA_INTEGER,
    NULL,
    Atomic,
    Character,
    Double,
    Expression,
    Integer,
    List,
    Vector,
)

__all__ = ["backquote", "deparse", "deparse_line", "element_text", "is_syntactic", "quote_string"]

UNLIMITED = sys.maxsize

# Among the arguments of one of R's primitive functions, an `if` stays on one line.
_PRIMITIVES = frozenset(
    "c list return switch invisible quote substitute expression on.exit call rep length"
    " names dim seq_len seq_along max min sum prod range any all abs sqrt exp log round"
    " signif floor ceiling cumsum is.na is.null as.character as.numeric as.double"
    " as.integer as.logical class".split()
)


def deparse(
    value: Value,
    width: int = 60,
    *,
    backtick: bool | None = None,
    attributes: bool = True,
    typed: bool = True,
    names: bool = True,
    digits: int = 15,
) -> list[str]:
    """The lines of code for a value.

    `attributes`, `typed` and `names` are R's controls "showAttributes", "keepInteger" with
    "keepNA", and "niceNames". By default a name gets backticks only as part of something larger.
    """
    if isinstance(value, Symbol) and not backtick:
        return [value.name]
    writer = _Writer(width, _Controls(backtick is not False, attributes, typed, names, digits))
    writer.value(value)
    return [*writer.lines, writer.line] if writer.line or not writer.lines else writer.lines


def deparse_line(value: Value) -> str:
    """The code on one line, for a label or a message."""
    return " ".join(line.strip() for line in deparse(value, UNLIMITED))


def element_text(value: Value) -> str:
    """What `as.character` gives for an element of a list."""
    if isinstance(value, Character) and len(value) == 1 and value.data[0] is not None:
        return str(value.data[0])
    if isinstance(value, Atomic) and len(value) == 1 and not value.attrs:
        return spell_elements(value, typed=False)[0]
    return "\n".join(deparse(value, 500, backtick=True, attributes=False, typed=False))


class _Controls(NamedTuple):
    """The options of `deparse`."""

    backtick: bool
    attributes: bool
    typed: bool
    names: bool
    digits: int


class _Page:
    """Lines under construction."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.lines: list[str] = []
        self.line = ""
        self.depth = 0

    def write(self, text: str) -> None:
        if not self.line:
            self.line = "    " * min(self.depth, 4) + "  " * (self.depth - 4)
        self.line += text

    def new_line(self) -> None:
        self.lines.append(self.line)
        self.line = ""

    def break_if_full(self, depth: int) -> None:
        if len(self.line.encode(errors="replace")) > self.width:
            self.new_line()
            self.depth = depth

    @contextmanager
    def indented(self) -> Iterator[None]:
        self.depth += 1
        yield
        self.depth -= 1


class _Writer(_Page):
    def __init__(self, width: int, controls: _Controls) -> None:
        super().__init__(width)
        self.controls = controls
        self.in_braces = False
        self.in_primitive = False

    def value(self, x: Value) -> None:
        attributes = self.shown_attributes(x)
        if attributes:
            self.write("structure(")
        match x:
            case Symbol():
                self.write(backquote(x.name) if self.controls.backtick else x.name)
            case Call():
                self.call(x)
            case Vector():
                self.vector(x, None if "names" in attributes else self.inline_names(x))
            case Function():
                self.closure(x)
            case _:
                self.write(f"<{x.type_name}>")
        for name, attribute in attributes.items():
            self.write(f", {name if is_syntactic(name) else quote_string(name)} = ")
            self.value(_compact_row_names(attribute) if name == "row.names" else attribute)
        if attributes:
            self.write(")")

    def items(
        self,
        names: Iterable[str | None],
        values: Iterable[Value],
        formal: bool = False,
        depth: int | None = None,
    ) -> None:
        """A list with commas. Its lines after the first are indented."""
        depth = self.depth if depth is None else depth
        for position, (name, value) in enumerate(zip(names, values, strict=False)):
            if position:
                self.write(", ")
                self.break_if_full(depth + 1)
            if name:
                self.write(backquote(name) + ("" if formal and value is MISSING else " = "))
            self.enclosed(value, is_call_to(value, "=") and len(value) == 3)
        self.depth = depth

    def enclosed(self, x: Value, bracketed: bool = True) -> None:
        if bracketed:
            self.write("(")
        self.value(x)
        if bracketed:
            self.write(")")

    # Data

    def shown_attributes(self, x: Value) -> dict[str, Value]:
        if not (x.attrs and self.controls.attributes and isinstance(x, Vector | Function)):
            return {}
        inline = isinstance(x, Expression) or isinstance(x, Vector) and self.inline_names(x)
        hidden = ("srcref", "names") if inline else ("srcref",)
        return {name: value for name, value in x.attrs.items() if name not in hidden}

    def inline_names(self, x: Vector) -> list[str] | None:
        """The names, if `c(a = 1)` can carry them."""
        names = x.names if self.controls.names else None
        if not names or None in names or not any(names) or _is_range(x):
            return None
        taken_by_c = not isinstance(x, List) and {"recursive", "use.names"} & set(names)
        return None if taken_by_c else names

    def vector(self, x: Vector, names: list[str] | None) -> None:
        if x is NULL:
            self.write("NULL")
        elif isinstance(x, List):
            self.write("expression(" if isinstance(x, Expression) else "list(")
            depth = self.depth
            self.break_if_full(depth + 1)
            self.items(names or [None] * len(x), x.data, depth=depth)
            self.write(")")
        elif len(x) == 0:
            self.write("numeric(0)" if isinstance(x, Double) else f"{x.type_name}(0)")
        elif _is_range(x):
            self.write(f"{int(x.data[0])}:{int(x.data[-1])}")
        else:
            self.elements(
                spell_elements(x, typed=self.controls.typed, digits=self.controls.digits), names
            )

    def elements(self, texts: list[str], names: list[str] | None) -> None:
        if names is not None:
            texts = [f"{backquote(n)} = {t}" if n else t for n, t in zip(names, texts, strict=True)]
        if len(texts) == 1:
            self.write(f"c({texts[0]})" if names else texts[0])
        elif self.width == UNLIMITED:
            self.write(f"c({', '.join(texts)})")
        else:
            self.write("c(")
            for remaining, text in enumerate(texts, start=1 - len(texts)):
                self.write(f"{text}, " if remaining else text)
                self.break_if_full(self.depth)
            self.write(")")

    def closure(self, x: Function) -> None:
        self.write("function (")
        self.items(x.formals.names or [], x.formals.data, formal=True)
        self.write(") ")
        self.new_line()
        self.sequence("<built-in>" if x.body is None else x.body)

    # Code

    def call(self, x: Call) -> None:
        if binary_operator(x):
            self.operator_chain(x)
        elif (precedence := prefix_precedence(x)) is not None:
            self.write(x.name or "")
            self.operand(x.args[0], Operator(precedence), "right")
        elif not self.special_form(x):
            self.enclosed(x.function, _is_loose_callee(x.function))
            outer = self.in_primitive
            self.in_primitive |= x.name in _PRIMITIVES
            self.write("(")
            self.items(x.names, x.args)
            self.write(")")
            self.in_primitive = outer

    def operand(self, x: Value, operator: Operator, side: str) -> None:
        self.enclosed(x, needs_brackets(x, operator, side))

    def operator_chain(self, x: Call) -> None:
        """`a + b + c` leans left, and is followed by a loop: a formula may be very long."""
        chain: list[tuple[Call, Operator]] = []
        left: Value = x
        while isinstance(left, Call) and (operator := binary_operator(left)):
            if chain and (left.attrs or needs_brackets(left, chain[-1][1], "left")):
                break
            chain.append((left, operator))
            left = left.args[0]
        self.operand(left, chain[-1][1], "left")
        depth = self.depth
        for link, operator in reversed(chain):
            self.write(f" {link.name} " if operator.spaced else f"{link.name}")
            if operator.breaks:
                self.break_if_full(depth + 1)
            self.operand(_right_operand(link), operator, "right")
            self.depth = depth

    def special_form(self, x: Call) -> bool:
        """Write a call that has syntax of its own, if this is one."""
        match x.name, x.args:
            case "{", steps:
                self.braces(steps)
            case "(", [inner]:
                self.enclosed(inner)
            case "[" | "[[" as bracket, [target, *subscripts]:
                self.operand(target, POSTFIX, "left")
                self.write(bracket)
                self.items(x.names[1:], subscripts)
                self.write("]" * len(bracket))
            case "if", [condition, chosen, *otherwise] if len(otherwise) <= 1:
                self.conditional(condition, chosen, *otherwise)
            case "for", [Symbol() as variable, sequence, body]:
                self.sequence("for (", variable, " in ", sequence, ") ", body)
            case "while", [condition, body]:
                self.sequence("while (", condition, ") ", body)
            case "repeat", [body]:
                self.sequence("repeat ", body)
            case "break" | "next" as keyword, []:
                self.write(keyword)
            case "function", [Vector() as formals, body, *_] if formals.names or not len(formals):
                self.write("function(")
                self.items(formals.names or [], map(formals.item, range(len(formals))), formal=True)
                self.sequence(") ", body)
            case _:
                return False
        return True

    def sequence(self, *parts: str | Value) -> None:
        for part in parts:
            if isinstance(part, str):
                self.write(part)
            else:
                self.value(part)

    def braces(self, steps: Iterable[Value]) -> None:
        outer, self.in_braces = self.in_braces, True
        self.write("{")
        self.new_line()
        with self.indented():
            for step in steps:
                self.value(step)
                self.new_line()
        self.write("}")
        self.in_braces = outer

    def conditional(self, condition: Value, chosen: Value, otherwise: Value | None = None) -> None:
        self.sequence("if (", condition, ") ")
        spread = self.in_braces and not self.in_primitive
        if spread and not is_call_to(chosen, "{"):
            self.new_line()
            with self.indented():
                self.value(chosen)
        else:
            self.value(chosen)
        if otherwise is not None:
            if spread:
                self.new_line()
            self.sequence("else " if spread else " else ", otherwise)


def _right_operand(x: Call) -> Value:
    """`d$"age"` is written `d$age`."""
    name = name_of(x.args[1]) if x.name in ("$", "@") else None
    return Symbol(name) if name and is_syntactic(name) else x.args[1]


def _is_range(x: Vector) -> bool:
    if not isinstance(x, Integer) or len(x) < 2 or x.has_na():
        return False
    steps = np.diff(x.data)
    return bool(abs(steps[0]) == 1 and (steps == steps[0]).all())


def _is_loose_callee(callee: Value) -> bool:
    return isinstance(callee, Function) or needs_brackets(callee, POSTFIX, "left")


def _compact_row_names(names: Value) -> Value:
    """R stores the row names 1 to n as `c(NA, n)`, with a minus sign if nobody chose them."""
    if isinstance(names, AutomaticRowNames):
        return Integer([NA_INTEGER, -len(names)] if len(names) else [])
    counting = isinstance(names, Integer) and np.array_equal(names.data, np.arange(len(names)) + 1)
    return Integer([NA_INTEGER, len(names)]) if counting and len(names) > 2 else names
