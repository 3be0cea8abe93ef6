"""Sorting and collation agree with Python's own stable sort."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rlike.values import Character, Double, Integer
from rlike.values.collation import collated, collation_signs, extreme_text
from rlike.values.ordering import ordering, positions_by_group, stable_order

numbers = st.none() | st.floats(allow_nan=False) | st.integers(-3, 3).map(float)


whole_numbers = st.none() | st.integers(-(2**31) + 1, 2**31 - 1) | st.integers(0, 2)


@given(st.lists(st.tuples(whole_numbers, numbers)), st.booleans(), st.booleans(), st.booleans())
def test_ordering_agrees_with_a_stable_sort(rows, first_down, second_down, na_last):
    def place(value, descending):
        if value is None:
            return (1 if na_last else -1, 0)
        return (0, -value if descending else value)

    expected = sorted(
        range(len(rows)),
        key=lambda i: (place(rows[i][0], first_down), place(rows[i][1], second_down)),
    )
    keys = [Integer.of(row[0] for row in rows), Double.of(row[1] for row in rows)]
    assert ordering(keys, [first_down, second_down], na_last).tolist() == expected


@given(st.lists(st.integers(0, 3) | st.integers(0, 2**31)))
def test_codes_of_any_size_are_sorted_stably(codes):
    expected = sorted(range(len(codes)), key=codes.__getitem__)
    assert stable_order(np.array(codes, np.int64)).tolist() == expected


@given(st.lists(st.integers(-1, 4)))
def test_each_group_lists_its_positions(codes):
    groups = positions_by_group(np.array(codes, np.int64), 5)
    expected = [[i for i, code in enumerate(codes) if code == own] for own in range(5)]
    assert [where.tolist() for where in groups] == expected


texts = st.text("aAbB _1", max_size=3) | st.text("aAé\0", max_size=2)


@given(st.lists(texts, min_size=1))
def test_the_quick_collations_agree_with_the_key(items):
    expected = collated(items)
    assert [items[i] for i in ordering([Character(items)])] == expected
    assert [extreme_text(items, choose) for choose in (min, max)] == [expected[0], expected[-1]]
    signs = [np.sign(expected.index(item) - expected.index(items[0])) for item in items]
    assert collation_signs(items, items[:1]).tolist() == signs
