"""A file as a heading, and then prose and code in turn."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from rlike.console.report import is_markdown
from rlike.syntax import clean, is_incomplete
from rlike.values import RError, Source, Span

_HEADER = re.compile(
    r"\A\s*^---[ \t]*\n(?!\n)(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
_CHUNK_START = re.compile(r"([ \t>]*)(`{3,})[ \t]*\{(\w+)[ ,]*(.*)\}\s*")
_LABEL = re.compile(r"^[^=,]*(?:,|$)")
_PROSE_MARK = "#'"
_OPTION_MARK = "#|"


class Prose(NamedTuple):
    markdown: str


class Chunk(NamedTuple):
    code: str
    line: int
    """How many lines of the file come before it."""
    engine: str = "r"
    arguments: str = ""
    """Its options as R code, such as `echo = FALSE, fig.width = 2 * 3`."""
    commented: Mapping[str, object] = {}
    """Options from lines such as `#| echo: false`."""

    @property
    def placed_code(self) -> str:
        """Behind blank lines, so that an error names its line in the file."""
        return "\n" * self.line + self.code


class Document(NamedTuple):
    name: str
    header: Mapping[str, object]
    parts: list[Prose | Chunk]


def read_document(text: str, name: str) -> Document:
    if not is_markdown(name):
        return Document(name, {}, list(_script_parts(text)))
    found = _HEADER.match(text)
    if found is None:
        return Document(name, {}, list(_markdown_parts(text, name)))
    body = "\n" * found[0].count("\n") + text[found.end() :]
    return Document(name, _fields(found[1], "the header"), list(_markdown_parts(body, name)))


def _script_parts(text: str) -> Iterator[Prose | Chunk]:
    """Lines that start with #' are prose, unless they stand inside a command."""
    start = 0
    code: list[str] = []
    for is_prose, run in groupby(text.split("\n"), lambda line: line.startswith(_PROSE_MARK)):
        lines = list(run)
        if not is_prose or is_incomplete(clean("\n".join(code))):
            code += lines
            continue
        yield Chunk("\n".join(code), start)
        start, code = start + len(code), []
        yield Prose("\n".join(line[2:].removeprefix(" ") for line in lines))
        start += len(lines)
    yield Chunk("\n".join(code), start)


def _markdown_parts(text: str, name: str) -> Iterator[Prose | Chunk]:
    lines, start, position = text.split("\n"), 0, 0
    while position < len(lines):
        opening = _CHUNK_START.fullmatch(lines[position])
        if opening is None:
            position += 1
            continue
        margin, fence, engine, arguments = opening.groups()
        end = _end_of_chunk(lines, position, fence, Source(text, name))
        code = [line.removeprefix(margin) for line in lines[position + 1 : end]]
        yield Prose("\n".join(lines[start:position]))
        yield _chunk(code, position + 1, engine.lower(), _LABEL.sub("", arguments).strip(" ,"))
        start = position = end + 1
    yield Prose("\n".join(lines[start:]))


def _end_of_chunk(lines: list[str], opening: int, fence: str, source: Source) -> int:
    for position in range(opening + 1, len(lines)):
        line = lines[position].strip(" \t>")
        if line.startswith(fence) and not line.strip("`"):
            return position
        if line.startswith(fence) and _CHUNK_START.fullmatch(line):
            break
    offset = sum(len(line) + 1 for line in lines[:opening])
    span = Span(source, offset, offset + len(lines[opening]))
    raise RError("this chunk is never closed", hint=f"End it with a line of {fence}.", span=span)


def _chunk(lines: list[str], line: int, engine: str, arguments: str) -> Chunk:
    count = next((i for i, x in enumerate(lines) if not x.startswith(_OPTION_MARK)), len(lines))
    comments, code = "\n".join(x[2:] for x in lines[:count]), "\n".join(lines[count:])
    if not re.match(r"\s*[\w.-]+:", comments):  # they may be R's arguments too
        arguments = ",".join(filter(None, [arguments, comments.strip(" ,\n")]))
        return Chunk(code, line + count, engine, arguments)
    fields = _fields(comments, f"the chunk at line {line}")
    options = {name.replace("-", "."): value for name, value in fields.items()}
    return Chunk(code, line + count, engine, arguments, options)


def _fields(text: str, what: str) -> dict[str, object]:
    import yaml

    hint = 'Write each line as name: value, with quotes around text, as in title: "Part 1: Loans".'
    try:
        fields = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as problem:
        reason = getattr(problem, "problem", problem)
        raise RError(f"cannot read the YAML of {what}: {reason}", hint=hint) from None
    if not isinstance(fields, dict):
        raise RError(f"cannot read the YAML of {what}", hint=hint)
    return {str(name): value for name, value in fields.items()}
