"""Where things are in a project. Paths are relative to its root, which is where DVC runs the stages."""

from pathlib import Path
from typing import Any

from hessdb.schema.plumbing.errors import HessdbError

Params = dict[str, Any]

PIPELINE = Path("dvc.yaml")
LOCK = Path("dvc.lock")
PARAMS = Path("params.yaml")
MIRROR = Path(".hessdb")
LAB = Path("data/lab")
STRUCTURES = Path("data/structures")
CORRECTIONS = Path("data/corrections.yaml")
RAW = Path("data/raw")
INGESTED = Path("data/ingested")
SNAPSHOT = Path("data/snapshot")
PRETRAINED = Path("data/pretrained")
FITS = Path(".dvc/tmp/hessdb/fits")  # kept between builds to save time; ignored by git and DVC, and safe to delete
RESULTS = Path("data/results")
DATABASE = Path("data/hess.duckdb")
STAMP = Path("data/hess.stamp")  # stands for the database in dvc.lock
REPORT = Path("data/report")
METRICS = Path("metrics")
PLOTS = Path("plots")


def find_root() -> Path:
    """The project that holds the current folder."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / PIPELINE).exists() and (folder / PARAMS).exists():
            return folder
    raise HessdbError("this folder is not in a hessdb project; change to one, or start one with `hessdb init DIR`")


def origin_of(root: Path) -> Path:
    """The project that `root` is a temporary copy of, as under `dvc exp run --temp`; otherwise `root` itself."""
    copies = (folder for folder in root.parents if folder.parts[-3:] == (".dvc", "tmp", "exps"))
    return next((folder.parents[2] for folder in copies), root)


def read_params(root: Path = Path()) -> Params:
    return read_yaml(root / PARAMS)


def read_yaml(path: Path, kind: str = "safe") -> dict[str, Any]:
    from ruamel.yaml import YAML, YAMLError  # DVC's parser, so both read `no` and `1e-3` alike

    try:
        content = YAML(typ=kind).load(path) or {}
    except YAMLError as error:
        raise HessdbError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise HessdbError(f"{path} must hold keys and their values")
    return content


def result_folders(params: Params) -> list[Path]:
    """Listed, not globbed: a model that was removed from params.yaml leaves its folder behind."""
    thermal = ("thermal", "reactions") if "thermal" in params else ()  # format 1 had neither
    return [RESULTS / name for name in ("stability", "paper", *thermal, *params.get("models", ()))]
