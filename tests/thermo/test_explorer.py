"""The explorer's pages that need thermal tables, against `react` and `hull`."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup

import hessdb
from hessdb.cli import main
from hessdb.explorer.app import create_app


def squeezed(text):
    return "".join(text.lower().split())


@pytest.fixture
def client(version):
    return create_app(version).test_client()


@pytest.mark.parametrize("equation", ["MgCO3 -> MgO + CO2", "H2 + O2 -> H2O(l)"])
def test_a_reaction_has_every_line_of_react(client, capsys, tmp_path, equation):
    asked = {"q": equation, "temperature": "300:1500:200"}
    main(["react", equation, "--temperature", asked["temperature"], "--plots", str(tmp_path)])
    page = Markup(client.get("/reaction", query_string=asked).text).striptags().replace("−", "-").replace("→", "->")
    lines = [line for line in capsys.readouterr().out.splitlines() if not line.startswith(("T (K)", "--"))]
    assert [line for line in lines if squeezed(line.removeprefix("Note: ")) not in squeezed(page)] == []


def test_downloads_at_a_temperature_and_pressure(client):
    def download(address, **asked):
        return pd.read_csv(io.BytesIO(client.get(address, query_string=asked).data))

    held = {"temperature": "500:900:100", "pressure": "CO2=4e-4"}
    expected = hessdb.react("MgCO3 -> MgO + CO2", **held).select_dtypes(float)
    pd.testing.assert_frame_equal(
        download("/reaction", q="MgCO3 -> MgO + CO2", download="reaction1", **held)[list(expected)], expected
    )
    held = {"temperature": 1200, "pressure": "O2=1e-8", "unit": "kJ/mol"}
    expected = hessdb.hull("Fe-O", **held).select_dtypes(float)
    pd.testing.assert_frame_equal(download("/system/Fe-O", download="hull", **held)[list(expected)], expected)


@pytest.mark.parametrize(("unit", "kj_mol_in_one"), [("kJ/mol", 1), ("eV/atom", 5 * 96.485)])
def test_a_compounds_curve_is_its_formation(client, unit, kj_mol_in_one):
    page = client.get("/compound/Fe2O3", query_string={"unit": unit}).text
    chart = json.loads(re.findall(r'<script type="application/json">(.*)</script>', page)[-1])
    [curve] = [trace for trace in chart["data"] if "customdata" in trace]
    [expected] = hessdb.react("Fe + O2 -> 1 Fe2O3", temperature=1000)["delta_g_kj_mol"]
    assert np.interp(1000, curve["x"], curve["y"]) * kj_mol_in_one == pytest.approx(expected, abs=0.05)


def test_no_molecule_is_headed_by_the_value_of_another(client):
    page = Markup(client.get("/compound/C2O4").text).striptags()
    assert "Enthalpy of formation Unknown" in page and "The values below are of other molecules" in page


def test_the_search_box_does_not_guess_between_two_substances(client):
    assert "Did you mean Co or CO?" in Markup(client.get("/search?q=co").text).striptags()
    assert client.get("/search?q=co2").location == "/compound/CO2"


def test_an_elements_page_has_its_other_forms(client):
    assert squeezed("O(g) 249.2 ±") in squeezed(Markup(client.get("/compound/O").text).striptags())


def test_a_hull_and_a_reaction_give_one_uncertainty(version):
    hematite = hessdb.hull("Fe-O", temperature=1000, unit="kJ/mol").set_index("name").loc["Fe2O3"]
    [expected] = hessdb.react("Fe + O2 -> 1 Fe2O3", temperature=1000)["delta_g_uncertainty_kj_mol"]
    assert hematite["uncertainty_kj_mol"] == pytest.approx(expected)
