"""What stands in for lattice, with which caret draws: its generics, and printing a plot.

In R such a plot is an object, drawn when it is printed. Here it is drawn at once with base
graphics, and printing it draws it again only if it is no longer on show.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from rlike.plugin.api import (
    Character,
    Dots,
    Invisible,
    List,
    RError,
    Unsupported,
    Value,
    builtin,
    call,
    current,
    current_panel,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "lattice"


class _LastDrawn:
    plot: List | None = None
    panel: Axes | None = None


def trellis(generic: str, x: Value, dots: Dots, **settings: object) -> Invisible:
    """The result of a method that has just drawn `generic(x, ...)`."""
    given = [("x", x), *settings.items(), *dots.items()]
    arguments = List.of([value for _, value in given], [name or "" for name, _ in given])
    plot = List.named({"generic": generic, "arguments": arguments}).with_class("trellis")
    last = current().state(_LastDrawn)
    last.plot, last.panel = plot, current_panel()
    return Invisible(plot)


@builtin("print.trellis(x, ...)", "plot.trellis(x, ...)")
def print_trellis(x: List) -> Invisible:
    """Draw one of caret's plots again."""
    if not _is_on_show(x):
        call("do.call", x.field("generic", Character), x.field("arguments", List))
    return Invisible(x)


def _is_on_show(plot: List) -> bool:
    last = current().state(_LastDrawn)
    with suppress(RError), current().conditions.unobserved():  # there may be no panel
        return last.plot is plot and last.panel is current_panel()
    return False


def _declare(name: str, draws: str, instead: str) -> None:
    doc = f"Draw {draws}. For data, use `{instead}`."

    @builtin(f"{name}(x, data, ...)", generic=True, doc=doc, ignore=["x", "data"])
    def refuse() -> None:
        raise Unsupported(f"rlike's {name}() draws only {draws}.", hint=f"Use {instead}().")


_declare("xyplot", "the result of lift()", "plot")
_declare("bwplot", "the result of resamples()", "boxplot")
_declare("dotplot", "the result of resamples()", "dotchart")
