"""Playing a policy against known mean rewards."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphdr._compiled.compiling import jit
from graphdr._compiled.randomness import fill_uniform, generator, random_state
from graphdr._utils import checks
from graphdr.graph import Id
from graphdr.policies.base import Policy
from graphdr.policies.engine import paid

MAX_HORIZON = 500_000_000  # a run keeps 24 bytes a round
CHUNK = 2**15  # candidates drawn at a time: they stay in the cache, and memory does not grow with T


@dataclass(frozen=True)
class Offers:
    """The candidates of every round, as positions in `ids`: drawn again whenever they are needed."""

    n_arms: int
    horizon: int
    size: int
    seed: int
    given: np.ndarray | None = None

    def chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield (rounds, candidates): a row per round, or one row that serves all those rounds."""
        step = CHUNK if self.size == self.n_arms else max(CHUNK // self.size, 64)
        if self.given is not None:  # nothing is drawn, and each chunk costs some Python
            step = max(8 * CHUNK // self.size, 64)
        deck, rng = np.arange(self.n_arms), random_state(self.seed, "candidates")
        for start in range(0, self.horizon, step):
            rounds = slice(start, min(start + step, self.horizon))
            if self.given is not None:
                yield rounds, self.given[rounds]
            elif self.size == self.n_arms:
                yield rounds, deck[None]
            else:
                offers = np.empty((rounds.stop - start, self.size), np.int64)
                _deal(deck, rng, offers.view(float).ravel(), offers)  # a lot is read, then replaced
                yield rounds, offers

    def __iter__(self) -> Iterator[np.ndarray]:
        for rounds, offers in self.chunks():
            yield from np.broadcast_to(offers, (rounds.stop - rounds.start, self.size))


@dataclass(frozen=True)
class Run:
    """What happened in each round: the arm (a position in `ids`), its reward and the regret so far."""

    arms: np.ndarray
    rewards: np.ndarray
    regret: np.ndarray
    ids: list[Id]
    offers: Offers

    @property
    def items(self) -> list[Id]:
        """The id played in each round."""
        return [self.ids[arm] for arm in self.arms.tolist()]

    def __repr__(self) -> str:
        return f"<Run of {len(self.arms):,} rounds, regret {self.regret[-1]:,.6g}>"


def simulate(
    policy: Any,
    means: Any,
    horizon: int = 5000,
    n_candidates: int | None = None,
    noise: float | ArrayLike = 1.0,
    seed: int = 0,
    *,
    candidates: Any = None,
    batch: int = 1,
    clicks: bool = False,
    drift: Mapping[int, Any] | None = None,
    factors: ArrayLike | None = None,
) -> Run:
    """Train `policy` against known mean rewards, and return the `Run`.

    Regret is the gap to the best mean on offer. Candidates and noise depend on `seed` alone, so policies
    can be compared in pairs. An argument that does not fit raises `ValueError`.

    policy: one of ours, or any object with `select(candidates)` and `update(item, reward)`.
    means: in the order of `policy.ids`, or a Series or dict by id.
    horizon: the number of rounds.
    n_candidates: how many distinct arms each round offers, drawn uniformly. None offers all.
    noise: the standard deviation of Gaussian noise, or each round's own noise.
    candidates: a row of positions for each round, in place of drawn candidates.
    batch: rewards reach the policy only after each `batch` rounds, and after the last.
    clicks: a reward is 1 with the chance given by its mean, and otherwise 0. `noise` is not used.
    drift: {round: means}, the means from that round on. The first round is 0.
    factors: multiplies each round's mean in its reward, as for sales of random size.
    """
    ids = _ids(policy, means)
    horizon, seed = checks.whole("horizon", horizon, 1, MAX_HORIZON), checks.whole("seed", seed, 0)
    batch, clicks = checks.whole("batch", batch, 1), bool(clicks)
    changes = {
        checks.whole("A round in drift", start, 0, horizon - 1): _aligned(later, ids, clicks)
        for start, later in (drift or {}).items()
    }
    theta = _aligned(means, ids, clicks)
    offers = _offers(len(ids), horizon, n_candidates, seed, candidates)
    rewards, deviation = _draws(noise, clicks, horizon, seed)
    factors = None if factors is None else _each_round("factors", factors, horizon)

    arms, gaps = np.empty(horizon, np.int64), np.empty(horizon)
    player = policy if _is_compiled(policy) else _PythonPlayer(policy, ids)
    for rounds, offered in _stretches(offers, batch, changes):
        start, stop = rounds.start, rounds.stop
        theta = changes.get(start, theta)
        scaling = np.ones(stop - start) if factors is None else factors[rounds]
        outcomes = arms[rounds], rewards[rounds], gaps[rounds]
        player._play(offered, theta, deviation, *outcomes, scaling, clicks, batch == 1)
        if batch > 1 and (stop % batch == 0 or stop == horizon):
            waiting = slice((stop - 1) // batch * batch, stop)
            player._learn_many(arms[waiting], rewards[waiting])
    return Run(arms, rewards, np.cumsum(gaps, out=gaps), ids, offers)


def _stretches(offers: Offers, batch: int, changes: Collection[int]) -> Iterator[tuple[slice, np.ndarray]]:
    """Cut the chunks of candidates wherever a batch ends or the means change."""
    for rounds, offered in offers.chunks():
        first, last = rounds.start, rounds.stop
        ends = range(first - first % batch, last, batch) if batch > 1 else ()
        cuts = sorted({first, last, *(cut for cut in (*ends, *changes) if first < cut < last)})
        for start, stop in pairwise(cuts):
            yield slice(start, stop), offered[start - first : stop - first] if len(offered) > 1 else offered


def _draws(noise: Any, clicks: bool, horizon: int, seed: int) -> tuple[np.ndarray, float]:
    """Return each round's random part, and the standard deviation for side observations."""
    rng = generator(random_state(seed, "noise"))
    if clicks:
        return rng.random(horizon), 0.5
    if np.ndim(noise):
        given = _each_round("noise", noise, horizon).copy()
        return given, float(given.std())
    deviation = checks.non_negative("noise", noise)
    return rng.normal(0, deviation, horizon), deviation


def _each_round(name: str, values: Any, horizon: int) -> np.ndarray:
    checked = checks.finite(name, values, 1)
    if len(checked) != horizon:
        raise ValueError(f"{name} has {len(checked):,} values; give one for each of the {horizon:,} rounds.")
    return checked


def _ids(policy: Any, means: Any) -> list[Id]:
    if hasattr(policy, "ids"):
        return list(policy.ids)
    return list(means.keys() if hasattr(means, "keys") else range(len(means)))


def _aligned(means: Any, ids: list[Id], clicks: bool) -> np.ndarray:
    if hasattr(means, "keys"):
        by_id = dict(means.items())
        if len(by_id) < len(means):
            raise ValueError("means lists some id more than once; give one mean per id.")
        if missing := [item for item in ids if item not in by_id]:
            raise ValueError(
                f"means has no value for {len(missing):,} of the policy's ids, such as {missing[0]!r}."
            )
        means = [by_id[item] for item in ids]
    theta = checks.finite("means", means, 1)
    if len(theta) != len(ids):
        raise ValueError(f"means has {len(theta):,} values but the policy has {len(ids):,} arms.")
    if clicks and not 0 <= theta.min() <= theta.max() <= 1:
        raise ValueError(
            f"With clicks, means are chances from 0 to 1; got {theta.min():g} to {theta.max():g}."
        )
    return theta


def _offers(n: int, horizon: int, n_candidates: int | None, seed: int, candidates: Any) -> Offers:
    if candidates is None:
        return Offers(
            n, horizon, checks.whole("n_candidates", n if n_candidates is None else n_candidates, 1, n), seed
        )
    given = np.asarray(candidates)
    if n_candidates is not None:
        raise ValueError("Pass either n_candidates or candidates, not both.")
    if given.dtype.kind not in "iu" or given.ndim != 2 or len(given) != horizon or not given.size:
        raise ValueError(
            f"candidates must be whole numbers in {horizon:,} rows, one a round; got {given.shape}."
        )
    given = np.ascontiguousarray(given, np.int64)
    if given.view(np.uint64).max() >= n:  # as unsigned, a negative position is a huge one
        raise ValueError(f"candidates must be positions from 0 to {n - 1}.")
    return Offers(n, horizon, given.shape[1], seed, given)


def _is_compiled(policy: Any) -> bool:
    """Tell whether the run loop may bypass `select` and `update`, which a user may have overridden."""
    return isinstance(policy, Policy) and all(
        getattr(getattr(policy, name), "__func__", None) is getattr(Policy, name)
        for name in ("select", "update")
    )


@dataclass(frozen=True)
class _PythonPlayer:
    """Plays any object through its public calls, as the engine's loop would."""

    policy: Any
    ids: list[Id]

    def _play(
        self,
        offers: np.ndarray,
        means: np.ndarray,
        noise: float,
        arms: np.ndarray,
        rewards: np.ndarray,
        gaps: np.ndarray,
        factors: np.ndarray,
        clicks: bool,
        learning: bool,
    ) -> None:
        for t, row in enumerate(np.broadcast_to(offers, (len(arms), offers.shape[1]))):
            offered = {self.ids[arm]: arm for arm in row.tolist()}
            item = self.policy.select(list(offered))
            if item not in offered:
                raise ValueError(f"The policy selected {item!r}, which was not among the candidates.")
            arms[t] = offered[item]
            rewards[t] = paid(factors[t] * means[arms[t]], rewards[t], clicks)
            gaps[t] = means[row].max() - means[arms[t]]
            if learning:
                self.policy.update(item, float(rewards[t]))

    def _learn_many(self, arms: np.ndarray, rewards: np.ndarray) -> None:
        items = [self.ids[arm] for arm in arms.tolist()]
        if hasattr(self.policy, "update_many"):
            self.policy.update_many(items, rewards.tolist())
        else:
            for item, reward in zip(items, rewards.tolist(), strict=True):
                self.policy.update(item, reward)


@partial(jit, _nrt=False)
def _deal(deck: np.ndarray, rng: np.ndarray, lots: np.ndarray, offers: np.ndarray) -> None:
    """Fill each row by a partial Fisher-Yates shuffle, which is uniform whatever the deck's order."""
    fill_uniform(rng, lots)
    for t, row in enumerate(offers):
        for i in range(len(row)):
            j = np.uintp(i + int(lots[np.uintp(t * len(row) + i)] * (len(deck) - i)))
            arm, deck[j] = deck[j], deck[i]
            row[i] = deck[i] = arm
