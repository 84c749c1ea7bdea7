"""Upper confidence bounds under any Gaussian prior over the arms, with exact lazy widths."""

import math
from typing import NamedTuple

import numpy as np

from graphdr._compiled.compiling import inline
from graphdr._compiled.records import record
from graphdr._utils import checks
from graphdr.baselines import posterior
from graphdr.baselines.posterior import Posterior
from graphdr.policies.base import Policy
from graphdr.policies.choice import lazy_argmax
from graphdr.policies.engine import Engine


class Radius(NamedTuple):
    """base + noise √(dimension log(1 + t/ridge) + 2 log(1/delta)), in round t = 1, 2, ..."""

    base: float
    noise: float = 0.0
    dimension: float = 0.0
    ridge: float = 1.0
    delta: float = 1.0


class State(NamedTuple):
    posterior: Posterior
    widths: np.ndarray  # each arm's last computed deviation, which is never below the true one
    radius: Radius
    totals: np.ndarray


@inline
def _radius(state: State) -> float:
    radius, totals = state.radius, state.totals[0]
    growth = radius.dimension * math.log1p((totals.rounds + 1) / radius.ridge)
    return radius.base + radius.noise * math.sqrt(growth - 2 * math.log(radius.delta))


@inline
def _index(state: State, arm: int, radius: float) -> float:
    state.widths[arm] = math.sqrt(posterior.variance(state.posterior, arm))
    return posterior.mean(state.posterior, arm) + radius * state.widths[arm]


@inline
def _scores(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    radius = _radius(state)
    for position, arm in enumerate(candidates):
        indices[position] = _index(state, arm, radius)


@inline
def _choose(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> int:
    radius = _radius(state)
    posterior.means(state.posterior, candidates, indices)
    for position, arm in enumerate(candidates):
        indices[position] += radius * state.widths[np.uintp(arm)]
    return lazy_argmax(state, rng, candidates, indices, 0.0, radius, _index)


@inline
def _learn(state: State, arm: int, reward: float) -> bool:
    variance = posterior.variance(state.posterior, arm)
    state.widths[arm] = math.sqrt(variance / (1 + variance))
    state.totals[0].rounds += 1
    return posterior.observe(state.posterior, arm, reward)


class KernelUCB(Policy):
    """Play the largest posterior mean plus `radius` posterior deviations.

    The prior has mean 0 and covariance `scale` times `covariance`, whose upper triangle is ignored.

    >>> policy = KernelUCB(np.linalg.inv([[2, -1], [-1, 2]]), radius=Radius(1.0))
    >>> policy.update(0, 1.0)
    >>> policy.scores().round(5).tolist()
    [1.03246, 0.9746]
    """

    _engine = Engine(_scores, _learn, _choose)

    def __init__(self, covariance: np.ndarray, *, radius: Radius, scale: float = 1.0, seed: int = 0) -> None:
        n = len(covariance)
        belief = posterior.prior(covariance, scale)
        radius = Radius(*map(checks.non_negative, radius._fields, radius))
        widths = np.sqrt(belief.variances)
        super().__init__(range(n), State(belief, widths, radius, record(rounds=0.0)), seed)

    def _upkeep(self) -> None:
        posterior.flush(self._state.posterior)
        self._state.widths[:] = np.sqrt(self._state.posterior.variances)
