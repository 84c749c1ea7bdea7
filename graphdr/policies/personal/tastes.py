"""What a user and a context add to an item's reward, and how one reward changes that, compiled.

They add v·(t + Σ x b). Here v is the item's row of `factors`, t is the user's taste, and b is the effect of
a context's label (x = 1) or number (x in standard deviations). Every item's first factor is 1, so the first
entry of t or b is a level, which reorders nothing. Each t and b has a Gaussian belief of its own.

A covariance for every user would not fit in memory. A user's belief is therefore replayed from their rows of
the history, and kept in one of a few slots until another user needs it.
"""

import math
from typing import NamedTuple

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline
from graphdr._compiled.records import record, records

FACTORS, SLOTS = 16, 2048
NOBODY, NONE = 0, -1  # the user of requests that name none; the end of a chain of rows, or an empty slot
LARGEST = 1e6  # a residual is cut to this, so that it fits its 32 bits before the scale is known
FRIENDS_DOUBT = 1.0  # friends' tastes are averaged with this many who like nothing in particular


class Beliefs(NamedTuple):
    means: np.ndarray
    covariances: np.ndarray


class Rows(NamedTuple):
    """The history: a row for each reward, chained by user."""

    arms: np.ndarray
    residuals: np.ndarray  # what the shared model and the context leave of the reward, for the user's taste
    following: np.ndarray  # the same user's next row
    chains: np.ndarray  # see `empty_chains`


class Friends(NamedTuple):
    """The user graph, whose users have the first numbers after NOBODY."""

    starts: np.ndarray
    others: np.ndarray
    weights: np.ndarray
    shown: np.ndarray  # for each user, the taste that their own rewards show, and the share of it determined
    pull: np.ndarray  # for each factor, how far the friends' taste carries over, divided by its variance


class Tastes(NamedTuple):
    factors: np.ndarray
    noises: np.ndarray  # each item's variance about the whole model
    variances: np.ndarray  # of a taste's entries, before any reward; zero while users seem alike
    users: Beliefs  # by slot
    owners: np.ndarray  # of the slots
    effects: Beliefs
    names: np.ndarray  # see `blank_names`
    numbers: np.ndarray
    request: Beliefs  # scratch: one belief, about t + Σ x b
    solved: np.ndarray  # scratch: a covariance times v
    prior: np.ndarray  # scratch: the friends' taste


def beliefs(count: int) -> Beliefs:
    """Return beliefs that are sure of zero."""
    return Beliefs(simd.zeros(count, FACTORS), simd.zeros(count, FACTORS, FACTORS))


def empty_chains(count: int) -> np.ndarray:
    """Return the ends and the length of each user's chain of rows."""
    return records(count, first=NONE, last=NONE, length=0)


def blank_names(count: int) -> np.ndarray:
    """Return how to read each name of a context. A number has an `effect`; a label's value is its effect."""
    return records(count, effect=NONE, low=0.0, high=0.0, centre=0.0, spread=1.0)


def blank_tastes(factors: np.ndarray) -> Tastes:
    """Return tastes that add nothing."""
    users, owners, noises = beliefs(SLOTS), np.full(SLOTS, NONE), np.ones(len(factors))
    numbers = record(scale=1.0)  # the unit of everything here, in the rewards' units
    variances, *scratch = simd.zeros(3, FACTORS)
    return Tastes(
        factors, noises, variances, users, owners, beliefs(1), blank_names(0), numbers, beliefs(1), *scratch
    )


@inline
def spread(held: Beliefs, at: int, factors: np.ndarray, arm: int, solved: np.ndarray) -> float:
    """Return the variance of v·t under a belief, and leave its covariance times v in `solved`."""
    dense.multiply(held.covariances[at], factors, arm, solved)
    return max(dense.dot(factors, arm, solved), 0.0)


@inline
def doubt(held: Beliefs, at: int, factors: np.ndarray, arm: int, solved: np.ndarray) -> float:
    """Return that variance without the level, which is not worth exploring."""
    return max(spread(held, at, factors, arm, solved) - 2 * solved[0] + held.covariances[at, 0, 0], 0.0)


@inline
def _narrow(held: Beliefs, at: int, solved: np.ndarray, surprise: float, precision: float) -> None:
    """Take a Kalman step."""
    dense.add_scaled(held.means, at, surprise * precision, solved)
    dense.add_outer(held.covariances[at], -precision, solved)


@inline
def slot_of(user: int) -> int:
    return user % SLOTS


@inline
def vacate(tastes: Tastes, user: int) -> int:
    """Give the user's slot to them, with the belief about a stranger, and return it."""
    slot = slot_of(user)
    tastes.owners[slot] = user
    for i in range(FACTORS):
        tastes.users.means[slot, i] = 0.0
        for j in range(FACTORS):
            tastes.users.covariances[slot, i, j] = 0.0
        tastes.users.covariances[slot, i, i] = tastes.variances[i]
    return slot


@inline
def absorb(tastes: Tastes, slot: int, arm: int, residual: float) -> float:
    """Teach a user's belief one residual, and return the variance that it had for that item."""
    variance = spread(tastes.users, slot, tastes.factors, arm, tastes.solved)
    surprise = residual - dense.dot(tastes.factors, arm, tastes.users.means[slot])
    _narrow(tastes.users, slot, tastes.solved, surprise, 1 / (variance + tastes.noises[arm]))
    return variance


@inline
def recall(tastes: Tastes, rows: Rows, user: int) -> int:
    """Return the slot that holds what the user's own rewards say of their taste."""
    if tastes.owners[slot_of(user)] != user:
        slot, row = vacate(tastes, user), NONE if user == NOBODY else rows.chains[user].first
        while row != NONE:
            absorb(tastes, slot, rows.arms[row], rows.residuals[row])
            row = rows.following[row]
    return slot_of(user)


@inline
def _term(tastes: Tastes, name: int, value: float) -> tuple[int, float]:
    """Return the effect that a context's value calls on, and its x."""
    if math.isnan(value):
        return 0, 0.0
    about = tastes.names[name]
    if about.effect == NONE:
        return int(value), 1.0
    return about.effect, (min(max(value, about.low), about.high) - about.centre) / about.spread


@inline
def context_mean(tastes: Tastes, context: np.ndarray, arm: int) -> float:
    mean = 0.0
    for name, value in enumerate(context):
        effect, x = _term(tastes, name, value)
        mean += x * dense.dot(tastes.factors, arm, tastes.effects.means[effect])
    return mean


@inline
def teach_context(tastes: Tastes, slot: int, context: np.ndarray, arm: int, residual: float) -> float:
    """Give each effect its share of a residual's surprise, and return what is left for the user's taste."""
    if not len(context):
        return residual
    factors, solved = tastes.factors, tastes.solved
    surprise = (
        residual - context_mean(tastes, context, arm) - dense.dot(factors, arm, tastes.users.means[slot])
    )
    variance = tastes.noises[arm] + spread(tastes.users, slot, factors, arm, solved)
    for name, value in enumerate(context):
        effect, x = _term(tastes, name, value)
        variance += x * x * spread(tastes.effects, effect, factors, arm, solved)
    for name, value in enumerate(context):
        effect, x = _term(tastes, name, value)
        if x:
            spread(tastes.effects, effect, factors, arm, solved)
            _narrow(tastes.effects, effect, solved, surprise / x, x * x / variance)
    return residual - context_mean(tastes, context, arm)


@inline
def _include(request: Beliefs, held: Beliefs, at: int, x: float) -> None:
    dense.add_scaled(request.means, 0, x, held.means[at])
    for i in range(FACTORS):
        dense.add_scaled(request.covariances[0], i, x * x, held.covariances[at, i])


@inline
def combine(tastes: Tastes, slot: int, context: np.ndarray) -> None:
    """Set `request` to the sum of a user's belief and their context's."""
    for i in range(FACTORS):
        tastes.request.means[0, i] = tastes.users.means[slot, i]
        for j in range(FACTORS):
            tastes.request.covariances[0, i, j] = tastes.users.covariances[slot, i, j]
    for name, value in enumerate(context):
        effect, x = _term(tastes, name, value)
        _include(tastes.request, tastes.effects, effect, x)


@inline
def tell_friends(tastes: Tastes, friends: Friends, user: int, slot: int) -> None:
    if user < len(friends.shown):
        for i in range(FACTORS):
            before, after = tastes.variances[i], tastes.users.covariances[slot, i, i]
            friends.shown[user, 0, i] = tastes.users.means[slot, i]
            friends.shown[user, 1, i] = 1 - after / before if before else 0.0


@inline
def ask_friends(friends: Friends, user: int, sums: np.ndarray, taste: np.ndarray) -> None:
    """Set `taste` to the mean of the friends' tastes, each weighted by how well it is known."""
    for i in range(FACTORS):
        taste[i], sums[i] = 0.0, FRIENDS_DOUBT
    for edge in range(friends.starts[user], friends.starts[user + 1]):
        dense.add_scaled(taste, 0, friends.weights[edge], friends.shown[friends.others[edge], 0])
        dense.add_scaled(sums, 0, friends.weights[edge], friends.shown[friends.others[edge], 1])
    for i in range(FACTORS):
        taste[i] /= sums[i]


@inline
def meet(tastes: Tastes, rows: Rows, friends: Friends, user: int, context: np.ndarray) -> None:
    """Set `request` to all that is known of a user in a context."""
    slot = recall(tastes, rows, user)
    combine(tastes, slot, context)
    if user < len(friends.shown):
        # A prior mean μ adds (posterior covariance)(prior covariance)⁻¹ μ to the posterior mean.
        prior = tastes.prior
        ask_friends(friends, user, tastes.solved, prior)
        for i in range(FACTORS):
            dense.add_scaled(
                tastes.request.means, 0, friends.pull[i] * prior[i], tastes.users.covariances[slot, i]
            )


@inline
def chain(rows: Rows, row: int, user: int) -> None:
    """Make `row` the user's last."""
    ends = rows.chains[user]
    if ends.length:
        rows.following[ends.last] = row
    else:
        ends.first = row
    rows.following[row], ends.last = NONE, row
    ends.length += 1


@inline
def learn(
    tastes: Tastes, rows: Rows, friends: Friends, row: int, user: int, context: np.ndarray, residual: float
) -> None:
    """Learn from a new row. `meet` has been called for its user."""
    slot, arm = slot_of(user), rows.arms[row]
    rows.residuals[row] = teach_context(tastes, slot, context, arm, min(max(residual, -LARGEST), LARGEST))
    chain(rows, row, user)
    if user != NOBODY:
        absorb(tastes, slot, arm, rows.residuals[row])  # as stored, so that a replay gives the same bits
        tell_friends(tastes, friends, user, slot)
