"""Measurements as the correction is given them, and estimates as it gives them back."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hessdb.model.numerics.arrays import Flags, Floats
from hessdb.schema.chemistry.compositions import Compositions, rows_of


class Measured(NamedTuple):
    compositions: Compositions
    energy: Floats  # the recommended value; NaN for a row that is not to be trained on
    uncertainty: Floats
    published: Floats  # the same two as no lab file can change them; NaN where only a lab has measured it
    published_uncertainty: Floats
    is_from_lab: Flags
    is_doubtful: Flags

    def rows(self, rows: Any) -> "Measured":
        return Measured(rows_of(self.compositions, rows), *(array[rows] for array in self[1:]))

    def as_published(self, rows: Flags) -> "Measured":
        return self._replace(
            energy=np.where(rows, self.published, self.energy),
            uncertainty=np.where(rows, self.published_uncertainty, self.uncertainty),
        )


class Estimates(NamedTuple):
    energy: Floats  # NaN where there is none
    width: Floats  # half of the 90% interval
    caveat: NDArray[np.object_]
