"""The tables that the rules in rules/ derive from the reported values."""

from collections.abc import Mapping
from importlib.resources import files

import duckdb
import pandas as pd

from hessdb.etl.snapshot.rules.evaluation import evaluate
from hessdb.schema.storage.parquet import conformed, to_arrow
from hessdb.schema.tables import SNAPSHOT_TABLES

OF_DFT = ("dft_ground_states", "dft_matches")  # each is made by the .sql file of its name
WITNESSES = "SELECT formula, source, dft_ev_atom FROM dft_matches WHERE source NOT LIKE 'calc:%' ORDER BY ALL"


def derived_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    fluids = tables.get("fluid_energies", pd.DataFrame())
    with duckdb.connect(config={"threads": 1}) as connection:  # float sums differ between runs on several threads
        for name in ("twins", "corrections", "energies"):
            connection.register(name, to_arrow(tables[name], SNAPSHOT_TABLES[name]))
        connection.register("fluid_energies", to_arrow(fluids, SNAPSHOT_TABLES["fluid_energies"]))
        for name in OF_DFT:
            connection.execute(f"CREATE TABLE {name} AS {_rule(name)}")
        derived = {name: connection.table(name).to_arrow_table().to_pandas() for name in OF_DFT}
        reports = connection.sql(_rule("reports")).to_arrow_table().to_pylist()
        dft: dict[str, dict[str, float]] = {}
        for formula, source, energy in connection.execute(WITNESSES).fetchall():
            dft.setdefault(formula, {})[source] = energy
    names = tables["compounds"].set_index("formula")["name"]
    evaluated = evaluate(reports, dft, names[names.index.isin({row["formula"] for row in reports})].to_dict())
    for name, rows in evaluated.items():
        derived[name] = conformed(pd.DataFrame(rows), SNAPSHOT_TABLES[name])
    return derived


def ground_states(energies: pd.DataFrame) -> pd.DataFrame:
    """The table `dft_ground_states` alone."""
    with duckdb.connect() as connection:
        connection.register("energies", to_arrow(energies, SNAPSHOT_TABLES["energies"]))
        return connection.sql(_rule("dft_ground_states")).to_arrow_table().to_pandas()


def _rule(name: str) -> str:
    return (files(__package__) / "rules" / f"{name}.sql").read_text(encoding="utf-8")
