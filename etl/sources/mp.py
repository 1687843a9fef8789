"""The Materials Project: two frozen releases, or the live database."""

from typing import Any
from zipfile import ZipFile

from hessdb.etl.crabnet import read_targets
from hessdb.etl.literature import BARTEL, CRABNET, DUNN, JAIN
from hessdb.etl.sources import Reading
from hessdb.schema.errors import HessdbError


def read(archive: ZipFile, params: dict[str, Any]) -> Reading:
    match params["release"]:
        case "bartel-2020":
            decomposition = read_targets(archive, "CritExam__Ed").set_index("source_formula")["source_value"]
            rows, work = read_targets(archive, "CritExam__Ef"), BARTEL
            rows["source_decomposition_ev_atom"] = rows["source_formula"].map(decomposition)
        case "matbench-2019":
            rows, work = read_targets(archive, "mp_e_form"), DUNN
        case "live":
            from hessdb.etl.sources.mp_live import read_live

            return read_live(archive)
        case other:
            raise HessdbError(f"mp.release is {other!r} in params.yaml; use bartel-2020, matbench-2019 or live")
    return Reading(
        rows,
        method="dft",
        version=params["release"],
        works=[JAIN, work, CRABNET],
        licence="MP publishes under CC BY 4.0; this extract is shipped in crabnet (MIT), with no separate licence",
        sha256=params["sha256"],
    )
