"""The `elements` table: what pymatgen tabulates, beside a table of free-atom properties."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from pymatgen import core
from pymatgen.core.molecule_structure_comparator import CovalentRadius

from hessdb.etl.rows.standardise import row_errors
from hessdb.etl.spreadsheets.numerals import is_number
from hessdb.etl.spreadsheets.tables import SheetTable, naming, read_sheets, tables_in
from hessdb.etl.spreadsheets.tabular import plain_name
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.tables.elements import Element

NOBLE_GAS_CORES = (0, 2, 10, 18, 36, 54, 86)
_COLUMN_OF_NAME = {
    **{plain_name(name).removesuffix(" ev").removesuffix(" angstrom"): name for name in Element.model_fields},
    **{plain_name(name): name for name in Element.model_fields},
    # The names in Ghiringhelli et al.'s table.
    **{"element": "symbol", "e homo": "homo_ev", "e lumo": "lumo_ev", "en": "en_mulliken_ev"},
}


def element_table(own_table: Path) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # pymatgen warns of each missing value
        tabulated = pd.DataFrame(_tabulated(core.Element(symbol)) for symbol in SYMBOLS)
    given = read_element_table(own_table)
    # A given column replaces the whole of ours: two recipes for one property must not mix.
    elements = tabulated.drop(columns=given.columns, errors="ignore").join(given, on="symbol")
    if len(errors := row_errors(elements, Element).dropna()):
        raise HessdbError(f"{own_table}: {elements['symbol'][errors.index[0]]}: {errors.iloc[0]}")
    return elements


def read_element_table(path: Path) -> pd.DataFrame:
    """Numeric columns of `elements`, indexed by symbol. A name may leave out its unit."""
    with naming(path):
        found = tables_in(read_sheets(path), _is_header)
        if len(found) != 1:
            raise HessdbError(f"it needs one table with a column `symbol` or `element`, and has {len(found)}")
        table = found[0]._replace(cells=found[0].cells[~found[0].is_aside()])
        if len(misfits := table.misfits().dropna()):
            raise HessdbError(f"line {misfits.index[0]}: {misfits.iloc[0]}")
        places = _named_columns(table)
        if table.cells.empty:
            raise HessdbError("it has no rows under its header")
        symbols = table.cells[places["symbol"]].str.capitalize()
        if (symbols == "").any():
            raise HessdbError(
                f"line {symbols.index[symbols == ''][0]} has no symbol; units are fixed, so give no row of them"
            )
        if len(bad := symbols[~symbols.isin(SYMBOLS) | symbols.duplicated()]):
            raise HessdbError(f"line {bad.index[0]}: {bad.iloc[0]!r} is not an element, or is there twice")
        mark = table.mark_of(places.values())
        numbers = {name: table.numbers_of(places[name], mark) for name in places if name not in {"symbol", "z", "name"}}
        return pd.DataFrame(numbers, symbols.index).set_index(symbols.rename("symbol"))


def _is_header(names: list[str]) -> bool:
    return len(names) > 1 and any(_COLUMN_OF_NAME.get(plain_name(name)) == "symbol" for name in names)


def _named_columns(table: SheetTable) -> dict[str, int]:
    """Remarks are left out. Numbers under an unknown name are refused, since the name may be misspelled."""
    columns = {}
    for place, name in enumerate(table.names):
        column = _COLUMN_OF_NAME.get(plain_name(name))
        if column in columns:
            raise HessdbError(f"two columns mean {column}")
        if column:
            columns[column] = place
        elif name and is_number(table.cells[place]).any():
            raise HessdbError(f"{name!r} is not a column of `elements` (docs/data-dictionary.md lists them)")
    return columns


def _tabulated(element: core.Element) -> dict[str, Any]:
    data, states = element.data, element.common_oxidation_states
    period = sum(core < element.Z for core in NOBLE_GAS_CORES)
    # Outside the core lie this period's s and p shells, the d shell one below and the f shell two below.
    shells = {(n + max(0, "spdf".index(kind) - 1), kind): count for n, kind, count in element.full_electronic_structure}
    measured = {
        "mass_amu": element.atomic_mass,
        "en_pauling": data.get("X"),
        "ionization_energy_ev": element.ionization_energy,
        "electron_affinity_ev": data.get("Electron affinity"),
        "atomic_radius_angstrom": data.get("Atomic radius"),
        "covalent_radius_angstrom": CovalentRadius.radius.get(element.symbol),
        "molar_volume_cm3_mol": data.get("Molar volume"),
        "melting_point_k": data.get("Melting point"),
        "boiling_point_k": data.get("Boiling point"),
        "bulk_modulus_gpa": data.get("Bulk modulus"),
    }
    return {
        "symbol": element.symbol,
        "z": element.Z,
        "name": element.long_name,
        "period": period,
        "group_number": element.group,
        "block": element.block,
        "is_metal": element.is_metal,
        "mendeleev_number": data["Mendeleev no"],
        **{f"{kind}_electrons": shells.get((period, kind), 0) for kind in "spdf"},
        "min_oxidation_state": min(states, default=None),
        "max_oxidation_state": max(states, default=None),
        **{name: None if value is None else float(value) for name, value in measured.items()},
    }
