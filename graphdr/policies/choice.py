"""Picking the candidate with the largest index."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graphdr._compiled.compiling import inline
from graphdr._compiled.randomness import below, generator
from graphdr._compiled.scanning import next_at_least, peak

TIE = 1e-12
SLACK = 1e-9


@inline
def tie_floor(index: float) -> float:
    """Return the least number that ties with an index."""
    return index * (1 - TIE if index > 0 else 1 + TIE)


@inline
def just_below(index: float) -> float:
    """Return a number below which a bound, rounding and all, rules out a tie with an index."""
    return index - SLACK * (1 + abs(index))


@inline
def argmax(indices: np.ndarray, rng: np.ndarray) -> int:
    """Return the position of the largest index, drawing uniformly among ties.

    Taking the first would leak the answer wherever items are listed by popularity.
    """
    floor = tie_floor(peak(indices))
    position = next_at_least(indices, 0, floor)
    if next_at_least(indices, position + 1, floor) < len(indices):
        ties = 0
        for index in indices:
            ties += index >= floor
        skip = below(rng, ties)
        while skip:
            position += 1
            skip -= indices[np.uintp(position)] >= floor
    return position if position < len(indices) else 0


@inline
def lazy_argmax(
    state: Any,
    rng: np.ndarray,
    candidates: np.ndarray,
    indices: np.ndarray,
    radius: float,
    exact: Callable[[Any, int, float], float],
) -> int:
    """Return what `argmax` would on `exact(state, arm, radius)`, computing few of those.

    `indices` comes in with bounds that are never below them, so an arm whose bound trails an exact index
    cannot win.
    """
    top = min(next_at_least(indices, 0, peak(indices)), len(indices) - 1)
    best = indices[top] = exact(state, candidates[top], radius)
    winner, second, position = top, -np.inf, next_at_least(indices, 0, just_below(best))
    while position < len(indices):
        if position != top:
            index = indices[position] = exact(state, candidates[position], radius)
            winner = position if index > best else winner
            best, second = max(best, index), max(second, min(best, index))
        position = next_at_least(indices, position + 1, just_below(best))
    return winner if second < just_below(best) else argmax(indices, rng)


def largest(indices: np.ndarray, n: int, rng: np.ndarray) -> np.ndarray:
    """Return the positions of the n largest indices, best first, with ties in random order."""
    n = min(n, len(indices))
    last = np.partition(indices, -n)[-n]
    contenders = np.flatnonzero(indices >= last * (1 - np.copysign(TIE, last)))
    ordered = contenders[np.argsort(-indices[contenders], kind="stable")]
    values = indices[ordered]
    drops = values[1:] < values[:-1] * (1 - np.copysign(TIE, values[:-1]))
    if drops.all():
        return ordered[:n]
    lots = generator(rng).random(len(ordered))
    return ordered[np.lexsort((lots, np.append(0, drops.cumsum())))[:n]]
