"""`numSummary`, behind R Commander's Statistics > Summaries > Numerical summaries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    format_number,
    levels_of,
    match_choice,
    positions_by_group,
    require_numbers,
    write,
)
from rlike_regression.descriptive import moments

R_PACKAGE = "RcmdrMisc"

Statistics = dict[str, Callable[[Array], float]]


@builtin(
    'numSummary(data, statistics = c("mean", "sd", "quantiles", "IQR"), type = "2",'
    " quantiles = c(0, 0.25, 0.5, 0.75, 1), groups)"
)
def num_summary(
    data: Vector, statistics: list[str], type_: Value, quantiles: list[float], groups: Vector | None
) -> List:
    """Summarise numeric columns, overall or by `groups`.

    `statistics` are any of "mean", "sd", "se(mean)", "var", "IQR", "quantiles", "cv", "skewness"
    and "kurtosis".

    Example:
    numSummary(titanic[, c("age", "fare")], statistics = c("mean", "sd", "quantiles"))
    numSummary(titanic$age, groups = titanic$pclass)
    """
    columns = _numeric_columns(data)
    kind = int(match_choice(as_character(type_), ["2", "1", "3"]))
    wanted, names = _chosen(statistics, kind, quantiles), list(columns)
    rows = _group_rows(groups, len(columns[names[0]]))
    samples = [[column[chosen] for chosen in rows.values()] for column in columns.values()]
    with np.errstate(all="ignore"):
        cells = np.array(
            [[[f(x[~np.isnan(x)]) for x in by] for f in wanted.values()] for by in samples]
        )
    missing = np.array([[np.isnan(x).sum() for x in by_group] for by_group in samples])
    counts = {"n": np.array([len(x) for x in samples[0]]) - missing, "NAs": missing}
    if groups is None:
        table = Double.from_array(cells[:, :, 0], names, list(wanted))
        shaped = {name: Double(x[:, 0]).with_names(names) for name, x in counts.items()}
    else:
        axes = ["Group", "Statistic", "Variable"]
        table = Double.from_array(cells.T).with_dimnames(list(rows), list(wanted), names, axes=axes)
        shaped = {name: Double.from_array(x, names, list(rows)) for name, x in counts.items()}
    if not missing.any():
        del shaped["NAs"]
    parts = {
        "type": 3.0 + (groups is not None),
        "table": table,
        "statistics": Character(statistics),
    }
    return List.named(parts | shaped).with_class("numSummary")


def _numeric_columns(data: Vector) -> dict[str, Array]:
    is_table = isinstance(data, List) or data.is_matrix
    items = as_list(call("as.data.frame", data)).items() if is_table else [("data", data)]
    require_numbers(dict(items), "'x' must be numeric")
    if not items:
        raise RError("there are no columns to summarise")
    return {name: as_double(column).data for name, column in items}


def _group_rows(groups: Vector | None, size: int) -> dict[str, Array]:
    if groups is None:
        return {"": np.arange(size)}
    if len(groups) != size:
        raise RError("arguments must have same length", hint="Give one group for each row.")
    factor = as_factor(groups)
    levels = levels_of(factor)
    rows = positions_by_group(codes_of(factor), len(levels))
    return {level: chosen for level, chosen in zip(levels, rows, strict=True) if len(chosen)}


def _chosen(asked: Sequence[str], kind: int, shares: Sequence[float]) -> Statistics:
    def variation(x: Array) -> float:
        return float(np.divide(moments.standard_deviation(x), moments.mean(x)))

    offered: Statistics = {
        "mean": moments.mean,
        "sd": moments.standard_deviation,
        "se(mean)": moments.standard_error,
        "var": lambda x: moments.standard_deviation(x) ** 2,
        "IQR": moments.interquartile_range,
        "cv": variation,
        "CV": variation,
        "skewness": partial(moments.skewness, kind=kind),
        "kurtosis": partial(moments.kurtosis, kind=kind),
    }
    names = {match_choice(Character([name]), [*offered, "quantiles"]) for name in asked}
    if not all(0 <= share <= 1 for share in shares):
        raise RError("'probs' outside [0,1]")
    wanted = {name: statistic for name, statistic in offered.items() if name in names}
    for share in shares if "quantiles" in names else ():
        wanted[f"{format_number(100 * share)}%"] = partial(moments.quantile, share=share)
    if not wanted:
        raise RError("no statistics were asked for")
    return wanted


@builtin("print.numSummary(x, ...)")
def print_num_summary(x: List) -> Invisible:
    """Show the statistics, with the counts of present and missing values."""
    table = x.field("table", Double)
    cells = table.array
    labels = [as_character(axis).tolist() for axis in as_list(table.dimnames or NULL).tolist()]
    counts = {
        name.rstrip("s"): as_double(part).array for name, part in x.items() if name in ("n", "NAs")
    }
    is_single = len(x.field("statistics", Character)) == 1
    if cells.ndim == 2 and len(cells) == 1 and is_single:
        call("print", Double(cells[0]).with_names(labels[1]))
    elif cells.ndim == 2:
        _show(cells, labels[0] if len(cells) > 1 else [""], labels[1], counts)
    elif cells.shape[1] == 1 and cells.shape[2] > 1:
        _show(cells[:, 0], labels[0], labels[2], _by_variable(counts, labels[2]))
    elif cells.shape[1] > 1 and cells.shape[2] == 1:
        _show(cells[:, :, 0], labels[0], labels[1], _by_variable(counts, labels[2]))
    else:
        for i, name in enumerate(labels[2]):
            write(f"\nVariable: {name} \n" if cells.shape[2] > 1 else "")
            _show(cells[:, :, i], labels[0], labels[1], {k: v[i] for k, v in counts.items()})
    return Invisible(x)


def _by_variable(counts: dict[str, Array], names: Sequence[str]) -> dict[str, Array]:
    return {f"{name}:{k}": v[i] for k, v in counts.items() for i, name in enumerate(names)}


def _show(cells: Array, rows: list[str], headings: list[str], counts: dict[str, Array]) -> None:
    whole = np.column_stack([cells, *counts.values()])
    call("print", Double.from_array(whole, rows, [*headings, *counts]))
