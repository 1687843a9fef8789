"""The measurements that the model is fitted to and scored on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from hessdb.model.multifidelity.correction.families import are_among
from hessdb.model.multifidelity.correction.measured import Measured
from hessdb.model.multifidelity.prior.committee import Prior
from hessdb.model.multifidelity.prior.features import is_described
from hessdb.model.numerics.arrays import Flags, Floats
from hessdb.schema.chemistry.compositions import Compositions, compositions_of, rows_of, system_codes
from hessdb.schema.chemistry.periodic import NONMETALS
from hessdb.schema.storage.snapshot import Snapshot

PUBLISHED = ("pymatgen", "ssub")
UNSTATED_EV_ATOM = 0.04  # the uncertainty of a value that has none: about how far two compilations differ


class Fluids(NamedTuple):
    """Compounds that are no solids at 298 K. They compete on the hull as measured, and are not trained on."""

    compositions: Compositions
    energy: Floats
    uncertainty: Floats
    is_gas: Flags

    def outside(self, hidden: Compositions) -> "Fluids":
        """Without those of the same elements as a hidden composition, which may be that very compound."""
        rows = ~np.isin(system_codes(self.compositions), system_codes(hidden))
        return Fluids(rows_of(self.compositions, rows), self.energy[rows], self.uncertainty[rows], self.is_gas[rows])


def measured_rows(snapshot: Snapshot) -> pd.DataFrame:
    """Each recommended compound, and each in a PUBLISHED source, with that source's lowest value as published.

    `literature` is the middle one of the values that come from no lab file.
    """
    lowest = ", ".join(f"min(formation_energy_ev_atom) FILTER (source = '{name}') AS {name}" for name in PUBLISHED)
    return snapshot.sql(
        f"""WITH literature AS (
                SELECT formula, median(formation_energy_ev_atom) AS literature,
                       min(uncertainty_ev_atom) AS literature_uncertainty,
                       (max(formation_energy_ev_atom) - min(formation_energy_ev_atom)) / 2 AS literature_spread
                FROM measurements WHERE source NOT LIKE 'lab:%' GROUP BY formula
            )
            FROM (SELECT formula, {lowest} FROM energies WHERE source IN {PUBLISHED} GROUP BY formula)
            FULL JOIN recommended USING (formula) LEFT JOIN literature USING (formula) ORDER BY formula"""
    )


def measured_of(rows: pd.DataFrame, prior: Prior) -> Measured:
    compositions = compositions_of(rows["formula"])
    is_usable = is_described(prior.library.table)[compositions.z].all(axis=1) & rows["source"].notna().to_numpy()
    energy, published = (np.where(is_usable, rows[name], np.nan) for name in ("formation_energy_ev_atom", "literature"))
    uncertainty = rows["uncertainty_ev_atom"].fillna(UNSTATED_EV_ATOM).to_numpy(float)
    of_literature = np.hypot(rows["literature_uncertainty"].fillna(UNSTATED_EV_ATOM), rows["literature_spread"])
    is_from_lab = rows["source"].str.startswith("lab:", na=False).to_numpy(bool)
    is_doubtful = rows["is_doubtful"].fillna(False).to_numpy(bool)
    return Measured(compositions, energy, uncertainty, published, of_literature.to_numpy(), is_from_lab, is_doubtful)


def fluids_of(snapshot: Snapshot) -> Fluids:
    """The lowest published liquid or gas of each composition that has no measured solid.

    A gas of a metal is left out: it is mostly the vapour of a solid that nobody measured, or a radical.
    """
    rows = snapshot.sql(
        """SELECT composition, formation_energy_ev_atom AS energy, uncertainty_ev_atom AS uncertainty, state
           FROM phases WHERE state != 'solid' AND source NOT LIKE 'lab:%'
           AND composition NOT IN (SELECT formula FROM measurements WHERE source NOT LIKE 'lab:%')
           AND len(regexp_extract_all(composition, '[A-Z]')) > 1 ORDER BY composition, energy, formula, state"""
    ).drop_duplicates("composition")
    z = compositions_of(rows["composition"]).z
    is_molecular = (are_among(z, (*NONMETALS, "B", "Si")) | (z == 0)).all(axis=1)
    rows = rows[is_molecular | (rows["state"] == "liquid").to_numpy(bool)]
    energy, uncertainty = rows[["energy", "uncertainty"]].astype(float).fillna(UNSTATED_EV_ATOM).to_numpy().T
    return Fluids(compositions_of(rows["composition"]), energy, uncertainty, (rows["state"] == "gas").to_numpy(bool))
