"""Each source's traps, on its real lines."""

import json
from math import isnan, log

import pytest
from scipy.constants import R
from scipy.optimize import brentq

from hessdb.etl.sources.common.formulas import amounts_in
from hessdb.etl.sources.common.heat_capacity import Interval
from hessdb.etl.sources.common.points import Point
from hessdb.etl.sources.common.substances import Substance, rows_of


def test_thermochimie_gives_the_enthalpy_of_formation_and_not_of_reaction(row):
    gypsum = row("thermochimie", "Gypsum")
    assert (gypsum.source_formula, gypsum.phase) == ("CaSO4·2H2O", "gypsum")
    assert gypsum.source_value == pytest.approx(-2022.6, abs=1)
    assert gypsum.reference.startswith("Garvin (1987)")
    assert row("thermochimie", "(HgOH)3PO4").reason == "no enthalpy of formation"


def test_thermochimie_borrows_a_reference_from_the_reactions_enthalpy_but_not_from_log_k(row):
    assert row("thermochimie", "Calcite").reference_key == "plummer1982"
    assert row("thermochimie", "SiO2(am)").isna().reference


def test_thermochimies_estimates_are_marked(rows):
    estimates = rows("thermochimie").query("is_estimate")
    assert [raw.split()[0] for raw in estimates.raw] == ["Beidellite-Ca", "CmF3(cr)"]


def test_thermochimies_oxalate_is_spelt_out(row):
    assert amounts_in(row("thermochimie", "Ca(Ox)").source_formula) == amounts_in("CaC2H2O5")


def test_llnls_kcal_labelled_as_kj_are_found_by_the_rows_own_consistency(row):
    hafnia = row("llnl", "HfO2")
    assert "-267.1 kJ/mol" in hafnia.raw
    assert (hafnia.source_value, hafnia.source_unit) == (-267.1, "kcal/mol")
    assert hafnia.entropy_j_mol_k == pytest.approx(59.3, abs=0.5)


def test_llnls_kj_stay_where_they_agree_and_a_row_that_fits_neither_is_refused(row):
    assert row("llnl", "HfO2", edit=(b"-267.100", b"-311.000")).source_unit == "kJ/mol"
    assert "unit is in doubt" in row("llnl", "HfO2", edit=(b"-267.100", b"-400.000")).reason


@pytest.mark.parametrize("placeholder", [b"0.000", b"500.000"])
def test_llnls_placeholders_are_refused(row, placeholder):
    assert "placeholder" in row("llnl", "Calcite", edit=(b"-288.552", placeholder)).reason
    assert row("llnl", "Ag3PO4").reason == "no enthalpy of formation"


def test_llnls_cut_short_formula_is_completed_from_the_reaction(row):
    heulandite = row("llnl", "Heulandite")
    whole = "Ba0.065Sr0.175Ca0.585K0.132Na0.383Al2.165Si6.835O18·6H2O"
    assert heulandite.isna().reason and amounts_in(heulandite.source_formula) == amounts_in(whole)


def test_llnls_reaction_for_two_formula_units_does_not_halve_the_value(row):
    assert "do not fit that of its reaction" in row("llnl", "UO2.6667").reason


def test_llnls_references_come_from_its_bibliography(row):
    assert row("llnl", "Calcite").reference.startswith("Helgeson, H.C., Delany")
    assert row("llnl", "Montmor-Ca").is_estimate and not row("llnl", "Calcite").is_estimate


def test_single_wrong_values_stay_as_published(row):
    assert row("llnl", "BaZrO3").source_value == -578.27
    assert row("obigt", "YCl3").source_value == 1013880


@pytest.mark.parametrize("name", ["Scorodite", "Nontronite-H"])
def test_supcrtbls_placeholders_are_refused(row, name):
    assert "placeholder" in row("supcrtbl", name).reason


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("Calcite-MLG07", "CaCO3"),
        ("Dravite", "NaMg3Al6Si6B3O27(OH)4"),
        ("Nontronite-Ca", "Ca0.165Fe2Al0.33Si3.67O12H2"),
    ],
)
def test_supcrtbls_two_spellings_of_a_formula_mend_each_other(row, name, formula):
    assert amounts_in(row("supcrtbl", name).source_formula) == amounts_in(formula)


def test_supcrtbls_names_lose_their_authors_tags(row):
    assert row("supcrtbl", "Calcite-MLG07").phase == "calcite"


def test_heat_capacities_that_are_out_by_far_are_dropped(row):
    for found in (row("supcrtbl", "Niter"), row("obigt", "epsomite")):
        assert found.isna().heat_capacity and isnan(found.heat_capacity_j_mol_k) and found.entropy_j_mol_k > 0


def test_obigts_unit_goes_by_the_row(row):
    halite, uraninite = row("obigt", "halite"), row("obigt", "uraninite")
    assert (halite.source_unit, uraninite.source_unit) == ("cal/mol", "J/mol")
    assert (halite.entropy_j_mol_k, uraninite.entropy_j_mol_k) == pytest.approx((72.1, 77.03), abs=0.1)


def test_obigts_high_temperature_forms_do_not_pass_for_the_mineral(rows):
    assert list(rows("obigt").query("phase == 'acanthite'").reason.isna()) == [True, False, False]


def test_obigt_cites_the_original_behind_a_compilation(row):
    lanthana = row("obigt", "La2O3-A")
    assert (lanthana.reference_key, lanthana.phase) == ("konings2014", "hexagonal")
    assert row("obigt", "gypsum").reference_key == "robie1995"  # its second reference gives only Cp
    assert row("obigt", "Pm2O3").is_estimate


@pytest.mark.parametrize(("source", "text"), [("holland_powell", "q, SiO2"), ("supcrtbl", "Quartz")])
def test_a_landau_term_changes_only_the_heat_capacity_at_298_k(row, source, text):
    quartz = row(source, text)
    assert (quartz.source_value, quartz.entropy_j_mol_k) == pytest.approx((-910.7, 41.43), abs=0.05)
    assert quartz.heat_capacity_j_mol_k == pytest.approx(44.59, rel=0.015)  # JANAF's; 43.1 without the term
    assert quartz.isna().heat_capacity


def test_spinel_gains_the_enthalpy_of_its_disorder(row):
    """Against the root of Holland and Powell's condition of equilibrium, where the reader minimises G."""
    disordering, interaction, n, second_site = 13930, -3600, 2, 0.5

    def affinity(q):
        sites = log(n * (1 - q) / (1 + n * q)) + second_site * log((1 - q) / (n + q))
        return disordering + (2 * q - 1) * interaction + R * 298.15 * n / (n + 1) * sites

    order = brentq(affinity, 0.5, 1 - 1e-9)
    expected_j = -2299712 + (1 - order) * (disordering + order * interaction)
    assert row("holland_powell", "sp, ").source_value == pytest.approx(expected_j / 1000, abs=0.002)


def test_holland_and_powells_uncertainty_is_twice_sigma(row):
    assert row("holland_powell", "fo, ").source_uncertainty == pytest.approx(2 * 289700**0.5 / 1000, abs=1e-3)
    assert row("holland_powell", "q, SiO2").source_uncertainty == pytest.approx(0.51, abs=0.01)


def test_hypothetical_end_members_are_estimates_and_melts_are_refused(row):
    assert row("holland_powell", "apv").is_estimate and row("supcrtbl", "Al-Perovskite").is_estimate
    assert not row("holland_powell", "fo, ").is_estimate
    assert "melt" in row("holland_powell", "perL", state="liquid").reason


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("Holmium oxide", "Ho2O3"),
        ("Mercury(I) chloride", "Hg2Cl2"),
        ("Iron(II,III) oxide", "Fe3O4"),
        ("Ammonium sulfate", "(NH4)2SO4"),
        ("Silicon nitride", "Si3N4"),
        ("calcite", "CaCO3"),
    ],
)
def test_crcs_formula_is_built_from_the_name(row, name, formula):
    solid = row("crc", name, state="solid")
    assert solid.source_formula == formula and solid.isna().reason


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Chlorine monoxide", "do not agree"),
        ("Aluminum hexafluoride", "does not settle"),
        ("Potassium so", "no formula"),
    ],
)
def test_crcs_misleading_names_are_refused(row, name, reason):
    assert reason in row("crc", name).reason


def test_crcs_states_are_rows_of_their_own_and_organics_are_not_read(rows):
    assert set(rows("crc").query("source_formula == 'H2O'").state) == {"liquid", "gas"}
    assert not rows("crc").raw.str.contains("Urea").any()


def test_iits_implausible_rows_are_refused_but_cementite_stays(row):
    assert "implausibly positive" in row("iit", "Nd2Fe17").reason
    assert "do not add up" in row("iit", "Al0.4Nb0.33Ni0.2").reason
    assert row("iit", "C0.25Fe0.75").isna().reason and row("iit", "Ag0.66Sc0.33").isna().reason


def test_nasas_phases_are_not_carried_beyond_their_fits(row):
    quartz = row("nasa", "a-qz")
    assert (quartz.phase, quartz.reference_key) == ("quartz", "gurvich1991")
    assert quartz.source_value == pytest.approx(-910.7, abs=0.01)
    assert "only from 848 to 1200 K" in row("nasa", "b-qz").reason
    assert "only from 200 to 273.15 K" in row("nasa", "H2O(cr)").reason


def test_nasas_isomers_do_not_pass_for_each_other_and_ions_are_not_read(row, rows):
    assert row("nasa", "HCN").isna().reason and "isomer" in row("nasa", "HNC").reason
    assert "organic" in row("nasa", "butane").reason
    assert not rows("nasa").raw.str.contains("+", regex=False).any()


def test_janaf_names_state_and_phase_apart(row):
    assert row("janaf", "Quartz")[["state", "phase"]].tolist() == ["solid", "quartz"]
    assert row("janaf", "Sodium Sulfate").phase == row("nasa", "Na2SO4").phase == "form v"
    assert row("janaf", "Water", state="liquid").isna().phase


@pytest.mark.parametrize(("label", "reason"), [("(cr,l)", "joint"), ("(ref)", "element"), ("-(g)", "ion")])
def test_janaf_refuses_what_is_no_single_phase_of_a_compound(row, label, reason):
    assert reason in row("janaf", label).reason


def test_janafs_heat_capacity_stops_at_a_transition(row):
    assert 800 <= json.loads(row("janaf", "Quartz").heat_capacity)[-1]["to_k"] <= 847


@pytest.mark.parametrize(("enthalpy", "is_kept"), [(-2214.31, False), (-1606.0, True)])
def test_a_known_wrong_gas_is_refused_until_its_source_mends_it(enthalpy, is_kept):
    points = (Point(298.15, 144.0, 345.6, 1000 * enthalpy), Point(400, 172.0, 392.0, 1000 * enthalpy + 16_200))
    gas = Substance(row=1, raw="", formula="O6P4", state="gas", enthalpy=enthalpy, points=points)
    kept = rows_of([gas]).iloc[0].notna()
    assert (kept.points, not kept.reason) == (is_kept, is_kept)


@pytest.mark.parametrize(("entropy", "is_kept"), [(214.91, False), (150.6, True)])
def test_a_known_wrong_entropy_is_dropped_until_its_source_mends_it(entropy, is_kept):
    heat_capacity = (Interval(298.15, 900, {0: 111.0}),)
    samaria = Substance(row=1, raw="", formula="Sm2O3", enthalpy=-1826.8, entropy=entropy, intervals=heat_capacity)
    kept = rows_of([samaria]).iloc[0].notna()
    assert (kept.entropy_j_mol_k, kept.points, kept.source_value) == (is_kept, is_kept, True)
