"""Predictions for any formula, beside what is measured and computed."""

from collections.abc import Iterable

import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.database.naming import Named, Vocabulary
from hessdb.database.systems import is_among, same_systems_as
from hessdb.database.version import MODEL, Version
from hessdb.model.thermo.substances.measured import REFERENCE_FORMULAS
from hessdb.prediction.phases import both_caveats, true_to_phases
from hessdb.schema.chemistry.formula import FormulaError
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.chemistry.twins import twin_pairs

PREDICTED = ["formation_energy_ev_atom", "lower_ev_atom", "upper_ev_atom"]
STABILITY = ["decomposition_ev_atom", "is_stable", "probability_stable", "decomposes_to"]
REPORTED = ["measured_ev_atom", "measured_source", "mp_ev_atom", "oqmd_ev_atom"]
REPORTED += ["mp_decomposition_ev_atom", "oqmd_decomposition_ev_atom"]
ANOTHER_FORM = "only the reference state of an element is zero, and `hessdb react` compares its other measured forms"
_TEXT = ["formula", "decomposes_to", "measured_source", "caveat"]


def enthalpies(version: Version, formulas: str | Iterable[str], exists: bool) -> pd.DataFrame:
    """The rows of `hessdb.predict` in eV/atom, with the `n_atoms` of each name."""
    texts = [formulas] if isinstance(formulas, str) else ["" if pd.isna(text) else str(text) for text in formulas]
    read = {text: _cells(version.vocabulary, text) for text in set(texts)}
    rows = pd.DataFrame([(text, *read[text]) for text in texts], columns=["input", *Named._fields, "fault"])
    rows = rows.astype(dict.fromkeys(rows, "str") | {"n_atoms": float})
    is_element = rows["formula"].isin(SYMBOLS)
    keys = rows.loc[~is_element, "formula"].dropna().unique().tolist()
    rows = rows.merge(predict_keys(version, keys, exists), on="formula", how="left")
    is_zero = rows["molecule"].isin(REFERENCE_FORMULAS)
    rows.loc[is_zero, PREDICTED] = 0.0
    rows["caveat"] = rows["caveat"].mask(is_element, f"no prediction: {ANOTHER_FORM}")
    rows["caveat"] = rows["caveat"].mask(is_zero, "an element: zero by definition").fillna(rows["fault"])
    rows = true_to_phases(version.connection, rows, [*PREDICTED, *STABILITY, *REPORTED])
    return rows[["formula", "name", "phase", *PREDICTED, *STABILITY, *REPORTED, "caveat", "input", "n_atoms"]]


def predict_keys(version: Version, keys: list[str], exists: bool = False) -> pd.DataFrame:
    """With the REPORTED values beside the predictions."""
    rows = predictions_of(version, keys, exists)
    columns = ["formula", *PREDICTED, *STABILITY, "caveat"]
    rows = rows[columns].merge(_reported(version.connection, keys), on="formula", how="left")
    rows["caveat"] = both_caveats(rows["caveat"], rows["twins"])
    kinds = {name: "str" if name in _TEXT else float for name in [*columns, *REPORTED]} | {"is_stable": "boolean"}
    return rows[list(kinds)].astype(kinds)


def predictions_of(version: Version, keys: list[str], exists: bool = False) -> pd.DataFrame:
    """The database answers for what the build predicted, and the model is loaded only for the rest."""
    rows = stored_predictions(version.connection, [] if exists else keys)
    stored = set(rows["formula"])
    others = [key for key in keys if key not in stored]
    return pd.concat([rows, version.predictor.predict(others, exists)]) if others else rows


def stored_predictions(connection: DuckDBPyConnection, keys: list[str]) -> pd.DataFrame:
    asked = is_among("formula", keys)
    return connection.execute(
        f"""FROM (FROM predictions WHERE {asked} AND model = '{MODEL}' AND split = 'new')
            LEFT JOIN (FROM stability WHERE {asked} AND source = '{MODEL}') USING (formula)"""
    ).df()


def _cells(vocabulary: Vocabulary, text: str) -> tuple[object, ...]:
    try:
        return (*vocabulary.read(text), None)
    except FormulaError as error:
        return (*[None] * len(Named._fields), f"no prediction: {error}")


def _reported(connection: DuckDBPyConnection, keys: list[str]) -> pd.DataFrame:
    """The REPORTED values of each key, and in `twins`, which of them belong to a twin instead."""
    values = connection.execute(
        f"""WITH kin AS ({same_systems_as(keys)})
           SELECT formula AS twin, 'measured' AS kind, source, formation_energy_ev_atom AS energy, NULL AS distance
           FROM recommended SEMI JOIN kin USING (formula)
           UNION ALL
           SELECT formula, source, source, min(formation_energy_ev_atom), min(decomposition_ev_atom)
           FROM energies SEMI JOIN kin USING (formula) LEFT JOIN stability USING (formula, source)
           WHERE source IN ('mp', 'oqmd') GROUP BY formula, source"""
    ).df()
    found = twin_pairs(keys, values["twin"].unique()).merge(values.astype({"twin": "str"}), on="twin")
    found = (
        found.sort_values(["difference", "energy", "twin"]).drop_duplicates(["formula", "kind"]).set_index("formula")
    )
    columns = {f"{kind}_ev_atom": found["energy"][found["kind"] == kind] for kind in ("measured", "mp", "oqmd")}
    columns |= {f"{kind}_decomposition_ev_atom": found["distance"][found["kind"] == kind] for kind in ("mp", "oqmd")}
    columns["measured_source"] = found["source"][found["kind"] == "measured"]
    borrowed = found[found["difference"] > 0].astype("str").sort_values("kind")
    notes = ("the " + borrowed["kind"] + " value is that of its twin " + borrowed["twin"]).groupby(level=0)
    columns["twins"] = notes.agg("; ".join).astype("str")
    return pd.DataFrame(columns).rename_axis("formula").reset_index().astype({"formula": "str"})
