"""The part that is fitted to measurements: from DFT's evidence to an enthalpy, its interval and its caveat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hessdb.model.ions.states import States, oxidation_states
from hessdb.model.multifidelity.correction.constants import CorrectionConstants
from hessdb.model.multifidelity.correction.cuts import FEWEST_MEASUREMENTS, cuts_of, places_of
from hessdb.model.multifidelity.correction.families import are_among
from hessdb.model.multifidelity.correction.kernel import Blocks
from hessdb.model.multifidelity.correction.measured import Estimates, Measured
from hessdb.model.multifidelity.correction.points import Points, points_of, relatives_of
from hessdb.model.multifidelity.correction.process import Process, Shape
from hessdb.model.multifidelity.correction.vetting import is_absurd
from hessdb.model.multifidelity.prior.features import is_described
from hessdb.model.multifidelity.prior.learner import Evidence
from hessdb.model.multifidelity.prior.library import Library, occurs
from hessdb.model.numerics.arrays import Flags, Floats, Integers
from hessdb.model.numerics.memory import NO_MEMORY, Memory
from hessdb.model.numerics.storing import load_arrays, load_constants, save_arrays, save_constants
from hessdb.schema.chemistry.compositions import Compositions, rows_of
from hessdb.schema.chemistry.periodic import SYMBOLS

_ARRAYS = ("table", "is_computed", "is_measured", "cuts")

Part = tuple[int, bool]  # a range, and whether a compound's own DFT values are seen


@dataclass
class Correction:
    """A process for compounds that DFT has computed, and one, trained with those values hidden, for the others.

    A process costs the cube of its rows, so the table is cut into alloys and salts, and if large into ranges of anions.
    """

    table: Floats
    states: States
    relatives: Blocks  # not stored, since they follow from those two
    is_computed: Flags  # for each atomic number
    is_measured: Flags
    cuts: Floats
    processes: dict[Part, Process]
    constants: CorrectionConstants

    @classmethod
    def fit(
        cls,
        measured: Measured,
        evidence: Evidence,
        library: Library,
        is_blind: bool = False,
        memory: Memory = NO_MEMORY,
    ) -> tuple["Correction", Measured, Estimates]:
        """The correction; the values that it believed; and for each of those, the estimate from all the others.

        One that `is_blind` never looks at a compound's own DFT values, and takes half the time to fit.
        """
        evidence = evidence.blind() if is_blind else evidence
        has_literature = np.isfinite(measured.published).sum() >= FEWEST_MEASUREMENTS
        literature = measured.as_published(np.full(len(measured.energy), has_literature))
        is_published = np.isfinite(literature.energy)
        cuts = cuts_of(places_of(measured.compositions), is_published)
        states, constants, is_computed = oxidation_states(), CorrectionConstants(), library.is_computed
        relatives = relatives_of(library.table, states, constants)
        model = cls(library.table, states, relatives, is_computed, is_computed, cuts, {}, constants)
        views = (False, True) if evidence.has_own.any() else (False,)
        points = {own: model._points(measured.compositions, evidence if own else evidence.blind()) for own in views}
        parts = list(product(range(len(cuts) + 1), views))

        def rows_for(part: Part, values: Measured) -> tuple[Points, Floats, Floats]:
            rows = model._training_rows(part, values)
            return points[part[1]].rows(rows), values.energy[rows], values.uncertainty[rows]

        shapes = {part: Shape.fit(*rows_for(part, literature), memory) for part in parts}

        def fitted_to(values: Measured, wanted: Iterable[Part]) -> Correction:
            processes = {
                part: Process.fit(shapes[part], *rows_for(part, values), model.constants, memory) for part in wanted
            }
            is_measured = occurs(values.compositions.z[np.isfinite(values.energy)])
            return replace(model, is_measured=is_measured, processes=processes)

        if has_literature and (is_lab := measured.is_from_lab).any():
            lab, of_lab = measured.rows(is_lab), evidence.rows(is_lab)
            judge = fitted_to(measured.as_published(is_lab), sorted(set(model._parts(lab.compositions, of_lab))))
            is_rejected = is_lab.copy()
            is_rejected[is_lab] = is_absurd(lab.energy, *judge.predict(lab.compositions, of_lab)[:2])
            measured = measured.as_published(is_rejected)
        model = fitted_to(measured, parts)
        return model, measured, model._left_out(measured, evidence)

    @property
    def is_supported(self) -> Flags:
        return (self.is_computed | self.is_measured) & is_described(self.table)

    def predict(self, compositions: Compositions, evidence: Evidence) -> Estimates:
        z = compositions.z
        energy, width = np.full((2, len(z)), np.nan)
        is_unfamiliar = np.zeros(len(z), dtype=bool)
        is_oxidised = are_among(z, self.constants.oxidisers).any(axis=1)
        is_inert = are_among(z, self.constants.inert).any(axis=1) & ~is_oxidised & ~evidence.has_own
        for process, rows, points in self._asked(compositions, evidence, ~is_inert):
            energy[rows], width[rows], is_unfamiliar[rows] = process.predict(points, self.constants)
        caveats = self._caveats(z, is_unfamiliar)
        caveats[is_inert] = "no prediction: a noble gas is predicted only in compounds with O or F"
        return Estimates(energy, width, caveats)

    def correlation(self, compositions: Compositions, evidence: Evidence) -> Floats:
        """Between the errors of the predictions. Those of different processes are taken as independent."""
        correlation = np.eye(len(compositions.z))
        for process, rows, points in self._asked(compositions, evidence, True):
            correlation[np.ix_(rows, rows)] = process.correlation(points)
        return correlation

    def _asked(
        self, compositions: Compositions, evidence: Evidence, among: Flags | bool
    ) -> Iterator[tuple[Process, Flags, Points]]:
        evidence = evidence if any(sees_own for _, sees_own in self.processes) else evidence.blind()
        ranges, has_own = self._ranges(compositions), evidence.has_own
        is_supported = self.is_supported[compositions.z].all(axis=1) & among
        for (number, sees_own), process in self.processes.items():
            if (rows := is_supported & (ranges == number) & (has_own == sees_own)).any():
                yield process, rows, self._points(rows_of(compositions, rows), evidence.rows(rows))

    def _points(self, compositions: Compositions, evidence: Evidence) -> Points:
        return points_of(compositions, evidence, self.table, self.states, self.relatives, self.constants)

    def _ranges(self, compositions: Compositions) -> Integers:
        return np.searchsorted(self.cuts, places_of(compositions), side="right")

    def _parts(self, compositions: Compositions, evidence: Evidence) -> Iterator[Part]:
        """The one that answers for each composition."""
        return zip(self._ranges(compositions).tolist(), evidence.has_own.tolist(), strict=True)

    def _training_rows(self, part: Part, measured: Measured) -> Flags:
        return (self._ranges(measured.compositions) == part[0]) & np.isfinite(measured.energy)

    def _left_out(self, measured: Measured, evidence: Evidence) -> Estimates:
        energy, width = np.full((2, len(measured.energy)), np.nan)
        for part, process in self.processes.items():
            rows = self._training_rows(part, measured)
            is_its = rows & (evidence.has_own == part[1])
            energy[is_its] = measured.energy[is_its] - process.misses[is_its[rows]]
            width[is_its] = process.widths[is_its[rows]]
        return Estimates(energy, width, np.full(len(energy), None))

    def _caveats(self, z: Integers, is_unfamiliar: Flags) -> NDArray[np.object_]:
        caveats = np.where(is_unfamiliar, "unlike any measured compound", None)  # type: ignore[call-overload]
        for is_fine, text in (  # the gravest comes last, and wins
            (self.is_computed, "no DFT compound contains {}"),
            (self.is_measured, "no measured compound contains {}"),
            (self.is_computed | self.is_measured, "no prediction: no DFT or measured compound contains {}"),
            (is_described(self.table), "no prediction: {} lacks a tabulated property, so none of its data is used"),
        ):
            for row in np.flatnonzero(~is_fine[z].all(axis=1)):
                caveats[row] = text.format(" or ".join(SYMBOLS[each - 1] for each in z[row] if not is_fine[each]))
        return caveats

    def save(self, folder: Path) -> None:
        processes = {
            f"{number}_{'with' if sees_own else 'without'}_dft": {
                "range": number,
                "sees_own": sees_own,
                "process": process.arrays(),
            }
            for (number, sees_own), process in self.processes.items()
        }
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        save_arrays(folder / "correction.npz", arrays | {"states": self.states._asdict(), "processes": processes})
        save_constants(folder / "correction.json", self.constants)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / "correction.npz")
        constants = load_constants(folder / "correction.json", CorrectionConstants)
        states = States(**arrays.pop("states"))
        relatives = relatives_of(arrays["table"], states, constants)
        processes = {
            (int(each["range"]), bool(each["sees_own"])): Process.of(each["process"], relatives)
            for each in arrays.pop("processes").values()
        }
        return cls(**arrays, states=states, relatives=relatives, processes=processes, constants=constants)
