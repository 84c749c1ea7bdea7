"""The rare and heavy part of learning, in NumPy: batches, screening and refits."""

import math

import numpy as np

from graphdr._compiled.records import assign
from graphdr.graph import Id
from graphdr.policies.adaptive import learning
from graphdr.policies.adaptive.design import Block, Design
from graphdr.policies.adaptive.evidence import Evidence, first_guess, units
from graphdr.policies.adaptive.extremes import Extreme, Extremes
from graphdr.policies.adaptive.settings import Settings
from graphdr.policies.adaptive.state import blank_arms, blank_state
from graphdr.policies.adaptive.tallies import add_rows, blank_tallies, fade, merge, without
from graphdr.policies.base import Policy
from graphdr.policies.regression import NO_ARM, set_estimate
from graphdr.policies.ridge import SOLVE_EVERY
from graphdr.spectral.cores import serial_blas


class Learner(Policy):
    """Works on slots: an arm's position or, counted from the end, a place among the `_departed` tallies.

    The caller holds the lock, except for `_learn_many`.
    """

    _engine = learning.ENGINE
    _room: dict[str, np.ndarray] | None = None  # arrays with spare rows, of which the state holds the first
    _returned: dict[int, int] | None = None  # the arm that each departed slot has become

    def _start(self, design: Design, seed: int, settings: Settings, half_life: float | None) -> None:
        self._settings, self.half_life, self._projection = settings, half_life, design.projection
        # The last column marks the items without edges. It is there even if none has come yet.
        blocks = [*design.blocks, Block("degree", settings.degree_guess, design.unlinked[:, None])]
        self._sources = [block.source for block in blocks]
        self._guesses = np.array([block.guess for block in blocks])
        self._sizes = np.array([block.columns.shape[1] for block in blocks], int)
        self._k, n = 1 + self._sizes.sum(), len(design.ids)
        super().__init__(design.ids, blank_state(0, self._k, settings, half_life), seed)
        self._append([np.ones((n, 1)), *(block.columns for block in blocks)], design.degree_scores)
        self._departed, self._extremes = blank_tallies(0), Extremes(settings.allowance)
        self._departed_slots: dict[Id, int] = {}
        self._variances = first_guess(self._guesses, settings)
        self._refit()

    def _append(self, columns: list[np.ndarray], degree_scores: np.ndarray) -> None:
        """Add unplayed arms. Their τ² is left to the caller."""
        state, start = self._state, len(self._state.arms)
        stop = start + len(degree_scores)
        if self._room is None or len(self._room["arms"]) < stop:
            self._room = blank_arms(stop + stop // 8 + 128, self._k)
            for name, array in self._room.items():
                array[:start] = getattr(state, name)
        self._state = state = state._replace(**{name: array[:stop] for name, array in self._room.items()})
        rows = np.concatenate(columns, axis=1, out=state.features[start:, : self._k])
        assign(
            state.arms[start:], degree_score=degree_scores, length=np.sqrt(np.einsum("ij,ij->i", rows, rows))
        )

    def _upkeep(self) -> None:
        numbers = self._state.numbers[0]
        if (arm := int(numbers.suspect_arm)) != NO_ARM:
            numbers.suspect_arm, reward = NO_ARM, float(numbers.suspect_reward)
            self._screen([Extreme(reward, arm, 1.0, numbers.weight * numbers.growth)], numbers.centre)
            if self._extremes.allows(reward):
                numbers.lowest = numbers.highest = reward  # let just this one through
                self._calls().update(self._state, arm, reward)
                numbers.lowest, numbers.highest = self._extremes.confirmed
        if learning.refit_is_due(self._state):
            self._screen([], numbers.centre)
            self._refit()

    def _learn_many(
        self, arms: np.ndarray, rewards: np.ndarray, impressions: np.ndarray | None = None
    ) -> None:
        with self._lock:
            arms = self._current(arms)
            if impressions is None:
                self._learn_rows(arms, rewards, np.ones(len(arms)), in_order=True)
            elif ((rewards >= 0) & (rewards <= impressions) & (rewards % 1 == 0)).all():
                # Counts of clicks tell the rewards themselves, and so their scatter.
                values, counts = np.repeat([1.0, 0.0], len(arms)), np.append(rewards, impressions - rewards)
                self._learn_rows(np.tile(arms, 2), values, counts, clicks=True)
            else:
                self._learn_rows(arms, rewards / impressions, impressions)

    def _current(self, slots: np.ndarray) -> np.ndarray:
        """Follow the items that another thread has brought back since their slots were looked up."""
        if self._returned and (late := np.flatnonzero(slots < 0)).size:
            slots[late] = [self._returned.get(slot, slot) for slot in slots[late].tolist()]
        return slots

    def _learn_rows(
        self,
        slots: np.ndarray,
        values: np.ndarray,
        counts: np.ndarray,
        in_order: bool = False,
        clicks: bool = False,
    ) -> None:
        """Learn from rows that are each the mean of `counts` rewards."""
        if not len(slots):
            return
        numbers, total = self._state.numbers[0], counts.sum()
        weights = self._weights(total, len(slots), in_order)
        if not clicks:
            rows = self._extremes.contenders(values)
            new = [
                Extreme(float(values[i]), int(slots[i]), float(counts[i]), float(weights[i])) for i in rows
            ]
            self._screen(new, numbers.centre if numbers.rounds > total else values.mean(), total)
            weights[[row for row in rows if not self._extremes.allows(values[row])]] = 0
        n = len(self._state.arms)
        if len(slots) > n:
            distinct = np.append(np.arange(n), np.arange(-len(self._departed), 0))
        else:
            distinct, slots = np.unique(slots, return_inverse=True)
        tallies = blank_tallies(len(distinct))
        add_rows(tallies, slots, values, counts, weights)
        if clicks:  # each impression is an observation, not each row
            tallies["freedom"] = np.maximum(tallies["count"] - weights[0], 0)
        self._learn_tallies(distinct, tallies)

    def _weights(self, total: float, rows: int, in_order: bool) -> np.ndarray:
        """Let `total` rewards' worth of time pass, and return the weight of each row."""
        numbers = self._state.numbers[0]
        if self.half_life is None or numbers.growth == 1:
            return np.ones(rows)
        halvings = math.log2(numbers.weight) + total / self.half_life
        if 2 ** min(halvings, 1) > learning.HEAVIEST:
            self._fade(0.5**halvings)
        else:
            numbers.weight = 2**halvings
        return numbers.weight * 0.5 ** (np.arange(rows)[::-1] * in_order / self.half_life)

    def _learn_tallies(self, slots: np.ndarray, tallies: np.ndarray) -> None:
        state, numbers = self._state, self._state.numbers[0]
        for position in np.flatnonzero((tallies["count"] > 0) & (slots < 0)):
            merge(self._departed[slots[position]], *tallies[position].item())
        present = (tallies["count"] > 0) & (slots >= 0)
        refit_follows = numbers.rounds + tallies["count"][present].sum() >= numbers.refit_rounds
        learning.learn_tallies(state, slots[present], tallies[present], not refit_follows)
        if refit_follows or learning.refit_is_due(state):
            self._refit()

    def _screen(self, new: list[Extreme], centre: float, coming: float = 0) -> None:
        """Show new rewards to the extremes, and act on any change of mind about earlier ones."""
        state, extremes, numbers = self._state, self._extremes, self._state.numbers[0]
        ready = numbers.rounds + coming >= min(self._settings.fewest_to_screen, self.half_life or math.inf)
        changed = extremes.review(new, centre, ready)
        numbers.lowest, numbers.highest = extremes.confirmed
        for entry in changed:
            tallies, count = (
                state.tallies if entry.slot >= 0 else self._departed,
                entry.impressions * entry.weight,
            )
            if entry.held:
                tallies[entry.slot] = without(tallies[entry.slot], count, entry.value, *extremes.confirmed)
            elif count > 0:
                merge(tallies[entry.slot], count, entry.value, 0.0, 0.0, count * entry.weight)
        if any(entry.held for entry in changed):  # the variances and the watches have believed it
            self._variances, numbers.fitted_rounds = first_guess(self._guesses, self._settings), 0
            assign(state.watches, wealth=1, count=0, total=0)
        if changed:
            numbers.refit_rounds = 0

    def _fade(self, factor: float) -> None:
        """Multiply the weight of all that has been seen by `factor`. A refit must follow."""
        state = self._state
        fade(state.tallies, factor)
        fade(self._departed, factor)
        state.watches["count"] *= factor
        state.watches["total"] *= factor
        for entry in self._extremes.entries:
            entry.weight *= factor
        assign(state.numbers, weight=1.0, rounds=state.numbers[0].rounds * factor, refit_rounds=0)

    def _refit(self) -> None:
        """Refit the units and the variances, and solve for the posterior afresh."""
        state, settings, numbers = self._state, self._settings, self._state.numbers[0]
        if numbers.weight != 1:
            self._fade(1 / numbers.weight)
        played = np.flatnonzero(state.tallies["count"])
        tallies, unlinked = state.tallies[played], state.features[:, self._k - 1]
        with serial_blas():
            total, centre, spread, scale = units(tallies)

            def evidence(arms: np.ndarray, effective: bool) -> Evidence:
                known = state.features[arms, : self._k], state.arms["degree_score"][arms], state.tallies[arms]
                return Evidence(*known, self._sizes, centre, scale, settings, effective)

            sample = evidence(played[:: len(played) // settings.most_fitted + 1], effective=True)
            for _ in range(self._steps(total) if spread else 0):
                self._variances = sample.improve(self._variances, self._guesses)
            same = len(sample.rows) == len(played) and numbers.growth == 1
            seen = sample if same else evidence(played, effective=False)
            residuals, alpha, root = seen.solve(self._variances)
            set_estimate(state, root.T @ root, alpha)
            # How often a good arm gets played stands in for the horizon, which is unknown.
            plays = settings.first_plays + seen.counts @ seen.counts / max(total, 1)
        state.arms["residual"] = self._variances.residuals(state.arms["degree_score"], unlinked)
        state.arms["residual"][played] = residuals
        hopes = state.arms["hope"]
        hopes[hopes < math.inf] = -math.inf  # `renew` restores those of the arms that have not faded away
        n = len(state.arms)
        assign(
            state.numbers,
            noise_variance=self._variances.noise,
            centre=centre,
            scale=scale,
            replays=settings.replays_per_play * plays,
            most_played=seen.counts.max(initial=0),
            rounds=total,
            spread=spread,
            fitted_rounds=total if spread else 0,
            refit_rounds=min(settings.rounds_growth * total, total + max(SOLVE_EVERY, 4 * n)),
            refit_spread=settings.spread_growth * spread,
        )
        learning.renew(state, played)

    def _steps(self, total: float) -> int:
        """Take as many steps as the refits would have that a large batch has skipped."""
        settings, growth = self._settings, max(total, 1) / max(self._state.numbers[0].fitted_rounds, 1)
        return settings.steps * min(
            max(round(math.log(growth, settings.rounds_growth)), 1), settings.most_skipped
        )
