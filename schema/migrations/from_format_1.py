"""Format 1 stored neither what its rules derived, nor its model's constants.

format_1/ holds those rules as they were released. They are history: never improve them.
"""

import json
from importlib.resources import files
from pathlib import Path

import duckdb
import pandas as pd

from hessdb.schema.chemistry.formula import atoms_in
from hessdb.schema.chemistry.twins import twin_pairs
from hessdb.schema.plumbing.sql import identifier
from hessdb.schema.results.models import Stability
from hessdb.schema.storage.parquet import stored_digest, write_table
from hessdb.schema.tables.parts import write_id, write_parts

RELEASED = files(__package__) / "format_1"
_TWIN_TOLERANCE = 0.005 + 1e-12
_RULES = ("dft_ground_states", "dft_matches", "measurements", "recommended")
# Only what format 1 had already decided, in the tables of later formats. What it did not know stays empty.
_LATER_TABLES = {
    "phases": """SELECT recommended.*, formula AS composition, name, 'solid' AS state, 'solid' AS phase,
                        true AS is_recommended
                 FROM recommended JOIN compounds USING (formula)""",
    "evidence": """SELECT energies.formula, energies.formula AS composition, 'solid' AS state, phase, source,
                          source_part, source_row, uncertainty_ev_atom, coalesce(citation, reference) AS reference,
                          coalesce(replacement_ev_atom, formation_energy_ev_atom) AS formation_energy_ev_atom,
                          action || ': ' || reason AS note
                   FROM energies LEFT JOIN corrections USING (source, source_part, source_row)
                   WHERE method = 'experiment'""",
}
_PARTS_OF_ENERGIES = ("dft", "published", "lab")


def migrate(data: Path) -> None:
    snapshot, results = data / "snapshot", data / "results"
    before = _digests(snapshot)
    _store_what_the_rules_gave(snapshot)
    after = _digests(snapshot)
    for card in results.glob("*/model.json"):
        _mark_reported(card.with_name("stability.parquet"), snapshot)
        card.write_text(json.dumps({"design": 1}))  # its predictions stay, and its weights are never run again
    for path in data.rglob("inputs.json"):  # what belonged to the snapshot still does, and nothing else
        inputs = json.loads(path.read_text())
        path.write_text(json.dumps({part: after[part] if was == before[part] else was for part, was in inputs.items()}))


def fingerprint(database: duckdb.DuckDBPyConnection, kind: str, name: str, text: str) -> str:
    """As format 1's databases recorded it, to tell whether the user has edited an object."""
    rows = f"(SELECT sum(hash(*COLUMNS(*))) FROM {identifier(name)})" if kind == "TABLE" else "''"
    return database.execute(f"SELECT md5(concat(?, {rows}))", [text]).fetchall()[0][0]


def _digests(snapshot: Path) -> dict[str, str]:
    return {path.stem: stored_digest(path) for path in snapshot.glob("*.parquet")}


def _store_what_the_rules_gave(snapshot: Path) -> None:
    """The snapshot keeps its id, which is what people have cited."""
    others = {path.stem for path in snapshot.glob("*.parquet")} - set(_PARTS_OF_ENERGIES)
    parts_of_table = {name: [name] for name in others} | {"energies": list(_PARTS_OF_ENERGIES)}
    with duckdb.connect(config={"threads": 1}) as old:
        for name, parts in parts_of_table.items():
            old.read_parquet([str(snapshot / f"{part}.parquet") for part in parts]).create_view(name)
        for name in _RULES:
            old.execute(f"CREATE TABLE {name} AS {(RELEASED / f'{name}.sql').read_text(encoding='utf-8')}")
        tables = {name: old.table(name).to_arrow_table().to_pandas() for name in (*parts_of_table, *_RULES)}
        tables |= {name: old.sql(query).df() for name, query in _LATER_TABLES.items()}
    tables["phases"] = tables["phases"].assign(n_atoms=tables["phases"]["name"].map(atoms_in))
    tables["fluid_energies"] = pd.DataFrame()
    snapshot_id = tables.pop("snapshot")["snapshot_id"].item()
    write_parts(tables, snapshot)
    write_id(snapshot_id, snapshot)


def _mark_reported(stability: Path, snapshot: Path) -> None:
    rows, compounds = pd.read_parquet(stability), pd.read_parquet(snapshot / "compounds.parquet")["formula"]
    is_compound = rows["formula"].isin(compounds)
    pairs = twin_pairs(rows["formula"][~is_compound], compounds, _TWIN_TOLERANCE)
    write_table(rows.assign(is_reported=is_compound | rows["formula"].isin(pairs["formula"])), Stability, stability)
