"""A system's stable phases, how far the others lie above them, and what a mixture turns into."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hessdb.database.version import Version, open_version
from hessdb.model.thermo.equilibria.mixtures import Phases, by_place
from hessdb.model.thermo.substances.forms import Form, uncertainties
from hessdb.molar import atoms_in_names, per_mole_of_name
from hessdb.reactions.conditions import Pressures, read_pressures, read_temperature
from hessdb.reactions.equation import Species, read_mixture, symbols_in, written
from hessdb.reactions.remarks import held_gases
from hessdb.reactions.substances import at_its_pressure
from hessdb.reactions.system import System, system_of
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.periodic import BY_ELECTRONEGATIVITY, parse_system
from hessdb.schema.chemistry.units import GAS_CONSTANT, JOULES_PER_MOLE_IN_EV
from hessdb.schema.plumbing.errors import HessdbError

ON_HULL_EV_ATOM = 1e-8
HIGHEST_LOG_BAR = 3  # an oxygen pressure above this is no limit in any furnace


def hull(
    system: str | None = None,
    *,
    source: str | None = None,
    temperature: float | None = None,
    pressure: Pressures = None,
    mixture: str | None = None,
    unit: str = "eV/atom",
    rev: str | None = None,
) -> pd.DataFrame:
    """A row a phase, the stable ones first. Gases that are not stable are left out.

    Energies are Gibbs energies of formation at `temperature` in kelvin, or without it enthalpies. `source` is a DFT
    source or "measured", in place of the best known values. `pressure` holds gases, as in `{"O2": 0.21}` in bar.
    `mixture`, such as "BaCO3 + TiO2", adds the `moles` of each phase that it turns into.
    """
    with open_version(rev) as version:
        return per_mole_of_name(equilibrium_of(version, system, source, temperature, pressure, mixture).rows(), unit)


def labels_of(rows: pd.DataFrame) -> pd.Series:
    """The names of its rows, with the state of a liquid or a gas."""
    return rows["name"] + rows["state"].map({"solid": "", "liquid": "(l)", "gas": "(g)"})


@dataclass(frozen=True)
class Equilibrium:
    system: System
    pressures: Mapping[str, float]
    mixture: Sequence[Species] = ()

    @cached_property
    def forms(self) -> list[Form]:
        return [at_its_pressure(form, self.pressures) for form in self.system.forms]

    @property
    def title(self) -> str:
        kelvin = self.system.kelvin
        conditions = ", ".join([f"at {kelvin:g} K", *held_gases(self.pressures)]) if kelvin else "by enthalpy"
        return f"{'–'.join(sorted(self.system.symbols, key=BY_ELECTRONEGATIVITY.index))} {conditions}"

    @property
    def energy_column(self) -> str:
        return "gibbs_energy_ev_atom" if self.system.kelvin else "formation_energy_ev_atom"

    @property
    def has_shape(self) -> bool:
        """Whether the hull can be drawn over a line or a triangle."""
        return not self.pressures and len(self.system.symbols) <= 3

    def _is_held(self, form: Form) -> bool:
        return form.state == "gas" and form.formula in self.pressures

    @cached_property
    def phases(self) -> Phases:
        counts = np.array(
            [[counts_of(form.composition).get(each, 0) for each in self.system.symbols] for form in self.forms]
        )
        energies = np.array([self.system.energy_of(form) for form in self.forms]) / JOULES_PER_MOLE_IN_EV
        phases = Phases(
            counts / counts.sum(axis=1, keepdims=True), energies, np.array(list(map(self._is_held, self.forms)))
        )
        if missing := self.pressures.keys() - {form.formula for form in self.forms if self._is_held(form)}:
            raise HessdbError(f"this version has no table for the gas {min(missing)} at {self.system.kelvin:g} K")
        if phases.mixture(phases.fractions.mean(axis=0)) is None:
            raise HessdbError("gases cannot stay at these pressures: they would condense, or react without end")
        return phases

    def rows(self) -> pd.DataFrame:
        rows = pd.DataFrame([self._row(place, shares) for place, shares in enumerate(self.phases.decompositions())])
        if self.mixture:
            amounts = [
                sum(float((term.coefficient or 1) * term.amounts.get(symbol, 0)) for *_, term in self.mixture)
                for symbol in self.system.symbols
            ]
            rows.insert(3, "moles", self.phases.mixture(np.array(amounts)) / atoms_in_names(rows))
        rows = rows[rows["is_stable"] | (rows["state"] != "gas")]
        return rows.sort_values(["e_above_hull_ev_atom", "formula"], ignore_index=True, kind="stable")

    def _row(self, place: int, shares: dict[int, float]) -> dict[str, Any]:
        form, phases, kelvin = self.forms[place], self.phases, self.system.kelvin
        is_stable = self._distance(place, shares) < ON_HULL_EV_ATOM
        if is_stable:  # it is compared with the best of the others
            rivals = None if phases.is_held[place] else phases.mixture(phases.fractions[place], without=place)
            shares = {} if rivals is None else by_place(rivals)
        distance = self._distance(place, shares) if shares else math.nan
        terms = [(1.0, form), *((-share, self.forms[other]) for other, share in shares.items())]
        row = {
            **{name: getattr(form, name) for name in ("formula", "name", "state")},
            self.energy_column: phases.energies[place],
            "uncertainty_ev_atom": self._uncertainty(self.system.formation_of(form)),
            "is_stable": is_stable,
            "e_above_hull_ev_atom": 0.0 if is_stable else distance,
            "decomposition_ev_atom": distance,
            "decomposition_uncertainty_ev_atom": self._uncertainty(terms) if shares else math.nan,
            "decomposes_to": self._products(form, shares),
        }
        if kelvin and "O" in self.system.symbols:
            # What falls apart without giving or taking oxygen does so at any pressure.
            may_last = is_stable or any(self.forms[other].composition == "O" for other in shares)
            ends = self._oxygen_range(place, kelvin) if may_last else (math.nan, math.nan)
            row["log10_po2_from"], row["log10_po2_to"] = ends
        return row | {
            "basis": form.basis_at(kelvin) if kelvin else form.enthalpy_basis,
            "rests_on": form.rests_on(kelvin)
            if kelvin
            else f"{form.label}: ΔfH {form.enthalpy_basis} ({form.enthalpy_source})",
            "caveat": form.doubt,
        }

    def _uncertainty(self, terms: Sequence[tuple[float, Form]]) -> float:
        """Half of the 90% interval of a sum of energies. DFT states none."""
        if any(form.enthalpy_basis == "computed" for _, form in terms):
            return math.nan
        of_enthalpy, _, of_gibbs = uncertainties(terms, self.system.kelvin or STANDARD_K)
        return (of_gibbs if self.system.kelvin else of_enthalpy) / JOULES_PER_MOLE_IN_EV

    def _distance(self, place: int, shares: Mapping[int, float]) -> float:
        energies = self.phases.energies
        return float(energies[place] - sum(share * energies[other] for other, share in shares.items()))

    def _products(self, form: Form, shares: Mapping[int, float]) -> str | None:
        """Of a mole of it. A held gas that it takes up is subtracted."""
        moles = [
            (share * form.n_atoms / self.forms[other].n_atoms, self.forms[other].label)
            for other, share in shares.items()
        ]
        made = written((float(f"{n:.4g}"), label) for n, label in moles if n > 0)
        return " - ".join([made, *(written([(float(f"{-n:.4g}"), label)]) for n, label in moles if n < 0)]) or None

    def _oxygen_range(self, place: int, kelvin: float) -> tuple[float, float]:
        """Of log10 of the pressure in bar. An end is infinite where there is no limit."""
        if self.forms[place].composition == "O":
            return math.nan, math.nan
        potentials = self.phases.potential_range(place, self.system.symbols.index("O"))
        low, high = (2 * each * JOULES_PER_MOLE_IN_EV / (GAS_CONSTANT * kelvin * math.log(10)) for each in potentials)
        return (low, high if high < HIGHEST_LOG_BAR else math.inf) if low < HIGHEST_LOG_BAR else (math.nan, math.nan)


def equilibrium_of(
    version: Version,
    system: str | None,
    source: str | None,
    temperature: float | str | None,
    pressure: Pressures = None,
    mixture: str | None = None,
) -> Equilibrium:
    """The elements of the mixture and of the held gases join the system."""
    kelvin, pressures = None if temperature is None else read_temperature(temperature), read_pressures(pressure)
    if pressures and kelvin is None:
        raise HessdbError("a pressure needs a temperature")
    if not (system or mixture):
        raise HessdbError("give a system such as Fe-O, or a mixture such as 'BaCO3 + TiO2'")
    species = read_mixture(version.vocabulary, mixture) if mixture else []
    symbols = symbols_in([*(parse_system(system) if system else []), *pressures, *(s.named.formula for s in species)])
    if len(symbols) < 2:
        raise HessdbError("a system has two or more elements, such as Fe-O")
    return Equilibrium(system_of(version, symbols, source, kelvin), pressures, species)
