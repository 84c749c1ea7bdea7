"""`simulate` beside other implementations of the same rule, in thousands of rounds a second."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import graphdr as gd
from benchmarks import loops
from benchmarks.instances import geometric
from benchmarks.measuring import all_cores, fastest, isolated

# (k, candidates, rounds); None offers all 2,000 arms.
CASES = [(16, 20, 20_000), (32, 100, 5000), (64, 50, 5000), (16, None, 500)]
SEEDS = 20


def rows() -> Iterator[dict[str, Any]]:
    for cores in sorted({1, all_cores()}):
        yield from isolated("benchmarks.simulation:all_cases", cores=cores)


def all_cases() -> list[dict[str, Any]]:
    return [{"cores": all_cores()} | measure(*case) for case in CASES]


def measure(k: int, offered: int | None, horizon: int) -> dict[str, Any]:
    _, basis, means = geometric(2000, k)
    features, ridge = basis.vectors, k / len(means)

    def drawing(seed: int) -> gd.Run:
        return gd.simulate(gd.LinUCB(features, ridge=ridge), means, horizon, offered, seed=seed)

    seconds, runs = fastest(partial(loops.over_seeds, drawing, SEEDS), 5)
    offers = np.array([list(run.offers) for run in runs])
    noise = np.array([run.rewards - means[run.arms] for run in runs])

    def rate(loop: Any, seeds: int = SEEDS) -> float:
        seconds, arms = fastest(partial(loop, features, ridge, means, offers[:seeds], noise[:seeds]))
        np.testing.assert_array_equal(arms, [run.arms for run in runs[:seeds]])
        return seeds * horizon / seconds / 1000

    peers = {"NumPy": rate(loops.with_numpy, 2), "JAX": rate(loops.with_jax), "Numba": rate(loops.with_numba)}
    ours, with_drawing = rate(loops.ours), SEEDS * horizon / seconds / 1000
    return {
        "k": k,
        "candidates": offered or "all",
        **peers,
        "ours": ours,
        "ours / best peer": ours / max(peers.values()),
        "ours, with the candidates drawn": with_drawing,
    }
