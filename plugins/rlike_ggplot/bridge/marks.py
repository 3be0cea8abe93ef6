"""A layer as plotnine's: its geom, stat and position, with a table of its own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotnine
from plotnine.layer import layer as PlotnineLayer  # type: ignore[attr-defined]

from rlike.plugin.api import (
    NULL,
    Atomic,
    Double,
    RError,
    Unsupported,
    as_double,
    label_texts,
    message,
    name_of,
    note,
    parse_expression,
    warn,
)
from rlike_ggplot.bridge import geoms
from rlike_ggplot.bridge.arguments import (
    Options,
    is_discrete,
    options_of,
    python_name,
    setting,
    simple_part,
    table,
)
from rlike_ggplot.bridge.layers import Layer
from rlike_ggplot.bridge.statistics import Bins, take_functions
from rlike_ggplot.mappings import COMPUTED, column_for, is_computed
from rlike_ggplot.parts import Arguments, Part

_OWN_GEOMS = {
    "point": geoms.Points,
    "pointrange": geoms.PointRanges,
    "boxplot": geoms.Boxes,
    "smooth": geoms.Smooth,
    "text": geoms.Texts,
    "label": geoms.Labels,
}
_BY_ROW = "by_row_"
"""Marks a setting with a value for each row, which must follow its row through any sorting."""
_USUAL_BINS = 30
_QUIETLY_DROPPED = {"orientation", "outlier_fill", "label_size", "label_padding", "label_r"}


class _Layer(PlotnineLayer):  # type: ignore[misc]
    """Lets rlike work out `after_stat()` expressions, as new columns."""

    data: pd.DataFrame
    computed: Callable[[pd.DataFrame], pd.DataFrame]

    def map_statistic(self, plot: Any) -> None:
        if len(self.data):
            self.data = self.computed(self.data.reset_index(drop=True))
        super().map_statistic(plot)

    def use_defaults(self, data: pd.DataFrame, aes_modifiers: Any, scales: Any = None) -> Any:
        # Given the scales, plotnine would take a default colour for a value on a scale of dates.
        return super().use_defaults(data, aes_modifiers)

    def finish_statistics(self) -> None:
        for name in self.data.filter(like=_BY_ROW):
            self.data[name.removeprefix(_BY_ROW)] = self.data[name]
        super().finish_statistics()


def plotnine_layer(layer: Layer, facets: Mapping[str, Atomic]) -> PlotnineLayer:
    geom: Any = _OWN_GEOMS.get(layer.geom) or _named("geom", layer.geom)
    stat = Bins if layer.stat == "bin" else _named("stat", layer.stat)
    columns = {python_name(name): column for name, column in layer.columns.items()}
    data = table({**columns, **facets})
    if "label" in columns:
        data["label"] = pd.Series(_labels(layer), dtype=object)
    if layer.stat in ("boxplot", "ydensity") and "x" not in columns:
        columns["x"], data["x"] = Double([0.0]), 0.0
    late = {python_name(name): code for name, code in layer.mapping.items() if is_computed(code)}
    mapping = plotnine.aes(
        **{name: name for name in columns},
        **{name: plotnine.after_stat(f"computed_{name}") for name in late},
    )
    options = _options(layer, geom, stat)
    for name in options.keys() & geom.aesthetics() if layer.stat == "identity" else ():
        if isinstance(options[name], list) and len(options[name]) == len(data):
            data[_BY_ROW + name], mapping[_BY_ROW + name] = options[name], _BY_ROW + name
            options[name] = options[name][0]
    _require(layer, geom, stat, {*mapping, *options})
    if layer.stat == "function" and not len(data):
        data = pd.DataFrame({"group": [1]})
    made = geom(mapping=mapping, data=data, stat=stat, **options)
    result = _Layer(
        made,
        made._stat,
        mapping=mapping,
        data=data,
        position=made._position,
        inherit_aes=True,  # nothing, but if told so plotnine repeats a dash pattern for each panel
        show_legend=options.get("show_legend"),
    )
    result.computed = lambda statistics: _with_computed(statistics, late)
    return result


def _labels(layer: Layer) -> list[str]:
    texts = label_texts(layer.columns["label"])
    if not setting("parse", layer.settings.get("parse", NULL)):
        return texts
    return [text and " ".join(label_texts(parse_expression(text))) for text in texts]


def _named(family: str, name: str) -> Any:
    found = getattr(plotnine, f"{family}_{name}", None)
    if found is None:
        raise Unsupported(f'Can\'t find {family} called "{name}".')
    return found


def _with_computed(statistics: pd.DataFrame, formulas: Arguments) -> pd.DataFrame:
    if not formulas:
        return statistics
    known = [name for name in statistics if name in COMPUTED]
    variables = {name: Double(statistics[name].to_numpy(float)) for name in known}
    for name, formula in formulas.items():
        column = column_for(formula, variables, name) or Double([])
        values = label_texts(column) if name == "label" else table({name: column})[name].tolist()
        statistics[f"computed_{name}"] = values[0] if len(values) == 1 else values
    return statistics


def _options(layer: Layer, geom: Any, stat: Any) -> Options:
    settings = dict(layer.settings)
    position = _position(layer, settings)
    functions = take_functions(layer.stat, settings)
    options = options_of(settings) | functions | position
    options.pop("parse", None)  # it has been applied to the labels
    if not options.pop("outliers", True):
        options["outlier_shape"] = " "
    if "outlier_shape" in options:
        options["outlier_shape"] = geoms.marker(options["outlier_shape"])
    if layer.stat == "bin" and not {"bins", "binwidth", "breaks"} & options.keys():
        message(f"`stat_bin()` using `bins = {_USUAL_BINS}`. Pick better value `binwidth`.\n")
        options["bins"] = _USUAL_BINS
    if layer.geom == "freqpoly":
        options.setdefault("pad", True)
    if layer.stat == "boxplot":
        _note_single_box(layer)
    known = {*geom.aesthetics(), *geom.DEFAULT_PARAMS, *stat.aesthetics(), *stat.DEFAULT_PARAMS}
    known.add("show_legend")
    if unknown := sorted(options.keys() - known - _QUIETLY_DROPPED):
        listing = ", ".join(f"`{name}`" for name in unknown)
        warn(f"Ignoring unknown parameters in {layer.function}(): {listing}")
    return {name: value for name, value in options.items() if name in known and value is not None}


def _note_single_box(layer: Layer) -> None:
    x, grouped = layer.columns.get("x"), any(map(is_discrete, layer.columns.values()))
    if x and not grouped and "group" not in layer.columns and len(set(as_double(x).data)) > 1:
        name = layer.title("x")
        note(f"{name} is numeric, so there is one box. For a box each, write factor({name}).")


def _position(layer: Layer, settings: Arguments) -> Options:
    """Also removes the settings that stand for a position, such as `nudge_y`."""
    given = settings.pop("position", NULL)
    nudges = {axis: settings.pop(f"nudge_{axis}") for axis in "xy" if f"nudge_{axis}" in settings}
    if nudges:
        part = Part("position_nudge", nudges)
    elif name := name_of(given):
        _named("position", name)
        part = Part(f"position_{name}", {})
    elif given is not NULL:
        part = Part.of(given)
    elif layer.function == "geom_jitter":
        spread: Arguments = {
            name: settings.pop(name) for name in ("width", "height") if name in settings
        }
        part = Part("position_jitter", spread)
    elif layer.function.startswith("stat") and layer.stat != "boxplot":
        part = Part("position_stack" if layer.stat in ("bin", "count") else "position_identity", {})
    else:
        return {}
    return {"position": simple_part(part)}


def _require(layer: Layer, geom: Any, stat: Any, present: set[str]) -> None:
    needed = geom.REQUIRED_AES if layer.stat == "identity" else stat.REQUIRED_AES
    if missing := sorted(needed - present):
        example = ", ".join(f"{name} = ..." for name in missing)
        raise RError(
            f"`{layer.function}()` requires the following missing aesthetics: "
            f"{' and '.join(missing)}.",
            hint=f"Name the columns in aes({example}).",
        )
