"""The tables that the rules in rules/ derive from the reported values."""

from collections.abc import Mapping
from importlib.resources import files

import duckdb
import pandas as pd

from hessdb.etl.snapshot.rules.evaluation import evaluate
from hessdb.schema.storage.parquet import conformed, to_arrow
from hessdb.schema.tables import SNAPSHOT_TABLES

WITNESSES = "SELECT formula, source, dft_ev_atom FROM dft_matches WHERE source NOT LIKE 'calc:%' ORDER BY ALL"


def derived_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    fluids = tables.get("fluid_energies", pd.DataFrame())
    with duckdb.connect(config={"threads": 1}) as connection:  # float sums differ between runs on several threads
        for name in ("twins", "corrections", "energies"):
            connection.register(name, to_arrow(tables[name], SNAPSHOT_TABLES[name]))
        connection.register("fluid_energies", to_arrow(fluids, SNAPSHOT_TABLES["fluid_energies"]))
        connection.execute(f"CREATE TABLE dft_matches AS {_rule('dft_matches')}")
        matches = connection.table("dft_matches").to_arrow_table().to_pandas()
        reports = connection.sql(_rule("reports")).to_arrow_table().to_pylist()
        dft: dict[str, dict[str, float]] = {}
        for formula, source, energy in connection.execute(WITNESSES).fetchall():
            dft.setdefault(formula, {})[source] = energy
    names = tables["compounds"].set_index("formula")["name"]
    evaluated = evaluate(reports, dft, names[names.index.isin({row["formula"] for row in reports})].to_dict())
    derived = {name: conformed(pd.DataFrame(rows), SNAPSHOT_TABLES[name]) for name, rows in evaluated.items()}
    return derived | {"dft_matches": matches, "dft_ground_states": ground_states(tables["energies"])}


def ground_states(energies: pd.DataFrame) -> pd.DataFrame:
    with duckdb.connect() as connection:
        connection.register("energies", to_arrow(energies, SNAPSHOT_TABLES["energies"]))
        return connection.sql(_rule("dft_ground_states")).to_arrow_table().to_pandas()


def _rule(name: str) -> str:
    return (files(__package__) / "rules" / f"{name}.sql").read_text(encoding="utf-8")
