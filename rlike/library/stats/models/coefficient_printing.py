"""`printCoefmat`, for R code that prints its own table of estimates."""

from __future__ import annotations

from rlike.display import coefficient_lines
from rlike.display.coefficients import EPSILON, ends_with_p_values
from rlike.display.matrices import axis_labels
from rlike.library.base.output.formatting import checked_digits
from rlike.runtime import Context, Invisible, builtin, call, write_lines
from rlike.values import NULL, RError, Value, as_double, is_frame
from rlike.values.subscripts import axis_positions


@builtin(
    "printCoefmat(x, digits = NULL, signif.stars = NULL, signif.legend = TRUE, dig.tst = NULL,"
    " cs.ind, tst.ind, zap.ind = NULL, P.values = NULL, has.Pvalue = NULL, eps.Pvalue = NULL,"
    ' na.print = "NA", quote = FALSE, right = TRUE, ...)'
)
def print_coefficients(
    x: Value,
    digits: int | None,
    signif_stars: bool | None,
    signif_legend: bool,
    dig_tst: int | None,
    cs_ind: Value | None,
    tst_ind: Value | None,
    zap_ind: Value,
    p_values: bool | None,
    has_pvalue: bool | None,
    eps_pvalue: float | None,
    na_print: str,
    context: Context,
) -> Invisible:
    """Show estimates, their errors and their p-values, with significance stars."""
    table = as_double(call("as.matrix", x) if is_frame(x) else x)
    if not table.is_matrix or table.array.shape[1] == 0:
        raise RError("'x' must be coefficient matrix/data frame")

    def columns(formal: str, index: Value | None) -> list[int] | None:
        if not context.supplied(formal):
            return None
        chosen = axis_positions(index or NULL, table, 1).tolist()
        return [j for j in chosen if 0 <= j < numbers.shape[1] - bool(has_pvalue)]

    row_labels, column_labels = (axis_labels(table, axis) for axis in (0, 1))
    numbers = table.array
    if has_pvalue is None:
        has_pvalue = ends_with_p_values(column_labels or [])
    if p_values and not has_pvalue:
        raise RError("'P.values' is TRUE, but 'has.Pvalue' is not")
    if has_pvalue and p_values is False:
        numbers, has_pvalue = numbers[:, :-1], False
        column_labels = column_labels and column_labels[:-1]
    lines = coefficient_lines(
        numbers,
        row_labels,
        column_labels,
        checked_digits(digits),
        has_p=has_pvalue,
        estimates=columns("cs.ind", cs_ind),
        statistics=columns("tst.ind", tst_ind),
        zapped=columns("zap.ind", zap_ind) or (),
        statistic_digits=dig_tst,
        stars=signif_stars,
        legend=signif_legend,
        eps=EPSILON if eps_pvalue is None else eps_pvalue,
        na=na_print,
    )
    write_lines(lines)
    return Invisible(x)
