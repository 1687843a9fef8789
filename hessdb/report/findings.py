"""The comparisons that the page puts into words. Each scores its models on the same compounds."""

from functools import reduce
from typing import Any, NamedTuple

import pandas as pd

from hessdb.model.evaluation.scores import value_of
from hessdb.report.reader import Reader


class Best(NamedTuple):
    model: str
    dataset: str
    n_rivals: int
    n_shared: int  # the compounds on which they were compared


def error(metric: str, rows: pd.DataFrame) -> float:
    return value_of(metric, rows["predicted"], rows["reference"])


def best_model(data: Reader) -> Best | None:
    """Of the models of the recommended values, that of least error on the compounds that all of them predict."""
    models = [(model, dataset) for dataset in ("experiment", "binaries") for model in data.models(dataset)]
    found = {each: rows for each in models if len(rows := data.predictions(*each, "cv"))}
    if not found:
        return None
    shared = reduce(pd.Index.intersection, (rows.index for rows in found.values()))
    model, dataset = min(found, key=lambda each: error("mae", found[each].loc[shared]))
    return Best(model, dataset, len(found) - 1, len(shared))


def beside_dft(data: Reader, best: Best) -> dict[str, pd.DataFrame]:
    """For MP and OQMD, the best model's held-out rows that the source has, with its value as `dft`."""
    matches = data.frame("FROM dft_matches WHERE source IN ('mp', 'oqmd')").set_index("formula")
    rows = data.predictions(best.model, best.dataset, "cv")
    joined = {name: rows.assign(dft=own["dft_ev_atom"]).dropna(subset="dft") for name, own in matches.groupby("source")}
    return {str(source): shared for source, shared in joined.items() if len(shared)}


def dft_scores(data: Reader, best: Best) -> list[dict[str, Any]]:
    hidden = data.predictions(best.model, best.dataset, "cv_no_dft")
    return [
        {
            "source": source,
            "n": len(rows),
            "dft": value_of("mae", rows["dft"], rows["reference"]),
            "model": error("mae", rows),
            "without_dft": error("mae", hidden[hidden.index.isin(rows.index)]) if len(hidden) else None,
        }
        for source, rows in beside_dft(data, best).items()
    ]


def forward_scores(data: Reader) -> list[dict[str, Any]]:
    """Each model's RMSE in forward validation and in random folds, and its mean error on the most stable group."""
    scores = []
    for model in data.models("paper"):
        if len(rows := data.predictions(model, "paper", "forward")):
            at_random = data.predictions(model, "paper", "cv")
            forward, random = error("rmse", rows), error("rmse", at_random[at_random.index.isin(rows.index)])
            most_stable = rows[rows["fold"] == rows["fold"].iloc[rows["reference"].argmin()]]
            scores.append(
                {
                    "Model": model,
                    "Forward RMSE": forward,
                    "In random folds": random,
                    "Ratio": forward / random,
                    "Mean error of the most stable group": error("bias", most_stable),
                }
            )
    return sorted(scores, key=lambda row: row["Forward RMSE"])
