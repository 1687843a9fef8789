"""A snapshot and the results fitted to it, loaded into a DuckDB database."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection
from tqdm.contrib.concurrent import thread_map

from hessdb.schema.database import ddl
from hessdb.schema.database.catalog import TABLES
from hessdb.schema.plumbing.sql import identifier, literal
from hessdb.schema.storage.snapshot import Snapshot

TABLES_AT_ONCE = 3


def load(database: DuckDBPyConnection, snapshot: Snapshot, results: Sequence[Path], inputs: Mapping[str, str]) -> None:
    database.execute(";\n".join(["BEGIN", *map(ddl.create, TABLES.values()), "COMMIT"]))
    stored = {name: _stored_rows(name, snapshot, results) for name in TABLES}
    insertions = [f"INSERT INTO {name} BY NAME {rows}" for name, rows in stored.items() if rows]
    # DuckDB compresses a table of this size on one thread, so several are loaded at once.
    insert = partial(_execute_apart, database)
    thread_map(
        insert, insertions, max_workers=TABLES_AT_ONCE, desc="Publishing", unit="table", disable=None, leave=False
    )
    database.append("build_inputs", pd.DataFrame(inputs.items(), columns=["path", "sha256"]))
    _create_macros(database)


def link(database: DuckDBPyConnection, snapshot: Snapshot, results: Sequence[Path]) -> None:
    """The same tables as views of the files, which takes no time."""
    for name in TABLES:
        database.execute(f"CREATE VIEW {name} AS {view_of(name, snapshot, results)}")
    _create_macros(database)


def view_of(table: str, snapshot: Snapshot, results: Sequence[Path]) -> str:
    columns = ", ".join(f"NULL::{column.type} AS {identifier(column.name)}" for column in TABLES[table].columns())
    parts = [f"SELECT {columns} WHERE false", _stored_rows(table, snapshot, results)]  # no file may hold any row
    return " UNION ALL BY NAME ".join(filter(None, parts))


def names_to_load(results: Sequence[Path]) -> set[str]:
    macros = (name.lower() for file in _files_of("macros", results) for name in pd.read_parquet(file)["name"])
    return {*TABLES, *macros}


def _execute_apart(database: DuckDBPyConnection, statement: str) -> None:
    with database.cursor() as connection:
        connection.execute(statement)


def _stored_rows(table: str, snapshot: Snapshot, results: Sequence[Path]) -> str | None:
    if not (files := snapshot.files_of(table) or _files_of(table, results)):
        return None
    stamp = f", {literal(snapshot.id)} AS snapshot_id" if "snapshot_id" in TABLES[table].references else ""
    paths = ", ".join(map(literal, files))
    return f"SELECT *{stamp} FROM read_parquet([{paths}], union_by_name = true, hive_partitioning = false)"


def _files_of(table: str, results: Sequence[Path]) -> list[str]:
    return [str(path) for folder in results if (path := folder / f"{table}.parquet").exists()]


def _create_macros(database: DuckDBPyConnection) -> None:
    for name, parameters, body, description in database.execute("FROM macros").fetchall():
        database.execute(f"CREATE MACRO {identifier(name)}({parameters}) AS {body}")
        database.execute(f"COMMENT ON MACRO {identifier(name)} IS {literal(description)}")
