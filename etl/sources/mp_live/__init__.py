"""The live Materials Project as a source: its archive, and the rows in it."""

import hashlib
import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import pandas as pd

from hessdb.etl.files import replacing
from hessdb.etl.literature import JAIN
from hessdb.etl.sources import Reading

MEMBER = "thermo.json"


def fetch_live(params: dict[str, Any], destination: Path) -> None:
    """Download the release into an archive whose bytes depend only on the data."""
    from hessdb.etl.sources.mp_live.download import Settings, download  # mp-api takes seconds to import

    release = download(Settings.from_params(params))
    with replacing(destination) as draft, ZipFile(draft, "w") as archive:
        archive.writestr(ZipInfo(MEMBER), release.model_dump_json())


def read_live(archive: ZipFile) -> Reading:
    content = archive.read(MEMBER)
    release = json.loads(content)
    materials = pd.DataFrame(release["materials"])
    rows = pd.DataFrame(
        {
            "source_row": materials.index + 1,
            "source_formula": materials["formula_pretty"],
            "source_value": materials["formation_energy_per_atom"].astype(float),
            "source_unit": "eV/atom",
            "material_id": materials["material_id"],
            # A phase on the hull can come out a rounding error below it.
            "source_e_above_hull_ev_atom": materials["energy_above_hull"].astype(float).round(9).add(0.0),
        }
    )
    licence = "CC BY 4.0"
    if n_restricted := sum(meta["license"] == "BY-NC" for meta in materials["builder_meta"]):
        licence += f", except {n_restricted:,} materials that MP marks BY-NC, for non-commercial use only"
    return Reading(
        rows,
        method="dft",
        version=f"{release['version']} ({materials['thermo_type'][0]})",
        works=[JAIN],
        licence=licence,
        sha256=hashlib.sha256(content).hexdigest(),
    )
