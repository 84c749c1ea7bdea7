"""One `select` and `update` with string ids, k = 16 and 20 candidates, beside other libraries."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import graphdr as gd
from benchmarks.instances import geometric
from benchmarks.loops import NumpyLinUCB
from benchmarks.measuring import fastest, isolated

ROUNDS = 20_000


class Numpy:
    def __init__(self, table: pd.DataFrame) -> None:
        self.policy = NumpyLinUCB(np.ascontiguousarray(table), 1.0)
        self.arm = {item: arm for arm, item in enumerate(table.index)}

    def select(self, items: list[str]) -> str:
        return items[self.policy.select([self.arm[item] for item in items])]

    def update(self, item: str, reward: float) -> None:
        self.policy.update(self.arm[item], reward)


class Coba:
    def __init__(self, table: pd.DataFrame) -> None:
        from coba.learners import LinUCBLearner

        self.learner = LinUCBLearner(alpha=1, features=["a"])
        self.row = dict(zip(table.index, map(tuple, table.to_numpy().tolist()), strict=True))

    def select(self, items: list[str]) -> str:
        rows = [self.row[item] for item in items]
        return items[rows.index(self.learner.predict(None, rows)[0])]

    def update(self, item: str, reward: float) -> None:
        self.learner.learn(None, self.row[item], reward, 1.0)


class VowpalWabbit:
    """It has no LinUCB; this is its SquareCB on the same features."""

    def __init__(self, table: pd.DataFrame) -> None:
        from vowpalwabbit import Workspace

        self.model, self.rng = Workspace("--cb_explore_adf --squarecb --quiet"), np.random.default_rng(0)
        self.line = {
            item: "| " + " ".join(f"f{j}:{value:.6g}" for j, value in enumerate(row))
            for item, row in zip(table.index, table.to_numpy(), strict=True)
        }

    def select(self, items: list[str]) -> str:
        self.lines = [self.line[item] for item in items]
        self.chances = np.array(self.model.predict(self.lines))
        self.chosen = self.chances.cumsum().searchsorted(self.rng.random() * self.chances.sum())
        return items[self.chosen]

    def update(self, item: str, reward: float) -> None:
        self.lines[self.chosen] = f"0:{-reward}:{self.chances[self.chosen]} {self.line[item]}"
        self.model.learn(self.lines)


class BayesianBandits:
    """Its agents keep a fixed list of arms, so this samples its regression directly: Thompson sampling."""

    def __init__(self, table: pd.DataFrame) -> None:
        from bayesianbandits import NormalRegressor

        self.model = NormalRegressor(alpha=1.0, beta=1.0, random_state=0)
        self.features = np.ascontiguousarray(table)
        self.arm = {item: arm for arm, item in enumerate(table.index)}

    def select(self, items: list[str]) -> str:
        return items[self.model.sample(self.features[[self.arm[item] for item in items]]).argmax()]

    def update(self, item: str, reward: float) -> None:
        self.model.partial_fit(self.features[[self.arm[item]]], np.array([reward]))


def rows() -> list[dict[str, Any]]:
    return isolated("benchmarks.online:measure", cores=1)


def measure() -> Iterator[dict[str, Any]]:
    graph, basis, means = geometric(2000)
    ids = [f"item-{node}" for node in graph.ids]
    table = pd.DataFrame(basis.vectors * np.sqrt(graph.n / 16), ids)
    named, mean_of = (
        gd.Graph.from_adjacency(graph.adjacency, ids),
        dict(zip(ids, means.tolist(), strict=True)),
    )
    rng = np.random.default_rng(0)
    stream = [([ids[arm] for arm in rng.choice(graph.n, 20, False)], rng.normal()) for _ in range(ROUNDS)]

    def play(make: Any, rounds: int) -> list[str]:
        policy, played = make(), []
        for items, error in stream[:rounds]:
            played.append(item := policy.select(items))
            policy.update(item, mean_of[item] + error)
        return played

    ours, expected = fastest(partial(play, partial(gd.LinUCB, table), ROUNDS), 5)
    # (make, rounds, whether it follows our rule)
    contenders = {
        "NumPy class": (partial(Numpy, table), ROUNDS, True),
        "coba LinUCB": (partial(Coba, table), 2000, True),
        "Vowpal Wabbit SquareCB": (partial(VowpalWabbit, table), 2000, False),
        "bayesianbandits Thompson sampling": (partial(BayesianBandits, table), 2000, False),
        "our AdaptiveGraphDR, set-up included": (partial(gd.AdaptiveGraphDR, named), ROUNDS, False),
    }
    yield {
        "library": "our LinUCB",
        "microseconds": 1e6 * ours / ROUNDS,
        "time over ours": 1,
        "arms played": "",
    }
    for name, (make, rounds, same_rule) in contenders.items():
        seconds, played = fastest(partial(play, make, rounds))
        assert not same_rule or played == expected[:rounds], f"{name} played other arms"
        yield {
            "library": name,
            "microseconds": 1e6 * seconds / rounds,
            "time over ours": seconds / rounds / (ours / ROUNDS),
            "arms played": "the same" if same_rule else "another rule",
        }
