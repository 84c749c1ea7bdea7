"""What users call on any policy: ids in, ids out, checked and safe between threads."""

import copy
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from graphdr._compiled.randomness import random_state
from graphdr._utils import checks
from graphdr.graph import Id
from graphdr.policies.choice import largest
from graphdr.policies.engine import Direct, Engine

MANY = 50_000  # from so many ids on, it pays to look each distinct one up once
_BOOLEANS = frozenset({bool, np.bool_})  # Python takes them for the ids 0 and 1
_REBUILT = (
    "_lock",
    "_direct",
    "_arm_of",
    "_slot_of",
    "_every_arm",
    "_room",
)  # attributes that a copy makes for itself


class Policy:
    """A bandit policy over `ids`. A subclass sets `_engine` and passes in its state.

    A call that raises leaves the policy unchanged, and one policy may be shared between threads.
    """

    _engine: ClassVar[Engine]
    _direct: Direct | None = None

    def __init__(self, ids: Sequence[Id], state: Any, seed: int) -> None:
        self.ids = list(ids)
        self._state = state
        self._rng = random_state(checks.whole("seed", seed, 0), "policy")
        self._lock = threading.Lock()

    def select(self, candidates: Iterable[Id] | None = None) -> Id:
        """Return the candidate to play; None offers every item. Ties are broken at random.

        Raises `ValueError` for an unknown id or no candidates, as `scores` and `rank` do.
        """
        arms = self._offered(candidates)
        with self._lock:
            return self.ids[self._calls().select(self._state, self._rng, arms, np.empty(len(arms)))]

    def scores(self, candidates: Iterable[Id] | None = None) -> np.ndarray:
        """Return an array of each candidate's index, changing nothing; None offers every item."""
        arms = self._offered(candidates)
        indices = np.empty(len(arms))
        with self._lock:
            self._engine.score(self._state, self._rng.copy(), arms, indices)
        return indices

    def rank(self, candidates: Iterable[Id] | None = None, n: int = 10) -> list[Id]:
        """Return a slate: the n distinct candidates of largest index (all, if fewer), best first.

        `candidates` and the errors are as in `select`; `n` must be at least 1.
        """
        n = checks.whole("n", n, 1)
        arms = self._every_arm if candidates is None else np.unique(self._offered(candidates))
        with self._lock:
            return [self.ids[arm] for arm in self._slate(arms, n)]

    def _slate(self, arms: np.ndarray, n: int) -> np.ndarray:
        indices = np.empty(len(arms))
        self._engine.score(self._state, self._rng, arms, indices)
        return arms[largest(indices, n, self._rng)]

    def update(self, item: Id, reward: float) -> None:
        """Learn from one reward, however late or out of order it comes.

        Raises `ValueError` for an unknown `item`, or a `reward` that is not a finite number.
        """
        try:
            arm = self._arm_of[item]
        except (KeyError, TypeError):
            if isinstance(item, Hashable) and item in self._slot_of:
                return self.update_many([item], [reward])
            raise ValueError(self._unknown(item)) from None
        if type(item) in _BOOLEANS:
            raise ValueError(self._unknown(item))
        reward = checks.number("The reward", reward)
        with self._lock:
            if self._calls().update(self._state, arm, reward):
                self._upkeep()
        return None

    def update_many(self, items: Iterable[Id], rewards: Iterable[float]) -> None:
        """Learn from items and rewards, paired by position: from all or, with a `ValueError`, from none."""
        self._learn_many(*self._rows(items, rewards))

    def _rows(self, items: Iterable[Id], rewards: Iterable[float]) -> tuple[np.ndarray, np.ndarray]:
        values = checks.in_order(rewards)
        arms = self._arms(
            items if isinstance(items, Mapping | str | bytes) else checks.in_order(items), self._slot_of
        )
        values = checks.finite("rewards", values, 1)
        if len(arms) != len(values):
            raise ValueError(f"Got {len(arms)} items but {len(values)} rewards; give one reward per item.")
        return arms, values

    def _learn_many(self, arms: np.ndarray, rewards: np.ndarray) -> None:
        self._loop(self._engine.update_many, arms, rewards)

    def _play(self, offers: np.ndarray, *stream: Any) -> None:
        self._loop(self._engine.play, self._rng, offers, np.empty(offers.shape[1]), *stream)

    def _loop(self, loop: Callable[..., tuple[int, bool]], *arguments: Any) -> None:
        with self._lock:
            done, due = loop(0, self._state, *arguments)
            while due:
                self._upkeep()
                done, due = loop(done, self._state, *arguments)

    def _calls(self) -> Direct:
        if self._direct is None or self._direct.state is not self._state:
            self._direct = self._engine.direct(self._state)
        return self._direct

    def _upkeep(self) -> None:
        """Do the heavy work that the family's `learn` asked for; `_state` may be replaced."""

    @cached_property
    def _arm_of(self) -> dict[Id, int]:
        return {item: arm for arm, item in enumerate(self.ids)}

    @cached_property
    def _slot_of(self) -> dict[Id, int]:
        """The items that may get a reward."""
        return self._arm_of

    @cached_property
    def _every_arm(self) -> np.ndarray:
        return np.arange(len(self.ids))

    def _offered(self, candidates: Iterable[Id] | None) -> np.ndarray:
        arms = self._every_arm if candidates is None else self._arms(candidates)
        if not len(arms):
            raise ValueError("There are no candidates; offer at least one id, or None for every item.")
        return arms

    def _arms(self, items: Any, among: dict[Id, int] | None = None) -> np.ndarray:
        """Look up candidates or, with `among`, the rows of a batch."""
        are_rows, among = among is not None, self._arm_of if among is None else among
        if type(items) is not list:
            if getattr(items, "ndim", 0) == 1 and len(items) > MANY:
                import pandas as pd  # only here, since it would double the time to the first decision

                codes, distinct = pd.factorize(items, use_na_sentinel=False)
                with suppress(ValueError):  # or else go on, to name the row
                    return self._arms(distinct.tolist(), among)[codes]
            if isinstance(items, str | bytes) or not isinstance(items, Iterable):
                raise ValueError(f"Expected a list of ids, got {items!r}; for one id, pass [{items!r}].")
            items = items.tolist() if hasattr(items, "tolist") else list(items)
        if items and type(items[0]) in _BOOLEANS:
            raise ValueError(
                "Expected ids, got True and False. For the items that a mask picks, "
                "pass list(itertools.compress(policy.ids, mask))."
            )
        try:
            return np.fromiter(map(among.__getitem__, items), np.int64, len(items))
        except (KeyError, TypeError):
            known = (isinstance(item, Hashable) and item in among for item in items)
            row = list(known).index(False)
            raise ValueError(f"Row {row}: " * are_rows + self._unknown(items[row])) from None

    def _unknown(self, item: Any) -> str:
        return f"Unknown id {item!r}; this policy's ids look like {', '.join(map(repr, self.ids[:3]))}."

    def __getstate__(self) -> dict[str, Any]:
        """Take a snapshot, since `pickle` and `copy` read the arrays after the lock has been let go."""
        with self._lock:
            attributes = {name: value for name, value in vars(self).copy().items() if name not in _REBUILT}
            return copy.deepcopy(attributes, {id(self): self, id(self.ids): self.ids.copy()})

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update({name: _in_memory(value) for name, value in attributes.items()})
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} over {len(self.ids):,} items>"


def _in_memory(value: Any) -> Any:
    """Copy the arrays that a loader left read-only or mapped to a file, since learning writes to them."""
    if isinstance(value, np.ndarray) and (isinstance(value, np.memmap) or not value.flags.writeable):
        return np.array(value)
    if isinstance(value, tuple):
        return getattr(value, "_make", type(value))(map(_in_memory, value))
    return value
