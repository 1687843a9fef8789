"""The map of `hessdb sisso --classify`: the rows in the space of the terms, with the boundaries between the classes."""

from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hessdb.commands.sisso.plot import BLUE, RED, dot_area
from hessdb.model.sisso import ClassModel, Model, Term
from hessdb.model.sisso.jobs.job import Job

COLOURS = (BLUE, RED, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", *map(colormaps["tab20b"], range(14)))
MARKERS = "os^Dv"
GRID = 300


def save_class_map(job: Job, model: ClassModel, held_out: np.ndarray | None, path: Path) -> None:
    figure = Figure(figsize=(6, 5.8), layout="constrained")
    axes = figure.subplots()
    points, weights, names = _plane(job, model)
    (x, y), size = points.T, dot_area(len(points))
    for number, label in enumerate(model.classes):
        rows, marker = (job.target == label).to_numpy(), MARKERS[number % len(MARKERS)]
        axes.scatter(x[rows], y[rows], s=size, color=COLOURS[number], marker=marker, linewidths=0, label=f" {label}")
    title = f"Accuracy on {len(points):,} rows: {model.accuracy:.1%} fitted"
    if held_out is not None:
        missed = held_out != job.target.to_numpy(object)
        axes.scatter(
            x[missed],
            y[missed],
            s=3 * size,
            facecolors="none",
            edgecolors="0.2",
            linewidths=0.6,
            label="wrong when held out",
        )
        title += f", {job.score(held_out):.1%} held out"
    if len(model.terms) == 1:
        axes.set_yticks([])
    if weights is not None:
        _draw_regions(axes, weights, model.intercepts)
    axes.set_title(title)
    axes.set_xlabel(fill(names[0], 70), parse_math=False)
    axes.set_ylabel(fill(names[1], 60), parse_math=False)
    for text in figure.legend(loc="outside lower center", ncols=3, frameon=False).get_texts():
        text.set_parse_math(False)
    figure.savefig(path, dpi=150)


def _plane(job: Job, model: ClassModel) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    """Two coordinates of each row, their coefficients in each class's score, and their names.

    Three terms are projected on the plane where the scores differ most. With up to three classes that loses nothing;
    with more the boundaries do not lie in one plane, and there are no coefficients.
    """
    values, n_terms = model.term_values(job.table), len(model.terms)
    if n_terms == 3:
        spreads = values.std(axis=0)
        directions = np.linalg.svd(model.coefficients * spreads)[2][:2]
        mixes, weights = directions / spreads, model.coefficients * spreads @ directions.T
        names = [_sum_of(model.terms, mix, model).text(3) for mix in mixes]
        return values @ mixes.T, weights if len(model.classes) <= 3 else None, names
    names = [_sum_of((term,), np.ones(1), model).text().removeprefix("1.0*") for term in model.terms]
    if n_terms == 2:
        return values, model.coefficients, names
    scatter = np.random.default_rng(0).uniform(0, 0.6, len(values))  # so that a class's rows do not hide each other
    heights = [model.classes.index(label) for label in job.target] + scatter
    return np.column_stack([values, heights]), np.pad(model.coefficients, [(0, 0), (0, 1)]), [*names, "rows, by class"]


def _sum_of(terms: tuple[Term, ...], weights: np.ndarray, model: ClassModel) -> Model:
    """Only to be printed."""
    return Model(terms, weights, intercept=0, rmse=np.nan, max_error=np.nan, columns=model.columns)


def _draw_regions(axes: Axes, weights: np.ndarray, intercepts: np.ndarray) -> None:
    x, y = np.meshgrid(np.linspace(*axes.get_xlim(), GRID), np.linspace(*axes.get_ylim(), GRID))
    scores = np.stack([x, y], axis=-1) @ weights.T + intercepts
    for number in range(len(intercepts)):
        lead = scores[..., number] - np.delete(scores, number, axis=-1).max(axis=-1)
        if lead.max() > 0:
            axes.contourf(x, y, lead, [0, lead.max()], colors=[COLOURS[number]], alpha=0.1, zorder=0)
            axes.contour(x, y, lead, [0], colors="0.3", linewidths=0.8)
