"""Compounds as the kernel sees them: a DFT value to correct, and named blocks of features."""

from typing import Any, NamedTuple

import numpy as np

from hessdb.model.ions.charges import ALLOY, POLYANION, ions_of
from hessdb.model.ions.parts import ion_amounts, molecule_amounts, species_of, unreduced_gas
from hessdb.model.ions.states import States
from hessdb.model.multifidelity.correction.constants import CorrectionConstants
from hessdb.model.multifidelity.correction.families import families_of
from hessdb.model.multifidelity.correction.kernel import Blocks, matern
from hessdb.model.multifidelity.prior.features import PROPERTIES, STATISTICS, STOICHIOMETRY, composition_features
from hessdb.model.multifidelity.prior.learner import Evidence
from hessdb.model.numerics.arrays import Floats, Integers, Singles
from hessdb.model.numerics.distances import distances
from hessdb.schema.chemistry.compositions import Compositions
from hessdb.schema.chemistry.periodic import N_Z

_REFERENCE, _SECOND = 0, -1  # the DFT sources, as columns of the evidence
_MEASURED_GASES = 2  # N and O; too few polyhalides are measured to learn the others' shifts from


class Points(NamedTuple):
    base: Floats  # the DFT value or estimate, which is corrected
    doubts: Floats  # signs that `base` is off, in eV/atom
    family: Integers
    blocks: Blocks
    relatives: Blocks  # of the blocks whose parts resemble each other: the square root of how much

    def rows(self, rows: Any) -> "Points":
        blocks = {name: block[rows] for name, block in self.blocks.items()}
        return Points(self.base[rows], self.doubts[rows], self.family[rows], blocks, self.relatives)


def points_of(
    compositions: Compositions,
    evidence: Evidence,
    table: Floats,
    states: States,
    relatives: Blocks,
    constants: CorrectionConstants,
) -> Points:
    """No block holds a distance to the hull. Measured compounds all exist, so they would teach that everything does."""
    base, energies, sizes, doubts = _summary(evidence, constants)
    features = composition_features(compositions, table, constants.most_elements)
    statistics, stoichiometry = np.split(features, [-len(STOICHIOMETRY)], axis=1)
    anion = statistics.reshape(len(base), len(STATISTICS), -1)[:, STATISTICS.index("anion")]

    ions = ions_of(compositions, states)
    amounts, molecules = ion_amounts(compositions, ions.charge, states), molecule_amounts(compositions, ions.charge)
    gases = unreduced_gas(compositions, ions.charge)
    _, ion_charge = species_of(states)
    is_salt = (ions.kind != ALLOY)[:, None]
    cations, anions = amounts[:, ion_charge > 0] * is_salt, amounts[:, ion_charge < 0] * is_salt
    charges = ions.charge.clip(-constants.most_charge, constants.most_charge)
    valence = [charges[:, 0], charges.max(axis=1), charges.min(axis=1), np.log1p(ions.cost)]
    valence = constants.unit_of_charge * np.column_stack(valence)

    elements = np.zeros((len(base), N_Z), dtype=np.float32)
    np.put_along_axis(elements, compositions.z, compositions.fraction, axis=1)
    fine = energies / constants.unit_of_energy_ev_atom
    shape = [constants.unit_of_shape * block for block in (stoichiometry, molecules)]
    blocks = {
        "trend": [energies, molecules, constants.unit_of_shape * gases[:, :_MEASURED_GASES]],
        "size": [sizes],
        "chemistry": [statistics, *shape, valence, fine],
        "setting": [anion, *shape, valence, fine],
        "elements": [np.sqrt(elements)],
        "ions": [amounts],
        "cations": [cations],
        "anions": [np.sqrt(anions / (anions.sum(axis=1, keepdims=True) + ~is_salt).clip(1e-9))],
    }
    stacked = {name: np.hstack(parts, dtype=np.float32) for name, parts in blocks.items()}
    return Points(base + gases @ constants.gas_shifts_ev_atom, doubts, families_of(compositions), stacked, relatives)


def dft_distances(
    compositions: Compositions, evidence: Evidence, states: States, constants: CorrectionConstants
) -> Floats:
    """To each source's own hull, but for a salt with spare fluorine or chlorine, such as KF2. That competes with the
    gas itself, so the gas's shift does not cancel. Undone, it leaves the sources far apart, and the warier counts."""
    ions = ions_of(compositions, states)
    spare = unreduced_gas(compositions, ions.charge)[:, _MEASURED_GASES:] * (ions.kind == POLYANION)[:, None]
    shift, distance = spare @ constants.gas_shifts_ev_atom[_MEASURED_GASES:], evidence.distance
    warier = np.fmax.reduce(distance, axis=1) + shift
    return np.where((shift > 0)[:, None] & np.isfinite(distance), warier[:, None], distance)


def relatives_of(table: Floats, states: States, constants: CorrectionConstants) -> Blocks:
    ion_z, ion_charge = species_of(states)
    of_element = constants.of_element_properties * np.nan_to_num(table[:, : len(PROPERTIES)])
    of_cation = np.column_stack([of_element[ion_z], constants.of_ion_charge * ion_charge])[ion_charge > 0]

    def root(properties: Floats) -> Singles:
        likeness = matern(distances(properties)) + constants.own_variance_of_part * np.eye(len(properties))
        return np.linalg.cholesky(likeness).astype(np.float32)

    return {"elements": root(of_element), "cations": root(of_cation)}


def _summary(evidence: Evidence, constants: CorrectionConstants) -> tuple[Floats, Floats, Floats, Floats]:
    """The best value on the reference's scale; how the rest of the evidence differs from it; what the size of a
    correction grows with; and the doubts."""
    own, estimate, error = evidence.own, evidence.estimate[:, _REFERENCE], evidence.error[:, _REFERENCE]
    has_reference, has_second = ~np.isnan(own[:, _REFERENCE]), ~np.isnan(own[:, _SECOND])
    offset = estimate - evidence.estimate[:, _SECOND]  # from the second source's scale to the reference's
    value = np.select([has_reference, has_second], [own[:, _REFERENCE], own[:, _SECOND] + offset], estimate)
    second = np.where(has_second, own[:, _SECOND], value - offset)
    surprise, log_error = estimate - value, np.log(error / constants.typical_error_ev_atom)

    def tamed(gap: Floats) -> Floats:
        return constants.fine_gap_ev_atom * np.arcsinh(gap / constants.fine_gap_ev_atom)

    flags = constants.fine_gap_ev_atom * np.column_stack([np.ones_like(value), log_error, has_reference, has_second])
    energies = [constants.unit_of_value * value, tamed(second - value), tamed(offset), tamed(surprise), flags]
    sizes = [np.log(np.abs(value) + constants.least_size_ev_atom), log_error, ~has_reference, tamed(np.abs(surprise))]
    # Exactly zero without a second value: an interval's weights would otherwise be fitted to the rounding.
    disagreement = has_second * np.abs(second + offset - value)
    doubts = [error, error * ~has_reference, np.abs(surprise), disagreement]
    return value, np.column_stack(energies), np.column_stack(sizes), np.column_stack(doubts)
