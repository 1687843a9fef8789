"""`thermal_curves` and `thermal_steps`, and the `volumes` of their solids."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from hessdb.etl.snapshot.rules.votes import grouped
from hessdb.etl.snapshot.thermal.choice import Chosen, Row, curves_of
from hessdb.etl.snapshot.thermal.elements import element_curves
from hessdb.etl.snapshot.thermal.reports import Tabulation
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV
from hessdb.schema.tables.energies import Energy
from hessdb.schema.tables.thermal import ThermalCurve, ThermalStep

DECIMALS = 6  # more than any source has, and fewer than differ between platforms
ELEMENT_UNCERTAINTY = 0.01  # of an element's vapour or allotrope, as a fraction: 1.3 kJ for zinc, and 4 for iron


def thermal_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    rows = tables["thermal_reports"].astype(object).where(tables["thermal_reports"].notna(), None)
    reports = [Tabulation(**row) for row in rows.to_dict("records")]
    kin = grouped(reports, lambda report: report.composition)
    # The first to claim a name keeps it: the stable solid is "the" solid, and its melt is the liquid.
    found: dict[tuple[str, str], tuple[Chosen, Row]] = {}
    for chosen, about in (*_of_compounds(tables, reports, kin), *_of_elements(tables["elements"], kin)):
        found.setdefault((chosen.formula, chosen.phase), (chosen, about))
    curves = pd.DataFrame(
        [_curve_row(chosen) | about for chosen, about in found.values()], columns=list(ThermalCurve.model_fields)
    )
    volumes = tables["volumes"]
    return {
        "thermal_curves": curves,
        "thermal_steps": _step_rows([chosen for chosen, _ in found.values()]),
        "volumes": volumes[volumes["formula"].isin({formula for formula, phase in found if phase == "solid"})],
    }


def _of_compounds(
    tables: Mapping[str, pd.DataFrame], reports: Sequence[Tabulation], kin: Mapping[str, list[Tabulation]]
) -> Iterator[tuple[Chosen, Row]]:
    weighed = tables["evidence"].query("verdict != 'unused'")
    phase_at = dict(zip(map(tuple, weighed[list(Energy.key)].to_numpy()), weighed["phase"], strict=True))
    own = grouped(reports, lambda r: (r.formula, phase_at.get((r.source, r.source_part, r.source_row))))
    phases = tables["phases"].dropna(subset="entropy_j_mol_k")
    phases = phases[phases["is_recommended"] | (phases["phase"] != "solid")]  # `solid` means the stable one
    for phase in phases.sort_values("is_recommended", ascending=False, kind="stable").to_dict("records"):
        about = {name: phase[name] for name in ("composition", "formation_energy_ev_atom", "uncertainty_ev_atom")}
        about |= {"anchor": phase["phase"], "enthalpy_source": phase["source"], "is_reference": False}
        of_phase = own.get((phase["formula"], phase["phase"]), [])
        yield from ((chosen, about) for chosen in curves_of(phase, of_phase, kin.get(phase["composition"], [])))


def _of_elements(elements: pd.DataFrame, kin: Mapping[str, list[Tabulation]]) -> Iterator[tuple[Chosen, Row]]:
    sublimes = elements["melting_point_k"] > elements["boiling_point_k"]
    for symbol, melting_k in zip(elements["symbol"], elements["melting_point_k"].mask(sublimes), strict=True):
        for chosen, anchor, enthalpy, is_reference in element_curves(symbol, kin.get(symbol, []), melting_k):
            energy = round(enthalpy / JOULES_PER_MOLE_IN_EV, DECIMALS)
            about = {"composition": symbol, "anchor": anchor, "enthalpy_source": chosen.source}
            about |= {"formation_energy_ev_atom": energy, "uncertainty_ev_atom": ELEMENT_UNCERTAINTY * abs(energy)}
            yield chosen, about | {"is_reference": is_reference}


def _curve_row(chosen: Chosen) -> Row:
    return {name: value for name, value in chosen._asdict().items() if name != "curve"} | {"to_k": chosen.curve.to_k}


def _step_rows(curves: Sequence[Chosen]) -> pd.DataFrame:
    formula, phase, *numbers, source = ThermalStep.model_fields
    steps = np.concatenate([np.empty((0, len(numbers))), *(chosen.curve.steps for chosen in curves)])
    owners = [chosen for chosen in curves for _ in chosen.curve.steps]
    names = {name: [getattr(chosen, name) for chosen in owners] for name in (formula, phase, source)}
    return pd.DataFrame(names).join(pd.DataFrame(steps.round(DECIMALS) + 0.0, columns=numbers))  # no negative zero
