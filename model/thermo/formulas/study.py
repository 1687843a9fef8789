"""The model and the formulas, scored on the same held-out chemical systems, and then fitted to everything."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from hessdb.model.evaluation.splits import Folds, folds_by_system
from hessdb.model.numerics.chunks import in_parallel
from hessdb.model.thermo.elements import Properties, fractions_of, properties_of
from hessdb.model.thermo.formulas.bartel import bartel, reduced_masses
from hessdb.model.thermo.formulas.search import FITTED_K, atomic_features, find_formula, gibbs_by, macro_of
from hessdb.model.thermo.records import card_of, scored_tables
from hessdb.model.thermo.solids.model import SolidModel
from hessdb.model.thermo.stored import SOLID_MODEL
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.curves import Curve
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV, NORMAL_90
from hessdb.schema.storage.snapshot import Snapshot

MODEL, FORMULA, BARTEL = SOLID_MODEL.name, "thermal_sisso", "bartel"
SCORED_K = np.arange(FITTED_K[0], FITTED_K[1] + 1, 100.0)
FEWEST_SOLIDS = 10
_STEPS = "SELECT * EXCLUDE (phase) FROM thermal_steps WHERE phase = 'solid' ORDER BY formula, from_k"
_VOLUMES = "SELECT formula, median(volume_angstrom3_atom) AS volume FROM volumes GROUP BY formula"


@threadpool_limits.wrap(1)  # so that the cores change no stored weight
def study(snapshot: Snapshot, folds: Folds, search: Mapping[str, Any], folder: Path) -> dict[str, pd.DataFrame]:
    """Saves the model in the folder. With too few measured solids there is none."""
    steps, properties = snapshot.sql(_STEPS), properties_of(snapshot.table("elements"))
    curves = {
        str(key): Curve(rows.select_dtypes("number").to_numpy())
        for key, rows in steps.groupby("formula")
        if len(counts_of(str(key))) > 1
    }
    if len(curves) < FEWEST_SOLIDS:
        return {}
    sources = steps[["formula", "source"]].drop_duplicates()
    rows = gibbs_rows(curves).merge(snapshot.sql(_VOLUMES), how="left").merge(sources)
    entropies, gibbs = held_out(curves, rows, properties, folds, search)
    SolidModel.fit(curves, properties).save(path := folder / SOLID_MODEL.file)

    atomic = atomic_features(properties)
    formula = find_formula(rows, atomic, search).model_
    cards = [
        card_of(SOLID_MODEL, path),
        {"model": FORMULA, "params": json.dumps(search), "expression": str(formula), "latex": formula.latex()},
    ]
    return {
        "models": pd.DataFrame(cards).assign(dataset="solids"),
        **scored_tables(_datasets(entropies, gibbs)),
        "macros": pd.DataFrame([macro_of(formula, atomic)]),
    }


def gibbs_rows(curves: Mapping[str, Curve]) -> pd.DataFrame:
    """G(T) - H(298) in eV/atom, wherever a table reaches."""
    energies = {key: curve.gibbs(SCORED_K) / JOULES_PER_MOLE_IN_EV for key, curve in curves.items()}
    table = pd.DataFrame(energies, pd.Index(SCORED_K, name="kelvin"))
    return table.melt(var_name="formula", value_name="measured", ignore_index=False).dropna().reset_index()


def held_out(
    curves: Mapping[str, Curve], rows: pd.DataFrame, properties: Properties, folds: Folds, search: Mapping[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Entropies, and `rows` with a column for each method. Nothing is tuned or calibrated outside a fold."""
    fold_of = dict(zip(curves, folds_by_system(curves, folds.n_folds, folds.seed), strict=True))
    atomic = atomic_features(properties)

    def score(fold: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        keys = [key for key in curves if fold_of[key] == fold]
        model = SolidModel.fit({key: curve for key, curve in curves.items() if fold_of[key] != fold}, properties)
        predicted = dict(zip(keys, model.curves(keys), strict=True))
        deviations = pd.Series(np.sqrt(model.entropy_covariance(keys).diagonal()), keys)
        measured, guessed = ([each[key].at(STANDARD_K)[1] for key in keys] for each in (curves, predicted))
        entropy = pd.DataFrame({"measured": measured, MODEL: guessed, "width": NORMAL_90 * deviations}, dtype=float)
        is_held_out = rows["formula"].isin(keys)
        own = rows[is_held_out].merge(gibbs_rows(predicted).rename(columns={"measured": MODEL}))
        kelvin = own["kelvin"].to_numpy()
        deviation = np.hypot(kelvin * own["formula"].map(deviations), model.heating_error(STANDARD_K).gibbs(kelvin))
        formula = find_formula(rows[~is_held_out], atomic, search)
        own[FORMULA] = gibbs_by(formula, own, atomic) if len(own) else []
        return entropy, own.assign(width=NORMAL_90 * deviation / JOULES_PER_MOLE_IN_EV)

    entropies, scored = zip(*in_parallel(score, sorted(set(fold_of.values()))), strict=True)
    gibbs = pd.concat(scored, ignore_index=True)
    masses = reduced_masses(fractions_of(gibbs["formula"]), np.exp(properties["log_mass"]))
    gibbs[BARTEL] = bartel(gibbs["kelvin"].to_numpy(), gibbs["volume"].to_numpy(float), masses)
    return pd.concat(entropies).rename_axis("formula").reset_index(), gibbs


def _datasets(entropies: pd.DataFrame, gibbs: pd.DataFrame) -> dict[str, tuple[pd.DataFrame, list[str]]]:
    janaf = gibbs[gibbs["source"] == "janaf"]
    return {
        "entropy_j_k_mol_atom": (entropies, [MODEL]),
        "gibbs": (gibbs, [MODEL, FORMULA]),
        "gibbs_janaf": (janaf, [MODEL, FORMULA]),
        "gibbs_janaf_with_volume": (janaf.dropna(subset=BARTEL), [MODEL, FORMULA, BARTEL]),
    }
