"""The hand-written kernels as plain Numba loops, each with the signature of the one that it replaces."""

import numpy as np

from graphdr._compiled import dense, simd, symmetric
from graphdr._compiled.compiling import inline, jit
from graphdr._compiled.scanning import WORD

PANEL, HALF_PANEL = 32, 16  # constant widths let the compiler vectorise
CACHED_ARMS, AHEAD = 2**62, 0  # so that nothing is fetched early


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


@inline
def update_and_multiply(matrix, scale, x, rows, row, out):
    if scale:
        add_outer(matrix, scale, x)
    multiply(matrix, rows, row, out)


@inline
def add_outers(matrix, rows, size):
    for x in rows:
        symmetric.add_outer(matrix, 1.0, x[:size])


@inline
def screen(state, candidates, radius, indices):
    for position, arm in enumerate(candidates):
        indices[position] = dense.dot(state.features, arm, state.alpha) + radius * state.widths[np.uintp(arm)]
    return 0.0


@inline
def peak(values):
    best = -np.inf
    for value in values:
        best = value if value > best else best
    return best


@inline
def marks(values, start, floor):
    found = 0
    for i, value in enumerate(values[start : start + WORD]):
        found |= (value >= floor) << i
    return found


@inline
def first_at_least(values, floor):
    for position, value in enumerate(values):
        if value >= floor:
            return position
    return 0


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
