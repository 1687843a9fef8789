"""The model and DFT know only a composition's most stable solid. This keeps their values from other phases."""

import pandas as pd
from duckdb import DuckDBPyConnection

_ASKED_PHASES = """
    SELECT input, asked_phases.phase, asked_phases.name, is_recommended, formation_energy_ev_atom, source
    FROM asked_phases LEFT JOIN phases ON phases.phase = asked_phases.phase
        AND phases.formula = if(asked_phases.phase IN ('liquid', 'gas'), molecule, asked_phases.formula)
    WHERE NOT coalesce(is_recommended, false)
"""
_NO_SOLID = """
    SELECT composition, if(bool_or(state = 'liquid'), 'a liquid at 298 K', 'a gas') AS state,
           list(formula) AS molecules, string_agg(DISTINCT name, ' or ' ORDER BY name) AS names
    FROM phases GROUP BY composition HAVING NOT bool_or(is_recommended)
"""


def both_caveats(first: pd.Series, second: pd.Series) -> pd.Series:
    first, second = first.astype("str"), second.astype("str")
    return (first + "; " + second).fillna(first).fillna(second)


def _of_fluids(connection: DuckDBPyConnection, rows: pd.DataFrame) -> pd.Series:
    """Caveats for the compositions that are measured, but not as solids. Benzene has acetylene's."""
    fluids = {composition: about for composition, *about in connection.execute(_NO_SOLID).fetchall()}
    caveats = {}
    for row in rows[rows["formula"].isin(fluids)].itertuples():
        state, molecules, names = fluids[row.formula]
        if not str(row.caveat).startswith("as measured"):  # or else the model gives the fluid
            caveats[row.Index] = f"the prediction is for a solid, but it is measured only as {state}"
        elif row.molecule not in molecules:
            caveats[row.Index] = f"{row.name} is not measured, and this is the value of another molecule ({names})"
    return pd.Series(caveats, rows.index, dtype="str")


def true_to_phases(connection: DuckDBPyConnection, rows: pd.DataFrame, of_stable_solid: list[str]) -> pd.DataFrame:
    """A row that asks for another phase loses the columns `of_stable_solid`, and gets that phase's measured value."""
    rows = rows.copy()
    rows["caveat"] = both_caveats(_of_fluids(connection, rows), rows["caveat"])
    labelled = rows.loc[rows["phase"].notna(), ["input", "formula", "molecule", "name", "phase"]].drop_duplicates()
    if labelled.empty:
        return rows
    connection.register("asked_phases", labelled)
    for text, phase, name, _, energy, source in connection.execute(_ASKED_PHASES).fetchall():
        is_asked = rows["input"] == text
        rows.loc[is_asked, of_stable_solid] = None
        rows.loc[is_asked, ["measured_ev_atom", "measured_source"]] = energy, source
        known = "is not known to be" if energy is None else "is not"
        caveat = f"no prediction: the model predicts the most stable solid, and {name} ({phase}) {known} that"
        rows.loc[is_asked, "caveat"] = caveat
    return rows
