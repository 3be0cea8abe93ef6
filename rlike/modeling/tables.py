"""The tables that models of every family return: tests, intervals and log-likelihoods."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from rlike.display import coefficient_lines, format_number, format_numbers
from rlike.runtime import call, note
from rlike.values import (
    Array,
    Character,
    Double,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_integer,
    box,
    closest,
    make_frame,
    row_count,
    row_labels,
    warn,
)
from rlike.values.extraction import subset
from rlike.values.frames import row_names
from rlike.values.vectors import NA_REAL


def anova_table(
    columns: Mapping[str, Array | Sequence[float | None]], rows: Sequence[str], *heading: str
) -> List:
    """A data frame that prints as an analysis of variance. None and NaN print as blanks."""
    numbers = {name: np.array(column, np.float64) for name, column in columns.items()}
    cells = {name: Double(np.where(np.isnan(x), NA_REAL, x)) for name, x in numbers.items()}
    table = make_frame(cells, Character(rows)).with_class("anova", "data.frame")
    return table.with_attr("heading", Character(heading) if heading else None)


def log_likelihood(value: float, df: float, nobs: int) -> Double:
    """What `logLik` returns, and `AIC` and `BIC` read."""
    return Double([value], {"nobs": box(nobs), "df": box(df)}).with_class("logLik")


def significant(number: float, digits: int) -> str:
    """As `format(signif(number, digits))`."""
    return format_number(as_double(call("signif", number, digits)).data[0])


def tails(level: float) -> Array:
    """The probabilities at the two ends of a confidence interval."""
    if level > 1:
        warn("NaNs produced")
        note(f"A level is a share: for {level:g}%, write level = {level / 100:g}.")
    return np.array([(1 - level) / 2, (1 + level) / 2])


def interval_table(limits: Array, names: Sequence[str], level: float) -> Double:
    """What `confint` returns, from a row of two limits for each name."""
    percents = format_numbers(100 * tails(level), 3, scipen=100)
    return Double.from_array(limits, names, [f"{percent.strip()} %" for percent in percents])


def chosen_positions(names: Sequence[str], parm: Vector | None) -> list[int]:
    """The coefficients that `parm` picks, by name or by number."""
    if parm is None:
        return list(range(len(names)))
    found = as_integer(subset(Integer(np.arange(len(names))).with_names(names), [parm]))
    if found.has_na():
        wrong = str(as_character(parm).data[found.is_na().argmax() % len(parm)])
        near = closest(wrong, names)
        hint = f"Did you mean '{near}'?" if near else "names(coef(model)) lists them."
        raise RError(f"the model has no coefficient '{wrong}'", hint=hint)
    return found.tolist()


def anova_lines(table: List, digits: int, *, stars: bool, legend: bool = True) -> list[str]:
    """The body of an analysis of variance, where a column's name decides its format."""
    names = table.names or []
    has_p = bool(names) and names[-1].startswith(("Pr(", "P("))
    tested = [i for i, n in enumerate(names) if n[1:7] == " value" or n in ("F", "Cp", "Chisq")]
    amounts = [i for i in range(len(names) - has_p) if i not in tested and names[i][-2:] != "Df"]
    return coefficient_lines(
        np.column_stack([as_double(column).data for column in table.tolist()]),
        row_labels(table).tolist(),
        names,
        digits,
        has_p=has_p,
        estimates=(),
        statistics=tested,
        zapped=amounts,
        stars=stars,
        legend=legend,
        na="",
    )


def broom_table(columns: Mapping[str, Value]) -> List:
    """What `tidy` and `glance` return: a tibble."""
    return make_frame(columns).with_class("tbl_df", "tbl", "data.frame")


def augmented(data: List, added: Mapping[str, Vector]) -> List:
    """What `augment` returns: the rows with new columns, and any row names as `.rownames`."""
    size = row_count(next(iter(added.values())))
    if size != row_count(data):
        raise RError(
            f"the data have {row_count(data)} rows, but the model used {size}",
            hint="Pass them as newdata =, or fit with na.action = na.exclude.",
        )
    numbered = np.array_equal(row_names(data).data, np.arange(1, size + 1))
    labels = {} if numbered else {".rownames": row_labels(data)}
    return broom_table({**labels, **dict(data.items()), **added})
