"""Show all that is known of a compound: its phases, every source's value, which one won and why, DFT and a prediction.

hessdb show SiO2
hessdb show "TiO2 (anatase)"
hessdb show calcite --format csv --unit kJ/mol
"""

from argparse import ArgumentParser, Namespace

from hessdb.database.connection import add_rev_option
from hessdb.molar import add_unit_option, in_unit
from hessdb.output import add_format_option, print_frame


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("formula", metavar="FORMULA", help="in any spelling, with a phase or without, or a mineral")
    parser.add_argument("--all", action="store_true", help="list the reports of every phase, however many there are")
    add_unit_option(parser)
    add_rev_option(parser)
    add_format_option(parser)


def run(args: Namespace) -> None:
    from hessdb.database.version import open_version
    from hessdb.showing.answer import Summary
    from hessdb.showing.facts import facts_of
    from hessdb.showing.page import page_lines

    with open_version(args.rev) as version:
        asked = version.vocabulary.read(args.formula)
        facts = facts_of(version, asked)
    if args.format == "table":
        print("\n".join(page_lines(Summary.of(asked, facts), lists_all=args.all)))
    else:
        print_frame(in_unit(facts, args.unit, facts["n_atoms"]), args.format)
