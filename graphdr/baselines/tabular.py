"""Policies that treat each arm on its own, at O(K) a round however many arms there are."""

import math
from typing import NamedTuple

import numpy as np

from graphdr._compiled.compiling import inline
from graphdr._compiled.randomness import uniform
from graphdr._compiled.records import record
from graphdr._utils import checks
from graphdr.policies.base import Policy
from graphdr.policies.engine import Engine
from graphdr.policies.ridge import TheoreticalRadius, radius, radius_numbers


class State(NamedTuple):
    precisions: np.ndarray  # the diagonal of V: the ridge plus each arm's pulls
    sums: np.ndarray
    means: np.ndarray
    widths: np.ndarray
    numbers: np.ndarray


@inline
def _scores(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    beta = radius(state)
    for position, arm in enumerate(candidates):
        indices[position] = state.means[np.uintp(arm)] + beta * state.widths[np.uintp(arm)]


@inline
def _learn(state: State, arm: int, reward: float) -> bool:
    numbers = state.numbers[0]
    numbers.rounds += 1
    if numbers.radius_noise > 0:
        numbers.gain += math.log1p(1 / state.precisions[arm])
    state.precisions[arm] += 1
    state.sums[arm] += reward
    state.means[arm] = state.sums[arm] / state.precisions[arm]
    state.widths[arm] = 1 / math.sqrt(state.precisions[arm])
    return False


class OneHotLinUCB(Policy):
    """LinUCB on the n × n identity, without the matrix: V stays diagonal.

    >>> policy = OneHotLinUCB(2, ridge=1.0, beta=1.0)
    >>> policy.update(0, 1.0)
    >>> policy.scores().round(5).tolist()
    [1.20711, 1.0]
    """

    _engine = Engine(_scores, _learn)

    def __init__(self, n: int, *, ridge: float, beta: float | TheoreticalRadius, seed: int = 0) -> None:
        precisions, numbers = (
            np.full(n, checks.positive("ridge", ridge)),
            record(**radius_numbers(ridge, beta)),
        )
        super().__init__(
            range(n), State(precisions, np.zeros(n), np.zeros(n), 1 / np.sqrt(precisions), numbers), seed
        )


@inline
def _lots(state: None, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    for position in range(len(candidates)):
        indices[position] = uniform(rng)


@inline
def _ignore(state: None, arm: int, reward: float) -> bool:
    return False


class UniformChoice(Policy):
    """Play any candidate, each as likely as the next, and learn nothing."""

    _engine = Engine(_lots, _ignore)

    def __init__(self, n: int, *, seed: int = 0) -> None:
        super().__init__(range(n), None, seed)
