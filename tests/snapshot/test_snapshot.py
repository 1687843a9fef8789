"""From reported rows to a validated snapshot and its recommended values, on tables of a few rows."""

import random
from multiprocessing import active_children
from pathlib import Path

import pandas as pd
import pytest

from hessdb.database.questions import ask, find_questions
from hessdb.etl.snapshot.assemble import write_validated
from hessdb.etl.snapshot.compounds import compound_tables
from hessdb.etl.snapshot.validation.worker import started_worker
from hessdb.schema.chemistry.formula import counts_of, key_of
from hessdb.schema.chemistry.names import name_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.tables.parts import write_snapshot
from hessdb.schema.tables.structures import Structure

ROOT = Path(__file__).parents[2]
VALIDATE = {"min_rows": {}, "ratio_to_dft": [0.6, 1.6], "min_shared_compounds": 3}
SALTS = [("MgO", -3.1), ("NaCl", -2.1), ("CaO", -3.3)]


def test_the_id_follows_the_content_and_not_the_order(tables_of, tmp_path):
    tables = tables_of(ssub=SALTS, mp=SALTS)
    shuffled = {name: frame.sample(frac=1, random_state=0) for name, frame in tables.items()}
    nudged = tables_of(ssub=[("MgO", -3.1 + 1e-12), *SALTS[1:]], mp=SALTS)
    ids = [write_snapshot(each, tmp_path / str(n)) for n, each in enumerate([tables, shuffled, nudged])]
    assert ids[0] == ids[1] != ids[2]
    assert (tmp_path / "0/dft.parquet").read_bytes() == (tmp_path / "2/dft.parquet").read_bytes()


def test_copies_count_once_and_independent_values_outvote_them(recommended):
    copied = {"pymatgen": [("MgO", -3.5)], "ssub": [("MgO", -3.501)], "mp": [("MgO", -3.5)]}
    best = recommended(**copied, lab_a=[("MgO", -3.10, {"source_uncertainty": 0.005})], crc=[("MgO", -3.11)])
    assert best[["formation_energy_ev_atom", "sources", "n_independent"]].tolist() == [-3.10, "crc, lab:a", 2]
    assert best["uncertainty_ev_atom"] == pytest.approx(0.005)
    assert (best["has_conflict"], best["conflicting_sources"]) == (True, "pymatgen, ssub")


def test_dft_settles_a_tie_between_measurements(recommended):
    best = recommended(pymatgen=[("InBr", -0.106)], ssub=[("InBr", -0.908)], mp=[("InBr", -0.8)])
    assert (best["source"], best["has_conflict"]) == ("ssub", True)


def test_mp_is_the_reference_whatever_the_other_sources_are_called(recommended):
    dft = {"mp": [("InBr", -0.8)], "aflow": [("InBr", -0.1)]}
    assert recommended(pymatgen=[("InBr", -0.106)], ssub=[("InBr", -0.908)], **dft)["source"] == "ssub"


def test_dft_never_overrules_agreeing_measurements(snapshot_of):
    snapshot = snapshot_of(pymatgen=[("BaBr2", -2.96)], ssub=[("BaBr2", -2.961)], mp=[("BaBr2", -1.5)])
    best = snapshot.table("recommended").iloc[0]
    assert (best["formation_energy_ev_atom"], best["has_conflict"], best["n_independent"]) == (-2.96, False, 1)
    assert ask(snapshot.connection, find_questions(ROOT)["suspect_values"], {}).df().empty


def test_the_odd_one_out_is_listed_as_suspect(snapshot_of):
    snapshot = snapshot_of(pymatgen=[("ZrPt", -1.08)], ssub=[("PtZr", -1.56)], mp=[("Pt1Zr1", -1.09)])
    suspects = ask(snapshot.connection, find_questions(ROOT)["suspect_values"], {}).df()
    assert suspects[["formula", "source"]].to_numpy().tolist() == [["ZrPt", "ssub"]]


def test_a_compilation_gives_its_lowest_phase_and_a_lab_the_median_of_its_repeats(recommended):
    values = [("TiO2", -3.20), ("Ti2O4", -3.26), ("TiO2", -3.21)]
    assert recommended(ssub=values)["formation_energy_ev_atom"] == -3.26
    assert recommended(lab_a=values)["formation_energy_ev_atom"] == -3.21


def test_a_value_far_from_room_temperature_is_not_recommended(recommended):
    rows = [("MgO", -3.3, {"temperature_k": 1200}), ("MgO", -3.1, {"temperature_k": 300})]
    assert recommended(lab_a=rows)["formation_energy_ev_atom"] == -3.1


def test_experiment_joins_dft_on_the_key_or_else_the_nearest_twin(snapshot_of):
    snapshot = snapshot_of(
        pymatgen=[("La17Ni83", -0.27), ("La20Ni80", -0.3)],
        mp=[("LaNi5", -0.28), ("LaNi5", -0.2), ("La21Ni106", -0.9)],
        oqmd=[("LaNi5", -0.29), ("La17Ni83", -0.1)],
    )
    assert snapshot.table("dft_matches").to_numpy().tolist() == [
        ["La17Ni83", "mp", "LaNi5", -0.28],
        ["La17Ni83", "oqmd", "La17Ni83", -0.1],
    ]


ENTRY = "- {formula: BrIn, source: pymatgen, published_ev_atom: -0.106, reason: wrong, %s}\n"
INBR = {"pymatgen": [("InBr", -0.1062)], "ssub": [("InBr", -0.5)]}


@pytest.mark.parametrize(
    ("action", "value", "conflict"),
    [
        ("action: flag", -0.5, True),
        ("action: exclude", -0.5, False),
        ("action: replace, replacement_ev_atom: -0.9, citation: A book", -0.9, True),
    ],
)
def test_corrections_change_the_recommendation_and_keep_the_published_value(snapshot_of, action, value, conflict):
    snapshot = snapshot_of(ENTRY % action, **INBR)
    best = snapshot.table("recommended").iloc[0]
    assert (best["formation_energy_ev_atom"], best["has_conflict"]) == (value, conflict)
    assert snapshot.table("energies")["formation_energy_ev_atom"].tolist() == [-0.1062, -0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENTRY.replace("0.106", "0.2") % "action: flag", "but pymatgen has -0.106"),
        (ENTRY.replace("pymatgen", "pymatgn") % "action: flag", "pymatgn has no measurement"),
        (ENTRY % "action: replace, replacement_ev_atom: -0.9", "needs replacement_ev_atom and citation"),
        (ENTRY % "action: delete", "entry 1: action"),
        (ENTRY % "action: flag" * 2, "entry 2: an earlier entry"),
        ("formula: InBr", "must be a list"),
        ("- {", "not valid YAML"),
    ],
)
def test_a_correction_that_does_not_fit_stops_the_build(tables_of, text, message):
    with pytest.raises(HessdbError, match=message):
        tables_of(text, **INBR)


def test_a_correction_to_a_source_that_is_off_is_left_alone(tables_of):
    assert tables_of(ENTRY.replace("pymatgen", "janaf") % "action: flag", **INBR)["corrections"].empty


def test_validation_names_every_failure_and_writes_nothing(tables_of, tmp_path):
    tables = tables_of(ssub=[(formula, value / 4.184) for formula, value in SALTS], mp=SALTS)
    tables["compounds"] = tables["compounds"].iloc[[0, 0, 1]].reset_index(drop=True)
    tables["elements"] = tables["elements"].assign(en_pauling=tables["elements"]["en_pauling"] * 10)
    tables["structures"] = pd.DataFrame(columns=list(Structure.model_fields))
    tables["sources"].loc[0, ["method", "licence"]] = "guess", None
    with pytest.raises(HessdbError) as failure, started_worker() as worker:
        write_validated(tables, tmp_path / "snapshot", VALIDATE | {"min_rows": {"mp": 4}}, worker)
    for expected in (
        "compounds: expected that (formula) is unique",
        "energies: expected that every formula is in compounds; found 2 rows that break it, such as NaCl",
        "elements: expected that en_pauling ranges from 0 to 4",
        "sources: expected that licence is never empty; found 1 rows that break it, such as ssub",
        "sources: expected that method is one of experiment, dft",
        "source mp: expected that it has at least 4 valid rows",
        "source ssub: expected that the median ratio of its values to mp's is from 0.6 to 1.6",
    ):
        assert expected in str(failure.value)
    assert not (tmp_path / "snapshot").exists()


def test_a_validator_that_dies_passes_nothing(tables_of, tmp_path):
    with pytest.raises(HessdbError, match="cut short"), started_worker() as worker:
        active_children()[0].kill()
        write_validated(tables_of(ssub=SALTS, mp=SALTS), tmp_path / "snapshot", VALIDATE, worker)
    assert not (tmp_path / "snapshot").exists()


def test_names_made_in_bulk_are_those_made_one_by_one():
    chance = random.Random(0)
    symbols = ["H", "He", "Hg", "Li", "C", "Cs", "Cl", "N", "Na", "O", "O", "O", "Os", "F", "P", "S", "Se", "As", "U"]
    amounts = ({symbol: chance.randint(1, 8) for symbol in chance.sample(symbols, 2 + n % 4)} for n in range(5000))
    keys = [key_of(counts) for counts in amounts if len(counts) > 1]
    energies = pd.DataFrame({"formula": keys, "source_formula": keys, "source": "mp", "method": "dft"})
    for key, name, system, n_elements in compound_tables(energies)["compounds"].to_numpy():
        counts = counts_of(key)
        assert (name, system, n_elements) == (name_of(key, counts), "-".join(sorted(counts)), len(counts))


def test_the_recommendation_is_always_one_sources_value_whatever_their_order(snapshot_of):
    chance = random.Random(0)
    formulas = [f"Fe{n}O" for n in range(1, 12)]
    names = ["pymatgen", "ssub", "lab_a", "lab_b", "mp"]
    sources = {name: [(f, round(chance.uniform(-1.3, -1), 2)) for f in chance.sample(formulas, 8)] for name in names}
    snapshot = snapshot_of(**sources)
    best, votes = snapshot.table("recommended"), snapshot.table("measurements")
    assert len(best.merge(votes, on=["formula", "source", "formation_energy_ev_atom"])) == votes["formula"].nunique()
    reordered = snapshot_of(**{name: sources[name][::-1] for name in reversed(names)})
    pd.testing.assert_frame_equal(reordered.table("recommended"), best)
