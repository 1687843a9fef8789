"""A hull at one temperature: its shape, and the oxygen pressures at which each phase lasts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hessdb.figures.drawing import COMPUTED, ENERGY, GREY, MEASURED, styled
from hessdb.figures.geometry import (
    FAR_ABOVE_EV_ATOM,
    in_drawing_order,
    nearest_to_hull,
    oxygen_bars,
    places_of,
    tie_lines,
)
from hessdb.reactions.hull import Equilibrium, labels_of


def save_equilibrium(equilibrium: Equilibrium, rows: pd.DataFrame, path: Path) -> None:
    """Of its rows. A hull that has no shape is drawn as distances."""
    rows = rows.assign(
        label=labels_of(rows),
        energy=rows[equilibrium.energy_column],
        colour=np.where(rows["basis"] == "measured", MEASURED, COMPUTED),
    )
    held_bar = equilibrium.pressures.get("O2")
    lasting = oxygen_bars(rows, held_bar)
    with styled():
        figure = Figure((12 if len(lasting) else 7, 5.5))
        axes = figure.add_subplot(1, 2 if len(lasting) else 1, 1)
        if equilibrium.has_shape:
            _draw_shape(axes, rows, in_drawing_order(equilibrium.system.symbols))
        else:
            _draw_distances(axes, nearest_to_hull(rows))
        if len(lasting):
            _draw_oxygen(figure.add_subplot(1, 2, 2), lasting, held_bar)
        figure.suptitle(f"{equilibrium.title}. Blue is measured; orange is computed or predicted", size=9.5)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None})


def _draw_shape(axes: Axes, rows: pd.DataFrame, symbols: Sequence[str]) -> None:
    rows = rows[rows["e_above_hull_ev_atom"] < FAR_ABOVE_EV_ATOM]
    places = places_of(rows["formula"], symbols)
    x, y = places.T
    energy, is_stable = rows["energy"].to_numpy(), rows["is_stable"].to_numpy()
    if len(symbols) == 2:
        y = energy
        axes.plot(*zip(*sorted(zip(x[is_stable], y[is_stable], strict=True)), strict=True), color=GREY, linewidth=0.8)
        kind = "Gibbs energy" if "gibbs_energy_ev_atom" in rows else "Enthalpy"
        axes.set(xlabel=f"Fraction of {symbols[1]}", ylabel=f"{kind} of formation {ENERGY}")
    else:
        for ends in tie_lines(places[is_stable], energy[is_stable]):
            axes.plot(*ends.T, color=GREY, linewidth=0.5)
        axes.set_aspect("equal")
        axes.set_axis_off()
    faces = np.where(is_stable, rows["colour"], "white")
    axes.scatter(x, y, np.where(is_stable, 30, 14), faces, edgecolors=rows["colour"], linewidths=0.8, zorder=3)
    axes.margins(0.07, 0.1)
    scale, taken = np.array([1, max(np.ptp(y), 1e-3)]), list[np.ndarray]()
    for label, spot in zip(rows["label"][is_stable], np.column_stack([x, y])[is_stable], strict=True):
        offset = np.array([0, 0.025]) * scale
        while any((np.abs(spot - offset - other) < (0.11, 0.035) * scale).all() for other in taken):
            offset += np.array([0, 0.012]) * scale
        taken.append(spot - offset)
        backing = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.3}
        leader = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0}
        axes.annotate(label, spot, tuple(taken[-1]), ha="center", va="top", size=8, bbox=backing, arrowprops=leader)


def _draw_distances(axes: Axes, rows: pd.DataFrame) -> None:
    errors = rows["decomposition_uncertainty_ev_atom"].fillna(0)
    axes.barh(rows["label"], rows["decomposition_ev_atom"], xerr=errors, color=rows["colour"], error_kw={"lw": 0.7})
    axes.axvline(0, color=GREY, linewidth=0.7)
    axes.set_xlabel(f"Energy above the best mixture of the others {ENERGY}")


def _draw_oxygen(axes: Axes, rows: pd.DataFrame, held_bar: float | None) -> None:
    low, high = rows["low"], rows["high"]
    axes.barh(rows["label"], high - low, left=low, color=rows["colour"], height=0.6)
    if held_bar:
        axes.axvline(np.log10(held_bar), color="black", linewidth=0.8, linestyle="--")
    axes.set(xlim=(low.min(), high.max()), xlabel="log10 of the oxygen pressure (bar) at which it lasts")
