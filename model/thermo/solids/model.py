"""One process for the entropy at 298.15 K, and one for the mean heat capacity over each range of temperature above.

That heat capacity is the entropy gained over the logarithm of the range, so it includes typical transitions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from hessdb.model.numerics.arrays import Floats
from hessdb.model.numerics.storing import load_arrays, load_constants, save_arrays, save_constants
from hessdb.model.thermo.elements import Properties, fractions_of
from hessdb.model.thermo.kernels import Described, KernelConstants, describe, kernels_between
from hessdb.model.thermo.process import Process, deviation_of
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.curves import Curve

NODES_K = (STANDARD_K, 400, 550, 750, 1000, 1400, 1800, 2500)
DULONG_PETIT = 24.94  # 3R, where too few tables reach even the first range
FEWEST_TABLES = 5  # a range that fewer reach takes the heat capacity of the range below
ENTROPY_ROUNDS, HEAT_ROUNDS = 7, 3  # further rounds change the errors by under 1%
STIFF_ENTROPY = 10.0  # a solid with less, in J/K an atom, is still far from 3R at room temperature
LEAST_ENTROPY = 2.0  # no compound is as stiff as diamond, which has 2.4


class Heating(NamedTuple):
    """The heat capacity over each range, as a linear function of a solid's kernels and stiffness."""

    nodes_k: Floats
    level: Floats
    by_stiffness: Floats
    by_likeness: Floats  # a column a range, and a row a training solid
    deviation: Floats
    stiff_entropy: Floats


@dataclass(frozen=True)
class SolidModel:
    properties: Properties
    constants: KernelConstants
    keys: Sequence[str]  # the solids that it was fitted to
    entropy: Process
    heating: Heating

    @classmethod
    def fit(cls, curves: Mapping[str, Curve], properties: Properties) -> Self:
        constants, keys = KernelConstants(), list(curves)
        known = describe(fractions_of(keys), properties, constants)
        kernels = kernels_between(known, known, known, properties, constants)
        entropies = np.array([curves[key].at(NODES_K)[1] for key in keys])
        entropy = Process.fit(kernels, entropies[:, 0], ENTROPY_ROUNDS)
        return cls(properties, constants, keys, entropy, _heating(np.tensordot(entropy.weights, kernels, 1), entropies))

    @cached_property
    def _known(self) -> Described:
        return describe(fractions_of(self.keys), self.properties, self.constants)

    def _kernels(self, keys: Sequence[str], to_themselves: bool = False) -> Floats:
        new = describe(fractions_of(keys), self.properties, self.constants)
        return kernels_between(new, new if to_themselves else self._known, self._known, self.properties, self.constants)

    def entropy_covariance(self, keys: Sequence[str]) -> Floats:
        return self.entropy.covariance(self._kernels(keys), self._kernels(keys, to_themselves=True))

    def curves(self, keys: Sequence[str], entropies: Floats | float = np.nan) -> list[Curve]:
        """Counted from each solid's enthalpy at 298.15 K. They start from `entropies`, where those are not NaN."""
        kernels, heating = self._kernels(keys), self.heating
        first = np.where(np.isnan(entropies), np.maximum(self.entropy.predict(kernels), LEAST_ENTROPY), entropies)
        stiffness = np.exp(-first / heating.stiff_entropy)
        likeness = np.tensordot(self.entropy.weights, kernels, 1)
        heat_capacities = heating.level + np.outer(stiffness, heating.by_stiffness) + likeness @ heating.by_likeness
        return [_curve(heating.nodes_k, entropy, cp) for entropy, cp in zip(first, heat_capacities, strict=True)]

    def heating_error(self, from_k: float) -> Curve:
        """One standard deviation of a curve that is predicted from there up. Its error is taken to keep its sign."""
        nodes = np.unique(np.append(self.heating.nodes_k, from_k))
        ranges = np.minimum(self.heating.nodes_k.searchsorted(nodes[:-1], "right"), len(self.heating.deviation)) - 1
        return _curve(nodes, 0.0, self.heating.deviation[ranges] * (nodes[:-1] >= from_k))

    def save(self, path: Path) -> None:
        arrays = {"entropy": self.entropy._asdict(), "heating": self.heating._asdict()}
        save_arrays(path, arrays | {"properties": self.properties, "keys": np.array(self.keys)})
        save_constants(path.with_suffix(".json"), self.constants)

    @classmethod
    def load(cls, path: Path) -> Self:
        stored, constants = load_arrays(path), load_constants(path.with_suffix(".json"), KernelConstants)
        entropy, heating = Process(**stored["entropy"]), Heating(**stored["heating"])
        return cls(stored["properties"], constants, stored["keys"].tolist(), entropy, heating)


class _Range(NamedTuple):
    """One range's part of `Heating`."""

    level: Floats | float
    by_stiffness: Floats | float
    by_likeness: Floats
    deviation: float


def _heating(likeness: Floats, entropies: Floats) -> Heating:
    heat_capacities = np.diff(entropies) / np.diff(np.log(NODES_K))
    stiffness = np.exp(-entropies[:, 0] / STIFF_ENTROPY)
    ranges, last = [], _Range(DULONG_PETIT, 0.0, np.zeros(len(likeness)), deviation=DULONG_PETIT / 5)
    for targets in heat_capacities.T:
        if np.isfinite(targets).sum() >= FEWEST_TABLES:
            last = _fit_range(likeness, stiffness, targets)
        ranges.append(last)
    level, by_stiffness, by_likeness, deviations = map(np.array, zip(*ranges, strict=True))
    return Heating(np.array(NODES_K), level, by_stiffness, by_likeness.T, deviations, np.array(STIFF_ENTROPY))


def _fit_range(likeness: Floats, stiffness: Floats, targets: Floats) -> _Range:
    """To the solids whose tables reach it, with two kernels: the entropy's own, and a line in the stiffness."""
    rows = np.flatnonzero(np.isfinite(targets))
    kernels = np.stack([likeness[np.ix_(rows, rows)], np.outer(stiffness[rows], stiffness[rows])])
    sizes = kernels.diagonal(axis1=1, axis2=2).mean(axis=1)
    process = Process.fit(kernels / sizes[:, None, None], targets[rows], HEAT_ROUNDS)
    of_likeness, of_stiffness = process.weights / sizes
    dual = np.bincount(rows, process.dual, len(likeness))  # zero for the other solids
    return _Range(
        level=process.mean + process.level * dual.sum(),
        by_stiffness=of_stiffness * stiffness @ dual,
        by_likeness=of_likeness * dual,
        deviation=deviation_of(process.misses),
    )


def _curve(nodes: Floats, entropy: float, heat_capacities: Floats) -> Curve:
    enthalpies = np.append(0, np.cumsum(heat_capacities * np.diff(nodes)))
    entropies = entropy + np.append(0, np.cumsum(heat_capacities * np.diff(np.log(nodes))))
    flat = np.zeros(len(heat_capacities))
    return Curve(np.column_stack([nodes[:-1], nodes[1:], enthalpies[:-1], entropies[:-1], heat_capacities, flat]))
