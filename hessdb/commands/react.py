"""Balance reactions, and give ΔH, ΔS, ΔG and K with 90% uncertainties, and where ΔG changes sign.

A bare formula means its stable state at each temperature. Over a range, the curves are drawn to reactions.svg; several
reactions that take up O2 make an Ellingham diagram.

hessdb react "BaCO3 + TiO2 -> BaTiO3 + CO2" --temperature 1100
hessdb react "CaCO3 -> CaO + CO2" --temperature 700:1300:100 --pressure CO2=4e-4
hessdb react "Zn + O2 -> ZnO" "2 C + O2 -> CO" --temperature 300:2000:100
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import Any

from hessdb.database.connection import add_rev_option
from hessdb.database.version import open_version
from hessdb.output import add_format_option, print_rows, warn
from hessdb.reactions.conditions import add_pressure_option, read_temperatures
from hessdb.reactions.react import reactions_of, rows_of
from hessdb.reactions.reaction import COLUMNS, Reaction
from hessdb.reactions.remarks import caveats, findings, foundations
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.tables import WIDTH, table_lines

HEADINGS = ("T (K)", "ΔH (kJ)", "ΔS (J/K)", "ΔG (kJ)", "log10 K", "basis")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("reactions", nargs="+", metavar="REACTION", help='such as "A + B -> C", in quotes')
    parser.add_argument(
        "--temperature", default=STANDARD_K, metavar="T", help="in kelvin, or FROM:TO:STEP (default: 298.15)"
    )
    add_pressure_option(parser)
    parser.add_argument("--plots", type=Path, default=Path(), metavar="DIR", help="where to draw (default: here)")
    add_rev_option(parser)
    add_format_option(parser)


def run(args: Namespace) -> None:
    kelvin = read_temperatures(args.temperature)
    with open_version(args.rev) as version:
        reactions = reactions_of(version, args.reactions, kelvin, args.pressure)
    if args.format == "table":
        print("\n\n".join("\n".join(_page(reaction, kelvin)) for reaction in reactions))
    else:
        rows = rows_of(reactions, kelvin)
        print_rows(COLUMNS, [list(row.values()) for row in rows], args.format)
        for caveat in caveats(rows):
            warn(caveat)
    if len(kelvin) > 1:
        from hessdb.figures.reactions import save_reactions

        save_reactions(reactions, kelvin[0], kelvin[-1], path := args.plots / "reactions.svg")
        print(f"hessdb: drew {path}", file=sys.stderr)


def _page(reaction: Reaction, kelvin: Sequence[float]) -> Iterator[str]:
    """One table, with a line wherever a species changes its state."""
    rows = [reaction.row_at(each) for each in kelvin]
    known = [row for row in rows if row["basis"]]
    lines = table_lines(HEADINGS, [_cells(row) for row in known])
    heading = [next(lines), next(lines)]
    for place, (equation, own) in enumerate(groupby(known, lambda row: row["reaction"])):
        yield equation
        yield from [] if place else heading
        yield from (next(lines) for _ in own)
    yield from findings(reaction, rows)
    yield from (f"  {line}" for line in foundations(reaction, rows))
    yield from (fill(f"Note: {caveat}", WIDTH) for caveat in caveats(rows))


def _cells(row: dict[str, Any]) -> list[Any]:
    def with_error(name: str, unit: str) -> str | None:
        value, error = row[f"delta_{name}_{unit}"], row[f"delta_{name}_uncertainty_{unit}"]
        return None if value is None else f"{value:8.1f} ± {error:.1f}"

    log_k = None if row["log10_k"] is None else f"{row['log10_k']:7.2f}"
    changes = with_error("h", "kj_mol"), with_error("s", "j_mol_k"), with_error("g", "kj_mol")
    return [f"{row['temperature_k']:g}", *changes, log_k, row["basis"]]
