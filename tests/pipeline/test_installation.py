"""Projects outside the repository: starting one, upgrading hessdb, and running with the wrong Python."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]


def test_a_new_project_has_the_repositorys_pipeline(new_project):
    ours, theirs = ((root / "dvc.yaml").read_text() for root in (ROOT, new_project.root))
    assert re.sub(r'\.hessdb/|, edition: "\w+"', "", theirs) == ours.replace(".hessdb/", "")
    for stage in YAML(typ="safe").load(theirs)["stages"].values():
        for dependency in stage.get("do", stage).get("deps", ()):
            assert dependency.startswith((".hessdb/", "data/", "$", "params.yaml", "metrics"))


def test_init_keeps_what_is_there(new_project):
    (new_project.root / "params.yaml").write_text("mine: 1\n")
    (new_project.root / "dvc.yaml").unlink()
    assert "kept your params.yaml" in new_project.run("hessdb", "init", ".").stderr
    assert (new_project.root / "params.yaml").read_text() == "mine: 1\n"
    assert (new_project.root / "dvc.yaml").exists()


@pytest.mark.parametrize(
    ("path", "stages"),
    [
        ("etl/structures/cif.py", {"structures"}),
        ("model/sisso/search/refine.py", {"train@sisso_2d", "train@sisso_best", "paper", "thermal"}),
        ("model/multifidelity/correction/kernel.py", {"train@multifidelity"}),
        ("schema/database/ddl.py", {"publish"}),
        ("commands/sql.py", set()),
    ],
)
def test_an_upgrade_reruns_only_the_stages_that_it_affects(project, tmp_path, path, stages):
    with (project.use_a_copy_of_hessdb(tmp_path) / path).open("a") as file:
        file.write("# A change.\n")
    assert stale_stages(project) == stages


def test_a_library_is_a_dependency_of_the_stages_that_it_shapes(project, tmp_path):
    (tmp_path / "spglib-99.dist-info").mkdir()
    (tmp_path / "spglib-99.dist-info/METADATA").write_text("Name: spglib\nVersion: 99\n")
    project.environment["PYTHONPATH"] = f"{tmp_path}:{project.environment.get('PYTHONPATH', tmp_path)}"
    assert stale_stages(project) == {"structures"}


def stale_stages(project):
    project.repro("code")
    return set(json.loads(project.run("dvc", "status", "--json").stdout)) - {"code"}


def test_predictions_need_no_folder_to_write_to(project, tmp_path):
    package = project.use_a_copy_of_hessdb(tmp_path)
    for cached in package.rglob("*.nb[ic]"):
        cached.unlink()
    project.environment |= {"HOME": str(package), "XDG_CACHE_HOME": str(package / "cache")}
    project.run("chmod", "-R", "a-w", package)
    try:
        assert "Na7MgCl9" in project.run(*project.unprivileged, "hessdb", "predict", "Na7MgCl9").stdout
    finally:
        project.run("chmod", "-R", "u+w", package)
    assert not list(package.rglob("*.nbi"))


def test_compiled_code_follows_a_constant_in_another_file(new_project, tmp_path):
    package = new_project.use_a_copy_of_hessdb(tmp_path)
    (package / "user.py").write_text(
        "from hessdb.constant import N\nfrom hessdb.model.numerics.compiling import compiled\n"
        "@compiled()\ndef n():\n    return N\n"
    )
    ask = "from hessdb.user import n; print(n(), sum(n.stats.cache_hits.values()))"
    for value, printed in (("1", "1 0"), ("1", "1 1"), ("22", "22 0")):
        (package / "constant.py").write_text(f"N = {value}\n")
        assert new_project.run(sys.executable, "-c", ask).stdout.strip() == printed


def test_a_python_without_hessdb_is_named(new_project):
    new_project.environment["PATH"] = os.defpath
    failed = new_project.run(Path(sys.executable).with_name("dvc"), "repro", check=False)
    assert failed.returncode
    assert "hessdb is not installed for this Python" in failed.stderr


def test_the_repository_refuses_another_hessdb(new_project, tmp_path):
    (new_project.use_a_copy_of_hessdb(tmp_path) / "output.py").open("a").write("# A change.\n")
    assert "wrong Python" in new_project.run("hessdb", "stage", "code", cwd=ROOT, check=False).stderr
