"""A project of an earlier hessdb, brought up to date."""

import json
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from hessdb.project.corrections import with_new_corrections
from hessdb.project.installation import is_repository
from hessdb.project.layout import CORRECTIONS, PARAMS, PIPELINE, read_yaml
from hessdb.project.merge import merged
from hessdb.project.template import TEMPLATES, edition_of, project_files, template_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.storage.version import FORMAT_VERSION, check_format_version

_DROPPED = {"builds_on"}  # also from the entries that users have added
_IGNORE_FILES = (Path(".gitignore"), Path(".dvcignore"), Path("data/.gitignore"))


def outdated(root: Path) -> dict[Path, int]:
    """Which of params.yaml and dvc.yaml another hessdb wrote, and that hessdb's format version."""
    marks = {PARAMS: read_yaml(root / PARAMS), PIPELINE: _mark_of(read_yaml(root / PIPELINE))}
    versions = {path: mark.get("format_version", 1) for path, mark in marks.items()}
    for path, version in versions.items():
        if not isinstance(version, int) or version < 1:
            raise HessdbError(f"{path}: format_version is {version!r}; set it back to what hessdb wrote")
        check_format_version(version)
    today = project_files()
    is_todays = is_repository(root) or _edition(root) == edition_of(today[PIPELINE], today[PARAMS])
    return {path: version for path, version in versions.items() if version < FORMAT_VERSION or not is_todays}


def require_upgraded(root: Path) -> None:
    if old := outdated(root):
        raise HessdbError(f"{min(old)} is from another version of hessdb; run `hessdb upgrade`, then `dvc repro` again")


def upgraded_files(root: Path) -> dict[Path, str]:
    """The new text of each file. dvc.yaml, with the edition, comes last, so an interrupted upgrade can be repeated."""
    today, files, old = project_files(), {}, outdated(root)
    if PIPELINE in old:
        _require_free_names(root, today[PIPELINE])
    for path in _IGNORE_FILES if old else ():
        lines = (root / path).read_text("utf-8").splitlines() if (root / path).exists() else []
        lines += [new for new in today[path].splitlines() if new not in lines]
        files[path] = "".join(f"{line}\n" for line in lines)
    if PARAMS in old and (root / CORRECTIONS).exists():
        released = _as_shipped(CORRECTIONS, root, old[PARAMS])
        files[CORRECTIONS] = with_new_corrections(released, (root / CORRECTIONS).read_text("utf-8"), today[CORRECTIONS])
    for path, version in old.items():
        files[path] = merged(_as_shipped(path, root, version), (root / path).read_text("utf-8"), today[path], _DROPPED)
    return files


def _as_shipped(path: Path, root: Path, version: int) -> str:
    """What the project's file began as. templates/ has a folder a release: format_2, then format_2.1 and so on."""
    releases = {_edition_in(folder): folder for folder in TEMPLATES.glob(f"format_{version}*")}
    release = releases.get(_edition(root))
    if path == PIPELINE and not release:
        # Between releases, her changes to hessdb's stages cannot be told from its own, so only her stages stay.
        stages = read_yaml(root / PIPELINE)["stages"].items()
        return json.dumps({"stages": {name: stage for name, stage in stages if _is_hessdbs(name, stage)}})
    return template_of(path, release or TEMPLATES / f"format_{version}")


def _require_free_names(root: Path, pipeline: str) -> None:
    shipped = YAML(typ="safe").load(pipeline)["stages"]
    for name, stage in read_yaml(root / PIPELINE).get("stages", {}).items():
        if name in shipped and not _is_hessdbs(name, stage):
            raise HessdbError(f"hessdb has a stage called {name}; rename yours in {PIPELINE}, and upgrade again")


def _is_hessdbs(name: str, stage: dict[str, Any]) -> bool:
    return f"stage.sh {name}" in str(stage.get("do", stage).get("cmd"))


def _edition(root: Path) -> str:
    """Releases up to 0.2.0 recorded none."""
    mark = _mark_of(read_yaml(root / PIPELINE))
    return mark.get("edition") or _edition_in(TEMPLATES / f"format_{mark.get('format_version', 1)}")


def _edition_in(release: Path) -> str:
    return edition_of(template_of(PIPELINE, release), template_of(PARAMS, release))


def _mark_of(pipeline: dict[str, Any]) -> dict[str, Any]:
    return pipeline.get("stages", {}).get("code", {}).get("meta", {})
