"""Files that are either whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    """A scratch path, for a file or a folder, that becomes `destination` in one step if the block succeeds."""
    with scratch_beside(destination) as scratch:
        draft = scratch / destination.name
        yield draft
        flush_to_disk(draft)
        draft.replace(destination)


@contextmanager
def scratch_beside(destination: Path) -> Iterator[Path]:
    """An empty folder on the same disk, for one writer at a time. It replaces what a killed writer left."""
    scratch = destination.with_name(f".{destination.name}.partial")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock := Path(f"{scratch}.lock")):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.unlink(missing_ok=True)  # while it is held: filelock then has a waiting writer make a new one


def flush_to_disk(path: Path) -> None:
    """Without this, a power cut after a rename can leave an empty file under the new name."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
