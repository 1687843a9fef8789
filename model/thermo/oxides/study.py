"""The route from the oxides, scored beside MP's own reaction energies, and then fitted to everything."""

from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from hessdb.model.evaluation.splits import Folds, folds_by_system
from hessdb.model.numerics.arrays import Floats
from hessdb.model.numerics.chunks import in_parallel
from hessdb.model.thermo.elements import Properties, properties_of
from hessdb.model.thermo.oxides.model import OxideModel, Route, routes_of
from hessdb.model.thermo.records import card_of, scored_tables
from hessdb.model.thermo.stored import OXIDE_MODEL
from hessdb.schema.chemistry.units import NORMAL_90
from hessdb.schema.storage.snapshot import Snapshot

FEWEST_OXIDES = 20  # chemical systems, so that every inner fold has something to learn from
INNER_FOLDS = 5


@threadpool_limits.wrap(1)  # so that the cores change no stored weight
def study(snapshot: Snapshot, folds: Folds, folder: Path) -> dict[str, pd.DataFrame]:
    """Saves the model in the folder. With too few measured oxides there is none."""
    enthalpies = snapshot.table("recommended").set_index("formula")["formation_energy_ev_atom"]
    routes = routes_of(snapshot.connection, enthalpies.index.tolist())
    if len({frozenset(route.shares) for route in routes}) < FEWEST_OXIDES:
        return {}
    measured = np.array([enthalpies[route.key] - route.of_oxides for route in routes])
    properties = properties_of(snapshot.table("elements"))
    _fitted(routes, measured, properties, folds).save(path := folder / OXIDE_MODEL.file)
    rows = held_out(routes, measured, properties, folds)
    tables = scored_tables({"from_oxides": (rows, [OXIDE_MODEL.name, "mp"])})
    return tables | {"models": pd.DataFrame([card_of(OXIDE_MODEL, path)])}


def held_out(routes: list[Route], measured: Floats, properties: Properties, folds: Folds) -> pd.DataFrame:
    keys = [route.key for route in routes]
    fold_of = folds_by_system(keys, folds.n_folds, folds.seed)
    predicted, widths = np.zeros((2, len(routes)))

    def fill(fold: int) -> None:
        is_held_out = fold_of == fold
        training, asked = ([routes[row] for row in np.flatnonzero(rows)] for rows in (~is_held_out, is_held_out))
        predicted[is_held_out], covariance = _fitted(training, measured[~is_held_out], properties, folds).predict(asked)
        widths[is_held_out] = NORMAL_90 * np.sqrt(covariance.diagonal())

    in_parallel(fill, np.unique(fold_of))
    columns = {"formula": keys, "measured": measured, OXIDE_MODEL.name: predicted, "width": widths}
    return pd.DataFrame(columns | {"mp": [route.mp for route in routes]})


def _fitted(routes: list[Route], measured: Floats, properties: Properties, folds: Folds) -> OxideModel:
    inner = folds_by_system([route.key for route in routes], INNER_FOLDS, folds.seed + 1)
    return OxideModel.fit(routes, measured, properties, inner)
