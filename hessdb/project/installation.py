"""The installed package's own files."""

from pathlib import Path

from hessdb.schema.plumbing.imports import PACKAGE

LAYERS = ("schema", "etl", "model")  # beside hessdb/ in the repository, and inside it once installed
CODE_FOLDERS = ("hessdb", *LAYERS)


def installed_code() -> dict[Path, bytes]:
    """The running code, by its path in the repository."""
    inner = [path for path in PACKAGE.iterdir() if path.name not in {"queries", "__pycache__"}]
    files = (file for path in inner for file in ([path] if path.is_file() else files_under(path)))
    return {
        repository_path(file): file.read_bytes() for file in files if "templates" not in file.relative_to(PACKAGE).parts
    }


def is_repository(root: Path) -> bool:
    return (root / "hessdb/cli.py").exists()


def repository_path(installed: Path) -> Path:
    path = installed.relative_to(PACKAGE)
    return path if path.parts[0] in LAYERS else "hessdb" / path


def files_under(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if "__pycache__" not in path.parts and path.is_file()]
