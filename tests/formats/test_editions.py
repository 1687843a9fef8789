"""A later hessdb of the same format, whose pipeline differs."""

import pytest
from ruamel.yaml import YAML

from hessdb.project.layout import PARAMS, PIPELINE, read_yaml
from hessdb.project.template import TEMPLATES, template_of

NEW_STAGE = "  tally:\n    cmd: sh stage.sh tally\n    deps: [data/snapshot]\n"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def add_stage(pipeline, stage):
    edit(pipeline, "\nplots:", f"{stage}\nplots:")


@pytest.fixture
def shipped(new_project, tmp_path):
    """The installed hessdb's dvc.yaml, to change."""
    return new_project.use_a_copy_of_hessdb(tmp_path) / "project/templates/dvc_yaml.txt"


def use_release(project):
    for path in (PIPELINE, PARAMS):
        (project.root / path).write_text(template_of(path, TEMPLATES / "format_2"))


@pytest.mark.parametrize("is_released", [True, False], ids=["from a release", "from between releases"])
def test_a_changed_pipeline_stops_the_build_until_it_is_upgraded(new_project, shipped, tmp_path, is_released):
    pipeline = new_project.root / PIPELINE
    if is_released:
        use_release(new_project)
    else:
        edit(shipped, "        - etl/fetching\n", "        - etl/fetching\n        - etl/short_lived\n")
        pipeline.unlink()
        new_project.run("hessdb", "init", ".")
        edit(shipped, "        - etl/short_lived\n", "")
    add_stage(pipeline, "  # Ours.\n  count:\n    cmd: echo 3\n")
    new_project.set_params({"folds": {"seed": 7}})
    (new_project.root / "data/lab/runs.csv").write_text("formula,dHf (kJ/mol),sd\nMgO,-601.6,0.3\n")
    add_stage(shipped, NEW_STAGE)
    edit(shipped, "        - etl/fetching\n", "        - etl/fetching\n        - etl/rows\n")

    for command in (["dvc", "repro"], ["hessdb", "stage", "fetch", "ssub"]):
        assert "run `hessdb upgrade`" in new_project.run(*command, check=False).stderr
    assert "+  tally:" in new_project.run("hessdb", "upgrade").stdout

    new_project.run("hessdb", "init", tmp_path / "fresh")
    fresh = read_yaml(tmp_path / "fresh" / PIPELINE)["stages"]
    assert read_yaml(pipeline)["stages"] == fresh | {"count": {"cmd": "echo 3"}}
    assert "# Ours." in pipeline.read_text()
    assert read_yaml(new_project.root / PARAMS)["folds"]["seed"] == 7
    assert not list((new_project.root / "data/lab").glob("*.yaml"))  # its sd is still doubled
    assert "up to date" in new_project.run("hessdb", "upgrade").stderr


def test_changes_to_a_released_stage_stay(new_project, shipped):
    use_release(new_project)
    edit(new_project.root / PIPELINE, "  paper:\n", "  paper:\n    frozen: true\n")
    add_stage(shipped, NEW_STAGE)
    new_project.run("hessdb", "upgrade")
    stages = YAML(typ="safe").load(new_project.root / PIPELINE)["stages"]
    assert stages["paper"]["frozen"] and "tally" in stages


def test_a_users_stage_cannot_hide_a_new_one(new_project, shipped):
    add_stage(new_project.root / PIPELINE, "  tally:\n    cmd: echo 3\n")
    add_stage(shipped, NEW_STAGE)
    assert "rename yours" in new_project.run("hessdb", "upgrade", check=False).stderr


def test_a_new_stage_needs_an_upgrade_although_no_code_changed_and_a_comment_does_not(new_project, shipped):
    add_stage(shipped, "  # A remark.\n")
    new_project.run("hessdb", "stage", "code")
    add_stage(shipped, NEW_STAGE)
    assert "run `hessdb upgrade`" in new_project.run("hessdb", "stage", "code", check=False).stderr
