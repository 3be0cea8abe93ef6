"""Tests of whether a panel model's errors are correlated, over time or between individuals."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Double,
    LazyDots,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    as_double,
    as_formula,
    as_list,
    box,
    builtin,
    call,
    chi_square_p,
    deparse_line,
    f_p_value,
    htest,
    least_squares,
    make_frame,
    number,
    require_memory,
    two_sided_p,
)
from rlike_panel.problem import (
    Estimator,
    Problem,
    as_model,
    coefficient_names,
    estimator_of,
    panel_of,
    regression_of,
)
from rlike_panel.series import lag
from rlike_panel.summaries import formula_text


def _fitted(x: Promise, dots: LazyDots, estimator: Estimator | None) -> List:
    """The model as given, or else fitted from a formula and the arguments of `plm`."""
    if not isinstance(x.value(), Call):
        return as_model(x.value())
    if estimator is None and "model" not in dots.names:
        raise Unsupported("rlike needs the kind of model here", hint='Add model = "within".')
    return as_list(call("plm", x, dots, **{} if "model" in dots.names else {"model": estimator}))


@builtin('pbgtest(x, order = NULL, type = "Chisq", ...)')
def pbgtest(x: Promise, dots: LazyDots, order: int | None) -> List:
    """Breusch and Godfrey's test of serial correlation, on the transformed regression.

    A small p-value calls for robust standard errors: see `vcovHC`.

    Example:
        pbgtest(plm(inv ~ value + capital, Grunfeld), order = 2)
    """
    model = _fitted(x, dots, "pooling")
    problem, residuals = Problem.of_model(model), model.field("residuals", Double).data
    order = int(problem.panel.individual.sizes.min()) if order is None else order
    if not 0 < order < len(residuals):
        raise RError(f"'order' must be between 1 and {len(residuals) - 1}")
    predictors, _ = problem.regression(coefficient_names(model))
    lagged = [np.append(np.zeros(by), residuals[:-by]) for by in range(1, order + 1)]
    explained = least_squares(np.column_stack([predictors, *lagged]), residuals).effects
    statistic = len(residuals) * float((explained @ explained) / (residuals @ residuals))
    return htest(
        statistic={"chisq": statistic},
        parameter={"df": order},
        method="Breusch-Godfrey/Wooldridge test for serial correlation in panel models",
        p_value=chi_square_p(statistic, order),
        data_name=formula_text(model),
        alternative="serial correlation in idiosyncratic errors",
    )


@builtin('pdwtest(x, ..., alternative = "greater")')
def pdwtest(x: Promise, dots: LazyDots, alternative: Value) -> List:
    """The Durbin-Watson test of serial correlation, on the transformed regression.

    Example:
        pdwtest(plm(inv ~ value + capital, Grunfeld))
    """
    model = _fitted(x, dots, "pooling")
    predictors, y = regression_of(model)
    data = List.named({"y": Double(y), "x": Double.from_array(predictors)})
    test = as_list(
        call("dwtest", call("lm", call("as.formula", "y ~ 0 + x"), data), alternative=alternative)
    )
    return test.updated(
        {
            "method": "Durbin-Watson test for serial correlation in panel models",
            "alternative": "serial correlation in idiosyncratic errors",
            "data.name": formula_text(model),
        }
    )


@builtin("pwartest(x, ...)")
def pwartest(x: Promise, dots: LazyDots) -> List:
    """Wooldridge's test of serial correlation in a within model, which suits short panels.

    Example:
        pwartest(plm(inv ~ value + capital, Grunfeld))
    """
    model = _fitted(x, dots, "within")
    if estimator_of(model) != "within":
        raise RError("pwartest only relevant for within models")
    residuals, keys = model.field("residuals", Double), model.field("index", List)
    data = make_frame(
        {
            **dict(keys.items()),
            ".e": residuals.bare(),
            ".before": lag(residuals, [1], "row").bare(),
        }
    )
    echo = as_list(call("plm", as_formula(box(".e ~ .before")), data, model="pooling"))
    # Taking away each individual's mean makes even independent errors correlate by this much.
    expected = -1 / (panel_of(model).time.size - 1)
    slope = echo.field("coefficients", Double).data[-1]
    statistic = (slope - expected) ** 2 / as_double(call("vcovHC", echo)).data[-1]
    df = int(number(echo.get("df.residual")))
    return htest(
        statistic={"F": statistic},
        parameter={"df1": 1, "df2": df},
        p_value=f_p_value(statistic, 1, df),
        method="Wooldridge's test for serial correlation in FE panels",
        alternative="serial correlation",
        data_name="plm.model" if isinstance(x.value(), Call) else deparse_line(x.expr),
    )


@builtin('pcdtest(x, test = c("cd", "sclm", "lm"), w = NULL, ...)')
def pcdtest(x: Promise, dots: LazyDots, test: Literal["cd", "sclm", "lm"]) -> List:
    """Pesaran's test, or Breusch and Pagan's, of errors that move together across individuals.

    Example:
        pcdtest(plm(inv ~ value + capital, Grunfeld))
    """
    model = _fitted(x, dots, None)
    scores = _pairwise_scores(model)
    result: dict[str, object]
    if test == "lm":
        author, total = "Breusch-Pagan LM", float(scores @ scores)
        result = {"statistic": {"chisq": total}, "parameter": {"df": len(scores)}}
        result["p_value"] = chi_square_p(total, len(scores))
    else:
        author = "Pesaran CD" if test == "cd" else "Scaled LM"
        parts = scores if test == "cd" else (scores**2 - 1) / np.sqrt(2)
        z = float(parts.sum() / np.sqrt(len(scores)))
        result = {"statistic": {"z": z}, "p_value": two_sided_p(np.array([z]))}
    return htest(
        **result,
        method=f"{author} test for cross-sectional dependence in panels",
        alternative="cross-sectional dependence",
        data_name=deparse_line(model.get("formula") or NULL),
    )


def _pairwise_scores(model: List) -> Array:
    """For each pair of individuals: their correlation, times the root of their shared periods."""
    panel, residuals = panel_of(model), model.field("residuals", Double).data
    if len(residuals) != panel.size:
        raise RError("this test needs a within, random or pooling model")
    require_memory(panel.individual.size * (6 * panel.individual.size + 2 * panel.time.size))
    errors, seen = np.zeros((2, panel.individual.size, panel.time.size))
    cells = panel.individual.codes, panel.time.codes
    errors[cells], seen[cells] = residuals, 1
    shared, sums = seen @ seen.T, errors @ seen.T
    with np.errstate(all="ignore"):
        squares = errors**2 @ seen.T - sums**2 / shared
        correlations = (errors @ errors.T - sums * sums.T / shared) / np.sqrt(squares * squares.T)
    pairs = np.triu(shared > 1, k=1)
    if not pairs.any():
        raise RError("no two individuals share two periods")
    return np.asarray((np.sqrt(shared) * correlations)[pairs])
