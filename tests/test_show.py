"""`hessdb show`, phases as input, kJ/mol, and the width of tables."""

import random

import pytest

from hessdb.prediction.screening import _without_twins
from hessdb.tables import WIDTH, table_lines


def test_show_gives_each_phase_with_its_source_and_the_reason(built):
    page = built.run("hessdb", "show", "O2Ti").stdout
    assert "per mole of TiO2 (rutile)" in page and "Why: " in page
    assert all(word in page for word in ("anatase", "-938.7", "Chase (1998)", "computed", "90% interval"))
    assert max(map(len, page.splitlines())) <= WIDTH


def test_show_takes_a_mineral_and_counts_per_mole_as_typed(built):
    assert "Measured: -938.7" in built.run("hessdb", "show", "Anatase").stdout
    rows = built.rows("show", "Ti2O4", "--unit", "kJ/mol")
    [anatase] = [row for row in rows if (row["kind"], row["phase"]) == ("phase", "anatase")]
    assert float(anatase["formation_energy_kj_mol"]) == pytest.approx(2 * -938.7, abs=0.1)
    assert "cannot read" in built.run("hessdb", "show", "gamma", check=False).stderr


def test_no_phase_gets_the_value_of_another(built):
    asked = ["TiO2 (anatase)", "TiO2 (brookite)", "rutile", "TiO2", "MgO(g)"]
    anatase, brookite, rutile, plain, gas = built.rows("predict", *asked, "--unit", "kJ/mol")
    assert [round(float(row["measured_kj_mol"]), 1) for row in (anatase, gas)] == [-938.7, 58.2]
    assert anatase["formation_energy_kj_mol"] == anatase["mp_kj_mol"] == brookite["measured_kj_mol"] == ""
    assert rutile["formation_energy_kj_mol"] == plain["formation_energy_kj_mol"] != ""


def test_a_screen_has_one_row_for_a_compound_and_its_twins(built, tmp_path):
    rows = built.rows("screen", "Li-O", "--max-count", "30", "--top", "0", "--plots", tmp_path)
    measured = [row["name"] for row in rows if row["status"] == "measured"]
    assert sorted(measured) == ["Li2O", "Li2O2"]


def test_a_twin_of_a_hidden_twin_is_not_listed_as_measured():
    measured = {"Fe19O20", "Fe233O250"}  # Fe12O13 is a twin only of the second
    assert _without_twins({*measured, "Fe12O13", "FeO"}, measured, ()) == ["Fe19O20", "FeO"]


def test_any_table_fits_and_loses_nothing():
    chance = random.Random(0)
    for _ in range(40):
        names = ["long_name_" * chance.randint(1, 4) for _ in range(chance.randint(1, 20))]
        rows = [["x" * chance.choice([1, 20, 200]), *(chance.choice([0.5, "# " * 70, None]) for _ in names[1:])]]
        lines = list(table_lines(names, rows))
        assert max(map(len, lines)) <= WIDTH
        assert "".join(lines).count("#") == "".join(map(str, rows[0])).count("#")
