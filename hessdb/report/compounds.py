"""Compounds as points of a panel, among which a doubtful value never passes for a plain one."""

from collections.abc import Mapping

import pandas as pd

from hessdb.report.panel import CROSS, DOT, SMALL_DOT, Panel

DOUBTFUL = "#c81e1e"
MEASURED_ENERGY = "Measured (eV/atom)"
_CROWD = 400  # more points than this are drawn smaller


def draw_compounds(
    panel: Panel, rows: pd.DataFrame, x: str, y: str, labels: Mapping[str, str], colour: str, key: str = ""
) -> None:
    """All but the doubtful. `x` and `y` are columns, and `labels` names the columns that a tooltip gives."""
    rows = rows[rows["doubt"].isna()]
    fields = {label: rows[column] for column, label in labels.items()}
    panel.series(rows[x], rows[y], rows["name"], fields, colour, DOT if len(rows) < _CROWD else SMALL_DOT, key)


def draw_doubtful(panel: Panel, rows: pd.DataFrame, x: str, y: str, labels: Mapping[str, str]) -> None:
    rows = rows[rows["doubt"].notna()]
    labels = {**labels, "recommended": "Recommended (eV/atom)", "doubt": "Doubtful"}
    fields = {label: rows[column] for column, label in labels.items()}
    panel.series(rows[x], rows[y], rows["name"], fields, DOUBTFUL, CROSS, f"Doubtful measurement ({len(rows)})")
