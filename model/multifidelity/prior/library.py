"""The DFT ground states, indexed so that a composition's twin, neighbours and analogues are found in microseconds."""

from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from hessdb.model.multifidelity.prior import lookup
from hessdb.model.multifidelity.prior.constants import PriorConstants
from hessdb.model.multifidelity.prior.features import HIGHEST_CHARGE, LOWEST_CHARGE, PROPERTIES
from hessdb.model.numerics.arrays import Flags, Floats, Integers
from hessdb.model.stability.hull import Decomposition, Hull
from hessdb.schema.chemistry.compositions import Compositions, rows_of, system_codes
from hessdb.schema.chemistry.periodic import N_Z
from hessdb.schema.chemistry.twins import twin_rows


class Found(NamedTuple):
    """Rows of the library, nearest first, padded with `NONE`."""

    row: Integers
    distance: Floats


def occurs(z: Integers) -> Flags:
    """For each atomic number, whether it is in `z`. Zero, which pads a composition, always is."""
    return np.bincount(np.append(z, 0), minlength=N_Z) > 0


def element_distances(table: Floats, constants: PriorConstants) -> Floats:
    """How unlike each pair of elements is; infinite where one lacks a property."""
    weights = constants.unlikeness_of_property
    properties = table[:, [PROPERTIES.index(name) for name in weights]] * list(weights.values())
    highest = constants.unlikeness_of_highest_charge * table[:, HIGHEST_CHARGE].clip(max=constants.highest_charge_cap)
    lowest = constants.unlikeness_of_lowest_charge * table[:, LOWEST_CHARGE].clip(max=constants.lowest_charge_cap)
    points = np.column_stack([properties, highest, lowest])
    return np.nan_to_num(np.linalg.norm(points[:, None] - points, axis=2), nan=np.inf)


class Library:
    """Compositions in order of `system_codes`, with a row of energies for each source, NaN where it has none."""

    def __init__(self, compositions: Compositions, energies: Floats, table: Floats, constants: PriorConstants) -> None:
        self.compositions, self.energies, self.table, self.constants = compositions, energies, table, constants
        self.hulls = [Hull(compositions, row) for row in energies]
        self._systems, self._fraction = system_codes(compositions), compositions.fraction
        self._codes = lookup.composition_codes(compositions)
        self._slots = lookup.hash_table(self._codes)
        self._distances = element_distances(table, constants) + np.diag(np.full(N_Z, np.inf))
        nearest_first = np.argsort(self._distances, axis=1, kind="stable")
        self.substitutes: Integers = nearest_first[:, : constants.n_substitutes].copy()
        self._heights: dict[tuple[int, float], Floats] = {}

    def without(self, hidden: Flags) -> Self:
        library = copy(self)
        library.energies = np.where(hidden, np.nan, self.energies)
        library.hulls = [Hull(self.compositions, row) for row in library.energies]
        library._heights = {}
        vars(library).pop("is_computed", None)
        return library

    @cached_property
    def is_computed(self) -> Flags:
        """For each atomic number. Zero, which pads a composition, is."""
        return occurs(self.compositions.z[~np.isnan(self.energies).all(axis=0)])

    def heights(self, rows: Integers, source: int, tolerance: float) -> Floats:
        """Of a source's hull under some rows, without the phases within `tolerance`. Each is worked out only once."""
        if (source, tolerance) not in self._heights:
            self._heights[source, tolerance] = np.full(len(self._codes), np.nan)
        heights = self._heights[source, tolerance]
        new = np.unique(rows[np.isnan(heights[rows])])
        heights[new] = self.hulls[source].decompose(rows_of(self.compositions, new), tolerance).energy
        return heights[rows]

    def distances(self, source: int, among: Flags | bool = True) -> Floats:
        """Each row's height above the hull of the other compounds; NaN where the source has none, or not `among`."""
        rows = np.flatnonzero(~np.isnan(self.energies[source]) & among)
        distances = np.full(len(self._codes), np.nan)
        distances[rows] = self.energies[source, rows] - self.heights(rows, source, self.constants.twin_tolerance)
        return distances

    def of_systems(self, codes: Integers) -> tuple[Integers, Integers]:
        """Where the rows of each system start and stop."""
        return np.searchsorted(self._systems, codes), np.searchsorted(self._systems, codes, side="right")

    def within(self, compositions: Compositions) -> Flags:
        """Which rows have only elements of one of the compositions, and so can compete with it."""
        return np.isin(self._systems, lookup.subsystem_codes(compositions))

    def swapped(self, compositions: Compositions, distances: Floats, n_paired: int, power: float) -> Floats:
        """Tallies of the compounds with the same counts and like elements; see `lookup.tallies`."""
        (z, count), likeness = compositions, np.exp(-power * self._distances)
        return lookup.tallies(z, count, self.substitutes, likeness, n_paired, self._slots, self._codes, distances)

    def neighbours(self, compositions: Compositions, source: int) -> Found:
        """Of the same elements: the nearest twin, then the nearest others that are poorer, and richer, in the anion."""
        first, last = self.of_systems(system_codes(compositions))
        limits = self.constants.twin_tolerance, self.constants.n_neighbours_a_side
        known = self._fraction, self.energies[source]
        return Found(*lookup.neighbours(compositions.fraction, first, last, *known, *limits))

    def holds(self, compositions: Compositions) -> Flags:
        """Which of the compositions some source has computed, at least as a twin."""
        twins = [self.neighbours(compositions, source).row[:, 0] for source in range(len(self.energies))]
        return (np.array(twins) != lookup.NONE).any(axis=0)

    def twins_of(self, compositions: Compositions) -> Flags:
        """Which rows are any of the compositions, or a twin of one."""
        rows = np.flatnonzero(np.isin(self._systems, system_codes(compositions)))
        is_twin = np.zeros(len(self._codes), dtype=bool)
        is_twin[rows[twin_rows(compositions, rows_of(self.compositions, rows))["right"]]] = True
        return is_twin

    def analogues(
        self, compositions: Compositions, source: int, mixture: Decomposition
    ) -> tuple[Found, Floats, Floats]:
        """The same counts with one element swapped for a like one. Also the swapped share of the atoms, negative for
        the anion, and the energy of `mixture` after the same swap, NaN where one of its phases is unknown."""
        index = (self._slots, self._codes, self.compositions.z, self.compositions.count, self.energies[source])
        asked = (compositions.z, compositions.count, mixture.phase, mixture.share)
        swaps = (self.substitutes, self._distances, self.constants.least_swap, self.constants.n_analogues)
        arguments = (*asked, *swaps, *index)
        row, distance, share, energy = lookup.analogues(*arguments)
        return Found(row, distance), share, energy
