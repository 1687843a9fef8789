"""A sheet or a text file as a grid of text cells, with the line number of each row."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from clevercsv import Sniffer

from hessdb.etl.spreadsheets.numerals import NUMBER
from hessdb.schema.plumbing.errors import HessdbError

MAX_ROWS = 2 * 10**6
MAX_CELLS = 30 * 10**6
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "aligned": "  "}

_CHUNK_ROWS = 20_000
_SAMPLE_LINES = 60
_CELL_BETWEEN_SPACES = {
    "  ": re.compile(r'"[^"]*"|\S+(?: \S+)*'),
    " ": re.compile(r'"[^"]*"|\S+(?: (?:±|\+/?-) ?\S+| [(\[][^()\[\]]*[)\]]| / \S+)*'),
}

Record = tuple[int, Sequence[str]]


class Grid(NamedTuple):
    sheet: str  # empty for a text file
    separator: str  # empty for a workbook or a single column
    cells: pd.DataFrame  # indexed by line, without blank rows; an empty cell is ""
    formats: pd.DataFrame  # like `cells`: "number" or "percent" where a workbook stores one; empty for text


def text_grid(text: str, separator: str | None = None) -> Grid:
    check_size(text.count("\n"), 1)
    separator = separator or _find_separator(text)
    return Grid("", separator, tabulate(_records(text, separator)), pd.DataFrame())


def where(cells: pd.DataFrame, test: Callable[[pd.Series], pd.Series]) -> pd.DataFrame:
    """Test every cell in one call. A pattern is compiled at each call, which a wide table would feel."""
    stacked = pd.concat([column for _, column in cells.items()], ignore_index=True)
    passed = test(stacked).to_numpy(dtype=bool)
    return pd.DataFrame(passed.reshape(cells.shape, order="F"), cells.index, cells.columns)


def texts_of(cells: pd.DataFrame) -> pd.Series:
    """A few rows as prose."""
    return pd.Series([" ".join(filter(None, row)) for row in cells.to_numpy().tolist()], cells.index, dtype="str")


def tabulate(records: Iterable[Record]) -> pd.DataFrame:
    chunks, height, width = [], 0, 0
    records = iter(records)
    while chunk := list(islice(records, _CHUNK_ROWS)):
        lines, rows = zip(*chunk, strict=True)
        height, width = height + len(rows), max(width, *map(len, rows))
        check_size(height, width)
        columns = (pa.array(column, pa.large_string()) for column in zip_longest(*rows, fillvalue=""))
        chunks.append(pd.DataFrame({place: _tidy(column) for place, column in enumerate(columns)}, list(lines)))
    if not width:
        return pd.DataFrame()
    cells = pd.concat(chunks).astype("str").fillna("")
    is_ruled = where(cells, lambda texts: texts.str.fullmatch("|[-=_:+ ]{3,}|```.*"))
    return cells[~is_ruled.all(axis=1)]


def check_size(height: int, width: int) -> None:
    if height > MAX_ROWS or height * width > MAX_CELLS:
        raise HessdbError(f"it is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells; split it")


def _find_separator(text: str) -> str:
    lines = list(islice(filter(str.strip, io.StringIO(text)), _SAMPLE_LINES))
    # Spaces also stand between words, so they are on offer only where they set a number apart from a first cell,
    # and in more lines than a title such as `Table 2. Results` accounts for.
    spaced = [line for line in lines if re.match(r" *[^\t;|,\s]+( +[^\t;|,\s]+)*? +[-−–+]?[0-9][0-9.,eE+-]*\s", line)]
    n_delimited = sum(bool(re.search("[\t;|,]", line)) for line in lines if line not in spaced)
    sample = re.sub(r"\([^()\n]*\)", "", "".join(lines))  # a comma between brackets separates nothing
    may_be_spaces = spaced and len(spaced) >= n_delimited
    dialect = Sniffer().sniff(sample, delimiters="\t;|, " if may_be_spaces else "\t;|,")
    separator = (dialect and dialect.delimiter) or ""
    is_aligned = separator == " " and all(re.match(r"\s*\S+  ", line) for line in spaced)
    return "  " if is_aligned else separator


def _records(text: str, separator: str) -> Iterator[Record]:
    lines = io.StringIO(text)
    if separator in _CELL_BETWEEN_SPACES or not separator:
        split = _CELL_BETWEEN_SPACES[separator].findall if separator else str.splitlines
        for number, line in enumerate(lines, start=1):
            yield number, [cell.strip('"') or cell for cell in split(line)]
        return
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > number and _swallows_rows(cells, separator):
                raise csv.Error
            yield number, tuple(cells)  # which, unlike a list, the garbage collector soon stops following
            number = reader.line_num + 1
    except csv.Error:
        raise HessdbError(f'line {number}: a quotation mark (") is not closed, or a cell is far too long') from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a quoted cell holds what looks like a further row of the table."""
    further = (line.split(separator) for cell in cells for line in cell.split("\n")[1:])
    return any(len(row) >= max(2, len(cells)) and any(re.fullmatch(NUMBER, c.strip()) for c in row) for row in further)


def _tidy(cells: pa.Array) -> pd.api.extensions.ExtensionArray:
    spaced = pc.replace_substring_regex(cells, "[\u00a0\u2007\u2009\u202f]", " ")
    return pd.array(pc.utf8_trim(spaced, " \t\n\u3000\u200b\ufeff"), "str")
