"""A report as one self-contained page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from io import BytesIO
from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from rlike.console.report.knitting import Passage, Picture, Report
from rlike.console.report.prose import data_address, line_html, prose_html, table_html
from rlike.values import RError

_DPI = 150
_CSS_DPI = 96
_WIDEST = 624
"""The 6.5 inches between the margins of a Word page, in pixels."""


class _Block(NamedTuple):
    kind: str
    content: str
    caption: str = ""
    width: int = 0


def render_page(report: Report, source: Path) -> str:
    templates = Environment(
        loader=PackageLoader("rlike.console", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    heading = {field: line_html(text) for field, text in report.heading.items()}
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
            yield _Block(kind, prose_html("".join(texts), folder))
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
    return _Block("picture", data_address("image/png", image.getvalue()), picture.caption, width)


def _table(markdown: str) -> _Block:
    caption, _, rows = markdown.strip().rpartition("\n\n")
    return _Block("table", table_html(rows), caption.removeprefix("Table: "))
