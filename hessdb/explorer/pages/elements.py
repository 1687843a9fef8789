"""The periodic table, and one element's measured compounds."""

import math

from hessdb.database.version import Version
from hessdb.explorer.edition import Context
from hessdb.figures.geometry import place_in_periodic_table
from hessdb.model.thermo.substances.measured import standard_state
from hessdb.schema.chemistry.conditions import REFERENCE_STATES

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
        "tables": {"compounds": version.connection.execute(_COMPOUNDS, {"symbol": symbol}).df()},
    }
