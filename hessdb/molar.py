"""Answers in kJ/mol, as chemists give them."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from hessdb.schema.chemistry.formula import atoms_in
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV
from hessdb.schema.plumbing.errors import HessdbError

if TYPE_CHECKING:
    import pandas as pd

UNITS = ("eV/atom", "kJ/mol")
KJ_MOL_IN_EV = JOULES_PER_MOLE_IN_EV / 1000


def add_unit_option(parser: ArgumentParser) -> None:
    parser.add_argument("--unit", choices=UNITS, default=UNITS[0], help="kJ/mol is per mole of the column `name`")


def read_unit(text: str) -> str:
    if text not in UNITS:
        raise HessdbError(f"the unit must be {' or '.join(UNITS)}, not {text!r}")
    return text


def in_unit(rows: "pd.DataFrame", unit: str, n_atoms: "pd.Series") -> "pd.DataFrame":
    """In kJ/mol, every column that ended in `_ev_atom` ends in `_kj_mol`."""
    if read_unit(unit) == "eV/atom":
        return rows
    molar = {name: name.removesuffix("_ev_atom") + "_kj_mol" for name in rows if name.endswith("_ev_atom")}
    return rows.assign(**{name: rows[name] * n_atoms * KJ_MOL_IN_EV for name in molar}).rename(columns=molar)


def per_mole_of_name(rows: "pd.DataFrame", unit: str) -> "pd.DataFrame":
    return in_unit(rows, unit, atoms_in_names(rows))


def atoms_in_names(rows: "pd.DataFrame") -> "pd.Series":
    return rows["name"].map(atoms_in, na_action="ignore").astype(float)
