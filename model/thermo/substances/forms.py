"""A phase's curve with what it rests on, and the errors that it shares with other phases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from hessdb.model.numerics.arrays import Floats
from hessdb.schema.chemistry.curves import SAME_K, Curve, succession
from hessdb.schema.chemistry.formula import atoms_in
from hessdb.schema.chemistry.units import GAS_CONSTANT, NORMAL_90

BASES = ("measured", "computed", "predicted")  # from the firmest


@dataclass(frozen=True, eq=False)
class Form:
    """One state or polymorph. Like its curve, its errors are in J and J/K a mole of atoms.

    An error is one standard deviation of an independent cause. Forms that name the same cause err together.
    """

    formula: str
    composition: str
    name: str
    state: str
    phase: str  # as in `thermal_curves`
    curve: Curve
    enthalpy_basis: str
    enthalpy_source: str
    table_source: str | None = None
    measured_to_k: float = 0.0  # above this, the curve is predicted
    offsets: dict[str, tuple[float, float]] = field(default_factory=dict)  # errors of H and S at every temperature
    drifts: dict[str, Curve] = field(default_factory=dict)  # errors that change with it
    doubt: str | None = None
    is_reference: bool = False

    @property
    def label(self) -> str:
        return f"{self.name}({self.state[0] if self.phase == self.state else self.phase})"

    @property
    def n_atoms(self) -> float:
        """In `name`."""
        return atoms_in(self.name)

    @cached_property
    def has_entropy(self) -> bool:
        return bool(np.isfinite(self.curve.at(self.curve.from_k)[1]))

    def at_pressure(self, bar: float) -> Self:
        """Of an ideal gas."""
        return replace(self, curve=self.curve.raised(0, -GAS_CONSTANT * np.log(bar) / self.n_atoms))

    def basis_at(self, kelvin: float) -> str:
        return "predicted" if self.has_entropy and kelvin > self.measured_to_k + SAME_K else self.enthalpy_basis

    def rests_on(self, kelvin: float) -> str:
        if not self.has_entropy:
            thermal = "no entropy"
        elif kelvin <= self.measured_to_k + SAME_K:
            thermal = f"S and Cp measured ({self.table_source})"
        elif self.table_source:
            thermal = f"S measured ({self.table_source}), Cp predicted above {self.measured_to_k:.0f} K"
        else:
            thermal = "S and Cp predicted"
        return f"{self.label}: ΔfH {self.enthalpy_basis} ({self.enthalpy_source}), {thermal}"


class Substance:
    """Whichever of some forms is stable at each temperature, on heating the first."""

    def __init__(self, forms: Sequence[Form]) -> None:
        spans = succession([form.curve for form in forms])
        self.forms = [forms[span.place] for span in spans]
        self.curve = Curve.joined([forms[place].curve.between(low, high) for place, low, high in spans])
        self.changes_k = np.array([span.from_k for span in spans[1:]])

    def form_at(self, kelvin: float) -> Form:
        return self.forms[int(self.changes_k.searchsorted(kelvin, "right"))]


def weakest(bases: Iterable[str]) -> str:
    return max(bases, key=BASES.index)


def uncertainties(terms: Iterable[tuple[float, Form]], kelvin: float) -> tuple[float, float, float]:
    """Half of the 90% intervals of H, S and G of a sum over moles of atoms, in which shared errors add or cancel."""
    totals: dict[str, Floats] = {"": np.zeros(2)}  # so that a sum without errors has its two columns
    for atoms, form in terms:
        drifts = {cause: curve.at(kelvin) for cause, curve in form.drifts.items()}
        for cause, error in (form.offsets | drifts).items():
            totals[cause] = totals.get(cause, 0) + atoms * np.array(error)
    enthalpy, entropy = NORMAL_90 * np.array(list(totals.values())).T
    gibbs = enthalpy - kelvin * entropy
    of_enthalpy, of_entropy, of_gibbs = np.linalg.norm([enthalpy, entropy, gibbs], axis=1).tolist()
    return of_enthalpy, of_entropy, of_gibbs
