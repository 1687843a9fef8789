"""The paper's figures beside ours."""

from typing import NamedTuple

import pandas as pd

from hessdb.model.evaluation.scores import scores_of


class Published(NamedTuple):
    result: str
    n: int
    rmse: float | None
    r2: float


EXPERIMENT_AGAINST_MP = Published("Experiment against MP, stable compounds", 170, 0.175, 0.987)
Figures = dict[str, tuple[int, float | None, float]]  # n, RMSE and R² for each split
ONE_TERM: Figures = {"train": (183, None, 0.902), "test": (439, None, 0.795)}
TWO_TERMS: Figures = {"train": (183, None, 0.938), "cv": (183, 0.414, 0.920), "test": (439, None, 0.852)}
MODELS: dict[str, tuple[str, Figures]] = {
    "paper_1d": ("Rebuilt descriptor, one term", ONE_TERM),
    "sisso_1d": ("SISSO, one term", ONE_TERM),
    "paper_2d": ("Rebuilt descriptors, two terms", TWO_TERMS),
    "sisso_2d": ("SISSO, two terms", TWO_TERMS),
    "sisso_best": ("Bonding formula, against the paper's two terms", TWO_TERMS),
    "cgcnn": ("Pretrained CGCNN", {"test": (183, 0.287, 0.904)}),
}
SPLITS = {"train": "training rows", "cv": "cross-validated", "test": "MP rows within the training ranges"}


def comparison(predictions: pd.DataFrame, compounds: pd.DataFrame) -> pd.DataFrame:
    stable = compounds.query("split == 'train' and is_stable_in_mp")
    against_mp = {
        "formation_energy_ev_atom": stable["mp_ev_atom"],
        "reference_ev_atom": stable["formation_energy_ev_atom"],
    }
    results = [(EXPERIMENT_AGAINST_MP, pd.DataFrame(against_mp))]
    outside = compounds.query("split == 'test' and not is_in_range")["formula"]
    ours = predictions[(predictions["dataset"] == "paper") & ~predictions["formula"].isin(outside)]
    for model, (title, splits) in MODELS.items():
        for split, figures in splits.items():
            rows = "measured compounds with a structure" if model == "cgcnn" else SPLITS[split]
            own = ours[(ours["model"] == model) & (ours["split"] == split)]
            results.append((Published(f"{title}: {rows}", *figures), own))
    scored = [(published, rows.dropna(subset="formation_energy_ev_atom")) for published, rows in results]
    table = pd.DataFrame(_row(published, rows) for published, rows in scored if len(rows))
    return table.assign(position=table.index + 1)


def _row(published: Published, predictions: pd.DataFrame) -> dict[str, object]:
    scores = scores_of(predictions)
    return {
        "result": published.result,
        "paper_n": published.n,
        "paper_rmse_ev_atom": published.rmse,
        "paper_r2": published.r2,
        "n": len(predictions),
        "rmse_ev_atom": scores["rmse"],
        "r2": scores.get("r2"),
        "r2_uncentred": 1 - scores["rmse"] ** 2 / (predictions["reference_ev_atom"] ** 2).mean(),
    }
