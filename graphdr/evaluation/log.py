"""A log as arrays of codes, checked for what an estimate needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import chdtrc

from graphdr._utils.checks import LARGEST
from graphdr.files import rewards as rewards_file
from graphdr.files.logs import VOCABULARY, read_log
from graphdr.graph import Id, positions_of
from graphdr.roles import Table, is_called

IMPRESSIONS = rewards_file.VOCABULARY["impressions"][0]
MOST_POSITIONS = 10_000
FEWEST_CLUSTERS = 30  # fewer users than this are taken as all there are, not as a sample
NOT_UNIFORM = 1e-6  # the p-value below which a log is not believed to be uniformly random


class Offers(NamedTuple):
    """The distinct lists of candidates, end to end, and which of them each row had."""

    items: np.ndarray
    starts: np.ndarray  # list j is items[starts[j] : starts[j + 1]]
    lists: np.ndarray
    places: np.ndarray  # where in its list each row's item stands; -1 if it is not there

    @classmethod
    def single(cls, items: np.ndarray, places: np.ndarray) -> "Offers":
        return cls(items, np.array([0, len(items)]), np.zeros(len(places), np.int8), places)


@dataclass(frozen=True, eq=False)
class Log:
    """One row for each item shown. `items`, `positions` and `users` index the lists of ids beside them."""

    ids: list[Id]
    items: np.ndarray
    rewards: np.ndarray
    probabilities: np.ndarray
    position_ids: list[Any]  # ascending; [None] without the column
    positions: np.ndarray
    user_ids: pd.Index
    users: np.ndarray | None
    offers: Offers | None
    times: np.ndarray | None
    context: pd.DataFrame
    bounds: tuple[float, float]  # the least and the most that a reward is taken to be

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each item was shown."""
        return np.bincount(self.items, minlength=len(self.ids))

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """The users, if there are enough of them to show how much users differ."""
        if self.users is None or np.count_nonzero(np.bincount(self.users)) < FEWEST_CLUSTERS:
            return None
        return self.users

    def take(self, rows: np.ndarray | slice) -> "Log":
        """Return some of the rows, with the same ids and bounds."""
        names = ("items", "rewards", "probabilities", "positions", "users", "times")
        columns = {name: getattr(self, name)[rows] for name in names if getattr(self, name) is not None}
        offers = self.offers and self.offers._replace(
            lists=self.offers.lists[rows], places=self.offers.places[rows]
        )
        return replace(self, **columns, offers=offers, context=self.context.iloc[rows])

    def offering(self, items: np.ndarray) -> "Log":
        """Return the log with these items as every row's candidates."""
        places = np.full(len(self.ids), -1, np.int32)
        places[items] = np.arange(len(items))
        return replace(self, offers=Offers.single(items, places[self.items]))


def as_log(source: Any, uniform: bool = False, context: Sequence[str] | None = None, **options: Any) -> Log:
    """Read a path or a DataFrame, with `read_log`'s options. A `context` of None keeps all other columns."""
    frame = read_log(source, require=("reward",), **options)
    if "user" in frame and isinstance(source, pd.DataFrame):
        users = source.iloc[:, Table.of(source).roles(VOCABULARY, options.get("columns"))["user"]]
        if users.dtype.kind not in "if":
            frame["user"] = users.array  # a policy that knows the user "7" must not be asked about 7
    log = from_frame(frame, uniform, context)
    del frame
    pa.default_memory_pool().release_unused()  # or Arrow keeps the room that the ids' text took
    return log


def from_frame(frame: pd.DataFrame, uniform: bool, context: Sequence[str] | None) -> Log:
    """Do the same for what `read_log` returned."""
    _require_impressions(frame, uniform)
    items, shown = _codes(frame["item"])
    ids, offers = shown.tolist(), None
    if "candidates" in frame:
        ids, items, offers = _offers(frame["candidates"], ids, items)
    positions, position_ids = _positions(frame)
    users, user_ids = _codes(frame["user"]) if "user" in frame else (None, pd.Index([]))
    rewards = frame["reward"].to_numpy(np.float64)
    if uniform:
        probabilities = _uniform(ids, items, offers)
        _require_same(frame, probabilities)
    else:
        probabilities = frame["probability"].to_numpy(np.float64)
    if probabilities.min() < 1 / LARGEST:
        raise ValueError(f"A probability is {probabilities.min():g}; each must be from {1 / LARGEST:g} to 1.")
    return Log(
        ids=ids,
        items=items,
        rewards=rewards,
        probabilities=probabilities,
        position_ids=position_ids,
        positions=positions,
        user_ids=user_ids,
        users=users,
        offers=offers,
        times=_times(frame["time"]) if "time" in frame else None,
        context=_context(frame, context),
        bounds=_bounds(rewards),
    )


def _require_impressions(frame: pd.DataFrame, uniform: bool) -> None:
    if frame.empty:
        raise ValueError("The log has no rows.")
    if "probability" not in frame and not uniform:
        raise ValueError(
            "The log has no column of probabilities. Without them, the items that were shown to the most "
            "willing users look best, and any estimate is biased. Log the probability with which each item "
            "was chosen, as `decide` returns it, or name that column with --columns probability=COLUMN. If "
            "each item was drawn uniformly at random, say so with --uniform (in Python, uniform=True). "
            "Whether a graph would help can be told without them, by graphdr assess."
        )
    if any(is_called(name, IMPRESSIONS) and (frame[name] != 1).any() for name in frame):
        raise ValueError(
            "The log has a column of impressions, so its rows may be totals. Give one row for each item "
            "shown; if the rows are that already, rename the column."
        )


def _codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    codes, ids = pd.factorize(column)
    return codes.astype(np.int32), pd.Index(np.asarray(ids))


def _times(column: pd.Series) -> np.ndarray:
    return (column.dt.tz_localize(None) if column.dtype.kind == "M" else column).to_numpy()


def _positions(frame: pd.DataFrame) -> tuple[np.ndarray, list[Any]]:
    if "position" not in frame:
        return np.zeros(len(frame), np.int16), [None]
    codes, ids = _codes(frame["position"])
    if len(ids) > MOST_POSITIONS:
        raise ValueError(
            f"The log has {len(ids):,} different positions, and the limit is {MOST_POSITIONS:,}. A position "
            "is a slot on the page; if this column is something else, rename it."
        )
    order = ids.argsort()
    return order.argsort().astype(np.int16)[codes], ids[order].tolist()


def _offers(column: pd.Series, shown: list[Id], items: np.ndarray) -> tuple[list[Id], np.ndarray, Offers]:
    """Return the ids of all the candidates, each row's item among these, and the lists."""
    lists, distinct = pd.factorize(column.to_numpy())
    distinct = [dict.fromkeys(candidates) for candidates in distinct]
    sizes = np.fromiter(map(len, distinct), np.int64, len(distinct))
    offered, index = _codes(pd.Series(np.fromiter(chain.from_iterable(distinct), object, sizes.sum())))
    ids, starts = index.tolist(), np.append(0, sizes.cumsum())
    codes = positions_of(shown, ids)[items]
    pairs = pd.Index(np.repeat(np.arange(len(sizes)), sizes) * len(ids) + offered)
    found = pairs.get_indexer(np.where(codes < 0, -1, lists * len(ids) + codes))
    if (found < 0).any():
        row = int(found.argmin())
        raise ValueError(
            f"Row {row + 1} of the log shows the item {shown[items[row]]!r}, which is not among its "
            "candidates. List every item that could have been chosen, the chosen one too."
        )
    return ids, codes.astype(np.int32), Offers(offered, starts, lists, found - starts[lists])


def _uniform(ids: list[Id], items: np.ndarray, offers: Offers | None) -> np.ndarray:
    """Return the probabilities of a uniformly random log, unless the items' counts show that it is none."""
    if offers is None:
        probabilities, expected = np.full(len(items), 1 / len(ids)), np.full(len(ids), len(items) / len(ids))
    else:
        sizes = np.diff(offers.starts)
        probabilities = 1 / sizes[offers.lists]
        expected = np.bincount(offers.items, np.repeat(np.bincount(offers.lists) / sizes, sizes))
    counts = np.bincount(items, minlength=len(ids))
    # The variance of each term is 2 + 1/expected; scaling to 2 keeps the test valid for rare items.
    terms = (counts - expected) ** 2 / expected
    excess = ((terms - 1) / np.sqrt(1 + 0.5 / expected))[expected >= 0.5]
    if len(excess) > 1 and chdtrc(len(excess), max(len(excess) + excess.sum(), 0)) < NOT_UNIFORM:
        worst = int(terms.argmax())
        raise ValueError(
            f"The log was not uniformly random: the item {ids[worst]!r} was shown {counts[worst]:,} times, "
            f"where about {expected[worst]:,.0f} are expected. If the items on offer changed, add a column "
            "of candidates. Otherwise log the probability of each choice."
        )
    return probabilities


def _require_same(frame: pd.DataFrame, uniform: np.ndarray) -> None:
    if "probability" in frame and not np.allclose(frame["probability"], uniform, rtol=0.05, atol=0):
        raise ValueError(
            "The log's own probabilities are not those of a uniform choice; leave out --uniform "
            "(in Python, uniform=True) to use them."
        )


def _context(frame: pd.DataFrame, names: Sequence[str] | None) -> pd.DataFrame:
    others = [name for name in frame if name not in VOCABULARY]
    if names is None:
        return frame[others]
    names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    for name in names:
        if name not in others:
            raise ValueError(
                f"{name!r} cannot be context. The log's columns that have no other role are: "
                f"{', '.join(map(repr, others)) or 'none'}."
            )
    return frame[names]


def _bounds(rewards: np.ndarray) -> tuple[float, float]:
    """Rewards that never vary, as when nobody clicked, are taken to be able to be 0 or 1 too."""
    low, high = float(rewards.min()), float(rewards.max())
    return (low, high) if low < high else (min(low, 0.0), max(high, 1.0))
