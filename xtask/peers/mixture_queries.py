"""The closed forms of a Gaussian mixture's queries, which scikit-learn leaves to its users."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, ndtr, softmax

Array = NDArray[np.float64]


def log_parts(mixture: Any, rows: Array, seen: list[int]) -> Array:
    """Each component's weight times its density of the columns `seen`, in logs."""
    logs = np.empty((len(rows), mixture.n_components))
    values = rows[:, seen]
    for k, covariance in enumerate(mixture.covariances_):
        factor = np.linalg.inv(np.linalg.cholesky(covariance[np.ix_(seen, seen)]))
        scores = (values - mixture.means_[k, seen]) @ factor.T
        logs[:, k] = np.log(factor.diagonal()).sum() - 0.5 * np.einsum("ij,ij->i", scores, scores)
    return np.asarray(logs + np.log(mixture.weights_) - 0.5 * len(seen) * np.log(2 * np.pi))


def log_marginal(mixture: Any, rows: Array, seen: list[int]) -> Array:
    return np.asarray(logsumexp(log_parts(mixture, rows, seen), axis=1))


def log_conditional(mixture: Any, rows: Array) -> Array:
    """Of the first column given the rest."""
    rest = list(range(1, rows.shape[1]))
    return np.asarray(mixture.score_samples(rows) - log_marginal(mixture, rows, rest))


def conditional(mixture: Any, rows: Array) -> tuple[Array, Array, Array]:
    """Of the first column given the rest: components' shares and means by row, and deviations."""
    covariances, seen = mixture.covariances_, list(range(1, rows.shape[1]))
    across = covariances[:, seen, 0]
    slopes = np.linalg.solve(covariances[:, seen][:, :, seen], across[..., None])[..., 0]
    intercepts = mixture.means_[:, 0] - (slopes * mixture.means_[:, seen]).sum(axis=1)
    deviations = np.sqrt(covariances[:, 0, 0] - (slopes * across).sum(axis=1))
    shares = softmax(log_parts(mixture, rows, seen), axis=1)
    return shares, intercepts + rows[:, seen] @ slopes.T, deviations


def cdf(mixture: Any, values: Array) -> Array:
    """Of the first column alone."""
    scores = (values[:, None] - mixture.means_[:, 0]) / np.sqrt(mixture.covariances_[:, 0, 0])
    return np.asarray(ndtr(scores) @ mixture.weights_)


def means(mixture: Any, rows: Array) -> Array:
    """Of the first column given the rest."""
    shares, centres, _ = conditional(mixture, rows)
    return np.asarray((shares * centres).sum(axis=1))


def quantiles(mixture: Any, rows: Array, levels: list[float]) -> Array:
    """Of the first column given the rest, by bisection to about a millionth of its spread."""
    shares, centres, deviations = conditional(mixture, rows)
    mean = (shares * centres).sum(axis=1)
    spread = np.sqrt((shares * (deviations**2 + (centres - mean[:, None]) ** 2)).sum(axis=1))
    answers = []
    for level in levels:
        guess = mean.copy()
        for halving in range(22):
            mass = (shares * ndtr((guess[:, None] - centres) / deviations)).sum(axis=1)
            guess -= np.sign(mass - level) * spread * 2.0 ** (1 - halving)
        answers.append(guess)
    return np.column_stack(answers)


def impute(mixture: Any, rows: Array) -> Array:
    """Each gap's conditional mean."""
    filled, gaps = rows.copy(), np.isnan(rows)
    keys = gaps @ (1 << np.arange(rows.shape[1]))
    order = np.argsort(keys)
    for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        hidden, seen = np.flatnonzero(gaps[group[0]]), np.flatnonzero(~gaps[group[0]])
        if len(hidden):
            shares = softmax(log_parts(mixture, rows[group], seen.tolist()), axis=1)
            known = mixture.covariances_[:, seen]
            slopes = np.linalg.solve(known[:, :, seen], known[:, :, hidden])
            offsets = rows[np.ix_(group, seen)] - mixture.means_[:, None, seen]
            centres = mixture.means_[:, None, hidden] + offsets @ slopes
            filled[np.ix_(group, hidden)] = np.einsum("rk,krh->rh", shares, centres)
    return filled
