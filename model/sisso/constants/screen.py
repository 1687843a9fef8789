"""Finds the products of a factor and a cofactor that best explain a residual, with each constant on a coarse grid."""

import numpy as np

from hessdb.model.sisso.constants.factors import Factor, Product, forms_for
from hessdb.model.sisso.search.classic import Search
from hessdb.model.sisso.search.fits import orthonormalise

RESOLVED = 1e-9  # a product of whose square the held terms leave a smaller share is lost in rounding
ARGUMENTS_AT_A_TIME = 32


def best_products(
    search: Search, held: list[Product], arguments: np.ndarray, cofactors: list[Product], count: int
) -> list[Product]:
    """By partial correlation beside the held terms. No two differ only in their constant."""
    problem, features = search.problem, search.candidates.features
    basis = problem.standardised(np.reshape([term.values(features) for term in held], (len(held), len(problem.target))))
    residual = orthonormalise(problem, basis[None])[0] * problem.task_scale
    right = _scaled([cofactor.values(features) for cofactor in cofactors]) * problem.root_weights
    found: dict[tuple, tuple[float, Product]] = {}
    for start in range(0, len(arguments), ARGUMENTS_AT_A_TIME):
        batch = arguments[start : start + ARGUMENTS_AT_A_TIME].tolist()
        factors = [Factor(form, at, shape) for at in batch for form in forms_for(features, at) for shape in form.grid]
        if not factors:
            continue
        gains = _gains(search, _scaled([factor.values(features) for factor in factors]), right, basis, residual)
        n_best = min(gains.size, 4 * count)  # some are neighbours on a grid
        for place in np.argpartition(-gains, n_best - 1, axis=None)[:n_best]:
            row, column = divmod(place, len(cofactors))
            factor, cofactor = factors[row], cofactors[column]
            if gains[row, column] > found.get(key := (factor.form, factor.argument, column), (0,))[0]:
                found[key] = gains[row, column], Product(cofactor.plain, (*cofactor.factors, factor))
    return [product for _, product in sorted(found.values(), key=lambda entry: -entry[0])[:count]]


def _scaled(rows: list[np.ndarray]) -> np.ndarray:
    """To at most one; zeros for a row that is not finite."""
    values = np.array(rows)
    values /= np.abs(values).max(axis=1, keepdims=True)
    values[~np.isfinite(values).all(axis=1)] = 0
    values[np.abs(values) < 1e-60] = 0  # their products would be subnormal, which is slow
    return values


def _gains(search: Search, left: np.ndarray, right: np.ndarray, basis: np.ndarray, residual: np.ndarray) -> np.ndarray:
    """As in the sieve, from matrix products; no product is built."""
    problem, gains = search.problem, np.zeros((len(left), len(right)))
    for rows in problem.segments:
        a, b, roots = left[:, rows], right[:, rows], problem.root_weights[rows]
        squares = np.square(a) @ np.square(b).T
        remaining = squares.copy()
        constant = [roots / np.linalg.norm(roots)] if problem.fit_intercept else []
        for direction in [*basis[:, rows], *constant]:
            remaining -= np.square(a @ (b * direction).T)
        gains += np.square(a @ (b * residual[rows]).T) / np.where(remaining > RESOLVED * squares, remaining, np.inf)
    return gains
