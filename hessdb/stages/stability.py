"""Place each DFT source's compositions on that source's own convex hull."""

from hessdb.model.stability import dft_stability
from hessdb.project import SNAPSHOT, Params
from hessdb.schema.snapshot import Snapshot
from hessdb.stages._results import write_results


def run(params: Params) -> None:
    snapshot = Snapshot(SNAPSHOT, ["dft"])
    write_results("stability", {"stability": dft_stability(snapshot)}, snapshot)
