"""Fits that are kept from one build to the next, under a hash of all that went into them.

A new lab file leaves most of a model's inputs as they were. What is recalled is what would be computed, so the folder
can be deleted at any time.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hessdb.model.numerics.storing import Tree, flattened, load_arrays, save_arrays
from hessdb.schema.plumbing.digests import digest_of
from hessdb.schema.plumbing.files import replacing


class Memory:
    """Without a folder it keeps nothing. `code` must change whenever the code or its libraries do."""

    def __init__(self, folder: Path | None = None, code: bytes = b"") -> None:
        self._folder, self._code = folder, code
        self._used: set[Path] = set()

    def recall(self, inputs: Tree, compute: Callable[[], Tree]) -> Tree:
        if self._folder is None:
            return compute()
        arrays = {name: np.ascontiguousarray(value) for name, value in flattened(inputs).items()}
        layout = [(name, array.shape, array.dtype) for name, array in arrays.items()]
        self._used.add(path := self._folder / f"{digest_of(self._code, layout, *arrays.values())}.npz")
        if not path.exists():
            result = compute()
            with replacing(path) as draft:
                save_arrays(draft, result)
        return load_arrays(path)

    def forget_unused(self) -> None:
        """So that the folder does not grow, and holds no trace of a withdrawn lab file, even from a killed build."""
        for path in set(self._folder.glob("*") if self._folder else ()) - self._used:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


NO_MEMORY = Memory()
