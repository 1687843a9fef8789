"""What `check` and `add` tell the user about a lab file."""

from collections.abc import Iterator

import pandas as pd

from hessdb.etl.lab.choices import Layout
from hessdb.etl.lab.intake import Judged
from hessdb.etl.lab.reader import place_of
from hessdb.etl.rows.standardise import first_reason
from hessdb.schema.chemistry.conditions import STANDARD_WITHIN_K, is_off_standard

_NOT_SOLID_AT_298_K = {"H2O", "CO", "CO2", "H4C", "H3N", "NO", "NO2", "N2O", "SO2", "H2S", "HCl", "HF", "HBr", "HI"}
_UNCERTAINTIES = {
    "1": "1σ, so they are doubled",
    "2": "2σ (95%), as they are stored",
    "3": "3σ, so they are scaled to 2σ",
}
_METHODS = {"experiment": "measured", "dft": "calculated"}


def how_it_was_read(verdict: Judged) -> Iterator[str]:
    file = verdict.file
    yield f"Read as {file.source}"
    for layout in file.choices.layouts:
        yield f"The table at {place_of(layout.sheet, layout.line)}:"
        yield from (f"  {line}" for line in _described(layout))
        if verdict.rows["uncertainty_ev_atom"].notna().any():
            yield f"  Uncertainties are taken as {_UNCERTAINTIES[layout.facts['sigma']]}; --sigma says otherwise"
    used = {oxide for text in verdict.rows.get("oxides", pd.Series()).unique() for oxide in text.split("; ")}
    yield from (f"Oxide: {oxide}" for oxide in sorted(used))
    yield from (f"Not data: {' '.join(text.split())}" for text in file.skipped)


def remarks_on_rows(verdict: Judged) -> Iterator[str]:
    rows = verdict.rows
    fixed = {
        f"more than {STANDARD_WITHIN_K} K from 298 K, so it is stored, but neither recommended nor trained on": (
            is_off_standard(rows["temperature_k"])
        ),
        "this is no solid at 298 K; if the value is for a gas or a liquid, write (g) or (l) after it": (
            rows["formula"].isin(_NOT_SOLID_AT_298_K) & rows["phase"].isna() & (rows["method"] == "experiment")
        ),
    }
    remarks = first_reason(rows["doubt"], *(pd.Series(text, rows.index[where]) for text, where in fixed.items()))
    shown = rows[["source_part", "source_row", "source_formula", "is_quarantined", "is_gross"]].assign(remark=remarks)
    for sheet, line, formula, is_quarantined, is_gross, remark in shown[remarks.notna()].to_numpy().tolist():
        kind = "quarantined" if is_quarantined else "confirmed" if is_gross else "warning:"
        yield f"{kind} {place_of(sheet, line)}: {formula}: {remark}"
    for row in verdict.rejected.itertuples():
        yield f"rejected {place_of(row.source_part, row.source_row)}: {row.reason}  [{' '.join(row.raw.split())}]"


def _described(layout: Layout) -> Iterator[str]:
    role_of = {place: role for role, places in layout.roles.items() if role != "note" for place in places}
    width = max(map(len, layout.names))
    for place, name in enumerate(layout.names):
        yield f"{place + 1:>2}  {name:{width}}  {role_of.get(place, 'ignored')}"
    facts = layout.facts
    unit = f"in {facts['unit']}" if "unit" in facts else "in each row's own unit"
    kelvin = f", at {facts['temperature']} K unless a row says otherwise" if "temperature" in facts else ""
    sign = ", with the sign reversed" if layout.is_negated else ""
    yield f"Values are {_METHODS[facts['method']]}, from the {facts['basis']}, {unit}{kelvin}{sign}"
