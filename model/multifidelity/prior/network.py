"""A small residual network in float32, which gives an estimate and its typical error for each of several targets."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hessdb.model.multifidelity.prior.constants import PriorConstants
from hessdb.model.multifidelity.prior.optimiser import Adam, Soap
from hessdb.model.numerics.arrays import Flags, Integers, Singles
from hessdb.model.numerics.compiling import compiled

Groups = Sequence[tuple[slice, float]]

# Training. These shape the weights, and play no part once those are stored.
DEPTH = 3
LEARNING_RATE = 0.014  # at its peak
_WARM_UP = 0.03  # the share of the steps over which the rate rises; it then falls to zero
_ROUNDED_EV_ATOM = 0.01  # below this the absolute error becomes a square
_ERROR_LOSS_WEIGHT = 0.1  # the estimate matters more than its typical error
_STRONGEST_ERROR_PULL = 5  # or one failed calculation would widen every error
_ONE, _HALF = np.float32(1), np.float32(0.5)


class Network(NamedTuple):
    weights: list[Singles]
    biases: list[Singles]
    constants: PriorConstants

    def predict(self, inputs: Singles) -> tuple[Singles, Singles]:
        return self._estimate_and_error(self._forward(inputs)[0])

    def _forward(self, inputs: Singles) -> tuple[Singles, list[Singles], list[Singles]]:
        layers, slopes = [inputs], []
        for depth, (weight, bias) in enumerate(zip(self.weights[:-1], self.biases, strict=False)):
            layer, slope = _activate(layers[-1] @ weight, bias)
            if depth:
                layer += layers[-1]
            layers.append(layer)
            slopes.append(slope)
        return layers[-1] @ self.weights[-1] + self.biases[-1], layers, slopes

    def gradients(self, inputs: Singles, targets: Singles) -> list[Singles]:
        """Of the mean absolute error, and of Laplace's likelihood for the typical error. A NaN target adds nothing."""
        output, layers, slopes = self._forward(inputs)
        estimate, error = self._estimate_and_error(output)
        miss = estimate - targets
        on_estimate = (miss / _ROUNDED_EV_ATOM).clip(-1, 1)
        on_error = _ERROR_LOSS_WEIGHT * (1 - np.abs(miss) / error).clip(min=-_STRONGEST_ERROR_PULL)
        pull = np.hstack([on_estimate, on_error]) / len(inputs)
        pull[np.isnan(pull)] = 0
        ones = np.ones(len(inputs), dtype=pull.dtype)  # a product sums the rows faster than `sum` does
        weights, biases, back = [layers[-1].T @ pull], [ones @ pull], pull @ self.weights[-1].T
        for depth in reversed(range(len(slopes))):
            pull = np.multiply(slopes[depth], back, out=slopes[depth])
            weights.insert(0, layers[depth].T @ pull)
            biases.insert(0, ones @ pull)
            if depth:
                back += pull @ self.weights[depth].T
        return weights + biases

    def _estimate_and_error(self, output: Singles) -> tuple[Singles, Singles]:
        estimate, log_error = np.hsplit(output, 2)
        limits = self.constants.least_log_error, self.constants.most_log_error
        return estimate, np.exp((log_error + self.constants.first_log_error).clip(*limits))


def fit_network(
    inputs: Singles,
    targets: Singles,
    batches: Integers,
    groups: Groups,
    width: int,
    constants: PriorConstants,
    rng: np.random.Generator,
) -> Network:
    """Take one step for each row of `batches`, which lists rows of the inputs.

    Each of the `groups` of inputs is blanked in its share of the rows, so that the network leans on none alone.
    """
    sizes = [inputs.shape[1], *[width] * DEPTH, 2 * targets.shape[1]]
    weights = [rng.standard_normal(shape, dtype=np.float32) / (2 * shape[0] ** 0.5) for shape in pairwise(sizes)]
    weights[-1][:] = 0
    network = Network(weights, [np.zeros(size, dtype=np.float32) for size in sizes[1:]], constants)
    optimisers = [*map(Soap, network.weights), *map(Adam, network.biases)]
    spans = np.array([span.indices(sizes[0])[:2] for span, _ in groups])
    shares = np.array([share for _, share in groups])
    for step, rows in enumerate(batches):
        progress = (step + 0.5) / len(batches)
        rate = LEARNING_RATE * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        batch = _blanked(inputs.take(rows, axis=0), spans, rng.random((len(rows), len(groups))) < shares)
        for optimiser, gradient in zip(optimisers, network.gradients(batch, targets[rows]), strict=True):
            optimiser.step(gradient, rate)
    return network


@compiled()
def _blanked(batch: Singles, spans: Integers, is_blank: Flags) -> Singles:
    for row in range(len(batch)):
        for group in range(len(spans)):
            if is_blank[row, group]:
                batch[row, spans[group, 0] : spans[group, 1]] = 0
    return batch


@compiled(fastmath=True, error_model="numpy")
def _activate(sums: Singles, bias: Singles) -> tuple[Singles, Singles]:
    """A smooth rectifier that needs no exponential, in place, and its slope."""
    slope = np.empty_like(sums)
    for i in range(sums.shape[0]):
        for j in range(sums.shape[1]):
            x = sums[i, j] + bias[j]
            damping = _ONE / np.sqrt(_ONE + x * x)
            gate = _HALF + _HALF * x * damping
            sums[i, j], slope[i, j] = x * gate, gate + _HALF * x * damping * damping * damping
    return sums, slope
