"""The models of entropy and of the route from the oxides: what they learn, and what must not reach them."""

from itertools import combinations

import numpy as np
import pytest
from pymatgen.analysis.compatibility.computed_entries import GibbsComputedStructureEntry
from pymatgen.core import Lattice, Structure
from scipy.optimize import linprog

import hessdb
from hessdb.model.evaluation.splits import Folds
from hessdb.model.numerics.inverse import inverse_of
from hessdb.model.thermo.elements import fractions_of, properties_of
from hessdb.model.thermo.formulas import study as of_solids
from hessdb.model.thermo.formulas.bartel import bartel, reduced_masses
from hessdb.model.thermo.formulas.search import atomic_features, find_formula, gibbs_by, macro_of
from hessdb.model.thermo.oxides import study as of_oxides
from hessdb.model.thermo.oxides.model import OxideModel, Route
from hessdb.model.thermo.oxides.route import BinaryOxides
from hessdb.model.thermo.solids.model import SolidModel
from hessdb.schema.chemistry.curves import Curve
from hessdb.schema.chemistry.formula import parse_formula

METALS = ["Li", "Na", "K", "Mg", "Ca", "Sr", "Ba", "Zn", "Cd", "Ni"]
PAIRS = {parse_formula(f"{a}{b}O2").key: (a, b) for a, b in combinations(METALS, 2)}
FOLDS, SEARCH = Folds(n_folds=3, seed=0), {"n_terms": 2, "rung": 1, "search": "classic"}


@pytest.fixture
def properties(version):
    with hessdb.connect() as connection:
        return properties_of(connection.execute("FROM elements").df())


@pytest.fixture
def curves(properties):
    entropies = 8 * fractions_of(PAIRS) @ properties["log_mass"] - 5
    return {key: Curve(np.array([[298.15, 2000, 0, s, 25, 0]])) for key, s in zip(PAIRS, entropies, strict=True)}


def test_a_held_out_entropy_is_learnt_and_does_not_reach_its_own_prediction(curves, properties):
    def held_out(curves):
        entropies, gibbs = of_solids.held_out(
            curves, of_solids.gibbs_rows(curves).assign(volume=10.0), properties, FOLDS, SEARCH
        )
        return entropies.set_index("formula"), gibbs[gibbs["formula"] == key][["thermal", "thermal_sisso", "width"]]

    key = next(iter(curves))
    (entropies, gibbs), (changed, changed_gibbs) = held_out(curves), held_out(curves | {key: curves[key].scaled(2)})
    assert (entropies["thermal"] - entropies["measured"]).abs().mean() < 0.1
    assert changed.loc[key, ["thermal", "width"]].equals(entropies.loc[key, ["thermal", "width"]])
    assert changed_gibbs.equals(gibbs)


def test_a_stored_model_gives_the_same_curves(curves, properties, tmp_path):
    (model := SolidModel.fit(curves, properties)).save(tmp_path / "solids.npz")
    [before], [after] = (each.curves(["CuO"]) for each in (model, SolidModel.load(tmp_path / "solids.npz")))
    assert after.steps == pytest.approx(before.steps)


def test_the_formulas_macro_gives_what_python_does(curves, properties):
    rows, atomic = of_solids.gibbs_rows(curves), atomic_features(properties)
    formula = find_formula(rows, atomic, SEARCH)
    macro = macro_of(formula.model_, atomic)
    with hessdb.connect() as connection:
        connection.execute(f"CREATE TEMP MACRO found({macro['parameters']}) AS {macro['body']}")
        connection.register("asked", rows)
        found = connection.execute("SELECT found(formula, kelvin) AS g FROM asked").df()["g"]
        assert (
            connection.execute("SELECT found('Ca(OH)2', 500), found('XxO', 500), found('CaO', 2500)").fetchone()
            == (None,) * 3
        )
    assert found.to_numpy() == pytest.approx(gibbs_by(formula, rows, atomic), abs=1e-6)


def test_bartels_formula_is_pymatgens(properties):
    cell = Structure(Lattice.cubic(4), ["Ba", "Ti", "O", "O", "O"], np.random.default_rng(0).random((5, 3)))
    mass = reduced_masses(fractions_of(["BaTiO3"]), np.exp(properties["log_mass"]))
    theirs = GibbsComputedStructureEntry._g_delta_sisso(12.8, GibbsComputedStructureEntry._reduced_mass(cell), 900)
    assert bartel(900, 12.8, mass) == pytest.approx([theirs], abs=1e-5)


def test_the_route_is_the_lowest_mixture_of_binary_oxides():
    rng, keys = np.random.default_rng(0), ["FeO", "Fe3O4", "Fe2O3", "Ti2O3", "TiO2", "MnO", "Mn2O3", "MnO2"]
    for _ in range(60):
        energies = rng.uniform(-3, -1, len(keys))
        target = parse_formula(f"Fe{rng.integers(1, 4)}Ti{rng.integers(1, 3)}MnO{rng.integers(4, 12)}", typed=False).key
        shares = BinaryOxides(dict(zip(keys, energies, strict=True))).shares_in(target)
        best = linprog(energies, A_eq=fractions_of(keys).T, b_eq=fractions_of([target])[0])
        assert np.dot(energies, [shares.get(key, 0) for key in keys]) == pytest.approx(best.fun or 0)


def test_the_route_learns_an_oxides_error_and_hides_a_held_out_value(properties, tmp_path):
    rng = np.random.default_rng(0)
    errors = dict(zip(METALS, rng.normal(0, 0.05, len(METALS)), strict=True))
    routes = [
        Route(key, {f"{a}O": 0.5, f"{b}O": 0.5}, -2.0, rng.uniform(-0.3, 0), np.nan) for key, (a, b) in PAIRS.items()
    ]
    measured = np.array([route.mp + sum(map(errors.get, PAIRS[route.key])) / 2 for route in routes])
    rows, changed = (
        of_oxides.held_out(routes, each, properties, FOLDS) for each in (measured, np.append(9, measured[1:]))
    )
    assert (rows["oxide_route"] - measured).abs().mean() < (rows["mp"] - measured).abs().mean() / 3
    assert changed.loc[0, ["oxide_route", "width"]].equals(rows.loc[0, ["oxide_route", "width"]])

    (model := OxideModel.fit(routes, measured, properties, np.arange(len(routes)) % 3)).save(tmp_path / "oxides.npz")
    assert OxideModel.load(tmp_path / "oxides.npz").predict(routes)[0] == pytest.approx(model.predict(routes)[0])


def test_a_covariance_is_inverted_and_left_as_it_was():
    factor = np.random.default_rng(0).normal(size=(40, 60))
    covariance = np.asfortranarray(factor @ factor.T)
    assert inverse_of(covariance) @ covariance == pytest.approx(np.eye(40), abs=1e-12)
    with pytest.raises(np.linalg.LinAlgError):
        inverse_of(-covariance)
