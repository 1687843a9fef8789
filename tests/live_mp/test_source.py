import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from hessdb.cli import main
from hessdb.etl.mp_live.archive import fetch_live
from hessdb.etl.sources.common.ingest import ingest
from hessdb.project.template import project_files

PARAMS = (
    project_files()[Path("params.yaml")]
    .replace("release: bartel-2020", "release: live")
    .replace("    elements: []", "    elements: [Fe, O]  # a comment of the user's")
)
MARK = re.search("meta: .*", project_files()[Path("dvc.yaml")])[0]
STAGES = f"""\
stages:
  code:
    cmd: echo
    {MARK}
  fetch:
    cmd: hessdb stage fetch mp
    params: [mp]
    outs: [data/raw/mp.zip]
  ingest:
    cmd: hessdb stage ingest mp
    deps: [data/raw/mp.zip]
    outs: [data/ingested/mp]
"""


def tables(folder, **settings):
    fetch_live(settings, folder / "mp.zip")
    return ingest("mp", folder / "mp.zip", {"release": "live"})


def test_rows_keep_ids_polymorphs_hull_energies_and_the_release(tmp_path, server):
    server.documents[4] |= {"energy_above_hull": -2e-16}
    server.documents[5] |= {"formula_pretty": "NaN", "chemsys": "N-Na"}
    server.documents[6] |= {"formation_energy_per_atom": None, "energy_above_hull": None}
    result = tables(tmp_path)
    energies = result["energies"].set_index("material_id")
    polymorphs = energies[energies.formula == "FeO"]
    assert polymorphs.formation_energy_ev_atom.to_dict() == pytest.approx({"mp-116": -1.16, "mp-117": -1.17})
    assert list(polymorphs.source_e_above_hull_ev_atom) == [0.01, 0.02]
    assert (energies.source_e_above_hull_ev_atom["mp-100"], energies.formula["mp-101"]) == (0, "NaN")
    assert (len(energies), list(result["rejected"].reason)) == (69, ["no value"])
    assert result["sources"].loc[0, ["version", "licence"]].tolist() == ["2026.04.13 (GGA_GGA+U)", "CC BY 4.0"]


def test_the_licence_tells_of_non_commercial_rows(tmp_path, server):
    server.has_accepted_terms = True
    assert "non-commercial" in tables(tmp_path, thermo_type="r2SCAN", non_commercial=True)["sources"].licence.item()


def test_live_data_cites_the_paper_that_mp_asks_for(tmp_path):
    assert "10.1038/s41563-025-02272-0" in tables(tmp_path)["sources"].bibtex.item()


def test_the_same_data_in_any_order_gives_the_same_archive(tmp_path, server):
    fetch_live({}, tmp_path / "first.zip")
    server.documents.reverse()
    fetch_live({"refreshed": "later"}, tmp_path / "second.zip")
    assert (tmp_path / "first.zip").read_bytes() == (tmp_path / "second.zip").read_bytes()


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    (root / "params.yaml").write_text(PARAMS)
    (root / "dvc.yaml").write_text(STAGES)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DVC_NO_ANALYTICS", "1")
    return root


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_refresh_brings_a_new_release_through_dvc(project, server, capfd):
    for command in ("init --no-scm", "config core.check_update false", "repro"):
        subprocess.run(["dvc", *command.split()], check=True)

    server.release, server.queries = "2026.11.01", []
    assert main(["refresh"]) == 0
    assert pd.read_parquet("data/ingested/mp/sources.parquet").version.item().startswith("2026.11.01")
    assert len(server.queries) == 1
    assert re.sub(r"refreshed: 20.*", "refreshed:", (project / "params.yaml").read_text()) == PARAMS
    assert "refreshed: 20" in (project / "params.yaml").read_text()
    assert server.key not in "".join(capfd.readouterr())
    assert not any(server.key.encode() in content for content in contents(project.parent).values())


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        (PARAMS, "resumes"),
        (PARAMS.replace("release: live", "release: bartel-2020"), "set it to live"),
        (PARAMS.replace(" mp,", ""), "switched off"),
    ],
)
def test_a_failed_refresh_says_why_and_changes_nothing(project, server, capsys, params, cause):
    (project / "params.yaml").write_text(params)
    before = contents(project)
    server.fault = lambda count, query: (503, "")
    assert main(["refresh"]) == 1
    assert cause in capsys.readouterr().err
    assert contents(project) == before
