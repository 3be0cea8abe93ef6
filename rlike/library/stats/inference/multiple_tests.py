"""Adjusting p-values for multiple comparisons, and comparing every pair of groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, get_args

import numpy as np

from rlike.display import format_pvals
from rlike.library.stats.inference.arguments import Groups, grouped
from rlike.library.stats.inference.htest import ALTERNATIVE, Alternative
from rlike.library.stats.inference.mean_tests import t_p_value
from rlike.library.stats.records import label, record, text_field
from rlike.library.stats.samples import variance
from rlike.runtime import Dots, Invisible, builtin, call, constant, write
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    Double,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_double,
    as_list,
)
from rlike.values.memory import require_memory

Adjustment = Literal["holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"]


@constant("p.adjust.methods")
def adjustment_methods() -> Value:
    """The ways in which p.adjust() can allow for multiple comparisons."""
    return Character(get_args(Adjustment))


@builtin("p.adjust(p, method = NULL, n = NULL)")
def p_adjust(p: Double, method: Adjustment, n: int | None) -> Value:
    """P-values made larger to allow for multiple comparisons; by default by Holm's method."""
    return Double(adjusted(p.data, method, n), p.keeping("names"))


def adjusted(p_values: Array, method: str, n: int | None = None) -> Array:
    known = np.flatnonzero(~np.isnan(p_values))
    n = len(known) if n is None else n
    if n < len(known):
        raise RError("n >= lp is not TRUE")
    if method in ("BY", "hommel"):
        require_memory(n)
    order = known[np.argsort(p_values[known], kind="stable")]
    p, rank = p_values[order], np.arange(1, len(order) + 1)
    if method == "none" or n <= 1:
        return p_values
    if method == "bonferroni":
        p = n * p
    elif method == "holm":
        p = np.maximum.accumulate((n + 1 - rank) * p)
    elif method == "hommel":
        p = _hommel(np.append(p, np.ones(n - len(p))))[: len(p)]
    else:
        factor = n + 1 - rank if method == "hochberg" else n / rank
        dependence = (1 / np.arange(1, n + 1)).sum() if method == "BY" else 1
        p = np.minimum.accumulate((dependence * factor * p)[::-1])[::-1]
    result = p_values.copy()
    result[order] = np.minimum(p, 1)
    return result


def _hommel(ascending: Array) -> Array:
    """Wright's (1992) form: the largest Simes p-value of any set that holds the hypothesis."""
    result = ascending
    for size in range(2, len(ascending) + 1):
        simes = (size * ascending[-size:] / np.arange(1, size + 1)).min()
        result = np.maximum(result, np.minimum(size * ascending, simes))
    return result


@builtin(
    "pairwise.t.test(x, g, p.adjust.method = NULL, pool.sd = !paired, paired = FALSE,"
    f" {ALTERNATIVE}, ...)"
)
def pairwise_t_test(
    x: Promise,
    g: Promise,
    p_adjust_method: Adjustment,
    pool_sd: bool,
    paired: bool,
    alternative: Alternative,
    dots: Dots,
) -> Value:
    """A t test for each pair of groups, with the p-values adjusted for their number."""
    if paired and pool_sd:
        raise RError("pooling of SD is incompatible with paired tests")
    groups = grouped(x.value(), g.value())
    if not pool_sd:
        title = "paired t tests" if paired else "t tests with non-pooled SD"
        compare = _Comparison("t.test", dots, paired=paired, alternative=alternative)
        return _pairwise(groups, compare, p_adjust_method, title, label(x, g))
    df = groups.sizes - 1
    pooled = df @ list(map(variance, groups.samples)) / df.sum()

    def with_pooled_sd(a: Array, b: Array) -> float:
        t = (a.mean() - b.mean()) / np.sqrt(pooled * (1 / len(a) + 1 / len(b)))
        return t_p_value(t, df.sum(), alternative)

    return _pairwise(groups, with_pooled_sd, p_adjust_method, "t tests with pooled SD", label(x, g))


@builtin("pairwise.wilcox.test(x, g, p.adjust.method = NULL, paired = FALSE, ...)")
def pairwise_wilcox_test(
    x: Promise, g: Promise, p_adjust_method: Adjustment, paired: bool, dots: Dots
) -> Value:
    """A Wilcoxon test for each pair of groups, with the p-values adjusted for their number."""
    compare = _Comparison("wilcox.test", dots, paired=paired)
    result = _pairwise(grouped(x.value(), g.value()), compare, p_adjust_method, "", label(x, g))
    return result.updated({"method": compare.method})


@builtin("pairwise.prop.test(x, n, p.adjust.method = NULL, ...)")
def pairwise_prop_test(
    x: Promise, n: Promise | None, p_adjust_method: Adjustment, dots: Dots
) -> Value:
    """A test for each pair of proportions, with the p-values adjusted for their number."""
    counts = as_double(x.value())
    if n is None:
        if counts.array.shape[1:] != (2,):
            raise RError("'x' must have 2 columns")
        rows, names = counts.array, counts.axis_labels(0)
    else:
        trials = as_double(n.value()).data
        if len(trials) != len(counts):
            raise RError("'x' and 'n' must have the same length")
        rows, names = np.column_stack([counts.data, trials - counts.data]), counts.names_vector

    def compare(a: Array, b: Array) -> float:
        result = as_list(call("prop.test", Double.from_array(np.array([a, b])), dots))
        return float(result.field("p.value", Double).data[0])

    levels = names.tolist() if names else [str(i + 1) for i in range(len(rows))]
    data = label(x) + (f" out of {label(n)}" if n else "")
    title = "Pairwise comparison of proportions"
    return _pairwise(Groups(list(rows), levels), compare, p_adjust_method, title, data)


class _Comparison:
    """One test on two samples. It remembers what the first run called itself."""

    def __init__(self, test: str, dots: Dots, **settings: object) -> None:
        self.test, self.dots, self.settings, self.method = test, dots, settings, ""

    def __call__(self, a: Array, b: Array) -> float:
        samples = (Promise.kept(Symbol(name), Double(x)) for name, x in (("xi", a), ("xj", b)))
        result = call(self.test, *samples, self.dots, **self.settings)
        assert isinstance(result, List)
        self.method = self.method or text_field(result, "method")
        return float(result.field("p.value", Double).data[0])


def _pairwise(
    groups: Groups, compare: Callable[[Array, Array], float], method: str, title: str, data: str
) -> List:
    size = len(groups.samples) - 1
    if size < 1:
        raise RError("all observations are in the same group")
    table = np.full((size, size), NA_REAL)
    for column, row in zip(*np.triu_indices(size), strict=True):
        table[row, column] = compare(groups.samples[row + 1], groups.samples[column])
    table = adjusted(table.ravel(), method).reshape(size, size)
    p_values = Double.from_array(table, groups.levels[1:], groups.levels[:-1])
    result = record(method=title, data_name=data, p_value=p_values, p_adjust_method=method)
    return result.with_class("pairwise.htest")


@builtin('print.pairwise.htest(x, digits = max(1, getOption("digits") - 5), ...)')
def print_pairwise(x: List, digits: int, dots: Dots) -> Invisible:
    """Show the triangle of adjusted p-values."""
    write(f"\n\tPairwise comparisons using {text_field(x, 'method')} \n\n")
    write(f"data:  {text_field(x, 'data.name')} \n\n")
    p = x.field("p.value", Double)
    call("print", Character(format_pvals(p.data, digits, na="-"), p.attrs), dots, quote=False)
    write(f"\nP value adjustment method: {text_field(x, 'p.adjust.method')} \n")
    return Invisible(x)
