"""A layer's values, worked out by rlike and checked, in terms that do not yet involve plotnine."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Atomic,
    Character,
    Double,
    List,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    call,
    codes_of,
    is_calendar,
    levels_of,
    make_factor,
    name_of,
    row_count,
    take_rows,
    warn,
    with_levels,
)
from rlike_ggplot.bridge.arguments import is_discrete, setting
from rlike_ggplot.mappings import code_of, column_for, is_computed, title_of
from rlike_ggplot.parts import AESTHETICS, POSITIONS, Arguments, Part
from rlike_ggplot.plots import checked_data

_RECIPES = {
    "jitter": ("point", "identity"),
    "count": ("point", "sum"),
    "bar": ("bar", "count"),
    "histogram": ("bar", "bin"),
    "freqpoly": ("freqpoly", "bin"),
    "violin": ("violin", "ydensity"),
    "dotplot": ("dotplot", "bindot"),
    "qq": ("point", "qq"),
    "qq_line": ("path", "qq_line"),
    "function": ("path", "function"),
    "summary": ("pointrange", "summary"),
    "ecdf": ("step", "ecdf"),
    "ellipse": ("path", "ellipse"),
    "identity": ("point", "identity"),
    "stat_bin": ("bar", "bin"),
    "stat_count": ("bar", "count"),
    "stat_density": ("area", "density"),
    **dict.fromkeys(("bin2d", "bin_2d"), ("rect", "bin_2d")),
    **dict.fromkeys(("density2d", "density_2d"), ("density_2d", "density_2d")),
    **{name: (name, name) for name in ("smooth", "density", "boxplot")},
}
"""The geom and the stat of each layer that does more than draw its own geom."""
NA_LEVEL = "NA\N{ZERO WIDTH SPACE}"
"""Reads as NA, and differs from a category of that name, such as North America."""
_SHOWING_NA = ("x", "y", "colour", "fill", "linetype", "group")
_ONE_VARIABLE = ("count", "bin", "density", "ecdf", "bindot")
_INTERCEPTS = {"hline": ["yintercept"], "vline": ["xintercept"], "abline": ["slope", "intercept"]}
_WITHOUT_WIDTHS = ("point", "text", "label")
_OTHER_AXIS = {
    pattern.format(axis): pattern.format(other)
    for pattern in ("{}", "{}min", "{}max", "{}end", "{}intercept", "{}lim", "nudge_{}")
    for axis, other in (("x", "y"), ("y", "x"))
}
_TRANSPOSED_GEOMS = {"hline": "vline", "vline": "hline", "errorbarh": "errorbar"}


class Layer(NamedTuple):
    function: str
    geom: str
    stat: str
    data: Value
    mapping: Arguments
    columns: dict[str, Atomic]
    """The values of each aesthetic that does not wait for the stat."""
    settings: Arguments

    @property
    def rows(self) -> int:
        return max(map(len, self.columns.values()), default=0)

    def with_each_column(self, change: Callable[[str, Atomic], Atomic]) -> Layer:
        return self._replace(columns={name: change(name, x) for name, x in self.columns.items()})

    def title(self, aesthetic: str) -> str:
        code = code_of(self.mapping.get(aesthetic, NULL))
        return aesthetic if isinstance(code, Vector) else title_of(self.mapping[aesthetic])


def read_layer(part: Part, plot: List) -> Layer:
    settings = {name: value for name, value in part.arguments.items() if value is not NULL}
    geom, stat = _RECIPES.get(part.name) or _RECIPES.get(part.kind, (part.kind, "identity"))
    geom = name_of(settings.pop("geom", NULL)) or geom
    stat = name_of(settings.pop("stat", NULL)) or stat
    data = _data_of(settings.pop("data", None), plot.field("data", Value))
    mapping = dict(as_list(settings.pop("mapping", NULL)).items())
    if geom == "abline" and not mapping:
        settings = {"slope": Double([1.0]), "intercept": Double([0.0])} | settings
    inherits = setting("", settings.pop("inherit.aes")) if "inherit.aes" in settings else True
    if inherits and geom not in _INTERCEPTS:
        mapping = dict(as_list(plot.field("mapping", Vector)).items()) | mapping
    # A fixed position is a column, since the axis must reach it.
    placed = {*POSITIONS, "slope", "intercept", "group", "label"} & settings.keys()
    fixed = {name: settings.pop(name) for name in placed}
    if fixed and geom in _INTERCEPTS:
        data, mapping = NULL, {}
    if unknown := sorted(mapping.keys() - AESTHETICS):
        warn(f"Ignoring unknown aesthetics: {', '.join(unknown)}")
    unused = {*settings, *fixed, *unknown, *["linewidth"] * (geom in _WITHOUT_WIDTHS)}
    unused |= {"y"} if stat == "function" else set()
    mapping = {name: formula for name, formula in mapping.items() if name not in unused}
    columns = _columns(mapping, fixed, data)
    return Layer(part.name, geom, stat, data, mapping, columns, settings)


def _data_of(own: Value | None, inherited: Value) -> Value:
    if own is not None and own.type_name == "closure":
        return checked_data(call(own, inherited))
    return own or inherited


def _columns(mapping: Arguments, fixed: Arguments, data: Value) -> dict[str, Atomic]:
    table = dict(as_list(data).items())
    formulas = {name: code for name, code in mapping.items() if not is_computed(code)} | fixed
    found = {name: column_for(formula, table, name) for name, formula in formulas.items()}
    columns = {name: column for name, column in found.items() if column is not None}
    rows = row_count(data) if table else max(map(len, columns.values()), default=0)
    for name, column in columns.items():
        if len(column) not in (1, rows):
            raise RError(
                f"Aesthetics must be either length 1 or the same as the data ({rows}).",
                hint=f"{name} = {title_of(formulas[name])[:60]} has {len(column)} values.",
            )
    return {
        name: column if len(column) == rows else take_rows(column, np.zeros(rows, int))
        for name, column in columns.items()
    }


def with_shared_levels(layers: list[Layer]) -> list[Layer]:
    """Categories as factors. Text sorts across all the layers, and NA is the last category."""

    def levelled(aesthetic: str, column: Atomic) -> Atomic:
        if aesthetic not in _SHOWING_NA or not is_discrete(column) or column.inherits("AsIs"):
            return column
        peers = [layer.columns[aesthetic] for layer in layers if aesthetic in layer.columns]
        if len(peers) > 1 and all(isinstance(peer, Character) for peer in peers):
            names = as_factor(Character(np.concatenate([peer.data for peer in peers])))
            column = with_levels(aesthetic, column, levels_of(names))
        return naming_na(column) if column.has_na() else column

    return [layer.with_each_column(levelled) for layer in layers]


def with_shared_calendars(layers: list[Layer]) -> list[Layer]:
    """On an axis of dates, a plain number is a date, as in `xintercept = as.numeric(day)`."""
    calendars = {
        name[0]: column.keeping("class", "tzone")
        for layer in layers
        for name, column in layer.columns.items()
        if name in POSITIONS and is_calendar(column)
    }

    def dated(aesthetic: str, column: Atomic) -> Atomic:
        is_plain = aesthetic in POSITIONS and not (column.classes or is_discrete(column))
        if is_plain and aesthetic[0] in calendars:
            return as_double(column).with_attrs(calendars[aesthetic[0]])
        return column

    return [layer.with_each_column(dated) for layer in layers]


def naming_na(column: Atomic) -> Atomic:
    factor = as_factor(column)
    codes, levels = codes_of(factor), levels_of(factor)
    return make_factor(np.where(codes < 0, len(levels), codes), [*levels, NA_LEVEL])


def is_horizontal(layer: Layer) -> bool:
    """Whether the layer runs along y, as bars do in `geom_col(aes(sales, region))`."""
    if "orientation" in layer.settings:
        return name_of(layer.settings["orientation"]) == "y"
    x, y = layer.columns.get("x"), layer.columns.get("y")
    if layer.stat in _ONE_VARIABLE:
        return x is None and y is not None
    if layer.geom in ("errorbar", "linerange", "pointrange", "crossbar"):
        return "xmin" in layer.columns and "ymin" not in layer.columns
    if layer.geom in ("bar", "col", "boxplot", "violin") or layer.stat == "summary":
        return x is not None and not is_discrete(x) and (y is None or is_discrete(y))
    return False


def other_axis(name: str) -> str:
    """`xmin` for `ymin`, `nudge_y` for `nudge_x`, and so on. Other names stay."""
    return _OTHER_AXIS.get(name, name)


def transposed(layer: Layer) -> Layer:
    """plotnine's layers all run along x, so a horizontal plot is drawn upright and flipped."""
    return layer._replace(
        geom=_TRANSPOSED_GEOMS.get(layer.geom, layer.geom),
        mapping={other_axis(name): value for name, value in layer.mapping.items()},
        columns={other_axis(name): value for name, value in layer.columns.items()},
        settings={
            "width" if name == "height" else other_axis(name): value
            for name, value in layer.settings.items()
        },
    )


def check(layer: Layer) -> None:
    """Refuse the mappings that beginners try and ggplot2 cannot draw."""
    columns = layer.columns
    if layer.stat in ("count", "bin") and {"x", "y"} <= columns.keys():
        raise RError(
            f"`stat_{layer.stat}()` must only have an x or y aesthetic.",
            hint=f"{layer.function}() counts rows. For bars as high as {layer.title('y')},"
            " use geom_col().",
        )
    if layer.stat in ("bin", "density") and "x" in columns and is_discrete(columns["x"]):
        raise RError(
            f"`stat_{layer.stat}()` requires a continuous x aesthetic.",
            hint=f"{layer.title('x')} is not numeric. To count its categories, use geom_bar().",
        )
