"""The predicted hull of a binary or ternary system."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hessdb.figures.drawing import COMPUTED, ENERGY, GREY, MEASURED, colour_key, points, styled
from hessdb.figures.geometry import CORNERS, in_drawing_order, places_of, tie_lines
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.names import name_of

MOST_LABELS = 16
N_CANDIDATES = 5  # of the unlikely ones, only so many are drawn
PALEST_EV_ATOM = 0.2
_PROMISING = "#b91c1c"


def save_hull(rows: pd.DataFrame, symbols: Sequence[str], path: Path) -> None:
    with styled():
        figure = Figure((7, 5) if len(symbols) == 2 else (7.5, 6.5))
        draw_hull(figure.add_subplot(), rows, symbols)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None})


def draw_hull(axes: Axes, rows: pd.DataFrame, symbols: Sequence[str]) -> None:
    """Draw rows of `hull_points`. The hull is that of the compounds that some source reports."""
    symbols = in_drawing_order(symbols)
    rows = rows.dropna(subset="formation_energy_ev_atom").sort_values(
        "probability_stable", ascending=False, kind="stable"
    )
    is_long_shot = (rows["status"] == "candidate") & ~rows["is_stable"].astype(bool)
    is_inner = rows["formula"].map(counts_of).map(len) == len(symbols)
    rows = rows[~is_long_shot | is_inner & ((is_long_shot & is_inner).cumsum() <= N_CANDIDATES)].reset_index(drop=True)
    place = places_of(rows["formula"], symbols)
    rows = rows.assign(
        x=place[:, 0],
        y=place[:, 1] if len(symbols) == 3 else rows["formation_energy_ev_atom"],
        name=[name_of(key, counts_of(key)) for key in rows["formula"]],
        is_stable=rows["is_stable"].astype(bool),
    )
    is_candidate = rows["status"] == "candidate"
    vertices, promising = rows[rows["is_stable"] & ~is_candidate], rows[rows["is_stable"] & is_candidate]
    (_draw_binary if len(symbols) == 2 else _draw_ternary)(axes, rows, vertices, symbols)
    _dots(axes, vertices, color=MEASURED, s=34, label="Known, on the hull")
    _dots(axes, promising, color=_PROMISING, s=40, marker="*", label="Candidate, likely to be stable")
    long_shots = rows[is_candidate & ~rows["is_stable"]]
    hollow = {"facecolors": "white", "edgecolors": _PROMISING, "linewidths": 0.8}
    _dots(axes, long_shots, s=20, label="Next likeliest, if it formed", **hollow)
    axes.set_title(f"{'–'.join(symbols)}: predicted hull")
    axes.legend(loc="best" if len(symbols) == 2 else "upper right")
    # The simplest name wins a crowded spot, so that Fe2O3 is not shown as its twin Fe21O32.
    vertices = vertices.sort_values("formula", key=lambda keys: keys.map(_n_atoms), kind="stable")
    _label(axes, pd.concat([vertices, promising, long_shots]), below=len(symbols) == 2)


def _n_atoms(key: str) -> int:
    return sum(counts_of(key).values())


def _draw_binary(axes: Axes, rows: pd.DataFrame, vertices: pd.DataFrame, symbols: Sequence[str]) -> None:
    line = vertices.sort_values("x")
    axes.plot([0, *line["x"], 1], [0, *line["y"], 0], color=MEASURED, linewidth=1)
    axes.vlines(rows["x"], rows["lower_ev_atom"], rows["upper_ev_atom"], GREY, lw=0.7, alpha=0.5, label="90% interval")
    above = rows[~rows["is_stable"]]
    _dots(axes, above[above["status"] != "candidate"], color=GREY, s=16, label="Known, above it")
    measured = rows.dropna(subset="measured_ev_atom")
    cross = {"marker": "x", "linewidths": 1.2, "zorder": 4}
    _dots(axes, measured.assign(y=measured["measured_ev_atom"]), color=COMPUTED, s=26, label="Measured", **cross)
    axes.set(xlim=(0, 1), xlabel=f"Fraction of {symbols[1]}", ylabel=f"Formation enthalpy {ENERGY}")
    axes.margins(y=0.1)


def _draw_ternary(axes: Axes, rows: pd.DataFrame, vertices: pd.DataFrame, symbols: Sequence[str]) -> None:
    for ends in tie_lines(vertices[["x", "y"]].to_numpy(), vertices["formation_energy_ev_atom"].to_numpy()):
        axes.plot(*ends.T, color=MEASURED, linewidth=0.7, zorder=1)
    above = rows[~rows["is_stable"] & (rows["status"] != "candidate")].iloc[::-1]
    shades = {"c": above["decomposition_ev_atom"], "cmap": "YlOrBr_r", "vmin": 0, "vmax": PALEST_EV_ATOM}
    dots = points(axes, above["x"], above["y"], s=20, edgecolors=GREY, linewidths=0.3, **shades)
    assert axes.figure
    colour_key(axes.figure, dots, ax=axes, label=f"Above the hull {ENERGY}", shrink=0.6, extend="max")  # type: ignore[arg-type]
    for symbol, corner in zip(symbols, CORNERS, strict=True):
        x, y = corner + 0.07 * (corner - CORNERS.mean(axis=0))
        axes.text(x, y, symbol, ha="center", va="center", size=11)
    axes.set(xlim=(-0.07, 1.07), ylim=(-0.07, 0.94), aspect="equal")
    axes.set_axis_off()


def _dots(axes: Axes, rows: pd.DataFrame, **style: object) -> None:
    if len(rows):
        points(axes, rows["x"], rows["y"], **({"alpha": 1, "zorder": 3} | style))


def _label(axes: Axes, rows: pd.DataFrame, below: bool) -> None:
    """Name the most stable compounds, skipping any whose name would cover another."""
    axes.autoscale_view()
    to_axes = axes.transData + axes.transAxes.inverted()
    taken: list[np.ndarray] = []
    for row in rows.itertuples():
        spot = to_axes.transform((row.x, row.y))
        if len(taken) < MOST_LABELS and all((np.abs(spot - other) > (0.09, 0.04)).any() for other in taken):
            taken.append(spot)
            backing = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5}
            offset = (0, -12 if below else 6)
            axes.annotate(
                row.name, (row.x, row.y), offset, textcoords="offset points", ha="center", bbox=backing, size=8
            )
