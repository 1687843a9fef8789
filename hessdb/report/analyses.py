"""The paper's other figures: distributions, importances, descriptors and forward validation."""

import re

import numpy as np
import pandas as pd

from hessdb.figures.drawing import COMPUTED, ENERGY, GREY, MEASURED
from hessdb.report.compounds import MEASURED_ENERGY, draw_compounds, draw_doubtful
from hessdb.report.findings import error
from hessdb.report.panel import LARGE_DOT, LETTER, LINE, UNSEEN, Axis, Panel, box
from hessdb.report.reader import Reader
from hessdb.report.typesetting import number, plain, subscripted, unit_text

SETS = {"train": ("Measured", MEASURED), "test": ("MP test set", COMPUTED)}
SUBSETS = {
    "all": "All compounds",
    "more_stable": "More stable half",
    "less_stable": "Less stable half",
    "with_structure": "With a structure",
}
FORWARD = {"paper_2d": COMPUTED, "sisso_2d": "#9333ea", "sisso_best": MEASURED, "svr": "#0f8a6a", "random_forest": GREY}
N_KEY_FEATURES = 9
BIN_EV_ATOM = 0.25
_LOW_PANEL = 170


def distributions(data: Reader) -> list[Panel]:
    if (rows := data.paper_points()).empty:
        return []
    bins = np.floor(rows["energy"] / BIN_EV_ATOM) * BIN_EV_ATOM
    shares = {split: 100 * own.value_counts(normalize=True).sort_index() for split, own in bins.groupby(rows["split"])}
    x = Axis.around(f"Formation energy {ENERGY}", bins, bins + BIN_EV_ATOM)
    y = Axis("Share of compounds (%)", 0, 1.05 * max(share.max() for share in shares.values()))
    panel = Panel("Training and test sets", x, y)
    for place, (split, (label, colour)) in enumerate(SETS.items()):
        if (share := shares.get(split)) is not None:
            width = BIN_EV_ATOM / len(SETS)
            starts = share.index + place * width
            panel.shapes([box(at, at + width, 0, top) for at, top in zip(starts, share, strict=True)], colour)
            names = [f"{label}, {number(low, 2)} to {number(low + BIN_EV_ATOM, 2)} eV/atom" for low in share.index]
            panel.series(starts + width / 2, share, names, {y.label: share.round(1)}, colour, UNSEEN)
            panel.key(f"{label} ({(rows['split'] == split).sum():,})", colour)
    return [panel]


def importances(data: Reader) -> list[Panel]:
    rows = data.frame(
        """
        SELECT subset, importance, is_structural, rank, coalesce(description, 'From the crystal structure') AS meaning,
               if(is_structural, feature.regexp_replace('_(angs|degree).*', '').replace('_', ' '), feature) AS label
        FROM importances LEFT JOIN symbols ON feature = symbol WHERE is_selected ORDER BY rank
        """
    )
    panels = []
    for subset, title in SUBSETS.items():
        if (top := rows[rows["subset"] == subset]).empty:
            continue
        x, y = Axis("Importance", 0, 1.05 * rows["importance"].max() or 1), Axis("", len(top) + 0.6, 0.4)
        panels.append(panel := Panel(title, x, y, LINE * len(top), left=max(60, LETTER * top["label"].str.len().max())))
        panel.summary.append(f"The {len(top)} most important features, led by {top['meaning'].iloc[0]}")
        for is_structural, part in top.groupby("is_structural"):
            colour = COMPUTED if is_structural else MEASURED
            bars = [box(0, row.importance, row.rank - 0.38, row.rank + 0.38) for row in part.itertuples()]
            panel.shapes(bars, colour)
            fields = {"Meaning": part["meaning"], "Importance": part["importance"], "Rank": part["rank"]}
            panel.series(part["importance"], part["rank"], part["label"].map(plain), fields, colour, UNSEEN)
        for row in top.itertuples():
            panel.text(-0.02 * x.high, row.rank, subscripted(plain(row.label)), "end")
    return panels


def key_features(data: Reader) -> list[Panel]:
    query = "FROM importances JOIN symbols ON feature = symbol WHERE subset = 'all' AND is_selected ORDER BY rank"
    return [
        _energy_against(
            data,
            feature["symbol"],
            re.split("[,;]", feature["description"])[0],
            feature["symbol"] + (f" ({unit_text(feature['unit'])})" if feature["unit"] else ""),
        )
        for feature in data.rows(query)[:N_KEY_FEATURES]
    ]


def descriptors(data: Reader) -> list[Panel]:
    return [
        _energy_against(data, f"{model}:{term['position']}", data.title(model), term["term"])
        for model in data.models("paper", "paper_1d", "paper_2d", "sisso_2d", "sisso_best")
        for term in data.terms(model)
    ]


def _energy_against(data: Reader, feature: str, title: str, label: str) -> Panel:
    rows = data.measured_points(feature)
    x, y = Axis.around(subscripted(plain(label)), rows[feature]), Axis.around(MEASURED_ENERGY, rows["energy"])
    panel, labels = Panel(title, x, y, _LOW_PANEL), {feature: plain(label), "energy": MEASURED_ENERGY}
    draw_compounds(panel, rows, feature, "energy", labels, MEASURED)
    draw_doubtful(panel, rows, feature, "energy", labels)
    return panel


def forward(data: Reader) -> list[Panel]:
    found = {model: _by_group(rows) for model in FORWARD if len(rows := data.predictions(model, "paper", "forward"))}
    if not found:
        return []
    every = pd.concat(found.values())
    x = Axis.around(f"Mean of the group {ENERGY}", every["energy"])
    labels = {"rmse": f"RMSE {ENERGY}", "bias": f"Predicted minus measured {ENERGY}"}
    panels = []
    for metric, title in {"rmse": "Error of each group", "bias": "Mean error of each group"}.items():
        panels.append(panel := Panel(title, x, Axis.around(labels[metric], every[metric], 0)))
        panel.lines([([x.low, x.high], [0, 0])], GREY, 0.5)
        for model, groups in found.items():
            panel.lines([(groups["energy"], groups[metric])], FORWARD[model], 1.5)
            fields = {f"Group {ENERGY}": groups["span"], labels[metric]: groups[metric]}
            names = [data.title(model)] * len(groups)
            panel.series(groups["energy"], groups[metric], names, fields, FORWARD[model], LARGE_DOT, data.title(model))
    return panels


def _by_group(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "energy": group["reference"].mean(),
            "span": f"{number(group['reference'].min(), 2)} to {number(group['reference'].max(), 2)}",
            "rmse": error("rmse", group),
            "bias": error("bias", group),
        }
        for _, group in rows.groupby("fold")
    )
