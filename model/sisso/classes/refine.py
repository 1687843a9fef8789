"""The refined search for classes: the terms whose straight boundaries have the widest margin.

A sharp boundary rests on a few rows, and says little of where a better one lies. So candidates are screened against
the mean of several unlike boundaries, each blurred over many rows by a strong ridge, and only then fitted sharply.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np

from hessdb.model.sisso.classes.logistic import RIDGE, SAME_LOSS, Boundary, best_boundaries
from hessdb.model.sisso.classes.surrogate import surrogate
from hessdb.model.sisso.search.budget import large_pool_size
from hessdb.model.sisso.search.classic import Search
from hessdb.model.sisso.search.fits import best_first
from hessdb.model.sisso.search.shortlist import CONTEXT, PAYLOAD, ranks
from hessdb.model.sisso.search.starts import (
    Held,
    all_but_one,
    all_terms,
    anchors_for,
    first_of_each,
    fresh_starts,
    is_fresh,
    loosened,
    share_of,
)

BLUR = 0.2  # the ridge at which planted terms ranked highest in a screen; they do well from 0.1 to 1
N_FITS = 300  # kept from pass to pass, so that some are unlike the best
N_POOLED = 60  # of those, the best give their terms to the next pool
N_AVERAGED = 15
N_TRIED = 200  # for each held set, this many of the surrogate's best get a logistic fit
SUBSETS_TRIED = 8  # and this many times as many of the pool's subsets
TRIED_ROWS = 500  # of a taller table, fewer are tried: there the surrogate ranks better, and a fit costs more


def refined_boundaries(search: Search) -> Iterator[list[Boundary]]:
    """The best boundaries in one term, two terms and so on."""
    shorter = None
    for n_terms in range(1, search.settings.n_terms + 1):
        if not (fits := _Sharpening(search, n_terms, shorter).run()):
            return
        yield fits[: search.settings.n_models]
        shorter = fits[0]


class _Sharpening:
    def __init__(self, search: Search, n_terms: int, shorter: Boundary | None) -> None:
        self._search, self._n_terms, self._shorter = search, n_terms, shorter
        self._fits: list[Boundary] = []
        self._pool = np.empty(0, dtype=np.int64)
        share = min(1, TRIED_ROWS / len(search.problem.target))
        self._count, self._n_tried = (max(search.settings.n_models, ceil(share * n)) for n in (N_FITS, N_TRIED))

    def run(self) -> list[Boundary]:
        shorter: Held = all_terms(self._shorter) if self._shorter else frozenset()
        self._pass([frozenset(), shorter], None, BLUR)
        n_starts = 1 + self._search.settings.n_starts if self._n_terms > 1 else 1
        for ridge in (BLUR, RIDGE) if self._fits else ():
            self._fits = self._fitted([fit.codes for fit in self._fits], ridge, None)
            for start in fresh_starts(lambda: self._fits, n_starts):
                looser = loosened(start, self._search.candidates.features) if self._n_terms > 1 else []
                self._pass(all_but_one(start) + looser, start, ridge)
        if self._shorter:  # so that one more term never fits worse
            self._pass([shorter], self._shorter, RIDGE)
        return self._fits

    def _pass(self, sets: list[Held], near: Boundary | None, ridge: float) -> None:
        """Screens beside each set, and fits the replacements and the subsets that the surrogate ranks best."""
        search, n_terms = surrogate(self._search, self._consensus(), BLUR), self._n_terms
        held = [search.free_fit(np.array(sorted(codes), dtype=np.int64)) for codes in dict.fromkeys(sets)]
        if not (held := [fit for fit in held if not search.is_exact(fit)]):
            return
        contexts = [np.vstack([fit.basis, fit.residual]) for fit in held]
        pool_size = large_pool_size(search.candidates)
        size = max(self._n_tried, share_of(pool_size, len(held)))
        rows = search.screen(f"refining {n_terms} term(s)", contexts, size, True, search.settings.magnitudes)
        rank = ranks(rows[:, CONTEXT])
        subsets = [
            np.append(held[context].codes, code)
            for context, code in rows[rank < self._n_tried][:, [CONTEXT, PAYLOAD]]
            if len(held[context].codes) == n_terms - 1 and code not in held[context].codes
        ]
        if n_terms > 1:
            known = [fit.codes for fit in (near or self._shorter, *self._fits[:N_POOLED], *held) if fit]
            found = rows[np.argsort(rank, kind="stable"), PAYLOAD]
            self._pool = first_of_each(np.concatenate([*known, found, self._pool]))[: 2 * pool_size]
            subsets += list(
                search.best_subsets(self._pool, n_terms, SUBSETS_TRIED * self._n_tried, anchors_for(n_terms))
            )
        self._fits = best_first(self._fits + self._fitted(subsets, ridge, near), SAME_LOSS)[: self._count]

    def _consensus(self) -> np.ndarray | None:
        """The mean scores of the best boundaries that are unlike each other."""
        unlike: list[Boundary] = []
        for fit in self._fits[:N_FITS]:
            if len(unlike) < N_AVERAGED and is_fresh(fit, unlike):
                unlike.append(fit)
        blurred = self._fitted([fit.codes for fit in unlike], BLUR, None)
        return np.mean([fit.scores for fit in blurred], axis=0) if blurred else None

    def _fitted(self, subsets: list[np.ndarray], ridge: float, near: Boundary | None) -> list[Boundary]:
        problem, values = self._search.problem, self._search.candidates.features.values
        distinct = np.unique(np.sort(np.reshape(subsets, (-1, self._n_terms))), axis=0)
        to_beat = self._fits[-1].error if near and len(self._fits) == self._count else np.inf
        return best_boundaries(problem, values, distinct, self._count, ridge, near, to_beat)
