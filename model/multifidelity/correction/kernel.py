"""How alike two compounds' differences between experiment and DFT are expected to be.

    covariance = trend · trend' + size size' Σ amplitude² × (dot products of parts) × (Matérn's kernel of a block)

A dot product of parts is Hess's law: a compound's correction is the sum of those of its ions, or of their bonds.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from hessdb.model.numerics.arrays import Floats, Singles
from hessdb.model.numerics.compiling import compiled
from hessdb.model.numerics.distances import distances_to, ends_of

Blocks = dict[str, Singles]  # of features, a row a compound
Scales = dict[str, Floats]  # the hyperparameters, as logarithms


class Term(NamedTuple):
    parts: tuple[str, ...]  # the blocks whose dot products it multiplies
    smooth_in: str | None  # the block in which it fades with distance

    @property
    def blocks(self) -> tuple[str, ...]:
        return (*self.parts, self.smooth_in) if self.smooth_in else self.parts


LIKENESS = "chemistry"
TERMS = {
    "like_compounds": Term((), LIKENESS),
    "like_elements_in_like_settings": Term(("elements",), "setting"),
    "pairs_of_elements": Term(("elements", "elements"), None),
    "same_ions": Term(("ions",), None),
    "like_bonds": Term(("cations", "anions"), None),
}
PARTS = tuple(dict.fromkeys(part for term in TERMS.values() for part in term.parts))
SMOOTH = tuple(term.smooth_in for term in TERMS.values() if term.smooth_in)


def size_of(blocks: Blocks, scales: Scales) -> Singles:
    """Of each compound's correction, relative to a typical one."""
    return np.exp(blocks["size"] @ scales["size"]).astype(np.float32)


def stretched(blocks: Blocks, name: str, scales: Scales) -> Singles:
    return blocks[name] * np.exp(scales[name]).astype(np.float32)


def with_relatives(blocks: Blocks, relatives: Blocks) -> Blocks:
    """Amounts of parts as vectors whose dot product adds up the likeness of one compound's parts to another's."""
    return blocks | {name: blocks[name] @ root for name, root in relatives.items()}


class Kernel:
    """Covariances with some compounds, which are given `with_relatives`."""

    def __init__(self, right: Blocks, relatives: Blocks, scales: Scales) -> None:
        self.scales, self.size, self.trend = scales, size_of(right, scales), stretched(right, "trend", scales).T.copy()
        self.ends = {name: ends_of(stretched(right, name, scales)) for name in SMOOTH}
        self.reach = {  # how like each part is to each compound
            name: relatives[name] @ right[name].T if name in relatives else right[name].T.copy() for name in PARTS
        }

    def factor(self, name: str, left: Blocks) -> Singles:
        """A block's dot product, or its Matérn kernel."""
        if name in PARTS:
            return _sparse_product(left[name], self.reach[name])
        return matern(distances_to(stretched(left, name, self.scales), self.ends[name]))

    def covariance(self, left: Blocks) -> tuple[Singles, Singles]:
        """The covariance, and the likeness of the chemistry alone, from 0 to 1."""
        factors = {name: self.factor(name, left) for name in (*PARTS, *SMOOTH)}
        total = np.zeros_like(factors[LIKENESS])
        for name, term in TERMS.items():
            total += product(name, [factors[block] for block in term.blocks], self.scales)
        total *= size_of(left, self.scales)[:, None]
        total *= self.size
        total += stretched(left, "trend", self.scales) @ self.trend
        return total, factors[LIKENESS]


class WeightedKernel:
    """`covariance` times some weights. A term of dot products alone is summed over the compounds just once."""

    def __init__(self, kernel: Kernel, weights: Singles) -> None:
        self._kernel, self._trend = kernel, kernel.trend @ weights.astype(float)
        self._sums = {}
        for name, term in TERMS.items():
            self._sums[name] = own = product(name, [kernel.size, weights], kernel.scales)
            if not term.smooth_in:
                first, *second = (kernel.reach[part] for part in term.parts)
                self._sums[name] = first * own @ second[0].T if second else first @ own

    def sums(self, left: Blocks) -> tuple[Floats, Singles]:
        """The products, and the likeness of the chemistry."""
        kernel, total = self._kernel, np.zeros(len(left["size"]))
        factors = {name: kernel.factor(name, left) for term in TERMS.values() if term.smooth_in for name in term.blocks}
        for name, term in TERMS.items():
            if term.smooth_in:
                total += reduce(np.multiply, (factors[block] for block in term.blocks)) @ self._sums[name]
            else:
                first, *second = (left[part] for part in term.parts)
                total += (first @ self._sums[name] * second[0]).sum(axis=1) if second else first @ self._sums[name]
        of_trend = stretched(left, "trend", kernel.scales) @ self._trend
        return size_of(left, kernel.scales) * total + of_trend, factors[LIKENESS]


def product(term: str, factors: list[Singles], scales: Scales) -> Singles:
    """A term's squared amplitude times some of its factors."""
    result = np.float32(np.exp(2 * scales[term].item())) * factors[0]
    for factor in factors[1:]:
        result *= factor
    return result


def matern(distance: np.ndarray) -> np.ndarray:
    """Matérn's 3/2 kernel, (1 + d) exp(-d). Uses up `distance`."""
    decay = np.negative(distance)
    np.exp(decay, out=decay)
    distance += 1
    decay *= distance
    return decay


@compiled(fastmath=True)
def _sparse_product(left: Singles, right: Singles) -> Singles:
    """A compound holds only a few of the hundreds of parts."""
    result = np.zeros((len(left), right.shape[1]), dtype=np.float32)
    for i in range(len(left)):
        for part in range(len(right)):
            amount = left[i, part]
            if amount != 0:
                for j in range(right.shape[1]):
                    result[i, j] += amount * right[part, j]
    return result
