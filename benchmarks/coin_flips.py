"""How often `graphdr assess` says "helps" when a log of coin flips also gives the graph."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.calibration import Rng, World, interval
from graphdr.assess.circular import is_circular
from graphdr.assess.significance import LEVEL
from graphdr.assess.splitting import SPLIT_LEVEL, split_log
from graphdr.files import align
from graphdr.graph import Graph

N_ITEMS, N_USERS, N_ROWS = 300, 200, 6000


def flips(rng: Rng, rate: float = 0.5, skew: float = 1) -> pd.DataFrame:
    """With `skew` above 1, some items and users come far more often, and the users' coins differ."""
    items, users = ((count * rng.random(N_ROWS) ** skew).astype(int) for count in (N_ITEMS, N_USERS))
    rates = rate * rng.uniform(0, 2, N_USERS)[users] if skew > 1 else rate
    return pd.DataFrame({"user": users, "item": items, "reward": 1.0 * (rng.random(N_ROWS) < rates)})


def co_clicks(log: pd.DataFrame) -> Graph:
    """Link each item to the ten that most users clicked with it, as one would by hand."""
    clicked = sparse.csr_array((log["reward"], (log["item"], log["user"]))).sign()
    counts = (clicked @ clicked.T).toarray()
    np.fill_diagonal(counts, 0)
    return Graph.from_adjacency(counts * (counts >= np.sort(counts)[:, [-10]]))


LOGS: dict[str, Callable[[Rng], pd.DataFrame]] = {
    "fair coins": flips,
    "one in ten; users and exposure uneven": lambda rng: flips(rng, 0.1, 2),
}


def from_the_log(log: pd.DataFrame, rng: Rng) -> bool:
    graph, held_out, _ = split_log(log, 10, int(rng.integers(2**32)))
    return World(graph).p_value(align(graph, held_out), rng) <= SPLIT_LEVEL


def by_hand(log: pd.DataFrame, rng: Rng) -> tuple[bool, bool]:
    """Return whether the test alone is passed, and whether the graph is recognised as circular."""
    data = align(co_clicks(log), log)
    return World(data.graph).p_value(data, rng) <= LEVEL, is_circular(data, rng)


def rows(trials: int = 300) -> Iterator[dict[str, object]]:
    rng = np.random.default_rng(0)
    for name, draw in LOGS.items():
        passed, circular = np.transpose([by_hand(draw(rng), rng) for _ in range(trials // 6)])
        for graph, helps in {
            "built by assess LOG": np.array([from_the_log(draw(rng), rng) for _ in range(trials)]),
            "co-clicks in the same rows": passed & ~circular,
            "the same, without the check for that": passed,
        }.items():
            yield {
                "rewards": name,
                "graph": graph,
                "trials": len(helps),
                "helps (%)": round(100 * helps.mean(), 1),
                "95% interval": interval(int(helps.sum()), len(helps)),
            }
