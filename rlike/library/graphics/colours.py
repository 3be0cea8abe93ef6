"""Making and mixing colours, and R's palettes."""

from __future__ import annotations

import colorsys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from rlike.graphics import colours, draw_rectangles, name_ticks, new_panel
from rlike.graphics.colours import DEFAULT_PALETTE, Palette, colour_codes, named_colours
from rlike.graphics.look import Look
from rlike.graphics.marks import columns
from rlike.library.graphics.coordinates import matrix_of
from rlike.runtime import Invisible, builtin, current
from rlike.runtime.builtins import Builtin
from rlike.values import (
    Array,
    Character,
    Double,
    Integer,
    RError,
    Unsupported,
    Value,
    Vector,
    closest,
    unfactor,
    warn,
)

R_PACKAGE = "grDevices"

_WHITE_U, _WHITE_V = 0.1978398, 0.4683363
_XYZ_TO_RGB = np.array(
    [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
)


def _coded(rgb: Array, alpha: Double | None = None, rev: bool = False) -> Character:
    if alpha is not None and len(rgb):
        rgb = columns(*rgb.T, _levels(alpha.data, "alpha level"))
    return colour_codes(rgb[::-1] if rev else rgb, alpha=alpha is not None)


def _levels(values: Array, what: str) -> Array:
    outside = values[~((values >= 0) & (values <= 1))]
    if len(outside):
        hint = "For levels up to 255, add maxColorValue = 255." if outside[0] > 1 else None
        raise RError(f"{what} {outside[0]:g}, not in [0,1]", hint=hint)
    return values


@builtin("colors(distinct = FALSE)", "colours(distinct = FALSE)")
def colour_names() -> Character:
    """The names of R's colours."""
    return Character(list(named_colours()))


@builtin("palette(value)")
def palette(value: Character | None) -> Character | Invisible:
    """The colours that the numbers 1, 2, ... stand for. Give colours to change them."""
    state = current().state(Palette)
    before = Character(state.colours)
    if value is None:
        return before
    if len(value) == 1:
        known = {"default": DEFAULT_PALETTE, "R4": DEFAULT_PALETTE}
        known["R3"] = "black red green3 blue cyan magenta yellow gray".split()
        if value.data[0] not in known:
            raise RError("unknown palette (need >= 2 colors)")
        state.colours = known[value.data[0]]
    elif len(colours(value)):
        names = {code: name for name, code in reversed(named_colours().items())}
        codes = [code.removesuffix("FF") for code in colour_codes(colours(value), alpha=True).data]
        state.colours = [names.get(code, code) for code in codes]
    return Invisible(before)


@builtin("rgb(red, green, blue, alpha, names = NULL, maxColorValue = 1)")
def rgb(
    red: Value,
    green: Double | None,
    blue: Double | None,
    alpha: Double | None,
    names: Character | None,
    max_color_value: float,
) -> Character:
    """A colour from its red, green and blue. `alpha` below 1 lets what is behind show through."""
    levels = matrix_of(red).array
    if green is not None and blue is not None:
        levels = columns(levels.ravel(), green.data, blue.data)
    elif levels.shape[1] < 3:
        raise RError("at least 3 columns needed")
    whole = np.trunc if max_color_value == 255 else np.asarray
    opacity = alpha and Double(whole(alpha.data) / max_color_value)
    levels = _levels(whole(levels[:, :3]) / max_color_value, "color intensity")
    return _coded(levels, opacity).with_names(names)


@builtin("col2rgb(col, alpha = FALSE)")
def col2rgb(col: Vector, alpha: bool) -> Integer:
    """The red, green and blue of each colour, from 0 to 255."""
    levels = np.rint(255 * colours(unfactor(col))).T[: 3 + alpha]
    return Integer.from_array(levels, ["red", "green", "blue", "alpha"][: 3 + alpha], col.names)


@builtin("adjustcolor(col, alpha.f = 1, red.f = 1, green.f = 1, blue.f = 1)")
def adjustcolor(col: Value, alpha_f: float, red_f: float, green_f: float, blue_f: float) -> Value:
    """Scale a colour's parts. `alpha.f = 0.5` makes it half transparent."""
    return colour_codes(colours(col) * [red_f, green_f, blue_f, alpha_f], alpha=True)


@builtin("gray(level, alpha)", "grey(level, alpha)")
def gray(level: Double, alpha: Double | None) -> Character:
    """Greys, from 0 for black to 1 for white."""
    if not ((level.data >= 0) & (level.data <= 1)).all():
        raise RError("invalid gray level, must be in [0,1].")
    return _coded(columns(level.data, level.data, level.data), alpha)


@builtin(
    *(
        f"{name}.colors(n, start = 0.3, end = 0.9, gamma = 2.2, alpha, rev = FALSE)"
        for name in ("gray", "grey")
    )
)
def greys(n: int, start: float, end: float, gamma: float, alpha: Double | None, rev: bool) -> Value:
    """Evenly spaced greys."""
    if not (0 <= start <= 1 and 0 <= end <= 1 and gamma > 0):
        raise RError("invalid gray level, must be in [0,1].")
    levels = np.linspace(start**gamma, end**gamma, max(n, 0)) ** (1 / gamma)
    return gray(Double(levels[::-1] if rev else levels), alpha)


def _from_hsv(rows: Array) -> Array:
    if not ((rows >= 0) & (rows <= 1)).all():
        raise RError("invalid hsv color")
    return np.array([colorsys.hsv_to_rgb(*row) for row in rows.tolist()]).reshape(-1, 3)


@builtin("hsv(h = 1, s = 1, v = 1, alpha)")
def hsv(h: Double, s: Double, v: Double, alpha: Double | None) -> Character:
    """A colour from its hue, saturation and value."""
    return _coded(_from_hsv(columns(h.data, s.data, v.data)), alpha)


@builtin("hcl(h = 0, c = 35, l = 85, alpha)")
def hcl(h: Double, c: Double, l: Double, alpha: Double | None) -> Character:  # noqa: E741
    """A colour from its hue, chroma and luminance."""
    return _coded(_from_hcl(columns(h.data, c.data, l.data)), alpha)


def _from_hcl(rows: Array) -> Array:
    """Polar CIE-LUV to sRGB."""
    hue, chroma, light = rows.T
    y = np.where(light > 8, ((light + 16) / 116) ** 3, light / 903.3)
    u = chroma * np.cos(np.radians(hue)) / (13 * light) + _WHITE_U
    v = chroma * np.sin(np.radians(hue)) / (13 * light) + _WHITE_V
    xyz = np.nan_to_num(np.c_[9 * y * u / (4 * v), y, y * (12 - 3 * u - 20 * v) / (4 * v)])
    linear = xyz @ _XYZ_TO_RGB.T
    curved = 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055
    return np.asarray(np.where(linear > 0.00304, curved, 12.92 * linear))


@builtin("rainbow(n, s = 1, v = 1, start = 0, end = max(1, n - 1)/n, alpha, rev = FALSE)")
def rainbow(
    n: int, s: Double, v: Double, start: float, end: float, alpha: Double | None, rev: bool
) -> Character:
    """Colours around the colour wheel."""
    hues = np.linspace(start, end + (start > end), max(n, 0)) % 1
    return _coded(_from_hsv(columns(hues, s.data, v.data)), alpha, rev)


def _heat(n: int) -> Array:
    pale = n // 4
    fading = np.linspace((1 / 6, 1 - 0.5 / max(pale, 1), 1), (1 / 6, 0.5 / max(pale, 1), 1), pale)
    return np.vstack([np.linspace((0, 1, 1), (1 / 6, 1, 1), n - pale), fading])


def _terrain(n: int) -> Array:
    green, yellow, white = (1 / 3, 1, 0.65), (1 / 6, 1, 0.9), (0, 0, 0.95)
    return np.vstack(
        [np.linspace(green, yellow, n // 2), np.linspace(yellow, white, n - n // 2 + 1)[1:]]
    )


def _topo(n: int) -> Array:
    sea = np.linspace((43 / 60, 1, 1), (31 / 60, 1, 1), n - 2 * (n // 3))
    land = np.linspace((23 / 60, 1, 1), (11 / 60, 1, 1), n // 3)
    return np.vstack([sea, land, np.linspace((10 / 60, 1, 1), (6 / 60, 0.3, 1), n // 3)])


def _cyan_magenta(n: int) -> Array:
    half = n // 2
    palest = 0 if n % 2 else 0.5 / max(half, 1)  # white only in the very middle
    cyans = np.linspace((6 / 12, 0.5, 1), (6 / 12, palest, 1), n - half)
    return np.vstack([cyans, np.linspace((10 / 12, 0, 1), (10 / 12, 0.5, 1), half + 1)[1:]])


def _declare_palette(name: str, shades: Callable[[int], Array], doc: str) -> None:
    @builtin(f"{name}.colors(n, alpha, rev = FALSE)", doc=doc)
    def make(n: int, alpha: Double | None, rev: bool) -> Character:
        return _coded(_from_hsv(shades(max(n, 0))), alpha, rev)


_declare_palette("heat", _heat, "Colours from red through yellow towards white.")
_declare_palette("terrain", _terrain, "Colours from green through brown to white.")
_declare_palette("topo", _topo, "Colours from blue through green to yellow.")
_declare_palette("cm", _cyan_magenta, "Colours from cyan through white to magenta.")


@cache
def _table(name: str) -> dict[str, list[list[str]]]:
    """Each palette's lists of colour codes."""
    palettes: dict[str, list[list[str]]] = {}
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        palette_name, codes = line.split("\t")
        palettes.setdefault(palette_name, []).append(["#" + code for code in codes.split()])
    return palettes


def _blend(stops: Array, at: Array, places: Array | None = None) -> Array:
    places = np.linspace(0, 1, len(stops)) if places is None else places
    return np.column_stack([np.interp(at, places, part) for part in stops.T])


@builtin('hcl.colors(n, palette = "viridis", alpha = NULL, rev = FALSE)')
def hcl_colours(n: int, palette: str, alpha: Double | None, rev: bool) -> Character:
    """Colours of a palette such as "viridis", "Blues", "YlOrRd" or "RdBu"."""
    known, key = _table("hcl_palettes.tsv"), "".join(filter(str.isalnum, palette.lower()))
    if key not in known:
        near = closest(key, list(known))
        raise Unsupported(f"rlike has no palette '{palette}'", hint=near and f"Try '{near}'.")
    stops = colours(Character(known[key][0]))[:, :3]
    return _coded(_blend(stops, np.linspace(0, 1, max(n, 0))), alpha, rev)


@builtin(
    'colorRampPalette(colors, bias = 1, space = "rgb", interpolate = "linear", alpha = FALSE)',
    ignore=["space", "interpolate"],
)
def colour_ramp(colors: Value, bias: float, alpha: bool) -> Value:
    """A function of n that gives n colours running smoothly through these."""
    stops = np.rint(255 * colours(colors))
    if not len(stops):
        raise RError("need at least two non-NA values to interpolate")
    places = np.linspace(0, 1, len(stops)) ** bias

    def ramp(n: int) -> Character:
        levels = np.floor(_blend(stops, np.linspace(0, 1, max(n, 0)), places))
        return colour_codes(levels / 255, alpha=alpha)

    return Builtin("ramp(n)", ramp)


@builtin("brewer.pal(n, name)", package="RColorBrewer")
def brewer_palette(n: int, name: str) -> Character:
    """Colours from one of Cynthia Brewer's palettes, such as "Set2" or "Blues"."""
    known = _table("brewer_palettes.tsv")
    if name not in known:
        near = closest(name, list(known))
        raise RError(
            f"{name} is not a valid palette name for brewer.pal\n",
            hint=near and f"Did you mean '{near}'?",
        )
    most = len(known[name][-1])
    if n < 3:
        warn("minimal value for n is 3, returning requested palette with 3 different levels\n")
    elif n > most:
        warn(
            f"n too large, allowed maximum for palette {name} is {most}\n"
            "Returning the palette you asked for with that many colors\n"
        )
    return Character(known[name][min(max(n, 3), most) - 3])


@builtin("display.brewer.all(...)", package="RColorBrewer")
def show_brewer_palettes() -> None:
    """Draw every Brewer palette."""
    _swatches({name: sizes[-1] for name, sizes in _table("brewer_palettes.tsv").items()})


@builtin("display.brewer.pal(n, name)", package="RColorBrewer")
def show_brewer_palette(n: int, name: str) -> None:
    """Draw one Brewer palette."""
    _swatches({name: brewer_palette(n, name).tolist()})


def _swatches(palettes: dict[str, list[str]]) -> None:
    axes = new_panel(
        None,
        [0, max(map(len, palettes.values()))],
        [-0.5, len(palettes) - 0.5],
        axes=False,
        xaxs="i",
    )
    name_ticks(axes, "y", range(len(palettes)), list(palettes), Look())
    for row, codes in enumerate(palettes.values()):
        left, look = np.arange(len(codes)), Look().but(col=Character(codes), border="white")
        draw_rectangles(axes, left, [row - 0.45], left + 1, [row + 0.45], look)
