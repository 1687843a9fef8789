"""The paper's classes, which are bands of energy, and the maps on which two-term formulas divide them."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from hessdb.figures.drawing import ENERGY
from hessdb.report.analyses import SETS
from hessdb.report.compounds import draw_compounds, draw_doubtful
from hessdb.report.panel import Axis, Panel, box
from hessdb.report.reader import Reader
from hessdb.report.typesetting import plain, subscripted, with_minus

NAMES = {
    2: ["Strongly bound", "Weakly bound"],
    3: ["Strongly bound", "Moderately bound", "Weakly bound"],
    4: ["Very strongly bound", "Strongly bound", "Moderately bound", "Weakly bound"],
}
N_EXAMPLES = 3
_TINT = 0.22  # of a class's colour, in its region of the map


class EnergyClass(NamedTuple):
    name: str
    band: str
    low: float
    high: float
    colour: np.ndarray


def energy_classes(data: Reader) -> list[EnergyClass]:
    """From the most stable up."""
    if not (limits := sorted(data.params("paper_2d").get("class_limits_ev_atom", []))):
        return []
    bands = [f"below {limits[0]:g}", *(f"{a:g} to {b:g}" for a, b in pairwise(limits)), f"above {limits[-1]:g}"]
    names = NAMES.get(len(bands), [f"Class {place + 1}" for place in range(len(bands))])
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(bands)))[:, :3]
    parts = zip(names, bands, pairwise([-np.inf, *limits, np.inf]), colours, strict=True)
    return [EnergyClass(name, with_minus(band), low, high, colour) for name, band, (low, high), colour in parts]


def class_table(data: Reader) -> list[dict[str, Any]]:
    measured = data.measured_points()
    table = []
    for each in energy_classes(data):
        members = measured[measured["energy"].between(each.low, each.high, "left")]
        names = members[members["doubt"].isna()].sort_values("energy", kind="stable")["name"].tolist()
        examples = dict.fromkeys(part[len(part) // 2] for part in np.array_split(names, N_EXAMPLES) if len(part))
        such_as = ", ".join(examples)
        table.append({"Class": each.name, "eV/atom": each.band, "Measured": len(members), "Such as": such_as})
    return table


def descriptor_map(data: Reader) -> list[Panel]:
    """Each two-term formula's plane, tinted by the class that it predicts; a point has the colour of its own class."""
    panels, classes = [], energy_classes(data)
    for model in data.models("paper", "paper_2d", "sisso_2d"):
        if len(terms := data.terms(model)) != 2:
            continue
        first, second = labels = {f"{model}:{term['position']}": plain(term["term"]) for term in terms}
        rows = data.paper_points(first, second)
        x, y = (Axis.around(subscripted(label), rows[feature]) for feature, label in labels.items())
        corners = np.transpose(box(x.low, x.high, y.low, y.high))
        energies = terms[0]["intercept_ev_atom"] + corners @ [term["coefficient"] for term in terms]
        for split, (title, _) in SETS.items():
            panels.append(panel := Panel(f"{title}, by equation {data.equation_numbers[model, 'paper']}", x, y))
            for each in reversed(classes):
                if region := _part_below(corners, energies, each.high):
                    tint = to_hex(tuple(1 - _TINT * (1 - each.colour)))
                    panel.shapes([tuple(np.transpose(region))], tint, stroke="white")
            part, fields = rows[rows["split"] == split], labels | {"energy": f"{title} {ENERGY}"}
            for each in classes:
                members = part[part["energy"].between(each.low, each.high, "left")].assign(class_name=each.name)
                key, colour = f"{each.name}, {each.band} eV/atom", to_hex(tuple(each.colour))
                draw_compounds(panel, members, first, second, fields | {"class_name": "Class"}, colour, key)
            draw_doubtful(panel, part, first, second, fields)
    return panels


def _part_below(corners: np.ndarray, energies: np.ndarray, limit: float) -> list[np.ndarray]:
    """The outline of that part of a polygon where an energy, linear across it, is below a limit."""
    outline = []
    for start, end in pairwise([*range(len(corners)), 0]):
        if energies[start] < limit:
            outline.append(corners[start])
        if (energies[start] < limit) != (energies[end] < limit):
            share = (limit - energies[start]) / (energies[end] - energies[start])
            outline.append(corners[start] + share * (corners[end] - corners[start]))
    return outline
