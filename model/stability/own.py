"""Every phase against all the others, in time that grows as their number and not as its square."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from hessdb.model.numerics.arrays import Flags, Floats, Integers
from hessdb.model.stability.hull import Decomposition, Hull
from hessdb.schema.chemistry.compositions import Compositions, rows_of, system_numbers

_TOUCHES_EV_ATOM = 1e-7  # far more than rounding, so that a phase that ties with the hull counts as on it
_ROWS_A_TASK = 20_000


def decompose_each(phases: Compositions, energies: Floats) -> Decomposition:
    """As `Hull(phases, energies).decompose(phases)`, to the last bit.

    The simplex method only ever takes in a phase that is on the hull, so it takes the same steps without the others.
    They matter only to a phase that is itself on the hull, since leaving it out uncovers them.
    """
    outline = Hull(phases, np.where(_may_be_on_hull(phases, energies), energies, np.nan))
    mixtures = _decomposed(outline, phases, np.arange(len(energies)))
    on_hull = np.flatnonzero(energies < mixtures.energy + _TOUCHES_EV_ATOM)
    for column, exact in zip(mixtures, _decomposed(Hull(phases, energies), phases, on_hull), strict=True):
        column[on_hull] = exact
    return mixtures._replace(has_twin=energies < 0)  # each is its own twin


def _may_be_on_hull(phases: Compositions, energies: Floats) -> Flags:
    """As in Quickhull: take each system's deepest phases, discard what then lies above, and repeat. Binaries first."""
    n_elements = np.count_nonzero(phases.z, axis=1)
    taken = np.empty(0, dtype=np.int64)
    for size in np.unique(n_elements):
        waiting, n_to_take = np.flatnonzero((n_elements == size) & (energies < 0)), 1
        while len(waiting):
            so_far = Hull(rows_of(phases, taken), energies[taken])
            height = energies[waiting] - _decomposed(so_far, phases, waiting).energy
            waiting, height = waiting[height < _TOUCHES_EV_ATOM], height[height < _TOUCHES_EV_ATOM]
            rank = pd.Series(height).groupby(system_numbers(rows_of(phases, waiting))).rank(method="first").to_numpy()
            taken, waiting = np.append(taken, waiting[rank <= n_to_take]), waiting[rank > n_to_take]
            n_to_take *= 4  # so that a system with very many stable phases needs few rounds
    return np.isin(np.arange(len(energies)), taken)


def _decomposed(hull: Hull, phases: Compositions, rows: Integers) -> Decomposition:
    tasks = np.array_split(rows, 1 + len(rows) // _ROWS_A_TASK)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = list(pool.map(lambda task: hull.decompose(rows_of(phases, task)), tasks))
    return Decomposition(*map(np.concatenate, zip(*parts, strict=True)))
