"""One pass over all candidates, for those whose classes' ranges overlap least."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hessdb.model.sisso.kernels.blocks import panels_of
from hessdb.model.sisso.kernels.ranges import ClassRows, range_merits
from hessdb.model.sisso.kernels.simd import LANES64, aligned_zeros
from hessdb.model.sisso.operators import NONE
from hessdb.model.sisso.search.budget import TILE_SECONDS, listed_seconds, range_seconds
from hessdb.model.sisso.search.query import Query
from hessdb.model.sisso.search.runner import Runner, Tile
from hessdb.model.sisso.search.screen import SCORE_UNIT, STRIP_WIDTH, rescored, wanted
from hessdb.model.sisso.search.shortlist import Shortlist
from hessdb.model.sisso.space.candidates import Candidates
from hessdb.model.sisso.space.features import evaluate

MAX_TILE_VALUES = 500_000  # of merits, or of listed candidates' values


@dataclass(frozen=True)
class RangeQuery:
    selectable: Query  # a regression's: it knows which candidates may be taken, and which are the same
    values: np.ndarray  # of the stored features, on the rows that are still to be told apart
    classes: ClassRows


def screen_ranges(candidates: Candidates, query: RangeQuery, runner: Runner, label: str) -> np.ndarray:
    """The best candidates, as the rows of a `Shortlist` with codes for payload."""
    return runner.run(label, (candidates, query), _tiles(candidates, query), Shortlist.empty(query.selectable.size))


def scores_of(merits: np.ndarray, classes: ClassRows) -> np.ndarray:
    """Merits as a shortlist's scores, which are whole and not negative."""
    return np.floor((merits + classes.worst_count) / SCORE_UNIT).astype(np.int64)


def merit_of(score: int, classes: ClassRows) -> float:
    return score * SCORE_UNIT - classes.worst_count


def _tiles(candidates: Candidates, query: RangeQuery) -> Iterator[Tile]:
    n_rows = query.values.shape[1]
    step = max(LANES64, MAX_TILE_VALUES // n_rows)
    for number, codes in enumerate(candidates.listed):
        for start in range(0, len(codes), step):
            seconds = listed_seconds(n_rows, 0) * min(step, len(codes) - start)
            yield Tile(_screen_listed, (number, slice(start, start + step)), seconds)
    each = range_seconds(n_rows, len(query.classes.bounds) - 1)
    step = max(1, int(min(TILE_SECONDS / each, MAX_TILE_VALUES) / STRIP_WIDTH))
    for number, family in enumerate(candidates.families):
        for area, count in family.pairs.areas(step, STRIP_WIDTH):
            yield Tile(_screen_pairs, (number, *area), each * count * len(family.operators))


def _screen_listed(
    candidates: Candidates, query: RangeQuery, floors: np.ndarray, number: int, part: slice
) -> np.ndarray:
    codes, shortlist = candidates.listed[number][part], Shortlist(query.selectable.size, floors)
    values = evaluate(codes, query.values)
    (merits,) = _merits(NONE, values[:1], panels_of(values), np.array([0]), np.array([len(codes)]), query.classes)
    _add_best_first(candidates, query, codes, merits[: len(codes)], shortlist)
    return shortlist.unranked()


def _screen_pairs(
    candidates: Candidates, query: RangeQuery, floors: np.ndarray, number: int, rows: slice, columns: slice
) -> np.ndarray:
    family, shortlist = candidates.families[number], Shortlist(query.selectable.size, floors)
    pairs = family.pairs.part(rows, columns)
    left, panels = query.values[pairs.left], panels_of(query.values[pairs.right])
    for operator in family.operators:
        merits = _merits(operator, left, panels, pairs.start, pairs.stop, query.classes)
        i, j = np.divmod(np.flatnonzero(merits >= merit_of(shortlist.floors[0], query.classes)), merits.shape[1])
        is_pair = (pairs.start[i] <= j) & (j < pairs.stop[i])
        i, j = i[is_pair], j[is_pair]
        is_new = candidates.is_new(pairs.left[i], pairs.right[j])
        codes = candidates.features.candidates(operator, pairs.left[i], pairs.right[j])
        _add_best_first(candidates, query, codes[is_new], merits[i, j][is_new], shortlist)
    return shortlist.unranked()


def _merits(
    operator: int, left: np.ndarray, panels: np.ndarray, start: np.ndarray, stop: np.ndarray, classes: ClassRows
) -> np.ndarray:
    merits = np.full((len(left), len(panels) * LANES64), -np.inf)
    block, ranges = aligned_zeros(panels.shape[1:], np.float64), np.empty((len(classes.bounds), 2, LANES64))
    range_merits(operator, left, panels, start, stop, classes, block, ranges, merits)
    return merits


def _add_best_first(
    candidates: Candidates, query: RangeQuery, codes: np.ndarray, merits: np.ndarray, shortlist: Shortlist
) -> None:
    """Only candidates that can still make the list are looked at on every row."""
    is_finite = np.isfinite(merits)
    codes, scores = codes[is_finite], scores_of(merits[is_finite], query.classes)
    batch = 2 * shortlist.size
    while len(waiting := np.flatnonzero(scores >= shortlist.floors[0])):
        now = waiting[np.argpartition(-scores[waiting], batch)[:batch]] if len(waiting) > batch else waiting
        values = evaluate(codes[now], candidates.features.values)
        contexts, places = np.zeros_like(now), np.arange(len(now))
        hits = np.column_stack([contexts, np.full_like(now, NONE), places, places])
        verdicts, fingerprints = rescored(values, np.zeros(len(now)), hits, query.selectable)
        rows = np.column_stack([contexts, scores[now], fingerprints, codes[now]])[verdicts >= 0]
        shortlist.add(wanted(rows, query.selectable, shortlist.floors))
        scores[now] = -1
