"""CBSCFD (Chen et al., 2020): LinUCB whose V comes from a frequent-directions sketch."""

from typing import NamedTuple

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline
from graphdr._compiled.records import record
from graphdr._utils import checks
from graphdr.policies import ridge as maths
from graphdr.policies.base import Policy
from graphdr.policies.engine import Engine
from graphdr.policies.regression import set_estimate


class State(NamedTuple):
    linear: maths.State  # between two shrinks this is plain LinUCB
    sketch: np.ndarray  # H, with its first `filled` rows in use
    counters: np.ndarray
    moment: np.ndarray  # b, which is exact


@inline
def _scores(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    maths.scores(state.linear, rng, candidates, indices)


@inline
def _choose(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> int:
    return maths.choose(state.linear, rng, candidates, indices)


@inline
def _learn(state: State, arm: int, reward: float) -> bool:
    maths.learn(state.linear, arm, reward)  # its calls for a fresh solve can wait for the next shrink
    dense.add_scaled(state.sketch, state.counters[0].filled, 1.0, state.linear.features[arm])
    dense.add_scaled(state.moment, 0, reward, state.linear.features[arm])
    state.counters[0].filled += 1
    return state.counters[0].filled == len(state.sketch)


class SketchedLinUCB(Policy):
    """LinUCB with HᵀH + (ridge + ρ) I for V, where H has at most 2 `size` rows and ρ is what it has lost.

    It keeps the d × d inverse, which plays the same arms as the published O(size · d) form.
    """

    _engine = Engine(_scores, _learn, _choose)

    def __init__(self, features: np.ndarray, *, size: int, ridge: float, beta: float, seed: int = 0) -> None:
        n, d = features.shape
        size = checks.whole("size", size, 1, d)
        self._compensated_ridge = checks.positive("ridge", ridge)
        linear = maths.initial_state(checks.finite("features", features, 2), ridge, beta)
        super().__init__(
            range(n), State(linear, simd.zeros(2 * size, d), record(filled=0), simd.zeros(d)), seed
        )

    def _upkeep(self) -> None:
        """Halve the sketch. V can only grow by this, so the stored widths remain upper bounds."""
        linear, sketch, counters, moment = self._state
        size = len(sketch) // 2
        energies, mixtures = np.linalg.eigh(sketch @ sketch.T)  # far cheaper than an SVD of H
        energies = np.maximum(energies[size:], np.finfo(float).tiny)
        kept = energies - energies[0]
        rows = (mixtures[:, size:] * np.sqrt(kept / energies)).T @ sketch
        sketch[:size], sketch[size:], counters[0].filled = rows, 0, size
        self._compensated_ridge += energies[0]

        # Woodbury's identity, for rows that are orthogonal.
        ridge = self._compensated_ridge
        inverse = rows.T / (-ridge * (kept + ridge)) @ rows
        inverse.ravel()[:: len(moment) + 1] += 1 / ridge
        set_estimate(linear, inverse, inverse @ moment)
