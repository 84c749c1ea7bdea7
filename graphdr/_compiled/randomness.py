"""SplitMix64 on a one-element array: far cheaper to hand to compiled code than a NumPy Generator."""

import math

import numpy as np

from graphdr._compiled.compiling import inline

_STEP = np.uint64(0x9E3779B97F4A7C15)


def random_state(seed: int, purpose: str) -> np.ndarray:
    """Return a state for one purpose, so that equal seeds elsewhere give unrelated draws."""
    return np.random.SeedSequence([seed, *purpose.encode()]).generate_state(1, np.uint64)


def generator(state: np.ndarray) -> np.random.Generator:
    """Return a NumPy generator seeded by the state, and move the state on."""
    state += _STEP
    return np.random.default_rng(state)


@inline
def bits(state: np.ndarray) -> np.uint64:
    state[0] += _STEP
    return scrambled(state[0])


@inline
def scrambled(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def uniform(state: np.ndarray) -> float:
    """Return a draw from [0, 1)."""
    return _fraction(bits(state))


@inline
def fill_uniform(state: np.ndarray, out: np.ndarray) -> None:
    """Make the draws that `uniform` would, several at a time."""
    start = state[0]
    for i in range(len(out)):
        out[i] = _fraction(scrambled(start + np.uint64(i + 1) * _STEP))
    state[0] += np.uint64(len(out)) * _STEP


@inline
def _fraction(word: np.uint64) -> float:
    return np.int64(word >> np.uint64(11)) * 2.0**-53


@inline
def below(state: np.ndarray, limit: int) -> int:
    """Return a draw from 0 .. limit - 1."""
    return int(uniform(state) * limit)


@inline
def normal(state: np.ndarray) -> float:
    """Return a standard normal draw, by the Box-Muller transform."""
    return math.sqrt(-2.0 * math.log(1.0 - uniform(state))) * math.cos(2.0 * math.pi * uniform(state))
