"""Running a test on `outcome ~ group`, by handing the samples to its default method."""

from __future__ import annotations

from collections.abc import Sequence

from rlike.library.stats.inference.arguments import grouped
from rlike.library.stats.records import amended
from rlike.runtime import LazyDots, builtin, call
from rlike.values import (
    Double,
    List,
    Promise,
    RError,
    Symbol,
    Value,
)

FORMULA_ARGUMENTS = "(formula, data, subset, na.action, ...)"


def formula_columns(
    formula: Value, data: Value | None, subset: Promise | None, na_action: Value | None
) -> dict[str, Value]:
    """The variables of a formula, by the names that they have in it."""
    from rlike.modeling import model_frame

    if data and "dim" in data.attrs:
        data = call("as.data.frame", data)
    return dict(model_frame(formula, data, subset=subset, na_action=na_action).columns)


def run_default(test: str, samples: Sequence[Value], dots: LazyDots, data_name: str) -> List:
    """Hand a formula's samples to the test's default method."""
    named = [Promise.kept(Symbol(name), x) for name, x in zip("xy", samples, strict=False)]
    return amended(call(f"{test}.default", *named, dots), data_name=data_name)


def two_sample_test(test: str, columns: dict[str, Value], dots: LazyDots) -> tuple[List, list[str]]:
    """Run a test on `y ~ group` or `y ~ 1`. Also gives the names of the groups."""
    names, values = list(columns), list(columns.values())
    if len(values) == 1:
        return run_default(test, values, dots, names[0]), []
    if len(values) != 2:
        raise RError("'formula' missing or incorrect", hint="Write it as outcome ~ group.")
    if "paired" in dots.names:
        hint = f"Pass the two columns instead: {test}(before, after, paired = TRUE)."
        raise RError("cannot use 'paired' in formula method", hint=hint)
    groups = grouped(*values)
    if len(groups.levels) != 2:
        raise RError(
            "grouping factor must have exactly 2 levels",
            hint=f"'{names[1]}' has {len(groups.levels)}. To compare more groups use aov(); "
            f"to compare two columns write {test}(a, b).",
        )
    samples = list(map(Double, groups.samples))
    return run_default(test, samples, dots, " by ".join(names)), groups.levels


def declare_group_formula(test: str, *, two_samples: bool) -> None:
    """Give a test the method for `y ~ group`."""

    @builtin(f"{test}.formula{FORMULA_ARGUMENTS}", doc="The test, for outcome ~ group.")
    def method(
        formula: Value,
        data: Value | None,
        subset: Promise | None,
        na_action: Value | None,
        dots: LazyDots,
    ) -> Value:
        columns = formula_columns(formula, data, subset, na_action)
        if two_samples:
            return two_sample_test(test, columns, dots)[0]
        if len(columns) != 2:
            raise RError("'formula' should be of the form response ~ group")
        return run_default(test, list(columns.values()), dots, " by ".join(columns))


for _test in ("wilcox.test", "var.test", "ks.test"):
    declare_group_formula(_test, two_samples=True)
for _test in ("kruskal.test", "bartlett.test", "fligner.test"):
    declare_group_formula(_test, two_samples=False)
