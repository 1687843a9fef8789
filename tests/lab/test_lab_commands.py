"""`hessdb check` and `hessdb add`, in a built project."""

import csv
import io
import json
from pathlib import Path

import pytest

from hessdb.cli import main

CASES = Path(__file__).parents[1] / "cases"
HEADER = "formula,ΔHf (kJ/mol)"


@pytest.fixture
def hessdb(project, monkeypatch, capsys):
    monkeypatch.chdir(project.root)
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


def stored(project):
    return {path.name: path.read_bytes() for path in (project.root / "data/lab").glob("[!.R]*")}


def test_check_needs_no_project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["check", str(CASES / "lab_european.csv"), "--format", "csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [row["formula"] for row in rows] == ["MgO", "Al2O3", "LiO", "NaCl"]
    assert rows[3]["reference"] == "'=run 11"

    assert main(["check", str(CASES / "lab_bad_rows.csv")]) == 1
    assert "line 3: cannot read the formula 'Al203'" in capsys.readouterr().err


def test_check_names_the_likely_slip(hessdb, save):
    rows = "MgO,-601.6,\nMgO,601.6,\nMgO,-143.8,\nMgO,-300.8,\nMgO,-500,\nMgO,-609,1000"
    status, _, messages = hessdb("check", save(f"{HEADER},T (K)\n{rows}\n"))
    doubts = [line for line in messages.splitlines() if "warning" in line]
    endings = ["wrong sign", "in kcal, not kJ", "per atom, not per formula", "has -3.1", "nor trained on"]
    assert status == 0
    for line, (doubt, words) in enumerate(zip(doubts, endings, strict=True), start=3):
        assert f"line {line}: MgO" in doubt and words in doubt


def test_adding_twice_changes_nothing_and_nothing_is_overwritten(hessdb, project, save):
    status, _, messages = hessdb("add", CASES / "lab_no_unit.csv", "--unit", "kJ/mol")
    assert status == 0 and "versioned in git" in messages
    first = stored(project)
    assert hessdb("add", CASES / "lab_no_unit.csv")[0] == 0
    assert hessdb("add", save((CASES / "lab_no_unit.csv").read_text(), "copy.csv"), "--unit", "kJ/mol")[0] == 0

    other = save(f"{HEADER}\nCaO,-635.1\n", "lab_no_unit.csv")
    assert "--replace" in hessdb("add", other)[2]
    assert "plain one" in hessdb("add", other, "--name", "../params.csv")[2]
    assert "--skip-bad-rows" in hessdb("add", CASES / "lab_bad_rows.csv")[2]
    assert stored(project) == first

    assert hessdb("add", other, "--replace")[0] == 0
    assert stored(project) == {"lab_no_unit.csv": other.read_bytes()}


def test_a_file_that_would_stop_the_build_is_not_added(hessdb, project, save):
    oxides = project.rows("sql", "FROM dft_ground_states WHERE source = 'mp' AND formation_energy_ev_atom < -1 LIMIT 6")
    rows = "".join(f"{row['formula']},{float(row['formation_energy_ev_atom']) / 4.184}\n" for row in oxides)
    status, _, messages = hessdb("add", save(f"formula,Ef (eV/atom)\n{rows}"))
    assert status == 1 and "0.24 times" in messages and not stored(project)


def test_the_build_reads_files_as_they_were_added(hessdb, project):
    dropped = project.root / "data/lab/dropped.csv"
    dropped.write_bytes((CASES / "lab_no_unit.csv").read_bytes())
    failure = project.run("dvc", "repro", "snapshot", check=False)
    assert failure.returncode and "dropped.csv: no unit is given" in failure.stderr

    assert hessdb("add", dropped, "--unit", "kJ/mol")[0] == 0
    assert hessdb("add", CASES / "lab_bad_rows.csv", "--skip-bad-rows")[0] == 0
    project.repro("snapshot")
    counts = json.loads((project.root / "metrics/data.json").read_text())["sources"]
    assert counts["lab:dropped.csv"] == {"rows": 1, "rejected": 0}
    assert counts["lab:lab_bad_rows.csv"] == {"rows": 1, "rejected": 4}
