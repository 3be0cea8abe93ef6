"""Any value as `print.default` shows it: lists element by element, then the attributes."""

from __future__ import annotations

from collections.abc import Callable

from rlike.display.cells import DEFAULT_STYLE, Style, omitted_note
from rlike.display.matrices import matrix_lines
from rlike.display.vectors import vector_lines
from rlike.values import (
    NULL,
    Environment,
    Expression,
    Function,
    List,
    Value,
    Vector,
    axis_count,
    is_factor,
    is_frame,
    option,
)
from rlike.values.deparse import backquote, deparse

Write = Callable[[str], object]
PrintObject = Callable[[Value], object]

_NEVER_SHOWN = ("comment", "srcref", "srcfile", "wholeSrcref")
_LONGEST_TAG = 256


def value_lines(value: Value, style: Style = DEFAULT_STYLE) -> list[str]:
    """As `print.default`, where no element or attribute needs a print method of its own."""
    pieces: list[str] = []
    print_value(value, pieces.append, style)
    return "".join(pieces).split("\n")[:-1]


def print_value(
    value: Value,
    write: Write,
    style: Style = DEFAULT_STYLE,
    print_object: PrintObject | None = None,
) -> None:
    """Write what `print.default` shows. `print_object` prints the parts that have a class."""
    _Printer(write, style, print_object).show(value, "")


def as_text(lines: list[str]) -> str:
    """The lines, each with its line end."""
    return "\n".join([*lines, ""])


def environment_label(env: Environment) -> str:
    if env.name is None:
        return f"<environment: 0x{id(env):012x}>"
    return f"<environment: {env.name}>"


def function_lines(function: Function, *, use_source: bool = True) -> list[str]:
    span, env = function.span, function.env
    if span and use_source and option("keep.source", False):
        lines = span.text.splitlines()
    else:
        lines = deparse(function.without(*function.attrs))
    if env is None or env.name == "R_GlobalEnv":
        return lines
    return [*lines, environment_label(env)]


class _Printer:
    def __init__(self, write: Write, style: Style, print_object: PrintObject | None) -> None:
        self.write = write
        self.style = style
        self.print_object = print_object

    def show(self, value: Value, tag: str) -> None:
        """`tag` is the path to the value, such as `$a[[2]]`, which heads each of its parts."""
        if isinstance(value, List) and not isinstance(value, Expression) and not _is_grid(value):
            self._show_elements(value, tag)
        else:
            self.write(as_text(self._lines(value)))
        self._show_attributes(value, tag)

    def _lines(self, value: Value) -> list[str]:
        if value is NULL:
            return ["NULL"]
        if isinstance(value, Environment):
            return [environment_label(value)]
        if isinstance(value, Function):
            return function_lines(value)
        if isinstance(value, Expression) or not isinstance(value, Vector):
            code = value.with_attrs(value.keeping("names")) if value.attrs else value
            return deparse(code, backtick=True)
        return (vector_lines if value.dim is None else matrix_lines)(value, self.style)

    def _show_part(self, value: Value, tag: str) -> None:
        self.write(tag + "\n")
        if self.print_object and "class" in value.attrs:
            self.print_object(value)
        else:
            self.show(value, tag)

    def _show_elements(self, items: List, tag: str) -> None:
        names = items.names
        if len(items) == 0:
            self.write("list()\n" if names is None else "named list()\n")
        limit = self.style.max_entries
        shown = len(items) if len(items) <= limit + 1 else limit
        for position in range(shown):
            path = tag + _step(names[position] if names else "", position)
            if len(path) > _LONGEST_TAG:
                path = tag.removesuffix("$...") + "$..."
            self._show_part(items.item(position), path)
            self.write("\n")
        if shown < len(items):
            self.write(omitted_note(f"{len(items) - shown} entries") + "\n")

    def _show_attributes(self, value: Value, tag: str) -> None:
        if not value.attrs:
            return
        hidden = {*_NEVER_SHOWN, *(("dim", "dimnames") if "dim" in value.attrs else ())}
        if axis_count(value) < 2:
            hidden.add("names")
        if is_factor(value):
            hidden |= {"levels", "class"}
        elif is_frame(value):
            hidden.add("row.names")
        # Only an attribute's own attributes name it.
        tag = tag if tag.endswith(")") and len(tag) <= _LONGEST_TAG else ""
        for name, attribute in value.attrs.items():
            if name not in hidden:
                self._show_part(attribute, f'{tag}attr(,"{name}")')


def _is_grid(items: List) -> bool:
    return axis_count(items) > 1


def _step(name: str | None, position: int) -> str:
    if name is None:
        return "$<NA>"
    if not name:
        return f"[[{position + 1}]]"
    return "$" + backquote(name)
