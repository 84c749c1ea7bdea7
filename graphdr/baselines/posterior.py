"""The exact posterior of a Gaussian process over the arms, with its n × n work put off.

Variances are in units of the noise's.

Let m and C be the mean and covariance at the last flush, and P the columns of C of the arms played
since. The posterior then has mean m + P w and covariance C − P A Pᵀ. A round changes only the small
w and A, and an arm played again takes no new column. A flush folds P into C with one BLAS-3 call.
In the same way, A takes its updates a few at a time, since one alone would wait for memory.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from graphdr._compiled import dense, simd, symmetric
from graphdr._compiled.compiling import inline
from graphdr._compiled.records import assign, record
from graphdr._utils import checks
from graphdr.policies.regression import NO_ARM

PASS = 16  # reading and writing C takes as long as folding in so many columns
RECENT = 8  # updates that A takes at once


class Posterior(NamedTuple):
    means: np.ndarray  # m
    unscaled: (
        np.ndarray
    )  # the caller's prior, which stands in for C until the first flush: many runs have none
    scale: float
    covariance: np.ndarray  # C; only the lower triangle is kept up to date
    variances: np.ndarray  # its diagonal
    panel: np.ndarray  # P, with `used` columns filled
    weights: np.ndarray  # w
    explained: np.ndarray  # A, packed, less r rᵀ for each of the first `waiting` rows r of `recent`
    recent: np.ndarray
    column_of: np.ndarray  # each arm's column in P, or -1
    pulls: np.ndarray  # of each arm since the last flush
    solved: np.ndarray  # A P[solved_arm], kept because the winner's update needs it again
    counters: np.ndarray


def prior(covariance: np.ndarray, scale: float) -> Posterior:
    """Start from mean 0 and `scale` times the lower triangle of `covariance`, which must not change."""
    n, scale = len(covariance), checks.positive("scale", scale)
    unscaled = np.ascontiguousarray(covariance, float).view()
    unscaled.flags.writeable = False  # so that one compiled version serves all
    columns = 32 + n // 4  # more would merge more repeated pulls, but make each round cost more
    # An odd number of vectors a row, or the rows of a column would all compete for the same cache sets.
    row = simd.zeros((columns // simd.LANES | 1) * simd.LANES)
    return Posterior(
        means=np.zeros(n),
        unscaled=unscaled,
        scale=scale,
        covariance=np.empty((n, n)),
        variances=scale * unscaled.diagonal(),
        panel=simd.zeros(n, len(row)),
        weights=row,
        explained=symmetric.packed(np.diag(row)),
        recent=simd.zeros(RECENT, len(row)),
        column_of=np.full(n, -1),
        pulls=np.zeros(n),
        solved=simd.padded(row),
        # `repeated` counts the columns pulled more than once, and `work` what `charge` has been told.
        counters=record(flushes=0, used=0, waiting=0, repeated=0, work=0, solved_arm=NO_ARM),
    )


def flush(posterior: Posterior) -> None:
    """Fold the panel into the mean and covariance."""
    counters = posterior.counters[0]
    used = counters.used
    if not counters.flushes:
        np.multiply(posterior.unscaled, posterior.scale, out=posterior.covariance)
    panel = posterior.panel[:, :used].copy()
    posterior.means[:] += panel @ posterior.weights[:used]
    # BLAS reads columns first: it sees the transposes, whose upper triangle is our lower one.
    recent = posterior.recent[: counters.waiting, :used]
    root = np.linalg.cholesky(symmetric.unpacked(posterior.explained, used) + recent.T @ recent)
    factor = blas.dtrmm(1.0, root.T, panel.T, overwrite_b=True)
    blas.dsyrk(-1.0, factor, beta=1.0, c=posterior.covariance.T, trans=True, overwrite_c=True)
    posterior.variances[:] = np.maximum(posterior.covariance.diagonal(), 0)
    for array in (
        posterior.weights,
        posterior.explained,
        posterior.recent,
        posterior.solved,
        posterior.pulls,
    ):
        array.fill(0)
    posterior.column_of.fill(-1)
    assign(
        posterior.counters,
        flushes=counters.flushes + 1,
        used=0,
        waiting=0,
        repeated=0,
        work=0,
        solved_arm=NO_ARM,
    )


@inline
def _width(posterior: Posterior) -> int:
    """Return how much of a row of P to read. The rest of its last vector meets zeros in w and A."""
    return simd.whole_vectors(posterior.counters[0].used)


@inline
def flushed_covariance(posterior: Posterior, a: int, b: int) -> float:
    cell = np.uintp(max(a, b)), np.uintp(min(a, b))
    if posterior.counters[0].flushes:
        return posterior.covariance[cell]
    return posterior.scale * posterior.unscaled[cell]


@inline
def mean(posterior: Posterior, arm: int) -> float:
    row = np.uintp(arm)
    return posterior.means[row] + dense.dot(posterior.panel[row], 0, posterior.weights[: _width(posterior)])


@inline
def means(posterior: Posterior, arms: np.ndarray, out: np.ndarray) -> None:
    dense.dots(posterior.panel, arms, posterior.weights[: _width(posterior)], 1.0, posterior.means, out)


@inline
def _solve(posterior: Posterior, arm: int) -> None:
    """Leave A P[arm] in `posterior.solved`."""
    counters, column = posterior.counters[0], posterior.column_of[arm]
    solved = posterior.solved[: _width(posterior)]
    if column < 0:
        symmetric.multiply(posterior.explained, posterior.panel[arm], 0, solved)
    else:  # A is the inverse of P's played rows plus diag(1 / pulls), so the product is nearly known
        factor = -1 / posterior.pulls[arm]
        for j in range(len(solved)):
            solved[j] = factor * symmetric.entry(posterior.explained, column, j)
        solved[column] += 1
    for i in range(counters.waiting):
        r = posterior.recent[i, : len(solved)]
        weight = dense.dot(posterior.panel[arm], 0, r) if column < 0 else -r[column] / posterior.pulls[arm]
        dense.add_scaled(solved, 0, weight, r)
    counters.solved_arm = arm


@inline
def charge(posterior: Posterior, arm: int) -> None:
    """Count the multiplications of an arm's variance towards an early flush, which makes them cheap again."""
    if posterior.column_of[arm] < 0:
        posterior.counters[0].work += _width(posterior) ** 2


@inline
def explained(posterior: Posterior, arm: int, other: int) -> float:
    """Return what the rewards since the last flush take from the covariance of two arms.

    It is cheap when `arm` is that of the last call.
    """
    if posterior.counters[0].solved_arm != arm:
        _solve(posterior, arm)
    return dense.dot(posterior.panel[np.uintp(other)], 0, posterior.solved[: _width(posterior)])


@inline
def variance(posterior: Posterior, arm: int) -> float:
    return max(posterior.variances[arm] - explained(posterior, arm, arm), 0.0)


@inline
def largest_variance(posterior: Posterior, arm: int) -> float:
    """Return a cheap bound: the variance if, since the last flush, only this arm had been played."""
    flushed = posterior.variances[np.uintp(arm)]
    return flushed / (1 + flushed * posterior.pulls[np.uintp(arm)])


@inline
def observe(posterior: Posterior, arm: int, reward: float) -> bool:
    """Condition on one reward, and tell whether a flush is due."""
    counters, n = posterior.counters[0], len(posterior.means)
    precision = 1 / (variance(posterior, arm) + 1)
    surprise = reward - mean(posterior, arm)
    if posterior.column_of[arm] < 0:
        column = posterior.column_of[arm] = counters.used
        for other in range(n):
            posterior.panel[other, np.uintp(column)] = flushed_covariance(posterior, arm, other)
        counters.used += 1
    # With this g, the arm's posterior covariance with all arms is −P g.
    g = posterior.solved[: _width(posterior)]
    g[posterior.column_of[arm]] -= 1
    dense.add_scaled(posterior.weights, 0, -surprise * precision, g)
    root = math.sqrt(precision)
    for j in range(len(g)):
        posterior.recent[counters.waiting, j] = root * g[j]
    counters.waiting = (counters.waiting + 1) % RECENT
    if not counters.waiting:
        symmetric.add_outers(posterior.explained, posterior.recent, len(g))
    posterior.pulls[arm] += 1
    counters.repeated += posterior.pulls[arm] == 2
    counters.solved_arm = NO_ARM
    # An early flush wastes a pass over C, and the columns that will come back. Wait until A has cost as much.
    return counters.used == len(posterior.weights) or counters.work > (PASS + counters.repeated) * n * n // 2
