"""What the figures share: their style, points that name their compound, and SVG that is the same in every build."""

import io
import re
from collections.abc import Iterable
from html import escape
from math import ceil
from typing import Any

import matplotlib.style
import numpy as np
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

TITLES = {
    "paper_1d": "Rebuilt descriptor, one term",
    "paper_2d": "Rebuilt descriptors, two terms",
    "sisso_1d": "SISSO, one term",
    "sisso_2d": "SISSO, two terms",
    "sisso_3d": "SISSO, three terms",
    "sisso_best": "Bonding formula",
    "svr": "Support vector regression",
    "kernel_ridge": "Kernel ridge",
    "random_forest": "Random forest",
    "forest_with_structure": "Forest with structure",
    "forest_without_structure": "Forest without structure",
    "cgcnn": "Pretrained CGCNN",
    "multifidelity": "Multifidelity model",
    "mp": "Materials Project",
    "oqmd": "OQMD",
}

_HOVER = "hover:"


def title_of(model: str) -> str:
    return TITLES.get(model, model)


def unit_text(unit: str | None) -> str:
    return (unit or "").replace("eV^0.5", "√eV").replace("^2", "²").replace("^3", "³")


def spaced(latex: str) -> str:
    """With a thin space between factors, since a symbol can have several letters."""
    return re.sub(r"(?<=[}A-Za-z])(?<!\\cdot) (?=[A-Za-z]|\\(?!cdot))", r" \\, ", latex)


def math_label(latex: str) -> str:
    return f"${spaced(latex)}$".replace(r"\frac", r"\dfrac")


def colour_key(figure: Figure, scale: ScalarMappable, **options: Any) -> Colorbar:
    key = figure.colorbar(scale, **options)
    assert key.solids
    key.solids.set(rasterized=False, edgecolor="face", linewidth=0.5)  # vectors throughout, with no seams
    return key


def panels(count: int, columns: int = 3, width: float = 3.2, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = ceil(count / columns)
    figure = Figure((width * columns, height * rows))
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def hover(text: str) -> str:
    """A link that `svg_of` turns into a tooltip. In hexadecimal, no text can be mistaken for markup on the way."""
    return _HOVER + text.encode().hex()


def points(axes: Axes, x: Any, y: Any, names: Iterable[str], **style: Any) -> PathCollection:
    style = {"s": 13 if len(x) < 1000 else 6, "alpha": 0.75, "linewidths": 0, "clip_on": False} | style
    dots = axes.scatter(x, y, **style)
    dots.set_urls([hover(f"{name} ({a:.4g}, {b:.4g})") for name, a, b in zip(names, x, y, strict=True)])
    dots.set_in_layout(False)
    return dots


def diagonal(axes: Axes, *others: Axes) -> None:
    """Give parity plots one square frame, and the line of perfect agreement."""
    extents = np.array([each.dataLim.extents for each in (axes, *others)])
    limits = extents.min() - 0.15, extents.max() + 0.15
    for each in (axes, *others):
        each.plot(limits, limits, color=GREY, linewidth=0.7, zorder=0)
        each.set(xlim=limits, ylim=limits, aspect="equal")
        each.locator_params(integer=True)


def svg_of(figure: Figure, name: str) -> str:
    """The figure, with ids that differ from those of any other figure on the page."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    svg = text.getvalue()
    svg = re.sub(r'(?<=\sid=")|(?<=href="#)|(?<=url\(#)', f"{name}-", svg[svg.index("<svg") :])
    svg = re.sub(
        rf'<a xlink:href="{_HOVER}(\w*)"[^>]*>(.*?)</a>',
        lambda link: f"<g><title>{escape(bytes.fromhex(link[1]).decode())}</title>{link[2].strip()}</g>",
        svg,
        flags=re.DOTALL,
    )
    return re.sub(r"\n +", "\n", svg)


def styled() -> Any:
    """A context in which a user's matplotlibrc does not change the figures."""
    return matplotlib.style.context(["default", STYLE])
