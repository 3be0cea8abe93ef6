"""A whole recorded plot as one of plotnine's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import plotnine

from rlike.plugin.api import List
from rlike_ggplot.bridge.arguments import construct, options_of, python_name, simple_part, text
from rlike_ggplot.bridge.facets import Facets
from rlike_ggplot.bridge.geoms import Polar
from rlike_ggplot.bridge.layers import (
    Layer,
    check,
    is_horizontal,
    other_axis,
    read_layer,
    transposed,
    with_shared_calendars,
    with_shared_levels,
)
from rlike_ggplot.bridge.marks import plotnine_layer
from rlike_ggplot.bridge.scales import aesthetic_of, guide, plotnine_scales
from rlike_ggplot.bridge.themes import plotnine_theme
from rlike_ggplot.parts import Arguments, Part
from rlike_ggplot.plots import defaults

_TITLED = "x y color fill size shape alpha linetype title subtitle caption tag".split()
_STAT_TITLES = {
    **dict.fromkeys(("count", "bin"), {"y": "count"}),
    **dict.fromkeys(("boxplot", "ydensity"), {"x": ""}),
    "density": {"y": "density"},
    "function": {"y": "y"},
}
_HIDDEN_IN_POLAR = "axis_text axis_ticks axis_title axis_line panel_grid".split()


def assemble(plot: List) -> Any:
    parts = [Part.of(part) for part in plot.field("parts", List).tolist()]

    def of_family(*families: str) -> list[Part]:
        return [part for part in parts if part.family in families]

    layers = [
        read_layer(part, plot) for part in of_family("geom", "stat") or [Part("geom_blank", {})]
    ]
    scales = {aesthetic_of(part): part for part in of_family("scale")}
    titles = _merged(of_family("labs"))
    coord = [Part("coord_cartesian", {}), *of_family("coord")][-1]
    if any(map(is_horizontal, layers)):
        layers, coord = list(map(transposed, layers)), _flipped(coord)
        scales = {other_axis(name): scale for name, scale in scales.items()}
        titles = {other_axis(name): title for name, title in titles.items()}
    titles |= {
        name: part.arguments["name"] for name, part in scales.items() if "name" in part.arguments
    }
    layers = with_shared_calendars(with_shared_levels(layers))
    for layer in layers:
        check(layer)
    facets = Facets([Part("facet_wrap", {}), *of_family("facet")][-1])
    result = plotnine.ggplot()
    result += facets.plotnine_facet(layers)
    result += [plotnine_layer(layer, facets.columns(layer)) for layer in layers]
    result += list(plotnine_scales(scales, layers))
    result += _labels(layers, titles)
    result += _guides(_merged(of_family("guides")))
    result += plotnine_theme([Part.of(defaults().theme), *of_family("theme")])
    result += _coordinates(coord)
    return result


def _merged(parts: Sequence[Part]) -> Arguments:
    return {name: value for part in parts for name, value in part.arguments.items()}


def _flipped(coord: Part) -> Part:
    name = "coord_cartesian" if coord.name == "coord_flip" else "coord_flip"
    return Part(name, {other_axis(key): value for key, value in coord.arguments.items()})


def _coordinates(coord: Part) -> list[Any]:
    if coord.name != "coord_polar":
        return [simple_part(coord)]
    hidden = {name: plotnine.element_blank() for name in _HIDDEN_IN_POLAR}
    return [construct(Polar, options_of(coord.arguments), coord.name), plotnine.theme(**hidden)]


def _labels(layers: Sequence[Layer], given: Arguments) -> Any:
    """The first layer to map an aesthetic names it."""
    titles: dict[str, str] = {}
    for layer in layers:
        for aesthetic in layer.mapping:
            titles.setdefault(python_name(aesthetic), layer.title(aesthetic))
        titles = _STAT_TITLES.get(layer.stat, {}) | titles
    titles |= {python_name(name): text(title) for name, title in given.items()}
    return plotnine.labs(**{name: titles[name] for name in _TITLED if name in titles})


def _guides(given: Arguments) -> Any:
    chosen = {python_name(name): guide(value) or "none" for name, value in given.items()}
    return construct(plotnine.guides, chosen, "guides")
