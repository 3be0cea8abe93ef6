"""Help pages, made from the declarations of the library and the plugins."""

from __future__ import annotations

import re
from textwrap import indent, shorten

from rlike.display.text import single_quoted
from rlike.library.index import library_exports
from rlike.library.utils.help.arguments import argument_lines
from rlike.library.utils.help.examples import Example, Examples, description_of
from rlike.runtime import builtin, current, note, write, write_lines
from rlike.runtime.hints.unknown_names import lacking
from rlike.runtime.packages import DEFAULT_PACKAGES, OWN_PACKAGE, Export
from rlike.runtime.toplevel import evaluate_and_show
from rlike.syntax import parse
from rlike.values import Call, Environment, Promise, RError, Value, as_character, closest, option
from rlike.values.deparse import backquote, deparse_line
from rlike.values.language import is_call_to, name_of

_MOST_MATCHES = 40


@builtin("`?`(e1, e2)")
def question_mark(e1: Promise) -> None:
    """Show help: ?mean describes a function, and ??word searches every page for a word."""
    topic = e1.expr
    if isinstance(topic, Call) and is_call_to(topic, "?"):
        help_search(name_of(topic.args[0]) or "")
    else:
        _show_page(*_topic(topic))


@builtin("help(topic, package = NULL, ...)")
def help_(topic: Promise | None, package: Promise) -> None:
    """Show the help for a function or a table, or list a package with help(package = "stats")."""
    owner = _spelled(package) or None
    if topic is not None:
        _show_page(_spelled(topic), owner)
    elif owner:
        _list([export for export in all_exports() if export.package == owner], f"package {owner}")
    else:
        _show_page("help", None)


@builtin("help.search(pattern, ...)")
def help_search(pattern: str) -> None:
    """List the help pages that mention a word. ??word is short for this."""
    word = pattern.casefold()
    found = [e for e in all_exports() if word in f"{e.package}::{e.name} {e.doc}".casefold()]
    found = [export for export in found if not export.name.endswith(".default")]
    found.sort(key=lambda export: (word not in export.name.casefold(), len(export.name)))
    _list(found[:_MOST_MATCHES], single_quoted(pattern))
    if len(found) > _MOST_MATCHES:
        write(f"... and {len(found) - _MOST_MATCHES} more. Try a longer word.\n")


@builtin("example(topic, package = NULL, ...)")
def example(topic: Promise, package: Promise) -> None:
    """Run a function's example. Your own variables are left as they are."""
    name = _spelled(topic)
    pages = _pages(name, _spelled(package) or None)
    found = Examples(all_exports()).of(pages[0]) if pages else None
    if found is None:
        hint = f"?{name} shows how to call it." if pages else _suggestion(name)
        raise RError(f"there is no example for {single_quoted(name)}", hint=hint)
    _run(found, pages[0].package)


def _run(example: Example, package: str) -> None:
    """Echo and run it with its packages attached, and then put the search path back."""
    base = current().base
    scope, before = Environment(base), list(base.attached)
    try:
        for needed in filter(None, (example.package, package)):
            base.attach(needed)
        for name in sorted(example.calls):
            if not base.holds(name) and (owners := base.catalogue.owners(name)):
                base.attach(owners[0])
        for expr, span in parse(example.code):
            comment = re.match(r"( +#.*)?", example.code[span.end :])
            shown = span.text + (comment[0] if comment else "")
            write("> " + shown.replace("\n", "\n+ ") + "\n")
            evaluate_and_show(expr, scope)
    finally:
        for added in set(base.attached) - set(before):
            base.detach(added)


def _spelled(argument: Promise) -> str:
    """A topic is a bare name or a string, or else code that gives one."""
    if is_call_to(argument.expr, "::"):
        return _topic(argument.expr)[0]
    return name_of(argument.expr) or "".join(map(str, as_character(argument.value()).tolist()))


def _topic(expr: Value) -> tuple[str, str | None]:
    """The name and package in `?lm`, `?stats::lm` or `?lm()`."""
    while isinstance(expr, Call) and not is_call_to(expr, "::", ":::"):
        expr = expr.function
    if isinstance(expr, Call):
        return name_of(expr.args[-1]) or "", name_of(expr.args[0])
    return name_of(expr) or deparse_line(expr), None


def all_exports() -> list[Export]:
    catalogue = current().catalogue
    catalogue.load_plugins()
    return [export for _, export in library_exports().values()] + catalogue.from_plugins


def _pages(name: str, package: str | None) -> list[Export]:
    """The exports of this name, starting with the one that masks the others."""
    order = [*current().base.attached, *current().catalogue.owners(name)]
    found = [e for e in all_exports() if e.name == name and package in (None, e.package)]
    return sorted(found, key=lambda export: [*order, export.package].index(export.package))


def _show_page(name: str, package: str | None) -> None:
    pages = _pages(name, package)
    if pages:
        write("\n".join(map(_page, pages)))
    elif package is None and current().catalogue.has_package(name):
        _list([export for export in all_exports() if export.package == name], f"package {name}")
    else:
        write(
            f"No documentation for {single_quoted(name)} in specified packages and libraries:\n"
            f"you could try {single_quoted('??' + name)}\n"
        )
        if suggestion := _suggestion(name):
            note(suggestion)


def _suggestion(name: str) -> str | None:
    near = closest(name, (export.name for export in all_exports()))
    return lacking(name) or (near and f"Did you mean ?{near}")


def _page(export: Export) -> str:
    sections = [f"{export.name} {{{export.package}}}", description_of(export)]
    if export.usage:
        library = "" if _is_always_attached(export) else f"library({export.package})\n"
        sections.append("Usage:\n" + indent(library + _fill(export.usage, "    "), "  "))
    if arguments := argument_lines(export) if export.usage else None:
        sections.append("Arguments:\n" + indent("\n".join(arguments), "  "))
    if methods := _methods(export):
        sections.append("Methods, each with its own page:\n  " + _fill(", ".join(methods), "  "))
    if found := Examples(all_exports()).of(export):
        command = f"example({backquote(export.name)})"
        sections.append(f"Example, which {command} runs:\n" + indent(found.code, "  "))
    return "\n\n".join(filter(None, sections)) + "\n"


def _is_always_attached(export: Export) -> bool:
    return export.package in (*DEFAULT_PACKAGES, OWN_PACKAGE)


def _methods(export: Export) -> list[str]:
    if not (export.usage and getattr(export.load(), "generic", False)):
        return []
    names = {other.name for other in all_exports() if other.name.startswith(f"{export.name}.")}
    return sorted(names - {f"{export.name}.default"})


def _fill(text: str, hanging: str) -> str:
    """Break only after commas, so that an argument stays with its default."""
    first, *others = text.split(", ")
    lines = [first]
    for piece in others:
        if len(lines[-1]) + len(piece) + 5 > option("width", 80):
            lines[-1:] = [lines[-1] + ",", hanging + piece]
        else:
            lines[-1] += f", {piece}"
    return "\n".join(lines)


def _list(exports: list[Export], subject: str) -> None:
    if not exports:
        write(f"No help pages match {subject}.\n")
        return
    labels = [f"{export.package}::{export.name}" for export in exports]
    widest = max(map(len, labels))
    room = max(option("width", 80) - widest - 2, 20)
    summaries = [shorten(description_of(export), room, placeholder="...") for export in exports]
    write_lines([f"{a:{widest}}  {b}".rstrip() for a, b in zip(labels, summaries, strict=True)])
