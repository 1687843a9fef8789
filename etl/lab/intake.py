"""From a lab file as it was read to what the snapshot stores of it, for `check`, `add` and the build alike."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hessdb.etl.lab.choices import read_choices
from hessdb.etl.lab.files import LabFile, lab_files, read_lab_file
from hessdb.etl.lab.net import judge
from hessdb.etl.lab.oxides import check_oxides, oxide_sums
from hessdb.etl.rows.standardise import first_reason, parse_compounds
from hessdb.schema.chemistry.formula import BINARY
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.storage.table import ENERGY_LIMIT_EV_ATOM
from hessdb.schema.tables.energies import Energy, Rejected
from hessdb.schema.tables.lab import LabValue, Quarantined


class Judged(NamedTuple):
    file: LabFile
    rows: pd.DataFrame  # of `energies`, from the elements, with the columns of `judge` and `is_quarantined`
    rejected: pd.DataFrame

    @property
    def energies(self) -> pd.DataFrame:
        return self.rows.loc[~self.rows["is_quarantined"], list(Energy.model_fields)]


def read_lab_folder(folder: Path) -> list[LabFile]:
    try:
        return [read_lab_file(p, read_choices(p), p.relative_to(folder).as_posix()) for p in lab_files(folder)]
    except HessdbError as error:
        advice = f"Fix the file, move it out of {folder}, or store an option for it with `hessdb add FILE --option ...`"
        raise HessdbError(f"{error}. {advice}") from None


def judged(file: LabFile, known: pd.DataFrame, recommended: pd.DataFrame) -> Judged:
    """`known` is from `known_values`. Of `recommended`, only the binary oxides are read."""
    check_oxides(file.choices.oxides, recommended)
    rows, rejected = (
        _from_elements(file, recommended) if file.choices.basis == "oxides" else (file.energies, file.rejected)
    )
    rows = rows.join(judge(rows, known))
    confirmed = [(formula, value) for formula, values in file.choices.confirmed.items() for value in values]
    gross = rows[rows["is_gross"]]
    held = gross.index[~pd.MultiIndex.from_frame(gross[["formula", "source_value"]]).isin(confirmed)]
    return Judged(file, rows.assign(is_quarantined=rows.index.isin(held)), rejected)


def tables_of(verdict: Judged, recommended: pd.DataFrame) -> Mapping[str, pd.DataFrame]:
    """The file's rows of each table of the snapshot."""
    file, held = verdict.file, verdict.rows[verdict.rows["is_quarantined"]]
    if len(held):
        advice = "see them with `hessdb sql 'FROM quarantined'`"
        logging.getLogger(__name__).warning("%s: %d values are quarantined; %s", file.source, len(held), advice)
    sha256, name = file.choices.sha256 or "", file.source.partition(":")[2]
    source = {
        "source": file.source,
        "method": file.choices.method or "experiment",
        "version": sha256[:12],
        "citation": f"This project's own file data/lab/{name}",
        "licence": "Not stated; may be unpublished",
        "sha256": sha256,
    }
    return {
        "sources": pd.DataFrame([source]),
        "energies": verdict.energies,
        "rejected": verdict.rejected,
        "quarantined": held.assign(reason=held["doubt"])[list(Quarantined.model_fields)],
        "lab_values": _lab_values(verdict, recommended),
    }


def _from_elements(file: LabFile, recommended: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    given = file.energies
    sums = oxide_sums(given["formula"], file.choices.oxides, recommended)
    rows = given.assign(
        formation_energy_ev_atom=given["formation_energy_ev_atom"] + sums["oxides_ev_atom"],
        uncertainty_ev_atom=np.hypot(given["uncertainty_ev_atom"], sums["uncertainty"]),
        oxides=sums["oxides"],
    )
    is_too_large = rows["formation_energy_ev_atom"].abs() > ENERGY_LIMIT_EV_ATOM
    too_large = pd.Series("implausible size with the oxides added; is it from the elements?", rows.index[is_too_large])
    reason = first_reason(sums["reason"], too_large)
    refused = given.assign(reason=reason, raw=given["source_formula"] + ", " + given["source_value"].astype("str"))
    return rows[reason.isna()], pd.concat([file.rejected, refused.loc[reason.notna(), list(Rejected.model_fields)]])


def _lab_values(verdict: Judged, recommended: pd.DataFrame) -> pd.DataFrame:
    choices, rows = verdict.file.choices, verdict.energies.query("method == 'experiment'")
    given, sums = verdict.file.energies.loc[rows.index], oxide_sums(rows["formula"], choices.oxides, recommended)
    energy, uncertainty = given["formation_energy_ev_atom"], given["uncertainty_ev_atom"]
    if choices.basis != "oxides":
        # A binary oxide that is its own reference has nothing to derive.
        sums = sums.where(~rows["formula"].astype("str").str.fullmatch(BINARY), axis=0)
        energy, uncertainty = energy - sums["oxides_ev_atom"], np.hypot(uncertainty, sums["uncertainty"])
    return rows.join(sums).assign(
        atoms=parse_compounds(rows["source_formula"], typed=False)["atoms"],
        given_from=choices.basis or "elements",
        from_oxides_ev_atom=energy,
        from_oxides_uncertainty_ev_atom=uncertainty,
    )[list(LabValue.model_fields)]
