"""Single precision may rule arms out, but must never change which one is played."""

import numpy as np
import pytest

import graphdr as gd


def assert_selects_the_largest_score(policy, means, rng):
    for _ in range(60):
        scores = policy.scores()
        arm = policy.select()
        assert scores[arm] == pytest.approx(scores.max(), rel=1e-11, abs=0)
        policy.update(arm, means[arm] * rng.uniform(0.9, 1.1))


@pytest.mark.parametrize("k", [3, 24, 40])
def test_rows_that_differ_below_single_precision_are_told_apart(k):
    rng = np.random.default_rng(k)
    features = rng.normal(size=k) + 3e-8 * rng.normal(size=(70, k))
    assert_selects_the_largest_score(gd.LinUCB(features, beta=0), np.full(70, 100.0), rng)


@pytest.mark.parametrize("size", [1e-45, 1e-12, 1e15, 1e45])
@pytest.mark.parametrize("reward", [1e-30, 1, 1e50])
def test_numbers_beyond_the_range_of_single_precision(size, reward):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(30, 5))
    policy = gd.LinUCB(size * features, ridge=size**2, beta=reward)
    assert_selects_the_largest_score(policy, reward * features.sum(axis=1), rng)
