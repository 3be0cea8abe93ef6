"""`dummy.coef`: a coefficient for every level, the baseline included."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    Array,
    Character,
    Double,
    Invisible,
    List,
    Unsupported,
    as_double,
    builtin,
    call,
    format_numbers,
    write,
)
from rlike_regression.model import Regression, regression
from rlike_regression.variance.means import cells_of


@builtin("dummy.coef(object, use.na = FALSE, ...)")
def dummy_coefficients(object_: List) -> List:
    """Each term's coefficients, with one for every level of a factor.

    Example:
    dummy.coef(lm(breaks ~ wool + tension, data = warpbreaks))
    """
    model = regression(object_)
    terms, estimates = model.encoding.terms, np.nan_to_num(model.solution.coefficients)
    parts = {INTERCEPT: Double(estimates[:1]).with_names([INTERCEPT])} if terms.intercept else {}
    for position, label in enumerate(terms.labels):
        parts[label] = _by_level(model, position, estimates)
    return List.named(parts).with_class("dummy_coef")


def _by_level(model: Regression, position: int, estimates: Array) -> Double:
    terms, own = model.encoding.terms, np.array(model.design.assign) == position + 1
    factors = [terms.names[v] in model.encoding.xlevels for v in terms.terms[position]]
    if not any(factors):
        return Double(estimates[own]).with_names(np.array(model.names, object)[own].tolist())
    if not all(factors):
        raise Unsupported("rlike has no dummy.coef() for a number crossed with a factor")
    codes, names = cells_of(model, position)
    values = np.zeros(len(names))
    values[codes] = model.design.x[:, own] @ estimates[own]
    return Double(values).with_names(names)


@builtin("print.dummy_coef(x, ...)")
def print_dummy_coefficients(x: List) -> Invisible:
    """Show each term's levels above their coefficients."""
    labels, rows = [], []
    for label, part in x.items():
        values = as_double(part)
        lines = [values.names or []] * (len(values) > 1) + [format_numbers(values.data)]
        labels += [f"{label}:   ", ""][: len(lines)]
        rows += lines
    width = max(map(len, rows), default=0)
    cells = np.array([[*row, *[""] * (width - len(row))] for row in rows], object).reshape(
        len(rows), width
    )
    write("Full coefficients are \n")
    grid = Character.from_array(cells, labels, [""] * width)
    call("print", grid, quote=False, right=True)
    return Invisible(x)
