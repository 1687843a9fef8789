"""Fits every subset of a pool from its correlation matrix: a few vector operations a subset, and no QR."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from hessdb.model.sisso.jobs.problem import Problem
from hessdb.model.sisso.kernels.blocks import BLOCK, CHUNK, add_products, padded, panels_of
from hessdb.model.sisso.kernels.cholesky import RIDGE, Walk, walk_subsets
from hessdb.model.sisso.kernels.restricted import Rules, room_for, walk_restricted
from hessdb.model.sisso.kernels.simd import LANES64, aligned_zeros, kernel
from hessdb.model.sisso.search.budget import TALL_ROWS, TILE_SECONDS, correlation_seconds, subset_seconds
from hessdb.model.sisso.search.runner import Runner, Tile
from hessdb.model.sisso.search.shortlist import PAYLOAD, Shortlist
from hessdb.model.sisso.space.features import batches, evaluate

GAIN_UNIT = 2.0**-48
MAX_TILE_ROWS = 192
STREAMED_ROWS = 256  # few enough that the values of a pool stay in the cache


@dataclass(frozen=True)
class _Pool:
    """Padded with zeros to whole blocks and panels."""

    size: int
    anchors: int
    vectors: np.ndarray  # [term, sample]
    panels: np.ndarray  # the same, packed
    bounds: np.ndarray
    with_target: np.ndarray  # [task, term]
    correlations: np.ndarray | None  # [task, term, term]; pairs need only a few rows at a time
    rules: Rules | None


def best_subsets(
    problem: Problem,
    values: np.ndarray,
    codes: np.ndarray,
    n_terms: int,
    count: int,
    anchors: int,
    rules: Rules | None,
    runner: Runner,
) -> np.ndarray:
    """The `count` subsets of some candidates that fit the target best, as rows of codes, best first.

    All but two terms of a subset come from the first `anchors` candidates.
    """
    size, n_rows = len(codes), len(problem.target)
    # Of a tall table, the correlations take less room than the values. Only a largest error needs those too.
    keeps_values = (n_rows <= TALL_ROWS and n_terms > 1) or bool(rules and rules.by_max_error)
    vectors = np.zeros((size + BLOCK, n_rows if keeps_values else 0))
    with_target = aligned_zeros((len(problem.segments), padded(size, LANES64)), np.float64)
    means, scales = np.empty((2, len(problem.segments), size))
    target = problem.unit_target
    for batch in batches(size, n_rows):
        standardised, means[:, batch], scales[:, batch] = problem.standardisation(evaluate(codes[batch], values))
        with_target[:, batch] = [standardised[:, rows] @ target[rows] for rows in problem.segments]
        if keeps_values:
            vectors[batch] = standardised
    if n_terms == 1 and not rules:
        return codes[np.argsort(-np.square(with_target[:, :size]).sum(axis=0), kind="stable")[:count, None]]
    panels = panels_of(vectors[:size])
    if keeps_values:
        correlations = _correlations(vectors, panels, problem.bounds, 0, size) if n_terms > 2 else None
    else:
        correlations = _streamed_correlations(problem, values, codes, means, scales)
    pool = _Pool(size, anchors, vectors, panels, problem.bounds, with_target, correlations, rules)
    shortlist = Shortlist.empty(count, payload_width=n_terms)
    return codes[runner.run(f"fitting {n_terms} terms", (pool,), _tiles(pool, n_terms, count), shortlist)[:, PAYLOAD:]]


def _tiles(pool: _Pool, n_terms: int, count: int) -> Iterator[Tile]:
    each = subset_seconds(len(pool.with_target), bool(pool.rules))
    each += (n_terms == 2) * correlation_seconds(pool.vectors.shape[1])
    if n_terms <= 2 or pool.anchors >= pool.size:
        counts = [comb(pool.size - first - 1, n_terms - 1) for first in range(pool.size - n_terms + 1)]
    else:
        counts = [comb(pool.anchors - first - 1, n_terms - 3) * comb(pool.size, 2) for first in range(pool.anchors)]
    seconds = min(TILE_SECONDS, max(0.004, each * sum(counts) / 8))
    start, cost = 0, 0.0
    for first, n_subsets in enumerate(counts):
        cost += each * n_subsets
        is_full = cost >= seconds or first + 1 - start == MAX_TILE_ROWS
        if (is_full and (n_terms > 2 or (first + 1) % BLOCK == 0)) or first + 1 == len(counts):
            yield Tile(_search_tile, (n_terms, count, start, first + 1), cost)
            start, cost = first + 1, 0.0


def _search_tile(pool: _Pool, floors: np.ndarray, n_terms: int, count: int, start: int, stop: int) -> np.ndarray:
    if pool.correlations is None:
        correlations, offset = _correlations(pool.vectors, pool.panels, pool.bounds, start, stop), start
    else:
        correlations, offset = pool.correlations, 0
    gains, subsets = np.full(count, (floors[0] - 1) * GAIN_UNIT), np.full((count, n_terms), -1)
    chosen, limits = np.full(n_terms, start - 1), (pool.size, pool.anchors, stop)
    if pool.rules:
        state = pool.rules, room_for(len(pool.with_target), n_terms), chosen
        walk_restricted(correlations, offset, pool.with_target, pool.vectors, *limits, *state, gains, subsets)
    else:
        shape = (n_terms - 1, *pool.with_target.shape)
        factors, remaining, with_target = (aligned_zeros(shape, np.float64) for _ in range(3))
        remaining[0], with_target[0] = 1 + RIDGE, pool.with_target
        lanes = aligned_zeros((LANES64,), np.float64)
        walk = Walk(factors, remaining, with_target, np.zeros(n_terms - 1), chosen, lanes)
        walk_subsets(correlations, offset, *limits, walk, gains, subsets)
    gains, subsets = gains[subsets[:, 0] >= 0], subsets[subsets[:, 0] >= 0]
    contexts, scores = np.zeros(len(subsets), dtype=np.int64), np.floor(gains / GAIN_UNIT).astype(np.int64)
    identities = subsets @ pool.size ** np.arange(n_terms)  # a subset's terms as the digits of one number
    return np.column_stack([contexts, scores, identities, subsets])


def _streamed_correlations(
    problem: Problem, values: np.ndarray, codes: np.ndarray, means: np.ndarray, scales: np.ndarray
) -> np.ndarray:
    """The whole matrices, from a few rows at a time."""
    size = len(codes)
    out = aligned_zeros((len(means), padded(size, BLOCK), padded(size, LANES64)), np.float64)
    for task, segment in enumerate(problem.segments):
        for start in range(segment.start, segment.stop, STREAMED_ROWS):
            rows = slice(start, min(start + STREAMED_ROWS, segment.stop))
            vectors = np.zeros((size + BLOCK, rows.stop - start))
            np.subtract(evaluate(codes, values[:, rows]), means[task, :, None], out=vectors[:size])
            vectors[:size] *= scales[task, :, None]
            vectors *= problem.root_weights[rows]
            _correlate(vectors, panels_of(vectors[:size]), np.array([0, vectors.shape[1]]), 0, out[task : task + 1])
    return out


def _correlations(vectors: np.ndarray, panels: np.ndarray, bounds: np.ndarray, start: int, stop: int) -> np.ndarray:
    """Rows `start` to `stop` of each task's matrix; only the part right of the diagonal is filled."""
    out = aligned_zeros((len(bounds) - 1, padded(stop - start, BLOCK), len(panels) * LANES64), np.float64)
    _correlate(vectors, panels, bounds, start, out)
    return out


@kernel
def _correlate(vectors: np.ndarray, panels: np.ndarray, bounds: np.ndarray, first: int, out: np.ndarray) -> None:
    for task in range(len(out)):
        for start in range(bounds[task], bounds[task + 1], CHUNK):
            stop = min(start + CHUNK, bounds[task + 1])
            for panel in range(first // LANES64, len(panels)):
                for row in range(0, min(out.shape[1], (panel + 1) * LANES64 - first), BLOCK):
                    add_products(vectors[first + row :], panels[panel], start, stop, out[task, row:, panel * LANES64 :])
