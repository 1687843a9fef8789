"""From rows as a source reports them to `energies` and `rejected`.

A reader returns a frame with `source_row`, `source_formula`, `source_value` and `source_unit`. It may add
`source_uncertainty` (in the same unit), other columns of `energies`, `raw` (the row's text), and `reason` to refuse a row.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from hessdb.schema.errors import HessdbError
from hessdb.schema.formula import parse_formula
from hessdb.schema.parquet import to_arrow
from hessdb.schema.phases import state_of
from hessdb.schema.table import ENERGY_LIMIT_EV_ATOM, Table
from hessdb.schema.tables import Energy, Rejected
from hessdb.schema.units import parse_unit

CHUNK_ROWS = 2_000  # small enough for the row objects to stay in the processor's cache


class Rows(NamedTuple):
    energies: pd.DataFrame
    rejected: pd.DataFrame


def standardise(reported: pd.DataFrame, source: str, method: str, *, typed: bool = False) -> Rows:
    """Key, convert and check every row. Each ends in exactly one of the two tables."""
    optional = {"source_part": "", "source_uncertainty": float("nan"), "phase": None, "reason": None, "raw": None}
    rows = reported.reset_index(drop=True)
    rows = rows.assign(source=source, method=method, **{k: v for k, v in optional.items() if k not in rows})

    formulas = _parse_each(rows["source_formula"], lambda text: _compound(text, typed), ["key", "atoms", "phase"])
    units = _parse_each(rows["source_unit"], parse_unit, ["ev", "per_atom"])
    states = _parse_each(rows["phase"], _solid, [])
    scale = (units["ev"] / formulas["atoms"].where(units["per_atom"].ne(True), 1.0)).astype(float)
    rows["formula"] = formulas["key"]
    rows["phase"] = rows["phase"].astype("str").fillna(formulas["phase"].astype("str"))
    rows["formation_energy_ev_atom"] = rows["source_value"] * scale
    # Compilations write zero where the uncertainty is unknown.
    rows["uncertainty_ev_atom"] = rows["source_uncertainty"].where(rows["source_uncertainty"] != 0) * scale

    reason = rows["reason"].astype("str")
    no_value = pd.Series("no value", rows.index).where(rows["source_value"].isna())
    for further in (states["reason"], formulas["reason"], no_value, units["reason"]):
        reason = reason.fillna(further.astype("str"))
    energies = rows.loc[reason.isna()].reindex(columns=list(Energy.model_fields))
    reason = reason.fillna(row_errors(energies, Energy))

    refused = rows[reason.notna()]
    quoted = refused["source_formula"].map(str) + ", " + refused["source_value"].map(str) if len(refused) else ""
    rejected = refused.assign(reason=reason.dropna(), raw=refused["raw"].astype("str").fillna(quoted))
    return Rows(
        to_arrow(energies[reason[energies.index].isna()], Energy).to_pandas(),
        to_arrow(rejected[list(Rejected.model_fields)], Rejected).to_pandas(),
    )


def row_errors(frame: pd.DataFrame, table: type[Table]) -> pd.Series:
    """pydantic's objection to each row that it refuses."""
    adapter = TypeAdapter(list[table])  # type: ignore[valid-type]
    rows, errors = to_arrow(frame, table), {}
    names = rows.column_names
    for start in range(0, len(frame), CHUNK_ROWS):
        columns = rows.slice(start, CHUNK_ROWS).to_pydict().values()
        try:
            adapter.validate_python([dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)])
        except ValidationError as failure:
            for error in reversed(failure.errors(include_url=False)):
                errors[frame.index[start + int(error["loc"][0])]] = _objection(error)
    return pd.Series(errors, dtype="str")


def _objection(error: Any) -> str:
    name, value = error["loc"][-1], error["input"]
    if name == "formation_energy_ev_atom" and value is not None:
        return f"implausible size: {value:.4g} eV/atom is beyond ±{ENERGY_LIMIT_EV_ATOM:g}"
    return f"{name} is {value}: {error['msg'].lower()}"


def _compound(text: str, typed: bool) -> tuple[str, float, str | None]:
    formula = parse_formula(text, typed=typed)
    if len(formula.amounts) == 1:
        raise HessdbError("a pure element, not a compound")
    return formula.key, formula.atoms, formula.phase


def _solid(phase: str) -> tuple[()]:
    if (state := state_of(phase)) != "solid":
        raise HessdbError(f"a {state}, not a solid")
    return ()


def _parse_each(texts: pd.Series, parse: Callable[[str], tuple[Any, ...]], names: list[str]) -> pd.DataFrame:
    """Parse each distinct text once, into the named columns and the `reason` of a failure."""
    places, distinct = pd.factorize(texts.astype("str").fillna(""))
    parsed = []
    for text in distinct.tolist():
        try:
            parsed.append((*parse(text), None))
        except HessdbError as error:
            parsed.append((*[None] * len(names), str(error)))
    return pd.DataFrame(parsed, columns=[*names, "reason"]).take(places).set_index(texts.index)
