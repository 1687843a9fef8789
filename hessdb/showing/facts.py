"""All that a version holds on one composition, as rows of one table. Nothing is judged here: the build did that."""

import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.database.naming import Named, with_names
from hessdb.database.systems import same_systems_as
from hessdb.database.version import MODEL, Version
from hessdb.output import records_of
from hessdb.prediction.formulas import ANOTHER_FORM, PREDICTED, REPORTED, STABILITY, predictions_of, stored_predictions
from hessdb.prediction.phases import true_to_molecules
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER
from hessdb.schema.chemistry.twins import twin_pairs
from hessdb.schema.plumbing.errors import HessdbError

COLUMNS = [
    *("kind", "basis", "formula", "name", "n_atoms", "state", "phase", "formation_energy_ev_atom"),
    *("uncertainty_ev_atom", "uncertainty_kind", "lower_ev_atom", "upper_ev_atom", "entropy_j_mol_k", "source"),
    *("reference", "verdict", "why", "conflicting_sources", "doubt", "note", *STABILITY),
]
# A solid's values are per mole of the formula that was asked for, and a liquid's or a gas's per mole of its molecule.
_ROWS = """
    WITH own AS (
        SELECT * REPLACE (
            if(state = 'solid', $name, name) AS name,
            if(state = 'solid', $n_atoms, n_atoms) AS n_atoms,
            if(state = 'solid', $n_atoms / n_atoms, 1) * entropy_j_mol_k AS entropy_j_mol_k)
        FROM phases WHERE composition IN (SELECT twin FROM kin)
    ), units AS (SELECT DISTINCT formula, state, name, n_atoms FROM own)
    SELECT 0 AS place, 'phase' AS kind, 'measured' AS basis, if(is_recommended, 'recommended', NULL) AS verdict, *
    FROM own
    UNION ALL BY NAME
    SELECT 1 AS place, 'report' AS kind, if(method = 'estimate', 'estimated', 'measured') AS basis, evidence.*,
           coalesce(name, $name) AS name, coalesce(n_atoms, $n_atoms) AS n_atoms
    FROM evidence LEFT JOIN units USING (formula, state)
    LEFT JOIN (SELECT source, source_part, source_row, method FROM energies WHERE method = 'estimate')
        USING (source, source_part, source_row)
    WHERE composition IN (SELECT twin FROM kin)
    UNION ALL BY NAME
    (SELECT 2 AS place, 'dft' AS kind, 'computed' AS basis, formula, $name AS name, $n_atoms AS n_atoms, source,
           'solid' AS state, formation_energy_ev_atom,
           concat_ws('; ', if(formula != $formula, 'of its twin ' || formula, NULL), material_id) AS note,
           decomposition_ev_atom, is_stable, decomposes_to
    FROM dft_ground_states JOIN (SELECT twin AS formula, difference FROM kin) USING (formula)
    LEFT JOIN (FROM stability WHERE formula IN (SELECT twin FROM kin)) USING (formula, source)
    QUALIFY row_number() OVER (PARTITION BY source ORDER BY difference, formation_energy_ev_atom, formula) = 1)
"""
_ORDER = """
    ORDER BY place, composition != $formula, list_position(['solid', 'liquid', 'gas'], state), formula,
             list_position(['recommended', 'chosen', 'copy', 'agrees', 'conflicts', 'unused'], verdict),
             formation_energy_ev_atom, source
"""


def facts_of(version: Version, asked: Named) -> pd.DataFrame:
    """A row for each phase, reported value and DFT source of the composition and its twins, and a prediction."""
    stored = _stored(version.connection, asked)
    try:
        prediction = predictions_of(version, [asked.formula])
    except HessdbError as error:  # what is measured is still worth showing
        prediction = pd.DataFrame({"caveat": [f"no prediction: {error}"]})
    return _table(version.connection, asked, stored, prediction)


def built_facts_of(connection: DuckDBPyConnection, asked: Named) -> pd.DataFrame:
    """With a prediction only if the build made one, so that no model is loaded."""
    return _table(connection, asked, _stored(connection, asked), stored_predictions(connection, [asked.formula]))


def _stored(connection: DuckDBPyConnection, asked: Named) -> pd.DataFrame:
    if asked.formula in ATOMIC_NUMBER:
        raise HessdbError(f"{asked.name} is an element; {ANOTHER_FORM}")
    relatives = {formula for (formula,) in connection.execute(same_systems_as([asked.formula])).fetchall()}
    connection.register("kin", twin_pairs([asked.formula], sorted(relatives | {asked.formula})))
    return connection.execute(f"FROM ({_ROWS}) {_ORDER}", _about(asked)).df()


def _table(connection: DuckDBPyConnection, asked: Named, stored: pd.DataFrame, predicted: pd.DataFrame) -> pd.DataFrame:
    about = {"kind": "prediction", "basis": "predicted", "state": "solid", "source": MODEL, **_about(asked)}
    predicted = predicted.reindex(columns=[*PREDICTED, *STABILITY, *REPORTED, "caveat"]).astype(object)
    predicted = predicted.assign(formula=asked.formula, molecule=asked.molecule)
    predicted = true_to_molecules(connection, predicted, [*PREDICTED, *STABILITY])
    predictions = [row | about | {"note": row["caveat"]} for row in records_of(predicted)]
    facts = pd.DataFrame([*records_of(stored), *predictions], columns=COLUMNS)
    facts["decomposes_to"] = with_names(connection, facts["decomposes_to"].to_numpy(dtype=object, na_value=None))
    return facts.astype({name: float for name in COLUMNS if name.endswith(("_ev_atom", "_j_mol_k"))})


def _about(asked: Named) -> dict[str, object]:
    return {"formula": asked.formula, "name": asked.name, "n_atoms": asked.n_atoms}
