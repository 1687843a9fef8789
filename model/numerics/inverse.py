"""The inverse of a covariance matrix, while other threads run.

SciPy's functions give the same numbers, but hold Python's lock throughout. A call through ctypes lets go of it.
"""

import ctypes

import numpy as np
from numba.extending import get_cython_function_address

from hessdb.model.numerics.arrays import Floats


def inverse_of(covariance: Floats) -> Floats:
    """Only the upper triangle is read."""
    matrix = np.array(covariance, np.float64, order="F")
    _in_place("dpotrf", matrix)
    _in_place("dpotri", matrix)
    return np.where(np.tri(len(matrix), dtype=bool), matrix.T, matrix)


def inverse_root(covariance: np.ndarray, diagonal: Floats) -> Floats:
    """The triangle R for which RᵀR is the inverse of a covariance with variances added to its diagonal."""
    matrix = np.ascontiguousarray(np.tril(covariance), np.float64).T
    matrix[np.diag_indices_from(matrix)] += diagonal
    _in_place("dpotrf", matrix)
    _in_place("dtrtri", matrix, b"N")
    return matrix.T


def _in_place(routine: str, matrix: Floats, *options: bytes) -> None:
    """One of LAPACK's, on the upper triangle of a matrix in Fortran's order."""
    size, failure = ctypes.c_int(len(matrix)), ctypes.c_int()
    call = ctypes.CFUNCTYPE(None)(get_cython_function_address("scipy.linalg.cython_lapack", routine))
    call(b"U", *options, ctypes.byref(size), matrix.ctypes, ctypes.byref(size), ctypes.byref(failure))
    if failure.value:
        raise np.linalg.LinAlgError("the covariance is not positive definite")
