"""A phase's enthalpy and entropy against temperature at 1 bar, in J and J/K a mole of atoms.

Enthalpy is counted from the elements at 298.15 K, and entropy from absolute zero. On that scale G = H - TS can be added
across any balanced reaction, and the elements' own curves are needed only for a Gibbs energy of formation.

A curve is a run of steps. Within one, Cp is a straight line, so H and S are its exact integrals. A transition is a
jump in H and S between two steps, across which G is continuous.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hessdb.schema.chemistry.conditions import STANDARD_K

Floats = NDArray[np.float64]

FROM, TO, ENTHALPY, ENTROPY, HEAT_CAPACITY, SLOPE = range(6)  # a step's columns; the values are those at its start
SAME_K = 0.2  # so that 298 is 298.15, and tables that meet at a rounded temperature do meet
SEARCH_STEP_K = 20  # over this, the gap between two Gibbs energies is straight to within a joule
SHORTEST_STEP_K = 5  # over less, the rounding of H hides the heat capacity
JOIN_J = 100  # fits that end and start at one transition miss each other by less


@dataclass(frozen=True, eq=False)
class Curve:
    steps: Floats

    @property
    def from_k(self) -> float:
        return float(self.steps[0, FROM])

    @property
    def to_k(self) -> float:
        return float(self.steps[-1, TO])

    def covers(self, kelvin: ArrayLike) -> NDArray[np.bool_]:
        return (self.from_k - SAME_K <= np.asarray(kelvin)) & (np.asarray(kelvin) <= self.to_k + SAME_K)

    def at(self, kelvin: ArrayLike) -> tuple[Floats, Floats]:
        """Enthalpy and entropy. They are NaN outside the curve, which is never extrapolated."""
        kelvin = np.asarray(kelvin, dtype=float)
        start, _, enthalpy, entropy, cp, slope = self.steps[self.steps[1:, FROM].searchsorted(kelvin, "right")].T
        rise = np.where(self.covers(kelvin), kelvin - start, np.nan)
        heat = cp * rise + slope * rise**2 / 2
        return enthalpy + heat, entropy + (cp - slope * start) * np.log(kelvin / start) + slope * rise

    def gibbs(self, kelvin: ArrayLike) -> Floats:
        enthalpy, entropy = self.at(kelvin)
        return enthalpy - np.asarray(kelvin) * entropy

    def raised(self, enthalpy: float, entropy: float = 0.0) -> Self:
        steps = self.steps.copy()
        steps[:, [ENTHALPY, ENTROPY]] += enthalpy, entropy
        return type(self)(steps)

    def scaled(self, factor: float) -> Self:
        steps = self.steps.copy()
        steps[:, ENTHALPY:] *= factor
        return type(self)(steps)

    def continued_by(self, other: "Curve") -> Self:
        """Past its own end, it rises as the other does."""
        if other.to_k <= self.to_k:
            return self
        gaps = np.subtract(self.at(self.to_k), other.at(self.to_k))
        return self.joined([self, other.between(self.to_k, other.to_k).raised(*gaps)])

    def between(self, from_k: float, to_k: float) -> Self:
        first = self.steps[1:, FROM].searchsorted(from_k, "right")
        steps = self.steps[first : max(first, self.steps[1:, FROM].searchsorted(to_k)) + 1].copy()
        steps[0, HEAT_CAPACITY] += steps[0, SLOPE] * (from_k - steps[0, FROM])
        steps[0, [ENTHALPY, ENTROPY]] = self.at(from_k)
        steps[0, FROM], steps[-1, TO] = from_k, to_k
        return type(self)(steps)

    @classmethod
    def joined(cls, curves: Sequence["Curve"]) -> Self:
        steps = np.concatenate([curve.steps for curve in curves])
        has_length = steps[:, TO] > steps[:, FROM]
        return cls(steps[has_length] if has_length.any() else steps[:1])

    @classmethod
    def at_standard(cls, enthalpy: float, entropy: float, heat_capacity: float = 0.0) -> Self:
        """Of a phase that is known only at 298.15 K."""
        return cls(np.array([[STANDARD_K, STANDARD_K, enthalpy, entropy, heat_capacity, 0.0]]))


class Span(NamedTuple):
    place: int  # among the curves
    from_k: float
    to_k: float


def succession(curves: Sequence[Curve]) -> list[Span]:
    """Which curve is lowest as the first one is heated, until that one ends with none to take over.

    A gas that outlasts a solid's table has not thereby become stable. No curve returns once it is left, since tables
    that are carried far past a transition can cross again.
    """
    spans: list[Span] = []
    place, start = 0, curves[0].from_k
    waiting = list(range(1, len(curves)))
    while True:
        takeovers = [(_takeover(curves[place], curves[other], start), other) for other in waiting]
        end, successor = min(takeovers, default=(np.inf, 0))
        if end == np.inf:
            return [*spans, Span(place, start, max(start, curves[place].to_k))]
        if end > start:
            spans.append(Span(place, start, end))
        place, start = successor, end
        waiting.remove(place)


def _takeover(current: Curve, rival: Curve, start: float) -> float:
    low, high = max(start, rival.from_k), min(current.to_k, rival.to_k)
    if low > high + SAME_K or rival.to_k <= low < current.to_k:
        return np.inf
    kelvin = np.append(np.arange(low, high, SEARCH_STEP_K), high)
    gap = rival.gibbs(kelvin) - current.gibbs(kelvin)
    if not (gap < 0).any():
        return high if rival.to_k > current.to_k and gap[-1] < JOIN_J else np.inf
    if not (first := int(np.argmax(gap < 0))):
        return min(low, high)
    return round(float(np.interp(0, gap[[first, first - 1]], kelvin[[first, first - 1]])), 2)
