"""R's formats, as pure functions from values to text.

A name that ends in `_lines` returns lines without their ends; `as_text` joins them. Where `digits`
or a width is left out it comes from the running session's options.

| To get what R gives for                 | Call                                       |
|-----------------------------------------|--------------------------------------------|
| `format(x, digits, nsmall)`             | `format_number`, `format_numbers`          |
| `format.pval(p, digits, eps)`           | `format_pval`, `format_pvals`              |
| `format(text, justify, width)`          | `pad`, `align`                             |
| `strwrap(text, width, indent, exdent)`  | `wrap`                                     |
| `print(x, digits, quote, right, ...)`   | `value_lines(x, Style(...))`               |
| `print(named_text, quote = FALSE)`      | `named_lines(names, texts)`                |
| `print(text_matrix, quote = FALSE)`     | `grid_lines(columns, rows, headings)`      |
| `printCoefmat(table)`                   | `coefficient_lines(table, rows, headings)` |
"""

from rlike.display.cells import Style, cells
from rlike.display.coefficients import (
    coefficient_lines,
    format_pval,
    format_pvals,
    significance_legend,
    significance_stars,
)
from rlike.display.matrices import grid_lines, matrix_lines
from rlike.display.numbers import format_number, format_numbers
from rlike.display.printer import (
    as_text,
    environment_label,
    function_lines,
    print_value,
    value_lines,
)
from rlike.display.text import align, display_width, escape, pad, single_quoted, widest, wrap
from rlike.display.vectors import named_lines, vector_lines
from rlike.values.rounding import zap_small

__all__ = [
    "Style",
    "align",
    "as_text",
    "cells",
    "coefficient_lines",
    "display_width",
    "environment_label",
    "escape",
    "format_number",
    "format_numbers",
    "format_pval",
    "format_pvals",
    "function_lines",
    "grid_lines",
    "matrix_lines",
    "named_lines",
    "pad",
    "print_value",
    "significance_legend",
    "significance_stars",
    "single_quoted",
    "value_lines",
    "vector_lines",
    "widest",
    "wrap",
    "zap_small",
]
