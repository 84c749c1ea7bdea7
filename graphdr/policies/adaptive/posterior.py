"""The model. An arm's mean is z·α + ρ, where α is shared and ρ, of variance τ², is the arm's own.

Given α, the arm's n rewards have the weight 1 − h against z·α, where the trust h is σ² / (σ² + nτ²).
"""

import math

import numpy as np

from graphdr._compiled import dense
from graphdr._compiled.compiling import inline
from graphdr.policies.adaptive.state import State
from graphdr.policies.engine import unchecked
from graphdr.policies.regression import condition, prediction, squared_width


@inline
def trust(state: State, arm: int) -> float:
    noise, row = state.numbers[0].noise_variance, np.uintp(arm)
    return noise / (noise + state.tallies[row].count * state.arms[row].residual)


@inline
def own_mean(state: State, arm: int) -> float:
    return (state.tallies[np.uintp(arm)].average - state.numbers[0].centre) / state.numbers[0].scale


@inline
def posterior_mean(state: State, arm: int) -> float:
    h = trust(state, arm)
    return h * prediction(state, arm) + (1 - h) * own_mean(state, arm)


@inline
def own_variance(state: State, arm: int) -> float:
    return trust(state, arm) * state.arms[np.uintp(arm)].residual


@inline
def posterior_variances(state: State, arm: int) -> tuple[float, float]:
    """Return the variance that comes from α, and that which is the arm's own."""
    return trust(state, arm) ** 2 * squared_width(state, arm), own_variance(state, arm)


@inline
def testimony(state: State, arm: int) -> tuple[float, float]:
    """Return what the arm's rewards say of z·α: a precision, and their mean."""
    count = state.tallies[arm].count
    return count * trust(state, arm) / state.numbers[0].noise_variance, own_mean(state, arm)


@inline
def revise(state: State, arm: int, before: tuple[float, float]) -> None:
    """Bring α's posterior in line with a change to one arm, whose testimony was `before`."""
    (old, old_mean), (new, new_mean) = before, testimony(state, arm)
    predicted = prediction(state, arm)
    shrink = 1 / (1 + (new - old) * squared_width(state, arm))
    step = shrink * (new * (new_mean - predicted) - old * (old_mean - predicted))
    state.numbers[0].travel += abs(step) * math.sqrt(dense.dot(state.solved, 0, state.solved))
    condition(state, step, shrink * (old - new))


@unchecked
def predict(state: State, candidates: np.ndarray, means: np.ndarray, deviations: np.ndarray) -> None:
    """Write each candidate's posterior mean and standard deviation, in the rewards' units."""
    numbers = state.numbers[0]
    for position, arm in enumerate(candidates):
        shared, own = posterior_variances(state, arm)
        means[position] = numbers.centre + numbers.scale * posterior_mean(state, arm)
        deviations[position] = numbers.scale * math.sqrt(shared + own)
