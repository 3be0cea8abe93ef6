"""Tests of whether each residual follows from those before it."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    Numeric,
    Promise,
    RError,
    Value,
    as_double,
    builtin,
    call,
    chi_square_p,
    f_p_value,
    htest,
    normal_cdf,
    require_memory,
    write,
)
from rlike_regression.diagnostics.auxiliary import LeastSquares, Tested
from rlike_regression.model import Regression, regression

R_PACKAGE = "lmtest"

_EXACT_ROWS = 100
_BATCH_CELLS = 1_000_000
_RELATIONS = {"greater": "greater than", "two.sided": "not", "less": "less than"}
_SIGNS = {"two.sided": " != ", "positive": " > ", "negative": " < "}


def durbin_watson(residuals: Array, lag: int = 1) -> Array:
    """The statistic of each column."""
    changes = residuals[lag:] - residuals[:-lag]
    return np.asarray((changes**2).sum(axis=0) / (residuals**2).sum(axis=0))


def _basis(model: Regression, x: Array) -> Array:
    return np.asarray(np.linalg.qr(x[:, model.solution.kept])[0])


@builtin(
    'dwtest(formula, order.by = NULL, alternative = c("greater", "two.sided", "less"),'
    " iterations = 15, exact = NULL, tol = 1e-10, data = NULL)",
    ignore=["iterations", "tol"],
)
def dwtest(
    formula: Promise,
    order_by: Value | None,
    alternative: Literal["greater", "two.sided", "less"],
    exact: bool | None,
    data: Value | None,
) -> List:
    """The Durbin-Watson test for serial correlation. Near 2 means none, and less means positive.

    Example:
    dwtest(lm(Temp ~ Wind, data = airquality))
    """
    tested = Tested.of(formula, data, order_by)
    tested.refuse_weights()
    if tested.model.df_residual < 2:
        raise RError("not enough observations for computing a p value")
    statistic, basis = float(durbin_watson(tested.fit.residuals)), _basis(tested.model, tested.x)
    is_exact = len(basis) < _EXACT_ROWS if exact is None else exact
    below, above = (_exact_tails if is_exact else _normal_tails)(statistic, basis)
    return htest(
        statistic={"DW": statistic},
        method="Durbin-Watson test",
        alternative=f"true autocorrelation is {_RELATIONS[alternative]} 0",
        p_value={"greater": below, "less": above}.get(alternative, 2 * min(below, above)),
        data_name=tested.name,
    )


def _normal_tails(statistic: float, basis: Array) -> tuple[float, float]:
    """From the exact mean and variance (Durbin and Watson, 1971), without an n by n matrix."""
    (n, rank), changes = basis.shape, np.diff(basis, axis=0)
    inner, second = changes.T @ changes, np.diff(changes, axis=0, prepend=0, append=0)
    total = 2 * (n - 1) - np.trace(inner)
    squares = 2 * (3 * n - 4) - 2 * (second**2).sum() + (inner**2).sum()
    df = n - rank
    z = (statistic - total / df) / math.sqrt(2 * (squares - total**2 / df) / (df * (df + 2)))
    below, above = normal_cdf(np.array([z, -z]))
    return below, above


def _exact_tails(statistic: float, basis: Array) -> tuple[float, float]:
    complement = np.linalg.qr(basis, mode="complete")[0][:, basis.shape[1] :]
    changes = np.diff(complement, axis=0)
    weights = np.linalg.eigvalsh(changes.T @ changes) - statistic
    return _chance_negative(weights), _chance_negative(-weights)


def _chance_negative(weights: Array) -> float:
    """That a weighted sum of squared standard normals is below 0.

    This inverts the Laplace transform along a line through its saddle point, where the integrand
    hardly oscillates, so even a tiny probability keeps its digits.
    """
    if weights.min() >= 0:
        return 0.0

    def log_integrand(s: Array) -> Array:
        return np.asarray(-np.log(1 + 2 * np.outer(s, weights)).sum(axis=1) / 2 - np.log(s))

    trials = np.linspace(0, 1, 202)[1:-1] / (-2 * weights.min())
    saddle = trials[log_integrand(trials).argmin()]
    u, step = np.linspace(-30, 30, 3001, retstep=True)
    spread = min(saddle, 1 / (-2 * weights.min()) - saddle)
    heights = np.exp(log_integrand(saddle + 1j * spread * np.sinh(u))).real * np.cosh(u)
    return min(float(heights.sum() * spread * step / math.tau), 1.0)


@builtin(
    'bgtest(formula, order = 1, order.by = NULL, type = c("Chisq", "F"), data = NULL, fill = 0)'
)
def bgtest(
    formula: Promise,
    order: int,
    order_by: Value | None,
    type_: Literal["Chisq", "F"],
    data: Value | None,
) -> List:
    """The Breusch-Godfrey test for serial correlation, at lags up to `order`.

    Example:
        bgtest(lm(Employed ~ GNP, longley))
    """
    tested = Tested.of(formula, data, order_by)
    tested.refuse_weights()
    plain, n = tested.fit, len(tested.y)
    df = n - tested.x.shape[1] - order
    if order < 1 or df < 1:
        raise RError("'order' must be at least 1, and less than the residual degrees of freedom")
    lags = [np.append(np.zeros(lag), plain.residuals[:-lag]) for lag in range(1, order + 1)]
    left = LeastSquares.of(np.column_stack([tested.x, *lags]), plain.residuals).squares
    gain, is_f = plain.squares - left, type_ == "F"
    statistic = gain / order / left * df if is_f else n * gain / plain.squares
    return htest(
        statistic={"LM test": statistic},
        parameter={"df1": order, "df2": df} if is_f else {"df": order},
        method=f"Breusch-Godfrey test for serial correlation of order up to {order}",
        p_value=f_p_value(statistic, order, df) if is_f else chi_square_p(statistic, order),
        data_name=tested.name,
    )


_ARGUMENTS = (
    '(model, max.lag = 1, simulate = TRUE, reps = 1000, method = c("resample", "normal"),'
    ' alternative = c("two.sided", "positive", "negative"), ...)'
)


@builtin("durbinWatsonTest" + _ARGUMENTS, "dwt" + _ARGUMENTS, package="car")
def durbin_watson_test(
    model: Value,
    max_lag: int,
    simulate: bool,
    reps: int,
    method: Literal["resample", "normal"],
    alternative: Literal["two.sided", "positive", "negative"],
) -> Value:
    """The Durbin-Watson statistic at each lag, with a p-value from random resampling.

    Example:
    set.seed(1)
    durbinWatsonTest(lm(Temp ~ Wind, data = airquality))
    """
    given = model if isinstance(model, Numeric) else call("residuals", regression(model).fit)
    residuals, lags = as_double(given).data, range(1, max_lag + 1)
    if np.isnan(residuals).any():
        raise RError("residuals include missing values")
    if not 1 <= max_lag < len(residuals) or reps < 1:
        raise RError("'max.lag' must be from 1 to below the number of rows, and 'reps' positive")
    statistics = np.array([durbin_watson(residuals, lag) for lag in lags])
    if isinstance(model, Numeric):
        return Double(statistics)
    products = [residuals[lag:] @ residuals[:-lag] / (residuals @ residuals) for lag in lags]
    parts: dict[str, object] = {"r": Double(products), "dw": Double(statistics)}
    if simulate:
        simulated = _simulated(regression(model), residuals, lags, reps, method == "normal")
        below = (simulated < statistics[:, None]).mean(axis=1)
        # Beyond the first lag, car tests both sides whatever was asked.
        alternative = alternative if max_lag == 1 else "two.sided"
        sided = {"positive": below, "negative": 1 - below}
        p_values = sided.get(alternative, 2 * np.minimum(below, 1 - below))
        parts |= {"p": Double(p_values), "alternative": alternative}
    return List.named(parts).with_class("durbinWatsonTest")


def _simulated(model: Regression, residuals: Array, lags: range, reps: int, normal: bool) -> Array:
    """The statistics of regressions with independent errors: a row for each lag."""
    n, basis, batches = len(residuals), _basis(model, model.design.x), []
    require_memory(reps * len(lags), hint="Ask for fewer replicates, such as reps = 10000.")
    width = max(_BATCH_CELLS // n, 1)
    for done in range(0, reps, width):
        size = n * min(width, reps - done)
        draws = call("rnorm", size) if normal else call("sample", Double(residuals), size, True)
        errors = as_double(draws).data.reshape(-1, n).T
        left = errors - basis @ (basis.T @ errors)
        batches.append([durbin_watson(left, lag) for lag in lags])
    return np.hstack(batches)


@builtin("print.durbinWatsonTest(x, ...)", package="car")
def print_durbin_watson_test(x: List) -> Invisible:
    """Show the autocorrelation and the statistic at each lag."""
    headings = {"r": "Autocorrelation", "dw": "D-W Statistic", "p": "p-value"}
    columns = {headings[name]: as_double(part).data for name, part in x.items() if name in headings}
    count = len(x.get("dw") or NULL)
    cells = np.column_stack([np.arange(1, count + 1), *columns.values()])
    call("print", Double.from_array(cells, [""] * count, ["lag", *columns]))
    side = x.get("alternative")
    sign = _SIGNS[side.data[0]] if isinstance(side, Character) else ""
    write(f" Alternative hypothesis: rho{'[lag]' * (count > 1)}{sign}0\n")
    return Invisible(x)
