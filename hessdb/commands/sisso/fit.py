"""Runs the search that the options ask for, and its cross-validation, and prints the formulas."""

import math
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from hessdb.commands.sisso.input import Request, read_request
from hessdb.model.sisso import ClassModel, Model
from hessdb.model.sisso.jobs.job import Job
from hessdb.model.sisso.search.engine import solve
from hessdb.output import print_rows
from hessdb.schema.plumbing.errors import HessdbError

N_TREES = 200  # as for the paper's selection
ROUNDING_SHARE = 0.01  # of a model's error, that printing its coefficients may add
FEWEST_DIGITS, ALL_DIGITS = 5, 17


def fit(args: Namespace) -> None:
    _check_outputs(args)
    request = read_request(args)
    job, n_terms = request.job, request.job.settings.n_terms
    folds = job.folds(args.cv, request.groups) if args.cv is not None else []
    resources = {"n_jobs": args.n_jobs, "scheduler": args.scheduler, "checkpoint": args.checkpoint}
    results = []

    def search(part: Job) -> dict[int, list[Any]]:
        problem = _prepared(part, request, is_whole=part is job).problem()
        results.append(solve(problem, job.settings, **resources, keep_checkpoint=True, progress=part is job))
        return results[-1].ranking

    ranking = search(job)
    best = ranking[n_terms][0]
    if args.save:
        best.save(args.save, _notes(request))
    held_out = {}
    if folds:
        counted = tqdm(folds, "cross-validation", unit="fold", leave=False, delay=0.5)
        held_out = job.held_out_predictions(counted, search)
    rows = [
        _row(job, model, rank, held_out, args)
        for size, models in ranking.items()
        for rank, model in enumerate(models if size == n_terms else models[:1], 1)
    ]
    for result in results:
        result.checkpoint.discard()
    print_rows(list(rows[0]), [list(row.values()) for row in rows], args.format)
    if request.formulas:
        names = dict.fromkeys(name for models in ranking.values() for name in models[0].features)
        roles = "In A(m)B(n), A has the lower Mulliken electronegativity."
        print(roles, *request.formulas.legend(list(names)), sep="\n", file=sys.stderr)
    if args.plot and job.classify:
        from hessdb.commands.sisso.class_map import save_class_map

        save_class_map(job, best, held_out.get(n_terms), args.plot)
    elif args.plot:
        from hessdb.commands.sisso.plot import save_parity_plot

        save_parity_plot(job, best, held_out.get(n_terms), args.plot)


def _check_outputs(args: Namespace) -> None:
    """Before the search, so that a slip of the pen does not cost it."""
    if args.plot and args.plot.suffix.lower() not in {".png", ".pdf", ".svg"}:
        raise HessdbError(f"--plot {args.plot}: the name must end in .png, .pdf or .svg")
    for path in filter(None, (args.plot, args.save)):
        if not path.parent.is_dir() or path.is_dir():
            raise HessdbError(f"cannot write {path}: name a file in a folder that exists")
        if path.resolve() == args.file.resolve():
            raise HessdbError(f"writing {path} would overwrite the table")


def _prepared(job: Job, request: Request, is_whole: bool) -> Job:
    """The steps before a search that look at the rows, and so are repeated in each fold."""
    features = job.table.drop(columns=job.task or [])
    if request.formulas:  # the domain is one of compositions; other columns take a typical value there
        others = features.drop(columns=job.domain.columns, errors="ignore")
        job = replace(job, domain=job.domain.assign(**others.quantile(0.5, interpolation="lower")))
    if not request.n_selected or request.n_selected >= features.shape[1]:
        return job
    from hessdb.model.paper.selection import Selector

    job.problem()  # refuses bad data in our words, before the forest does in its own
    counted = np.ones(len(features), dtype=bool) if job.weights is None else job.weights > 0
    # On a column of 0 and 1 for each class, a regression forest splits as a classifying one does.
    target = pd.get_dummies(job.target, dtype=float) if job.classify else job.target
    selected = Selector(N_TREES, request.n_selected).top(features[counted], target[counted])
    if is_whole:
        print(f"selected by a random forest: {', '.join(selected)}", file=sys.stderr)
    return job.on_features(selected)


def _notes(request: Request) -> dict[str, Any]:
    """What `--apply` needs beside the model."""
    notes = {"target": request.job.target.name, "units": request.units_row}
    return notes | ({"formulas": request.formulas.to_dict()} if request.formulas else {})


def _row(
    job: Job, model: Model | ClassModel, rank: int, held_out: dict[int, np.ndarray], args: Namespace
) -> dict[str, Any]:
    row: dict[str, Any] = {"terms": len(model.terms)}
    if job.settings.n_models > 1:
        row["rank"] = rank
    measures = ("accuracy", "overlap", "loss") if job.classify else ("rmse", "max_error")
    row |= {name: getattr(model, name) for name in measures}
    if held_out:
        row[f"cv_{measures[0]}"] = job.score(held_out[len(model.terms)]) if rank == 1 else None
    if job.test:
        row[f"test_{measures[0]}"] = job.test.score(model.predict(job.test.table))
    digits = _digits_needed(job, model) if args.format == "table" else None
    if args.notation == "text":
        return row | {"formula": f"{job.target.name} = {model.text(digits)}"}
    return row | {"formula": model.latex(digits) if args.notation == "latex" else model.sql()}


def _digits_needed(job: Job, model: Model | ClassModel) -> int:
    """Enough that the printed formula is as good as the fitted one, even where large terms cancel."""
    if isinstance(model, ClassModel):
        intercept, scatter = model.intercepts, 1.0  # of log odds
    else:
        intercept, scatter = model.intercept, max(model.rmse, 1e-6 * job.target.std())
    largest = np.nanmax(np.abs(model.term_values(job.table)), axis=0) * np.abs(model.coefficients)
    size = largest.sum() + np.abs(intercept).max()
    needed = math.ceil(math.log10(1 + 5 * size / (ROUNDING_SHARE * scatter)))  # n digits err by up to 5 in 10^n
    return min(max(needed, FEWEST_DIGITS), ALL_DIGITS)
