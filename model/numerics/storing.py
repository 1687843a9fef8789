"""A fitted model on disk: its arrays and its constants, each under its name. Loading runs no code."""

import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from hessdb.schema.plumbing.errors import HessdbError

Constants = TypeVar("Constants")
Tree = dict[str, Any]  # of arrays and further trees


def save_arrays(path: Path, tree: Tree) -> None:
    """Nested names are joined by slashes."""
    np.savez(path, allow_pickle=False, **flattened(tree))


def load_arrays(path: Path) -> Tree:
    tree: Tree = {}
    with np.load(path) as stored:
        for name, array in stored.items():
            *parents, leaf = name.split("/")
            branch = tree
            for parent in parents:
                branch = branch.setdefault(parent, {})
            branch[leaf] = array
    return tree


def save_constants(path: Path, constants: Any) -> None:
    path.write_text(json.dumps(asdict(constants), indent=1) + "\n")


def load_constants(path: Path, kind: type[Constants]) -> Constants:
    """Never with today's value in place of one that was not stored: the model's answers would change."""
    stored = json.loads(path.read_text())
    if unmatched := stored.keys() ^ {field.name for field in fields(kind)}:  # type: ignore[arg-type]
        raise HessdbError(f"{path} and this hessdb differ in the constant {min(unmatched)}; run `dvc repro`")
    return kind(**stored)


def flattened(tree: Mapping[str, Any], prefix: str = "") -> Tree:
    arrays: Tree = {}
    for name, value in tree.items():
        arrays |= flattened(value, f"{prefix}{name}/") if isinstance(value, Mapping) else {f"{prefix}{name}": value}
    return arrays
