"""Chebyshev filters: polynomials of an operator that let its largest eigenvectors outgrow the rest.

If the operator's unwanted eigenvalues are mapped into [-1, 1], the polynomial of degree m keeps them
there, and multiplies an eigenvector at cosh(rate) by cosh(m * rate).
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphdr._utils.progress import counter
from graphdr.spectral.cores import Map, spans
from graphdr.spectral.subspace import Subspace

# The logarithm of the most that one direction may grow before rounding drowns the others.
HEADROOM = 13.0
FLOOR = -1.001  # surely below the spectrum


@dataclass(frozen=True)
class Interval:
    """The eigenvalues of the operator that a filter damps."""

    low: float
    high: float

    @classmethod
    def below(cls, value: float, rate: float, low: float) -> "Interval":
        """Return the interval from `low` under which `value` grows at `rate`."""
        return cls(low, low + 2 * (value - low) / (1 + np.cosh(rate)))

    @property
    def centre(self) -> float:
        return (self.high + self.low) / 2

    @property
    def radius(self) -> float:
        return (self.high - self.low) / 2

    def rates(self, values: np.ndarray) -> np.ndarray:
        return np.arccosh(np.maximum((values - self.centre) / self.radius, 1 + 1e-15))


class Filter(ABC):
    """An operator with the eigenvectors of L, whose eigenvalues fall from the wanted end to `low`."""

    low: float
    dtype: type
    panel: int  # columns that are filtered together
    shares_rows = False  # whether threads share each product, or take a panel each
    spare_degrees: float  # that cost little beside a Rayleigh-Ritz step
    least_rate: float  # what to aim for at first, while the block shows no gap

    @classmethod
    def block_shape(cls, k: int) -> tuple[int, int]:
        """Return the number and width of the panels. Their spare vectors open a gap after the k-th."""
        return math.ceil((1.2 * k + 5) / cls.panel), cls.panel

    @abstractmethod
    def eigenvalues(self, values: np.ndarray) -> np.ndarray:
        """Map eigenvalues of L to the operator's."""

    @abstractmethod
    def highest(self, space: Subspace) -> np.ndarray:
        """Return how large an eigenvalue of the operator each vector may yet turn out to have."""

    @abstractmethod
    def recurrence(
        self, space: Subspace, columns: slice, damped: Interval, degree: int, threads: Map
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Filter `columns`, the end of a panel, in place. Pause at each degree with the last two terms."""

    def apply(self, space: Subspace, damped: Interval, degrees: np.ndarray, locked: int) -> None:
        """Filter each panel to its own degree, but for the first `locked` vectors.

        Those and the known vectors grow fastest, from rounding alone, so they are removed as often as needed.
        """
        rates = damped.rates(self.eigenvalues(np.append(0.0, space.values[:locked])))
        # With powers of two, the vectors due at any step are the first few.
        periods = 2 ** np.log2(np.maximum(HEADROOM / rates, 1)).astype(int)
        periods = periods[rates * degrees.max() > HEADROOM]
        converged: np.ndarray = space.vectors[:, : len(periods[1:])].astype(self.dtype)
        across, within = (map, space.threads) if self.shares_rows else (space.threads, map)

        def filter_panel(panel: int) -> None:
            columns = slice(max(locked, panel * self.panel), (panel + 1) * self.panel)
            for step, terms in enumerate(self.recurrence(space, columns, damped, degrees[panel], within), 1):
                bar.update()
                if due := len(periods) and np.count_nonzero(step % periods == 0):
                    for term in terms:
                        space.remove_known(term)
                        if due > 1:
                            _project_out(converged[:, : due - 1], term, within)

        with counter(f"Eigenvectors, pass {space.passes + 1}", int(degrees.sum())) as bar:
            list(across(filter_panel, np.flatnonzero(degrees)))


def _project_out(basis: np.ndarray, panel: np.ndarray, threads: Map) -> None:
    pieces = spans(len(panel), 4096)
    overlaps = sum(threads(lambda rows: basis[rows].T @ panel[rows], pieces))

    def subtract(rows: slice) -> None:
        panel[rows] -= np.dot(basis[rows], overlaps)

    list(threads(subtract, pieces))
