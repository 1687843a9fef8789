"""What Great Expectations checks: each table's declaration, each source's size, and experiment against DFT."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hessdb.schema.storage.table import Column, Table
from hessdb.schema.tables import SNAPSHOT_TABLES

MUST_HAVE_ROWS = ("sources", "elements", "compounds", "compound_elements", "spellings", "energies")
WEAKEST_EV_ATOM = -0.2  # nearer zero, a ratio says nothing about units

Expectation = tuple[str, dict[str, Any]]  # the name of its class in Great Expectations, and its arguments


class Suite(NamedTuple):
    subject: str
    frame: pd.DataFrame
    expectations: dict[str, Expectation]  # by what is expected, in words


def suites_of(tables: Mapping[str, pd.DataFrame], params: Mapping[str, Any]) -> Iterator[Suite]:
    for name in tables:
        yield _table_suite(SNAPSHOT_TABLES[name], tables)
    n_rows = tables["energies"]["source"].value_counts()
    for source in tables["sources"]["source"]:
        if min_rows := params["min_rows"].get(source):
            yield _size_suite(source, n_rows.get(source, 0), min_rows)
    for (source, dft_source), pairs in _ratios_to_dft(tables).groupby(["source", "source_dft"]):
        if len(pairs) >= params["min_shared_compounds"]:
            yield _agreement_suite(source, dft_source, pairs["ratio"], *params["ratio_to_dft"])


def _table_suite(table: type[Table], tables: Mapping[str, pd.DataFrame]) -> Suite:
    """Great Expectations is slow at text, so keys and references become flags first, and other text a mark."""
    rows = tables[table.table].reset_index(drop=True).reindex(columns=list(table.model_fields))
    columns = {f"({', '.join(table.key)}) is unique": ~rows.duplicated(list(table.key))}
    for name, parent in table.references.items():
        columns[f"every {name} is in {parent}"] = _is_in(rows[name], tables[parent][SNAPSHOT_TABLES[parent].key[0]])
    expectations = {claim: _expect("ColumnValuesToBeInSet", column=claim, value_set=[True]) for claim in columns}
    if table.table in MUST_HAVE_ROWS:
        expectations["it has rows"] = _expect("TableRowCountToBeBetween", min_value=1)
    for column in table.columns():
        if declared := dict(_declared(column)):
            expectations |= declared
            is_free_text = column.type == "VARCHAR" and not column.choices
            columns[column.name] = _marked(rows[column.name]) if is_free_text else rows[column.name]
    return Suite(table.table, pd.DataFrame(columns, copy=False), expectations)


def _declared(column: Column) -> Iterator[tuple[str, Expectation]]:
    name = column.name
    if not column.nullable:
        yield f"{name} is never empty", _expect("ColumnValuesToNotBeNull", column=name)
    if column.span:
        within = _expect("ColumnValuesToBeBetween", column=name, min_value=column.minimum, max_value=column.maximum)
        yield f"{name} ranges {column.span}", within
    if column.choices:
        one_of = _expect("ColumnDistinctValuesToBeInSet", column=name, value_set=list(column.choices))
        yield f"{name} is one of {', '.join(column.choices)}", one_of


def _is_in(texts: pd.Series, known: pd.Series) -> pd.Series:
    own, theirs = (pa.array(side.astype("str")) for side in (texts, known))
    return pc.is_in(own, value_set=theirs).to_pandas()


def _marked(texts: pd.Series) -> pd.Series:
    """Empty where the text is."""
    return pd.Series(1, texts.index, dtype="float32").where(texts.notna())


def _size_suite(source: str, n_rows: int, min_rows: int) -> Suite:
    claim = f"it has at least {min_rows:,} valid rows (validate.min_rows in params.yaml)"
    rows = pd.DataFrame({"row": range(n_rows)})
    return Suite(f"source {source}", rows, {claim: _expect("TableRowCountToBeBetween", min_value=min_rows)})


def _agreement_suite(source: str, dft_source: str, ratios: pd.Series, low: float, high: float) -> Suite:
    """A wrong unit or sign scales every value of a source, and so moves the median ratio far from one."""
    claim = f"the median ratio of its values to {dft_source}'s is from {low} to {high}, or a unit or sign is wrong"
    median = _expect("ColumnMedianToBeBetween", column="ratio", min_value=low, max_value=high)
    return Suite(f"source {source}", ratios.to_frame(), {claim: median})


def _ratios_to_dft(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Of the published sources. Users' own values are judged one by one, and never stop a build."""
    pairs = tables["measurements"].merge(tables["dft_matches"], on="formula", suffixes=("", "_dft"))
    is_users = pairs["source"].str.contains(":") | pairs["source_dft"].str.contains(":")
    pairs = pairs[~is_users & (pairs["dft_ev_atom"] < WEAKEST_EV_ATOM)]
    return pairs.assign(ratio=pairs["formation_energy_ev_atom"] / pairs["dft_ev_atom"])


def _expect(what: str, **arguments: Any) -> Expectation:
    return f"Expect{what}", arguments
