"""The dense algebra of the policies, on padded float64 arrays. `row` picks a row of the matrix `rows`.

A large symmetric matrix that only takes products and rank-one updates belongs in `symmetric`.
"""

import numpy as np

from graphdr._compiled.compiling import inline
from graphdr._compiled.simd import (
    LANES,
    across_as,
    add,
    fma,
    gather,
    lanes_of,
    load,
    prefetch,
    row_sums,
    splat,
    store,
    widened,
)


@inline
def dot(rows: np.ndarray, row: int, x: np.ndarray) -> float:
    """Return rows[row] @ x."""
    cells, start, total = rows.flat, np.uintp(row * len(x)), 0.0
    for j in range(len(x)):
        total += cells[start + np.uintp(j)] * x[j]
    return total


@inline
def dots(
    rows: np.ndarray, chosen: np.ndarray, x: np.ndarray, scale: float, extras: np.ndarray, out: np.ndarray
) -> None:
    """Set out = rows[chosen, : len(x)] @ x + scale * extras[chosen]. `rows` may be float32.

    Eight rows at a time share the work of adding up their lanes, which is most of a short `dot`.
    """
    if len(chosen) < LANES:
        for position, row in enumerate(chosen):
            total = scale * extras[np.uintp(row)]
            for j in range(len(x)):
                total += rows[np.uintp(row), j] * x[j]
            out[position] = total
        return
    for start in range(0, len(chosen), LANES):
        first = min(start, len(chosen) - LANES)  # the last eight may overlap those before
        sums = across_as(rows, splat(0.0), splat(0.0))
        for j in range(0, len(x), lanes_of(rows)):
            # Past the end of x, the rows' padding is zero, so any numbers will do.
            factors = across_as(rows, load(x, j), load(x, min(j + LANES, len(x) - LANES)))
            sums = fma(gather(rows, chosen, first, j), factors, sums)
        store(out, first, fma(splat(scale), gather(extras, chosen, first, 0), widened(row_sums(sums))))


@inline
def prefetch_row(rows: np.ndarray, row: int) -> None:
    for j in range(0, rows.shape[1], lanes_of(rows)):
        prefetch(rows, row * rows.shape[1] + j)


@inline
def multiply(symmetric: np.ndarray, rows: np.ndarray, row: int, out: np.ndarray) -> None:
    """Set out = symmetric @ rows[row]."""
    k = len(out)
    z = rows[np.uintp(row)]
    for j in range(0, k, LANES):
        a = b = c = d = splat(0.0)  # four sums, so that no addition waits for the last
        for i in range(0, k, 4):
            a = fma(load(symmetric, i * k + j), splat(z[i]), a)
            b = fma(load(symmetric, (i + 1) * k + j), splat(z[i + 1]), b)
            c = fma(load(symmetric, (i + 2) * k + j), splat(z[i + 2]), c)
            d = fma(load(symmetric, (i + 3) * k + j), splat(z[i + 3]), d)
        store(out, j, add(add(a, b), add(c, d)))


@inline
def add_scaled(rows: np.ndarray, row: int, scale: float, x: np.ndarray) -> None:
    """Set rows[row] += scale * x. A vector counts as a matrix of one row."""
    cells, start = rows.flat, np.uintp(row * len(x))
    for j in range(len(x)):
        cells[start + np.uintp(j)] += scale * x[j]


@inline
def add_outer(matrix: np.ndarray, scale: float, x: np.ndarray) -> None:
    """Set matrix += scale * outer(x, x)."""
    k = len(x)
    for i in range(0, k, 4):
        a, b = splat(scale * x[i]), splat(scale * x[i + 1])
        c, d = splat(scale * x[i + 2]), splat(scale * x[i + 3])
        for j in range(0, k, LANES):
            part, at = load(x, j), i * k + j
            store(matrix, at, fma(a, part, load(matrix, at)))
            store(matrix, at + k, fma(b, part, load(matrix, at + k)))
            store(matrix, at + 2 * k, fma(c, part, load(matrix, at + 2 * k)))
            store(matrix, at + 3 * k, fma(d, part, load(matrix, at + 3 * k)))
