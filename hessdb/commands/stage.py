"""Run one stage of the pipeline. dvc.yaml calls this; run `dvc repro` instead."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from hessdb import stages
from hessdb.project.installation import installed_code, is_repository
from hessdb.project.layout import find_root, read_params
from hessdb.project.wiring import is_checked, state_of_project
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.plumbing.imports import PACKAGE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=[m.name for m in iter_modules(stages.__path__) if not m.name.startswith("_")])
    parser.add_argument("arguments", nargs="*")


def run(args: Namespace) -> None:
    os.chdir(find_root())
    _require_own_code()
    if not is_checked(state_of_project()):
        from hessdb.project.params import check_params  # loads every estimator's libraries
        from hessdb.project.upgrade import require_upgraded

        require_upgraded(Path())
        check_params(Path())
    # Libraries live as long as the process. Searching them for garbage, now and at exit, is much of a short stage.
    gc.disable()
    stage = import_module(f"hessdb.stages.{args.name}")
    gc.freeze()
    gc.enable()
    stage.run(read_params(), *args.arguments)


def _require_own_code() -> None:
    """In the repository, dvc.lock credits results to the code beside it, so no other may make them."""
    if is_repository(Path()) and not Path("hessdb").samefile(PACKAGE):
        differing = [path for path, code in installed_code().items() if not path.exists() or path.read_bytes() != code]
        if differing:
            raise HessdbError(
                f"wrong Python: {sys.executable} has another hessdb than this folder ({differing[0]} differs). "
                "Run `make`, or activate this folder's .venv"
            )
