"""The installed package's own files."""

from pathlib import Path

from hessdb import schema

FRONT_DOOR = Path(__file__).parent
ROOT = Path(schema.__file__).parents[1]  # the repository; in a wheel, the same folder as FRONT_DOOR
CODE_FOLDERS = ("hessdb", "schema", "etl", "model")
MIRROR = Path(".hessdb")


def installed_code() -> dict[Path, bytes]:
    """The running code, by its path in the repository."""
    code = {Path("hessdb", path.name): path.read_bytes() for path in FRONT_DOOR.glob("*.py")}
    packages = {Path("hessdb", init.parent.name): init.parent for init in FRONT_DOOR.glob("*/__init__.py")}
    folders = {place: folder for place, folder in packages.items() if place.name not in {*CODE_FOLDERS, "queries"}}
    folders |= {Path(name): ROOT / name for name in CODE_FOLDERS[1:]}
    for place, folder in folders.items():
        code |= {place / path: content for path, content in files_under(folder).items()}
    return code


def files_under(folder: Path) -> dict[Path, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in paths}
