"""Tests of whether a panel model's errors are correlated, over time or between individuals."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_list,
    builtin,
    call,
    chi_square_p,
    deparse_line,
    htest,
    least_squares,
    two_sided_p,
)
from rlike_panel.problem import Problem, as_model, panel_of
from rlike_panel.summaries import formula_text


@builtin('pbgtest(x, order = NULL, type = "Chisq", ...)')
def pbgtest(x: Value, order: int | None) -> List:
    """Breusch and Godfrey's test of serial correlation, on the transformed regression.

    A small p-value calls for robust standard errors: see `vcovHC`.

    Example:
        pbgtest(plm(inv ~ value + capital, Grunfeld), order = 2)
    """
    model = as_model(x)
    problem, residuals = Problem.of_model(model), model.field("residuals", Double).data
    order = int(problem.panel.individual.sizes.min()) if order is None else order
    if not 0 < order < len(residuals):
        raise RError(f"'order' must be between 1 and {len(residuals) - 1}")
    predictors, _ = problem.regression(model.field("coefficients", Double).names or [])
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


@builtin("pdwtest(x, ...)")
def pdwtest(x: Value, dots: Dots) -> List:
    """The Durbin-Watson test of serial correlation, on the transformed regression.

    Example:
        pdwtest(plm(inv ~ value + capital, Grunfeld))
    """
    model = as_model(x)
    predictors, y = Problem.of_model(model).regression(
        model.field("coefficients", Double).names or []
    )
    data = List.named({"y": Double(y), "x": Double.from_array(predictors)})
    test = as_list(call("dwtest", call("lm", call("as.formula", "y ~ 0 + x"), data), dots))
    return test.updated(
        {
            "method": "Durbin-Watson test for serial correlation in panel models",
            "alternative": "serial correlation in idiosyncratic errors",
            "data.name": formula_text(model),
        }
    )


@builtin('pcdtest(x, test = c("cd", "lm"), w = NULL, ...)')
def pcdtest(x: Value, test: Literal["cd", "lm"]) -> List:
    """Pesaran's test, or Breusch and Pagan's, of errors that move together across individuals.

    Example:
        pcdtest(plm(inv ~ value + capital, Grunfeld))
    """
    model = as_model(x)
    scores = _pairwise_scores(model)
    result: dict[str, object]
    if test == "lm":
        author, total = "Breusch-Pagan LM", float(scores @ scores)
        result = {"statistic": {"chisq": total}, "parameter": {"df": len(scores)}}
        result["p_value"] = chi_square_p(total, len(scores))
    else:
        author, z = "Pesaran CD", float(scores.sum() / np.sqrt(len(scores)))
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
