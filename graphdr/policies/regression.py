"""The running estimate of a linear model, which LinUCB and the adaptive policy share.

The winner's update needs the V⁻¹ z that its index took, so the last one is kept. The update of V⁻¹ then waits
for the next product, and shares its pass over memory. So read and change V⁻¹ only through this module.
"""

from typing import Protocol

import numpy as np

from graphdr._compiled import dense, simd, symmetric
from graphdr._compiled.compiling import inline, jit

NO_ARM = -1


class Regression(Protocol):
    """The fields that a family's state needs. All but the last are padded to whole vectors."""

    @property
    def features(self) -> np.ndarray:
        """Row a is z_a."""

    @property
    def inverse(self) -> np.ndarray:
        """V⁻¹, packed: `inverse_of` reads it."""

    @property
    def alpha(self) -> np.ndarray:
        """The coefficients."""

    @property
    def solved(self) -> np.ndarray:
        """V⁻¹ z of the arm `numbers[0].solved_arm`, which starts as NO_ARM."""

    @property
    def owed(self) -> np.ndarray:
        """A vector s: `inverse` still lacks s sᵀ times `numbers[0].owed_scale`, which starts as 0."""

    @property
    def numbers(self) -> np.ndarray:
        """One record."""


@inline
def forget_solved(state: Regression) -> None:
    state.numbers[0].solved_arm = NO_ARM


def blank_estimate(k: int) -> dict[str, np.ndarray]:
    """Return the fields `inverse`, `alpha`, `solved` and `owed`, all zero, for k features."""
    alpha, solved, owed = simd.zeros(3, k)
    return {"inverse": symmetric.packed(np.zeros((k, k))), "alpha": alpha, "solved": solved, "owed": owed}


def inverse_of(state: Regression, k: int) -> np.ndarray:
    """Return V⁻¹ as a plain k × k matrix."""
    numbers = state.numbers[0]
    if numbers.owed_scale:
        _add_outer(state.inverse, numbers.owed_scale, state.owed)
        numbers.owed_scale = 0.0
    return symmetric.unpacked(state.inverse, k)


@jit
def _add_outer(inverse: np.ndarray, scale: float, owed: np.ndarray) -> None:
    symmetric.add_outer(inverse, scale, owed)  # compiled, to round just as the next product would have


def set_estimate(state: Regression, inverse: np.ndarray, alpha: np.ndarray) -> None:
    """Replace V⁻¹ and α with unpadded ones."""
    state.inverse[:], state.alpha[: len(alpha)] = symmetric.packed(inverse), alpha
    state.numbers[0].owed_scale = 0.0
    forget_solved(state)


@inline
def prediction(state: Regression, arm: int) -> float:
    return dense.dot(state.features, arm, state.alpha)


@inline
def solve_row(state: Regression, rows: np.ndarray, row: int, out: np.ndarray) -> None:
    """Set out = V⁻¹ rows[row]."""
    symmetric.update_and_multiply(state.inverse, state.numbers[0].owed_scale, state.owed, rows, row, out)
    state.numbers[0].owed_scale = 0.0


@inline
def squared_width(state: Regression, arm: int) -> float:
    """Return zᵀ V⁻¹ z, and leave V⁻¹ z in `state.solved`."""
    if state.numbers[0].solved_arm != arm:
        solve_row(state, state.features, arm, state.solved)
        state.numbers[0].solved_arm = arm
    return max(dense.dot(state.features, arm, state.solved), 0.0)


@inline
def condition(state: Regression, step: float, scale: float) -> None:
    """With s = V⁻¹ z from the last `squared_width`, add step · s to α and scale · s sᵀ to V⁻¹."""
    dense.add_scaled(state.alpha, 0, step, state.solved)
    for j in range(0, len(state.owed), simd.LANES):
        simd.store(state.owed, j, simd.load(state.solved, j))
    state.numbers[0].owed_scale = scale  # Sherman-Morrison
    forget_solved(state)
