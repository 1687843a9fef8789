"""The colours and the style that the figures share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import matplotlib.style

if TYPE_CHECKING:  # slow to import, and the report needs only the colours
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import PathCollection
    from matplotlib.colorbar import Colorbar
    from matplotlib.figure import Figure

MEASURED, COMPUTED, GREY = "#1f5fa8", "#d97706", "#6b7280"
ENERGY = "(eV/atom)"

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handletextpad": 0.3,
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "hessdb",
}


def colour_key(figure: Figure, scale: ScalarMappable, **options: Any) -> Colorbar:
    key = figure.colorbar(scale, **options)
    assert key.solids
    key.solids.set(rasterized=False, edgecolor="face", linewidth=0.5)  # vectors throughout, with no seams
    return key


def points(axes: Axes, x: Any, y: Any, **style: Any) -> PathCollection:
    style = {"alpha": 0.75, "linewidths": 0, "clip_on": False} | style
    dots = axes.scatter(x, y, **style)
    dots.set_in_layout(False)
    return dots


def styled() -> Any:
    """A context in which a user's matplotlibrc does not change the figures."""
    return matplotlib.style.context(["default", STYLE])
