"""A Gaussian process and a forest on experiment minus DFT. The process's leave-one-out errors set the intervals."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from hessdb.model.multifidelity.correction.constants import CorrectionConstants
from hessdb.model.multifidelity.correction.intervals import calibrated_weights, risks_of
from hessdb.model.multifidelity.correction.kernel import Blocks, Kernel, Scales, WeightedKernel, size_of, with_relatives
from hessdb.model.multifidelity.correction.points import Points
from hessdb.model.multifidelity.correction.posterior import extra_variance, leave_one_out, with_extra
from hessdb.model.multifidelity.correction.tuning import noises, tuned_scales
from hessdb.model.numerics.arrays import Flags, Floats, Singles
from hessdb.model.numerics.inverse import inverse_root
from hessdb.model.numerics.memory import NO_MEMORY, Memory
from hessdb.model.numerics.storing import Tree
from hessdb.model.trees.forest import Forest

# Fitting. These shape the weights, and play no part once those are stored.
N_TREES, FEATURES_A_SPLIT, FEWEST_ROWS_A_SPLIT = 30, 0.2, 4  # more of each would cost time in every fold
FOREST_NOISE_VARIANCE = 0.003  # added to a measurement's own, so that no small error bar rules the trees
DECIMALS = 3  # of the forest's targets, whose last bits would otherwise decide between equally good splits
UNFAMILIAR_SHARE = 0.01  # of the training compounds would be flagged, each held out
_BLOCK = 128  # rows whose covariances stay in the processor's cache


class Shape(NamedTuple):
    """What any change to the rows would change everywhere, and so is learnt from the literature alone."""

    scales: Scales
    forest: Forest

    @classmethod
    def fit(cls, points: Points, energies: Floats, uncertainties: Floats, memory: Memory = NO_MEMORY) -> Self:
        def learnt() -> Tree:
            return cls(tuned_scales(points, energies, uncertainties), _forest(points, energies, uncertainties)).arrays()

        inputs = {"points": points._asdict(), "energies": energies, "uncertainties": uncertainties}
        return cls.of(memory.recall(inputs, learnt))

    def arrays(self) -> Tree:
        return {"scales": self.scales, "forest": self.forest._asdict()}

    @classmethod
    def of(cls, arrays: Tree) -> Self:
        return cls(arrays["scales"], Forest(**arrays["forest"]))


@dataclass(frozen=True)
class Process:
    shape: Shape
    relatives: Blocks  # not stored, since they follow from the table of elements
    blocks: Blocks  # of the training rows, `with_relatives`
    noise: Floats  # the variance that each shares with no other
    weights: Singles
    misses: Singles  # each measurement minus its prediction from the others
    widths: Floats  # of those predictions
    width_weights: Floats
    least_likeness: Floats

    @classmethod
    def fit(
        cls,
        shape: Shape,
        points: Points,
        energies: Floats,
        uncertainties: Floats,
        constants: CorrectionConstants,
        memory: Memory = NO_MEMORY,
    ) -> Self:
        blocks = with_relatives(points.blocks, points.relatives)

        def learnt() -> Tree:
            total, likeness = _covariance(Kernel(blocks, points.relatives, shape.scales), points.blocks)
            noise = noises(blocks, uncertainties, shape.scales).sum(axis=0)
            root = inverse_root(total, noise)
            weights, precisions = leave_one_out(root, energies - points.base)
            extra = extra_variance(weights / precisions, 1 / precisions)
            weights, precisions = with_extra(root, weights, precisions, extra)
            misses = (weights / precisions).astype(np.float32)

            np.fill_diagonal(likeness, 0)
            least = np.quantile(likeness.max(axis=1), UNFAMILIAR_SHARE)
            risks = risks_of(points.doubts, size_of(blocks, shape.scales), likeness, np.abs(misses), constants)
            width_weights = calibrated_weights(risks, np.abs(misses), points.family)
            return {
                "noise": noise + extra,
                "weights": weights.astype(np.float32),
                "misses": misses,
                "widths": (risks * width_weights[points.family]).sum(axis=1),
                "width_weights": width_weights,
                "least_likeness": least,
            }

        inputs = {"points": points._asdict(), "energies": energies, "uncertainties": uncertainties}
        return cls(shape, points.relatives, blocks, **memory.recall(inputs | {"scales": shape.scales}, learnt))

    def predict(self, points: Points, constants: CorrectionConstants) -> tuple[Floats, Floats, Flags]:
        """The energies, the half-widths of their intervals, and which are unlike every training compound."""
        scales, forest = self.shape
        of_process, width, nearest = np.empty((3, len(points.base)))
        for part in _slices(len(width)):
            block = points.rows(part)
            of_process[part], likeness = self._weighted.sums(block.blocks)
            nearest[part] = likeness.max(axis=1)
            risks = risks_of(block.doubts, size_of(block.blocks, scales), likeness, np.abs(self.misses), constants)
            width[part] = (risks * self.width_weights[block.family]).sum(axis=1)
        leaves = np.sort(forest.leaves(_forest_inputs(points.blocks)), axis=0)
        n_trimmed = round(constants.trimmed_share * len(leaves))
        of_forest = leaves[n_trimmed : len(leaves) - n_trimmed].mean(axis=0)
        energy = points.base + (1 - constants.forest_share) * of_process + constants.forest_share * of_forest
        return energy, width, nearest < self.least_likeness

    def correlation(self, points: Points) -> Floats:
        """Between the errors of some predictions: the posterior covariance, scaled to ones on its diagonal."""
        blocks, relatives, scales = points.blocks, self.relatives, self.shape.scales
        across = self._kernel.covariance(blocks)[0] @ self._root.T
        prior, _ = Kernel(with_relatives(blocks, relatives), relatives, scales).covariance(blocks)
        posterior = prior - across @ across.T
        posterior += np.diag(noises(blocks, np.zeros(len(across)), scales)[0])
        deviations = np.sqrt(posterior.diagonal())
        return posterior / np.outer(deviations, deviations)

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self.blocks, self.relatives, self.shape.scales)

    @cached_property
    def _weighted(self) -> WeightedKernel:
        return WeightedKernel(self._kernel, self.weights)

    @cached_property
    def _root(self) -> Floats:
        return inverse_root(_covariance(Kernel(self.blocks, {}, self.shape.scales), self.blocks)[0], self.noise)

    def arrays(self) -> Tree:
        stored = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "relatives"}
        return stored | {"shape": self.shape.arrays()}

    @classmethod
    def of(cls, arrays: Tree, relatives: Blocks) -> Self:
        made: Tree = {"shape": Shape.of(arrays["shape"]), "relatives": relatives}
        return cls(**arrays | made)


def _slices(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, n_rows, _BLOCK))


def _covariance(kernel: Kernel, blocks: Blocks) -> Singles:
    """What the kernel gives between its own compounds."""
    n_rows = len(blocks["size"])
    both = np.empty((2, n_rows, n_rows), dtype=np.float32)
    for part in _slices(n_rows):
        both[0, part], both[1, part] = kernel.covariance({name: block[part] for name, block in blocks.items()})
    return both


def _forest(points: Points, energies: Floats, uncertainties: Floats) -> Forest:
    from sklearn.ensemble import ExtraTreesRegressor

    trees = ExtraTreesRegressor(
        N_TREES, max_features=FEATURES_A_SPLIT, min_samples_split=FEWEST_ROWS_A_SPLIT, random_state=0
    )
    trust = 1 / (FOREST_NOISE_VARIANCE + uncertainties**2)
    return Forest.of_bagging(trees.fit(_forest_inputs(points.blocks), (energies - points.base).round(DECIMALS), trust))


def _forest_inputs(blocks: Blocks) -> Singles:
    """The DFT values are repeated, to be drawn more often."""
    return np.hstack([blocks["chemistry"], blocks["trend"], blocks["trend"]])
