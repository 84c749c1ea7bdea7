"""Learning the variances from the rewards, by MacKay's fixed-point steps under weak priors."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, cholesky, lapack

from graphdr.policies.adaptive.settings import Settings

CACHED_ROWS = 1024


class Variances(NamedTuple):
    blocks: np.ndarray  # of each coefficient in a block
    residual: float  # τ² at the mean log degree
    slope: float  # of log τ² against the degree score
    unlinked: float  # τ² of an item without edges, which holds what the graph explains of the others
    noise: float

    def residuals(self, degree_scores: np.ndarray, unlinked: np.ndarray) -> np.ndarray:
        return np.where(unlinked, self.unlinked, self.residual * np.exp(self.slope * degree_scores))


def first_guess(guesses: np.ndarray, settings: Settings) -> Variances:
    """Give the residual all that the blocks and the noise leave."""
    whole = (1 - settings.noise_guess) * settings.residuals
    return Variances(guesses, max(whole - guesses[:-1].sum(), 0.0), 0.0, whole, settings.noise_guess)


def units(tallies: np.ndarray) -> tuple[float, float, float, float]:
    """Return the rewards' number, mean, sum of squares and standard deviation."""
    counts, means = tallies["count"], tallies["average"]
    total, first = (
        counts.sum(),
        means[:1].sum(),
    )  # measured from one of them, equal rewards have no spread at all
    centre = first + counts @ (means - first) / (total or 1)
    spread = tallies["squares"].sum() + counts @ (means - centre) ** 2
    observations = np.sum(tallies["freedom"] + tallies["squared_weights"] / counts)
    return total, centre, spread, np.sqrt(spread / (observations or 1)) or 1.0


class Evidence:
    """The rewards so far in standard units, for some of the arms that were played.

    `rows` starts with the intercept's column, followed by blocks of the given `sizes`. Faded rewards are as
    precise as ever, only less relevant, so the variances are fitted on `effective` counts.
    """

    def __init__(
        self,
        rows: np.ndarray,
        degree_scores: np.ndarray,
        tallies: np.ndarray,
        sizes: np.ndarray,
        centre: float,
        scale: float,
        settings: Settings,
        effective: bool,
    ) -> None:
        self.rows, self.degree_scores, self.settings = rows, degree_scores, settings
        self.block_of, self.unlinked = np.repeat(np.arange(len(sizes)), sizes), rows[:, -1] > 0
        self.counts = tallies["count"] * (tallies["count"] / tallies["squared_weights"] if effective else 1)
        self.means, self.squares = (tallies["average"] - centre) / scale, tallies["squares"] / scale**2
        self.freedom = tallies["freedom"]

    def posterior(self, variances: Variances, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Given each arm's τ², return the mean of α, and a lower triangle R with RᵀR its covariance."""
        weights = self._weights(residuals, variances.noise)
        precision = np.diag(1 / np.append(1.0, variances.blocks[self.block_of]))
        for start in range(0, len(weights), CACHED_ROWS):
            part = slice(start, start + CACHED_ROWS)
            weighted = self.rows[part] * np.sqrt(weights[part])[:, None]
            precision += weighted.T @ weighted
        root = lapack.dtrtri(cholesky(precision, lower=True, check_finite=False), lower=True)[0]
        return root.T @ (root @ (weights * self.means @ self.rows)), root

    def improve(self, variances: Variances, guesses: np.ndarray) -> Variances:
        """Set each variance to its terms' sum of squares, over how many of them the data determine."""
        settings, residuals = self.settings, variances.residuals(self.degree_scores, self.unlinked)
        alpha, root = self.posterior(variances, residuals)
        played, weights = len(self.rows), self._weights(residuals, variances.noise)
        determined = 1 - np.sum(root**2, axis=0)[1:] / variances.blocks[self.block_of]
        block_squares, block_freedom = (np.bincount(self.block_of, x) for x in (alpha[1:] ** 2, determined))

        # What α leaves of an arm's mean reward is split between its residual and the noise.
        errors = self.means - self.rows @ alpha
        whitened = blas.dtrmm(1.0, root, self.rows.T, lower=True)
        left = 1 - weights * np.einsum("ij,ij->j", whitened, whitened)
        share = weights * residuals
        squares, freedom = share * weights * errors**2, share * left  # the squares are in units of τ²
        own_squares, own_freedom = variances.residual * (squares @ ~self.unlinked), freedom @ ~self.unlinked

        # Where items differ by little beside the noise, as with clicks, all the guesses shrink together.
        found = (np.sum(block_squares / guesses) + own_squares / settings.residual_guess) / settings.faint
        strength = min((found + 1) / (block_freedom.sum() + own_freedom + 1), 1)
        blocks = block_squares + strength * guesses * (1 + settings.few_for_blocks / (played + 1))
        blocks /= block_freedom + 1
        residual = strength * settings.residual_guess * (1 + settings.few_for_residual / (played + 1))
        residual = (own_squares + residual) / (own_freedom + 1)
        unlinked = variances.unlinked * (squares @ self.unlinked) + residual + variances.blocks[:-1].sum()
        unlinked /= freedom @ self.unlinked + 1
        noise = self.squares.sum() + self.counts @ ((1 - share) * errors) ** 2
        noise += settings.noise_weight * settings.noise_guess
        noise /= self.freedom.sum() + (1 - share) @ left + settings.noise_weight

        # The slope has no such equation, and takes a step of Fisher scoring.
        excess = squares * variances.residual / residual - freedom
        gradient = self.degree_scores @ excess / 2 - settings.slope_precision * variances.slope
        step = gradient / (self.degree_scores**2 @ freedom**2 / 2 + settings.slope_precision)
        slope = variances.slope + step.clip(-settings.longest_step, settings.longest_step)
        return Variances(blocks, residual * settings.residuals, slope, unlinked * settings.residuals, noise)

    def solve(self, variances: Variances) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each arm's τ², and the posterior under them.

        An arm that is far from its prediction, reward after reward, gets a τ² of its own.
        """
        settings, usual = self.settings, variances.residuals(self.degree_scores, self.unlinked)
        alpha, root = self.posterior(variances, usual)
        squared_errors = (self.means - self.rows @ alpha) ** 2
        # By its own scatter, if that is larger, so that one click or one large sale proves nothing.
        scatter = np.maximum(variances.noise, self.squares / np.maximum(self.freedom, 1))
        stands_out = squared_errors > settings.stands_out**2 * (usual + scatter / self.counts)
        stands_out &= (self.counts >= settings.fewest_to_stand_out) & settings.residuals
        if not stands_out.any():
            return usual, alpha, root
        residuals = np.where(stands_out, squared_errors, usual)
        return residuals, *self.posterior(variances, residuals)

    def _weights(self, residuals: np.ndarray, noise: float) -> np.ndarray:
        """Return the precision of each arm's mean reward, given α."""
        return self.counts / (self.counts * residuals + noise)
