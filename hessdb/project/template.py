"""The files that a project starts with. templates/ links to the repository's own."""

import json
import re
from pathlib import Path

from ruamel.yaml import YAML

from hessdb.project.installation import CODE_FOLDERS
from hessdb.project.layout import MIRROR, PARAMS, PIPELINE
from hessdb.schema.plumbing.digests import digest_of

TEMPLATES = Path(__file__).with_name("templates")
COPIED = (
    "dvc.yaml",
    "params.yaml",
    "stage.sh",
    ".dvcignore",
    ".gitattributes",
    ".dvc/config",
    ".dvc/.gitignore",
    "data/.gitignore",
    "data/corrections.yaml",
    "data/lab/README.md",
    "data/structures/README.md",
)
# In both files, a path into the code stands alone after a dash or a key.
_CODE_PATH = re.compile(rf"(?m)^( +(?:-|table:) )(?=(?:{'|'.join(CODE_FOLDERS)})/)")
_MARK = re.compile(r"meta: \{format_version: \d+")


def project_files() -> dict[Path, str]:
    """Outside the repository, the stages depend on a copy of the installed code."""
    files = {Path(name): template_of(name, TEMPLATES) for name in COPIED}
    pointed = {path: _CODE_PATH.sub(rf"\1{MIRROR}/", files[path]) for path in (PIPELINE, PARAMS)}
    edition = edition_of(pointed[PIPELINE], pointed[PARAMS])
    pointed[PIPELINE] = _MARK.sub(rf'\g<0>, edition: "{edition}"', pointed[PIPELINE])
    return files | pointed | {Path(".gitignore"): f"/{MIRROR}\n/.venv\n/dvc_plots\n"}


def edition_of(pipeline: str, params: str) -> str:
    """Changes with what the two shipped files say, but not with their comments. A project's dvc.yaml records it."""
    texts = (re.sub(r', edition: "\w+"', "", pipeline), params)
    return digest_of(json.dumps([YAML(typ="safe").load(text) for text in texts], sort_keys=True))[:12]


def template_of(name: str | Path, folder: Path) -> str:
    """Templates have other names, under which neither git nor DVC acts on them."""
    return (folder / (re.sub(r"\W+", "_", str(name)).strip("_") + ".txt")).read_text(encoding="utf-8")
