"""The data that pages are made from: a private copy of the database, which is replaced when the project's changes.

DuckDB lets nobody write to a file that a reader has open, so the project's own file is never opened as a database.
"""

import copy
import shutil
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import duckdb

from hessdb.database.citation import citation_of
from hessdb.database.connection import attach_database, database_of, staleness
from hessdb.database.version import Version
from hessdb.output import collecting_warnings
from hessdb.schema.plumbing.errors import HessdbError

Context = dict[str, Any]  # what a template is filled with

MOST_REMEMBERED = 256


@dataclass
class _Answer:
    lock: Lock = field(default_factory=Lock)  # of many readers who ask at once, one works it out
    context: Context | None = None


class Edition:
    """One state of the database, with its models in memory, since a rebuild deletes their files."""

    def __init__(self, root: Path) -> None:
        self.root, self.identity = root, _identity(root)
        self._connection = connection = duckdb.connect()
        # The open file outlives its folder, so even a killed server leaves no copy behind.
        with TemporaryDirectory(prefix="hessdb-") as folder, collecting_warnings() as self._warnings:
            private = shutil.copyfile(database_of(root), Path(folder, "hess.duckdb"))
            if _identity(root) != self.identity:
                raise HessdbError("the database is being written to; try again")
            attach_database(connection, private, root)
        self._version = _loaded(Version(connection))
        self._build_inputs = dict(connection.execute("FROM build_inputs").fetchall())
        self._own_views = connection.execute(
            "SELECT sql FROM duckdb_views() WHERE temporary AND NOT internal"
        ).fetchall()
        self._answers = lru_cache(MOST_REMEMBERED)(lambda *question: _Answer())
        self.snapshot_id, self.citation = self._version.snapshot_id, citation_of(connection)

    def warnings(self) -> list[str]:
        return [*self._warnings, *filter(None, [staleness(self._build_inputs, self.root)])]

    @contextmanager
    def reading(self) -> Iterator[Version]:
        """For one thread: the same models, with a connection of its own."""
        version = copy.copy(self._version)
        with self._connection.cursor() as version.connection:
            version.connection.execute("USE hess")
            for (view,) in self._own_views:  # those that complete a database of an earlier format
                version.connection.execute(view)
            yield version

    def answer(self, page: Callable[..., Context], *arguments: Hashable) -> Context:
        """What the page holds, with the `warnings` that a command would print."""
        answer = self._answers(page, *arguments)
        with answer.lock:
            if answer.context is None:
                with self.reading() as version, collecting_warnings() as warnings:
                    answer.context = page(version, *arguments) | {"warnings": warnings}
            return answer.context


class Editions:
    def __init__(self, root: Path) -> None:
        self._lock, self._latest = Lock(), Edition(root)

    def current(self) -> tuple[Edition, list[str]]:
        """With what its readers must be warned of. The last good one stands in for a database that cannot be read."""
        with self._lock:
            trouble = []
            try:
                if _identity(self._latest.root) != self._latest.identity:
                    self._latest = Edition(self._latest.root)
            except (HessdbError, OSError, duckdb.Error) as error:
                trouble = [f"this is the data as it was last read, since {error}"]
            edition = self._latest
        return edition, trouble + edition.warnings()


def _identity(root: Path) -> tuple[int, int, int]:
    status = database_of(root).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _loaded(version: Version) -> Version:
    """A model that cannot be loaded fails again, and says why, on the pages that need it."""
    for part in ("vocabulary", "dft_sources", "solids", "oxides"):
        with suppress(HessdbError):
            getattr(version, part)
    with suppress(HessdbError):
        if version.predictor.can_run:  # or else it would be refitted, which takes minutes
            _ = version.predictor.model
    return version
