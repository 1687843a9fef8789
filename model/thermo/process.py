"""A Gaussian process whose covariance is a weighted sum of given kernels, and which distrusts outliers."""

from typing import NamedTuple, Self

import numpy as np

from hessdb.model.numerics.arrays import Floats
from hessdb.schema.chemistry.units import NORMAL_90

LEVEL = 10.0  # the prior variance of the constant, in units of the targets' own: wide enough to leave it free
OUTLIER_DEVIATIONS = 2.0  # a row that its neighbours miss by more is given the noise that would explain it
FIRST_NOISE, LEAST_NOISE = 0.05, 1e-4  # as shares of the targets' variance


class Process(NamedTuple):
    """All are arrays, so that it can be stored by name."""

    weights: Floats  # of each kernel
    level: Floats
    noise: Floats
    mean: Floats
    dual: Floats  # of each training row
    precision: Floats
    stretch: Floats  # of deviations, so that 90% intervals cover 90% of the training rows when each is left out

    @classmethod
    def fit(cls, kernels: Floats, targets: Floats, n_rounds: int, variances: Floats | float = 0.0) -> Self:
        """Each round is a fixed-point step toward the weights of greatest likelihood. `variances` are the rows' own."""
        from hessdb.model.numerics.inverse import inverse_of  # predicting needs neither SciPy nor Numba

        kernels = np.ascontiguousarray(kernels)  # or every product below would copy them
        scale, centred = targets.var() or 1.0, targets - targets.mean()
        weights, noise = np.full(len(kernels), scale / len(kernels)), FIRST_NOISE * scale
        extra = np.zeros(len(targets))
        for remaining in range(n_rounds, -1, -1):
            covariance = np.tensordot(weights, kernels, 1) + LEVEL * scale + np.diag(noise + variances + extra)
            precision = inverse_of(covariance)
            dual = precision @ centred
            misses, expected = dual / precision.diagonal(), 1 / precision.diagonal() - extra
            if remaining:
                explained = np.array([np.vdot(precision, kernel) for kernel in kernels])
                weights = weights * np.maximum(kernels @ dual @ dual, 0) / np.maximum(explained, np.finfo(float).tiny)
                noise = max(noise * (dual @ dual) / precision.trace(), LEAST_NOISE * scale)
                extra = np.maximum(0, (misses / OUTLIER_DEVIATIONS) ** 2 - expected)
        stretch = deviation_of(misses / np.sqrt(expected))
        return cls(weights, *map(np.asarray, (LEVEL * scale, noise, targets.mean(), dual, precision, stretch)))

    @property
    def misses(self) -> Floats:
        """Each training row's target, less its prediction from the others."""
        return self.dual / self.precision.diagonal()

    def predict(self, to_training: Floats) -> Floats:
        return self.mean + self._summed(to_training) @ self.dual

    def covariance(self, to_training: Floats, among: Floats) -> Floats:
        """Of the predictions' errors, given each kernel from the new rows to the training rows, and among them."""
        cross = self._summed(to_training)
        posterior = self._summed(among) - cross @ self.precision @ cross.T + self.noise * np.eye(len(cross))
        return self.stretch**2 * posterior

    def _summed(self, kernels: Floats) -> Floats:
        return np.tensordot(self.weights, kernels, 1) + self.level


def deviation_of(errors: Floats) -> float:
    """The standard deviation whose 90% interval holds 90% of them, however wild the others are."""
    return np.quantile(np.abs(errors), 0.9) / NORMAL_90


def matern(left: Floats, right: Floats, length: float) -> Floats:
    """Of smoothness 3/2."""
    squares = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
    distance = np.sqrt(3 * np.maximum(squares, 0)) / length
    return (1 + distance) * np.exp(-distance)
