"""The shipped crystal structures and the user's, with their features."""

from hessdb.etl.structures import read_structures
from hessdb.project import INGESTED, STRUCTURES, Params
from hessdb.schema.parquet import write_table
from hessdb.schema.tables import Structure


def run(params: Params) -> None:
    write_table(read_structures(STRUCTURES), Structure, INGESTED / "structures.parquet")
