"""A chemical system's compounds and candidates, on the model's hull."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.database.systems import rows_within
from hessdb.database.version import MODEL, Version, open_version
from hessdb.molar import per_mole_of_name
from hessdb.prediction.formulas import predict_keys
from hessdb.schema.chemistry.formula import atoms_in, counts_of
from hessdb.schema.chemistry.names import name_of
from hessdb.schema.chemistry.periodic import parse_system
from hessdb.schema.chemistry.twins import twin_pairs
from hessdb.schema.plumbing.errors import HessdbError

MAX_COUNT, TOP = 5, 20
MOST_CANDIDATES = 200_000


def screen(
    systems: str | Iterable[str],
    *,
    max_count: int = MAX_COUNT,
    top: int = TOP,
    unit: str = "eV/atom",
    rev: str | None = None,
) -> pd.DataFrame:
    """Each system's known compounds and candidates, the likeliest to be stable first: `top` rows, or all with 0."""
    with open_version(rev) as version:
        return screened(version, systems, max_count, top, unit).best


class Screened(NamedTuple):
    best: pd.DataFrame
    rankings: dict[str, pd.DataFrame]  # all of each system's rows, in eV/atom


def screened(version: Version, systems: str | Iterable[str], max_count: int, top: int, unit: str) -> Screened:
    given = [systems] if isinstance(systems, str) else systems
    if not (named := {"-".join(symbols): symbols for symbols in map(parse_system, given)}):
        raise HessdbError("give a system, such as Li-P")
    if top < 0:
        raise HessdbError("--top cannot be negative")
    rankings = {system: ranking(version, symbols, max_count) for system, symbols in named.items()}
    best = pd.concat({system: rows.head(top or None) for system, rows in rankings.items()}, names=["system"])
    return Screened(per_mole_of_name(best.reset_index("system").reset_index(drop=True), unit), rankings)


def ranking(version: Version, symbols: Sequence[str], max_count: int = MAX_COUNT) -> pd.DataFrame:
    """The database's compounds of just these elements, and its candidates, the likeliest to be stable first.

    Candidates are charge-balanced, or have the stoichiometry of a like system, or counts up to `max_count`.
    """
    system = "-".join(symbols)
    if len(symbols) < 2:
        raise HessdbError(f"a system has two or more elements, such as Li-P; {system} has one")
    if max_count < 1 or max_count ** len(symbols) > MOST_CANDIDATES:
        raise HessdbError(f"--max-count must be at least 1, and give {system} at most {MOST_CANDIDATES:,} candidates")
    connection = version.connection
    names = dict(
        connection.execute("SELECT formula, name FROM compounds WHERE chemical_system = ?", [system]).fetchall()
    )
    measured = {key for (key,) in connection.execute("SELECT formula FROM recommended").fetchall()}
    keys = {*version.predictor.candidates(symbols, max_count), *names}
    rows = _with_status(predict_keys(version, _without_twins(keys, measured, names)))
    rows.insert(1, "name", [names.get(key) or name_of(key, counts_of(key)) for key in rows["formula"]])
    return rows.sort_values(["probability_stable", "formula"], ascending=[False, True], ignore_index=True)


def hull_points(connection: DuckDBPyConnection, symbols: Sequence[str]) -> pd.DataFrame:
    """All that the build predicted in a system and its subsystems, for `draw_hull`. No model is loaded."""
    keys = connection.execute(f"SELECT formula FROM ({rows_within('stability', symbols)}) WHERE source = '{MODEL}'")
    return _with_status(predict_keys(Version(connection), [key for (key,) in keys.fetchall()])).sort_values("formula")


def _without_twins(keys: set[str], measured: set[str], reported: Container[str]) -> list[str]:
    """A measured compound stands for its twins, or else one that a source reports, or else the simplest."""
    pairs = twin_pairs(keys, keys)
    twins_of = pairs[pairs["difference"] > 0].groupby("formula")["twin"].agg(set).to_dict()
    kept: set[str] = set()
    for key in sorted(keys, key=lambda key: (key not in measured, key not in reported, atoms_in(key), key)):
        twins = twins_of.get(key, ())
        if kept.isdisjoint(twins) and (key in measured or measured.isdisjoint(twins)):
            kept.add(key)
    return sorted(kept)


def _with_status(rows: pd.DataFrame) -> pd.DataFrame:
    status = rows[["mp_ev_atom", "oqmd_ev_atom"]].notna().any(axis=1).map({True: "computed", False: "candidate"})
    rows.insert(1, "status", status.mask(rows["measured_ev_atom"].notna(), "measured"))
    return rows
