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
def next_at_least(values: np.ndarray, start: int, floor: float) -> int:
    """Return the first position from `start` on whose value is at least `floor`, or else len(values)."""
    n = len(values)
    if n < LANES:
        while start < n and not values[start] >= floor:
            start += 1
        return start
    for word in range(start & -WORD, n, WORD):
        found = 0
        for block in range(word, min(word + WORD, n), LANES):
            first = min(block, n - LANES)  # the last vector may overlap the one before
            found |= at_least(load(values, first), splat(floor)) >> (block - first) << (block - word)
        if found := found & -1 << max(start - word, 0):
            return word + lowest_bit(found)
    return n
