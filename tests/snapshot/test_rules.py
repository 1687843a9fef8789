"""The evaluation, on the sources' real values for compounds that it once got wrong. Values are in kJ/mol."""

import json
import random
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from hessdb.molar import KJ_MOL_IN_EV
from hessdb.schema.chemistry.formula import parse_formula
from hessdb.schema.chemistry.names import usual_name
from hessdb.schema.chemistry.polymorphs import phase_name

SHIPPED = YAML(typ="safe").load(Path(__file__).parents[2] / "data/corrections.yaml")


def row(formula, kj_mol, phase=None, *, bar=None, entropy=None, **more):
    columns = {"phase": phase, "source_uncertainty": bar, "entropy_j_mol_k": entropy} | more
    return formula, kj_mol, {name: value for name, value in columns.items() if value is not None}


def shipped(*formulas):
    return json.dumps([entry for entry in SHIPPED if entry["formula"] in formulas])


@pytest.fixture
def evaluated(tables_of):
    def evaluated(*corrections, **sources):
        tables = tables_of(*corrections, unit="kJ/mol", **sources)
        phases = tables["phases"]
        phases["kj_mol"] = (phases["formation_energy_ev_atom"] * phases["n_atoms"] * KJ_MOL_IN_EV).round(1)
        return tables

    return evaluated


@pytest.fixture
def best(evaluated):
    return lambda *corrections, **sources: evaluated(*corrections, **sources)["phases"].query("is_recommended").iloc[0]


def test_silica_is_quartz_and_an_unlabelled_value_goes_to_the_phase_that_it_repeats(evaluated):
    tables = evaluated(
        pymatgen=[row("SiO2", -908.3, bar=1.7)],
        janaf=[row("SiO2", -908.3, "low cristobalite"), row("SiO2", -910.9, "quartz")],
        crc=[row("SiO2", -910.7, "alpha quartz")],
    )
    assert tables["phases"].set_index("phase")[["kj_mol", "sources"]].T.to_dict("list") == {
        "quartz": [-910.9, "crc, janaf"],
        "cristobalite": [-908.3, "janaf, pymatgen"],
    }
    assert tables["recommended"]["phase"].tolist() == ["quartz"]


def test_an_unlabelled_value_joins_the_stable_phase(evaluated):
    janaf = [row("TiO2", -944.7, "rutile"), row("TiO2", -938.7, "anatase")]
    phases = evaluated(janaf=janaf, pymatgen=[row("TiO2", -944.0, bar=0.8)])["phases"]
    assert phases.set_index("phase")["kj_mol"].to_dict() == {"rutile": -944.0, "anatase": -938.7}


def test_the_stable_phase_has_the_lowest_gibbs_energy_and_not_enthalpy(best):
    rows = [row("CaCO3", -1207.8, "aragonite", entropy=88.0), row("CaCO3", -1207.6, "calcite", entropy=91.7)]
    assert best(llnl=rows)["phase"] == "calcite"


@pytest.mark.parametrize(("kj_mol", "conflicts"), [(-1653.1, True), (-1665, False)])
def test_agreement_follows_the_uncertainties(best, kj_mol, conflicts):
    published = {"pymatgen": [row("SrTiO3", -1670.7, bar=7.9)], "ssub": [row("SrTiO3", -1670.7)]}
    chosen = best(**published, lab_a=[row("SrTiO3", kj_mol, bar=2.5)])
    assert chosen["has_conflict"] == conflicts
    assert chosen["kj_mol"] == (-1670.7 if conflicts else kj_mol)
    assert chosen["uncertainty_ev_atom"] * 5 * KJ_MOL_IN_EV == pytest.approx(17.6 if conflicts else 2.85)


@pytest.mark.parametrize("label", [None, "periclase"])
def test_values_with_no_error_bar_displace_no_evaluated_one(best, label):
    published = {"pymatgen": [row("MgO", -601.6)], "ssub": [row("MgO", -601.6)], "janaf": [row("MgO", -601.2)]}
    chosen = best(**published, lab_a=[row("MgO", -588.6, label)], lab_b=[row("MgO", -589.5)], mp=[("MgO", -3.05)])
    assert chosen[["kj_mol", "conflicting_sources"]].tolist() == [-601.6, "lab:a, lab:b"]


def test_a_labs_polymorph_is_a_phase_of_its_own(evaluated):
    tables = evaluated(janaf=[row("TiO2", -944.7, "rutile")], lab_a=[row("TiO2 (Brookite)", -950, bar=1)])
    assert tables["phases"].set_index("phase")["is_recommended"].to_dict() == {"brookite": False, "rutile": True}


def test_values_that_cite_one_work_count_once(best):
    rows = {name: [row("NiO", kj, reference_key="robie1995")] for name, kj in (("llnl", -239.0), ("obigt", -240.5))}
    assert best(**rows)["n_independent"] == 1
    assert best(**rows, crc=[row("NiO", -242.0)])["n_independent"] == 2


def test_independent_values_outvote_an_often_copied_one(best):
    copies = {name: [row("TiB2", -279.5)] for name in ("ssub", "janaf", "nasa")}
    others = {"pymatgen": [row("TiB2", -315.9, bar=7.5)], "llnl": [row("TiB2", -323.9)], "iit": [row("TiB2", -328.5)]}
    assert best(**copies, **others)["formation_energy_ev_atom"] == pytest.approx(-1.119, abs=0.001)


def test_dft_is_a_witness_against_copies(best):
    copies = {"pymatgen": [row("Si3N4", -744.8, bar=12.6)], "janaf": [row("Si3N4", -744.8)]}
    chosen = best(**copies, ssub=[row("Si3N4", -828.9)], mp=[("Si3N4", -1.312)], oqmd=[("Si3N4", -1.215)])
    assert chosen["kj_mol"] == -828.9 and "DFT sides with it" in chosen["why"]


@pytest.mark.parametrize(
    ("formula", "published", "right"),
    [
        ("InN", {"ssub": -96.5, "pymatgen": -138.1}, -0.148),
        ("Ge3N4", {"ssub": -397.5, "pymatgen": -397.3}, -0.094),
        ("Li3Sb", {"ssub": -180.7}, -0.834),
        ("Si3N4", {"janaf": -744.8, "nasa": -787.8}, -1.227),
    ],
)
def test_the_shipped_replacements_are_cited(best, formula, published, right):
    chosen = best(shipped(formula), **{source: [row(formula, kj)] for source, kj in published.items()})
    assert chosen["formation_energy_ev_atom"] == pytest.approx(right, abs=0.001) and "et al." in chosen["reference"]


def test_phosphorus_is_brought_to_white_or_marked(best):
    red = {name: [row("Mg3P2O8", -3745.1)] for name in ("pymatgen", "janaf")}
    converted = best(shipped("Mg3P2O8"), **red, ssub=[row("Mg3P2O8", -3780.0)])
    assert converted[["kj_mol", "has_conflict"]].tolist() == [-3780.0, False]
    unsaid = best(shipped("AlP"), pymatgen=[row("AlP", -164.4)], ssub=[row("AlP", -164.4)])
    assert unsaid["kj_mol"] == -164.4 and "which phosphorus" in unsaid["note"]


def test_liquids_and_gases_are_no_recommended_solids(evaluated):
    liquid, gas = {"state": "liquid"}, {"state": "gas"}
    tables = evaluated(
        pymatgen=[row("TiCl4", -815.0), row("MgO", -601.6)],
        ssub=[row("WF6", -1747.3)],
        crc=[row("TiCl4", -804.2, **liquid), row("WF6", -1747.7, **liquid)],
        janaf=[
            *(row("N2O4", -35.0, entropy=150.3), row("N2O4", -19.6, entropy=209.2, **liquid)),
            *(row("N2O4", 9.1, **gas), row("NO2", 33.1, **gas), row("MgO", -532.6, **liquid)),
        ],
    )
    assert tables["recommended"]["formula"].tolist() == tables["measurements"]["formula"].tolist() == ["MgO"]
    phases = tables["phases"].set_index(["formula", "state"])["kj_mol"]
    assert (phases["N2O4", "gas"], phases["NO2", "gas"], phases["WF6"].to_dict()) == (9.1, 33.1, {"liquid": -1747.7})


def test_an_estimate_is_stored_and_never_recommended(evaluated):
    tables = evaluated(llnl=[row("Fe3Si2O9H4", -3250, is_estimate=True)])
    assert tables["energies"]["method"].tolist() == ["estimate"] and tables["phases"].empty
    assert tables["evidence"]["verdict"].tolist() == ["unused"]


def test_entropy_and_heat_capacity_are_per_mole_of_the_name(best):
    function = '[{"from_k":298,"to_k":900,"terms":{"0":164.0}}]'
    doubled = row("Mg2Si2O6", -3090, entropy=132.5, heat_capacity_j_mol_k=164.0, heat_capacity=function)
    chosen = best(holland_powell=[doubled], pymatgen=[row("MgSiO3", -1545)])
    assert chosen[["name", "entropy_j_mol_k", "heat_capacity_j_mol_k"]].tolist() == ["MgSiO3", 66.25, 82.0]
    assert json.loads(chosen["heat_capacity"])[0]["terms"] == {"0": 82.0}


def test_a_value_is_doubtful_unless_dft_errs_as_much_on_like_compounds(tables_of):
    azides = [f"{metal}N3" for metal in ("Li", "Na", "K", "Rb")]
    oxides = [f"{metal}O" for metal in ("Mg", "Ca", "Sr", "Ba")]
    computed = [(formula, -0.4) for formula in azides] + [(formula, -3.0) for formula in (*oxides, "ZnO", "Yb2O3")]
    measured = [(formula, 0.05) for formula in azides] + [(formula, -3.02) for formula in oxides]
    measured += [("ZnO", -3.6), ("Yb2O3", -4.0)]
    assert tables_of(ssub=measured, mp=computed, oqmd=computed)["recommended"].query(
        "is_doubtful"
    ).formula.tolist() == ["ZnO"]
    assert not tables_of(ssub=measured, mp=computed)["recommended"]["is_doubtful"].any()


def test_every_row_has_a_verdict_and_every_phase_an_uncertainty(tables_of):
    chance = random.Random(1)

    def rows():
        labels = [None, None, "alpha", "beta", "glass"]
        return [
            row(
                f"Fe{chance.randint(1, 12)}O",
                chance.gauss(-1, 0.04),
                chance.choice(labels),
                bar=chance.choice([0, 0.01]),
            )
            for _ in range(15)
        ]

    tables = tables_of(**{name: rows() for name in ("janaf", "ssub", "crc", "llnl", "lab_a")})
    phases = tables["phases"]
    assert len(tables["evidence"]) == len(tables["energies"])
    assert (phases["uncertainty_ev_atom"] > 0).all() and set(phases["uncertainty_kind"]) == {"stated", "estimated"}
    assert (phases.groupby("formula")["is_recommended"].sum() == 1).all()


@pytest.mark.parametrize(
    ("key", "label", "name"),
    [
        ("Al2O3", "cr, α", "corundum"),
        ("Al2O3", "α, corundum", "corundum"),
        ("Na2SO4", "cr, V", "thenardite"),
        ("MgO", "s", None),
    ],
)
def test_a_phase_has_one_spelling(key, label, name):
    assert phase_name(key, label) == name


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("La0.9Sr0.1Ga0.8Mg0.2O2.85",) * 2,
        ("LiO", "Li2O2"),
        ("CuH10SO9", "CuSO4·5H2O"),
        ("H4N2O3", "NH4NO3"),
        ("Fe947O1000", "Fe0.947O"),
        ("Ce21Fe179", "Ce0.105Fe0.895"),
    ],
)
def test_people_see_the_name(spelling, name):
    assert usual_name(parse_formula(spelling, typed=False).key, [spelling]) == name
