"""Items that come and go."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import graphdr as gd


@pytest.fixture
def trained(problem, by_block):
    policy, rng = gd.AdaptiveGraphDR.from_basis(problem.basis, problem.graph), np.random.default_rng(0)
    arms = rng.integers(300, size=5000)
    policy.update_many(arms, rng.normal(by_block[arms]))
    return policy


def test_a_new_item_starts_from_its_neighbours(trained):
    before = trained.predict()
    edges = [
        ("good", 100),
        (101, "good"),
        ("good", 102),
        *(("bad", old, 9.0) for old in range(50, 60)),
        ("bad", 100, 0.1),
        ("next", "good"),
    ]
    trained.add_items(["good", "bad", "next", "alone"], edges)
    after = trained.predict()
    pd.testing.assert_frame_equal(after.iloc[:300], before, check_index_type=False)
    good, bad = before["mean"][[100, 101, 102]].mean(), before["mean"].iloc[50:60].mean()
    np.testing.assert_allclose(after["mean"].iloc[300:], [good, bad, good, 0], atol=0.2)
    assert after["sd"]["alone"] > 2 * after["sd"]["good"]
    assert trained.select(["good", "bad"]) == "good" and len(trained.scores()) == 304


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize("units", [1, [1e9, 1, 1e-2, 1]])
def test_a_new_item_with_an_old_ones_features_gets_its_content(problem, form, units):
    features = (problem.content + 3) * units
    policy = gd.AdaptiveGraphDR.from_basis(problem.basis, problem.graph, form(features))
    twins = form(features[:3])
    policy.add_items(
        [300, 301, 302],
        features=twins.set_axis([300, 301, 302])[[3, 1, 0, 2]] if form is pd.DataFrame else twins,
    )
    content = policy._state.features[:, policy._k - 1 - policy._sizes[-2] : policy._k - 1]
    np.testing.assert_allclose(content[300:], content[:3], atol=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("new",), "list of ids"),
        ((["new", 4],), "4 is already"),
        ((["new", "new"],), "listed 2 times"),
        ((["new"], [("new", "4")]), "ends at '4'"),
        ((["new"], [("new", 4, -1.0)]), "weight -1"),
        ((["new"], (), [[1, 2]]), "2 columns"),
        ((["new"], (), [[1, 2, 3, np.nan]]), "row 0"),
    ],
)
def test_a_refused_addition_adds_nothing(fresh, arguments, message):
    policy = fresh()
    with pytest.raises(ValueError, match=message):
        policy.add_items(*arguments)
    np.testing.assert_array_equal(policy.scores(), fresh().scores())


def test_items_can_be_added_while_threads_play(trained):
    def play(seed):
        for _ in range(1500):
            trained.update(trained.select(), seed % 2)

    before = trained.predict()["count"].sum()
    trained._state.numbers["alarm"] = np.inf  # these rewards are a change, but all of them are to be counted
    with ThreadPoolExecutor(2) as pool:
        playing = pool.map(play, range(2))
        for start in range(300, 900, 20):  # beyond the spare room
            trained.add_items(range(start, start + 20), [(start, 0)])
        list(playing)
    assert trained.predict()["count"].sum() == before + 3000
    assert trained.ids == list(range(900))


def test_a_late_reward_follows_an_item_that_returns_meanwhile(trained, problem):
    smaller = trained.with_graph(problem.graph.subgraph(np.arange(10, 300)))

    class Rewards:  # read after the ids have been looked up, which is where another thread could come between
        def __array__(self, *_, **__):
            smaller.add_items([3], [(3, 20)])
            return np.array([0.5, 0.5])

    smaller.update_many([3, 20], Rewards())
    assert (smaller.predict([3, 20])["count"] == trained.predict([3, 20])["count"] + 1).all()


def test_an_item_that_has_left_keeps_its_rewards_and_gets_late_ones(trained, problem, tmp_path):
    counts = trained.predict()["count"]
    smaller = trained.with_graph(problem.graph.subgraph(np.arange(10, 300)))
    smaller.update_many([3, 20, 4], [0.5, 0.5, -9999])
    smaller.update(3, 0.5)
    with pytest.raises(ValueError, match="Unknown id 3"):
        smaller.select([3, 20])
    with pytest.raises(ValueError, match="Unknown id 300"):
        smaller.update_many([20, 300], [0, 0])
    smaller.save(tmp_path / "policy")
    rebuilt, added = gd.load(tmp_path / "policy").with_graph(problem.graph), copy.deepcopy(smaller)
    added.add_items([4, 3])
    for policy in (rebuilt, added):
        assert policy.predict([3, 20, 4])["count"].tolist() == [counts[3] + 2, counts[20] + 1, counts[4]]
        assert policy.held_back == [(4, -9999)]


def test_rewards_stay_with_their_id_when_its_text_joins():
    policy = gd.AdaptiveGraphDR(gd.Graph.from_edges([(7, 8)]))
    policy.update(7, 1.0)
    assert policy.with_graph(gd.Graph.from_edges([(7, "7")])).predict([7, "7"])["count"].tolist() == [1, 0]


def test_items_without_edges_are_not_taken_for_extreme_ones(problem, by_block):
    graph = gd.Graph.from_adjacency(sparse.block_diag([problem.graph.adjacency, np.zeros((100, 100))]))
    means = np.append(by_block, np.random.default_rng(1).normal(-1, 0.3, 100))
    assert np.mean(gd.simulate(gd.AdaptiveGraphDR(graph), means, 2000, 20).arms >= 300) < 0.05


def test_all_of_a_lived_in_policy_is_saved(problem, by_block, tmp_path):
    policy = gd.AdaptiveGraphDR(problem.graph, pd.DataFrame(problem.content), half_life=900)
    gd.simulate(policy, by_block, 3000)
    policy.update(7, 1e6)
    policy.add_items([300], [(300, 100)])
    policy.rank(), policy.rank()
    policy.save(tmp_path / "policy")
    runs = []
    for resumed in (gd.load(tmp_path / "policy"), policy):
        resumed.add_items([301], features=np.ones((1, 4)))
        runs.append(gd.simulate(resumed, np.append(-by_block, [0, 0]), 2000).arms)
        assert resumed.held_back == [(7, 1e6)]
    np.testing.assert_array_equal(*runs)
