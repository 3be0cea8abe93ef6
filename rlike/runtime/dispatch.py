"""S3: choosing a method by an object's class."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlike.runtime.arguments import Argument
from rlike.runtime.closures import Dispatch, Invocable
from rlike.runtime.session import current
from rlike.values import Call, Double, Environment, Integer, Promise, RError, Value, class_of, warn
from rlike.values.environment import Raw
from rlike.values.language import ArgumentNames

GROUP_GENERICS = frozenset({"Math", "Ops", "Summary"})


class Method(NamedTuple):
    function: Invocable
    dispatch: Dispatch

    def invoke(
        self, args: Sequence[Argument], names: ArgumentNames, call: Call | None, caller: Environment
    ) -> Raw:
        return self.function.invoke(args, names, call, caller, self.dispatch)


class RegisteredMethods(dict[str, Invocable]):
    """The methods that `registerS3method` added to a session."""


def dispatch_classes(x: Value) -> list[str]:
    """The classes that `UseMethod` tries: a plain `1:3` is an integer and then a numeric."""
    if "class" in x.attrs:
        return x.classes
    shape = class_of(x) if "dim" in x.attrs else []
    if isinstance(x, Integer | Double):
        return [*shape, x.type_name, "numeric"]
    return shape + class_of(x.without("dim"))


def method_named(name: str, env: Environment) -> Invocable | None:
    scope = env
    while scope.parent is not None:
        found = scope.vars.get(name)
        if found is not None:
            found = found.force() if isinstance(found, Promise) else found
            if isinstance(found, Invocable):
                return found
        scope = scope.parent
    session = current()
    found = session.state(RegisteredMethods).get(name) or session.catalogue.method(name)
    return found if isinstance(found, Invocable) else None


def find_method(
    generic: str, classes: Sequence[str], env: Environment, group: str | None = None
) -> Method | None:
    """The first of the classes with a method for the generic, or for its group such as Ops."""
    for position, name in enumerate(classes):
        for prefix in (generic, group) if group else (generic,):
            function = method_named(f"{prefix}.{name}", env)
            if function is not None:
                remaining = classes[position + 1 :]
                return Method(function, Dispatch(generic, f"{prefix}.{name}", remaining, group))
    return None


def operator_method(operator: str, operands: Sequence[Value], env: Environment) -> Method | None:
    """The method for an operator, which either operand may bring."""
    found = [
        (method, x)
        for x in operands
        if "class" in x.attrs and (method := find_method(operator, x.classes, env, "Ops"))
    ]
    if len(found) < 2 or found[0][0].function is found[1][0].function:
        return found[0][0] if found else None
    for (method, x), (rival, y) in (found, found[::-1]):
        # A date plus a duration is the date's business.
        if rival.dispatch.method == "Ops.difftime" or _claims(x, y, env):
            return method
    labels = ", ".join(f'"{method.dispatch.method}"' for method, _ in found)
    warn(f'Incompatible methods ({labels}) for "{operator}"')
    return None


def _claims(x: Value, y: Value, env: Environment) -> bool:
    """Whether the class of x asks, by `chooseOpsMethod`, that its method be used and not y's."""
    method = find_method("chooseOpsMethod", x.classes, env)
    return method is not None and method.invoke((x, y), (None, None), None, env) is True


def required_method(generic: str, x: Value, *envs: Environment) -> Method:
    """The method that `UseMethod` calls, looking from the caller and then from the generic."""
    classes = dispatch_classes(x)
    found = (find_method(generic, [*classes, "default"], env) for env in envs)
    method = next(filter(None, found), None)
    if method is None and current().catalogue.load_plugins():
        return required_method(generic, x, *envs)
    if method is None:
        shown = classes[0] if len(classes) == 1 else f"c({', '.join(map(repr, classes))})"
        raise RError(
            f"no applicable method for '{generic}' applied to an object of class \"{shown}\""
        )
    return method


def next_method(dispatch: Dispatch, env: Environment) -> Method:
    """The method after the one that is running, and in the end the built-in itself."""
    generic = dispatch.generic
    method = find_method(generic, [*dispatch.remaining, "default"], env, dispatch.group)
    if method is not None:
        return method
    internal = current().catalogue.method(generic)
    if not isinstance(internal, Invocable):
        raise RError(f"no more methods for NextMethod() of '{generic}'")
    return Method(internal, Dispatch(generic, generic, (), dispatch.group))
