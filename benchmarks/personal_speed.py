"""PersonalGraphDR's time for a round beside Vowpal Wabbit's, and its time and memory for a large log."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import graphdr as gd
from benchmarks.instances import geometric
from benchmarks.measuring import isolated, peak_mb
from benchmarks.personal_peers import VowpalWabbit
from graphdr.paper.personal.scenes import Scene

ROUNDS, VISITS, TASTES = 30_000, 20, 8


def rounds() -> list[dict[str, Any]]:
    return isolated("benchmarks.personal_speed:time_rounds", cores=1)


def logs() -> list[dict[str, Any]]:
    return [isolated("benchmarks.personal_speed:load", users, cores=1) for users in (100_000, 1_000_000)]


def _world(
    n: int, users: int, rng: np.random.Generator
) -> tuple[gd.Graph, np.ndarray, np.ndarray, np.ndarray]:
    """Return a graph, its items' shared means and factors, and the users' tastes."""
    graph, basis, means = geometric(n)
    factors = basis.vectors[:, -TASTES:] * np.sqrt(n / TASTES)
    return graph, means / means.std(), factors, rng.standard_normal((users, TASTES), np.float32)


def time_rounds() -> Iterator[dict[str, Any]]:
    """Time `select` and `update` from a cold start, refits included, with 1,000 users and 20 candidates."""
    rng = np.random.default_rng(0)
    graph, means, factors, tastes = _world(2000, 1000, rng)
    table, users = means + tastes @ factors.T, rng.integers(1000, size=ROUNDS)
    offers = rng.integers(graph.n, size=(ROUNDS, 20))
    stream = list(zip(users.tolist(), offers.tolist(), rng.normal(size=ROUNDS).tolist(), strict=True))
    scene = Scene(graph, None, None, None, table, table, users, offers, 20)
    contenders = {
        "PersonalGraphDR": lambda: gd.PersonalGraphDR(graph),
        "Vowpal Wabbit, as documented": lambda: VowpalWabbit(scene, 16, 0.1, 0, 0.01, whole=True),
        "Vowpal Wabbit, learning from the chosen line alone": lambda: VowpalWabbit(scene, 16, 0.1, 0, 0.01),
    }

    def timed(policy: Any) -> tuple[float, float]:
        total, start = 0.0, time.process_time()
        for user, candidates, error in stream:
            item = policy.select(candidates, user=user)
            total += (mean := table.item(user, item))
            policy.update(item, mean + error, user=user)
        return time.process_time() - start, total / ROUNDS

    found = {
        name: min(timed(make()) for _ in range(2)) for name, make in contenders.items()
    }  # the first compiles
    for name, (seconds, reward) in found.items():
        yield {
            "library": name,
            "microseconds": 1e6 * seconds / ROUNDS,
            "time over ours": seconds / found["PersonalGraphDR"][0],
            "mean reward": reward,
        }


def load(users: int) -> dict[str, Any]:
    """Load a log in random order. The memory is the whole process's, with the log's three columns in it."""
    rng = np.random.default_rng(0)
    graph, means, factors, tastes = _world(10_000, users, rng)
    who = rng.permutation(np.repeat(np.arange(users), VISITS))
    items, rewards = rng.integers(graph.n, size=len(who)), rng.normal(size=len(who))
    for rows in map(slice, range(0, len(who), 100_000), range(100_000, len(who) + 1, 100_000)):
        rewards[rows] += means[items[rows]] + np.sum(factors[items[rows]] * tastes[who[rows]], axis=1)
    gd.PersonalGraphDR(graph).update_many(items[:2000], rewards[:2000], users=who[:2000])  # compiles
    start, policy = time.process_time(), gd.PersonalGraphDR(graph)
    policy.update_many(items, rewards, users=who)
    seconds, peak = time.process_time() - start, peak_mb()
    added = [policy.predict(user=user)["mean"] - policy.predict()["mean"] for user in range(50)]
    return {
        "users": users,
        "rewards": len(who),
        "seconds": seconds,
        "peak MB": peak,
        "correlation with the true tastes": np.corrcoef(np.ravel(added), (tastes[:50] @ factors.T).ravel())[
            0, 1
        ],
    }
