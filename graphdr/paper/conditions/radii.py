"""GraphDR and full LinUCB as they play when the radius is not tuned."""

import math

from graphdr.baselines.tabular import OneHotLinUCB
from graphdr.paper.conditions.duels import Entrant
from graphdr.paper.conditions.wording import THEORETICAL
from graphdr.paper.methods import reducers
from graphdr.paper.problem import Problem
from graphdr.paper.running.tuning import fixed
from graphdr.policies.linear import LinUCB
from graphdr.policies.ridge import TheoreticalRadius


def with_radius(graphdr: Entrant, linucb: Entrant, radius: str | float) -> tuple[Entrant, Entrant]:
    """Give both the theoretical radius, or give full LinUCB alone a fixed one and the usual ridge of 1."""
    if radius == THEORETICAL:
        return Entrant(theoretical_graphdr, {"k": graphdr.grid["k"]}), Entrant(theoretical_linucb, {})
    return graphdr, linucb._replace(grid=fixed({"ridge": 1.0, "beta": radius}))


def theoretical_graphdr(problem: Problem, seed: int, *, k: int) -> LinUCB:
    return reducers.graphdr(problem, seed, k=k, beta=_radius(problem))


def theoretical_linucb(problem: Problem, seed: int) -> OneHotLinUCB:
    return OneHotLinUCB(problem.graph.n, ridge=1.0, beta=_radius(problem), seed=seed)


def _radius(problem: Problem) -> TheoreticalRadius:
    return TheoreticalRadius(noise=problem.noise, norm=math.sqrt(problem.graph.n))  # θ has mean square 1
