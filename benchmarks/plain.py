"""The hand-written kernels as plain Numba loops, each with the signature of the one that it replaces."""

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline, jit

PANEL, HALF_PANEL = 32, 16  # constant widths let the compiler vectorise


def packed(matrix):
    return simd.padded(matrix, square=True)


@inline
def multiply(matrix, rows, row, out):
    for i in range(len(out)):
        out[i] = dense.dot(matrix, i, rows[np.uintp(row)])


@inline
def add_outer(matrix, scale, x):
    for i in range(len(x)):
        dense.add_scaled(matrix, i, scale * x[i], x)


@jit
def chebyshev_step(matrix, scale, shift, current, previous, forcing, weights, rows):
    pointers, indices, data = matrix
    product = np.empty(PANEL, np.float32)
    for row in range(np.uint64(rows[0]), np.uint64(rows[1])):
        product[:] = 0
        for entry in range(pointers[row], pointers[row + np.uint64(1)]):
            other, weight = indices[entry], data[entry]
            for j in range(PANEL):
                product[j] += weight * current[other, j]
        for j in range(PANEL):
            rest = weights[j] * forcing[row, j] - previous[row, j]
            previous[row, j] = scale * product[j] + shift * current[row, j] + rest


@inline
def _set_row(out, scale, source, matrix, row, block, width):
    pointers, indices, data = matrix
    for j in range(width):
        out[j] = scale * source[row, j]
    for entry in range(pointers[row], pointers[row + 1]):
        other, weight = indices[entry], data[entry]
        for j in range(width):
            out[j] -= weight * block[other, j]


@jit
def laplacian_rows(matrix, start, block, out):
    for row in range(len(out)):
        _set_row(out[row], 1.0, block, matrix, start + row, block, block.shape[1])


@jit
def inverse_step(lower, pivots, upper, scale, shift, current, previous, solved):
    line = np.empty(HALF_PANEL)
    for row in range(len(pivots)):
        _set_row(line, 1.0, current, lower, row, solved, HALF_PANEL)
        for j in range(HALF_PANEL):
            solved[row, j] = line[j]
    for row in range(len(pivots) - 1, -1, -1):
        _set_row(line, 1 / pivots[row], solved, upper, row, solved, HALF_PANEL)
        for j in range(HALF_PANEL):
            solved[row, j] = line[j]
            previous[row, j] = scale * line[j] + shift * current[row, j] - previous[row, j]
