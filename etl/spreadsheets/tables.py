"""The tables in a user's file: where each starts, and what its rows hold."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hessdb.etl.spreadsheets.grid import Grid, text_grid, where
from hessdb.etl.spreadsheets.numerals import Mark, decimal_mark, is_missing, read_numbers
from hessdb.etl.spreadsheets.text import decode
from hessdb.etl.spreadsheets.workbook import WORKBOOKS, read_workbook
from hessdb.schema.plumbing.errors import HessdbError

MAX_TEXT_MB, MAX_WORKBOOK_MB = 200, 50
_ASIDE = (
    r"(?i)(grand |sub)?(totals?|sum|mean|average|avg|median|std|std?\.? ?dev)( value| of .*| ?\(.*\))?[.:]?"
    r"|(#[^0-9]|//|%).*|#"
)
HEADER_SEARCH_ROWS = 30


class SheetTable(NamedTuple):
    sheet: str
    separator: str
    names: list[str]  # of the header's cells, some perhaps empty
    cells: pd.DataFrame  # text, indexed by line; its columns are numbered, and may outnumber the names
    formats: pd.DataFrame  # as in its grid

    def format_of(self, place: int) -> pd.Series:
        return self.formats.get(place, pd.Series(dtype="str")).reindex(self.cells.index, fill_value="")

    def mark_of(self, places: Iterable[int]) -> Mark | None:
        """The decimal mark of the typed numbers in these columns. A comma does not go with commas between cells."""
        typed = (self.cells[place][self.format_of(place) == ""] for place in places)
        return decimal_mark(typed, "point" if self.separator in {",", " ", "  "} else None)

    def numbers_of(self, place: int, mark: Mark | None) -> pd.Series:
        """A column in which every cell must be a number, or missing."""
        cells = self.cells[place]
        values = read_numbers(cells, mark, is_stored=self.format_of(place) != "")["value"]
        if values.hasnans and len(bad := cells[values.isna() & ~is_missing(cells)]):
            where = f"line {bad.index[0]}: {bad.iloc[0]!r} in the column {self.names[place]!r}"
            raise HessdbError(f"{where} is not a finite number")
        return values

    def text_of(self, rows: pd.Series | slice = slice(None)) -> pd.Series:
        columns = (pa.array(column, pa.large_string()) for _, column in self.cells[rows].items())
        separator = self.separator if self.separator.strip() else " | "
        joined = pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string()))
        return pd.Series(joined, self.cells.index[rows], dtype="str").str.strip(separator)

    def misfits(self) -> pd.Series:
        """Why a row's cells may not stand under the right names."""
        width, is_filled = len(self.names), where(self.cells, lambda texts: texts != "")
        reasons = pd.Series(None, self.cells.index, dtype="str")
        if self.separator in {" ", "  "}:
            reasons[~is_filled[width - 1]] = "fewer cells than the header; write - in an empty one"
        if self.separator in {",", " ", "  "}:
            advice = f"put quotes round a cell that holds a {'comma' if self.separator == ',' else 'space'}"
            reasons[is_filled.iloc[:, width:].any(axis=1)] = f"more cells than the header; {advice}"
        return reasons

    def is_aside(self) -> pd.Series:
        """Comments and rows of totals."""
        is_first = where(self.cells, lambda texts: texts != "").cumsum(axis=1) == 1
        return (is_first & where(self.cells, lambda texts: texts.str.fullmatch(_ASIDE))).any(axis=1)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Say where a failure is."""
    try:
        yield
    except HessdbError as error:
        raise HessdbError(f"{place}: {error}" if place else str(error)) from None


def read_sheets(
    path: Path, *sheets: str | None, encoding: str | None = None, separator: str | None = None
) -> list[Grid]:
    """The named sheets or, if none is named, all that hold anything."""
    is_workbook = path.suffix.lower() in WORKBOOKS
    if path.stat().st_size > (limit := MAX_WORKBOOK_MB if is_workbook else MAX_TEXT_MB) * 10**6:
        raise HessdbError(f"it is larger than the limit of {limit} MB; split it")
    grids = read_workbook(path) if is_workbook else [text_grid(decode(path.read_bytes(), encoding), separator)]
    grids, wanted = [grid for grid in grids if len(grid.cells)], set(filter(None, sheets))
    if not grids:
        raise HessdbError("it is empty")
    if absent := wanted - {grid.sheet for grid in grids}:
        raise HessdbError(f"it has no sheet {min(absent)!r} with data; it has {[g.sheet for g in grids if g.sheet]}")
    return [grid for grid in grids if not wanted or grid.sheet in wanted]


def has_numbers(cells: pd.DataFrame) -> pd.Series:
    return where(cells, lambda texts: texts.str.fullmatch(r"[-−–+]? ?[0-9][-+/0-9.,eE ±()*]*")).any(axis=1)


def find_tables(grid: Grid, is_header: Callable[[list[str]], bool]) -> dict[int, SheetTable]:
    """A table under each line that `is_header` accepts."""

    def headers_among(rows: pd.DataFrame) -> dict[int, list[str]]:
        names = (_names(row, grid.separator) for row in rows.to_numpy().tolist())
        return {line: row for line, row in zip(rows.index, names, strict=True) if is_header(row)}

    # A row of data can hold a word such as `Y` or `alloy`, so a header with numbers is the last resort.
    headers = headers_among(grid.cells[~has_numbers(grid.cells)])
    headers = headers or dict(list(headers_among(grid.cells[:HEADER_SEARCH_ROWS]).items())[:1])
    return {
        line: SheetTable(grid.sheet, grid.separator, headers[line], grid.cells.loc[line + 1 : end - 1], grid.formats)
        for line, end in pairwise([*headers, grid.cells.index[-1] + 1])
    }


def tables_in(grids: list[Grid], is_header: Callable[[list[str]], bool]) -> list[SheetTable]:
    return [table for grid in grids for table in find_tables(grid, is_header).values()]


def _names(row: list[str], separator: str) -> list[str]:
    names = [" ".join(name.split()) for name in row]
    if names[0] == "#" and separator.isspace() and separator != "\t":
        del names[0]
    elif names[0] != "#":
        names[0] = names[0].lstrip("# ")
    while names and not names[-1]:
        names.pop()
    return names
