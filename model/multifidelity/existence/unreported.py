"""A weighted sample of the candidates that no DFT source holds. They are what a stable compound must be told from."""

from collections.abc import Mapping

import numpy as np

from hessdb.model.ions.states import States
from hessdb.model.multifidelity.existence.candidates import candidates_of, first_places
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.numerics.arrays import Floats, Integers
from hessdb.schema.chemistry.compositions import Compositions, joined, rows_of, system_codes
from hessdb.schema.chemistry.plain_formulas import RANK_OF_Z

MAX_COUNT = 5
# From each system: of like systems' stoichiometries, which are the hardest to reject, of balanced and of small counts.
_DRAWN = (10, 3, 3)


def unreported_sample(
    library: Library, distances: Floats, states: States, n_systems: Mapping[int, int], rng: np.random.Generator
) -> tuple[Compositions, Floats]:
    """The compositions, and how many each stands for. `n_systems` is how many to draw, by number of elements."""
    sizes = np.count_nonzero(library.compositions.z, axis=1)
    parts, weights = [], []
    for size, most in n_systems.items():
        systems = _systems_near(library.compositions.z[(sizes == size) & (distances <= 0), :size], library)
        drawn = rng.permutation(systems)[:most]
        for z in drawn:
            kinds = candidates_of(z, library, distances, states, MAX_COUNT)
            counts, kind = np.vstack(kinds), np.repeat(np.arange(len(kinds)), [len(each) for each in kinds])
            places = first_places(counts)
            for number, n_drawn in enumerate(_DRAWN):
                pool = places[kind[places] == number]
                rows = rng.permutation(pool)[:n_drawn]
                parts.append(Compositions(np.tile(z, (len(rows), 1)), counts[rows]))
                weights.append(np.full(len(rows), len(systems) / len(drawn) * len(pool) / max(len(rows), 1)))
    compositions = joined(parts)
    is_unreported = ~library.holds(compositions)
    return rows_of(compositions, is_unreported), np.concatenate(weights)[is_unreported]


def _systems_near(z: Integers, library: Library) -> Integers:
    """These systems and all that are one swap away, each once. Stable compounds are seldom found further out."""
    z = np.unique(z, axis=0)
    near = [z]
    for column in range(z.shape[1]):
        swapped = np.repeat(z, library.substitutes.shape[1], axis=0)
        swapped[:, column] = library.substitutes[z[:, column]].ravel()
        near.append(swapped)
    systems = np.vstack(near)
    systems = systems[np.unique(system_codes(Compositions(systems, systems)), return_index=True)[1]]
    systems = np.take_along_axis(systems, np.argsort(RANK_OF_Z[systems], axis=1), axis=1)
    is_computed = np.isin(systems, np.unique(library.compositions.z)).all(axis=1)
    return systems[is_computed & (np.diff(systems, axis=1) != 0).all(axis=1)]
