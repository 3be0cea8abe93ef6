"""`str`: a line for each part of a value, with its type, its size and its first few elements."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from rlike.display import (
    align,
    display_width,
    environment_label,
    escape,
    format_numbers,
    single_quoted,
    wrap,
)
from rlike.display.marks import Marks
from rlike.display.text import count_of
from rlike.library.base.language.environments import as_environment
from rlike.library.base.output.formatting import checked_digits
from rlike.runtime import (
    Context,
    Dots,
    Invisible,
    builtin,
    call,
    captured_output,
    current,
    write,
    write_lines,
)
from rlike.runtime.dispatch import find_method
from rlike.values import (
    NULL,
    Array,
    Call,
    Character,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Symbol,
    Value,
    Vector,
    as_character,
    as_integer,
    is_factor,
    is_frame,
    levels_of,
    option,
    row_count,
)
from rlike.values.coercion import mode_of
from rlike.values.deparse import deparse, deparse_line

_TYPES = {"logical": "logi", "integer": "int", "double": "num", "character": "chr"}
_USUAL_COUNT = 4  # R's `vec.len`, which each type scales by how wide its elements tend to be
_LEVELS_WIDTH = 13
_MARGIN = 5  # kept free for the dots that end a line
_TRUNCATED = "| __truncated__"

_DEEPEST_LEVEL = 1000


class _Outline(NamedTuple):
    """The settings of `str` at one depth."""

    max_level: float
    vec_len: int | None
    """None lets text fill the line."""
    digits: int
    longest_text: int
    attributes: bool
    head: bool
    length: bool
    width: int
    level: int
    indent: str
    bullet: str
    list_limit: float

    def lines(self, x: Value) -> Iterator[str]:
        """The first line continues whatever label the caller has written."""
        if _is_time(x):
            yield self._times(x)
            return
        explained = {"class"}
        if is_frame(x) and isinstance(x, List):
            yield _frame_heading(x)
            # Columns all have one length, which is left unsaid only at the top.
            yield from self._replace(length=self.length and self.level > 0)._elements(x)
            explained |= {"names", "row.names"}
        elif isinstance(x, List) and not isinstance(x, Expression):
            empty = " list()" if x.names is None else " Named list()"
            yield f"List of {len(x)}" if len(x) else empty
            yield from self._elements(x)
            explained = {"names"}
        elif isinstance(x, Function):
            yield from _usage(x)
            explained = set()
        else:
            yield self._one_line(x)
            explained |= {"dim", "levels"} if is_factor(x) else {"dim"}
            if isinstance(x, Expression):
                explained.add("names")
        if self.attributes:
            yield from self._attributes(x, explained)

    def _part(self, label: str, x: Value) -> Iterator[str]:
        inner = self._replace(
            vec_len=self.vec_len or _USUAL_COUNT, level=self.level + 1, indent=self.indent + " .."
        )
        lines = inner._lines_by_method(x) or inner.lines(x)
        yield self.indent + label + next(lines)
        yield from lines

    def _lines_by_method(self, x: Value) -> Iterator[str] | None:
        """What the `str` method for the value's class prints, if there is one."""
        if find_method("str", x.classes, current().env) is None:
            return None
        with captured_output() as pieces:
            call("str", x, nest_lev=self.level, indent_str=self.indent)
        return iter("".join(pieces).splitlines() or [""])

    def _elements(self, items: List) -> Iterator[str]:
        if self.level >= min(self.max_level, _DEEPEST_LEVEL):
            return
        names = align((items.names_vector or Character([""] * len(items))).spelled())
        for position, name in enumerate(names):
            if position >= self.list_limit:
                yield self.indent + " [list output truncated]"
                return
            yield from self._part(f"{self.bullet}{name}:", items.item(position))

    def _attributes(self, x: Value, explained: set[str]) -> Iterator[str]:
        indent = self.indent + " .." * (isinstance(x, Call) and "class" in x.attrs)
        outline = self._replace(indent=indent, length=self.head)
        for name, value in x.attrs.items():
            if name not in explained:
                yield from outline._part(f'- attr(*, "{name}")=', value)

    def _one_line(self, x: Value) -> str:
        if x is NULL:
            return " NULL"
        if isinstance(x, Environment):
            return _class_prefix(x) + environment_label(x) + " "
        if isinstance(x, Symbol):
            return f" symbol {x.name}"
        if isinstance(x, Expression):
            shown = round(0.75 * (self.vec_len or _USUAL_COUNT))
            first = Expression(x.data[:shown]).with_names(x.names and x.names[:shown])
            return f"  {deparse_line(first)}" + " ..." * (len(x) > shown)
        if not isinstance(x, Vector):
            return f"{_class_prefix(x)} language{self._code(x)}"
        head = _factor_head(x) if is_factor(x) else self._vector_head(x)
        return (f" {head} " if self.head else "") + self._first_elements(x, head)

    def _code(self, x: Value) -> str:
        bare = x.with_attrs({})
        if isinstance(x, Call) and x.name == "{":
            return f" {{  {'; '.join(map(deparse_line, x.args))} }}"
        mode = ', mode "(":' if isinstance(x, Call) and x.name == "(" else ""
        return f"{mode} {self._cut(' '.join(deparse(bare, self.width - 2)))}"

    def _vector_head(self, x: Vector) -> str:
        kind = f"'{x.classes[0]}' " if x.classes else ""
        kind += "Named " * ("names" in x.attrs) + _TYPES[x.type_name]
        if x.dim:
            extents = ", ".join({0: "0 ", 1: "1"}.get(n, f"1:{n}") for n in x.dim)
            return f"{kind}{' ' * (len(x) > 0)}[{extents}{'(1d)' * (len(x.dim) == 1)}]"
        if len(x) > 1:
            return f"{kind} [1:{len(x)}]" if self.length else f"{kind} "
        return f"{kind}(0)" if len(x) == 0 and self.length else kind

    def _first_elements(self, x: Vector, head: str) -> str:
        count = self.vec_len or _USUAL_COUNT
        if not is_factor(x) and (own := _in_own_format(x, round(1.25 * count))) is not None:
            texts, shown = own, len(own)
        elif isinstance(x, Character):
            room = self.width - 3 * self.level - len(head) - _MARGIN
            shown = round(count) if self.vec_len else _fitting(x, room)
            texts = [self._quoted(text) for text in x.data[:shown]]
        elif isinstance(x, Double):
            many = round(2.5 * count)
            shown = many if _are_short(x.data[:many], self.digits) else round(1.25 * count)
            numerals = [text.lstrip() for text in format_numbers(x.data[:shown], self.digits)]
            texts = Marks(drop_zeros=True).apply(numerals)
        else:
            shown = round((1.5 if isinstance(x, Logical) else 2.5) * count)
            texts = [text or "NA" for text in as_character(x.like(x.data[:shown])).data]
        return " ".join(texts) + " ..." * (len(x) > shown)

    def _times(self, x: Value) -> str:
        size = int(as_integer(call("length", x)).data[0])
        first = call("[", x, Integer(np.arange(1, min(size, self.width) + 1)))
        texts = as_character(call("format", first))
        head = x.classes[0] + (f"[1:{size}]" if self.length else "")
        if self.vec_len is None:
            shown = _fitting(texts, self.width - _MARGIN)
        else:
            shown = round(self.vec_len / 2 if self.level else self.vec_len)
        quoted = " ".join(map(self._quoted, texts.data[:shown]))
        return f" {head}, format: {quoted}" + " ..." * (size > shown)

    def _quoted(self, text: str | None) -> str:
        return "NA" if text is None else self._cut(escape(text, '"'), closing='"')

    def _cut(self, text: str, closing: str = "") -> str:
        if len(text) <= self.longest_text:
            return text
        return text[: max(self.longest_text - len(_TRUNCATED) - 1, 1)] + closing + _TRUNCATED


def _in_own_format(x: Vector, count: int) -> list[str] | None:
    """The first numbers as their class formats them, if it has a `format` that the user wrote."""
    if not isinstance(x, Double | Integer) or not x.classes:
        return None
    if not any(f"format.{name}" in current().globals.vars for name in x.classes):
        return None
    first = call("[", x, Integer(np.arange(min(count, len(x))) + 1))
    return as_character(call("format", first)).tolist() if first.classes else None


def _is_time(x: Value) -> bool:
    return (x.inherits("Date") or x.inherits("POSIXt")) and len(x) > 0


def _fitting(x: Character, room: int) -> int:
    """How many of the strings, quoted, fit in the room."""
    ends = accumulate(display_width("NA" if text is None else text) + 3 for text in x.data[:room])
    return max(sum(end < room for end in ends), 1)


def _are_short(numbers: Array, digits: int) -> bool:
    sizes = np.abs(numbers[~np.isnan(numbers) & (numbers != 0)]).tolist()
    return all(1e-10 < x < 1e10 and abs(float(f"{x:.{digits}g}") - x) <= 9e-16 * x for x in sizes)


def _frame_heading(x: List) -> str:
    others = [single_quoted(name) for name in x.classes if name != "data.frame"]
    title = f"Classes {', '.join(others)} and 'data.frame'" if others else "'data.frame'"
    return f"{title}:\t{row_count(x)} obs. of  {count_of(len(x), 'variable')}" + ":" * (len(x) > 0)


def _factor_head(x: Vector) -> str:
    levels = ["NA" if level is None else escape(level, '"') for level in levels_of(x)]
    # The level that first passes the width is the last one shown.
    ends = accumulate(display_width(level) + 1 for level in levels[:_LEVELS_WIDTH])
    shown = sum(end <= _LEVELS_WIDTH for end in ends) + 1
    kind, separator = ("Ord.factor", "<") if x.inherits("ordered") else ("Factor", ",")
    listed = separator.join(levels[:shown] + [".."] * (len(levels) > shown))
    return f"{kind} w/ {count_of(len(levels), 'level')} {listed}".rstrip() + ":"


def _class_prefix(x: Value) -> str:
    names = ", ".join(f"'{name}'" for name in x.classes)
    return names and f"Class{'es' * (len(x.classes) > 1)} {names} "


def _usage(function: Function) -> list[str]:
    lines = deparse(call("args", function))[:-1]
    return [*lines[:-1], lines[-1] + " "] if lines else [deparse_line(function) + " "]


@builtin(
    "str(object, max.level = NA, vec.len = NULL, digits.d = 3, nchar.max = 128, give.attr = TRUE,"
    " give.head = TRUE, give.length = give.head, width = NULL, nest.lev = 0, indent.str = NULL,"
    ' comp.str = "$ ", no.list = FALSE, strict.width = "no", list.len = 99, formatNum, ...)',
    generic=True,
)
def structure(
    object_: Value,
    max_level: float,
    vec_len: int | None,
    digits_d: int,
    nchar_max: int,
    give_attr: bool,
    give_head: bool,
    give_length: bool,
    width: int | None,
    nest_lev: int,
    indent_str: str | None,
    comp_str: str,
    no_list: bool,
    strict_width: Literal["no", "cut", "wrap"],
    list_len: float,
) -> None:
    """Show what a value is made of: for a data frame, each column's type and first values."""
    checked_digits(digits_d)
    width = width or option("width", 80)
    outline = _Outline(
        max_level=max_level,
        vec_len=vec_len,
        digits=digits_d,
        longest_text=nchar_max,
        attributes=give_attr,
        head=give_head,
        length=give_length,
        width=width,
        level=nest_lev,
        indent=" " + " .." * nest_lev if indent_str is None else indent_str,
        bullet=comp_str,
        list_limit=list_len,
    )
    lines = list(outline.lines(object_))
    if no_list and isinstance(object_, List):
        del lines[0]
    write_lines([piece for line in lines for piece in _within(line, width, strict_width)])


def _within(line: str, width: int, policy: str) -> list[str]:
    if policy == "no" or len(line) <= width:
        return [line]
    if policy == "wrap":
        return wrap(line, width, exdent=3)
    kept = line[: width - 2]
    return [(kept[:-1] + '"' if kept.count('"') % 2 else kept) + ".."]


@builtin(
    'ls.str(pos = -1, name, envir, all.names = FALSE, pattern, mode = "any")',
    'lsf.str(pos = -1, name, envir, all.names = FALSE, pattern, mode = "function")',
)
def list_structures(
    pos: Value,
    name: Value | None,
    envir: Value | None,
    all_names: bool,
    pattern: str | None,
    mode: str,
    context: Context,
) -> Value:
    """List the variables in the workspace, each with its structure."""
    env = as_environment(envir or name or pos, context)
    names = as_character(call("ls", envir=env, all_names=all_names, pattern=pattern)).tolist()
    kept = [found for found in names if mode in ("any", mode_of(env.get(found) or NULL))]
    return Character(kept, {"envir": env}).with_class("ls_str")


@builtin("print.ls_str(x, max.level = 1, give.attr = FALSE, ...)")
def print_structures(x: Character, max_level: float, give_attr: bool, dots: Dots) -> Invisible:
    """Show each variable's structure."""
    for name in x.tolist():
        write(f"{name} : ")
        value = call("get", name, envir=x.attr("envir"))
        call("str", value, dots, max_level=max_level, give_attr=give_attr)
    return Invisible(x)
