"""How a factor's levels become columns of numbers."""

from __future__ import annotations

import numpy as np

from rlike.runtime import as_function, call, current
from rlike.values import (
    Array,
    Character,
    Double,
    Function,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    levels_of,
)

_USUAL = Character(["contr.treatment", "contr.poly"])


def contrast_of(factor: Vector) -> Value:
    """A factor's own contrasts or else the session's: a matrix, or the name of a function."""
    usual = as_character(current().options.get("contrasts", _USUAL))
    return factor.attr("contrasts") or usual.item(int(factor.inherits("ordered")))


def contrast_matrix(contrast: Value, levels: list[str]) -> Double:
    """A row for each level, from a matrix, a function or a function's name."""
    if isinstance(contrast, Character | Function):
        contrast = call(as_function(contrast, current().env), Character(levels))
    matrix = as_double(contrast)
    matrix = matrix if matrix.is_matrix else Double.from_array(matrix.data[:, None])
    if len(matrix.array) != len(levels):
        hint = f"The factor has {len(levels)} levels, and the matrix {len(matrix.array)} rows."
        raise RError("wrong number of contrast matrix rows", hint=hint)
    return matrix


def checked_contrast(factor: Vector, contrast: Value, count: int | None = None) -> Value:
    """What `contrasts(factor) <- contrast` stores. A matrix is completed to `count` columns."""
    levels = levels_of(factor)
    require_two_levels(levels, "The factor")
    if isinstance(contrast, Character) and count is None:
        return contrast
    matrix = contrast_matrix(contrast, levels)
    table, labels = matrix.array, matrix.axis_labels(1)
    count = len(levels) - 1 if count is None else count
    given = table.shape[1]
    if given < count:
        table = np.column_stack([table, _complement(table)])
    names = labels and (labels.tolist() + [""] * count)[:count]
    return Double.from_array(table[:, :count], levels, names)


def _complement(contrasts: Array) -> Array:
    """Unit columns at right angles to the constant and to the given contrasts."""
    spanned = np.column_stack([np.ones(len(contrasts)), contrasts])
    if np.linalg.matrix_rank(spanned) < spanned.shape[1]:
        raise RError("singular contrast matrix")
    return np.linalg.qr(spanned, mode="complete")[0][:, spanned.shape[1] :]


def require_two_levels(levels: list[str], name: str) -> None:
    if len(levels) < 2:
        found = f"is '{levels[0]}' in every row used" if levels else "has no rows left"
        raise RError(
            "contrasts can be applied only to factors with 2 or more levels",
            hint=f"{name} {found}, so it cannot be a predictor.",
        )
