"""All sources together, written as a snapshot only if they pass validation."""

import shutil
from collections.abc import Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import numpy as np
import pandas as pd

from hessdb.etl import sources as readers
from hessdb.etl.lab.files import LabFile
from hessdb.etl.lab.intake import Judged, judged, read_lab_folder, tables_of
from hessdb.etl.lab.net import known_values, symbols_in
from hessdb.etl.rows import INGESTED_TABLES
from hessdb.etl.snapshot.compounds import compound_tables, twins_of
from hessdb.etl.snapshot.corrections import read_corrections
from hessdb.etl.snapshot.derive import derived_tables, ground_states
from hessdb.etl.snapshot.thermal.tables import thermal_tables
from hessdb.etl.snapshot.validation.checks import validate
from hessdb.schema.chemistry.compositions import compositions_of, may_share_a_system, rows_of
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.plumbing.files import replacing
from hessdb.schema.storage.parquet import conformed, empty_frame
from hessdb.schema.tables import SNAPSHOT_TABLES
from hessdb.schema.tables.parts import write_parts, write_snapshot

Tables = dict[str, pd.DataFrame]

_ONLY_USERS = ("lab_values", "quarantined")


def gather(ingested: Path, sources: Sequence[str], lab: Path, corrections: Path) -> Tables:
    tables = {name: pd.read_parquet(ingested / f"{name}.parquet") for name in ("elements", "structures")}
    for name in INGESTED_TABLES:
        parts = [pd.read_parquet(ingested / source / f"{name}.parquet") for source in sources]
        tables[name] = pd.concat(parts, ignore_index=True)
    switched_off = {module.name for module in iter_modules(readers.__path__)} - set(sources)
    tables = assembled(tables, read_lab_folder(lab), corrections, switched_off)
    return tables | thermal_tables(tables)


def assembled(published: Tables, files: Sequence[LabFile], corrections: Path, switched_off: Set[str]) -> Tables:
    """The published tables with the users' files taken in, and all that follows from them."""
    tables = published | {name: empty_frame(SNAPSHOT_TABLES[name]) for name in _ONLY_USERS}
    symbols = {symbol for file in files for symbol in symbols_in(file.energies["formula"])}
    relevant = tables | {"energies": _bearing_on(symbols, tables["energies"])}

    def evaluated(verdicts: Sequence[Judged]) -> Tables:
        """What the rules give with these of the files. Most DFT rows bear on no measurement, and are left out."""
        absent = {file.source for file in files} - {verdict.file.source for verdict in verdicts}
        given = _joined(relevant, [{"energies": verdict.energies} for verdict in verdicts])
        energies = given["energies"]
        found = {"corrections": read_corrections(corrections, energies, switched_off | absent)}
        found |= {"twins": twins_of(energies), **compound_tables(energies)}
        return found | derived_tables(given | found)

    derived = evaluated([])
    known = known_values(derived)
    # Values from the elements come first, since the user's own oxide may be the recommended one.
    verdicts = [judged(file, known, derived["recommended"]) for file in files if file.choices.basis != "oxides"]
    if verdicts:
        derived = evaluated(verdicts)
    recommended = derived["recommended"]
    if from_oxides := [judged(file, known, recommended) for file in files if file.choices.basis == "oxides"]:
        verdicts += from_oxides
        derived = evaluated(verdicts)

    tables = _joined(tables, [tables_of(verdict, recommended) for verdict in verdicts])
    of_every_row = {"dft_ground_states": ground_states(tables["energies"]), **compound_tables(tables["energies"])}
    return tables | derived | of_every_row


def _bearing_on(symbols: Set[str], energies: pd.DataFrame) -> pd.DataFrame:
    """The rows of these elements, and those of each system that has a measurement, where its twins must lie."""
    compositions = compositions_of(energies["formula"].tolist())
    measured = rows_of(compositions, (energies["method"] != "dft").to_numpy())
    is_wanted = np.array([True, *(symbol in symbols for symbol in SYMBOLS)])  # by atomic number; zero is padding
    return energies[may_share_a_system(compositions, measured) | is_wanted[compositions.z].all(axis=1)]


def _joined(tables: Tables, additions: Sequence[Mapping[str, pd.DataFrame]]) -> Tables:
    joined = dict(tables)
    for name in {name for addition in additions for name in addition}:
        frames = (conformed(addition[name], SNAPSHOT_TABLES[name]) for addition in additions)
        joined[name] = pd.concat([tables[name], *frames], ignore_index=True)
    return joined


def write_validated(tables: Tables, folder: Path, params: Mapping[str, Any], worker: Connection) -> None:
    """The draft is written while the tables are checked, and takes the folder's place only if they pass."""
    with replacing(folder) as draft, ThreadPoolExecutor() as pool:
        writing = pool.submit(write_snapshot, tables, draft)
        checks = validate(tables, params, worker)
        writing.result()
        write_parts({"checks": checks}, draft)  # what was found is no part of the content
        if folder.exists():
            shutil.rmtree(folder)
