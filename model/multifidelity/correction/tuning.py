"""The kernel's amplitudes and length scales, learnt from the training rows alone.

They maximise how well each row is predicted from the others, under Student's t, so that wrong measurements weigh
little. Each step of the descent uses one neighbourhood of compounds, since the cost is the cube of the rows.
"""

import numpy as np

from hessdb.model.multifidelity.correction.kernel import (
    PARTS,
    SMOOTH,
    TERMS,
    Blocks,
    Kernel,
    Scales,
    product,
    size_of,
    stretched,
    with_relatives,
)
from hessdb.model.multifidelity.correction.points import Points
from hessdb.model.multifidelity.correction.posterior import extra_variance, leave_one_out
from hessdb.model.numerics.arrays import Floats
from hessdb.model.numerics.distances import distances
from hessdb.model.numerics.inverse import inverse_root

# These shape the scales, and play no part once those are stored.
NEIGHBOURHOOD = 320  # rows; a step then takes a few milliseconds
VISITS = 9  # how often a row is drawn, on average
FEWEST_STEPS = 30
RATE = 0.1  # of Adam, at first; it falls to zero
DEGREES_OF_FREEDOM = 4
FIRST_AMPLITUDE_EV_ATOM, FIRST_NUGGET_EV_ATOM = 0.05, 0.02
_MEAN_MEMORY, _SQUARE_MEMORY = 0.8, 0.98


def tuned_scales(points: Points, energies: Floats, uncertainties: Floats) -> Scales:
    scales = first_scales(points.blocks)
    means, squares = ({name: np.zeros_like(value) for name, value in scales.items()} for _ in range(2))
    rng, n_rows = np.random.default_rng(0), len(energies)
    n_steps = max(FEWEST_STEPS, VISITS * n_rows // NEIGHBOURHOOD)
    extra, targets, dots = np.zeros(n_rows), energies - points.base, dots_of(points)
    for step in range(1, n_steps + 1):
        kinship = dots["elements"][rng.integers(n_rows)]
        rows = np.sort(np.argsort(-kinship / kinship.std().clip(1e-9) + rng.normal(size=n_rows))[:NEIGHBOURHOOD])
        near = {name: points.blocks[name][rows] for name in (*SMOOTH, "trend", "size")}
        near |= {name: each.take(rows[:, None] * n_rows + rows) for name, each in dots.items()}
        _, slopes, extra[rows] = loss_of(near, targets[rows], uncertainties[rows], extra[rows], scales)
        rate = RATE * (1 - (step - 1) / n_steps) * np.sqrt(1 - _SQUARE_MEMORY**step) / (1 - _MEAN_MEMORY**step)
        for name, slope in slopes.items():
            means[name] += (1 - _MEAN_MEMORY) * (slope - means[name])
            squares[name] += (1 - _SQUARE_MEMORY) * (slope**2 - squares[name])
            scales[name] = scales[name] - rate * means[name] / np.sqrt(squares[name] + squares[name].mean() + 1e-12)
    return scales


def dots_of(points: Points) -> Blocks:
    """The dot products of every two compounds' parts, which no scale changes."""
    kernel = Kernel(with_relatives(points.blocks, points.relatives), points.relatives, first_scales(points.blocks))
    return {name: kernel.factor(name, points.blocks) for name in PARTS}


def first_scales(blocks: Blocks) -> Scales:
    """A start that favours no feature: typical compounds are about one length scale apart."""
    scales = {name: np.log([FIRST_AMPLITUDE_EV_ATOM]) for name in TERMS}
    for name in ("trend", *SMOOTH):
        n_columns = blocks[name].shape[1]
        scales[name] = np.full(n_columns, -0.5 * np.log(n_columns))
    return scales | {"size": np.zeros(blocks["size"].shape[1]), "noise": np.log([FIRST_NUGGET_EV_ATOM, 1])}


def noises(blocks: Blocks, uncertainties: Floats, scales: Scales) -> Floats:
    """Two rows of variances: what a compound shares with no other, and the error of its measurement."""
    return (np.exp(scales["noise"])[:, None] * [size_of(blocks, scales), uncertainties]) ** 2


def loss_of(
    blocks: Blocks, targets: Floats, uncertainties: Floats, extra: Floats, scales: Scales
) -> tuple[float, Scales, Floats]:
    """The loss, its slope along each scale, and the rows' next extra variances. Parts are given as `dots_of`."""
    size, trend = size_of(blocks, scales), stretched(blocks, "trend", scales)
    sizes, terms, fading = np.outer(size, size), {}, {}
    for name, term in TERMS.items():
        terms[name] = product(name, [sizes, *(blocks[part] for part in term.parts)], scales)
        if term.smooth_in:
            distance = distances(stretched(blocks, term.smooth_in, scales))
            fading[term.smooth_in] = terms[name] * np.exp(-distance)
            terms[name] = fading[term.smooth_in] * (1 + distance)
    shared, noise = sum(terms.values()), noises(blocks, uncertainties, scales)
    root = inverse_root(shared + trend @ trend.T, noise.sum(axis=0) + extra)
    weights, precisions = leave_one_out(root, targets)
    misses, variances = weights / precisions, 1 / precisions - extra  # a row's own extra variance does not excuse it
    spread = DEGREES_OF_FREEDOM * variances + misses**2
    loss = np.sum((DEGREES_OF_FREEDOM + 1) * np.log(spread) - DEGREES_OF_FREEDOM * np.log(variances)) / 2

    # The chain rule, through the misses and variances, then w and P_ii, to the covariance: dP = -P dK P.
    on_miss = (DEGREES_OF_FREEDOM + 1) * misses / spread
    on_variance = DEGREES_OF_FREEDOM * ((DEGREES_OF_FREEDOM + 1) / spread - 1 / variances) / 2
    on_precision = -(on_miss * weights + on_variance) / precisions**2
    rounded = root.astype(np.float32)
    inverse = rounded.T @ rounded
    through_weights = np.outer(inverse @ (on_miss / precisions / 2).astype(np.float32), weights.astype(np.float32))
    pull = -((inverse * on_precision.astype(np.float32)) @ inverse + through_weights + through_weights.T)

    slopes = {name: np.array([2.0 * np.vdot(pull, term)]) for name, term in terms.items()}
    for name, faded in fading.items():  # Matérn's kernel changes by -exp(-d) (a - b)² with the log of a column's scale
        columns, weighted = stretched(blocks, name, scales), pull * faded
        slopes[name] = 2.0 * ((columns * (weighted @ columns)).sum(axis=0) - weighted.sum(axis=1) @ columns**2)
    slopes["trend"] = 2.0 * (trend * (pull @ trend)).sum(axis=0)
    slopes["noise"] = 2.0 * noise @ pull.diagonal()
    slopes["size"] = 2.0 * ((pull * shared).sum(axis=1) + pull.diagonal() * noise[0]) @ blocks["size"]
    return float(loss), slopes, extra_variance(misses, variances)
