"""What the figures share. figures.js adds the style, and places the `labels` so that none covers another."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

Chart = dict[str, Any]
Trace = dict[str, Any]

# Shapes differ too, for readers who see no colour.
COLOURS = {"measured": "#1f5fa8", "computed": "#c2620a", "predicted": "#8b3fb5", "estimated": "#64748b"}
SHAPES = {"measured": "circle", "computed": "square", "predicted": "diamond", "estimated": "triangle-up"}
GREY = "#94a3b8"


def chart(title: str, traces: Iterable[Trace], labels: Sequence[Any] = (), **layout: Any) -> Chart:
    """In plain lists, with None for NaN. The title is markup."""
    figure = {"title": title, "data": list(traces), "layout": layout, "labels": labels}
    return json.loads(json.dumps(figure, default=lambda array: array.tolist()), parse_constant=lambda _: None)


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **settings}


def named_rows(names: Sequence[str]) -> dict[str, Any]:
    """The layout for one name a row, from the top down. Two rows may have the same name."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.4, -0.6]}
    return {"yaxis": ticks | {"fixedrange": True, "zeroline": False, "ticks": ""}, "height": 130 + 25 * len(names)}


def dots(
    basis: str, x: Any, y: Any, tips: Iterable[str], *, is_open: bool = False, size: int = 10, **more: Any
) -> Trace:
    colour = COLOURS[basis]
    marker = {"color": "white" if is_open else colour, "symbol": SHAPES[basis], "size": size}
    marker["line"] = {"color": colour, "width": 1.3}
    about = {"name": basis.capitalize(), "hovertext": list(tips), "hoverinfo": "text"}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "cliponaxis": True, **about, **more}


def line(x: Any, y: Any, colour: str, *, width: float = 1.5, dash: str = "solid", **more: Any) -> Trace:
    style = {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
    return {"x": x, "y": y, **style, "hoverinfo": "skip", "showlegend": False, **more}


def error_bars(basis: str, below: Any, above: Any) -> dict[str, Any]:
    ends = {"arrayminus": np.asarray(below, float), "array": np.asarray(above, float), "symmetric": False}
    return {"type": "data", **ends, "color": COLOURS[basis], "thickness": 1.3, "width": 3}


def tip(heading: str, *lines: str | None) -> Markup:
    """plotly.js reads tags in text, so whatever is not Markup already is escaped."""
    return Markup("<br>").join([Markup("<b>{}</b>").format(heading), *filter(None, lines)])
