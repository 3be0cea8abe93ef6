"""The statistics that rlike computes for plotnine: trends, summaries and functions' curves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotnine
from plotnine.stats.binning import assign_bins, breaks_from_binwidth

from rlike.plugin.api import (
    NULL,
    Array,
    Dots,
    Double,
    List,
    RError,
    Symbol,
    Unsupported,
    Value,
    as_double,
    as_formula,
    as_list,
    call,
    current,
    make_formula,
    make_frame,
    name_of,
    t_quantile,
    to_python,
)
from rlike_ggplot.bridge.arguments import Options, r_function
from rlike_ggplot.bridge.loess import loess
from rlike_ggplot.parts import Arguments

Smoother = Callable[[pd.DataFrame, Array, Options], pd.DataFrame]

_MOST_BINS = 100_000
_OLD_NAMES = {"fun.y": "fun", "fun.ymin": "fun.min", "fun.ymax": "fun.max"}
_SUMMARIES = {"fun": "y", "fun.min": "ymin", "fun.max": "ymax"}


class Bins(plotnine.stat_bin):
    """ggplot2's bins: the first is centred on the least value, and rounding error moves no row."""

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        breaks, closed = self._breaks(scales.x), self.params["closed"]
        fuzz = 1e-8 * np.diff(breaks).min()
        inside = data["x"].between(breaks[0] - fuzz, breaks[-1] + fuzz)
        x = (data["x"] + (fuzz if closed == "left" else -fuzz)).clip(breaks[0], breaks[-1] - fuzz)
        return assign_bins(x.where(inside), breaks, data.get("weight"), self.params["pad"], closed)

    def _breaks(self, scale: Any) -> Array:
        if self.params["breaks"] is not None:
            return np.sort(scale.transform(np.array(self.params["breaks"], float)))
        width, centre, edge = (self.params[name] for name in ("binwidth", "center", "boundary"))
        low, high = scale.dimension()
        if width is None:
            width = (high - low) / max(self.params["bins"] - 1, 1) or 0.1
            centre = low if centre is None and edge is None else centre
        if width > 0 and (high - low) / width > _MOST_BINS:
            raise RError("The number of histogram bins is too large.", hint="Raise binwidth.")
        breaks = breaks_from_binwidth((low, high - 1e-8 * width), width, centre, edge)
        return np.asarray(breaks)


def take_functions(stat: str, arguments: Arguments) -> Options:
    """Remove the arguments that are R code, and give plotnine's options that run them."""
    takers = {"smooth": _trend, "summary": _summary, "function": _curve}
    return takers[stat](arguments) if stat in takers else {}


def _spliced(extras: Value) -> Dots:
    given = as_list(extras).items()
    return Dots([value for _, value in given], tuple(name or None for name, _ in given))


def _curve(arguments: Arguments) -> Options:
    if "fun" not in arguments:
        raise RError('argument "fun" is missing, with no default')
    function, extras = r_function(arguments.pop("fun")), _spliced(arguments.pop("args", NULL))
    return {"fun": lambda x: as_double(call(function, float(x), extras)).data[0]}


def _summary(arguments: Arguments) -> Options:
    for old in _OLD_NAMES.keys() & arguments.keys():
        arguments[_OLD_NAMES[old]] = arguments.pop(old)
    extras = _spliced(arguments.pop("fun.args", NULL))
    whole = r_function(arguments.pop("fun.data")) if "fun.data" in arguments else "mean_se"
    each = {y: r_function(arguments.pop(fun)) for fun, y in _SUMMARIES.items() if fun in arguments}

    def summarise(values: pd.Series) -> pd.DataFrame:
        y = Double(values.dropna().to_numpy(float))
        if not each:
            return pd.DataFrame(to_python(call("as.data.frame", call(whole, y, extras))))
        found = {name: as_double(call(function, y, extras)).data for name, function in each.items()}
        return pd.DataFrame(dict.fromkeys(("ymin", "ymax"), found.get("y")) | found)

    return {"fun_data": summarise}


def _trend(arguments: Arguments) -> Options:
    method, formula = arguments.pop("method", NULL), arguments.pop("formula", NULL)
    extras = _spliced(arguments.pop("method.args", NULL))
    if method is NULL or name_of(method) in ("auto", "loess", "gam"):
        return {"method": _local_trend}
    if formula is NULL:
        formula = make_formula(Symbol("y"), Symbol("x"), current().base)
    return {"method": _model_trend(r_function(method), as_formula(formula), extras)}


def _model_trend(fitter: Value, formula: Value, extras: Dots) -> Smoother:
    def trend(data: pd.DataFrame, at: Array, options: Options) -> pd.DataFrame:
        known = make_frame({name: Double(data[name].to_numpy(float)) for name in "xy"})
        model = call(fitter, formula, extras, data=known)
        if not (isinstance(model, List) and model.inherits("lm")):
            raise Unsupported('geom_smooth() takes method = "lm", "glm" or "loess"')
        predicted = as_list(call("predict", model, make_frame({"x": Double(at)}), se_fit=True))
        fit, error = (predicted.field(name, Double).data for name in ("fit", "se.fit"))
        if not model.inherits("glm"):
            return _band(at, fit, error, to_python(call("df.residual", model)), options)
        band, inverse = _band(at, fit, error, np.inf, options), model.field("family", List)
        for name in band.columns.intersection(["y", "ymin", "ymax"]):
            link = Double(band[name].to_numpy())
            band[name] = as_double(call(inverse.field("linkinv", Value), link)).data
        return band

    return trend


def _local_trend(data: pd.DataFrame, at: Array, options: Options) -> pd.DataFrame:
    x, y = data["x"].to_numpy(float), data["y"].to_numpy(float)
    return _band(at, *loess(x, y, at, options["span"]), options)


def _band(at: Array, fit: Array, error: Array, freedom: float, options: Options) -> pd.DataFrame:
    curve = pd.DataFrame({"x": at, "y": fit})
    if not options["se"]:
        return curve
    half = error * t_quantile((1 + options["level"]) / 2, freedom)
    return curve.assign(se=error, ymin=fit - half, ymax=fit + half)
