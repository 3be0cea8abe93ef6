"""Markdown as HTML. Any HTML in it stays text."""

from __future__ import annotations

import re
from base64 import b64encode
from contextlib import suppress
from html import escape, unescape
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"^\\(?:newpage|pagebreak)\s*$", re.MULTILINE)
_ATTRIBUTES = re.compile(r"^(#+ .*?|!\[.*\))[ \t]*\{(?:[-.#]|width)[^{}\n]*\}[ \t]*$", re.MULTILINE)


def prose_html(markdown: str, folder: Path) -> Markup:
    """Pictures are found from this folder."""
    markdown = _ATTRIBUTES.sub(r"\1", _PAGE_BREAK.sub("", _LINE_BREAK.sub("  \n", markdown)))
    parser = _parser()
    tokens = parser.parse(markdown)
    for token in tokens:
        for child in token.children or ():
            if child.type == "image":
                _embed(child, folder)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def line_html(markdown: str) -> Markup:
    return Markup(_parser().disable("image").renderInline(markdown))


def table_html(markdown: str) -> Markup:
    """Only the table's own bars are markup, so a cell such as `a*b*c` stays as it is."""
    return Markup(MarkdownIt("zero").enable(["table", "entity"]).render(markdown))


def data_address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # Without spaces or digits beside the signs, "$5 or $10" is money and not an equation.
    return parser.use(footnote_plugin).use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=_equation,
    )


def _equation(latex: str, style: dict[str, bool]) -> str:
    """As MathML, which browsers draw themselves, or else as it was written."""
    with suppress(Exception):  # the converter's many errors share no narrower base
        math = convert_to_element(latex, display="block" if style["display_mode"] else "inline")
        for element in math.iter():
            element.text = element.text and unescape(element.text)
            element.attrib.pop("href", None)
        return tostring(math, encoding="unicode")
    return escape(f"${latex}$")


def _embed(image: Token, folder: Path) -> None:
    """Put a picture from a file into the page. One that is missing, or on the web, is named."""
    address = unquote(str(image.attrs["src"]))
    media_type = guess_type(address)[0] or ""
    if address.startswith("data:"):
        return
    if media_type.startswith("image/"):
        with suppress(OSError, ValueError):
            image.attrs["src"] = data_address(media_type, (folder / address).read_bytes())
            return
    image.type, image.content = "text", f"[picture not included: {address}]"
