"""Tests of whether groups of rows have the same variance."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Dots,
    Double,
    List,
    Promise,
    RError,
    Value,
    anova_table,
    as_double,
    as_list,
    builtin,
    call,
    deparse_line,
    f_p_value,
    htest,
    model_frame,
    training_frame,
)
from rlike_regression.diagnostics.auxiliary import LeastSquares, Tested

_CLAIMS = {"greater": "increases", "two.sided": "changes", "less": "decreases"}


@builtin("leveneTest(y, group, center = median, data = NULL, ...)", package="car")
def levene_test(
    y: Value, group: Value | None, center: Promise, data: Value | None, dots: Dots
) -> List:
    """Levene's test of equal variances. A small p-value means that the groups' spreads differ.

    Example:
    car::leveneTest(Price ~ Fuel_Type, data = ToyotaCorolla)
    """
    if y.inherits("formula") or y.inherits("lm"):
        frame = training_frame(y) if isinstance(y, List) else model_frame(y, data or group)
        y, factors = frame.response, [frame.columns[name] for name in frame.predictors]
        group = call("interaction", List(factors), drop=True)
    elif group is None:
        raise RError('argument "group" is missing, with no default')
    known = call("complete.cases", y, group)
    y, group = as_double(call("[", y, known)), call("factor", call("[", group, known))
    centres = as_double(call("tapply", y, group, center.value(), dots))
    gaps = Double(abs(y.data - as_double(call("[", centres, group)).data))
    fit = call("lm", call("as.formula", "y ~ g"), List.named({"y": gaps, "g": group}))
    table = as_list(call("anova", fit))
    columns = {
        name: as_double(table.field(name, Value)).data for name in ("Df", "F value", "Pr(>F)")
    }
    used = ": ".join(map(deparse_line, [center.expr, *dots.values]))
    heading = f"Levene's Test for Homogeneity of Variance (center = {used})"
    return anova_table(columns, ["group", " "], heading)


@builtin(
    'gqtest(formula, point = 0.5, fraction = 0, alternative = c("greater", "two.sided", "less"),'
    " order.by = NULL, data = NULL)",
    package="lmtest",
)
def goldfeld_quandt(
    formula: Promise,
    point: float,
    fraction: float,
    alternative: Literal["greater", "two.sided", "less"],
    order_by: Value | None,
    data: Value | None,
) -> List:
    """The Goldfeld-Quandt test: do the later rows scatter more than the earlier ones?

    Example:
    lmtest::gqtest(lm(dist ~ speed, data = cars), order.by = cars$speed)
    """
    tested = Tested.of(formula, data, order_by)
    tested.refuse_weights()
    n, k = tested.x.shape
    middle, gap = point if point > 1 else point * n, fraction if fraction >= 1 else fraction * n
    ends = np.floor(middle - gap / 2), np.ceil(middle + gap / 2 + 0.01) - 1
    if not all(k < end < n - k for end in ends):
        raise RError("inadmissable breakpoint/too many central observations omitted")
    first, last = map(int, ends)
    early, late = first - k, n - last - k
    before, after = (
        LeastSquares.of(tested.x[rows], tested.y[rows]).squares
        for rows in (slice(first), slice(last, None))
    )
    ratio = after / late / (before / early)
    above, below = float(f_p_value(ratio, late, early)), float(f_p_value(1 / ratio, early, late))
    return htest(
        statistic={"GQ": ratio},
        parameter={"df1": late, "df2": early},
        method="Goldfeld-Quandt test",
        alternative=f"variance {_CLAIMS[alternative]} from segment 1 to 2",
        p_value={"greater": above, "less": below}.get(alternative, 2 * min(above, below)),
        data_name=tested.name,
    )
