"""The inverse of a covariance matrix, while other threads run.

SciPy's `inv` gives the same numbers, but holds Python's lock throughout. A call through ctypes lets go of it.
"""

import ctypes

import numpy as np
from numba.extending import get_cython_function_address

from hessdb.model.numerics.arrays import Floats

_INTEGER = ctypes.POINTER(ctypes.c_int)
_ROUTINE = ctypes.CFUNCTYPE(None, ctypes.c_char_p, _INTEGER, ctypes.c_void_p, _INTEGER, _INTEGER)
_FACTORISE, _INVERT = (
    _ROUTINE(get_cython_function_address("scipy.linalg.cython_lapack", name)) for name in ("dpotrf", "dpotri")
)


def inverse_of(covariance: Floats) -> Floats:
    """Only the upper triangle is read."""
    matrix = np.array(covariance, np.float64, order="F")
    size, failure = ctypes.c_int(len(matrix)), ctypes.c_int()
    for routine in (_FACTORISE, _INVERT):
        routine(b"U", size, matrix.ctypes.data, size, failure)
        if failure.value:
            raise np.linalg.LinAlgError("the covariance is not positive definite")
    return np.where(np.tri(len(matrix), dtype=bool), matrix.T, matrix)
