import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rlike.values.joins import shell_order


@given(st.lists(st.integers(0, 5), max_size=100))
def test_codes_too_large_to_pack_are_shuffled_alike(numbers):
    codes = np.array(numbers, np.int64)
    order = shell_order(codes)
    assert codes[order].tolist() == sorted(numbers)
    assert shell_order(codes << 52).tolist() == order.tolist()
