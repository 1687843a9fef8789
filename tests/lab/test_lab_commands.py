"""`hessdb check` and `hessdb add`, and what a build then stores."""

import csv
import io
import json
import math
import re
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from hessdb.cli import main
from hessdb.schema.results.models import Prediction
from hessdb.schema.storage.parquet import write_table

CASES = Path(__file__).parents[1] / "cases"
HEADER = "formula,ΔHf (kJ/mol)"
KJ_MOL = 96.48533212


def own_rows(tables):
    return tables["energies"][tables["energies"]["source"].str.contains(":")].set_index("source_formula")


def test_check_needs_no_project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["check", str(CASES / "lab_european.csv"), "--format", "csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [row["formula"] for row in rows] == ["MgO", "Al2O3", "LiO", "NaCl"]
    assert rows[3]["reference"] == "'=run 11"

    assert main(["check", str(CASES / "lab_bad_rows.csv")]) == 1
    assert "line 3: cannot read the formula 'Al203'" in capsys.readouterr().err


def test_check_shows_how_it_read_the_file(study, save):
    status, _, messages = study.hessdb("check", save(f"May\n{HEADER},Fe,σ\nMgO,-601.6,0,0.3\n"))
    shown = " ".join(messages.split())
    assert status == 0
    for part in ("2 ΔHf (kJ/mol) value 3 Fe ignored 4 σ uncertainty", "from the elements, in kJ/mol", "doubled", "May"):
        assert part in shown


@pytest.mark.parametrize(
    "unit, row, slip",
    [
        ("kJ/mol", "MgO,601.6", "has the wrong sign"),
        ("kJ/mol", "MgO,-143.8", "is in kcal, not kJ"),
        ("kJ/mol", "MgO,-300.8", "is per atom, not per formula"),
        ("kJ/mol", "NaCl,-181.4", "janaf has -2.130"),
        ("kJ/mol", "LaAlO3,-69.6", "--from oxides"),
        ("kJ/mol", "Sm2Ti2O7,-115.4", "--from oxides"),
        ("kJ/mol", "Ca2TiO4,-531", "is in kcal, not kJ"),
        ("kJ/mol-atom", "La17Ni83,27", "has the wrong sign"),
        ("kJ/mol-atom", "NiAl,-127", "is per formula, not per atom"),
        ("eV/atom", "LaNi3,-2.5", "mixture"),
        ("eV/atom", "RbTe,4", "mixture"),
    ],
)
def test_a_lone_slip_is_quarantined_and_named(study, save, unit, row, slip):
    status, _, messages = study.hessdb("check", save(f"formula,ΔHf ({unit})\n{row}\n"))
    assert status == 1 and slip in messages.partition("quarantined line 2")[2]


def test_surprises_that_are_not_gross_are_believed(study, save):
    rows = "MgO,-570\nInN,-28.6\nLa2Zr2O7,-4102\nRbTe,-200\n"
    status, _, messages = study.hessdb("check", save(f"{HEADER}\n{rows}"))
    assert status == 0 and re.findall(r"warning: line \d: (\w+)", messages) == ["MgO", "InN"]


def test_a_slip_of_the_whole_file_takes_the_unchecked_rows_with_it(study, save):
    save(f"{HEADER}\nMgO,-143.8\nCaO,-151.8\nAgAu,-2.2\nRbTe,-48\n", "study/data/lab/old.csv")
    quarantined = study.build()["quarantined"]
    assert len(quarantined) == 4 and quarantined["reason"].str.contains("kcal").all()


def test_a_dropped_file_that_is_quarantined_moves_nothing_else(study, caplog):
    before = study.build()
    (study.lab / "dropped.csv").write_bytes((CASES / "lab/oxides_unlabelled.csv").read_bytes())
    after = study.build()
    assert after["quarantined"]["reason"].str.contains("--from oxides").tolist() == [True, True]
    assert "2 values are quarantined" in caplog.text
    for name in before.keys() - {"sources", "quarantined"}:
        assert sorted(after[name].to_csv(index=False).split("\n")) == sorted(
            before[name].to_csv(index=False).split("\n")
        )


@pytest.mark.parametrize("options", ["", "basis: oxides", "method: dft"])
def test_a_file_without_a_usable_row_stops_no_build(study, save, options):
    path = save(f"{HEADER}\nXx,1\n", "study/data/lab/bad.csv")
    save(options, "study/data/lab/bad.csv.hessdb.yaml")
    assert "0 rows to use, 0 quarantined, 1 rejected" in study.hessdb("check", path)[2]
    assert study.build()["rejected"]["raw"].tolist() == ["Xx,1"]


def test_a_slip_in_a_named_oxide_shows_before_the_build(study, save):
    assert "--oxide TiO2=x" in study.hessdb("add", save(f"{HEADER}\nCaTiO3,-1660\n"), "--oxide", "TiO2=x")[2]
    assert not study.stored()


def test_a_users_files_do_not_vouch_for_each_other(study, save):
    assert study.hessdb("add", save(f"{HEADER}\nMgO,-300\n"), "--confirm", "all")[0] == 0
    study.build()
    assert study.hessdb("add", save(f"{HEADER}\nMgO,-301\n", "again.csv"))[0] == 1
    assert study.build()["quarantined"]["source"].tolist() == ["lab:again.csv"]


def test_a_confirmation_holds_for_that_value_only(study, save):
    path = save(f"{HEADER}\nAlNi,-10\nCaO,-635\n")
    status, _, messages = study.hessdb("add", path)
    assert status == 1 and "--confirm FORMULA" in messages
    assert list(own_rows(study.build()).index) == ["CaO"]

    assert "no value for NaCl" in study.hessdb("add", path, "--confirm", "NaCl")[2]
    assert study.hessdb("add", path, "--confirm", "NiAl")[0] == 0
    assert study.build()["recommended"].set_index("formula")["source"]["AlNi"] == "lab:runs.csv"
    save(f"{HEADER}\nAlNi,-10\nAlNi,120\n", "study/data/lab/runs.csv")
    assert study.build()["quarantined"]["source_value"].tolist() == [120]


def test_enthalpies_from_the_oxides_are_converted_with_their_uncertainties(study, save):
    path = save('formula,"ΔHf,ox (kJ/mol)",σ\nLa2Zr2O7,-107.3,2.5\n')
    assert study.hessdb("add", path, "--from", "oxides")[0] == 0
    tables = study.build()
    row, kept = own_rows(tables).iloc[0], tables["lab_values"].iloc[0]
    assert row["formation_energy_ev_atom"] * 11 * KJ_MOL == approx(-107.3 - 1791.6 - 2 * 1100.6)
    assert row["uncertainty_ev_atom"] * 11 * KJ_MOL == approx(math.hypot(5, 2, 2 * 1.7))
    assert (row["source_value"], kept["from_oxides_ev_atom"] * 11 * KJ_MOL) == approx((-107.3, -107.3))
    assert "ZrO2 -1100.6 kJ/mol ± 1.7 (janaf)" in kept["oxides"]


@pytest.mark.parametrize(
    "formula, atoms, oxides, outcome",
    [
        ("LaFeO3", 5, [], "which oxide of Fe"),
        ("LaFeO3", 5, ["FeO", "Fe2O3"], (-1791.6 - 824.2) / 2),
        ("FeTiO3", 5, ["FeO", "Fe2O3"], -272 - 944),
        ("FeTiO3", 5, ["Fe2O3"], "does not balance"),
        ("LaCoO3", 5, ["CoO", "O2"], -1791.6 / 2 - 237.9),
        ("LaFeO2.8", 4.8, ["FeO", "Fe2O3", "O2"], "several ways"),
        ("CaTiO3", 5, ["TiO2=-938.7±2"], -634.9 - 938.7),
        ("BaTiO3", 5, [], "BaO has no recommended value"),
        ("CaTiO3", 5, ["CaTiO3"], "not a binary oxide"),
        ("NaCl", 2, [], "no oxygen"),
    ],
)
def test_the_oxides_are_named_where_they_are_in_doubt(study, save, formula, atoms, oxides, outcome):
    options = [word for oxide in oxides for word in ("--oxide", oxide)]
    path = save(f"{HEADER}\n{formula},-60\n")
    status, rows, messages = study.hessdb("check", path, "--from", "oxides", "--format", "json", *options)
    if isinstance(outcome, str):
        assert status == 1 and outcome in messages
    else:
        assert json.loads(rows)[0]["formation_energy_ev_atom"] * atoms * KJ_MOL == approx(outcome - 60)


def test_her_own_oxide_is_used_where_it_is_the_recommended_one(study, save):
    assert study.hessdb("add", save(f"{HEADER}\nBaO,-548\n", "z.csv"))[0] == 0
    study.build()
    assert study.hessdb("add", save(f"{HEADER}\nBaTiO3,-160\n", "a.csv"), "--from", "oxides")[0] == 0
    assert own_rows(study.build())["formation_energy_ev_atom"]["BaTiO3"] * 5 * KJ_MOL == approx(-160 - 548 - 944)


def test_own_dft_is_a_source_of_its_own_and_no_measurement(study, save):
    before = study.build()["recommended"]
    assert study.hessdb("add", CASES / "lab/own_dft.csv")[0] == 1 and not study.stored()
    path = save("formula,Ef (eV/atom)\nMgO,-3.0\nMgO,-1.5\nCaO,-5.9\n")
    assert study.hessdb("add", path, "--as", "dft")[0] == 1
    tables = study.build()
    assert own_rows(tables)[["source", "method"]].to_numpy().tolist() == [["calc:runs.csv", "dft"]] * 2
    assert tables["quarantined"]["formula"].tolist() == ["CaO"]
    matches = tables["dft_matches"].query("formula == 'MgO'")
    assert dict(zip(matches["source"], matches["dft_ev_atom"], strict=True)) == {"mp": -3.05, "calc:runs.csv": -3.0}
    pd.testing.assert_frame_equal(
        *(rows.sort_values("formula", ignore_index=True) for rows in (before, tables["recommended"]))
    )


def test_a_table_with_both_kinds_is_added_once_for_each(study):
    path = CASES / "lab/two_rows_dft.tsv"
    assert study.hessdb("add", path)[0] == study.hessdb("add", path, "--as", "dft", "--name", "pbe")[0] == 0
    rows = own_rows(study.build()).loc["MgO"]
    assert dict(zip(rows["source"], rows["source_value"], strict=True)) == {
        "lab:" + path.name: -601.6,
        "calc:pbe.tsv": -590,
    }


def test_the_table_for_her_paper(study, save, tmp_path):
    study.hessdb("add", save(f"{HEADER},2σ,phase\nLa2Al2O6,-139.2,6.4,perovskite\n", "a.csv"), "--from", "oxides")
    study.hessdb("add", save(f"{HEADER},phase\nLa2Zr2O7,-4102.2,pyrochlore\nLa2Zr2O7,-4090,fluorite\n", "b.csv"))
    predicted = {"formula": "LaAlO3", "model": "multifidelity", "dataset": "experiment"}
    rows = [
        predicted | {"split": split, "formation_energy_ev_atom": e} for split, e in {"cv": -3.7, "new": -3.73}.items()
    ]
    write_table(pd.DataFrame(rows), Prediction, tmp_path / "model/predictions.parquet")
    (tmp_path / "model/inputs.json").write_text("{}")
    study.build([tmp_path / "model"])

    first, *phases = json.loads(study.hessdb("query", "lab_table", "--format", "json")[1])
    expected = {
        "from_oxides_kj_mol": -139.2,
        "from_oxides_uncertainty_kj_mol": 6.4,
        "from_elements_kj_mol": -139.2 - 1791.6 - 1675.7,
        "from_elements_uncertainty_kj_mol": math.hypot(6.4, 2, 1.3),
        "literature_kj_mol": 2 * -1794,
        "dft_kj_mol": -3.74 * 10 * KJ_MOL,
        "predicted_kj_mol": -3.7 * 10 * KJ_MOL,
    }
    assert {name: first[name] for name in expected} == approx(expected, abs=0.06)
    derived = {row["phase"]: row["from_oxides_kj_mol"] for row in phases}
    assert derived == approx({"pyrochlore": -4102.2 + 3992.8, "fluorite": -4090 + 3992.8})


def test_adding_twice_changes_nothing_and_nothing_is_overwritten(study, save):
    hessdb = study.hessdb
    status, _, messages = hessdb("add", CASES / "lab_no_unit.csv", "--unit", "kJ/mol")
    assert status == 0 and "versioned in git" in messages
    assert not list(Path("data/lab").glob(".*"))  # no lock or draft is left
    first = study.stored()
    assert hessdb("add", CASES / "lab_no_unit.csv")[0] == 0
    assert hessdb("add", save((CASES / "lab_no_unit.csv").read_text(), "copy.csv"), "--unit", "kJ/mol")[0] == 0

    other = save(f"{HEADER}\nCaO,-635.1\n", "lab_no_unit.csv")
    assert "--replace" in hessdb("add", other)[2]
    assert "plain one" in hessdb("add", other, "--name", "../params.csv")[2]
    assert "--skip-bad-rows" in hessdb("add", CASES / "lab_bad_rows.csv")[2]
    assert study.stored() == first

    assert hessdb("add", other, "--replace")[0] == 0
    assert study.stored()["lab_no_unit.csv"] == other.read_bytes()
    assert list(own_rows(study.build()).index) == ["CaO"]


def test_the_real_build_reads_files_as_they_were_added(project):
    dropped = project.root / "data/lab/dropped.csv"
    dropped.write_bytes((CASES / "lab_no_unit.csv").read_bytes())
    failure = project.run("dvc", "repro", "snapshot", check=False)
    assert failure.returncode and "dropped.csv: no unit is given" in failure.stderr

    project.run("hessdb", "add", dropped, "--unit", "kJ/mol")
    project.run("hessdb", "add", CASES / "lab_bad_rows.csv", "--skip-bad-rows")
    (project.root / "data/lab/kcal.csv").write_text(f"{HEADER}\nMgO,-143.8\n")
    project.repro("snapshot")
    counts = json.loads((project.root / "metrics/data.json").read_text())["sources"]
    found = {
        name: (counts[f"lab:{name}.csv"]["rows"], counts[f"lab:{name}.csv"]["rejected"])
        for name in ("dropped", "lab_bad_rows", "kcal")
    }
    assert found == {"dropped": (1, 0), "lab_bad_rows": (1, 4), "kcal": (0, 0)}
