"""DFT-trained networks, corrected to experiment. It predicts any composition, with an interval and its stability."""

import json
from collections.abc import Callable
from itertools import combinations, product
from math import gcd
from typing import Any

import pandas as pd
from pydantic import Field

from hessdb.model.evaluation.scores import metrics_of
from hessdb.model.evaluation.training import Estimator, Tables, Training
from hessdb.model.multifidelity.existence.classifier import Existence
from hessdb.model.multifidelity.predictor.fitted import Multifidelity
from hessdb.model.multifidelity.predictor.measurements import measured_rows
from hessdb.model.multifidelity.predictor.rediscovery import rediscovery_scores
from hessdb.model.multifidelity.predictor.scoring import (
    SPLITS,
    calibration_metrics,
    held_out_predictions,
    subset_metrics,
)
from hessdb.model.multifidelity.predictor.storage import save_model
from hessdb.model.multifidelity.predictor.tables import tables_of
from hessdb.model.multifidelity.predictor.validation import Knowledge
from hessdb.model.multifidelity.prior.committee import Prior
from hessdb.model.numerics.arrays import Flags
from hessdb.model.numerics.chunks import in_parallel
from hessdb.schema.chemistry.compositions import compositions_of, joined
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, BY_ELECTRONEGATIVITY

DATASET = "experiment"
DISPUTED_EV_ATOM = 0.1  # the answer for a compound is nearer than this to any measurement that it rests on


class CorrectedDft(Estimator):
    max_count: int = Field(ge=1, le=12)  # of the binaries AmBn that are predicted beside the database's compounds

    def train(self, training: Training) -> Tables:
        snapshot, folds, labels = training.snapshot, training.folds, {"model": training.name, "dataset": DATASET}
        pretrained = snapshot.derived(training.pretrained)
        prior, memory, rows = Prior.load(pretrained), training.memory, measured_rows(snapshot)
        binaries = compositions_of(_binaries(prior.library.is_computed, self.max_count))
        prepared = prior.prepared_for(joined([prior.library.compositions, binaries]), memory)
        knowledge = Knowledge.of(snapshot, prepared, Existence.load(pretrained))._replace(memory=memory)
        held_out = pd.concat(held_out_predictions(rows, knowledge, split, folds) for split in SPLITS)
        held_out = held_out.reset_index(drop=True).assign(**labels)
        scored = held_out[~held_out["exists"]].dropna(subset="reference_ev_atom")
        scored = scored.drop(columns=["exists", "probability_stable", "is_measured_stable"])

        # Each on one thread, or the rounding varies.
        jobs: tuple[Callable[[], Any], ...] = (
            lambda: Multifidelity.fit(*knowledge),
            lambda: rediscovery_scores(knowledge, folds.seed),
        )
        model, scores = in_parallel(lambda job: job(), jobs)
        save_model(model, training.folder, pretrained)
        reported = pd.Index(snapshot.table("compounds")["formula"])
        keys = reported.union(_binaries(model.correction.is_supported, self.max_count))
        predictions, stability = tables_of(model, keys.tolist())
        is_in_a_source = reported.get_indexer(stability["formula"]) >= 0  # even if its value was not believed
        stability["is_reported"] |= is_in_a_source
        measured = predictions["formula"].map(rows.set_index("formula")["formation_energy_ev_atom"])
        is_disputed = (measured - predictions["formation_energy_ev_atom"]).abs() > DISPUTED_EV_ATOM
        predictions.loc[is_disputed, "caveat"] = "the model does not believe the measured value"

        rediscovery = pd.DataFrame(scores.items(), columns=["metric", "value"]).assign(split="rediscovery", **labels)
        metrics = [metrics_of(scored), subset_metrics(held_out, rows), calibration_metrics(held_out), rediscovery]
        params = json.dumps(self.described(training.name, folds), sort_keys=True)
        return {
            "models": pd.DataFrame([labels | {"params": params}]),
            "predictions": pd.concat([scored, predictions.assign(split="new", **labels)]).astype({"fold": "Int32"}),
            "metrics": pd.concat(metrics),
            "stability": stability.assign(source=training.name),
        }


def _binaries(is_supported: Flags, max_count: int) -> pd.Index:
    """The key of every AmBn of the supported elements."""
    symbols = [symbol for symbol in BY_ELECTRONEGATIVITY if is_supported[ATOMIC_NUMBER[symbol]]]
    counts = {count: str(count) if count > 1 else "" for count in range(1, max_count + 1)}
    ratios = [(counts[m], counts[n]) for m, n in product(counts, repeat=2) if gcd(m, n) == 1]
    return pd.Index([f"{a}{m}{b}{n}" for a, b in combinations(symbols, 2) for m, n in ratios])
