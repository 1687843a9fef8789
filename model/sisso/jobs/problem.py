"""The training data, checked and laid out for the search."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from hessdb.model.sisso.jobs.headers import headers_with_units
from hessdb.model.sisso.jobs.units import Units, lenient_unit, unit_vectors
from hessdb.schema.plumbing.errors import HessdbError

CONSTANT = 1e-11  # values that vary by less than this share of their size vary only by rounding


@dataclass(frozen=True)
class Problem:
    """Rows are sorted by task, and rows of zero weight are gone. Matrices hold one feature in each row."""

    names: tuple[str, ...]
    features: np.ndarray
    domain: np.ndarray  # the features on further rows, which have no target
    units: np.ndarray
    target: np.ndarray
    root_weights: np.ndarray
    bounds: np.ndarray  # task t has the rows from bounds[t] up to bounds[t + 1]
    task_scale: np.ndarray  # on each row: makes the squares of weighted errors sum to the mean square error
    fit_intercept: bool
    task: str | None
    tasks: tuple[Any, ...]
    columns: tuple[str, ...]  # every column of the user's table
    classes: tuple[Any, ...] = ()  # to classify: the target holds places in this, and the rows are sorted by it

    @classmethod
    def from_table(
        cls,
        table: Mapping[str, Any],
        target: Any,
        *,
        target_name: str = "y",
        weights: Any = None,
        units: Units = None,
        domain: Any = None,
        task: str | None = None,
        task_weighting: str = "equal",
        fit_intercept: bool = True,
        n_terms: int = 1,
        columns: Sequence[str] = (),
    ) -> "Problem":
        """Every column of `table` but `task` is a feature. `columns` names those of a table that it was cut from."""
        columns = tuple(dict.fromkeys([*columns, *table]))
        names = tuple(name for name in table if name != task)
        if not names:
            raise HessdbError("there are no feature columns")
        if task_weighting not in ("equal", "rows"):
            raise HessdbError(f"task_weighting must be 'equal' or 'rows', not {task_weighting!r}")
        target = finite_column(target, f"the target {target_name!r}")
        features = np.array([finite_column(table[name], f"column {name!r}") for name in names])
        weights = _weights(weights, len(target))
        kept = np.flatnonzero(weights)
        labels, numbers = _tasks(table, task, kept)
        rows = kept[np.argsort(numbers, kind="stable")]
        sizes, totals = np.bincount(numbers), np.bincount(numbers, weights[kept])
        shares = 1 / (totals * len(totals)) if task_weighting == "equal" else np.full(len(totals), 1 / totals.sum())
        problem = cls(
            names,
            np.ascontiguousarray(features[:, rows]),
            _domain(domain, names),
            unit_vectors(_with_header_units(units, names, columns), names),
            target[rows],
            np.sqrt(weights[rows]),
            np.concatenate([[0], np.cumsum(sizes)]),
            np.repeat(np.sqrt(shares), sizes),
            bool(fit_intercept),
            task,
            labels,
            columns,
        )
        problem._check_target(target_name, n_terms)
        return problem

    @property
    def segments(self) -> list[slice]:
        """The rows of each task."""
        return [slice(start, stop) for start, stop in pairwise(self.bounds.tolist())]

    @property
    def class_bounds(self) -> np.ndarray:
        return np.searchsorted(self.target, np.arange(len(self.classes) + 1))

    @property
    def spread(self) -> float:
        """The RMSE of a model without terms."""
        return float(np.linalg.norm(self.weighted(self.target, self.fit_intercept) * self.task_scale))

    @property
    def unit_target(self) -> np.ndarray:
        """Weighted, and scaled so that the square of its part along a fit is the share that the fit explains."""
        return self.weighted(self.target, self.fit_intercept) * self.task_scale / self.spread

    def on_rows(self, rows: np.ndarray) -> "Problem":
        """Only the given rows, which are sorted. Each task keeps its share of the error."""
        bounds = np.searchsorted(rows, self.bounds)
        shrinkage = np.repeat(np.diff(self.bounds) / np.diff(bounds), np.diff(bounds))
        return replace(
            self,
            features=self.features[:, rows],
            target=self.target[rows],
            root_weights=self.root_weights[rows],
            bounds=bounds,
            task_scale=self.task_scale[rows] * np.sqrt(shrinkage),
        )

    def on_features(self, names: Collection[str]) -> "Problem":
        kept = [place for place, name in enumerate(self.names) if name in names]
        arrays = {part: getattr(self, part)[kept] for part in ("features", "domain", "units")}
        return replace(self, names=tuple(self.names[place] for place in kept), **arrays)

    def weighted(self, values: np.ndarray, centre: bool) -> np.ndarray:
        """Values times the roots of the weights, after taking away each task's mean if `centre`."""
        return self._weighted_and_means(values, centre)[0]

    def standardised(self, values: np.ndarray) -> np.ndarray:
        """Weighted rows of unit length within each task, or of zeros where they add nothing to the intercept."""
        return self.standardisation(values)[0]

    def standardisation(self, values: np.ndarray) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
        """The standardised rows and, for each task, the means taken away and the factors applied."""
        (result, means), scales = self._weighted_and_means(values, self.fit_intercept), []
        for rows in self.segments:
            part = result[..., rows]
            length = np.sqrt(np.vecdot(part, part))
            rounding = CONSTANT * np.abs(values[..., rows.start]) * np.linalg.norm(self.root_weights[rows])
            scales.append(1 / np.where(length > rounding, length, np.inf))
            part *= scales[-1][..., None]
        return result, means, scales

    def _weighted_and_means(self, values: np.ndarray, centre: bool) -> tuple[np.ndarray, list[np.ndarray]]:
        result, means = np.empty_like(values), []
        for rows in self.segments:
            weights = self.root_weights[rows] ** 2
            means.append(values[..., rows] @ (centre * weights / weights.sum()))
            np.subtract(values[..., rows], means[-1][..., None], out=result[..., rows])
        result *= self.root_weights
        return result, means

    def _check_target(self, name: str, n_terms: int) -> None:
        needed = n_terms + self.fit_intercept + 1
        for number, rows in enumerate(self.segments):
            values = self.target[rows]
            where = f" where {self.task!r} is {self.tasks[number]!r}" if self.tasks else ""
            if len(values) < needed:
                raise HessdbError(
                    f"the target {name!r} has {len(values)} sample(s){where}, too few rows for {n_terms} term(s): "
                    f"at least {needed} are needed"
                )
            if np.ptp(values) <= CONSTANT * np.abs(values).max():
                raise HessdbError(f"the target {name!r} is constant{where}, so there is nothing to fit")


def finite_column(column: Any, description: str) -> np.ndarray:
    try:
        values = np.asarray(column, dtype=float)
    except ValueError as error:
        raise HessdbError(f"{description} is not numeric: {error}") from error
    if (bad := np.flatnonzero(~np.isfinite(values))).size:
        raise HessdbError(
            f"{description} has {bad.size} missing (NaN) or infinite value(s), the first in data row {bad[0] + 1}"
        )
    return values


def _with_header_units(units: Units, names: tuple[str, ...], columns: tuple[str, ...]) -> Units:
    if not (units is None or isinstance(units, Mapping)):
        return units
    headers = headers_with_units(columns)
    return {name: lenient_unit(headers[name].unit) for name in names if name in headers} | dict(units or {})


def _weights(weights: Any, n_rows: int) -> np.ndarray:
    if not n_rows:
        raise HessdbError("the table has no rows")
    weights = np.ones(n_rows) if weights is None else finite_column(weights, "sample_weight")
    if weights.shape != (n_rows,) or weights.min() < 0 or not weights.any():
        raise HessdbError(f"sample_weight must hold one weight for each of {n_rows} rows, none negative, not all zero")
    return weights / weights.max()


def _tasks(table: Mapping[str, Any], task: str | None, rows: np.ndarray) -> tuple[tuple[Any, ...], np.ndarray]:
    if task is None:
        return (), np.zeros(len(rows), dtype=int)
    if task not in table:
        raise HessdbError(f"there is no task column {task!r}")
    labels = np.asarray(table[task])[rows].tolist()
    if not all(map(_is_label, labels)):
        raise HessdbError(f"the task column {task!r} has missing values")
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return tuple(numbers), np.array([numbers[label] for label in labels])


def _is_label(cell: Any) -> bool:
    return not np.isnan(cell) if isinstance(cell, float) else isinstance(cell, str | int) and cell != ""


def _domain(domain: Any, names: tuple[str, ...]) -> np.ndarray:
    if domain is None:
        return np.empty((len(names), 0))
    if not hasattr(domain, "keys"):
        if np.ndim(domain) != 2 or np.shape(domain)[1] != len(names):
            raise HessdbError(f"domain must have a column for each of the {len(names)} features")
        domain = dict(zip(names, np.transpose(domain), strict=True))
    if missing := [name for name in names if name not in domain]:
        raise HessdbError(f"domain lacks the column(s) {', '.join(map(repr, missing))}")
    return np.array([finite_column(domain[name], f"column {name!r} of domain") for name in names])
