import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.library.base.arrays.qr import CompactQR


@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 1000))
def test_qr_rebuilds_its_matrix(rows, columns, seed):
    matrix = np.random.default_rng(seed).integers(-2, 3, (rows, columns)).astype(float)
    qr = CompactQR.of(matrix, 1e-7)
    assert qr.rank == np.linalg.matrix_rank(matrix)
    rebuilt = qr.rotate(np.triu(qr.packed), back=True)
    np.testing.assert_allclose(rebuilt, matrix[:, qr.pivot], atol=1e-9)


@pytest.mark.parametrize(
    "identity",
    [
        "with(eigen(s), vectors %*% diag(values) %*% t(vectors))",
        "with(svd(s), u %*% diag(d) %*% t(v))",
        "crossprod(chol(s))",
    ],
)
def test_decompositions_multiply_back(r, identity):
    r.run("s <- matrix(c(4, 1, 2, 1, 3, 0, 2, 0, 5), 3)")
    assert r.value(identity) == pytest.approx(r.value("s"))
