"""Learning the size of each part, and whether users and contexts matter at all.

The factors start as the graph gives them, and the log then moves them. Every judgement rests on predictions
of rewards that had no part in making them, so noise is not taken for taste, whatever its shape.
"""

import math
from typing import NamedTuple

import numpy as np

from graphdr._utils.progress import tracked
from graphdr.policies.personal import sweeps
from graphdr.policies.personal.factors import Factors, item_factors
from graphdr.policies.personal.sweeps import BY_CONTEXT, BY_USER, Sample, Sums
from graphdr.policies.personal.tastes import FACTORS, NONE, Beliefs, Tastes

# The shares of the variance that go to a level and to a taste, as a guess worth so many observations.
GUESSES, GUESS_WEIGHT = np.array([0.05, 0.1]), 0.2
LONGEST_STEP = 4.0  # the factor by which a variance may change
NOISE_WEIGHT, LEAST_NOISE = 8, 1e-3
OFFSET_WEIGHT = 5  # rows that take an item's shared mean to be right
GRAPH_STEPS, LOG_STEPS = 3, 25
PATIENCE, PROGRESS = 4, 1e-3  # stop after so many steps that do not lower the held-out error by this share
HELD_SHARE, FEWEST_FOR_FACTORS = 1 / 8, 500
CONVINCING = 2.0  # standard errors. A false alarm costs little, since the part is then fitted as small.


class Sizes(NamedTuple):
    variances: np.ndarray  # of level and taste: a row for the users, then one for each name in the contexts
    noises: np.ndarray


class Fit(NamedTuple):
    smooth: np.ndarray  # W and E of `factors`
    own: np.ndarray
    sizes: Sizes
    matters: np.ndarray  # at BY_USER and BY_CONTEXT


def by_factor(pairs: np.ndarray) -> np.ndarray:
    """Spread each pair of numbers, for the level and the taste, over the factors."""
    return np.repeat(pairs, [1, FACTORS - 1], axis=-1)


def start_afresh(tastes: Tastes, variances: np.ndarray, effect_columns: np.ndarray) -> None:
    """Set every belief to its prior."""
    tastes.variances[:], tastes.owners[:] = by_factor(variances[0]), NONE
    set_priors(tastes.effects, slice(len(effect_columns)), variances[1 + effect_columns])


def set_priors(effects: Beliefs, which: slice, variances: np.ndarray) -> None:
    effects.means[which] = 0
    effects.covariances[which] = by_factor(variances)[:, :, None] * np.eye(FACTORS)


def convincing(terms: np.ndarray, repeats: int = 1) -> np.ndarray:
    """Return whether each column's sum is too large for terms that would be zero on average by chance."""
    return terms.sum(axis=0) > CONVINCING * np.sqrt(repeats * (terms**2).sum(axis=0))


class Fitter:
    """Fits the model to a sample whose arms number the rows of `features`. `tastes` serves as scratch."""

    def __init__(
        self, tastes: Tastes, sample: Sample, features: np.ndarray, effect_columns: np.ndarray
    ) -> None:
        self.tastes, self.sample = tastes, sample
        self.features, self.effect_columns = features, effect_columns
        self.counts = np.bincount(sample.arms)  # of the rows that are learned from
        names = len(tastes.names)
        self.guesses = np.vstack([GUESSES, np.tile(GUESSES / max(names, 1), (names, 1))])
        self.residuals, self.predicted = sample.residuals, np.empty((2, len(sample.arms)))
        # With heavy tails, as with rare clicks, an item's own rewards say less about its noise.
        self.noise_weight = NOISE_WEIGHT * max(np.mean(np.square(sample.residuals**2)), 1)

    def fit(self, start: np.ndarray) -> Fit:
        """Return the fit, from the graph's W in `start`."""
        n, factors = len(self.features), item_factors(self.features, start)
        sizes = Sizes(self.guesses, np.full(n, 1 - GUESSES.sum()))
        for _ in tracked(range(GRAPH_STEPS), "Learning tastes"):
            sizes = self._sweep(factors, sizes)[1]
        by_graph = Fit(start, np.zeros((n, FACTORS - 1)), sizes, self._matters(slice(None)))
        return by_graph if len(self.residuals) < FEWEST_FOR_FACTORS else self._learn_factors(by_graph)

    def _learn_factors(self, by_graph: Fit) -> Fit:
        """Return the last step that does not predict the held-out rows clearly worse than the best."""
        mask = np.random.default_rng(0).random(len(self.residuals)) < HELD_SHARE
        self.sample, chosen, sizes = self.sample._replace(held=mask), by_graph, by_graph.sizes
        self.counts, held = np.bincount(self.sample.arms, ~mask), np.flatnonzero(mask)
        self._sweep(item_factors(self.features, by_graph.smooth), sizes)
        least, waited = self._errors(held), -1  # the first sweep comes before any step
        # From here on the tastes' variances add up to 1, and it is the factors that grow or shrink.
        start = by_graph.smooth * math.sqrt(sizes.variances[:, 1].sum())
        factors = Factors(self.features, start, self.counts, sizes.noises)
        for _ in tracked(range(LOG_STEPS), "Learning factors from the log"):
            sizes = sizes._replace(variances=sizes.variances / [1, sizes.variances[:, 1].sum()])
            sums, resized = self._sweep(item_factors(self.features, factors.smooth, factors.own), sizes)
            errors = self._errors(held)
            if (errors - least).sum() <= np.linalg.norm(errors - least):
                chosen = Fit(factors.smooth, factors.own, sizes, by_graph.matters | self._matters(held))
            waited = 0 if errors.sum() < (1 - PROGRESS) * least.sum() else waited + 1
            least = min(least, errors, key=np.sum)
            if waited == PATIENCE:
                break
            factors.improve(sums, sizes.noises)
            sizes = resized
        return chosen

    def _sweep(self, factors: np.ndarray, sizes: Sizes) -> tuple[Sums, Sizes]:
        """Pass over the sample, and return what it says, with better sizes."""
        start_afresh(self.tastes, sizes.variances, self.effect_columns)
        sums, counts = sweeps.blank_sums(len(factors)), self.counts
        sweeps.sweep(
            self.tastes._replace(factors=factors, noises=sizes.noises), self.sample, self.predicted, sums
        )
        self._recentre()
        average = sums.noises.sum() / counts.sum()
        noises = (sums.noises + self.noise_weight * average) / (counts + self.noise_weight)
        guesses = self.guesses / [1, np.mean(factors[:, 1:] ** 2) * (FACTORS - 1) or 1]
        return sums, Sizes(self._variances(sizes.variances, sums, guesses), noises.clip(LEAST_NOISE))

    def _recentre(self) -> None:
        """Correct the shared means, which flatter an item that was shown mostly to those who like it."""
        arms, errors = self.sample.arms, self.residuals - self.predicted.sum(axis=0)
        offsets = np.bincount(arms, errors * ~self.sample.held, len(self.counts)) / (
            self.counts + OFFSET_WEIGHT
        )
        self.sample = self.sample._replace(residuals=self.residuals - offsets[arms])

    def _variances(self, variances: np.ndarray, sums: Sums, guesses: np.ndarray) -> np.ndarray:
        """Take a step of Fisher scoring on each."""
        by_name = np.zeros((len(variances) - 1, 2, 2))
        sweeps.weigh_effects(self.tastes.effects, self.effect_columns, by_factor(variances[1:]), by_name)
        score, information = np.vstack([sums.variances[None], by_name]).transpose(1, 0, 2)
        drawn = GUESS_WEIGHT * guesses / variances
        change = (score + drawn - GUESS_WEIGHT) / (information + drawn + GUESS_WEIGHT)
        return variances * (1 + change).clip(1 / LONGEST_STEP, LONGEST_STEP)

    def _errors(self, rows: np.ndarray) -> np.ndarray:
        return (self.sample.residuals[rows] - self.predicted[:, rows].sum(axis=0)) ** 2

    def _matters(self, rows: np.ndarray | slice) -> np.ndarray:
        """Return whether the users' part, and the contexts', foretold what the other left of these rows."""
        predicted = self.predicted[:, rows]
        return convincing((predicted * (self.residuals[rows] - predicted[[BY_CONTEXT, BY_USER]])).T)
