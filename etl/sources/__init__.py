"""One reader a source. Each has `read(archive, params) -> Reading`, where `params` is its section of params.yaml."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from hessdb.etl.literature import Work

if TYPE_CHECKING:
    import pandas as pd


class Reading(NamedTuple):
    rows: "pd.DataFrame"  # as etl/rows.py describes them
    method: Literal["experiment", "dft"]
    version: str
    works: Sequence[Work]
    licence: str
    sha256: str
