"""The sets of binaries that models are fitted to and tested on. Each is a Series of energies by formula."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hessdb.schema.chemistry.formula import BINARY, counts_of
from hessdb.schema.chemistry.twins import twin_pairs
from hessdb.schema.storage.snapshot import Snapshot

IS_BINARY = f"regexp_full_match(formula, '{BINARY}')"
_STABLE_IN_MP = [("source", "==", "mp"), ("is_stable", "==", True)]


class Dataset(NamedTuple):
    name: str
    train: pd.Series
    test: pd.Series
    from_labs: Collection[str] = ()  # the training rows that nobody has reviewed


def measured_binaries(snapshot: Snapshot, stability: Path) -> Dataset:
    """Every recommended binary, tested on the stable MP binaries that nobody has measured."""
    measured = binaries_in(snapshot, "recommended")
    unmeasured = without_twins(stable_mp_binaries(snapshot, stability), measured.index)
    return Dataset("binaries", measured, unmeasured, binaries_in(snapshot, "recommended WHERE source ^@ 'lab:'").index)


def paper_binaries(snapshot: Snapshot, stability: Path, elements: Collection[str], max_count: int) -> Dataset:
    """The stand-in for the rows of Mao et al.: the `pymatgen` source as published, tested on other stable binaries."""

    def in_scope(energies: pd.Series) -> pd.Series:
        counts = map(counts_of, energies.index)
        return energies.loc[[all(s in elements and n <= max_count for s, n in c.items()) for c in counts]]

    measured = binaries_in(snapshot, "energies WHERE source = 'pymatgen'")
    unmeasured = without_twins(stable_mp_binaries(snapshot, stability), measured.index)
    return Dataset("paper", in_scope(measured), in_scope(unmeasured))


def binaries_in(snapshot: Snapshot, rows: str) -> pd.Series:
    """The lowest energy of each binary among some rows."""
    query = f"SELECT formula, min(formation_energy_ev_atom) AS energy FROM (FROM {rows}) WHERE {IS_BINARY} GROUP BY 1"
    return snapshot.sql(f"{query} ORDER BY 1").set_index("formula")["energy"]


def stable_mp_binaries(snapshot: Snapshot, stability: Path) -> pd.Series:
    hull = pd.read_parquet(stability / "stability.parquet", columns=["formula"], filters=_STABLE_IN_MP)
    energies = binaries_in(snapshot, "energies WHERE source = 'mp'")
    return energies[energies.index.intersection(pd.Index(hull["formula"]), sort=False)]


def without_twins(energies: pd.Series, hidden: pd.Index) -> pd.Series:
    return energies.drop(twin_pairs(hidden, energies.index)["twin"].unique())
