"""Assigning into a call, as in `names(d)[2] <- "price"`, and assigning outwards with `<<-`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rlike.runtime.arguments import Argument
from rlike.runtime.closures import Invocable
from rlike.runtime.evaluation import ArgumentList, runner
from rlike.runtime.in_place import overwrite, sole_owner
from rlike.runtime.lookup import find_function, load
from rlike.runtime.session import current
from rlike.values import MISSING, Call, Environment, List, Promise, RError, Symbol, Value, box
from rlike.values.environment import Raw
from rlike.values.language import ArgumentNames, is_call_to, name_of, span_of
from rlike.values.replacement import replace_subset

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


def _replacement_function(function: Value) -> Value:
    if isinstance(function, Call) and is_call_to(function, "::", ":::"):
        return function.with_args([function.args[0], _replacement_function(function.args[1])])
    name = name_of(function)
    if name is None:
        raise RError("invalid function in complex assignment")
    return Symbol(f"{name}<-", span_of(function))


def _invoke(call: Call, args: Sequence[Argument], names: ArgumentNames, env: Environment) -> Raw:
    head = call.function
    function = find_function(head, env) if isinstance(head, Symbol) else runner(head)(env)
    if not isinstance(function, Invocable):
        raise RError("attempt to apply non-function")
    return function.invoke(args, names, call, env)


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
        self.members = [step.member for step in self.steps[:-1]]
        self.as_element = self.steps[-1].getter.name != "["

    def store(self, env: Environment, value: Raw, indices: tuple[Raw, ...]) -> None:
        """Run an assignment that ends in `$`, or in one or two subscripts already evaluated."""
        key: Any = self.variable.name
        holder: Any = (outer_scope(env, key) if self.outwards else env).vars
        if type(holder) is dict and key in holder:  # any other kind has locks
            for member in self.members:
                holder, key = _exclusive_member(holder, key, member)
                if holder is None:
                    break
            else:
                if self._stored_in_place(holder, key, value, indices):
                    return
        self.run(env, value, indices)

    def _stored_in_place(self, holder: Any, key: Any, value: Raw, indices: tuple[Raw, ...]) -> bool:
        if not sole_owner(holder, key):
            return self.as_element and _bound(holder[key], indices, value)
        x, last = holder[key], self.steps[-1]
        if last.member is not None and type(x) is not List:
            return False
        if overwrite(x, indices, value, as_element=self.as_element):
            return True
        if self.as_element or "class" in x.attrs or len(x) < _WORTH_REUSING:
            return False
        operands = x, [box(index) for index in indices], box(value), True
        holder[key] = current().within(last.setter, replace_subset, operands)
        return True

    def run(self, env: Environment, value: Raw, indices: tuple[Raw, ...] | None = None) -> None:
        name = self.variable.name
        try:
            whole = load(env.parent or env if self.outwards else env, self.variable)
            result = self._replace(whole, 0, value, indices, env)
        except RError as error:
            current().report(error, self.assignment)
            raise
        (outer_scope(env, name) if self.outwards else env).vars[name] = result

    def _replace(
        self, whole: Raw, depth: int, value: Raw, indices: tuple[Raw, ...] | None, env: Environment
    ) -> Raw:
        step, is_last = self.steps[depth], depth == len(self.steps) - 1
        rest: Sequence[Argument]
        if is_last and indices is not None and step.member is None:
            written, names = step.getter.args[1:], step.arguments.names
            rest = [
                index if index is MISSING else Promise.kept(expr, index)
                for expr, index in zip(written, indices, strict=True)
            ]
        else:
            rest, names = step.arguments.promise(env)
        subject = Promise.kept(_TEMPORARY, whole)
        if not is_last:
            part = _invoke(step.getter, [subject, *rest], (None, *names), env)
            value = self._replace(part, depth + 1, value, indices, env)
        return _invoke(step.setter, [subject, *rest, value], (None, *names, "value"), env)


def _bound(target: Any, indices: tuple[Raw, ...], value: Raw) -> bool:
    """Try `target[[name]] <- value` on a plain environment."""
    name = indices[0]
    if type(target) is not Environment or target.attrs or type(target.vars) is not dict:
        return False
    if len(indices) != 1 or type(name) is not str or not name:
        return False
    target.vars[name] = value
    return True


def _exclusive_member(holder: Any, key: Any, member: str | None) -> tuple[Any, Any]:
    """Step from a container to the place of its member, if that can be changed unseen."""
    if member is None:
        return None, None
    if isinstance(holder[key], Environment) and not holder[key].attrs:
        variables = holder[key].vars
        return (
            (variables, member) if type(variables) is dict and member in variables else (None, None)
        )
    if type(holder[key]) is List and sole_owner(holder, key):
        names = holder[key].names or []
        if member in names and holder[key].classes in ([], ["data.frame"]):
            return holder[key].data, names.index(member)
    return None, None
