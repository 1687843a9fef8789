"""The model and DFT know only a composition's most stable solid. This keeps their values from other phases."""

import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.schema.results.caveats import AS_GAS, AS_LIQUID

_ASKED_PHASES = """
    SELECT input, asked_phases.phase, asked_phases.name, is_recommended, formation_energy_ev_atom, source
    FROM asked_phases LEFT JOIN phases ON phases.phase = asked_phases.phase
        AND phases.formula = if(asked_phases.phase IN ('liquid', 'gas'), molecule, asked_phases.formula)
    WHERE NOT coalesce(is_recommended, false)
"""
# The model holds such a composition as its lowest published fluid.
_NO_SOLID = """
    SELECT composition, if(bool_or(state = 'liquid'), 'a liquid at 298 K', 'a gas') AS state,
           first([formula, name] ORDER BY state = 'solid', source ^@ 'lab:', formation_energy_ev_atom, formula)
    FROM phases GROUP BY composition HAVING NOT bool_or(is_recommended)
"""
_OWN_FLUID = "SELECT formation_energy_ev_atom, source FROM phases WHERE formula = ? AND state != 'solid' ORDER BY 1"
_MEASURED = ["measured_ev_atom", "measured_source"]


def both_caveats(first: pd.Series, second: pd.Series) -> pd.Series:
    first, second = first.astype("str"), second.astype("str")
    return (first + "; " + second).fillna(first).fillna(second)


def true_to_molecules(connection: DuckDBPyConnection, rows: pd.DataFrame, of_model: list[str]) -> pd.DataFrame:
    """For the compositions that are measured, but not as solids. A row that asks for another `molecule` than the
    model's, as NO2 is not N2O4, loses the columns `of_model`, and gets its own measured value."""
    fluids = {composition: about for composition, *about in connection.execute(_NO_SOLID).fetchall()}
    rows, notes = rows.copy(), {}
    for row in rows[rows["formula"].isin(fluids)].itertuples():
        state, (molecule, name) = fluids[row.formula]
        if not str(row.caveat).startswith((AS_LIQUID, AS_GAS)):
            notes[row.Index] = f"the prediction is for a solid, but it is measured only as {state}"
        elif row.molecule != molecule:
            rows.loc[row.Index, of_model] = None
            for measured in connection.execute(_OWN_FLUID, [row.molecule]).fetchall()[:1]:
                rows.loc[row.Index, _MEASURED] = measured
            rows.loc[row.Index, "caveat"] = f"no prediction: the model knows this composition only as {name}"
    return rows.assign(caveat=both_caveats(pd.Series(notes, rows.index, dtype="str"), rows["caveat"]))


def true_to_phases(connection: DuckDBPyConnection, rows: pd.DataFrame, of_stable_solid: list[str]) -> pd.DataFrame:
    """A row that asks for another phase loses the columns `of_stable_solid`, and gets that phase's measured value."""
    rows = true_to_molecules(connection, rows, of_stable_solid)
    labelled = rows.loc[rows["phase"].notna(), ["input", "formula", "molecule", "name", "phase"]].drop_duplicates()
    if labelled.empty:
        return rows
    connection.register("asked_phases", labelled)
    for text, phase, name, _, energy, source in connection.execute(_ASKED_PHASES).fetchall():
        is_asked = rows["input"] == text
        rows.loc[is_asked, of_stable_solid] = None
        rows.loc[is_asked, _MEASURED] = energy, source
        known = "is not known to be" if energy is None else "is not"
        caveat = f"no prediction: the model predicts the most stable solid, and {name} ({phase}) {known} that"
        rows.loc[is_asked, "caveat"] = caveat
    return rows
