import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.display import format_number, format_numbers, format_pvals, named_lines, wrap
from rlike.display.marks import Marks
from rlike.values import NA_REAL
from rlike.values.numerals import number_text

any_double = st.floats()
# Short decimals are where rounding ties and trailing zeros live.
short_decimal = st.builds(
    lambda whole, power: float(f"{whole}e{power}"), st.integers(-99999, 99999), st.integers(-9, 6)
)
finite = st.floats(-1e300, 1e300) | short_decimal
digits = st.integers(1, 17)


@given(st.lists(any_double | short_decimal, min_size=1, max_size=12), digits)
def test_a_vector_has_one_width(numbers, digits):
    assert len({len(text) for text in format_numbers(numbers, digits)}) == 1


@given(st.lists(finite, min_size=1, max_size=12), digits)
def test_every_number_keeps_its_significant_digits(numbers, digits):
    for number, text in zip(numbers, format_numbers(numbers, digits), strict=True):
        assert math.isclose(float(text), number, rel_tol=0.51 * 10.0 ** (1 - digits) + 3e-16)


@given(st.lists(any_double | short_decimal, min_size=1, max_size=4), digits)
def test_a_long_vector_is_formatted_like_a_short_one(numbers, digits):
    assert format_numbers(numbers * 30, digits) == format_numbers(numbers, digits) * 30


@given(st.lists(finite, min_size=1, max_size=12), digits)
def test_the_narrower_notation_wins(numbers, digits):
    fixed, scientific = (format_numbers(numbers, digits, scipen=bias) for bias in (999, -999))
    narrower = fixed if len(fixed[0]) <= len(scientific[0]) else scientific
    assert format_numbers(numbers, digits) == narrower


@given(short_decimal)
def test_one_number_agrees_with_as_character(number):
    assert format_number(number, 15) == number_text(number)


@given(st.integers(-(10**12), 10**12))
def test_thousands_are_marked_as_python_marks_them(number):
    assert Marks(big=",").apply([str(number)]) == [f"{number:,}"]


@given(st.lists(st.text("abc", min_size=1, max_size=8), min_size=1), st.integers(10, 40))
def test_wrapping_keeps_every_word_and_stays_narrow(words, width):
    lines = wrap(" ".join(words), width)
    assert " ".join(lines).split() == words
    assert max(map(len, lines)) < width


@pytest.mark.parametrize(
    ("numbers", "digits", "expected"),
    [
        ([100000], 7, ["1e+05"]),
        ([100000, 0.5], 7, ["1e+05", "5e-01"]),
        ([123456], 3, ["123456"]),
        ([9996], 3, ["9996"]),
        ([-0.0], 7, ["0"]),
        ([1.5, NA_REAL, np.nan, -np.inf], 7, [" 1.5", "  NA", " NaN", "-Inf"]),
    ],
)
def test_known_layouts(numbers, digits, expected):
    assert format_numbers(numbers, digits) == expected


def test_p_values_below_the_precision_are_a_bound():
    assert format_pvals([0.1, 1e-4, 1e-27, NA_REAL]) == ["1e-01", "1e-04", "<2e-16", "NA"]


def test_wide_characters_take_two_columns():
    assert named_lines(["日本", "a"], ["1", "2"]) == ["日本    a ", "   1    2 "]
