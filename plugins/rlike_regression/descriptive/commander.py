"""Other functions that R Commander's menus write into a script."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Function,
    Invisible,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    deparse_line,
    format_pvals,
    grid_lines,
    make_frame,
    model_frame,
    number,
    require_numbers,
    two_sided_p,
    write,
    write_lines,
)
from rlike_regression.jmp.tables import short_p

R_PACKAGE = "RcmdrMisc"


@builtin(
    'readXL(file, rownames = FALSE, header = TRUE, na = "", sheet = 1, stringsAsFactors = FALSE)'
)
def read_xl(
    file: str, rownames: bool, header: Value, na: Value, sheet: Value, strings_as_factors: bool
) -> List:
    """Read a sheet of an Excel workbook. With `rownames`, its first column names the rows.

    Example:
        if (file.exists("sales.xlsx")) head(readXL("sales.xlsx"))
    """
    reader = call("::", "readxl", "read_excel")
    options = Dots([sheet, header, na], ("sheet", "col_names", "na"))
    items = as_list(call(reader, file, options)).items()
    labels = as_character(items.pop(0)[1]) if rownames and items else None
    names = as_character(call("make.names", Character([name for name, _ in items]), unique=True))
    columns = [
        call("factor", column) if strings_as_factors and isinstance(column, Character) else column
        for _, column in items
    ]
    table = make_frame(zip(names.tolist(), columns, strict=True))
    return table if labels is None else as_list(call("row.names<-", table, labels))


@builtin('normalityTest(x, test = "shapiro.test", data, groups)')
def normality_test(
    x: Promise, test: str, data: Value | None, groups: Promise | None
) -> Value | Invisible:
    """The Shapiro-Wilk test of `~ x`, or of `x ~ group` in each group.

    Example:
    normalityTest(~ mpg, test = "shapiro.test", data = mtcars)
    """
    if test != "shapiro.test":
        raise Unsupported(f'rlike does not have test = "{test}".', hint='Use "shapiro.test".')
    columns = {
        deparse_line(given.expr): given.value() for given in (x, groups) if given is not None
    }
    if x.value().inherits("formula"):
        columns = dict(model_frame(x.value(), data).columns)
    if len(columns) not in (1, 2):
        raise RError("the formula must be ~ x, or x ~ group")
    (name, sample), *grouping = columns.items()

    def tested(values: Value) -> List:
        return as_list(call(test, values)).updated({"data.name": name})

    if not grouping:
        return tested(sample)
    group, levels = grouping[0]
    p_values: dict[str, float] = {}
    write("\n")
    for level, part in as_list(call("split", sample, levels, drop=True)).items():
        write(f" --------\n {group} = {level} \n")
        p_values[level] = number(as_list(call("print", tested(part))).get("p.value"))
    write(" --------\n\n p-values adjusted by the Holm method:\n")
    plain = np.array(list(p_values.values()))
    texts = [format_pvals(plain), format_pvals(_holm(plain))]
    write_lines(grid_lines(texts, list(p_values), ["unadjusted", "adjusted"], right=False))
    return Invisible(NULL)


def _holm(p_values: Array) -> Array:
    return as_double(call("p.adjust", Double(p_values), "holm")).data


@builtin(
    'rcorr.adjust(x, type = c("pearson", "spearman"),'
    ' use = c("complete.obs", "pairwise.complete.obs"))'
)
def rcorr_adjust(
    x: Vector,
    type_: Literal["pearson", "spearman"],
    use: Literal["complete.obs", "pairwise.complete.obs"],
) -> List:
    """A correlation matrix with p-values, both plain and adjusted for their number.

    Example:
    rcorr.adjust(mtcars[, c("mpg", "wt", "qsec")])
    """
    table = as_list(call("as.data.frame", x))
    require_numbers(table, "'x' must be numeric")
    if len(table) == 0:
        raise RError("there are no columns to correlate")
    table = as_list(call("na.omit", table)) if use == "complete.obs" else table
    present = np.column_stack([~as_double(column).is_na() for column in table.tolist()])
    counts = present.T.astype(float) @ present
    if counts.min() < 5:
        raise RError("must have >4 observations")
    r = as_double(call("cor", table, use=use, method=type_))
    upper = np.triu_indices(len(counts), 1)
    with np.errstate(divide="ignore"):
        ratios = r.array[upper] * np.sqrt((counts[upper] - 2) / (1 - r.array[upper] ** 2))
    plain = np.array(
        [two_sided_p(t[None], n - 2)[0] for t, n in zip(ratios, counts[upper], strict=True)]
    )

    def as_text(p_values: Array) -> Character:
        cells = np.full(counts.shape, "", object)
        cells[upper] = cells.T[upper] = list(map(short_p, p_values.tolist()))
        return Character(cells.ravel(), r.attrs)

    parts = {
        "R": List.named({"r": r, "n": Double(counts.ravel(), r.attrs)}),
        "P": as_text(_holm(plain)),
        "P.unadj": as_text(plain),
        "type": type_,
    }
    return List.named(parts).with_class("rcorr.adjust")


@builtin("print.rcorr.adjust(x, ...)")
def print_rcorr_adjust(x: List) -> Invisible:
    """Show the correlations and their p-values."""
    found = x.field("R", List)
    counts = found.field("n", Double)
    write(f"\n {x.field('type', Character).data[0].capitalize()} correlations:\n")
    call("print", call("round", found.field("r", Double), 4))
    if np.ptp(counts.data) == 0:
        write(f"\n Number of observations: {counts.data[0]:.0f} \n")
    else:
        write("\n Number of observations: \n")
        call("print", counts)
    write("\n Pairwise two-sided p-values:\n")
    call("print", x.field("P.unadj", Character), quote=False)
    write("\n Adjusted p-values (Holm's method)\n")
    call("print", x.field("P", Character), quote=False)
    return Invisible(x)


@builtin("Tapply(formula, fun, data, na.action = na.pass, ...)", package="car")
def tapply_formula(
    formula: Value, fun: Function, data: Value | None, na_action: Value, dots: Dots
) -> Value:
    """A statistic of the formula's left side, for each combination of the groups on its right.

    Example:
        Tapply(mpg ~ cyl + am, mean, data = mtcars)
    """
    frame = model_frame(formula, data, na_action=na_action, drop_unused=False)
    groups = List.named(frame.predictors)
    return call("tapply", frame.response, groups.item(0) if len(groups) == 1 else groups, fun, dots)
