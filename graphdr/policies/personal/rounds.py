"""Where the shared model and the personal part meet in compiled code: indices, probabilities and rewards.

Means and variances here are in the shared model's standard units.
"""

import math
from typing import NamedTuple

import numpy as np

from graphdr._compiled import dense
from graphdr._compiled.compiling import inline
from graphdr._compiled.randomness import bits
from graphdr.policies.adaptive import choosing, deciding, posterior
from graphdr.policies.adaptive.exploration import worth
from graphdr.policies.adaptive.state import State
from graphdr.policies.choice import argmax, just_below
from graphdr.policies.engine import unchecked
from graphdr.policies.personal import tastes as model
from graphdr.policies.personal.books import Books, write
from graphdr.policies.personal.tastes import Friends, Rows, Tastes
from graphdr.policies.regression import squared_width

# How often what a reward teaches can be used: for each of a user's rewards so far, and beside the shared
# model's own figure for a context. So a passer-by is hardly explored at all.
REPLAYS_PER_VISIT, CONTEXT_REPLAYS = 1 / 32, 1 / 2


class Parts(NamedTuple):
    shared: State
    tastes: Tastes
    rows: Rows
    friends: Friends


@inline
def _ratio(parts: Parts) -> float:
    return parts.tastes.numbers[0].scale / parts.shared.numbers[0].scale


@inline
def _added(parts: Parts, arm: int) -> float:
    """Return what the request last met adds to an arm's mean."""
    return _ratio(parts) * dense.dot(parts.tastes.factors, arm, parts.tastes.request.means[0])


@inline
def _bonus(parts: Parts, user: int, in_context: bool, arm: int) -> float:
    tastes, numbers = parts.tastes, parts.shared.numbers[0]
    own = model.doubt(tastes.users, model.slot_of(user), tastes.factors, arm, tastes.solved)
    squared = worth(own, tastes.noises[arm], REPLAYS_PER_VISIT * parts.rows.chains[user].length)
    if in_context:
        rest = max(model.doubt(tastes.request, 0, tastes.factors, arm, tastes.solved) - own, 0.0)
        squared += worth(rest, tastes.noises[arm], CONTEXT_REPLAYS * numbers.replays)
    return numbers.radius * _ratio(parts) * math.sqrt(squared)


@inline
def _fill(
    parts: Parts,
    salt: np.uint64,
    user: int,
    context: np.ndarray,
    arms: np.ndarray,
    indices: np.ndarray,
    heap: np.ndarray,
) -> float:
    """Return a floor, and leave the exact index of every candidate above it: at least len(heap) of them."""
    shared, floor = parts.shared, -math.inf
    model.meet(parts.tastes, parts.rows, parts.friends, user, context)
    heap.fill(-math.inf)
    for position, arm in enumerate(arms):
        added, own = _added(parts, arm), _bonus(parts, user, len(context) > 0, arm)
        indices[position], needed = -math.inf, floor - added - own
        if choosing.lazy_index(shared, arm, salt, needed) >= needed:
            # With the two bonuses as one, the shared model's rules for trials and awaited rewards apply
            # to both. What it keeps of this is only a bound, and stays one.
            shared.arms[arm].bonus = math.hypot(shared.arms[arm].bonus, own)
            indices[position] = added + choosing.bound(shared, arm, salt)
        if indices[position] > heap[0]:
            choosing.replace_least(heap, indices[position])
            floor = just_below(heap[0])
    return floor


@unchecked
def select(
    parts: Parts, rng: np.ndarray, user: int, context: np.ndarray, arms: np.ndarray, scratch: np.ndarray
) -> int:
    """`scratch` is one longer than `arms`."""
    _fill(parts, bits(rng), user, context, arms, scratch[1:], scratch[:1])
    arm = arms[argmax(scratch[1:], rng)]
    choosing.await_reward(parts.shared, arm)
    return arm


@unchecked
def shortlist(
    parts: Parts,
    rng: np.ndarray,
    user: int,
    context: np.ndarray,
    arms: np.ndarray,
    indices: np.ndarray,
    heap: np.ndarray,
) -> float:
    return _fill(parts, bits(rng), user, context, arms, indices, heap)


@unchecked
def scores(parts: Parts, user: int, context: np.ndarray, arms: np.ndarray, indices: np.ndarray) -> None:
    shared, numbers = parts.shared, parts.shared.numbers[0]
    model.meet(parts.tastes, parts.rows, parts.friends, user, context)
    for position, arm in enumerate(arms):
        choosing.lazy_index(shared, arm, choosing.NO_DRAW, -math.inf)  # for its bonus
        bonus = math.hypot(shared.arms[arm].bonus, _bonus(parts, user, len(context) > 0, arm))
        index = choosing.hopeful(shared, arm, posterior.posterior_mean(shared, arm) + bonus) + _added(
            parts, arm
        )
        indices[position] = numbers.centre + numbers.scale * index


@unchecked
def estimate(
    parts: Parts,
    users: np.ndarray,
    context: np.ndarray,
    arms: np.ndarray,
    added: np.ndarray,
    variances: np.ndarray,
) -> None:
    """Write what each arm's user and the context add to its mean and its variance, in the rewards' units."""
    tastes = parts.tastes
    for position, arm in enumerate(arms):
        if position == 0 or users[position] != users[position - 1]:
            model.meet(tastes, parts.rows, parts.friends, users[position], context)
        variance = model.spread(tastes.request, 0, tastes.factors, arm, tastes.solved)
        added[position] = parts.shared.numbers[0].scale * _added(parts, arm)
        variances[position] = tastes.numbers[0].scale ** 2 * variance


@unchecked
def probabilities(
    parts: Parts,
    users: np.ndarray,
    contexts: np.ndarray,
    requests: np.ndarray,
    chances: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Fill a row of `chances` for each row of candidates, by the shared model's rule."""
    shared, tastes, indices, variances = parts.shared, parts.tastes, scratch[0], scratch[1]
    for row, user in enumerate(users):
        arms, means, leader = requests[row], chances[row], 0
        _fill(parts, choosing.NO_DRAW, user, contexts[row], arms, indices, scratch[2, :1])
        for position, arm in enumerate(arms):
            means[position] = posterior.posterior_mean(shared, arm) + _added(parts, arm)
            leader = position if means[position] > means[leader] else leader
        width = squared_width(shared, arms[leader])
        for position, arm in enumerate(arms):
            personal = _ratio(parts) ** 2 * model.doubt(tastes.request, 0, tastes.factors, arm, tastes.solved)
            variances[position] = (
                posterior.own_variance(shared, arm) + posterior.trust(shared, arm) ** 2 * width + personal
            )
        deciding.blend(shared, arms, indices, means, variances)


@unchecked
def draw(shared: State, rng: np.ndarray, arms: np.ndarray, chances: np.ndarray) -> tuple[int, float]:
    arm, chance = deciding.draw(rng, arms, chances)
    choosing.await_reward(shared, arm)
    return arm, chance


@inline
def _teach(parts: Parts, books: Books, row: int, user: int, low: float, high: float) -> float:
    """Teach the personal part a new row, and return the reward less what it had expected to add.

    A reward that is not from `low` to `high` is wild, and is taken to be just what the shared model expects.
    """
    shared, tastes, numbers = parts.shared, parts.tastes, parts.shared.numbers[0]
    arm, reward, context = parts.rows.arms[row], books.rewards[row], books.contexts[row]
    model.meet(tastes, parts.rows, parts.friends, user, context)
    added, left = numbers.scale * _added(parts, arm), 0.0
    if low <= reward <= high:
        left = reward - numbers.centre - numbers.scale * posterior.posterior_mean(shared, arm)
    model.learn(tastes, parts.rows, parts.friends, row, user, context, left / tastes.numbers[0].scale)
    books.subtracted[arm] += added
    return reward - added


@unchecked
def update(
    parts: Parts,
    books: Books,
    row: int,
    user: int,
    arm: int,
    reward: float,
    context: np.ndarray,
    low: float,
    high: float,
) -> tuple[float, bool]:
    """Write and teach one row. Return what is left for the shared model, and whether a refit is due."""
    due = write(parts.rows, books, row, user, arm, reward, context)
    return _teach(parts, books, row, user, low, high), due


@unchecked
def teach_all(
    parts: Parts, books: Books, start: int, users: np.ndarray, low: float, high: float, left: np.ndarray
) -> None:
    for offset, user in enumerate(users):
        left[offset] = _teach(parts, books, start + offset, user, low, high)
