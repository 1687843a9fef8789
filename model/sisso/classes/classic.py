"""The published search for classes: the least overlap between their ranges, and then between their convex hulls."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hessdb.model.sisso.classes.logistic import RIDGE, Boundary, best_boundaries
from hessdb.model.sisso.classes.overlap import overlapping_rows
from hessdb.model.sisso.classes.screen import RangeQuery, merit_of, scores_of, screen_ranges
from hessdb.model.sisso.classes.surrogate import surrogate
from hessdb.model.sisso.jobs.settings import CLASSIC_MAGNITUDES
from hessdb.model.sisso.kernels.blocks import panels_of
from hessdb.model.sisso.kernels.hulls import Outlines, walk_pairs
from hessdb.model.sisso.kernels.ranges import ClassRows
from hessdb.model.sisso.kernels.simd import LANES64
from hessdb.model.sisso.search.budget import SPARE_SCREEN, TILE_SECONDS, hull_seconds
from hessdb.model.sisso.search.classic import Search
from hessdb.model.sisso.search.query import Query
from hessdb.model.sisso.search.runner import Tile
from hessdb.model.sisso.search.screen import SCORE_UNIT
from hessdb.model.sisso.search.shortlist import IDENTITY, PAYLOAD, SCORE, Shortlist
from hessdb.model.sisso.space.features import evaluate

ALIKE = 0.99  # the Fortran code takes one of any candidates with equal counts that correlate as well as this
TRIPLES_FITTED, TRIPLES_COUNTED = 1000, 100  # a hull in space takes a thousand times as long as one in the plane


def classic_boundaries(search: Search) -> Iterator[list[Boundary]]:
    """The best boundaries in one term, two terms and so on."""
    problem, settings, values = search.problem, search.settings, search.candidates.features.values
    pool, taken = np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64)
    is_open, subsets = np.ones(len(problem.target), dtype=bool), np.empty((0, 0), dtype=np.int64)
    for n_terms, size in enumerate(settings.screen_sizes, 1):
        best = _screen(search, f"screening for term {n_terms}", is_open, size, taken)
        pool, taken = np.concatenate([pool, best[:, PAYLOAD]]), np.concatenate([taken, best[:, IDENTITY]])
        if len(pool) < n_terms:
            return
        if n_terms == 1:
            subsets = pool[: settings.n_models, None]
        else:
            subsets = best_pairs(search, pool) if n_terms == 2 else _best_triples(search, pool, subsets[0])
        fits = {tuple(fit.codes): fit for fit in best_boundaries(problem, values, subsets, len(subsets), RIDGE)}
        yield [fits[tuple(codes)] for codes in subsets]
        is_open = overlapping_rows(problem, evaluate(subsets[0], values), settings.hull_width)


def _screen(search: Search, label: str, is_open: np.ndarray, size: int, taken: np.ndarray) -> np.ndarray:
    """On the rows that the last model left in an overlap; on all, if it left fewer than two classes there."""
    problem, settings, values = search.problem, search.settings, search.candidates.features.values
    rows = np.flatnonzero(is_open) if len(np.unique(problem.target[is_open])) > 1 else np.arange(len(is_open))
    classes = ClassRows(np.unique(np.searchsorted(rows, problem.class_bounds)), settings.hull_width)
    contexts, magnitudes = [problem.unit_target[None]], settings.magnitudes or CLASSIC_MAGNITUDES
    selectable = Query.of(problem, search.candidates.features, contexts, SPARE_SCREEN * size, True, magnitudes, taken)
    query = RangeQuery(selectable, values.take(rows, axis=1), classes)
    best = screen_ranges(search.candidates, query, search.runner, label)
    vectors = problem.standardised(evaluate(best[:, PAYLOAD], values))
    counts = np.floor(best[:, SCORE] * SCORE_UNIT)  # falling; a merit's whole part comes from its rows in an overlap
    is_repeat = np.zeros(len(best), dtype=bool)
    for place in range(len(best)):
        if not is_repeat[place]:
            equals = slice(place + 1, np.searchsorted(-counts, -counts[place], side="right"))
            is_repeat[equals] |= np.abs(vectors[equals] @ vectors[place]) > ALIKE
    return best[np.argsort(is_repeat, kind="stable")[:size]]


@dataclass(frozen=True)
class _Pool:
    values: np.ndarray  # centred
    panels: np.ndarray
    classes: ClassRows


def best_pairs(search: Search, codes: np.ndarray) -> np.ndarray:
    """The pairs whose classes' hulls overlap least, as rows of codes, best first."""
    values, count = evaluate(codes, search.candidates.features.values), search.settings.n_models
    values -= values.mean(axis=1, keepdims=True)
    pool = _Pool(values, panels_of(values), ClassRows(search.problem.class_bounds, search.settings.hull_width))
    each = hull_seconds(values.shape[1], len(search.problem.classes))
    step = max(1, int(TILE_SECONDS / (each * len(codes))))
    tiles = (
        Tile(_search_tile, (count, range(start, min(start + step, len(codes)))), each * step * (len(codes) - start))
        for start in range(0, len(codes), step)
    )
    best = search.runner.run("pairing terms", (pool,), tiles, Shortlist.empty(count, payload_width=2))
    return codes[best[:, PAYLOAD:]]


def _search_tile(pool: _Pool, floors: np.ndarray, count: int, firsts: range) -> np.ndarray:
    (size, n_rows), bounds = pool.values.shape, pool.classes.bounds
    vertices = np.empty((len(bounds), 2 * np.diff(bounds).max(), 2))
    sizes = np.empty((len(bounds), 2), dtype=np.int64)
    outlines = Outlines(np.empty(n_rows), np.empty(n_rows), vertices, sizes, np.empty(LANES64))
    merits, pairs = np.full(count, merit_of(floors[0] - 1, pool.classes)), np.full((count, 2), -1)
    for first in firsts:
        order = np.concatenate([start + pool.values[first, start:stop].argsort() for start, stop in pairwise(bounds)])
        walk_pairs(pool.values, pool.panels, order, pool.classes, outlines, np.array([first, 0]), merits, pairs)
    merits, pairs = merits[pairs[:, 0] >= 0], pairs[pairs[:, 0] >= 0]
    identities = np.ravel_multi_index(tuple(pairs.T), (size, size))
    return np.column_stack([np.zeros_like(identities), scores_of(merits, pool.classes), identities, pairs])


def _best_triples(search: Search, pool: np.ndarray, best_pair: np.ndarray) -> np.ndarray:
    """By overlap, among the triples that a straight boundary suits best, and the best that extend the best pair."""
    problem, settings, values = search.problem, search.settings, search.candidates.features.values
    extended = np.array([[*best_pair, code] for code in pool if code not in best_pair])
    promising = surrogate(search, None, RIDGE).best_subsets(pool, 3, TRIPLES_FITTED)
    count = max(TRIPLES_COUNTED, settings.n_models)
    fits = [fit for part in (extended, promising) for fit in best_boundaries(problem, values, part, count, RIDGE)]

    def badness(fit: Boundary) -> tuple[int, float]:
        return overlapping_rows(problem, evaluate(fit.codes, values), settings.hull_width).sum(), fit.error

    distinct = {frozenset(fit.codes.tolist()): fit for fit in fits}.values()
    return np.array([fit.codes for fit in sorted(distinct, key=badness)[: settings.n_models]])
