"""What each hand-written part gains: a whole call's CPU time with it, and with plain Numba or SciPy instead.

Each measurement has a process of its own, in which the plain versions go in before anything is compiled.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any
from unittest import mock

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import aslinearoperator, svds

import graphdr as gd
from benchmarks.eigenbasis import block_model, roads
from benchmarks.instances import geometric
from benchmarks.measuring import fastest, isolated
from graphdr.baselines.kernel import KernelUCB, Radius
from graphdr.paper.methods.kernel import smooth_prior
from graphdr.spectral import principal

Work = Callable[[], np.ndarray]


def rounds(k: int, offered: int | None = 50, horizon: int = 20_000) -> Work:
    _, basis, means = geometric(2000, k)
    return lambda: gd.simulate(gd.GraphDRLinUCB.from_basis(basis), means, horizon, offered).arms


def catalogue(learning: bool, n: int = 500_000) -> Work:
    rng = np.random.default_rng(0)
    features, arms = rng.normal(size=(n, 16)), rng.integers(n, size=4 * n)
    policy, means = gd.LinUCB(features), features.sum(axis=1)
    rewards = means[arms]

    def work() -> np.ndarray:
        if learning:
            policy.update_many(arms, rewards)
        else:
            gd.simulate(policy, means, n, 50)
        return policy.scores(range(100))

    return work


def kernel_rounds() -> Work:
    graph, _, means = geometric(2000)
    prior = smooth_prior(graph, True, 0.01, 1)
    return lambda: gd.simulate(KernelUCB(prior, scale=0.2, radius=Radius(1.0)), means, 5000, 50).arms


def personal_scores() -> Work:
    (graph, _, means), rng = geometric(2000), np.random.default_rng(0)
    arms, users = rng.integers(2000, size=(2, 200_000))
    rewards = rng.normal(means[arms])

    def work() -> np.ndarray:
        policy = gd.PersonalGraphDR(graph)
        policy.update_many(arms, rewards, users=users)
        return policy.scores(user=0)

    return work


def eigenvalues(family: Callable[..., gd.Graph], n: int) -> Work:
    graph = family(n, np.random.default_rng(0))
    return lambda: gd.eigenbasis(graph, 32).values


def singular_values(n: int, d: int, density: float, copies: int = 1) -> Work:
    rng = np.random.default_rng(0)
    cells = rng.random((n, d)) if density == 1 else sparse.random_array((n, d), density=density, rng=rng)
    features = cells @ sparse.diags_array(np.arange(1, d + 1) ** -0.5)
    features = sparse.csr_array(sparse.block_diag([features] * copies)) if copies > 1 else features
    return lambda: principal.principal_components(features, 32)[1]


def principal_components(features: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
    """One call to SciPy."""
    means = features.mean(axis=0)[None]
    if not sparse.issparse(features):
        vectors, values, _ = linalg.svd(features - means, full_matrices=False)
        return vectors[:, :k], values[:k]
    shift = aslinearoperator(np.ones((features.shape[0], 1))) @ aslinearoperator(means)
    vectors, values, _ = svds(aslinearoperator(features.tocsr()) - shift, k, tol=1e-6, rng=0)
    return vectors[:, ::-1], values[::-1]


CALLS = {
    "simulate, k = 16": partial(rounds, 16),
    "simulate, k = 64": partial(rounds, 64),
    "simulate, k = 128": partial(rounds, 128),
    "all items offered, k = 16": partial(rounds, 16, None, horizon=5000),
    "500,000 items: simulate": partial(catalogue, False),
    "500,000 items: update_many": partial(catalogue, True),
    "Laplacian LinUCB": kernel_rounds,
    "PersonalGraphDR, 200,000 rewards": personal_scores,
    "eigenbasis, SBM 20,000": partial(eigenvalues, block_model, 20_000),
    "eigenbasis, roads 20,000": partial(eigenvalues, roads, 20_000),
    "dense, 10,000 × 500": partial(singular_values, 10_000, 500, 1),
    "sparse, 20,000 × 30,000": partial(singular_values, 20_000, 30_000, 0.001),
    "sparse, 30 equal blocks": partial(singular_values, 500, 300, 0.02, copies=30),
}
# Each part has the functions that are replaced, and the start of the names of the calls that use them.
PARTS = {
    "symmetric tiles": (
        [f"_compiled.symmetric:{f}" for f in ("packed", "update_and_multiply")],
        ("simulate",),
    ),
    "eight updates at once": (["_compiled.symmetric:add_outers"], ("Laplacian",)),
    "screening": (["policies.ridge:screen"], ("simulate", "all items")),
    "scans": ([f"policies.choice:{f}" for f in ("peak", "marks", "first_at_least")], ("all items",)),
    "prefetching": (["policies.engine:CACHED_ARMS", "policies.engine:AHEAD"], ("500,000",)),
    "small matrices": (["_compiled.dense:multiply", "_compiled.dense:add_outer"], ("Personal",)),
    "sparse products": (
        [
            "spectral.polynomial:chebyshev_step",
            "spectral.subspace:laplacian_rows",
            "spectral.inverse:inverse_step",
        ],
        ("eigenbasis",),
    ),
    "principal components": (["spectral.principal:principal_components"], ("dense", "sparse")),
}


def rows() -> Iterator[dict[str, Any]]:
    ours = isolated("benchmarks.ablation:measure", [], ("",), cores=1)
    for part, (replaced, calls) in PARTS.items():
        with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
            without = isolated("benchmarks.ablation:measure", replaced, calls, cores=1)
        for call, (seconds, answer) in without.items():
            yield {
                "part": part,
                "call": call,
                "with, ms": 1000 * ours[call][0],
                "without, ms": 1000 * seconds,
                "without / with": seconds / ours[call][0],
                "same answer": "yes" if np.allclose(answer, ours[call][1], atol=1e-6) else "no",
            }


def measure(replaced: list[str], calls: tuple[str, ...]) -> dict[str, tuple[float, np.ndarray]]:
    plain = vars(import_module("benchmarks.plain")) | {"principal_components": principal_components}
    for module, name in (place.split(":") for place in replaced):
        setattr(import_module(f"graphdr.{module}"), name, plain[name])
    return {
        call: fastest(make(), 5, clock=time.process_time)
        for call, make in CALLS.items()
        if call.startswith(calls)
    }
