"""One pass over all candidates, in tiles that can run anywhere and in any order."""

from collections.abc import Iterator

import numpy as np

from hessdb.model.sisso.blocks import BLOCK, pack
from hessdb.model.sisso.budget import TILE_SECONDS, listed_seconds, pair_seconds
from hessdb.model.sisso.candidates import Candidates, Family
from hessdb.model.sisso.codes import decode
from hessdb.model.sisso.exact import rescore
from hessdb.model.sisso.operators import DIVIDE, MULTIPLY, NONE, apply
from hessdb.model.sisso.pairs import Pairs
from hessdb.model.sisso.query import Query
from hessdb.model.sisso.runner import Runner, Tile
from hessdb.model.sisso.shortlist import Shortlist
from hessdb.model.sisso.sieve import Scratch, Strip, sift
from hessdb.model.sisso.simd import LANES32, aligned_zeros
from hessdb.model.sisso.space import Features

SCORE_UNIT = 2.0**-32  # scores are compared as whole multiples of this, so that rounding cannot break a tie
STRIP_WIDTH = 256
CACHED_VALUES = 1 << 15


def screen(candidates: Candidates, query: Query, runner: Runner, label: str) -> np.ndarray:
    """The best candidates of each context, as the rows of a `Shortlist` with codes for payload."""
    shortlist = Shortlist(query.size, np.zeros(query.n_contexts, dtype=np.int64))
    return runner.run(label, (candidates, query), _tiles(candidates, query), shortlist)


def _tiles(candidates: Candidates, query: Query) -> Iterator[Tile]:
    n_directions, n_rows = query.directions.vectors.shape
    each = listed_seconds(n_rows, n_directions)
    step = max(1, int(TILE_SECONDS / each))
    for number, codes in enumerate(candidates.listed):
        for start in range(0, len(codes), step):
            yield Tile(_screen_listed, (number, slice(start, start + step)), each * min(step, len(codes) - start))
    for number, family in enumerate(candidates.families):
        each = pair_seconds(family.operators, n_rows, n_directions)
        step = BLOCK * max(64, int(TILE_SECONDS / (each * STRIP_WIDTH * BLOCK)))
        for column in range(0, len(family.pairs.right), STRIP_WIDTH):
            for row in range(0, len(family.pairs.left), step):
                area = slice(row, row + step), slice(column, column + STRIP_WIDTH)
                if count := len(family.pairs.part(*area)):
                    yield Tile(_screen_pairs, (number, *area), each * count)


def _screen_listed(candidates: Candidates, query: Query, floors: np.ndarray, number: int, part: slice) -> np.ndarray:
    features, codes = candidates.features, candidates.listed[number][part]
    operators, left, right = decode(codes)
    step, n_contexts = max(16, CACHED_VALUES // features.values.shape[1]), query.n_contexts
    hits = np.full((step * n_contexts, 4), NONE)
    hits[:, 2], hits[:, 0] = np.divmod(np.arange(len(hits)), n_contexts)
    scored = []
    for start in range(0, len(codes), step):
        values = apply(operators[0], features.values, left[start : start + step], right[start : start + step])
        scored.append(_rescored(values, features.peak, hits[: len(values) * n_contexts], query))
    scores, fingerprints = np.concatenate(scored, axis=1)
    rows = np.column_stack([np.arange(len(scores)) % n_contexts, scores, fingerprints, np.repeat(codes, n_contexts)])
    return _wanted(rows, query, floors)


def _screen_pairs(
    candidates: Candidates, query: Query, floors: np.ndarray, number: int, rows: slice, columns: slice
) -> np.ndarray:
    features, family = candidates.features, candidates.families[number]
    strip, scratch = _prepare(features, family, family.pairs.part(rows, columns), query)
    shortlist = Shortlist(query.size, floors)
    enough = query.size * query.n_contexts
    buffer = np.empty((enough + BLOCK * len(strip.right) * len(family.operators) * query.n_contexts, 4), dtype=np.int64)
    row = 0
    while row < len(strip.left):
        arguments = query.directions, strip, shortlist.floors * SCORE_UNIT, row, enough, scratch, buffer
        row, count = sift(features.values, query.criteria.root_weights, *arguments)
        hits = buffer[:count]
        hits = hits[np.maximum(features.rung[hits[:, 2]], features.rung[hits[:, 3]]) == candidates.rung - 1]
        scores, fingerprints = _rescored(features.values, features.peak, hits, query)
        found = np.column_stack([hits[:, 0], scores, fingerprints, features.candidates(*hits[:, 1:].T)])
        shortlist.add(_wanted(found, query, shortlist.floors))
    return shortlist.unranked()


def _prepare(features: Features, family: Family, pairs: Pairs, query: Query) -> tuple[Strip, Scratch]:
    n_directions, n_rows = query.directions.vectors.shape
    n_tasks, n_panels = len(query.directions.bounds) - 1, -(-len(pairs.right) // LANES32)
    roots = query.criteria.root_weights
    left_scales, right_scales = (1 / np.maximum(features.peak[side], 1e-50) for side in (pairs.left, pairs.right))
    panels = aligned_zeros((n_panels, n_rows, LANES32), np.float32)
    left_sums = np.zeros((n_tasks, n_directions + 1, len(pairs.left)), dtype=np.float32)
    right_sums = aligned_zeros((n_panels, n_tasks, n_directions + 1, LANES32), np.float32)
    if family.operators[0] >= MULTIPLY:
        power = -1 if family.operators[0] == DIVIDE else 1
        pack(features.values, pairs.right, right_scales, power, np.ones(n_rows), panels)
    else:
        scale = np.median(right_scales)  # the terms of a sum need a common one
        left_scales[:] = right_scales[:] = scale
        pack(features.values, pairs.right, right_scales, 1, roots, panels)
        with np.errstate(over="ignore"):
            left_sums[:] = _single_sums(features.values, pairs.left, scale, query)
            sums = _single_sums(features.values, np.resize(pairs.right, n_panels * LANES32), scale, query)
            right_sums[:] = sums.reshape(n_tasks, -1, n_panels, LANES32).transpose(2, 0, 1, 3)
    strip = Strip(np.array(family.operators), pairs.left, left_scales, pairs.right, pairs.start, pairs.stop, panels)
    return strip, Scratch(
        aligned_zeros((BLOCK, n_rows), np.float32),
        aligned_zeros((n_directions + 1, BLOCK, n_rows), np.float32),
        aligned_zeros((n_tasks, n_directions + 1, BLOCK, LANES32), np.float32),
        left_sums,
        right_sums,
        aligned_zeros((n_tasks, n_directions + 1, LANES32), np.float32),
        aligned_zeros((n_tasks, LANES32), np.float32),
    )


def _single_sums(values: np.ndarray, members: np.ndarray, scale: float, query: Query) -> np.ndarray:
    """[task, direction and then the squared length, feature]."""
    weighted = values[members] * (scale * query.criteria.root_weights)
    bounds = query.directions.bounds
    sums = []
    for start, stop in zip(bounds[:-1], bounds[1:], strict=True):
        part = weighted[:, start:stop]
        sums.append(np.vstack([query.directions.vectors[:, start:stop] @ part.T, np.einsum("in,in->i", part, part)]))
    return np.array(sums)


def _rescored(values: np.ndarray, peaks: np.ndarray, hits: np.ndarray, query: Query) -> np.ndarray:
    scores, fingerprints = np.empty(len(hits)), np.empty(len(hits), dtype=np.int64)
    scratch = aligned_zeros(values.shape[1:], np.float64), np.empty(len(query.criteria.bounds) - 1)
    rescore(values, peaks, hits, query.criteria, *scratch, scores, fingerprints)
    return np.array([np.floor(scores / SCORE_UNIT).astype(np.int64), fingerprints])


def _wanted(rows: np.ndarray, query: Query, floors: np.ndarray) -> np.ndarray:
    rows = rows[rows[:, 1] >= floors[rows[:, 0]]]
    return rows[~np.isin(rows[:, 2], query.taken)]
