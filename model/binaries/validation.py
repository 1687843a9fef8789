"""Fit a model of binaries once for each fold, from scratch, and collect what it predicts."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from hessdb.model.binaries.datasets import Dataset
from hessdb.model.binaries.features import FeatureSpace
from hessdb.model.binaries.vetting import MOST_JUDGING_ROWS, is_absurd
from hessdb.model.evaluation.scores import metrics_of, value_of
from hessdb.model.evaluation.splits import Folds, folds_by_composition
from hessdb.model.evaluation.training import Tables
from hessdb.model.numerics.chunks import in_parallel
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.twins import twin_groups

MIN_ROWS = 10  # fewer would not outnumber a formula's choices


class Fitted(NamedTuple):
    model: Any  # has predict(features)
    choices: dict[str, Any]  # what it selected or tuned, on its own training rows


Fitter = Callable[[pd.DataFrame, pd.Series, FeatureSpace], Fitted]


class Round(NamedTuple):
    """One fit. That of the split `train` sees every row, and also predicts the test set."""

    split: str
    fold: int
    seen: pd.Index
    held_out: pd.Index


def rounds_of(energies: pd.Series, folds: Folds, forward: bool = False) -> Iterator[Round]:
    keys = energies.index
    yield Round("train", 0, keys, keys[:0])
    fold = folds_by_composition(keys, folds.n_folds, folds.seed)
    for number in np.unique(fold).tolist():
        yield Round("cv", number, keys[fold != number], keys[fold == number])
    if forward:
        # Group 0 is the most stable, and each is predicted from all the less stable ones. Twins share a rank.
        rank = energies.groupby(twin_groups(keys)).transform("mean").rank(method="min").to_numpy() - 1
        group = rank * folds.n_folds // max(len(keys), 1)
        for number in np.unique(group)[:-1].astype(int).tolist():
            yield Round("forward", number, keys[group > number], keys[group == number])


class Validation:
    """A model's fits to a dataset. `features` has a row for each compound that the model can describe."""

    def __init__(
        self, name: str, fit: Fitter, dataset: Dataset, space: FeatureSpace, folds: Folds, forward: bool = False
    ) -> None:
        self.name, self.dataset, self.space = name, dataset, space
        self.features = space.features_of(dataset.train.index.append(dataset.test.index))
        rounds = list(rounds_of(dataset.train, folds, forward))

        def fit_of(round_: Round) -> tuple[Round, Fitted | None]:
            seen = self._without_absurd(round_.seen.intersection(self.features.index, sort=False))
            fitted = fit(self.features.loc[seen], dataset.train[seen], space) if len(seen) >= MIN_ROWS else None
            progress.update()
            return round_._replace(seen=seen), fitted

        with tqdm(None, f"{name} on {dataset.name}", len(rounds), unit="fit", delay=2, leave=False) as progress:
            self.fits = in_parallel(fit_of, rounds)

    @property
    def final(self) -> Fitted | None:
        return self.fits[0][1]

    def tables(self, settings: Mapping[str, Any]) -> Tables:
        """Rows of `models`, `predictions`, `metrics` and `fits`."""
        train, test = self.dataset.train, self.dataset.test
        predictions, fits = [], []
        for round_, fitted in self.fits:
            if round_.split == "train":
                predictions += [self._predict(round_, fitted, train, split="train", fold=None)]
                predictions += [self._predict(round_, fitted, test, split="test", fold=None)]
            else:
                predictions += [self._predict(round_, fitted, train[round_.held_out], round_.split, round_.fold)]
            if fitted:
                rmse = value_of("rmse", fitted.model.predict(self.features.loc[round_.seen]), train[round_.seen])
                scores = {"n_rows": len(round_.seen), "train_rmse_ev_atom": np.round(rmse, 9)}
                fits.append(
                    {"split": round_.split, "fold": round_.fold, "choices": json.dumps(fitted.choices)} | scores
                )
        tables = {
            "models": pd.DataFrame({"params": [json.dumps(settings, sort_keys=True)]}),
            "predictions": pd.concat(predictions, ignore_index=True),
            "fits": pd.DataFrame(fits),
        }
        tables = {name: self.labelled(frame) for name, frame in tables.items()}
        return tables | {"metrics": metrics_of(tables["predictions"])}

    def labelled(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(model=self.name, dataset=self.dataset.name)

    def _without_absurd(self, seen: pd.Index) -> pd.Index:
        is_from_lab, energies = seen.isin(self.dataset.from_labs), self.dataset.train[seen]
        if not is_from_lab.any() or (~is_from_lab).sum() < MIN_ROWS:
            return seen
        published, from_labs = sample_of(energies[~is_from_lab], MOST_JUDGING_ROWS), energies[is_from_lab]
        return seen.drop(from_labs.index[is_absurd(self.features, published, from_labs)])

    def _predict(
        self, round_: Round, fitted: Fitted | None, reference: pd.Series, split: str, fold: int | None
    ) -> pd.DataFrame:
        features = self.features.loc[self.features.index.intersection(reference.index, sort=False)]
        energies = fitted.model.predict(features) if fitted and len(features) else np.nan
        # Rounding hides the last bits, which depend on the processor and the number of threads.
        predicted = pd.Series(energies, features.index, dtype=float).reindex(reference.index).round(9)
        known = {symbol for key in round_.seen for symbol in counts_of(key)}

        def caveat(key: str, energy: float) -> str | None:
            symbols = counts_of(key)
            if np.isnan(energy):
                reason = "the formula is undefined here" if fitted else f"fewer than {MIN_ROWS} compounds to fit"
                return self.space.why_uncovered(symbols) or reason
            unseen = [symbol for symbol in symbols if symbol not in known]
            return f"no training compound contains {' or '.join(unseen)}" if unseen else None

        columns = {"formation_energy_ev_atom": predicted, "reference_ev_atom": reference}
        caveats = pd.array([caveat(key, energy) for key, energy in predicted.items()], dtype="str")
        frame = pd.DataFrame(columns).rename_axis("formula").reset_index()
        return frame.assign(split=split, fold=pd.array([fold] * len(frame), dtype="Int32"), caveat=caveats)


def sample_of(energies: pd.Series, max_rows: int) -> pd.Series:
    """At most `max_rows` of the training rows, for a step whose cost grows faster than their number."""
    return energies if len(energies) <= max_rows else energies.sample(max_rows, random_state=0)
