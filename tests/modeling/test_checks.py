import numpy as np
import pytest

from rlike import RError
from rlike.modeling.checks import require_finite, require_numbers, require_weights
from rlike.values import Character, Double, Logical


def hint_of(check, *arguments):
    with pytest.raises(RError, match="complaint") as raised:
        check(*arguments, "complaint")
    return raised.value.hint


@pytest.mark.parametrize(
    "column, words",
    [
        ([1, np.inf, 3], "b is Inf in row 2."),
        ([np.nan, 2, np.nan], "b is NaN in row 1 and 1 other."),
        ([np.nan] * 3, "no numbers in b"),
    ],
)
def test_the_column_that_is_not_finite_is_named(column, words):
    assert words in hint_of(require_finite, np.column_stack([[1, 2, 3], column]), ["a", "b"])


def test_finite_numbers_pass_even_if_their_sum_overflows():
    assert require_finite(np.full(2, 1e308), ["a"]) is None


def test_text_is_named_and_logicals_count_as_numbers():
    columns = {"a": Double([1]), "b": Character(["x"]), "c": Logical([True])}
    assert hint_of(require_numbers, columns).startswith("b is not numeric")


@pytest.mark.parametrize(
    "weights, words", [([1], "1 weight for 2 rows"), ([1, -1], "0 or more"), ([0, 0], "is 0")]
)
def test_unusable_weights(weights, words):
    assert words in hint_of(require_weights, np.array(weights), 2)
