"""The adaptive policy as users meet it."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from graphdr._utils import checks
from graphdr.graph import Graph, Id, distinct_ids
from graphdr.policies.adaptive import choosing, deciding, posterior, stored
from graphdr.policies.adaptive.catalogue import Catalogue
from graphdr.policies.adaptive.design import SOURCES, Design, describe
from graphdr.policies.adaptive.settings import DEFAULTS, Settings
from graphdr.policies.choice import largest
from graphdr.policies.regression import inverse_of
from graphdr.policies.saving import SavedPolicy
from graphdr.spectral import Eigenbasis

if TYPE_CHECKING:
    import pandas as pd


class AdaptiveGraphDR(Catalogue, SavedPolicy):
    r"""A bandit on a graph that learns how far to trust it, and has nothing to tune.

    An item's mean reward is modelled as :math:`z_a^\top \alpha + \rho_a`, where z_a holds its Laplacian
    eigenvectors, its degree and its content, and ρ_a is its own. The variance of each part, and of the
    noise, is learned during play.

    graph: the items and their links.
    features: optional content, as an array or sparse matrix with rows in the order of `graph.ids`, or a
        DataFrame indexed by id.
    seed: of every random choice.
    half_life: the number of rewards after which one counts half. With None, an item's rewards are
        forgotten only when it is seen to have changed, and with infinity never.

    An argument that does not fit raises `ValueError`, and a `graph` that is no `Graph` raises `TypeError`.

    >>> policy = AdaptiveGraphDR(Graph.from_edges([("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")]))
    >>> policy.update_many(["a", "e"] * 20, [5, 1] * 20)
    >>> policy.select(["b", "d"])
    'b'
    """

    _saved_as = "AdaptiveGraphDR"

    def __init__(
        self, graph: Graph, features: Any = None, *, seed: int = 0, half_life: float | None = None
    ) -> None:
        half_life = _half_life(half_life)
        self._start(describe(graph, features), seed, DEFAULTS, half_life)

    @classmethod
    def from_basis(
        cls,
        basis: Eigenbasis,
        graph: Graph,
        features: Any = None,
        *,
        seed: int = 0,
        half_life: float | None = None,
    ) -> Self:
        """Build the same policy from `eigenbasis(graph, k)`, which is computed again if k is too small.

        Raises `ValueError` if the basis is another graph's.

        `features`, `seed` and `half_life` are as in the constructor.
        """
        return cls._from_design(describe(graph, features, basis), seed, half_life=_half_life(half_life))

    @classmethod
    def _from_design(
        cls, design: Design, seed: int, settings: Settings = DEFAULTS, half_life: float | None = None
    ) -> Self:
        policy = cls.__new__(cls)
        policy._start(design, seed, settings, half_life)
        return policy

    def update_many(
        self, items: Iterable[Id], rewards: Iterable[float], impressions: Iterable[float] | None = None
    ) -> None:
        """Learn from a batch: from all of it or, if a row is bad, from none, with a `ValueError`.

        With `impressions`, each reward is the total over that many showings of its item. The order of
        the rows matters only under a `half_life`.
        """
        slots, values = self._rows(items, rewards)
        if impressions is None:
            return self._learn_many(slots, values)
        counts = checks.finite("impressions", checks.in_order(impressions), 1)
        if len(counts) != len(slots):
            raise ValueError(
                f"Got {len(slots)} items but {len(counts)} impressions; give one count per item."
            )
        if (bad := (counts < 0) | (counts > 2**53) | (counts % 1 != 0) | (counts == 0) & (values != 0)).any():
            row = bad.argmax()
            raise ValueError(
                f"Row {row} has a reward of {values[row]:g} over {counts[row]:g} impressions. "
                "Impressions must be whole and not negative, and there can be no reward without one."
            )
        return self._learn_many(slots[counts > 0], values[counts > 0], counts[counts > 0])

    def decide(self, candidates: Iterable[Id] | None = None) -> tuple[Id, float]:
        """Draw a candidate, and return it with the exact probability that it had.

        Log both, and `evaluate` can later judge other policies. None offers every item. Raises `ValueError`
        for an unknown id or no candidates.
        """
        arms = self._offered(candidates)
        with self._lock:
            arm, chance = deciding.decide(self._state, self._rng, arms, np.empty((3, len(arms))))
        return self.ids[arm], chance

    def probabilities(self, candidates: Iterable[Id] | None = None) -> np.ndarray:
        """Return the probability with which `decide` would now draw each candidate, changing nothing.

        All are above 0. Raises `ValueError` for an unknown id or no candidates.
        """
        return self._probability_rows(self._offered(candidates)[None])[0]

    def _probability_rows(self, arms: np.ndarray) -> np.ndarray:
        chances, scratch = np.empty(arms.shape), np.empty((2, arms.shape[1]))
        with self._lock:
            deciding.probabilities(self._state, np.require(arms, np.int64, ["C", "W"]), chances, scratch)
        return chances

    def _freeze(self) -> None:
        """Go to the state that `decide` reaches when no rewards come back.

        Just after learning, it favours the item that it would most like to try next. A policy that no longer
        learns makes that trial only a few times, and must not be judged as if it made it in every row.
        """
        with self._lock:
            self._state.awaited[:] = choosing.AWAITED

    def predict(self, candidates: Iterable[Id] | None = None) -> "pd.DataFrame":
        """Return, by id, each candidate's estimated `mean` reward, that estimate's `sd`, and its `count`.

        There is no bonus for exploration in it. Raises `ValueError` for an unknown id or no candidates.
        """
        import pandas as pd  # only here, since it would double the time to the first decision

        arms = self._offered(candidates)
        means, deviations = np.empty((2, len(arms)))
        with self._lock:
            posterior.predict(self._state, arms, means, deviations)
            counts = self._state.tallies["count"][arms] / self._state.numbers[0].weight
        index = pd.Index([self.ids[arm] for arm in arms.tolist()], name="id")
        return pd.DataFrame({"mean": means, "sd": deviations, "count": counts}, index)

    @property
    def held_back(self) -> list[tuple[Id, float]]:
        """The (item, reward) pairs that lie too far from all others to be counted so far."""
        with self._lock:
            names = {slot: item for item, slot in self._departed_slots.items()}
            held = (entry for entry in self._extremes.entries if entry.held)
            return [
                (names[e.slot] if e.slot < 0 else self.ids[e.slot], e.value * e.impressions) for e in held
            ]

    def _slate(self, arms: np.ndarray, n: int) -> np.ndarray:
        indices = np.empty(len(arms))
        floor = choosing.shortlist(self._state, self._rng, arms, indices, np.empty(min(n, len(arms))))
        return self._slate_above(floor, arms, indices, n)

    def _slate_above(self, floor: float, arms: np.ndarray, indices: np.ndarray, n: int) -> np.ndarray:
        listed = np.flatnonzero(indices >= floor)
        slate = arms[listed[largest(indices[listed], n, self._rng)]]
        choosing.await_slate(self._state, slate)
        return slate

    def add_items(self, ids: Iterable[Id], edges: Any = (), features: Any = None) -> None:
        """Add items in place. Each starts from what is known of its neighbours, and of its `features`.

        ids: the new items. One that has been here before gets its rewards back.
        edges: as for `Graph.from_edges`, between new and old ids. Those between two old ones have no effect.
        features: a row for each new item, with the columns that the policy was built with.

        Raises `ValueError`, and adds nothing, if an id is already here or an edge or a feature does not fit.
        """
        if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
            raise ValueError(f"Expected a list of ids, got {ids!r}; for one id, pass [{ids!r}].")
        new = distinct_ids(ids)
        if features is not None and self._projection is None:
            raise ValueError(
                "This policy was built without features, or saved before it kept their projection. "
                "Leave them out, or pass every item's features to with_graph."
            )
        content = (
            None if features is None or self._projection is None else self._projection.columns(features, new)
        )
        with self._lock:
            self._add(new, edges, content)

    def with_graph(self, graph: Graph, features: Any = None) -> Self:
        """Return a policy for a changed catalogue, with the rewards seen so far. This one stays as it is.

        Items that have left keep their rewards, and may get late ones, in case they return.
        The arguments and errors are those of the constructor.
        """
        policy = type(self)(graph, features, half_life=self.half_life)
        with self._lock:
            policy._take_over(self)
        policy._refit()
        return policy

    def explained_variance(self) -> dict[str, float]:
        """Return the shares of the variance between items that go to graph, degree, content and residual."""
        rows, k = self._state.features, self._k
        centre = rows.mean(axis=0)
        covariance = (rows.T @ rows / len(rows) - np.outer(centre, centre))[1:k, 1:k]
        with self._lock:
            alpha = self._state.alpha[1:k]
            terms = covariance * (np.outer(alpha, alpha) + inverse_of(self._state, k)[1:, 1:])
            residual = self._state.arms["residual"].mean()
        owners = np.repeat(np.array(self._sources, str), self._sizes)
        parts = [terms[np.ix_(owners == source, owners == source)].sum() for source in SOURCES]
        shares = np.append(parts, residual) / (sum(parts) + residual)
        return dict(zip((*SOURCES, "residual"), shares.tolist(), strict=True))

    def _arrays(self) -> dict[str, Any]:
        return stored.arrays_of(self)

    @classmethod
    def _restore(cls, ids: list[Id], arrays: dict[str, np.ndarray]) -> Self:
        policy = cls.__new__(cls)
        stored.restore(policy, ids, arrays)
        return policy

    @classmethod
    def _migrated(cls, version: int, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return stored.from_version_1(arrays) if version == 1 else arrays


def _half_life(value: Any) -> float | None:
    if value is None or value == math.inf:
        return value
    if isinstance(value, bool) or checks.positive("half_life", value) < 1:
        raise ValueError(f"half_life={value!r} counts rewards, so it must be at least 1.")
    return float(value)
