"""Print BibTeX for the sources behind the data, and for the snapshot itself."""

from argparse import ArgumentParser, Namespace

from hessdb.database.citation import citation_of
from hessdb.database.connection import add_rev_option, connect


def configure(parser: ArgumentParser) -> None:
    add_rev_option(parser)


def run(args: Namespace) -> None:
    with connect(rev=args.rev) as connection:
        print(citation_of(connection).bibliography)
