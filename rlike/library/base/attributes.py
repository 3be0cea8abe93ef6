"""Names, dimensions, classes and other attributes."""

from __future__ import annotations

import math

from rlike.library.base.types import KINDS
from rlike.runtime import Dots, builtin, call
from rlike.runtime.dispatch import dispatch_classes
from rlike.values import (
    NULL,
    Character,
    Environment,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_character,
    as_integer,
    class_of,
    coerce,
    is_frame,
    row_count,
)
from rlike.values.attributes import get_attribute, set_attribute

_OLD_SPELLINGS = {".Names": "names", ".Dim": "dim", ".Dimnames": "dimnames", ".Label": "levels"}


@builtin("attr(x, which, exact = FALSE)")
def attr(x: Value, which: str, exact: bool) -> Value:
    """One attribute of a value."""
    longer = [name for name in x.attrs if name.startswith(which)]
    return get_attribute(x, longer[0] if not exact and len(longer) == 1 else which)


@builtin("`attr<-`(x, which, value)")
def set_attr(x: Value, which: str, value: Value) -> Value:
    """Set one attribute. NULL removes it."""
    return set_attribute(x, which, value)


@builtin("attributes(x)")
def attributes(x: Value) -> List | None:
    """All the attributes of a value, as a list."""
    names = sorted(x.attrs, key=lambda name: name != "names")
    return List.named({name: get_attribute(x, name) for name in names}) if names else None


@builtin("`attributes<-`(x, value)")
def set_attributes(x: Value, value: List) -> Value:
    """Replace all the attributes."""
    return _with_all(x.with_attrs({}), value.items())


@builtin("`mostattributes<-`(x, value)")
def set_most_attributes(x: Value, value: List) -> Value:
    """Replace all the attributes, leaving out names and dimensions that do not fit."""
    if len(value) == 0:
        return x
    fits = {
        "names": len(value.get("names") or NULL) == len(x),
        "dim": math.prod(as_integer(value.get("dim") or NULL).data.tolist()) == len(x),
    }
    fits["dimnames"] = fits["dim"]
    return _with_all(x.with_attrs({}), [pair for pair in value.items() if fits.get(pair[0], True)])


@builtin("structure(.Data, ...)")
def structure(data: Value, dots: Dots) -> Value:
    """A value with the given attributes, such as a class."""
    pairs = [(_OLD_SPELLINGS.get(name or "", name or ""), value) for name, value in dots.items()]
    if "factor" in as_character(dots.get("class") or NULL).tolist():
        data = as_integer(data)
    return _with_all(data, pairs)


def _with_all(x: Value, pairs: list[tuple[str, Value]]) -> Value:
    if x is NULL and pairs:
        x = List([])
    for name, value in sorted(pairs, key=lambda pair: pair[0] != "dim"):
        if not name:
            raise RError("attributes must be named")
        x = set_attribute(x, name, value)
    return x


@builtin("names(x)", generic=True)
def names(x: Value) -> Value:
    """The names of the elements; for a data frame, of the columns."""
    return Character(x.names()) if isinstance(x, Environment) else get_attribute(x, "names")


@builtin("dim(x)", generic=True)
def dim(x: Value) -> Value:
    """The number of rows and columns."""
    return Integer([row_count(x), len(x)]) if is_frame(x) else get_attribute(x, "dim")


def _declare_getter(name: str, doc: str) -> None:
    @builtin(f"{name}(x)", generic=True, doc=doc)
    def getter(x: Value) -> Value:
        return get_attribute(x, name)


def _declare_setter(name: str) -> None:
    @builtin(f"`{name}<-`(x, value)", generic=True, doc=f"Set the {name}. NULL removes them.")
    def setter(x: Value, value: Value) -> Value:
        return set_attribute(x.without("names") if name == "dim" else x, name, value)


_declare_getter("dimnames", "The row and column names, as a list.")
_declare_getter("comment", "A remark kept with a value, which does not print.")
for _name in ("dim", "dimnames", "comment"):
    _declare_setter(_name)


@builtin("`names<-`(x, value)", generic=True)
def set_names(x: Value, value: Value) -> Value:
    """Set the names. NULL removes them."""
    return set_attribute(x, "names", call("as.character", value) if value.classes else value)


@builtin("setNames(object = nm, nm)", package="stats")
def with_names(object_: Value, nm: Value) -> Value:
    """A value with the given names."""
    return call("names<-", object_, value=nm)


@builtin("unname(obj, force = FALSE)")
def unname(obj: Value) -> Value:
    """A value without its names."""
    return obj.without("names", "dimnames")


@builtin("class(x)")
def class_(x: Value) -> Character:
    """What kind of thing a value is, which decides how it prints and behaves."""
    return Character(class_of(x))


@builtin("`class<-`(x, value)")
def set_class(x: Value, value: Value) -> Value:
    """Set the class. The name of a basic type converts to that type."""
    wanted = coerce(value, Character).tolist()
    if len(wanted) == 1 and wanted[0] in KINDS:
        plain = x.without("class")
        is_already = wanted == ["numeric"] and isinstance(x, Integer)
        return plain if is_already else coerce(plain, KINDS[wanted[0]])
    is_implicit = wanted == class_of(x.without("class"))
    return x.without("class") if is_implicit else set_attribute(x, "class", value)


@builtin("oldClass(x)")
def old_class(x: Value) -> Value:
    """The class attribute, or NULL."""
    return get_attribute(x, "class")


@builtin("`oldClass<-`(x, value)")
def set_old_class(x: Value, value: Value) -> Value:
    """Set the class attribute."""
    return set_attribute(x, "class", value)


@builtin("unclass(x)")
def unclass(x: Value) -> Value:
    """A value without its class, which shows what it is made of."""
    if isinstance(x, Environment) and x.classes:
        raise RError("cannot unclass an environment")
    return x.without("class")


@builtin("inherits(x, what, which = FALSE)")
def inherits(x: Value, what: list[str], which: bool) -> Integer | Logical:
    """Whether a value has any of these classes."""
    classes = class_of(x)
    places = [classes.index(name) + 1 if name in classes else 0 for name in what]
    return Integer(places) if which else Logical([any(places)])


@builtin("is(object, class2)", package="methods")
def is_(object_: Value, class2: str | None) -> Character | bool:
    """Whether a value is of a class; without one, all that it is."""
    classes = list(dict.fromkeys([*class_of(object_), *dispatch_classes(object_)]))
    return Character(classes) if class2 is None else class2 in classes
