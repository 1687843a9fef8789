"""The pipeline as a user runs it, with real git and DVC."""

import json
import shutil

import pytest

CLEAN_LAB = "formula,formation_energy (kJ/mol)\nSrTiO3,-1672.4\n"


def test_a_second_build_does_nothing(project):
    assert project.repro() == set()


def test_two_builds_give_the_same_data_metrics_and_predictions(built, new_project):
    new_project.repro()
    for statement in ("FROM snapshot", "FROM metrics ORDER BY ALL", "FROM predictions ORDER BY ALL"):
        assert new_project.rows("sql", statement) == built.rows("sql", statement)
    assert not new_project.run("hessdb", "sql", "SELECT 1").stderr
    assert (new_project.root / "dvc.lock").read_text() == (built.root / "dvc.lock").read_text()


def test_a_model_parameter_reruns_only_that_model(project):
    before = project.value("SELECT max(value) FROM metrics WHERE model = 'random_forest' AND metric = 'rmse'")
    project.set_params({"models": {"random_forest": {"max_depth": 1}}})
    assert project.repro() == {"train@random_forest", "publish", "report"}
    assert project.value("SELECT max(value) FROM metrics WHERE model = 'random_forest' AND metric = 'rmse'") > before


def test_a_cluster_fits_the_same_model(project):
    from distributed import Client, LocalCluster

    expected = (project.root / "metrics/sisso_2d.json").read_text()
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        project.set_params({"models": {"sisso_2d": {"scheduler": cluster.scheduler_address}}})
        assert project.repro("train@sisso_2d") == {"train@sisso_2d"}
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert (project.root / "metrics/sisso_2d.json").read_text() == expected


def test_a_lab_file_reruns_no_slow_stage(project):
    (project.root / "data/lab/runs.csv").write_text(CLEAN_LAB)
    ran = project.repro()
    assert {stage for stage in ran if not stage.startswith("train@")} == {"snapshot", "reactions", "publish", "report"}
    assert project.value("SELECT source FROM recommended WHERE formula = 'SrTiO3'") == "lab:runs.csv"
    assert project.value("SELECT count(*) FROM models ANTI JOIN snapshot USING (snapshot_id)") == "0"


def test_dvc_shows_how_a_new_release_moved_data_and_models(project):
    project.run("dvc", "exp", "run", "--set-param", "mp.release=matbench-2019")
    assert project.value("SELECT version FROM sources WHERE source = 'mp'") == "matbench-2019"
    assert int(project.value("SELECT count(*) FROM stability WHERE source = 'mp' AND is_stable")) > 100

    metrics = json.loads(project.run("dvc", "metrics", "diff", "--json").stdout)
    assert metrics["metrics/data.json"]["sources.mp.rows"]["diff"] > 0
    assert metrics["metrics/sisso_2d.json"]["sisso_2d.binaries.test.rmse"]["diff"] != 0
    params = json.loads(project.run("dvc", "params", "diff", "--json").stdout)
    assert params == {"params.yaml": {"mp.release": {"old": "bartel-2020", "new": "matbench-2019"}}}
    project.run("dvc", "plots", "diff")
    assert "random_forest" in (project.root / "dvc_plots/index.html").read_text()


def test_a_source_and_a_model_can_be_switched_off(project):
    project.set_params({"sources": ["pymatgen", "mp"], "models": {"sisso_2d": None}})
    project.repro()
    assert project.value("SELECT string_agg(DISTINCT source ORDER BY source) FROM energies") == "mp,pymatgen"
    assert project.value("SELECT count(*) FROM predictions WHERE model = 'sisso_2d' AND dataset = 'binaries'") == "0"


def test_a_failed_check_stops_the_build_and_keeps_the_database(project):
    before = (project.root / "data/hess.duckdb").read_bytes()
    project.set_params({"validate": {"ratio_to_dft": [0.9999, 1]}})
    failed = project.run("dvc", "repro", check=False)
    assert failed.returncode
    assert "source ssub: expected that the median ratio" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert not (project.root / "data/snapshot").exists()
    assert (project.root / "data/hess.duckdb").read_bytes() == before
    assert "stale: params.yaml" in project.run("hessdb", "sql", "SELECT 1").stderr


def test_a_deleted_database_is_rebuilt_and_git_stays_clean(project):
    (project.root / "data/hess.duckdb").unlink()
    assert project.repro() == {"publish"}
    assert project.value("SELECT count(*) > 0 FROM energies") == "True"
    assert project.run("git", "status", "--porcelain").stdout == ""


def test_a_slip_in_the_parameters_stops_the_build_before_any_work(project):
    project.set_params({"mp": {"relese": "live"}})
    failed = project.run("dvc", "repro", check=False)
    assert "mp: there is no key relese; did you mean release?" in failed.stderr
    assert failed.stdout.count("Running stage") == 1


def test_measurements_alone_can_be_built(project):
    project.set_params(
        {"sources": ["pymatgen"], "models": {"multifidelity": None, "sisso_2d": None, "sisso_best": None}}
    )
    project.repro()
    assert {path.name for path in (project.root / "data/pretrained").rglob("*.*")} == {"nothing.txt"}
    assert project.value("SELECT count(*) > 0 FROM predictions WHERE model = 'random_forest'") == "True"


def test_commands_warn_when_git_moves_the_workspace(project):
    project.set_params({"folds": {"seed": 5}})
    project.commit("Other folds")
    assert "stale: params.yaml" in project.run("hessdb", "query", "coverage", cwd="data/lab").stderr
    project.run("git", "checkout", "v1")
    assert project.run("hessdb", "query", "coverage", cwd="data/lab").stderr == ""


@pytest.mark.parametrize(
    ("fault", "advice"), [("missing", "could not download hessdb-sample==1"), ("corrupt", "so it was discarded")]
)
def test_a_bad_download_says_what_to_do_and_leaves_no_file(new_project, fault, advice):
    wheel = next((new_project.home / "index").iterdir())
    good = wheel.read_bytes()
    wheel.unlink() if fault == "missing" else wheel.write_bytes(good.replace(b"Al2O3", b"Al3O2"))
    failed = new_project.run("dvc", "repro", "fetch@ssub", check=False)
    assert failed.returncode
    assert advice in failed.stderr
    assert not [*new_project.home.glob("cache/**/*.whl"), *new_project.root.glob("data/raw/*")]

    wheel.write_bytes(good)
    assert new_project.repro("fetch@ssub") == {"fetch@ssub"}


def test_downloads_are_kept_for_offline_use_and_checked_again(new_project):
    new_project.run("hessdb", "stage", "fetch", "ssub")
    cached = next(new_project.home.glob("cache/**/*.whl"))
    good = cached.read_bytes()
    cached.write_bytes(good[:1000])
    new_project.run("hessdb", "stage", "fetch", "ssub")
    assert cached.read_bytes() == good
    shutil.rmtree(new_project.home / "index")
    new_project.run("hessdb", "stage", "fetch", "mp")
    assert (new_project.root / "data/raw/mp.zip").exists()
