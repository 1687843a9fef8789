"""One version of the data: its tables, and its models, which are loaded when first asked for."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from hessdb.database.connection import connect
from hessdb.database.naming import Vocabulary
from hessdb.model.thermo.oxides.model import OxideModel
from hessdb.model.thermo.solids.model import SolidModel
from hessdb.model.thermo.stored import OXIDE_MODEL, SOLID_MODEL, Stored
from hessdb.project.layout import RESULTS, find_root
from hessdb.schema.plumbing.digests import sha256_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.plumbing.sql import literal

if TYPE_CHECKING:
    from hessdb.prediction.stored import StoredModel

MODEL = "multifidelity"  # the one that predicts any compound


@contextmanager
def open_version(rev: str | None) -> Iterator["Version"]:
    with connect(rev=rev) as connection:
        yield Version(connection, rev)


class Version:
    def __init__(self, connection: DuckDBPyConnection, rev: str | None = None) -> None:
        self.connection, self.rev = connection, rev

    @cached_property
    def snapshot_id(self) -> str:
        return str(self.connection.execute("SELECT snapshot_id FROM snapshot").fetchall()[0][0])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.connection)

    @cached_property
    def dft_sources(self) -> list[str]:
        rows = self.connection.execute("SELECT source FROM sources WHERE method = 'dft' ORDER BY source").fetchall()
        return [source for (source,) in rows]

    def require_tables(self) -> None:
        if not self.connection.execute("FROM thermal_steps LIMIT 1").fetchall():
            raise HessdbError(
                f"{self.rev or 'this version'} has no thermal tables, so it gives only enthalpies at 298.15 K; "
                "leave out the temperature and the pressures"
            )

    @cached_property
    def predictor(self) -> "StoredModel":
        if not self._card_of(MODEL):
            raise HessdbError(
                f"this version has no {MODEL} model; list it under `models` in params.yaml and `dvc repro`"
            )
        from hessdb.prediction.stored import StoredModel  # loads Numba

        return StoredModel(self.snapshot_id, self.rev)

    @cached_property
    def solids(self) -> SolidModel | None:
        return SolidModel.load(path) if (path := self._file_of(SOLID_MODEL)) else None

    @cached_property
    def oxides(self) -> OxideModel | None:
        return OxideModel.load(path) if (path := self._file_of(OXIDE_MODEL)) else None

    def _card_of(self, model: str) -> tuple[str] | None:
        return self.connection.execute(f"SELECT params FROM models WHERE model = {literal(model)}").fetchone()

    def _file_of(self, stored: Stored) -> Path | None:
        if not (card := self._card_of(stored.name)):
            return None
        folder = find_root()
        if self.rev is not None:
            from hessdb.versions.attach import folder_of  # loads pandas

            folder = folder_of(self.rev, folder)
        path = folder / RESULTS / stored.stage / stored.file
        if not path.exists() or sha256_of(path) != json.loads(card[0])["sha256"]:
            raise HessdbError(f"{RESULTS / stored.stage} is not what the database was built from; run `dvc repro`")
        return path
