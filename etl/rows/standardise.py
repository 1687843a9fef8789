"""From rows as a source reports them to `energies` and `rejected`.

A reader returns a frame with `source_row`, `source_formula`, `source_value` and `source_unit`. It may add
`source_uncertainty` (in the same unit), other columns of `energies`, `raw` (the row's text), and a `reason` to refuse.
It may also add `is_estimate`, and `state` for liquids and gases, which `standardise_fluids` takes.
"""

from collections.abc import Callable, Iterator
from types import GenericAlias
from typing import Any, NamedTuple

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from hessdb.schema.chemistry.formula import HYDROGEN, parse_formula
from hessdb.schema.chemistry.molecules import molecule_of
from hessdb.schema.chemistry.phases import names_hydrate, state_of
from hessdb.schema.chemistry.plain_formulas import plain_keys
from hessdb.schema.chemistry.typos import MAY_HOLD_A_TYPO, likely_typo
from hessdb.schema.chemistry.units import parse_unit
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.storage.parquet import conformed, to_arrow
from hessdb.schema.storage.table import ENERGY_LIMIT_EV_ATOM, Table
from hessdb.schema.tables.energies import Energy, FluidEnergy, Rejected

ROUNDED_PERCENT = (98, 102)  # what the counts of a formula such as Cu33Zr66 add up to
IN_PERCENT = "the formula is in percent, so the value may be per mole of atoms; give --unit kJ/mol-atom or the like"
NEVER_VAGUE_EV_ATOM = 0.5  # a smaller error bar may well exceed a value near zero


class Rows(NamedTuple):
    energies: pd.DataFrame
    rejected: pd.DataFrame


def standardise(reported: pd.DataFrame, source: str, method: str, *, typed: bool = False) -> Rows:
    """Key, convert and check every row. Each ends in exactly one of the two tables."""
    optional = {"source_part": "", "source_uncertainty": float("nan"), "phase": None, "reason": None, "raw": None}
    rows = reported.reset_index(drop=True)
    rows = rows.assign(source=source, method=method, **{k: v for k, v in optional.items() if k not in rows})
    if "is_estimate" in rows:
        rows["method"] = rows["method"].mask(rows["is_estimate"], "estimate")

    formulas = parse_compounds(rows["source_formula"], typed=typed)
    units = parse_each(rows["source_unit"], parse_unit, ["ev", "per_atom"])
    states = parse_each(rows["phase"], _solid, [])
    scale = (units["ev"] / formulas["atoms"].where(units["per_atom"].ne(True), 1.0)).astype(float)
    rows["formula"] = formulas["key"]
    in_formula, in_column = formulas["phase"].astype("str"), rows["phase"].astype("str")
    rows["phase"] = (in_formula + ", " + in_column).where(in_formula != in_column).fillna(in_column).fillna(in_formula)
    rows["formation_energy_ev_atom"] = rows["source_value"] * scale
    # Compilations write zero where the uncertainty is unknown.
    rows["uncertainty_ev_atom"] = rows["source_uncertainty"].where(rows["source_uncertainty"] != 0) * scale

    no_value = pd.Series("no value", rows.index).where(rows["source_value"].isna())
    reason = first_reason(rows["reason"], states["reason"], formulas["reason"], no_value, units["reason"])
    if "state" in rows:
        reason = first_reason(reason, parse_each(rows["state"], _solid, [])["reason"])
    if typed:
        reason = first_reason(reason, *_misreadings(rows, formulas["atoms"], units))
    energies = rows.loc[reason.isna()].reindex(columns=list(Energy.model_fields))
    reason = reason.fillna(row_errors(energies, Energy))

    refused = rows[reason.notna()]
    quoted = refused["source_formula"].map(str) + ", " + refused["source_value"].map(str) if len(refused) else ""
    rejected = refused.assign(reason=reason.dropna(), raw=refused["raw"].astype("str").fillna(quoted))
    return Rows(
        conformed(energies[reason[energies.index].isna()], Energy),
        conformed(rejected[list(Rejected.model_fields)], Rejected),
    )


def standardise_fluids(reported: pd.DataFrame, source: str) -> Rows:
    """The same for liquids and gases, as rows of `fluid_energies`."""
    energies, rejected = standardise(reported.drop(columns="state"), source, "experiment")
    place = ["source_part", "source_row"]
    energies = energies.merge(reported[[*place, "state"]], on=place)
    molecules = [molecule_of(parse_formula(text, typed=False).amounts) for text in energies["source_formula"]]
    return Rows(conformed(energies.assign(formula=molecules), FluidEnergy), rejected)


def first_reason(first: pd.Series, *others: pd.Series) -> pd.Series:
    for further in others:
        first = first.astype("str").fillna(further.astype("str"))
    return first


def row_errors(frame: pd.DataFrame, table: type[Table]) -> pd.Series:
    """pydantic's first objection to each row that it refuses. It sees each distinct value of a column once."""
    rows, errors = to_arrow(frame, table), pd.Series(None, frame.index, dtype="str")
    for name, field in table.model_fields.items():
        column = rows[name].combine_chunks().dictionary_encode(null_encoding="encode")
        values: Any = GenericAlias(list, field.rebuild_annotation())
        try:
            TypeAdapter(values, config=table.model_config).validate_python(column.dictionary.to_pylist())
        except ValidationError as failure:
            objections = {error["loc"][0]: _objection(name, error) for error in failure.errors(include_url=False)}
            errors = first_reason(errors, pd.Series(column.indices.to_numpy(), frame.index).map(objections))
    return errors


def _objection(name: str, error: Any) -> str:
    value = error["input"]
    if name == "formation_energy_ev_atom" and value is not None:
        return f"implausible size: {value:.4g} eV/atom is beyond ±{ENERGY_LIMIT_EV_ATOM:g}"
    return f"{name} is {value}: {error['msg'].lower()}"


def _misreadings(rows: pd.DataFrame, atoms: pd.Series, units: pd.DataFrame) -> Iterator[pd.Series]:
    """Valid rows that may well mean something else."""
    could_be_per_atom = (rows["source_value"] * units["ev"].astype(float)).abs() <= ENERGY_LIMIT_EV_ATOM
    totals_a_whole = atoms.between(*ROUNDED_PERCENT) | (atoms.round(6) == 1000)
    is_percent = totals_a_whole & units["per_atom"].eq(False) & could_be_per_atom
    is_hydrate = parse_each(rows["phase"], lambda label: (names_hydrate(label),), ["is"])["is"].astype(bool)
    lacks_water = is_hydrate & ~rows["formula"].astype("str").str.contains(HYDROGEN)
    is_vague = rows["uncertainty_ev_atom"] > rows["formation_energy_ev_atom"].abs().clip(lower=NEVER_VAGUE_EV_ATOM)
    for reason, where in {
        IN_PERCENT: is_percent,
        "the phase is a hydrate, but the formula has no water": lacks_water,
        "the uncertainty is larger than the value; has a comma split a number in two?": is_vague,
    }.items():
        yield pd.Series(reason, rows.index[where], dtype="str")


def parse_compounds(texts: pd.Series, *, typed: bool) -> pd.DataFrame:
    """The `key`, `atoms` and `phase` of each formula, or the `reason` why it is no solid compound."""
    texts = texts.astype("str").fillna("")
    plain = plain_keys(texts)
    if typed:
        suspects = texts[plain.index][texts[plain.index].str.contains(MAY_HOLD_A_TYPO)]
        plain = plain.drop([place for place, text in suspects.items() if likely_typo(text)])
    others = parse_each(texts.drop(plain.index), lambda text: _compound(text, typed), ["key", "atoms", "phase"])
    return pd.concat([plain, others.astype({"key": "str", "atoms": float})]).reindex(texts.index)


def _compound(text: str, typed: bool) -> tuple[str, float, str | None]:
    formula = parse_formula(text, typed=typed)
    if len(formula.amounts) == 1:
        raise HessdbError("a pure element, not a compound")
    return formula.key, formula.atoms, formula.phase


def _solid(phase: str) -> tuple[()]:
    if (state := state_of(phase)) != "solid":
        raise HessdbError(f"a {state}, not a solid")
    return ()


def parse_each(texts: pd.Series, parse: Callable[[str], tuple[Any, ...]], names: list[str]) -> pd.DataFrame:
    """Parse each distinct text once, into the named columns and the `reason` of a failure."""
    places, distinct = pd.factorize(texts.astype("str").fillna(""))
    parsed = []
    for text in distinct.tolist():
        try:
            parsed.append((*parse(text), None))
        except HessdbError as error:
            parsed.append((*[None] * len(names), str(error)))
    return (
        pd.DataFrame(parsed, columns=[*names, "reason"]).astype({"reason": "str"}).take(places).set_index(texts.index)
    )
