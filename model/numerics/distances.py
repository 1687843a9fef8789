"""Euclidean distances as one matrix product, since |a - b|² = -2 a·b + |a|² + |b|²."""

import numpy as np


def distances(rows: np.ndarray) -> np.ndarray:
    """Between every two."""
    return distances_to(rows, ends_of(rows))


def ends_of(rows: np.ndarray) -> np.ndarray:
    """b's side of the product, which can be kept for many a."""
    return np.vstack([-2 * rows.T, np.ones(len(rows), dtype=rows.dtype), (rows * rows).sum(axis=1)])


def distances_to(rows: np.ndarray, ends: np.ndarray) -> np.ndarray:
    squares = np.column_stack([rows, (rows * rows).sum(axis=1), np.ones(len(rows), dtype=rows.dtype)]) @ ends
    return np.sqrt(np.abs(squares, out=squares), out=squares)
