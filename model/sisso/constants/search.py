"""Improves a search's formulas with constants inside their terms, one term at a time.

The constants are fitted by nonlinear least squares, with the coefficients solved for at every step.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from hessdb.model.sisso.constants.factors import Product, as_power_law
from hessdb.model.sisso.constants.screen import best_products
from hessdb.model.sisso.model import Model
from hessdb.model.sisso.operators import NONE
from hessdb.model.sisso.search.budget import CONSTANTS_ROWS, FOCUS
from hessdb.model.sisso.search.classic import Search
from hessdb.model.sisso.search.fits import SubsetFit, fitted_model, orthonormalise
from hessdb.model.sisso.search.shortlist import PAYLOAD
from hessdb.model.sisso.term import Term

LARGEST_VALUE = 1e140  # of a term: its sum of squares must fit a double
N_FITTED = 4  # of each screen's best
MAX_SWEEPS = 4
TIE_BREAK = 0.1  # parameters that an operator counts for extra, inside a factor's argument
MAX_EVALUATIONS = 40  # of a fit; one that needs more is sliding towards a limit
EXACT = 1e-8  # an RMSE below this share of the target's spread is rounding
ROUNDING_COST = 1e-3  # constants are rounded as far as raises the RMSE by no more than this share


class _Trial(NamedTuple):
    cost: float
    products: list[Product]


def with_constants(search: Search, found: list[list[SubsetFit]]) -> dict[int, list[Model]]:
    """`found` has the best plain fits for each number of terms. They compete with the new ones."""
    ranking: dict[int, list[Model]] = {}
    shorter: list[Product] = []
    with np.errstate(all="ignore"):
        for n_terms, fits in enumerate(found, 1):
            improver = _Improver(search, fits)
            trials = improver.run(shorter)
            ranking[n_terms] = [improver.model(trial.products) for trial in trials]
            shorter = trials[0].products
    return ranking


class _Improver:
    def __init__(self, search: Search, fits: list[SubsetFit]) -> None:
        self._search, self._sample = search, search.on_sample(CONSTANTS_ROWS)
        self._problem, self._features = search.problem, search.candidates.features
        self._n_terms = len(fits[0].codes)
        self._trials: dict[frozenset, _Trial] = {}
        self._plain = [self._fitted([Product(code) for code in fit.codes.tolist()]) for fit in fits]
        stored = np.flatnonzero(self._features.rung <= 1)
        names = [set(self._features.term(code, self._problem.names).features) for code in self._features.codes[stored]]
        used = (name for fit in fits for name in fit.model(self._problem, self._features).features)
        focus = set(list(dict.fromkeys([*used, *self._problem.names]))[:FOCUS])
        self._stored, self._primaries = stored, stored[self._features.rung[stored] == 0]
        self._focused = stored[[these <= focus for these in names]]

    def run(self, shorter: list[Product]) -> list[_Trial]:
        """From the best plain formula, from the best of one term fewer, and from single factors of the best so far."""
        self._descend(self._plain[0])
        if shorter:
            self._descend(self._completed(shorter, None, is_simple=False))
        best = self._ranking()[0].products
        seeds = [
            [Product(plain, (factor,))] for term in best for factor in term.factors for plain in (None, term.plain)
        ]
        rebuilt = [self._built_on(seed) for seed in ([], *seeds)]
        self._descend(min(rebuilt, key=lambda trial: trial.cost))
        return self._ranking()[: self._search.settings.n_models]

    def _ranking(self) -> list[_Trial]:
        return sorted(self._trials.values(), key=lambda trial: trial.cost)

    def _built_on(self, products: list[Product]) -> _Trial:
        """With factors of single features only, which elaborate near misses would crowd out of a screen."""
        trial = self._fitted(products) if products else _Trial(np.inf, [])
        for _ in range(self._n_terms - len(products)):
            trial = self._completed(trial.products, None, is_simple=True)
        return trial

    def _descend(self, best: _Trial) -> None:
        for _ in range(MAX_SWEEPS):
            before = best.cost
            for _ in best.products:  # the first term is replaced, and goes last
                first, *rest = best.products
                replaced = self._completed(rest, first, is_simple=False)
                best = replaced if replaced.cost < best.cost else _Trial(best.cost, [*rest, first])
            if best.cost >= before - 1:  # less than a unit of the criterion is no evidence
                return

    def _completed(self, held: list[Product], replaced: Product | None, is_simple: bool) -> _Trial:
        """The best formula of the held terms and one more, which may grow out of the one that it replaces."""
        grown = [Product(None), *(replaced.parts() if replaced else ())]
        simple = self._as_products(self._primaries)
        screens = [(self._primaries, cofactors) for cofactors in (simple, *([part] for part in dict.fromkeys(grown)))]
        if not is_simple:
            screens += [
                (self._stored, grown + simple),
                (self._primaries, self._as_products(self._stored)),
                (self._focused, self._as_products(self._focused)),
            ]
        products = [new for screen in screens for new in best_products(self._sample, held, *screen, N_FITTED)]
        products += [part for part in grown if part != Product(None)] + self._best_plain(held)
        products += as_power_law(replaced, self._features, self._problem.names) if replaced else []
        trials = [self._fitted([*held, product]) for product in dict.fromkeys(products) if product not in held]
        return min(trials, key=lambda trial: trial.cost, default=_Trial(np.inf, held))

    def _best_plain(self, held: list[Product]) -> list[Product]:
        """Of the candidates without a constant. With nothing held, the plain search has already found them."""
        if not held:
            return []
        basis = self._problem.standardised(np.array([term.values(self._features) for term in held]))
        residual = orthonormalise(self._problem, basis[None])[0] * self._problem.task_scale
        if np.linalg.norm(residual) <= EXACT * self._problem.spread:
            return self._as_products(self._primaries[:N_FITTED])  # any will do, to make up the number
        context, settings = np.vstack([basis, residual]), self._search.settings
        rows = self._search.screen(
            "fitting constants", [context], N_FITTED, self._problem.fit_intercept, settings.magnitudes
        )
        return [Product(code) for code in rows[:, PAYLOAD].tolist()]

    def _as_products(self, stored: np.ndarray) -> list[Product]:
        return [Product(code) for code in self._features.candidates(NONE, stored).tolist()]

    def _fitted(self, products: list[Product]) -> _Trial:
        """Its cost is Schwarz's criterion, with a parameter for each constant and each operator."""
        cap, terms = self._search.settings.max_complexity, self._terms(products)
        factors = [factor for product in products for factor in product.factors]
        if cap is not None and max(term.complexity for term in terms) > cap:
            return _Trial(np.inf, products)
        if factors:
            solution = least_squares(
                lambda shapes: self._errors(_reshaped(products, shapes)),
                [factor.shape for factor in factors],
                bounds=np.transpose([factor.form.limits for factor in factors]),
                x_scale="jac",
                max_nfev=MAX_EVALUATIONS,
                gtol=1e-14,
            )
            products = _reshaped(products, solution.x)
        n_rows, n_parameters = len(self._problem.target), len(factors) + sum(term.complexity for term in terms)
        # Of equal laws, p/(p + a) is more familiar than 1/(1/p + a).
        oddness = TIE_BREAK * sum(self._features.complexity[factor.argument] for factor in factors)
        error = max(float(np.linalg.norm(self._errors(products))), EXACT)
        trial = _Trial(2 * n_rows * np.log(error) + (n_parameters + oddness) * np.log(n_rows), products)
        structure = frozenset((p.plain, frozenset((f.form, f.argument) for f in p.factors)) for p in products)
        if error > 1 + EXACT:  # worse than no formula
            return _Trial(np.inf, products)
        if len(products) == self._n_terms and trial.cost < self._trials.get(structure, (np.inf,))[0]:
            self._trials[structure] = trial
        return trial

    def _errors(self, products: list[Product]) -> np.ndarray:
        """As shares of the target's spread. A formula that is undefined is worse than none."""
        values = np.array([product.values(self._features) for product in products])
        peaks = np.abs(values).max(axis=1)
        if not np.all((peaks > 1 / LARGEST_VALUE) & (peaks < LARGEST_VALUE)):
            return 2 * self._problem.unit_target
        residual = orthonormalise(self._problem, self._problem.standardised(values)[None])[0]
        return residual * self._problem.task_scale / self._problem.spread

    def _terms(self, products: list[Product], digits: int = 17) -> tuple[Term, ...]:
        return tuple(product.term(self._features, self._problem.names, digits) for product in products)

    def model(self, products: list[Product]) -> Model:
        """With its constants rounded, so that the printed formula is the fitted one."""
        problem = self._problem
        table = dict(zip(problem.names, problem.features, strict=True))
        whole_range = dict(zip(problem.names, np.hstack([problem.features, problem.domain]), strict=True))
        good_enough = (np.linalg.norm(self._errors(products)) * (1 + ROUNDING_COST) + EXACT) * problem.spread
        is_used = np.ones((len(problem.segments), len(products)), dtype=bool)
        for digits in range(4, 18):
            terms = self._terms(products, digits)
            if digits == 17 or all(np.isfinite(term.evaluate(whole_range)).all() for term in terms):
                model = fitted_model(problem, terms, np.array([term.evaluate(table) for term in terms]), is_used)
                if model.rmse <= good_enough:
                    break
        return model


def _reshaped(products: list[Product], shapes: np.ndarray) -> list[Product]:
    new = iter(shapes.tolist())
    return [
        Product(plain, tuple(factor._replace(shape=next(new)) for factor in factors)) for plain, factors in products
    ]
