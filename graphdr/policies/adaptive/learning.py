"""What a reward does to the state, compiled."""

import math

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline
from graphdr.policies.adaptive.changes import keep_recent, watch
from graphdr.policies.adaptive.choosing import choose, scores
from graphdr.policies.adaptive.exploration import forget_bounds, grant_trials, long_shot
from graphdr.policies.adaptive.posterior import own_mean, posterior_mean, revise, testimony
from graphdr.policies.adaptive.state import State
from graphdr.policies.adaptive.tallies import merge
from graphdr.policies.engine import Engine, unchecked
from graphdr.policies.regression import prediction

HEAVIEST = 2 ** (1 / 4)  # with a half-life, a refit fades the tallies four times in each


@inline
def _absorb(
    state: State,
    arm: int,
    count: float,
    average: float,
    squares: float,
    freedom: float,
    squared: float,
    solve: bool,
) -> None:
    """Add a tally to an arm's. Without `solve`, a refit must follow."""
    numbers, entry = state.numbers[0], state.arms[arm]
    before, alarm = testimony(state, arm), watch(state, arm, count, average, squares, freedom)
    merge(state.tallies[arm], count, average, squares, freedom, squared)
    numbers.rounds += count
    numbers.most_played = max(numbers.most_played, state.tallies[arm].count)
    numbers.spread += squares + count * (average - numbers.centre) ** 2
    state.awaited[arm] = 0
    if alarm >= 0:
        keep_recent(state, arm, alarm)
    if not solve:
        return
    if alarm >= 0:  # what the graph predicted for it is out of date too
        entry.residual = max(entry.residual, (own_mean(state, arm) - prediction(state, arm)) ** 2)
        forget_bounds(state)
    revise(state, arm, before)
    entry.hope, state.ceilings[arm].height = long_shot(state, arm), math.inf


@inline
def _pass_time(state: State, rewards: float) -> None:
    numbers = state.numbers[0]
    grant_trials(state, rewards)
    numbers.waited += rewards
    if numbers.waited >= numbers.patience:  # give up on the rewards that are still out
        numbers.waited = numbers.queue = 0.0
        for arm in range(len(state.awaited)):
            state.awaited[arm] = 0


@inline
def refit_is_due(state: State) -> bool:
    numbers = state.numbers[0]
    return (
        numbers.rounds >= numbers.refit_rounds
        or numbers.spread > numbers.refit_spread
        or numbers.weight > HEAVIEST
    )


@inline
def learn(state: State, arm: int, reward: float) -> bool:
    """Count one reward or, if it is among the most extreme so far, leave it for upkeep to screen."""
    numbers = state.numbers[0]
    if not numbers.lowest <= reward <= numbers.highest:
        numbers.suspect_arm, numbers.suspect_reward = arm, reward
        return True
    numbers.weight *= numbers.growth
    _absorb(state, arm, numbers.weight, reward, 0.0, 0.0, numbers.weight**2, True)
    _pass_time(state, 1.0)
    return refit_is_due(state)


@unchecked
def learn_tallies(state: State, arms: np.ndarray, tallies: np.ndarray, solve: bool) -> None:
    """Count a batch, given as a tally for each of some distinct arms."""
    rewards = 0.0
    for new in tallies:
        rewards += new.count
    _pass_time(state, rewards)  # at the pace from before it, so that a past log queues no trials
    for position, arm in enumerate(arms):
        new = tallies[position]
        _absorb(state, arm, new.count, new.average, new.squares, new.freedom, new.squared_weights, solve)


@unchecked
def renew(state: State, played: np.ndarray) -> None:
    """Derive from a new fit all that the indices need."""
    forget_bounds(state)
    best = 0.0
    for arm in played:
        state.arms[arm].hope = long_shot(state, arm)
        best = max(best, posterior_mean(state, arm))
    state.numbers[0].trial_index = best + 2 * math.sqrt(state.numbers[0].odd_variance)


@inline
def _foresee(state: State, arm: int, learning: bool) -> None:
    simd.prefetch(state.ceilings, arm)
    simd.prefetch(state.arms, arm)
    simd.prefetch(state.tallies, arm)
    simd.prefetch(state.awaited, arm)
    dense.prefetch_row(state.features, arm)


ENGINE = Engine(scores, learn, choose, foresee=_foresee)
