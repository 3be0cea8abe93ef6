"""A hypothesis test's result: its p-value and interval for each alternative, and its printing."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.display import format_pval, wrap
from rlike.library.stats.records import formatted, record, text_field
from rlike.runtime import Dots, Invisible, builtin, call, write, write_lines
from rlike.values import (
    NULL,
    Array,
    Double,
    List,
    RError,
    Value,
    Vector,
    as_double,
    option,
)

Alternative = Literal["two.sided", "less", "greater"]
ALTERNATIVE = 'alternative = c("two.sided", "less", "greater")'

AS_LIKELY = 1 + 1e-7
"""Outcomes whose probabilities differ by rounding alone count as equally extreme."""
_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


def htest(**fields: object) -> List:
    """A test's result, with the fields in the order given.

    Write `p_value=` for `p.value`. A dict becomes a named vector, as in `statistic={"t": 2.1}`.
    """
    return record(**fields).with_class("htest")


def interval(low: float | Array, high: float | Array, level: float) -> Double:
    return Double(np.hstack([low, high]), {"conf.level": Double([level])})


def tail_areas(alternative: str, level: float) -> tuple[float, float]:
    """The probability that a confidence interval leaves out below it, and above it."""
    if not 0 <= level <= 1:
        raise RError(
            "'conf.level' must be a single number between 0 and 1", hint="Write 95% as 0.95."
        )
    alpha = 1 - level
    return {"less": (0, alpha), "greater": (alpha, 0)}.get(alternative, (alpha / 2, alpha / 2))


def sided(alternative: str, at_most: float | Array, at_least: float | Array) -> float:
    """The p-value, from the probabilities of a statistic this small and of one this large."""
    both = np.minimum(2 * np.minimum(at_most, at_least), 1)
    return float(np.asarray({"less": at_most, "greater": at_least}.get(alternative, both)).item())


@builtin('print.htest(x, digits = getOption("digits"), prefix = "\\t", ...)')
def print_htest(x: List, digits: int, prefix: str, dots: Dots) -> Invisible:
    """Show a test's statistic, p-value, hypothesis and estimates."""
    title = [prefix + line for line in wrap(text_field(x, "method"))]
    write_lines(["", *title, "", f"data:  {text_field(x, 'data.name')}"])
    write_lines(wrap(", ".join(_findings(x, digits))))
    null = x.get("null.value") or NULL
    if alternative := text_field(x, "alternative"):
        if len(null) == 1:
            name, value = _names(null)[0], formatted(null, option("digits", 7))[0]
            alternative = f"true {name} is {_RELATIONS.get(alternative, '')} {value}"
        write(f"alternative hypothesis: {alternative}\n")
        if len(null) > 1:
            write("null values:\n")
            call("print", null, dots, digits=digits)
    if len(bounds := as_double(x.get("conf.int") or NULL)):
        percent = Double(100 * as_double(bounds.attr("conf.level") or NULL).data)
        write(f"{''.join(formatted(percent, option('digits', 7)))} percent confidence interval:\n")
        write(f" {' '.join(formatted(Double(bounds.data[:2]), digits))}\n")
    if len(estimate := x.get("estimate") or NULL):
        write("sample estimates:\n")
        call("print", estimate, dots, digits=digits)
    write("\n")
    return Invisible(x)


def _names(x: Value) -> list[str]:
    return (x.names if isinstance(x, Vector) else None) or [""] * len(x)


def _findings(x: List, digits: int) -> list[str]:
    findings = []
    for numbers in (x.get("statistic") or NULL, x.get("parameter") or NULL):
        texts = formatted(numbers, max(1, digits - 2)) if len(numbers) else []
        findings += [f"{name} = {text}" for name, text in zip(_names(numbers), texts, strict=True)]
    for p in as_double(x.get("p.value") or NULL).data:
        text = format_pval(p, max(1, digits - 3))
        findings.append(f"p-value {text}" if text.startswith("<") else f"p-value = {text}")
    return findings
