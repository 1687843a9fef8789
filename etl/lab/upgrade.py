"""Lab files that an earlier hessdb stored. Its snapshot shows how it read each, so options can be found that agree."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from hessdb.etl.lab.choices import Choices, as_yaml, choices_path, read_choices
from hessdb.etl.lab.files import LabFile, lab_files, read_lab_file
from hessdb.etl.lab.net import judge, known_values
from hessdb.etl.spreadsheets.grid import texts_of
from hessdb.etl.spreadsheets.numerals import read_numbers
from hessdb.etl.spreadsheets.tables import read_sheets
from hessdb.etl.spreadsheets.workbook import WORKBOOKS
from hessdb.schema.chemistry.conditions import STANDARD_K, ZERO_CELSIUS_K
from hessdb.schema.migrations.from_format_1 import RELEASED
from hessdb.schema.plumbing.digests import sha256_of
from hessdb.schema.plumbing.errors import HessdbError

KEPT = ".before-upgrade"  # hidden, so no build reads it
_PLACE = ["source_part", "source_row"]
_NUMBERS = ["formation_energy_ev_atom", "uncertainty_ev_atom", "temperature_k"]
_AS_STATED: dict[str, Any] = {"sigma": 2}  # a σ was not doubled
_ONCE_DETECTED = ("cp1250", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "cp950", "utf_32")

_tell = logging.getLogger(__name__).warning


def upgraded_lab_files(lab: Path, snapshot: Path) -> dict[Path, str]:
    """The text of each file to write under `lab`, so that its files read as they did. Nothing, if all do already."""
    paths = [path for path in lab_files(lab) if not read_choices(path).sha256]
    if not paths:
        return {}
    hashes, known, texts = {}, pd.DataFrame(), {}
    if (snapshot / "lab.parquet").exists():
        hashes = pd.read_parquet(snapshot / "sources.parquet").set_index("source")["sha256"].to_dict()
        known = _known_values(snapshot)
    for path in paths:
        name = path.relative_to(lab).as_posix()
        choices = read_choices(path)
        if hashes.get(f"lab:{name}") != sha256_of(path):
            _tell(f"{path} is not in the last snapshot, so its old reading is unknown; look at `hessdb check {path}`")
            texts[choices_path(path)] = as_yaml(choices.model_copy(update=_AS_STATED | {"sha256": sha256_of(path)}))
            continue
        old = pd.read_parquet(snapshot / "lab.parquet", filters=[("source", "==", f"lab:{name}")])
        file, n_changed = _nearest_reading(path, choices, old)
        if n_changed:
            kept = lab / KEPT / f"{name.removesuffix('.csv')}.csv"
            texts[kept] = _as_clean_table(old)
            outcome = f"{n_changed} of its rows are not" if file else "it will stop the build, since it cannot be"
            _tell(
                f"{path}: {outcome} read as before. Look at `hessdb check {path}`. The rows as they were are kept in "
                f"{kept}, which `hessdb add` takes"
            )
        if file:
            _tell_of_doubts(path, file, choices)
            choices = _with_doubts_confirmed(path, file, known)
        texts[choices_path(path)] = as_yaml(choices.model_copy(update={"sha256": sha256_of(path)}))
    return texts


def _known_values(snapshot: Path) -> pd.DataFrame:
    with duckdb.connect() as old:
        old.read_parquet([str(snapshot / f"{part}.parquet") for part in ("dft", "published")]).create_view("energies")
        old.read_parquet(str(snapshot / "corrections.parquet")).create_view("corrections")
        rules = {name: (RELEASED / f"{name}.sql").read_text("utf-8") for name in ("measurements", "dft_ground_states")}
        return known_values({name: old.execute(rule).df() for name, rule in rules.items()})


def _nearest_reading(path: Path, choices: Choices, old: pd.DataFrame) -> tuple[LabFile | None, int]:
    """The reading with the fewest options of those that change the fewest rows, and how many rows it changes."""
    best: tuple[LabFile | None, int] = None, max(len(old), 1)
    content = path.read_bytes()
    is_plain = path.suffix.lower() in WORKBOOKS or content.decode(errors="ignore").encode() == content
    for encoding in (None,) if is_plain else (None, *_ONCE_DETECTED):
        with suppress(HessdbError):
            for candidate in _candidates(path, choices.model_copy(update={"encoding": encoding}), old):
                with suppress(HessdbError):
                    file = read_lab_file(path, candidate)
                    if (n_changed := _n_changed(old, file.energies)) < best[1] or not best[0]:
                        best = file, n_changed
                    if not n_changed:
                        return best
    return best


def _candidates(path: Path, choices: Choices, old: pd.DataFrame) -> Iterator[Choices]:
    """Ever more options: the stored ones, then the columns that hold the old rows, then deafness to all remarks."""
    yield choices
    yield (choices := choices.model_copy(update=_AS_STATED))
    grids = read_sheets(path, *old["source_part"].unique(), encoding=choices.encoding)
    rows = old[old["source_part"] == grids[0].sheet].set_index("source_row")
    roles = _roles_of(grids[0].cells.reindex(rows.index, fill_value=""), rows)
    unused = {str(place + 1) for place in grids[0].cells.columns}.difference(*roles.values())
    said = {"method": "experiment", "basis": "elements", "sheets": [grid.sheet for grid in grids if grid.sheet] or None}
    value = roles.pop("value", [choices.column])[0]
    yield (choices := choices.model_copy(update=said | {"column": value, "columns": roles}))
    yield (choices := choices.model_copy(update={"ignore": sorted(unused)}))
    for grid in grids:
        others = grid.cells.drop(old["source_row"][old["source_part"] == grid.sheet], errors="ignore")
        remarks = [grid.sheet, *texts_of(others)]
        choices = choices.model_copy(update={"ignore": [*choices.ignore, *filter(None, remarks)]})
    yield choices
    yield choices.model_copy(update={"temperature": choices.temperature or STANDARD_K})


def _roles_of(cells: pd.DataFrame, rows: pd.DataFrame) -> dict[str, list[str]]:
    """The numbers of the columns that hold what the old rows do."""
    spread = rows["uncertainty_ev_atom"] * (rows["source_value"] / rows["formation_energy_ev_atom"]).abs()
    kelvin, phases = rows["temperature_k"], rows["phase"].fillna("")
    roles: dict[str, list[str]] = {}
    for place, texts in cells.items():
        numbers = read_numbers(texts, None, small=True)["value"].abs()
        holds = {
            "formula": texts.equals(rows["source_formula"]),
            "value": np.allclose(numbers, rows["source_value"].abs()),
            "uncertainty": np.allclose(numbers.fillna(0), spread.fillna(0)),
            "temperature": any(np.allclose(numbers + zero, kelvin, equal_nan=True) for zero in (0, ZERO_CELSIUS_K)),
            "unit": texts.equals(rows["source_unit"]),
            "reference": texts.equals(rows["reference"].fillna("")),
            "phase": all(text in phase for text, phase in zip(texts, phases, strict=True)),
        }
        for role in (role for role in holds if holds[role] and (texts != "").any()):
            if role in ("formula", "reference", "unit", "phase") or numbers.notna().any():
                roles.setdefault(role, []).append(str(place + 1))
    return {role: columns if role == "phase" else columns[:1] for role, columns in roles.items()}


def _n_changed(old: pd.DataFrame, new: pd.DataFrame) -> int:
    """Rows that are lost, gained or different."""
    blanks = {"temperature_k": STANDARD_K, "uncertainty_ev_atom": 0, "phase": "", "reference": ""}
    both = pd.concat(rows[[*_PLACE, "formula", "phase", "reference", *_NUMBERS]].fillna(blanks) for rows in (old, new))
    return len(both.round(9).drop_duplicates(keep=False).drop_duplicates(_PLACE))


def _tell_of_doubts(path: Path, file: LabFile, stored: Choices) -> None:
    """The old answers stand, but the user should know where today's reader would have asked, or read otherwise."""
    try:
        today = read_lab_file(path, stored.model_copy(update={"encoding": file.choices.encoding}))
    except HessdbError as doubt:
        _tell(f"{doubt}. It is read as before, by the options in {choices_path(path)}")
        return
    if n_changed := _n_changed(file.energies, today.energies):
        _tell(
            f"{path} is read as before, but today's rules would read {n_changed} rows otherwise (σ is now doubled, for "
            f"one). To follow them, delete all but your own options from {choices_path(path)}"
        )


def _with_doubts_confirmed(path: Path, file: LabFile, known: pd.DataFrame) -> Choices:
    """What was believed stays so. Mere doubts are confirmed too, since the published values may move a little."""
    rows = file.energies.join(judge(file.energies, known))
    for row in rows[rows["is_gross"]].itertuples():
        _tell(f"{path}, row {row.source_row}: {row.source_formula} is kept, but would now be quarantined: {row.doubt}")
    values = rows[rows["doubt"].notna()].groupby("formula")["source_value"]
    return file.choices.model_copy(update={"confirmed": {formula: sorted(set(given)) for formula, given in values}})


def _as_clean_table(old: pd.DataFrame) -> str:
    names = {"source_formula": "formula", "formation_energy_ev_atom": "ΔHf (eV/atom)", "uncertainty_ev_atom": "2σ"}
    names |= {"temperature_k": "T (K)", "phase": "phase", "reference": "reference"}
    return old[list(names)].rename(columns=names).to_csv(index=False, lineterminator="\n")
