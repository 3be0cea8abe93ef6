"""The operators as functions, for `sapply(x, "-", 1)` and for dispatch on a class."""

from __future__ import annotations

from functools import partial

from rlike.runtime import Context, Invisible, LazyDots, Subscripts, as_evaluated, builtin, evaluate
from rlike.runtime.compiler import BINARY, is_inline
from rlike.runtime.indexing import quick_element, quick_subset
from rlike.runtime.operators import on_scalars
from rlike.values import NULL, Call, Promise, RError, Value, Vector
from rlike.values.arithmetic import binary, unary
from rlike.values.extraction import element, member, subset
from rlike.values.language import name_of
from rlike.values.replacement import replace_element, replace_member, replace_subset


def _declare_operator(name: str) -> None:
    @builtin(
        f"`{name}`(e1, e2)",
        group="Ops",
        pair_shortcut=partial(on_scalars, name),
        doc=f"The operator {name}, element by element.",
    )
    def operate(e1: Value, e2: Promise | None) -> Vector:
        if e2 is None and name not in "+-":
            raise RError("invalid unary operator")
        return unary(name, e1) if e2 is None else binary(name, e1, e2.value())


def _declare_form(name: str) -> None:
    @builtin(f"`{name}`(...)", doc=f"The language's own {name}, as a function.")
    def form(dots: LazyDots, context: Context) -> Value | Invisible:
        call = Call(name, [promise.expr for promise in dots.promises])
        if not is_inline(call):
            raise RError(
                f"{len(call.args)} arguments passed to '{name}', which is the wrong number"
            )
        return as_evaluated(evaluate(call, context.env))


for _name in sorted(BINARY):
    _declare_operator(_name)
for _name in "{ ( if for while repeat break next return function <- <<- = && ||".split():
    _declare_form(_name)


@builtin("`!`(x)", group="Ops")
def negate(x: Value) -> Vector:
    """Turn TRUE to FALSE, and FALSE to TRUE."""
    return unary("!", x)


@builtin("`[`(x, ..., drop = TRUE)", generic=True, pair_shortcut=quick_subset)
def get_subset(x: Value, dots: Subscripts, drop: bool) -> Value:
    """Take elements, rows or columns by position, name or condition."""
    return subset(x, dots.values, drop=drop)


@builtin("`[[`(x, ..., exact = TRUE)", generic=True, pair_shortcut=quick_element)
def get_element(x: Value, dots: Subscripts, exact: bool) -> Value:
    """Take one element, by position or name."""
    return element(x, dots.values, exact=exact)


@builtin("`$`(x, name)", generic=True)
def get_member(x: Value, name: Promise) -> Value:
    """Take one element of a list, or one column of a data frame, by name."""
    return member(x, member_name(name))


@builtin("`[<-`(x, ..., value)", generic=True)
def set_subset(x: Value, dots: Subscripts, value: Promise | None) -> Value:
    """Replace elements, rows or columns."""
    return replace_subset(x, *indices_and_value(dots, value))


@builtin("`[[<-`(x, ..., value)", generic=True)
def set_element(x: Value, dots: Subscripts, value: Promise | None) -> Value:
    """Replace one element. In a list, NULL removes it."""
    return replace_element(x, *indices_and_value(dots, value))


@builtin("`$<-`(x, name, value)", generic=True)
def set_member(x: Value, name: Promise, value: Value) -> Value:
    """Replace or add one element by name. NULL removes it."""
    return replace_member(x, member_name(name), value)


@builtin("getElement(object, name)")
def element_by_name(object_: Value, name: Value) -> Value:
    """Take one element by its exact name."""
    return element(object_, [name])


@builtin("`%||%`(x, y)")
def or_else(x: Value, y: Promise) -> Value:
    """x, unless it is NULL, and then y."""
    return y.value() if x is NULL else x


@builtin("`~`(...)")
def tilde(context: Context) -> Value:
    """Write a model formula, such as `price ~ age + km`."""
    written = context.written_call
    if written is not None and written.inherits("formula"):
        return written
    formula = Call("~", context.matched_call().args, span=written and written.span)
    return formula.with_class("formula").with_attr(".Environment", context.env)


@builtin("`@`(object, name)")
def slot(object_: Value, name: Promise) -> Value:
    """Take a slot of a model object, which rlike keeps as an attribute."""
    label = member_name(name)
    found = object_.attr(label)
    if found is None:
        kind = object_.classes[0] if object_.classes else object_.type_name
        raise RError(f'no slot of name "{label}" for this object of class "{kind}"')
    return found


def member_name(name: Promise) -> str:
    found = name_of(name.expr) or name_of(name.value())
    if found is None:
        raise RError(f"invalid subscript type '{name.value().type_name}'")
    return found


def indices_and_value(dots: Subscripts, value: Promise | None) -> tuple[list[Value], Value]:
    """Called as a plain function, the replacement comes last and need not be named."""
    if value is not None:
        return dots.values, value.value()
    if not dots.values:
        raise RError('argument "value" is missing, with no default')
    return dots.values[:-1], dots.values[-1]
