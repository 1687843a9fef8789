"""A balanced reaction's enthalpy, entropy and Gibbs energy."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hessdb.model.numerics.arrays import Floats
from hessdb.model.thermo.substances.forms import Form, Substance, uncertainties, weakest
from hessdb.reactions.equation import written
from hessdb.schema.chemistry.units import GAS_CONSTANT

COLUMNS = (
    *("reaction", "temperature_k", "delta_h_kj_mol", "delta_h_uncertainty_kj_mol", "delta_s_j_mol_k"),
    *("delta_s_uncertainty_j_mol_k", "delta_g_kj_mol", "delta_g_uncertainty_kj_mol", "log10_k", "basis"),
    *("crossing_k", "crossing_uncertainty_k", "rests_on", "caveat"),
)
NO_CHANGE_J = 1e-3  # a smaller ΔG is rounding, and has no sign


class Crossing(NamedTuple):
    kelvin: float
    uncertainty: float
    is_forward_above: bool

    def __str__(self) -> str:
        return f"{self.kelvin:.0f} ± {math.ceil(self.uncertainty)}"


@dataclass(frozen=True)
class Reaction:
    atoms: Sequence[float]  # moles of atoms in each species: negative for reactants
    substances: Sequence[Substance]
    pressures: Mapping[str, float]

    @property
    def from_k(self) -> float:
        return max(substance.curve.from_k for substance in self.substances)

    @property
    def to_k(self) -> float:
        return min(substance.curve.to_k for substance in self.substances)

    @property
    def n_atoms(self) -> float:
        """On each side."""
        return sum(atoms for atoms in self.atoms if atoms > 0)

    def scaled(self, factor: float) -> "Reaction":
        return Reaction([factor * atoms for atoms in self.atoms], self.substances, self.pressures)

    def change(self, kelvin: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """ΔH, ΔS and ΔG in J and J/K, at the given pressures."""
        enthalpy, entropy = np.tensordot(self.atoms, [each.curve.at(kelvin) for each in self.substances], 1)
        return enthalpy, entropy, enthalpy - np.asarray(kelvin) * entropy

    def terms_at(self, kelvin: float) -> list[tuple[float, Form]]:
        return [(atoms, each.form_at(kelvin)) for atoms, each in zip(self.atoms, self.substances, strict=True)]

    def moles_at(self, kelvin: float) -> list[tuple[float, Form]]:
        return [(atoms / form.n_atoms, form) for atoms, form in self.terms_at(kelvin)]

    def basis_at(self, kelvin: float) -> str:
        return weakest(form.basis_at(kelvin) for _, form in self.terms_at(kelvin))

    def equation_at(self, kelvin: float, with_states: bool = True) -> str:
        terms = [(moles, form.label if with_states else form.name) for moles, form in self.moles_at(kelvin)]
        return " -> ".join(written((abs(n), label) for n, label in terms if n * side > 0) for side in (-1, 1))

    @cached_property
    def crossings(self) -> list[Crossing]:
        """Where ΔG changes sign, over all the temperatures that every species reaches."""
        kelvin = np.append(np.arange(self.from_k, self.to_k), self.to_k)
        _, entropy, gibbs = self.change(kelvin)
        kelvin, entropy, gibbs = (values[np.abs(gibbs) > NO_CHANGE_J] for values in (kelvin, entropy, gibbs))
        found = []
        for low in np.flatnonzero(gibbs[:-1] * gibbs[1:] < 0):
            root = float(kelvin[low] - gibbs[low] * (kelvin[low + 1] - kelvin[low]) / (gibbs[low + 1] - gibbs[low]))
            uncertainty = uncertainties(self.terms_at(root), root)[2] / abs(entropy[low])
            found.append(Crossing(root, float(uncertainty), bool(gibbs[low] > 0)))
        return found

    def crossing_near(self, kelvin: float) -> Crossing | None:
        return min(self.crossings, key=lambda crossing: abs(crossing.kelvin - kelvin), default=None)

    def row_at(self, kelvin: float) -> dict[str, Any]:
        """Of COLUMNS. What cannot be known is None."""
        terms = self.terms_at(kelvin)
        row = dict.fromkeys(COLUMNS) | {"reaction": self.equation_at(kelvin), "temperature_k": kelvin}
        if gaps := list(self.gaps_at(kelvin)):
            return row | {"caveat": "; ".join(gaps)}
        enthalpy, entropy, gibbs = map(float, self.change(kelvin))
        of_enthalpy, of_entropy, of_gibbs = uncertainties(terms, kelvin)
        row |= {"delta_h_kj_mol": enthalpy / 1000, "delta_h_uncertainty_kj_mol": of_enthalpy / 1000}
        if math.isfinite(entropy):
            gases = [(moles, form.formula) for moles, form in self.moles_at(kelvin) if form.state == "gas"]
            log_quotient = sum(moles * math.log(self.pressures.get(gas, 1)) for moles, gas in gases)
            row |= {"delta_s_j_mol_k": entropy, "delta_s_uncertainty_j_mol_k": of_entropy}
            row |= {"delta_g_kj_mol": gibbs / 1000, "delta_g_uncertainty_kj_mol": of_gibbs / 1000}
            row["log10_k"] = (log_quotient - gibbs / (GAS_CONSTANT * kelvin)) / math.log(10)
        if nearest := self.crossing_near(kelvin):
            row |= {"crossing_k": nearest.kelvin, "crossing_uncertainty_k": nearest.uncertainty}
        forms = [form for _, form in terms]
        caveats = [f"{form.label}: {form.doubt}" for form in forms if form.doubt]
        if lacking := [form.label for form in forms if not form.has_entropy]:
            caveats.append(f"only ΔH is given, since this version has no entropy for {', '.join(lacking)}")
        row["basis"] = self.basis_at(kelvin)
        return row | {
            "rests_on": "; ".join(form.rests_on(kelvin) for form in forms),
            "caveat": "; ".join(caveats) or None,
        }

    def gaps_at(self, kelvin: float) -> Iterator[str]:
        for substance in self.substances:
            if not substance.curve.covers(kelvin):
                curve = substance.curve
                side, end = ("starts", curve.from_k) if kelvin < curve.from_k else ("ends", curve.to_k)
                form = substance.form_at(kelvin)
                hint = f" (for the gas, write {form.name}(g))" if (form.state, side) == ("liquid", "ends") else ""
                yield f"what is known of {form.label} {side} at {end:.0f} K{hint}"
