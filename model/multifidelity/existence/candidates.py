"""The compositions that a chemist would try in a chemical system."""

from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from hessdb.model.ions.states import RARE_COST, States
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.numerics.arrays import Floats, Integers
from hessdb.schema.chemistry.compositions import Compositions, system_codes

MOST_ATOMS = 30
MOST_ELEMENTS = 5  # beyond this, balanced compositions are too many to list
NEARLY_STABLE_EV_ATOM = 0.03  # about the error of DFT's distances to the hull
_MOST_BALANCED = 4000  # those of the commonest ions and the fewest atoms are kept
_MOST_BEFORE_ANION = 16  # atoms of all but the last element
_MOST_ASSIGNMENTS = 60  # of oxidation states


class Candidates(NamedTuple):
    """Rows of counts, which may overlap."""

    like: Integers  # the stoichiometries of like systems
    balanced: Integers
    small: Integers


def candidates_of(z: Integers, library: Library, distances: Floats, states: States, max_count: int) -> Candidates:
    """For exactly the elements `z`, in the order of a key. `distances` are the library's, to the hull."""
    return Candidates(_of_like_systems(z, library, distances), _balanced(z, states), small_counts(len(z), max_count))


@cache
def small_counts(n_elements: int, max_count: int) -> Integers:
    counts = np.indices([max_count] * n_elements).reshape(n_elements, -1).T + 1
    return counts[np.gcd.reduce(counts, axis=1) == 1]


def _of_like_systems(z: Integers, library: Library, distances: Floats) -> Integers:
    """The counts of the nearly stable compounds of every system that is one swap away."""
    swaps = library.substitutes[z]
    systems = np.tile(z, (*swaps.shape, 1))
    systems[np.arange(len(z)), :, np.arange(len(z))] = swaps
    systems = systems[~np.isin(swaps, z)]
    first, last = library.of_systems(system_codes(Compositions(systems, systems)))
    system = np.repeat(np.arange(len(systems)), last - first)
    rows = np.arange(len(system)) + (last - np.cumsum(last - first))[system]
    is_kept = distances[rows] <= NEARLY_STABLE_EV_ATOM
    found_z, found_count = (array[rows[is_kept]] for array in library.compositions)
    counts = ((systems[system[is_kept], :, None] == found_z[:, None]) * found_count[:, None]).sum(axis=2)
    return distinct(counts[counts.sum(axis=1) <= MOST_ATOMS])


def _balanced(z: Integers, states: States) -> Integers:
    """Neutral with one state an element, of which at most one is rare."""
    if len(z) > MOST_ELEMENTS:
        return np.empty((0, len(z)), dtype=np.int64)
    places = np.array(list(product(*(np.flatnonzero(np.isfinite(states.cost[element])) for element in z))))
    charges, costs = states.charge[z, places], states.cost[z, places].sum(axis=1)
    is_possible = (charges.min(axis=1) < 0) & (charges.max(axis=1) > 0) & charges.all(axis=1) & (costs < 2 * RARE_COST)
    likeliest = np.flatnonzero(is_possible)[np.argsort(costs[is_possible], kind="stable")[:_MOST_ASSIGNMENTS]]
    charges, costs, others = charges[likeliest], costs[likeliest], _counts_before_anion(len(z) - 1)
    needed = -(others @ charges[:, :-1].T) / charges[:, -1]
    last = np.rint(needed)
    row, choice = np.nonzero((np.abs(needed - last) < 1e-9) & (last > 0))
    counts = np.column_stack([others[row], last[row, choice].astype(np.int64)])
    atoms = counts.sum(axis=1)
    order = np.argsort(costs[choice] + len(z) * np.log(atoms), kind="stable")
    is_listed = (atoms <= MOST_ATOMS) & (np.gcd.reduce(counts, axis=1) == 1)
    return distinct(counts[order[is_listed[order]]])[:_MOST_BALANCED]


@cache
def _counts_before_anion(n_elements: int) -> Integers:
    running_totals = np.array(list(combinations(range(1, _MOST_BEFORE_ANION + 1), n_elements)))
    return np.diff(running_totals, axis=1, prepend=0)


def distinct(counts: Integers) -> Integers:
    """The first of each row, in their order."""
    return counts[first_places(counts)]


def first_places(counts: Integers) -> Integers:
    codes = counts @ (counts.max(initial=0) + 1) ** np.arange(counts.shape[1])
    return np.sort(np.unique(codes, return_index=True)[1])
