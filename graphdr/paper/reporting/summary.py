"""The five sentences with which the report, the paper and the README open. Each is true of any outcome."""

from typing import Any

import pandas as pd

from graphdr.paper.analysis.statistics import NOT_EVALUATED
from graphdr.paper.reporting.tables import as_words, counted

THEORY = {
    "scaling": "the k√T rate",
    "robustness": "the bound for a noisy graph",
    "residual": "the low cost of a benign residual",
}


def summarise(claims: pd.DataFrame, conditions: pd.DataFrame, claimed: float, k: int) -> pd.DataFrame:
    """`conditions` is that stage's one-row summary, if it has one, and `claimed` the paper's gain."""
    found = {claim.key: claim for claim in claims.itertuples()}
    others = any(row.datasets != found["gain_real"].datasets for row in conditions.itertuples())
    gain = "With data that are not the paper's, the gain" if others else "The gain"
    answers = {
        "How large is the gain?": _gain(found["gain_real"], found["gain_synthetic"], claimed),
        "When is it as large as claimed?": when_claimed(conditions, claimed, k, gain),
        "Does it come from the graph?": _control(found["shuffle_real"]),
        "Do other graph methods do worse?": _rivals(found["rivals_tuned"], found["rivals_default"]),
        "Does the theory hold?": _theory({name: found[key].verdict for key, name in THEORY.items()}),
    }
    return pd.DataFrame(answers.items(), columns=["Question", "Answer"])


def _gain(real: Any, synthetic: Any, claimed: float) -> str:
    places = (
        (real, f"on {real.datasets:.0f} of the paper's datasets"),
        (synthetic, "on synthetic rewards, where GraphDR is given the right k"),
    )
    gains = [f"{_times(claim.value)} {place}" for claim, place in places if claim.datasets > 0]
    if not gains:
        return f"The gain over full LinUCB was {NOT_EVALUATED}."
    return (
        f"The paper reports that full LinUCB has {claimed:g} times the regret of GraphDR; we measure "
        f"{as_words(gains)}."
    )


def when_claimed(conditions: pd.DataFrame, claimed: float, k: int, gain: str = "The gain") -> str:
    """Say how much of the reward `k` eigenvectors must capture for the paper's gain to appear."""
    if conditions.empty:
        return f"The conditions for a gain of {claimed:g} times were {NOT_EVALUATED} on the paper's datasets."
    (found,) = conditions.itertuples()
    shares = dict.fromkeys(f"{share:.0%}" for share in (found.real_captured_min, found.real_captured_max))
    smoothed = f"if we smooth the rewards until the graph's {k} lowest eigenvectors capture"
    real = f"of the rewards as they come, they capture {' to '.join(shares)}"
    if pd.isna(found.captured_needed):
        return f"{gain} is {_times(found.full_ratio)} even {smoothed} all of them; {real}."
    return f"{gain} reaches {claimed:g} times {smoothed} {found.captured_needed:.0%} of them; {real}."


def _control(shuffle: Any) -> str:
    if not shuffle.datasets > 0:
        return f"Shuffling the graph was {NOT_EVALUATED} on the paper's datasets."
    return (
        f"On the paper's datasets, shuffling the graph gives GraphDR {_times(shuffle.value)} as much regret."
    )


def _rivals(tuned: Any, default: Any) -> str:
    settings = ((tuned, "when all are tuned"), (default, "when all run at their defaults"))
    wins = [
        f"on {claim.value:.0f} of {counted(claim.datasets, 'dataset')} {setting}"
        for claim, setting in settings
        if claim.datasets > 0
    ]
    if not wins:
        return f"The graph-aware rivals were {NOT_EVALUATED} on the paper's datasets."
    return f"GraphDR beats all of its graph-aware rivals {', and '.join(wins)}."


def _theory(verdicts: dict[str, str]) -> str:
    parts = [
        f"{name} {verdict.replace(', but', ' but is') if verdict.startswith('holds') else 'is ' + verdict}"
        for name, verdict in verdicts.items()
    ]
    return f"In our reconstruction of the theory, {', '.join(parts[:-1])}, and {parts[-1]}."


def _times(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 9.95 else 1}f} times"
