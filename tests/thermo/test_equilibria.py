"""Hulls at a temperature, against pymatgen and against single reactions."""

from dataclasses import replace

import numpy as np
import pytest
from pymatgen.analysis.phase_diagram import PhaseDiagram

import hessdb
from hessdb.cli import main
from hessdb.model.thermo.substances.measured import measured_forms
from hessdb.reactions.system import without_repeats
from hessdb.reactions.unmeasured import unmeasured_solid
from hessdb.schema.chemistry.curves import Curve

pytestmark = pytest.mark.usefixtures("version")


@pytest.mark.parametrize("source", [None, "mp"])
@pytest.mark.parametrize("kelvin", [None, 500, 1500])
def test_pymatgen_finds_the_same_hull(source, kelvin):
    entries = hessdb.entries("Mg-Fe-C-O", source=source, temperature=kelvin)
    diagram = PhaseDiagram(entries)
    theirs = {entry.entry_id: diagram.get_e_above_hull(entry) for entry in entries}
    rows = hessdb.hull("Mg-Fe-C-O", source=source, temperature=kelvin)
    ours = dict(zip(rows["name"] + "(" + rows["state"].str[0] + ")", rows["e_above_hull_ev_atom"], strict=True))
    assert ours == pytest.approx({label: theirs[label] for label in ours}, abs=1e-7)
    assert {entry.entry_id for entry in diagram.stable_entries} == {label for label in ours if not ours[label]}


def test_an_oxide_lasts_between_the_pressures_of_its_two_reactions():
    magnetite = hessdb.hull("Fe-O", temperature=1200).set_index("name").loc["Fe3O4"]
    ends = -hessdb.react(["6 FeO + O2 -> Fe3O4", "4 Fe3O4 + O2 -> Fe2O3"], temperature=1200)["log10_k"]
    assert [magnetite.log10_po2_from, magnetite.log10_po2_to] == pytest.approx(ends.tolist(), abs=1e-4)
    held = hessdb.hull("Fe-O", temperature=1200, pressure={"O2": 10 ** np.mean(ends)})
    assert set(held["name"][held["is_stable"]]) == {"Fe3O4", "O2"}


def test_an_oxide_that_is_unstable_at_one_bar_lasts_at_a_higher_pressure():
    hematite = hessdb.hull("Fe-O", temperature=1900).set_index("name").loc["Fe2O3"]
    [log10_k] = hessdb.react("4 Fe3O4 + O2 -> Fe2O3", temperature=1900)["log10_k"]
    assert not hematite.is_stable and hematite.log10_po2_from == pytest.approx(-log10_k, abs=1e-4)


@pytest.mark.parametrize(("bar", "expected"), [(1, {"MgCO3": 2}), (1e-6, {"MgO": 2, "CO2": 2})])
def test_a_mixture_under_a_held_gas(bar, expected):
    rows = hessdb.hull(mixture="2 MgCO3", temperature=500, pressure={"CO2": bar}).query("abs(moles) > 0")
    assert dict(zip(rows["name"], rows["moles"], strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("system", "options", "message"),
    [
        ("Fe-O", {"pressure": "O2=0.21"}, "needs a temperature"),
        ("Fe-O", {"source": "aflow"}, "choose mp"),
        ("Fe-O", {"temperature": 2500}, "only up to 2000 K"),
        ("Mg-O", {"temperature": 300, "pressure": "H2O=1"}, "condense"),
        ("Fe", {}, "two or more"),
    ],
)
def test_refusals(system, options, message):
    with pytest.raises(hessdb.HessdbError, match=message):
        hessdb.hull(system, **options)


@pytest.mark.parametrize(
    "words", [["Fe-O"], ["Mg-Ti-O", "--temperature=900"], ["--mixture=Fe", "--temperature=900", "--pressure=O2=0.21"]]
)
def test_the_command_says_what_is_left_out_and_draws(words, capsys, tmp_path):
    assert not main(["hull", *words, "--plots", str(tmp_path)])
    assert "Left out: solutions" in capsys.readouterr().out
    assert len(list(tmp_path.glob("hull-*.svg"))) == 1


def test_a_gas_that_has_no_table_there_is_named(monkeypatch, capsys):
    def with_a_short_table(connection, symbols):
        forms = measured_forms(connection, symbols)
        [gas] = forms["CO2"]
        return forms | {"CO2": [replace(gas, curve=Curve.at_standard(*gas.curve.at(298.15)))]}

    monkeypatch.setattr("hessdb.reactions.system.measured_forms", with_a_short_table)
    assert "CO2" not in hessdb.hull("C-O", temperature=600)["name"].tolist()
    assert "nothing is known of them at 600 K: CO2(g)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "kept"), [("obigt", ["U3O8"]), *((each, ["U10000O26667", "U3O8"]) for each in ("nasa", "lab:runs"))]
)
def test_twins_of_different_sources_compete_as_one(source, kept):
    rounded, exact = "U10000O26667", "U3O8"
    groups = [
        [unmeasured_solid(rounded, -3.37, "measured", source)],
        [unmeasured_solid(exact, -3.36, "measured", "nasa")],
    ]
    assert [form.formula for [form] in without_repeats(groups, {(rounded, exact), (exact, rounded)})] == kept
