"""Predicted against reference energies."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import pandas as pd

from hessdb.figures.drawing import COMPUTED, ENERGY, GREY, MEASURED
from hessdb.report.compounds import draw_compounds, draw_doubtful
from hessdb.report.findings import beside_dft, best_model, error
from hessdb.report.panel import Axis, Panel
from hessdb.report.reader import Reader
from hessdb.report.typesetting import title_of

FORMULAS = ("paper_1d", "paper_2d", "sisso_1d", "sisso_2d", "sisso_3d", "sisso_best")
SETTINGS = {"cv": "With its own DFT values", "cv_no_dft": "Its DFT values hidden", "cv_system": "Its system unmeasured"}


class Kind(NamedTuple):
    key: str
    reference: str  # what it is scored against
    colour: str


HELD_OUT = Kind("Measured, held out", "Measured", MEASURED)
BOTH_SETS = {"test": Kind("MP test set", "MP", COMPUTED), "cv": HELD_OUT}
Plot = Sequence[tuple[Kind, pd.DataFrame]]


def against_dft(data: Reader) -> list[Panel]:
    """The best model and the DFT sources, on the compounds that all of them have."""
    if not (best := best_model(data)) or not (sources := beside_dft(data, best)):
        return []
    shared = reduce(pd.Index.intersection, (rows.index for rows in sources.values()))
    found = {f"{data.title(best.model, best.dataset)}, held out": data.predictions(best.model, best.dataset, "cv")}
    found |= {title_of(source): rows.assign(predicted=rows["dft"]) for source, rows in sources.items()}
    kinds = [Kind("Compounds", "Measured", colour) for colour in (MEASURED, *[COMPUTED] * len(sources))]
    plots = {title: [(kind, rows.loc[shared])] for kind, (title, rows) in zip(kinds, found.items(), strict=True)}
    return _parity(plots, "mae", "Predicted or computed")


def headline(data: Reader) -> list[Panel]:
    return _of_models(data, "paper", data.models("paper", "paper_2d", "sisso_best"), {"cv": HELD_OUT})


def learners(data: Reader) -> list[Panel]:
    return _of_models(data, "paper", data.models("paper", "svr", "kernel_ridge", "random_forest"), BOTH_SETS)


def formulas(data: Reader) -> list[Panel]:
    return _of_models(data, "paper", data.models("paper", *FORMULAS), BOTH_SETS)


def trained_on_mp(data: Reader) -> list[Panel]:
    splits = {"cv": Kind("MP, held out", "MP", COMPUTED), "test": Kind("Measured", "Measured", MEASURED)}
    return _of_models(data, "paper_mp", data.models("paper_mp"), splits)


def cgcnn(data: Reader) -> list[Panel]:
    splits = {"test": Kind("With a structure", "Measured", MEASURED)}
    return _of_models(data, "paper", data.models("paper", "cgcnn"), splits)


def binaries(data: Reader) -> list[Panel]:
    return _of_models(data, "binaries", data.models("binaries"), {"cv": HELD_OUT})


def multifidelity(data: Reader) -> list[Panel]:
    found = {title: data.predictions("multifidelity", "experiment", split) for split, title in SETTINGS.items()}
    return _parity({title: [(HELD_OUT, rows)] for title, rows in found.items()}, "mae")


def experiment_against_mp(data: Reader) -> list[Panel]:
    rows = data.measured_points().dropna(subset="mp_ev_atom")
    rows = rows.rename(columns={"energy": "reference", "mp_ev_atom": "predicted"})
    on_hull, above = Kind("On MP's hull", "Measured", MEASURED), Kind("Above it", "Measured", COMPUTED)
    plot = [(on_hull, rows[rows["is_stable_in_mp"]]), (above, rows[~rows["is_stable_in_mp"]])]
    return _parity({"Experiment against MP": plot}, "rmse", "Materials Project")


def _of_models(data: Reader, dataset: str, models: list[str], splits: Mapping[str, Kind]) -> list[Panel]:
    def plot_of(model: str) -> Plot:
        return [(kind, data.predictions(model, dataset, split)) for split, kind in splits.items()]

    return _parity({data.title(model, dataset): plot_of(model) for model in models}, "rmse")


def _parity(plots: Mapping[str, Plot], metric: str, predicted: str = "Predicted") -> list[Panel]:
    """A panel for each plot that has rows, all in one square frame. Doubtful values count in the scores."""
    plots = {title: kept for title, plot in plots.items() if (kept := [part for part in plot if len(part[1])])}
    values = [rows[column] for plot in plots.values() for _, rows in plot for column in ("reference", "predicted")]
    panels = []
    for title, plot in plots.items():
        references = " or ".join(sorted({kind.reference for kind, _ in plot}, reverse=True))
        x, y = (Axis.around(f"{label} {ENERGY}", *values) for label in (references, predicted))
        panels.append(panel := Panel(title, x, y))
        panel.lines([([x.low, x.high], [y.low, y.high])], GREY, 0.7)
        for kind, rows in plot:
            key = f"{kind.key} ({len(rows):,}): {metric.upper()} {error(metric, rows):.3f}"
            labels = {"reference": f"{kind.reference} {ENERGY}", "predicted": y.label}
            draw_compounds(panel, rows, "reference", "predicted", labels, kind.colour, key)
        labels = {"reference": f"Measured {ENERGY}", "predicted": y.label}
        draw_doubtful(panel, pd.concat(rows for _, rows in plot), "reference", "predicted", labels)
    return panels
