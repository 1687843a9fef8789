import numpy as np
import pandas as pd
import pytest

from hessdb.model.binaries.features import FeatureSpace
from hessdb.model.binaries.validation import Fitted, Validation
from hessdb.model.estimators.random_forest import RandomForest
from hessdb.model.evaluation.splits import Folds
from hessdb.model.paper import descriptors
from hessdb.model.paper.classes import class_tables
from hessdb.model.paper.rules import design_rules
from hessdb.model.paper.settings import Paper
from hessdb.model.paper.structure import STRUCTURAL, StructuralSpace, forest_pair, structure_scores
from hessdb.model.paper.study import Study
from hessdb.model.sisso import Model, Term
from hessdb.project.layout import RESULTS, read_params
from hessdb.schema.chemistry.formula import counts_of

FOLDS = Folds(n_folds=3, seed=0)


@pytest.fixture(scope="module")
def results(built):
    return {path.stem: pd.read_parquet(path) for path in (built.root / RESULTS / "paper").glob("*.parquet")}


def test_the_descriptors_are_those_of_the_papers_prose(elements):
    a, b = (elements.set_index("symbol").loc[symbol] for symbol in ("Al", "O"))
    features = FeatureSpace(elements, descriptors.SYMBOLS, "EN").features_of(["Al2O3"])
    assert [
        term.evaluate(features).item() for term in (descriptors.D1, descriptors.D21, descriptors.D22)
    ] == pytest.approx(
        [
            a.homo_ev + a.homo_ev * b.homo_ev / a.en_mulliken_ev,
            abs(a.en_mulliken_ev - b.en_mulliken_ev) * (b.ea_ev + a.lumo_ev),
            abs(3 / 8 - a.lumo_ev / a.homo_ev),
        ]
    )


def test_the_rows_are_published_values_of_the_listed_elements(results, snapshot, built):
    params, compounds = read_params(built.root)["paper"], results["paper_compounds"].set_index("formula")
    for counts in map(counts_of, compounds.index):
        assert len(counts) == 2 and set(counts) <= set(params["elements"]) and max(counts.values()) <= 5
    published = snapshot.sql("FROM energies WHERE source = 'pymatgen'").set_index("formula")["formation_energy_ev_atom"]
    train = compounds.query("split == 'train'")
    assert train["formation_energy_ev_atom"].tolist() == published[train.index].tolist()
    assert compounds.query("split == 'test'").index.intersection(published.index).empty


def test_the_comparison_is_computed_from_the_stored_predictions(results):
    rows = results["predictions"].query("model == 'paper_2d' and split == 'cv'")
    error, energy = rows.eval("formation_energy_ev_atom - reference_ev_atom"), rows["reference_ev_atom"]
    ours = results["paper_comparison"].set_index("result").loc["Rebuilt descriptors, two terms: cross-validated"]
    assert ours.paper_rmse_ev_atom == 0.414
    assert ours.r2 == pytest.approx(1 - (error**2).sum() / ((energy - energy.mean()) ** 2).sum())
    assert ours.r2_uncentred == pytest.approx(1 - (error**2).sum() / (energy**2).sum())


def test_a_formula_uses_only_what_its_own_fold_selected(results):
    terms = results["terms"].merge(results["fits"]).query("model == 'sisso_2d'")
    assert set(terms["split"]) == {"train", "cv", "forward"}
    for term in terms.itertuples():
        assert all(f'"{name}"' in term.choices for name in set(results["symbols"]["symbol"]) & _words(term.term))
    totals = results["importances"].groupby("subset")["importance"].sum()
    assert totals.to_dict() == pytest.approx(dict.fromkeys(["all", "less_stable", "more_stable", "with_structure"], 1))


def _words(term):
    return set(term.translate(str.maketrans("()^", "   ")).split())


def test_classes_are_bands_of_energy():
    energies = {"reference_ev_atom": [-3, -1.5, -0.2, -0.1], "formation_energy_ev_atom": [-2.1, -0.9, -2.5, 0.2]}
    tables = class_tables(pd.DataFrame(energies).assign(model="m", split="cv", formula=list("abcd")), [-1, -2])
    assert tables["energy_classes"]["reference_band"].tolist() == ["below -2", "-2 to -1", "above -1", "above -1"]
    assert tables["energy_classes"]["predicted_class"].tolist() == [0, 2, 0, 2]
    scores = tables["metrics"].set_index("metric")["value"].to_dict()
    assert scores == {"class_accuracy": 0.5, "class_within_one": 0.75, "class_baseline": 0.5}


def test_design_rules_follow_the_formula(elements, measured):
    space = FeatureSpace(elements, ["Delta_EN", "Z_B", "x_B", "LL_A"], "EN")
    terms = Term("Delta_EN"), Term("Z_B"), Term("x_B"), Term("^2", (Term("LL_A"),))
    formula = Fitted(Model(terms, np.array([-1, -1, 1, 1]), 0, 0, 0), {})
    symbols = FeatureSpace(elements, descriptors.SYMBOLS, "EN").features_of(measured.train.index)
    rules = design_rules(Validation("m", lambda *_: formula, measured, space, FOLDS), symbols)
    paper = rules.dropna(subset="paper_rule").set_index("paper_rule")["advice"].to_dict()
    assert paper == {"a": "lower", "b": "higher", "c": "no effect", "d": "lower", "e": "higher", "f": "no effect"}
    assert rules.set_index("quantity")["advice"]["LL_A"] == "mixed"


def test_the_structure_test_notices_a_structural_cause(elements, measured):
    keys = measured.train.index
    structures = pd.DataFrame(np.random.default_rng(0).random((len(keys), len(STRUCTURAL))), keys, STRUCTURAL)
    settings = RandomForest(estimator="random_forest", features=["EN"], order_by="EN", n_trees=10, max_features=1)
    spaces = FeatureSpace(elements, ["EN"], "EN"), StructuralSpace(elements, settings, structures)
    pair = forest_pair(structures["volume_angstrom3_atom"], *spaces, settings, FOLDS)
    predictions = pd.concat([forest.tables({})["predictions"] for forest in pair], ignore_index=True)
    predictions.loc[predictions.query("split == 'cv' and formula == @keys[0]").index[0], "formation_energy_ev_atom"] = (
        None
    )
    scores = structure_scores(predictions, keys[:50]).set_index("uses_structure")
    assert scores["n"].tolist() == [49, 49]
    assert scores["r2"][True] > 0.9 and scores["r2"][False] < 0.2


def test_without_enough_rows_the_study_is_skipped(snapshot, stability, built, tmp_path):
    study = Study(snapshot, Paper(**read_params(built.root)["paper"] | {"elements": ["Mg", "O"]}), stability, tmp_path)
    assert not study.is_possible
    assert [name for name, table in study.tables().items() if len(table)] == ["symbols"]
