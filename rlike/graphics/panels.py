"""A panel: the axes of one plot, with its limits, ticks and titles."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rlike.graphics.devices import device
from rlike.graphics.look import Look
from rlike.runtime import Dots
from rlike.values import Array, RError, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Direction = Literal["x", "y"]
DIRECTIONS: tuple[Direction, Direction] = ("x", "y")

LETTER_WIDTH = 0.58
"""Of an average letter, as a share of the font size."""
TOP_MARGIN = "top margin"
_FRAME = "#444444"
_PADDING = 0.04
_SIDES_OF_BOX = {"o": "bltr", "l": "bl", "7": "tr", "c": "blt", "[": "blt", "u": "blr", "]": "btr"}


def new_panel(
    parameters: Look | Dots | None = None,
    x: Array | Sequence[float] | None = None,
    y: Array | Sequence[float] | None = None,
    **defaults: object,
) -> Axes:
    """Claim the next panel of the current page, and apply `main`, `xlab`, `xlim`, `log` and so on.

    The user's parameters win over `defaults`. The limits cover `x` and `y`, or if those are left
    out, whatever is drawn with matplotlib before the next R call adds to the panel.
    """
    look = parameters if isinstance(parameters, Look) else Look.of(parameters)
    look = look.otherwise(**defaults)
    if set(look.text("log")) - {"x", "y"}:
        raise RError(f'invalid "log={look.text("log")}" specification')
    limits = [axis_limits(look, "x", x), axis_limits(look, "y", y)]
    axes = device().next_panel()
    prepare_panel(axes, look, limits)
    add_titles(axes, look if look.flag("ann") else Look())
    return axes


def current_panel() -> Axes:
    """The panel that `lines`, `text` and `legend` add to. Its limits no longer move."""
    axes, window = device().panel, device().next_window
    if axes is None:
        raise RError("plot.new has not been called yet", hint="Draw a plot first, then add to it.")
    if window is not None:
        axes = device().focus(overlay(axes))
        axes.set(xscale="linear", yscale="linear", xlim=window[:2], ylim=window[2:])
        axes.set(xticks=[], yticks=[])
    if axes.get_autoscalex_on() or axes.get_autoscaley_on():
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    return axes


def overlay(axes: Axes) -> Axes:
    """Bare axes laid over a panel, with the same coordinates."""
    copy = axes.inset_axes((0, 0, 1, 1), xscale=axes.get_xscale(), yscale=axes.get_yscale())
    copy.set_facecolor("none")
    copy.set(xticks=[], yticks=[], xlim=axes.get_xlim(), ylim=axes.get_ylim())
    copy.minorticks_off()
    draw_box(copy, "n")
    return copy


def axis_of(axes: Axes, direction: Direction) -> Axis:
    return axes.xaxis if direction == "x" else axes.yaxis


def axis_limits(
    look: Look, direction: Direction, values: Array | Sequence[float] | None
) -> tuple[float, float] | None:
    """The range of the values, or the user's limits, with R's 4% to spare at each end."""
    name, logarithmic = f"{direction}lim", direction in look.text("log")
    ends = look.limits(name)
    if ends is None and values is not None:
        ends = _range(np.asarray(values, float), direction, logarithmic)
    if ends is None:
        return None
    if logarithmic and min(ends) <= 0:
        raise RError("Logarithmic axis must have positive limits")
    low, high = np.log10(ends) if logarithmic else ends
    if abs(high - low) <= 1e-13 * abs(low):
        spread = 0.4 * abs(low) or 1.0
        low, high = low - spread, high + spread
    spare = (high - low) * _PADDING * (look.text(f"{direction}axs") != "i")
    low, high = low - spare, high + spare
    return (10**low, 10**high) if logarithmic else (low, high)


def _range(values: Array, direction: Direction, logarithmic: bool) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    if logarithmic and (lost := int((values <= 0).sum())):
        warn(f"{lost} {direction} value{'s' * (lost > 1)} <= 0 omitted from logarithmic plot")
        values = values[values > 0]
    if not len(values):
        raise RError(
            f"need finite '{direction}lim' values",
            hint=f"There are no numbers for the {direction} axis. Is the column text, or all NA?",
        )
    return float(values.min()), float(values.max())


def prepare_panel(axes: Axes, look: Look, limits: Sequence[tuple[float, float] | None]) -> None:
    shown = look.flag("axes")
    for direction, ends in zip(DIRECTIONS, limits, strict=True):
        if direction in look.text("log"):
            axes.set(**{f"{direction}scale": "log"})
        if ends is not None:
            axes.set(**{f"{direction}lim": ends})
        style_ticks(axes, direction, look)
        number_ticks(axis_of(axes, direction))
        if not shown or look.text(f"{direction}axt") == "n":
            axis_of(axes, direction).set_ticks([])
    framed = look.flag("frame.plot", look.flag("frame", shown))
    draw_box(axes, look.text("bty") if framed else "n")
    for direction, side in (("x", "bottom"), ("y", "left")):
        if shown and look.text(f"{direction}axt") != "n":
            axes.spines[side].set_visible(True)
    if look.number("asp") > 0:
        axes.set_aspect(look.number("asp"), adjustable="box")
    elif look.text("pty") == "s":
        axes.set_box_aspect(1)


def draw_box(axes: Axes, shape: str) -> None:
    for side, spine in axes.spines.items():
        spine.set(visible=side[0] in _SIDES_OF_BOX.get(shape.lower(), ""), color=_FRAME, zorder=4)


def style_ticks(axes: Axes, direction: Direction, look: Look) -> None:
    axes.tick_params(
        direction,
        color=_FRAME,
        labelsize=0.92 * look.font_size("cex.axis"),
        labelcolor=look.colour("col.axis"),
        labelrotation=90 if direction == "x" and look.number("las") >= 2 else 0,
    )


def number_ticks(axis: Axis) -> None:
    from rlike.graphics.ticks import PlainNumbers, round_numbers

    axis.set_major_locator(round_numbers(axis))
    axis.set_major_formatter(PlainNumbers())
    axis.minorticks_off()


def name_ticks(
    axes: Axes, direction: Direction, at: Array | Sequence[float], names: Sequence[str], look: Look
) -> None:
    """Label categories. Where R drops the names that collide, these are slanted or thinned."""
    if not look.flag("axes") or look.text(f"{direction}axt") == "n":
        return
    size = 0.92 * look.font_size("cex.names" if "cex.names" in look else "cex.axis")
    room = 0.8 * panel_points(axes)[direction == "y"] / max(len(names), 1)
    longest = max((len(line) for name in names for line in name.split("\n")), default=0)
    crowded = direction == "x" and longest * size * LETTER_WIDTH > room
    style: dict[str, Any] = {}
    if direction == "x" and (look.number("las") >= 2 or crowded and room < 1.7 * size):
        style = {"rotation": 90}
    elif crowded:
        style = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    size = min(size, max(room, 6.0))
    step = int(np.ceil(size / room)) if style or direction == "y" else 1
    shown = [name if len(name) <= 40 else name[:39] + "…" for name in names[::step]]
    axes.tick_params(direction, labelsize=size)
    axis_of(axes, direction).set_ticks(at[::step], shown, **style)


def panel_points(axes: Axes) -> tuple[float, float]:
    """The room for a panel with its labels, in points."""
    page, place = axes.get_figure(root=True), axes.get_subplotspec()
    assert page is not None
    width, height = page.get_size_inches() * 72
    if place is None:
        return width * axes.get_position().width, height * axes.get_position().height
    grid = place.get_gridspec()
    widths, heights = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
    across, down = widths[list(place.colspan)], heights[list(place.rowspan)]
    return width * across.sum() / widths.sum(), height * down.sum() / heights.sum()


def font(look: Look, part: str = "") -> dict[str, Any]:
    """matplotlib's text properties from `cex`, `col` and `font`, or `cex.main` and so on."""
    suffix = f".{part}" if part else ""
    face = look.number(f"font{suffix}", 1)
    return {
        "fontsize": look.font_size(f"cex{suffix}"),
        "color": look.colour(f"col{suffix}"),
        "fontweight": "bold" if face in (2, 4) else "normal",
        "fontstyle": "italic" if face in (3, 4) else "normal",
        "parse_math": False,
    }


def add_titles(axes: Axes, look: Look) -> None:
    width, height = panel_points(axes)
    if "main" in look:
        axes.set_title(_fitted(look, "main", "main", width / 1.12), **font(look, "main"))
        lift_title(axes)
    if "xlab" in look:
        axes.set_xlabel(_fitted(look, "xlab", "lab", width), labelpad=6, **font(look, "lab"))
    if "ylab" in look:
        axes.set_ylabel(_fitted(look, "ylab", "lab", height), labelpad=6, **font(look, "lab"))
    if look.text("sub"):
        axes.annotate(
            _fitted(look, "sub", "sub", width),
            (0.5, 0),
            (0, -5),
            xycoords=("axes fraction", axes.xaxis.label),
            textcoords="offset points",
            ha="center",
            va="top",
            **font(look, "sub"),
        )


def lift_title(axes: Axes) -> None:
    """Keep the title clear of any text in the top margin, whichever came first."""
    crowded = any(text.get_gid() == TOP_MARGIN for text in axes.texts)
    style = {"font": axes.title.get_fontproperties().copy(), "color": axes.title.get_color()}
    axes.set_title(axes.get_title(), style, pad=28 if crowded else 10)


def _fitted(look: Look, name: str, part: str, room: float) -> str:
    """A title broken into lines that fit its panel."""
    letters = max(int(0.88 * room / (LETTER_WIDTH * look.font_size(f"cex.{part}"))), 12)
    lines = look.text(name).split("\n")
    return "\n".join(textwrap.fill(line, letters, max_lines=3, placeholder=" …") for line in lines)
