"""An assessment in plain words."""

import textwrap

import numpy as np

from graphdr.assess.assessment import Assessment
from graphdr.assess.personalising import Personalising
from graphdr.assess.regret import REPLICATES, Simulation

POLICIES = {
    "adaptive": "AdaptiveGraphDR",
    "graphdr": "GraphDRLinUCB",
    "shuffled": "GraphDRLinUCB, shuffled graph",
    "pca": "LinUCB on content",
    "linucb": "LinUCB, each item alone",
    "thompson": "Thompson sampling",
    "epsilon_greedy": "Epsilon-greedy",
    "popular": "Most popular",
    "random": "Random choice",
}
HEADLINES = {
    "helps": "The graph helps.",
    "no evidence": "There is no sign that the graph helps.",
    "too little data": "There is too little data to say whether the graph helps.",
    "circular": "These rewards cannot test this graph: it seems to have been built from them.",
}
MOST_CLASSES = 100
WIDTH = 100


def summary(result: Assessment) -> str:
    """Return the whole verdict as text for a terminal."""
    blocks = [HEADLINES[result.verdict] + "\n" + "\n".join(map(_wrapped, findings(result)))]
    if result.simulation:
        lines = ["  {:<30}{:>12}{:>26}{:>7}".format(*row) for row in regret_rows(result)]
        title = "Simulated regret, its 95% interval, and its share of random choice's:"
        blocks.append("\n".join([title, *lines]))
        blocks.append(_wrapped(assumptions(result, result.simulation)))
    if notes := caveats(result):
        blocks.append("\n".join(["Keep in mind:", *(_wrapped(f"- {note}", "  ") for note in notes)]))
    return "\n\n".join(blocks)


def findings(result: Assessment) -> list[str]:
    facts = result.as_dict()
    users = f" from {facts['users']:,} users" if facts["users"] else ""
    sentences = [
        _evidence(result),
        f"The graph has {facts['items']:,} items and {facts['edges']:,} edges; {facts['rewarded_items']:,} "
        f"of the items have {facts['rewards']:,} rewards{users}.",
    ]
    if result.split:
        sentences.append(
            f"It was built from the {result.split.n_rewards:,} rewards of {result.split.n_users:,} other "
            "users, which take no part in the test."
        )
    if result.k:
        share = result.predictions["graphdr"].explained[result.k]
        sentences.append(
            f"A good k is {result.k}: it predicts {share:.0%} of the variance in held-out items' means."
        )
    elif result.graph_helps and result.predictions:
        sentences.append("No k is good: neighbours are alike, but the lowest eigenvectors do not show it.")
    if result.better_reducer:
        graph, content = (max(facts["explained"][name], 0) for name in ("graphdr", "pca"))
        outcome = {
            "graph": "The graph predicts the rewards better than the content",
            "content": "The content predicts the rewards better than the graph",
            "tie": "Neither the graph nor the content clearly predicts the rewards better",
        }[result.better_reducer]
        sentences.append(f"{outcome} (at their best k: graph {graph:.0%}, content {content:.0%}).")
    if result.simulation:
        sentences.append(_against_rivals(result.simulation))
    if result.personalising:
        sentences.append(_personalising(result.personalising))
    return sentences


def _personalising(found: Personalising) -> str:
    if found.verdict == "too little data":
        return "Too few users have several rewards to tell whether personalising would pay."
    if found.verdict == "no evidence":
        return (
            "There is no evidence that personalising would pay: knowing the user did not order items better."
        )
    return (
        f"Personalising would pay: of two held-out items, PersonalGraphDR picks one with a reward "
        f"{found.gain:.2g} higher on average when it knows the user "
        f"(95% interval {found.low:.2g} to {found.high:.2g})."
    )


def _against_rivals(simulation: Simulation) -> str:
    low, high = simulation.saving
    outcome = (
        "less regret than" if low > 0 else "more regret than" if high < 0 else "about the same regret as"
    )
    ours, theirs = (simulation.finals[name].mean() for name in ("adaptive", simulation.best_rival))
    return (
        f"In simulation AdaptiveGraphDR has {outcome} the best of the three usual rivals, "
        f"{POLICIES[simulation.best_rival]} ({_amount(ours, theirs)} against {_amount(theirs, theirs)})."
    )


def _evidence(result: Assessment) -> str:
    if result.circular:
        return (
            "Its edges join items that these very users happened to reward together, and such a graph can "
            "pass the test even on coin flips. Give graphdr assess the log alone (in Python, assess_log): "
            "it builds the graph from some users and tests it on the others."
        )
    if not result.effects.values.any():
        return "The items' rewards do not differ" + ("." if result.data.users is None else " within users.")
    verb = "explains" if result.graph_helps else "does not clearly explain"
    sentence = f"It {verb} the rewards better than a shuffled graph does (p = {result.p_value:.3f})."
    if result.graph_helps:
        return sentence
    power = round(result.significance.power, 1)
    how_often = f"about {power:.0%}" if power else "at most 5%"
    return (
        f"{sentence} If regions of the graph typically raised or lowered {_effect(result)}, this much data "
        f"would show it {how_often} of the time."
    )


def _effect(result: Assessment) -> str:
    effect, level = result.significance.effect, result.effects.level
    if result.effects.kind == "scores":
        return f"the mean reward by {effect:.2g}"
    what = f"the click rate of {100 * level:.3g}%" if result.effects.kind == "clicks" else "the mean reward"
    return f"{what} by a relative {100 * effect / level:.3g}%"


def regret_rows(result: Assessment) -> list[tuple[str, str, str, str]]:
    """Return each policy's name, regret, interval and share of random choice's regret."""
    if not result.simulation:
        return []
    regrets, rows = result.regret, []
    for name, regret in regrets.items():
        mean, low, high = (_amount(x, regrets["random"]) for x in (regret, *result.simulation.interval(name)))
        interval = "exact" if name == "random" else f"{low} to {high}"
        rows.append((POLICIES[name], mean, interval, f"{regret / regrets['random']:.0%}"))
    return rows


def _amount(value: float, like: float) -> str:
    """Give `value` the decimals with which `like` shows about four digits."""
    return f"{value:,.{max(0, 3 - int(np.log10(like or 1)))}f}"


def assumptions(result: Assessment, simulation: Simulation) -> str:
    source = "a guess, as the rewards do not show it" if result.effects.noise is None else "as in the log"
    rewards = {
        "clicks": "clicks drawn at each item's rate",
        "amounts": "amounts drawn from the log and scaled to each item's mean",
        "scores": f"Gaussian noise of {simulation.noise:.3g} ({source})",
    }[simulation.kind]
    return (
        "This assumes that the rewarded items' means, estimated without the graph, are the truth. Their "
        "errors do not follow the graph, so a noisy log understates what it can do. Each figure is the mean "
        f"of {REPLICATES} runs of {simulation.horizon:,} rounds, with {simulation.n_candidates} candidates a "
        f"round and {rewards}. The intervals cover the luck of the runs, not the errors of the means. All "
        "policies start without rewards, and all but AdaptiveGraphDR and Thompson sampling were tuned on "
        "these means."
    )


def caveats(result: Assessment) -> list[str]:
    """Return what the data cannot rule out, and what was left out."""
    data, notes = result.data, [] if result.circular else _origin_caveats(result) + _user_caveats(result)
    if _looks_like_classes(result):
        notes.append(
            "The rewards are a few whole numbers, one per item. If they are class labels, the test holds, "
            "but k and the regret depend on how the classes happen to be numbered."
        )
    if result.simulation and result.main_items < data.graph.n:
        notes.append(
            f"The test uses all components. The rest uses the large ones, with {result.main_items:,} items."
        )
    if result.is_conclusive and not result.simulation:
        notes.append(
            "The graph's large components have too few different rewards to choose k or to simulate."
        )
    if result.simulation and data.features is not None and not result.better_reducer:
        notes.append("The features are the same for all items, so they were not used.")
    return notes + [
        f"{kind.capitalize()}: {len(ids):,}, such as {', '.join(map(repr, ids[:5]))}."
        for kind, ids in data.unmatched.items()
        if ids
    ]


def _origin_caveats(result: Assessment) -> list[str]:
    if not result.graph_helps:
        return []
    if result.split:
        return [
            "The graph carries something of the other users' rewards, of which the simulated rivals know "
            "nothing. graphdr evaluate compares policies that have all learned from the same log."
        ]
    return [
        "If the graph was built from these same rewards, the verdict is void, and that cannot always be "
        "detected. Then give graphdr assess the log alone, with its users."
    ]


def _user_caveats(result: Assessment) -> list[str]:
    doubt = "linked items may look alike only because the same kind of user saw them"
    if result.data.users is None:
        return [f"There is no user column. If users differ in how much they reward, {doubt}."]
    impressions = result.effects.visits.sum(axis=0)
    if (alone := impressions[0] / impressions.sum()) > 0.5:
        return [f"{alone:.0%} of the rewards come from users who saw only one item, so {doubt}."]
    if not result.graph_helps:
        return [
            "Only differences within a user count. Parts of the graph that share no users are not compared."
        ]
    return []


def _looks_like_classes(result: Assessment) -> bool:
    rewards = result.data.rewards
    is_table = len(rewards) == result.data.impressions.sum() == len(result.effects.nodes)
    return (
        is_table
        and not (rewards % 1).any()
        and 2 < len(np.unique(rewards)) <= min(MOST_CLASSES, len(rewards) / 4)
    )


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)
