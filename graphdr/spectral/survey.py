"""A first, rough look at a spectrum, from a few steps of Lanczos' method on one random vector."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

STEPS = 16
MARGIN = 0.1  # of the spectrum's width; that many steps come nearer to its end than this


class Survey(NamedTuple):
    """A Gauss quadrature of the spectrum: about `counts` eigenvalues lie within `spreads` of the `nodes`."""

    nodes: np.ndarray  # ascending
    counts: np.ndarray
    spreads: np.ndarray

    @property
    def low(self) -> float:
        """A guess of a number below the spectrum."""
        return self.nodes[0] - MARGIN * (1 - self.nodes[0])

    @property
    def above(self) -> np.ndarray:
        """How many eigenvalues lie above each node: at least the counts of the higher ones."""
        return self.counts.sum() - np.cumsum(self.counts)

    def below(self, count: int) -> float:
        """Guess a number below the `count` largest eigenvalues."""
        return self.nodes[max(int(np.count_nonzero(self.above >= count)) - 1, 0)]

    def value_at(self, ranks: np.ndarray) -> np.ndarray:
        """Guess the eigenvalues with so many above them. Those of a node lie evenly around it."""
        gaps = np.diff(self.nodes, prepend=-np.inf, append=np.inf)
        reach = np.minimum(2 * self.spreads, np.minimum(gaps[:-1], gaps[1:]) / 2)
        edges = np.column_stack([self.nodes - reach, self.nodes + reach]).ravel()
        above = np.column_stack([self.above + self.counts, self.above]).ravel()
        return np.interp(ranks, above[::-1], edges[::-1])


def survey(matrix: sparse.csr_array, known: sparse.csr_array) -> Survey:
    """Look at the eigenvalues beside those of the `known` vectors."""
    vector = np.random.default_rng(0).standard_normal(matrix.shape[0])
    vector -= known @ (known.T @ vector)
    vector /= np.linalg.norm(vector)
    last, diagonal, lengths = vector, [], [0.0]
    for _ in range(STEPS):
        product = matrix @ vector - lengths[-1] * last
        diagonal.append(vector @ product)
        product -= diagonal[-1] * vector
        lengths.append(float(np.linalg.norm(product)))
        if lengths[-1] < 1e-8:
            break
        last, vector = vector, product / lengths[-1]
    nodes, vectors = linalg.eigh_tridiagonal(diagonal, lengths[1:-1])
    return Survey(nodes, matrix.shape[0] * vectors[0] ** 2, lengths[-1] * np.abs(vectors[-1]))
