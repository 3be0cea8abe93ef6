"""Values that `I` protects."""

from __future__ import annotations

from rlike.display import align
from rlike.library.base.output.formatting import Format, shortened, without_class
from rlike.runtime import Context, Dots, Invisible, builtin, call
from rlike.values import NULL, Character, List, Value, Vector


@builtin("I(x)")
def as_is(x: Value) -> Value:
    """Protect a value: a formula calculates it as written, and a data frame keeps it whole."""
    return x if x.inherits("AsIs") or x is NULL else x.with_class("AsIs", *x.classes)


@builtin("`[.AsIs`(...)")
def subset_as_is(context: Context) -> Value:
    """Take elements, which stay protected."""
    return as_is(context.next_method())


@builtin("print.AsIs(x, ...)")
def print_as_is(x: Value, dots: Dots) -> Invisible:
    """Show a value that `I` protects."""
    call("print", without_class(x, "AsIs"), dots)
    return Invisible(x)


@builtin("format.AsIs(x, width = 12, ...)")
def format_as_is(x: Vector, width: int, dots: Dots) -> Value:
    """Format a protected column. Each element of a list is cut short to `width`."""
    plain = without_class(x, "AsIs")
    if not isinstance(plain, List):
        return call("format", plain, dots)
    texts = ["" if item is NULL else shortened(Format().joined(item), width) for item in plain.data]
    return Character(align(texts, "right"), x.keeping("dim", "dimnames"))
