"""Upper bounds on many predictions at once, from a copy of the features in single precision.

Reading the candidates' rows is much of a round, and these are half as long. They only rule arms out, with
a margin for their rounding, so the arms played are those of double precision.
"""

import math
from typing import Any

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline

GROUP = 16  # rows; NumPy is slow to reduce short ones singly
ROUNDING = float(np.finfo(np.float32).eps)
# Within these, nothing overflows, and what underflows is covered by the margin or is too small to matter.
SMALLEST, LARGEST, LARGEST_PRODUCT = 1e-10, 1e20, 1e28


def rough_copy(features: np.ndarray) -> dict[str, np.ndarray]:
    """Return the fields `rough`, and `sizes`, which no entry of their column exceeds."""
    n, k = features.shape
    rough = simd.zeros(-(-n // GROUP), GROUP, k, dtype=np.float32)
    rows = rough.reshape(-1, rough.shape[2])[:n]
    with np.errstate(over="ignore"):
        rows[:, :k] = features
    sizes = np.maximum(rough.max(axis=0), -rough.min(axis=0)).max(axis=0, initial=SMALLEST).astype(float)
    sizes[sizes > LARGEST] = math.inf
    return {"rough": rows, "sizes": sizes}


@inline
def screen(state: Any, candidates: np.ndarray, radius: float, indices: np.ndarray) -> float:
    """Write each candidate's prediction plus `radius` stored widths, and return the most that is missing."""
    sums = simd.splat(0.0)
    for j in range(0, len(state.alpha), simd.LANES):
        terms = simd.times(simd.load(state.sizes, j), simd.load(state.alpha, j))
        sums = simd.add(sums, simd.larger(terms, simd.times(terms, simd.splat(-1.0))))
    reach = simd.lane_sum(sums)
    if reach < LARGEST_PRODUCT:
        dense.dots(state.rough, candidates, state.alpha, radius, state.widths, indices)
        return ROUNDING * (len(state.alpha) / simd.LANES + 8) * reach  # once for each operation on a term
    for position in range(len(indices)):
        indices[position] = math.inf
    return 0.0
