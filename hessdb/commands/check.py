"""Show how a lab file is read and what would be stored. Exits 1 if any row would be rejected or quarantined.

The file is CSV, TSV, text or a workbook, with a formula column and a formation enthalpy column:

    formula,formation_enthalpy (kJ/mol),uncertainty,phase,temperature (K),reference

With --as dft it may also be pymatgen entries, as JSON.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hessdb.database.known import known_tables
from hessdb.etl.lab.choices import Choices, read_choices
from hessdb.etl.lab.files import read_lab_file
from hessdb.etl.lab.intake import Judged, judged
from hessdb.etl.lab.names import ROLES
from hessdb.etl.lab.net import known_values, symbols_in
from hessdb.etl.lab.review import how_it_was_read, remarks_on_rows
from hessdb.etl.spreadsheets.grid import SEPARATORS
from hessdb.output import add_format_option, print_frame, warn
from hessdb.schema.chemistry.formula import parse_formula
from hessdb.schema.chemistry.units import EXAMPLES
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.tables.energies import Energy

TABLE_ROWS = 10_000
EVERY_VALUE = "all"


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_format_option(parser)


def run(args: Namespace) -> int:
    verdict = review(args, read_choices(args.file), args.file.name)
    rows = verdict.rows[[*Energy.model_fields, "known_ev_atom", "known_source", "is_quarantined"]]
    if args.format == "table":  # leave out what is empty or the same for every lab file
        is_used = (rows.notna() & (rows != "")).any() & (rows.columns != "is_quarantined")
        is_used["is_quarantined"] = rows["is_quarantined"].any()
        rows = rows.loc[:, is_used].drop(columns=["source", "method"], errors="ignore")[:TABLE_ROWS]
        if len(verdict.rows) > TABLE_ROWS:
            warn(f"the table shows the first {TABLE_ROWS:,} rows; --format csv prints all")
    if len(rows) or args.format != "table":
        print_frame(rows, args.format)
    print(counts_of(verdict), file=sys.stderr)
    return int(len(verdict.rejected) > 0 or verdict.rows["is_quarantined"].any())


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add = parser.add_argument_group("what the values are").add_argument
    add("--as", dest="method", choices=["experiment", "dft"], help="measurements (the default), or your calculations")
    add("--from", dest="basis", choices=["elements", "oxides"], help="what they form from (default: elements)")
    add(
        "--oxide",
        dest="oxides",
        action="append",
        metavar="OXIDE",
        help="Fe2O3, O2, or TiO2=-944.0±0.8 in kJ/mol; repeatable",
    )
    add("--unit", help=f"the values' unit, if the file does not say: {EXAMPLES}")
    add("--sigma", type=int, choices=[1, 2, 3], help="how many standard deviations the uncertainties are")
    add("--temperature", type=float, metavar="KELVIN", help="of the rows that state none")
    add("--temperature-unit", choices=["K", "C"], help="the temperatures' unit, if the file does not say")
    add(
        "--confirm",
        action="append",
        metavar="FORMULA",
        help=f"vouch for a quarantined value, or `{EVERY_VALUE}`; repeatable",
    )
    add = parser.add_argument_group("where they are").add_argument
    add(
        "--column",
        dest="roles",
        action="append",
        metavar="[ROLE=]COLUMN",
        help=f"the column, by name or number, of the values or of another role: {', '.join(ROLES)}; repeatable",
    )
    add(
        "--ignore",
        action="append",
        metavar="TEXT",
        help="a column, or words, that do not concern the values; repeatable",
    )
    add("--sheet", dest="sheets", action="append", metavar="SHEET", help="read this sheet only; repeatable")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, if 1.234 could be 1234")
    add("--separator", choices=list(SEPARATORS), help="what stands between the cells")
    add("--encoding", help="of text that is not UTF-8, UTF-16 or Western, such as gbk or cp1251")


def review(args: Namespace, stored: Choices, name: str) -> Judged:
    """Read and judge the file. Tell the user how it was read, and of every row that is doubtful or rejected."""
    file = read_lab_file(args.file, _chosen(args, stored), name)
    tables = known_tables(symbols_in(file.energies["formula"]))
    verdict = judged(file, known_values(tables), tables["recommended"])
    if args.confirm:
        verdict = _with_confirmed(verdict, args.confirm)
    sys.stderr.writelines(f"{line}\n" for line in how_it_was_read(verdict))
    sys.stderr.writelines(f"hessdb: {line}\n" for line in remarks_on_rows(verdict))
    return verdict


def counts_of(verdict: Judged) -> str:
    n_held = int(verdict.rows["is_quarantined"].sum())
    advice = "If a quarantined value is right, vouch for it with `hessdb add FILE --confirm FORMULA`"
    n_used, n_rejected = len(verdict.rows) - n_held, len(verdict.rejected)
    counts = f"{n_used:,} rows to use, {n_held:,} quarantined, {n_rejected:,} rejected"
    return f"{counts}. {advice}" if n_held else counts


def _chosen(args: Namespace, stored: Choices) -> Choices:
    """An option that is given takes the place of the stored one, and the file is then laid out and judged anew."""
    given = {name: value for name in Choices.model_fields if (value := getattr(args, name, None)) is not None}
    columns: dict[str, list[str]] = {}
    for text in args.roles or []:
        role, _, column = text.partition("=")
        role, column = (role, column) if role in ROLES and column else ("value", text)
        columns.setdefault(role, []).append(column)
    if "value" in columns:
        given["column"] = columns.pop("value")[-1]
    if columns:
        given["columns"] = stored.columns | columns
    is_changed = any(getattr(stored, name) != value for name, value in given.items())
    return stored.model_copy(update=given | {"layouts": [], "confirmed": {}}) if is_changed else stored


def _with_confirmed(verdict: Judged, texts: list[str]) -> Judged:
    rows, confirmed = verdict.rows, dict(verdict.file.choices.confirmed)
    keys = {parse_formula(text, typed=False).key for text in texts if text != EVERY_VALUE}
    if absent := keys - set(rows["formula"]):
        raise HessdbError(f"--confirm: the file has no value for {min(absent)} that can be stored")
    is_vouched = rows["is_quarantined"] & (rows["formula"].isin(keys) | (EVERY_VALUE in texts))
    for formula, values in rows[is_vouched].groupby("formula")["source_value"]:
        confirmed[formula] = sorted({*confirmed.get(formula, []), *values.tolist()})
    file = verdict.file._replace(choices=verdict.file.choices.model_copy(update={"confirmed": confirmed}))
    return verdict._replace(file=file, rows=rows.assign(is_quarantined=rows["is_quarantined"] & ~is_vouched))
