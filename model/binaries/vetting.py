"""Which of the user's values the models of binaries learn from."""

import numpy as np
import pandas as pd

from hessdb.model.numerics.distances import distances_to, ends_of

ABSURD_EV_ATOM = 1.0  # several times the judge's own error
MOST_JUDGING_ROWS = 1200  # the cost is their cube
_RIDGE = 0.01


def is_absurd(features: pd.DataFrame, published: pd.Series, from_labs: pd.Series) -> pd.Series:
    """For each lab value, whether kernel ridge regression on the literature alone grossly contradicts it.

    The model itself would be a slower judge, and if it is a short formula, a worse one.
    """
    known, asked = features.loc[published.index].to_numpy(float), features.loc[from_labs.index].to_numpy(float)
    spread = np.where(known.std(axis=0) > 0, known.std(axis=0), 1) * np.sqrt(known.shape[1])
    likeness = np.exp(-distances_to(np.vstack([known, asked]) / spread, ends_of(known / spread)))
    among, across = np.vsplit(likeness, [len(known)])
    weights = np.linalg.solve(among + _RIDGE * np.eye(len(known)), published - published.mean())
    return (from_labs - published.mean() - across @ weights).abs() > ABSURD_EV_ATOM
