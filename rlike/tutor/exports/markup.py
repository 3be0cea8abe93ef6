"""HTML through templates that escape everything, and XML through a tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from textwrap import dedent
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(template: str, **values: object) -> str:
    return _legal(_environment().get_template(template).render(values).strip())


def prose_html(text: str) -> str:
    return render("fragment.html", text=text, output="", images=[])


def question_html(prompt: str, output: str, images: list[str]) -> str:
    """`images` are the addresses of its plots."""
    return render("fragment.html", text=prompt, output=output.rstrip(), images=images)


def add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Add nested elements, such as "name/text". The last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib = {name: _legal(value) for name, value in attributes.items()}
    parent.text = text and _legal(text)
    return parent


def xml_bytes(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rlike.tutor.exports", "html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["blocks"] = _blocks
    return environment


def _blocks(text: str) -> Iterator[tuple[str, list[str]]]:
    """A bank's text as paragraphs, list items and indented code."""
    for kind, group in groupby(text.split("\n"), _kind_of_line):
        if kind == "code":
            yield kind, [dedent("\n".join(group))]
        elif kind:
            yield kind, [line.removeprefix("- ") for line in group]


def _kind_of_line(line: str) -> str | None:
    if not line.strip():
        return None
    return "code" if line.startswith(" ") else "list" if line.startswith("- ") else "paragraph"


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
