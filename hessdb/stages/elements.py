"""The properties of the elements."""

from pathlib import Path

from hessdb.etl.elements import element_table
from hessdb.project import INGESTED, Params
from hessdb.schema.parquet import write_table
from hessdb.schema.tables import Element


def run(params: Params) -> None:
    write_table(element_table(Path(params["elements"]["table"])), Element, INGESTED / "elements.parquet")
