"""Themes and their elements."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import plotnine

from rlike.plugin.api import NULL, RError, Value, as_double, closest, warn
from rlike_ggplot.bridge.arguments import (
    Options,
    construct,
    maker_of,
    options_of,
    python_name,
    setting,
)
from rlike_ggplot.bridge.geoms import font
from rlike_ggplot.parts import Part

_BASE_SIZE = 11.0
_LINE_POINTS = 2.13
"""The width of a line whose `linewidth` is 1."""
_PAGE_POINTS = 500
_ELEMENTS = set(inspect.signature(plotnine.theme).parameters) - {"dpi", "figure_size", "kwargs"}
_AS_SHARE_OF_PAGE = ("panel_spacing", "legend_box_spacing")
_RENAMED = {"axis_ticks_length": "axis_ticks_length_major"}
_UPRIGHT = 80


def plotnine_theme(parts: Sequence[Part]) -> Any:
    theme = _complete(Part("theme_grey", {}))
    for part in _flattened(parts):
        theme = theme + _changes(part) if part.name == "theme" else _complete(part)
    return theme


def _flattened(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        if part.name == "theme_sum":
            yield from _flattened([Part.of(term) for term in part.arguments.values()])
        else:
            yield part


def _complete(part: Part) -> Any:
    theme = construct(maker_of(part, "theme"), options_of(part.arguments), part.name)
    left = {name: plotnine.element_text(ha="left") for name in ("plot_title", "plot_subtitle")}
    return theme + plotnine.theme(**left)


def _changes(part: Part) -> Any:
    options: Options = {}
    for given, value in part.arguments.items():
        name = python_name(given).removesuffix("_bottom").removesuffix("_left")
        if name not in _ELEMENTS:
            near = closest(name, _ELEMENTS)
            advice = f" Did you mean `{near.replace('_', '.')}`?" if near else ""
            warn(f"rlike does not know the `{given}` theme element.{advice}")
        elif value is not NULL:
            options |= _settings(name, value)
    return plotnine.theme(**options)


def _settings(name: str, value: Value) -> Options:
    if value.inherits("ggpart"):
        return _elements(name, Part.of(value))
    found = setting(name, value)
    if name == "plot_margin":
        sides = zip(("top", "right", "bottom", "left"), found, strict=True)
        return {f"plot_margin_{side}": points / _PAGE_POINTS for side, points in sides}
    if name.startswith(_AS_SHARE_OF_PAGE):
        return {name: found / _PAGE_POINTS}
    if name.endswith("margin"):
        return {name: max(as_double(value).data)}
    if name.endswith(("title", "text", "_text_x", "_text_y", "_title_x", "_title_y")):
        raise RError(
            f"The `{name.replace('_', '.')}` theme element must be an <element_text> object.",
            hint="theme() sets how text looks. labs() sets what it says.",
        )
    if name == "legend_position" and isinstance(found, list):
        inside = {"legend_position_inside": tuple(found), "legend_justification_inside": (0.5, 0.5)}
        return {name: "inside", **inside}
    plain = found.lower() if isinstance(found, str) else found
    return {_RENAMED.get(name, name): tuple(found) if isinstance(found, list) else plain}


def _elements(name: str, part: Part) -> Options:
    elements = {name: _element(name, part)}
    if name == "panel_background" and "colour" in part.arguments:  # plotnine would not outline it
        elements["panel_border"] = _element(name, part)
    return elements


def _element(name: str, part: Part) -> Any:
    options = {key: x for key, x in options_of(part.arguments).items() if x is not None}
    if part.name == "element_text":
        if part.arguments.get("size", NULL).inherits("rel"):
            options["size"] *= _BASE_SIZE
        options = _text_options(name, options)
    elif "size" in options:
        options["size"] *= _LINE_POINTS
    return construct(maker_of(part, "element"), options, part.name)


def _text_options(element: str, options: Options) -> Options:
    across, angle = options.pop("hjust", None), options.pop("angle", None)
    options.pop("vjust", None)
    if "face" in options:
        options |= font(options.pop("face"))
    if "lineheight" in options:
        options["linespacing"] = options.pop("lineheight")
    if "margin" in options:
        options["margin"] = dict(zip("trbl", options["margin"], strict=True)) | {"unit": "pt"}
    if angle is not None:
        options["rotation"] = angle
    if element == "axis_text_x" and angle:  # a slanted name ends at its tick
        slant = (angle + 180) % 360 - 180
        options["ha"] = "center" if abs(slant) > _UPRIGHT else "right" if slant > 0 else "left"
    elif across is not None and element.startswith(("plot", "axis_title_x")):
        options["ha"] = min(max(across, 0.0), 1.0)
    return options
