"""The adaptive policy's calls on a large catalogue, each beside the least that NumPy needs for such work."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import graphdr as gd
from benchmarks.instances import community_edges
from benchmarks.measuring import fastest

CALLS, ROWS_PER_ITEM = 300, 10


def rows() -> Iterator[dict[str, Any]]:
    for n in (20_000, 200_000):
        yield from _calls(n)


def _calls(n: int) -> Iterator[dict[str, Any]]:
    rng, graph = np.random.default_rng(0), gd.Graph.from_edges(community_edges(n, 10 * n), range(n))
    basis = gd.eigenbasis(graph, 64 + graph.components().max() + 1)
    means = rng.normal(basis.vectors[:, 1:17].sum(axis=1) * np.sqrt(n / 16))
    items = rng.integers(n, size=ROWS_PER_ITEM * n)
    rewards, matrix = rng.normal(means[items]), np.ascontiguousarray(basis.vectors[:, :64])
    one_pass = fastest(lambda: matrix @ matrix[0], 10)[0]

    def row(call: str, seconds: float, peer: str = "", theirs: float = np.nan) -> dict[str, Any]:
        return {
            "call": call,
            "items": n,
            "ms": 1000 * seconds,
            "compared with": peer,
            "ratio of times": seconds / theirs,
        }

    def tally() -> None:
        counts, _, _ = (np.bincount(items, weights, n) for weights in (None, rewards, rewards**2))
        (matrix.T * counts) @ matrix

    def serve(call: Callable[[], Any]) -> float:
        """Return the mean seconds of a call, with a reward for its first item after each."""
        seconds = []
        for _ in range(CALLS + 1):
            start = time.perf_counter()
            item = np.ravel(call())[0]
            seconds.append(time.perf_counter() - start)
            policy.update(int(item), rng.normal(means[int(item)]))
        return float(np.mean(seconds[1:]))  # the first compiles

    policy = gd.AdaptiveGraphDR.from_basis(basis, graph)
    first = [gd.AdaptiveGraphDR.from_basis(basis, graph), policy]
    seconds = fastest(lambda: first.pop().update_many(items, rewards), 2)[0]
    yield row(f"update_many, {len(items):,} rows", seconds, "tallies and a Gram matrix", fastest(tally)[0])
    for name, call in (("select", policy.select), ("rank, n = 10", policy.rank), ("decide", policy.decide)):
        yield row(f"{name}, all items", serve(call), "one matrix-vector product", one_pass)
    offer = rng.choice(n, 50, replace=False).tolist()
    selecting = serve(lambda: policy.select(offer))
    yield row("decide, 50 candidates", serve(lambda: policy.decide(offer)), "select", selecting)
    policy.predict([0])
    yield row("predict, all items", fastest(policy.predict, 1)[0])
    edges = np.column_stack([np.repeat(np.arange(n, n + 100), 10), rng.integers(n, size=1000)])
    yield row(
        "add_items, 100 with 10 edges each", fastest(lambda: policy.add_items(range(n, n + 100), edges), 1)[0]
    )
