"""Tests on the ranks of several groups: Kruskal-Wallis, Friedman and Fligner-Killeen."""

from __future__ import annotations

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.inference.arguments import (
    Groups,
    several_groups,
)
from rlike.library.stats.inference.formula_methods import FORMULA_ARGUMENTS, formula_columns
from rlike.library.stats.inference.htest import (
    htest,
)
from rlike.library.stats.location import middle
from rlike.library.stats.records import label
from rlike.library.stats.samples import midranks, numbers_of, table_of, variance
from rlike.runtime import builtin
from rlike.values import Array, Call, Promise, RError, Value, Vector, as_factor, codes_of
from rlike.values.language import is_call_to, rewrite


def _between_groups(scores: Array, groups: Groups) -> float:
    """The sum of squares between the groups' mean scores, in units of the scores' variance."""
    sizes = groups.sizes
    sums = np.add.reduceat(scores - scores.mean(), (sizes.cumsum() - sizes).astype(int))
    return float((sums**2 / sizes).sum() / variance(scores))


def _chi_squared_result(name: str, statistic: float, df: float, method: str, data: str) -> Value:
    return htest(
        statistic={f"{name} chi-squared": statistic},
        parameter={"df": df},
        p_value=special.chdtrc(df, statistic),
        method=method,
        data_name=data,
    )


@builtin("kruskal.test(x, g, ...)", generic=True)
def kruskal_test(x: Promise, g: Promise | None) -> Value:
    """The Kruskal-Wallis test that several groups come from one distribution."""
    groups, data_name = several_groups(x, g)
    statistic = _between_groups(midranks(np.concatenate(groups.samples)).ranks, groups)
    df, method = len(groups.samples) - 1, "Kruskal-Wallis rank sum test"
    return _chi_squared_result("Kruskal-Wallis", statistic, df, method, data_name)


@builtin("fligner.test(x, g, ...)", generic=True)
def fligner_test(x: Promise, g: Promise | None) -> Value:
    """The Fligner-Killeen test of equal variances, which does not assume normal data."""
    groups, data_name = several_groups(x, g)
    ranks = midranks(np.concatenate([np.abs(s - middle(s)) for s in groups.samples])).ranks
    statistic = _between_groups(special.ndtri((1 + ranks / (len(ranks) + 1)) / 2), groups)
    df, method = len(groups.samples) - 1.0, "Fligner-Killeen test of homogeneity of variances"
    return _chi_squared_result("Fligner-Killeen:med", statistic, df, method, data_name)


@builtin("friedman.test(y, groups, blocks, ...)", generic=True)
def friedman_test(y: Promise, groups: Promise | None, blocks: Promise | None) -> Value:
    """Friedman's test of treatments (columns) that were each tried once in every block (row)."""
    if groups is None or blocks is None:
        return _friedman(table_of(y.value(), "'y' must be numeric").data, label(y))
    table = _block_table(y.value(), groups.value(), blocks.value())
    return _friedman(table, f"{label(y)}, {label(groups, blocks)}")


@builtin("friedman.test.formula" + FORMULA_ARGUMENTS)
def friedman_formula(
    formula: Value, data: Value | None, subset: Promise | None, na_action: Value | None
) -> Value:
    """Friedman's test, for outcome ~ treatment | block."""

    def as_sum(node: Value) -> Value | None:
        return Call("+", node.args) if isinstance(node, Call) and is_call_to(node, "|") else None

    columns = formula_columns(rewrite(formula, as_sum), data, subset, na_action)
    if len(columns) != 3:
        raise RError("incorrect specification for 'formula'")
    return _friedman(_block_table(*columns.values()), " and ".join(columns))


def _block_table(y: Value, groups: Value, blocks: Value) -> Array:
    data = numbers_of(y, "'y' must be numeric")
    codes = [codes_of(as_factor(x)) for x in (blocks, groups) if isinstance(x, Vector)]
    if [len(x) for x in codes] != [len(data)] * 2:
        raise RError("'y', 'groups' and 'blocks' must have the same length")
    rows, columns = (np.unique(x, return_inverse=True)[1] for x in codes)
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    if (table != 1).any():
        raise RError("not an unreplicated complete block design")
    table[rows, columns] = data
    return table


def _friedman(table: Array, data_name: str) -> Value:
    k, complete = table.shape[1], table[~np.isnan(table).any(axis=1)]
    if complete.size == 0:
        raise RError("not enough (finite) observations")
    # A rank less its mean is half of the values below it, less half of those above.
    centred = np.zeros(complete.shape)
    for column in complete.T[:, :, None]:
        centred += 0.5 * (complete > column) - 0.5 * (complete < column)
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return _chi_squared_result("Friedman", statistic, k - 1.0, "Friedman rank sum test", data_name)
