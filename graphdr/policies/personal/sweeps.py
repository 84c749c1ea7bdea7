"""Compiled passes over the history, which a refit is made of."""

from functools import partial
from typing import NamedTuple

import numpy as np

from graphdr._compiled import dense, simd
from graphdr._compiled.compiling import inline, jit
from graphdr.policies.personal import tastes as model
from graphdr.policies.personal.tastes import FACTORS, NOBODY, Beliefs, Friends, Rows, Tastes

BY_USER, BY_CONTEXT = range(2)
compiled = partial(jit, _nrt=False)


class Sample(NamedTuple):
    """Rows of the history, with each user's together."""

    users: np.ndarray
    arms: np.ndarray
    contexts: np.ndarray
    residuals: np.ndarray  # what the shared model leaves
    held: np.ndarray  # whether the row is only predicted, and not learned from


class Sums(NamedTuple):
    """What a sweep says about the model itself."""

    gradient: np.ndarray  # of the log likelihood in the factors, times the noise
    moments: np.ndarray  # over the rows: the outer product of the request's mean, and its covariance
    variances: np.ndarray  # see `weigh`
    noises: np.ndarray  # each item's squared errors, each times the share of its variance that is noise


def blank_sums(n: int) -> Sums:
    return Sums(simd.zeros(n, FACTORS), simd.zeros(2, FACTORS, FACTORS), np.zeros((2, 2)), np.zeros(n))


@inline
def weigh(held: Beliefs, at: int, variances: np.ndarray, sums: np.ndarray) -> None:
    """Add twice a belief's score and information for the log of its prior variance: level, then taste."""
    for i in range(FACTORS):
        part = min(i, 1)
        sums[0, part] += (held.means[at, i] ** 2 + held.covariances[at, i, i]) / variances[i] - 1
        for j in range(part, FACTORS if part else 1):
            sums[1, part] += ((i == j) - held.covariances[at, i, j] / variances[i]) ** 2


@compiled
def weigh_effects(effects: Beliefs, names: np.ndarray, variances: np.ndarray, sums: np.ndarray) -> None:
    for effect, name in enumerate(names):
        weigh(effects, effect, variances[name], sums[name])


@inline
def _look_back(tastes: Tastes, sample: Sample, start: int, stop: int, slot: int, sums: Sums) -> None:
    """Add what one user's rows say, now that all of them are known."""
    request, solved, factors = tastes.request, tastes.solved, tastes.factors
    pending = 0
    for row in range(start, stop):
        if row == start or sample.contexts.shape[1]:
            model.combine(tastes, slot, sample.contexts[row])
        if not sample.held[row]:
            arm = sample.arms[row]
            model.spread(request, 0, factors, arm, solved)
            error = sample.residuals[row] - dense.dot(factors, arm, request.means[0])
            dense.add_scaled(sums.gradient, arm, error, request.means[0])
            dense.add_scaled(sums.gradient, arm, -1.0, solved)
            pending += 1
        if row == stop - 1 or sample.contexts.shape[1]:
            dense.add_outer(sums.moments[0], float(pending), request.means[0])
            for i in range(FACTORS):
                dense.add_scaled(sums.moments[1], i, float(pending), request.covariances[0, i])
            pending = 0
    weigh(tastes.users, slot, tastes.variances, sums.variances)


@compiled
def sweep(tastes: Tastes, sample: Sample, predicted: np.ndarray, sums: Sums) -> None:
    """Predict each row from those before it, then learn from it. Fill `sums`, unless it is for no items."""
    start, factors = 0, tastes.factors
    for row, user in enumerate(sample.users):
        slot, arm, context = model.slot_of(user), sample.arms[row], sample.contexts[row]
        if tastes.owners[slot] != user or user == NOBODY:
            model.vacate(tastes, user)
        predicted[BY_USER, row] = dense.dot(factors, arm, tastes.users.means[slot])
        predicted[BY_CONTEXT, row] = model.context_mean(tastes, context, arm)
        if not sample.held[row]:
            left = model.teach_context(tastes, slot, context, arm, sample.residuals[row])
            variance = model.absorb(tastes, slot, arm, left)
            if len(sums.noises):
                sums.noises[arm] += (left - predicted[BY_USER, row]) ** 2 / (
                    1 + variance / tastes.noises[arm]
                )
        if len(sums.gradient) and (
            user == NOBODY or row + 1 == len(sample.users) or sample.users[row + 1] != user
        ):
            _look_back(tastes, sample, start, row + 1, slot, sums)
            start = row + 1


@compiled
def subtract_contexts(tastes: Tastes, arms: np.ndarray, contexts: np.ndarray, residuals: np.ndarray) -> None:
    for row, arm in enumerate(arms):
        residuals[row] -= model.context_mean(tastes, contexts[row], arm)


@compiled
def tell_all_friends(tastes: Tastes, rows: Rows, friends: Friends) -> None:
    for user in range(len(friends.shown)):
        model.tell_friends(tastes, friends, user, model.recall(tastes, rows, user))


@compiled
def ask_all_friends(friends: Friends, scratch: np.ndarray, priors: np.ndarray) -> None:
    for user in range(len(priors)):
        model.ask_friends(friends, user, scratch, priors[user])
