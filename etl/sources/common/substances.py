"""One phase of one compound, as a table of thermochemistry gives it at 298.15 K."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from hessdb.etl.sources.common.formulas import amounts_in
from hessdb.etl.sources.common.heat_capacity import Interval, as_json, at_standard_temperature
from hessdb.etl.sources.common.points import Point, integrated, points_as_json
from hessdb.etl.sources.common.references import Reference, gives_estimates
from hessdb.etl.sources.common.wrong_values import WRONG_ENTROPIES, WRONG_GASES
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV, parse_unit

State = Literal["solid", "liquid", "gas"]

NO_ENTHALPY = "no enthalpy of formation"
PLACEHOLDER = "its enthalpy is a placeholder"
SOLID_CP_J_MOL_K = (9, 32)  # an atom: boron nitride has 9.9, and Dulong and Petit's limit is 25
CP_TOLERANCE = 0.03  # how far Cp(T) may lie from the stated Cp at 298.15 K, as a fraction


@dataclass(frozen=True, kw_only=True)
class Substance:
    """Amounts are per mole of `formula`. Entropy and heat capacity are in J/K, whatever the enthalpy's `unit`."""

    part: str = ""
    row: int
    raw: str
    formula: str
    enthalpy: float
    unit: str = "kJ/mol"
    uncertainty: float = math.nan  # half the width of a 95% interval
    state: State = "solid"
    phase: str | None = None
    reference: Reference | None = None
    is_estimate: bool = False
    entropy: float = math.nan
    heat_capacity: float = math.nan
    intervals: tuple[Interval, ...] = ()
    points: tuple[Point, ...] = ()  # where they do not follow from `intervals`
    reason: str | None = None


def rows_of(substances: Iterable[Substance]) -> pd.DataFrame:
    """The frame that `Reading.rows` holds."""
    texts = ("phase", "reference", "reference_key", "heat_capacity", "points", "reason")
    return pd.DataFrame(map(_row, substances)).astype(dict.fromkeys(texts, "str"))


def _row(substance: Substance) -> dict[str, object]:
    if (substance.formula, round(substance.entropy, 0)) in WRONG_ENTROPIES:
        substance = replace(substance, entropy=math.nan, points=())
    enthalpy_j = substance.enthalpy * parse_unit(substance.unit).ev * JOULES_PER_MOLE_IN_EV
    if substance.state == "gas" and (fault := WRONG_GASES.get((substance.formula, round(enthalpy_j / 1000, 1)))):
        substance = replace(substance, points=(), reason=fault)
    from_function = at_standard_temperature(substance.intervals)
    heat_capacity = from_function if math.isnan(substance.heat_capacity) else substance.heat_capacity
    if substance.state == "solid" and heat_capacity > 0 and not _is_like_a_solid(heat_capacity, substance.formula):
        heat_capacity = math.nan
    function_fits = heat_capacity > 0 and math.isclose(from_function, heat_capacity, rel_tol=CP_TOLERANCE)
    reference = substance.reference
    is_estimate = substance.is_estimate or gives_estimates(reference)
    return {
        "source_part": substance.part,
        "source_row": substance.row,
        "source_formula": substance.formula,
        "source_value": substance.enthalpy,
        "source_unit": substance.unit,
        "source_uncertainty": substance.uncertainty,
        "temperature_k": STANDARD_K,
        "state": substance.state,
        "phase": substance.phase,
        "reference": reference and reference.text,
        "reference_key": reference and reference.key,
        "is_estimate": is_estimate,
        "entropy_j_mol_k": _if_known(substance.entropy),
        "heat_capacity_j_mol_k": _if_known(heat_capacity),
        "heat_capacity": as_json(substance.intervals) if function_fits else None,
        "points": None if is_estimate else points_as_json(_points(substance, enthalpy_j, function_fits)),
        "raw": " ".join(substance.raw.split()),
        "reason": substance.reason or (NO_ENTHALPY if math.isnan(substance.enthalpy) else None),
    }


def _points(substance: Substance, enthalpy_j: float, function_fits: bool) -> tuple[Point, ...]:
    if substance.points or substance.reason or not (function_fits and substance.entropy > 0):
        return substance.points
    return integrated(substance.intervals, enthalpy_j, substance.entropy)


def _is_like_a_solid(heat_capacity: float, formula: str) -> bool:
    lowest, highest = SOLID_CP_J_MOL_K
    amounts = amounts_in(formula)
    return len(amounts) < 2 or lowest < heat_capacity / sum(amounts.values()) < highest  # diamond has only 6


def _if_known(value: float) -> float:
    """Tables write zero for unknown. Rounding hides the last bits, which differ between platforms."""
    return round(value, 3) if value > 0 else math.nan


def number(text: str | None) -> float:
    """NaN for a cell that holds no number."""
    try:
        return float(text or "")
    except ValueError:
        return math.nan


def state_in(name: str) -> State:
    """Of a geochemical name such as `CO2(g)` or `Calcite`."""
    return "gas" if name.endswith("(g)") else "liquid" if name.endswith("(l)") else "solid"


def lowest_isomers(substances: list[Substance]) -> list[Substance]:
    """Refuse all but the lowest of the gases that share a formula and a name, since nothing else tells them apart."""
    lowest: dict[tuple[str, str | None], Substance] = {}
    usable = [s for s in substances if s.state == "gas" and not s.reason and not math.isnan(s.enthalpy)]
    for gas in sorted(usable, key=lambda gas: gas.enthalpy):
        lowest.setdefault((gas.formula, gas.phase), gas)
    return [
        replace(each, points=(), reason="a less stable isomer of another gas with this formula")
        if each.state == "gas" and not each.reason and lowest.get((each.formula, each.phase), each) is not each
        else each
        for each in substances
    ]
