"""Which phases a typed species stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from hessdb.database.naming import Named
from hessdb.database.version import Version
from hessdb.model.thermo.substances.forms import Form, Substance
from hessdb.model.thermo.substances.measured import REFERENCE_FORMULAS, measured_forms, standard_state, states_of
from hessdb.reactions.equation import Species, symbols_in
from hessdb.reactions.unmeasured import heated, predicted_solids
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.periodic import NOBLE_GASES, NONMETALS
from hessdb.schema.plumbing.errors import HessdbError

# A compound of only these is mostly a molecule, of which the models know nothing.
MOLECULAR = {*NONMETALS, *NOBLE_GASES, "B", "Si"}


def substances_of(version: Version, species: Sequence[Species], pressures: Mapping[str, float]) -> list[Substance]:
    measured = measured_forms(version.connection, symbols_in(each.named.formula for each in species))
    found = [forms_of(each, measured.get(each.named.formula, []), pressures) for each in species]
    keys = sorted({each.named.formula for each, (_, lacks_solid) in zip(species, found, strict=True) if lacks_solid})
    predicted = predicted_solids(version, keys, measured, with_covariance=True)
    for form in predicted.values():
        if np.isnan(form.curve.at(STANDARD_K)[0]):
            raise HessdbError(f"{form.name} is not measured, and has {form.doubt or 'no prediction'}")
    groups = [
        [replace(predicted[each.named.formula], name=each.named.name), *forms] if lacks_solid else forms
        for each, (forms, lacks_solid) in zip(species, found, strict=True)
    ]
    _require_distinct(species, groups)
    groups = [[at_its_pressure(form, pressures) for form in forms] for forms in groups]
    return heated_substances(groups, version)


def _require_distinct(species: Sequence[Species], groups: Sequence[Sequence[Form]]) -> None:
    """A bare formula is whichever form is most stable, so Al2Cl6 -> AlCl3 would change nothing."""
    first: dict[tuple[tuple[str, str], ...], Named] = {}
    for each, forms in zip(species, groups, strict=True):
        other = first.setdefault(tuple((form.formula, form.phase) for form in forms), each.named)
        if other.molecule != each.named.molecule:
            raise HessdbError(
                f"{other.name} and {each.named.name} both mean the same substance here; "
                f"for the molecules, write {other.name}(g) and {each.named.name}(g)"
            )


def heated_substances(groups: Sequence[Sequence[Form]], version: Version) -> list[Substance]:
    """The solids of all groups are completed together, since their errors go together."""
    forms = iter(heated(list(chain(*groups)), version.solids))
    return [Substance(list(islice(forms, len(group)))) for group in groups]


def forms_of(species: Species, known: Sequence[Form], pressures: Mapping[str, float]) -> tuple[list[Form], bool]:
    """The measured forms that compete, the one at 298.15 K first, and whether a predicted solid goes before them."""
    named, states = species.named, states_of(known)
    is_element = len(counts_of(named.formula)) == 1
    solids = [form for form in states if form.state == "solid"]
    fluids = [form for form in states if form.state != "solid" and form.formula == named.molecule]
    phase = "solid" if species.is_solid else named.phase or ("gas" if named.molecule in pressures else None)
    if phase == "liquid" and not any(form.state == phase for form in fluids):
        fluids = states if solids else []  # a melt is the same whatever multiple of its formula is written
    choices = fluids if phase in ("liquid", "gas") else known
    if asked := next((form for form in choices if form.phase == phase), None):
        is_own_liquid = phase == "liquid" and asked.formula == named.molecule
        return [replace(asked, name=named.name) if is_own_liquid else asked], False
    is_fluid_at_standard = any(form.state == "liquid" for form in states) or (states and is_molecular(named.formula))
    if phase and (phase != "solid" or is_element or is_fluid_at_standard):
        others = ", ".join(dict.fromkeys(form.label for form in known)) or "no phase of it"
        raise HessdbError(f"{named.name} ({phase}) is not measured; this version has {others}")
    if is_element:
        return _of_element(named.formula, named.molecule, states, fluids), False
    if solids and fluids and not phase and is_molecular(named.formula) and named.n_atoms < solids[0].n_atoms:
        return fluids, False  # a molecule of its own, as NO2 is beside N2O4
    if solids or phase == "solid":
        return (states, False) if solids else ([], True)
    if fluids and (fluids[0].state == "liquid" or is_molecular(named.formula)):
        return fluids, False
    if is_molecular(named.formula):
        raise HessdbError(
            f"{named.name} is not measured, and only solids are predicted; if it is one, write {named.name}(s)"
        )
    return states, True


def is_molecular(key: str) -> bool:
    return counts_of(key).keys() <= MOLECULAR


def _of_element(symbol: str, molecule: str, states: Sequence[Form], as_written: Sequence[Form]) -> list[Form]:
    """O2 and Fe are the reference state. O is the atom, and P4 is the condensed element until it boils to P4."""
    name, state = standard_state(symbol)
    reference = [form for form in states if form.is_reference]
    gas = [form for form in as_written if form.state == "gas"]
    if molecule == name or (state == "solid" and not gas and molecule in REFERENCE_FORMULAS):
        return reference
    if not gas:
        raise HessdbError(f"{molecule} is not measured; the element is {name}")
    return gas if name != symbol else [form for form in reference if form.state != "gas"] + gas


def at_its_pressure(form: Form, pressures: Mapping[str, float]) -> Form:
    return form.at_pressure(pressures[form.formula]) if form.state == "gas" and form.formula in pressures else form
