"""Rough costs, from a survey of the spectrum and each node's level in a breadth-first search.

They choose the route and the block's width, and nothing else: every choice meets the same tolerance.
"""

import numpy as np
from scipy import sparse

from graphdr.spectral.chebyshev import Interval
from graphdr.spectral.survey import Survey

MAX_FILL = 30_000_000  # entries of a factor as guessed here, which take a few GB
MAX_WIDENED = 250_000_000  # entries of a block that is wider than it need be: 3 GB
CLEAR_GAIN = 0.8  # what a wider block must promise to cost, as a share of the narrowest's cost


def cheapest_panels(matrix: sparse.csr_array, spectrum: Survey, k: int, least: int, panel: int) -> int:
    """Return `least` panels, or more if those reach a gap that repays them.

    Many similar communities give as many close eigenvalues. A block that holds them all needs no long
    filter to part them.
    """
    n = matrix.shape[0]
    panels = np.arange(least, max(min(least + 8, MAX_WIDENED // (n * panel), n // (4 * panel)), least) + 1)
    widths = panels * panel
    kth = spectrum.value_at(np.array(k))
    lasts = spectrum.value_at(widths - np.sqrt(2 * widths) * (panels > least))  # counts err by as much
    degrees = np.array([16 / Interval(spectrum.low, last).rates(kth) for last in lasts])
    # For each panel: a product, which is dearer outside the cache, and a Rayleigh-Ritz step.
    product = (matrix.nnz + 4 * n) * (1 + min(n / 500_000, 1))
    sorting = 4 * matrix.nnz + n * (200 + 1.5 * widths)
    costs = panels * (degrees * product + (3 + degrees / 70) * sorting)
    return int(panels[costs.argmin()]) if costs.min() < CLEAR_GAIN * costs[0] else least


def expected_degree(n: int, depth: int, value: float, k: int, width: int) -> float:
    """Guess the polynomial filter's total degree, for a block whose eigenvalues lie under `value`."""
    # On a mesh of dimension d, the square root of the j-th eigenvalue is about j^(1/d) / depth.
    power = 2 * np.log(depth + 1) / np.log(n)
    return max(6 * depth / np.sqrt(width**power - k**power), 30 / np.sqrt(max(value, 1e-12)))


def break_even_degree(matrix: sparse.csr_array, levels: np.ndarray, panels: int) -> float:
    """Guess the degree of a polynomial filter that costs as much as the whole inverse route."""
    n, lengths, sizes = len(levels), np.diff(matrix.indptr).astype(float), np.bincount(levels)
    # Only the edges outside the search tree cause fill.
    cycles = np.maximum(np.bincount(levels, lengths) - sizes - np.append(sizes[1:], 0), 0) / 2
    separators = np.minimum(sizes, 0.3 * cycles)
    # Levels swell and shrink slowly on a mesh. A jump is a well-mixed part, which fills in completely.
    fill = matrix.nnz + 8 * cycles.sum() + 2 * separators.max() ** 2 + (np.diff(separators) ** 2).sum()
    if fill > MAX_FILL:
        return np.inf
    ordering = 300 * n + lengths @ lengths
    cost = ordering + 100 * fill + separators.max() ** 3 / 20 + 50 * fill * panels
    return cost / (panels * (matrix.nnz + 4 * n))
