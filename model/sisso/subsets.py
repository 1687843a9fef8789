"""Fits every subset of a pool from its correlation matrix: a few vector operations a subset, and no QR."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np

from hessdb.model.sisso.blocks import BLOCK, CHUNK, add_products, pack
from hessdb.model.sisso.budget import TILE_SECONDS, correlation_seconds, subset_seconds
from hessdb.model.sisso.problem import Problem
from hessdb.model.sisso.runner import Runner, Tile
from hessdb.model.sisso.shortlist import PAYLOAD, Shortlist
from hessdb.model.sisso.simd import LANES64, aligned_zeros, any_not_below, full, inlined, kernel, load, splat, store

GAIN_UNIT = 2.0**-48
# Added to the matrix's diagonal. It exceeds the rounding there, so that collinear terms cannot feign a gain.
RIDGE = 1e-12
MAX_TILE_ROWS = 384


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


def best_subsets(
    problem: Problem, vectors: np.ndarray, n_terms: int, count: int, anchors: int, runner: Runner
) -> np.ndarray:
    """The `count` subsets of the standardised `vectors` that fit the target best, as rows of indices, best first.

    All but two terms of a subset come from the first `anchors` vectors.
    """
    target = problem.weighted(problem.target, problem.fit_intercept) * problem.task_scale
    target /= np.linalg.norm(target)
    size, n_rows = vectors.shape
    n_panels = -(-size // LANES64)
    with_target = aligned_zeros((len(problem.segments), n_panels * LANES64), np.float64)
    with_target[:, :size] = [vectors[:, rows] @ target[rows] for rows in problem.segments]
    if n_terms == 1:
        return np.argsort(-np.square(with_target[:, :size]).sum(axis=0), kind="stable")[:count, None]
    panels = aligned_zeros((n_panels, n_rows, LANES64), np.float64)
    pack(vectors, np.arange(size), np.ones(size), 1, np.ones(n_rows), panels)
    vectors = np.concatenate([vectors, np.zeros((BLOCK, n_rows))])
    correlations = _correlations(vectors, panels, problem.bounds, 0, size) if n_terms > 2 else None
    pool = _Pool(size, anchors, vectors, panels, problem.bounds, with_target, correlations)
    shortlist = Shortlist(count, np.zeros(1, dtype=np.int64), n_terms)
    return runner.run(f"fitting {n_terms} terms", (pool,), _tiles(pool, n_terms, count), shortlist)[:, PAYLOAD:]


def _tiles(pool: _Pool, n_terms: int, count: int) -> Iterator[Tile]:
    each = subset_seconds(len(pool.with_target)) + (n_terms == 2) * correlation_seconds(pool.vectors.shape[1])
    if n_terms == 2 or pool.anchors >= pool.size:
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
    shape = (n_terms - 1, *pool.with_target.shape)
    factors, remaining, with_target = (aligned_zeros(shape, np.float64) for _ in range(3))
    remaining[0], with_target[0] = 1 + RIDGE, pool.with_target
    gains, subsets = np.full(count, (floors[0] - 1) * GAIN_UNIT), np.full((count, n_terms), -1)
    levels = factors, remaining, with_target, np.zeros(n_terms - 1), np.full(n_terms, start - 1)
    _search(
        correlations,
        offset,
        pool.size,
        pool.anchors,
        stop,
        *levels,
        aligned_zeros((LANES64,), np.float64),
        gains,
        subsets,
    )
    gains, subsets = gains[subsets[:, 0] >= 0], subsets[subsets[:, 0] >= 0]
    identities = subsets @ pool.size ** np.arange(n_terms)
    return np.column_stack([0 * identities, np.floor(gains / GAIN_UNIT).astype(np.int64), identities, subsets])


def _correlations(vectors: np.ndarray, panels: np.ndarray, bounds: np.ndarray, start: int, stop: int) -> np.ndarray:
    """Rows `start` to `stop` of each task's matrix; only the part right of the diagonal is filled."""
    out = aligned_zeros((len(bounds) - 1, -(-(stop - start) // BLOCK) * BLOCK, len(panels) * LANES64), np.float64)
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


@kernel
def _search(
    correlations: np.ndarray,
    offset: int,
    size: int,
    anchors: int,
    stop: int,
    factors: np.ndarray,
    remaining: np.ndarray,
    with_target: np.ndarray,
    gained: np.ndarray,
    chosen: np.ndarray,
    lanes: np.ndarray,
    gains: np.ndarray,
    subsets: np.ndarray,
) -> None:
    """Walks the subsets in order, extending a Cholesky factor by one row for each term chosen.

    Before the term of each level is chosen, `remaining` holds the square of what the earlier ones leave of every
    term, `with_target` that part's product with the target, and `gained` the share of the target explained.
    """
    last, level = len(chosen) - 2, 0
    while level >= 0:
        j = chosen[level] = chosen[level] + 1
        if j >= (stop if level == 0 else size - 1) or (level < last and j >= anchors):
            level -= 1
            continue
        gain = gained[level]
        for task in range(len(correlations)):
            gain += with_target[level, task, j] ** 2 / remaining[level, task, j]
            factors[level, task, j] = 1 / remaining[level, task, j]
        if level < last:
            for task in range(len(correlations)):
                scale = np.sqrt(factors[level, task, j])
                along = full(gains, with_target[level, task, j] * scale)
                for k in range((j + 1) // LANES64 * LANES64, size, LANES64):
                    factor = _overlap(correlations, j - offset, factors, level, task, j, k) * full(gains, scale)
                    store(factors, (level, task, k), factor)
                    store(remaining, (level + 1, task, k), load(remaining, (level, task, k)) - factor * factor)
                    store(with_target, (level + 1, task, k), load(with_target, (level, task, k)) - factor * along)
            level += 1
            gained[level], chosen[level] = gain, j
            continue
        for k in range((j + 1) // LANES64 * LANES64, size, LANES64):
            total = full(gains, gain)
            for task in range(len(correlations)):
                overlap = _overlap(correlations, j - offset, factors, level, task, j, k)
                slope = overlap * splat(factors, (level, task, j))
                along = load(with_target, (level, task, k)) - slope * splat(with_target, (level, task, j))
                total = total + along * along / (load(remaining, (level, task, k)) - slope * overlap)
            if any_not_below(total, splat(gains, (len(gains) - 1,))):
                store(lanes, (0,), total)
                for chosen_last in range(max(k, j + 1), min(k + LANES64, size)):
                    if lanes[chosen_last - k] > gains[len(gains) - 1]:
                        chosen[last + 1] = chosen_last
                        _insert(lanes[chosen_last - k], chosen, gains, subsets)


@inlined
def _overlap(correlations: np.ndarray, row: int, factors: np.ndarray, level: int, task: int, j: int, k: int) -> Any:
    """The products of what the earlier terms leave of term j and of the terms from k on."""
    overlap = load(correlations, (task, row, k))
    for earlier in range(level):
        overlap = overlap - splat(factors, (earlier, task, j)) * load(factors, (earlier, task, k))
    return overlap


@kernel
def _insert(gain: float, chosen: np.ndarray, gains: np.ndarray, subsets: np.ndarray) -> None:
    place = len(gains) - 1
    while place and gains[place - 1] < gain:
        gains[place] = gains[place - 1]
        for term in range(len(chosen)):
            subsets[place, term] = subsets[place - 1, term]
        place -= 1
    gains[place] = gain
    for term in range(len(chosen)):
        subsets[place, term] = chosen[term]
