"""Searching a contiguous float64 array a vector at a time, which the compiler will not do for comparisons."""

import math

import numpy as np

from graphdr._compiled.compiling import inline
from graphdr._compiled.simd import LANES, at_least, gather, larger, largest_lane, load, lowest_bit, splat

WORD = 64  # values that are compared before one branch, with a bit for each


@inline
def peak(values: np.ndarray) -> float:
    """Return the largest value that is a number, or -inf."""
    best = splat(-math.inf)
    if len(values) < LANES:
        for value in values:
            best = larger(best, splat(value))
    else:
        for start in range(0, len(values), LANES):
            best = larger(best, load(values, min(start, len(values) - LANES)))
    return largest_lane(best)


@inline
def peak_among(values: np.ndarray, chosen: np.ndarray) -> float:
    """Return peak(values[chosen])."""
    best, whole = splat(-math.inf), len(chosen) & -LANES
    for start in range(0, whole, LANES):
        best = larger(best, gather(values, chosen, start, 0))
    for position in chosen[whole:]:
        best = larger(best, splat(values[np.uintp(position)]))
    return largest_lane(best)


@inline
def marks(values: np.ndarray, start: int, floor: float) -> int:
    """Return a word whose bit i tells whether values[start + i] is at least `floor`."""
    n, found = len(values), 0
    if n < LANES:
        for i, value in enumerate(values):
            found |= (value >= floor) << i
        return found
    for i in range(0, min(WORD, n - start), LANES):
        first = min(start + i, n - LANES)  # the last vector may overlap the one before
        found |= at_least(load(values, first), splat(floor)) >> (start + i - first) << i
    return found


@inline
def first_at_least(values: np.ndarray, floor: float) -> int:
    """Return the first position whose value is at least `floor`, or 0 if there is none."""
    for start in range(0, len(values), WORD):
        found = marks(values, start, floor)
        if found:
            return start + lowest_bit(found)
    return 0
