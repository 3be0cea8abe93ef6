"""A report as one self-contained page."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from datetime import datetime
from io import BytesIO
from itertools import groupby
from mimetypes import guess_type
from pathlib import Path
from textwrap import indent
from typing import NamedTuple
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from rlike.console.report.knitting import Passage, Picture, Report
from rlike.values import RError

_DPI = 150
_CSS_DPI = 96
_WIDEST = 624
"""The 6.5 inches between the margins of a Word page, in pixels."""
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"^\\(?:newpage|pagebreak)\s*$", re.MULTILINE)
_HEADING_ATTRIBUTES = re.compile(r"^(#+ .*?)\s*\{[-.#][^{}\n]*\}[ \t]*$", re.MULTILINE)


class _Block(NamedTuple):
    kind: str
    content: str
    caption: str = ""
    width: int = 0


def render_page(report: Report, source: Path) -> str:
    templates = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0], "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    heading = {field: _inline(text) for field, text in report.heading.items()}
    now = datetime.now().astimezone()
    return templates.get_template("page.html").render(
        heading={"title": source.name, **heading},
        source=source.name,
        when=now,
        failed=report.failed,
        blocks=list(_blocks(report.blocks, source.parent)),
    )


def _blocks(blocks: Sequence[Passage | Picture], folder: Path) -> Iterator[_Block]:
    """Neighbours of one kind are joined, since output arrives in pieces."""
    for kind, run in groupby(blocks, lambda b: b.kind if isinstance(b, Passage) else "picture"):
        group = list(run)
        texts = [block.text for block in group if isinstance(block, Passage)]
        if kind == "picture":
            yield from (_picture(block) for block in group if isinstance(block, Picture))
        elif kind == "table":
            yield from map(_table, texts)
        elif kind == "prose":
            yield _Block(kind, _prose("".join(texts), folder))
        elif text := ("\n" * (kind == "error")).join(texts).lstrip("\n").rstrip():
            margin = group[0].margin if isinstance(group[0], Passage) else ""
            yield _Block(kind, indent(text, margin and f"{margin} ", lambda line: True))


def _picture(picture: Picture) -> _Block:
    from rlike.graphics.sheet import render

    image = BytesIO()
    try:
        render(picture.page, image, "png", dpi=_DPI)
    except RError as error:
        return _Block("error", f"Error: {error.message}")
    width = min(round(picture.page.get_figwidth() * _CSS_DPI), _WIDEST)
    return _Block("picture", _data_address("image/png", image.getvalue()), picture.caption, width)


def _data_address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def _table(markdown: str) -> _Block:
    """Only the table's own bars are markup, so a cell such as `a*b*c` stays as it is."""
    caption, _, rows = markdown.strip().rpartition("\n\n")
    html = MarkdownIt("zero").enable(["table", "entity"]).render(rows)
    return _Block("table", Markup(html), caption.removeprefix("Table: "))


def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _inline(markdown: str) -> Markup:
    return Markup(_markdown().disable("image").renderInline(markdown))


def _prose(markdown: str, folder: Path) -> Markup:
    markdown = _HEADING_ATTRIBUTES.sub(r"\1", _PAGE_BREAK.sub("", markdown))
    parser = _markdown()
    tokens = parser.parse(_LINE_BREAK.sub("  \n", markdown))
    for token in tokens:
        for child in token.children or ():
            if child.type == "image":
                _embed(child, folder)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _embed(image: Token, folder: Path) -> None:
    """Put a picture from a file into the page. One that is missing, or on the web, is named."""
    address = unquote(str(image.attrs["src"]))
    if address.startswith("data:"):
        return
    try:
        media_type = guess_type(address)[0] or ""
        if not media_type.startswith("image/"):
            raise ValueError(address)
        image.attrs["src"] = _data_address(media_type, (folder / address).read_bytes())
    except (OSError, ValueError):
        image.type, image.content = "text", f"[picture not included: {address}]"
