"""The files in tests/cases/lab, each of which stands for a kind of mistake."""

import json
from pathlib import Path

import pytest
from pytest import approx

from hessdb.etl.lab.choices import Choices
from hessdb.etl.lab.files import read_lab_file
from hessdb.schema.plumbing.errors import HessdbError

CASES = Path(__file__).parents[1] / "cases/lab"
KJ_MOL = 96.48533


def rows_of(name, **choices):
    return read_lab_file(CASES / name, Choices(**choices)).energies


@pytest.mark.parametrize(
    "name, choices, given",
    [
        ("two_rows_dft.tsv", {}, [-601.6, -634.9]),
        ("two_rows_dft.tsv", {"method": "dft"}, [-590, -625]),
        ("two_rows_merged.xlsx", {}, [-601.6, -634.9]),
        ("two_rows_oxides.tsv", {}, [-4102.2]),
        ("two_rows_oxides.tsv", {"basis": "oxides"}, [-107.3]),
        ("two_rows_temperature.tsv", {}, [-601.6]),
        ("two_rows_temperature.tsv", {"temperature": 1000}, [-608.5]),
        ("method_column.csv", {}, [-59]),
        ("own_dft.csv", {}, []),
        ("title_dft.csv", {"method": "dft"}, [-0.66]),
        ("footnote_oxides.csv", {"basis": "oxides"}, [-69.6]),
        ("content_fe.csv", {}, [-26.5]),
        ("two_values.csv", {"column": "2"}, [-600.1]),
        ("literature_column.csv", {}, [-600.1]),
        ("sample_number.csv", {}, [-601.6, -634.9]),
        ("no_header.dat", {"unit": "eV/atom"}, [-3.116, -3.29, -2.131]),
        ("chinese.csv", {"columns": {"temperature": ["3"], "phase": ["4"]}, "ignore": ["固"]}, [-608.5]),
    ],
)
def test_the_right_column_and_rows_are_read(name, choices, given):
    assert rows_of(name, **choices)["source_value"].tolist() == given


@pytest.mark.parametrize(
    "name, column, expected",
    [
        ("merged.ods", "temperature_k", [1000, 1000]),
        ("ditto.csv", "temperature_k", [1000, 1000]),
        ("other_temperature.csv", "temperature_k", []),
        ("content_se.csv", "uncertainty_ev_atom", []),
        ("content_u.csv", "uncertainty_ev_atom", [1.0 / 3 / KJ_MOL]),
        ("plus_minus_cell.tsv", "uncertainty_ev_atom", [0.3 / 2 / KJ_MOL, 0.9 / 2 / KJ_MOL]),
        ("percent_cell.xlsx", "uncertainty_ev_atom", [3.008 / 2 / KJ_MOL]),
        ("percent_cell.xls", "uncertainty_ev_atom", [3.008 / 2 / KJ_MOL, 6.349 / 2 / KJ_MOL, 0.5 / 2 / KJ_MOL]),
        ("percent_cell.xlsb", "uncertainty_ev_atom", [3.008 / 2 / KJ_MOL, 6.349 / 2 / KJ_MOL, 0.5 / 2 / KJ_MOL]),
        ("literature_column.csv", "reference", ["Cox 1989"]),
        ("cp1252.csv", "reference", ["Muñoz 2019"]),
    ],
)
def test_the_other_columns(name, column, expected):
    rows = rows_of(name)
    assert len(rows) and rows[column].dropna().tolist() == approx(expected)


@pytest.mark.parametrize(
    "name, message",
    [
        ("title_dft.csv", "--as dft"),
        ("own_entries.json", "--as dft"),
        ("footnote_oxides.csv", "--from oxides"),
        ("from_oxides.csv", "--from oxides"),
        ("two_values.csv", "ΔH measured.*ΔHf.*--column"),
        ("side_by_side.csv", "one below the other"),
        ("side_by_side_unlike.csv", r"'ΔHf \(kJ/mol\)', 4 'ΔH \(kJ/mol\)'"),
        ("weight_percent.csv", "wt.%"),
        ("chinese.csv", "温度"),
        ("unit_column.csv", "4 'H' with --column"),
    ],
)
def test_doubt_is_refused_with_the_way_out(name, message):
    with pytest.raises(HessdbError, match=message):
        rows_of(name)


def test_a_rows_bare_energy_takes_its_basis_from_the_option():
    rows = rows_of("unit_column.csv", column="H", unit="J/mol").set_index("formula")
    assert (rows["formation_energy_ev_atom"][["MgO", "ZnS"]] * 2 * KJ_MOL).tolist() == approx(
        [-601.6, -205.9], abs=0.06
    )


def test_both_phases_are_kept_with_the_uncertainty_of_the_chosen_column():
    rows = rows_of("both_bases.csv").query("formula == 'Gd2Zr2O7'")
    assert rows["phase"].tolist() == ["pyrochlore", "defect fluorite"]
    assert (rows["uncertainty_ev_atom"] * 11 * KJ_MOL).tolist() == approx([6.5, 6.5])


def test_structure_names_are_solids():
    assert rows_of("structure_names.csv")["phase"].tolist()[:4] == ["L12", "L10", "L21", "Laves"]


def test_entries_give_what_pymatgen_does(save):
    from pymatgen.analysis.phase_diagram import PhaseDiagram
    from pymatgen.entries.computed_entries import ComputedEntry

    assert rows_of("own_entries.json", method="dft")["formation_energy_ev_atom"].tolist() == approx([-2.75])
    energies = [("Fe2", -16.9, 0), ("Fe", -8.2, 0), ("O2", -9.9, 0), ("Fe4O6", -67, -13.1), ("Fe0.95O", -13.5, -2.8)]
    entries = [ComputedEntry(*entry) for entry in energies]
    lone = ComputedEntry("NaO", -7).as_dict()
    path = save(json.dumps([*(entry.as_dict() for entry in entries), lone]), "own.json")
    file = read_lab_file(path, Choices(method="dft"))
    expected = [PhaseDiagram(entries).get_form_energy_per_atom(entry) for entry in entries[3:]]
    assert file.energies["formation_energy_ev_atom"].tolist() == approx(expected)
    assert set(file.energies["source"]) == {"calc:own.json"} and "element Na" in file.rejected["reason"][0]


@pytest.mark.parametrize(
    "run_types, message", [(["GGA", "R2SCAN"], "mixes PBE and R2SCAN"), (["GGA", "GGA+U"], "no correction")]
)
def test_entries_on_different_scales_are_refused(save, run_types, message):
    entries = [{"composition": {"Fe": 1}, "energy": -8, "parameters": {"run_type": kind}} for kind in run_types]
    with pytest.raises(HessdbError, match=message):
        read_lab_file(save(json.dumps(entries), "own.json"), Choices(method="dft"))


@pytest.mark.parametrize("text", ["[{", "[1]", '{"a": {"energy": 1}}', "[]", "3"])
def test_other_json_is_refused(save, text):
    with pytest.raises(HessdbError, match=r"own\.json: it"):
        read_lab_file(save(text, "own.json"), Choices(method="dft"))
