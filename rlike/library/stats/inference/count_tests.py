"""Chi-squared tests of tables and proportions."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.display import format_number
from rlike.library.stats import special
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    complete_pairs,
    factor_of,
    htest,
    interval,
    label,
    sided,
    supplied,
    tail_areas,
)
from rlike.library.stats.probability.random_stream import session_stream
from rlike.library.stats.probability.weighted_sampling import weighted_sample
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

_NOT_COUNTS = "all entries of 'x' must be nonnegative and finite"
_APPROXIMATE = "Chi-squared approximation may be incorrect"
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
    for i, total in enumerate(table.sum(axis=1)):
        wanted = np.full(replicates, total)
        for j in range(table.shape[1]):
            drawn = generator.hypergeometric(left[:, j], left[:, j + 1 :].sum(axis=1), wanted)
            tables[:, i, j], wanted = drawn, wanted - drawn
        left -= tables[:, i]
    return _share_as_extreme(extremeness(tables).sum(axis=(1, 2)), extremeness(table).sum())


def _share_as_extreme(simulated: Array, observed: float) -> float:
    return (1 + int((simulated >= observed * _ALMOST_ONE).sum())) / (len(simulated) + 1)


def simulation_note(replicates: int) -> str:
    if replicates < 1:
        raise RError("'B' must be a positive number of replicates")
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
    total, yates = observed.sum(), 0.0
    if total == 0:
        raise RError("at least one entry of 'x' must be positive")
    if observed.ndim == 2:
        method, df = "Pearson's Chi-squared test", (len(observed) - 1) * (len(observed.T) - 1)
        rows, columns = observed.sum(axis=1, keepdims=True), observed.sum(axis=0)
        expected = rows * columns / total
        spread = expected * (1 - rows / total) * (1 - columns / total)
        if correct and df == 1 and not simulate_p_value:
            yates = min(0.5, np.abs(observed - expected).min())
            method += " with Yates' continuity correction" if yates else ""
        shape = table.keeping("dim", "dimnames")
    else:
        method, df = "Chi-squared test for given probabilities", len(observed) - 1
        shares = _given_shares(p, len(observed), rescale_p)
        expected, spread = total * shares, total * shares * (1 - shares)
        shape = Double(expected).with_names(table.names_vector).attrs

    def terms(counts: Array) -> Array:
        return np.asarray((np.abs(counts - expected) - yates) ** 2 / expected)

    def shaped(cells: Array) -> Value:
        return Double(cells.ravel(order="F"), table.attrs)

    statistic = terms(observed).sum()
    parameter: Vector = (Integer if observed.ndim == 2 else Double).named({"df": df})
    if simulate_p_value:
        method, parameter = method + simulation_note(b), Logical.named({"df": None})
        simulate = simulated_p_value if observed.ndim == 2 else _simulated_fit(expected)
        p_value = simulate(observed, b, terms)
    else:
        p_value = float(special.chdtrc(df, statistic))
        if (expected < 5).any():
            warn(_APPROXIMATE)
    return htest(
        statistic={"X-squared": statistic},
        parameter=parameter,
        p_value=p_value,
        method=method,
        data_name=data_name,
        observed=table,
        expected=Double(expected.ravel(order="F"), shape),
        residuals=shaped((observed - expected) / np.sqrt(expected)),
        stdres=shaped((observed - expected) / np.sqrt(spread)),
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


def _simulated_fit(expected: Array) -> Callable[[Array, int, Callable[[Array], Array]], float]:
    def simulate(observed: Array, replicates: int, terms: Callable[[Array], Array]) -> float:
        stream, total, k = session_stream(), int(observed.sum()), len(observed)
        samples = (weighted_sample(stream, expected, total, True) for _ in range(replicates))
        counts = np.array([np.bincount(sample, minlength=k) for sample in samples])
        return _share_as_extreme(terms(counts).sum(axis=1), terms(observed).sum())

    return simulate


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


@builtin(f"prop.test(x, n, p = NULL, {ALTERNATIVE}, conf.level = 0.95, correct = TRUE)")
def prop_test(
    x: Promise,
    n: Promise | None,
    p: Promise | None,
    alternative: Alternative,
    conf_level: float,
    correct: bool,
) -> Value:
    """The test that a proportion equals p, or that several proportions are equal.

    Example:
        prop.test(c(120, 151), c(2400, 2380))
    """
    successes, trials, data_name = _successes_and_trials(x, n)
    k, p = len(trials), supplied(p)
    null = numbers_of(p.value(), "'p' must be numeric") if p else np.array([0.5] * (k == 1))
    if len(null):
        if len(null) != k:
            raise RError("'p' must have the same length as 'x' and 'n'")
        if not ((null > 0) & (null < 1)).all():
            raise RError("elements of 'p' must be in (0,1)")
        data_name += f", null probabilit{'y' if k == 1 else 'ies'} {label(p) or 0.5}"
    given = len(null) > 0
    if k > 2 or k == 2 and given:
        alternative = "two.sided"
    estimates, yates = successes / trials, 0.5 if correct and k <= 2 else 0.0
    z = -special.ndtri(tail_areas(alternative, conf_level))
    bounds, difference = None, estimates[0] - (null[0] if given else estimates[-1])
    if k == 1:
        yates = min(yates, abs(successes[0] - trials[0] * null[0]))
        bounds = _wilson_bounds(estimates[0], trials[0], z, yates)
    elif k == 2 and not given:
        yates = min(yates, abs(difference) / (1 / trials).sum())
        widths = (
            z * np.sqrt((estimates * (1 - estimates) / trials).sum()) + yates * (1 / trials).sum()
        )
        bounds = np.where(np.isinf(z), [-1, 1], (difference + widths * [-1, 1]).clip(-1, 1))
    shares = null if given else successes.sum() / trials.sum()
    expected = np.array([trials * shares, trials * (1 - shares)])
    if (expected < 5).any():
        warn(_APPROXIMATE)
    deviations = np.abs(np.array([successes, trials - successes]) - expected) - yates
    statistic, df = (deviations**2 / expected).sum(), k if given else k - 1.0
    signed = np.sign(difference) * np.sqrt(statistic)
    one_sided = sided(alternative, special.ndtr(signed), special.ndtr(-signed))
    names = ["p"] if k == 1 else [f"prop {i + 1}" for i in range(k)]
    kind = "test for given proportions" if given else "test for equality of proportions"
    return htest(
        statistic={"X-squared": statistic},
        parameter={"df": df},
        p_value=special.chdtrc(df, statistic) if alternative == "two.sided" else one_sided,
        estimate=Double(estimates).with_names(names),
        null_value=Double(null).with_names(names) if given else None,
        conf_int=None if bounds is None else interval(bounds[0], bounds[1], conf_level),
        alternative=alternative,
        method=f"{k}-sample {'proportions test' if k == 1 else kind}"
        f" {'with' if yates else 'without'} continuity correction",
        data_name=data_name,
    )


def _successes_and_trials(x: Promise, n: Promise | None) -> tuple[Array, Array, str]:
    table, data_name = x.value(), label(x)
    counts = numbers_of(table, "'x' must be numeric")
    dim = table.dim if isinstance(table, Vector) else None
    if dim and (len(dim) == 2 or table.inherits("table") and n is None):
        if dim[-1] != 2 or len(dim) > 2:
            raise RError(
                "'x' must have 2 columns" if len(dim) > 1 else "table 'x' should have 2 entries"
            )
        counts = counts.reshape(-1, 2, order="F")
        successes, trials = counts[:, 0], counts.sum(axis=1)
    elif n is None:
        raise RError('argument "n" is missing, with no default', hint="n is the number of trials.")
    else:
        successes, trials = counts, numbers_of(n.value(), "'n' must be numeric")
        data_name += f" out of {label(n)}"
    successes, trials = complete_pairs(successes, trials, "'x' and 'n' must have the same length")
    if len(trials) == 0:
        raise RError("not enough data")
    if (trials <= 0).any():
        raise RError("elements of 'n' must be positive")
    if (successes < 0).any():
        raise RError("elements of 'x' must be nonnegative")
    if (successes > trials).any():
        raise RError("elements of 'x' must not be greater than those of 'n'")
    return successes, trials, data_name


def _wilson_bounds(estimate: float, n: float, z: Array, yates: float) -> Array:
    """The score interval, as in Newcombe (1998)."""
    sides, ends = np.array([-1, 1]), np.array([0, 1])
    centre, shift = estimate + sides * yates / n, z**2 / (2 * n)
    reach = z * np.sqrt(centre * (1 - centre) / n + shift / (2 * n))
    at_end = np.isinf(z) | (sides * (centre - ends) >= 0)
    return np.where(at_end, ends, (centre + shift + sides * reach) / (1 + 2 * shift))
