"""Many keys at once: as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, N_Z

_Z_OF_LETTERS = np.zeros((128, 128), dtype=np.int64)
for _symbol, _z in ATOMIC_NUMBER.items():
    _Z_OF_LETTERS[ord(_symbol[0]), ord(_symbol[1:] or "\0")] = _z
# A random number for each element. Stored models' folds follow from these, so they must never change.
CODE_OF_Z = np.random.PCG64(0).random_raw(N_Z).view(np.int64) * (np.arange(N_Z) > 0)


class Compositions(NamedTuple):
    """One row a key and one column an element, in the key's order, padded with zeros."""

    z: NDArray[np.int64]
    count: NDArray[np.int64]  # type: ignore[assignment]

    @property
    def fraction(self) -> NDArray[np.float64]:
        return self.count / self.count.sum(axis=1, keepdims=True)


def compositions_of(keys: Iterable[str]) -> Compositions:
    """Decode keys (not other spellings), in one pass over their bytes."""
    keys = list(keys)
    text = np.frombuffer("\n".join([*keys, ""]).encode("ascii"), dtype=np.uint8)
    starts = np.flatnonzero((text >= ord("A")) & (text <= ord("Z")))
    has_second = text[starts + 1] >= ord("a")
    z = _Z_OF_LETTERS[text[starts], text[starts + 1] * has_second]

    count = np.zeros(len(starts), dtype=np.int64)
    reading, position = np.arange(len(starts)), starts + 1 + has_second
    while len(reading):
        digit = text[position] - np.uint8(ord("0"))
        reading, position, digit = reading[digit < 10], position[digit < 10] + 1, digit[digit < 10]
        count[reading] = 10 * count[reading] + digit

    sizes = np.diff(np.searchsorted(starts, np.flatnonzero(text == ord("\n"))), prepend=0)
    present = np.arange(sizes.max(initial=1)) < sizes[:, None]
    padded = Compositions(*np.zeros((2, *present.shape), dtype=np.int64))
    padded.z[present], padded.count[present] = z, np.maximum(count, 1)
    return padded


def system_numbers(compositions: Compositions) -> NDArray[np.int64]:
    """A number for each row, equal where the elements are the same."""
    z = pd.DataFrame(compositions.z)
    return z.groupby(list(z.columns), sort=False).ngroup().to_numpy()


def system_codes(compositions: Compositions) -> NDArray[np.int64]:
    """A hash of each row's elements."""
    return CODE_OF_Z[compositions.z].sum(axis=1)


def may_share_a_system(compositions: Compositions, others: Compositions) -> NDArray[np.bool_]:
    """A quick sieve: true of each row with the same elements as one of the others, and of hardly any more."""
    return pd.Index(system_codes(compositions)).isin(system_codes(others))


def rows_of(compositions: Compositions, rows: NDArray[np.integer | np.bool_] | slice) -> Compositions:
    return Compositions(compositions.z[rows], compositions.count[rows])


def reordered(compositions: Compositions, symbols: Sequence[str]) -> Compositions:
    """With each row's elements in the order of `symbols`, which lists them all."""
    rank_of_z = np.array([len(symbols), *map(symbols.index, ATOMIC_NUMBER)], dtype=np.uint8)  # padding stays last
    order = np.argsort(rank_of_z[compositions.z], axis=1)
    order += np.arange(len(order))[:, None] * order.shape[1]  # as places in the flattened arrays, which is quicker
    return Compositions(compositions.z.take(order), compositions.count.take(order))


def joined(parts: Sequence[Compositions]) -> Compositions:
    """One after another, padded to the widest."""
    ends = np.cumsum([len(part.z) for part in parts])
    whole = np.zeros((2, ends[-1], max(part.z.shape[1] for part in parts)), dtype=np.int64)
    for part, end in zip(parts, ends, strict=True):
        whole[:, end - len(part.z) : end, : part.z.shape[1]] = part
    return Compositions(*whole)


def packed(compositions: Compositions) -> dict[str, np.ndarray]:
    """In the smallest types, for storing."""
    return {"z": compositions.z.astype(np.uint8), "count": compositions.count.astype(np.int32)}


def unpacked(arrays: Mapping[str, np.ndarray]) -> Compositions:
    return Compositions(arrays["z"].astype(np.int64), arrays["count"].astype(np.int64))
