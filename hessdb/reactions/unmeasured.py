"""Predictions for what is not measured: a solid's enthalpy, its entropy, and its curve past the end of its table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hessdb.database.version import MODEL, Version
from hessdb.model.numerics.arrays import Floats
from hessdb.model.thermo.oxides.model import routes_of
from hessdb.model.thermo.solids.model import SolidModel
from hessdb.model.thermo.substances.forms import Form
from hessdb.output import cells_of
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.curves import Curve
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.names import name_of
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV, NORMAL_90
from hessdb.schema.plumbing.sql import literal

# An entropy that like compounds contradict by more is taken for a possible misprint.
DOUBTFUL_J_K_MOL_ATOM = 10
ASSESSED = ("janaf", "nasa")  # their odd entropies are real, as in the rotating ions of KO2 and NaCN
_PREDICTED = ["formula", "formation_energy_ev_atom", "lower_ev_atom", "upper_ev_atom", "caveat"]
_STORED = f"""SELECT {", ".join(_PREDICTED)} FROM predictions
              WHERE model = '{MODEL}' AND split = 'new' AND formula IN ({{}})"""


def unmeasured_solid(key: str, energy_ev_atom: float, basis: str, source: str) -> Form:
    curve = Curve.at_standard(energy_ev_atom * JOULES_PER_MOLE_IN_EV, np.nan)
    return Form(key, key, name_of(key, counts_of(key)), "solid", "solid", curve, basis, source)


def predicted_solids(
    version: Version, keys: Sequence[str], measured: Mapping[str, Sequence[Form]], with_covariance: bool
) -> dict[str, Form]:
    """An oxide goes by its binary oxides where it can. A compound that gets no prediction has the enthalpy NaN."""
    forms = _from_oxides(version, keys, measured) if keys else {}
    others = [key for key in keys if key not in forms]
    return forms | (_from_predictor(version, others, with_covariance) if others else {})


def _from_oxides(version: Version, keys: Sequence[str], measured: Mapping[str, Sequence[Form]]) -> dict[str, Form]:
    if not (routes := routes_of(version.connection, keys)) or not version.oxides:
        return {}
    enthalpies, covariance = version.oxides.predict(routes)
    forms = {}
    for route, enthalpy, row in zip(routes, enthalpies, _loadings(covariance), strict=True):
        offsets = {f"route {place}": (JOULES_PER_MOLE_IN_EV * each, 0.0) for place, each in enumerate(row)}
        oxides = [next(form for form in measured[key] if form.phase == "solid") for key in route.shares]
        # It carries its oxides' errors, which so cancel in a reaction from them.
        for oxide, share in zip(oxides, route.shares.values(), strict=True):
            offsets |= {cause: (share * error, 0.0) for cause, (error, _) in oxide.offsets.items()}
        source = f"from {' + '.join(oxide.name for oxide in oxides)}, by corrected DFT"
        forms[route.key] = replace(
            unmeasured_solid(route.key, route.of_oxides + enthalpy, "predicted", source), offsets=offsets
        )
    return forms


def _from_predictor(version: Version, keys: list[str], with_covariance: bool) -> dict[str, Form]:
    """The build's own predictions answer where they can, since loading the model takes seconds."""
    rows = version.connection.execute(_STORED.format(", ".join(map(literal, keys)))).fetchall()
    if others := sorted(set(keys) - {key for key, *_ in rows}):
        rows += map(tuple, cells_of(version.predictor.predict(others)[_PREDICTED]))
    energies, lower, upper = np.array([row[1:4] for row in rows], float).T
    correlation = np.eye(len(rows))
    if with_covariance and len(rows) > 1 and np.isfinite(energies).all():
        covariance = version.predictor.covariance([row[0] for row in rows])
        correlation = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    deviations = np.maximum(upper - energies, energies - lower) / NORMAL_90 * JOULES_PER_MOLE_IN_EV
    forms = {}
    for (key, *_, caveat), energy, deviation, row in zip(
        rows, energies, deviations, _loadings(correlation), strict=True
    ):
        offsets = {f"predictor {place}": (deviation * each, 0.0) for place, each in enumerate(row) if each}
        forms[key] = replace(unmeasured_solid(key, energy, "predicted", MODEL), offsets=offsets, doubt=caveat)
    return forms


def heated(forms: Sequence[Form], model: SolidModel | None) -> list[Form]:
    """With each solid compound's curve completed by the model, up to where that ends."""
    places = [place for place, form in enumerate(forms) if form.state == "solid" and len(counts_of(form.formula)) > 1]
    if not (places and model):
        return list(forms)
    solids = [forms[place] for place in places]
    curves = model.curves(
        [form.formula for form in solids], np.array([form.curve.at(STANDARD_K)[1] for form in solids])
    )
    unknown = list(dict.fromkeys(form.formula for form in solids if not form.has_entropy))
    loadings = dict(zip(unknown, _loadings(model.entropy_covariance(unknown)) if unknown else [], strict=True))
    misses = dict(zip(model.keys, np.abs(model.entropy.misses), strict=True))
    completed = list(forms)
    for place, form, curve in zip(places, solids, curves, strict=True):
        if form.has_entropy:
            form = _doubted(form, misses.get(form.formula, 0.0))
            whole, offsets = form.curve.continued_by(curve), {}
            drifts = {cause: drift.continued_by(curve.scaled(0)) for cause, drift in form.drifts.items()}
        else:
            whole, drifts = curve.raised(float(form.curve.at(STANDARD_K)[0])), {}
            offsets = {f"entropy {other}": (0.0, each) for other, each in enumerate(loadings[form.formula])}
        if whole is not form.curve:
            drifts[f"heating of {form.formula}"] = model.heating_error(form.curve.to_k)
        completed[place] = replace(form, curve=whole, offsets=form.offsets | offsets, drifts=drifts)
    return completed


def _doubted(form: Form, miss: float) -> Form:
    if miss < DOUBTFUL_J_K_MOL_ATOM or form.table_source in ASSESSED:
        return form
    doubt = f"its measured entropy is {miss:.0f} J/K a mole of atoms from that of like compounds, and may be a misprint"
    offsets = form.offsets | {f"misprint in {form.formula}": (0.0, miss)}
    return replace(form, offsets=offsets, doubt="; ".join(filter(None, [form.doubt, doubt])))


def _loadings(covariance: Floats) -> Floats:
    """A row for each error, as a sum over independent causes."""
    variances, directions = np.linalg.eigh(covariance)
    return directions * np.sqrt(variances.clip(0))
