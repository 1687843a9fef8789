"""Kills, full disks, rival processes and users' own tables, each with real processes."""

import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import duckdb
import pytest

CONTENT = """
    SELECT (SELECT snapshot_id FROM snapshot), (SELECT count(*) FROM energies),
           (SELECT sum(hash(model, dataset, split, formula, formation_energy_ev_atom)) FROM predictions)
"""
LAB = "formula,formation_energy (kJ/mol)\nSrO,-592.0\n"
PUBLISH = ("hessdb", "stage", "publish")


@pytest.fixture
def database(project):
    return project.root / "data/hess.duckdb"


def read(database, statement=CONTENT):
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(statement).fetchall()


def write(database, statement):
    with duckdb.connect(database) as connection:
        connection.execute(statement)


@contextmanager
def held_open(database, statement, read_only=False):
    """Another process runs the statement and keeps the database open. It ends in a crash, leaving its log."""
    script = (
        f"import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only={read_only}); c.execute(sys.argv[2]); "
        "print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, database, statement]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        try:
            yield
        finally:
            process.kill()


def start(project, *command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, cwd=project.root, env=project.environment, start_new_session=True, **quiet)


def kill_after(process, seconds):
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def mend_dvcs_files(project):
    """DVC rewrites two files in place, and a kill can cut either short. This does what a user is then told to."""
    complaint = project.run("dvc", "repro", "code", check=False).stderr
    if "dvc.lock" in complaint:
        project.run("git", "checkout", "dvc.lock")
    if "rwlock" in complaint:
        (project.root / ".dvc/tmp/rwlock").unlink()


def test_builds_that_are_killed_or_run_at_once_end_in_the_right_database(project, database, tmp_path):
    write(database, "CREATE TABLE mine AS SELECT 42 AS answer")
    before = read(database)
    (project.root / "data/lab/runs.csv").write_text(LAB)
    undisturbed, raced = project.copy_to(tmp_path / "undisturbed"), project.copy_to(tmp_path / "raced")
    began = time.monotonic()
    undisturbed.repro()
    duration, after = time.monotonic() - began, read(undisturbed.root / "data/hess.duckdb")
    assert after != before

    moments = random.Random(0)
    for _ in range(10):
        kill_after(start(project, "dvc", "repro"), moments.uniform(0.02, 0.45) * duration)
        assert read(database) in (before, after)
        mend_dvcs_files(project)
    for rival in [start(raced, "dvc", "repro") for _ in range(2)]:
        rival.wait()
    assert read(raced.root / "data/hess.duckdb") in (before, after)

    for survivor in (project, raced):
        survivor.repro()
        assert read(survivor.root / "data/hess.duckdb") == after
        assert survivor.value("FROM mine") == "42"


def test_a_lock_that_was_cut_short_is_named_and_loses_nothing(project, database):
    before, lock = read(database), project.root / "dvc.lock"
    (project.root / "data/lab/runs.csv").write_text(LAB)
    project.repro("snapshot")
    whole = lock.read_text()
    for length in (whole.index("md5: ", whole.index("deps:")), whole.index("stages:") + len("stages:"), 0):
        lock.write_text(whole[:length])
        assert "git checkout dvc.lock" in project.run("hessdb", "diff", "v1", check=False).stderr
    assert "dvc.lock" in project.run("dvc", "repro", check=False).stderr
    assert read(database) == before

    mend_dvcs_files(project)
    project.repro()
    assert read(database, "SELECT formula FROM energies WHERE source LIKE 'lab:%'") == [("SrO",)]


def test_publishing_can_be_killed_at_any_moment(project, database):
    with held_open(database, "CREATE TABLE mine AS SELECT 42"):
        pass
    before, moments = read(database), random.Random(1)
    for _ in range(12):
        process = start(project, *PUBLISH)
        while process.poll() is None and not (project.root / "data/.hess.duckdb.partial").exists():
            time.sleep(0.002)
        kill_after(process, moments.uniform(0, 1.5))
        assert read(database) == before
    project.run(*PUBLISH)
    assert read(database, "FROM mine") == [(42,)]
    assert not (project.root / "data/.hess.duckdb.partial").exists()


@pytest.mark.parametrize("room", [0.001, 0.2, 0.8])
def test_a_full_disk_keeps_the_last_database(project, database, room):
    limit = int(room * database.stat().st_size)
    database.unlink()
    write(database, "CREATE TABLE mine AS SELECT 42")  # small, so that the disk fills while the new rows are written
    before = database.read_bytes()
    failed = subprocess.run(
        PUBLISH,
        cwd=project.root,
        env=project.environment,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert failed.returncode == 1
    assert b"Traceback" not in failed.stderr
    assert database.read_bytes() == before
    assert not (project.root / "data/.hess.duckdb.partial").exists()


def test_a_reader_does_not_block_a_rebuild_and_a_new_connection_sees_it(project, database):
    import hessdb

    with held_open(database, "FROM snapshot", read_only=True), hessdb.connect(project.root) as earlier:
        (project.root / "data/structures/README.md").write_text("changed")
        project.run(*PUBLISH)
        with hessdb.connect(project.root) as later:
            assert later.execute("FROM build_inputs").fetchall() != earlier.execute("FROM build_inputs").fetchall()


def test_a_writer_stops_the_rebuild_and_keeps_its_work(project, database):
    with held_open(database, "CREATE TABLE mine AS SELECT 42"):
        failed = project.run(*PUBLISH, check=False)
        assert failed.returncode
        assert "open for writing" in failed.stderr
    assert database.with_name("hess.duckdb.wal").exists()
    project.run(*PUBLISH)
    assert read(database, "FROM mine") == [(42,)]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_stale_log_never_reaches_the_new_file(project, database, is_deleted):
    with held_open(database, "INSERT INTO metrics VALUES ('ghost', 'binaries', 'cv', 'mae', 0)"):
        pass
    if is_deleted:
        database.unlink()
    project.run(*PUBLISH)
    assert read(database, "FROM metrics WHERE model = 'ghost'") == []


def test_users_objects_survive_a_rebuild(project, database):
    write(
        database,
        """
        CREATE SCHEMA "my lab"; CREATE TYPE grade AS ENUM ('good', 'poor'); CREATE SEQUENCE numbers;
        CREATE TABLE "my lab".energies (id INTEGER PRIMARY KEY DEFAULT nextval('numbers'), quality grade);
        INSERT INTO "my lab".energies (quality) VALUES ('good');
        COMMENT ON TABLE "my lab".energies IS 'mine';
        CREATE MACRO in_kj(ev) AS ev * 96.485;
        CREATE MACRO measured(key) AS TABLE FROM recommended WHERE formula = key;
        CREATE VIEW magnesia AS SELECT round(in_kj(2 * formation_energy_ev_atom), -1) FROM measured('MgO');
        """,
    )
    for _ in range(2):
        assert project.run(*PUBLISH).stderr == ""
    assert read(database, 'FROM "my lab".energies, magnesia') == [(1, "good", -600)]
    assert read(database, "SELECT comment FROM duckdb_tables() WHERE schema_name = 'my lab'") == [("mine",)]


@pytest.mark.parametrize(
    ("edit", "probe"),
    [
        ("UPDATE energies SET reference = 'mine' WHERE formula = 'MgO'", "FROM energies WHERE reference = 'mine'"),
        ("ALTER TABLE metrics ADD COLUMN mine TEXT", "FROM duckdb_columns() WHERE column_name = 'mine'"),
        (
            "DROP TABLE recommended; CREATE VIEW recommended AS SELECT 1 AS mine",
            "FROM duckdb_columns() WHERE column_name = 'mine'",
        ),
    ],
)
def test_edits_to_hessdbs_tables_are_saved_and_reported(project, database, edit, probe):
    write(database, edit)
    told = project.run(*PUBLISH).stderr
    (saved,) = database.parent.glob("hess.*.duckdb")
    assert saved.name in told
    assert read(saved, probe)
    assert not read(database, probe)


def test_a_users_table_that_refers_to_itself_survives(project, database):
    write(database, "CREATE TABLE runs (id INT PRIMARY KEY, repeats INT REFERENCES runs (id), twice AS (2 * id))")
    write(database, "INSERT INTO runs VALUES (1, NULL); INSERT INTO runs VALUES (2, 1)")
    project.run(*PUBLISH)
    assert read(database, "FROM runs") == [(1, None, 2), (2, 1, 4)]


def test_a_rebuild_keeps_the_files_mode_and_no_byte_of_a_removed_row(project, database):
    secret = project.root / "data/lab/withdrawn-zq7x.csv"
    secret.write_text(LAB)
    write(database, "CREATE TABLE mine AS SELECT 42")
    project.run(*PUBLISH)
    assert b"zq7x" in database.read_bytes()
    secret.unlink()
    database.chmod(0o600)
    project.run(*PUBLISH)
    assert b"zq7x" not in database.read_bytes()
    assert database.stat().st_mode & 0o777 == 0o600
    assert read(database, "FROM mine") == [(42,)]


def test_the_log_of_an_interrupted_checkpoint_is_carried_over_and_not_left_behind(project, database):
    """DuckDB writes to a second log while it checkpoints. What it would recover from the files, a rebuild keeps."""
    with held_open(database, "CREATE TABLE mine AS SELECT 42"):
        pass
    log = database.with_name("hess.duckdb.wal")
    for suffix in (".checkpoint", ".recovery"):
        log.with_name(log.name + suffix).write_bytes(b"")
    project.run(*PUBLISH)
    assert not list(database.parent.glob("*.wal*"))
    assert read(database, "FROM mine") == [(42,)]


def test_an_unreadable_database_is_set_aside(project, database):
    before = read(database)
    database.write_bytes(b"not a database" * 1000)
    assert "could not be opened" in project.run(*PUBLISH).stderr
    assert next(database.parent.glob("hess.*.duckdb")).read_bytes() == b"not a database" * 1000
    assert read(database) == before


def test_predictions_are_not_published_beside_other_data(project, database):
    before = database.read_bytes()
    (project.root / "data/lab/runs.csv").write_text(LAB)
    project.run("hessdb", "stage", "snapshot")
    assert "made from other data" in project.run(*PUBLISH, check=False).stderr
    assert database.read_bytes() == before


def test_a_newer_format_is_refused_clearly(project, database):
    write(database, "UPDATE snapshot SET format_version = 99")
    for command in (PUBLISH, ("hessdb", "sql", "SELECT 1")):
        assert "upgrade hessdb" in project.run(*command, check=False).stderr
