"""The unit that a reader has chosen."""

from typing import Any, NamedTuple

import pandas as pd

from hessdb.molar import KJ_MOL_IN_EV


class Unit(NamedTuple):
    name: str  # one of `molar.UNITS`

    @property
    def is_molar(self) -> bool:
        return self.name == "kJ/mol"

    @property
    def per_atom(self) -> str:
        """Its name where compounds of different sizes are compared."""
        return "kJ/mol of atoms" if self.is_molar else self.name

    @property
    def decimals(self) -> int:
        return 1 if self.is_molar else 4

    def of(self, ev_atom: Any, n_atoms: Any = 1) -> Any:
        """A number or a column."""
        return ev_atom * n_atoms * KJ_MOL_IN_EV if self.is_molar else ev_atom

    def text(self, ev_atom: float | None, n_atoms: float = 1) -> str:
        return "" if pd.isna(ev_atom) else number(self.of(ev_atom, n_atoms), self.decimals)

    def with_error(self, ev_atom: float | None, error: float | None, n_atoms: float = 1) -> str:
        return " ± ".join(filter(None, [self.text(ev_atom, n_atoms), self.text(error, n_atoms)]))

    def interval(self, lower: float | None, upper: float | None, n_atoms: float = 1) -> str:
        return " to ".join(filter(None, [self.text(lower, n_atoms), self.text(upper, n_atoms)]))


DEFAULT_UNIT = Unit("kJ/mol")


def number(value: float | None, decimals: int = 1) -> str:
    return "" if pd.isna(value) else f"{value:z.{decimals}f}".replace("-", "−").replace("inf", "∞")
