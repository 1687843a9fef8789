"""The data versions in git's history. All is read from git, so it works in a clone without any data."""

import io
import json
import re
import subprocess
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from hessdb.project.layout import LOCK, METRICS, PARAMS, SNAPSHOT
from hessdb.versions.revisions import DATA_METRICS, experiments, git

# The model, dataset and split of each mean absolute error that is shown.
HEADLINES = {
    "multifidelity_mae": ("multifidelity", "experiment", "cv"),
    "sisso_best_mae": ("sisso_best", "binaries", "cv"),
    "random_forest_mae": ("random_forest", "binaries", "cv"),
}
COLUMNS = ["rev", "date", "names", "snapshot_id", "compounds", "measured", "energies", "size_mb", *HEADLINES, "message"]

_FILES = [LOCK, PARAMS, DATA_METRICS, *(METRICS / f"{model}.json" for model, _, _ in HEADLINES.values())]
_SNAPSHOT_SIZE = re.compile(rf"- path: {SNAPSHOT.as_posix()}\n(?: +\w+: .*\n)*? +size: (\d+)")


def data_versions(root: Path, with_experiments: bool = False) -> list[dict[str, Any]]:
    """A row of COLUMNS for each tag, and for each commit that changed the metrics. The newest come first."""
    names = experiments(root) if with_experiments else []
    tags = git(
        root, "tag", "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname:short)"
    )
    names += [(line[: line.index(" ")], line.partition(" ")[2]) for line in tags.splitlines()]
    named = [commit for commit, _ in names]
    wanted = {*git(root, "log", "--format=%H", "--", METRICS).split(), *named}
    log = git(root, "log", "--date-order", "--format=%H %h %as %s", "HEAD", *named, "--").split("\n")
    commits = [line.split(" ", 3) for line in log if line.partition(" ")[0] in wanted]

    contents = _read_blobs(root, [f"{commit[0]}:./{path.as_posix()}" for commit in commits for path in _FILES])
    rows = []
    for commit, short, date, *message in commits:
        lock, params, data, *models = (next(contents) for _ in _FILES)
        if summary := _parsed(data):
            # A removed model leaves its last metrics behind.
            errors = [
                _error(text, keys) if keys[0] in _models_in(params) else None
                for text, keys in zip(models, HEADLINES.values(), strict=True)
            ]
            size = _SNAPSHOT_SIZE.search(lock)
            cells = [
                *(short, date, ", ".join(name for named, name in names if named == commit) or None),
                *(summary["snapshot_id"], summary["compounds"], summary["measured"]),
                sum(source["rows"] for source in summary["sources"].values()),
                size and Decimal(f"{int(size[1]) / 1e6:.1f}"),
                *errors,
                "".join(message),
            ]
            rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return rows


@cache
def _models_in(params: str) -> Collection[str]:
    try:
        return (YAML(typ="safe").load(params) or {}).get("models") or ()
    except YAMLError:
        return ()


def _parsed(text: str) -> dict[str, Any]:
    try:
        return json.loads(text)
    except json.JSONDecodeError:  # absent, or committed with a merge's conflict marks
        return {}


def _error(text: str, keys: Sequence[str]) -> float | None:
    tree = _parsed(text)
    for key in keys:
        tree = tree.get(key, {})
    return tree.get("mae")


def _read_blobs(root: Path, names: list[str]) -> Iterator[str]:
    """The text of each `commit:path`, or nothing where it is absent, through one git process."""
    request = "".join(f"{name}\n" for name in names).encode()
    reply = subprocess.run(["git", "cat-file", "--batch"], cwd=root, input=request, capture_output=True).stdout
    stream = io.BytesIO(reply)
    for _ in names:
        size = stream.readline().split()[-1]
        yield stream.read(int(size) + 1).decode() if size.isdigit() else ""
