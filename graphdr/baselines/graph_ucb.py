"""GraphUCB (Yang, Toni and Dong, 2020), with arms in the place of its users and the single feature 1.

Its estimate solves (α(L + shift I) + N) θ = b, for the random-walk Laplacian L, the pulls N and the reward
sums b. L is not symmetric, but D^½ L D^-½ is the normalised Laplacian. So D^½ θ is the posterior mean of a
Gaussian process that sees each reward times the root of its arm's degree.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphdr._compiled.compiling import inline
from graphdr._utils import checks
from graphdr.baselines import posterior
from graphdr.baselines.posterior import Posterior
from graphdr.graph import Graph
from graphdr.policies.base import Policy
from graphdr.policies.engine import Engine

OWN_RIDGE = 0.1  # of each arm's own estimate, as in the authors' code


class State(NamedTuple):
    posterior: Posterior
    roots: np.ndarray  # of the degrees
    starts: np.ndarray  # column a of L + shift I has `entries` in `rows`, from starts[a] to starts[a + 1]
    rows: np.ndarray
    entries: np.ndarray
    pulls: np.ndarray
    sums: np.ndarray
    precisions: np.ndarray
    roughness: np.ndarray  # L + shift I, times the arms' own estimates
    noise_radii: np.ndarray
    alpha: float
    noise: float
    delta: float


@inline
def _scores(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    posterior.means(state.posterior, candidates, indices)
    for position, arm in enumerate(candidates):
        radius = state.noise_radii[arm] + math.sqrt(state.alpha) * abs(state.roughness[arm])
        indices[position] = indices[position] / state.roots[arm] + radius / math.sqrt(state.precisions[arm])


@inline
def _learn(state: State, arm: int, reward: float) -> bool:
    before = 1 / (OWN_RIDGE + state.pulls[arm])
    after = 1 / (OWN_RIDGE + state.pulls[arm] + 1)
    change = (state.sums[arm] + reward) * after - state.sums[arm] * before
    for at in range(state.starts[arm], state.starts[arm + 1]):
        row, entry = state.rows[at], state.entries[at]
        state.roughness[row] += entry * change
        state.precisions[row] += 1.0 if row == arm else (state.alpha * entry) ** 2 * (after - before)
    state.pulls[arm] += 1
    state.sums[arm] += reward
    gain = math.log1p(state.pulls[arm] / state.alpha)
    state.noise_radii[arm] = state.noise * math.sqrt(gain - 2 * math.log(state.delta))
    return posterior.observe(state.posterior, arm, state.roots[arm] * reward)


class GraphUCB(Policy):
    """Play the largest Laplacian-regularised estimate, plus a radius of the arm's own.

    `covariance` is the inverse of the normalised Laplacian plus `shift` I; its upper triangle is ignored.
    """

    _engine = Engine(_scores, _learn)

    def __init__(
        self,
        graph: Graph,
        covariance: np.ndarray,
        *,
        shift: float,
        alpha: float,
        noise: float,
        delta: float,
        seed: int = 0,
    ) -> None:
        n, roots = graph.n, np.sqrt(graph.degrees)
        alpha, delta = checks.positive("alpha", alpha), checks.positive("delta", delta)
        walk = sparse.diags_array(1 / roots) @ graph.laplacian() @ sparse.diags_array(roots)
        shifted = sparse.csc_array(walk + shift * sparse.eye_array(n))
        diagonal = shifted.diagonal()
        neighbours = shifted.power(2).sum(axis=1) - diagonal**2
        state = State(
            posterior=posterior.prior(covariance, 1 / alpha),
            roots=roots,
            starts=shifted.indptr.astype(np.int64),
            rows=shifted.indices.astype(np.int64),
            entries=shifted.data,
            pulls=np.zeros(n),
            sums=np.zeros(n),
            precisions=OWN_RIDGE + 2 * alpha * diagonal + alpha**2 * neighbours / OWN_RIDGE,
            roughness=np.zeros(n),
            noise_radii=np.full(n, noise * math.sqrt(-2 * math.log(delta))),
            alpha=alpha,
            noise=checks.non_negative("noise", noise),
            delta=delta,
        )
        super().__init__(range(n), state, seed)

    def _upkeep(self) -> None:
        posterior.flush(self._state.posterior)
