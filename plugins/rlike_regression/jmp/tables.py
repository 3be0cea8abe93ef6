"""Tables in JMP's style: text to the left, each number to its own digits, and `<.0001`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Double,
    List,
    Value,
    align,
    as_character,
    as_double,
    decimals_for,
    make_frame,
)

_DECIMALS = {
    "t Ratio": 2,
    "ChiSquare": 2,
    "L-R ChiSquare": 2,
    "F Ratio": 4,
    "RSquare": 4,
    "Validation RSquare": 4,
}
_SIGNIFICANT = 0.05


def table(
    title: str, labels: Mapping[str, Sequence[str]], numbers: Mapping[str, Array | Sequence[float]]
) -> List:
    """A titled data frame, with its columns of text first."""
    columns: dict[str, Value] = {name: Character(texts) for name, texts in labels.items()}
    columns |= {name: Double(np.where(np.isnan(x), NA_REAL, x)) for name, x in numbers.items()}
    return make_frame(columns).with_attr("title", Character([title]))


def measures(title: str, columns: Mapping[str, Mapping[str, float]]) -> List:
    """A row for each named figure, and a column for each set of them."""
    names = list(next(iter(columns.values())))
    return table(title, {"Measure": names}, {k: list(v.values()) for k, v in columns.items()})


def with_footnote(titled: List, *lines: str) -> List:
    return titled.with_attr("footnote", Character(lines)) if lines else titled


def short_p(p: float) -> str:
    return "<.0001" if p < 1e-4 else f"{p:.4f}"


def figure_text(number: float, digits: int = 7) -> str:
    if not math.isfinite(number) or 0 < abs(number) < 1e-5 or abs(number) >= 1e15:
        return f"{number:.3g}"
    text = f"{number + 0.0:.{min(decimals_for(number, digits), 9)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def equation(name: str, terms: Sequence[str], values: Array, intercept: str = "Intercept") -> str:
    """Such as `Price = 100 - 2.5 * Age`."""
    parts = [
        f"{'-' if value < 0 else '+'} {figure_text(abs(value))}"
        + ("" if term == intercept else f" * {term}")
        for term, value in zip(terms, values.tolist(), strict=True)
        if not math.isnan(value)
    ]
    first, *rest = parts or ["+ 0"]
    lines = [f"{name} = {first.removeprefix('+ ').replace('- ', '-', first[0] == '-')}"]
    for part in rest:
        if len(lines[-1]) + len(part) < 76:
            lines[-1] += f" {part}"
        else:
            lines.append(f"    {part}")
    return "\n".join(lines)


def _cell(column: str, number: float) -> str:
    if math.isnan(number):
        return ""
    if column.startswith("Prob"):
        return short_p(number) + ("*" if number < _SIGNIFICANT else " ")
    if column == "p-value":
        return short_p(number)
    if column in _DECIMALS:
        return f"{round(number, _DECIMALS[column]) + 0.0:.{_DECIMALS[column]}f}"
    return figure_text(number)


def table_lines(frame: List) -> list[str]:
    columns = [
        align([name, *as_character(column).tolist()])
        if isinstance(column, Character)
        else align([name, *(_cell(name, x) for x in as_double(column).tolist())], "right")
        for name, column in frame.items()
    ]
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
