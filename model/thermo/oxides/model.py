"""MP's energy of formation from the binary oxides, corrected by what it misses in like compounds that are measured.

Much of what DFT gets wrong about an ion is the same in a compound as in its binary oxide, and cancels. What is left
depends on the oxides that react, and partly shows in how far OQMD disagrees.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from duckdb import DuckDBPyConnection

from hessdb.model.numerics.arrays import Floats, Integers
from hessdb.model.numerics.storing import load_arrays, load_constants, save_arrays, save_constants
from hessdb.model.thermo.elements import Properties, fractions_of
from hessdb.model.thermo.kernels import KernelConstants, describe, kernels_between
from hessdb.model.thermo.oxides.route import BinaryOxides
from hessdb.model.thermo.process import Process, deviation_of
from hessdb.schema.plumbing.sql import literal

ROUNDS = 12  # of fitting; more change the errors by under 1%
_IS_BINARY_OXIDE = "len(regexp_extract_all(formula, '[A-Z]')) = 2 AND regexp_matches(formula, 'O([^a-z]|$)')"
_BINARIES = f"""
    SELECT formula, any_value(formation_energy_ev_atom), min(dft_ev_atom) FILTER (dft.source = 'mp') AS mp,
           min(dft_ev_atom) FILTER (dft.source = 'oqmd')
    FROM recommended JOIN dft_matches AS dft USING (formula)
    WHERE {_IS_BINARY_OXIDE} AND NOT coalesce(is_doubtful, false) GROUP BY formula
    HAVING mp IS NOT NULL ORDER BY formula
"""
_COMPUTED = """
    SELECT formula, min(formation_energy_ev_atom) FILTER (source = 'mp') AS mp,
           min(formation_energy_ev_atom) FILTER (source = 'oqmd')
    FROM dft_ground_states WHERE formula IN ({}) GROUP BY formula HAVING mp IS NOT NULL ORDER BY formula
"""


@dataclass(frozen=True)
class OxideConstants(KernelConstants):
    widest_disagreement: float = 0.15  # eV/atom; beyond it, OQMD has another structure or a failed calculation


class Route(NamedTuple):
    """Energies are in eV/atom."""

    key: str
    shares: dict[str, float]  # of the atoms, in each binary oxide
    of_oxides: float  # their measured formation enthalpy
    mp: float  # the energy of the reaction from them
    oqmd: float  # NaN if it lacks one of the compounds


def routes_of(connection: DuckDBPyConnection, keys: Sequence[str]) -> list[Route]:
    """Of those keys that MP has computed, and that measured binary oxides add up to."""
    binaries = {key: np.array(values, float) for key, *values in connection.execute(_BINARIES).fetchall()}
    oxides = BinaryOxides({key: values[0] for key, values in binaries.items()})
    mixtures = {key: shares for key in keys if (shares := oxides.shares_in(key))}
    routes = []
    for key, mp, oqmd in connection.execute(_COMPUTED.format(", ".join(map(literal, ["", *mixtures])))).fetchall():
        measured, of_mp, of_oqmd = np.sum([share * binaries[oxide] for oxide, share in mixtures[key].items()], axis=0)
        routes.append(Route(key, mixtures[key], measured, mp - of_mp, (np.nan if oqmd is None else oqmd) - of_oqmd))
    return routes


class Known(NamedTuple):
    """What the kernels need of some routes, as arrays."""

    keys: np.ndarray
    oxides: np.ndarray
    shares: Floats  # a column for each of `oxides`
    mp: Floats
    oqmd: Floats

    @classmethod
    def of(cls, routes: Sequence[Route]) -> Self:
        oxides = sorted({oxide for route in routes for oxide in route.shares})
        shares = [[route.shares.get(oxide, 0) for oxide in oxides] for route in routes]
        keys, _, _, mp, oqmd = zip(*routes, strict=True)
        return cls(*map(np.array, (keys, oxides, shares, mp, oqmd)))


@dataclass(frozen=True)
class OxideModel:
    properties: Properties
    constants: OxideConstants
    known: Known
    process: Process

    @classmethod
    def fit(cls, routes: Sequence[Route], measured: Floats, properties: Properties, folds: Integers) -> Self:
        """To enthalpies from the oxides. Rows are few, so intervals are calibrated by refitting in `folds`."""
        known, constants = Known.of(routes), OxideConstants()
        kernels, misses = _kernels(known, known, known, properties, constants), measured - known.mp
        scores = []
        for held_out in (folds == fold for fold in np.unique(folds)):
            inner = Process.fit(kernels[:, ~held_out][:, :, ~held_out], misses[~held_out], ROUNDS)
            cross, among = kernels[:, held_out][:, :, ~held_out], kernels[:, held_out][:, :, held_out]
            deviations = np.sqrt(inner.covariance(cross, among).diagonal()) / inner.stretch
            scores += list((inner.predict(cross) - misses[held_out]) / deviations)
        stretch = np.asarray(deviation_of(np.array(scores)))
        return cls(properties, constants, known, Process.fit(kernels, misses, ROUNDS)._replace(stretch=stretch))

    def predict(self, routes: Sequence[Route]) -> tuple[Floats, Floats]:
        """Enthalpies from the oxides, and the covariance of their errors."""
        new = Known.of(routes)
        cross, among = (_kernels(new, old, self.known, self.properties, self.constants) for old in (self.known, new))
        return new.mp + self.process.predict(cross), self.process.covariance(cross, among)

    def save(self, path: Path) -> None:
        save_arrays(
            path, {"properties": self.properties, "known": self.known._asdict(), "process": self.process._asdict()}
        )
        save_constants(path.with_suffix(".json"), self.constants)

    @classmethod
    def load(cls, path: Path) -> Self:
        stored, constants = load_arrays(path), load_constants(path.with_suffix(".json"), OxideConstants)
        return cls(stored["properties"], constants, Known(**stored["known"]), Process(**stored["process"]))


def _kernels(new: Known, old: Known, scale: Known, properties: Properties, constants: OxideConstants) -> Floats:
    left, right, unit = (describe(fractions_of(rows.keys), properties, constants) for rows in (new, old, scale))
    widest = constants.widest_disagreement
    disagreements = [np.nan_to_num(rows.oqmd - rows.mp).clip(-widest, widest) / widest for rows in (new, old)]
    same_oxides = new.shares @ np.equal.outer(new.oxides, old.oxides) @ old.shares.T
    of_route = [same_oxides, np.outer(new.mp, old.mp) / widest**2, np.outer(*disagreements)]
    return np.concatenate([kernels_between(left, right, unit, properties, constants), of_route])
