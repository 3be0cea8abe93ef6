"""What a script can ask about the session that runs it."""

from __future__ import annotations

import re
import sys

from rlike.runtime import Context, Invisible, builtin, call, constant, current, write_lines
from rlike.values import Character, Integer, List, RError, Value, as_character

_FOLLOWS = "4.5.0"


def _facts() -> List:
    major, minor = _FOLLOWS.split(".", 1)
    described = call("get", "R.version.string")
    facts = {"platform": sys.platform, "major": major, "minor": minor, "language": "R"}
    return List.named({**facts, "version.string": described})


builtin("R.Version()", package="base", doc="The version of R that rlike follows.")(_facts)
for _name in ("R.version", "version"):
    constant(_name, package="base", doc="The version of R that rlike follows.")(_facts)


@builtin("numeric_version(x, strict = TRUE)", "package_version(x, strict = TRUE)", package="base")
def numeric_version(x: Value) -> List:
    """Version numbers, which compare part by part: "1.10" is later than "1.9"."""
    if isinstance(x, List) and x.inherits("numeric_version"):
        return x
    texts = as_character(x).tolist()
    for text in texts:
        if not re.fullmatch(r"\d{1,9}([.-]\d{1,9})*", text or ""):
            raise RError(f"invalid version specification ‘{text}’")
    parts = [Integer(list(map(int, re.split("[.-]", text)))) for text in texts]
    return List(parts).with_class("numeric_version")


@builtin("getRversion()", package="base")
def r_version() -> List:
    """The version of R that rlike follows."""
    return numeric_version(Character([_FOLLOWS]))


@builtin("packageVersion(pkg, lib.loc = NULL)")
def package_version(pkg: str) -> List:
    """The packages come with rlike, so each has the version of R that rlike follows."""
    if not current().catalogue.has_package(pkg):
        raise RError(f"there is no package called ‘{pkg}’")
    return r_version()


@builtin("as.character.numeric_version(x, ...)", "format.numeric_version(x, ...)", package="base")
def version_text(x: List) -> Character:
    """Version numbers as text."""
    return Character([".".join(as_character(parts).spelled()) for parts in x.data])


@builtin("print.numeric_version(x, ...)", package="base")
def print_version(x: List) -> Invisible:
    """Show version numbers."""
    call("print", call("sQuote", version_text(x)), quote=False)
    return Invisible(x)


@builtin("Ops.numeric_version(e1, e2)", package="base")
def compare_versions(e1: Value, e2: Value, context: Context) -> Value:
    """Compare version numbers."""
    operator = context.generic
    if operator not in ("<", ">", "==", "!=", "<=", ">="):
        raise RError(f'{operator} not defined for "numeric_version" objects')
    sides = [[parts.tolist() for parts in numeric_version(x).data] for x in (e1, e2)]
    order = sorted(sides[0] + sides[1])
    return call(operator, *(Integer(list(map(order.index, side))) for side in sides))


@builtin("sessionInfo(package = NULL)")
def session_info() -> None:
    """Show the version, the platform and the attached packages."""
    attached = [name.removeprefix("package:") for name in _places() if name.startswith("package:")]
    described = as_character(call("get", "R.version.string")).data[0]
    write_lines([described, f"Platform: {sys.platform}", "", "attached packages:"])
    call("print", Character(attached), quote=False)


@builtin("commandArgs(trailingOnly = FALSE)", package="base")
def command_arguments(trailing_only: bool) -> Character:
    """The command's arguments. rlike passes none to a script."""
    return Character([] if trailing_only else ["rlike"])


@builtin("gc(verbose = FALSE, reset = FALSE, full = TRUE)", package="base", ignore=["verbose"])
def collect_garbage() -> None:
    """Free the memory of objects that are no longer used."""
    import gc

    gc.collect()


def _places() -> dict[str, list[str]]:
    """The names in each place on the search path."""
    session = current()
    return {
        place: list(session.catalogue.packages.get(place.removeprefix("package:"), ()))
        if position
        else list(session.globals.vars)
        for position, place in enumerate(as_character(call("search")).tolist())
    }


@builtin('find(what, mode = "any", numeric = FALSE, simple.words = TRUE)')
def find(what: str) -> Character:
    """Where a name is defined: in the workspace, or in which attached packages."""
    return Character([place for place, names in _places().items() if what in names])


@builtin('apropos(what, where = FALSE, ignore.case = TRUE, dot_internals = FALSE, mode = "any")')
def apropos(what: str, ignore_case: bool) -> Value:
    """The names that match a pattern, in the workspace and the attached packages."""
    names = Character([name for names in _places().values() for name in names])
    return call("sort", call("grep", what, names, ignore_case=ignore_case, value=True))


@builtin("hasName(x, name)")
def has_name(x: Value, name: Value) -> Value:
    """Whether x has an element of each name."""
    return call("%in%", name, call("names", x))


@builtin("isa(x, what)", package="base")
def isa(x: Value, what: Character) -> Value:
    """Whether every class of x is among these."""
    return call("all", call("%in%", call("class", x), what))
