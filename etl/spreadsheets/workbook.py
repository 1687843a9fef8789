"""A workbook's visible sheets as grids. calamine reads values, but no percent format, and no merge in .ods."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hessdb.etl.spreadsheets.grid import Grid, check_size, tabulate
from hessdb.etl.spreadsheets.percent_cells import part_of, percent_cells
from hessdb.schema.plumbing.errors import HessdbError

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}

Styled = tuple[str, int, int, int, bool]  # a cell's sheet, line and column; the rows it spans; whether it is in percent


def read_workbook(path: Path) -> list[Grid]:
    suffix = path.suffix.lower()
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [
                workbook.get_sheet_by_name(about.name, load_merged_cells=suffix != ".ods")
                for about in workbook.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            ]
    except CalamineError as error:
        raise HessdbError(f"it is not a readable workbook ({error}); save it again as .xlsx or CSV") from None
    styled = list(_styled_in_ods(path) if suffix == ".ods" else _styled_in_excel(path, sheets))
    return [_grid_of(sheet, styled) for sheet in sheets if sheet.start]


def _grid_of(sheet: CalamineSheet, styled: list[Styled]) -> Grid:
    check_size(sheet.total_height, sheet.total_width)
    rows = sheet.to_python(skip_empty_area=False)
    formats = [["number" if type(cell) in (int, float) else "" for cell in row] for row in rows]
    for name, line, place, n_rows, is_percent in styled:
        if name == sheet.name and line <= len(rows) and place < len(rows[0]):
            cell, format = rows[line - 1][place], "percent" if is_percent else formats[line - 1][place]
            # A cell that is merged downwards, such as a phase, holds for each of its rows.
            for row in range(line - 1, min(line - 1 + n_rows, len(rows))):
                rows[row][place], formats[row][place] = cell, format
    left = sheet.start[1] if sheet.start else 0
    texts = ([repr(c).removesuffix(".0") if isinstance(c, float) else str(c) for c in row[left:]] for row in rows)
    stored = pd.DataFrame([row[left:] for row in formats], range(1, len(rows) + 1))
    return Grid(sheet.name, "", tabulate(enumerate(texts, start=1)), stored)


def _styled_in_excel(path: Path, sheets: list[CalamineSheet]) -> Iterator[Styled]:
    for name, line, place in percent_cells(path):
        yield name, line, place, 1, True
    for sheet in sheets:
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            yield sheet.name, top + 1, left, bottom - top + 1, False


def _styled_in_ods(path: Path) -> Iterator[Styled]:
    def attribute(element: ElementTree.Element, name: str, default: str = "1") -> str:
        return next((value for key, value in element.items() if key.endswith(f"}}{name}")), default)

    for table in ElementTree.fromstring(part_of(path, "content.xml")).iterfind(".//{*}table"):
        line = 1
        for row in table.iterfind(".//{*}table-row"):
            place, height = 0, int(attribute(row, "number-rows-repeated"))
            for cell in row:
                width, span = (int(attribute(cell, f"number-{n}")) for n in ("columns-repeated", "rows-spanned"))
                if (is_percent := attribute(cell, "value-type") == "percentage") or span > 1:
                    for column in range(place, place + width):
                        yield attribute(table, "name"), line, column, max(span, height), is_percent
                place += width
            line += height
