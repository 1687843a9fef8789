"""Rows laid out for a terminal. Nothing is cut."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest
from typing import Any

WIDTH = 120
GAP = "  "
NARROWEST_TEXT = 30  # text that is folded further is hard to read

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class _Column:
    def __init__(self, name: str, values: Sequence[Any]) -> None:
        self.name, self.cells = shown(name), [shown(value) for value in values]
        self.is_numeric = any(isinstance(value, int | float | Decimal) for value in values)
        self.width = max(1, *map(len, [self.name, *self.cells]))

    def fold_heading(self) -> None:
        self.width = max(1, *map(len, [*self.heading_words, *self.cells]))

    @property
    def heading_words(self) -> list[str]:
        return re.split("(?<=_)", self.name)

    def heading(self) -> list[str]:
        lines = [""]
        for word in self.heading_words:
            if len(lines[-1] + word) > self.width:
                lines.append("")
            lines[-1] += word
        return [piece for line in lines for piece in self.folded(line) if piece]

    def folded(self, cell: str) -> list[str]:
        return [cell] if len(cell) <= self.width else textwrap.wrap(cell, self.width, break_on_hyphens=False)

    def padded(self, cell: str) -> str:
        return cell.rjust(self.width) if self.is_numeric else cell.ljust(self.width)


def table_lines(
    names: Sequence[str], rows: Sequence[Sequence[Any]], notes: Sequence[Any] = (), *, folds_cells: bool = True
) -> Iterator[str]:
    """Each of `notes` stands under its row. Columns that do not fit go on in a block below, beside the first again.

    Without `folds_cells`, every cell stays on one line, to be copied, and the last column runs on past the width.
    """
    columns = [_Column(name, values) for name, *values in zip(names, *rows, strict=True)]
    _fold_headings(columns)
    if folds_cells:
        _fold_cells(columns)
    blocks = _blocks(columns) if folds_cells or len(columns) < 2 else _blocks(columns[:-1], run_on=columns[-1:])
    for place, block in enumerate(blocks):
        if place:
            yield ""
        yield from _side_by_side(block, [column.heading() for column in block])
        yield GAP.join("-" * column.width for column in block)[:WIDTH]
        for row in range(len(rows)):
            yield from _side_by_side(block, [column.folded(column.cells[row]) for column in block])
            if notes and notes[row] and not place:
                yield from paragraph(notes[row], indent="    ")


def paragraph(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(shown(text), WIDTH, initial_indent=indent, subsequent_indent=indent + GAP)


def shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 1e-4 <= abs(value) < 1e12 else f"{value:.1e}"
    return "" if value is None else _CONTROL.sub(" ", str(value))


def _fold_headings(columns: list[_Column]) -> None:
    for column in sorted(columns, key=lambda column: -len(column.name)):
        if _width(columns) > WIDTH:
            column.fold_heading()


def _fold_cells(columns: list[_Column]) -> None:
    natural = [column.width for column in columns]
    limit = min(max(natural), WIDTH)
    while _width(columns) > WIDTH and limit >= NARROWEST_TEXT:
        for column, width in zip(columns, natural, strict=True):
            column.width = min(width, limit)
        limit -= 1


def _blocks(columns: list[_Column], run_on: Sequence[_Column] = ()) -> list[list[_Column]]:
    first, *others = columns
    blocks = [[first]]
    for column in others:
        if _width([*blocks[-1], column]) > WIDTH:
            blocks.append([first])
        blocks[-1].append(column)
    blocks[-1] += run_on
    return blocks


def _width(columns: Sequence[_Column]) -> int:
    return sum(column.width for column in columns) + len(GAP) * (len(columns) - 1)


def _side_by_side(columns: Sequence[_Column], cells: Sequence[Sequence[str]]) -> Iterator[str]:
    for line in zip_longest(*cells, fillvalue=""):
        yield GAP.join(map(_Column.padded, columns, line)).rstrip()
