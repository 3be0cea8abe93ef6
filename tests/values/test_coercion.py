from hypothesis import given
from hypothesis import strategies as st

from rlike.values import Character, Double, as_character, as_double
from rlike.values.identity import identical


@given(st.floats(allow_nan=False).map(lambda number: float(f"{number:.14g}")))
def test_numbers_survive_a_trip_through_text(number):
    assert as_double(as_character(Double([number]))).tolist() == [number]


@given(st.lists(st.floats() | st.integers(-99, 99).map(lambda n: n * 1e4), min_size=1, max_size=5))
def test_many_numbers_are_spelled_as_a_few_are(numbers):
    assert (
        as_character(Double(numbers * 100)).tolist() == as_character(Double(numbers)).tolist() * 100
    )


@given(st.lists(st.text("019.e-+ _", max_size=4), min_size=1))
def test_plain_text_is_read_as_any_other(texts):
    in_general = as_double(Character([*texts, None]))
    assert identical(as_double(Character(texts)), Double(in_general.data[:-1]))
