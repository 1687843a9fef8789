"""What changed in how the data is made: parameters, and the code that the stages ran."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from ruamel.yaml import YAML, YAMLError

from hessdb.project.installation import CODE_FOLDERS
from hessdb.project.layout import LOCK, MIRROR, read_params
from hessdb.schema.plumbing.errors import HessdbError


def parameter_changes(old: Path, new: Path) -> pd.DataFrame:
    return _changes("parameter", dict(_flattened(read_params(old))), dict(_flattened(read_params(new))))


def code_changes(old: Path, new: Path) -> pd.DataFrame:
    before, after = _code_hashes(old), _code_hashes(new)
    shared = before.keys() & after.keys()  # the others only say that a stage was added or removed
    return _changes("path", {path: before[path] for path in shared}, {path: after[path] for path in shared})


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value if isinstance(value, str) else json.dumps(value, default=str)


def _code_hashes(folder: Path) -> dict[str, str]:
    """By the stages' own record, which is the code that ran, whatever was committed beside it."""
    try:
        hashes = {
            dependency["path"].removeprefix(f"{MIRROR}/"): dependency["md5"][:8]
            for stage in YAML(typ="safe").load(folder / LOCK)["stages"].values()
            for dependency in stage.get("deps", ())
        }
    except (YAMLError, KeyError, TypeError, AttributeError):
        raise HessdbError(
            f"{folder / LOCK} is damaged, as by an interrupted build; run `git checkout {LOCK}`, then `dvc repro`"
        ) from None
    return {path: md5 for path, md5 in hashes.items() if Path(path).parts[0] in CODE_FOLDERS}


def _changes(key: str, old: dict[str, str], new: dict[str, str]) -> pd.DataFrame:
    rows = [
        (
            name,
            "added" if name not in old else "removed" if name not in new else "changed",
            old.get(name),
            new.get(name),
        )
        for name in sorted(old | new)
        if old.get(name) != new.get(name)
    ]
    return pd.DataFrame(rows, columns=[key, "change", "old", "new"], dtype="str")
