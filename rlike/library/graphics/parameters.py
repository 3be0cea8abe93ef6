"""`par` and `layout`: settings that last until the device is closed."""

from __future__ import annotations

import numpy as np

from rlike.graphics import Look, current_panel, new_panel
from rlike.graphics.devices import Layout, device
from rlike.graphics.look import default_parameters
from rlike.graphics.panels import axis_limits
from rlike.library.graphics.coordinates import matrix_of, numbers
from rlike.runtime import Dots, Invisible, builtin, call
from rlike.values import (
    NULL,
    Character,
    Double,
    Integer,
    List,
    RError,
    Unsupported,
    Value,
    as_integer,
    box,
    warn,
)

_READ_ONLY = ("cin", "cra", "csi", "cxy", "din", "page")
_MOST_PANELS = 400


@builtin("par(..., no.readonly = FALSE)")
def par(dots: Dots, no_readonly: bool) -> Value | Invisible:
    """Set or read graphical parameters. `par(mfrow = c(2, 2))` puts four plots on a page.

    Margins fit their labels by themselves, so `mar` and `oma` are kept but change nothing.
    """
    if not dots.values:
        names = [name for name in default_parameters() if not (no_readonly and name in _READ_ONLY)]
        return List.of(map(_read, names), names)
    asked: list[str] = []
    settings: dict[str, Value] = {}
    for name, value in dots.items():
        if isinstance(value, List):
            settings.update(value.items())
        elif name:
            settings[name] = value
        elif isinstance(value, Character):
            asked += value.tolist()
    if len(asked) == 1 and not settings:
        return _read(asked[0])
    before = {name: _read(name) for name in [*asked, *settings]}
    for name, value in settings.items():
        _write(name, value)
    return Invisible(List.named(before)) if settings else List.named(before)


def _read(name: str) -> Value:
    target = device()
    if name in ("mfrow", "mfcol"):
        return Integer(target.layout.cells.shape)
    if name == "new":
        return box(target.overlay_next)
    if name == "usr" and target.panel is not None:
        axes = current_panel()
        return Double(axes.transScale.transform(axes.viewLim.get_points()).T.ravel())
    if name == "din":
        return Double(target.size)
    return target.parameters.get(name) or default_parameters().get(name, NULL)


def _write(name: str, value: Value) -> None:
    target = device()
    if name not in default_parameters():
        warn(f'"{name}" is not a graphical parameter')
    elif name in _READ_ONLY:
        warn(f'graphical parameter "{name}" cannot be set')
    elif len(value) != len(default_parameters()[name]) and name != "mfg":
        raise RError(f'graphical parameter "{name}" has the wrong length')
    elif name in ("mfrow", "mfcol"):
        rows, columns = as_integer(value).data.tolist()
        if min(rows, columns) < 1 or rows * columns > _MOST_PANELS:
            raise RError(f'invalid value specified for graphical parameter "{name}"')
        target.arrange(Layout.grid(rows, columns, by_row=name == "mfrow"))
    elif name == "new":
        target.overlay_next = bool(numbers(value)[0])
    elif name == "usr":
        target.next_window = numbers(value)
    elif name in ("fig", "mfg") and not np.array_equal(numbers(value), numbers(_read(name))):
        hint = "Arrange plots with par(mfrow = ...) or layout()."
        raise Unsupported(f"rlike does not support par({name} = ...)", hint=hint)
    else:
        target.parameters[name] = value


@builtin("layout(mat, widths = NULL, heights = NULL, respect = FALSE)", ignore=["respect"])
def layout(mat: Value, widths: list[float] | None, heights: list[float] | None) -> Invisible:
    """Divide the page as a matrix says: each cell holds the number of the plot that covers it."""
    cells = np.nan_to_num(matrix_of(mat).array).astype(int)
    count = int(cells.max(initial=0))
    if not count or not np.isin(np.arange(1, count + 1), cells).all():
        raise RError(
            "layout matrix must contain at least one reference\n"
            f"to each of the values {{1 ... {count}}}"
        )
    rows, columns = cells.shape
    widths, heights = [*(widths or []), *[1.0] * columns], [*(heights or []), *[1.0] * rows]
    device().arrange(Layout(cells, widths[:columns], heights[:rows]))
    return Invisible(count)


@builtin("layout.show(n = 1)")
def layout_show(n: int) -> None:
    """Draw the outlines of the next panels, numbered."""
    if n > _MOST_PANELS:
        raise RError("too many figures")
    for number in range(1, n + 1):
        new_panel(None, [0, 1], [0, 1], axes=False, frame_plot=True)
        call("text", 0.5, 0.5, number)


@builtin("plot.new()", "frame()")
def plot_new() -> None:
    """Start an empty plot."""
    new_panel(None, [0, 1], [0, 1], axes=False)


@builtin("plot.window(xlim, ylim, ...)")
def plot_window(xlim: Value, ylim: Value, dots: Dots) -> None:
    """Set the coordinates of an empty plot."""
    look = Look.of(dots).but(xlim=xlim, ylim=ylim)
    axes = current_panel()
    axes.set(**{f"{direction}scale": "log" for direction in look.text("log")})
    ends = axis_limits(look, "x", None), axis_limits(look, "y", None)
    if axes.has_data():
        device().next_window = np.ravel(np.array(ends))
    else:
        axes.set(xlim=ends[0], ylim=ends[1])
