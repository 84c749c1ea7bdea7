"""A block of approximate eigenvectors of L = I - S, and the Rayleigh-Ritz step that sorts them out."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import linalg, sparse

from graphdr._compiled import simd
from graphdr.spectral.cores import Map, spans
from graphdr.spectral.kernels import compressed_rows, laplacian_rows, project_out

ROWS_AT_ONCE = 1024
# By the least eigenvalue of the Gram matrix, its Cholesky factor orthonormalises fully, or well enough
# to go on, or the vectors cannot be told from dependent ones.
ACCURATE, USABLE, DEPENDENT = 1e-4, 1e-10, 1e-14
NOISE = 1e-14  # just above rounding


class Subspace:
    """Columns `vectors` with Ritz `values`, orthogonal to the `known` eigenvectors.

    `residuals[p]` is panel p of L @ vectors - vectors * values, and `errors` holds its columns' lengths.
    Nothing else of the block's size is ever stored: all work goes a few rows at a time.
    """

    def __init__(
        self, matrix: sparse.csr_array, known: sparse.csr_array, shape: tuple[int, int], threads: Map
    ) -> None:
        """Start from random vectors, in shape[0] panels of shape[1] columns."""
        (n, self.n_known), (self.panels, panel) = known.shape, shape
        self.matrix, self.known = compressed_rows(matrix, np.float64), compressed_rows(known, np.float64)
        self.threads, self.spans = threads, spans(n, ROWS_AT_ONCE)
        self.vectors = simd.zeros(n, self.panels * panel)
        self.residuals = simd.zeros(self.panels, n, panel, dtype=np.float32)
        self.values, self.errors = np.zeros((2, self.panels * panel))
        self.is_orthonormal, self.passes = False, 0
        self.seeds = np.random.SeedSequence(0)
        self._add_noise(1.0)
        self.remove_known(self.vectors)

    def measure(self, values: np.ndarray | float) -> None:
        """Take `values` for the vectors' eigenvalues, and compute the residuals."""
        self.values[:] = values
        self.errors = np.sqrt(self._sum(self._store_residuals))

    def remove_known(self, block: np.ndarray) -> None:
        project_out(self.known, block, np.zeros((self.n_known, block.shape[1])))

    def rayleigh_ritz(self) -> None:
        """Replace the vectors by the best orthonormal approximations to eigenvectors within their span."""
        rotation = self._orthonormaliser()
        projected = self._sum(lambda rows: self.vectors[rows].T @ self._laplacian(rows))
        values, mixing = np.linalg.eigh(rotation.T @ projected @ rotation)
        self._rotate(rotation @ mixing)
        self.measure(values)
        self.passes += 1

    def _orthonormaliser(self) -> np.ndarray:
        """Return a matrix R with vectors @ R orthonormal, after improving nearly dependent vectors."""
        while True:
            self.remove_known(self.vectors)
            gram = self._sum(lambda rows: self.vectors[rows].T @ self.vectors[rows])
            scales = gram.diagonal() ** -0.5
            gram *= np.outer(scales, scales)
            least = linalg.eigvalsh(gram)[0]
            factor = linalg.cholesky(gram + max(0, 1e-12 - least) * np.eye(len(gram)))
            rotation = scales[:, None] * linalg.lapack.dtrtri(factor)[0]
            self.is_orthonormal = least > ACCURATE
            if least > USABLE:
                return rotation
            if least < DEPENDENT:
                # What rounding leaves of lost directions has the graph's symmetries, so it may lack some.
                self._add_noise(NOISE / scales)
            self._rotate(rotation)

    def _sum(self, term: Callable[[slice], np.ndarray]) -> np.ndarray:
        return reduce(np.add, self.threads(term, self.spans))

    def _add_noise(self, lengths: np.ndarray | float) -> None:
        half = lengths * np.sqrt(3 / len(self.vectors))

        def add(piece: tuple[slice, np.random.SeedSequence]) -> None:
            part = self.vectors[piece[0]]
            part += half * np.random.default_rng(piece[1]).uniform(-1, 1, part.shape)

        list(self.threads(add, zip(self.spans, self.seeds.spawn(len(self.spans)), strict=True)))

    def _rotate(self, rotation: np.ndarray) -> None:
        def rotate(rows: slice) -> None:
            self.vectors[rows] = self.vectors[rows] @ rotation

        list(self.threads(rotate, self.spans))

    def _laplacian(self, rows: slice) -> np.ndarray:
        product = np.empty_like(self.vectors[rows])
        laplacian_rows(self.matrix, rows.start, self.vectors, product)
        return product

    def _store_residuals(self, rows: slice) -> np.ndarray:
        residuals = self._laplacian(rows)
        residuals -= self.vectors[rows] * self.values
        self.residuals[:, rows] = residuals.reshape(len(residuals), self.panels, -1).swapaxes(0, 1)
        return np.einsum("ij,ij->j", residuals, residuals)
