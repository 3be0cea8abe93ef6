"""The pieces that the printed forms of `lm`, `glm` and `aov` share."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    List,
    Logical,
    Style,
    Value,
    as_character,
    coefficient_lines,
    deparse,
    dropped_rows_text,
    format_numbers,
    grid_lines,
    value_lines,
)

_QUARTILES = ["Min", "1Q", "Median", "3Q", "Max"]


def present(parts: Mapping[str, object]) -> List:
    """A list of the components that are not None."""
    return List.named({name: part for name, part in parts.items() if part is not None})


def formula_lines(formula: Value) -> list[str]:
    return deparse(formula.with_attrs({}))


def estimate_lines(model: List, digits: int, heading: str = "Coefficients:") -> list[str]:
    estimates = model.field("coefficients", Double)
    if len(estimates) == 0:
        return ["No coefficients"]
    texts = Character(format_numbers(estimates.data, digits)).with_names(estimates.names)
    return [heading, *value_lines(texts, Style(quote=False, gap=2))]


def quartiles(residuals: Array) -> Double:
    return Double(np.nanquantile(residuals, np.linspace(0, 1, 5))).with_names(_QUARTILES)


def coefficient_test_lines(summary: List, digits: int, stars: bool, legend: bool) -> list[str]:
    """A summary's table of coefficients, with a row of NA for each aliased one."""
    aliased, estimated = summary.field("aliased", Logical), summary.field("coefficients", Double)
    if len(aliased) == 0:
        return ["No Coefficients"]
    table = np.full((len(aliased), 4), NA_REAL)
    table[~aliased.is_true()] = estimated.array
    count = int(aliased.is_true().sum())
    remark = f" ({count} not defined because of singularities)" if count else ""
    headings = as_character(estimated.axis_labels(1) or NULL).tolist()
    body = coefficient_lines(
        table, aliased.names or [], headings, digits, stars=stars, legend=legend
    )
    return [f"Coefficients:{remark}", *body]


def dropped_lines(model: List) -> list[str]:
    text = dropped_rows_text(model.get("na.action"))
    return [f"  ({text})"] if text else []


def correlation_lines(summary: List, digits: int) -> list[str]:
    """The lower triangle, for a summary that was asked for the correlations."""
    matrix = summary.get("correlation")
    if not isinstance(matrix, Double) or len(matrix) < 2:
        return []
    names, size = as_character(matrix.axis_labels(0) or NULL).tolist(), len(matrix.array)
    texts = np.array(format_numbers(matrix.data.round(2), digits, nsmall=2), object)
    texts = np.where(np.tri(size, k=-1, dtype=bool), texts.reshape(size, size), "")
    body = grid_lines(texts[1:, :-1].T.tolist(), names[1:], names[:-1], right=False)
    return ["Correlation of Coefficients:", *body]
