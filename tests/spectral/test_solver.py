"""The iterative solver, against LAPACK and closed forms."""

import logging
import math
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import networkx as nx
import numba
import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from graphdr import Graph, eigenbasis
from graphdr.spectral import cores, iteration, polynomial, solver
from graphdr.spectral.basis import null_space
from graphdr.spectral.costs import cheapest_panels
from graphdr.spectral.inverse import InverseFilter
from graphdr.spectral.lanczos import lanczos
from graphdr.spectral.solver import ConvergenceError, lowest_eigenpairs
from graphdr.spectral.survey import Survey, survey

pytestmark = pytest.mark.filterwarnings("ignore::graphdr.spectral.basis.TiedEigenvaluesWarning")


def convert(graph):
    return Graph.from_adjacency(nx.to_scipy_sparse_array(graph))


def together(*graphs):
    return Graph.from_adjacency(sparse.block_diag([graph.adjacency for graph in graphs]))


def random_graph(n, degree=8):
    return Graph.from_edges(np.random.default_rng(n).integers(n, size=(n * degree // 2, 2)), nodes=range(n))


def path(n):
    return Graph.from_edges(np.column_stack([np.arange(n - 1), np.arange(1, n)]))


def reweighted(graph, decades):
    upper = sparse.triu(graph.adjacency)
    upper.data = 10 ** np.random.default_rng(0).uniform(-decades / 2, decades / 2, upper.nnz)
    return Graph.from_adjacency(upper)


def spider(legs, length):
    return Graph.from_edges([(i, i - 1 if (i - 1) % length else 0) for i in range(1, legs * length + 1)])


def bridged(parts, weight):
    """Link the first node to the first node of every other part."""
    adjacency = together(*parts).adjacency.tolil()
    adjacency[0, np.cumsum([part.n for part in parts[:-1]])] = weight
    return Graph.from_adjacency(adjacency)


def assert_right(graph, values, vectors, expected):
    assert np.linalg.norm(graph.laplacian() @ vectors - vectors * values, axis=0).max() <= 1e-6
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-9)
    np.testing.assert_allclose(values, expected, atol=1e-7)  # residual² / gap, in a tight cluster


@pytest.fixture(params=["polynomial", "inverse", "one vector first"])
def route(request, monkeypatch):
    """Force one of the iterative routes, also on a graph small enough for a quick oracle."""
    monkeypatch.setattr(solver, "SMALL", 200)
    if request.param == "inverse":
        monkeypatch.setattr(iteration, "lanczos", lambda *_: None)
    monkeypatch.setattr(
        iteration, "break_even_degree", lambda *_: np.inf if request.param == "polynomial" else 0
    )


GRAPHS = {
    "expander": lambda: random_graph(500),
    "communities": lambda: convert(nx.planted_partition_graph(10, 50, 0.3, 0.005, seed=0)),
    "hubs": lambda: convert(nx.barabasi_albert_graph(500, 2, seed=0)),
    "path": lambda: path(500),
    "ring": lambda: convert(nx.cycle_graph(500)),
    "torus": lambda: convert(nx.grid_2d_graph(22, 22, periodic=True)),
    "star": lambda: convert(nx.star_graph(500)),
    "wheel": lambda: convert(nx.wheel_graph(500)),
    "complete": lambda: Graph.from_adjacency(1 - np.eye(300)),
    "bipartite": lambda: convert(nx.complete_bipartite_graph(20, 400)),
    "hypercube": lambda: convert(nx.hypercube_graph(9)),
    "binary tree": lambda: convert(nx.balanced_tree(2, 8)),
    "equal legs": lambda: spider(100, 5),
    "nearly equal legs": lambda: reweighted(spider(100, 5), 1e-3),
    "ring of cliques": lambda: convert(nx.ring_of_cliques(80, 6)),
    "lollipop": lambda: convert(nx.lollipop_graph(100, 400)),
    "equal parts": lambda: together(*[random_graph(70)] * 7),
    "linked stars": lambda: bridged([spider(60, 1), spider(200, 1), spider(40, 2)], 1),
    "barely linked trees": lambda: bridged([path(40)] * 3 + [convert(nx.balanced_tree(2, 7))], 1e-14),
    "isolated nodes": lambda: together(random_graph(450), Graph.from_adjacency(np.zeros((3, 3))), path(2)),
    "wild weights": lambda: reweighted(random_graph(500), 12),
    "wild grid": lambda: reweighted(convert(nx.grid_2d_graph(22, 22)), 8),
    "heavy loops": lambda: Graph.from_adjacency(random_graph(500).adjacency + 1e3 * sparse.eye_array(500)),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_matches_lapack(name, route):
    graph = GRAPHS[name]()
    expected = np.linalg.eigvalsh(graph.laplacian().toarray())
    for k in 1, 20, 70:
        basis = eigenbasis(graph, k)
        assert_right(graph, basis.values, basis.vectors, expected[:k])
        gap = expected[k] - expected[k - 1]
        assert basis.gap == (0 if gap < 1e-14 else pytest.approx(gap, abs=1e-7))


@pytest.mark.parametrize(
    "graph", [lambda: together(*[path(3)] * 200, random_graph(100)), lambda: together(*[path(2)] * 250)]
)
def test_leaves_out_hundreds_of_components(graph, route):
    graph = graph()
    null = null_space(graph)
    values, vectors = lowest_eigenpairs(graph.normalised_adjacency(), 64, known=null)
    assert_right(
        graph, values, vectors, np.linalg.eigvalsh(graph.laplacian().toarray())[null.shape[1] :][:64]
    )
    assert abs(null.T @ vectors).max() < 1e-10


@pytest.mark.parametrize("name", ["communities", "isolated nodes", "complete"])
def test_ordering_by_smooth_vectors_changes_no_answer(name, monkeypatch):
    graph = GRAPHS[name]()
    monkeypatch.setattr(solver, "SMALL", 200)
    monkeypatch.setattr(iteration, "CACHED_NODES", 0)
    monkeypatch.setattr(iteration, "break_even_degree", lambda *_: np.inf)
    basis = eigenbasis(graph, 40)
    assert_right(graph, basis.values, basis.vectors, np.linalg.eigvalsh(graph.laplacian().toarray())[:40])


@pytest.mark.parametrize("name", ["communities", "isolated nodes", "complete"])
def test_a_wider_block_changes_no_answer(name, monkeypatch):
    graph = GRAPHS[name]()
    monkeypatch.setattr(solver, "SMALL", 200)
    monkeypatch.setattr(iteration, "cheapest_panels", lambda *_: 3)
    monkeypatch.setattr(iteration, "break_even_degree", lambda *_: np.inf)
    basis = eigenbasis(graph, 10)
    assert_right(graph, basis.values, basis.vectors, np.linalg.eigvalsh(graph.laplacian().toarray())[:10])


@pytest.mark.parametrize(
    ("count", "spread", "panels"), [(70, 1e-3, 3), (10, 1e-3, 1), (70, 0.1, 1), (900, 1e-3, 1)]
)
def test_the_block_widens_only_to_pass_a_tight_cluster_within_reach(count, spread, panels):
    matrix = SimpleNamespace(shape=(10**6, 10**6), nnz=2 * 10**7)
    spectrum = Survey(*np.array([[-0.4, 0.4, 0.8], [5e5, 5e5, count], [0.1, 0.01, spread]]))
    assert cheapest_panels(matrix, spectrum, 8, 1, 32) == panels


def test_the_survey_counts_the_communities():
    rng, n, count = np.random.default_rng(0), 20_000, 100
    sources, targets = rng.integers(n, size=(2, 10 * n))
    targets[n:] += sources[n:] % count - targets[n:] % count
    graph = Graph.from_edges(np.column_stack([sources, targets]))
    spectrum = survey(graph.normalised_adjacency(), null_space(graph))
    inside, outside = spectrum.value_at(np.array([0.6, 1.4]) * count)
    assert inside > 0.85 > 0.6 > outside


def test_a_few_edges_among_many_isolated_nodes():
    graph = Graph.from_edges([(5, 9), (9, 70_000)], nodes=range(100_000))
    values, vectors = lowest_eigenpairs(graph.normalised_adjacency(), 2, known=null_space(graph))
    assert_right(graph, values, vectors, [1, 2])


def test_a_long_path_is_right_in_relative_terms():
    n = 50_000
    basis = eigenbasis(path(n), 10)
    angles = np.pi * np.arange(10) / (n - 1)
    np.testing.assert_allclose(basis.values, 2 * np.sin(angles / 2) ** 2, rtol=1e-6)
    waves = np.cos(np.outer(np.arange(n), angles)) * np.sqrt(path(n).degrees)[:, None]
    np.testing.assert_allclose(basis.vectors, waves / np.linalg.norm(waves, axis=0), atol=1e-6)
    assert basis.gap > 0


def test_finds_every_copy_on_a_large_hypercube():
    nodes = np.arange(2**13)
    graph = Graph.from_edges(np.vstack([np.column_stack([nodes, nodes ^ 2**bit]) for bit in range(13)]))
    basis = eigenbasis(graph, 100)
    expected = np.repeat(2 * np.arange(4) / 13, [math.comb(13, j) for j in range(4)])
    assert_right(graph, basis.values, basis.vectors, expected[:100])


def test_turns_to_the_inverse_when_the_weights_hide_tiny_gaps(caplog, monkeypatch):
    monkeypatch.setattr(iteration, "break_even_degree", lambda *_: 1000)
    graph = reweighted(random_graph(1000), 24)
    with caplog.at_level(logging.DEBUG, iteration.logger.name):
        basis = eigenbasis(graph, 20)
    assert caplog.messages[0].startswith("Polynomial") and caplog.messages[-1].startswith("Inverse")
    assert_right(graph, basis.values, basis.vectors, np.linalg.eigvalsh(graph.laplacian().toarray())[:20])


def test_meets_the_tolerance_where_eigenvalues_are_too_close_to_part(route):
    graph = reweighted(random_graph(400), 60)
    basis = eigenbasis(graph, 20)
    assert (
        np.linalg.norm(graph.laplacian() @ basis.vectors - basis.vectors * basis.values, axis=0).max() <= 1e-6
    )
    np.testing.assert_allclose(basis.values, np.linalg.eigvalsh(graph.laplacian().toarray())[:20], atol=1e-6)


def test_recovers_from_a_wrong_bound_on_the_spectrum(monkeypatch):
    graph = random_graph(1000)
    expected = eigenbasis(graph, 10).values
    monkeypatch.setattr(iteration.Survey, "low", -0.3)
    basis = eigenbasis(graph, 10)
    assert_right(graph, basis.values, basis.vectors, expected)


def test_raises_instead_of_returning_unconverged_vectors(monkeypatch):
    monkeypatch.setattr(iteration, "MAX_PASSES", 1)
    with pytest.raises(ConvergenceError, match="did not converge"):
        eigenbasis(random_graph(1000), 10)


@pytest.mark.parametrize("large", [polynomial.LARGE, 5000])
@pytest.mark.parametrize("graph", [lambda: random_graph(400), lambda: random_graph(5000), lambda: path(5000)])
def test_the_number_of_threads_changes_no_bit(graph, large, monkeypatch):
    monkeypatch.setattr(polynomial, "LARGE", large)
    results = []
    for threads in 1, 3:
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        with threadpool_limits(min(threads, 2)):
            results.append(eigenbasis(graph(), 40).vectors)
    np.testing.assert_array_equal(*results)


def test_callers_in_several_threads_agree_and_leave_blas_as_it_was():
    graph = random_graph(1000)
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        first, *others = pool.map(lambda _: eigenbasis(graph, 10).vectors, range(4))
        assert threadpool_info() == before
    assert all(np.array_equal(first, other) for other in others)


def solve_and_compare(graph, expected):
    np.testing.assert_array_equal(eigenbasis(graph, 10).vectors, expected)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_works_after_a_fork_in_the_middle_of_another_threads_call():
    graph, inside, forked = random_graph(1000), threading.Event(), threading.Event()
    arguments = graph, eigenbasis(graph, 10).vectors
    child = multiprocessing.get_context("fork").Process(target=solve_and_compare, args=arguments, daemon=True)

    def hold():
        with cores.serial_blas():
            inside.set()
            forked.wait(60)

    threading.Thread(target=hold).start()
    inside.wait()
    child.start()
    forked.set()
    child.join(60)
    assert child.exitcode == 0


def test_a_small_graph_loads_no_compiler():
    code = "import sys, graphdr as gd; gd.eigenbasis(gd.Graph.from_edges([(0, 1)]), 2)\n"
    code += "print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("graph", "k", "answers"),
    [
        (lambda: path(1000), 20, True),
        (lambda: together(path(700), path(310), path(2)), 20, True),
        (lambda: convert(nx.cycle_graph(1000)), 20, True),  # rounding brings in the second copies
        (lambda: spider(50, 20), 8, False),  # the lowest eigenvalue has 49 copies
    ],
)
def test_one_vector_answers_only_when_it_has_missed_nothing(graph, k, answers):
    graph = graph()
    matrix, null = graph.normalised_adjacency(), null_space(graph)
    found = lanczos(matrix, null, k, solver.TOLERANCE, InverseFilter(matrix))
    assert (found is not None) == answers
    if answers:
        assert_right(graph, *found[:2], np.linalg.eigvalsh(graph.laplacian().toarray())[null.shape[1] :][:k])
