"""`print` and `cat`."""

from __future__ import annotations

from rlike.display import Style, format_number, print_value
from rlike.runtime import Dots, Invisible, builtin, write
from rlike.runtime.toplevel import show
from rlike.values import Double, Value, as_character


@builtin("print(x, digits = NULL, quote = TRUE, ...)", generic=True)
def print_(x: Value, digits: int | None, quote: bool) -> Invisible:
    """Show a value."""
    print_value(x, write, Style(digits, quote), show)
    return Invisible(x)


@builtin('cat(..., sep = " ")')
def cat(dots: Dots, sep: str) -> None:
    """Write values as plain text."""
    write(sep.join(
        text for x in dots.values
        for text in (map(format_number, x.tolist()) if isinstance(x, Double) else [t or "NA" if t != "" else t for t in as_character(x).tolist()])
    ))
