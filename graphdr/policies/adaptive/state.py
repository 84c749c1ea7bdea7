"""All that the compiled code knows. Tallies are in the rewards' units; the rest is in standard units,
(reward − centre) / scale.
"""

import math
from typing import NamedTuple

import numpy as np

from graphdr._compiled import simd
from graphdr._compiled.records import record, records
from graphdr.policies.adaptive.settings import Settings
from graphdr.policies.adaptive.tallies import blank_tallies
from graphdr.policies.regression import NO_ARM, blank_estimate

BETS = (1.0, -1.0, 1 / 4, -1 / 4, 1 / 16, -1 / 16)  # the changes watched for, in standard deviations
_COMPILED_SETTINGS = (
    "radius",
    "sharing",
    "odd_share",
    "odd_variance",
    "long_replays",
    "trial_pace",
    "most_trials",
    "awaited_fading",
    "awaited_scatter",
    "queue_replays",
    "patience",
    "alarm",
    "softness",
    "soft_share",
    "floor_price",
)


class State(NamedTuple):
    features: np.ndarray  # row a is z_a
    tallies: np.ndarray
    arms: np.ndarray
    ceilings: np.ndarray  # apart from `arms`, so that a pass over every item reads little memory
    awaited: np.ndarray  # each arm's selections since its last reward
    watches: np.ndarray  # one for each arm and bet
    inverse: np.ndarray  # V⁻¹, the posterior covariance of α
    alpha: np.ndarray  # its posterior mean
    solved: np.ndarray  # these two are kept by `regression`
    owed: np.ndarray
    numbers: np.ndarray


def blank_arms(n: int, k: int) -> dict[str, np.ndarray]:
    """Return the fields that have a row for each arm."""
    return {
        "features": simd.padded(np.broadcast_to(0.0, (n, k))),
        "tallies": blank_tallies(n),
        "arms": records(
            n,
            residual=0.0,  # τ²
            bonus=math.inf,  # as last computed; it only falls between refits, so never below the true one
            hope=-math.inf,  # its index as a long shot; infinite while it waits for a first trial
            length=0.0,  # of z
            degree_score=0.0,
        ),
        # An arm's index is at most height + slope · travel.
        "ceilings": records(n, height=math.inf, slope=0.0),
        "awaited": np.zeros(n, np.float32),
        "watches": records(n * len(BETS), wealth=1.0, count=0.0, total=0.0).reshape(n, len(BETS)),
    }


def blank_state(n: int, k: int, settings: Settings, half_life: float | None) -> State:
    numbers = record(
        **{name: float(getattr(settings, name)) for name in _COMPILED_SETTINGS},
        # Set by each refit.
        noise_variance=0.0,
        centre=0.0,
        scale=1.0,
        replays=0.0,
        trial_index=0.0,  # added to the index of an arm that waits for a first trial
        fitted_rounds=0.0,
        refit_rounds=0.0,
        refit_spread=0.0,
        # Moved by each reward.
        rounds=0.0,
        spread=0.0,  # the rewards' sum of squares about the centre
        most_played=0.0,  # the largest count
        weight=1.0,  # of the latest reward: with a half-life, new ones weigh more until a refit fades all
        growth=2 ** (1 / (half_life or math.inf)),
        trials_owed=0.0,
        trial_cursor=0.0,
        waited=0.0,
        queue=0.0,  # the longest of `awaited`, to a factor of two
        travel=0.0,  # the length of α's path
        solved_arm=NO_ARM,
        owed_scale=0.0,
        # A reward outside these goes to Python to be screened.
        lowest=math.inf,
        highest=-math.inf,
        suspect_arm=NO_ARM,
        suspect_reward=0.0,
    )
    if half_life == math.inf:
        numbers["alarm"] = math.inf
    return State(**blank_arms(n, k), **blank_estimate(k), numbers=numbers)
