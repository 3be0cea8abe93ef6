"""The part of a help page that says what each argument means, from one shared glossary."""

from __future__ import annotations

import re
from functools import cache
from textwrap import wrap

from rlike.library.utils.help.examples import description_of, sections
from rlike.runtime.builtins import Builtin
from rlike.runtime.packages import Export
from rlike.values import option

_EVERY_FUNCTION = ""


def argument_lines(export: Export) -> list[str]:
    function = export.load()
    if not isinstance(function, Builtin):
        return []
    meanings, refused = _meanings(export, function), _refused(function)
    labels: dict[str, list[str]] = {}
    for name, meaning in meanings.items():
        if name not in refused:
            labels.setdefault(meaning, []).append(name)
    rows = [(", ".join(names), meaning) for meaning, names in labels.items()]
    room = max((len(label) for label, _ in rows), default=0) + 2
    lines = [line for label, meaning in rows for line in _wrapped(f"{label:{room}}", meaning)]
    return lines + (_wrapped("Not in rlike: ", ", ".join(refused)) if refused else [])


def _wrapped(label: str, text: str) -> list[str]:
    width = option("width", 80) - 2
    return wrap(text, width, initial_indent=label, subsequent_indent=" " * len(label))


def _meanings(export: Export, function: Builtin) -> dict[str, str]:
    """Those of the glossary, leaving out the arguments that the description explains."""
    known = glossary()[_EVERY_FUNCTION] | glossary().get(export.name, {})
    passed_on = glossary().get(export.name, {}) if function.generic else {}
    explained = re.findall(r"(?m)(?:^|\. )([\w.]+): ", description_of(export))
    names = dict.fromkeys([*function.signature.names, *passed_on])
    return {name: known[name] for name in names if name in known and name not in explained}


def _refused(function: Builtin) -> list[str]:
    if function.implementation is None or function.generic:
        return []
    return [function.signature.names[index] for index in function.binder.refused]


@cache
def glossary() -> dict[str, dict[str, str]]:
    """For each function, the meanings of its arguments."""
    entries: dict[str, dict[str, str]] = {}
    for functions, body in sections("arguments.txt"):
        found = re.findall(r"(?m)^([^#:\n]+): (.*)", body)
        meanings = {name: meaning for names, meaning in found for name in names.split()}
        for function in functions or [_EVERY_FUNCTION]:
            entries.setdefault(function, {}).update(meanings)
    return entries
