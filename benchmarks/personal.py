"""PersonalGraphDR beside tuned Vowpal Wabbit and MABWiser on real rewards, and where users do not differ.

The peers are slow, so the scenes are smaller than those of the workflow's `personal` stage. They read the
datasets that the workflow has fetched.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import yaml

import graphdr as gd
from benchmarks.instances import geometric
from benchmarks.personal_peers import VowpalWabbit, mabwiser
from graphdr.paper.analysis.statistics import interval, ratio
from graphdr.paper.datasets.ratings import read_ratings
from graphdr.paper.personal import contest, rivals
from graphdr.paper.personal.gains import gains_over_impersonal, pool
from graphdr.paper.personal.scenes import play, population
from graphdr.paper.reference.tables import CHECKOUT
from graphdr.paper.reporting.tables import with_interval

SMALLER = {
    "items": 100,
    "past": 150,
    "arriving": 100,
    "budget": 10,
    "replicates": {"tuning": 1, "evaluation": 4},
}
COAT = {"items": 300, "arriving": 145, "replicates": {"tuning": 2, "evaluation": 8}}
STATUSES = CHECKOUT / "data/raw/status"
K = {"start": 8, "step": 2}


def vowpal_wabbit() -> Iterator[dict[str, Any]]:
    grid = {"k": K, "rate": {"start": 0.1, "step": 3}, "rank": [0, 4], "epsilon": [0.01]}
    return _against(lambda scene, **settings: play(scene, VowpalWabbit(scene, **settings)), grid)


def mabwiser_rows() -> Iterator[dict[str, Any]]:
    return _against(mabwiser, {"k": K, "ridge": {"start": 16, "step": 4}, "alpha": {"start": 0.3, "step": 3}})


def _against(peer: Callable[..., float], grid: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the gains over the best policy that ignores the user: for each dataset, and then over all."""
    config = yaml.safe_load((CHECKOUT / "workflow/personal.yaml").read_bytes())["personal"]
    pairs: dict[str, list[Any]] = {start: [] for start in contest.STARTS}
    for dataset, own in config["datasets"].items():
        if not (ratings := read_ratings(dataset, STATUSES / f"{dataset}.json")):
            continue
        entry = config["scene"] | own | SMALLER | (COAT if dataset == "coat" else {})
        people = population(ratings, entry["reward"], entry["items"])
        drawn = [
            list(contest.scenes(people, entry, use, "peers", dataset)) for use in ("tuning", "evaluation")
        ]
        for start, warm in contest.STARTS.items():
            practice, trials = ([replace(scene, warm=warm) for scene in scenes] for scenes in drawn)
            popular = contest.tune(rivals.popular, practice, config["rivals"]["popular"], entry["budget"])
            settings = contest.tune(peer, practice, grid, entry["budget"])
            rewards = [
                (rivals.popular(s, **popular), contest.adaptive(s), contest.personal(s), peer(s, **settings))
                for s in trials
            ]
            gains = gains_over_impersonal(
                pd.DataFrame(rewards, columns=["popular", "adaptive", "ours", "peer"])
            )
            pairs[start].append((gains["ours"], gains["peer"]))
            ours, theirs = interval(gains["ours"]), interval(gains["peer"])
            yield {
                "dataset": dataset,
                "start": start,
                "our gain": f"{ours:.3f}",
                "its gain": f"{theirs:.3f}",
                "ours over its": f"{ours.mean / theirs.mean:.2f}" if theirs.low > 0 else "no clear gain",
                "its settings": ", ".join(f"{name} {value:g}" for name, value in settings.items()),
            }
    for start, found in pairs.items():
        pooled = pool(found)
        yield {
            "dataset": "all",
            "start": start,
            "our gain": "wins {wins}, ties {ties}, losses {losses}".format(**pooled),
            "its gain": "clear on {pooled} of {datasets}".format(**pooled),
            "ours over its": with_interval(pooled, "ratio", ".2f") if pooled["pooled"] else "",
            "its settings": "",
        }


def alike() -> Iterator[dict[str, Any]]:
    """Yield PersonalGraphDR's regret over AdaptiveGraphDR's where users and contexts change nothing."""
    graph, _, means = geometric(500)
    means = (means - means.mean()) / means.std()
    for users, clicks, level in ((10, False, 0), (500, False, 0), (500, True, 0), (500, False, 1)):
        regrets = [
            [_regret(kind(graph, seed=seed), means, users, clicks, level, seed) for seed in range(12)]
            for kind in (gd.PersonalGraphDR, gd.AdaptiveGraphDR)
        ]
        yield {
            "users": users,
            "rewards": "clicks"
            if clicks
            else "Gaussian, with a level for each user"
            if level
            else "Gaussian",
            "regret over AdaptiveGraphDR's": f"{ratio([(regrets[0], regrets[1])]):.2f}",
        }


def _regret(policy: Any, means: np.ndarray, users: int, clicks: bool, level: float, seed: int) -> float:
    rng, regret, rounds = np.random.default_rng(seed), 0.0, 5000
    means, levels = 0.05 * np.exp(means / 2) if clicks else means, level * rng.normal(size=users)
    for user, offered in zip(
        rng.integers(users, size=rounds), rng.integers(len(means), size=(rounds, 20)), strict=True
    ):
        request = {"user": user, "context": {"device": f"d{rng.integers(3)}", "hour": rng.uniform(0, 24)}}
        told = request if isinstance(policy, gd.PersonalGraphDR) else {}
        item = policy.select(offered, **told)
        policy.update(
            item, rng.random() < means[item] if clicks else means[item] + levels[user] + rng.normal(), **told
        )
        regret += means[offered].max() - means[item]
    return regret
