"""The linear algebra of a Gaussian process, with P = RᵀR for the inverse of its covariance.

Leaving row i out misses it by w_i / P_ii, with a variance of 1 / P_ii, where w = P y are the weights.
"""

import numpy as np

from hessdb.model.numerics.arrays import Floats

OUTLYING_DEVIATIONS = 3.0


def leave_one_out(root: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The weights, and P's diagonal."""
    return root.T @ (root @ targets), np.einsum("ij,ij->j", root, root)


def extra_variance(misses: Floats, variances: Floats) -> Floats:
    """What brings a row within OUTLYING_DEVIATIONS of the others. The wilder it is, the less it then moves them."""
    return np.maximum((misses / OUTLYING_DEVIATIONS) ** 2 - variances, 0)


def with_extra(root: Floats, weights: Floats, precisions: Floats, extra: Floats) -> tuple[Floats, Floats]:
    """What `leave_one_out` becomes when a few rows have extra variance, by Woodbury's identity."""
    rows = np.flatnonzero(extra)
    across = root[:, rows].T @ root
    gains = np.linalg.solve(across[:, rows] + np.diag(1 / extra[rows]), across)
    return weights - weights[rows] @ gains, precisions - np.einsum("ij,ij->j", across, gains)
