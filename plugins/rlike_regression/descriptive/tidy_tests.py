"""A hypothesis test as broom's table of one row."""

from __future__ import annotations

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    List,
    Value,
    Vector,
    as_character,
    as_double,
    broom_table,
    builtin,
    message,
)

R_PACKAGE = "broom"

_SHORTER = {"num df": "num.df", "denom df": "den.df"}


@builtin("tidy.htest(x, ...)", "glance.htest(x, ...)")
def tidy_test(x: List) -> List:
    """A test's estimate, statistic, p-value and interval.

    Example:
        tidy(t.test(len ~ supp, ToothGrowth))
    """
    method = _text(x, "method")
    columns = _estimates(as_double(x.get("estimate") or NULL), method)
    parameter = x.get("parameter") or NULL
    if isinstance(parameter, Vector) and len(parameter) > 1:
        names = [_SHORTER.get(name, name) for name in parameter.names or []]
        message(f"Multiple parameters; naming those columns {' and '.join(names)}.\n")
        columns |= {name: parameter.item(i) for i, name in enumerate(names)}
    for name in ("statistic", "p.value", "parameter"):
        if len(part := x.get(name) or NULL) == 1:
            columns[name] = part
    limits = as_double(x.get("conf.int") or NULL)
    if len(limits) == 2:
        columns |= {"conf.low": limits.item(0), "conf.high": limits.item(1)}
    texts = {"method": method, "alternative": _text(x, "alternative")}
    return broom_table(columns | {name: Character([text]) for name, text in texts.items() if text})


def _text(x: List, name: str) -> str:
    return "".join(as_character(x.get(name) or NULL).tolist()).strip()


def _estimates(estimates: Double, method: str) -> dict[str, Value]:
    if len(estimates) == 1:
        return {"estimate": estimates}
    each = {f"estimate{i + 1}": estimates.item(i) for i in range(len(estimates))}
    if len(estimates) == 2 and method.endswith("Two Sample t-test"):
        return {"estimate": Double(estimates.data[:1] - estimates.data[1:]), **each}
    return each
