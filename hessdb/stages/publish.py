"""The database."""

from pathlib import Path

from hessdb.etl.publish import publish
from hessdb.freshness import watched_files
from hessdb.output import warn
from hessdb.project import DATABASE, RESULTS, SNAPSHOT, Params
from hessdb.schema.snapshot import Snapshot


def run(params: Params) -> None:
    snapshot = Snapshot(SNAPSHOT)
    # Listed, not globbed: a model that was removed from params.yaml leaves its folder behind.
    results = [RESULTS / name for name in ("stability", "paper", *params["models"])]
    for notice in publish(snapshot, results, watched_files(Path(), [params["elements"]["table"]]), DATABASE):
        warn(notice)
    print(f"{DATABASE} holds snapshot {snapshot.id}")
