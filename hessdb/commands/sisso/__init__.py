"""Find a short formula for one column of a table, from its other numeric columns.

  hessdb sisso data.csv --target y --n-terms 3 --cv --plot parity.png
  hessdb sisso data.xlsx --target gap --unit r_A,r_B=angstrom --unit IP=eV --save model.json
  hessdb sisso phases.csv --target phase --classify --cv --plot map.png
  hessdb sisso new.csv --apply model.json
  hessdb sisso binaries.csv --target gap --formulas compound --max-variables 4 --cv
  hessdb sisso folder/          a job of the Fortran code (SISSO.in) or of SISSO++ (sisso.json)

Prints the best formula for each number of terms. A long search that was interrupted resumes when run again.
"""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from platformdirs import user_cache_path

from hessdb.model.sisso.jobs.settings import SearchSettings
from hessdb.model.sisso.operators import DEFAULT_OPERATORS, OPERATORS
from hessdb.output import add_format_option, warn
from hessdb.schema.plumbing.errors import HessdbError

PAPER_FEATURES = ("free_atom", "tabulated", "m", "n", "x")
N_SELECTED = 20  # as in the paper
_OPTIONS_OF_APPLY = {"command", "file", "apply", "sheet", "decimal", "encoding", "format", "checkpoint", "n_jobs"}


def configure(parser: ArgumentParser) -> None:
    default = SearchSettings()
    parser.add_argument("file", type=Path, help="a CSV, text or spreadsheet file, or a folder with a job")

    option = parser.add_argument_group("table").add_argument
    option("--target", metavar="COLUMN", help="the column to explain")
    option("--classify", action="store_true", help="the target is a class: find terms that part the classes")
    option("--features", nargs="+", metavar="COLUMN", help="the columns to use (default: every other numeric one)")
    option("--ignore", nargs="+", default=[], metavar="COLUMN", help="columns to leave out")
    option("--unit", action="append", default=[], metavar="COLUMN,...=UNIT", help="only like units are added")
    option("--weights", metavar="COLUMN", help="the weight of each row")
    option("--task", metavar="COLUMN", help="fit shared terms, with coefficients for each value of this column")
    option("--domain", type=Path, metavar="FILE", help="further rows, over which terms must be free of poles")
    option("--sheet", help="the sheet of a workbook")
    option("--decimal", choices=["point", "comma"], help="the decimal mark, where it is ambiguous")
    option("--encoding", help="the encoding of a text file, where it is not detected")
    option("--apply", type=Path, metavar="MODEL", help="fit nothing: predict the table's rows with a saved model")

    option = parser.add_argument_group("features").add_argument
    option("--formulas", metavar="COLUMN", help="add elemental features, built from this column of binary formulas")
    option("--element-features", nargs="+", metavar="NAME", help=f"which (default: {' '.join(PAPER_FEATURES)})")
    option("--elements", type=Path, metavar="FILE", help="your own table of the elements' properties")
    option("--select", type=int, metavar="N", help=f"keep a forest's top features (with --formulas, {N_SELECTED})")

    option = parser.add_argument_group("search").add_argument
    option("--n-terms", "--terms", type=int, metavar="N", help=f"terms in the formula (default: {default.n_terms})")
    option("--rung", type=int, metavar="N", help=f"depth of a term, from 0 to 3 (default: {default.rung})")
    option("--n-screen", type=int, metavar="N", help="candidates that each screen takes (default: up to 1000)")
    every, usual = " ".join(OPERATORS), " ".join(DEFAULT_OPERATORS)
    option("--operators", nargs="+", metavar="OP", help=f"any of '{every}' (default: '{usual}')")
    option("--max-complexity", type=int, metavar="N", help="the most operators in one term")
    option("--max-variables", type=int, metavar="N", help="the most distinct features in a formula")
    option("--constants", action="store_true", default=None, help="fit a in exp(a*x), log(x+a), 1/(x+a) and x^a")
    option("--search", choices=["refined", "classic"], help="default: refined for a table, classic for a job")
    option("--n-starts", type=int, metavar="N", help=f"effort of the refined search (default: {default.n_starts})")
    option("--magnitudes", nargs=2, type=float, metavar=("MIN", "MAX"), help="range of a term's largest value")
    option("--strict-units", action="store_true", default=None, help="exp, log, sin, cos and scd of pure numbers only")
    option("--n-residuals", type=int, metavar="N", help="screen against the residuals of this many models (default: 1)")
    option("--metric", choices=["rmse", "max_error"], help="what ranks the fits (default: rmse)")
    option("--same-signs", action="store_true", default=None, help="a term keeps its sign in every task")
    option("--boundary-width", type=float, metavar="W", help="for classes: a row this near to a hull is in it")
    option("--no-intercept", action="store_true", help="fit no constant")

    option = parser.add_argument_group("results").add_argument
    option("--cv", type=int, nargs="?", const=5, metavar="FOLDS", help="cross-validate the whole search (5 folds)")
    option("--group", metavar="COLUMN", help="rows with the same value here stay in one fold")
    option("--n-models", type=int, metavar="N", help="also list the runners-up with all the terms")
    option("--notation", choices=["text", "latex", "sql"], default="text", help="how to write formulas")
    option(
        "--plot", type=Path, metavar="FILE", help="draw a parity plot, or the map of the classes (.png, .pdf or .svg)"
    )
    option("--save", type=Path, metavar="FILE", help="write the best model as JSON")
    add_format_option(parser)

    option = parser.add_argument_group("resources").add_argument
    option("--n-jobs", "--jobs", type=int, default=-1, metavar="N", help="threads (default: one for each core)")
    option("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    checkpoints = user_cache_path("hessdb") / "checkpoints"
    option("--checkpoint", type=Path, default=checkpoints, metavar="FOLDER", help="default: in the user's cache")
    option("--max-hours", type=float, metavar="H", help=f"refuse a longer job (default: {default.max_hours:g})")
    option("--max-memory-gb", type=float, metavar="GB", help=f"or a larger one (default: {default.max_memory_gb:g})")


def run(args: Namespace) -> None:
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        if args.apply:
            from hessdb.commands.sisso.apply import apply

            _refuse_options_of_a_fit(args)
            apply(args)
        else:
            from hessdb.commands.sisso.fit import fit

            fit(args)


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def _refuse_options_of_a_fit(args: Namespace) -> None:
    configure(parser := ArgumentParser())
    for name, value in vars(args).items():
        if name not in _OPTIONS_OF_APPLY and value != parser.get_default(name):
            raise HessdbError(f"{flag_of(name)} has no effect with --apply, which fits nothing")
