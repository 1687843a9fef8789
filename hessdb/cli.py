"""The command line. A command's module is imported only when it runs, so that start-up stays quick."""

import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from hessdb.schema.plumbing.errors import HessdbError

COMMANDS = {
    "show": "show all that is known of a compound or a mineral",
    "serve": "open the explorer in a browser",
    "sql": "run SQL on the database, read-only",
    "query": "list or run the questions in queries/",
    "check": "show how a lab file would be stored",
    "add": "check a lab file and put it under data/lab/",
    "predict": "predict formation energies, with intervals and stability",
    "screen": "rank a chemical system's candidate compounds",
    "react": "balance a reaction, and give its ΔH, ΔS and ΔG at any temperature",
    "hull": "give a system's stable phases, at a temperature and gas pressures",
    "diff": "explain what changed between two data versions",
    "log": "list the data versions",
    "cite": "give BibTeX for the sources behind the data",
    "refresh": "fetch the live Materials Project again",
    "sisso": "find a short formula for a column of any table",
    "init": "start a project in a new folder",
    "upgrade": "bring a project made by an earlier hessdb up to date",
    "stage": "run one pipeline stage (dvc.yaml calls this)",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale: rows hold Å and users' own text
    words = list(sys.argv[1:] if argv is None else argv)
    parser = ArgumentParser(prog="hessdb", description="A versioned database of formation energies.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, formatter_class=RawDescriptionHelpFormatter)
        if words[:1] == [name]:
            command = import_module(f"hessdb.commands.{name}")
            subparser.description = command.__doc__
            command.configure(subparser)
    args = parser.parse_args(words)
    try:
        status = command.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("HESSDB_TRACEBACK"):
            raise
        print(f"hessdb: {_explain(error)}", file=sys.stderr)
        return 1


def _explain(error: Exception) -> str:
    if isinstance(error, HessdbError | OSError) or "duckdb" in type(error).__module__:
        return str(error)
    return f"{type(error).__name__}: {error} (set HESSDB_TRACEBACK=1 to see where)"
