"""The phases of a chemical system that compete at one temperature, with their energies of formation."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from hessdb.database.version import MODEL, Version
from hessdb.model.thermo.substances.forms import Form, Substance
from hessdb.model.thermo.substances.measured import measured_forms, reference_of, states_of, within
from hessdb.output import warn
from hessdb.reactions.substances import heated_substances, is_molecular
from hessdb.reactions.unmeasured import predicted_solids, unmeasured_solid
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.formula import atoms_in, counts_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.plumbing.sql import literal

MEASURED = "measured"  # as a source: no predicted compound
MOST_ELEMENTS = 8
_LIKELY = f"""SELECT formula FROM stability WHERE source = '{MODEL}' AND is_reported AND {{}}
              AND coalesce(probability_stable >= 0.5, is_stable)
              AND formula NOT IN (SELECT twin FROM twins SEMI JOIN recommended USING (formula)) ORDER BY formula"""
_TWINS = "SELECT formula, twin FROM twins WHERE formula != twin AND {}"
Measured = Mapping[str, Sequence[Form]]


class System(NamedTuple):
    symbols: list[str]
    kelvin: float | None  # None for enthalpies alone
    forms: list[Form]
    references: dict[str, Form]

    def energy_of(self, form: Form) -> float:
        """Of formation, in J a mole of atoms."""
        return sum(atoms * self._absolute(each) for atoms, each in self.formation_of(form))

    def formation_of(self, form: Form) -> list[tuple[float, Form]]:
        counts = counts_of(form.composition)
        return [(1.0, form), *((-n / sum(counts.values()), self.references[symbol]) for symbol, n in counts.items())]

    def _absolute(self, form: Form) -> float:
        return float(form.curve.at(STANDARD_K)[0] if self.kelvin is None else form.curve.gibbs(self.kelvin))


def system_of(version: Version, symbols: Sequence[str], source: str | None, kelvin: float | None) -> System:
    """Each composition's stable solid or melt, and each gas at 1 bar."""
    if len(symbols) > MOST_ELEMENTS:
        raise HessdbError(f"a system has at most {MOST_ELEMENTS} elements")
    if kelvin is not None:
        version.require_tables()
    measured, at = measured_forms(version.connection, symbols), kelvin or STANDARD_K
    references = {symbol: _reference(measured[symbol], kelvin) for symbol in symbols}
    if source in (None, MEASURED):
        groups = _best_known(version, symbols, measured, with_predicted=source is None)
    else:
        groups = _computed(version, symbols, str(source), measured, with_fluids=kelvin is not None)
        if kelvin is None:
            return System(list(symbols), None, [*references.values(), *(group[0] for group in groups)], references)
    gases = [form for own in measured.values() for form in own if form.state == "gas"]
    condensed = heated_substances(groups, version) if kelvin else [Substance(group) for group in groups]
    forms = [each.form_at(at) for each in condensed if _reaches(each.form_at(at), kelvin)]
    forms += [gas for gas in gases if _reaches(gas, kelvin)]
    # A liquid whose table ends after it has boiled is not missed.
    left_out = [
        each.forms[-1] for each in condensed if not _reaches(each.form_at(at), kelvin) and not _boils(each, gases)
    ]
    left_out += [gas for gas in gases if not _reaches(gas, kelvin) and not gas.is_reference]
    if left_out:
        warn(f"left out, since nothing is known of them at {at:g} K: {', '.join(form.label for form in left_out)}")
    return System(list(symbols), kelvin, forms, references)


def _reaches(form: Form, kelvin: float | None) -> bool:
    return bool(np.isfinite(form.curve.at(STANDARD_K)[0] if kelvin is None else form.curve.gibbs(kelvin)))


def _boils(condensed: Substance, gases: Sequence[Form]) -> bool:
    last = condensed.forms[-1]
    return Substance([last, *(gas for gas in gases if gas.composition == last.composition)]).forms[-1].state == "gas"


def _reference(forms: Sequence[Form], kelvin: float | None) -> Form:
    form = reference_of(forms).form_at(kelvin or STANDARD_K)
    if not _reaches(form, kelvin):
        known = f"a table only up to {form.curve.to_k:.0f} K" if form.has_entropy else "no table"
        raise HessdbError(f"this version has {known} for the element {form.composition}")
    return form


def _condensed(forms: Sequence[Form]) -> list[list[Form]]:
    """A solid with its melt, or else each liquid alone."""
    states = [form for form in states_of(forms) if form.state != "gas"]
    return [states] if states and states[0].state == "solid" else [[liquid] for liquid in states]


def without_repeats(groups: list[list[Form]], twins: Container[tuple[str, str]]) -> list[list[Form]]:
    """One source's UO2.6667 is another's U3O8. The one with the longer table stays, or else the simpler.

    A source that lists both of two twins, as JANAF does WO2.96 and WO3, tells them apart. So does a lab.
    """
    kept: list[Form] = []
    for form in sorted((group[0] for group in groups), key=lambda form: (-form.curve.to_k, atoms_in(form.formula))):
        others = (other for other in kept if other.enthalpy_source != form.enthalpy_source)
        is_repeat = any((form.formula, other.formula) in twins for other in others)
        if not is_repeat or form.enthalpy_source.startswith("lab:"):
            kept.append(form)
    formulas = {form.formula for form in kept}
    return [group for group in groups if group[0].formula in formulas]


def _best_known(version: Version, symbols: Sequence[str], measured: Measured, with_predicted: bool) -> list[list[Form]]:
    """The measured compounds, and the computed ones that are likely. A prediction replaces a doubtful value."""
    twins = set(version.connection.execute(_TWINS.format(within("formula", symbols))).fetchall())
    groups = without_repeats([group for own in measured.values() for group in _condensed(own)], twins)
    if not with_predicted:
        return groups
    likely = [key for (key,) in version.connection.execute(_LIKELY.format(within("formula", symbols))).fetchall()]
    has_value = {group[0].composition for group in groups}
    doubtful = [group[0].formula for group in groups if group[0].doubt and group[0].state == "solid"]
    new = [key for key in likely if key not in has_value and not is_molecular(key)]
    predicted = predicted_solids(version, new + doubtful, measured, with_covariance=False)
    known = {key: form for key, form in predicted.items() if _reaches(form, None)}
    groups = [_moved_to(known[group[0].formula], group) if group[0].formula in known else group for group in groups]
    return groups + [[known[key]] for key in new if key in known]


def _computed(
    version: Version, symbols: Sequence[str], source: str, measured: Measured, with_fluids: bool
) -> list[list[Form]]:
    """One source's energies, taken for enthalpies at 298.15 K. With fluids, these replace its frozen molecules."""
    if source not in version.dft_sources:
        raise HessdbError(f"there is no DFT source {source!r}; choose {', '.join([*version.dft_sources, MEASURED])}")
    query = f"""SELECT formula, formation_energy_ev_atom FROM dft_ground_states
                WHERE source = {literal(source)} AND {within("formula", symbols)} ORDER BY formula"""
    solids = [
        unmeasured_solid(key, energy, "computed", source)
        for key, energy in version.connection.execute(query).fetchall()
    ]
    if not with_fluids:
        return [[solid] for solid in solids]
    condensed = {key: _condensed(own) for key, own in measured.items()}
    melting = {key: groups[0] for key, groups in condensed.items() if groups and groups[0][0].state == "solid"}
    fluid = {key for key, groups in condensed.items() if key not in melting and (groups or is_molecular(key))}
    groups = [group for key, own in condensed.items() if key in fluid or key in symbols for group in own]
    return groups + [
        _moved_to(solid, melting.get(solid.formula, [solid])) for solid in solids if solid.formula not in fluid
    ]


def _moved_to(solid: Form, group: Sequence[Form]) -> list[Form]:
    """A solid and its melt with another enthalpy, and their own rise with temperature."""
    shift = float(solid.curve.at(STANDARD_K)[0] - group[0].curve.at(STANDARD_K)[0])
    changes: dict[str, Any] = {
        "enthalpy_basis": solid.enthalpy_basis,
        "enthalpy_source": solid.enthalpy_source,
        "offsets": solid.offsets,
    }
    doubt = None if solid.enthalpy_basis == "computed" else "its measured enthalpy is doubtful, and is not used"
    return [replace(form, curve=form.curve.raised(shift), doubt=doubt, **changes) for form in group]
