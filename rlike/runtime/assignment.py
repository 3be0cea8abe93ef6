"""Assigning into a call, as in `names(d)[2] <- "price"`, and assigning outwards with `<<-`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rlike.runtime.arguments import Argument
from rlike.runtime.dispatch import find_method
from rlike.runtime.evaluation import ArgumentList, as_promised, function_of
from rlike.runtime.in_place import overwrite, overwrite_frame_cell, sole_owner
from rlike.runtime.indexing import is_plain_frame, position_in
from rlike.runtime.lookup import load, nearest
from rlike.runtime.session import current
from rlike.values import Call, Environment, List, Promise, RError, Symbol, Value, box
from rlike.values.environment import Raw
from rlike.values.language import is_call_to, name_of, span_of
from rlike.values.replacement import replace_subset
from rlike.values.vectors import unbox

Indices = tuple[Raw, ...]

_TEMPORARY = Symbol("*tmp*")
_WORTH_REUSING = 100  # elements


def outer_scope(env: Environment, name: str) -> Environment:
    """Where `name <<- value` assigns."""
    scope = env.parent
    while scope is not None and scope.parent is not None:
        if name in scope.vars:
            return scope
        scope = scope.parent
    return current().globals


class _Step:
    """One layer of a target: `names(d)[2]` has the steps `names(.)` and `.[2]`."""

    def __init__(self, layer: Call) -> None:
        rest = list(layer.args[1:])
        self.member = name_of(rest[0]) if layer.name == "$" else None
        if self.member is not None:
            rest = [box(self.member)]
        self.arguments = ArgumentList(rest, layer.names[1:])
        self.getter = Call(layer.function, [_TEMPORARY, *rest], layer.names, layer.span)
        self.setter = Call(
            _replacement_function(layer.function),
            [*self.getter.args, Symbol("value")],
            [*layer.names, "value"],
            layer.span,
        )
        picks_one = is_call_to(layer, "$", "[[") and len(rest) == 1
        self._subscript = unbox(rest[0]) if picks_one else None

    def subscript(self, env: Environment) -> object:
        """The name or position that `$` or `[[` picks, if that is known without running code."""
        if not isinstance(self._subscript, Symbol):
            return self._subscript
        found = nearest(self._subscript.name, env)
        return found.result if isinstance(found, Promise) else found

    def has_method(self, x: Value, env: Environment) -> bool:
        generics = f"{self.getter.name}", f"{self.setter.name}"
        return any(find_method(generic, x.classes, env) for generic in generics)

    def exclusive_place(self, holder: Any, key: Any, env: Environment) -> tuple[Any, Any]:
        """From a container's place to that of its part, if the part can be changed unseen."""
        subscript = self.subscript(env)
        if _is_plain_environment(holder[key]):
            variables = holder[key].vars
            return (variables, subscript) if subscript in variables else (None, None)
        if type(holder[key]) is not List or not sole_owner(holder, key):
            return None, None
        x, place = holder[key], position_in(holder[key], subscript)
        if place is None or "class" in x.attrs and self.has_method(x, env):
            return None, None
        return x.data, place


def _replacement_function(function: Value) -> Value:
    if isinstance(function, Call) and is_call_to(function, "::", ":::"):
        return function.with_args([function.args[0], _replacement_function(function.args[1])])
    name = name_of(function)
    if name is None:
        raise RError("invalid function in complex assignment")
    return Symbol(f"{name}<-", span_of(function))


class Replacement:
    """One assignment whose target is a call."""

    def __init__(self, assignment: Call) -> None:
        self.assignment = assignment
        self.outwards = assignment.name == "<<-"
        self.steps: list[_Step] = []
        target = assignment.args[0]
        while isinstance(target, Call) and target.args:
            self.steps.insert(0, _Step(target))
            target = target.args[0]
        name = name_of(target)
        if name is None:
            raise RError(
                "target of assignment expands to non-language object", span=assignment.span
            )
        self.variable = Symbol(name, span_of(target))
        *self.leading_steps, self.last_step = self.steps
        self.as_element = self.last_step.getter.name != "["

    def store(self, env: Environment, value: Raw, indices: Indices) -> None:
        """Run an assignment that ends in `$`, or in one or two subscripts already evaluated."""
        key: Any = self.variable.name
        holder: Any = outer_scope(env, key).vars if self.outwards else env.vars
        is_unlocked = type(holder) is dict and key in holder
        if not (is_unlocked and self._stored_in_place(holder, key, value, indices, env)):
            self.run(env, value, indices)

    def _stored_in_place(
        self, holder: Any, key: Any, value: Raw, indices: Indices, env: Environment
    ) -> bool:
        for step in self.leading_steps:
            if step is self.leading_steps[-1] and _is_own_frame(holder, key):  # d$x[i] <- v
                return overwrite_frame_cell(holder[key], (*indices, step.subscript(env)), value)
            holder, key = step.exclusive_place(holder, key, env)
            if holder is None:
                return False
        if not sole_owner(holder, key):
            return self.as_element and _bound(holder[key], indices, value)
        x, last = holder[key], self.last_step
        if last.member is not None and type(x) is not List:
            return False
        if "class" in x.attrs:
            if is_plain_frame(x):
                return overwrite_frame_cell(x, indices, value)
            return not last.has_method(x, env) and overwrite(x, indices, value, self.as_element)
        if overwrite(x, indices, value, self.as_element):
            return True
        if self.as_element or len(x) < _WORTH_REUSING:
            return False
        operands = x, [box(index) for index in indices], box(value), True
        holder[key] = current().within(last.setter, replace_subset, operands)
        return True

    def run(self, env: Environment, value: Raw, indices: Indices | None = None) -> None:
        name = self.variable.name
        try:
            whole = load(env.parent or env if self.outwards else env, self.variable)
            result = self._replace(whole, 0, value, indices, env)
        except RError as error:
            current().report(error, self.assignment)
            raise
        (outer_scope(env, name) if self.outwards else env).vars[name] = result

    def _replace(
        self, whole: Raw, depth: int, value: Raw, indices: Indices | None, env: Environment
    ) -> Raw:
        step = self.steps[depth]
        rest: Sequence[Argument]
        if step is self.last_step and indices is not None and step.member is None:
            rest, names = as_promised(step.getter.args[1:], indices), step.arguments.names
        else:
            rest, names = step.arguments.promise(env)
        args, names = [Promise.kept(_TEMPORARY, whole), *rest], (None, *names)
        if step is not self.last_step:
            part = function_of(step.getter, env).invoke(args, names, step.getter, env)
            value = self._replace(part, depth + 1, value, indices, env)
        setter = function_of(step.setter, env)
        return setter.invoke([*args, value], (*names, "value"), step.setter, env)


def _is_plain_environment(x: Any) -> bool:
    return isinstance(x, Environment) and not x.attrs and type(x.vars) is dict


def _is_own_frame(holder: Any, key: Any) -> bool:
    return sole_owner(holder, key) and is_plain_frame(holder[key])


def _bound(target: Any, indices: Indices, value: Raw) -> bool:
    """Try `target[[name]] <- value` on a plain environment."""
    name = indices[0]
    if not _is_plain_environment(target) or len(indices) != 1 or type(name) is not str or not name:
        return False
    target.vars[name] = value
    return True
