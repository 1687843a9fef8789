"""Predict formation enthalpies with 90% intervals and stability, beside measured and DFT values.

hessdb predict NaCl "Ca(OH)2" LiFePO4
hessdb predict --input candidates.xlsx --format csv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hessdb.database.connection import add_rev_option
from hessdb.molar import add_unit_option
from hessdb.output import add_format_option, print_answers, warn
from hessdb.schema.plumbing.errors import HessdbError

MOST_WARNINGS = 5
# What a table has room for, by how the columns' names start.
OF_PREDICTION = ["name", "formation", "lower", "upper", "decomposition", "probability", "mp_decomp", "oqmd_decomp"]
BRIEF = [*OF_PREDICTION, "phase", "measured_ev", "measured_kj", "gibbs", "entropy_j"]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("formulas", nargs="*", metavar="FORMULA", help="in any spelling, or a mineral's name")
    parser.add_argument("--input", type=Path, metavar="FILE", help="a list of formulas, or a table with such a column")
    parser.add_argument("--sheet", help="the sheet of a workbook to read")
    parser.add_argument("--encoding", help="of text that is not UTF-8, UTF-16 or Western, such as gbk or cp1251")
    parser.add_argument("--exists", action="store_true", help="they have been made, so the model need not doubt it")
    parser.add_argument("--temperature", metavar="T", help="in kelvin: add the Gibbs energy of formation and entropy")
    add_unit_option(parser)
    add_rev_option(parser)
    add_format_option(parser)


def run(args: Namespace) -> None:
    from hessdb.reactions.predict import predict

    if bool(args.formulas) == bool(args.input):
        raise HessdbError("give either formulas or --input FILE")
    formulas = args.formulas
    if args.input:
        from hessdb.etl.spreadsheets.tabular import read_formulas

        formulas = read_formulas(args.input, args.sheet, encoding=args.encoding)
    rows = predict(formulas, exists=args.exists, temperature=args.temperature, unit=args.unit, rev=args.rev)
    shown = rows.fillna({"name": rows["input"]}) if args.format == "table" else rows
    print_answers(shown, args.format, BRIEF)
    refused = rows[rows.filter(like="formation_energy").isna().all(axis=1)]
    for row in refused.head(MOST_WARNINGS).itertuples():
        warn(f"{row.input!r}: {row.caveat}")
    if len(refused) > MOST_WARNINGS:
        warn(f"{len(refused) - MOST_WARNINGS} more rows have no prediction; see the column `caveat`")
