"""Kernel density estimates, by linear binning and a Fourier convolution (Silverman 1982)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.library.stats.quantiles import quantiles
from rlike.library.stats.records import label, record, text_field
from rlike.library.stats.samples import numbers_of, variance
from rlike.runtime import Context, Dots, Invisible, builtin, call, write
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    as_double,
    make_frame,
    warn,
)
from rlike.values.deparse import deparse
from rlike.values.memory import require_memory

Kernel = Literal[
    "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
]
_BOUNDED_KERNELS: dict[str, tuple[float, Callable[[Array], Array]]] = {
    "epanechnikov": (1 / 5, lambda u: 3 / 4 * (1 - u * u)),
    "rectangular": (1 / 3, lambda u: 0.5 + 0 * u),
    "triangular": (1 / 6, lambda u: 1 - u),
    "biweight": (1 / 7, lambda u: 15 / 16 * (1 - u * u) ** 2),
    "cosine": (1 / 3 - 2 / math.pi**2, lambda u: (1 + np.cos(np.pi * u)) / 2),
    "optcosine": (1 - 8 / math.pi**2, lambda u: np.pi / 4 * np.cos(np.pi * u / 2)),
}
"""The variance of each kernel on [-1, 1], and its height at a distance from the centre."""


def _spreads(data: Array) -> tuple[float, float]:
    if len(data) < 2:
        raise RError("need at least 2 data points")
    first, third = quantiles(data, [0.25, 0.75])
    return math.sqrt(variance(data)), (third - first) / 1.34


@builtin("bw.nrd0(x)")
def silverman_bandwidth(x: Double) -> float:
    """Silverman's rule of thumb for the bandwidth of a density estimate."""
    sd, robust = _spreads(x.data)
    return float(0.9 * (min(sd, robust) or sd or abs(x.data[0]) or 1) * len(x) ** -0.2)


@builtin("bw.nrd(x)")
def scott_bandwidth(x: Double) -> float:
    """Scott's rule of thumb for the bandwidth of a density estimate."""
    return float(1.06 * min(_spreads(x.data)) * len(x) ** -0.2)


def _bandwidth(data: Array, bw: Value) -> float:
    if len(bw) != 1:
        raise RError("'bw' must be one number or the name of a rule")
    if not isinstance(bw, Character):
        return float(as_double(bw).data[0])
    if len(data) < 2:
        raise RError("need at least 2 points to select a bandwidth automatically")
    rule = {"nrd0": silverman_bandwidth, "nrd": scott_bandwidth}.get(str(bw.data[0]).lower())
    if rule is None:
        raise Unsupported(f'rlike has the bandwidth rules "nrd0" and "nrd", not "{bw.data[0]}"')
    return rule(Double(data))


@builtin(
    'density(x, bw = "nrd0", adjust = 1, kernel = "gaussian", weights = NULL, window, width,'
    " give.Rkern = FALSE, subdensity = FALSE, n = 512, from, to, cut = 3, ext = 4,"
    " old.coords = FALSE, na.rm = FALSE, ...)",
    generic=True,
)
def density(
    x: Promise,
    bw: Value,
    adjust: float,
    kernel: Kernel,
    weights: Double | None,
    n: int,
    from_: float | None,
    to: float | None,
    cut: float,
    na_rm: bool,
    context: Context,
) -> Value:
    """A smooth estimate of the distribution of x, to draw with plot() or lines()."""
    data = numbers_of(x.value(), "argument 'x' must be numeric")
    if weights is not None and len(weights) != len(data):
        raise RError("'x' and 'weights' have unequal length")
    known, finite = ~np.isnan(data), np.isfinite(data)
    if not (na_rm or known.all()):
        raise RError("'x' contains missing values", hint="Add na.rm = TRUE.")
    masses = _masses(weights, known)[finite]
    data = data[finite]
    width = adjust * _bandwidth(data, bw)
    if not 0 < width < math.inf:
        raise RError("'bw' is not positive.")
    start = data.min(initial=np.inf) - cut * width if from_ is None else from_
    end = data.max(initial=-np.inf) + cut * width if to is None else to
    if not (math.isfinite(start) and math.isfinite(end)):
        raise RError(f"non-finite '{'to' if math.isfinite(start) else 'from'}'")
    require_memory(8 * n)
    grid = np.linspace(start - 4 * width, end + 4 * width, 1 << (max(n, 512) - 1).bit_length())
    places = np.linspace(start, end, max(n, 1))
    return record(
        x=Double(places),
        y=Double(np.interp(places, grid, _smoothed(data, masses, grid, kernel, width))),
        bw=width,
        n=int(known.sum()),
        old_coords=False,
        call=context.matched_call("density.default"),
        data_name=label(x),
        has_na=False,
    ).with_class("density")


def _masses(weights: Double | None, known: Array) -> Array:
    if weights is None:
        return np.full(len(known), 1 / max(known.sum(), 1))
    if not (weights.data[known] >= 0).all():
        raise RError("'weights' must not be negative")
    if math.isclose(weights.data.sum(), 1, rel_tol=1.5e-8):
        return np.asarray(weights.data / weights.data[known].sum())
    warn("sum(weights) != 1  -- will not get true density")
    return weights.data


def _smoothed(data: Array, masses: Array, grid: Array, kernel: str, bandwidth: float) -> Array:
    size, spacing = len(grid), (grid[-1] - grid[0]) / (len(grid) - 1)
    # One spare bin at each end takes the share of the points that fall just outside.
    cell, share = np.divmod((data - grid[0]) / spacing + 1, 1)
    near = (cell >= 0) & (cell <= size)
    cell, share, masses = cell[near].astype(int), share[near], masses[near]
    binned = np.bincount(cell, masses * (1 - share), size + 2)
    binned += np.bincount(cell + 1, masses * share, size + 2)
    lags = np.arange(2 * size)
    heights = _kernel(kernel, np.minimum(lags, 2 * size - lags) * spacing / bandwidth) / bandwidth
    spectrum = np.fft.rfft(binned[1:-1], 2 * size) * np.fft.rfft(heights)
    return np.maximum(np.fft.irfft(spectrum)[:size], 0)


def _kernel(name: str, distance: Array) -> Array:
    """The kernel scaled to have a standard deviation of 1."""
    if name == "gaussian":
        return np.asarray(np.exp(-distance * distance / 2) / math.sqrt(2 * math.pi))
    spread, height = _BOUNDED_KERNELS[name]
    u = distance * math.sqrt(spread)
    return np.where(u < 1, height(u) * math.sqrt(spread), 0)


@builtin("print.density(x, digits = NULL, ...)")
def print_density(x: List, digits: int | None, dots: Dots) -> Invisible:
    """Summarise a density estimate."""
    bandwidth = x.field("bw", Double).data[0]
    write(f"\nCall:\n\t{' '.join(deparse(x.get('call') or NULL, 500))}\n\n")
    write(f"Data: {text_field(x, 'data.name')} ({text_field(x, 'n')} obs.);")
    write(f"\tBandwidth 'bw' = {bandwidth:.{digits or 4}g}\n\n")
    points = make_frame({name: x.field(name, Double) for name in "xy"})
    call("print", call("summary", points), dots, digits=digits)
    return Invisible(x)
