"""Finding the example for a help page. One example serves every function that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from inspect import cleandoc
from typing import NamedTuple

from rlike.runtime.packages import Export

_HEADING = "\nExample:\n"
"""In a docstring, what follows this line is R code."""
_GROUP_GENERICS = {"Math", "Ops", "Summary"}


class Example(NamedTuple):
    code: str
    topics: Sequence[str]
    """The names that it is chiefly for."""
    package: str | None = None
    """Whose docstring it is in, if it is in one."""

    @property
    def calls(self) -> frozenset[str]:
        return _called_in(self.code)


def description_of(export: Export) -> str:
    return cleandoc(export.doc).partition(_HEADING)[0].strip()


def broader_names(name: str) -> Iterator[str]:
    """The name, and then the getter or generic that it may belong to: `a.b<-`, `a.b`, `a`."""
    while name:
        yield name
        name = name.removesuffix("<-") if name.endswith("<-") else name.rpartition(".")[0]


class Examples:
    def __init__(self, exports: Sequence[Export]) -> None:
        self._own = {(e.package, e.name): x for e in exports if (x := _in_docstring(e))}
        self._all = [*shared_examples(), *self._own.values()]
        self._names = {export.name for export in exports} | _GROUP_GENERICS

    def of(self, export: Export) -> Example | None:
        if own := self._own.get((export.package, export.name)):
            return own
        if export.usage is None:
            return self._chiefly_for(export.name) or Example(f"str({export.name})", [export.name])
        names = (name for name in broader_names(export.name) if name in self._names)
        return next(filter(None, (self._showing(name, export) for name in names)), None)

    def _showing(self, name: str, export: Export) -> Example | None:
        """For a method such as `predict.lda`, `name` is its generic, and lda's own is the best."""
        of_class = self._own.get((export.package, export.name.removeprefix(f"{name}.")))
        if of_class is not None and name in of_class.calls:
            return of_class
        near = [x for x in self._all if x.package in (None, export.package)]
        if chief := self._chiefly_for(name, near):
            return chief
        callers = [x for x in near if name in x.calls] or [x for x in self._all if name in x.calls]
        return min(callers, key=lambda example: len(example.code), default=self._chiefly_for(name))

    def _chiefly_for(self, name: str, among: Sequence[Example] = ()) -> Example | None:
        return next((example for example in among or self._all if name in example.topics), None)


@cache
def _called_in(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"[\w.]+(?=\()|%[^%\s]+%", re.sub(r"  # .*", "", code)))


def _in_docstring(export: Export) -> Example | None:
    code = cleandoc("\n" + cleandoc(export.doc).partition(_HEADING)[2])
    return Example(code, [export.name], export.package) if code else None


@cache
def shared_examples() -> list[Example]:
    return [Example(code.strip(), names) for names, code in sections("examples.R")[1:]]


def sections(file: str) -> list[tuple[list[str], str]]:
    """A data file's parts, each with the names in its `## name name` heading, if it has one."""
    text = files(__package__).joinpath(file).read_text(encoding="utf-8")
    parts = ["", *re.split(r"(?m)^##(.*)\n", text)]
    return [(names.split(), body) for names, body in zip(parts[::2], parts[1::2], strict=True)]
