"""The periodic table, coloured by how much is measured and by how well it is predicted."""

import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import LogNorm, Normalize, to_hex, to_rgb

from hessdb.figures.drawing import ENERGY, GREY
from hessdb.figures.geometry import place_in_periodic_table
from hessdb.report.findings import best_model
from hessdb.report.panel import INK, UNSEEN, Axis, Panel, box
from hessdb.report.reader import Reader

LAST_Z = 94
_CELL = 40  # pixels
_KEY_STEPS = 8


def coverage(data: Reader) -> list[Panel]:
    query = "SELECT symbol, count(*) AS value FROM recommended JOIN compound_elements USING (formula) GROUP BY 1"
    if (counts := data.frame(query)).empty:
        return []
    return [_table(data, counts, LogNorm(1, max(10, counts.value.max())), "Blues", "Measured compounds", 0)]


def errors(data: Reader) -> list[Panel]:
    if not (best := best_model(data)):
        return []
    means = data.frame(
        """
        SELECT symbol, avg(abs(formation_energy_ev_atom - reference_ev_atom)) AS value
        FROM predictions JOIN compound_elements USING (formula)
        WHERE split = 'cv' AND model = ? AND dataset = ? GROUP BY 1 HAVING value IS NOT NULL
        """,
        best.model,
        best.dataset,
    )
    label = f"{data.title(best.model, best.dataset)}: held-out MAE {ENERGY}"
    return [_table(data, means, Normalize(0, means.value.max()), "OrRd", label, 3)]


def _table(data: Reader, values: pd.DataFrame, scale: Normalize, colours: str, label: str, decimals: int) -> Panel:
    elements = data.frame("SELECT symbol, name, z, period, group_number FROM elements ORDER BY z")
    elements = elements.merge(values, how="left").query(f"z <= {LAST_Z} or value.notna()")
    places = [place_in_periodic_table(each.z, each.period, each.group_number) for each in elements.itertuples()]
    texts = ["" if pd.isna(value) else f"{value:,.{decimals}f}" for value in elements["value"]]
    panel = Panel("", Axis("", 0.5, 18.5), Axis("", 10.5, 0.5), 10 * _CELL, left=12, width=18 * _CELL + 24)
    panel.summary.append(f"Periodic table. {label}")
    for element, (x, y), text in zip(elements.itertuples(), places, texts, strict=True):
        colour = to_hex(colormaps[colours](scale(element.value))) if text else "white"
        ink = GREY if not text else "white" if to_rgb(colour)[1] < 0.5 else INK
        panel.shapes([box(x - 0.47, x + 0.47, y - 0.47, y + 0.47)], colour, stroke="#d1d5db")
        panel.text(x, y, element.symbol, down=-1, fill=ink, font_size=14, class_="symbol")
        panel.text(x, y, text, down=13, fill=ink, font_size=11, class_="fine")
    across, down = zip(*places, strict=True)
    panel.series(across, down, elements["name"], {label: [text or "none" for text in texts]}, INK, UNSEEN)

    panel.text(9.5, 0.2, label, font_weight="bold", font_size=14)
    for step in range(_KEY_STEPS):
        panel.shapes([box(3.5 + step, 4.5 + step, 1, 1.4)], to_hex(colormaps[colours]((step + 0.5) / _KEY_STEPS)))
    for step in (0, _KEY_STEPS // 2, _KEY_STEPS):
        panel.text(3.5 + step, 1.9, f"{scale.inverse(step / _KEY_STEPS):,.{decimals}f}", font_size=13)
    return panel
