"""What reactions and hulls are built from: the phases that are likely to exist, and how their errors go together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from hessdb.database.version import Version
from hessdb.model.multifidelity.correction.families import are_among
from hessdb.model.multifidelity.predictor.enthalpies import GAS, LIQUID, UNKNOWN
from hessdb.schema.chemistry.plain_formulas import keys_of


def likely_phases(connection: DuckDBPyConnection, symbols: Sequence[str], rev: str | None = None) -> pd.DataFrame:
    """The compounds of these elements, or of some of them, that make the model's hull, at their best known energies.

    A `measured` one is listed even if it is above the hull. A `predicted` one is computed, and likely to be stable.
    """
    phases = Version(connection, rev).predictor.model.phases
    z = phases.compositions.z
    compositions, energy, width, state = phases.rows((are_among(z, symbols) | (z == 0)).all(axis=1))
    columns = {
        "formula": keys_of(compositions).to_pandas(),
        "state": np.select([state == LIQUID, state == GAS], ["liquid", "gas"], "solid"),
        "basis": np.where(state == UNKNOWN, "predicted", "measured"),
        "formation_energy_ev_atom": energy,
        "lower_ev_atom": energy - width,
        "upper_ev_atom": energy + width,
    }
    return pd.DataFrame(columns).sort_values("formula", ignore_index=True)


def error_covariance(connection: DuckDBPyConnection, keys: Sequence[str], rev: str | None = None) -> pd.DataFrame:
    """Between the errors of some compounds' enthalpies, in (eV/atom)², with their distinct keys on both axes."""
    covariance = Version(connection, rev).predictor.covariance(keys)
    return pd.DataFrame(covariance, index=list(keys), columns=list(keys))
