"""The multifidelity model's hulls, for the systems that the user is likeliest to care about."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from hessdb.database.systems import rows_within
from hessdb.figures.drawing import COMPUTED, ENERGY, GREY, MEASURED
from hessdb.figures.geometry import CORNERS, in_drawing_order, places_of, tie_lines
from hessdb.report.compounds import MEASURED_ENERGY, draw_doubtful
from hessdb.report.panel import DOT, LARGE_DOT, LETTER, LINE, PLUS, Axis, Panel
from hessdb.report.reader import Reader
from hessdb.report.typesetting import subscripted
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.names import name_of

_HALO: dict[str, Any] = {"stroke": "white", "stroke_width": 3, "stroke_linejoin": "round", "paint_order": "stroke"}
_LABELS = {
    "predicted": f"Predicted {ENERGY}",
    "measured": MEASURED_ENERGY,
    "above": f"Above the hull {ENERGY}",
    "probability": "Probability of being stable",
}
_SYSTEMS = """
    SELECT chemical_system FROM measurements JOIN compounds USING (formula)
    WHERE n_elements = ? AND formula IN (SELECT formula FROM stability WHERE source = 'multifidelity')
    GROUP BY 1 ORDER BY count(*) FILTER (source LIKE 'lab:%') DESC, count(*) DESC, 1 LIMIT ?
"""
_COMPOSITIONS = """
    WITH placed AS MATERIALIZED ({stability} AND source = 'multifidelity')
    SELECT formula, name, predictions.formation_energy_ev_atom AS predicted, is_stable, is_reported,
           recommended.formation_energy_ev_atom AS measured, doubt, NULL AS recommended,
           e_above_hull_ev_atom AS above, probability_stable AS probability
    FROM placed JOIN predictions USING (formula) LEFT JOIN compounds USING (formula)
    LEFT JOIN recommended USING (formula)
    WHERE model = 'multifidelity' AND split = 'new' AND predicted IS NOT NULL
      AND (name IS NOT NULL OR is_stable AND NOT is_reported)
    ORDER BY length(formula), formula
"""


def binary_hulls(data: Reader) -> list[Panel]:
    return [_binary(_compositions(data, symbols), symbols) for symbols in _systems(data, n_elements=2, count=2)]


def ternary_hull(data: Reader) -> list[Panel]:
    return [_ternary(_compositions(data, symbols), symbols) for symbols in _systems(data, n_elements=3, count=1)]


def _systems(data: Reader, n_elements: int, count: int) -> list[list[str]]:
    """Those with the most values from lab files, and then from any experiment."""
    systems = data.frame(_SYSTEMS, n_elements, count)["chemical_system"]
    return [in_drawing_order(system.split("-")) for system in systems]


def _compositions(data: Reader, symbols: Sequence[str]) -> pd.DataFrame:
    """The known compounds of a system and its subsystems, and the likely candidates, placed on its triangle."""
    rows = data.frame(_COMPOSITIONS.format(stability=rows_within("stability", symbols)))
    x, y = places_of(rows["formula"], symbols).T
    is_known, is_stable = rows["name"].notna(), rows["is_stable"].astype(bool)
    kind = np.select([is_known & is_stable, is_known], ["vertex", "above"], "candidate")
    names = rows["name"].where(is_known, rows["formula"].map(lambda key: name_of(key, counts_of(key))))
    return rows.assign(x=x, y=y, kind=kind, name=names)


def _binary(rows: pd.DataFrame, symbols: Sequence[str]) -> Panel:
    rows = rows.assign(y=rows["predicted"])
    y = Axis.around(f"Formation enthalpy {ENERGY}", rows["y"], rows["measured"], 0)
    y = y._replace(low=y.low - 0.06 * (y.high - y.low))  # room for the lowest name
    panel = Panel("–".join(symbols), Axis(f"Fraction of {symbols[1]}", 0, 1), y)
    line = rows[rows["kind"] == "vertex"].sort_values("x")
    panel.lines([([0, *line["x"], 1], [0, *line["y"], 0])], MEASURED)
    _draw_points(panel, rows, label_below=17)
    measured = rows[rows["measured"].notna() & rows["doubt"].isna()]
    fields = {label: measured[column] for column, label in _LABELS.items()}
    panel.series(measured["x"], measured["measured"], measured["name"], fields, COMPUTED, PLUS, "Measured")
    draw_doubtful(panel, rows, "x", "measured", _LABELS)
    return panel


def _ternary(rows: pd.DataFrame, symbols: Sequence[str]) -> Panel:
    panel = Panel("–".join(symbols), Axis("", -0.06, 1.06), Axis("", -0.08, 0.94), height=262, left=4)
    vertices = rows[rows["kind"] == "vertex"]
    ends = tie_lines(vertices[["x", "y"]].to_numpy(), vertices["predicted"].to_numpy())
    panel.lines([tuple(each.T) for each in ends], "#8fafd3", 0.7)
    for symbol, corner in zip(symbols, CORNERS, strict=True):
        x, y = corner + 0.07 * (corner - CORNERS.mean(axis=0))
        panel.text(x, y, symbol, font_weight="bold")
    _draw_points(panel, rows, label_below=-6)
    return panel


def _draw_points(panel: Panel, rows: pd.DataFrame, label_below: float) -> None:
    """The stable ones are named, the shortest name first, unless it would cover another."""
    kinds = {
        "above": ("Known, above the hull", GREY, DOT),
        "vertex": ("Known, on the hull", MEASURED, LARGE_DOT),
        "candidate": ("Unreported, likely to be stable", "#9333ea", LARGE_DOT),
    }
    for kind, (key, colour, mark) in kinds.items():
        own = rows[rows["kind"] == kind]
        fields = {label: own[column] for column, label in _LABELS.items()} | {"Doubtful measurement": own["doubt"]}
        panel.series(own["x"], own["y"], own["name"], fields, colour, mark, key)
    taken: list[tuple[np.ndarray, float]] = []
    for row in rows[rows["kind"] != "above"].itertuples():
        [spot], half = panel.pixels(row.x, row.y), LETTER * len(row.name) / 2
        if all((np.abs(spot - other) > (half + its_half, LINE)).any() for other, its_half in taken):
            taken.append((spot, half))
            name = subscripted(re.sub(r"(?<=[A-Za-z)])([0-9]+)", "_\\1\u200b", row.name))
            panel.text(row.x, row.y, name, down=label_below, font_size=11, **_HALO)
