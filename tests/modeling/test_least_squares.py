import numpy as np
import pytest

from rlike.modeling.least_squares import least_squares, wide_product


@pytest.mark.parametrize("rows", [30, 20_000, 110_000])
@pytest.mark.parametrize("shift", [0, 1e4])
def test_every_route_to_least_squares_agrees_with_the_svd(rows, shift):
    random = np.random.default_rng(1)
    x = np.column_stack([np.ones(rows), random.normal(shift, 1, (rows, 4))])
    y, roots = x @ [1, 2, 3, 4, 5] + random.normal(size=rows), random.uniform(1, 2, rows)
    wanted = np.linalg.lstsq(x * roots[:, None], y * roots, rcond=1e-15)[0]
    assert least_squares(x, y, roots**2).coefficients == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize("rows", [30, 20_000])
def test_the_later_of_collinear_columns_is_aliased(rows):
    a, b, c = np.random.default_rng(1).normal(size=(3, rows))
    solution = least_squares(np.column_stack([a, 2 * a, b, a - b, 0 * a, c]), a + 2 * b + 3 * c)
    assert solution.kept.tolist() == [0, 2, 5]
    assert solution.coefficients[solution.kept] == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("rows, columns", [(3, 10), (12, 5000), (60, 5000)])
def test_a_product_in_strips_is_the_whole_product(rows, columns):
    a, b = np.random.default_rng(1).normal(size=(2, rows, columns))
    assert wide_product(a, b[1:]) == pytest.approx(a @ b[1:].T)
