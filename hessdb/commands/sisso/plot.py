"""The parity plot of `hessdb sisso`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hessdb.model.sisso.jobs.job import Job
from hessdb.model.sisso.model import Model

BLUE, RED = "#0072B2", "#D55E00"


def dot_area(n_rows: int) -> float:
    """In square points: the more rows, the smaller."""
    return float(np.clip(4000 / n_rows, 3, 22))


def save_parity_plot(job: Job, model: Model, held_out: np.ndarray | None, path: Path) -> None:
    figure = Figure(figsize=(5, 5.2), layout="constrained")
    axes = figure.subplots()
    actual, size = job.target.to_numpy(), dot_area(len(job.target))
    fitted = model.predict(job.table)
    axes.scatter(actual, fitted, size, BLUE, alpha=0.75, linewidths=0, label=f"fitted: RMSE {model.rmse:.3g}")
    if held_out is not None:
        undefined = np.isnan(held_out).sum()
        label = f"held out: {undefined} row(s) undefined" if undefined else f"held out: RMSE {job.score(held_out):.3g}"
        axes.scatter(actual, held_out, 1.6 * size, facecolors="none", edgecolors=RED, linewidths=0.7, label=label)
    limits = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
    axes.plot(limits, limits, color="0.6", linewidth=0.8, zorder=0)
    axes.set(xlim=limits, ylim=limits, aspect="equal")
    axes.set_title(f"SISSO with {len(model.terms)} term{'s' * (len(model.terms) > 1)}, {len(actual):,} rows")
    axes.set_xlabel(f"{job.target.name}, given", parse_math=False)
    axes.set_ylabel(f"{job.target.name}, predicted", parse_math=False)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=150)
