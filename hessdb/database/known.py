"""What the database holds that bears on a lab file."""

import pandas as pd

from hessdb.database.connection import connect
from hessdb.database.systems import rows_within
from hessdb.output import warn
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.storage.parquet import to_arrow
from hessdb.schema.tables import SNAPSHOT_TABLES

_TABLES = ("measurements", "dft_ground_states", "recommended")


def known_tables(symbols: list[str]) -> dict[str, pd.DataFrame]:
    """The rows for compounds of these elements; none, with a warning, where there is no database."""
    try:
        with connect() as connection:
            return {name: connection.execute(rows_within(name, symbols)).df() for name in _TABLES}
    except HessdbError as error:
        warn(f"the values are not compared with known ones until the build: {error}")
    return {name: to_arrow(pd.DataFrame(), SNAPSHOT_TABLES[name]).to_pandas() for name in _TABLES}
