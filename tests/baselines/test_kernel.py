import dataclasses
import math
import time

import numpy as np
import pytest

from graphdr._compiled.randomness import normal, random_state
from graphdr.baselines.kernel import KernelUCB, Radius
from graphdr.baselines.kernel_thompson import KernelThompson
from graphdr.graph import Graph
from graphdr.paper.methods import kernel
from graphdr.paper.problem import NotApplicable


class Posterior:
    """Ridge regression in node coordinates, solved afresh every round."""

    def __init__(self, precision):
        self.precision, self.sums = precision.copy(), np.zeros(len(precision))

    def update(self, arm, reward):
        self.precision[arm, arm] += 1
        self.sums[arm] += reward

    def moments(self):
        covariance = np.linalg.inv(self.precision)
        return covariance @ self.sums, covariance


def laplacians(graph):
    adjacency = graph.adjacency.toarray()
    degrees = adjacency.sum(axis=1)
    return np.diag(degrees) - adjacency, np.eye(graph.n) - adjacency / np.sqrt(np.outer(degrees, degrees))


def literal(name, problem):
    """Return a method's settings, its prior precision, and its radius in round t."""
    combinatorial, normalised = laplacians(problem.graph)
    identity, horizon, sigma = np.eye(problem.graph.n), problem.horizon, problem.noise
    values, vectors = np.linalg.eigh(normalised)
    matern = (vectors * (2 * 3 / 4**2 + values) ** -3) @ vectors.T
    spectrum = np.linalg.eigvalsh(combinatorial) + 0.01
    d = max(d for d in range(1, 151) if (d - 1) * spectrum[d - 1] <= horizon / math.log(1 + horizon / 0.01))
    return {
        "spectral_ucb": (
            {"shift": 0.05, "scale": 2, "beta": 1.5},
            (combinatorial / problem.graph.degrees.mean() + 0.05 * identity) / 2,
            lambda t: 1.5,
        ),
        "laplacian": (
            {"shift": 0.05, "scale": 2, "beta": 3},
            (normalised + 0.05 * identity) / 2,
            lambda t: 3,
        ),
        "matern": (
            {"nu": 3, "kappa": 4, "variance": 2, "beta": 2},
            np.linalg.inv(2 * matern / matern.diagonal().mean()),
            lambda t: 2,
        ),
        "spectral_ucb_default": (
            {"ridge": 0.01, "delta": 0.001},
            combinatorial + 0.01 * identity,
            lambda t: (
                2 * sigma * math.sqrt(d * math.log(1 + t / 0.01) + 2 * math.log(1000)) + math.log(horizon)
            ),
        ),
    }[name]


@pytest.mark.parametrize("name", ["spectral_ucb", "laplacian", "matern", "spectral_ucb_default"])
def test_upper_bounds_match_a_fresh_solve(name, problem, rounds, assert_best):
    settings, precision, radius = literal(name, problem)
    policy, oracle = getattr(kernel, name)(problem, 0, **settings), Posterior(precision)
    for t, candidates, arm, reward in rounds(policy):
        mean, covariance = oracle.moments()
        assert_best(arm, candidates, mean + radius(t) * np.sqrt(covariance.diagonal()))
        oracle.update(arm, reward)
    assert policy._state.posterior.counters[0].flushes
    mean, covariance = oracle.moments()
    np.testing.assert_allclose(policy.scores(), mean + radius(t + 1) * np.sqrt(covariance.diagonal()))


@pytest.mark.filterwarnings("ignore:overflow")  # SplitMix64 wraps around on purpose
@pytest.mark.parametrize("spread", [0.1, 0.8])
def test_thompson_plays_the_best_of_a_joint_draw(problem, means, spread):
    oracle, stream = Posterior(literal("spectral_ucb", problem)[1]), np.random.default_rng(0)
    policy, rng = (
        kernel.spectral_ts(problem, 5, shift=0.05, scale=2, spread=spread),
        random_state(5, "policy"),
    )
    for _ in range(300):
        candidates = stream.choice(150, 20, replace=False)
        scores = dict(zip(candidates, policy.scores(candidates), strict=True))
        order = policy._state.queue["arm"][:20].copy()  # any order is right that is fixed before the draw
        mean, covariance = oracle.moments()
        factor = np.linalg.cholesky(covariance[np.ix_(order, order)])
        draw = mean[order] + spread * factor @ [normal(rng) for _ in order]
        np.testing.assert_allclose([scores[arm] for arm in order], draw, atol=1e-9)
        arm = policy.select(candidates)
        assert arm == order[draw.argmax()]
        reward = means[arm] + stream.normal()
        policy.update(arm, reward)
        oracle.update(arm, reward)
    assert policy._state.posterior.counters[0].flushes


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_many_pulls_of_a_few_arms_keep_their_digits(problem, scale):
    precision, rng = laplacians(problem.graph)[1] + 0.01 * np.eye(150), np.random.default_rng(0)
    policy = KernelUCB(np.linalg.inv(precision), scale=scale, radius=Radius(1.0))
    arms, rewards = rng.integers(30, size=200_000), rng.normal(3, 1, 200_000)
    policy.update_many(arms, rewards)
    covariance = np.linalg.inv(precision / scale + np.diag(np.bincount(arms, minlength=150)))
    expected = covariance @ np.bincount(arms, rewards, 150) + np.sqrt(covariance.diagonal())
    np.testing.assert_allclose(policy.scores(), expected, rtol=1e-6)


def test_thompson_draws_once_for_an_arm_offered_many_times():
    scores = KernelThompson(np.eye(2), spread=1.0).scores([0, 1] * 50)
    assert scores[0] != scores[1]
    np.testing.assert_array_equal(scores, np.tile(scores[:2], 50))


def test_one_edge_by_hand():
    prior = kernel.smooth_prior(Graph.from_edges([(0, 1)]), False, 1.0, 1)
    greedy, hopeful = (KernelUCB(prior, radius=Radius(radius)) for radius in (0, 1))
    greedy.update(0, 1.0)
    hopeful.update(0, 1.0)
    np.testing.assert_allclose(greedy.scores(), [0.4, 0.2])
    np.testing.assert_allclose(hopeful.scores(), [1.03246, 0.97460], atol=1e-5)


def test_matern_correlation_on_one_edge(problem):
    edge = dataclasses.replace(problem, graph=Graph.from_edges([(0, 1)]))
    policy = kernel.matern(edge, 0, nu=2, kappa=2, variance=1, beta=0)
    policy.update(0, 2.0)
    np.testing.assert_allclose(policy.scores(), [1, 0.8])


@pytest.mark.parametrize(("horizon", "dimension"), [(100, 15), (1000, 32)])
def test_effective_dimension_of_a_path(horizon, dimension):
    path = Graph.from_edges([(a, a + 1) for a in range(49)])
    assert kernel.effective_dimension(path, 0.01, horizon) == dimension


def test_a_prior_is_reused_on_its_own_graph_only():
    path, other = (Graph.from_edges([(0, 1), (1, 2, weight)]) for weight in (1.0, 5.0))
    prior = kernel.smooth_prior(path, True, 0.1, 1)
    assert kernel.smooth_prior(path, True, 0.1, 1) is prior
    assert not np.allclose(kernel.smooth_prior(other, True, 0.1, 1), prior)


def test_a_prior_without_a_positive_shift_is_refused(problem):
    with pytest.raises(ValueError, match="shift=0"):
        kernel.laplacian(problem, 0, shift=0, scale=1, beta=1)


def test_too_many_arms_are_refused_at_once_with_the_memory_needed(problem):
    huge = dataclasses.replace(problem, graph=Graph.from_edges([(0, 1)], nodes=range(169_343)))
    start = time.process_time()
    with pytest.raises(NotApplicable, match=r"917\.7 GB for 169,343 arms; the limit is 8,000"):
        kernel.spectral_ucb_default(huge, 0, ridge=0.01, delta=0.001)
    assert time.process_time() - start < 1
