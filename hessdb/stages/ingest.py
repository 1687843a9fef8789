"""A source's rows, keyed, converted and checked."""

from hessdb.etl.ingest import ingest
from hessdb.project import INGESTED, RAW, Params
from hessdb.schema.catalog import SNAPSHOT_TABLES
from hessdb.schema.parquet import write_table


def run(params: Params, source: str) -> None:
    tables = ingest(source, RAW / f"{source}.zip", params[source])
    for name, frame in tables.items():
        write_table(frame, SNAPSHOT_TABLES[name], INGESTED / source / f"{name}.parquet")
    print(f"{source}: {len(tables['energies']):,} rows kept, {len(tables['rejected']):,} rejected")
