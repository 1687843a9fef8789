"""One compound in each data version, as `hessdb show --rev` gives it."""

from functools import lru_cache
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.database.connection import connect
from hessdb.database.naming import Named
from hessdb.database.version import Version
from hessdb.explorer.edition import Context
from hessdb.explorer.pages.versions import ONE_AT_A_TIME, WORKSPACE, Listed, is_uncommitted
from hessdb.output import collecting_warnings, warn
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.showing.answer import Summary
from hessdb.showing.facts import built_facts_of, facts_of

LATEST = 8  # each version is copied out of DVC's cache, so a history starts with only so many
_COLUMNS = [  # each DFT source's value follows
    *("rev", "names", "date", "snapshot_id", "name", "n_atoms", "measured_ev_atom", "uncertainty_ev_atom", "source"),
    *("doubt", "predicted_ev_atom", "lower_ev_atom", "upper_ev_atom", "caveat"),
]


def history(
    version: Version, root: Path, text: str, versions: tuple[Listed, ...], is_whole: bool, runs_models: bool
) -> Context:
    """The newest first. A prediction that no build stored needs that version's model, which takes seconds to load."""
    asked, shown = version.vocabulary.read(text), versions if is_whole else versions[:LATEST]
    rows = []
    if is_uncommitted(version.snapshot_id, versions):
        rows.append({"rev": WORKSPACE, "snapshot_id": version.snapshot_id} | _values(version, asked, runs_model=True))
    for each in shown:
        try:
            with ONE_AT_A_TIME:
                connection, warnings = _opened(root, each.rev)
                about = {name: getattr(each, name) for name in ("rev", "names", "date", "snapshot_id")}
                rows.append(about | _values(Version(connection, each.rev), asked, runs_models))
        except HessdbError as error:
            warnings = [str(error).partition("\n")[0]]
        for warning in warnings:
            warn(warning)
    table = pd.DataFrame(rows)
    of_dft = [name for name in table if name not in _COLUMNS]
    table = table.reindex(columns=[*_COLUMNS, *of_dft])
    return {
        "text": text,
        "dft_sources": [name.removesuffix("_ev_atom") for name in of_dft],
        "n_earlier": len(versions) - len(shown),
        "lacks_predictions": not runs_models and table["predicted_ev_atom"].isna().any(),
        "tables": {"history": table},
    }


@lru_cache(4 * LATEST)
def _opened(root: Path, rev: str) -> tuple[DuckDBPyConnection, list[str]]:
    with collecting_warnings() as warnings:
        return connect(root, rev=rev), warnings


def _values(version: Version, asked: Named, runs_model: bool) -> dict[str, object]:
    summary = Summary.of(asked, facts_of(version, asked) if runs_model else built_facts_of(version.connection, asked))
    values: dict[str, object] = {"name": asked.name, "n_atoms": asked.n_atoms}
    if answer := summary.answer:
        values |= {"measured_ev_atom": answer.formation_energy_ev_atom, "source": answer.source}
        values |= {"uncertainty_ev_atom": answer.uncertainty_ev_atom, "doubt": answer.doubt}
    for fact in summary.models:
        if fact.kind == "prediction":
            values |= {"predicted_ev_atom": fact.formation_energy_ev_atom, "caveat": fact.note}
            values |= {"lower_ev_atom": fact.lower_ev_atom, "upper_ev_atom": fact.upper_ev_atom}
        else:
            values[f"{fact.source}_ev_atom"] = fact.formation_energy_ev_atom
    return values
