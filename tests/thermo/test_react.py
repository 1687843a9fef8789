"""Reactions, as they are typed and answered."""

import math
import random
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import hessdb
from hessdb.cli import main
from hessdb.database.naming import Vocabulary
from hessdb.model.thermo.equilibria.balance import Term, balanced
from hessdb.molar import KJ_MOL_IN_EV
from hessdb.prediction.phases import true_to_phases
from hessdb.schema.plumbing.errors import HessdbError

pytestmark = pytest.mark.usefixtures("version")


def row(text, **conditions):
    return hessdb.react(text, **conditions).iloc[0]


@pytest.mark.parametrize(
    ("text", "kelvin", "enthalpy", "gibbs"),
    [
        ("MgO + Al2O3 -> MgAl2O4", 1000, -22.6, -32.5),
        ("Fe3O4 + O2 = Fe2O3", 298.15, -469.4, -391.4),
        ("4Fe3O4 + O2 → 6Fe2O3", 1000, -479.4, -200.8),
        ("H2O(l) -> H2O(g)", 298.15, 44.0, 8.6),
        ("TiO2 (anatase) -> rutile", 298, -6.0, -6.1),
    ],
)
def test_janafs_own_values(text, kelvin, enthalpy, gibbs):
    found = row(text, temperature=kelvin)
    assert [found.delta_h_kj_mol, found.delta_g_kj_mol] == pytest.approx([enthalpy, gibbs], abs=0.15)
    assert found.basis == "measured"


def test_cantera_agrees():
    for text, kelvin, gibbs in pd.read_csv(Path(__file__).with_name("cantera.csv")).to_numpy():
        assert row(text, temperature=kelvin).delta_g_kj_mol == pytest.approx(gibbs, abs=1.5)


def test_it_agrees_with_recommended():
    with hessdb.connect() as connection:
        [(energy,)] = connection.execute(
            "SELECT formation_energy_ev_atom FROM recommended WHERE formula = 'MgO'"
        ).fetchall()
    assert row("Mg + 1/2 O2 -> MgO").delta_h_kj_mol == pytest.approx(2 * energy * KJ_MOL_IN_EV)


def test_a_bare_formula_melts_and_boils():
    rows = hessdb.react("Mg + O2 -> MgO", temperature="500:1500:500")
    assert rows["reaction"].tolist() == [f"2 Mg({state}) + O2(g) -> 2 MgO(s)" for state in "slg"]
    assert row("NaCl(s) -> NaCl(l)").crossing_k == pytest.approx(1073.8, abs=0.5)


def test_a_molecule_is_not_given_the_value_of_another():
    about = {"formula": "NO2", "phase": None, "energy": -0.034, "caveat": "as measured for the liquid"}
    about |= {"measured_ev_atom": math.nan, "measured_source": ""}
    rows = pd.DataFrame([about | {"input": name, "name": name, "molecule": name} for name in ("N2O4", "NO2", "N3O6")])
    with hessdb.connect() as connection:
        own, measured, unknown = true_to_phases(connection, rows, ["energy"]).itertuples()
    assert (own.energy, own.caveat) == (about["energy"], about["caveat"])
    assert 3 * 96.485 * measured.measured_ev_atom == pytest.approx(33.1, abs=0.1)
    assert all(map(math.isnan, [measured.energy, unknown.energy, unknown.measured_ev_atom]))
    assert "only as N2O4" in unknown.caveat


@pytest.mark.parametrize("isomer", ["CH3OCH3", "HCOOCH3", "HNC(g)", "HOCN", "(CH2)2O", "NON"])
def test_an_isomer_is_not_taken_for_the_tabulated_one(isomer):
    with pytest.raises(HessdbError, match="may be another molecule than"):
        hessdb.react(f"{isomer} + O2 -> CO2 + H2O")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("C60 + O2 -> CO2", "C60 is not measured"),
        ("Na2Cl2 -> NaCl", "both mean the same substance"),
        ("cryolite -> NaF + AlF3", "no source here names the mineral"),
    ],
)
def test_a_molecule_is_not_taken_for_the_bulk(text, cause):
    with pytest.raises(HessdbError, match=cause):
        hessdb.react(text)


def test_only_an_elements_reference_state_is_zero():
    energies = hessdb.predict(["O2", "Fe", "S8", "O3", "C60"])["formation_energy_ev_atom"]
    assert energies.fillna(1).tolist() == [0, 0, 0, 1, 1]


def read(text):
    with hessdb.connect() as connection:
        return Vocabulary.of(connection).read(text)


def test_a_tabulated_isomer_has_many_spellings():
    molecules = {read(text).molecule for text in ("C2H5OH", "CH₃CH₂OH (g)", "C2H6O", "H6C2O")}
    assert molecules == {"H6C2O"}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("YBa₂Cu₃O₇", "YBa2Cu3O7"),
        ("CH3NH3PbI3",) * 2,
        ("NH4MgPO4·6H2O",) * 2,
        ("OMg", "MgO"),
        ("Y1 Li3 Cl6", "YLi3Cl6"),
        ("TiPbO3", "PbTiO3"),
    ],
)
def test_what_is_not_measured_keeps_its_spelling_unless_that_is_a_key(typed, name):
    assert read(typed).name == name


def test_a_pressure_moves_the_gibbs_energy_and_not_the_constant():
    standard, thin = (row("MgCO3 -> MgO + CO2", temperature=600, pressure={"CO2": bar}) for bar in (1, 1e-3))
    assert thin.delta_g_kj_mol - standard.delta_g_kj_mol == pytest.approx(8.314463e-3 * 600 * math.log(1e-3))
    assert thin.log10_k == pytest.approx(standard.log10_k)
    assert row("MgCO3 -> MgO + CO2", temperature=thin.crossing_k, pressure="CO2=1e-3").delta_g_kj_mol == pytest.approx(
        0, abs=0.01
    )


def test_past_a_tables_end_a_row_is_predicted_or_empty():
    assert "Cp predicted above 1000 K" in (found := row("MgCO3 -> MgO + CO2", temperature=1200)).rests_on
    assert found.basis == "predicted"
    last = hessdb.react("H2O(l) -> H2O(g)", temperature=[400, 900]).iloc[1]
    assert math.isnan(last.delta_g_kj_mol)
    assert "H2O(l) ends at 500 K" in last.caveat


def test_the_errors_of_one_phase_cancel():
    alone, beside = (
        row(text, temperature=900) for text in ("2 Mg + O2 -> 2 MgO", "2 Mg + O2 + Fe2O3 -> 2 MgO + Fe2O3")
    )
    assert beside.delta_g_uncertainty_kj_mol == pytest.approx(alone.delta_g_uncertainty_kj_mol)


@pytest.mark.parametrize(
    ("text", "conditions", "message"),
    [
        ("C + O2 -> CO + CO2", {}, "several balances"),
        ("MgO -> Mg + CO2", {}, "C is on only one side"),
        ("FeO -> Fe2O3", {}, "cannot be balanced"),
        ("Fe2O3 + O2 -> FeO", {}, "belongs on the other side"),
        ("2 H2 + 2 O2 -> H2O", {}, "coefficients that are written"),
        ("MgO", {}, "one arrow"),
        ("3MgO·Al2O3 -> MgO + Al2O3", {}, "only its first part"),
        ("C6H6 + O2 -> CO2 + H2O", {}, "only solids are predicted"),
        ("CO2(s) -> CO2", {}, "not measured"),
        ("TiO2 (brookite) -> TiO2", {}, "anatase"),
        ("H2O(l) -> H2O(g)", {"temperature": 900}, "ends at 500 K"),
        ("Mg + O2 -> MgO", {"temperature": 25}, "kelvin"),
        ("Mg + O2 -> MgO", {"temperature": "300:3000:1e-9"}, "3,000 temperatures"),
        ("Mg + O2 -> MgO", {"pressure": "N2=1"}, "no gas of any reaction"),
        ("Mg + O2 -> MgO", {"pressure": {"O2": 0}}, "above 0"),
    ],
)
def test_refusals(text, conditions, message):
    with pytest.raises(hessdb.HessdbError, match=message):
        hessdb.react(text, **conditions)


def test_a_product_made_of_known_amounts_gets_them_back():
    rng = random.Random(0)
    for _ in range(100):
        parts = [
            {symbol: Fraction(rng.randint(1, 4)), "O": Fraction(rng.randint(1, 5))} for symbol in ("Ba", "Ti", "Fe")
        ]
        moles = [rng.randint(1, 6) for _ in parts]
        whole = {
            s: sum(n * part.get(s, 0) for n, part in zip(moles, parts, strict=True)) for s in ("Ba", "Ti", "Fe", "O")
        }
        assert balanced([*(Term("", part, -1, None) for part in parts), Term("", whole, 1, None)]) == [*moles, 1]


def test_the_command_draws_an_ellingham_diagram(capsys, tmp_path):
    assert not main(
        ["react", "Mg + O2 -> MgO", "C + O2 -> CO", "--temperature", "300:2000:850", "--plots", str(tmp_path)]
    )
    assert "2 Mg(g) + O2(g) -> 2 MgO(s)" in capsys.readouterr().out
    assert "Ellingham" in (tmp_path / "reactions.svg").read_text()


def test_predict_adds_the_same_rise_with_temperature(monkeypatch):
    enthalpy = row("Mg + 1/2 O2 -> MgO").delta_h_kj_mol / 2 / KJ_MOL_IN_EV
    values = {"formation_energy_ev_atom": enthalpy, "lower_ev_atom": enthalpy - 0.1, "upper_ev_atom": enthalpy + 0.1}
    keys = ["MgO", "CaO", "CO2"]
    given = pd.DataFrame(
        {"formula": keys, "name": keys, "n_atoms": [2, 2, 3], **values, "caveat": pd.array([None] * 3, "str")}
    )
    monkeypatch.setattr("hessdb.prediction.formulas.enthalpies", lambda *_, **__: given)
    magnesia, lime, gas = hessdb.predict(keys, temperature=1500, unit="kJ/mol").itertuples()
    assert magnesia.gibbs_energy_kj_mol == pytest.approx(row("Mg + 1/2 O2 -> MgO", temperature=1500).delta_g_kj_mol)
    assert magnesia.gibbs_upper_kj_mol - magnesia.gibbs_energy_kj_mol > 0.2 * KJ_MOL_IN_EV
    assert "nothing is known of Ca(s)" in lime.caveat
    assert "no solid" in gas.caveat
