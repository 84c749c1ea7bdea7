"""An undirected weighted graph whose nodes keep the user's ids."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphdr._utils import checks

Id = int | str


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Nodes `ids` and their symmetric `adjacency` matrix. Build one with a `from_*` method.

    A pair listed twice, or in both directions, is one edge with the largest weight. A weight of zero
    is no edge, and a node without edges gets a self-loop.

    >>> graph = Graph.from_edges([("a", 7, 2.0), (7, "a", 3.0)], nodes=["a", 7, "lone"])
    >>> graph.ids, graph.n_edges, graph.degrees.tolist()
    (['a', 7, 'lone'], 1, [3.0, 3.0, 1.0])
    """

    ids: list[Id]
    adjacency: sparse.csr_array

    @classmethod
    def from_edges(
        cls, edges: Any, nodes: Iterable[Id] | None = None, *, columns: Mapping[str, str | int] | None = None
    ) -> "Graph":
        """Build a graph from pairs, (source, target, weight) triples, or a table with such rows.

        `nodes` lists every node, those without edges too, and fixes their order. Without it, ids
        that are all integers ascend, and others come in order of first appearance. A DataFrame's columns
        get their roles as a file's do in `read_graph`, from their names or from `columns`.
        Raises ValueError for a bad id or weight, and for columns whose roles are unclear.
        """
        sources, targets, weights = _columns(edges, columns)
        ids, ends = _numbered(sources, targets)
        if nodes is not None:
            listed, ids = ids, distinct_ids(nodes)
            position = {node: i for i, node in enumerate(ids)}
            try:
                ends = np.array([position[node] for node in listed], np.int32)[ends]
            except KeyError as error:
                raise ValueError(
                    f"An edge ends at {error.args[0]!r}, which is not in nodes; add it."
                ) from None
        return cls(ids, _undirected(ids, _strongest_edges(ids, ends[:, 0], ends[:, 1], weights)))

    @classmethod
    def from_adjacency(cls, matrix: Any, ids: Iterable[Id] | None = None) -> "Graph":
        """Build a graph from a square matrix of weights, sparse or dense; `ids` default to 0..n-1.

        A DataFrame's rows and columns are paired by their labels, which are also the default ids.
        Raises ValueError for a bad id or weight, and for a matrix that is not square.
        """
        if hasattr(matrix, "columns") and matrix.shape[0] == matrix.shape[1]:
            matrix, ids = _by_label(matrix, ids)
        if not sparse.issparse(matrix):
            matrix = _real(matrix)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"An adjacency matrix is square, not {matrix.shape}; for edges use from_edges.")
        n = matrix.shape[0]
        names = distinct_ids(range(n) if ids is None else ids)
        if len(names) != n:
            raise ValueError(f"Got {len(names)} ids for a matrix of {n} nodes; give one id for each row.")
        entries = sparse.coo_array(matrix)
        return cls(names, _undirected(names, _strongest_edges(names, entries.row, entries.col, entries.data)))

    @classmethod
    def from_networkx(cls, graph: Any, weight: str = "weight") -> "Graph":
        """Convert any NetworkX graph; an edge without the attribute `weight` weighs 1.

        The errors are those of `from_edges`.
        """
        return cls.from_edges(graph.edges(data=weight, default=1.0), nodes=graph.nodes)

    @classmethod
    def from_interactions(cls, log: Any, neighbours: int = 10, *, seed: int = 0) -> "Graph":
        """Link each item of a log to the `neighbours` items whose users are most like its own.

        `log` is a DataFrame of `user`, `item` and optionally `reward`; a row with a reward of 0 or less
        links nothing. Every item is a node, in ascending order. An edge weighs the cosine of its ends'
        sets of users, and `seed` breaks ties. A missing column or id, or a bad reward, is a ValueError.

        The rewards that built a graph cannot test it: `graphdr.assess.assess_log` splits the users.
        """
        from graphdr.interactions import read_visits  # pandas and Numba are slow to import
        from graphdr.overlaps import nearest_items

        rng = np.random.default_rng(checks.whole("seed", seed, 0))
        visits, ids = read_visits(log)
        return cls.from_adjacency(nearest_items(visits, neighbours, rng), ids)

    def __repr__(self) -> str:
        return f"Graph({self.n:,} nodes, {self.n_edges:,} edges)"

    @property
    def n(self) -> int:
        """The number of nodes."""
        return len(self.ids)

    @cached_property
    def n_edges(self) -> int:
        """The number of linked pairs of nodes; self-loops do not count."""
        return int(self.adjacency.nnz - np.count_nonzero(self.adjacency.diagonal())) // 2

    @cached_property
    def degrees(self) -> np.ndarray:
        """The total weight at each node."""
        return self.adjacency.sum(axis=1)

    def normalised_adjacency(self) -> sparse.csr_array:
        """Return D^(-1/2) A D^(-1/2), where D holds the degrees."""
        matrix, roots = self.adjacency.copy(), np.sqrt(self.degrees)
        products = roots.take(matrix.indices)
        products *= np.repeat(roots, np.diff(matrix.indptr))
        matrix.data /= products
        return matrix

    def laplacian(self) -> sparse.csr_array:
        """Return the normalised Laplacian I - D^(-1/2) A D^(-1/2)."""
        return sparse.eye_array(self.n, format="csr") - self.normalised_adjacency()

    def subgraph(self, positions: ArrayLike) -> "Graph":
        """Return the graph among the nodes at `positions` (or under a mask), in that order.

        Raises `IndexError` for a position outside the graph, and `ValueError` for a repeated one.
        """
        kept = np.arange(self.n)[np.asarray(positions)]
        return Graph.from_adjacency(self.adjacency[kept][:, kept], [self.ids[i] for i in kept])

    def components(self) -> np.ndarray:
        """Number each node's component: 0 is the largest, and equal sizes go by their first node."""
        return self._components.copy()

    @cached_property
    def _components(self) -> np.ndarray:
        # On a symmetric matrix the strong components are the components, and SciPy needs no transpose.
        _, labels = connected_components(self.adjacency, connection="strong")
        _, first_nodes, sizes = np.unique(labels, return_index=True, return_counts=True)
        return np.argsort(np.lexsort((first_nodes, -sizes)))[labels]

    def largest_component(self) -> np.ndarray:
        """Return the positions of the nodes in the largest component, ascending."""
        return np.flatnonzero(self.components() == 0)


def require_graph(graph: Any) -> None:
    if not isinstance(graph, Graph):
        raise TypeError(
            f"Expected a Graph of graphdr, got {type(graph)}; build one with Graph.from_edges, "
            "Graph.from_adjacency, Graph.from_networkx or read_graph."
        )


def positions_of(ids: Iterable[Any], among: Sequence[Id]) -> np.ndarray:
    """Return the position of each of `ids` in `among`, or -1. The same id wins, then the same text.

    One text id makes text of all the ids in a file, so 7 in one file may be "7" in the next.

    >>> positions_of([7, "8", "007"], among=["7", 8]).tolist()
    [0, 1, -1]
    """
    position = {str(node): i for i, node in enumerate(among)} | {node: i for i, node in enumerate(among)}
    return np.array([position.get(item, position.get(str(item), -1)) for item in ids], np.intp)


def _by_label(frame: Any, ids: Iterable[Id] | None) -> tuple[Any, list[Id]]:
    """Return a square DataFrame with its rows and columns in the order of the ids, and the ids."""
    down, across, numbers = frame.index.tolist(), frame.columns.tolist(), list(range(len(frame)))
    order = positions_of(down, across)
    if sorted(order) == numbers:
        frame = frame.iloc[:, order]
    elif numbers not in (down, across):  # pandas' default numbers are no labels
        raise ValueError(
            f"The matrix has rows like {down[:3]} and columns like {across[:3]}; give both the same labels, "
            "or pass matrix.to_numpy() to pair them by position."
        )
    elif down == numbers:
        down = across
    names = distinct_ids(down if ids is None else ids)
    order = positions_of(names, down)
    return (frame.iloc[order, order] if sorted(order) == numbers else frame), names


def _columns(edges: Any, given: Mapping[str, str | int] | None) -> tuple[Any, Any, Any]:
    """Split any accepted form of edge list into sources, targets and weights."""
    if hasattr(edges, "iloc") and edges.ndim == 2:
        from graphdr.roles import EDGES, Table, edge_roles  # needs pandas, which is slow to import

        roles = edge_roles(Table.of(edges), given)
        columns = [edges.iloc[:, roles[role]] for role in EDGES if role in roles]
    elif given:
        raise ValueError("columns= names the columns of a DataFrame; other edges are read by position.")
    elif isinstance(edges, np.ndarray) and edges.ndim == 2:
        columns = list(np.asarray(edges).T)
    else:
        rows = list(edges)
        for number, row in enumerate(rows):
            if not isinstance(row, tuple | list | np.ndarray) or len(row) not in (2, 3):
                raise ValueError(
                    f"Edge {number} is {row!r}; give (source, target) or (source, target, weight)."
                )
        columns = [[row[0] for row in rows], [row[1] for row in rows]]
        columns.append([row[2] if len(row) == 3 else 1.0 for row in rows])
    if len(columns) not in (2, 3):
        raise ValueError(f"The edges have {len(columns)} columns; give source, target and perhaps weight.")
    return columns[0], columns[1], columns[2] if len(columns) == 3 else np.ones(len(columns[0]))


def _numbered(sources: Any, targets: Any) -> tuple[list[Id], np.ndarray]:
    """Return the ids in their default order, and each edge's two positions among them."""
    if all(hasattr(end, "dtype") and np.asarray(end[:0]).dtype.kind == "i" for end in (sources, targets)):
        values = np.column_stack([sources, targets])
        if values.dtype.kind == "i" and values.size and 0 <= values.min() <= values.max() < 4 * values.size:
            is_used = np.zeros(int(values.max()) + 1, bool)  # a table of all numbers spares the sorting
            is_used[values] = True
            return [*np.flatnonzero(is_used).tolist()], (is_used.cumsum(dtype=np.int32) - 1)[values]
    seen: dict[Id, int] = {}
    ends = np.empty((len(sources), 2), np.int32)
    for side, column in enumerate((sources, targets)):
        codes, distinct = _factorise(column)
        ends[:, side] = np.array([seen.setdefault(node, len(seen)) for node in _plain_ids(distinct)], int)[
            codes
        ]
    ids = list(seen)
    # Ascending, so that the nodes 0..n-1 line up with the user's own arrays.
    if all(type(node) is int for node in ids):
        order = np.array(sorted(range(len(ids)), key=ids.__getitem__), int)
    else:
        first_place = np.full(len(ids), ends.size)
        np.minimum.at(first_place, ends.ravel(), np.arange(ends.size))
        order = np.argsort(first_place)
    return [ids[i] for i in order.tolist()], np.argsort(order).astype(np.int32)[ends]


def _factorise(column: Any) -> tuple[np.ndarray, Any]:
    """Return values of a column, distinct where that is quick, after the place of each entry among them."""
    if hasattr(column, "factorize"):
        return column.factorize(use_na_sentinel=False)
    if isinstance(column, np.ndarray) and column.dtype != object:
        return np.unique(column, return_inverse=True)[::-1]
    return np.arange(len(column)), column


def _plain_ids(values: Any) -> list[Id]:
    values = values.tolist() if hasattr(values, "tolist") else values
    return [value if type(value) in (int, str) else _plain_id(value) for value in values]


def _plain_id(value: Any) -> Id:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return int(value)
    # An array of weighted edges holds its ids as floats, which are exact only up to a point.
    if isinstance(value, float | np.floating) and abs(float(value)) < 2**53 and value.is_integer():
        return int(value)
    raise ValueError(f"{value!r} cannot be a node id; use integers or strings, with none missing.")


def distinct_ids(values: Iterable[Id]) -> list[Id]:
    ids = _plain_ids(values)
    if len(set(ids)) < len(ids):
        repeated, count = Counter(ids).most_common(1)[0]
        raise ValueError(f"The id {repeated!r} is listed {count} times; list each node once.")
    return ids


def _real(weights: Any) -> np.ndarray:
    values = np.asarray(weights)
    if values.dtype.kind not in "biuf":
        for value in np.asarray(weights, dtype=object).flat:
            if not isinstance(value, Real | np.bool_):
                raise ValueError(f"The weight {value!r} is not a real number; correct it or drop the edge.")
    return values.astype(np.float64, copy=False)


def _strongest_edges(ids: list[Id], rows: np.ndarray, columns: np.ndarray, weights: Any) -> sparse.csr_array:
    """Return the upper triangle of the adjacency matrix, with the largest weight given for each pair."""
    n, weights = len(ids), _real(weights)
    if n == 0:
        raise ValueError("The graph has no nodes; give at least one edge or node.")
    bad = np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))
    if bad.size:
        source, target, weight = ids[rows[bad[0]]], ids[columns[bad[0]]], weights[bad[0]]
        raise ValueError(
            f"The edge from {source!r} to {target!r} has weight {weight}; weights must be finite and "
            "not negative. Correct it or drop the edge."
        )
    pairs = np.minimum(rows, columns).astype(np.int64) * n + np.maximum(rows, columns)
    if weights.size and weights.min() < weights.max():
        order = np.argsort(pairs)
        pairs, weights = pairs[order], weights[order]
    else:
        pairs.sort()  # several times faster
    starts = np.flatnonzero(np.diff(pairs, prepend=-1))
    ends = tuple(end.astype(np.int32) for end in np.divmod(pairs[starts], n))
    return sparse.csr_array((np.maximum.reduceat(weights, starts), ends), shape=(n, n))


def _undirected(ids: list[Id], upper: sparse.csr_array) -> sparse.csr_array:
    """Mirror an upper triangle, and give each isolated node a self-loop."""
    adjacency = upper.maximum(upper.T)
    with np.errstate(over="ignore"):
        degrees = adjacency.sum(axis=1)
    if np.isinf(degrees).any():
        raise ValueError(
            f"The weights at node {ids[degrees.argmax()]!r} add up to infinity; scale them down."
        )
    if not degrees.all():
        adjacency = adjacency + sparse.diags_array((degrees == 0).astype(np.float64), format="csr")
    return adjacency
