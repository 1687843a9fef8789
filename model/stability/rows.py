"""Rows of the table `stability`, from a hull."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hessdb.model.numerics.arrays import Floats
from hessdb.model.stability.hull import ELEMENT, NO_SHARE, Decomposition
from hessdb.schema.chemistry.compositions import Compositions, rows_of
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.chemistry.plain_formulas import joined_runs, keys_of

_ON_HULL_EV_ATOM = 1e-9  # rounding


def stability_rows(keys: Sequence[str], distance: Floats, products: pd.Series) -> pd.DataFrame:
    distance = np.where(np.abs(distance) < _ON_HULL_EV_ATOM, 0.0, distance)
    return pd.DataFrame(
        {
            "formula": keys,
            "decomposition_ev_atom": distance,
            "e_above_hull_ev_atom": np.maximum(distance, 0),
            "is_stable": distance <= 0,
            "decomposes_to": products,
        }
    )


def products_of(compositions: Compositions, mixture: Decomposition, phases: Compositions) -> pd.Series:
    """Each mixture as text, largest share first: `0.667 Li3P + 0.333 LiP`."""
    is_compound = mixture.phase != ELEMENT
    used, place = np.unique(mixture.phase[is_compound], return_inverse=True)
    names = pa.concat_arrays([pa.array(["", *SYMBOLS]), keys_of(rows_of(phases, used))])
    name = compositions.z.copy()
    name[is_compound] = 1 + len(SYMBOLS) + place
    order = np.argsort(-mixture.share.round(9), axis=1, kind="stable")
    name, share = np.take_along_axis(name, order, axis=1), np.take_along_axis(mixture.share, order, axis=1)
    present = share > NO_SHARE
    shares = pa.array([f"{thousandths / 1000:.3f}" for thousandths in range(1001)])
    terms = pc.binary_join_element_wise(
        shares.take(np.rint(share[present] * 1000).astype(int)), names.take(name[present]), " "
    )
    return joined_runs(terms, present.sum(axis=1), " + ").to_pandas()
