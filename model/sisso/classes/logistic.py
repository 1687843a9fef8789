"""Straight boundaries between the classes, by logistic regression on many subsets of terms at once.

The loss is the rows' cross-entropy plus a ridge on the variance of the scores, so it does not depend on the terms'
scales. Where the classes can be parted, the lowest loss is that of the widest margin.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import helmert

from hessdb.model.sisso.jobs.problem import Problem
from hessdb.model.sisso.search.fits import best_first, orthonormalise
from hessdb.model.sisso.space.features import batches, evaluate

RIDGE = 1e-3  # on planted boundaries, held-out accuracy rises as this falls, and levels off here
MAX_STEPS = 100
CONVERGED = 1e-9  # Newton's estimate of the loss still to be shed
OPTIMISM = 3  # the loss still to be shed is below this many times that estimate
SAME_LOSS = 1e-6  # of fits this close, the simpler is the better


@dataclass(frozen=True)
class Boundary:
    codes: np.ndarray
    basis: np.ndarray  # orthonormal rows that span the centred terms
    scores: np.ndarray  # [class, row]: logarithms of the probabilities, but for a shift
    error: float  # the loss, summed over the rows


def best_boundaries(
    problem: Problem,
    values: np.ndarray,
    subsets: np.ndarray,
    count: int,
    ridge: float,
    near: Boundary | None = None,
    to_beat: float = np.inf,
) -> list[Boundary]:
    """The `count` best of some subsets, each a row of codes. Fits are quicker from `near`, a similar boundary.

    Those whose loss is above `to_beat` are left out.
    """
    best: list[Boundary] = []
    for batch in batches(len(subsets), len(problem.target) * len(problem.classes) // 2):
        codes = subsets[batch]
        basis = problem.standardised(evaluate(codes.ravel(), values)).reshape(*codes.shape, -1)
        orthonormalise(problem, basis)
        to_beat = min(to_beat, best[-1].error) if len(best) == count else to_beat
        scores, losses = _Newton(problem, ridge).minimise(basis, near, to_beat)
        kept = np.argsort(losses, kind="stable")[:count]
        kept = kept[losses[kept] <= to_beat]
        found = map(Boundary, codes[kept], basis[kept], scores[kept], losses[kept].tolist())
        best = best_first([*best, *found], SAME_LOSS)[:count]
    return best


class _Newton:
    """Weights are [subset, contrast, term], with the intercept as the first term. Contrasts span the scores."""

    def __init__(self, problem: Problem, ridge: float) -> None:
        self._contrasts, self._ridge = helmert(len(problem.classes)), ridge
        self._truth = self._contrasts[:, problem.target.astype(int)]
        self._products = (self._contrasts[:, None] * self._contrasts).reshape(-1, len(problem.classes))

    def minimise(self, basis: np.ndarray, near: Boundary | None, to_beat: float) -> tuple[np.ndarray, np.ndarray]:
        """The scores and the losses. A fit that cannot reach `to_beat` is left unfinished."""
        n_subsets, _, n_rows = basis.shape
        design = np.concatenate([np.ones((n_subsets, 1, n_rows)), basis * np.sqrt(n_rows)], axis=1)
        weights = np.zeros((n_subsets, len(self._contrasts), design.shape[1]))
        if near:
            weights = self._contrasts @ near.scores @ design.mT / n_rows
        losses, probabilities = self._evaluate(weights, design)
        poor = losses > n_rows * np.log(len(self._contrasts) + 1)  # worse than knowing nothing
        weights[poor] = 0
        losses[poor], probabilities[poor] = self._evaluate(weights[poor], design[poor])
        active, lengths = np.arange(n_subsets), np.ones(n_subsets)
        for _ in range(MAX_STEPS):
            steps, decrements = self._step(weights[active], design[active], probabilities[active])
            goes_on = (decrements > CONVERGED) & (losses[active] - OPTIMISM * decrements < to_beat)
            if not len(active := active[goes_on]):
                break
            tried = weights[active] - lengths[active, None, None] * steps[goes_on]
            new_losses, new_probabilities = self._evaluate(tried, design[active])
            helps = new_losses <= losses[active]
            better = active[helps]
            weights[better], losses[better] = tried[helps], new_losses[helps]
            probabilities[better] = new_probabilities[helps]
            lengths[active] = np.where(helps, np.minimum(1, 4 * lengths[active]), lengths[active] / 4)
        return self._contrasts.T @ weights @ design, losses

    def _evaluate(self, weights: np.ndarray, design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = (self._contrasts.T @ weights) @ design
        highest = scores.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(scores - highest, -100))  # smaller numbers are slow, and change nothing
        totals = odds.sum(axis=1, keepdims=True)
        true_scores = (weights * (self._truth @ design.mT)).sum(axis=(1, 2))
        entropy = (np.log(totals) + highest).sum(axis=(1, 2)) - true_scores
        return entropy + self._ridge / 2 * np.square(weights[..., 1:]).sum(axis=(1, 2)), odds / totals

    def _step(self, weights: np.ndarray, design: np.ndarray, probabilities: np.ndarray) -> tuple[np.ndarray, ...]:
        n_subsets, n_contrasts, n_terms = weights.shape
        ridges = np.append(0, np.full(n_terms - 1, self._ridge))
        expected = self._contrasts @ probabilities
        gradient = ((expected - self._truth) @ design.mT + ridges * weights).reshape(n_subsets, -1)
        curvature = self._products @ probabilities - _outer(expected)
        hessian = (curvature @ _outer(design).mT).reshape(n_subsets, n_contrasts, n_contrasts, n_terms, n_terms)
        hessian = hessian.swapaxes(2, 3).reshape(n_subsets, n_contrasts * n_terms, -1)
        hessian += np.diag(np.tile(ridges, n_contrasts) + CONVERGED)
        steps = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        return steps.reshape(weights.shape), np.vecdot(steps, gradient)


def _outer(rows: np.ndarray) -> np.ndarray:
    """[subset, i, row] gives [subset, (i, j), row]."""
    return (rows[:, :, None] * rows[:, None]).reshape(len(rows), -1, rows.shape[-1])
