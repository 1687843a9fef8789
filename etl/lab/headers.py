"""The tables of a lab file, each with its header rows joined into one name a column."""

from itertools import dropwhile

import pandas as pd

from hessdb.etl.lab.choices import Choices
from hessdb.etl.lab.names import read_name
from hessdb.etl.spreadsheets.grid import Grid
from hessdb.etl.spreadsheets.numerals import is_missing
from hessdb.etl.spreadsheets.tables import SheetTable, find_tables, has_numbers
from hessdb.etl.spreadsheets.tabular import formula_column, heads_formulas, plain_name

_MOST_HEADER_ROWS = 4


def headed_tables(grid: Grid, choices: Choices) -> dict[int, SheetTable]:
    """By the first line of the header. What comes before the first header with an energy in it is a title."""
    chosen = {plain_name(name) for names in (*choices.columns.values(), [choices.column or "?"]) for name in names}

    def is_header(row: list[str]) -> bool:
        is_chosen = any(plain_name(cell) in chosen for cell in row if cell[:1].isalpha())
        return sum(map(bool, row)) > 1 and (heads_formulas(row) or is_chosen)

    def lacks_energy(table: SheetTable) -> bool:
        return not any(read_name(name).is_energy or plain_name(name) in chosen for name in filter(None, table.names))

    found = find_tables(grid, is_header)
    starts = [_first_line(grid, line, table) for line, table in found.items()]
    tables: dict[int, SheetTable] = {}
    for start, end, (line, table) in zip(starts, [*starts[1:], None], found.items(), strict=False):
        body = table.cells if end is None else table.cells.loc[: end - 1]
        if len(body) and start not in tables:
            tables[start] = _joined(grid, table._replace(cells=body), start, line)
    return dict(dropwhile(lambda item: lacks_energy(item[1]), tables.items()))


def unheaded_table(grid: Grid) -> dict[int, SheetTable]:
    """Where no name is known, the header is the row above the first numbers, if that is as full as they are."""
    first = int(has_numbers(grid.cells).idxmax())
    filled = grid.cells.loc[first][grid.cells.loc[first] != ""].index
    above = grid.cells.loc[: first - 1].tail(1)
    is_header = len(above) and (above[filled] != "").all(axis=None)
    names = above.iloc[0].tolist() if is_header else [""] * (filled[-1] + 1)
    table = SheetTable(grid.sheet, grid.separator, names, grid.cells.loc[first:], grid.formats)
    return {int(above.index[0]) if is_header else first: table}


def _first_line(grid: Grid, line: int, table: SheetTable) -> int:
    """A row just above belongs to the header if it starts to the right of the formulas, as no title does."""
    formula = formula_column(table.names) or 0
    while line - 1 in grid.cells.index and not has_numbers(above := grid.cells.loc[[line - 1]]).any():
        is_merged_down = above.iloc[0, formula] == table.names[formula]
        if any(above.iloc[0, : formula + 1]) and not is_merged_down:
            break
        line -= 1
    return line


def _joined(grid: Grid, table: SheetTable, start: int, line: int) -> SheetTable:
    top = table.cells[:_MOST_HEADER_ROWS]
    under_formula = top[formula_column(table.names) or 0]
    continues = (is_missing(under_formula) | under_formula.str.fullmatch(r"(?i)\W*(units?)?\W*")) & ~has_numbers(top)
    n_below = int(continues.cummin().sum())
    rows = [*grid.cells.loc[start : line - 1].to_numpy().tolist(), table.names, *top[:n_below].to_numpy().tolist()]
    names: list[list[str]] = [[] for _ in grid.cells.columns]
    for row in reversed(rows):
        spanning = ""
        for place, parts in enumerate(names):
            own = row[place] if place < len(row) else ""
            # A name also heads the empty cells to its right, as far as names stand below them.
            spanning = own or (spanning if parts else "")
            if spanning.strip("-–— ") and spanning not in parts:
                parts.insert(0, spanning)
    cells = table.cells[n_below:]
    return table._replace(names=_with_plus_minus([" | ".join(parts) for parts in names], cells), cells=cells)


def _with_plus_minus(names: list[str], cells: pd.DataFrame) -> list[str]:
    """A column of bare ± signs names the next one."""
    for place in cells.columns[:-1]:
        if set(cells[place][:1000]) - {""} == {"±"} and not names[place + 1]:
            names[place], names[place + 1] = "", "±"
    return list(dropwhile(lambda name: not name, reversed(names)))[::-1]
