"""The DFT-trained part: what DFT would give a composition, judged from the compounds around it.

The chemical systems are dealt into folds. For each pair of folds, a network is trained with both erased from the
library. A composition's estimate is the mean of the networks that have seen nothing of its system, as a target or in
any feature.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from hessdb.model.multifidelity.prior.constants import PriorConstants
from hessdb.model.multifidelity.prior.features import element_table, is_described
from hessdb.model.multifidelity.prior.learner import Evidence, Learner, evidence_of
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.multifidelity.prior.lookup import composition_codes
from hessdb.model.multifidelity.prior.settings import Pretraining
from hessdb.model.numerics.arrays import Flags, Integers
from hessdb.model.numerics.chunks import in_chunks, in_parallel
from hessdb.model.numerics.memory import Memory
from hessdb.model.numerics.storing import Tree, load_arrays, load_constants, save_arrays, save_constants
from hessdb.model.stability.dft import failed_calculations
from hessdb.schema.chemistry.compositions import Compositions, compositions_of, packed, rows_of, system_codes, unpacked
from hessdb.schema.chemistry.conditions import REFERENCE_DFT
from hessdb.schema.plumbing.errors import HessdbError

FEWEST_ROWS = 100
_FOLD_BITS = 20  # a system's fold comes from its code's higher bits, which are the more random


def library_of(states: pd.DataFrame, elements: pd.DataFrame) -> Library:
    """The library of rows of `dft_ground_states`, without failed calculations."""
    wide = states.pivot(index="formula", columns="source", values="formation_energy_ev_atom")
    if len(wide) < FEWEST_ROWS:
        raise HessdbError(
            f"multifidelity needs at least {FEWEST_ROWS} DFT compositions; in params.yaml, add mp or oqmd to "
            "`sources`, or delete it from `models`"
        )
    wide = wide[sorted(wide.columns, key=lambda source: source != REFERENCE_DFT)]
    compositions, table = compositions_of(wide.index), element_table(elements)
    energies = np.array(wide.to_numpy(float).T, order="C")
    for row in energies:
        row[failed_calculations(compositions, row)] = np.nan
    usable = np.flatnonzero(is_described(table)[compositions.z].all(axis=1) & ~np.isnan(energies).all(axis=0))
    order = usable[np.argsort(system_codes(compositions)[usable], kind="stable")]
    return Library(rows_of(compositions, order), energies.take(order, axis=1), table, PriorConstants())


class Prepared(NamedTuple):
    codes: Integers  # of compositions, in order
    evidence: Evidence


@dataclass
class Prior:
    library: Library
    pairs: Integers  # the two folds that each network has not seen
    learners: list[Learner]
    prepared: Prepared | None = None

    @classmethod
    def fit(cls, library: Library, settings: Pretraining) -> Self:
        prior = cls(library, np.array(list(combinations(range(settings.n_folds), 2))), [])
        folds = prior.folds(library.compositions)
        prior.learners = in_parallel(
            lambda number: Learner.fit(library.without(np.isin(folds, prior.pairs[number])), settings, number),
            range(len(prior.pairs)),
        )
        return prior

    def folds(self, compositions: Compositions) -> Integers:
        return (system_codes(compositions) >> _FOLD_BITS) % (self.pairs.max() + 1)

    def without(self, hidden: Flags) -> Self:
        """The same networks, with some rows of the library hidden."""
        return replace(self, library=self.library.without(hidden), prepared=None)

    def prepared_for(self, compositions: Compositions, memory: Memory) -> Self:
        """With the evidence on these worked out, so that every fold and every later build can look it up."""

        def worked_out() -> Tree:
            arrays = in_chunks(lambda part: self.evidence(rows_of(compositions, part)), len(compositions.z))
            codes, rows = np.unique(composition_codes(compositions), return_index=True)
            return {"codes": codes, "evidence": Evidence(*arrays).rows(rows)._asdict()}

        inputs = {"prior": self._arrays(), "constants": str(self.library.constants), "asked": packed(compositions)}
        stored = memory.recall(inputs, worked_out)
        return replace(self, prepared=Prepared(stored["codes"], Evidence(**stored["evidence"])))

    def evidence(self, compositions: Compositions) -> Evidence:
        """From the networks that never saw a composition's own fold."""
        if self.prepared is None:
            asked = (self.pairs[:, :, None] == self.folds(compositions)).any(axis=1)
            return evidence_of(compositions, self.library, self.learners, asked)
        codes = composition_codes(compositions)
        rows = np.searchsorted(self.prepared.codes[:-1], codes)
        evidence = self.prepared.evidence.rows(rows)
        if (is_new := self.prepared.codes[rows] != codes).any():
            of_new = replace(self, prepared=None).evidence(rows_of(compositions, is_new))
            for whole, part in zip(evidence, of_new, strict=True):
                whole[is_new] = part
        return evidence

    def save(self, folder: Path) -> None:
        save_arrays(folder / "prior.npz", self._arrays())
        save_constants(folder / "prior.json", self.library.constants)

    def _arrays(self) -> Tree:
        library = self.library
        return {
            "library": packed(library.compositions) | {"energies": library.energies, "table": library.table},
            "pairs": self.pairs,
            "learners": {str(number): learner.arrays() for number, learner in enumerate(self.learners)},
        }

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays, constants = load_arrays(folder / "prior.npz"), load_constants(folder / "prior.json", PriorConstants)
        stored = arrays["library"]
        library = Library(unpacked(stored), stored["energies"], stored["table"], constants)
        return cls(library, arrays["pairs"], [Learner.of(each, constants) for each in arrays["learners"].values()])
