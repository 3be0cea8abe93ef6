"""Codings for factors."""

from __future__ import annotations

import math

import numpy as np

from rlike.library.stats.models.polynomials import monic_basis, unit_columns
from rlike.modeling.contrasts import checked_contrast, contrast_matrix, contrast_of
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    Array,
    Character,
    Double,
    Function,
    Integer,
    Logical,
    Numeric,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    is_factor,
    levels_of,
    make_factor,
    unfactor,
)
from rlike.values.memory import require_memory

_FEW_LEVELS = 9  # beyond which exact fractions are slow, and nobody prints the matrix
_SHORT_NAMES = ("treatment", "sum", "helmert", "poly", "SAS")


def _factor(x: Value) -> Vector:
    if isinstance(x, Logical):
        return make_factor(x.data.astype(np.int64), ["FALSE", "TRUE"])
    if not isinstance(x, Integer) or not is_factor(x):
        hint = "Convert the column first, with factor()."
        raise RError("contrasts apply only to factors", hint=hint)
    return x


@builtin("contrasts(x, contrasts = TRUE, sparse = FALSE)")
def contrasts_(x: Value, contrasts: bool) -> Double:
    """How a model turns the levels of this factor into columns."""
    factor = _factor(x)
    levels = levels_of(factor)
    return contrast_matrix(contrast_of(factor), levels) if contrasts else _indicators(levels)


@builtin("`contrasts<-`(x, how.many = NULL, value)")
def set_contrasts(x: Value, how_many: int | None, value: Value | None) -> Value:
    """Choose how models code this factor, as in `contrasts(f) <- contr.sum(3)`."""
    factor = _factor(x)
    return factor.with_attr("contrasts", value and checked_contrast(factor, value, how_many))


@builtin("C(object, contr, how.many, ...)")
def with_contrasts(
    object_: Value, contr: Promise | None, how_many: int | None, dots: Dots
) -> Value:
    """A factor with a coding of its own, for use inside a formula.

    Example:
        lm(len ~ C(factor(dose), sum), ToothGrowth)
    """
    factor = _factor(object_)
    if contr is None:
        coding: Value = Character(
            ["contr.poly" if factor.inherits("ordered") else "contr.treatment"]
        )
    elif isinstance(contr.expr, Symbol) and contr.expr.name in _SHORT_NAMES:
        coding = Character([f"contr.{contr.expr.name}"])
    else:
        coding = contr.value()
    if isinstance(coding, Function) or (dots.values and isinstance(coding, Character)):
        maker = coding if isinstance(coding, Function) else str(coding.data[0])
        coding = call(maker, Character(levels_of(factor)), dots)
    return set_contrasts(factor, how_many, coding)


def _levels(n: Vector) -> list[str]:
    """A count of levels, or the levels themselves."""
    counted = len(n) == 1 and isinstance(n, Numeric) and not n.has_na()
    count = float(n.data[0]) if counted else len(n)
    require_memory(count * count, hint=f"{count:g} levels are too many. Is this an ID column?")
    labels = Integer(np.arange(int(n.data[0])) + 1) if counted else unfactor(n)
    if len(labels) < 2:
        raise RError("not enough degrees of freedom to define contrasts")
    return as_character(labels).tolist()


def _indicators(levels: list[str]) -> Double:
    return Double.from_array(np.eye(len(levels)), levels, levels)


@builtin("contr.treatment(n, base = 1, contrasts = TRUE, sparse = FALSE)")
def contr_treatment(n: Vector, base: int, contrasts: bool) -> Double:
    """Dummy coding: each level is compared with the base level. This is the default."""
    levels = _levels(n)
    if not contrasts:
        return _indicators(levels)
    if not 1 <= base <= len(levels):
        raise RError("baseline group number out of range")
    kept = [i for i in range(len(levels)) if i != base - 1]
    return Double.from_array(np.eye(len(levels))[:, kept], levels, [levels[i] for i in kept])


@builtin("contr.SAS(n, contrasts = TRUE, sparse = FALSE)")
def contr_sas(n: Vector, contrasts: bool) -> Double:
    """Dummy coding with the last level as the base."""
    return contr_treatment(n, len(_levels(n)), contrasts)


@builtin("contr.sum(n, contrasts = TRUE, sparse = FALSE)")
def contr_sum(n: Vector, contrasts: bool) -> Double:
    """Effect coding, as JMP uses: each level is compared with the mean of all levels."""
    levels = _levels(n)
    matrix = np.eye(len(levels), len(levels) - 1)
    matrix[-1] = -1
    return Double.from_array(matrix, levels, None) if contrasts else _indicators(levels)


@builtin("contr.helmert(n, contrasts = TRUE, sparse = FALSE)")
def contr_helmert(n: Vector, contrasts: bool) -> Double:
    """Each level is compared with the mean of those before it."""
    levels = _levels(n)
    matrix = np.diag(np.arange(len(levels))) - np.tri(len(levels), k=-1).T
    return Double.from_array(matrix[:, 1:], levels, None) if contrasts else _indicators(levels)


@builtin("contr.poly(n, scores, contrasts = TRUE, sparse = FALSE)")
def contr_poly(n: Vector, scores: Double | None, contrasts: bool) -> Double:
    """Linear, quadratic and higher trends across the levels: the default for ordered factors."""
    count = len(_levels(n))
    points = np.arange(1.0, count + 1) if scores is None else scores.data
    if len(points) != count:
        raise RError("'scores' argument is of the wrong length")
    if not np.isfinite(points).all() or len(np.unique(points)) < count:
        raise RError("'scores' must all be different numbers")
    few = count <= _FEW_LEVELS
    basis = unit_columns(_level_polynomials(points) if few else monic_basis(points, count - 1))
    labels = ["^0", ".L", ".Q", ".C", *(f"^{power}" for power in range(4, count))][:count]
    basis[:, 0] = 1
    return Double.from_array(basis[:, int(contrasts) :], None, labels[int(contrasts) :])


def _level_polynomials(points: Array) -> Array:
    """As `monic_basis` of full degree, but rounding at the same steps as R does.

    The middle of `contr.poly(3)` is zero in theory. R prints what rounding leaves there, and so a
    BLAS that leaves something else would change the printed matrix.
    """
    powers = np.vander(points - points.mean(), increasing=True)
    reflectors = []
    for k in range(len(points) - 1):
        length = math.copysign(math.hypot(*powers[k:, k]), powers[k, k])
        normal = powers[k:, k] * (1 / length)
        normal[0] += 1
        reflectors.append(normal)
        _reflect(powers[k:, k + 1 :], normal)
        powers[k, k] = -length
    basis = np.diag(powers.diagonal())
    for k, normal in reversed(list(enumerate(reflectors))):
        _reflect(basis[k:], normal)
    return basis


def _reflect(columns: Array, normal: Array) -> None:
    """A Householder reflection in place, with each multiply and add rounded once."""
    from fractions import Fraction

    for column in columns.T:
        step = Fraction(-sum(normal * column) / normal[0])
        column[:] = [step * Fraction(u) + Fraction(x) for u, x in zip(normal, column, strict=True)]
