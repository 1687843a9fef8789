"""A user's table of numbers, or her list of formulas."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hessdb.etl.spreadsheets.grid import Grid, where
from hessdb.etl.spreadsheets.numerals import Mark, is_missing, is_number
from hessdb.etl.spreadsheets.tables import HEADER_SEARCH_ROWS, SheetTable, naming, read_sheets, tables_in
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.plumbing.errors import HessdbError

# Where a table has several such columns, the earliest name here wins.
FORMULA_NAMES = (
    "(chemical |chem |pretty |reduced |full |empirical |molecular )?formula[es]?( pretty)?|(summen)?formel|formule",
    "(nominal |chemical )?compositions?|stoichiometry",
    "compounds?( name| formula)?|verbindung|compose|compuesto|substances?|species|materials?",
    "samples?( name)?|name|phase|alloy|oxide|mineral",
)
_COMPOUND = rf"(?:(?:{'|'.join(SYMBOLS)})[0-9.() ]*){{2,}}"


class NumericTable(NamedTuple):
    numbers: pd.DataFrame  # floats, indexed by line; NaN where a cell is empty
    labels: pd.DataFrame  # the columns of text
    units: dict[str, str]  # from a row of units under the header
    skipped: list[str]  # "line 9: ..." for each row that is not data


@lru_cache(4096)
def plain_name(name: str) -> str:
    """Lower-case words, without accents or punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+|[±%∆]", letters.lower()))


def formula_column(names: list[str]) -> int | None:
    plain = [plain_name(name) for name in names]
    places = (place for pattern in FORMULA_NAMES for place, name in enumerate(plain) if re.fullmatch(pattern, name))
    return next(places, None)


def read_numeric_table(
    path: Path, target: str, decimal: Mark | None = None, sheet: str | None = None, encoding: str | None = None
) -> NumericTable:
    """The table with a column `target`. That column is named as asked, whatever its case in the file."""

    def places(names: list[str]) -> list[int]:
        tests = (str, plain_name, lambda name: plain_name(re.sub(r"[(\[（].*", "", name)))
        found = ([place for place, name in enumerate(names) if test(name) == test(target)] for test in tests)
        return next(filter(None, found), [])

    with naming(path):
        grids = read_sheets(path, sheet, encoding=encoding)
        table = _only(tables_in(grids, lambda row: bool(places(row))), grids, target)
        names = [name or f"column_{place + 1}" for place, name in enumerate(table.names)]
        if len(found := places(table.names)) == 1:
            names[found[0]] = target
        if len(found) > 1 or len(set(names)) < len(names):
            raise HessdbError(f"two columns are named {target if found[1:] else max(names, key=names.count)!r}")

        is_numeric = where(table.cells.iloc[:, : len(names)], is_number)
        is_skipped = table.is_aside() | ~is_numeric.any(axis=1)
        if is_skipped.all():
            raise HessdbError("it has no rows of numbers under its header")
        if len(misfits := table.misfits()[~is_skipped].dropna()):
            raise HessdbError(f"line {misfits.index[0]}: {misfits.iloc[0]}")
        cells = table.cells.iloc[:, : len(names)].set_axis(names, axis=1)
        has_units = not is_numeric.iloc[0].any() and not is_missing(cells[target]).iloc[0]
        units = {name: unit.strip("()[]") for name, unit in cells.iloc[0].items() if unit and has_units}
        skipped = [f"line {line}: {text}" for line, text in table.text_of(is_skipped).items()]
        skipped = skipped[1:] if has_units else skipped

        cells, is_numeric = cells[~is_skipped], is_numeric[~is_skipped].set_axis(names, axis=1)
        is_mostly = 2 * is_numeric.sum() > (~where(cells, is_missing)).sum()
        mostly = [name for name in names if name == target or is_mostly[name]]
        table = table._replace(names=names, cells=table.cells[~is_skipped])
        mark = decimal or table.mark_of(map(names.index, mostly))
        numbers = pd.DataFrame({name: table.numbers_of(names.index(name), mark) for name in mostly})
        return NumericTable(numbers, cells.drop(columns=mostly), units, skipped)


def read_formulas(path: Path, sheet: str | None = None, encoding: str | None = None) -> list[str]:
    """The formulas as typed, from a table's formula column or from a bare list. An empty cell is kept as ""."""
    with naming(path):
        grids = read_sheets(path, sheet, encoding=encoding)
        if tables := tables_in(grids, heads_formulas):
            table = _only(tables, grids, "formula")
            return table.cells.loc[~table.is_aside(), formula_column(table.names)].tolist()
        cells = grids[0].cells.loc[:, (grids[0].cells != "").any()]
        if len(grids) > 1 or min(cells.shape) > 1:
            raise HessdbError("it has several columns or sheets, and no column named formula")
        return [text for text in cells.to_numpy().ravel() if not text.startswith("#")]


def heads_formulas(row: list[str]) -> bool:
    """Beside a formula, a word such as `oxide` is data."""
    if (place := formula_column(row)) is None:
        return False
    is_vague = re.fullmatch(FORMULA_NAMES[-1], plain_name(row[place]))
    return not (is_vague and any(re.fullmatch(_COMPOUND, cell) for cell in row))


def _only(tables: list[SheetTable], grids: list[Grid], column: str) -> SheetTable:
    """The one table, joined up where its header is repeated."""
    if not tables:
        fullest = max(grids[0].cells[:HEADER_SEARCH_ROWS].to_numpy().tolist(), key=lambda row: sum(map(bool, row)))
        raise HessdbError(f"it has no column {column!r}; its header seems to be: {', '.join(fullest)[:300]!r}")
    if len(sheets := dict.fromkeys(table.sheet for table in tables)) > 1:
        raise HessdbError(f"the sheets {list(sheets)} each have a column {column!r}; choose one with --sheet")
    same = [table for table in tables if table.names == tables[-1].names]
    if any(len(table.cells) and len(table.names) > 1 for table in tables if table.names != tables[-1].names):
        raise HessdbError(f"it holds several tables with a column {column!r}; keep one")
    return same[0]._replace(cells=pd.concat([table.cells for table in same]))
