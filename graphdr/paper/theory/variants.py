"""The oracle and pilot variants: Algorithm 1 with a radius that follows the residual along its own path."""

import math
from typing import NamedTuple

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline
from graphdr._compiled.records import record
from graphdr.bounds.regret import Pilot, pilot_estimate
from graphdr.policies import ridge
from graphdr.policies.base import Policy
from graphdr.policies.engine import Engine
from graphdr.policies.regression import solve_row


class State(NamedTuple):
    linear: ridge.State
    residuals: np.ndarray
    margins: np.ndarray
    drift: np.ndarray  # one row: Σ z r̂ over the rounds played
    solved: np.ndarray  # V⁻¹ drift
    numbers: np.ndarray


@inline
def _scores(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    ridge.scores(state.linear, rng, candidates, indices)


@inline
def _choose(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> int:
    return ridge.choose(state.linear, rng, candidates, indices)


@inline
def _learn(state: State, arm: int, reward: float) -> bool:
    linear, numbers = state.linear, state.numbers[0]
    due = ridge.learn(linear, arm, reward)
    dense.add_scaled(state.drift, 0, state.residuals[arm], linear.features[arm])
    solve_row(linear, state.drift, 0, state.solved)
    numbers.squared_margins += state.margins[arm] ** 2
    leverage = math.sqrt(max(dense.dot(state.drift, 0, state.solved), 0.0))
    linear.numbers[0].radius_base = numbers.radius_base + leverage + math.sqrt(numbers.squared_margins)
    return due


class PilotGraphDR(Policy):
    """Algorithm 1 on the orthonormal `basis`, with the ridge k/n and the radius β⁰_t + B̄_t.

    B̄_t = ‖Σ z r̂‖_t + √(Σ e²) over the rounds played, with r̂ and e from `pilot`. The pilot's rewards stay
    out of V and b.
    """

    _engine = Engine(_scores, _learn, _choose)

    def __init__(
        self, basis: np.ndarray, radius: ridge.TheoreticalRadius, pilot: Pilot, *, seed: int = 0
    ) -> None:
        n, self.k = basis.shape
        if not n == len(pilot.residuals) == len(pilot.margins):
            raise ValueError(f"The pilot must cover each of the {n:,} arms once.")
        self.ridge = self.k / n
        linear = ridge.initial_state(basis, self.ridge, radius)
        drift, solved = simd.padded(np.zeros((1, self.k))), simd.padded(np.zeros(self.k))
        numbers = record(radius_base=linear.numbers[0].radius_base, squared_margins=0.0)
        super().__init__(
            range(n), State(linear, pilot.residuals, pilot.margins, drift, solved, numbers), seed
        )

    def _upkeep(self) -> None:
        ridge.solve(self._state.linear, self.k, self.ridge)


class OracleGraphDR(PilotGraphDR):
    """The radius β⁰_t + B_t, as after a pilot without noise. It reads θ, so it is only a diagnostic."""

    def __init__(
        self, basis: np.ndarray, radius: ridge.TheoreticalRadius, means: np.ndarray, *, seed: int = 0
    ) -> None:
        super().__init__(basis, radius, pilot_estimate(basis, means, 1, 0.0, radius.delta), seed=seed)


def run_pilot(
    basis: np.ndarray, means: np.ndarray, pulls: int, noise: float, delta: float, rng: np.random.Generator
) -> tuple[Pilot, float]:
    """Pull every arm `pulls` times. Return the estimate, and the regret with all arms on offer."""
    averages = rng.normal(means, noise / math.sqrt(pulls))
    return pilot_estimate(basis, averages, pulls, noise, delta), pulls * float(np.sum(means.max() - means))
