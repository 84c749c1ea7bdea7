import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import graphdr as gd

MEANS = np.random.default_rng(0).normal(size=60)
RATES = stats.norm.cdf(MEANS)


class ByHand:
    """A plain Python object, which hides the compiled loop from `simulate`."""

    def __init__(self, policy):
        self.ids, self.select, self.update = policy.ids, policy.select, policy.update
        self.update_many = policy.update_many


class First:
    def select(self, candidates):
        return candidates[0]

    def update(self, item, reward):
        pass


@pytest.mark.parametrize("offered", [7, None])
@pytest.mark.parametrize("options", [{}, {"batch": 90, "clicks": True, "drift": {333: RATES[::-1]}}])
def test_the_compiled_loop_plays_as_the_online_calls_do(make_policy, offered, options):
    means, players = RATES if options else MEANS, (make_policy(), ByHand(make_policy()))
    fast, slow = (gd.simulate(player, means, 700, offered, seed=2, **options) for player in players)
    assert fast.items == slow.items
    np.testing.assert_array_equal(fast.rewards, slow.rewards)


def test_a_longer_run_extends_a_shorter_one(make_policy):
    short, long = (gd.simulate(make_policy(), MEANS, horizon, 50) for horizon in (900, 2000))
    np.testing.assert_array_equal(long.regret[:900], short.regret)


def test_every_policy_gets_the_same_noise_and_candidates(make_policy):
    first, second = (gd.simulate(policy, MEANS, 2000, 5, noise=2.0) for policy in (make_policy(), First()))
    noise = first.rewards - MEANS[first.arms]
    np.testing.assert_allclose(noise, second.rewards - MEANS[second.arms], atol=1e-12)
    np.testing.assert_array_equal(list(first.offers), list(second.offers))
    assert stats.kstest(noise / 2, "norm").pvalue > 0.01


def test_rewards_arrive_only_after_each_batch():
    class Counting(First):
        heard, known = 0, []

        def select(self, candidates):
            self.known.append(self.heard)
            return candidates[0]

        def update(self, item, reward):
            self.heard += 1

    policy = Counting()
    gd.simulate(policy, np.zeros(600), 250, 500, batch=100)  # several chunks of candidates to a batch
    assert (policy.known, policy.heard) == ([0] * 100 + [100] * 100 + [200] * 50, 250)


def test_drift_factors_and_given_noise_make_the_rewards():
    run = gd.simulate(First(), [1, 3], 4, noise=[0, 0.5, 0, 0], drift={2: [5, 0]}, factors=[1, 1, 2, 0])
    assert (run.rewards.tolist(), run.regret.tolist()) == ([1, 1.5, 10, 0], [2, 4, 4, 4])


def test_clicks_come_at_their_rate():
    rewards = gd.simulate(gd.LinUCB([[1.0]]), [0.02], 100_000, clicks=True).rewards
    assert set(rewards) == {0, 1} and stats.binomtest(int(rewards.sum()), 100_000, 0.02).pvalue > 0.01


def test_candidate_sets_are_distinct_and_uniform():
    offers = np.sort(list(gd.simulate(First(), np.zeros(6), 20_000, 3).offers))
    sets, counts = np.unique(offers, axis=0, return_counts=True)
    assert (np.diff(sets) > 0).all() and len(sets) == 20
    assert stats.chisquare(counts).pvalue > 0.01


def test_means_by_id_may_come_in_any_order(make_policy, graph):
    by_id = gd.simulate(make_policy(), pd.Series(MEANS, index=graph.ids).iloc[::-1], 100)
    np.testing.assert_array_equal(by_id.regret, gd.simulate(make_policy(), MEANS, 100).regret)


def test_memory_does_not_grow_with_the_candidates():
    policy, means = gd.LinUCB(np.random.default_rng(0).normal(size=(1000, 2))), np.zeros(1000)
    gd.simulate(policy, means, 10, 500)
    tracemalloc.start()
    gd.simulate(policy, means, 20_000, 500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 500 * 8 / 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"means": np.zeros(2)}, "2 values but the policy has 3 arms"),
        ({"means": {0: 1, 1: 1}}, "such as 2"),
        ({"means": [0, np.nan, 0]}, "row 1"),
        ({"n_candidates": 4}, "from 1 to 3"),
        ({"horizon": 10**12}, "horizon"),
        ({"noise": -1}, "noise=-1"),
        ({"noise": [0, 1]}, "one for each of the 5,000 rounds"),
        ({"batch": 0}, "batch=0"),
        ({"means": [0, 2, 0], "clicks": True}, "chances from 0 to 1"),
        ({"drift": {5000: np.zeros(3)}}, "A round in drift"),
        ({"horizon": 1, "candidates": [[0, -1]]}, "from 0 to 2"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        gd.simulate(gd.LinUCB(np.eye(3)), **{"means": np.zeros(3)} | options)


def test_read_only_arrays_are_played_as_others_are():
    rng = np.random.default_rng(0)
    features, means, offers = rng.normal(size=(30, 4)), rng.normal(size=30), rng.integers(30, size=(50, 12))
    expected = gd.simulate(gd.LinUCB(features), means, 50, candidates=offers)
    for array in features, means, offers:
        array.flags.writeable = False  # as pandas hands them out
    run = gd.simulate(gd.LinUCB(features), means, 50, candidates=offers)
    np.testing.assert_array_equal(run.regret, expected.regret)
