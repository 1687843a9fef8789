"""One plot, written straight to SVG.

A series is a single path, so a page of 50,000 points has few elements; and panels are drawn apart, so that a phone can
stack them at full size. Matplotlib does neither.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from hessdb.figures.drawing import GREY
from hessdb.report.typesetting import with_minus

INK = "#1c2430"
FONT = 'font-family="Helvetica,Arial,sans-serif" font-size="12"'
SIDE = 242  # of a square plot, in pixels
LINE = 16  # the height of a line of text
LETTER = 7  # about the width of one
_TOP, _RIGHT, _LEFT = 28, 12, 24
_FINE = 10  # steps to a pixel in a series' path


class Mark(NamedTuple):
    """What is drawn at each point. The stroke ends where it began, and has no `m`: figures.js finds points by those."""

    stroke: str
    width: float


DOT, SMALL_DOT, LARGE_DOT, UNSEEN = Mark("h0", 4), Mark("h0", 2.4), Mark("h0", 7), Mark("h0", 0)
CROSS = Mark("l30 30-60-60 30 30 30-30-60 60 30-30", 1.4)
PLUS = Mark("h40h-80h40v40v-80v40", 1.6)


class Axis(NamedTuple):
    label: str
    low: float
    high: float

    @classmethod
    def around(cls, label: str, *values: Any) -> "Axis":
        every = np.concatenate([np.ravel(each) for each in values]).astype(float)
        low, high = np.nanmin(every), np.nanmax(every)
        margin = 0.05 * (high - low) or 0.5
        return cls(label, low - margin, high + margin)

    @property
    def ticks(self) -> dict[float, str]:
        ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)).round(12)
        return {tick: with_minus(f"{tick:zg}") for tick in ticks if self.label and self.low <= tick <= self.high}


class Tips(NamedTuple):
    """What the points of a series say when picked: a name, and labelled values."""

    names: list[str]
    fields: dict[str, list[Any]]


class Panel:
    """Positions are in the axes' units. An axis without a label is not drawn. Text is escaped unless it is `Markup`."""

    def __init__(self, title: str, x: Axis, y: Axis, height: int = SIDE, left: int = 0, width: int = 300) -> None:
        self.title, self.x, self.y, self.width = title, x, y, width
        self.left = left or _LEFT + LETTER * max([3, *map(len, y.ticks.values())])
        self.right, self.bottom = width - _RIGHT, _TOP + height
        self.height = self.bottom + (42 if x.label else 6)
        self.tips: list[Tips] = []
        axes = Markup("{} against {}").format(y.label, x.label).striptags()
        self.summary: list[str] = [axes] if x.label and y.label else []  # for those who cannot see it
        self._parts: list[str] = []
        self._write(0, 14, title, font_weight="bold", font_size=13)
        self._draw_axes()

    def pixels(self, x: Any, y: Any) -> np.ndarray:
        across = (np.asarray(x, float) - self.x.low) / (self.x.high - self.x.low)
        up = (np.asarray(y, float) - self.y.low) / (self.y.high - self.y.low)
        return np.column_stack([self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - _TOP)])

    def series(
        self, x: Any, y: Any, names: Any, fields: Mapping[str, Any], colour: str, mark: Mark = DOT, key: str = ""
    ) -> None:
        """Points that can be picked, from left to right. `key` names them under the plot."""
        if not len(x):
            return
        order = np.argsort(np.asarray(x), kind="stable")
        self.tips.append(Tips(_taken(names, order), {label: _taken(each, order) for label, each in fields.items()}))
        self._mark(self.pixels(x, y)[order], colour, mark, class_="series")
        if key:
            self.key(key, colour, LARGE_DOT if mark in (DOT, SMALL_DOT) else mark)

    def key(self, text: str, colour: str, mark: Mark = LARGE_DOT) -> None:
        self.height += LINE
        self._mark(np.array([[8, self.height - 10]]), colour, mark)
        self._write(18, self.height - 6, text)
        self.summary.append(text)

    def lines(self, strokes: Sequence[tuple[Any, Any]], colour: str, width: float = 1) -> None:
        """Each stroke is its points' x and y."""
        self._add("path", d=self._path(strokes, ""), stroke=colour, stroke_width=width, fill="none")

    def shapes(self, outlines: Sequence[tuple[Any, Any]], colour: str, **style: Any) -> None:
        self._add("path", d=self._path(outlines, "z"), fill=colour, **style)

    def text(self, x: float, y: float, text: str, anchor: str = "middle", down: float = 4, **style: Any) -> None:
        [(across, up)] = self.pixels(x, y)
        self._write(across, up + down, text, text_anchor=anchor, **style)

    @property
    def svg(self) -> Markup:
        name = ". ".join(filter(None, [self.title, *self.summary]))
        size = f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}"'
        start = Markup(f'<svg {size} {FONT} fill="{INK}" role="img" aria-label="{{}}">').format(name)
        return start + Markup("".join(self._parts) + "</svg>")

    def _draw_axes(self) -> None:
        path = ""
        if self.x.label:
            path += f"M{self.left} {self.bottom}H{self.right}"
            self._write((self.left + self.right) / 2, self.bottom + 33, self.x.label, text_anchor="middle")
        if self.y.label:
            path += f"M{self.left} {_TOP}V{self.bottom}"
            self._write(-(_TOP + self.bottom) / 2, 11, self.y.label, text_anchor="middle", transform="rotate(-90)")
        for tick, text in self.x.ticks.items():
            [(across, _)] = self.pixels(tick, self.y.low)
            path += f"M{across:.1f} {self.bottom}v4"
            self._write(across, self.bottom + LINE, text, text_anchor="middle")
        for tick, text in self.y.ticks.items():
            [(_, up)] = self.pixels(self.x.low, tick)
            path += f"M{self.left} {up:.1f}h-4"
            self._write(self.left - 6, up + 4, text, text_anchor="end")
        self._add("path", d=path, stroke=GREY, fill="none")

    def _mark(self, pixels: np.ndarray, colour: str, mark: Mark, **style: Any) -> None:
        steps = np.diff(np.rint(pixels * _FINE).astype(int), axis=0, prepend=0).tolist()
        path = "".join([f"m{across} {down}{mark.stroke}" for across, down in steps]).replace(" -", "-")
        style |= {"stroke": colour, "stroke_width": round(mark.width * _FINE), "stroke_linecap": "round"}
        self._add("path", d=path, transform=f"scale({1 / _FINE})", fill="none", **style)

    def _path(self, strokes: Sequence[tuple[Any, Any]], end: str) -> str:
        return "".join("M" + " ".join(f"{value:.1f}" for value in self.pixels(*each).flat) + end for each in strokes)

    def _write(self, x: float, y: float, text: str, **style: Any) -> None:
        if text:
            self._add("text", text, x=f"{x:.0f}", y=f"{y:.0f}", **style)

    def _add(self, tag: str, text: str = "", **style: Any) -> None:
        attributes = "".join(f' {name.strip("_").replace("_", "-")}="{value}"' for name, value in style.items())
        self._parts.append(f"<{tag}{attributes}>{Markup.escape(text)}</{tag}>")


def box(left: float, right: float, low: float, high: float) -> tuple[list[float], list[float]]:
    """An outline for `Panel.shapes`."""
    return [left, right, right, left], [low, low, high, high]


def _taken(values: Any, order: np.ndarray) -> list[Any]:
    """Numbers are rounded to thousandths, as energies are given, unless all are small. What is missing is None."""
    taken = np.asarray(values)[order]
    if taken.dtype.kind == "f":
        taken = taken.round(3 if (np.abs(taken) > 0.1).any() else 6)
    return np.where(pd.isna(taken), np.array(None), taken).tolist()
