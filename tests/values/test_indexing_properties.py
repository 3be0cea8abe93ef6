"""Indexing agrees with a plain model of it, whatever the vector and the subscripts."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rlike.values import MISSING, Character, Double, Integer, Logical
from rlike.values.extraction import subset
from rlike.values.identity import identical
from rlike.values.replacement import replace_subset

items = st.lists(st.none() | st.integers(-5, 5), max_size=12)
places = st.lists(st.integers(1, 15), max_size=8)


@given(items, places)
def test_positive_subscripts_pick_and_pad(values, wanted):
    picked = subset(Integer.of(values), [Double(wanted)])
    assert picked.tolist() == [values[i - 1] if i <= len(values) else None for i in wanted]


@given(items, places.filter(bool))
def test_negative_subscripts_leave_out(values, unwanted):
    kept = subset(Integer.of(values), [Integer([-i for i in unwanted])])
    assert kept.tolist() == [v for i, v in enumerate(values, start=1) if i not in unwanted]


@given(items, st.lists(st.none() | st.booleans(), min_size=1, max_size=12))
def test_logical_subscripts_recycle(values, flags):
    padded = values + [None] * (len(flags) - len(values))
    pairs = [(value, flags[i % len(flags)]) for i, value in enumerate(padded)]
    expected = [value if flag else None for value, flag in pairs if flag is not False]
    assert subset(Integer.of(values), [Logical.of(flags)]).tolist() == expected


@given(items, places)
def test_what_is_written_is_read_back_and_the_original_is_untouched(values, wanted):
    x, index = Integer.of(values), Integer(list(dict.fromkeys(wanted)))
    new = Character([f"v{i}" for i in range(len(index))])
    assert subset(replace_subset(x, [index], new), [index]).tolist() == new.tolist()
    assert x.tolist() == values


@given(st.integers(1, 5), st.integers(1, 5), st.data())
def test_matrix_blocks_are_numpys(rows, columns, data):
    grid = np.arange(rows * columns).reshape(rows, columns)
    chosen = data.draw(st.lists(st.integers(1, rows), max_size=6))
    block = subset(Integer.from_array(grid), [Integer(chosen), MISSING], drop=False)
    assert identical(block, Integer.from_array(grid[np.array(chosen, int) - 1]))
