import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rlike.values.joins import join, shell_order


@given(st.lists(st.integers(0, 5), max_size=100))
def test_codes_too_large_to_pack_are_shuffled_alike(numbers):
    codes = np.array(numbers, np.int64)
    order = shell_order(codes)
    assert codes[order].tolist() == sorted(numbers)
    assert shell_order(codes << 52).tolist() == order.tolist()


@given(st.lists(st.integers(0, 6), max_size=200))
def test_shell_order_sorts(codes):
    order = shell_order(np.array(codes, np.int64)).tolist()
    assert sorted(order) == list(range(len(codes)))
    assert [codes[i] for i in order] == sorted(codes)


def test_a_join_keeps_ties_in_order_and_a_negative_code_alone():
    pairs = join(np.array([0, 1, 0, -1]), np.array([0, -1, 0, 2]))
    assert [part.tolist() for part in pairs] == [[0, 0, 2, 2], [0, 2, 0, 2], [1, 3], [1, 3]]
