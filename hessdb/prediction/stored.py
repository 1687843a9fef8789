"""A version's own model, for the formulas that its build did not predict."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from hessdb.database.version import MODEL
from hessdb.model.multifidelity.existence.candidates import candidates_of, small_counts
from hessdb.model.multifidelity.existence.classifier import Existence
from hessdb.model.multifidelity.predictor.fitted import Multifidelity
from hessdb.model.multifidelity.predictor.storage import DESIGN, can_run, load_model, save_model
from hessdb.model.multifidelity.predictor.tables import answer_rows
from hessdb.model.multifidelity.predictor.validation import Knowledge
from hessdb.model.multifidelity.prior.committee import Prior, library_of
from hessdb.model.multifidelity.prior.settings import Pretraining
from hessdb.model.numerics.chunks import in_parallel
from hessdb.output import warn
from hessdb.project.layout import PRETRAINED, RESULTS, SNAPSHOT, find_root, read_params
from hessdb.schema.chemistry.compositions import Compositions, compositions_of
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, BY_ELECTRONEGATIVITY
from hessdb.schema.chemistry.plain_formulas import keys_of
from hessdb.schema.plumbing.digests import digest_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.plumbing.files import replacing
from hessdb.schema.storage.snapshot import Snapshot
from hessdb.versions.attach import folder_of
from hessdb.versions.cache import cache_folder

REFITTED = "from a refit to this version's data, since this hessdb cannot run the model that it stored"


class StoredModel:
    """Its weights are loaded when first asked for."""

    def __init__(self, snapshot_id: str, rev: str | None) -> None:
        self._root = find_root()
        self._folder = folder_of(rev, self._root, with_weights=True)
        self._snapshot = Snapshot(self._folder / SNAPSHOT)
        if self._snapshot.id != snapshot_id:
            raise HessdbError(f"the database and {SNAPSHOT} hold different data; run `dvc repro`")
        self._results = self._snapshot.derived(self._folder / RESULTS / MODEL)
        self.can_run = can_run(self._results)

    @cached_property
    def model(self) -> Multifidelity:
        if self.can_run:
            return load_model(self._results, self._snapshot.derived(self._folder / PRETRAINED / MODEL))
        settings = Pretraining(**read_params(self._folder)["pretrain"])
        return _refitted(self._snapshot, settings, cache_folder(self._root))

    def predict(self, keys: list[str], exists: bool = False) -> pd.DataFrame:
        rows = answer_rows(self.model, keys, exists)
        return rows if self.can_run else rows.assign(caveat=(rows["caveat"] + f"; {REFITTED}").fillna(REFITTED))

    def covariance(self, keys: Sequence[str]) -> np.ndarray:
        return self.model.covariance(compositions_of(keys))

    def candidates(self, symbols: Sequence[str], max_count: int) -> list[str]:
        """The keys of a system's candidates. A model is not refitted just for this: then they are the small counts."""
        z = np.array([ATOMIC_NUMBER[symbol] for symbol in sorted(symbols, key=BY_ELECTRONEGATIVITY.index)])
        counts = small_counts(len(z), max_count)
        if self.can_run:
            library, existence = self.model.prior.library, self.model.existence
            counts = np.vstack(candidates_of(z, library, existence.distances, existence.states, max_count))
        return keys_of(Compositions(np.tile(z, (len(counts), 1)), counts)).to_pylist()


def _refitted(snapshot: Snapshot, settings: Pretraining, cache: Path) -> Multifidelity:
    folder = cache / f"refit-{digest_of(snapshot.id, settings, DESIGN)[:16]}"
    if not folder.exists():
        warn("this hessdb cannot run that version's model, and fits its own to that data; it takes minutes, once")
        states = snapshot.sql("FROM dft_ground_states WHERE source NOT LIKE 'calc:%'")
        prior = Prior.fit(library_of(states, snapshot.table("elements")), settings)
        existence = Existence.fit(prior, settings.seed)
        [model] = in_parallel(lambda parts: Multifidelity.fit(*parts), [Knowledge.of(snapshot, prior, existence)])
        with replacing(folder) as draft:
            draft.mkdir()
            prior.save(draft)
            existence.save(draft)
            save_model(model, draft, draft)
    return load_model(folder, folder)
