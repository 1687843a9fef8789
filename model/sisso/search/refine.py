"""The refined search: hold all terms but one, and look through every candidate for the best last term.

A true term need not correlate with the residual of a wrong model, which is how the classic search misses it. Its
partial correlation beside a nearly right model is high, though, so each pass brings the next one closer.
"""

from collections.abc import Iterator

import numpy as np

from hessdb.model.sisso.jobs.settings import largest_pool
from hessdb.model.sisso.search.budget import SAMPLE_ROWS, TALL_ROWS, large_pool_size
from hessdb.model.sisso.search.classic import Search, classic
from hessdb.model.sisso.search.fits import SubsetFit, ranked
from hessdb.model.sisso.search.shortlist import CONTEXT, PAYLOAD, ranks
from hessdb.model.sisso.search.starts import (
    MAX_STEPS,
    Held,
    all_but_one,
    all_terms,
    anchors_for,
    first_of_each,
    fresh_starts,
    loosened,
    share_of,
)

SMALL_POOL = 500
N_FITS = 30


def refined(search: Search) -> Iterator[list[SubsetFit]]:
    """The best fits of one term, two terms and so on. The classic search's fits compete, so none is worse."""
    shorter: Held = frozenset()
    sample = search.on_sample(SAMPLE_ROWS)
    is_tall = len(search.problem.target) > TALL_ROWS and sample is not search
    for n_terms, fits in enumerate(classic(search), 1):
        if is_tall:
            fits = _refined_on_sample(search, sample, shorter, fits, n_terms == search.settings.n_terms)
        else:
            fits = _Refinement(search, sample, shorter, fits).run()
        yield fits[: search.settings.n_models]
        if not fits:
            return
        shorter = all_terms(fits[0])


def _refined_on_sample(
    search: Search, sample: Search, shorter: Held, fits: list[SubsetFit], is_last: bool
) -> list[SubsetFit]:
    """A sample finds the right neighbourhood. Every row then ranks its fits, and in the end improves the best."""
    starts = ranked([sample.fit(fit.codes) for fit in fits], sample.problem)
    proposals = _Refinement(sample, sample, shorter, starts).run()
    count = max(N_FITS, search.settings.n_models)
    fits = ranked(fits + [search.fit(fit.codes) for fit in proposals[:count]], search.problem)[:count]
    return _Refinement(search, sample, shorter, fits).descend() if is_last and fits else fits


class _Refinement:
    def __init__(self, search: Search, sample: Search, shorter: Held, fits: list[SubsetFit]) -> None:
        self._search, self._sample, self._shorter, self._fits = search, sample, shorter, fits
        self._n_terms = len(shorter) + 1
        self._tried: set[Held] = set()
        self._pool = np.empty(0, dtype=np.int64)

    def run(self) -> list[SubsetFit]:
        """Starts from the best model of one term fewer, and stops when `n_starts` starts in a row bring no gain."""
        search = self._search
        self._pass([self._shorter, *(held for fit in self._fits[:1] for held in all_but_one(fit))])
        if self._n_terms == 1 or not self._fits:
            return self._fits
        self.descend()
        for start in fresh_starts(lambda: self._fits, search.settings.n_starts):
            if search.is_exact(self._fits[0]):
                break
            self._pass([*all_but_one(start), *loosened(start, search.candidates.features)], start)
            self.descend()
        return self._fits

    def descend(self) -> list[SubsetFit]:
        """Goes on until no single term of the best fit can be replaced by a better one."""
        for _ in range(MAX_STEPS):
            best = self._fits[0]
            if self._search.is_exact(best) or self._tried.issuperset(all_but_one(best)):
                break
            self._pass([*all_but_one(best), all_terms(best)])
        return self._fits

    def _pass(self, sets: list[Held], start: SubsetFit | None = None) -> None:
        """Screens beside each set not yet tried, and fits the subsets of what that finds.

        From a `start` the pool is large, only two terms of a subset range over all of it, and a sample of a tall
        table's rows is enough to find them.
        """
        search, n_terms = self._sample if start else self._search, self._n_terms
        untried = [sorted(codes) for codes in dict.fromkeys(sets) if codes not in self._tried]
        self._tried.update(sets)
        held = [search.free_fit(np.array(codes, dtype=np.int64)) for codes in untried]
        held = [fit for fit in held if not search.is_exact(fit)]  # those leave nothing to rank candidates by
        if not held:
            return
        count = max(N_FITS, search.settings.n_models)
        if start:
            size, anchors = large_pool_size(search.candidates), anchors_for(n_terms)
        else:
            size = anchors = min(SMALL_POOL, largest_pool(n_terms, search.settings.quick_subsets))
        found, completed = self._screen(search, held, count if n_terms == 1 else max(1, share_of(size, len(held))))
        first = start.codes if start else np.array(sorted(self._shorter), dtype=np.int64)
        pool = np.concatenate([first, *(fit.codes for fit in self._fits[:N_FITS] + held), found, self._pool])
        self._pool = first_of_each(pool)[:size]
        pooled = search.best_fits(self._pool, n_terms, count, anchors)
        fits = [fit if search is self._search else self._search.fit(fit.codes) for fit in completed + pooled]
        self._fits = ranked(self._fits + fits, self._search.problem)

    def _screen(self, search: Search, held: list[SubsetFit], size: int) -> tuple[np.ndarray, list[SubsetFit]]:
        """The candidates found, most promising first, and the fit that completes each set of all terms but one."""
        problem = search.problem
        contexts = [np.vstack([fit.basis, fit.residual * problem.task_scale]) for fit in held]
        label = f"refining {self._n_terms} term(s)"
        rows = search.screen(label, contexts, size, problem.fit_intercept, search.settings.magnitudes)
        rank = ranks(rows[:, CONTEXT])
        completed = [
            search.fit(np.append(held[context].codes, code))
            for context, code in rows[rank == 0][:, [CONTEXT, PAYLOAD]]
            if len(held[context].codes) == self._n_terms - 1
        ]
        return rows[np.argsort(rank, kind="stable"), PAYLOAD], completed
