"""The mixture of pure phases with the lowest energy, where some gases are held at a pressure.

It is a linear programme. A held gas is a reservoir, which gives or takes any amount, so its share may be negative.
The hull of model/stability has no such phases, and fixes the elements at zero.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from hessdb.model.numerics.arrays import Flags, Floats

NO_SHARE = 1e-9
_INFEASIBLE = 2  # linprog's status
_PRECISE = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


@dataclass(frozen=True)
class Phases:
    fractions: Floats  # a row a phase, and a column an element
    energies: Floats  # an atom
    is_held: Flags

    def mixture(self, target: Floats, without: int | None = None) -> Floats | None:
        """The atoms in each phase. None if no mixture has that composition, or if the held gases react without end."""
        bounds = np.column_stack([np.where(self.is_held, -np.inf, 0), np.full(len(self.energies), np.inf)])
        if without is not None:
            bounds[without] = 0
        found = linprog(self.energies, A_eq=self.fractions.T, b_eq=target, bounds=bounds, options=_PRECISE)
        return np.where(np.abs(found.x) > NO_SHARE, found.x, 0) if found.success else None

    def decompositions(self) -> list[dict[int, float]]:
        """The lowest mixture for each phase, as shares by place. One facet serves every phase that lies over it."""
        found: dict[int, dict[int, float]] = {}
        for place, target in enumerate(self.fractions):
            if place not in found:
                mixture = self.mixture(target)
                assert mixture is not None  # the phase itself is one
                facet = np.flatnonzero((mixture != 0) | self.is_held)
                shares = np.linalg.lstsq(self.fractions[facet].T, self.fractions.T, rcond=None)[0].T
                fits = np.abs(shares @ self.fractions[facet] - self.fractions).max(axis=1) < NO_SHARE
                for other in np.flatnonzero(fits & ((shares > -NO_SHARE) | self.is_held[facet]).all(axis=1)):
                    found.setdefault(int(other), by_place(shares[other], facet))
                found.setdefault(place, by_place(mixture))
        return [found[place] for place in range(len(self.energies))]

    def potential_range(self, place: int, element: int) -> tuple[float, float]:
        """The chemical potentials of an element between which a phase is stable, with its own gas left out.

        They are NaN if it never is, and the lower may be minus infinity.
        """
        is_other = self.fractions[:, element] < 1
        is_fixed = (self.is_held & is_other) | (np.arange(len(self.energies)) == place)
        limits = (self.fractions[is_other], self.energies[is_other], self.fractions[is_fixed], self.energies[is_fixed])
        ends = []
        for sign in (1, -1):
            cost = sign * np.eye(self.fractions.shape[1])[element]
            found = linprog(cost, *limits, bounds=(None, None), options=_PRECISE | {"presolve": False})
            if found.status == _INFEASIBLE:
                return np.nan, np.nan
            ends.append(found.x[element] if found.success else -sign * np.inf)
        return ends[0], ends[1]


def by_place(shares: Floats, places: np.ndarray | None = None) -> dict[int, float]:
    places = np.arange(len(shares)) if places is None else places
    return {int(place): float(share) for place, share in zip(places, shares, strict=True) if abs(share) > NO_SHARE}
