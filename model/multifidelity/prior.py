"""The DFT-trained part: what DFT would give a composition, judged from the compounds around it.

The chemical systems are dealt into folds. For each pair of folds, a network is trained with both erased from the
library. A composition's estimate is the mean of the networks that have seen nothing of its system, as a target or in
any feature; and for any second fold, one of them has seen nothing of that fold either.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from hessdb.model.hull import N_Z, Floats, Integers, rows_of
from hessdb.model.multifidelity.chunks import in_chunks, in_parallel
from hessdb.model.multifidelity.context import context_of
from hessdb.model.multifidelity.features import Singles, composition_features, element_table, is_described
from hessdb.model.multifidelity.library import NONE, Library, system_codes
from hessdb.model.multifidelity.network import BATCH, Network, fit_network
from hessdb.model.stability import failed_calculations
from hessdb.schema.compositions import Compositions, compositions_of
from hessdb.schema.errors import HessdbError

NEAR_HULL_EV_ATOM = 0.03
MOST_TRAINING_ROWS = 250_000
FEWEST_ROWS = 100


class Evidence(NamedTuple):
    """All that DFT says of some compositions: a row for each, and a column for each source, MP first."""

    own: Floats  # its own energy or its nearest twin's; NaN where there is none
    hull: Floats  # the height of the other compounds' hull
    estimate: Floats  # the networks' estimate of its energy, made without `own`
    error: Floats  # the typical error of that estimate
    if_stable: Floats  # one column: their estimate for the first source, given that it is on or near the hull

    def rows(self, rows: Any) -> "Evidence":
        return Evidence(*(array[rows] for array in self))

    def blind(self) -> "Evidence":
        return self._replace(own=np.full_like(self.own, np.nan))


def library_of(states: pd.DataFrame, elements: pd.DataFrame) -> Library:
    """The library of rows of `dft_ground_states`, without failed calculations."""
    wide = states.pivot(index="formula", columns="source", values="formation_energy_ev_atom")
    if len(wide) < FEWEST_ROWS:
        raise HessdbError(f"multifidelity needs at least {FEWEST_ROWS} DFT compositions; switch on mp or oqmd")
    compositions, table = compositions_of(wide.index), element_table(elements)
    energies = np.array(wide.to_numpy(float).T, order="C")
    for row in energies:
        row[failed_calculations(compositions, row)] = np.nan
    usable = np.flatnonzero(is_described(table)[compositions.z].all(axis=1) & ~np.isnan(energies).all(axis=0))
    order = usable[np.argsort(system_codes(compositions)[usable], kind="stable")]
    return Library(rows_of(compositions, order), energies.take(order, axis=1), table)


def train_network(library: Library, settings: Mapping[str, Any], number: int) -> Network:
    rng = np.random.default_rng([settings["seed"], number])
    rows = np.flatnonzero(~np.isnan(library.energies).all(axis=0))
    # What only the second source holds is mostly hypothetical. Binaries are what is measured most.
    is_binary = np.count_nonzero(library.compositions.z[rows], axis=1) == 2
    importance = np.where(np.isnan(library.energies[0, rows]) & ~is_binary, 0.3, 1.0)
    if len(rows) > MOST_TRAINING_ROWS:  # the others still serve as neighbours
        kept = np.sort(np.argsort(rng.exponential(1 / importance))[:MOST_TRAINING_ROWS])
        rows, importance = rows[kept], importance[kept]

    def of_chunk(part: slice) -> tuple[Singles, Floats]:
        groups, hull = _inputs(rows_of(library.compositions, rows[part]), library)
        return np.hstack(groups, dtype=np.float32), hull

    inputs, hull = in_chunks(of_chunk, len(rows))
    ends = np.cumsum([group.shape[1] for group in _inputs(rows_of(library.compositions, rows[:1]), library)[0]])
    above = library.energies.T[rows] - hull
    targets = np.column_stack([above, np.where(above[:, 0] < NEAR_HULL_EV_ATOM, above[:, 0], np.nan)])

    shares = np.cumsum(importance)
    n_draws = BATCH * int(np.ceil(settings["epochs"] * shares[-1] / BATCH))
    draws = rng.permutation(np.searchsorted(shares, (np.arange(n_draws) + 0.5) * shares[-1] / n_draws))
    sample = inputs[:: 1 + len(rows) // 20_000]
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.05)
    spread[-N_Z:] = 1  # or a rare element would shout
    inputs -= centre
    inputs /= spread
    groups = [slice(*span) for span in pairwise(ends)]
    network = fit_network(inputs, targets.astype(np.float32), draws.reshape(-1, BATCH), groups, settings["width"], rng)
    network.weights[0] /= spread[:, None]
    network.biases[0] -= centre @ network.weights[0]
    return network


def evidence_of(compositions: Compositions, library: Library, networks: Sequence[Network], asked: Any) -> Evidence:
    """`asked` says, for each network and composition, whether that network is among those that are averaged."""
    groups, hull = _inputs(compositions, library)
    inputs = np.hstack(groups, dtype=np.float32)
    above, error = np.full((2, len(networks), len(hull), hull.shape[1] + 1), np.nan)
    for place, (network, rows) in enumerate(zip(networks, asked, strict=True)):
        above[place, rows], error[place, rows] = network.predict(inputs[rows])
    above, error = np.nanmean(above, axis=0), np.nanmean(error, axis=0) + np.nanstd(above, axis=0)
    twins = [library.neighbours(compositions, source).row[:, 0] for source in range(len(library.energies))]
    own = np.column_stack([np.where(t == NONE, np.nan, e[t]) for t, e in zip(twins, library.energies, strict=True)])
    return Evidence(own, hull, hull + above[:, :-1], error[:, :-1], hull[:, :1] + above[:, -1:])


@dataclass
class Prior:
    FILES = ("library.npz", "networks.npz")

    library: Library
    pairs: Integers  # the two folds that each network has not seen
    networks: list[Network]

    @classmethod
    def fit(cls, library: Library, settings: Mapping[str, Any]) -> Self:
        if settings["n_folds"] < 3 or settings["epochs"] <= 0 or settings["width"] < 1:
            raise HessdbError("pretrain.n_folds must be 3 or more, and pretrain.epochs and pretrain.width positive")
        prior = cls(library, np.array(list(combinations(range(settings["n_folds"]), 2))), [])
        folds = prior.folds(library.compositions)
        prior.networks = in_parallel(
            lambda number: train_network(library.without(np.isin(folds, prior.pairs[number])), settings, number),
            range(len(prior.pairs)),
        )
        return prior

    def folds(self, compositions: Compositions) -> Integers:
        return (system_codes(compositions) >> 20) % (self.pairs.max() + 1)

    def evidence(self, compositions: Compositions, unseen_fold: int | None = None) -> Evidence:
        """From the networks that never saw a composition's own fold, nor `unseen_fold`."""
        asked = (self.pairs[:, :, None] == self.folds(compositions)).any(axis=1)
        if unseen_fold is not None:
            asked &= (self.pairs == unseen_fold).any(axis=1)[:, None]
        return evidence_of(compositions, self.library, self.networks, asked)

    def save(self, folder: Path) -> None:
        library = self.library
        z, count = library.compositions.z.astype(np.uint8), library.compositions.count.astype(np.int32)
        np.savez(folder / "library.npz", z, count, library.energies, library.table)
        layers = zip(*(network.weights + network.biases for network in self.networks), strict=True)
        np.savez(folder / "networks.npz", self.pairs, *map(np.array, layers))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "library.npz") as library, np.load(folder / "networks.npz") as networks:
            (z, count, energies, table), (pairs, *layers) = library.values(), networks.values()
        half = len(layers) // 2
        return cls(
            Library(Compositions(z.astype(np.int64), count.astype(np.int64)), energies, table),
            pairs,
            [Network(list(arrays[:half]), list(arrays[half:])) for arrays in zip(*layers, strict=True)],
        )


def _inputs(compositions: Compositions, library: Library) -> tuple[list[np.ndarray], Floats]:
    """The networks' inputs in groups, and each source's hull, from which they predict the distance.

    The first group is always shown in training, and the last says which elements there are.
    """
    contexts = [context_of(compositions, library, source) for source in range(len(library.energies))]
    hulls, systems, analogues = zip(*contexts, strict=True)
    elements = np.zeros((len(compositions.z), N_Z), dtype=np.float32)
    np.put_along_axis(elements, compositions.z, np.sqrt(compositions.fraction), axis=1)
    groups = [np.hstack([*hulls, composition_features(compositions, library.table)]), *systems, *analogues, elements]
    return groups, np.column_stack([hull[:, 0] for hull in hulls])
