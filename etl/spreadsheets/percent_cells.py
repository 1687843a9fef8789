"""Which cells of an Excel workbook are shown in percent. calamine gives only the stored fraction: 0.005 for 0.5%."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from hessdb.schema.plumbing.errors import HessdbError

Place = tuple[str, int, int]  # a sheet, a line from one, and a column from zero

_BUILT_IN = {9, 10}  # the numbers of Excel's own 0% and 0.00%
# Kinds of record in .xlsb, as Microsoft's specification MS-XLSB numbers them.
_ROW, _FORMAT, _STYLE, _SHEET, _CELL_STYLES_BEGIN = 0, 44, 47, 156, 617
_NUMBER_CELLS = {2, 5, 9}  # packed, in full, and a formula's result


def percent_cells(path: Path) -> Iterator[Place]:
    """The kind of workbook goes by its content, as for calamine, since programs misname what they export."""
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"PK"
    return _in_xls(path) if not is_zipped else _in_xlsb(path) if part_of(path, "workbook.bin") else _in_xlsx(path)


def part_of(path: Path, name: str) -> bytes:
    """A file within a zipped workbook; empty if there is none."""
    with ZipFile(path) as archive:
        return b"".join(archive.read(part) for part in archive.namelist() if part in {name, f"xl/{name}"})


def _is_percent(number_format: str) -> bool:
    """A sign that is quoted or escaped is only shown, and scales nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _in_xlsx(path: Path) -> Iterator[Place]:
    if not re.search(rb'numFmtId="(9|10)"|%', part_of(path, "styles.xml")):
        return  # openpyxl is slow
    from openpyxl import load_workbook

    with path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                if isinstance(cell.value, int | float) and _is_percent(cell.number_format):
                    yield sheet.title, cell.row, cell.column - 1


def _in_xls(path: Path) -> Iterator[Place]:
    import xlrd

    try:
        book = xlrd.open_workbook(str(path), formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except Exception as error:  # xlrd meets a malformed file with errors of any kind
        raise HessdbError(f"its cells' formats cannot be read ({error}); save it again as .xlsx or CSV") from None
    formats = {number for number, known in book.format_map.items() if _is_percent(known.format_str or "")}
    styles = {style.xf_index for style in book.xf_list if style.format_key in formats}
    for sheet in book.sheets():
        for line, row in enumerate(sheet.get_rows(), start=1):
            for column, cell in enumerate(row):
                if cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in styles:
                    yield sheet.name, line, column


def _in_xlsb(path: Path) -> Iterator[Place]:
    if not (styles := _percent_styles(part_of(path, "styles.bin"))):
        return
    links = ElementTree.fromstring(part_of(path, "_rels/workbook.bin.rels"))
    parts = {link.get("Id"): link.get("Target", "").lstrip("/") for link in links}
    for sheet in (body for kind, body in _records(part_of(path, "workbook.bin")) if kind == _SHEET):
        sheet.seek(8)  # past its visibility and number
        link, name, line = _text(sheet), _text(sheet), 0
        for kind, body in _records(part_of(path, parts.get(link, ""))):
            if kind == _ROW:
                line = 1 + _number(body, 4)
            elif kind in _NUMBER_CELLS:
                column, style = _number(body, 4), _number(body, 3)
                if style in styles:
                    yield name, line, column


def _percent_styles(content: bytes) -> set[int]:
    percent_formats, format_of_style = set(_BUILT_IN), list[int]()
    for kind, body in _records(content):
        if kind == _FORMAT:
            number = _number(body, 2)
            if _is_percent(_text(body)):
                percent_formats.add(number)
        elif kind == _CELL_STYLES_BEGIN:
            format_of_style.clear()  # those so far were named styles, which cells do not count
        elif kind == _STYLE:
            body.seek(2)  # past its parent
            format_of_style.append(_number(body, 2))
    return {style for style, number in enumerate(format_of_style) if number in percent_formats}


def _records(content: bytes) -> Iterator[tuple[int, io.BytesIO]]:
    stream = io.BytesIO(content)
    while stream.tell() < len(content):
        kind, size = _varying_number(stream), _varying_number(stream)
        yield kind, io.BytesIO(stream.read(size))


def _varying_number(stream: io.BytesIO) -> int:
    """Seven bits a byte, lowest first. The eighth says that more follow."""
    byte = _number(stream, 1)
    return byte if byte < 128 else byte - 128 + 128 * _varying_number(stream)


def _number(stream: io.BytesIO, n_bytes: int) -> int:
    return int.from_bytes(stream.read(n_bytes), "little")


def _text(stream: io.BytesIO) -> str:
    return stream.read(2 * _number(stream, 4)).decode("utf-16-le", "replace")
