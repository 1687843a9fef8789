"""The pages against the commands, and what they do with bad input."""

import csv
import io
import json
import re
from urllib.parse import unquote_plus

import pytest
from markupsafe import Markup

from hessdb.cli import main
from hessdb.explorer.app import create_app
from hessdb.explorer.links import compound_url

PAGES = ["/", "/compound/MgO", "/compound/Mg", "/system/Mg-O", "/system/Li-Mg-Al-O", "/candidates/Li-O", "/reaction"]
PAGES += ["/history/MgO", "/versions", "/changes?old=v1&new=v2", "/cite", "/nowhere", "/compound/Xx2"]


def text_of(reply):
    """What a reader sees, spelt as a terminal would."""
    return Markup(re.sub(r"(?s)<script.*?</script>", "", reply.text)).striptags().replace("−", "-").replace("→", "->")


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def charts_of(reply):
    return [json.loads(text) for text in re.findall(r'(?s)<script type="application/json">(.*?)</script>', reply.text)]


@pytest.fixture
def printed(client, capsys, tmp_path):
    def run(command, *words):
        plots = ["--plots", str(tmp_path)] if command in ("hull", "react", "screen") else []
        assert main([command, *words, *plots]) == 0
        return capsys.readouterr().out

    return run


def assert_same(downloaded, expected):
    assert len(downloaded) == len(expected) > 0
    for ours, theirs in zip(downloaded, expected, strict=True):
        for name in theirs.keys() - {"system"}:
            assert ours[name] == theirs[name] or float(ours[name]) == pytest.approx(float(theirs[name]), rel=1e-6)


@pytest.mark.parametrize("unit", ["kJ/mol", "eV/atom"])
@pytest.mark.parametrize(
    ("address", "tables", "command"),
    [
        ("/compound/Ti2O4?", ["phases", "reports", "models"], ["show", "Ti2O4"]),
        ("/compound/Na7MgCl9?", ["models"], ["show", "Na7MgCl9"]),
        ("/system/Li-Al-O?", ["hull"], ["hull", "Li-Al-O"]),
        ("/system/Li-O?source=mp&", ["hull"], ["hull", "Li-O", "--source", "mp"]),
        ("/candidates/Li-P?", ["candidates"], ["screen", "Li-P", "--top", "0"]),
    ],
)
def test_downloads_are_the_commands_rows(client, printed, address, tables, command, unit):
    downloaded = [row for name in tables for row in rows_in(client.get(f"{address}unit={unit}&download={name}").text)]
    assert_same(downloaded, rows_in(printed(*command, "--unit", unit, "--format", "csv")))


@pytest.mark.parametrize("formula", ["MgO", "TiO2 (anatase)", "Li2O2", "NaF2", "La0.8Sr0.2MnO3", "MgO(g)"])
def test_a_compound_has_every_number_and_remark_of_show(client, printed, formula):
    page = text_of(client.get(f"/compound/{formula}")) + text_of(client.get(f"/compound/{formula}?unit=eV/atom"))
    assert [each for each in re.findall(r"-?\d+\.\d+", printed("show", formula, "--all")) if each not in page] == []
    for row in rows_in(printed("show", formula, "--format", "csv")):
        remarks = [row[name].removeprefix("'") for name in ("note", "doubt", "reference", "conflicting_sources")]
        assert all(remark.replace("−", "-") in page for remark in remarks)


def test_no_phase_is_headed_by_the_prediction_for_another(client):
    assert "Enthalpy of formation Unknown" in text_of(client.get("/compound/TiO2 (brookite)"))
    assert "Enthalpy of formation predicted" in text_of(client.get("/compound/Na7MgCl9"))
    assert "Likely" not in text_of(client.get("/compound/anatase"))


def test_a_predicted_solid_keeps_the_name_that_was_typed(client):
    assert "-> Li0.8Na0.2Cl(s)" in text_of(client.get("/reaction", query_string={"q": "LiCl + NaCl -> 1 Li0.8Na0.2Cl"}))


def test_the_picture_of_values_holds_each_with_its_error_bar(client, printed):
    rows = rows_in(printed("show", "MgO", "--unit", "kJ/mol", "--format", "csv"))
    [lab] = [row for row in rows if (row["kind"], row["source"][:4]) == ("report", "lab:")]
    traces = charts_of(client.get("/compound/MgO"))[0]["data"]
    drawn = [each for trace in traces for each in zip(trace["x"], trace["error_x"]["array"], strict=True)]
    assert pytest.approx((float(lab["formation_energy_kj_mol"]), 0.2)) in drawn
    assert len(drawn) == sum(row["state"] == "solid" for row in rows)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("O3Fe2", "/compound/O3Fe2"),
        ("fe2o3", "/compound/Fe2O3"),
        ("sio2", "/compound/SiO2"),
        ("Anatase", "/compound/Anatase"),
        ("TiN", "/compound/TiN"),
        ("tin", "/compound/Sn"),
        ("CuSO4·5H2O", "/compound/CuSO4·5H2O"),
        ("MgO at 900 K", "/compound/MgO?temperature=900"),
        ("li p", "/system/Li-P"),
        ("Li–Fe–O at 1000 K", "/system/Li-Fe-O?temperature=1000"),
        ("MgO+TiO2", "/system/Mg-O-Ti?mixture=MgO+TiO2"),
        ("Mg + O2 = MgO", "/reaction?q=Mg + O2 = MgO"),
    ],
)
def test_the_search_box(client, typed, address):
    assert unquote_plus(client.get("/search", query_string={"q": typed}).location) == address


@pytest.mark.parametrize("word", ["perovskite", "water"])
def test_a_word_is_not_taken_for_the_symbols_that_spell_it(client, word):
    assert client.get(f"/search?q={word}").status_code == 400


@pytest.mark.parametrize("name", ["LiC12", "COCl2 (gas)", "COOH(g)", "Na(Li1.5Al1.5)Al6Si6B3O27(OH)4"])
def test_a_name_that_looks_like_a_slip_has_a_link_that_works(app, client, name):
    with app.test_request_context():
        app.preprocess_request()
        address = compound_url(name)
    assert (client.get(f"/compound/{name}").status_code, client.get(address).status_code) == (400, 200)


def test_a_misspelt_mineral_gets_a_suggestion(client):
    assert "Did you mean anatase?" in text_of(client.get("/search?q=anatas"))


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("/compound/Xx2", 400, "Xx is not an element"),
        ("/compound/" + "H" * 5000, 414, "too long"),
        ("/system/Li-Q", 400, "is not an element"),
        ("/system/H-Li-Be-B-C-N-O-F-Na", 400, "at most 8 elements"),
        ("/system/Li-O?temperature=nan", 400, "from 298 to 3000"),
        ("/system/Li-O?source=';DROP TABLE phases", 400, "no DFT source"),
        ("/candidates/Li-Na-K-Mg-O", 400, "at most 4 elements"),
        ("/reaction?q=MgO->NaCl", 400, "on only one side"),
        ("/reaction?q=Mg%2BO2->MgO&temperature=300:3000:1", 400, "300 temperatures"),
        ("/changes?old=--output=x&new=v1", 400, "no data version"),
        ("/changes?old=v1&new=v2&download=old.phases", 400, "no table of changes"),
        ("/compound/MgO?download=secrets", 404, "no such table"),
        ("/?unit=calories", 400, "unit must be"),
        ("/static/../app.py", 404, "not found"),
    ],
)
def test_bad_input_gets_a_clear_page(client, address, status, message):
    reply = client.get(address)
    assert reply.status_code == status and message in text_of(reply)


@pytest.mark.parametrize("address", PAGES)
def test_every_page_names_its_snapshot_and_keeps_the_unit(client, printed, address):
    [row] = rows_in(printed("sql", "FROM snapshot", "--format", "csv"))
    reply = client.get(f"{address}{'&' if '?' in address else '?'}unit=eV/atom")
    assert f"@misc{{hessdb_{row['snapshot_id']}" in reply.text
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert all("unit=" in link for link in re.findall(r'<a [^>]*href="(/[^"]*)"', reply.text))
    assert "kJ/mol" not in text_of(reply).replace("kJ/mol eV/atom", "")


def test_a_project_of_format_1_is_served_as_it_is(old_project, monkeypatch):
    monkeypatch.chdir(old_project.root)
    client = create_app(old_project.root).test_client()
    for address in ("/", "/compound/MgO", "/compound/Mg", "/system/Mg-O", "/history/MgO", "/versions", "/cite"):
        assert client.get(address).status_code == 200, address
    assert "no thermal tables" in text_of(client.get("/system/Mg-O?temperature=1000"))


def test_it_answers_no_other_host_and_takes_no_writes(client):
    reply = client.get("/compound/MgO", headers={"Host": "rebound.example"})
    assert reply.status_code == 400 and "snapshot" not in reply.text
    assert client.post("/compound/MgO").status_code == 405


def test_a_spreadsheet_runs_nothing_in_a_download(client, markup):
    assert f"'{markup}" in [row["reference"] for row in rows_in(client.get("/compound/MgO?download=reports").text)]


def test_a_history_can_run_each_versions_model(client, printed):
    _, old = rows_in(client.get("/history/Na7MgCl9?predict=yes&download=history&unit=eV/atom").text)
    [expected] = rows_in(printed("predict", "Na7MgCl9", "--rev", "v1", "--format", "csv"))
    assert float(old["predicted_ev_atom"]) == pytest.approx(float(expected["formation_energy_ev_atom"]))


def test_versions_are_those_of_the_commands(client, printed):
    assert client.get("/hessdb.bib").text == printed("cite")
    downloaded = rows_in(client.get("/changes?old=v1&new=v2&download=recommended_changes&unit=eV/atom").text)
    assert_same(
        downloaded, rows_in(printed("diff", "v1", "v2", "--sql", "FROM recommended_changes", "--format", "csv"))
    )
    assert "Li3YCl6 added -2260.0" in text_of(client.get("/changes?old=v1&new=v2"))
    new, old = rows_in(client.get("/history/Li3YCl6?download=history").text)
    assert (old["names"], old["measured_kj_mol"], new["names"]) == ("v1", "", "v2")
    assert float(new["measured_kj_mol"]) == pytest.approx(-2260)
