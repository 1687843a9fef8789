"""One pass over all candidates, in tiles that can run anywhere and in any order."""

from collections.abc import Iterator

import numpy as np

from hessdb.model.sisso.kernels.blocks import BLOCK
from hessdb.model.sisso.kernels.exact import rescore
from hessdb.model.sisso.kernels.sieve import Hits, sift
from hessdb.model.sisso.kernels.simd import aligned_zeros
from hessdb.model.sisso.kernels.strips import prepare
from hessdb.model.sisso.operators import NONE, apply
from hessdb.model.sisso.search.budget import TILE_SECONDS, listed_seconds, pair_seconds
from hessdb.model.sisso.search.query import Query
from hessdb.model.sisso.search.runner import Runner, Tile
from hessdb.model.sisso.search.shortlist import CONTEXT, IDENTITY, SCORE, Shortlist, ranks
from hessdb.model.sisso.space.candidates import Candidates
from hessdb.model.sisso.space.codes import decode
from hessdb.model.sisso.space.features import batches

SCORE_UNIT = 2.0**-32  # scores are compared as whole multiples of this, so that rounding cannot break a tie
STRIP_WIDTH = 256
HITS_AT_A_TIME = 16_000


def screen(candidates: Candidates, query: Query, runner: Runner, label: str) -> np.ndarray:
    """The best candidates of each context, as the rows of a `Shortlist` with codes for payload."""
    shortlist = Shortlist.empty(query.size, query.n_contexts)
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
        for area, count in family.pairs.areas(step, STRIP_WIDTH):
            yield Tile(_screen_pairs, (number, *area), each * count)


def _screen_listed(candidates: Candidates, query: Query, floors: np.ndarray, number: int, part: slice) -> np.ndarray:
    features, codes = candidates.features, candidates.listed[number][part]
    operators, left, right = decode(codes)
    parts, n_contexts = batches(len(codes), features.values.shape[1]), query.n_contexts
    places, contexts = np.divmod(np.arange(parts[0].stop * n_contexts), n_contexts)
    hits = np.column_stack([contexts, np.full_like(places, NONE), places, places])  # a batch's rows, as they stand
    scored = []
    for batch in parts:
        values = apply(operators[0], features.values, left[batch], right[batch])
        scored.append(rescored(values, features.peak, hits[: len(values) * n_contexts], query))
    scores, fingerprints = np.concatenate(scored, axis=1)
    rows = np.column_stack([np.arange(len(scores)) % n_contexts, scores, fingerprints, np.repeat(codes, n_contexts)])
    return wanted(rows, query, floors)


def _screen_pairs(
    candidates: Candidates, query: Query, floors: np.ndarray, number: int, rows: slice, columns: slice
) -> np.ndarray:
    features, family = candidates.features, candidates.families[number]
    strip, scratch = prepare(features, family, family.pairs.part(rows, columns), query)
    shortlist = Shortlist(query.size, floors)
    enough = max(HITS_AT_A_TIME, 8 * query.size * query.n_contexts)
    room = enough + BLOCK * len(strip.right) * len(family.operators) * query.n_contexts
    hits = Hits(
        np.empty((room, 4), dtype=np.int64), np.empty(room), aligned_zeros(strip.panels.shape[2:], strip.panels.dtype)
    )
    row = 0
    while row < len(strip.left):
        sieve_floors = (shortlist.floors * SCORE_UNIT).astype(strip.panels.dtype)
        arguments = query.directions, strip, sieve_floors, row, enough, scratch, hits
        row, count = sift(features.values, query.criteria.root_weights, *arguments)
        _rescore_best_first(candidates, query, hits.found[:count], hits.bounds[:count], shortlist)
    return shortlist.unranked()


def _rescore_best_first(
    candidates: Candidates, query: Query, hits: np.ndarray, bounds: np.ndarray, shortlist: Shortlist
) -> None:
    """The most promising hits raise the floors, which then rule out most of the others."""
    features = candidates.features
    waiting = np.argsort(2 * hits[:, CONTEXT] - bounds)  # by context, and then by falling bound, which is at most 1
    batch = query.size + query.size // 2
    while len(waiting):
        contexts = hits[waiting, CONTEXT]
        is_next = ranks(contexts) < batch
        now = hits[waiting[is_next]]
        _, _, left, right = now.T
        now = now[candidates.is_new(left, right)]
        scores, fingerprints = rescored(features.values, features.peak, now, query)
        context, operator, left, right = now.T
        rows = np.column_stack([context, scores, fingerprints, features.candidates(operator, left, right)])
        shortlist.add(wanted(rows, query, shortlist.floors))
        waiting = waiting[~is_next & (bounds[waiting] >= shortlist.floors[contexts] * SCORE_UNIT)]
        batch *= 2


def rescored(values: np.ndarray, peaks: np.ndarray, hits: np.ndarray, query: Query) -> np.ndarray:
    scores, fingerprints = np.empty(len(hits)), np.empty(len(hits), dtype=np.int64)
    scratch = aligned_zeros(values.shape[1:], np.float64), np.empty(len(query.criteria.bounds) - 1)
    rescore(values, peaks, hits, query.criteria, *scratch, scores, fingerprints)
    return np.array([np.rint(scores / SCORE_UNIT).astype(np.int64), fingerprints])


def wanted(rows: np.ndarray, query: Query, floors: np.ndarray) -> np.ndarray:
    rows = rows[rows[:, SCORE] >= floors[rows[:, CONTEXT]]]
    first, last = (np.searchsorted(query.taken, rows[:, IDENTITY], side) for side in ("left", "right"))
    return rows[first == last]
