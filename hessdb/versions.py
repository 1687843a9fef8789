"""A version of the data as SQL views over its Parquet files, with no database to build."""

import shutil
from pathlib import Path

from duckdb import DuckDBPyConnection

from hessdb.etl.files import replacing
from hessdb.output import warn
from hessdb.project import PARAMS, RESULTS, SNAPSHOT, read_params
from hessdb.revisions import git, root_at
from hessdb.schema.catalog import TABLES, VIEWS
from hessdb.schema.errors import HessdbError
from hessdb.schema.snapshot import Snapshot
from hessdb.schema.sql import identifier, literal

LOCK = Path("dvc.lock")


def folder_of(rev: str, root: Path) -> Path:
    return root_at(rev, [PARAMS, LOCK, SNAPSHOT, RESULTS], root)


def attach_version(connection: DuckDBPyConnection, name: str, folder: Path) -> None:
    """Attach the snapshot and results under `folder` as the database `name`, and make that the default one."""
    snapshot = Snapshot(folder / SNAPSHOT)
    results = _results_of(snapshot, folder)
    connection.execute(f"ATTACH ':memory:' AS {identifier(name)}; USE {identifier(name)}")
    for table_name, table in TABLES.items():
        # Starting from today's columns leaves those that the version lacks empty.
        columns = ", ".join(f"NULL::{column.type} AS {identifier(column.name)}" for column in table.columns())
        definition = f"SELECT {columns} WHERE false"
        paths = (path for result in results if (path := result / f"{table_name}.parquet").exists())
        if files := snapshot.files_of(table_name) or list(map(str, paths)):
            stamp = f", {literal(snapshot.id)} AS snapshot_id" if "snapshot_id" in table.references else ""
            read = f"read_parquet([{', '.join(map(literal, files))}], union_by_name = true, hive_partitioning = false)"
            definition += f" UNION ALL BY NAME SELECT *{stamp} FROM {read}"
        connection.execute(f"CREATE VIEW {table_name} AS {definition}")
    for view_name, view in VIEWS.items():
        connection.execute(f"CREATE VIEW {view_name} AS {view.definition()}")
    for macro, parameters, body in connection.execute("SELECT name, parameters, body FROM macros").fetchall():
        connection.execute(f"CREATE MACRO {identifier(macro)}({parameters}) AS {body}")


def restore_snapshot(rev: str) -> None:
    """Put an older snapshot in the workspace, for today's models to be fitted to."""
    # DVC reruns a stage when the parameter changes, not when the thing that it names moves.
    if "HEAD" in rev or git(Path(), "for-each-ref", f"refs/heads/{rev.split('~')[0].split('^')[0]}"):
        raise HessdbError(f"snapshot_from is {rev!r}, which moves; use a tag, a commit or a snapshot id")
    older = Snapshot(root_at(rev, [SNAPSHOT]) / SNAPSHOT)
    with replacing(SNAPSHOT) as draft:
        shutil.copytree(older.folder, draft, ignore=shutil.ignore_patterns(".*"))
        shutil.rmtree(SNAPSHOT, ignore_errors=True)
    warn(f"snapshot_from is set, so this is the snapshot of {rev}; today's sources and lab files are not in it")


def _results_of(snapshot: Snapshot, folder: Path) -> list[Path]:
    """The results that were fitted to this very snapshot."""
    results = []
    for name in ("stability", "paper", *read_params(folder).get("models", ())):
        try:
            results.append(snapshot.derived(folder / RESULTS / name))
        except HessdbError:
            warn(f"the results of {name} are left out: they are missing, or older than snapshot {snapshot.id}")
    return results
