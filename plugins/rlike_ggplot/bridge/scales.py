"""Scales, and ggplot2's defaults where plotnine has others."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import plotnine
from mizani.breaks import breaks_extended

from rlike.plugin.api import (
    NULL,
    Atomic,
    Function,
    RError,
    Value,
    Vector,
    as_factor,
    call,
    codes_of,
    from_python,
    is_factor,
    label_texts,
    levels_of,
    name_of,
)
from rlike_ggplot.bridge.arguments import (
    Converter,
    Options,
    construct,
    is_discrete,
    items,
    options_of,
    python_name,
    r_function,
    setting,
    text,
    values_for,
)
from rlike_ggplot.bridge.layers import NA_LEVEL, Layer
from rlike_ggplot.parts import Part, standard_name

_USUAL_SHAPES = [16, 17, 15, 3, 7, 8, 0, 1, 2, 4, 5, 6]
_BLUES = {"low": "#132B43", "high": "#56B1F7"}
_KINDS = {"viridis_c": "cmap", "viridis_d": "cmap_d", "date": "datetime"}
_DISCRETE = {"discrete", "manual", "brewer", "viridis_d", "grey", "hue"}
_VIRIDIS = dict(zip("ABCDEH", "magma inferno plasma viridis cividis turbo".split(), strict=True))
_BREWER_TYPES = {
    **dict.fromkeys("Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3".split(), "qual"),
    **dict.fromkeys("BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral".split(), "div"),
}
_RENAMED = {"transform": "trans", "label": "labels", "limit": "limits"}


def aesthetic_of(scale: Part) -> str:
    return standard_name(scale.kind.partition("_")[0])


def plotnine_scales(given: dict[str, Part], layers: Sequence[Layer]) -> Iterator[Any]:
    """`given` has the user's scales by aesthetic."""
    for aesthetic in dict.fromkeys([*given, "x", "y", "colour", "fill", "shape", "linetype"]):
        users = [layer for layer in layers if aesthetic in layer.columns]
        if aesthetic in given:
            yield _scale(aesthetic, given[aesthetic], users)
        elif kind := _usual_kind(aesthetic, users, layers):
            yield _scale(aesthetic, Part(f"scale_{aesthetic}_{kind}", {}), users)


def _usual_kind(aesthetic: str, users: Sequence[Layer], layers: Sequence[Layer]) -> str | None:
    if not users:
        counted = aesthetic == "fill" and any(layer.stat == "bin_2d" for layer in layers)
        return "continuous" if counted else None
    column = users[0].columns[aesthetic]
    if aesthetic in ("x", "y"):
        return "datetime" if column.inherits("POSIXct") else None
    if column.inherits("AsIs"):
        return "identity"
    if aesthetic in ("shape", "linetype"):
        return "discrete"
    if is_discrete(column):
        return "viridis_d" if column.inherits("ordered") else "discrete"
    return None if column.classes else "continuous"


def _scale(aesthetic: str, part: Part, users: Sequence[Layer]) -> Any:
    name, kind = python_name(aesthetic), part.kind.partition("_")[2]
    kind = kind or ("discrete" if name in ("shape", "linetype") else "continuous")
    for layer in users if kind != "identity" else ():
        _check(layer, aesthetic, kind, part)
    arguments = {_RENAMED.get(key, key): value for key, value in part.arguments.items()}
    options = options_of(arguments, _converters(name, kind))
    _check_lengths(kind, options, part)
    options.pop("space", None)  # "Lab" is the only one that ggplot2 has
    if "n_breaks" in options:
        options["breaks"] = breaks_extended(options.pop("n_breaks"))
    if name in ("x", "y") and kind not in _DISCRETE and _is_single(options.get("breaks")):
        options.setdefault("minor_breaks", False)  # they go between breaks
    if kind == "datetime" and "date_labels" not in options:
        options.setdefault("labels", _clock_labels)
    if kind == "identity":
        return _identity(name, options)
    if name == "shape" and kind == "discrete":
        kind, options["values"] = "manual", _USUAL_SHAPES
    elif name == "linetype":
        options.setdefault("na_value", "none")
    elif name in ("size", "alpha") and kind == "discrete":
        kind = "ordinal"
    elif name in ("color", "fill"):
        kind, options = _colour_scale(kind, options)
    maker = getattr(plotnine, f"scale_{name}_{_KINDS.get(kind, kind)}")
    scale = construct(maker, options, part.name)
    if name in ("color", "fill") and any(_has_na(layer.columns[aesthetic]) for layer in users):
        scale.palette = _ending_in(scale.na_value, scale.palette)
    return scale


def _clock_labels(times: Sequence[datetime]) -> list[str]:
    """The days, the hours, or both: whichever tells the breaks apart."""
    if not any(time.hour or time.minute or time.second for time in times):
        return [f"{time:%Y-%m-%d}" for time in times]
    form = "%H:%M:%S" if any(time.second for time in times) else "%H:%M"
    days = "%b %d " * (len({time.date() for time in times}) > 1)
    return [time.strftime(days + form) for time in times]


def _is_single(breaks: object) -> bool:
    return isinstance(breaks, list) and len(breaks) == 1


def _has_na(column: Atomic) -> bool:
    return is_factor(column) and NA_LEVEL in levels_of(column)


def _ending_in(colour: str, palette: Callable[[int], Any]) -> Callable[[int], Any]:
    def extended(count: int) -> Any:
        others = palette(max(count - 1, 1))
        if isinstance(others, dict):
            return others | {NA_LEVEL: colour}
        return [*others[: count - 1], colour]

    return extended


def _identity(name: str, options: Options) -> Any:
    """Names and numbers of colours, shapes and line types still need translating."""
    scale = construct(getattr(plotnine, f"scale_{name}_identity"), options, "scale_identity")
    scale.map = lambda x, limits=None: values_for(name, from_python(pd.Series(x).astype(object)))
    return scale


def _colour_scale(kind: str, options: Options) -> tuple[str, Options]:
    if kind == "continuous":
        kind = "viridis_c" if options.pop("type", None) == "viridis" else "gradient"
    if kind == "gradient":
        return kind, _BLUES | options
    if kind.startswith("viridis"):
        option = str(options.pop("option", "D"))
        reverse = "_r" if options.pop("direction", 1) < 0 else ""
        return kind, options | {"cmap_name": _VIRIDIS.get(option, option) + reverse}
    if kind in ("brewer", "distiller") and isinstance(options.get("palette"), str):
        options["type"] = _BREWER_TYPES.get(options["palette"], "seq")
    return kind, {"direction": -1} | options if kind == "distiller" else options


def _converters(aesthetic: str, kind: str) -> dict[str, Converter]:
    def points(value: Value) -> list[Any]:
        return label_texts(value) if kind in _DISCRETE else items(value)

    def limits(value: Value) -> Any:
        if value is NULL:
            return None
        return _callback(value, points) if isinstance(value, Function) else points(value)

    def listing(convert: Callable[[Value], list[Any]]) -> Converter:
        return lambda value: False if value is NULL else _by_name_or_call(value, convert)

    return {
        "name": text,
        "limits": limits,
        "breaks": listing(lambda value: points(call("unname", value))),
        "minor_breaks": listing(items),
        "labels": listing(label_texts),
        "values": lambda value: _by_name_or_call(
            value, items if kind == "gradientn" else lambda x: values_for(aesthetic, x)
        ),
        "na_value": lambda value: setting(aesthetic, value),
        "expand": lambda value: tuple(items(value)),
        "guide": guide,
        "trans": name_of,
    }


def guide(value: Value) -> Any:
    """None for no guide, which R spells "none" or FALSE."""
    found = setting("", value)
    if not found or found == "none":
        return None
    return python_name(found) if isinstance(found, str) else found


def _by_name_or_call(value: Value, convert: Callable[[Value], list[Any]]) -> Any:
    if not isinstance(value, Vector):
        return _callback(r_function(value), convert)
    found = convert(value)
    return dict(zip(value.names, found, strict=True)) if value.names else found


def _callback(function: Value, convert: Callable[[Value], list[Any]]) -> Callable[[Any], Any]:
    def apply(points: Any) -> list[Any]:
        # Undoing a log scale turns a break at 15 into 15.000000000000004.
        tidied = [float(f"{x:.13g}") if isinstance(x, float) else x for x in points]
        return convert(call(function, from_python(pd.Series(tidied))))

    return apply


def _check_lengths(kind: str, options: Options, part: Part) -> None:
    limits, breaks, labels = (options.get(name) for name in ("limits", "breaks", "labels"))
    if kind not in (*_DISCRETE, "identity") and isinstance(limits, list) and len(limits) != 2:
        raise RError(f"`limits` in `{part.name}()` must be two numbers, as in c(0, 10).")
    if isinstance(breaks, list) and isinstance(labels, list) and len(breaks) != len(labels):
        raise RError(
            "`breaks` and `labels` have different lengths.",
            hint=f"There are {len(breaks)} breaks and {len(labels)} labels.",
        )


def _check(layer: Layer, aesthetic: str, kind: str, part: Part) -> None:
    column, title = layer.columns[aesthetic], layer.title(aesthetic)
    if is_discrete(column) and kind not in _DISCRETE:
        raise RError(
            "Discrete value supplied to a continuous scale.",
            hint=f"{title} is text or a factor, but {part.name}() is for numbers.",
        )
    if not is_discrete(column) and kind in _DISCRETE:
        raise RError(
            "Continuous value supplied to a discrete scale.",
            hint=f"{title} is numeric. To treat it as categories, write factor({title}).",
        )
    values = part.arguments.get("values")
    if kind == "manual" and isinstance(values, Atomic) and not values.names:
        needed = len(np.setdiff1d(codes_of(as_factor(column)), [-1])) - _has_na(column)
        if len(values) < needed:
            raise RError(
                f"Insufficient values in manual scale. {needed} needed but only {len(values)}"
                " provided.",
                hint=f"Give a value for each category of {title}.",
            )
