"""SOAP (Vyas et al., ICLR 2025): Adam, in the axes along which a layer's gradients are uncorrelated.

Most inputs say nearly the same thing, such as the many statistics of one property. Plain Adam needs nearly three times
the epochs to tell them apart.
"""

import numpy as np

from hessdb.model.numerics.arrays import Singles
from hessdb.model.numerics.compiling import compiled

# These shape the weights, and play no part once those are stored.
WEIGHT_DECAY = 0.15
_MEAN_MEMORY, _SQUARE_MEMORY, _SCATTER_MEMORY = 0.8, 0.99, 0.9
_STEPS_A_SAMPLE, _STEPS_A_TURN = 5, 100  # of the gradients' scatter, and of the axes: both change slowly
_FIRST_TURNS = (1, 4, 16, 48)  # but not at first
_ADAM_FLOOR = 1e-9
_ABOVE_SUBNORMAL = 1e-24  # subnormal numbers are slow


class Adam:
    """Changes `values` in place."""

    def __init__(self, values: Singles) -> None:
        self.values, self.n_steps = values, 0
        self.mean, self.square = np.zeros((2, *values.shape), dtype=np.float32)

    def step(self, gradient: Singles, rate: float) -> None:
        self.values -= self._move(gradient, rate)

    def _move(self, gradient: Singles, rate: float) -> Singles:
        self.n_steps += 1
        move = _adam(gradient.ravel(), self.mean.ravel(), self.square.ravel(), self.n_steps, rate)
        return move.reshape(gradient.shape)


class Soap(Adam):
    """For a matrix. `mean` and `square` are kept in the axes of its inputs and outputs."""

    def __init__(self, values: Singles) -> None:
        super().__init__(values)
        self.axes = [np.eye(size, dtype=np.float32) for size in values.shape]
        self.scatters = [np.zeros_like(each) for each in self.axes]

    def step(self, gradient: Singles, rate: float) -> None:
        number = self.n_steps + 1
        if number % _STEPS_A_SAMPLE == 0 or number <= _FIRST_TURNS[-1]:
            for scatter, side in zip(self.scatters, (gradient, gradient.T), strict=True):
                scatter *= _SCATTER_MEMORY
                scatter += side @ side.T
        if number % _STEPS_A_TURN == 0 or number in _FIRST_TURNS:
            self._turn()
        inputs, outputs = self.axes
        self.values *= 1 - rate * WEIGHT_DECAY
        self.values -= inputs @ self._move(inputs.T @ gradient @ outputs, rate) @ outputs.T

    def _turn(self) -> None:
        axes = [np.linalg.eigh(scatter).eigenvectors for scatter in self.scatters]
        left, right = axes[0].T @ self.axes[0], self.axes[1].T @ axes[1]
        self.axes, self.mean, self.square = axes, left @ self.mean @ right, left**2 @ self.square @ right**2


@compiled(fastmath=True, error_model="numpy")
def _adam(gradient: Singles, mean: Singles, square: Singles, step: int, rate: float) -> Singles:
    """No move is larger than the rate, so a sudden gradient along a quiet axis cannot throw the weights far."""
    single, move = np.float32, np.empty_like(gradient)
    of_mean, of_square = single(1 / (1 - _MEAN_MEMORY**step)), single(1 / (1 - _SQUARE_MEMORY**step))
    one, tiny = single(1), single(_ABOVE_SUBNORMAL)
    for i in range(len(move)):
        mean[i] = single(_MEAN_MEMORY) * mean[i] + single(1 - _MEAN_MEMORY) * gradient[i] + tiny
        square[i] = single(_SQUARE_MEMORY) * square[i] + single(1 - _SQUARE_MEMORY) * gradient[i] * gradient[i] + tiny
        ratio = of_mean * mean[i] / (np.sqrt(of_square * square[i]) + single(_ADAM_FLOOR))
        move[i] = single(rate) * min(one, max(-one, ratio))
    return move
