"""Declared tables as sorted Parquet files, each carrying a digest of its content."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from hessdb.schema.plumbing.digests import digest_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.storage.table import Table

_ARROW_TYPES = {"VARCHAR": pa.string(), "INTEGER": pa.int32(), "DOUBLE": pa.float64(), "BOOLEAN": pa.bool_()}


def to_arrow(frame: pd.DataFrame, table: type[Table], without: Collection[str] = ()) -> pa.Table:
    """The frame with the declared columns and types. A column that may be empty may be left out."""
    columns = [column for column in table.columns() if column.name not in without]
    undeclared = set(frame.columns) - {column.name for column in columns}
    missing = {column.name for column in columns if not column.nullable and len(frame)} - set(frame.columns)
    if undeclared or missing:
        raise HessdbError(f"{table.table}: undeclared columns {sorted(undeclared)}, missing columns {sorted(missing)}")
    arrays = {}
    for column in columns:
        kind = _ARROW_TYPES[column.type]
        has_values = column.name in frame and frame[column.name].notna().any()
        arrays[column.name] = pa.array(frame[column.name]).cast(kind) if has_values else pa.nulls(len(frame), kind)
    return pa.table(arrays)


def conformed(frame: pd.DataFrame, table: type[Table]) -> pd.DataFrame:
    """As `to_arrow`, in pandas."""
    return to_arrow(frame, table).to_pandas()


def empty_frame(table: type[Table]) -> pd.DataFrame:
    return conformed(pd.DataFrame(), table)


def write_table(frame: pd.DataFrame, table: type[Table], path: Path, without: Collection[str] = ()) -> str:
    """Write the rows in key order, and return their digest."""
    rows = _in_key_order(to_arrow(frame, table, without).combine_chunks(), table)
    # CSV is a canonical form of the values, where Parquet's bytes depend on the writer's version.
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(rows, text)
    digest = digest_of(text.getvalue())
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(rows.replace_schema_metadata({"digest": digest}), path, compression="zstd")
    return digest


def _in_key_order(rows: pa.Table, table: type[Table]) -> pa.Table:
    if not _keys_rise(rows, table.key):  # the large tables come sorted, and looking is much quicker than sorting
        rows = rows.sort_by([(name, "ascending") for name in table.key]).combine_chunks()
        if not _keys_rise(rows, table.key):
            raise HessdbError(f"{table.table}: two rows have the same {', '.join(table.key)}, or one has none")
    return rows


def _keys_rise(rows: pa.Table, key: Sequence[str]) -> bool:
    rises = pa.scalar(False)
    for name in reversed(key):
        earlier, later = rows[name][:-1], rows[name][1:]
        rises = pc.or_(pc.less(earlier, later), pc.and_(pc.equal(earlier, later), rises))
    return bool(pc.all(rises, skip_nulls=False, min_count=0).as_py())


def stored_digest(path: Path) -> str:
    return pq.read_schema(path).metadata[b"digest"].decode()
