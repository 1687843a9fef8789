"""`hessdb.predict`, with Gibbs energies at a temperature."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from hessdb.database.version import Version, open_version
from hessdb.model.thermo.substances.forms import Form, uncertainties
from hessdb.model.thermo.substances.measured import measured_forms, reference_of
from hessdb.molar import in_unit
from hessdb.prediction import formulas as of_enthalpy
from hessdb.prediction.phases import both_caveats
from hessdb.reactions.conditions import read_temperature
from hessdb.reactions.equation import symbols_in
from hessdb.reactions.substances import is_molecular
from hessdb.reactions.system import System
from hessdb.reactions.unmeasured import heated, unmeasured_solid
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV

CHUNK = 100  # the errors of a chunk's entropies are worked out together, which is of no use here
_COLUMNS = ["thermal", "width", "entropy", "entropy_basis", "gap"]


def predict(
    formulas: str | Iterable[str],
    *,
    exists: bool = False,
    temperature: float | None = None,
    unit: str = "eV/atom",
    rev: str | None = None,
) -> pd.DataFrame:
    """One row a formula, in the order given: the predicted formation enthalpy with its 90% interval, its stability on
    the model's own hull, and the measured and DFT values of the compound or its nearest twin.

    Any spelling is read, and so is a phase or a mineral's name. A row that gets no prediction has empty cells, and the
    reason in `caveat`. With `unit="kJ/mol"`, energies are per mole of `name`, which is the formula as typed.
    `exists` says that the compounds have been made, which the model otherwise does not assume.
    `temperature`, in kelvin, adds the solid's Gibbs energy of formation and its entropy there.
    `rev` answers from a commit, tag, DVC experiment or snapshot id.
    """
    kelvin = None if temperature is None else read_temperature(temperature)
    with open_version(rev) as version:
        if kelvin:
            version.require_tables()
        rows = of_enthalpy.enthalpies(version, formulas, exists)
        n_atoms = rows.pop("n_atoms")
        if kelvin:
            _add_gibbs_energies(version, rows, n_atoms, kelvin)
    return in_unit(rows, unit, n_atoms)


def _add_gibbs_energies(version: Version, rows: pd.DataFrame, n_atoms: pd.Series, kelvin: float) -> None:
    keys = rows.loc[rows["formation_energy_ev_atom"].notna(), "formula"].unique().tolist()
    parts = _thermal_parts(version, keys, kelvin).reindex(rows["formula"]).set_index(rows.index)
    parts = parts.where(rows["formation_energy_ev_atom"].notna(), axis=0).astype(dict.fromkeys(_COLUMNS[:3], float))
    enthalpy, lower, upper = (rows[name] for name in of_enthalpy.PREDICTED)
    added = {
        "gibbs_energy_ev_atom": (gibbs := enthalpy + parts["thermal"]),
        "gibbs_lower_ev_atom": gibbs - np.hypot(enthalpy - lower, parts["width"]),
        "gibbs_upper_ev_atom": gibbs + np.hypot(upper - enthalpy, parts["width"]),
        "entropy_j_mol_k": parts["entropy"] * n_atoms,
        "entropy_basis": parts["entropy_basis"].astype("str"),
    }
    for name, values in reversed(added.items()):
        rows.insert(list(rows).index("upper_ev_atom") + 1, name, values)
    rows["caveat"] = both_caveats(rows["caveat"], parts["gap"])


def _thermal_parts(version: Version, keys: Sequence[str], kelvin: float) -> pd.DataFrame:
    """ΔfG(T) - ΔfH(298) in eV/atom with half of its interval, and the entropy, or why there are none."""
    symbols = symbols_in(keys)
    measured = measured_forms(version.connection, symbols)
    system = System(symbols, kelvin, [], {symbol: reference_of(measured[symbol]).form_at(kelvin) for symbol in symbols})
    parts = {}
    for start in range(0, len(keys), CHUNK):
        solids = {key: solid for key in keys[start : start + CHUNK] if (solid := _solid(key, measured))}
        for key, form in zip(solids, heated(list(solids.values()), version.solids), strict=True):
            parts[key] = _part(system, form, measured.get(key, []), kelvin)
    no_solid = _without_value("it is no solid, and `hessdb react` gives that of a fluid")
    return pd.DataFrame([parts.get(key, no_solid) for key in keys], keys, _COLUMNS)


def _without_value(reason: str) -> tuple[object, ...]:
    return np.nan, np.nan, np.nan, None, f"no Gibbs energy: {reason}"


def _solid(key: str, measured: Mapping[str, Sequence[Form]]) -> Form | None:
    known = measured.get(key, [])
    if solids := [form for form in known if form.phase == "solid"]:
        return solids[0]
    is_fluid = any(form.state == "liquid" or form.is_reference or is_molecular(key) for form in known)
    return None if is_fluid else unmeasured_solid(key, 0.0, "predicted", "")


def _part(system: System, form: Form, kin: Sequence[Form], kelvin: float) -> tuple[object, ...]:
    terms = system.formation_of(form)
    if unknown := [each.label for _, each in terms if np.isnan(each.curve.gibbs(kelvin))]:
        return _without_value(f"nothing is known of {unknown[0]} at {kelvin:g} K")
    thermal = system.energy_of(form) - form.curve.at(STANDARD_K)[0]
    of_enthalpy, of_gibbs = uncertainties(terms, STANDARD_K)[0], uncertainties(terms, kelvin)[2]
    width = np.sqrt(max(of_gibbs**2 - of_enthalpy**2, 0))  # the prediction brings its own error in ΔfH
    lower = [each for each in kin if each.state != "solid" and each.curve.gibbs(kelvin) < form.curve.gibbs(kelvin)]
    gap = f"the Gibbs energy is the solid's, but the {lower[0].state} is more stable at {kelvin:g} K" if lower else None
    basis = "measured" if kelvin <= form.measured_to_k + 1 else "predicted"
    return thermal / JOULES_PER_MOLE_IN_EV, width / JOULES_PER_MOLE_IN_EV, float(form.curve.at(kelvin)[1]), basis, gap
