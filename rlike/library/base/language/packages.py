"""Packages, attached data, and the search path."""

from __future__ import annotations

from rlike.runtime import Invisible, builtin, current, message, note
from rlike.runtime.hints.unknown_names import lacking
from rlike.runtime.packages import DEFAULT_PACKAGES, OWN_PACKAGE
from rlike.values import (
    Character,
    Environment,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    closest,
    warn,
)
from rlike.values.collation import collated
from rlike.values.deparse import deparse_line
from rlike.values.language import name_of

_LOADING = (
    "lib.loc = NULL, character.only = FALSE, logical.return = FALSE, warn.conflicts,"
    " quietly = FALSE, verbose"
)
_IMMATERIAL = ["help", "pos", "lib.loc", "warn.conflicts", "quietly", "verbose"]


def _package_name(package: Promise, character_only: bool) -> str:
    name = name_of(package.value() if character_only else package.expr)
    if name is None:
        raise RError("'package' must be of length 1")
    return name


def attach_package(name: str) -> bool:
    """Attach a package. One that rlike lacks gets a warning, for the script may never use it."""
    session = current()
    if session.catalogue.has_package(name):
        session.base.attach(name)
        return True
    near = closest(name, session.catalogue.packages)
    guess = f" (did you mean ‘{near}’?)" if near else ""
    warn(f"rlike does not provide the package ‘{name}’{guess}; going on without it")
    return False


@builtin(f"library(package, help, pos = 2, {_LOADING})", ignore=_IMMATERIAL)
def library(package: Promise, character_only: bool, logical_return: bool) -> Invisible | bool:
    """Make a package's functions available."""
    attached = attach_package(_package_name(package, character_only))
    return attached if logical_return else Invisible(Character(_attached_packages()))


@builtin(f"require(package, {_LOADING})", ignore=_IMMATERIAL)
def require(package: Promise, character_only: bool) -> Invisible:
    """Make a package's functions available, and say whether that worked."""
    return Invisible(attach_package(_package_name(package, character_only)))


@builtin("requireNamespace(package, ..., quietly = FALSE)", ignore=["quietly"])
def require_namespace(package: str) -> Invisible:
    """Whether rlike has a package."""
    return Invisible(current().catalogue.has_package(package))


@builtin("install.packages(pkgs, ...)", "update.packages(pkgs, ...)", package="utils")
def install_packages(pkgs: list[str] | None) -> None:
    """Does nothing: rlike's packages are built in."""
    absent = [name for name in pkgs or [] if not current().catalogue.has_package(name)]
    lack = f" It does not provide {', '.join(absent)}." if absent else ""
    note(f"Nothing was installed: rlike's packages are built in.{lack}")


@builtin("installed.packages(...)", package="utils")
def installed_packages() -> Character:
    """The packages that rlike provides."""
    catalogue = current().catalogue
    catalogue.load_plugins()
    names = Character(collated(catalogue.packages))
    return Character.from_array(names.data[:, None], names.tolist(), ["Package"])


@builtin("`::`(pkg, name)", "`:::`(pkg, name)")
def qualified(pkg: Promise, name: Promise) -> Value:
    """A function or data set from a package, attached or not."""
    package, wanted = _package_name(pkg, False), _package_name(name, False)
    catalogue = current().catalogue
    # R's default packages share functions out among themselves a little differently from ours.
    for home in DEFAULT_PACKAGES if package in DEFAULT_PACKAGES else ():
        if wanted in catalogue.packages[home]:
            return catalogue.packages[home][wanted]()
    found = catalogue.export(package, wanted)
    for companion in catalogue.companions.get(package, ()):  # as plm passes on sandwich's vcovHC
        found = found or catalogue.export(companion, wanted)
    if found is not None:
        return found
    if not catalogue.has_package(package):
        raise Unsupported(
            f"there is no package called ‘{package}’", hint="rlike does not provide it."
        )
    near = closest(wanted, catalogue.packages[package])
    raise RError(
        f"'{wanted}' is not an exported object from 'namespace:{package}'",
        hint=lacking(wanted) or near and f"Did you mean {package}::{near}?",
    )


def _attached_packages() -> list[str]:
    return [name for name in current().base.attached if name != OWN_PACKAGE]


def _attached_data() -> list[Environment]:
    return list(current().globals.chain())[1:-1]


@builtin("search()")
def search() -> Character:
    """Where R looks for a name, in order."""
    *packages, base = (f"package:{name}" for name in _attached_packages())
    return Character(
        [".GlobalEnv", *(env.name for env in _attached_data()), *packages, "Autoloads", base]
    )


@builtin("attach(what, pos = 2L, name, warn.conflicts = TRUE)", ignore=["pos"])
def attach(what: Promise, name: str | None, warn_conflicts: bool) -> Invisible:
    """Make the columns of a data frame usable by name. They are copies."""
    workspace, data = current().globals, what.value()
    if not isinstance(data, List | Environment):
        raise RError("'attach' only works for lists, data frames and environments")
    layer = Environment(workspace.parent, name or deparse_line(what.expr))
    layer.vars.update((Environment.from_list(data, None) if isinstance(data, List) else data).vars)
    masked = collated(column for column in layer.vars if column in workspace.vars)
    if masked and warn_conflicts:
        subject = "objects are" if len(masked) > 1 else "object is"
        message(f"The following {subject} masked _by_ .GlobalEnv:\n\n    {', '.join(masked)}\n\n")
    workspace.parent = layer
    return Invisible(layer)


@builtin(
    "detach(name, pos = 2L, unload = FALSE, character.only = FALSE, force = FALSE)",
    ignore=["unload", "force"],
)
def detach(name: Promise | None, pos: int, character_only: bool) -> None:
    """Undo `attach` or `library`."""
    session, path = current(), search().tolist()
    if name is None:
        label = path[pos - 1] if 1 < pos <= len(path) else ""
    else:
        written = name.value() if character_only else name.expr
        label = name_of(written) or deparse_line(written)
    package = label.removeprefix("package:")
    if label not in path[1:] or package in DEFAULT_PACKAGES:
        raise RError("invalid 'name' argument", hint=f"{label or 'Nothing'} is not attached.")
    if package != label:
        session.base.detach(package)
    for env in session.globals.chain():
        if env.parent is not None and env.parent.name == label:
            env.parent = env.parent.parent
            break
