"""The maths of LinUCB: ridge regression with upper confidence bounds and exact lazy widths."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline
from graphdr._compiled.records import record, records
from graphdr._utils import checks
from graphdr.policies import square_root
from graphdr.policies.choice import lazy_argmax
from graphdr.policies.engine import Engine
from graphdr.policies.regression import (
    NO_ARM,
    blank_estimate,
    condition,
    forget_solved,
    prediction,
    set_estimate,
    squared_width,
)
from graphdr.policies.screening import rough_copy, screen

SOLVE_EVERY = 2**17  # rounds between fresh solves, which keep rounding errors from adding up


@dataclass(frozen=True, kw_only=True)
class TheoreticalRadius:
    """The radius under which the regret bounds hold, to pass as a policy's `beta`.

    β_t = σ √(log det(V_t / λ) + 2 log(1/δ)) + √λ S + ν √(t − 1), where σ is `noise`, S is `norm`
    (at least ‖θ‖₂) and ν is `residual` (at least the largest |r_a|; 0 for exactly smooth rewards).

    δ is `delta`, the chance that the bounds fail. Raises `ValueError` for a negative value or δ outside (0,
    1).
    """

    noise: float
    norm: float
    delta: float = 0.05
    residual: float = 0.0

    def __post_init__(self) -> None:
        for name in ("noise", "norm", "residual"):
            checks.non_negative(name, getattr(self, name))
        if checks.positive("delta", self.delta) >= 1:
            raise ValueError(f"delta={self.delta} is a failure probability and must be below 1.")


class State(NamedTuple):
    features: np.ndarray  # row a is z_a
    rough: np.ndarray  # these two are for `screening`
    sizes: np.ndarray
    inverse: np.ndarray  # V⁻¹
    alpha: np.ndarray  # V⁻¹ b
    solved: np.ndarray  # these two are kept by `regression`
    owed: np.ndarray
    widths: np.ndarray  # each arm's last computed width; V only grows, so never below the true one
    tallies: np.ndarray  # each arm's count and sum of rewards, from which V and b follow
    root: np.ndarray  # empty, unless `square_root` has taken over from `inverse`
    numbers: np.ndarray


def radius_numbers(ridge: float, beta: float | TheoreticalRadius) -> dict[str, float]:
    """Return the fields that `radius` reads."""
    numbers = {"gain": 0.0, "rounds": 0.0}  # the gain is log det(V / ridge)
    if not isinstance(beta, TheoreticalRadius):
        base = checks.non_negative("beta", beta)
        return numbers | {
            "radius_base": base,
            "radius_noise": 0.0,
            "radius_confidence": 0.0,
            "radius_residual": 0.0,
        }
    return numbers | {
        "radius_base": math.sqrt(ridge) * beta.norm,
        "radius_noise": float(beta.noise),
        "radius_confidence": -2 * math.log(beta.delta),
        "radius_residual": float(beta.residual),
    }


def initial_state(features: np.ndarray, ridge: float, beta: float | TheoreticalRadius) -> State:
    numbers = record(
        **radius_numbers(ridge, beta), solve_at=float(SOLVE_EVERY), solved_arm=NO_ARM, owed_scale=0.0
    )
    k = features.shape[1]
    state = State(root=np.empty((0, 0)), numbers=numbers, **blank_estimate(k), **_unplayed(features, ridge))
    set_estimate(state, np.eye(k) / ridge, np.zeros(k))
    return state


def _unplayed(features: np.ndarray, ridge: float) -> dict[str, np.ndarray]:
    return {
        "features": simd.padded(features),
        **rough_copy(features),
        "widths": np.sqrt(np.einsum("ij,ij->i", features, features) / ridge),
        "tallies": records(len(features), count=0.0, total=0.0),
    }


@contextmanager
def other_arms(state: State, features: np.ndarray, ridge: float) -> Iterator[State]:
    """Lend the estimate of `state` to a state with other, unplayed arms."""
    forget_solved(state)  # the two number their arms differently
    try:
        yield state._replace(**_unplayed(features, ridge))
    finally:
        forget_solved(state)


def statistics(state: State, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return Σ z zᵀ and Σ z y over the arms played."""
    played = np.flatnonzero(state.tallies["count"])
    rows, tallies = state.features[played, :k], state.tallies[played]
    return (rows.T * tallies["count"]) @ rows, tallies["total"] @ rows


def estimate(gram: np.ndarray, moment: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return V⁻¹, V⁻¹ b and the ascending eigenvalues of V = ridge I + gram, where b = moment."""
    values, vectors = np.linalg.eigh(gram)
    values = np.maximum(values, 0) + ridge
    return (vectors / values) @ vectors.T, vectors @ (moment @ vectors / values), values


def solve(state: State, k: int, ridge: float, gram: Any = 0.0, moment: Any = 0.0, rows: Any = ()) -> None:
    """Compute the estimate afresh from the tallies, and from the rewards of rows that are no arm's.

    Those come as `gram` and `moment` or, if the state has a root, as `rows` [z y].
    """
    numbers = state.numbers[0]
    if len(state.root):
        played = np.flatnonzero(state.tallies["count"])
        weights, totals = np.sqrt(state.tallies["count"][played]), state.tallies["total"][played]
        own = np.column_stack([state.features[played, :k] * weights[:, None], totals / weights])
        state.root[:] = square_root.triangle(own, *rows, math.sqrt(ridge) * np.eye(k, k + 1))
        state.alpha[:k] = linalg.solve_triangular(state.root[:, :k], state.root[:, k])
        numbers.gain, least = np.log(state.root.diagonal() ** 2 / ridge).sum(), ridge
    else:
        own_gram, own_moment = statistics(state, k)
        inverse, alpha, values = estimate(own_gram + gram, own_moment + moment, ridge)
        set_estimate(state, inverse, alpha)
        numbers.gain, least = np.log(values / ridge).sum(), values[0]
    state.widths[:] = np.sqrt(np.einsum("ij,ij->i", state.features, state.features) / least)
    numbers.solve_at = numbers.rounds + max(SOLVE_EVERY, 4 * len(state.features))


@inline
def radius(state: Any) -> float:
    numbers = state.numbers[0]
    return (
        numbers.radius_base
        + numbers.radius_noise * math.sqrt(numbers.gain + numbers.radius_confidence)
        + numbers.radius_residual * math.sqrt(numbers.rounds)
    )


@inline
def _squared_width(state: State, arm: int) -> float:
    if len(state.root):
        return square_root.squared_width(state.root, state.features[arm], state.solved)
    return squared_width(state, arm)


@inline
def _index(state: State, arm: int, beta: float) -> float:
    width = state.widths[np.uintp(arm)] = math.sqrt(_squared_width(state, arm))
    return prediction(state, arm) + beta * width


@inline
def scores(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
    beta = radius(state)
    for position, arm in enumerate(candidates):
        indices[position] = _index(state, arm, beta)


@inline
def choose(state: State, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> int:
    beta = radius(state)
    margin = screen(state, candidates, beta, indices)
    return lazy_argmax(state, rng, candidates, indices, margin, beta, _index)


@inline
def learn(state: State, arm: int, reward: float) -> bool:
    numbers = state.numbers[0]
    squared = _squared_width(state, arm)
    shrink = 1 / (1 + squared)
    if len(state.root):
        square_root.learn(state.root, state.features[arm], reward, state.solved, state.alpha)
    else:
        condition(state, (reward - prediction(state, arm)) * shrink, -shrink)
    state.widths[arm] = math.sqrt(squared * shrink)
    state.tallies[arm].count += 1
    state.tallies[arm].total += reward
    numbers.rounds += 1
    if numbers.radius_noise > 0:
        numbers.gain += math.log1p(squared)
    return numbers.rounds >= numbers.solve_at


@inline
def _foresee(state: State, arm: int, learning: bool) -> None:
    simd.prefetch(state.widths, arm)
    if learning:
        dense.prefetch_row(state.features, arm)
        simd.prefetch(state.tallies, arm)
    else:
        dense.prefetch_row(state.rough, arm)


ENGINE = Engine(scores, learn, choose, foresee=_foresee)
