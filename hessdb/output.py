"""Rows to standard output, and messages to standard error."""

import csv
import json
import math
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from itertools import chain
from typing import TYPE_CHECKING, Any, TextIO

from hessdb.schema.plumbing.errors import HessdbError
from hessdb.tables import table_lines

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

Rows = Iterable[Sequence[Any]]

_WARNINGS: ContextVar[list[str] | None] = ContextVar("warnings", default=None)
_SPREADSHEET_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def add_format_option(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=list(_WRITERS), default="table", help="how to print rows (default: table)")


def warn(message: str) -> None:
    if (collected := _WARNINGS.get()) is None:
        print(f"hessdb: warning: {message}", file=sys.stderr)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """This thread's warnings go to the list, and are not printed."""
    token = _WARNINGS.set(collected := list[str]())
    try:
        yield collected
    finally:
        _WARNINGS.reset(token)


def print_rows(columns: Sequence[str], rows: Rows, format: str) -> None:
    _WRITERS[format](columns, rows)


def print_result(result: "duckdb.DuckDBPyConnection | None", format: str) -> None:
    """Print what a connection has just executed, without holding all of a large CSV in memory."""
    if result is None or not result.description:
        raise HessdbError("there is no SQL statement to run")
    batches = iter(lambda: result.fetchmany(10_000), [])
    print_rows([column[0] for column in result.description], chain.from_iterable(batches), format)


def print_frame(frame: "pd.DataFrame", format: str) -> None:
    print_rows(list(frame.columns), cells_of(frame), format)


def print_answers(frame: "pd.DataFrame", format: str, brief: Sequence[str]) -> None:
    """A table has only the columns that start as one of `brief` does, and each `caveat` under its row."""
    if format != "table":
        return print_frame(frame, format)
    columns = [
        name for name in frame if name.startswith(tuple(brief)) and (name == "name" or frame[name].notna().any())
    ]
    caveats = frame["caveat"].fillna("").tolist()
    sys.stdout.writelines(f"{line}\n" for line in table_lines(columns, list(cells_of(frame[columns])), caveats))


def cells_of(frame: "pd.DataFrame") -> Rows:
    """With None for what is unknown."""
    return zip(*(column.to_numpy(dtype=object, na_value=None) for _, column in frame.items()), strict=True)


def records_of(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    names = list(frame.columns)
    return [dict(zip(names, cells, strict=True)) for cells in cells_of(frame)]


def _print_table(columns: Sequence[str], rows: Rows) -> None:
    sys.stdout.writelines(f"{line}\n" for line in table_lines(columns, list(rows), folds_cells=False))


def write_csv(columns: Sequence[str], rows: Rows, file: TextIO | None = None) -> None:
    writer = csv.writer(file or sys.stdout, lineterminator="\n")
    writer.writerow(_as_text(columns))
    writer.writerows(map(_as_text, rows))


def _as_text(row: Sequence[Any]) -> list[Any]:
    """A leading apostrophe keeps a spreadsheet from running text such as `=run 11`."""
    return [f"'{cell}" if isinstance(cell, str) and _SPREADSHEET_FORMULA.match(cell) else cell for cell in row]


def _print_json(columns: Sequence[str], rows: Rows) -> None:
    names = _distinct(columns)
    encode = json.JSONEncoder(
        ensure_ascii=False, default=lambda v: float(v) if isinstance(v, Decimal) else str(v)
    ).encode
    records = (encode(dict(zip(names, map(_finite, row), strict=True))) for row in rows)
    print("[" + ",\n ".join(records) + "]")


def _distinct(columns: Sequence[str]) -> list[str]:
    """A join can repeat a column's name, and an object would keep only the last."""
    names: list[str] = []
    for place, name in enumerate(columns):
        if name in names:
            while name in names or name in columns:
                name = f"{name}_{place}"
        names.append(name)
    return names


def _finite(value: Any) -> Any:
    """JSON has neither NaN nor infinity, and only text for keys."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _finite(inner) for key, inner in value.items()}
    return list(map(_finite, value)) if isinstance(value, list | tuple) else value


_WRITERS: dict[str, Callable[[Sequence[str], Rows], None]] = {
    "table": _print_table,
    "csv": write_csv,
    "json": _print_json,
}
