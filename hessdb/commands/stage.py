"""Run one stage of the pipeline. dvc.yaml calls this; run `dvc repro` instead."""

import os
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pkgutil import iter_modules

from hessdb import stages
from hessdb.project import find_root, read_params


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=[m.name for m in iter_modules(stages.__path__) if not m.name.startswith("_")])
    parser.add_argument("arguments", nargs="*")


def run(args: Namespace) -> None:
    os.chdir(find_root())
    import_module(f"hessdb.stages.{args.name}").run(read_params(), *args.arguments)
