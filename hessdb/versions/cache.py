"""Where copies of other versions are kept."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

CHECKOUTS = Path(".dvc/tmp/hessdb")  # ignored by git and DVC, and safe to delete
_UNTOUCHED: set[Path] = set()


def cache_folder(root: Path) -> Path:
    """The project's own, or in a project that cannot be written to, one that lasts as long as this process."""
    if root.resolve() not in _UNTOUCHED:
        with suppress(OSError):
            (root / CHECKOUTS).mkdir(parents=True, exist_ok=True)
        if os.access(root / CHECKOUTS, os.W_OK):
            return root / CHECKOUTS
    return Path(_temporary().name)


def leave_untouched(root: Path) -> None:
    """From now on, this process treats the project as one that it cannot write to."""
    _UNTOUCHED.add(root.resolve())


@cache
def _temporary() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="hessdb-")
