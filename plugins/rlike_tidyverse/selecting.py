"""The language for choosing columns: `c(a, b:d, -starts_with("x"))`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rlike.plugin.api import (
    NULL,
    Builtin,
    Call,
    Character,
    Dots,
    Double,
    Environment,
    Function,
    Integer,
    LazyDots,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    as_integer,
    as_logical,
    box,
    call,
    compile_pattern,
    current,
    evaluate,
    take_rows,
    unfactor,
)
from rlike_tidyverse.exporting import exported_by
from rlike_tidyverse.frames import Columns, unknown_column
from rlike_tidyverse.quoting import Quoted, as_mapper, is_pronoun, label_of, optional, quoted_dots
from rlike_tidyverse.vectors import described

PACKAGES = ("dplyr", "tidyr", "tidyselect")

_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "%in%")

Selection = dict[str, str]
"""The chosen columns in order, each with the name that it is to have."""


class _Offered(list[Columns]):
    """The columns on offer in each selection that is under way."""


def select(columns: Columns, choices: Sequence[Quoted], action: str = "select") -> Selection:
    offered = current().state(_Offered)
    offered.append(columns)
    try:
        return _Selector(columns, action).union(choices)
    finally:
        offered.pop()


def chosen(columns: Columns, choice: Promise | LazyDots | None) -> list[str]:
    """The names that an argument picks. None and NULL pick none."""
    if isinstance(choice, LazyDots):
        return list(select(columns, quoted_dots(choice)))
    found = optional(choice)
    return list(select(columns, [found])) if found else []


def chosen_one(columns: Columns, choice: Promise) -> str:
    """One column, where a negative number counts from the right."""
    found = optional(choice)
    if found and isinstance(found.expr, Call) and found.expr.name == "-":
        back = as_integer(found.value()).tolist()
        names = list(columns)[back[0] :][:1]
    else:
        names = chosen(columns, choice)
    if len(names) != 1:
        raise RError(f"Must select exactly one column, not {len(names)}.")
    return names[0]


class _Selector:
    def __init__(self, columns: Columns, action: str) -> None:
        self.columns = columns
        self.names = list(columns)
        self.action = action

    def union(self, choices: Sequence[Quoted]) -> Selection:
        found: Selection = {}
        for position, (expr, env, name) in enumerate(choices):
            if isinstance(expr, Call) and _is_negated(expr):
                dropped = self.of(expr.args[0], env)
                found = self._without(found if position else _same(self.names), dropped)
                continue
            part = self.of(expr, env)
            for number, (old, new) in enumerate(part.items(), start=1):
                if name:
                    found[old] = f"{name}{number}" if len(part) > 1 else name
                elif old != new or old not in found:
                    found[old] = new
        return found

    def of(self, expr: Value, env: Environment) -> Selection:
        if isinstance(expr, Symbol):
            return self._symbol(expr, env)
        if not isinstance(expr, Call):
            return self._value(expr)
        if expr.name in _COMPARISONS and label_of(expr.args[0]) in self.columns:
            raise RError(
                f"object '{label_of(expr.args[0])}' not found",
                hint="A selection chooses columns. To choose rows by a condition, use filter().",
            )
        if expr.name == "c":
            if any(isinstance(arg, Symbol) and arg.name == "..." for arg in expr.args):
                return self._value(evaluate(Call(_FORWARD, expr.args, expr.names), env))
            return self.union([*map(Quoted, expr.args, [env] * len(expr.args), expr.names)])
        if expr.name not in ("(", "-", "!", ":", "&", "|") or self._is_arithmetic(expr):
            return self._value(box(label_of(expr)) if is_pronoun(expr) else evaluate(expr, env))
        if expr.name == ":" and all(map(_is_negated, expr.args)):  # -a:-c
            ends = [arg.args[0] for arg in expr.args if isinstance(arg, Call)]
            return self._without(_same(self.names), self.of(Call(":", ends), env))
        return self._operate(expr.name, [self.of(arg, env) for arg in expr.args])

    def _is_arithmetic(self, expr: Call) -> bool:
        """As in `ncol(d) - 1`."""
        return expr.name == "-" and len(expr.args) == 2 and isinstance(expr.args[1], Vector)

    def _operate(self, operator: str | None, parts: list[Selection]) -> Selection:
        first, last = parts[0], parts[-1]
        if operator == ":":
            if not first or not last:
                raise RError("argument of length 0")
            start, stop = (self.names.index(next(iter(part))) for part in parts)
            step = 1 if start <= stop else -1
            return _same([self.names[i] for i in range(start, stop + step, step)])
        if operator in ("-", "!"):
            return self._without(first if len(parts) == 2 else _same(self.names), last)
        if operator == "&":
            return {old: new for old, new in first.items() if old in last}
        return {**first, **last}

    def _without(self, kept: Selection, dropped: Selection) -> Selection:
        return {old: new for old, new in kept.items() if old not in dropped}

    def _symbol(self, symbol: Symbol, env: Environment) -> Selection:
        if symbol.name in self.columns:
            return _same([symbol.name])
        outside = env.lookup(symbol.name)
        is_predicate = isinstance(outside, Function) and symbol.name.startswith(("is.", "is_"))
        if outside is None or not (is_predicate or isinstance(outside, Vector)):
            raise unknown_column(symbol.name, self.names, self.action)
        return self._value(outside)

    def _value(self, value: Value) -> Selection:
        if isinstance(value, Function):
            return _same([name for name, x in self.columns.items() if holds(value, x)])
        if value is NULL:
            return {}
        value = unfactor(value) if isinstance(value, Vector) else value
        if isinstance(value, Character):
            names = value.tolist()
            for name in names:
                if name not in self.columns:
                    raise unknown_column(name or "NA", self.names, self.action)
        elif isinstance(value, Integer | Double):
            names = self._at(as_integer(value).data.tolist())
        else:
            raise RError(
                f"Can't {self.action} columns with {described(value)}.",
                hint="To choose rows by a condition, use filter()."
                if isinstance(value, Logical)
                else "Give the columns' names or numbers.",
            )
        return {old: new or old for old, new in zip(names, value.names or names, strict=False)}

    def _at(self, numbers: list[int]) -> list[str]:
        for number in numbers:
            if abs(number) > len(self.names):
                raise RError(
                    f"Can't {self.action} columns past the end.\nℹ Location {abs(number)} doesn't"
                    f" exist.\nℹ There are only {len(self.names)} columns."
                )
        if any(number < 0 for number in numbers):
            return [name for i, name in enumerate(self.names, start=1) if -i not in numbers]
        return [self.names[number - 1] for number in numbers if number]


def _same(names: Sequence[str]) -> Selection:
    return dict(zip(names, names, strict=True))


def _is_negated(node: Value) -> bool:
    return isinstance(node, Call) and node.name == "-" and len(node.args) == 1


def holds(predicate: Function, x: Value) -> bool:
    answer = call(predicate, x)
    if not isinstance(answer, Logical) or len(answer) != 1 or answer.has_na():
        raise RError(f"Predicate must return `TRUE` or `FALSE`, not {described(answer)}.")
    return bool(as_logical(answer).data[0])


def _offered(helper: str) -> Columns:
    offered = current().state(_Offered)
    if not offered:
        raise RError(
            f"`{helper}()` must be used within a *selecting* function.",
            hint=f"Use it in select(), or write across({helper}(...), f) in mutate or summarise.",
        )
    return offered[-1]


def _forwarded(dots: LazyDots) -> Character:
    """`c(...)` in a function that hands its own dots to a selection."""
    found = select(_offered("c"), quoted_dots(dots))
    return Character(list(found)).with_names(list(found.values()))


_FORWARD = Builtin("c(...)", _forwarded)


def _declare_matcher(name: str, fits: Callable[[str, str], bool], doc: str) -> None:
    @exported_by(PACKAGES, f"{name}(match, ignore.case = TRUE)", doc=doc)
    def matcher(match: list[str], ignore_case: bool) -> Character:
        fold = str.lower if ignore_case else str
        return Character([x for text in match for x in _offered(name) if fits(fold(x), fold(text))])


_declare_matcher("starts_with", str.startswith, "Choose the columns whose names start so.")
_declare_matcher("ends_with", str.endswith, "Choose the columns whose names end so.")
_declare_matcher("contains", str.__contains__, "Choose the columns whose names contain some text.")


@exported_by(PACKAGES, "matches(match, ignore.case = TRUE, perl = FALSE)")
def matches(match: list[str], ignore_case: bool, perl: bool) -> Character:
    """Choose the columns whose names match a regular expression."""
    patterns = [compile_pattern(text, perl=perl, ignore_case=ignore_case) for text in match]
    return Character([x for pattern in patterns for x in _offered("matches") if pattern.search(x)])


@exported_by(PACKAGES, 'num_range(prefix, range, suffix = "", width = 0)')
def num_range(prefix: str, range_: list[int], suffix: str, width: int) -> Vector:
    """Choose numbered columns, such as x1, x2 and x3."""
    return any_of(Character([f"{prefix}{number:0{width}}{suffix}" for number in range_]))


@exported_by(PACKAGES, "everything()")
def everything() -> Character:
    """Choose all the columns.

    Example:
        d <- head(iris, 2)
        dplyr::select(d, last_col(), everything())
        dplyr::select(d, ends_with("Width"), contains("Petal"), matches("^Sp"))
        dplyr::select(d, all_of("Species"), any_of("Age"), one_of("Petal.Width"))
        dplyr::select(anscombe, num_range("x", 1:2))
    """
    return Character(list(_offered("everything")))


@exported_by(PACKAGES, "last_col(offset = 0L)")
def last_col(offset: int) -> int:
    """Choose the last column, or the one `offset` places before it."""
    return len(_offered("last_col")) - offset


@exported_by(PACKAGES, "all_of(x)")
def all_of(x: Value) -> Value:
    """Choose the columns named in a vector. All must exist."""
    return x


@exported_by(PACKAGES, "any_of(x)")
def any_of(x: Character) -> Vector:
    """Choose those of the columns named in a vector that exist."""
    return take_rows(x, np.flatnonzero([name in _offered("any_of") for name in x.data]))


@exported_by(PACKAGES, "one_of(...)")
def one_of(dots: Dots) -> Vector:
    """The older name for any_of."""
    return any_of(as_character(call("c", dots)))


@exported_by(PACKAGES, "where(fn)")
def where(fn: Value) -> Function:
    """Choose the columns that pass a test, as in where(is.numeric)."""
    return as_mapper(fn)
