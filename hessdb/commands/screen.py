"""Rank a chemical system's known compounds and candidates by their probability of being stable.

The hull of each binary or ternary system is drawn to a file such as hull-Li-P.svg.

hessdb screen Li-P Mg-Si-N
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hessdb.commands.predict import OF_PREDICTION
from hessdb.database.connection import add_rev_option
from hessdb.molar import add_unit_option
from hessdb.output import add_format_option, print_answers, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("systems", nargs="+", metavar="SYSTEM", help="elements joined by hyphens, such as Li-P")
    parser.add_argument("--max-count", type=int, default=5, help="try all counts up to this (default: 5)")
    parser.add_argument("--top", type=int, default=20, help="rows a system; 0 for all (default: 20)")
    parser.add_argument("--plots", type=Path, default=Path(), metavar="DIR", help="where to draw (default: here)")
    add_unit_option(parser)
    add_rev_option(parser)
    add_format_option(parser)


def run(args: Namespace) -> None:
    import pandas as pd

    from hessdb.database.version import open_version
    from hessdb.figures.hull import save_hull
    from hessdb.prediction.screening import hull_points, screened

    with open_version(args.rev) as version:
        best, rankings = screened(version, args.systems, args.max_count, args.top, args.unit)
        print_answers(best, args.format, ["status", *OF_PREDICTION])
        for system, rows in rankings.items():
            if rows["formation_energy_ev_atom"].isna().all():
                warn(f"{system}: {rows['caveat'].iloc[0]}")
            elif len(symbols := system.split("-")) <= 3:
                points = pd.concat([rows, hull_points(version.connection, symbols)]).drop_duplicates("formula")
                save_hull(points, symbols, path := args.plots / f"hull-{system}.svg")
                print(f"hessdb: drew {path}", file=sys.stderr)
