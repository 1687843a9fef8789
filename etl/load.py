"""A snapshot and the results fitted to it, loaded into a DuckDB database."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection
from tqdm import tqdm

from hessdb.schema import ddl
from hessdb.schema.catalog import TABLES, VIEWS
from hessdb.schema.snapshot import Snapshot
from hessdb.schema.sql import identifier, literal


def load(database: DuckDBPyConnection, snapshot: Snapshot, results: Sequence[Path], inputs: Mapping[str, str]) -> None:
    for name, table in tqdm(TABLES.items(), desc="Publishing", unit="table", disable=None, leave=False):
        database.execute(ddl.create(table))
        stamp = f", {literal(snapshot.id)} AS snapshot_id" if "snapshot_id" in table.references else ""
        if files := snapshot.files_of(name) or _files_of(name, results):
            database.execute(f"INSERT INTO {name} BY NAME SELECT *{stamp} FROM read_parquet(?)", [files])
    database.append("build_inputs", pd.DataFrame(inputs.items(), columns=["path", "sha256"]))
    for view in VIEWS.values():
        database.execute(ddl.create(view))
    for name, parameters, body, description in database.execute("FROM macros").fetchall():
        database.execute(f"CREATE MACRO {identifier(name)}({parameters}) AS {body}")
        database.execute(f"COMMENT ON MACRO {identifier(name)} IS {literal(description)}")


def names_to_load(results: Sequence[Path]) -> set[str]:
    macros = (name for file in _files_of("macros", results) for name in pd.read_parquet(file)["name"])
    return {*TABLES, *VIEWS, *macros}


def _files_of(table: str, results: Sequence[Path]) -> list[str]:
    return [str(path) for folder in results if (path := folder / f"{table}.parquet").exists()]
