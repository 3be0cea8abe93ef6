"""How a series, such as a regression's residuals, follows from its own past."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.inference.htest import htest
from rlike.library.stats.records import label, record, text_field
from rlike.library.stats.samples import table_of
from rlike.runtime import Dots, Invisible, builtin, call, write
from rlike.values import (
    Array,
    Double,
    Integer,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    box,
)

Kind = Literal["correlation", "covariance", "partial"]

_TITLES = {
    "correlation": ("Autocorrelations", "ACF"),
    "covariance": ("Autocovariances", "ACF (cov)"),
    "partial": ("Partial autocorrelations", "Partial ACF"),
}
"""What each kind is called when printed, and on a plot."""


def _series(x: Value) -> Array:
    table = table_of(x, "'x' must be numeric").data
    if table.shape[1] > 1:
        raise Unsupported("rlike takes one series at a time")
    if table.size == 0 or np.isnan(table).any():
        raise RError("missing values in object", hint="The series must have no gaps.")
    return table[:, 0]


def _autocovariances(series: Array, most: int, demean: bool = True) -> Array:
    """At the lags from 0 to `most`."""
    n, centred = len(series), series - series.mean() if demean else series
    return np.array([centred[lag:] @ centred[: n - lag] / n for lag in range(most + 1)])


def _partial(correlations: Array) -> Array:
    """Each lag's last coefficient in an autoregression, by Durbin's (1960) recursion."""
    slopes, lasts = np.empty(0), []
    for lag in range(1, len(correlations)):
        earlier = correlations[1:lag]
        last = (correlations[lag] - slopes @ earlier[::-1]) / (1 - slopes @ earlier)
        slopes = np.append(slopes - last * slopes[::-1], last)
        lasts.append(last)
    return np.array(lasts)


@builtin(
    'acf(x, lag.max = NULL, type = c("correlation", "covariance", "partial"), plot = TRUE,'
    " na.action = na.fail, demean = TRUE, ...)"
)
def acf(
    x: Promise, lag_max: int | None, type_: Kind, plot: bool, demean: bool, dots: Dots
) -> List | Invisible:
    """The correlation of a series with itself at each lag. `pacf` allows for the lags between.

    Example:
        errors <- residuals(lm(Employed ~ GNP, longley))
        acf(errors, plot = FALSE)
        pacf(errors, lag.max = 4)
    """
    series, first = _series(x.value()), int(type_ == "partial")
    usual = math.floor(10 * math.log10(len(series)))
    most = min(usual if lag_max is None else lag_max, len(series) - 1)
    if most < first:
        raise RError(f"'lag.max' must be at least {first}")
    values = _autocovariances(series, most, demean)
    if type_ != "covariance":
        values = _partial(values / values[0]) if first else values / values[0]
    result = record(
        acf=Double.from_array(values[:, None, None]),
        type=type_,
        n_used=len(series),
        lag=Double.from_array(np.arange(first, most + 1)[:, None, None]),
        series=label(x),
        snames=None,
    ).with_class("acf")
    if not plot:
        return result
    call("plot", result, dots)
    return Invisible(result)


@builtin("pacf(x, lag.max = NULL, plot = TRUE, na.action = na.fail, ...)")
def pacf(x: Promise, lag_max: int | None, plot: bool, dots: Dots) -> List | Invisible:
    """The correlation of a series with itself at each lag, given the values between."""
    return acf(x, lag_max, "partial", plot, demean=True, dots=dots)


def _titles(x: List) -> tuple[str, str]:
    return _TITLES.get(text_field(x, "type"), _TITLES["correlation"])


@builtin("print.acf(x, digits = 3L, ...)")
def print_acf(x: List, digits: int) -> Invisible:
    """Show the value at each lag."""
    write(f"\n{_titles(x)[0]} of series ‘{text_field(x, 'series')}’, by lag\n\n")
    values = Double(x.field("acf", Double).data)
    named = values.with_names([f"{lag:.0f}" for lag in x.field("lag", Double).data])
    call("print", call("round", named, digits), digits=digits)
    return Invisible(x)


@builtin("plot.acf(x, ci = 0.95, ...)")
def plot_acf(x: List, ci: float, dots: Dots) -> None:
    """A spike at each lag. Dashed lines show how far chance alone would take a correlation."""
    lags, values = (x.field(name, Double).bare() for name in ("lag", "acf"))
    has_band = ci > 0 and text_field(x, "type") != "covariance"
    size = x.field("n.used", Integer).data[0]
    reach = special.ndtri((1 + ci) / 2) / np.sqrt(size) if has_band else 0.0
    usual: dict[str, Value] = {
        "type": box("h"),
        "xlab": box("Lag"),
        "ylab": box(_titles(x)[1]),
        "main": box(f"Series {text_field(x, 'series')}"),
        "ylim": call("range", values, Double([-reach, reach])),
    }
    call("plot", lags, values, dots, **{k: v for k, v in usual.items() if k not in dots.names})
    call("abline", h=0.0)
    if has_band:
        call("abline", h=Double([-reach, reach]), col="blue", lty=2)


@builtin('Box.test(x, lag = 1, type = c("Box-Pierce", "Ljung-Box"), fitdf = 0)')
def box_test(x: Promise, lag: int, type_: Literal["Box-Pierce", "Ljung-Box"], fitdf: float) -> List:
    """The test that a series has no autocorrelation at any lag up to `lag`.

    Example:
        Box.test(residuals(lm(Employed ~ GNP, longley)), lag = 3, type = "Ljung-Box")
    """
    series = _series(x.value())
    n = len(series)
    if not 1 <= lag < n:
        raise RError("'lag' must be at least 1, and less than the length of the series")
    covariances = _autocovariances(series, lag)
    weights = 1 if type_ == "Box-Pierce" else (n + 2) / (n - np.arange(1, lag + 1))
    statistic = n * (weights * (covariances[1:] / covariances[0]) ** 2).sum()
    return htest(
        statistic={"X-squared": statistic},
        parameter={"df": lag - fitdf},
        p_value=special.chdtrc(lag - fitdf, statistic),
        method="Box-Pierce test" if type_ == "Box-Pierce" else "Box-Ljung test",
        data_name=label(x),
    )
