"""Snapshots of a few rows."""

from pathlib import Path

import pandas as pd
import pytest

from hessdb.etl.elements.table import element_table
from hessdb.etl.snapshot.compounds import compound_tables, twins_of
from hessdb.etl.snapshot.corrections import read_corrections
from hessdb.etl.snapshot.derive import derived_tables
from hessdb.etl.sources.common import ingest
from hessdb.schema.storage.snapshot import Snapshot
from hessdb.schema.tables.parts import write_snapshot

ROOT = Path(__file__).parents[2]
ELEMENTS = element_table(ROOT / "etl/tables/free_atom.csv")
USUAL = {"state": "solid", "is_estimate": False, "source_part": ""}


@pytest.fixture
def tables_of(tmp_path):
    def tables_of(corrections="", unit="eV/atom", **sources):
        """Each source is a list of (formula, value), or of (formula, value, other columns). DFT is in eV/atom."""
        described, read = [], []
        for name, values in sources.items():
            source, method = name.replace("lab_", "lab:"), "dft" if name in {"mp", "oqmd", "aflow"} else "experiment"
            rows = pd.DataFrame(
                {"source_formula": f, "source_value": v, **USUAL, **dict(*more)} for f, v, *more in values
            )
            rows = rows.assign(source_row=rows.index + 1, source_unit="eV/atom" if method == "dft" else unit)
            read.append(ingest.tables_of(rows, source, method).values())
            described.append(
                {"source": source, "method": method} | dict.fromkeys(["version", "citation", "licence", "sha256"], "x")
            )
        energies, fluids, rejected = (pd.concat(frames, ignore_index=True) for frames in zip(*read, strict=True))
        (tmp_path / "corrections.yaml").write_text(corrections)
        tables = compound_tables(energies) | {
            "sources": pd.DataFrame(described),
            "energies": energies,
            "twins": twins_of(energies),
            "fluid_energies": fluids,
            "rejected": rejected,
            "elements": ELEMENTS,
            "corrections": read_corrections(tmp_path / "corrections.yaml", energies, {"janaf"} - set(sources)),
        }
        return tables | derived_tables(tables)

    return tables_of


@pytest.fixture
def snapshot_of(tables_of, tmp_path):
    def snapshot_of(*corrections, **sources):
        write_snapshot(tables_of(*corrections, **sources), tmp_path / "snapshot")
        return Snapshot(tmp_path / "snapshot")

    return snapshot_of


@pytest.fixture
def recommended(snapshot_of):
    return lambda *corrections, **sources: snapshot_of(*corrections, **sources).table("recommended").iloc[0]
