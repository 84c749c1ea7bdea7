"""Which column of a table plays which role: the one logic for files and DataFrames.

A column gets a role from the user, from its name, or because no other reading is possible.
"""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

log = logging.getLogger("graphdr.files")

Columns = Mapping[str, str | int]
Vocabulary = Mapping[str, Sequence[str]]
"""For each role, patterns of its usual column names, the most telling first."""

THINGS = "product|movie|article|news|paper|artist|track|song|video|book|ad|content|business|game|post"
ITEM = ["(item|node|arm)(id)?", f"({THINGS})(id)?|sku|asin|isbn"]
USER = ["user(id)?", "(customer|visitor|reviewer|member)(id)?|uid", "session(id)?"]
TIME = ["(event|unix|review)*(timestamp|datetime)(ms|utc)?", "(event|unix|review)*time|ts|createdat|date"]
EVENT = "(is|has)?(click(ed)?|converted|purchased)"
# What such a column holds is neither an id, nor a weight, nor a reward.
ASIDE = "|".join(TIME) + (
    "|year|month|week|(week)?day|hour|(created|updated|start|end)(at|on|date|time)|since|age"
    "|dist(ance)?(km|m)?|length|km|miles|cost|price|position|rank"
    "|(edge|rel|relation|relationship)?(type|kind)|relation|interaction|notes?|comments?|description"
)
_NODE = "(node|item|vertex|product|user)?(id)?"
_NUMBERED = "(node|item|vertex|product|user|id)(id)?"
EDGES = {
    "source": [f"(source|src|from|head|left|citing|start(?=.)){_NODE}|{_NUMBERED}(1|a|from)(id)?"],
    "target": [
        f"(target|tgt|dst|dest|destination|to|tail|right|cited|end(?=.)){_NODE}|{_NUMBERED}(2|b|to)(id)?"
    ],
    "weight": ["(edge)?weights?", "w|similarity|sim|affinity|strength|score|value|count"],
}


def is_called(name: str, pattern: str) -> bool:
    """Compare names whatever their case, punctuation and spacing, and a type as in `rating:float`."""
    untyped = re.sub(r"(?<=.):(token|float|int|long|double|string)$", "", name.lower())
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]", "", untyped)))


@dataclass(frozen=True)
class Table:
    source: str
    """The file's path, or what else to call the table in a message."""
    names: list[str] | None
    cells: pd.DataFrame
    """The columns are numbered from 0. From a file, the index is the line or row in it."""
    separator: str | None = None
    decimal: str | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame, source: str = "The DataFrame") -> "Table":
        """Wrap a DataFrame. The labels 0, 1, 2 that pandas gives by default are no names."""
        numbers = list(range(frame.shape[1]))
        names = [re.sub(r"^(Unnamed: \d+|__index_level_0__)$", "", str(name)) for name in frame]
        return cls(source, None if list(frame) == numbers else names, frame.set_axis(numbers, axis=1))

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    def called(self, pattern: str, among: Iterable[int]) -> list[int]:
        return [column for column in among if self.names and is_called(self.names[column], pattern)]

    def unused(self, roles: Mapping[str, int], but: str = "(?!)") -> list[int]:
        """Return the columns with no role and not called `but`, less a nameless first one: an index."""
        taken = {*roles.values(), *self.called(but, range(self.width))}
        taken |= {0} if self.names and not self.names[0] else set()
        return [column for column in range(self.width) if column not in taken]

    def roles(self, vocabulary: Vocabulary, columns: Columns | None) -> dict[str, int]:
        """Return the column of each role that is given in `columns` or has a usual name."""
        found = {role: self._position(role, column, vocabulary) for role, column in (columns or {}).items()}
        if len(set(found.values())) < len(found):
            raise ValueError(f"{self.source}: columns={dict(columns or {})} gives one column two roles.")
        for role, patterns in vocabulary.items():
            for pattern in patterns if role not in found else ():
                if matches := self.called(pattern, self.unused(found)):
                    found[role] = self.only(role, matches)
                    break
        return found

    def only(self, role: str, matches: Sequence[int]) -> int:
        if len(matches) > 1:
            raise self.unclear(f"{' and '.join(map(self.label, matches))} could each be the {role}", role)
        return matches[0]

    def label(self, column: int) -> str:
        return (
            f"column {self.names[column]!r}" if self.names and self.names[column] else f"column {column + 1}"
        )

    def describe(self, row: int, column: int) -> str:
        """Return a cell's place and content, to start a message."""
        cell = str(self.cells[column].iloc[row])
        place = f"{'line' if self.separator else 'row'} {self.cells.index[row]}"
        return f"{self.source}, {place}, {self.label(column)}: {repr(cell[:60]) if cell else 'an empty cell'}"

    def refuse(self, rows: np.ndarray | pd.Series, column: int, problem: str) -> None:
        """Raise for the first of the marked rows, if there is one."""
        if (marked := np.flatnonzero(rows)).size:
            others = f" ({marked.size:,} rows are like this.)" if marked.size > 1 else ""
            raise ValueError(f"{self.describe(marked[0], column)} {problem}.{others}")

    def unclear(self, problem: str, *roles: str) -> ValueError:
        """Return the error that shows the columns, and asks which of them have `roles`."""
        top = self.names or self.cells.iloc[0].tolist()
        shown = ", ".join(f"{number} {str(cell)[:40]!r}" for number, cell in enumerate(top[:30], 1))
        example = {role: "N" if self.names else number for number, role in enumerate(roles, 1)}
        return ValueError(
            f"{self.source}: {problem}. The columns {'are' if self.names else 'start with'} {shown}"
            f"{', ...' * (len(top) > 30)}. Give each role its column's name or number, in the form --columns "
            f"{','.join(f'{role}={n}' for role, n in example.items())} (in Python, columns={example})."
        )

    def report(self, roles: Mapping[str, int]) -> None:
        names = {"mean": "mean reward", "total": "total reward"}
        uses = ", ".join(
            f"{self.label(column)} is the {names.get(role, role)}" for role, column in roles.items()
        )
        others = [self.label(column) for column in self.unused(roles)]
        rest = f"; it also has {', '.join(others[:5])}{', ...' * (len(others) > 5)}" if others else ""
        log.info("%s: %s%s.", self.source, uses, rest)

    def _position(self, role: str, column: str | int, vocabulary: Vocabulary) -> int:
        if role not in vocabulary:
            raise ValueError(
                f"{self.source}: there is no role {role!r}; choose from {', '.join(vocabulary)}."
            )
        if matches := [i for i, name in enumerate(self.names or ()) if name == column]:
            return self.only(role, matches)
        if str(column).isdecimal() and 1 <= int(column) <= self.width:
            return int(column) - 1
        names = f" or one of {self.names[:20]}" if self.names else ""
        raise ValueError(
            f"{self.source} has no column {column!r}; give a number from 1 to {self.width}{names}."
        )


def edge_roles(table: Table, columns: Columns | None) -> dict[str, int]:
    """Return the columns of the source, the target and, if there is one, the weight."""
    roles = table.roles(EDGES, columns)
    missing = [role for role in ("source", "target") if role not in roles]
    if not missing:
        return roles
    if table.width < 2:
        raise ValueError(
            f"{table.source} has one column; an edge needs two ids. If they are there, say what is between "
            "them (--separator, separator=)."
        )
    free = table.unused(roles, but=f"{ASIDE}|rewards?|ratings?|clicks")
    if not table.names and not roles and len(free) == 3:
        if len(table.cells) and _holds_no_weights(table.cells):
            problem = "without a header, column 3 may hold weights or times or ids"
            raise table.unclear(problem, "source", "target", "weight")
        missing.append("weight")
    has_labels = table.called("", [0]) and np.isnan(_first_numbers(table.cells[0])).any()  # so not an index
    if len(free) != len(missing) or has_labels:
        raise table.unclear("it is not clear which columns hold an edge's two ids", "source", "target")
    users, items = table.called("|".join(USER), free), table.called("|".join(ITEM), free)
    if users and items and table.cells[users[0]].isin(table.cells[items[0]].unique()).any():
        problem = "a user and an item with the same id would be one node, which may not be meant"
        raise table.unclear(problem, "source", "target")
    return roles | dict(zip(missing, free, strict=True))


def looks_like_times(values: pd.Series) -> bool:
    """Tell whether all values could be years, dates such as 20240131, or Unix times since 1985."""
    numbers = _first_numbers(values)
    spans = ((1900, 2100), (19e6, 21e6), (5e8, 2e19))
    return any(((low <= numbers) & (numbers <= high)).all() for low, high in spans)


def _first_numbers(values: pd.Series) -> np.ndarray:
    return pd.to_numeric(values.iloc[:1000].astype(object), errors="coerce").to_numpy(float)


def _holds_no_weights(cells: pd.DataFrame) -> bool:
    """Tell whether three nameless columns fit another reading than source, target and weight."""
    first, second, third = (set(cells[column].iloc[:50_000].tolist()) for column in cells)
    are_times = [looks_like_times(cells[column]) for column in cells]
    are_numbers = [np.isfinite(_first_numbers(cells[column])).all() for column in cells]
    if are_times[2] or are_times[0] and not are_times[1]:
        return True
    if not first & second and (are_numbers == [True, False, True] or first & third and len(second) == 1):
        return len(cells) > 1 or not are_numbers[1]  # as source, relation and target would be
    # A third column that has much the same values as an end may be the other end.
    ends, *others = (len(a & b) / len(a | b) for a, b in ((first, second), (first, third), (second, third)))
    counts_rows = (np.diff(_first_numbers(cells[0])) == 1).all()
    return len(cells) >= 10 and max(others) > (0.4 if counts_rows else max(0.3, 2 * ends))
