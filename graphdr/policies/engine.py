"""The compiled entry points, and the one run loop, that every family of policies shares."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, cast

import numba
import numpy as np

from graphdr._compiled.compiling import inline, jit
from graphdr._compiled.scanning import peak_among
from graphdr._compiled.simd import prefetch
from graphdr.policies.choice import argmax

AHEAD = 8  # rows of a batch
CACHED_ARMS = 16_000  # with more, a round waits for memory


@inline
def _by_scores(scores: Any, state: Any, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> int:
    scores(state, rng, candidates, indices)
    return argmax(indices, rng)


@inline
def _hear_nothing(state: Any, rng: np.ndarray, arm: int, means: np.ndarray, noise: float) -> None:
    pass


@inline
def _fetch_nothing(state: Any, arm: int, learning: bool) -> None:
    pass


@inline
def paid(mean: float, draw: float, clicks: bool) -> float:
    return 1.0 * (draw < mean) if clicks else mean + draw


def unchecked(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function whose arguments are always of the types of its first call, and skip their check."""
    compiled = jit(function, _nrt=False)
    entries: list[Callable[..., Any]] = []

    def call(*arguments: Any) -> Any:
        if not entries:
            entries.append(compiled.compile(tuple(map(numba.typeof, arguments))))
        return entries[0](*arguments)

    return call


class Direct(NamedTuple):
    """`select` and `update` without Numba's check of argument types, which costs more than their work."""

    state: Any  # the only one that they may be given
    select: Callable[..., int]
    update: Callable[..., bool]


class Engine:
    """Compile a family's maths, given as module-level `inline` functions on a namedtuple `state`.

    - `scores(state, rng, candidates, indices)` writes each candidate's index and learns nothing.
    - `learn(state, arm, reward)` returns True when the policy's `_upkeep` is due. Rare, heavy work
      (refits, folding in updates) runs there in NumPy, which keeps the first compile short.
    - `choose(state, rng, candidates, indices)` returns the position of the candidate to play, using
      `indices` as scratch. The default takes the largest score, with random ties.
    - `overhear(state, rng, arm, means, noise)` draws side observations, in simulation only.
    - `foresee(state, arm, learning)` prefetches what will soon be read to learn from an arm, or to weigh it.
    """

    def __init__(
        self,
        scores: Callable[..., None],
        learn: Callable[..., bool],
        choose: Callable[..., int] | None = None,
        overhear: Callable[..., None] = _hear_nothing,
        foresee: Callable[..., None] = _fetch_nothing,
    ) -> None:
        # Numba drops the branch not taken. A wrapper in its place would compile all of `choose` once more.
        chooses, rule = choose is not None, cast(Any, choose or scores)

        def score(state: Any, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> None:
            scores(state, rng, candidates, indices)

        def select(state: Any, rng: np.ndarray, candidates: np.ndarray, indices: np.ndarray) -> int:
            offer = state, rng, candidates, indices
            return candidates[rule(*offer) if chooses else _by_scores(rule, *offer)]

        def update(state: Any, arm: int, reward: float) -> bool:
            return learn(state, arm, reward)

        # The two loops start at `start` and return (where to go on, whether upkeep is due first).

        def update_many(start: int, state: Any, arms: np.ndarray, rewards: np.ndarray) -> tuple[int, bool]:
            for t in range(start, len(arms)):
                foresee(state, arms[min(t + AHEAD, len(arms) - 1)], True)
                if learn(state, arms[t], rewards[t]):
                    return t + 1, True
            return len(arms), False

        def play(
            start: int,
            state: Any,
            rng: np.ndarray,
            offers: np.ndarray,  # a row of candidates for each round, or one row for all
            indices: np.ndarray,
            means: np.ndarray,
            noise: float,
            arms: np.ndarray,
            rewards: np.ndarray,  # comes in holding each round's noise or, for clicks, a uniform draw
            gaps: np.ndarray,  # from the mean of the arm played to the best on offer
            factors: np.ndarray,  # of each round's mean
            clicks: bool,
            learning: bool,
        ) -> tuple[int, bool]:
            best = 0.0
            for t in range(start, len(arms)):
                candidates = offers[np.uintp(min(t, len(offers) - 1))]
                offer = state, rng, candidates, indices
                arm = arms[t] = candidates[rule(*offer) if chooses else _by_scores(rule, *offer)]
                rewards[t] = paid(factors[t] * means[arm], rewards[t], clicks)
                if len(means) > CACHED_ARMS and t + 1 < len(offers):
                    for other in offers[t + 1]:
                        prefetch(means, other)
                        foresee(state, other, False)
                if t == start or len(offers) > 1:
                    best = peak_among(means, candidates)
                gaps[t] = best - means[arm]
                overhear(state, rng, arm, means, noise)
                if learning and learn(state, arm, rewards[t]):
                    return t + 1, True
            return len(arms), False

        compiled = partial(jit, uses=(scores, learn, rule, overhear, foresee), _nrt=False)
        self.score, self.select, self.update = compiled(score), compiled(select), compiled(update)
        self.update_many, self.play = compiled(update_many), compiled(play)

    def direct(self, state: Any) -> Direct:
        kind = numba.typeof(state)
        select = self.select.compile((kind, numba.uint64[::1], numba.int64[::1], numba.float64[::1]))
        return Direct(state, select, self.update.compile((kind, numba.int64, numba.float64)))
