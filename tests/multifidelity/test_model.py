"""The model's parts, on the sample snapshot."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import huber

from hessdb.model.estimators import estimator_of
from hessdb.model.evaluation.splits import Folds, folds_by_composition
from hessdb.model.evaluation.training import Training
from hessdb.model.ions.states import oxidation_states
from hessdb.model.multifidelity.correction import cuts, process, tuning
from hessdb.model.multifidelity.correction.constants import CorrectionConstants
from hessdb.model.multifidelity.correction.families import FAMILIES, families_of
from hessdb.model.multifidelity.correction.points import points_of, relatives_of
from hessdb.model.multifidelity.correction.process import Process, Shape
from hessdb.model.multifidelity.correction.ranges import Correction
from hessdb.model.multifidelity.existence.classifier import Existence
from hessdb.model.multifidelity.predictor.measurements import measured_of, measured_rows
from hessdb.model.multifidelity.predictor.validation import cross_validate, cross_validate_without_dft
from hessdb.model.multifidelity.prior import learner
from hessdb.model.multifidelity.prior.committee import Prior, library_of
from hessdb.model.multifidelity.prior.constants import PriorConstants
from hessdb.model.multifidelity.prior.context import small_counts
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.multifidelity.prior.network import Network
from hessdb.model.multifidelity.prior.settings import Pretraining
from hessdb.schema.chemistry.compositions import compositions_of, rows_of
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER
from hessdb.schema.plumbing.errors import HessdbError

SETTINGS = Pretraining(n_folds=3, epochs=30, width=32, seed=0)


def train(snapshot, prior, folder):
    prior.save(folder)
    Existence.fit(prior, SETTINGS.seed).save(folder)
    snapshot.write_inputs(folder)
    training = Training("multifidelity", Folds(n_folds=2, seed=0), snapshot, None, folder, folder)
    return estimator_of({"estimator": "multifidelity", "max_count": 2}).train(training)


@pytest.fixture(scope="module")
def fitted(knowledge):
    return knowledge.prior


@pytest.fixture(scope="module")
def measured(knowledge):
    return knowledge.measured


@pytest.fixture(scope="module")
def folds(snapshot):
    return folds_by_composition(measured_rows(snapshot)["formula"], 3, 0)


@pytest.fixture(scope="module")
def points(measured, fitted):
    evidence = fitted.evidence(measured.compositions)
    table, states, constants = fitted.library.table, oxidation_states(), CorrectionConstants()
    return points_of(measured.compositions, evidence, table, states, relatives_of(table, states, constants), constants)


def fit(measured, fitted):
    return Correction.fit(measured, fitted.evidence(measured.compositions), fitted.library)[0]


def estimates_of(compositions, fitted, model):
    return model.predict(compositions, fitted.evidence(compositions))


def assert_same_only_in(rows, before, after):
    for old, new in zip((*before.default, *before.if_made), (*after.default, *after.if_made), strict=True):
        np.testing.assert_array_equal(old[rows], new[rows])
    assert np.nanmax(np.abs(before.default.energy - after.default.energy)[~rows]) > 1e-3


@pytest.mark.parametrize("validate", [cross_validate, cross_validate_without_dft])
def test_held_out_measurements_reach_no_answer_of_their_fold(validate, knowledge, measured, folds):
    rows = folds == 1
    names = ("energy", "uncertainty", "published", "published_uncertainty")
    changed = measured._replace(**{name: getattr(measured, name) + rows for name in names})
    assert_same_only_in(rows, validate(knowledge, folds), validate(knowledge._replace(measured=changed), folds))


def test_held_out_dft_values_are_in_no_feature_and_no_hull(knowledge, folds, fitted):
    rows, library = folds == 1, fitted.library
    changed = library.twins_of(rows_of(knowledge.measured.compositions, rows))
    assert changed.sum() > 5
    other = Library(library.compositions, library.energies - 0.5 * changed, library.table, library.constants)
    altered = knowledge._replace(prior=replace(fitted, library=other), existence=knowledge.existence.on(other))
    assert_same_only_in(rows, *(cross_validate_without_dft(each, folds) for each in (knowledge, altered)))


def test_an_estimate_ignores_the_compounds_own_value_and_its_twins(fitted):
    asked = compositions_of(["MgO", "Mg501O499"])
    library = fitted.library
    energies = library.energies - library.twins_of(asked)
    refitted = Prior.fit(Library(library.compositions, energies, library.table, library.constants), SETTINGS)
    before, after = fitted.evidence(asked), refitted.evidence(asked)
    np.testing.assert_allclose(after.own, before.own - 1, equal_nan=False)
    np.testing.assert_array_equal(after[1:], before[1:])


def test_it_beats_dft_and_knows_less_without_it(knowledge, measured, folds, fitted):
    informed, blind = cross_validate(knowledge, folds).default, cross_validate_without_dft(knowledge, folds).default
    mp = fitted.evidence(measured.compositions).own[:, 0]
    errors = np.abs(informed.energy - measured.energy)
    assert np.nanmean(errors[np.isfinite(mp)]) < np.nanmean(np.abs(mp - measured.energy))
    assert np.nanmedian(blind.upper - blind.lower) > 1.3 * np.nanmedian(informed.upper - informed.lower)
    for answers in (informed, blind):
        is_inside = (answers.lower <= measured.energy) & (measured.energy <= answers.upper)
        assert 0.8 < np.mean(is_inside[np.isfinite(measured.energy)]) < 0.97


def test_errors_of_like_compounds_go_together(model):
    compositions = compositions_of(["Na7MgCl9", "Na6MgCl8", "Li3FeTi2O8", "NaCl"])
    covariance = model.covariance(compositions)
    correlation = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    assert np.linalg.eigvalsh(covariance).min() > 0
    assert correlation[0, 1] > abs(correlation[0, 2]) + 0.1
    assert correlation[0, 3] == 0
    np.testing.assert_allclose(1.645 * np.sqrt(covariance.diagonal()), model.enthalpies(compositions).width)


def test_a_noble_gas_is_not_taken_for_a_halogen(measured, fitted):
    model = fit(measured, fitted)
    model.is_computed = model.is_computed | (np.arange(len(model.is_computed)) == ATOMIC_NUMBER["Xe"])
    energy, _, caveat = estimates_of(compositions_of(["NaXe", "XeF2"]), fitted, model)
    assert np.isnan(energy).tolist() == [True, False]
    assert "noble gas" in caveat[0]


def test_an_element_without_measurements_is_flagged_and_one_without_data_gets_no_number(measured, fitted):
    others = measured.rows(~(measured.compositions.z == ATOMIC_NUMBER["Mg"]).any(axis=1))
    energy, width, caveat = estimates_of(compositions_of(["NaCl", "MgO", "AmO2"]), fitted, fit(others, fitted))
    assert caveat.tolist() == [
        None,
        "no measured compound contains Mg",
        "no prediction: no DFT or measured compound contains Am",
    ]
    assert energy[1] == pytest.approx(-3.1, abs=0.3)
    assert np.isnan([energy[2], width[2]]).all()


def test_a_missing_property_gives_no_number(snapshot):
    elements = snapshot.table("elements")
    elements.loc[elements["symbol"] == "Mg", "melting_point_k"] = None
    lacking = Prior.fit(
        library_of(snapshot.table("dft_ground_states"), elements), SETTINGS.model_copy(update={"epochs": 1})
    )
    rows = measured_of(measured_rows(snapshot), lacking)
    model = fit(rows.rows(np.isfinite(rows.energy)), lacking)
    energy, _, caveat = estimates_of(compositions_of(["MgO", "NaCl"]), lacking, model)
    assert np.isnan(energy).tolist() == [True, False]
    assert caveat[0] == "no prediction: Mg lacks a tabulated property, so none of its data is used"


def test_large_tables_are_cut_up_and_sampled(knowledge, measured, folds, fitted, monkeypatch):
    monkeypatch.setattr(cuts, "MOST_ROWS_A_PROCESS", 60)
    monkeypatch.setattr(learner, "MOST_TRAINING_ROWS", 300)
    sampled = replace(fitted, learners=Prior.fit(fitted.library, SETTINGS).learners)
    assert len(fit(measured, sampled).cuts) >= 2
    answers = cross_validate(knowledge._replace(prior=sampled), folds).default
    assert np.nanmean(np.abs(answers.energy - measured.energy)) < 0.15


def test_one_dft_source_is_enough(snapshot, tmp_path):
    states = snapshot.table("dft_ground_states").query("source == 'mp'")
    prior = Prior.fit(library_of(states, snapshot.table("elements")), SETTINGS)
    metrics = train(snapshot, prior, tmp_path)["metrics"].set_index(["split", "metric"])["value"]
    assert metrics["cv", "mae"] < 0.1
    assert metrics["cv", "missing"] == 0


def test_two_fits_write_the_same_bytes(snapshot, fitted, tmp_path):
    tables = []
    for name, each in {"a": fitted, "b": Prior.fit(fitted.library, SETTINGS)}.items():
        (tmp_path / name).mkdir()
        tables.append(train(snapshot, each, tmp_path / name))
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
    pd.testing.assert_frame_equal(tables[0]["predictions"], tables[1]["predictions"], check_exact=True)


def test_mp_sets_the_scale_whatever_the_other_sources_are_called(snapshot, fitted):
    states = snapshot.table("dft_ground_states").replace({"source": {"oqmd": "aflow"}})
    np.testing.assert_array_equal(library_of(states, snapshot.table("elements")).energies, fitted.library.energies)


def test_the_networks_gradients_are_those_of_its_loss():
    rng = np.random.default_rng(0)
    weights = [rng.normal(0, 0.3, shape) for shape in ((5, 4), (4, 4), (4, 4), (4, 2))]
    network = Network(weights, [rng.normal(0, 0.1, weight.shape[1]) for weight in weights], PriorConstants())
    inputs = rng.normal(size=(30, 5))
    estimate, error = network.predict(inputs)
    targets = estimate + rng.uniform(-3, 3, estimate.shape) * error  # within the range that no pull is clipped in
    miss = np.abs(estimate - targets)

    def loss():
        """Huber's loss of the estimate, and Laplace's likelihood of the error, with the miss held."""
        estimate, error = network.predict(inputs)
        return np.mean(huber(0.01, estimate - targets) / 0.01 + 0.1 * (np.log(error) + miss / error))

    for array, gradient in zip(network.weights + network.biases, network.gradients(inputs, targets), strict=True):
        step = 1e-6 * rng.normal(size=array.shape)
        before = loss()
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)
        array -= step


def test_leave_one_out_errors_are_those_of_leaving_each_out(measured, points, monkeypatch):
    monkeypatch.setattr(process, "extra_variance", lambda misses, _: 0 * misses)  # it depends on which rows are in
    constants, rows = CorrectionConstants(forest_share=0), np.flatnonzero(np.isfinite(measured.energy))[:40]

    def known(rows):
        return points.rows(rows), measured.energy[rows], measured.uncertainty[rows]

    shape = Shape.fit(*known(rows))
    misses = Process.fit(shape, *known(rows), constants).misses
    for place in range(0, 40, 5):
        without = Process.fit(shape, *known(np.delete(rows, place)), constants)
        [energy], _, _ = without.predict(points.rows(rows[[place]]), constants)
        assert measured.energy[rows[place]] - energy == pytest.approx(misses[place], abs=1e-3)


def test_the_slopes_of_the_kernels_scales_are_those_of_its_loss(measured, points):
    rows, rng = np.flatnonzero(np.isfinite(measured.energy))[:60], np.random.default_rng(0)
    near = points.rows(rows)
    blocks = near.blocks | tuning.dots_of(near)
    known = blocks, measured.energy[rows] - near.base, measured.uncertainty[rows], rng.uniform(0, 1e-3, len(rows))
    scales = tuning.first_scales(near.blocks)
    for name, slope in tuning.loss_of(*known, scales)[1].items():
        step = 0.02 * np.sign(slope)
        up, down = (tuning.loss_of(*known, scales | {name: scales[name] + each})[0] for each in (step, -step))
        assert (up - down) / 2 == pytest.approx(slope @ step, rel=0.05, abs=2e-3), name


def test_too_little_dft_is_refused(snapshot):
    with pytest.raises(HessdbError, match="at least 100 DFT compositions"):
        library_of(snapshot.table("dft_ground_states").head(0), snapshot.table("elements"))


def test_rounded_percentages_stand_for_small_counts():
    assert small_counts(
        compositions_of(["La17Ni83", "Nd667Al333", "Fe3O4", "Cu999O"]), PriorConstants()
    ).count.tolist() == [
        [1, 5],
        [2, 1],
        [3, 4],
        [999, 1],
    ]


@pytest.mark.parametrize(
    ("key", "family"),
    [
        ("BaTiO3", "oxides"),
        ("SiO2", "oxides"),
        ("FeClO", "oxides"),
        ("CaH2O2", "complex_anions"),
        ("Na2SO4", "complex_anions"),
        ("NaCl", "halides"),
        ("Mg2Si", "intermetallics"),
        ("TiN", "others"),
    ],
)
def test_families(key, family):
    assert FAMILIES[families_of(compositions_of([key]))[0]] == family
