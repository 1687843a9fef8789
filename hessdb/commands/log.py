"""List the data versions: every commit that changed the data or its metrics, and every tag.

Errors are cross-validated, in eV/atom. Any rev, name or snapshot id here works in `--rev` and `hessdb diff`.
CSV and JSON also have the count of compounds, and other models' errors.
"""

from argparse import ArgumentParser, Namespace

from hessdb.output import add_format_option, print_rows, warn
from hessdb.project.layout import find_root
from hessdb.versions.history import COLUMNS, data_versions

BRIEF = ["rev", "date", "names", "snapshot_id", "measured", "energies", "size_mb", "multifidelity_mae", "message"]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--experiments", action="store_true", help="also list DVC experiments")
    add_format_option(parser)


def run(args: Namespace) -> None:
    if not (rows := data_versions(find_root(), args.experiments)):
        warn("no data version is committed yet; run `dvc repro`, then `git add --all && git commit`")
    columns = BRIEF if args.format == "table" else COLUMNS
    print_rows(columns, ([row[name] for name in columns] for row in rows), args.format)
