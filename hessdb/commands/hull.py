"""Give a system's stable phases, how far the rest lie above them, and the oxygen pressures at which each lasts.

Only pure phases compete: there are no solutions, gases do not mix, a solid melts only if its liquid has a table, and
nothing says how fast. A figure is drawn to a file such as hull-Fe-O-1000K.svg.

hessdb hull Fe-O --temperature 1000
hessdb hull --mixture "BaCO3 + TiO2" --temperature 1100 --pressure O2=0.21 --pressure CO2=4e-4
hessdb hull Li-Fe-O --source mp
"""

import sys
from argparse import ArgumentParser, Namespace
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING

from hessdb.database.connection import add_rev_option
from hessdb.molar import add_unit_option, per_mole_of_name
from hessdb.output import add_format_option, print_answers, print_frame
from hessdb.reactions.conditions import add_pressure_option

if TYPE_CHECKING:
    import pandas as pd

# What a table has room for, by how the columns' names start.
OF_STABLE = ["name", "state", "gibbs", "formation", "uncertainty", "decomposition", "log10", "basis"]
OF_OTHERS = ["name", "decomposition", "decomposes", "log10", "basis"]
MOST_OTHERS = 25


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("system", nargs="?", metavar="SYSTEM", help="elements joined by hyphens, such as Fe-O")
    parser.add_argument("--source", metavar="NAME", help="a DFT source, or `measured` (default: the best known values)")
    parser.add_argument("--temperature", metavar="T", help="in kelvin; without it, the hull is of enthalpies")
    add_pressure_option(parser)
    parser.add_argument("--mixture", metavar='"A + 2 B"', help="say what this turns into")
    parser.add_argument("--plots", type=Path, default=Path(), metavar="DIR", help="where to draw (default: here)")
    add_unit_option(parser)
    add_rev_option(parser)
    add_format_option(parser)


def run(args: Namespace) -> None:
    from hessdb.database.version import open_version
    from hessdb.figures.equilibrium import save_equilibrium
    from hessdb.reactions.hull import equilibrium_of

    with open_version(args.rev) as version:
        equilibrium = equilibrium_of(version, args.system, args.source, args.temperature, args.pressure, args.mixture)
    rows = equilibrium.rows()
    if args.format == "table":
        _print_page(per_mole_of_name(rows, args.unit), args.mixture)
    else:
        print_frame(per_mole_of_name(rows, args.unit), args.format)
    symbols, kelvin = equilibrium.system.symbols, equilibrium.system.kelvin
    path = args.plots / f"hull-{'-'.join(symbols)}-{f'{kelvin:g}K' if kelvin else 'enthalpy'}.svg"
    save_equilibrium(equilibrium, rows, path)
    print(f"hessdb: drew {path}", file=sys.stderr)


def _print_page(rows: "pd.DataFrame", mixture: str | None) -> None:
    from hessdb.reactions.remarks import limits_of_hull, outcome

    logarithms = rows.filter(like="log10").map(lambda end: Decimal(f"{end:.1f}") if isfinite(end) else end)
    rounded = rows.assign(**logarithms)
    print("Stable:")
    print_answers(rounded[rows["is_stable"]], "table", OF_STABLE)
    if len(others := rounded[~rows["is_stable"]]):
        print("\nNot stable:")
        print_answers(others.head(MOST_OTHERS), "table", OF_OTHERS)
    if len(others) > MOST_OTHERS:
        print(f"and {len(others) - MOST_OTHERS} more, which --format csv lists")
    print()
    if mixture:
        print(outcome(mixture, rows))
    print("\n".join(limits_of_hull(rows)))
