"""A lab's spreadsheet as reported rows: its tables are found, laid out, and read."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hessdb.etl.lab.choices import Choices, Layout
from hessdb.etl.lab.headers import headed_tables, unheaded_table
from hessdb.etl.lab.layout import decide_layout
from hessdb.etl.lab.objections import rows_marked_by
from hessdb.etl.lab.rows import reported_rows
from hessdb.etl.rows.standardise import parse_compounds
from hessdb.etl.spreadsheets.grid import SEPARATORS, Grid, texts_of, where
from hessdb.etl.spreadsheets.tables import SheetTable, has_numbers, naming, read_sheets
from hessdb.schema.plumbing.errors import HessdbError


class Reported(NamedTuple):
    rows: pd.DataFrame
    layouts: list[Layout]
    skipped: list[str]  # the sheets and lines that are not data


class _Found(NamedTuple):
    line: int  # of the header
    table: SheetTable  # only its data
    asides: pd.DataFrame  # the other lines under the header
    remarks: list[str]  # the title and the footnotes that bear on all of it


def read_spreadsheet(path: Path, choices: Choices) -> Reported:
    """By the layouts among the choices, if there are any. A table that cannot be laid out has its rows rejected."""
    stored = {(layout.sheet, layout.line): layout for layout in choices.layouts}
    separator = choices.layouts[0].separator if stored else SEPARATORS.get(choices.separator or "")
    grids = read_sheets(path, *choices.sheets or (), encoding=choices.encoding, separator=separator)
    found, skipped = _find(grids, choices)
    rows, layouts, refusals = [], [], []
    for line, table, asides, remarks in found:
        try:
            with naming(table.sheet and f"sheet {table.sheet!r}"):
                layout = stored.get((table.sheet, line)) or decide_layout(
                    table, line, remarks, choices, len(found) == 1
                )
        except HessdbError as refusal:
            refusals.append(refusal)
            rows.append(_refused(table, f"{refusal}, or choose sheets with --sheet" if grids[1:] else str(refusal)))
        else:
            layouts.append(layout)
            rows.append(reported_rows(table, layout, asides, choices))
    if not layouts:
        raise refusals[0] if refusals else HessdbError("it has no rows under its header")
    return Reported(pd.concat(rows), layouts, skipped)


def _find(grids: list[Grid], choices: Choices) -> tuple[list[_Found], list[str]]:
    """The tables with rows, and the sheets and lines that are no data."""
    sheets = [(grid, headed_tables(grid, choices)) for grid in grids]
    if choices.sheets or not any(tables for _, tables in sheets):
        sheets = [(grid, tables or unheaded_table(grid)) for grid, tables in sheets]
    found, skipped = [], [f"the sheet {grid.sheet!r}" for grid, tables in sheets if not tables]
    for grid, tables in sheets:
        prose = texts_of(grid.cells.loc[: min(tables, default=0) - 1])
        for line, whole in tables.items():
            is_remark = _is_remark(whole)
            asides, table = whole.cells[is_remark], whole._replace(cells=whole.cells[~is_remark])
            if len(table.cells):
                # What stands between two tables could be a footnote of one, or the title of the other.
                footnotes = texts_of(asides.loc[table.cells.index[-1] :])
                of_all = [footnote for footnote in footnotes if not rows_marked_by(footnote, table).any()]
                found.append(_Found(line, table, asides, [*prose, *of_all]))
            prose = pd.concat([prose, texts_of(asides)])
        skipped += [f"{place_of(grid.sheet, line)}: {text}" for line, text in prose.items()]
    return found, skipped


def place_of(sheet: str, line: int) -> str:
    return f"sheet {sheet!r}, row {line}" if sheet else f"line {line}"


def _is_remark(table: SheetTable) -> pd.Series:
    """Prose, as opposed to a measurement whose formula or value is wrong: it has neither a number nor a formula."""
    has_number = where(table.cells, lambda texts: texts.str.match("[^0-9A-Za-z]*[0-9]")).any(axis=1)
    is_lone = where(table.cells, lambda texts: texts != "").sum(axis=1) == 1
    rows = table.cells[~has_number | is_lone]
    rows = rows[~has_numbers(rows)]
    has_formula = where(rows, _is_formula)
    is_footnote = table.cells[0].str.match(r"[*†‡§ᵃᵇᶜᵈ]+( |$)")
    return table.is_aside() | is_footnote | table.cells.index.isin(rows.index[~has_formula.any(axis=1)])


def _is_formula(texts: pd.Series) -> pd.Series:
    return parse_compounds(texts, typed=False)["key"].notna() & ~texts.str.match("At ")  # At 1000 K is no astatide


def _refused(table: SheetTable, reason: str) -> pd.DataFrame:
    raw = table.text_of()
    unread = {"source_formula": "", "source_value": float("nan"), "source_unit": ""}
    return pd.DataFrame({"source_part": table.sheet, "source_row": raw.index, "raw": raw, "reason": reason} | unread)
