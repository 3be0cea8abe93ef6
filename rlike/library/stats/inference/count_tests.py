"""Chi-squared tests of tables of counts."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.display import format_number
from rlike.library.stats import special
from rlike.library.stats.inference.arguments import factor_of, supplied
from rlike.library.stats.inference.htest import (
    htest,
)
from rlike.library.stats.probability.discrete import MOST_BALLS
from rlike.library.stats.probability.random_stream import session_stream
from rlike.library.stats.probability.weighted_sampling import weighted_sample
from rlike.library.stats.records import label
from rlike.library.stats.samples import numbers_of, why_not_numeric
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Double,
    Integer,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    codes_of,
    is_frame,
    levels_of,
    warn,
)
from rlike.values.memory import require_memory

_NOT_COUNTS = "all entries of 'x' must be nonnegative and finite"
APPROXIMATE = "Chi-squared approximation may be incorrect"
_ALMOST_ONE = 1 - 64 * np.finfo(float).eps


def counts_of(x: Promise, y: Promise | None) -> tuple[Vector, str]:
    """The table that a test was given, or else the one that crosses two variables; and its name."""
    table = call("as.matrix", x.value()) if is_frame(x.value()) else x.value()
    if y is not None and len(table.attrs.get("dim", ())) != 2:
        return _crossed(x, y), label(x, y)
    if not isinstance(table, Vector) or table.type_name == "character":
        raise RError(_NOT_COUNTS, hint="Count the categories first, with table().")
    data = numbers_of(table, _NOT_COUNTS)
    if not ((data >= 0) & (data < np.inf)).all():
        raise RError(_NOT_COUNTS)
    return table, label(x)


def _crossed(x: Promise, y: Promise) -> Vector:
    first, second = x.value(), y.value()
    if not (isinstance(first, Atomic) and isinstance(second, Atomic) and len(first) == len(second)):
        hint = (
            why_not_numeric(NULL) if NULL in (first, second) else "Give two columns of one table."
        )
        raise RError("'x' and 'y' must have the same length", hint=hint)
    known = ~(first.is_na() | second.is_na())
    rows, columns = factor_of(first, known), factor_of(second, known)
    height, width = len(levels_of(rows)), len(levels_of(columns))
    if min(height, width) < 2:
        raise RError("'x' and 'y' must have at least 2 levels")
    counts = np.bincount(codes_of(rows) * width + codes_of(columns), minlength=height * width)
    axes = [name if len(name) <= 30 else "" for name in (label(x), label(y))]
    table = Integer.from_array(counts.reshape(height, width))
    return table.with_dimnames(levels_of(rows), levels_of(columns), axes=axes).with_class("table")


def simulated_p_value(
    table: Array, replicates: int, extremeness: Callable[[Array], Array]
) -> float:
    """The share of random tables with these margins that are at least as extreme."""
    generator = session_stream().generator()
    table = np.rint(table).astype(np.int64)
    left = np.tile(table.sum(axis=0), (replicates, 1))
    tables = np.empty((replicates, *table.shape), np.int64)
    for i, total in enumerate(table.sum(axis=1)[:-1]):
        wanted = np.full(replicates, total)
        for j in range(table.shape[1] - 1):
            drawn = generator.hypergeometric(left[:, j], left[:, j + 1 :].sum(axis=1), wanted)
            tables[:, i, j], wanted = drawn, wanted - drawn
        tables[:, i, -1] = wanted
        left -= tables[:, i]
    tables[:, -1] = left
    return _share_as_extreme(extremeness(tables).sum(axis=(1, 2)), extremeness(table).sum())


def _share_as_extreme(simulated: Array, observed: float) -> float:
    return (1 + int((simulated >= observed * _ALMOST_ONE).sum())) / (len(simulated) + 1)


def simulation_note(replicates: int, table: Array) -> str:
    """What a test's name gains when it is simulated. This refuses a simulation that cannot run."""
    if replicates < 1:
        raise RError("'B' must be a positive number of replicates")
    require_memory(replicates * table.size, hint="Ask for fewer replicates, such as B = 10000.")
    if table.sum() >= MOST_BALLS:
        raise RError("the counts are too large to simulate", hint="Leave out simulate.p.value.")
    return f" with simulated p-value\n\t (based on {format_number(replicates)} replicates)"


@builtin(
    "chisq.test(x, y = NULL, correct = TRUE, p = NULL, rescale.p = FALSE,"
    " simulate.p.value = FALSE, B = 2000)"
)
def chisq_test(
    x: Promise,
    y: Promise | None,
    correct: bool,
    p: Double | None,
    rescale_p: bool,
    simulate_p_value: bool,
    b: int,
) -> Value:
    """Pearson's test that a table's rows and columns are independent, or that counts fit p.

    Example:
        chisq.test(table(mtcars$am, mtcars$vs))
    """
    table, data_name = counts_of(x, supplied(y))
    if table.array.ndim == 2 and 1 in table.array.shape:
        table = table.bare()
    if table.array.ndim > 2:
        raise RError("invalid 'x'", hint="The table must have one or two dimensions.")
    observed = table.array.astype(float)
    if not observed.any():
        raise RError("at least one entry of 'x' must be positive")
    if observed.ndim == 2:
        null = _independence(table, correct and not simulate_p_value)
    else:
        null = _given_probabilities(table, _given_shares(p, len(observed), rescale_p))
    expected, method, parameter = null.expected.array, null.method, null.df

    def terms(counts: Array) -> Array:
        return np.asarray((np.abs(counts - expected) - null.correction) ** 2 / expected)

    def scaled_departures(variances: Array) -> Value:
        return Double(((observed - expected) / np.sqrt(variances)).ravel(order="F"), table.attrs)

    statistic = terms(observed).sum()
    if simulate_p_value:
        method, parameter = method + simulation_note(b, observed), Logical.named({"df": None})
        if observed.ndim == 2:
            p_value = simulated_p_value(observed, b, terms)
        else:
            p_value = _share_as_extreme(terms(_random_counts(expected, b)).sum(axis=1), statistic)
    else:
        p_value = float(special.chdtrc(null.df.data[0], statistic))
        if (expected < 5).any():
            warn(APPROXIMATE)
    return htest(
        statistic={"X-squared": statistic},
        parameter=parameter,
        p_value=p_value,
        method=method,
        data_name=data_name,
        observed=table,
        expected=null.expected,
        residuals=scaled_departures(expected),
        stdres=scaled_departures(null.variances),
    )


class _Hypothesis(NamedTuple):
    method: str
    df: Vector
    expected: Double
    variances: Array
    correction: float = 0


def _independence(table: Vector, correct: bool) -> _Hypothesis:
    counts = table.array.astype(float)
    rows, columns, total = counts.sum(axis=1, keepdims=True), counts.sum(axis=0), counts.sum()
    expected, df = rows * columns / total, (len(rows) - 1) * (len(columns) - 1)
    yates = min(0.5, np.abs(counts - expected).min()) if correct and df == 1 else 0
    return _Hypothesis(
        "Pearson's Chi-squared test" + " with Yates' continuity correction" * bool(yates),
        Integer.named({"df": df}),
        Double(expected.ravel(order="F"), table.keeping("dim", "dimnames")),
        expected * (1 - rows / total) * (1 - columns / total),
        yates,
    )


def _given_probabilities(table: Vector, shares: Array) -> _Hypothesis:
    expected = table.data.sum() * shares
    return _Hypothesis(
        "Chi-squared test for given probabilities",
        Double.named({"df": len(shares) - 1}),
        Double(expected).with_names(table.names_vector),
        expected * (1 - shares),
    )


def _given_shares(p: Double | None, count: int, rescale: bool) -> Array:
    if count == 1:
        raise RError("'x' must at least have 2 elements")
    if p is None:
        return np.full(count, 1 / count)
    if len(p) != count:
        raise RError("'x' and 'p' must have the same number of elements")
    if not (p.data >= 0).all():
        raise RError("probabilities must be non-negative.")
    if abs(p.data.sum() - 1) > 1.5e-8 and not rescale:
        hint = f"They sum to {p.data.sum():g}. To scale them, add rescale.p = TRUE."
        raise RError("probabilities must sum to 1.", hint=hint)
    return p.data / p.data.sum() if rescale else p.data


def _random_counts(expected: Array, replicates: int) -> Array:
    """A row of counts for each replicate. The cases are drawn one by one, as in R."""
    stream, total, k = session_stream(), round(expected.sum()), len(expected)
    require_memory(total)
    samples = (weighted_sample(stream, expected, total, True) for _ in range(replicates))
    return np.array([np.bincount(sample, minlength=k) for sample in samples])


@builtin("mcnemar.test(x, y = NULL, correct = TRUE)")
def mcnemar_test(x: Promise, y: Promise | None, correct: bool) -> Value:
    """McNemar's test of symmetry, for the same subjects classified twice."""
    table, data_name = counts_of(x, supplied(y))
    counts = table.array.astype(float)
    if counts.ndim != 2 or len(counts) != len(counts.T) or len(counts) < 2:
        raise RError("'x' must be square with at least two rows and columns")
    pairs = np.triu_indices(len(counts), 1)
    changes, df = np.abs(counts - counts.T)[pairs], len(pairs[0])
    correct = correct and df == 1 and bool(changes.any())
    statistic = ((changes - correct) ** 2 / (counts + counts.T)[pairs]).sum()
    return htest(
        statistic={"McNemar's chi-squared": statistic},
        parameter={"df": float(df)},
        p_value=special.chdtrc(df, statistic),
        method="McNemar's Chi-squared test" + " with continuity correction" * correct,
        data_name=data_name,
    )
