"""What one pass over the candidates asks: which best explain a residual, beside some held terms?

Each (held terms, residual) is a context, and one pass serves several.
"""

from dataclasses import dataclass

import numpy as np

from hessdb.model.sisso.blocks import CHUNK
from hessdb.model.sisso.exact import Criteria
from hessdb.model.sisso.problem import Problem
from hessdb.model.sisso.sieve import Directions
from hessdb.model.sisso.space import LARGEST


@dataclass(frozen=True)
class Query:
    size: int  # candidates wanted for each context
    criteria: Criteria
    directions: Directions
    taken: np.ndarray  # fingerprints of candidates that are not wanted

    @classmethod
    def of(
        cls,
        problem: Problem,
        vectors: np.ndarray,
        size: int,
        centre: bool,
        magnitudes: tuple[float, float] | None = None,
        taken: np.ndarray | None = None,
    ) -> "Query":
        """`vectors` is [context, held terms and then the residual, sample].

        All are weighted and, within each task, centred and mutually orthogonal; held terms have unit length or none.
        """
        vectors = vectors.copy()
        vectors[:, -1] /= np.linalg.norm(vectors[:, -1], axis=1, keepdims=True)
        roots = problem.root_weights
        constant = np.zeros_like(roots)
        if centre:
            for rows in problem.segments:
                constant[rows] = roots[rows] / np.linalg.norm(roots[rows])
        probes = np.random.default_rng(0).standard_normal((2, len(roots)))
        probes /= np.linalg.norm(probes, axis=1, keepdims=True)
        smallest, largest = magnitudes or (0, np.inf)
        limits = float(max(smallest, 1 / LARGEST)), float(min(largest, LARGEST))
        criteria = Criteria(vectors, probes, roots, constant**2, problem.bounds, *limits)
        return cls(
            size, criteria, _directions(problem, vectors, constant), np.empty(0, int) if taken is None else taken
        )

    @property
    def n_contexts(self) -> int:
        return len(self.criteria.vectors)


def _directions(problem: Problem, vectors: np.ndarray, constant: np.ndarray) -> Directions:
    """Contexts share the target and many terms, so a few directions span all their vectors."""
    stacked = vectors.reshape(-1, vectors.shape[-1])
    bases = []
    for rows in problem.segments:
        _, strengths, basis = np.linalg.svd(stacked[:, rows], full_matrices=False)
        bases.append(basis[strengths > 1e-8])
    count = 1 + max(map(len, bases))
    directions = np.zeros((count + count % 2, len(constant)))
    directions[0] = constant
    mixes = np.zeros((len(vectors), len(bases), vectors.shape[1], len(directions)), dtype=np.float32)
    for task, (rows, basis) in enumerate(zip(problem.segments, bases, strict=True)):
        directions[1 : 1 + len(basis), rows] = basis
        mixes[:, task, :, 1 : 1 + len(basis)] = vectors[:, :, rows] @ basis.T
    # Each step of a sum, each conversion and each step of a mix rounds once.
    roundings = min(CHUNK, len(constant)) + len(constant) / CHUNK + count + 12
    error = roundings * 2.0**-24 * np.sqrt(count - 1)
    return Directions(directions.astype(np.float32), problem.bounds, mixes, float(error))
