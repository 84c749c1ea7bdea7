"""Picking the candidate with the largest index."""

from collections.abc import Callable
from typing import Any

import numpy as np

from graphdr._compiled.compiling import inline
from graphdr._compiled.randomness import below, generator
from graphdr._compiled.scanning import WORD, first_at_least, marks, peak
from graphdr._compiled.simd import bit_count, lowest_bit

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
    floor, ties = tie_floor(peak(indices)), 0
    for start in range(0, len(indices), WORD):
        ties += bit_count(marks(indices, start, floor))
    position, skip = first_at_least(indices, floor), below(rng, ties) if ties > 1 else 0
    while skip:
        position += 1
        skip -= indices[np.uintp(position)] >= floor
    return position


@inline
def lazy_argmax(
    state: Any,
    rng: np.ndarray,
    candidates: np.ndarray,
    indices: np.ndarray,
    margin: float,
    radius: float,
    exact: Callable[[Any, int, float], float],
) -> int:
    """Return what `argmax` would on `exact(state, arm, radius)`, computing few of those.

    `indices` comes in with bounds that are at most `margin` below them, so an arm whose bound trails an
    exact index by more cannot win.
    """
    top = winner = np.uintp(first_at_least(indices, peak(indices)))
    first = best = exact(state, candidates[top], radius)
    second = -np.inf
    for start in range(0, len(indices), WORD):
        found = marks(indices, start, just_below(best) - margin)
        while found:
            position, found = np.uintp(start + lowest_bit(found)), found & found - 1
            if position != top and indices[position] >= just_below(best) - margin:
                index = indices[position] = exact(state, candidates[position], radius)
                winner = position if index > best else winner
                best, second = max(best, index), max(second, min(best, index))
    indices[top] = first
    return int(np.intp(winner)) if second < just_below(best) else argmax(indices, rng)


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
