"""`predict`, `screen` and the screening queries, on the built sample project."""

import numpy as np
import pandas as pd
import pytest

import hessdb
from hessdb.database.questions import ask, find_questions
from hessdb.model.multifidelity.predictor.tables import answer_rows
from hessdb.prediction.competitors import error_covariance, likely_phases
from hessdb.project.layout import PRETRAINED
from hessdb.schema.chemistry.formula import counts_of

PRIOR = PRETRAINED / "multifidelity"
UNSTORED = "Na7MgCl9"


@pytest.fixture
def inside(built, monkeypatch):
    monkeypatch.chdir(built.root)
    with hessdb.connect() as connection:
        yield connection


def test_any_spelling_gives_one_row_in_order(inside):
    typed = ["Cl₂Na₂", "Al203", "NaCl(s)", UNSTORED, "CfO2", "Fe", "", "NaCl", None]
    rows = hessdb.predict(typed)
    assert rows["input"].tolist() == [text or "" for text in typed]
    assert rows["formula"].fillna("").tolist() == ["NaCl", "", "NaCl", UNSTORED, "CfO2", "Fe", "", "NaCl", ""]
    assert len(rows.iloc[[0, 2, 7]].drop(columns=["input", "name"]).drop_duplicates()) == 1
    assert rows["formation_energy_ev_atom"].isna().tolist() == [0, 1, 0, 0, 1, 0, 1, 0, 1]
    assert "did you mean Al2O3" in rows["caveat"][1]
    assert "Cf" in rows["caveat"][4]
    assert rows["formation_energy_ev_atom"][5] == 0


def test_measured_and_dft_values_stand_beside_the_prediction(inside):
    salt, twin = (row for _, row in hessdb.predict(["NaCl", "Na501Cl499"]).iterrows())
    assert salt["lower_ev_atom"] < salt["formation_energy_ev_atom"] < salt["upper_ev_atom"]
    assert salt["measured_ev_atom"] == pytest.approx(-2.131, abs=0.002)
    assert salt["mp_ev_atom"] == pytest.approx(-2.105, abs=0.002)
    assert salt["is_stable"]
    assert salt["probability_stable"] > 0.95
    assert twin["measured_ev_atom"] == salt["measured_ev_atom"]
    assert "twin NaCl" in twin["caveat"]
    assert twin["formation_energy_ev_atom"] == pytest.approx(salt["formation_energy_ev_atom"], abs=0.02)


@pytest.mark.parametrize("formulas", [[], ["Fe"], ["?"], ["CfO2"], "NaCl"])
def test_columns_do_not_depend_on_what_is_asked(inside, formulas):
    pd.testing.assert_series_equal(hessdb.predict(formulas).dtypes, hessdb.predict(["NaCl", UNSTORED]).dtypes)


def test_the_stored_model_gives_what_the_build_wrote(inside, model):
    stored = hessdb.predict(inside.execute("SELECT formula FROM compounds ORDER BY formula").df()["formula"])
    stored = stored.dropna(subset="formula")
    again = answer_rows(model, stored["formula"].tolist())
    for column in ("formation_energy_ev_atom", "upper_ev_atom", "decomposition_ev_atom"):
        np.testing.assert_allclose(again[column], stored[column], atol=1e-4)


def test_the_models_hull_is_that_of_the_likely_phases(inside):
    from pymatgen.analysis.phase_diagram import PDEntry, PhaseDiagram

    def entries(rows):
        energies = zip(rows["formula"], rows["formation_energy_ev_atom"], strict=True)
        return [PDEntry(key, energy * sum(counts_of(key).values())) for key, energy in energies]

    phases = likely_phases(inside, ["Mg", "O"])
    assert phases.set_index("formula").loc["MgO", ["state", "basis"]].tolist() == ["solid", "measured"]
    diagram = PhaseDiagram([*entries(phases), PDEntry("Mg", 0), PDEntry("O", 0)])
    rows = hessdb.predict(inside.execute("FROM compounds WHERE chemical_system = 'Mg-O'").df()["formula"])
    rows = rows[~rows["is_stable"] & ~rows["formula"].isin(phases["formula"])]
    assert len(rows)
    np.testing.assert_allclose(
        rows["decomposition_ev_atom"], list(map(diagram.get_e_above_hull, entries(rows))), atol=1e-6
    )


def test_dfts_own_distances_stand_beside_the_verdict(inside):
    own = dict(inside.execute("SELECT source, decomposition_ev_atom FROM stability WHERE formula = 'MgO'").fetchall())
    row = hessdb.predict("MgO").iloc[0]
    assert (row["mp_decomposition_ev_atom"], row["oqmd_decomposition_ev_atom"]) == (own["mp"], own["oqmd"])


def test_saying_that_a_compound_exists_raises_its_chance_and_moves_no_measurement(inside):
    default, made = (hessdb.predict([UNSTORED, "MgO"], exists=exists) for exists in (False, True))
    assert made["probability_stable"][0] > default["probability_stable"][0]
    assert made["formation_energy_ev_atom"][0] <= default["formation_energy_ev_atom"][0]
    assert made["formation_energy_ev_atom"][1] == default["formation_energy_ev_atom"][1]


def test_the_error_covariance_is_labelled_by_key(inside):
    covariance = error_covariance(inside, [UNSTORED, "MgO"])
    assert covariance.loc[UNSTORED, UNSTORED] > covariance.loc["MgO", "MgO"] > covariance.loc["MgO", UNSTORED] == 0


def test_every_compound_and_small_binary_is_predicted(inside):
    new = "SELECT formula FROM predictions WHERE model = 'multifidelity' AND split = 'new'"
    assert not inside.execute(f"SELECT formula FROM compounds EXCEPT {new}").fetchall()
    assert {("Na2Cl",), ("NaCl2",), ("NaMg2",)} <= set(inside.execute(new).fetchall())


def test_command_reads_a_file_and_warns_of_rows_without_a_number(built, tmp_path):
    (tmp_path / "list.csv").write_text("sample;Formula\n1;MgO\n2;Xx\n3;NaCl\n")
    done = built.run("hessdb", "predict", "--input", tmp_path / "list.csv", "--format", "csv")
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == ["formula", "MgO", "", "NaCl"]
    assert "Xx is not an element" in done.stderr


def test_an_old_version_answers_after_the_files_are_gone(project):
    now = project.rows("predict", "NaCl", UNSTORED)
    (project.root / PRIOR / "prior.npz").unlink()
    failed = project.run("hessdb", "predict", UNSTORED, check=False)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "dvc repro" in failed.stderr
    assert project.rows("predict", "NaCl", UNSTORED, "--rev", "v1") == now


def test_a_model_is_refused_with_another_prior(project, monkeypatch):
    project.set_params({"pretrain": {"seed": 1, "epochs": 1}})
    project.run("dvc", "unprotect", PRIOR)
    project.run("hessdb", "stage", "pretrain")
    monkeypatch.chdir(project.root)
    with pytest.raises(hessdb.HessdbError, match="not built together"):
        hessdb.predict(UNSTORED)


def test_screen_ranks_and_draws(built, tmp_path):
    rows = pd.DataFrame(built.rows("screen", "Cl-Na", "Mg-Si-O", "Li-Na-K-Cl", "--top", 0, "--plots", tmp_path))
    salts = rows[rows["system"] == "Cl-Na"]
    assert salts.set_index("formula").loc["NaCl", ["status", "is_stable"]].tolist() == ["measured", "True"]
    assert salts["probability_stable"].astype(float).is_monotonic_decreasing
    assert rows["formula"].is_unique
    assert "Mg3Si2O7" in set(rows["formula"])  # balanced, though beyond the small counts
    assert len(salts) >= 19
    assert "candidate" in set(salts["status"])
    assert {path.name for path in tmp_path.iterdir()} == {"hull-Cl-Na.svg", "hull-Mg-O-Si.svg"}


def test_a_likely_compound_is_on_the_hull_with_its_caveat(inside):
    likely = """SELECT formula FROM predictions JOIN stability USING (formula) ANTI JOIN recommended USING (formula)
                WHERE model = source AND split = 'new' AND is_reported AND probability_stable > 0.5
                    AND caveat LIKE 'unlike%' AND regexp_matches(formula, 'Li|Na|K|Mg|Ca') ORDER BY formula"""
    key = inside.execute(likely).fetchone()[0]
    rows = hessdb.hull("-".join(counts_of(key))).set_index("formula")
    assert rows.loc[key, "caveat"] == "unlike any measured compound"


def test_python_screens_as_the_command_does(built, inside, tmp_path):
    printed = pd.DataFrame(built.rows("screen", "Na-Cl", "--top", 3, "--unit", "kJ/mol", "--plots", tmp_path))
    rows = hessdb.screen("Na-Cl", top=3, unit="kJ/mol")
    assert list(rows) == list(printed)
    assert rows["formula"].tolist() == printed["formula"].tolist()
    assert rows["formation_energy_kj_mol"][0] == pytest.approx(-411, abs=1)


@pytest.mark.parametrize(("system", "message"), [("Li", "two or more"), ("Li-Na-K-Rb-Cs-Be-Mg-Ca-Sr", "at most")])
def test_screen_refuses(built, system, message):
    done = built.run("hessdb", "screen", system, check=False)
    assert done.returncode == 1
    assert message in done.stderr


def test_screening_queries_list_only_what_is_unmeasured(inside, built):
    questions = find_questions(built.root)
    for name, settings in {
        "screen_binaries": {"min_probability": "0"},
        "screen_element": {"element": "O", "min_probability": "0"},
        "measure_next": {},
    }.items():
        found = hessdb.predict(ask(inside, questions[name], settings | {"top": "200"}).df()["formula"])
        assert len(found)
        assert found["measured_ev_atom"].isna().all()
        assert name != "screen_binaries" or found[["mp_ev_atom", "oqmd_ev_atom"]].isna().all(axis=None)
