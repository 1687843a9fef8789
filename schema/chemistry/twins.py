"""Twins: compounds of the same elements whose every fraction is nearly the same, such as LaNi5 and La17Ni83."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hessdb.schema.chemistry.compositions import (
    Compositions,
    compositions_of,
    joined,
    may_share_a_system,
    rows_of,
    system_numbers,
)

# The most that rounding to whole percentages moves a fraction, and a hair, so that a float at the limit is within it.
TWIN_TOLERANCE = 0.005 + 1e-12


def twin_rows(left: Compositions, right: Compositions, tolerance: float = TWIN_TOLERANCE) -> pd.DataFrame:
    """Each row of `left` with each twin's row in `right`, and the largest `difference` between their fractions."""
    from scipy.spatial import KDTree

    relatives = np.flatnonzero(may_share_a_system(right, left))
    both = joined([left, rows_of(right, relatives)])
    points = np.column_stack([system_numbers(both), both.fraction])  # other systems lie a whole unit away
    of_left, of_right = map(KDTree, np.split(points, [len(left.z)]))
    near = of_left.sparse_distance_matrix(of_right, tolerance, p=np.inf, output_type="ndarray")
    return pd.DataFrame({"left": near["i"], "right": relatives[near["j"]], "difference": near["v"]})


def twin_pairs(left: Iterable[str], right: Iterable[str], tolerance: float = TWIN_TOLERANCE) -> pd.DataFrame:
    """Each `formula` of `left` with each `twin` in `right`, itself included, and their `difference`, nearest first."""
    formulas, twins = (np.array(list(keys), dtype=object) for keys in (left, right))
    rows = twin_rows(compositions_of(formulas), compositions_of(twins), tolerance)
    pairs = {"formula": formulas[rows["left"]], "twin": twins[rows["right"]], "difference": rows["difference"]}
    return pd.DataFrame(pairs).sort_values(["formula", "difference", "twin"], ignore_index=True)


def twin_groups(keys: Iterable[str]) -> NDArray[np.object_]:
    """For each key, the alphabetically first key of its chain of twins."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    place, distinct = pd.factorize(pd.Index(list(keys)), sort=True)
    pairs = twin_pairs(distinct, distinct)
    ends = distinct.get_indexer(pairs["formula"]), distinct.get_indexer(pairs["twin"])
    _, chain = connected_components(coo_array((np.ones(len(pairs)), ends), shape=(len(distinct),) * 2))
    _, first = np.unique(chain, return_index=True)
    return distinct.to_numpy(dtype=object)[first[chain[place]]]
