"""Every reward so far, with its item and context, and whose it was."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

import numpy as np
import pandas as pd

from graphdr._utils.progress import tracked
from graphdr.graph import Id, distinct_ids
from graphdr.policies.personal.books import Books, follow
from graphdr.policies.personal.contexts import is_missing
from graphdr.policies.personal.tastes import NOBODY, Rows, empty_chains

EMPTY_CHAIN = empty_chains(1)[0]
PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")
ROWS_AT_ONCE = 1 << 20


def with_room(array: np.ndarray, rows: int) -> np.ndarray:
    """Return the array if it has that many rows, or else a longer copy that leaves room to grow."""
    if rows <= len(array):
        return array
    longer = np.zeros((max(rows, 3 * len(array) // 2 + 16), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def user_id(user: Any) -> Id | None:
    """Return a user's id as an int or a str, or None if it is missing.

    A log read from a file holds 7 where a request holds "7", so those are one user.
    """
    if type(user) is int or user is None:
        return user
    if isinstance(user, str):
        return int(user) if PLAIN_INTEGER.fullmatch(user) else str(user)
    try:
        return None if is_missing(user) else distinct_ids([user])[0]
    except ValueError:
        raise ValueError(f"{user!r} cannot be a user's id; pass an integer, a string, or None.") from None


def user_ids(users: Any, count: int) -> tuple[np.ndarray, list[Id | None]]:
    """Return the distinct ids of a batch's users, after the place of each row's among them."""
    if users is None:
        return np.zeros(count, np.int8), [None]
    if isinstance(users, str | bytes | Mapping | set | frozenset) or not isinstance(users, Iterable):
        raise ValueError(f"users must be a list with an id or None for each row, not {type(users).__name__}.")
    column: Any = users if hasattr(users, "dtype") else pd.Series(list(users), dtype=object)
    if column.shape != (count,):
        raise ValueError(f"Got {count} rows but users has shape {column.shape}; give one user for each row.")
    try:
        places, distinct = pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # a list or a dict among them, which `user_id` will name
        places, distinct = np.arange(count), column
    return places.astype(np.int32), [user_id(user) for user in distinct.tolist()]


class History:
    """The rows, which compiled code chains by user, and the users' numbers. Arrays have room to spare."""

    def __init__(self, items: int, users: Iterable[Id], wait: int) -> None:
        self.size, self.n_chains = 0, 1
        self.number_of: dict[Id, int] = {}
        arms, following = np.zeros((2, 0), np.int32)
        self.rows = Rows(arms, np.zeros(0, np.float32), following, empty_chains(1))
        self.books = Books(np.zeros(0), np.zeros((0, 0)), np.array([wait]), np.zeros(items))
        self.enrol(distinct_ids([cast(Id, user_id(user)) for user in users]))

    def known(self, user: Any) -> int:
        """Return the number of a user, with NOBODY for a stranger."""
        return self.number_of.get(user, NOBODY)

    def enrol(self, users: list[Any]) -> np.ndarray:
        """Return the numbers of users, giving one to each who is new."""
        first, number_of = self.n_chains, self.number_of
        for user in users:
            if user is not None and user not in number_of:
                number_of[user] = self.n_chains
                self.n_chains += 1
        if self.n_chains > first:
            self.rows = self.rows._replace(chains=with_room(self.rows.chains, self.n_chains))
            self.rows.chains[first : self.n_chains] = EMPTY_CHAIN
        return np.array([number_of.get(user, NOBODY) for user in users], np.int32)

    def reserve(self, count: int) -> int:
        """Make room for more rows, which the caller writes, and return the first one's position."""
        start, self.size = self.size, self.size + count
        if self.size > len(self.books.rewards):
            rows, books = self.rows, self.books
            self.rows = Rows._make([*(with_room(array, self.size) for array in rows[:-1]), rows.chains])
            self.books = books._replace(
                rewards=with_room(books.rewards, self.size), contexts=with_room(books.contexts, self.size)
            )
        return start

    def add_names(self, waits: list[int]) -> None:
        """Add columns to the contexts, each with the number of rows after which it asks for a refit."""
        contexts = np.pad(self.books.contexts, ((0, 0), (0, len(waits))), constant_values=np.nan)
        self.books = self.books._replace(contexts=contexts, waiting=np.append(self.books.waiting, waits))

    def add_items(self, count: int) -> None:
        self.books = self.books._replace(subtracted=np.pad(self.books.subtracted, (0, count)))

    def would_be_due(self, users: np.ndarray, contexts: np.ndarray) -> bool:
        """Return whether these rows would make a refit due."""
        counts = np.append(np.count_nonzero(users != NOBODY), np.count_nonzero(~np.isnan(contexts), axis=0))
        return bool((counts >= self.books.waiting).any())

    def counts(self) -> np.ndarray:
        """Return how many rows each number has."""
        return self.rows.chains["length"][: self.n_chains]

    def order(self, users: slice = slice(None)) -> np.ndarray:
        """Return the positions of the users' rows: one user after another, each from first to last."""
        chains = self.rows.chains[: self.n_chains][users]
        order = np.empty(chains["length"].sum(), np.int32)
        follow(self.rows.following, chains, order)
        return order

    def owners(self, places: np.ndarray) -> np.ndarray:
        """Return whose rows stand at these places of `order()`."""
        return np.searchsorted(self.counts().cumsum(), places, "right")

    def stretches(self, order: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield `order()` and its owners a stretch at a time, to keep memory low."""
        for start in tracked(range(0, len(order), ROWS_AT_ONCE), "Going through the log"):
            rows = order[start : start + ROWS_AT_ONCE]
            yield rows, self.owners(np.arange(start, start + len(rows)))

    def erase(self, user: Id) -> None:
        """Blank a user's rows, and drop their id. The number stays unused."""
        number = self.number_of.pop(user)
        rows = self.order(slice(number, number + 1))
        for array in (*self.rows[:-1], self.books.rewards, self.books.contexts):
            array[rows] = 0
        self.rows.chains[number] = EMPTY_CHAIN
