"""The two steps that both searches are made of, and the classic search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hessdb.model.sisso.jobs.problem import Problem
from hessdb.model.sisso.jobs.settings import CLASSIC_MAGNITUDES, SearchSettings
from hessdb.model.sisso.search.fits import SAME_ERROR, SubsetFit, ranked, rules_of
from hessdb.model.sisso.search.query import Query
from hessdb.model.sisso.search.runner import Runner
from hessdb.model.sisso.search.screen import screen
from hessdb.model.sisso.search.shortlist import IDENTITY, PAYLOAD, SCORE, Shortlist
from hessdb.model.sisso.search.subsets import best_subsets
from hessdb.model.sisso.space.candidates import Candidates

SPARE_FITS = 8  # refitted beyond those asked for, in case the exact errors rank differently
RESIDUALS_A_PASS = 15  # the cost of scoring grows as the square of their number


@dataclass(frozen=True)
class Search:
    problem: Problem
    settings: SearchSettings
    candidates: Candidates
    runner: Runner

    def screen(
        self,
        label: str,
        contexts: list[np.ndarray],
        size: int,
        centre: bool,
        magnitudes: tuple[float, float] | None,
        taken: np.ndarray | None = None,
    ) -> np.ndarray:
        query = Query.of(self.problem, self.candidates.features, contexts, size, centre, magnitudes, taken)
        return screen(self.candidates, query, self.runner, label)

    def fit(self, codes: np.ndarray) -> SubsetFit:
        rules = rules_of(self.problem, self.settings)
        return SubsetFit.of(self.problem, self.candidates.features.values, codes[None], rules)[0]

    def free_fit(self, codes: np.ndarray) -> SubsetFit:
        """By plain least squares, whatever the settings."""
        return SubsetFit.of(self.problem, self.candidates.features.values, codes[None], None)[0]

    def best_subsets(self, pool: np.ndarray, n_terms: int, count: int, anchors: int | None = None) -> np.ndarray:
        """Of a pool of candidates, as rows of codes."""
        if len(pool) < n_terms:
            return np.empty((0, n_terms), dtype=np.int64)
        values, rules = self.candidates.features.values, rules_of(self.problem, self.settings)
        return best_subsets(self.problem, values, pool, n_terms, count, anchors or len(pool), rules, self.runner)

    def best_fits(self, pool: np.ndarray, n_terms: int, count: int, anchors: int | None = None) -> list[SubsetFit]:
        subsets = self.best_subsets(pool, n_terms, count + SPARE_FITS, anchors)
        rules = rules_of(self.problem, self.settings)
        return ranked(SubsetFit.of(self.problem, self.candidates.features.values, subsets, rules), self.problem)[:count]

    def on_sample(self, n_rows: int) -> "Search":
        """The same search on at most `n_rows` rows of each task."""
        rng, sizes = np.random.default_rng(0), np.diff(self.problem.bounds)
        if sizes.max() <= n_rows:
            return self
        chosen = [rng.permutation(np.arange(part.start, part.stop))[:n_rows] for part in self.problem.segments]
        rows = np.sort(np.concatenate(chosen))
        return replace(self, problem=self.problem.on_rows(rows), candidates=self.candidates.on_rows(rows))

    def is_exact(self, fit: SubsetFit) -> bool:
        return fit.rmse <= SAME_ERROR * self.problem.spread


def classic(search: Search) -> Iterator[list[SubsetFit]]:
    """The best fits of one term, two terms and so on."""
    problem, settings = search.problem, search.settings
    codes, taken = np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64)
    unexplained = [problem.target]
    for n_terms, size in enumerate(settings.screen_sizes, 1):
        best = _best_for_any(search, f"screening for term {n_terms}", unexplained, size, taken)
        codes, taken = np.concatenate([codes, best[:, PAYLOAD]]), np.concatenate([taken, best[:, IDENTITY]])
        fits = search.best_fits(codes, n_terms, max(settings.n_models, settings.n_residuals))
        yield fits[: settings.n_models]
        if fits and not search.is_exact(fits[0]):
            unexplained = [fit.residual / problem.root_weights for fit in fits[: settings.n_residuals]]


def _best_for_any(
    search: Search, label: str, unexplained: list[np.ndarray], size: int, taken: np.ndarray
) -> np.ndarray:
    """The candidates whose best correlation with any of the residuals is highest."""
    magnitudes = search.settings.magnitudes or CLASSIC_MAGNITUDES
    # Pearson's r is centred, with or without an intercept.
    residuals = [search.problem.weighted(values, centre=True)[None] for values in unexplained]
    best = Shortlist.empty(size)
    for start in range(0, len(residuals), RESIDUALS_A_PASS):
        rows = search.screen(label, residuals[start : start + RESIDUALS_A_PASS], size, True, magnitudes, taken)
        best.add(np.column_stack([np.zeros(len(rows), dtype=np.int64), rows[:, SCORE:]]))  # all in one context
    return best.ranked()
