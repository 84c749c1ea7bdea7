"""Subspace iteration: filter a block of vectors, sort it out, and repeat until its first ones converge."""

import logging
from functools import partial
from operator import call

import numpy as np
from scipy import sparse

from graphdr.spectral.chebyshev import FLOOR, HEADROOM, Filter, Interval
from graphdr.spectral.cores import Map, threaded_map
from graphdr.spectral.costs import break_even_degree, cheapest_panels, expected_degree
from graphdr.spectral.inverse import InverseFilter
from graphdr.spectral.lanczos import lanczos
from graphdr.spectral.ordering import by_signs, renumbered, search
from graphdr.spectral.polynomial import PolynomialFilter
from graphdr.spectral.subspace import Subspace
from graphdr.spectral.survey import Survey, survey

MAX_PASSES = 60
MAX_DEGREE = 4000  # in one pass
# A residual says little about an eigenvalue smaller than itself, so small ones aim at smaller residuals.
RELATIVE_GOAL = 1e-4
LEAST_GOAL = 1e-12
CACHED_NODES = 60_000  # whose rows of a panel fill 8 MB
COMMUNITY, SMOOTHING = 2000, 20  # to order nodes: the least size worth finding, and the degree spent on it

logger = logging.getLogger(__name__)


def iterate(
    matrix: sparse.csr_array, known: sparse.csr_array, k: int, tolerance: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the k lowest eigenvalues of I - `matrix` beside the `known`, their vectors and residuals."""
    with threaded_map() as threads:
        problem = matrix, known, k, tolerance, threads
        if not (found := _by_polynomial(*problem)):
            inverse = InverseFilter(matrix)
            if pairs := lanczos(matrix, known, k, tolerance, inverse):
                return pairs
            found = _by_inverse(*problem, inverse)
    order, space = found
    values, vectors = space.values[:k], space.vectors
    errors = space.errors[:k] if space.is_orthonormal else np.full(k, np.inf)
    del space, found  # room for the copy
    return values, vectors[np.argsort(order), :k], errors


def _by_polynomial(
    matrix: sparse.csr_array, known: sparse.csr_array, k: int, tolerance: float, threads: Map
) -> tuple[np.ndarray, Subspace] | None:
    """Return an order of the nodes and the block in that order, or None once the inverse looks cheaper."""
    looks = partial(search, matrix), partial(survey, matrix, known)
    (order, levels, depth), spectrum = threads(call, looks)
    panels, panel = PolynomialFilter.block_shape(k)
    panels = cheapest_panels(matrix, spectrum, k, panels, panel)
    high, patience = spectrum.below(panels * panel), break_even_degree(matrix, levels, panels)
    if expected_degree(len(order), depth, 1 - high, k, panels * panel) > patience:
        return None
    if np.bincount(levels).max() > CACHED_NODES:  # levels too wide for the cache make that order worthless
        order = by_signs(matrix.indptr, _smooth_vectors(matrix, known, spectrum, threads))
    space = Subspace(renumbered(matrix, order), known[order], (panels, panel), threads)
    space.measure(1 - high)
    converged = _converge(space, PolynomialFilter(space, spectrum.low), k, tolerance, patience)
    return (order, space) if converged else None


def _smooth_vectors(
    matrix: sparse.csr_array, known: sparse.csr_array, spectrum: Survey, threads: Map
) -> np.ndarray:
    """Return random mixtures of the lower eigenvectors."""
    space = Subspace(matrix, known, (1, PolynomialFilter.panel), threads)
    operator, high = PolynomialFilter(space, spectrum.low), spectrum.below(matrix.shape[0] // COMMUNITY)
    space.measure(1 - high)
    damped = Interval(operator.low, high)
    operator.apply(
        space, damped, np.array([min(_safe_degree(space, operator, damped, 0), SMOOTHING)], int), 0
    )
    space.remove_known(space.vectors)
    return space.vectors


def _by_inverse(
    matrix: sparse.csr_array,
    known: sparse.csr_array,
    k: int,
    tolerance: float,
    threads: Map,
    inverse: InverseFilter,
) -> tuple[np.ndarray, Subspace]:
    space = Subspace(renumbered(matrix, inverse.order), known[inverse.order], inverse.block_shape(k), threads)
    inverse.apply(space, Interval(-1, 1), np.full(space.panels, 2), locked=0)  # two plain solves
    space.rayleigh_ritz()
    _converge(space, inverse, k, tolerance)
    return inverse.order, space


def _converge(
    space: Subspace,
    operator: Filter,
    k: int,
    tolerance: float,
    patience: float = np.inf,
) -> bool:
    """Improve the first k vectors. Return False as soon as that seems to need a degree above `patience`."""
    least_rate, least_goal = operator.least_rate, LEAST_GOAL
    for _ in range(MAX_PASSES):
        goal = min(max(RELATIVE_GOAL * space.values[k - 1], least_goal), tolerance)
        worst = space.errors[:k].max()
        if space.is_orthonormal and worst <= goal:
            break
        damped = _damped_interval(space, operator, k, least_rate)
        rates = damped.rates(operator.eigenvalues(space.values[:k]))
        # A little more than theory asks for, since just missing the goal costs a whole pass.
        needed = 1.1 * np.log(5 * np.maximum(space.errors[:k] / goal, 1)) / rates + operator.spare_degrees
        if needed.max() > patience:
            return False
        locked = int(np.argmax(space.errors > goal))
        degrees = _degrees(space, needed, _safe_degree(space, operator, damped, locked), locked)
        operator.apply(space, damped, degrees, locked)
        space.rayleigh_ritz()
        residual = space.errors[:k].max()
        logger.debug("%s of degrees %s: residual %.1e", type(operator).__name__, degrees, residual)
        if degrees[-1] == MAX_DEGREE and residual > worst / 2:
            # The eigenvalues are too close to part. Settle for the tolerance, and let short filters
            # clear away the rounding errors of this long one.
            least_rate, least_goal = operator.least_rate, tolerance
        else:
            stalled = residual > worst * np.exp((1 - rates[-1] * degrees[-1]) / 2)  # half the promised gain
            least_rate = min(least_rate, rates[-1]) / (3 if stalled else 1)
    return True


def _damped_interval(space: Subspace, operator: Filter, k: int, least_rate: float) -> Interval:
    """Damp everything beyond the block, unless that leaves the k-th vector hardly any lead.

    Then its eigenvalue may repeat beyond the block's end, and the real gap comes after the last copy.
    """
    kth, last = operator.eigenvalues(space.values[[k - 1, -1]])
    if last <= operator.low:  # the survey fell short of the spectrum's end
        operator.low = FLOOR
    beyond = Interval(operator.low, last)
    return beyond if beyond.rates(kth) > least_rate / 4 else Interval.below(kth, least_rate, operator.low)


def _safe_degree(space: Subspace, operator: Filter, damped: Interval, locked: int) -> float:
    """Return the degree at which a fast vector swamps the rest, which hold less of it as it improves."""
    leads = np.maximum(space.values[-1] - space.values, LEAST_GOAL)
    held = np.clip(3 * space.errors / leads, 1e-6, 1)
    degrees = (HEADROOM - np.log(held)) / damped.rates(operator.highest(space))
    return min(degrees[locked:].min(), MAX_DEGREE)


def _degrees(space: Subspace, needed: np.ndarray, most: float, locked: int) -> np.ndarray:
    """Give each panel the degree that its slowest vector needs; spare vectors keep up with the last."""
    degrees = np.full(len(space.values), needed[-16:].max())
    degrees[: len(needed)] = needed
    degrees[:locked] = 0
    return np.ceil(np.minimum(degrees.reshape(space.panels, -1).max(axis=1), most)).astype(int)
