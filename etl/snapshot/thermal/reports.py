"""A source's table as a curve, and how the tables of one source follow each other."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hessdb.etl.snapshot.rules.thermal import PREFERRED
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.curves import SAME_K, SHORTEST_STEP_K, Curve, succession

ROUNDING_J_MOL_K = 0.01  # a step that misses the next entropy by less is not bent to meet it
RETURN_K = 100  # this far past its transition the first form may come back, as iron's does
SECOND_LAW_J_MOL = 200  # an atom; between two lines, H and S that disagree by more hold a misprint


class Standard(NamedTuple):
    """A mole of atoms at 298.15 K; NaN for a form that exists only when hot."""

    enthalpy: float
    entropy: float


@dataclass(frozen=True, eq=False)
class Tabulation:
    """A row of `thermal_reports`."""

    formula: str
    composition: str
    state: str
    phase: str | None
    source: str
    source_part: str
    source_row: int
    n_atoms: float
    points: str

    @property
    def rank(self) -> int:
        return PREFERRED.index(self.source) if self.source in PREFERRED else len(PREFERRED)

    @cached_property
    def curve(self) -> Curve:
        points = np.array(json.loads(self.points))
        steps = _steps(points[: _n_consistent(points, self.n_atoms)])
        steps[:, 2:] /= self.n_atoms
        return Curve(steps)

    @cached_property
    def standard(self) -> Standard:
        kelvin, _, entropy, enthalpy = json.loads(self.points[1 : self.points.index("]") + 1])  # the first
        is_hot = kelvin >= STANDARD_K + SAME_K
        return Standard(np.nan, np.nan) if is_hot else Standard(enthalpy / self.n_atoms, entropy / self.n_atoms)

    @property
    def preference(self) -> tuple[int, float]:
        """Lowest first: the preferred source, and then the more stable form."""
        return self.rank, self.standard_gibbs

    @property
    def standard_gibbs(self) -> float:
        enthalpy, entropy = self.standard
        return enthalpy - STANDARD_K * entropy


def heated(first: Tabulation, others: Sequence[Tabulation]) -> Curve:
    """`first`, and then whichever of the same source's forms of that state it turns into."""
    forms = [
        other
        for other in others
        if other is not first
        and (other.source, other.state, other.formula) == (first.source, first.state, first.formula)
        and not other.standard_gibbs <= first.standard_gibbs
    ]
    curves = [report.curve for report in (first, *forms)]
    if len(spans := succession(curves)) > 1 and (later := spans[1].from_k + RETURN_K) < first.curve.to_k:
        curves.append(first.curve.between(later, first.curve.to_k))
    return Curve.joined([curves[place].between(low, high) for place, low, high in succession(curves)])


def _n_consistent(points: np.ndarray, n_atoms: float) -> int:
    """dH = T dS, so the heat of a step lies between its entropy times its lowest and its highest temperature."""
    kelvin, heat, gain = points[:, 0], np.diff(points[:, 3]), np.diff(points[:, 2])
    miss = np.abs(heat - gain * (kelvin[1:] + kelvin[:-1]) / 2) - np.abs(gain) * np.diff(kelvin) / 2
    return 1 + int(np.argmax(np.append(miss > SECOND_LAW_J_MOL * n_atoms, True)))


def _steps(points: np.ndarray) -> np.ndarray:
    """Cp has the level that gives each step its heat, and the table's slope unless that misses its entropy."""
    has_length = np.diff(points[:, 0]) > 0
    if not has_length.any():
        return Curve.at_standard(points[0, 3], points[0, 2]).steps
    (low, cp, entropy, enthalpy), (high, last_cp, last_entropy, last_enthalpy) = (
        ends[has_length].T for ends in (points[:-1], points[1:])
    )
    width, logarithm = high - low, np.log(high / low)
    is_long = width >= SHORTEST_STEP_K
    mean = np.where(is_long, (last_enthalpy - enthalpy) / width, (cp + last_cp) / 2)
    slope = (last_cp - cp) / width
    entropy_of_slope = width - (low + high) / 2 * logarithm
    miss = last_entropy - entropy - mean * logarithm - slope * entropy_of_slope
    slope += np.divide(miss, entropy_of_slope, out=np.zeros(len(low)), where=is_long & (abs(miss) > ROUNDING_J_MOL_K))
    slope = slope.clip(-2 * abs(mean) / width, 2 * abs(mean) / width)  # Cp stays positive
    return np.column_stack([low, high, enthalpy, entropy, mean - slope * width / 2, slope])
