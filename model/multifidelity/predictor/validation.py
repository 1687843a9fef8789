"""Cross-validation of the answers that users get. For each fold all that learns from measurements is fitted again:
the kernel's scales, the correction, the intervals, the hull of competitors and the verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hessdb.model.multifidelity.correction.measured import Measured
from hessdb.model.multifidelity.existence.classifier import Existence
from hessdb.model.multifidelity.predictor.fitted import Answers, Multifidelity
from hessdb.model.multifidelity.predictor.measurements import Fluids, fluids_of, measured_of, measured_rows
from hessdb.model.multifidelity.prior.committee import Prior
from hessdb.model.numerics.arrays import Flags, Integers
from hessdb.model.numerics.chunks import in_parallel
from hessdb.model.numerics.memory import NO_MEMORY, Memory
from hessdb.schema.chemistry.compositions import Compositions, rows_of
from hessdb.schema.storage.snapshot import Snapshot


class Knowledge(NamedTuple):
    """All that a model is made from."""

    measured: Measured
    fluids: Fluids
    prior: Prior
    existence: Existence
    memory: Memory = NO_MEMORY

    @classmethod
    def of(cls, snapshot: Snapshot, prior: Prior, existence: Existence) -> "Knowledge":
        return cls(measured_of(measured_rows(snapshot), prior), fluids_of(snapshot), prior, existence)

    def unmeasured(self, rows: Flags) -> "Knowledge":
        hidden = rows_of(self.measured.compositions, rows)
        return self._replace(measured=self.measured.rows(~rows), fluids=self.fluids.outside(hidden))

    def uncomputed(self, hidden: Compositions) -> "Knowledge":
        """Without some compositions and their twins in any DFT source."""
        prior = self.prior.without(self.prior.library.twins_of(hidden))
        return self._replace(prior=prior, existence=self.existence.on(prior.library))


class HeldOut(NamedTuple):
    default: Answers
    if_made: Answers  # told that the compounds exist


def cross_validate(knowledge: Knowledge, folds: Integers) -> HeldOut:
    """Rows whose energy is NaN are predicted, but never trained on."""
    compositions, parts = knowledge.measured.compositions, [folds == fold for fold in np.unique(folds)]
    return _joined(parts, in_parallel(lambda rows: _answers(knowledge.unmeasured(rows), compositions, rows), parts))


def cross_validate_without_dft(knowledge: Knowledge, folds: Integers) -> HeldOut:
    """The held-out compounds and their twins also leave the library, and so every feature and every hull. As always,
    they are estimated by networks that were trained without their systems."""
    compositions, parts = knowledge.measured.compositions, [folds == fold for fold in np.unique(folds)]

    def of_fold(rows: Flags) -> HeldOut:
        return _answers(knowledge.unmeasured(rows).uncomputed(rows_of(compositions, rows)), compositions, rows)

    return _joined(parts, in_parallel(of_fold, parts))


def _answers(knowledge: Knowledge, compositions: Compositions, rows: Flags) -> HeldOut:
    asked = rows_of(compositions, rows)
    model = Multifidelity.fit(*knowledge, around=asked)
    enthalpies = model.enthalpies(asked)
    return HeldOut(*(model.judge(asked, enthalpies, exists)[0] for exists in (False, True)))


def _joined(parts: Sequence[Flags], answers: Sequence[HeldOut]) -> HeldOut:
    order = np.argsort(np.concatenate([np.flatnonzero(part) for part in parts]))

    def whole(pieces: Sequence[Answers]) -> Answers:
        return Answers(*(np.concatenate(arrays)[order] for arrays in zip(*pieces, strict=True)))

    return HeldOut(*map(whole, zip(*answers, strict=True)))
