"""A system's hull, from the rows of `hessdb.hull`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from types import SimpleNamespace

import numpy as np
import pandas as pd
from markupsafe import Markup

from hessdb.explorer.charts.parts import (
    COLOURS,
    GREY,
    Chart,
    Trace,
    axis,
    chart,
    dots,
    error_bars,
    line,
    named_rows,
    tip,
)
from hessdb.explorer.links import compound_url
from hessdb.explorer.typesetting import chemical
from hessdb.explorer.units import Unit, number
from hessdb.figures.geometry import (
    FAR_ABOVE_EV_ATOM,
    in_drawing_order,
    nearest_to_hull,
    oxygen_bars,
    places_of,
    tie_lines,
)
from hessdb.output import records_of
from hessdb.reactions.hull import Equilibrium


def hull_chart(equilibrium: Equilibrium, rows: pd.DataFrame, title: str, unit: Unit) -> Chart:
    """The `rows` also have each phase's `label`, and its `energy` in eV/atom."""
    symbols = in_drawing_order(equilibrium.system.symbols)
    if not equilibrium.has_shape:
        return _distances(nearest_to_hull(rows)[::-1], title, unit)
    rows = rows[rows["e_above_hull_ev_atom"] < FAR_ABOVE_EV_ATOM]
    x, y = places_of(rows["formula"], symbols).T
    if len(symbols) == 3:
        return _triangle(rows.assign(x=x, y=y), title, unit)
    kind = "G" if equilibrium.system.kelvin else "H"
    return _binary(rows.assign(x=x, y=unit.of(rows["energy"])), symbols, kind, title, unit)


def oxygen_chart(equilibrium: Equilibrium, rows: pd.DataFrame, title: str) -> Chart | None:
    held_bar = equilibrium.pressures.get("O2")
    if (rows := oxygen_bars(rows, held_bar)).empty:
        return None
    traces = []
    for basis, own in rows.assign(y=range(len(rows))).groupby("basis"):
        ends = zip(own["label"], own["log10_po2_from"], own["log10_po2_to"], strict=True)
        tips = [tip(chemical(label), f"from {number(low)} to {number(high)}", basis) for label, low, high in ends]
        bars = {"type": "bar", "orientation": "h", "y": own["y"], "base": own["low"], "x": own["high"] - own["low"]}
        style = {"width": 0.6, "marker": {"color": COLOURS[basis]}, "name": basis.capitalize()}
        traces.append(bars | style | {"hovertext": tips, "hoverinfo": "text"})
    if held_bar:
        traces.append(line([np.log10(held_bar)] * 2, [-1, len(rows)], "#0f172a", dash="dash"))
    xaxis = axis("log<sub>10</sub> of the O<sub>2</sub> pressure (bar)", range=[rows["low"].min(), rows["high"].max()])
    names = named_rows([chemical(label) for label in rows["label"]])
    return chart(title, traces, xaxis=xaxis, barmode="overlay", showlegend=True, **names)


def _binary(rows: pd.DataFrame, symbols: Sequence[str], kind: str, title: str, unit: Unit) -> Chart:
    stable = rows[rows["is_stable"]].sort_values("x")
    rows = rows.assign(error_y=unit.of(rows["uncertainty_ev_atom"]))
    hull = line(stable["x"], stable["y"], "#475569", fill="tozeroy", fillcolor="#1f5fa80d")
    xaxis = axis(f"Fraction of {symbols[1]} atoms", range=[-0.06, 1.06], zeroline=False)
    yaxis = axis(f"Δ<sub>f</sub>{kind} ({unit.per_atom})")
    return chart(title, [hull, *_phases(rows, unit)], _labels(rows), xaxis=xaxis, yaxis=yaxis, height=500)


def _triangle(rows: pd.DataFrame, title: str, unit: Unit) -> Chart:
    stable = rows[rows["is_stable"]]
    gap = np.full((1, 2), np.nan)
    edges = tie_lines(stable[["x", "y"]].to_numpy(), stable["energy"].to_numpy())
    x, y = np.vstack([part for ends in edges for part in (ends, gap)]).T
    lines = line(x, y, GREY, width=1)
    xaxis = {"visible": False, "range": [-0.1, 1.1]}
    yaxis = {"visible": False, "range": [-0.06, 0.92], "scaleanchor": "x"}
    return chart(title, [lines, *_phases(rows, unit)], _labels(rows), xaxis=xaxis, yaxis=yaxis, height=720)


def _distances(rows: pd.DataFrame, title: str, unit: Unit) -> Chart:
    rows = rows.assign(x=unit.of(rows["decomposition_ev_atom"]), y=range(len(rows)))
    traces = _phases(rows.assign(error_x=unit.of(rows["decomposition_uncertainty_ev_atom"])), unit)
    xaxis = axis(f"Energy above its rivals ({unit.per_atom})", zerolinecolor="#475569")
    return chart(title, traces, xaxis=xaxis, **named_rows([chemical(label) for label in rows["label"]]))


def _phases(rows: pd.DataFrame, unit: Unit) -> Iterator[Trace]:
    """The stable ones are filled, and drawn last."""
    records = sorted(records_of(rows), key=(kind_of := itemgetter("is_stable", "basis")))
    for (is_stable, basis), group in groupby(records, kind_of):
        phases = list(group)
        own = {name: [phase[name] for phase in phases] for name in rows}
        tips = [_tip(SimpleNamespace(**phase), unit) for phase in phases]
        links = list(map(compound_url, own["label"]))
        name = f"{basis.capitalize()}, {'stable' if is_stable else 'not stable'}"
        trace = dots(basis, own["x"], own["y"], tips, is_open=not is_stable, size=11 if is_stable else 7, name=name)
        trace |= {"meta": {"links": links}, "showlegend": True, "legendrank": 1 if is_stable else 2}
        yield trace | {bars: error_bars(basis, own[bars], own[bars]) for bars in ("error_x", "error_y") if bars in own}


def _tip(row: SimpleNamespace, unit: Unit) -> Markup:
    """Its numbers are the table's, for a mole of the phase."""
    size = row.decomposition_ev_atom and abs(row.decomposition_ev_atom)
    distance = unit.with_error(size, row.decomposition_uncertainty_ev_atom, row.n_atoms)
    standing = f"{'Stable by' if row.is_stable else 'Above the hull by'} {distance} {unit.name}"
    energy = f"Energy of formation: {unit.with_error(row.energy, row.uncertainty_ev_atom, row.n_atoms)} {unit.name}"
    return tip(chemical(row.label), row.basis, energy, standing if distance else None)


def _labels(rows: pd.DataFrame) -> list[dict[str, object]]:
    """In the order in which they get room: stable phases first, and of these the simplest."""
    rows = rows.sort_values(["is_stable", "n_atoms"], ascending=[False, True])
    return [
        {"x": row.x, "y": row.y, "text": chemical(row.label), "isMinor": not row.is_stable} for row in rows.itertuples()
    ]
