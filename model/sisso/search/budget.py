"""Estimates of time and memory, and the refusal of jobs past their limits.

The rates are fixed, near those of one AVX-512 core, so that the same job is accepted or refused on every machine.
"""

from dataclasses import dataclass, replace
from math import comb

from hessdb.model.sisso.jobs.problem import Problem
from hessdb.model.sisso.jobs.settings import MAX_POOL, RESTRICTED_COST, SearchSettings
from hessdb.model.sisso.operators import DISTANCE
from hessdb.model.sisso.space.candidates import Candidates
from hessdb.model.sisso.space.codes import MAX_OPERANDS
from hessdb.model.sisso.space.features import Features
from hessdb.schema.plumbing.errors import HessdbError

TILE_SECONDS = 0.1
SAMPLE_ROWS = 2000  # of each task, for the costliest passes of the refined search
TALL_ROWS = 10_000  # past this, a pool's values are not kept, and the refinement sees every row only at its end
REPEATS = 4  # a sample hides repeated features, and so counts up to this many times too many candidates
PASS_SECONDS = 0.012  # of any pass, for its set-up and for fitting what it finds
POOL_EVALUATIONS = 5  # times that a pooled candidate, or one that it displaced, is built from its values
SINGLE_RATE = 90e9  # multiply-adds a second
SPARE_SCREEN = 3  # a screen for classes takes this many times those wanted, since near-duplicates then go
CLASS_PASSES = 4  # typical of the refined search for classes, for each start
LOGISTIC_SECONDS = 0.03  # for the fits of one such pass, for each class
CONSTANTS_ROWS = 300  # of each task, for the screens of factors with constants
FOCUS = 7  # features among which both a factor's argument and its cofactor may have an operator
CONSTANTS_SECONDS = 1.0  # typical of one term's screens and fits, on few rows
LIBRARIES_GB = 0.25  # of a process that has loaded them and searched nothing
_SMALLER_SPACE = "Reduce the rung, the features or the operators, cap max_complexity, or give units"


@dataclass(frozen=True)
class Estimate:
    candidates: int
    subsets: int
    seconds: float  # on one core
    memory_gb: float

    def __str__(self) -> str:
        return (
            f"{self.candidates:,} candidates and {self.subsets:,} subsets: "
            f"about {_duration(self.seconds)} on one core and {self.memory_gb:.2f} GB"
        )


def pair_seconds(operators: tuple[int, ...], n_rows: int, n_directions: int) -> float:
    sums = n_directions + 1 if operators[-1] >= DISTANCE else 1
    return (sums * n_rows + len(operators) * (20 + 4 * n_directions**2)) / SINGLE_RATE


def listed_seconds(n_rows: int, n_directions: int) -> float:
    return 2e-7 + n_rows * (8 + n_directions) * 2e-10


def correlation_seconds(n_rows: int) -> float:
    return 2 * n_rows / SINGLE_RATE


def subset_seconds(n_tasks: int, is_restricted: bool) -> float:
    return 3e-10 * n_tasks * (RESTRICTED_COST if is_restricted else 1)


def range_seconds(n_rows: int, n_classes: int) -> float:
    return 5e-9 + n_rows * (1 + n_classes) * 8e-11


def hull_seconds(n_rows: int, n_classes: int) -> float:
    return n_rows * n_classes * 2e-9


def large_pool_size(candidates: Candidates) -> int:
    """For the refined search: its pairs cost a part of one pass, or else a hundredth of a second."""
    n_rows = candidates.features.values.shape[1]
    return int(min(MAX_POOL, max(1.5 * candidates.count**0.5, 40_000 / n_rows**0.5, 100)))


def check_stored(n_features: int, n_rows: int, rung: int, settings: SearchSettings) -> None:
    """Refuses a rung that is too large to store, before any of it is built."""
    gigabytes = _stored_gb(n_features, n_rows)
    if gigabytes > settings.max_memory_gb or n_features >= MAX_OPERANDS:
        raise HessdbError(
            f"rung {settings.rung} needs the {n_features:,} features of rung {rung} in memory: {gigabytes:,.0f} GB, "
            f"past the limit of {settings.max_memory_gb:g} GB (max_memory_gb). {_SMALLER_SPACE}"
        )


def check_forecast(thinned: Features, stride: int, problem: Problem, n_workers: int, settings: SearchSettings) -> None:
    """Refuses a job that is far too long, judging by every `stride`-th of its stored features."""
    if settings.complexity_cap < 2**settings.rung - 1:
        return  # most pairs then hold one of the few simple features, and do not grow as the square
    candidates, scale = Candidates.of(thinned, settings), stride**2 / REPEATS
    seconds = scale * _screening_seconds(candidates, problem, settings)
    job = f"some {scale * candidates.count:.0e} candidates: roughly {_duration(seconds)} on one core"
    _check_time(job, seconds, n_workers, settings, _SMALLER_SPACE)


def estimate(candidates: Candidates, problem: Problem, n_workers: int, settings: SearchSettings) -> Estimate:
    """Counts the work, and refuses it if it is past a limit."""
    n_stored, n_rows = candidates.features.values.shape
    n_tasks, screening = len(problem.segments), _screening_seconds(candidates, problem, settings)
    pools = [min(sum(settings.screen_sizes[:n]), candidates.count) for n in range(1, settings.n_terms + 1)]
    subsets = sum(comb(pool, n_terms) for n_terms, pool in enumerate(pools, 1))
    correlations = sum(comb(pool, 2) for pool in pools[1:])
    fitting = subsets * subset_seconds(n_tasks, settings.is_restricted(n_tasks))
    fitting += correlations * correlation_seconds(n_rows)
    fitting += POOL_EVALUATIONS * sum(pools) * listed_seconds(n_rows, 2)
    if settings.constants:
        fitting += _constants_seconds(n_rows, len(problem.names), settings.n_terms)
    if problem.classes:
        subsets = sum(comb(pool, n_terms) for n_terms, pool in enumerate(pools[:2], 1))
        fitting = subsets * hull_seconds(n_rows, len(problem.classes)) if settings.search == "classic" else 0

    stored_gb = _stored_gb(n_stored, n_rows)
    pool_gb = _pool_gb(pools[-1], n_rows, n_tasks, settings)
    if problem.classes:  # the search for hulls keeps its pool's values
        pool_gb = 16e-9 * SPARE_SCREEN * pools[-1] * n_rows
    if settings.search == "refined":
        n_sampled = min(n_rows, n_tasks * SAMPLE_ROWS)
        pool_gb = max(pool_gb, _pool_gb(large_pool_size(candidates), n_sampled, n_tasks, settings))
    result = Estimate(candidates.count, subsets, screening + fitting, LIBRARIES_GB + stored_gb + pool_gb)
    fewer_subsets = "Reduce n_screen or n_terms"
    if result.memory_gb > settings.max_memory_gb:
        advice = _SMALLER_SPACE if stored_gb > pool_gb else fewer_subsets
        raise HessdbError(f"{result}, past the limit of {settings.max_memory_gb:g} GB (max_memory_gb). {advice}")
    _check_time(
        str(result), result.seconds, n_workers, settings, _SMALLER_SPACE if screening > fitting else fewer_subsets
    )
    return result


def with_trials(whole: Estimate, trial: Estimate, count: int, n_workers: int, settings: SearchSettings) -> Estimate:
    """A search that is followed by `count` smaller ones."""
    result = replace(whole, seconds=whole.seconds + count * trial.seconds)
    _check_time(str(result), result.seconds, n_workers, settings, f"Reduce max_variables. {_SMALLER_SPACE}")
    return result


def _check_time(job: str, seconds: float, n_workers: int, settings: SearchSettings, advice: str) -> None:
    if seconds / n_workers > 3600 * settings.max_hours:
        limit = f"{settings.max_hours:g} hours (max_hours) on {n_workers} core(s)"
        raise HessdbError(f"{job}, past the limit of {limit}. {advice}")


def _screening_seconds(candidates: Candidates, problem: Problem, settings: SearchSettings) -> float:
    if problem.classes:
        return _class_screening_seconds(candidates, len(problem.classes), settings)
    n_rows, n_tasks = len(problem.target), len(problem.segments)
    n_sampled = min(n_rows, n_tasks * SAMPLE_ROWS)
    screening = _pass_seconds(candidates, n_rows, 2) * (1 + (settings.n_terms - 1) * settings.n_residuals)
    if settings.search == "refined":
        is_tall = n_rows > TALL_ROWS
        n_refined = n_sampled if is_tall else n_rows
        screening += _pass_seconds(candidates, n_refined, 2)
        if is_tall:  # the last descent sees every row
            screening += 1.5 * _pass_seconds(candidates, n_rows, settings.n_terms + 2)
        for n_terms in range(2, settings.n_terms + 1):  # a typical course: the real one depends on the data
            screening += 3 * _pass_seconds(candidates, n_refined, n_terms + 2)
            screening += 1.3 * settings.n_starts * _pass_seconds(candidates, n_sampled, 5 * n_terms + 2)
    return screening


def _class_screening_seconds(candidates: Candidates, n_classes: int, settings: SearchSettings) -> float:
    n_rows = candidates.features.values.shape[1]
    if settings.search == "classic":
        return settings.n_terms * candidates.count * range_seconds(n_rows, n_classes)
    n_sampled, pool = min(n_rows * (n_classes - 1), SAMPLE_ROWS), 2 * large_pool_size(candidates)
    seconds = CLASS_PASSES * _pass_seconds(candidates, n_sampled, 2)
    for n_terms in range(2, settings.n_terms + 1):
        pairs = comb(pool, 2) * correlation_seconds(n_sampled)
        each = _pass_seconds(candidates, n_sampled, 5 * n_terms) + pairs + LOGISTIC_SECONDS * n_classes
        seconds += CLASS_PASSES * (1 + settings.n_starts) * each
    return seconds


def _constants_seconds(n_rows: int, n_features: int, n_terms: int) -> float:
    """Every term of every formula is screened for. That takes twice as long at 2,000 rows, and a cube of the width."""
    return comb(n_terms + 1, 2) * CONSTANTS_SECONDS * (1 + n_rows / 2000) * max(1, n_features / 15) ** 3


def _pass_seconds(candidates: Candidates, n_rows: int, n_directions: int) -> float:
    listed = sum(map(len, candidates.listed)) * listed_seconds(n_rows, n_directions)
    paired = sum(len(f.pairs) * pair_seconds(f.operators, n_rows, n_directions) for f in candidates.families)
    return PASS_SECONDS + listed + paired * (2 if candidates.features.have_offsets else 1)


def _stored_gb(n_features: int, n_rows: int) -> float:
    return 2.2e-9 * n_features * (8 * n_rows + 300)  # twice over, while a rung is being joined


def _pool_gb(size: int, n_rows: int, n_tasks: int, settings: SearchSettings) -> float:
    """Its values and its correlations. Pairs need only a few rows of the latter, unless the values are not kept."""
    keeps_values = n_rows <= TALL_ROWS or settings.metric != "rmse"
    if settings.n_terms == 1 and settings.metric == "rmse":
        return 0
    n_correlated = 400 if keeps_values and settings.n_terms <= 2 else size
    return 8e-9 * size * (2 * n_rows * keeps_values + n_tasks * n_correlated)


def _duration(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 0.1):.1f} s"
