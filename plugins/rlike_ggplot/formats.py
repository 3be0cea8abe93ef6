"""The scales package: numbers as text, and a few helpers for scales."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    builtin,
    call,
    colour_codes,
    colours,
    current,
    evaluate,
    parse_expression,
)

R_PACKAGE = "scales"

_CENTS_BELOW = 100_000
_STYLES = {
    "number": ("1", "", "", " ", "1234.5 as 1 234"),
    "comma": ("1", "", "", ",", "1234567 as 1,234,567"),
    "percent": ("100", "", "%", " ", "0.25 as 25%"),
    "dollar": ("1", "$", "", ",", "1500 as $1,500"),
}
"""The default scale, prefix, suffix and thousands mark of each format, and an example."""


def _needed_accuracy(numbers: Array) -> float:
    """The coarsest rounding that keeps neighbouring numbers apart."""
    gaps = np.diff(np.unique(numbers))
    if not len(gaps) or gaps.min() < 1.5e-8:
        return 1.0
    step = 10.0 ** (math.floor(math.log10(gaps.min())) - 1)
    ends_in_zero = (np.round(numbers / step) % 10 == 0).all()
    return min(step * 10 if ends_in_zero else step, 1.0)


def _money_accuracy(numbers: Array) -> float:
    has_cents = (numbers != np.floor(numbers)).any() and np.abs(numbers).max() < _CENTS_BELOW
    return 0.01 if has_cents else 1.0


def _declare(style: str, scale: str, prefix: str, suffix: str, mark: str, example: str) -> None:
    options = (
        f'accuracy = NULL, scale = {scale}, prefix = "{prefix}", suffix = "{suffix}",'
        f' big.mark = "{mark}", decimal.mark = "."'
    )

    makers = [f"label_{style}", f"{style}_format", *["label_currency"] * (style == "dollar")]
    uses = [f"{style}(c(0.25, 1500))", *(f"{maker}(accuracy = 0.1)(1 / 3)" for maker in makers)]
    code = "\n\nExample:\n    " + "\n    ".join(uses)

    @builtin(
        f"{style}(x, {options})", doc=f"Write {example}. accuracy = 0.1 keeps one decimal.{code}"
    )
    def formatted(
        x: Double,
        accuracy: float | None,
        scale: float,
        prefix: str,
        suffix: str,
        big_mark: str,
        decimal_mark: str,
    ) -> Character:
        numbers = x.data * scale
        choose = _money_accuracy if style == "dollar" else _needed_accuracy
        if accuracy is not None and not math.isfinite(accuracy):
            raise RError("`accuracy` must be a number, such as 0.1 for one decimal")
        step = accuracy or choose(numbers[np.isfinite(numbers)])
        decimals = max(-math.floor(math.log10(abs(step))), 0)
        marks = str.maketrans({",": big_mark, ".": decimal_mark})

        def text(number: float) -> str | None:
            if not math.isfinite(number):
                return None if math.isnan(number) else "-Inf" if number < 0 else "Inf"
            digits = f"{abs(number):,.{decimals}f}".translate(marks)
            return f"{'-' * (number < 0)}{prefix}{digits}{suffix}"

        return Character.of(map(text, (np.round(numbers / step) * step).tolist()), x.names)

    @builtin(
        *(f"{maker}(...)" for maker in makers),
        doc=f"A function for a scale's labels, which writes {example}. See ?{style}.{code}",
    )
    def formatter(dots: Dots) -> Value:
        return _with_options(f"scales::{style}", dots)


for _style, _defaults in _STYLES.items():
    _declare(_style, *_defaults)


def _with_options(function: str, options: Dots) -> Value:
    """`function(x) f(x, options)`."""
    maker = parse_expression(f"function(...) function(x) {function}(x, ...)")
    return call(evaluate(maker, current().base), options)


@builtin("pretty_breaks(n = 5)", "breaks_pretty(n = 5)")
def pretty_breaks(n: Value) -> Value:
    """A function for a scale's breaks, which picks about n round numbers.

    Example:
        pretty_breaks(4)(c(0, 87))
        breaks_pretty(10)(c(0, 87))
    """
    return _with_options("pretty", Dots([n], ("n",)))


@builtin("rescale(x, to = c(0, 1), from = range(x, na.rm = TRUE, finite = TRUE))")
def rescale(x: Double, to: Double, from_: Double) -> Double:
    """Stretch numbers to run from 0 to 1, or over another range.

    Example:
        rescale(c(2, 4, 10))
    """
    if len(to) != 2 or len(from_) != 2:
        raise RError("`to` and `from` must each be two numbers")
    (low, high), (start, end) = from_.data, to.data
    shares = (x.data - low) / (high - low) if high != low else x.data * 0 + 0.5
    return Double(start + shares * (end - start), x.attrs)


@builtin("alpha(colour, alpha = NA)")
@builtin("alpha(colour, alpha = NA)", package="ggplot2")
def alpha(colour: Value, alpha: Double) -> Character:
    """Make colours see-through: 0 is invisible and 1 is solid.

    Example:
        alpha("red", 0.5)
    """
    rows = colours(colour)
    count = max(len(rows), len(alpha))
    rows, opacity = np.resize(rows, (count, 4)), np.resize(alpha.data, count)
    rows[:, 3] = np.where(np.isnan(opacity), rows[:, 3], opacity)
    return colour_codes(rows, alpha=True)
