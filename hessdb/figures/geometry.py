"""Where the parts of a figure lie, whichever library draws them."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from hessdb.model.numerics.arrays import Floats
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.periodic import BY_ELECTRONEGATIVITY

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
FAR_ABOVE_EV_ATOM = 0.3  # higher phases would only flatten a figure
MOST_BARS = 40
LANTHANUM, ACTINIUM = 57, 89
_NO_AREA = 1e-9


def place_in_periodic_table(z: int, period: int, group: int) -> tuple[int, int]:
    """Its column and row, from 1. Row 8 is the gap above the lanthanides and actinides."""
    for row, first in ((9, LANTHANUM), (10, ACTINIUM)):
        if first <= z < first + 15:
            return 3 + z - first, row
    return int(group), period


def in_drawing_order(symbols: Iterable[str]) -> list[str]:
    return sorted(symbols, key=BY_ELECTRONEGATIVITY.index)


def places_of(keys: Iterable[str], symbols: Sequence[str]) -> Floats:
    """Each composition's x and y among the CORNERS, which are the symbols'."""
    counts = np.array([[counts_of(key).get(symbol, 0) for symbol in symbols] for key in keys]).reshape(-1, len(symbols))
    return counts / counts.sum(axis=1, keepdims=True) @ CORNERS[: len(symbols)]


def tie_lines(places: Floats, energies: Floats) -> list[Floats]:
    """The two ends of each line between stable ternary phases. The elements are added, at zero."""
    if not (energies < 0).any():
        return [CORNERS[edge, :] for edge in combinations(range(3), 2)]
    lid = [*CORNERS.mean(axis=0), 1]  # it closes the body, so that the facets without it are the lower hull
    body = np.vstack([lid, np.column_stack([CORNERS, np.zeros(3)]), np.column_stack([places, energies])])
    lower = [facet for facet in ConvexHull(body).simplices if 0 not in facet]
    seen_from_above = [
        facet for facet in lower if abs(np.linalg.det(body[facet[1:], :2] - body[facet[0], :2])) > _NO_AREA
    ]
    edges = {edge for facet in seen_from_above for edge in combinations(sorted(facet), 2)}
    return [body[edge, :2] for edge in sorted(edges)]


def nearest_to_hull(rows: pd.DataFrame) -> pd.DataFrame:
    """Of the rows of `hessdb.hull`, the compounds that a figure of distances has room for, the highest first."""
    compounds = richest_first(rows)[lambda rows: _n_elements(rows) > 1].dropna(subset="decomposition_ev_atom")
    return compounds.head(MOST_BARS).sort_values("decomposition_ev_atom", ascending=False)


def richest_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Among the stable phases, those of the most elements, for which the system was chosen, come first."""
    return rows.iloc[np.lexsort([-_n_elements(rows), rows["e_above_hull_ev_atom"]])]


def _n_elements(rows: pd.DataFrame) -> np.ndarray:
    return np.array([len(counts_of(key)) for key in rows["formula"]], int)


def oxygen_bars(rows: pd.DataFrame, held_bar: float | None) -> pd.DataFrame:
    """The rows that last at some oxygen pressure, with `low` and `high` ends, cut short where they are open."""
    ends = ["log10_po2_from", "log10_po2_to"]
    if ends[0] not in rows:
        return rows[:0]
    rows = rows.dropna(subset=ends).tail(MOST_BARS).sort_values(ends)
    limits = rows[ends].to_numpy()
    finite = np.append(limits[np.isfinite(limits)], [0, np.log10(held_bar or 1)])
    low, high = limits.clip(finite.min() - 4, finite.max() + 2).T
    return rows.assign(low=low, high=high)
