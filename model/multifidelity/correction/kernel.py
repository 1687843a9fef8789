"""How alike two compounds' differences between experiment and DFT are expected to be.

    covariance = trend · trend' + size size' Σ amplitude² × (dot products of parts) × (Matérn's kernel of a block)

A dot product of parts is Hess's law: a compound's correction is the sum of those of its ions, or of their bonds.
"""

from typing import NamedTuple

import numpy as np

from hessdb.model.numerics.arrays import Floats, Singles
from hessdb.model.numerics.compiling import compiled

Blocks = dict[str, Singles]  # of features, a row a compound
Scales = dict[str, Floats]  # the hyperparameters, as logarithms


class Term(NamedTuple):
    parts: tuple[str, ...]  # the blocks whose dot products it multiplies
    smooth_in: str | None  # the block in which it fades with distance


LIKENESS = "like_compounds"
TERMS = {
    LIKENESS: Term((), "chemistry"),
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


class Parts:
    """Dot products with the parts of some compounds, which are given `with_relatives`."""

    def __init__(self, right: Blocks, relatives: Blocks) -> None:
        self._likeness = {name: right[name].T.copy() for name in PARTS}
        self._likeness |= {name: root @ right[name].T for name, root in relatives.items()}

    def dot(self, amounts: Blocks) -> Blocks:
        return {name: _sparse_product(amounts[name], likeness) for name, likeness in self._likeness.items()}


class Kernel:
    """Covariances with some compounds, which are given `with_relatives`."""

    def __init__(self, right: Blocks, relatives: Blocks, scales: Scales) -> None:
        self._scales, self._parts, self._size = scales, Parts(right, relatives), size_of(right, scales)
        self._trend = stretched(right, "trend", scales).T.copy()
        self._ends = {name: _ends(stretched(right, name, scales)) for name in SMOOTH}

    def covariance(self, left: Blocks) -> tuple[Singles, Singles]:
        """The covariance, and the likeness of the chemistry alone, from 0 to 1."""
        scales, factors = self._scales, self._parts.dot(left)
        for name, ends in self._ends.items():
            factors[name] = matern(_distances_to(stretched(left, name, scales), ends))
        total = np.zeros_like(factors["chemistry"])
        for name, term in TERMS.items():
            total += product(name, [factors[block] for block in (*term.parts, term.smooth_in) if block], scales)
        total *= size_of(left, scales)[:, None]
        total *= self._size
        total += stretched(left, "trend", scales) @ self._trend
        return total, factors["chemistry"]


def product(term: str, factors: list[Singles], scales: Scales) -> Singles:
    """A term's squared amplitude times some of its factors."""
    result = np.float32(np.exp(2 * scales[term].item())) * factors[0]
    for factor in factors[1:]:
        result *= factor
    return result


def distances(rows: np.ndarray) -> np.ndarray:
    """Between every two."""
    return _distances_to(rows, _ends(rows))


def matern(distance: np.ndarray) -> np.ndarray:
    """Matérn's 3/2 kernel, (1 + d) exp(-d). Uses up `distance`."""
    decay = np.negative(distance)
    np.exp(decay, out=decay)
    distance += 1
    decay *= distance
    return decay


def _ends(rows: np.ndarray) -> np.ndarray:
    """|a - b|² = -2 a·b + |a|² + |b|², which two more columns make a single matrix product. This is b's side."""
    return np.vstack([-2 * rows.T, np.ones(len(rows), dtype=rows.dtype), (rows * rows).sum(axis=1)])


def _distances_to(rows: np.ndarray, ends: np.ndarray) -> np.ndarray:
    squares = np.column_stack([rows, (rows * rows).sum(axis=1), np.ones(len(rows), dtype=rows.dtype)]) @ ends
    return np.sqrt(np.abs(squares, out=squares), out=squares)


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
