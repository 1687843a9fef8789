"""The direction of imports, and that what is declared about the code is true of it."""

import ast
import json
import sys
from functools import cache
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from hessdb.project.installation import CODE_FOLDERS
from hessdb.project.wiring import SHAPING_LIBRARIES, wiring_files
from hessdb.schema.database.dictionary import data_dictionary

ROOT = Path(__file__).parents[1]
STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]
MAY_IMPORT = {
    "model/sisso": ["model/sisso", "model/numerics", "schema/plumbing"],
    "schema": ["schema"],
    "etl": ["etl", "schema"],
    "model": ["model", "schema"],
}
# Paths, messages, and finding and copying files change no result. A migration's result is fixed for ever.
NO_DEPENDENCY = [
    "hessdb/database",
    "hessdb/molar.py",
    "hessdb/output.py",
    "hessdb/project/layout.py",
    "hessdb/versions",
    "schema/migrations",
    "schema/plumbing",
]
NOT_RUN_BY = {
    "fetch": ["etl/mp_live"],  # only the user may ask for a live source again
    "snapshot": ["etl/sources"],  # it only lists their names
}
SHAPE_NOTHING = {"distributed", "filelock", "great_expectations", "llvmlite", "markupsafe", "platformdirs", "pydantic"}
SHAPE_NOTHING |= {"ruamel", "threadpoolctl", "tqdm"}


def file_of(module):
    parts = module.split(".")[1:]
    path = ROOT.joinpath("hessdb", *parts)
    files = (path / "__init__.py", path.with_suffix(".py"))
    return next((file.resolve().relative_to(ROOT) for file in files if file.exists()), None)


@cache
def modules_in(path):
    modules = set()
    for node in ast.walk(ast.parse((ROOT / path).read_text())):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for alias in node.names:
                modules.add(name if file_of(name := f"{node.module}.{alias.name}") else node.module)
    return modules


def imports_of(path):
    return {file_of(module) for module in modules_in(path) if module.split(".")[0] == "hessdb"}


def is_in(path, places):
    return any(path.is_relative_to(place) for place in places)


def reachable_from(path, skipped):
    found, waiting = set(), {path}
    while waiting:
        found |= waiting
        waiting = {other for each in waiting for other in imports_of(each) if not is_in(other, skipped)} - found
    return found


@pytest.mark.parametrize(("folder", "allowed"), MAY_IMPORT.items())
def test_imports_run_one_way(folder, allowed):
    files = [file.relative_to(ROOT) for file in (ROOT / folder).rglob("*.py")]
    assert not [(file, other) for file in files for other in imports_of(file) if not is_in(other, allowed)]


def code_run_by(name):
    """Without an estimator's own, which reaches its stage as a file of hashes."""
    starts = [Path(f"hessdb/stages/{name}.py")]
    if name == "ingest":
        starts += [file.relative_to(ROOT) for file in (ROOT / "etl/sources").glob("[a-z]*.py")]
    return set().union(*(reachable_from(start, NO_DEPENDENCY + NOT_RUN_BY.get(name, [])) for start in starts))


def code_declared_for(name):
    dependencies = (path.replace("${item}", "[a-z]*") for path in STAGES[name].get("do", STAGES[name])["deps"])
    paths = (path for pattern in dependencies if is_in(Path(pattern), CODE_FOLDERS) for path in ROOT.glob(pattern))
    return {path.relative_to(ROOT) for path in paths if path.suffix in ("", ".py")}


@pytest.mark.parametrize("name", sorted(STAGES.keys() - {"code"}))
def test_a_stage_depends_on_the_code_that_it_runs_and_no_other(name):
    run, declared = code_run_by(name), code_declared_for(name)
    assert not sorted(str(file) for file in run if not is_in(file, declared)), "missing"
    files = {file.relative_to(ROOT) for place in declared for file in (ROOT / place).rglob("*.py")}
    folders = {file.parent for file in files if file.name != "__init__.py"}
    surplus = (folders - {file.parent for file in run}) | ({place for place in declared if place.suffix} - run)
    assert not sorted(map(str, surplus)), "surplus"


@pytest.mark.parametrize("name", sorted(STAGES.keys() - {"code", "fetch"}))
def test_a_stage_depends_on_its_libraries(name):
    assert f".hessdb/stages/{name}" in STAGES[name].get("do", STAGES[name])["deps"]
    imported = {module.split(".")[0] for file in code_run_by(name) for module in modules_in(file)}
    libraries = imported - sys.stdlib_module_names - SHAPE_NOTHING - {"hessdb"}
    assert libraries <= SHAPING_LIBRARIES.keys()
    params = YAML(typ="safe").load(ROOT / "params.yaml")
    params["paper"]["cgcnn"] = True
    recorded = json.loads(wiring_files(params)[Path("stages", name)])["libraries"]
    assert {SHAPING_LIBRARIES[library] for library in libraries} <= recorded.keys()


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs/data-dictionary.md").read_text() == data_dictionary(), "run `make dictionary`"
