"""This library's policies, trained on a log."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from graphdr.evaluation.log import Log
from graphdr.evaluation.rivals import ranks
from graphdr.evaluation.splitting import sample
from graphdr.graph import Graph, positions_of, require_graph
from graphdr.policies.adaptive import AdaptiveGraphDR
from graphdr.policies.personal import PersonalGraphDR

GRAPH_ROWS = 500_000  # the most that a graph is built from


def catalogue(log: Log, graph: Graph | None, rng: np.random.Generator) -> tuple[Graph, str]:
    """Return a graph whose first nodes are the log's items, and its source: "given", "log" or "none"."""
    source = "given"
    if graph is None:
        graph, source = _from_users(log, rng), "log"
    if graph is None:
        return Graph.from_adjacency(sparse.eye_array(len(log.ids)), log.ids), "none"
    require_graph(graph)
    nodes = positions_of(log.ids, graph.ids)
    if (nodes < 0).all():
        raise ValueError(
            f"The graph has none of the log's items: its ids look like {graph.ids[:3]}, and the log's like "
            f"{log.ids[:3]}. Give both the same ids."
        )
    others = np.setdiff1d(np.arange(graph.n), nodes)
    order = np.append(nodes, others)  # -1 picks the empty node that is added next
    padded = sparse.block_diag([graph.adjacency, sparse.csr_array((1, 1))], "csr")
    return Graph.from_adjacency(padded[order][:, order], log.ids + [graph.ids[i] for i in others]), source


def _from_users(log: Log, rng: np.random.Generator) -> Graph | None:
    if log.users is None:
        return None
    (part,) = sample([log], GRAPH_ROWS, rng)
    if not len(part):
        return None
    # Only rewards above 0 link items. Where there are none, as with costs, the better half does.
    rewards = part.rewards if part.rewards.max() > 0 else part.rewards > np.median(part.rewards)
    graph = Graph.from_interactions(pd.DataFrame({"user": part.users, "item": part.items, "reward": rewards}))
    return Graph(_named(log, np.array(graph.ids)), graph.adjacency) if graph.n_edges else None


def train_adaptive(graph: Graph, log: Log) -> tuple[AdaptiveGraphDR, np.ndarray]:
    """Return the policy, and its items' ranks by predicted reward."""
    policy = AdaptiveGraphDR(graph)
    policy.update_many(_named(log, log.items), log.rewards)
    policy._freeze()
    return policy, ranks(policy.predict()["mean"].to_numpy())


def train_personal(graph: Graph, log: Log) -> PersonalGraphDR:
    policy = PersonalGraphDR(graph)
    users = None if log.users is None else log.user_ids[log.users].tolist()
    contexts = None if log.context.columns.empty else log.context
    policy.update_many(_named(log, log.items), log.rewards, users=users, contexts=contexts)
    policy._shared._freeze()
    return policy


def _named(log: Log, items: np.ndarray) -> list[Any]:
    return np.array(log.ids, object)[items].tolist()
