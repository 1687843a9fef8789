"""Run SQL on the database, read-only.

hessdb sql "SELECT * FROM recommended WHERE formula = 'MgO'"
"""

from argparse import ArgumentParser, Namespace

from hessdb.database import connect
from hessdb.output import add_format_option, print_result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("statement", help="the SQL to run")
    add_format_option(parser)


def run(args: Namespace) -> None:
    with connect() as connection:
        print_result(connection.execute(args.statement), args.format)
