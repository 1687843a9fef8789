"""The periodic table, and one element's forms and measured compounds."""

import math

import pandas as pd

from hessdb.database.version import Version
from hessdb.explorer.edition import Context
from hessdb.figures.geometry import place_in_periodic_table
from hessdb.model.thermo.substances.forms import uncertainties
from hessdb.model.thermo.substances.measured import measured_forms, standard_state
from hessdb.schema.chemistry.conditions import REFERENCE_STATES, STANDARD_K
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV

_ELEMENTS = """
    SELECT symbol, name, z, period, group_number, count(formula) AS n_measured
    FROM elements LEFT JOIN (FROM compound_elements SEMI JOIN recommended USING (formula)) USING (symbol)
    GROUP BY ALL ORDER BY z
"""
_COUNTS = """
    SELECT (SELECT count(*) FROM recommended) AS measured, (SELECT count(*) FROM compounds) AS compounds,
           (SELECT count(*) FROM sources) AS sources
"""
_COMPOUNDS = """
    SELECT name, formula, n_atoms, state, phase, formation_energy_ev_atom, uncertainty_ev_atom, entropy_j_mol_k, source,
           reference, conflicting_sources, doubt
    FROM phases WHERE list_contains(regexp_extract_all(composition, '[A-Z][a-z]?'), $symbol) AND composition != $symbol
        AND (is_recommended OR state != 'solid' AND composition NOT IN (SELECT formula FROM recommended))
    ORDER BY state != 'solid', len(regexp_extract_all(composition, '[A-Z]')), name
"""


def overview(version: Version) -> Context:
    elements = version.connection.execute(_ELEMENTS).df().to_dict("records")
    most = max(element["n_measured"] for element in elements)
    for element in elements:
        column, row = place_in_periodic_table(element["z"], element["period"], element["group_number"])
        element |= {"column": column, "row": row, "shade": round(math.sqrt(element["n_measured"] / max(most, 1)), 2)}
    return {"elements": elements, "counts": version.connection.execute(_COUNTS).df().iloc[0].to_dict()}


def element(version: Version, symbol: str) -> Context:
    names = dict(version.connection.execute("SELECT symbol, name FROM elements").fetchall())
    formula, state = standard_state(symbol)
    return {
        "symbol": symbol,
        "name": names.get(symbol, symbol),
        "reference": f"{formula} ({REFERENCE_STATES.get(symbol, state)})",
        "tables": {
            "forms": _forms(version, symbol),
            "compounds": version.connection.execute(_COMPOUNDS, {"symbol": symbol}).df(),
        },
    }


def _forms(version: Version, symbol: str) -> pd.DataFrame:
    """Those whose tables reach down to 298.15 K, such as ozone."""
    rows = [
        {
            "name": form.label,
            "n_atoms": form.n_atoms,
            "formation_energy_ev_atom": float(form.curve.at(STANDARD_K)[0]) / JOULES_PER_MOLE_IN_EV,
            "uncertainty_ev_atom": uncertainties([(1, form)], STANDARD_K)[0] / JOULES_PER_MOLE_IN_EV,
            "source": form.enthalpy_source,
        }
        for form in measured_forms(version.connection, [symbol])[symbol]
        if form.curve.covers(STANDARD_K)
    ]
    return pd.DataFrame(rows)
