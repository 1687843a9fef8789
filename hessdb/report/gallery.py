"""The figures of a report: their panels side by side in files, and what the page's script needs of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from hessdb.report.panel import Panel

SLOT = "<!--panel-->"
_GAP = 20


def sheet(panels: Sequence[Panel]) -> str:
    """An SVG document with a slot for each panel: three to a row, or two where that leaves no gap."""
    columns = 2 if len(panels) == 4 else min(3, len(panels))
    across, down = panels[0].width + _GAP, max(panel.height for panel in panels) + _GAP
    places = [divmod(place, columns) for place in range(len(panels))]
    width, height = columns * across, (places[-1][0] + 1) * down
    slots = (
        f'<g transform="translate({_GAP // 2 + column * across} {_GAP // 2 + row * down})">{SLOT}</g>'
        for row, column in places
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(slots)}</svg>\n'
    )


def svg_file(panels: Sequence[Panel]) -> str:
    first, *others = sheet(panels).split(SLOT)
    return first + "".join(str(panel.svg) + after for panel, after in zip(panels, others, strict=True))


def script_data(figures: Mapping[str, Sequence[Panel]]) -> dict[str, Any]:
    """Each figure's sheet and tooltips. Panels share many of their columns, so a tooltip gives each by its number."""
    numbers: dict[tuple[Any, ...], int] = {}

    def number(column: list[Any]) -> int:
        return numbers.setdefault(tuple(column), len(numbers))

    def tips_of(panel: Panel) -> list[dict[str, Any]]:
        return [
            {"names": number(names), "fields": [[label, number(column)] for label, column in fields.items()]}
            for names, fields in panel.tips
        ]

    described = {
        name: {"sheet": sheet(panels).split(SLOT), "tips": [tips_of(panel) for panel in panels]}
        for name, panels in figures.items()
    }
    return {"figures": described, "columns": list(numbers)}
