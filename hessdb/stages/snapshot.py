"""The validated snapshot, and the metrics of its data."""

import gc

from hessdb.etl.snapshot.assemble import gather, write_validated
from hessdb.etl.snapshot.summary import data_metrics
from hessdb.etl.snapshot.validation.worker import started_worker
from hessdb.project.layout import CORRECTIONS, INGESTED, LAB, SNAPSHOT, Params
from hessdb.schema.storage.snapshot import Snapshot
from hessdb.stages._metrics import write_metrics


def run(params: Params) -> None:
    gc.set_threshold(100_000)  # the rules keep many small objects, and searching them for cycles finds none
    if rev := params["snapshot_from"]:
        from hessdb.versions.restore import restore_snapshot

        restore_snapshot(str(rev))
    else:
        with started_worker() as worker:
            tables = gather(INGESTED, params["sources"], LAB, CORRECTIONS)
            n_energies, n_compounds = len(tables["energies"]), len(tables["compounds"])
            print(f"Validating {n_energies:,} energies of {n_compounds:,} compounds", flush=True)
            write_validated(tables, SNAPSHOT, params["validate"], worker)
    snapshot = Snapshot(SNAPSHOT)
    write_metrics("data", {"snapshot_id": snapshot.id, **data_metrics(snapshot)})
    print(f"Snapshot {snapshot.id}")
