"""Gaussian mixtures and Fisher vectors as float32 matrix products on blocks that stay in cache.

A point x is expanded to (x, x^2, 1). Its log-density under every mode is then one product, and
the moments of every mode are another.
"""

import numpy as np

from bench.peers import Array
from bench.peers.vlfeat import Mixture

BLOCK = 1024
# Posteriors below e^-30 do not matter, and would become slow subnormal numbers.
LEAST_EXPONENT = -30


def expand(columns: Array) -> Array:
    """(x, x^2, 1) for points in columns."""
    dims, count = columns.shape
    expanded = np.empty((2 * dims + 1, count), np.float32)
    expanded[:dims] = columns
    np.square(columns, out=expanded[dims:-1])
    expanded[-1] = 1
    return expanded


def coefficients(mixture: Mixture) -> Array:
    """Log-densities, up to a constant, are these times an expanded point."""
    weights, means, variances = mixture
    constants = np.log(weights) - np.sum(np.log(variances) + means**2 / variances, axis=1) / 2
    return np.column_stack([means / variances, -0.5 / variances, constants]).astype(np.float32)


def moments(expanded: Array, terms: Array) -> tuple[Array, float]:
    """The expanded points summed by posterior for each mode, and their log-likelihood."""
    posteriors: Array = terms @ expanded
    largest = posteriors.max(axis=0)
    posteriors -= largest
    np.clip(posteriors, LEAST_EXPONENT, 0, out=posteriors)
    np.exp(posteriors, out=posteriors)
    totals = posteriors.sum(axis=0)
    posteriors *= 1 / totals
    return posteriors @ expanded.T, float(np.sum(largest + np.log(totals)))


def split_moments(sums: Array) -> tuple[Array, Array, Array]:
    """The zeroth, first and second."""
    dims = sums.shape[1] // 2
    return sums[:, -1:], sums[:, :dims], sums[:, dims:-1]


def fit(points: Array, modes: int, iterations: int) -> Mixture:
    """Expectation-maximisation from randomly chosen points."""
    blocks = [expand(points[start : start + BLOCK].T) for start in range(0, len(points), BLOCK)]
    spread = points.var(axis=0)
    seeds = np.random.default_rng(0).permutation(points)[:modes]
    mixture = Mixture(np.full(modes, 1 / modes), seeds, np.broadcast_to(spread, seeds.shape))
    likelihoods = [np.inf]
    for _ in range(iterations):
        terms = coefficients(mixture)
        parts, block_likelihoods = zip(*(moments(block, terms) for block in blocks), strict=True)
        mass, first, second = split_moments(np.sum(parts, axis=0, dtype=float))
        means = first / mass
        variances = np.maximum(second / mass - means**2, 1e-4 * spread.max())
        mixture = Mixture(mass.ravel() / len(points), means, variances)
        likelihoods.append(sum(block_likelihoods))
        if abs(likelihoods[-2] / likelihoods[-1] - 1) < 1e-5:
            break
    return mixture


def fisher_sum(sums: Array, mixture: Mixture) -> Array:
    """The summed Fisher vectors of points with these moments, not normalised."""
    weights, means, variances = mixture
    mass, first, second = split_moments(sums)
    offsets: Array = first - mass * means
    squares: Array = second - means * (first + offsets)
    scale = 1 / np.sqrt(weights)[:, np.newaxis]
    halves = offsets / np.sqrt(variances), (squares / variances - mass) / np.sqrt(2)
    return np.concatenate([(scale * half).ravel() for half in halves])
