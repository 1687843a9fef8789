"""From a checked problem to ranked models."""

import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from hessdb.model.sisso.jobs.labels import settings_for
from hessdb.model.sisso.jobs.problem import Problem
from hessdb.model.sisso.jobs.settings import SearchSettings
from hessdb.model.sisso.search.budget import Estimate, check_forecast, estimate, with_trials
from hessdb.model.sisso.search.checkpoint import Checkpoint
from hessdb.model.sisso.search.classic import Search, classic
from hessdb.model.sisso.search.fits import SAME_ERROR
from hessdb.model.sisso.search.refine import refined
from hessdb.model.sisso.search.runner import Runner
from hessdb.model.sisso.search.variables import Names, Ranking, VariableCap, n_trials
from hessdb.model.sisso.space.candidates import Candidates
from hessdb.model.sisso.space.rungs import build_features
from hessdb.schema.plumbing.errors import HessdbError


@dataclass(frozen=True)
class Result:
    ranking: Ranking
    estimate: Estimate
    checkpoint: Checkpoint


def solve(
    problem: Problem,
    settings: SearchSettings,
    *,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    keep_checkpoint: bool = False,
    progress: bool = False,
) -> Result:
    """With `keep_checkpoint`, the caller discards it: once the other searches of the same task are done, say."""
    settings = settings_for(problem, settings)
    # The tiles have their own threads, and a threaded BLAS could round differently from run to run.
    with _native_threads().limit(limits=1, user_api="blas"), Runner(_thread_count(n_jobs), scheduler) as runner:
        search, expected = _prepare(problem, settings, runner)
        if settings.max_variables:
            _, trial = _prepare(problem.on_features(problem.names[: settings.max_variables]), settings, runner)
            n_searches = n_trials(len(problem.names), settings.max_variables)
            expected = with_trials(expected, trial, n_searches, runner.n_workers, settings)
        if checkpoint:
            runner.checkpoint = Checkpoint.of_job(checkpoint, problem, settings, search.candidates.features.codes)
        if progress:
            print(f"{expected}; resuming" if runner.checkpoint.is_resuming else expected, file=sys.stderr)
            runner.show_progress(expected.seconds)
        ranking = _ranking(search)
        if settings.max_variables:
            ranking = _within_variable_cap(search, ranking)
        if keep_checkpoint:
            runner.checkpoint.complete()
        else:
            runner.checkpoint.discard()
    if settings.n_terms not in ranking:
        raise HessdbError(_too_few_candidates(settings))
    return Result(ranking, expected, runner.checkpoint)


def _prepare(problem: Problem, settings: SearchSettings, runner: Runner) -> tuple[Search, Estimate]:
    """Builds the candidates, unless the job is past a limit."""
    job = problem, runner.n_workers, settings
    features = build_features(problem, settings, lambda thinned, stride: check_forecast(thinned, stride, *job))
    candidates = Candidates.of(features, settings)
    return Search(problem, settings, candidates, runner), estimate(candidates, *job)


def _ranking(search: Search) -> Ranking:
    if search.problem.classes:
        from hessdb.model.sisso.classes.search import class_ranking  # regression needs none of SciPy

        return class_ranking(search)
    found = refined(search) if search.settings.search == "refined" else classic(search)
    if search.settings.constants:
        from hessdb.model.sisso.constants.search import with_constants

        return with_constants(search, [fits for fits in found if fits])
    features = search.candidates.features
    return {len(fits[0].codes): [fit.model(search.problem, features) for fit in fits] for fits in found if fits}


def _within_variable_cap(search: Search, unrestricted: Ranking) -> Ranking:
    problem, settings = search.problem, search.settings

    def search_on(names: Names) -> Ranking:
        return _ranking(_prepare(problem.on_features(names), settings, search.runner)[0])

    def badness(model: Any) -> tuple[float, ...]:
        if problem.classes:
            return model.overlap if settings.search == "classic" else 0, model.loss, model.complexity
        return round(getattr(model, settings.metric) / (SAME_ERROR * problem.spread)), model.complexity

    return VariableCap(problem.names, settings, search_on, badness).ranking(unrestricted)


def _too_few_candidates(settings: SearchSettings) -> str:
    source = f"{settings.max_variables} of these features" if settings.max_variables else "these features"
    message = f"fewer than {settings.n_terms} distinct, non-constant term(s) can be built from {source}"
    if settings.search == "classic" or settings.magnitudes:
        message += ", within the range of sizes that `magnitudes` allows"
    return message


def _thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one thread, and −1 one for each core."""
    if n_jobs == 0:
        raise HessdbError("n_jobs must not be 0: give a number of threads, or -1 for every core")
    return 1 if n_jobs is None else n_jobs if n_jobs > 0 else max(1, (os.cpu_count() or 1) + 1 + n_jobs)


@cache
def _native_threads() -> ThreadpoolController:
    return ThreadpoolController()
