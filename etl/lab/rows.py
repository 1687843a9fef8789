"""A table's rows, read by its layout, in the form that `etl.rows.standardise` then keys and converts."""

import pandas as pd

from hessdb.etl.lab.choices import Choices, Layout
from hessdb.etl.lab.objections import objections
from hessdb.etl.lab.units import UNIT_IN_CELL, uncertainty_factor, unit_of_row
from hessdb.etl.rows.standardise import first_reason, parse_each
from hessdb.etl.spreadsheets.numerals import is_missing, read_numbers
from hessdb.etl.spreadsheets.tables import SheetTable
from hessdb.schema.chemistry.conditions import STANDARD_K, ZERO_CELSIUS_K, is_off_standard
from hessdb.schema.plumbing.errors import HessdbError

STORED_SIGMAS = 2  # an uncertainty is stored as the half-width of a 95% interval
_DITTO = r'(?i)[〃″”“"]|\'\'|,,|ditto|do\.|idem|ibid\.?|same( as above)?'
_SCALE_IN_CELL = "(?i) *(?:[°º]|deg)? *([KCF])$"


def reported_rows(table: SheetTable, layout: Layout, asides: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """`asides` are the lines among and below the rows that are no data."""
    raw, misfits = table.text_of(), table.misfits()
    table = table._replace(cells=pd.DataFrame({place: _without_dittos(cells) for place, cells in table.cells.items()}))
    _check_commas(table, layout.roles["value"][0], misfits.dropna().index)
    formulas, energies = _cells(table, layout, "formula"), _energies(table, layout, choices)
    kelvin, bad_kelvin = _temperatures(table, layout)
    no_formula = pd.Series("no formula", formulas.index).where(formulas == "")
    doubts = objections(table, layout, asides, choices)
    return energies.assign(
        source_part=table.sheet,
        source_row=formulas.index,
        source_formula=formulas,
        temperature_k=kelvin,
        phase=_cells(table, layout, "phase").replace("", None),
        reference=_cells(table, layout, "reference").replace("", None),
        raw=raw,
        reason=first_reason(misfits, *doubts, no_formula, energies["reason"], bad_kelvin),
    )


def _without_dittos(cells: pd.Series) -> pd.Series:
    is_ditto = cells.str.fullmatch(_DITTO)
    return cells.mask(is_ditto).ffill().fillna("") if is_ditto.any() else cells


def _cells(table: SheetTable, layout: Layout, role: str) -> pd.Series:
    """The text of a role's columns, joined."""
    text = pd.Series("", table.cells.index, dtype="str")
    for place in layout.roles.get(role, []):
        cells = table.cells[place].mask(table.cells[place].isin(["-", "–", "—", "n/a", "N/A"]), "")
        text = (text + ", " + cells).where((text != "") & (cells != ""), text + cells)
    return text


def _numbers(table: SheetTable, layout: Layout, role: str, cells: pd.Series, small: bool = False) -> pd.DataFrame:
    """The `value` and `uncertainty` in each of a role's cells, or the `reason` why there is none."""
    is_stored = table.format_of(layout.roles.get(role, [-1])[0]) != ""
    numbers = read_numbers(cells, layout.decimal, small=small, is_stored=is_stored)
    unread = cells[numbers["value"].isna() & (cells != "")]
    return numbers.assign(reason=f"the {role} '" + unread[~is_missing(unread)] + "' is not a number")


def _energies(table: SheetTable, layout: Layout, choices: Choices) -> pd.DataFrame:
    values, spreads, units = (_cells(table, layout, role) for role in ("value", "uncertainty", "unit"))
    if "unit" not in layout.facts and (has_unit := values.str.match(UNIT_IN_CELL)).any():
        units = units.mask(has_unit, values.str.replace(UNIT_IN_CELL, r"\2", regex=True))
        values = values.str.replace(UNIT_IN_CELL, r"\1", regex=True)
    spread_place = layout.roles.get("uncertainty", [-1])[0]
    spread_name = layout.names[spread_place] if "uncertainty" in layout.roles else ""

    def read_unit(cell: str) -> tuple[str, float]:
        unit = layout.facts.get("unit") or unit_of_row(cell, layout.names[layout.roles["value"][0]], choices.unit)
        return unit, uncertainty_factor(spread_name, unit)

    unit_of = parse_each(units.mask(is_missing(units), ""), read_unit, ["unit", "factor"])
    small = bool((unit_of["unit"] == "eV/atom").all())
    numbers = _numbers(table, layout, "value", values, small)
    spread = _numbers(table, layout, "uncertainty", spreads.str.rstrip(" %"), small)
    # A workbook stores 0.5% as 0.005.
    is_percent = spreads.str.endswith("%") | ("%" in spread_name.replace(" ", "").replace("95%", ""))
    factor = unit_of["factor"].astype(float).mask(is_percent, numbers["value"].abs() / 100)
    factor = factor.mask(table.format_of(spread_place) == "percent", numbers["value"].abs())
    uncertainty = (spread["value"] * factor).fillna(numbers["uncertainty"])
    return pd.DataFrame(
        {
            "source_value": -numbers["value"] if layout.is_negated else numbers["value"],
            "source_unit": unit_of["unit"],
            "source_uncertainty": uncertainty * (STORED_SIGMAS / int(layout.facts["sigma"])),
            "reason": first_reason(numbers["reason"], unit_of["reason"], spread["reason"]),
        }
    )


def _temperatures(table: SheetTable, layout: Layout) -> tuple[pd.Series, pd.Series]:
    """Each row's kelvin, and why it has none that can be trusted."""
    cells = _cells(table, layout, "temperature")
    cells = cells.mask(cells.str.fullmatch(r"(?i)r\.?t\.?|room.*|ambient"), f"{STANDARD_K} K")
    has_scale = cells.str.contains("(?i)[0-9°ºg ][KCF]$")
    read = _numbers(table, layout, "temperature", cells.str.replace(_SCALE_IN_CELL, "", regex=True))
    scales = cells.str[-1:].str.upper().where(has_scale, layout.temperature_unit or "K")
    celsius = read["value"].where(scales != "F", (read["value"] - 32) / 1.8)
    kelvin = read["value"].where(scales == "K", (celsius + ZERO_CELSIUS_K).round(6))
    kelvin = kelvin.fillna(float(layout.facts.get("temperature", "nan")))
    gap = "no temperature, below a row that is far from 298 K; fill it in, or give --temperature KELVIN"
    gaps = pd.Series(gap, cells.index[kelvin.isna() & is_off_standard(kelvin.ffill())], dtype="str")
    return kelvin, first_reason(read["reason"], gaps)


def _check_commas(table: SheetTable, value: int, too_long: pd.Index) -> None:
    """If one row shows that commas split the numbers, the rows that happen to fit are wrong too."""
    if table.separator == "," and len(too_long):
        pairs = table.cells.loc[too_long, value] + "," + table.cells.loc[too_long, value + 1]
        if len(split := pairs[pairs.str.fullmatch("[-−–]?[0-9]+,[0-9]+")]):
            raise HessdbError(
                f"line {split.index[0]}: {split.iloc[0]} seems to have a decimal comma, but commas also separate "
                "the cells; save the file with semicolons or decimal points"
            )
