"""Turns the arguments of `hessdb sisso` into a job."""

import sys
from argparse import Namespace
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

import pandas as pd

from hessdb.commands.sisso import N_SELECTED, PAPER_FEATURES, flag_of
from hessdb.commands.sisso.formulas import FormulaFeatures
from hessdb.commands.sisso.tables import cells_of, name_in, read_as_named, read_by_numbers, usable_columns
from hessdb.etl.spreadsheets.tabular import NumericTable
from hessdb.model.sisso.jobs.fortran import read_fortran_job
from hessdb.model.sisso.jobs.headers import headers_with_units
from hessdb.model.sisso.jobs.job import Job
from hessdb.model.sisso.jobs.settings import SearchSettings
from hessdb.model.sisso.jobs.sissopp import read_sissopp_job
from hessdb.output import warn
from hessdb.schema.plumbing.errors import HessdbError

_TABLE_OPTIONS = (
    "target",
    "features",
    "ignore",
    "unit",
    "weights",
    "task",
    "group",
    "sheet",
    "encoding",
    "formulas",
    "classify",
)
_NEEDS = {"group": "cv", "element_features": "formulas", "elements": "formulas"}
_OF_REGRESSION = ("weights", "task", "no_intercept")
_JOB_FILES = ("SISSO.in", "sisso.json")
_FAULTS_SHOWN = 5


@dataclass(frozen=True)
class Request:
    job: Job
    groups: pd.Series | None = None  # rows that cross-validation must keep together
    formulas: FormulaFeatures | None = None
    n_selected: int | None = None  # features that a forest keeps before each search
    units_row: dict[str, str] = field(default_factory=dict)  # as written under the header


def read_request(args: Namespace) -> Request:
    for option, needed in _NEEDS.items():
        if getattr(args, option) and getattr(args, needed) is None:
            raise HessdbError(f"{flag_of(option)} has no effect without --{needed}")
    if args.select is not None and args.select < 1:
        raise HessdbError(f"--select {args.select}: keep at least one feature")
    job_file = _job_file(args.file)
    request = Request(_read_job(job_file, args)) if job_file else _table_request(args)
    if request.job.classify and (given := [name for name in _OF_REGRESSION if getattr(args, name)]):
        raise HessdbError(f"{flag_of(given[0])} is for regression only")
    changes = {f.name: value for f in fields(SearchSettings) if (value := getattr(args, f.name)) is not None}
    if args.operators:
        changes["operators"] = " ".join(args.operators).replace(",", " ").split()
    job = replace(
        request.job,
        settings=replace(request.job.settings, **changes),
        fit_intercept=request.job.fit_intercept and not args.no_intercept,
        domain=_domain(request, args),
    )
    return replace(request, job=job, n_selected=args.select or (N_SELECTED if args.formulas else None))


def _job_file(path: Path) -> Path | None:
    """The settings of another program's job; None for a table."""
    if not path.is_dir():
        return path if path.suffix in (".in", ".json") else None
    found = [path / name for name in _JOB_FILES if (path / name).exists()]
    if len(found) != 1:
        raise HessdbError(f"{path} must hold either {' or '.join(_JOB_FILES)}; otherwise name the file to run")
    return found[0]


def _read_job(path: Path, args: Namespace) -> Job:
    if given := [name for name in _TABLE_OPTIONS if getattr(args, name)]:
        raise HessdbError(f"{flag_of(given[0])} is for a table, and {args.file} is a job that names its own columns")
    read = read_sissopp_job if path.suffix == ".json" else read_fortran_job
    return read(path, args.search or "classic")


def _table_request(args: Namespace) -> Request:
    if not args.target:
        raise HessdbError("name the column to explain, with --target COLUMN")
    read = (read_as_named if args.classify else read_by_numbers)(args.file, args.target, args)
    args, cells = _with_names_in(read, args), cells_of(read)
    features = _feature_columns(read, args)
    headers = headers_with_units(list(cells))
    if found := [f"{headers[name].symbol} in {headers[name].unit}" for name in features if name in headers]:
        print(f"units in the header: {', '.join(found)}", file=sys.stderr)
    units = {name: unit for name, unit in (read.units | args.unit).items() if name in features}
    groups = cells[args.group] if args.group else None
    formulas = None
    if args.formulas:
        formulas = FormulaFeatures.of_elements(args.formulas, args.element_features or PAPER_FEATURES, args.elements)
        cells = _with_formula_features(cells.drop(columns=args.ignore), formulas, args.file)
        features, units = features + formulas.names, units | formulas.units
        groups = formulas.twins(cells[args.formulas]) if groups is None else groups
    job = Job(
        cells[[*features, args.task] if args.task else features],
        _labels(cells[args.target]) if args.classify else cells[args.target],
        SearchSettings(n_models=1),
        weights=cells[args.weights].to_numpy() if args.weights else None,
        units=units,
        task=args.task,
        classify=args.classify,
        columns=tuple(cells),
    )
    return Request(job, groups, formulas, units_row=read.units)


def _labels(target: pd.Series) -> pd.Series:
    """Words or whole numbers, with a warning of a slip of the pen that makes a class of its own."""
    if (is_alone := ~target.duplicated(keep=False)).sum() == 1:
        warn(f"line {is_alone.idxmax()} is the only one of its class, {target[is_alone].tolist()[0]!r}")
    if pd.api.types.is_numeric_dtype(target):
        if (target % 1 != 0).any():
            raise HessdbError(f"the target {target.name!r} holds measurements; a class is a word or a whole number")
        return target.astype(int)
    spellings = target.groupby(target.str.casefold().str.replace(r"[\s_]", "", regex=True)).unique()
    if alike := [list(names) for names in spellings if len(names) > 1]:
        warn(f"these are taken for different classes: {', '.join(map(repr, alike[0]))}")
    return target


def _with_names_in(table: NumericTable, args: Namespace) -> Namespace:
    """The options, with each column under the file's own name, and `unit` as a mapping."""
    columns = list(cells_of(table))

    def known(column: str) -> str:
        if (name := name_in(table, column)) not in columns:
            raise HessdbError(f"{args.file} has no column {column!r}; its columns are {', '.join(columns)}")
        return name

    roles = ("target", "weights", "task", "group", "formulas")
    single = {role: known(name) for role in roles if (name := getattr(args, role))}
    lists = {role: list(map(known, getattr(args, role) or [])) for role in ("features", "ignore")}
    units = {known(name): unit for name, unit in _given_units(args.unit).items()}
    lists["ignore"] = [name for name in lists["ignore"] if name not in single.values()]
    return Namespace(**vars(args) | single | lists | {"unit": units})


def _feature_columns(table: NumericTable, args: Namespace) -> list[str]:
    roles = [name for name in (args.target, args.weights, args.task, args.group, args.formulas) if name]
    if args.target in args.features:
        raise HessdbError(f"the target {args.target!r} cannot also be a feature")
    features = args.features or usable_columns(table, {*roles, *args.ignore})
    features = [name for name in dict.fromkeys(features) if name not in (*args.ignore, args.task)]
    if text := [name for name in (*features, args.weights) if name in table.labels]:
        raise HessdbError(f"column {text[0]!r} holds text, not numbers")
    cells = cells_of(table)
    for name in (*roles, *features):
        if len(lines := cells.index[cells[name].isna()]):
            remedy = f", or leave the column out with --ignore {name!r}" if name in features else ""
            raise HessdbError(
                f"column {name!r} has {len(lines)} missing value(s), the first on line {lines[0]}: "
                f"fill them in or remove those rows{remedy}"
            )
    return features


def _with_formula_features(cells: pd.DataFrame, formulas: FormulaFeatures, path: Path) -> pd.DataFrame:
    if shared := [name for name in formulas.names if name in cells]:
        raise HessdbError(f"{path}: rename the column {shared[0]!r}, which is also a feature built from the formulas")
    features, faults = formulas.describe(cells[formulas.column])
    if faults:
        raise HessdbError(
            f"{path}: {len(faults)} formula(s) have no features; remove them, or choose other --element-features\n"
            + "\n".join(faults[:_FAULTS_SHOWN])
        )
    return cells.join(features)


def _domain(request: Request, args: Namespace) -> pd.DataFrame | None:
    formulas = request.formulas
    if not args.domain:
        return formulas.domain if formulas else None
    read = read_as_named(args.domain, formulas.column if formulas else request.job.table.columns[0], args)
    if not formulas:
        return read.numbers
    cells = cells_of(read).rename(columns={name_in(read, formulas.column): formulas.column})
    return _with_formula_features(cells, formulas, args.domain)


def _given_units(options: list[str]) -> dict[str, str]:
    units: dict[str, str] = {}
    for option in options:
        names, is_pair, unit = option.rpartition("=")
        if not is_pair:
            raise HessdbError(f"--unit {option}: write it like --unit r_A,r_B=angstrom")
        units |= {name.strip(): unit for name in names.split(",")}
    return units
