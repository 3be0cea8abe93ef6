"""The sections that any model has: its errors on the training rows, and on validation rows."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import Array, FittedModel, List, RError
from rlike_regression.fitting.families import Outcome
from rlike_regression.holdout import observed_numbers, r_square
from rlike_regression.jmp.tables import measures, table, with_footnote
from rlike_regression.model import Regression

_QUANTILES = {
    "100% maximum": 1.0,
    "97.5%": 0.975,
    "90%": 0.9,
    "75% quartile": 0.75,
    "50% median": 0.5,
    "25% quartile": 0.25,
    "10%": 0.1,
    "2.5%": 0.025,
    "0% minimum": 0.0,
}


def performance_sections(model: FittedModel, validation: List | None) -> dict[str, List]:
    sets = {"Training": model.data} | ({} if validation is None else {"Validation": validation})
    if model.task == "classification":
        return _classification(model, sets)
    pairs = {name: _complete(model, rows, model.numbers(rows)) for name, rows in sets.items()}
    errors = {name: _errors(*pair) for name, pair in pairs.items()}
    return {
        "measures": measures("Measures of Fit", errors),
        "residuals": residual_section({name: y - fitted for name, (y, fitted) in pairs.items()}),
    }


def residual_section(residuals: dict[str, Array]) -> List:
    section = measures("Residual Distribution", {k: _spread(x) for k, x in residuals.items()})
    return with_footnote(
        section, "Residual = actual - predicted: a positive one was predicted too low."
    )


def _complete(model: FittedModel, rows: List, predicted: Array) -> tuple[Array, Array]:
    y = observed_numbers(model.value, rows)
    known = ~np.isnan(np.column_stack([y, predicted])).any(axis=1)
    if not known.any():
        raise RError("no row has both the response and all the predictors")
    return y[known], predicted[known]


def _errors(y: Array, fitted: Array) -> dict[str, float]:
    squares = float(((y - fitted) ** 2).sum())
    return {
        "RSquare": r_square(Regression.family, Outcome(y, np.ones(len(y))), fitted),
        "RASE": math.sqrt(squares / len(y)),
        "Mean Abs Dev": float(np.abs(y - fitted).mean()),
        "SSE": squares,
        "N": len(y),
    }


def _spread(residuals: Array) -> dict[str, float]:
    # JMP puts a quantile at (n + 1) p, which is R's type 6.
    quantiles = np.quantile(residuals, list(_QUANTILES.values()), method="weibull")
    n, mean = len(residuals), float(residuals.mean())
    deviation = float(residuals.std(ddof=1)) if n > 1 else math.nan
    return {
        **dict(zip(_QUANTILES, quantiles.tolist(), strict=True)),
        "Mean": 0 if abs(mean) < 1e-9 * deviation else mean,
        "Std Dev": deviation,
        "Std Err Mean": deviation / math.sqrt(n),
        "N": n,
    }


def _classification(model: FittedModel, sets: dict[str, List]) -> dict[str, List]:
    levels, figures, counts, residuals = model.levels, {}, [], {}
    for name, rows in sets.items():
        y, chances = _complete(model, rows, model.probabilities(rows))
        actual, predicted = y.astype(int), chances.argmax(axis=1)
        given = chances[np.arange(len(y)), actual].clip(np.finfo(float).eps)
        loss, baseline = -np.log(given).sum(), -np.log(np.bincount(actual)[actual] / len(y)).sum()
        figures[name] = {
            "Entropy RSquare": 1 - loss / baseline if baseline else math.nan,
            "RASE": math.sqrt(((1 - given) ** 2).mean()),
            "Misclassification Rate": (actual != predicted).mean(),
            "N": len(y),
        }
        cells = np.bincount(actual * len(levels) + predicted, minlength=len(levels) ** 2)
        counts.append(cells.reshape(len(levels), -1))
        residuals[name] = y - chances[:, -1]
    labels = {"Set": [name for name in sets for _ in levels], "Actual": levels * len(sets)}
    columns = {f"Predicted {x}": n for x, n in zip(levels, np.vstack(counts).T, strict=True)}
    return {
        "measures": measures("Measures of Fit", figures),
        "confusion": table("Confusion Matrix", labels, columns),
        **({"residuals": residual_section(residuals)} if len(levels) == 2 else {}),
    }
