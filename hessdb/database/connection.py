"""Opening the database."""

import os
import re
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

import duckdb

from hessdb.output import warn
from hessdb.project.freshness import changed_files
from hessdb.project.layout import DATABASE, find_root
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.plumbing.sql import literal
from hessdb.schema.storage.version import FORMAT_VERSION, check_format_version


def connect(
    project: str | os.PathLike[str] | None = None, *, rev: str | None = None, attach: Mapping[str, str] | None = None
) -> duckdb.DuckDBPyConnection:
    """A read-only connection to a project's database: by default, the project that holds the current folder.

    `rev` opens a commit, tag, DVC experiment or snapshot id instead. `attach={"old": "v1"}` adds v1 as `old.*`.
    """
    root = Path(project) if project else find_root()
    attach = attach or {}
    if unfit := [name for name in attach if not re.fullmatch(r"(?i)(?!(hess|main|memory|system|temp)$)[a-z]\w*", name)]:
        raise HessdbError(f"a version cannot be attached as {unfit[0]!r}; choose a plain name such as `old`")
    connection = duckdb.connect()
    for name, version in {**attach, **({"hess": rev} if rev is not None else {})}.items():
        from hessdb.versions.attach import attach_version, folder_of  # plain queries do without its pandas

        attach_version(connection, name, folder_of(version, root))
    if rev is None:
        attach_database(connection, database_of(root), root)
        if stale := staleness(dict(connection.execute("FROM build_inputs").fetchall()), root):
            warn(stale)
    return connection


def add_rev_option(parser: ArgumentParser) -> None:
    parser.add_argument("--rev", help="answer from this commit, tag, DVC experiment or snapshot id")


def database_of(root: Path) -> Path:
    if not (root / DATABASE).exists():
        raise HessdbError(f"there is no {root / DATABASE} yet; build it with `dvc repro`")
    return root / DATABASE


def attach_database(connection: duckdb.DuckDBPyConnection, path: Path, root: Path) -> None:
    """`path` is the database of the project `root`, or a copy of it."""
    # Connecting to the path would, after a rebuild, reuse the old file while any connection to it is open.
    try:
        connection.execute(f"ATTACH {literal(path)} AS hess (READ_ONLY); USE hess")
    except duckdb.IOException as error:
        advice = "close the program that is writing to it" if "lock" in str(error) else "rebuild it with `dvc repro`"
        raise HessdbError(f"cannot open {root / DATABASE}; {advice} ({error})") from None
    [(version,)] = connection.execute("SELECT format_version FROM snapshot").fetchall()
    check_format_version(version)
    if version < FORMAT_VERSION:
        from hessdb.versions.attach import complete_older_database

        try:
            complete_older_database(connection, root)
        except HessdbError as error:
            warn(f"the database is of an earlier hessdb, and lacks the newer tables, since {error}")


def staleness(build_inputs: Mapping[str, str], root: Path) -> str | None:
    if not (changed := changed_files(root, build_inputs)):
        return None
    others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
    return f"the database is stale: {changed[0]}{others} changed since it was built; run `dvc repro`"
