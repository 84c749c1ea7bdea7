"""Items that come, leave and come back, and the rewards that go with them."""

import copy
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphdr._compiled.records import assign
from graphdr.graph import Id, positions_of
from graphdr.policies.adaptive.learner import Learner
from graphdr.policies.adaptive.newcomers import links, neighbourly_rows
from graphdr.policies.adaptive.tallies import blank_tallies


class Catalogue(Learner):
    """The caller holds the lock."""

    def _add(self, new: list[Id], edges: Any, content: np.ndarray | None) -> None:
        arm_of, n = self._arm_of, len(self.ids)
        if known := [item for item in new if item in arm_of]:
            raise ValueError(f"{known[0]!r} is already an item of this policy; pass only the new ids.")
        self._append_newcomers(links(edges, new, arm_of), content)
        self.ids += new
        arms = dict(zip(new, range(n, n + len(new)), strict=True))
        arm_of.update(arms)
        self._slot_of.update(arms)
        self._every_arm = np.arange(len(self.ids))
        self._bring_back(
            {self._departed_slots.pop(item): arms[item] for item in new if item in self._departed_slots}
        )

    def _append_newcomers(self, weights: sparse.csr_array, content: np.ndarray | None) -> None:
        features, start = self._state.features[:, : self._k], len(self._state.arms)
        rows, unlinked = neighbourly_rows(weights, features, features[:, -1])
        sources = np.repeat(["intercept", *self._sources], [1, *self._sizes])
        rows[:, sources == "degree"] = 0  # an item has few edges for being new, so its degree says nothing
        rows[:, 0], rows[:, -1] = 1, unlinked
        if content is not None:
            rows[:, sources == "content"] = content
        self._append([rows], np.zeros(len(rows)))
        self._state.arms["residual"][start:] = self._variances.residuals(np.zeros(len(rows)), unlinked)

    def _bring_back(self, arm_of_slot: dict[int, int]) -> None:
        """Hand departed items' rewards to their new arms."""
        if arm_of_slot:
            self._returned = (self._returned or {}) | arm_of_slot
            for entry in self._extremes.entries:
                entry.slot = arm_of_slot.get(entry.slot, entry.slot)
            slots, arms = np.array(list(arm_of_slot.items())).T
            self._learn_tallies(arms, self._departed[slots])

    def _take_over(self, other: "Catalogue") -> None:
        """Copy what another policy has seen, from each of their slots to ours. A refit must follow."""
        known = other._slot_of
        names, theirs = list(known), np.fromiter(known.values(), np.int64)
        found, ours = positions_of(self.ids, names), np.full(len(known), -1)
        ours[found[found >= 0]] = np.flatnonzero(found >= 0)
        same = np.flatnonzero([item in known for item in self.ids])  # 7 is not given up to a new "7"
        ours[found[same]] = same
        left = np.flatnonzero(ours < 0)
        ours[left] = -1 - np.arange(len(left))
        self._departed_slots = {names[position]: int(ours[position]) for position in left.tolist()}

        state, present = self._state, ours >= 0
        tallies = np.concatenate([other._state.tallies, other._departed], dtype=state.tallies.dtype)[theirs]
        self._departed = blank_tallies(len(left))
        state.tallies[ours[present]], self._departed[ours[~present]] = tallies[present], tallies[~present]
        stayed = present & (theirs >= 0)
        state.watches[ours[stayed]] = other._state.watches[theirs[stayed]]
        self._extremes, self._rng[:] = copy.deepcopy(other._extremes), other._rng
        for entry in self._extremes.entries:
            entry.slot = int(ours[theirs == entry.slot][0])
        carried = ("lowest", "highest", "weight", "trial_cursor")
        assign(state.numbers, **{name: other._state.numbers[name] for name in carried})

    @cached_property
    def _slot_of(self) -> dict[Id, int]:
        return self._arm_of | self._departed_slots if self._departed_slots else self._arm_of
