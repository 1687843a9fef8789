"""SQL for the rows of some chemical systems."""

from collections.abc import Iterable

from hessdb.model.thermo.substances.measured import within
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.plumbing.sql import literal


def rows_within(table: str, symbols: Iterable[str]) -> str:
    """The table's rows for compounds of these elements, or of some of them."""
    return f"FROM {table} WHERE {within('formula', symbols)}"


def same_systems_as(keys: Iterable[str]) -> str:
    """The compounds with the same elements as one of the keys: the only ones that can be its twins."""
    systems = {"-".join(sorted(counts_of(key))) for key in keys}
    return f"SELECT formula FROM compounds WHERE {is_among('chemical_system', systems)}"


def is_among(column: str, texts: Iterable[str]) -> str:
    """One text to split is parsed much faster than a long list."""
    return f"{column} IN (SELECT unnest(string_split({literal(' '.join(texts))}, ' ')))"
