"""Screening wild rewards, such as an error code logged as a sale.

The third lowest and third highest rewards mark the confirmed range. A reward far outside it is held back,
and counts after all once the range has grown towards it. So at most two are held on each side.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

WITNESSES = 3


@dataclass
class Extreme:
    value: float
    slot: int
    impressions: float
    weight: float
    held: bool = False


@dataclass
class Extremes:
    """The three lowest and three highest rewards in ascending order, and the limits that they set."""

    allowance: float
    entries: list[Extreme] = field(default_factory=list)
    limits: tuple[float, float] = (-math.inf, math.inf)

    @property
    def confirmed(self) -> tuple[float, float]:
        if len(self.entries) < 2 * WITNESSES:
            return math.inf, -math.inf
        return self.entries[WITNESSES - 1].value, self.entries[-WITNESSES].value

    def contenders(self, values: np.ndarray) -> np.ndarray:
        """Return the positions of the values that would be among the extremes."""
        low, high = self.confirmed
        outside = np.flatnonzero((values < low) | (values > high))
        if len(outside) <= 2 * WITNESSES:
            return outside
        found: list[Any] = []
        for signed in -values[outside], values[outside]:  # a few passes are quicker than a partition
            for _ in range(WITNESSES):
                signed[found] = -math.inf
                found.append(signed.argmax())
        return outside[found]

    def review(self, new: list[Extreme], centre: float, ready: bool) -> list[Extreme]:
        """Judge new rewards, and return the earlier ones whose verdict has changed.

        Nothing is held until the caller is once `ready`, nor while the confirmed rewards are all equal.
        So a reward may be counted at first, and held later.
        """
        earlier, everyone = self.entries, sorted([*self.entries, *new], key=lambda entry: entry.value)
        self.entries = everyone[:WITNESSES] + everyone[WITNESSES:][-WITNESSES:]
        low, high = self.confirmed
        if not (low < high and (ready or self.limits[1] < math.inf)):
            return []
        # Each side is measured by its own tail, so that large sales are allowed more than large refunds.
        centre, least = min(max(centre, low), high), (high - low) / 4
        below, above = (self.allowance * max(tail, least) for tail in (centre - low, high - centre))
        floor, ceiling = self.limits if self.limits[1] < math.inf else (low, high)  # they never narrow
        self.limits = min(low - below, floor), max(high + above, ceiling)
        changed = [entry for entry in earlier if entry.held == self.allows(entry.value)]
        for entry in everyone:
            entry.held = not self.allows(entry.value)
        return changed

    def allows(self, value: float) -> bool:
        return self.limits[0] <= value <= self.limits[1]
