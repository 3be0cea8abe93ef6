"""Hints for the mistakes that beginners make with any function, read from the call that failed.

Only arguments that have already been evaluated are looked at, and plain variables, so giving
advice never runs R code.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rlike.runtime.arguments import DOTS, Argument, Signature, expression_of
from rlike.runtime.hints.unknown_names import tables_in
from rlike.runtime.packages import DEFAULT_PACKAGES, OWN_PACKAGE
from rlike.runtime.parameters import Context
from rlike.runtime.session import current
from rlike.values import (
    MISSING,
    Call,
    Character,
    Double,
    Environment,
    Function,
    List,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    box,
    closest,
    is_frame,
    row_count,
)
from rlike.values.deparse import deparse_line
from rlike.values.errors import InternalError
from rlike.values.language import is_call_to

_TEXT_ARGUMENTS = frozenset(
    "type method model direction col main xlab ylab positive ref sep pkgs".split()
)
_PREDICTION_TYPES = {
    "response": ("prob", "raw", "probs"),
    "prob": ("response", "raw", "probs"),
    "raw": ("prob", "response", "probs"),
}
"""Each package has its own word for probabilities."""


class Given(NamedTuple):
    """One argument of the call."""

    formal: str | None
    expr: Value
    value: Value | None
    """None if it has not been evaluated."""
    wants_text: bool

    @property
    def label(self) -> str:
        text = deparse_line(self.expr)
        return text if len(text) < 50 else f"{text[:45]}..."


class Failure(NamedTuple):
    message: str
    name: str
    signature: Signature
    arguments: list[Given]
    env: Environment


def _masking(name: str) -> str | None:
    """Both neuralnet and ROCR have `prediction`, and the later `library()` call wins."""
    session = current()
    owners = [p for p in session.base.attached if name in session.catalogue.packages.get(p, ())]
    if len(owners) < 2 or owners[1] in (*DEFAULT_PACKAGES, OWN_PACKAGE):
        return None
    first, masked = owners[:2]
    return (
        f"This is {first}'s {name}(), which masks {masked}'s. For that, write {masked}::{name}()."
    )


def advise(error: RError, context: Context) -> None:
    """Give the error a hint, if the way that a built-in was called explains it."""
    call = context.written_call
    if call is not None and call.name and error.call is call and not error.hint:
        error.hint = _masking(call.name)
    if call is None or call.span is None or isinstance(error, InternalError | Unsupported):
        return
    name, signature = deparse_line(call.function), context.function.signature
    failure = Failure(error.message, name, signature, list(given_arguments(context)), context.env)
    rules = _CERTAIN if error.hint or error.call is not call else _CERTAIN + _LIKELY
    error.hint = next(filter(None, (rule(failure) for rule in rules)), error.hint)


def given_arguments(context: Context) -> Iterator[Given]:
    signature = context.function.signature
    try:
        slots = signature.match(context.args, context.names).slots
    except RError:
        slots = ()
    formals = dict(zip(slots, signature.names, strict=False))
    defaults = dict(zip(signature.names, signature.defaults, strict=True))
    for position, (name, arg) in enumerate(zip(context.names, context.args, strict=True)):
        formal = formals.get(position, name)
        wants_text = formal in _TEXT_ARGUMENTS or _is_text(defaults.get(formal or ""))
        yield Given(formal, expression_of(arg), _known_value(arg), wants_text)


def _is_text(default: Value | None) -> bool:
    if isinstance(default, Call) and default.name == "c":
        return all(map(_is_text, default.args))
    return isinstance(default, Character)


def _known_value(arg: Argument) -> Value | None:
    if not isinstance(arg, Promise):
        return box(arg)
    if arg.result is not None:
        return box(arg.result)
    return _variable(arg.expr.name, arg.env) if isinstance(arg.expr, Symbol) else None


def _variable(name: str, env: Environment) -> Value | None:
    scope = env.owner(name)
    found = None if scope is None else scope.vars.get(name)
    if isinstance(found, Promise):
        found = found.result
    return None if found is None else box(found)


def _is_model(value: Value | None) -> bool:
    return isinstance(value, List) and bool(value.classes) and not is_frame(value)


def _is_table(value: Value | None) -> bool:
    return value is not None and is_frame(value)


def _unquoted_text(failure: Failure) -> str | None:
    """`type = response`, or `method = class`, which happens to name a function."""
    for given in failure.arguments:
        if isinstance(given.expr, Symbol) and given.wants_text:
            word = given.expr.name
            is_unknown = failure.message == f"object '{word}' not found"
            is_variable = closest(word, current().globals.vars) is not None
            if (is_unknown and not is_variable) or isinstance(given.value, Function):
                return f'Text needs quotes: {given.formal} = "{word}".'
    return None


def _formula_after_data(failure: Failure) -> str | None:
    if len(failure.arguments) < 2 or not {"formula", "x"} & set(failure.signature.names[:1]):
        return None
    first, second = failure.arguments[:2]
    is_data_first = first.formal == failure.signature.names[0] and _is_table(first.value)
    if is_data_first and is_call_to(second.expr, "~") and failure.name != "aggregate":
        return f"The formula comes first: {failure.name}({second.label}, data = {first.label})."
    return None


def _forgotten_data(failure: Failure) -> str | None:
    """`lm(y ~ x)`: of the tables that have y, the one to name is one that has x too."""
    formula = next((g.expr for g in failure.arguments if is_call_to(g.expr, "~")), None)
    has_data = any(g.formal == "data" or _is_table(g.value) for g in failure.arguments)
    is_absent = re.search("object '.*' not found|\"data\" is missing", failure.message)
    if formula is None or has_data or not is_absent:
        return None
    needed = set(re.findall(r"(?<![\w.$])[^\W\d][\w.]*+(?![($])", deparse_line(formula)))
    fitting = [label for label, names in tables_in(failure.env).items() if needed <= set(names)]
    if fitting and needed:
        return f"These are columns of {fitting[-1]}. Say so with data = {fitting[-1]}."
    return None


def _function_for_data(failure: Failure) -> str | None:
    """`df` and `data` always exist, as functions, so R never says that they are not found."""
    for given in failure.arguments:
        if given.label in ("df", "data") and isinstance(given.value, Function):
            return (
                f"You have no table named {given.label} yet, so R found its own function"
                f" {given.label}(). Run the line that makes the table; ls() lists what you have."
            )
    return None


def _quoted_variable(failure: Failure) -> str | None:
    for given in failure.arguments:
        is_subject = given.formal in ("x", "object", "data", "newdata", "model")
        if is_subject and isinstance(given.expr, Character) and len(given.expr) == 1:
            name = given.expr.data[0]
            if name and isinstance(_variable(name, failure.env), List):
                return f'In quotes, "{name}" is only text. Write {name} without them.'
    return None


def _empty_table(failure: Failure) -> str | None:
    if not failure.name[0].isalpha() or re.search("not found|is missing|unused", failure.message):
        return None
    for given in failure.arguments:
        if given.value is not None and is_frame(given.value) and row_count(given.value) == 0:
            return f"{given.label} has no rows. Check the subset, or the condition that made it."
    return None


def _function_out_of_place(failure: Failure) -> str | None:
    for given in failure.arguments:
        is_misplaced = isinstance(given.value, Function) and given.formal != "FUN"
        is_called = given.formal == "FUN" and isinstance(given.expr, Call) and not given.expr.args
        if is_called:
            return f"Give the function's name alone: {given.label.removesuffix('()')}."
        if is_misplaced and "FUN" in failure.signature.names and given.formal:
            return f"{given.label} belongs in the place of FUN. {_usage(failure)}"
    return None


def _predictions_for_classes(failure: Failure) -> str | None:
    """Models differ in what predict() gives unasked: classes, probabilities, or both in a list."""
    if not re.search("same length|same levels|nrow = ncol", failure.message):
        return None
    for given in failure.arguments:
        if isinstance(given.value, List) and given.value.get("posterior") is not None:
            return f"{given.label} has several parts. The classes are {given.label}$class."
        is_matrix = isinstance(given.value, Double) and "dim" in given.value.attrs
        if is_matrix and is_call_to(given.expr, "predict") and given.formal in (None, "data"):
            return f'{given.label} gives probabilities. For classes, add type = "class".'
    return None


def _not_a_model(failure: Failure) -> str | None:
    if not failure.message.startswith("no applicable method") or not failure.arguments:
        return None
    first, name = failure.arguments[0], failure.name
    for other in failure.arguments[1:2]:
        if _is_model(other.value) and not _is_model(first.value):
            return f"The model comes first: {name}({other.label}, {first.label})."
    if first.value is not None and _is_model(first.value):
        kind = first.value.classes[0]
        if kind.startswith("summary."):
            return f"Give {name}() the model itself, not its summary."
        return f'{name}() does not work on this kind of object. See methods(class = "{kind}").'
    if isinstance(first.value, Function) or is_call_to(first.expr, "~"):
        return f"Fit a model first, as in m <- lm(y ~ x, data = d), and then write {name}(m)."
    return f"{first.label} is not what {name}() works on. ?{name} has an example."


def _other_packages_type(failure: Failure) -> str | None:
    choices = re.findall("“(.*?)”", failure.message)
    for given in failure.arguments:
        if isinstance(given.expr, Character) and given.formal and choices and given.wants_text:
            word = given.expr.data[0] or ""
            if any(choice.startswith(word) for choice in choices):
                continue
            if word == "class" and "response" in choices:
                return 'Ask for type = "response", and then classify with ifelse(p > 0.5, 1, 0).'
            if same := [other for other in _PREDICTION_TYPES.get(word, ()) if other in choices]:
                return f'This kind of model gives probabilities for type = "{same[0]}".'
            example = closest(word, choices) or choices[0]
            return f'Replace "{word}" with one of those, as in {given.formal} = "{example}".'
    return None


def _model_for_numbers(failure: Failure) -> str | None:
    if not re.search("non-numeric|type 'list'|'list' object|must be numeric", failure.message):
        return None
    for given in failure.arguments:
        if _is_model(given.value):
            return (
                f"{given.label} is a whole model, not numbers."
                " Take numbers from it with coef(), predict() or residuals()."
            )
        if _is_table(given.value) and len(failure.arguments) == 1:
            return f"{given.label} is a whole table. Pick a column, as in {given.label}$name."
        if isinstance(given.value, Character) and given.formal == "x" and len(given.value):
            return f'{given.label} is text, such as "{given.value.data[0]}", not numbers.'
    return None


def _wrong_arguments(failure: Failure) -> str | None:
    if not failure.name[0].isalpha():
        return None
    if absent := re.fullmatch('argument "(.*)" is missing, with no default', failure.message):
        return f"{failure.name}() needs {absent[1]} = ... too. ?{failure.name} says what it is."
    is_misused = re.search("unused argument|invalid '|must be specified", failure.message)
    return _usage(failure) if is_misused else None


def _usage(failure: Failure) -> str:
    names, defaults = failure.signature.names, failure.signature.defaults
    needed = 1 + max((i for i, x in enumerate(defaults[:3]) if x is MISSING), default=0)
    shown = [name for name in names[: max(needed, 3)] if name != DOTS]
    listed = ", ".join(shown + [DOTS] * (len(shown) < len(names)))
    return f"It is called as {failure.name}({listed}). ?{failure.name} shows the arguments."


Rule = Callable[[Failure], str | None]

_CERTAIN: tuple[Rule, ...] = (
    _unquoted_text,
    _formula_after_data,
    _forgotten_data,
    _function_for_data,
    _quoted_variable,
    _empty_table,
    _function_out_of_place,
    _predictions_for_classes,
)
"""These name the cause, so they replace a hint about its effect."""
_LIKELY: tuple[Rule, ...] = (
    _not_a_model,
    _other_packages_type,
    _model_for_numbers,
    _wrong_arguments,
)
