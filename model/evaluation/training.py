"""What the `train` stage gives any estimator, and what it gets back."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from hessdb.model.evaluation.splits import Folds
from hessdb.model.numerics.memory import NO_MEMORY, Memory
from hessdb.schema.plumbing.sections import Section
from hessdb.schema.storage.snapshot import Snapshot

Tables = dict[str, pd.DataFrame]


class Training(NamedTuple):
    name: str  # of the model
    folds: Folds
    snapshot: Snapshot
    stability: Path  # the results of that stage
    pretrained: Path  # what the stage `pretrain` made for this estimator, if anything
    folder: Path  # for files of the model's own
    memory: Memory = NO_MEMORY


class Estimator(Section):
    estimator: str

    @abstractmethod
    def train(self, training: Training) -> Tables:
        """Rows of `models`, `predictions`, `metrics` and any other result table."""

    def described(self, name: str, folds: Folds) -> dict[str, Any]:
        """For `models.params`."""
        return self.model_dump(exclude_unset=True) | {"name": name, "folds": folds.model_dump()}
