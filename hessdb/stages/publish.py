"""The database."""

from pathlib import Path

from hessdb.etl.database.publish import publish
from hessdb.freshness import watched_files
from hessdb.output import warn
from hessdb.project import DATABASE, SNAPSHOT, Params, result_folders
from hessdb.schema.snapshot import Snapshot


def run(params: Params) -> None:
    snapshot = Snapshot(SNAPSHOT)
    inputs = watched_files(Path(), [params["elements"]["table"]])
    for notice in publish(snapshot, result_folders(params), inputs, DATABASE):
        warn(notice)
    print(f"{DATABASE} holds snapshot {snapshot.id}")
