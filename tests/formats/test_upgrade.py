"""A project that the release of format 1 really made. Never regenerate its archive."""

import json

import pandas as pd
import pytest
from ruamel.yaml import YAML

from hessdb.project.corrections import with_new_corrections
from hessdb.project.layout import PARAMS, PIPELINE
from hessdb.project.merge import merged
from hessdb.project.template import TEMPLATES, project_files, template_of


def assert_gives_the_old_answers(project, *options):
    for words, expected in json.loads((project.root / "expected.json").read_text()):
        old = pd.DataFrame(expected)
        new = pd.DataFrame(project.rows(*words, *options))
        if "caveat" in new and words[0] != "query":  # what the version did not store comes from a refit, and says so
            is_refitted = new["caveat"].str.contains("from a refit")
            assert is_refitted.any() and (new["formation_energy_ev_atom"] != "").all()
            stored = new[~is_refitted].set_index("formula", drop=False)
            old = old[old["formula"].isin(stored.index)].reset_index(drop=True)
            assert len(old) or words[0] == "screen"  # the version stored no compound of that system
            new = stored.loc[old["formula"]].reset_index(drop=True)
        new = new[old.columns]
        numbers = [name for name in old if name.endswith(("_ev_atom", "probability_stable", "r2"))]
        frames = (frame.assign(**frame[numbers].replace("", "nan").astype(float)) for frame in (new, old))
        pd.testing.assert_frame_equal(*frames, atol=1e-4)  # single precision rounds differently on other processors


def test_it_answers_as_it_did_before_the_upgrade_and_after_it(old_project):
    assert_gives_the_old_answers(old_project)
    assert "run `hessdb upgrade`" in old_project.run("dvc", "repro", check=False).stderr

    shown = old_project.run("hessdb", "upgrade").stdout
    assert "-    builds_on: data/prior" in shown and "+format_version: " in shown
    params = (old_project.root / "params.yaml").read_text()
    for kept in ("# Ana's nitride study", "# For the stage `count`.\nmy_threshold: 3"):
        assert kept in params
    assert "  # Ours.\n  count:" in (old_project.root / "dvc.yaml").read_text()
    again = old_project.run("hessdb", "upgrade")
    assert (again.stdout, (old_project.root / "params.yaml").read_text()) == ("", params)

    corrections = old_project.root / "data/corrections.yaml"
    assert "Ranade" in corrections.read_text()
    old_project.run("git", "checkout", "data/corrections.yaml")  # the sample lacks the rows that they correct
    old_project.use_sample_sources()
    built = old_project.run("dvc", "repro")
    assert "you had changed" not in built.stderr
    assert old_project.value("SELECT answer + (SELECT count(*) FROM ours) FROM mine") == "44"
    assert (old_project.root / "count.txt").read_text() == "3\n"
    assert_gives_the_old_answers(old_project, "--rev", "v1")
    changes = old_project.rows("diff", "v1")
    assert not [row for row in changes if row["kind"] == "energy" and row["subject"].startswith("lab:")]

    old_project.set_params({"snapshot_from": "v1"})
    old_project.repro("train@multifidelity")
    old_id = old_project.rows("sql", "FROM snapshot", "--rev", "v1")[0]["snapshot_id"]
    assert json.loads((old_project.root / "metrics/data.json").read_text())["snapshot_id"] == old_id


@pytest.mark.parametrize("release", sorted(TEMPLATES.glob("format_*")), ids=lambda folder: folder.name)
@pytest.mark.parametrize("path", [PIPELINE, PARAMS])
def test_untouched_files_become_todays(release, path):
    released, today, load = template_of(path, release), project_files()[path], YAML(typ="safe").load
    assert load(merged(released, released, today, {"builds_on"})) == load(today)


def test_the_merge_rewrites_no_line_that_it_need_not():
    pipeline = template_of(PIPELINE, TEMPLATES / "format_2")
    assert merged(pipeline, pipeline, pipeline, ()) == pipeline


def test_the_merge_keeps_what_the_user_changed_added_deleted_and_wrote():
    released = "a: 1\nb: 1\nc: 1\ngone: 1\nsources: [x, y]\n"
    users = "a: 1\nb: 5  # ours\ngone: 1  # why\nsources: [x, mine]\nbase: &base {p: 1}\nown: {<<: *base, q: 2}\n"
    text = merged(released, users, "a: 2\nb: 2\nc: 2\nnew: 2\nsources: [x, y, z]\n", ())
    expected = {"a": 2, "b": 5, "new": 2, "sources": ["x", "z", "mine"], "base": {"p": 1}, "own": {"p": 1, "q": 2}}
    assert YAML(typ="safe").load(text) == expected
    assert "b: 5  # ours" in text and "# why" in text and "*" not in text


def test_new_corrections_join_the_users_own():
    def entry(formula, reason):
        return f"- formula: {formula}\n  source: ssub\n  reason: {reason}\n"

    released = entry("ZrPt", "old")
    today = released + entry("InN", "new") + entry("Ge3N4", "new")
    text = with_new_corrections(released, "# Mine.\n" + entry("NIn", "hers"), today)
    assert text == "# Mine.\n" + entry("NIn", "hers") + entry("Ge3N4", "new")
    assert with_new_corrections(released, text, today) == text
    assert with_new_corrections(released, "# None.\n", today).startswith("# None.\n\n- formula: InN")
    assert len(YAML().load(with_new_corrections(released, "[]", today))) == 2


def test_an_old_version_gets_todays_tables_and_not_todays_rule(old_project):
    same = "formula, formation_energy_ev_atom, source"
    phases = old_project.rows(
        "sql", f"SELECT {same} FROM phases WHERE coalesce(why, uncertainty_kind) IS NULL ORDER BY 1"
    )
    assert phases and phases == old_project.rows("sql", f"SELECT {same} FROM recommended ORDER BY 1")
    assert "Recommended: -601." in old_project.run("hessdb", "show", "MgO").stdout
