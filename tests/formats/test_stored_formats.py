"""What a released hessdb stored must open for ever. Never regenerate these archives: add one for each new format.

Each holds the small sample project's snapshot, fitted models and database, with a table of the user's own.
"""

import json
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import hessdb
from hessdb.etl.database.publish import publish
from hessdb.model.sisso import Model
from hessdb.project.layout import DATABASE, SNAPSHOT, read_params, result_folders
from hessdb.schema.storage.snapshot import Snapshot
from hessdb.schema.storage.version import FORMAT_VERSION
from hessdb.versions.attach import folder_of

ANSWERS = "SELECT (FROM mine), sisso_best('Mg', 1, 'O', 1), (SELECT count(*) FROM predictions), * FROM snapshot"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("version-*.tar.xz")), ids=lambda path: path.name)
def expected(request, tmp_path, monkeypatch):
    """Enters the stored project, and gives the answers that its own hessdb gave."""
    shutil.unpack_archive(request.param, tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("expected.json").read_text())


def answers():
    with hessdb.connect() as database:
        return list(database.execute(ANSWERS).fetchall()[0])


def test_the_database_opens_and_is_rebuilt_with_the_users_table(expected):
    *values, snapshot_id, _ = expected["answers"]
    assert answers()[:-1] == pytest.approx([*values, snapshot_id])
    folder = folder_of(None, Path.cwd())
    results = [folder / result for result in result_folders(read_params())]
    assert publish(Snapshot(folder / SNAPSHOT), results, {}, DATABASE).notices == []
    assert answers() == pytest.approx([*values, snapshot_id, FORMAT_VERSION])


def test_the_models_predict_what_they_did(expected):
    predicted = hessdb.predict(expected["predictions"])
    is_refitted = predicted["caveat"].str.contains("from a refit", na=False)
    is_stored = pd.Series([True, False, False])
    runs_its_weights = expected["answers"][-1] > 1  # those of format 1 belong to another design
    assert is_refitted.tolist() == (~is_stored & (not runs_its_weights)).tolist()
    gaps = (predicted["formation_energy_ev_atom"] - list(expected["predictions"].values())).abs()
    computed_within = 1e-4 if runs_its_weights else 0.3  # single precision rounds differently on other processors
    assert (gaps < is_stored.map({True: 1e-9, False: computed_within})).all()
    formula = Model.load(next(Path("data/results/sisso_best").glob("sisso*.json")))
    assert formula.predict(pd.DataFrame(2.0, [0], list(formula.features))) == pytest.approx(expected["formula"])


def test_a_newer_snapshot_is_refused(expected):
    duckdb.sql("COPY (SELECT 'x' AS snapshot_id, 99 AS format_version) TO 'data/snapshot/snapshot.parquet'")
    with pytest.raises(hessdb.HessdbError, match="upgrade hessdb"):
        Snapshot(Path("data/snapshot"))
