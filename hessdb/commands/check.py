"""Show a lab file as it would be stored, and why any row would not be. Exits 1 if any would not.

The file is CSV, TSV, text or Excel, with a formula column and a formation enthalpy column:

    formula,formation_enthalpy (kJ/mol),uncertainty,phase,temperature (K),reference
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hessdb.etl.sources.lab import LabFile, place_of, read_choices, read_lab_file
from hessdb.etl.sources.lab_doubts import doubts_about
from hessdb.etl.sources.lab_table import Choices
from hessdb.output import add_format_option, print_frame, warn
from hessdb.schema.errors import HessdbError
from hessdb.schema.units import EXAMPLES

_KNOWN = """
    SELECT formula, formation_energy_ev_atom AS known_ev_atom, source AS known_source, method AS known_method
    FROM (
        SELECT formula, formation_energy_ev_atom, source, 'experiment' AS method, 0 AS rank FROM recommended
        UNION ALL SELECT formula, formation_energy_ev_atom, source, 'experiment', 1 FROM measurements
        UNION ALL SELECT formula, formation_energy_ev_atom, source, 'dft', 2 FROM energies WHERE method = 'dft'
    )
    WHERE source != $source AND formula IN (FROM wanted)
    QUALIFY row_number() OVER (PARTITION BY formula ORDER BY rank, source, formation_energy_ev_atom) = 1
"""


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_format_option(parser)


def run(args: Namespace) -> int:
    file, known = review(args.file, chosen(args, read_choices(args.file)), args.file.name)
    rows = file.energies.join(known[["known_ev_atom", "known_source"]])
    if args.format == "table":  # leave out what is empty or the same for every lab file
        rows = rows.drop(columns=["source", "method"]).loc[:, (rows.notna() & (rows != "")).any()]
    if len(rows) or args.format != "table":
        print_frame(rows, args.format)
    print(f"{len(file.energies):,} rows would be stored, and {len(file.rejected):,} rejected", file=sys.stderr)
    return 1 if len(file.rejected) else 0


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--unit", help=f"the values' unit, if the file does not say: {EXAMPLES}")
    parser.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark, if 1.234 could be 1234")
    parser.add_argument("--column", help="the column of formation enthalpies, if its name is unusual")
    parser.add_argument(
        "--sheet", dest="sheets", action="append", metavar="SHEET", help="read this sheet only; repeatable"
    )
    parser.add_argument(
        "--temperature-unit", choices=["K", "C"], help="the temperatures' unit, if the file does not say"
    )


def chosen(args: Namespace, stored: Choices) -> Choices:
    given = {name: value for name in Choices.model_fields if (value := getattr(args, name))}
    return stored.model_copy(update=given)


def review(path: Path, choices: Choices, name: str) -> tuple[LabFile, pd.DataFrame]:
    """Read the file, and tell the user of every row that is skipped, doubtful or rejected."""
    file = read_lab_file(path, choices, name)
    known = _known(file.energies["formula"], f"lab:{name}")
    for text in file.skipped:
        warn(f"not read as data: {text}")
    doubts = doubts_about(file.energies, known)
    doubtful = file.energies.loc[doubts.index, ["source_part", "source_row", "source_formula"]].assign(doubt=doubts)
    for sheet, line, formula, doubt in doubtful.itertuples(index=False):
        warn(f"{place_of(sheet, line)}: {formula}: {doubt}")
    for sheet, line, reason, raw in file.rejected[["source_part", "source_row", "reason", "raw"]].itertuples(
        index=False
    ):
        print(f"hessdb: rejected {place_of(sheet, line)}: {reason}  [{' '.join(raw.split())}]", file=sys.stderr)
    return file, known


def _known(formulas: pd.Series, source: str) -> pd.DataFrame:
    """For each formula, the best value from any other source."""
    from hessdb.database import connect

    try:
        with connect() as connection:
            connection.register("wanted", formulas.drop_duplicates().to_frame())
            known = connection.execute(_KNOWN, {"source": source}).df()
    except HessdbError as error:
        warn(f"the values are not compared with known ones: {error}")
        known = pd.DataFrame(columns=["formula", "known_ev_atom", "known_source", "known_method"])
    types = {"known_ev_atom": float, "known_source": "str", "known_method": "str"}
    return known.set_index("formula").astype(types).reindex(formulas).set_index(formulas.index)
