"""The innermost loops: sums over rows, for a few features against a panel of others, held in registers.

A panel is a matrix with a row for each sample and a lane for each feature.
"""

from typing import Any

import numpy as np

from hessdb.model.sisso.kernels.simd import LANES64, aligned_zeros, full, inlined, kernel, load, magnitude, splat, store

BLOCK = 6  # features on the left of each product
CHUNK = 128  # samples summed at a time: they fit the first cache, and short sums keep rounding small


@inlined
def _add(out: np.ndarray, index: tuple[int, ...], value: Any) -> None:
    store(out, index, load(out, index) + value)


@inlined
def _accumulate(left: np.ndarray, panel: np.ndarray, start: int, stop: int, out: np.ndarray, square: bool) -> None:
    s0 = s1 = s2 = s3 = s4 = s5 = full(out, 0)
    for n in range(start, stop):
        b = load(panel, (n, 0))
        if square:
            b = b * b
        s0 = s0 + splat(left, (0, n)) * b
        s1 = s1 + splat(left, (1, n)) * b
        s2 = s2 + splat(left, (2, n)) * b
        s3 = s3 + splat(left, (3, n)) * b
        s4 = s4 + splat(left, (4, n)) * b
        s5 = s5 + splat(left, (5, n)) * b
    _add(out, (0, 0), s0)
    _add(out, (1, 0), s1)
    _add(out, (2, 0), s2)
    _add(out, (3, 0), s3)
    _add(out, (4, 0), s4)
    _add(out, (5, 0), s5)


@kernel
def add_products(left: np.ndarray, panel: np.ndarray, start: int, stop: int, out: np.ndarray) -> None:
    """out[i] += Σ left[i, n] × panel[n], for n from start up to stop."""
    _accumulate(left, panel, start, stop, out, False)


@kernel
def add_products_with_squares(left: np.ndarray, panel: np.ndarray, start: int, stop: int, out: np.ndarray) -> None:
    """out[i] += Σ left[i, n] × panel[n]²."""
    _accumulate(left, panel, start, stop, out, True)


@kernel
def add_distances(
    left: np.ndarray, panel: np.ndarray, directions: np.ndarray, start: int, stop: int, out: np.ndarray
) -> None:
    """out[k, i] += Σ directions[k, n] × |left[i, n] − panel[n]|, for two directions."""
    for i in range(0, BLOCK, 3):
        s0 = s1 = s2 = t0 = t1 = t2 = full(out, 0)
        for n in range(start, stop):
            b, u, v = load(panel, (n, 0)), splat(directions, (0, n)), splat(directions, (1, n))
            distance = magnitude(splat(left, (i, n)) - b)
            s0, t0 = s0 + distance * u, t0 + distance * v
            distance = magnitude(splat(left, (i + 1, n)) - b)
            s1, t1 = s1 + distance * u, t1 + distance * v
            distance = magnitude(splat(left, (i + 2, n)) - b)
            s2, t2 = s2 + distance * u, t2 + distance * v
        _add(out, (0, i, 0), s0)
        _add(out, (0, i + 1, 0), s1)
        _add(out, (0, i + 2, 0), s2)
        _add(out, (1, i, 0), t0)
        _add(out, (1, i + 1, 0), t1)
        _add(out, (1, i + 2, 0), t2)


def padded(count: int, step: int) -> int:
    """The next whole number of blocks or panels."""
    return count + -count % step


def panels_of(values: np.ndarray) -> np.ndarray:
    """Rows of values as panels of doubles, padded with zeros."""
    size, n_rows = values.shape
    panels = aligned_zeros((padded(size, LANES64) // LANES64, n_rows, LANES64), np.float64)
    pack(values, np.arange(size), np.ones(size), 1, np.ones(n_rows), panels)
    return panels


@kernel
def pack(
    values: np.ndarray, features: np.ndarray, scales: np.ndarray, power: int, row_scales: np.ndarray, panels: np.ndarray
) -> None:
    """Lays out (values[feature] × scale) ** power × row_scales as panels; the power is 1 or −1."""
    n_samples, lanes = panels.shape[1:]
    for panel in range(len(panels)):
        for start in range(0, n_samples, CHUNK):
            for column in range(panel * lanes, min(len(features), (panel + 1) * lanes)):
                source = values[features[column], start : start + CHUNK]
                target = panels[panel, start : start + CHUNK, column - panel * lanes]
                scale, row_scale = scales[column], row_scales[start : start + CHUNK]
                for n in range(len(source)):
                    value = source[n] * scale
                    target[n] = (value if power > 0 else 1 / value) * row_scale[n]
