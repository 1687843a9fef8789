"""Each DFT source on its own hull."""

import numpy as np
import pandas as pd

from hessdb.model.numerics.arrays import Flags, Floats
from hessdb.model.stability.hull import Hull
from hessdb.model.stability.own import decompose_each
from hessdb.model.stability.rows import products_of, stability_rows
from hessdb.schema.chemistry.compositions import Compositions, compositions_of, rows_of
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, NONMETALS
from hessdb.schema.storage.snapshot import Snapshot

LOWEST_PLAUSIBLE_EV_ATOM = -5.0
FAILED_DEPTH_EV_ATOM = 1.0


def dft_stability(snapshot: Snapshot) -> pd.DataFrame:
    """Each DFT source's compositions on that source's own hull. A distance that the source publishes is kept."""
    states = snapshot.sql(
        """SELECT source, formula, min(formation_energy_ev_atom) AS energy,
                  min(source_decomposition_ev_atom) AS published, min(source_e_above_hull_ev_atom) AS published_above
           FROM energies WHERE method = 'dft' GROUP BY ALL ORDER BY source, formula"""
    )
    frames = [_on_own_hull(rows).assign(source=source) for source, rows in states.groupby("source")]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _on_own_hull(states: pd.DataFrame) -> pd.DataFrame:
    keys, energies = states["formula"].tolist(), states["energy"].to_numpy()
    compositions = compositions_of(keys)
    failed = failed_calculations(compositions, energies)
    mixture = decompose_each(compositions, np.where(failed, np.nan, energies))
    distance = energies - mixture.energy
    above, published = (states[name].to_numpy(float, na_value=np.nan) for name in ("published_above", "published"))
    distance = np.where(above > 0, above, np.where(above == 0, np.minimum(distance, 0), distance))
    distance = np.where(np.isnan(published), distance, published)
    return stability_rows(keys, distance, products_of(compositions, mixture, compositions))[~failed]


def failed_calculations(compositions: Compositions, energies: Floats) -> Flags:
    """Energies too low to be real, each of which would make every compound around it look unstable.

    No solid is below -5 eV/atom, and no alloy of three or more elements is 1 eV/atom below all that competes with it.
    """
    failed = energies < LOWEST_PLAUSIBLE_EV_ATOM
    has_nonmetal = np.isin(compositions.z, [ATOMIC_NUMBER[symbol] for symbol in NONMETALS]).any(axis=1)
    is_alloy = ~has_nonmetal & (np.count_nonzero(compositions.z, axis=1) > 2)
    suspects = np.flatnonzero(is_alloy & (energies < -FAILED_DEPTH_EV_ATOM))
    hull = Hull(compositions, np.where(failed, np.nan, energies))
    depth = hull.decompose(rows_of(compositions, suspects)).energy - energies[suspects]
    failed[suspects[depth > FAILED_DEPTH_EV_ATOM]] = True
    return failed
