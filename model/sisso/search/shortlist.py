"""The best distinct entries seen so far. The outcome does not depend on the order in which they arrive."""

import numpy as np

CONTEXT, SCORE, IDENTITY, PAYLOAD = range(4)
_SCATTER = 0x1E3779B97F4A7C15  # its multiples lie far apart, so that contexts do not share identities


class Shortlist:
    """Keeps `size` rows of integers for each context: highest score first, and then lowest payload.

    Of rows with the same identity only the first is kept. `floors` holds the score that a newcomer must reach.
    """

    def __init__(self, size: int, floors: np.ndarray, payload_width: int = 1) -> None:
        self.size = size
        self.floors = floors
        self._kept = np.empty((0, PAYLOAD + payload_width), dtype=np.int64)
        self._waiting: list[np.ndarray] = []

    @classmethod
    def empty(cls, size: int, n_contexts: int = 1, payload_width: int = 1) -> "Shortlist":
        """With floors of zero, which every score reaches."""
        return cls(size, np.zeros(n_contexts, dtype=np.int64), payload_width)

    def add(self, rows: np.ndarray) -> None:
        self._waiting.append(rows[rows[:, SCORE] >= self.floors[rows[:, CONTEXT]]])
        if sum(map(len, self._waiting)) >= max(self.size // 2, self.size - len(self._kept)):
            self._merge()

    def unranked(self) -> np.ndarray:
        return np.concatenate([self._kept, *self._waiting])

    def ranked(self) -> np.ndarray:
        self._merge()
        return self._kept

    def _merge(self) -> None:
        rows = self.unranked()
        rows = rows[np.lexsort((*rows[:, PAYLOAD:].T[::-1], -rows[:, SCORE], rows[:, CONTEXT]))]
        rows = rows[np.sort(np.unique(rows[:, IDENTITY] + rows[:, CONTEXT] * _SCATTER, return_index=True)[1])]
        rank = ranks(rows[:, CONTEXT])
        last = rows[rank == self.size - 1]
        self.floors = self.floors.copy()  # tiles in flight may still be reading the old ones
        self.floors[last[:, CONTEXT]] = last[:, SCORE]
        self._kept, self._waiting = rows[rank < self.size], []


def ranks(contexts: np.ndarray) -> np.ndarray:
    """The place of each entry within its context, given their sorted contexts."""
    return np.arange(len(contexts)) - np.searchsorted(contexts, np.arange(contexts.max(initial=0) + 1))[contexts]
