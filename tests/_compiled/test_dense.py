import numpy as np
import pytest

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import jit


@jit
def dots(rows, chosen, x, extras, out):
    dense.dots(rows, chosen, x, 0.5, extras, out)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-13), (np.float32, 1e-5)])
def test_dots_take_any_number_of_rows_of_any_length(dtype, tolerance):
    rng = np.random.default_rng(0)
    for k in 1, 8, 9, 16, 17, 40:
        rows, x, extras = rng.normal(size=(30, k)), rng.normal(size=k), rng.normal(size=30)
        for count in 1, 7, 8, 9, 20:
            chosen, out = rng.integers(30, size=count), np.full(count + 1, 7.0)
            dots(simd.padded(rows.astype(dtype)), chosen, simd.padded(x), extras, out[:-1])
            np.testing.assert_allclose(out, [*(rows @ x + extras / 2)[chosen], 7], atol=tolerance)
