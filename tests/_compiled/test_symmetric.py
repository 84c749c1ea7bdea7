import numpy as np
import pytest

from graphdr._compiled import simd, symmetric
from graphdr._compiled.compiling import jit


@jit
def update_and_multiply(matrix, rows, out):
    symmetric.add_outer(matrix, -0.5, rows[0])
    symmetric.multiply(matrix, rows, 1, out)
    return symmetric.entry(matrix, 0, len(out) - simd.LANES)


@pytest.mark.parametrize("k", [1, 8, 13, 50])
def test_tiles_act_as_the_plain_matrix(k):
    rng = np.random.default_rng(k)
    plain, rows, out = np.atleast_2d(np.cov(rng.normal(size=(k, 9)))), rng.normal(size=(2, k)), simd.zeros(k)
    matrix = symmetric.packed(plain)
    corner = update_and_multiply(matrix, simd.padded(rows), out)
    plain -= 0.5 * np.outer(rows[0], rows[0])
    np.testing.assert_allclose(symmetric.unpacked(matrix, k), plain)
    np.testing.assert_allclose(out[:k], plain @ rows[1])
    assert corner == pytest.approx(plain[0, len(out) - simd.LANES])


@jit
def in_one_pass(matrix, rows, out):
    symmetric.update_and_multiply(matrix, -0.5, rows[0], rows, 1, out)


@pytest.mark.parametrize("k", [1, 50])
def test_one_pass_leaves_the_matrix_that_two_do(k):
    rng = np.random.default_rng(k)
    plain, rows = np.atleast_2d(np.cov(rng.normal(size=(k, 9)))), simd.padded(rng.normal(size=(2, k)))
    (once, twice), (first, second) = (symmetric.packed(plain) for _ in range(2)), simd.zeros(2, k)
    in_one_pass(once, rows, first)
    update_and_multiply(twice, rows, second)
    np.testing.assert_array_equal(once, twice)
    np.testing.assert_allclose(first, second, atol=1e-13)


@jit
def add_outers(matrix, rows, size):
    symmetric.add_outers(matrix, rows, size)


def test_several_updates_reach_just_the_leading_block():
    rows, matrix = np.random.default_rng(0).normal(size=(5, 24)), symmetric.packed(np.eye(24))
    add_outers(matrix, rows, 16)
    rows[:, 16:] = 0
    np.testing.assert_allclose(symmetric.unpacked(matrix, 24), np.eye(24) + rows.T @ rows)
