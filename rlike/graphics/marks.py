"""Points, lines, shapes and text, drawn as R's parameters direct.

Every mark has one z-order, so the later covers the earlier, as ink does in R.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.graphics.look import Look
from rlike.graphics.panels import font
from rlike.graphics.symbols import Glyph, symbol_codes
from rlike.values import Array, Character, RError, Value, as_double

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Numbers = Array | Sequence[float]
Dashes = tuple[float, tuple[float, ...] | None]

INK = 3
FILL = "#C9D7E6"
"""Of bars and boxes, where R has a light grey."""
LINE_POINTS = 0.95
_HAIRLINE, _THICKEST, _LARGEST = 0.05, 500, 500
LINE_TYPES = {
    "blank": "",
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}
_MANY = 20_000
"""Beyond this many marks, those that cannot be seen are skipped and the rest become an image."""
_CELLS = 600
"""Across a panel: about one to a pixel."""
_FEW_LABELS = 100
_BESIDE = {1: (0, -1, "center", "top"), 2: (-1, 0, "right", "center")}
_BESIDE |= {3: (0, 1, "center", "bottom"), 4: (1, 0, "left", "center")}


def recycled(items: Array, count: int) -> Array:
    if count and not len(items):
        raise RError("an argument that needs a value has length zero")
    return items if len(items) == count else items.take(np.arange(count) % len(items), axis=0)


def draw_series(axes: Axes, x: Array, y: Array, look: Look) -> None:
    """Points, a line, steps or spikes, as `type` says."""
    kind = look.text("type", "p")[0]
    if kind not in "plbcohsSn":
        raise RError(f"invalid plot type '{kind}'", hint='Try "p" (points), "l" (lines) or "b".')
    if kind == "h":
        floor = axes.get_ylim()[0] if axes.get_yscale() == "log" else 0.0
        draw_segments(axes, x, [floor], x, y, look)
    if kind in "lbcosS":
        steps = {"s": "steps-post", "S": "steps-pre"}.get(kind, "default")
        draw_line(axes, x, y, look, steps)
    if kind in "pbo":
        draw_points(axes, x, y, look, hollow="white" if kind == "b" else "transparent")


def draw_line(axes: Axes, x: Numbers, y: Numbers, look: Look, steps: str = "default") -> None:
    axes.plot(x, y, drawstyle=steps, **line_style(look), **_layer(look))


def line_style(look: Look) -> dict[str, Any]:
    width, style = _stroke(line_types(look.get("lty"))[0], look.number("lwd", 1))
    return {"color": look.colour(), "linewidth": width, "linestyle": style}


def _stroke(dashes: Dashes | None, lwd: float) -> tuple[float, Dashes | str]:
    """matplotlib's width and style for a line."""
    width = LINE_POINTS * min(lwd, _THICKEST) if dashes and lwd > 0 else 0.0
    # Dashes shrink with the width, and those of a hairline would take for ever to draw.
    return width, dashes if dashes and dashes[1] and width > _HAIRLINE else "solid"


def line_types(lty: Value) -> list[Dashes | None]:
    """matplotlib's dashes for each line type, and None for a blank one."""
    names = list(LINE_TYPES)
    if isinstance(lty, Character):
        chosen = [name or "blank" for name in lty.tolist()]
    else:
        numbers = np.nan_to_num(as_double(lty).data).astype(int).tolist()
        chosen = [names[(number - 1) % 6 + 1 if number > 0 else 0] for number in numbers]
    return [None if name == "blank" else _dashes(name) for name in chosen or ["solid"]]


def _dashes(name: str) -> Dashes:
    if name not in LINE_TYPES and not re.fullmatch(r"([1-9A-Fa-f]{2}){1,4}", name):
        raise RError(
            "invalid line type: must be length 2, 4, 6 or 8 which are non-zero",
            hint='Use a number, or a name such as "dashed" or "dotted".',
        )
    return 0, tuple(int(digit, 16) for digit in LINE_TYPES.get(name, name)) or None


def draw_segments(
    axes: Axes, x0: Numbers, y0: Numbers, x1: Numbers, y1: Numbers, look: Look
) -> None:
    from matplotlib.collections import LineCollection

    ends = columns(x0, y0, x1, y1).reshape(-1, 2, 2)
    if len(ends) > _MANY and all(len(look.get(name)) == 1 for name in ("col", "lty", "lwd")):
        path = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2)
        draw_line(axes, path[:, 0], path[:, 1], look)
    elif len(ends):
        style = _strokes(look, len(ends))
        axes.add_collection(LineCollection(list(ends), colors=look.colours(), **style))


def draw_rectangles(
    axes: Axes, left: Numbers, bottom: Numbers, right: Numbers, top: Numbers, look: Look
) -> None:
    corners = columns(left, bottom, right, bottom, right, top, left, top).reshape(-1, 4, 2)
    draw_polygons(axes, list(corners), look)


def draw_polygons(axes: Axes, outlines: Sequence[Array], look: Look) -> None:
    """Shapes filled with `col` and edged with `border`. Hatching is shown as a paler fill."""
    from matplotlib.collections import PolyCollection

    if not len(outlines):
        return
    fills = recycled(look.otherwise(col="transparent").colours(), len(outlines)).copy()
    density = recycled(look.numbers("density"), len(outlines))
    hatched = density >= 0
    fills[hatched] = fills[hatched] if "col" in look else (0, 0, 0, 1)
    fills[hatched, 3] *= np.minimum(density[hatched] / 50, 0.9)
    edges = look.colours("border", "#333333")
    style = _strokes(look.but(lwd=look.number("lwd", 1) * 0.8), len(outlines))
    paints: list[tuple[Any, Any]] = [(fills, edges)]
    if set(style["linestyles"]) != {"solid"}:  # a filled shape is dashed even far off the page
        paints = [(fills, "none"), ("none", edges)]
    for face, edge in paints:
        axes.add_collection(PolyCollection(outlines, facecolors=face, edgecolors=edge, **style))


def columns(*parts: Numbers) -> Array:
    """The parts side by side, recycled to the longest."""
    count = max(map(len, parts)) if all(map(len, parts)) else 0
    return np.column_stack([recycled(np.asarray(part, float), count) for part in parts])


def _strokes(look: Look, count: int) -> dict[str, Any]:
    types, lwd = line_types(look.get("lty")), look.numbers("lwd", 1).tolist()
    pairs = islice(zip(cycle(types), cycle(lwd)), count if len(types) * len(lwd) > 1 else 1)
    widths, styles = zip(*(_stroke(*pair) for pair in pairs), strict=True)
    return {"linewidths": list(widths), "linestyles": list(styles), **_layer(look)}


def _layer(look: Look) -> dict[str, Any]:
    return {"zorder": INK, "clip_on": not look.flag("xpd")}


def draw_points(
    axes: Axes, x: Numbers, y: Numbers, look: Look, hollow: str = "transparent"
) -> None:
    """Symbols, each with its own `pch`, `col`, `bg` and `cex`."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    inks, backgrounds, sizes = look.colours(), look.colours("bg"), look.numbers("cex", 1)
    symbols = symbol_codes(look.get("pch"))
    for code in np.unique(symbols).tolist():
        chosen = np.flatnonzero(np.isfinite(x + y) & recycled(symbols == code, len(x)))
        if len(chosen) > _MANY and len(sizes) == 1 and (inks[:, 3] == 1).all():
            chosen = chosen[_uncovered(axes, x[chosen], y[chosen])]
        ink, background, size = (
            part if len(part) == 1 else part[chosen % len(part)]
            for part in (inks, backgrounds, sizes)
        )
        glyph = Glyph(code)
        filled = np.atleast_2d(glyph.fill(ink, background, hollow))
        for marker in glyph.markers if len(chosen) else ():
            paint: dict[str, Any] = {"facecolors": filled, "edgecolors": ink}
            if marker in ("+", "x"):  # matplotlib strokes these two with the face colour
                paint = {"facecolors": ink}
            axes.scatter(
                x[chosen],
                y[chosen],
                (glyph.size * look.scale * np.nan_to_num(size).clip(0, _LARGEST)) ** 2,
                marker=marker,
                **paint,
                linewidths=0.8 * np.clip(look.number("lwd", 1), 0, _THICKEST) * glyph.has_edge,
                rasterized=len(chosen) > _MANY,
                **_layer(look),
            )


def _uncovered(axes: Axes, x: Array, y: Array) -> Array:
    """The last point in each pixel or so. The others would be drawn over."""
    if axes.get_autoscalex_on() or axes.get_autoscaley_on():
        return np.arange(len(x))
    places = (axes.transScale + axes.transLimits).transform(np.column_stack([x, y]))
    across, up = (np.clip(np.nan_to_num(places), -0.1, 1.1).T * _CELLS + _CELLS / 10).astype(int)
    last = np.full((2 * _CELLS) ** 2, -1)
    last[across * 2 * _CELLS + up] = np.arange(len(x))
    return np.sort(last[last >= 0])


def draw_text(axes: Axes, x: Numbers, y: Numbers, texts: Sequence[str], look: Look) -> None:
    """Labels centred on their places, or moved by `pos` or `adj`."""
    places = columns(x, y, np.arange(len(texts)))
    across, up = [*look.numbers("adj", 0.5).tolist(), 0.5][:2]
    centred = (0, 0, alignment(across, "left", "right"), alignment(up, "bottom", "top"))
    for position, (at_x, at_y, which) in enumerate(places.tolist()):
        own = look.pick(position, "col", "cex", "font", "pos")
        right, above, horizontal, vertical = _BESIDE.get(int(own.number("pos")), centred)
        gap = look.number("offset", 0.5) * own.font_size()
        if np.isfinite(at_x + at_y) and texts[int(which)]:
            axes.annotate(
                texts[int(which)],
                (at_x, at_y),
                (right * gap, above * gap),
                textcoords="offset points",
                ha=horizontal,
                va=vertical,
                rotation=look.number("srt"),
                rotation_mode="anchor",
                annotation_clip=not look.flag("xpd"),
                in_layout=len(places) < _FEW_LABELS or look.flag("xpd"),  # measuring is slow
                zorder=INK,
                **font(own),
            )


def alignment(adj: float, start: str, end: str) -> str:
    return start if adj < 0.25 else end if adj > 0.75 else "center"
