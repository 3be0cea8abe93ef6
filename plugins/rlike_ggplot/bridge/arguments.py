"""R's values and argument names as plotnine's."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotnine

from rlike.plugin.api import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Character,
    Environment,
    List,
    Logical,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    call,
    colour_codes,
    colours,
    current,
    evaluate,
    is_factor,
    label_texts,
    line_types,
    make_frame,
    to_python,
)
from rlike_ggplot.parts import Arguments, Part

Options = dict[str, Any]
Converter = Callable[[Value], Any]

POINTS_PER_MM = 2.845
_SHAPE_NAMES = {"square": 15, "circle": 19, "triangle": 17, "diamond": 18, "plus": 3, "cross": 4}
_SHAPE_NAMES |= {"asterisk": 8, "circle open": 1, "circle filled": 21, "bullet": 20}
_DASH_NAMES: dict[object, str] = {None: "none", (0, None): "solid"}
_FINE_POINTS = frozenset(
    "family base_family lineend linejoin clip shrink inherit_blank key_glyph".split()
)
"""Arguments that change too little to refuse."""


def python_name(name: str) -> str:
    return name.replace("colour", "color").replace(".", "_").replace("linewidth", "size")


def is_discrete(column: Value) -> bool:
    return isinstance(column, Character | Logical) or is_factor(column)


def table(columns: Mapping[str, Atomic]) -> pd.DataFrame:
    """Text becomes a factor first, so that it sorts as in R."""
    frame = make_frame({name: _plottable(column) for name, column in columns.items()})
    return to_python(frame) if columns else pd.DataFrame()


def _plottable(column: Atomic) -> Vector:
    if is_discrete(column):
        return as_factor(column if is_factor(column) else column.bare())
    if column.inherits("POSIXct"):  # plotnine gets what the clocks read, and no time zone
        return as_double(call("as.POSIXct", call("as.POSIXlt", column), tz="UTC")).without("tzone")
    return column if column.inherits("Date") else as_double(column).bare()


def items(value: Value) -> list[Any]:
    """A vector's elements, with None for NA."""
    if not isinstance(value, Atomic):
        return [items(item)[0] for item in as_list(value).tolist()]
    return [None if pd.isna(item) else item for item in table({"x": value})["x"]]


def text(value: Value) -> str:
    return " ".join(label_texts(value))


def colour_list(value: Value) -> list[str]:
    codes = colour_codes(colours(value), alpha=True).tolist()
    return ["none" if code.endswith("00") else code.removesuffix("FF") for code in codes]


def shape_list(value: Value) -> list[float | str]:
    """R's numbers for symbols, or single letters. NA is no symbol."""
    given = [_SHAPE_NAMES.get(item, item) for item in items(value)]
    for shape in given:
        if isinstance(shape, str) and len(shape) != 1:
            raise RError(f"Shape aesthetic contains invalid value: '{shape}'", hint="Use 0 to 25.")
    return [" " if shape is None else shape for shape in given]


def dash_list(value: Value) -> list[Any]:
    return [_DASH_NAMES.get(dashes, dashes) for dashes in line_types(value)]


def values_for(aesthetic: str, value: Value) -> list[Any]:
    """Colours, shapes or line types as plotnine spells them. `outlier_color` counts as `color`."""
    lists: dict[str, Callable[[Value], list[Any]]] = {
        **dict.fromkeys(("color", "fill", "low", "mid", "high", "colors"), colour_list),
        "shape": shape_list,
        "linetype": dash_list,
        "label": label_texts,
    }
    return lists.get(aesthetic.rpartition("_")[2], _plain_items)(value)


def _plain_items(value: Value) -> list[Any]:
    found = items(value)
    return [int(x) if isinstance(x, float) and x.is_integer() else x for x in found]


def setting(name: str, value: Value) -> Any:
    """An argument with no special meaning: a scalar if it has one element."""
    if value is NULL:
        return None
    if value.inherits("ggpart"):
        return simple_part(Part.of(value))
    if isinstance(value, Logical) and len(value) == 1 and not value.has_na():
        return bool(value.is_true()[0])
    found = values_for(name, value)
    return found[0] if len(found) == 1 else found


def options_of(arguments: Arguments, special: Mapping[str, Converter] | None = None) -> Options:
    """Each argument under plotnine's name, converted by `special` or else as a setting."""
    named = {python_name(name): value for name, value in arguments.items()}
    return {
        name: special[name](value) if special and name in special else setting(name, value)
        for name, value in named.items()
        if name not in _FINE_POINTS
    }


def construct(maker: Callable[..., Any], options: Options, function: str) -> Any:
    """Call plotnine, refusing by name any argument that it lacks."""
    for name in options.keys() - inspect.signature(maker).parameters.keys():
        raise Unsupported(
            f"rlike's {function}() has no argument '{name.replace('_', '.')}'",
            hint=f"?{function} lists the usual arguments.",
        )
    return maker(**options)


def maker_of(part: Part, *families: str) -> Any:
    """plotnine's function for a part. R code can forge one, and must reach no other function."""
    if part.family not in families or part.name not in current().catalogue.packages["ggplot2"]:
        raise RError(f"{part.name}() cannot be used here")
    return getattr(plotnine, python_name(part.name))


def simple_part(part: Part) -> Any:
    """A position, a coordinate system, a guide or an arrow."""
    if part.name == "guide_none":
        return "none"
    options = options_of(
        part.arguments,
        {
            "title": text,
            "override_aes": lambda value: options_of(dict(as_list(value).items())),
            "length": lambda value: as_double(value).data[0] / 72,
        },
    )
    if "jitter" in part.name:
        options["random_state"] = np.random.RandomState(options.pop("seed", None) or 0)
    return construct(maker_of(part, "position", "coord", "guide", "arrow"), options, part.name)


def r_function(value: Value) -> Value:
    """A function given as itself, by its name, or as `~ .x * 2`."""
    if isinstance(value, Call) and value.inherits("formula"):
        formals = List.named({".x": MISSING, ".": Symbol(".x")})
        scope = value.attr(".Environment")
        assert isinstance(scope, Environment)
        return evaluate(Call("function", [formals, value.args[-1]]), scope)
    return call("match.fun", value)
