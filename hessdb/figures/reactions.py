"""ΔG against temperature. Reactions that all take up or give off O2 are drawn for one mole of it, as Ellingham did."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hessdb.figures.drawing import GREY, styled
from hessdb.reactions.curves import Curves, curves_of, per_mole_of_oxygen
from hessdb.reactions.reaction import Reaction
from hessdb.reactions.remarks import held_gases
from hessdb.schema.chemistry.units import GAS_CONSTANT

GUIDES_LOG_BAR = (-5, -10, -15, -20, -30, -40)


def save_reactions(reactions: Sequence[Reaction], from_k: float, to_k: float, path: Path) -> None:
    ellingham = per_mole_of_oxygen(reactions)
    with styled():
        figure = Figure((8.5, 5))
        axes = figure.add_subplot()
        for place, reaction in enumerate(ellingham or reactions):
            _draw(axes, reaction, curves_of(reaction, from_k, to_k), f"C{place}")
        axes.axhline(0, color=GREY, linewidth=0.7, zorder=0)
        axes.set(
            xlim=(from_k, to_k), xlabel="Temperature (K)", ylabel="ΔG (kJ a mole of O2)" if ellingham else "ΔG (kJ)"
        )
        if ellingham and "O2" not in reactions[0].pressures:
            _draw_pressures(axes, from_k, to_k)
        title = "Ellingham diagram" if ellingham else "Gibbs energy of reaction"
        axes.set_title(", ".join([title, *held_gases(reactions[0].pressures)]))
        figure.legend(
            loc="outside right upper",
            title="Bands: 90%. Dots: a change of state.\nDashed: partly predicted",
            title_fontsize=8,
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None})


def _draw(axes: Axes, reaction: Reaction, curves: Curves, colour: str) -> None:
    kelvin, gibbs, width = curves.kelvin, curves.gibbs / 1000, curves.width / 1000
    axes.fill_between(kelvin, gibbs - width, gibbs + width, color=colour, alpha=0.15, linewidth=0)
    axes.plot(kelvin, gibbs, "--", color=colour, linewidth=1.2)
    equation = reaction.equation_at(kelvin[0], with_states=False)
    axes.plot(kelvin, np.where(curves.is_measured, gibbs, np.nan), color=colour, label=equation)
    axes.plot(curves.changes_k, np.interp(curves.changes_k, kelvin, gibbs), "o", color=colour, markersize=3.5)


def _draw_pressures(axes: Axes, from_k: float, to_k: float) -> None:
    """An oxide is stable wherever its line lies below that of the oxygen's pressure."""
    bottom, top = axes.get_ylim()
    for log_bar in GUIDES_LOG_BAR:
        slope = GAS_CONSTANT * np.log(10) * log_bar / 1000
        if (end := min(to_k, bottom / slope)) > from_k:
            axes.plot([from_k, end], [slope * from_k, slope * end], ":", color=GREY, linewidth=0.6, zorder=0)
            axes.text(end, slope * end, f"$10^{{{log_bar}}}$ bar", color=GREY, size=7, ha="right", va="bottom")
    axes.set_ylim(bottom, top)
