"""How alike two solids are.

Entropy is nearly a sum over atoms, but an atom's share depends on its setting: oxygen holds more in a hydrate than in
an oxide. So most kernels are such a sum, over the same or like elements, alone or scaled by how alike the settings are.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hessdb.model.numerics.arrays import Floats
from hessdb.model.thermo.elements import Properties, standardised
from hessdb.model.thermo.process import matern
from hessdb.schema.chemistry.periodic import SYMBOLS


@dataclass(frozen=True)
class KernelConstants:
    """Lengths are in standard deviations of the descriptors, and about the distance between unrelated points."""

    element_length: float = 6.0
    setting_length: float = 4.0
    descriptor_length: float = 5.0
    highest_valence: float = 8.0
    always_anions: str = "O F Cl"
    # Water, soft anions, the centres of rigid groups, and large cations that rattle.
    families: list[str] = field(default_factory=lambda: ["H", "O", "F Cl Br I", "C N P S Se", "Li Na K Rb Cs Tl Ag"])


class Described(NamedTuple):
    fractions: Floats
    setting: Floats  # the anions, the valence and the families
    descriptors: Floats  # those, and the mean properties of all atoms and of the cations


def describe(fractions: Floats, properties: Properties, constants: KernelConstants) -> Described:
    table, electronegativity = standardised(properties), properties["electronegativity"]
    is_strongest = electronegativity >= np.where(fractions > 0, electronegativity, 0).max(axis=1, keepdims=True)
    is_anion = is_strongest | np.isin(SYMBOLS, constants.always_anions.split())
    anions = fractions * is_anion
    cations = fractions * np.where(is_anion, 1e-9, 1)  # a trace of each anion, since ClF has nothing else
    charge = anions @ np.where(properties["group"] >= 14, 18 - properties["group"], 1).clip(1)  # to fill their shells
    valence = np.minimum(charge / cations.sum(axis=1), constants.highest_valence)
    oxidation = np.minimum(charge / (cations @ properties["highest_state"].clip(1)), 2)  # 1 in the highest states

    families = np.column_stack([fractions @ np.isin(SYMBOLS, family.split()) for family in constants.families])
    water = np.minimum(fractions[:, SYMBOLS.index("H")], 2 * fractions[:, SYMBOLS.index("O")])
    polarity = np.sqrt(np.maximum(fractions @ electronegativity**2 - (fractions @ electronegativity) ** 2, 0))
    of_anions = [_mean(anions, properties[name]) for name in ("log_mass", "electronegativity", "radius", "group")]
    setting = np.column_stack(
        [*of_anions, valence, oxidation, np.log(charge), anions.sum(axis=1), water, polarity, families]
    )
    totals = [np.log(fractions @ np.exp(properties[name])) for name in ("log_mass", "log_volume")]
    return Described(fractions, setting, np.column_stack([setting, fractions @ table, _mean(cations, table), *totals]))


def kernels_between(
    new: Described, old: Described, scale: Described, properties: Properties, constants: KernelConstants
) -> Floats:
    """`scale` holds the rows whose spread is the unit of each descriptor."""
    table = standardised(properties)
    same = new.fractions @ old.fractions.T
    alike = new.fractions @ matern(table, table, constants.element_length) @ old.fractions.T
    new_setting, old_setting = (_scaled(rows.setting, scale.setting) for rows in (new, old))
    left, right = (_scaled(rows.descriptors, scale.descriptors) for rows in (new, old))
    setting = matern(new_setting, old_setting, constants.setting_length)
    local, linear = matern(left, right, constants.descriptor_length), left @ right.T / left.shape[1]
    return np.stack([same, alike, alike**2, same * setting, alike * setting, local, linear])


def _mean(amounts: Floats, values: Floats) -> Floats:
    return amounts / amounts.sum(axis=1, keepdims=True) @ values


def _scaled(values: Floats, sample: Floats) -> Floats:
    spread = sample.std(axis=0)
    return (values - sample.mean(axis=0)) / np.where(spread > 1e-6, spread, 1)
