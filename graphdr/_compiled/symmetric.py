"""Symmetric matrices for compiled code, stored as the 8 × 8 tiles on and below the diagonal.

Products and updates wait for memory, so half the entries take half the time. The tiles lie row after
row, which makes every leading block of a matrix a matrix in the same format.
"""

from typing import Any

import numpy as np

from graphdr._compiled import simd
from graphdr._compiled.compiling import inline
from graphdr._compiled.simd import LANES, TILE, across, add, column_sums, down, fma, load, load_tile, store


def packed(matrix: np.ndarray) -> np.ndarray:
    """Return the tiles of a square matrix, padded with zeros to whole vectors."""
    tiles = _tiles(simd.padded(matrix, square=True))
    return simd.padded(tiles[np.tri(len(tiles), dtype=bool)].ravel())


def unpacked(matrix: np.ndarray, size: int) -> np.ndarray:
    """Return the leading `size` rows and columns as a plain array."""
    plain = np.empty((simd.whole_vectors(size),) * 2)
    tiles = _tiles(plain)
    rows, columns = np.tril_indices(len(tiles))
    lower = matrix.reshape(-1, LANES, LANES)[: len(rows)]
    tiles[columns, rows] = lower.swapaxes(1, 2)
    tiles[rows, columns] = lower
    return plain[:size, :size]


def _tiles(plain: np.ndarray) -> np.ndarray:
    return plain.reshape(-1, LANES, len(plain) // LANES, LANES).swapaxes(1, 2)


@inline
def entry(matrix: np.ndarray, i: int, j: int) -> float:
    row, column = np.uintp(max(i, j)), np.uintp(min(i, j))
    lanes, one = np.uintp(LANES), np.uintp(1)
    tile = (row // lanes * (row // lanes + one) >> one) + column // lanes
    return matrix[(tile * lanes + row % lanes) * lanes + column % lanes]


@inline
def multiply(matrix: np.ndarray, rows: np.ndarray, row: int, out: np.ndarray) -> None:
    """Set out = matrix @ rows[row]."""
    update_and_multiply(matrix, 0.0, out, rows, row, out)


@inline
def update_and_multiply(
    matrix: np.ndarray, scale: float, x: np.ndarray, rows: np.ndarray, row: int, out: np.ndarray
) -> None:
    """Do `add_outer` and then `multiply`, in one pass. A tile below the diagonal is also its mirror image."""
    start, at = row * len(out), 0
    for i in range(0, len(out), LANES):
        factors, products = down(load(rows, start + i)), across(simd.splat(0.0))
        scales = down(simd.times(simd.splat(scale), load(x, i)))
        for j in range(0, i, LANES):
            tile = _updated(matrix, at, scales, x, j) if scale else load_tile(matrix, at)
            products = fma(tile, across(load(rows, start + j)), products)
            store(out, j, add(load(out, j), column_sums(simd.times(tile, factors))))
            at += TILE
        tile = _updated(matrix, at, scales, x, i) if scale else load_tile(matrix, at)
        diagonal = column_sums(simd.times(tile, factors))
        store(out, i, add(diagonal, simd.row_sums(products)) if i else diagonal)
        at += TILE


@inline
def add_outer(matrix: np.ndarray, scale: float, x: np.ndarray) -> None:
    """Set matrix += scale * outer(x, x)."""
    at = 0
    for i in range(0, len(x), LANES):
        scales = down(simd.times(simd.splat(scale), load(x, i)))
        for j in range(0, i + 1, LANES):
            _updated(matrix, at, scales, x, j)
            at += TILE


@inline
def add_outers(matrix: np.ndarray, rows: np.ndarray, size: int) -> None:
    """Add outer(x, x) for every x in rows[:, :size], in one pass."""
    at, width = 0, rows.shape[1]
    for i in range(0, size, LANES):
        for j in range(0, i + 1, LANES):
            tile = load_tile(matrix, at)
            for row in range(len(rows)):
                tile = fma(down(load(rows, row * width + i)), across(load(rows, row * width + j)), tile)
            store(matrix, at, tile)
            at += TILE


@inline
def _updated(matrix: np.ndarray, at: int, scales: Any, x: np.ndarray, j: int) -> Any:
    tile = fma(scales, across(load(x, j)), load_tile(matrix, at))
    store(matrix, at, tile)
    return tile
