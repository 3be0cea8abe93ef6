"""Output that is Markdown. It is ordinary text to every front end but the report."""

from __future__ import annotations

from urllib.parse import quote

from rlike.library.files.access import user_path
from rlike.runtime import Invisible, builtin, current, write
from rlike.runtime.events import Text
from rlike.values import Character, RError


class MarkdownText(Text):
    """To be drawn as prose."""


class TableText(Text):
    """To be drawn as a table, whose cells are plain text."""


def write_markup(markup: Text) -> None:
    if current().sinks:
        write(markup.text)
    else:
        current().emit(markup)


@builtin("include_graphics(path, auto_pdf, dpi = NULL)", ignore=["auto_pdf", "dpi"])
def include_graphics(path: list[str]) -> Character:
    """Put the pictures in these files into a report.

    Example:
        png("cars.png"); plot(mtcars$wt); invisible(dev.off())
        include_graphics("cars.png")
    """
    if absent := [name for name in path if not user_path(name).is_file()]:
        raise RError(f'Cannot find the file(s): "{absent[0]}"')
    return Character(path).with_class("knit_image_paths", "knit_asis")


@builtin("print.knit_image_paths(x, ...)")
def print_image_paths(x: Character) -> Invisible:
    """Show the pictures as Markdown."""
    addresses = (quote(user_path(name).absolute().as_posix()) for name in x.spelled())
    write_markup(MarkdownText("".join(f"\n![]({address})\n" for address in addresses)))
    return Invisible(x)
