"""Least-squares fits of chosen terms, from their values."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from hessdb.model.sisso.jobs.problem import Problem
from hessdb.model.sisso.jobs.settings import SearchSettings
from hessdb.model.sisso.kernels.restricted import Rules, best_merit, room_for
from hessdb.model.sisso.model import Model
from hessdb.model.sisso.space.codes import complexity_of
from hessdb.model.sisso.space.features import Features, evaluate
from hessdb.model.sisso.term import Term

RANK_TOLERANCE = 1e-9
SAME_ERROR = 1e-10  # as a share of the target's spread


class FittedTerms(Protocol):
    """A regression or a boundary."""

    @property
    def codes(self) -> np.ndarray: ...
    @property
    def basis(self) -> np.ndarray: ...
    @property
    def error(self) -> float: ...


AnyFit = TypeVar("AnyFit", bound=FittedTerms)


@dataclass(frozen=True)
class SubsetFit:
    codes: np.ndarray
    basis: np.ndarray  # rows that span the weighted terms; in each task, orthonormal or zero
    residual: np.ndarray  # weighted
    rmse: float
    error: float  # what fits are ranked by: the RMSE, or the largest error
    is_used: np.ndarray  # [task, term]: a task does without a term that would take the wrong sign there

    @classmethod
    def of(cls, problem: Problem, values: np.ndarray, codes: np.ndarray, rules: Rules | None) -> list["SubsetFit"]:
        """Fits several subsets, each a row of `codes`, given the values of the stored features."""
        basis = problem.standardised(evaluate(codes.ravel(), values)).reshape(*codes.shape, values.shape[1])
        is_used = np.ones((len(codes), len(problem.segments), codes.shape[1]), dtype=bool)
        if rules and rules.same_signs:
            is_used[:] = np.reshape([_used_terms(problem, vectors, rules) for vectors in basis], is_used.shape)
            basis *= np.repeat(is_used.mT, np.diff(problem.bounds), axis=2)
        residual = orthonormalise(problem, basis)
        rmse = np.linalg.norm(residual * problem.task_scale, axis=1)
        error = np.abs(residual / problem.root_weights).max(axis=1) if rules and rules.by_max_error else rmse
        return [
            cls(*parts) for parts in zip(codes, basis, residual, rmse.tolist(), error.tolist(), is_used, strict=True)
        ]

    def model(self, problem: Problem, features: Features) -> Model:
        terms = tuple(features.term(code, problem.names) for code in self.codes)
        return fitted_model(problem, terms, evaluate(self.codes, features.values), self.is_used)


def orthonormalise(problem: Problem, basis: np.ndarray) -> np.ndarray:
    """Turns standardised terms, [subset, term, row], into bases in place. Returns what each leaves of the target."""
    residual = np.tile(problem.weighted(problem.target, problem.fit_intercept), (len(basis), 1))
    for rows in problem.segments:
        for term in range(basis.shape[1]):
            before, vector = basis[:, :term, rows], basis[:, term, rows]
            for _ in range(2):  # the second round removes what rounding left
                vector -= np.vecmat(np.matvec(before, vector), before)
            length = np.sqrt(np.vecdot(vector, vector))
            vector /= np.where(length > RANK_TOLERANCE, length, np.inf)[:, None]
            residual[:, rows] -= np.vecdot(vector, residual[:, rows])[:, None] * vector
    return residual


def fitted_model(problem: Problem, terms: tuple[Term, ...], values: np.ndarray, is_used: np.ndarray) -> Model:
    weighted, vectors = problem.weighted(values, problem.fit_intercept), problem.standardised(values)
    target = problem.weighted(problem.target, problem.fit_intercept)
    coefficients, intercepts, errors = [], [], []
    for rows, used in zip(problem.segments, is_used, strict=True):
        design = vectors[:, rows] * used[:, None]
        lengths = np.vecdot(design, weighted[:, rows])
        solution = np.linalg.lstsq(design.T, target[rows], rcond=RANK_TOLERANCE / 10)[0]
        coefficients.append(solution / np.where(lengths > 0, lengths, np.inf))
        error = problem.target[rows] - coefficients[-1] @ values[:, rows]
        intercepts.append(np.average(error, weights=problem.root_weights[rows] ** 2) * problem.fit_intercept)
        errors.append(error - intercepts[-1])
    error = np.concatenate(errors)
    which = slice(None) if problem.tasks else 0
    return Model(
        terms,
        np.array(coefficients)[which],
        np.array(intercepts)[which],
        float(np.linalg.norm(error * problem.root_weights * problem.task_scale)),
        float(np.abs(error).max()),
        problem.task,
        problem.tasks,
        problem.columns,
    )


def rules_of(problem: Problem, settings: SearchSettings) -> Rules | None:
    """None for plain least squares."""
    if not settings.is_restricted(len(problem.segments)):
        return None
    error_scales = 1 / (problem.root_weights * problem.task_scale)
    by_max_error = settings.metric == "max_error"
    return Rules(bool(settings.same_signs), by_max_error, problem.unit_target, error_scales, problem.bounds)


def ranked(fits: list[SubsetFit], problem: Problem) -> list[SubsetFit]:
    return best_first(fits, SAME_ERROR * problem.spread)


def best_first(fits: list[AnyFit], step: float) -> list[AnyFit]:
    """Distinct fits. Of those whose errors round to the same `step`, the simpler is the better."""
    distinct = {frozenset(fit.codes.tolist()): fit for fit in reversed(fits)}.values()
    return sorted(distinct, key=lambda fit: (round(fit.error / step), complexity_of(fit.codes).sum(), *fit.codes))


def _used_terms(problem: Problem, vectors: np.ndarray, rules: Rules) -> np.ndarray:
    fits, terms = room_for(len(problem.segments), len(vectors)), np.arange(len(vectors))
    for task, rows in enumerate(problem.segments):
        fits.gram[task] = vectors[:, rows] @ vectors[:, rows].T
        fits.with_target[task] = vectors[:, rows] @ rules.target[rows]
    best_merit(vectors, terms, rules, fits, -1.0)
    return (fits.best_sets[:, None] >> terms) & 1
