"""The whole model, as it is fitted and as it answers."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hessdb.model.multifidelity.correction.measured import Measured
from hessdb.model.multifidelity.correction.points import dft_distances
from hessdb.model.multifidelity.correction.ranges import Correction
from hessdb.model.multifidelity.existence.classifier import Existence
from hessdb.model.multifidelity.predictor.enthalpies import (
    GAS,
    LIQUID,
    UNKNOWN,
    EnthalpyConstants,
    Phases,
    best_known,
    concentrated,
)
from hessdb.model.multifidelity.predictor.measurements import Fluids
from hessdb.model.multifidelity.predictor.verdicts import Standing, Verdicts
from hessdb.model.multifidelity.prior.committee import Prior
from hessdb.model.numerics.arrays import Flags, Floats, Integers
from hessdb.model.numerics.chunks import in_chunks
from hessdb.model.numerics.memory import NO_MEMORY, Memory
from hessdb.model.stability.hull import Decomposition, Hull
from hessdb.schema.chemistry.compositions import Compositions, joined, rows_of
from hessdb.schema.chemistry.units import NORMAL_90
from hessdb.schema.results.caveats import AS_GAS, AS_LIQUID

NEAR_HULL_EV_ATOM = 0.05  # no correction makes a compound likely that DFT puts higher
IF_IT_FORMS = "the enthalpy is what it would have if it formed; even below the hull, such compositions seldom exist"


class Enthalpies(NamedTuple):
    """What is known of some compositions before any hull."""

    energy: Floats
    width: Floats
    caveat: NDArray[np.object_]
    state: Integers  # as measured, or UNKNOWN
    of_dft: Floats  # each source's distance to its own hull
    of_trees: Floats  # their probability, for a composition that nobody reports


class Answers(NamedTuple):
    energy: Floats
    lower: Floats
    upper: Floats
    caveat: NDArray[np.object_]
    distance: Floats
    probability: Floats
    is_reported: Flags


@dataclass
class Multifidelity:
    prior: Prior
    existence: Existence
    correction: Correction
    known: Phases  # every measured compound, at its best known energy
    phases: Phases  # the competitors: those, and the computed compounds that are likely to exist
    verdicts: Verdicts
    constants: EnthalpyConstants

    @classmethod
    def fit(
        cls,
        measured: Measured,
        fluids: Fluids,
        prior: Prior,
        existence: Existence,
        memory: Memory = NO_MEMORY,
        around: Compositions | None = None,
    ) -> Self:
        """With `around`, only those compositions can be asked about, which saves placing all the other phases."""
        library = prior.library
        is_blind = around is not None and not library.holds(around).any()
        evidence = prior.evidence(measured.compositions)
        correction, measured, left_out = Correction.fit(measured, evidence, library, is_blind, memory)
        known, unfitted = best_known(measured, left_out, fluids), Verdicts(*np.zeros(len(Verdicts._fields)))
        model = cls(prior, existence, correction, known, known, unfitted, EnthalpyConstants())

        # Which computed compounds are likely is judged on a first hull, of those that DFT itself finds stable.
        is_relevant = True if around is None else library.within(joined([around, measured.compositions]))
        of_dft = np.where(np.isnan(library.energies[0]), library.distances(-1, is_relevant), existence.distances)
        rows = np.flatnonzero((of_dft <= NEAR_HULL_EV_ATOM) & is_relevant)
        enthalpies = model.enthalpies(compositions := rows_of(library.compositions, rows))
        computed = Phases(compositions, enthalpies.energy, enthalpies.width, enthalpies.state)
        is_new = (enthalpies.state == UNKNOWN) & np.isfinite(enthalpies.energy)
        model.phases = known.followed_by(computed.rows(is_new & (of_dft[rows] <= 0)))

        of_trees = existence.probability(measured.compositions, evidence, prior)
        standing, _ = model._standing(measured.compositions, *left_out[:2], evidence.distance, of_trees)
        seen = np.isfinite(left_out.energy)
        misses = measured.energy - left_out.energy
        model.verdicts = Verdicts.fit(Standing._make(array[seen] for array in standing), misses[seen])
        answers, _ = model.judge(compositions, enthalpies)
        likely = computed._replace(energy=answers.energy).rows(is_new & (answers.probability >= 0.5))
        return replace(model, phases=known.followed_by(likely))

    def enthalpies(self, compositions: Compositions) -> Enthalpies:
        twins = self.known.twin_of(compositions, self.constants.twin_tolerance)

        def of_chunk(part: slice) -> Enthalpies:
            chunk, share = concentrated(rows_of(compositions, part), self.prior.library, self.constants)
            evidence = self.prior.evidence(chunk)
            energy, width, caveat = self.correction.predict(chunk, evidence)
            energy, width = share * energy, share * width
            of_dft = dft_distances(chunk, evidence, self.correction.states, self.correction.constants)
            of_dft[share < 1] = np.nan

            is_known, state = (twins[part] != UNKNOWN) & (share == 1), np.full(len(share), UNKNOWN)
            _, energy[is_known], width[is_known], state[is_known] = self.known.rows(twins[part][is_known])
            of_dft[is_known], caveat[is_known] = np.nan, None
            caveat[state == LIQUID], caveat[state == GAS] = AS_LIQUID, AS_GAS

            rows, of_trees = ~is_known & np.isnan(of_dft).all(axis=1), np.full(len(share), np.nan)
            of_trees[rows] = self.existence.probability(rows_of(chunk, rows), evidence.rows(rows), self.prior)
            of_trees *= share  # the more dilute, the less it is a compound of its own
            return Enthalpies(energy, width, caveat, state, of_dft, of_trees)

        return Enthalpies(*in_chunks(of_chunk, len(twins)))

    def judge(
        self, compositions: Compositions, enthalpies: Enthalpies, exists: bool = False
    ) -> tuple[Answers, Decomposition]:
        """`exists` says that they have all been made. Also gives the mixtures of `phases` that they compete with."""
        energy, width, caveat, state, of_dft, of_trees = enthalpies
        standing, mixture = self._standing(compositions, energy, width, of_dft, of_trees)
        probability, distance, shift = self.verdicts.judge(standing, is_made=exists & (state == UNKNOWN))
        # The interval holds whether a shift is right or wrong. If right, it rules out half of the error's range.
        lower, upper = energy + np.minimum(-width, shift - width / 2), energy + np.maximum(width, shift + width / 2)
        is_conditional = (distance - standing.distance > shift) & (caveat == None)  # noqa: E711
        caveat = np.where(is_conditional, IF_IT_FORMS, caveat)
        return Answers(energy + shift, lower, upper, caveat, distance, probability, np.isnan(of_trees)), mixture

    def covariance(self, compositions: Compositions) -> Floats:
        """Of the errors of their enthalpies, in (eV/atom)². A measured compound's error is its own."""
        enthalpies = self.enthalpies(compositions)
        predicted, _ = concentrated(compositions, self.prior.library, self.constants)
        correlation = self.correction.correlation(predicted, self.prior.evidence(predicted))
        is_predicted, deviations = enthalpies.state == UNKNOWN, enthalpies.width / NORMAL_90
        correlation = np.where(np.outer(is_predicted, is_predicted), correlation, np.eye(len(deviations)))
        return correlation * np.outer(deviations, deviations)

    def _standing(
        self, compositions: Compositions, energy: Floats, width: Floats, of_dft: Floats, of_trees: Floats
    ) -> tuple[Standing, Decomposition]:
        """A composition does not compete with its own twins."""
        hull = Hull(self.phases.compositions, self.phases.energy)
        mixture = hull.decompose(compositions, self.constants.twin_tolerance)
        of_mixture = mixture.share * np.append(self.phases.width, 0)[mixture.phase]  # an element is exact
        width, n_elements = np.sqrt(width**2 + (of_mixture**2).sum(axis=1)), np.count_nonzero(compositions.z, axis=1)
        return Standing(energy - mixture.energy, width, of_dft, of_trees, n_elements), mixture
