"""What a composition's enthalpy is, whether or not it exists."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hessdb.model.multifidelity.correction.measured import Estimates, Measured
from hessdb.model.multifidelity.correction.posterior import extra_variance
from hessdb.model.multifidelity.predictor.measurements import Fluids
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.numerics.arrays import Floats, Integers
from hessdb.model.numerics.storing import Tree
from hessdb.schema.chemistry.compositions import Compositions, joined, packed, rows_of, unpacked
from hessdb.schema.chemistry.twins import TWIN_TOLERANCE, twin_rows
from hessdb.schema.chemistry.units import NORMAL_90, NORMAL_95

SOLID, LIQUID, GAS = range(3)
UNKNOWN = -1
DOUBTFUL_EV_ATOM = 0.5  # as an uncertainty, it leaves a doubtful value next to no say


@dataclass(frozen=True)
class EnthalpyConstants:
    twin_tolerance: float = TWIN_TOLERANCE
    dilute_share: float = 0.05  # few compounds have less of the other elements
    least_compound_share: float = 0.01  # and below this, its nearest twin says nothing


class Phases(NamedTuple):
    compositions: Compositions
    energy: Floats
    width: Floats  # half of the 90% interval
    state: NDArray[np.integer]  # as measured, or UNKNOWN

    def rows(self, rows: Any) -> "Phases":
        return Phases(rows_of(self.compositions, rows), *(array[rows] for array in self[1:]))

    def followed_by(self, other: "Phases") -> "Phases":
        arrays: Any = map(np.append, self[1:], other[1:])
        return Phases(joined([self.compositions, other.compositions]), *arrays)

    def twin_of(self, compositions: Compositions, tolerance: float) -> Integers:
        """For each composition the row of its nearest twin, or UNKNOWN."""
        pairs = twin_rows(compositions, self.compositions, tolerance).sort_values(["difference", "right"])
        nearest, rows = pairs.drop_duplicates("left"), np.full(len(compositions.z), UNKNOWN)
        rows[nearest["left"]] = nearest["right"]
        return rows

    def arrays(self) -> Tree:
        return self._asdict() | {"compositions": packed(self.compositions)}

    @classmethod
    def of(cls, arrays: Tree) -> Self:
        return cls(unpacked(arrays["compositions"]), arrays["energy"], arrays["width"], arrays["state"])


def best_known(measured: Measured, left_out: Estimates, fluids: Fluids) -> Phases:
    """Each measurement, weighed by inverse variance against its prediction from the others.

    A precise value stays as it is, however surprising. A rough one moves toward the prediction, and one that is
    both marked doubtful and far from it gives way.
    """
    miss = measured.energy - left_out.energy
    of_model = (left_out.width / NORMAL_90) ** 2
    extra = extra_variance(miss, of_model)
    is_wrong = measured.is_doubtful & (extra > 0)
    of_model = of_model + ~is_wrong * extra
    of_value = np.where(is_wrong, DOUBTFUL_EV_ATOM, measured.uncertainty / NORMAL_95) ** 2
    trust = of_model / (of_model + of_value)
    width = NORMAL_90 * np.sqrt(trust * of_value)
    solids = Phases(measured.compositions, left_out.energy + trust * miss, width, np.full(len(miss), SOLID))
    width = fluids.uncertainty * NORMAL_90 / NORMAL_95
    others = Phases(fluids.compositions, fluids.energy, width, np.where(fluids.is_gas, GAS, LIQUID))
    return solids.rows(np.isfinite(miss)).followed_by(others)


def concentrated(
    compositions: Compositions, library: Library, constants: EnthalpyConstants
) -> tuple[Compositions, Floats]:
    """Henry's law: a dilute composition's energy is a share of that of the same solutes in less of the host.

    Gives the composition to predict and that share, so every energy goes to zero at a pure element.
    """
    count = compositions.count.copy()
    host, atoms = count.argmax(axis=1), count.sum(axis=1)
    solutes = atoms - count.max(axis=1)
    rows = np.flatnonzero(solutes < constants.dilute_share * atoms)
    is_compound = library.holds(rows_of(compositions, rows))
    rows = rows[~is_compound | (solutes[rows] < constants.least_compound_share * atoms[rows])]
    count[rows, host[rows]] = np.rint(solutes[rows] * (1 / constants.dilute_share - 1))
    return Compositions(compositions.z, count), count.sum(axis=1) / atoms
