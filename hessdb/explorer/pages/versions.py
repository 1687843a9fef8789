"""Data versions: what `hessdb log`, `diff` and `cite` give."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Number
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.database.naming import names_of
from hessdb.database.version import Version
from hessdb.explorer.edition import Context
from hessdb.explorer.units import Unit
from hessdb.molar import atoms_in_names
from hessdb.schema.chemistry.formula import atoms_in
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.versions.attach import folder_of
from hessdb.versions.diff import TABLES, compare
from hessdb.versions.diff.summary import COMPOUNDS, Changes, summary_of
from hessdb.versions.history import data_versions

WORKSPACE = "workspace"
MOST_CHANGES = 50  # of each kind
_BASES = """
    SELECT source, CASE WHEN bool_or(method = 'dft') THEN 'computed'
                        WHEN bool_or(method = 'estimate') THEN 'measured or estimated' ELSE 'measured' END
    FROM (FROM old.energies UNION ALL BY NAME FROM new.energies) GROUP BY source
"""
ONE_AT_A_TIME = Lock()  # DVC is not safe in threads, and the connections to old versions are shared


class Listed(NamedTuple):
    """A row of `hessdb log`."""

    rev: str
    date: str
    names: str | None
    snapshot_id: str
    measured: int
    energies: int
    multifidelity_mae: float | None
    message: str


def listed(root: Path) -> tuple[Listed, ...]:
    return tuple(Listed(*map(row.get, Listed._fields)) for row in data_versions(root))  # type: ignore[arg-type]


def pair_of(versions: tuple[Listed, ...], shown_snapshot: str, old: str, new: str) -> tuple[str, str]:
    """Unless they are chosen, `new` is the latest version and `old` the one before `new`."""
    steps = [each.rev for each in versions]
    if is_uncommitted(shown_snapshot, versions):
        steps.insert(0, WORKSPACE)
    new = _rev_named(new or steps[0], versions)
    earlier = steps[steps.index(new) + 1 :] if new in steps else steps
    return _rev_named(old or next(iter(earlier), new), versions), new


def is_uncommitted(snapshot_id: str, versions: tuple[Listed, ...]) -> bool:
    return all(each.snapshot_id != snapshot_id for each in versions)


def _rev_named(text: str, versions: tuple[Listed, ...]) -> str:
    """Only what is listed reaches git. Of several commits with one snapshot, its id names the first."""
    if text == WORKSPACE:
        return text
    for version in reversed(versions):
        if text in (version.rev, version.snapshot_id, *(version.names or "").split(", ")):
            return version.rev
    raise HessdbError(f"there is no data version {text!r}")


def choice(_: Version, versions: tuple[Listed, ...], old: str, new: str) -> Context:
    labels = {WORKSPACE: "the workspace"} | {each.rev: f"{each.names or each.rev} ({each.date})" for each in versions}
    table = pd.DataFrame(versions)
    return {"versions": versions, "labels": labels, "old": old, "new": new, "tables": {"versions": table}}


@contextmanager
def _compared(root: Path, *revs: str) -> Iterator[DuckDBPyConnection]:
    with ONE_AT_A_TIME, compare(*(folder_of(None if rev == WORKSPACE else rev, root) for rev in revs)) as connection:
        yield connection


def changes(_: Version, root: Path, old: str, new: str, unit: Unit) -> Context:
    with _compared(root, old, new) as connection:
        ids = [
            connection.execute(f"SELECT snapshot_id FROM {side}.snapshot").fetchall()[0][0] for side in ("old", "new")
        ]
        bases = dict(connection.execute(_BASES).fetchall())
        sections = [_with_basis(each, bases) for each in summary_of(connection, MOST_CHANGES)]
    return {"snapshot_ids": ids, "sections": [(each, _headings(each, unit), _rows(each)) for each in sections]}


def _with_basis(changes: Changes, of_source: Mapping[str, str]) -> Changes:
    """Where a section has energies. Those that come from no source of data are a model's."""
    if not any(name.endswith("_ev_atom") for name in changes.columns):
        return changes
    otherwise = "measured" if changes.section.table == "recommended_changes" else "predicted"
    sources = changes.columns.get("source", [""] * len(changes.rows))
    return changes._replace(columns=changes.columns | {"basis": [of_source.get(each, otherwise) for each in sources]})


def _headings(changes: Changes, unit: Unit) -> list[str | tuple[str, str]]:
    """As the macro `table` takes them."""
    headings: list[str | tuple[str, str]] = []
    for name, cells in changes.columns.items():
        words = name.removesuffix("_ev_atom").replace("_", " ").capitalize().replace(" mev", " meV/atom")
        is_numeric = any(isinstance(cell, Number) for cell in cells)
        headings.append((words, unit.name if name.endswith("_ev_atom") else "") if is_numeric else words)
    return headings


def _rows(changes: Changes) -> list[dict[str, Any]]:
    rows = [dict(zip(changes.columns, cells, strict=True)) for cells in changes.rows]
    return [row | {"n_atoms": atoms_in(row["formula"])} if "formula" in row else row for row in rows]


def whole_table(root: Path, old: str, new: str, table: str) -> pd.DataFrame:
    if table not in TABLES:
        raise HessdbError(f"there is no table of changes named {table!r}")
    with _compared(root, old, new) as connection:
        if "formula" in (rows := connection.table(table).df()):
            rows.insert(0, "name", rows["formula"].map(names_of(connection, rows["formula"], COMPOUNDS)))
            rows["n_atoms"] = atoms_in_names(rows)
    return rows


def sources(version: Version) -> Context:
    rows = version.connection.execute("SELECT source, method, version, citation, licence FROM sources ORDER BY source")
    return {"tables": {"sources": rows.df()}}
