"""The subset search for fits whose terms keep their signs in every task, or that are ranked by their largest error.

A set of terms is a bit mask here. Under given signs, a task's best fit is the free fit of some set of the terms, with
zero for the rest: the best of those sets whose coefficients have the given signs.
"""

from typing import NamedTuple

import numpy as np

from hessdb.model.sisso.kernels.cholesky import RIDGE, insert
from hessdb.model.sisso.kernels.simd import kernel

NONE_FOUND = -np.inf


class Rules(NamedTuple):
    same_signs: bool
    by_max_error: bool
    target: np.ndarray  # weighted, and of unit length
    error_scales: np.ndarray  # on each row: from a weighted error to the error as a share of the target's spread
    bounds: np.ndarray


class Fits(NamedTuple):
    """Room for the fits of one subset."""

    gram: np.ndarray  # [task, term, term]
    with_target: np.ndarray  # [task, term]
    system: np.ndarray  # [term, term and then the target]
    coefficients: np.ndarray  # [task, set, term]
    gains: np.ndarray  # [task, set]
    sets: np.ndarray  # [task]: under the signs being tried
    best_sets: np.ndarray
    worst_row: np.ndarray  # the last one to rule out a subset, and so the likeliest to rule out the next


def room_for(n_tasks: int, n_terms: int) -> Fits:
    shapes = (n_terms, n_terms), (n_terms,), (2**n_terms, n_terms), (2**n_terms,)
    gram, with_target, coefficients, gains = (np.zeros((n_tasks, *shape)) for shape in shapes)
    sets, best_sets, worst_row = (np.zeros(size, dtype=np.int64) for size in (n_tasks, n_tasks, 1))
    return Fits(gram, with_target, np.zeros((n_terms, n_terms + 1)), coefficients, gains, sets, best_sets, worst_row)


@kernel
def walk_restricted(
    correlations: np.ndarray,
    offset: int,
    with_target: np.ndarray,
    vectors: np.ndarray,
    size: int,
    anchors: int,
    stop: int,
    rules: Rules,
    fits: Fits,
    chosen: np.ndarray,
    merits: np.ndarray,
    subsets: np.ndarray,
) -> None:
    """As `walk_subsets`, starting after the first term `chosen[0]`."""
    last, level = len(chosen) - 1, 0
    while level >= 0:
        term = chosen[level] = chosen[level] + 1
        if term >= (stop if level == 0 else size) or (level < last - 1 and term >= anchors):
            level -= 1
            continue
        for task in range(len(with_target)):
            fits.with_target[task, level], fits.gram[task, level, level] = with_target[task, term], 1
            for place in range(level):
                fits.gram[task, place, level] = correlations[task, chosen[place] - offset, term]
        if level < last:
            level += 1
            chosen[level] = term
            continue
        floor = merits[len(merits) - 1]
        merit = best_merit(vectors, chosen, rules, fits, floor)
        if merit > floor:
            insert(merit, chosen, merits, subsets)


@kernel
def merit_of_max_error(error: float) -> float:
    return 1 / (1 + error)


@kernel
def best_merit(vectors: np.ndarray, chosen: np.ndarray, rules: Rules, fits: Fits, floor: float) -> float:
    """From 0 to 1, and higher for a better fit; `NONE_FOUND` if not above the floor. Fills `fits.best_sets`."""
    n_tasks, every_term = len(fits.sets), (1 << len(chosen)) - 1
    free_gain = 0.0
    for task in range(n_tasks):
        _solve(task, every_term, fits)
        free_gain += fits.gains[task, every_term]
        fits.sets[task] = fits.best_sets[task] = every_term
    # No restriction lowers the RMSE, and no largest error is below the RMSE.
    if (merit_of_max_error(np.sqrt(max(1 - free_gain, 0))) if rules.by_max_error else free_gain) <= floor:
        return NONE_FOUND
    if not rules.same_signs:
        return _merit(vectors, chosen, rules, fits, floor)
    for task in range(n_tasks):
        for terms in range(every_term):
            _solve(task, terms, fits)
    best = NONE_FOUND
    for negative in range(every_term + 1):
        for task in range(n_tasks):
            fits.sets[task] = _best_set_with_signs(task, negative, fits)
        merit = _merit(vectors, chosen, rules, fits, max(floor, best))
        if merit > best:
            best = merit
            for task in range(n_tasks):
                fits.best_sets[task] = fits.sets[task]
    return best


@kernel
def _solve(task: int, terms: int, fits: Fits) -> None:
    """Least squares on a set of the terms, by elimination on the upper triangle."""
    system, n_terms = fits.system, len(fits.system)
    for i in range(n_terms):
        for j in range(i, n_terms):
            system[i, j] = fits.gram[task, i, j]
        system[i, i] += RIDGE
        system[i, n_terms] = fits.with_target[task, i]
    gain = 0.0
    for i in range(n_terms):
        system[i, i] = 1 / system[i, i] if _holds(terms, i) else 0.0  # a term outside the set then has no effect
        gain += system[i, n_terms] ** 2 * system[i, i]
        for j in range(i + 1, n_terms):
            for k in range(j, n_terms + 1):
                system[j, k] -= system[i, j] * system[i, i] * system[i, k]
    for i in range(n_terms - 1, -1, -1):
        rest = system[i, n_terms]
        for j in range(i + 1, n_terms):
            rest -= system[i, j] * fits.coefficients[task, terms, j]
        fits.coefficients[task, terms, i] = rest * system[i, i]
    fits.gains[task, terms] = gain


@kernel
def _holds(terms: int, term: int) -> bool:
    return (terms >> term) & 1 == 1


@kernel
def _best_set_with_signs(task: int, negative: int, fits: Fits) -> int:
    best = 0
    for terms in range(1, fits.gains.shape[1]):
        is_better = fits.gains[task, terms] > fits.gains[task, best]
        for term in range(len(fits.system)):
            coefficient = fits.coefficients[task, terms, term]
            is_better = is_better and (coefficient <= 0 if _holds(negative, term) else coefficient >= 0)
        if is_better:
            best = terms
    return best


@kernel
def _merit(vectors: np.ndarray, chosen: np.ndarray, rules: Rules, fits: Fits, floor: float) -> float:
    if not rules.by_max_error:
        gain = 0.0
        for task in range(len(fits.sets)):
            gain += fits.gains[task, fits.sets[task]]
        return gain
    largest, task = 0.0, 0
    for step in range(-1, len(rules.target)):
        row = fits.worst_row[0] if step < 0 else step
        task = task if step > 0 else 0
        while row >= rules.bounds[task + 1]:
            task += 1
        error = rules.target[row]
        for term in range(len(chosen)):
            error -= fits.coefficients[task, fits.sets[task], term] * vectors[chosen[term], row]
        largest = max(largest, abs(error) * rules.error_scales[row])
        if floor * (1 + largest) >= 1:  # its merit is down to the floor
            fits.worst_row[0] = row
            return NONE_FOUND
    return merit_of_max_error(largest)
