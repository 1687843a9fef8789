"""The keys of many plainly written formulas at once. `parse_formula` gives the same, ten times more slowly."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hessdb.schema.chemistry.compositions import Compositions, compositions_of, reordered
from hessdb.schema.chemistry.periodic import BY_ELECTRONEGATIVITY, SYMBOLS

_PLAIN = r"(?:[A-Z][a-z]?(?:[1-9][0-9]{0,5})?){2,8}"
_SYMBOL_OF_Z = pa.array(["", *SYMBOLS])
RANK_OF_Z = np.array([len(SYMBOLS), *map(BY_ELECTRONEGATIVITY.index, SYMBOLS)], dtype=np.uint8)  # padding goes last


def plain_keys(texts: pd.Series) -> pd.DataFrame:
    """The `key` and `atoms` of those texts that are just two or more different elements with whole counts."""
    texts = texts[texts.str.fullmatch(_PLAIN)]
    z, count = reordered(compositions_of(texts.tolist()), BY_ELECTRONEGATIVITY)
    is_unknown, is_repeat = (z == 0) & (count > 0), (z[:, 1:] == z[:, :-1]) & (z[:, 1:] > 0)

    keys = pd.array(keys_of(Compositions(z, count)), "str")
    parsed = pd.DataFrame({"key": keys, "atoms": count.sum(axis=1).astype(float)}, texts.index)
    return parsed[~is_unknown.any(axis=1) & ~is_repeat.any(axis=1)]


def keys_of(compositions: Compositions) -> pa.Array:
    """The compositions in smallest whole counts, as text. These are their keys if the elements are in key order."""
    z, count = compositions
    present = z > 0
    counts = (count // np.gcd.reduce(count, axis=1, keepdims=True))[present]
    digits = pc.if_else(counts > 1, pa.array(counts).cast(pa.string()), "")
    return joined_runs(pc.binary_join_element_wise(_SYMBOL_OF_Z.take(z[present]), digits, ""), present.sum(axis=1), "")


def joined_runs(texts: pa.Array, lengths: NDArray[np.integer], separator: str) -> pa.Array:
    """The first `lengths[0]` texts joined, then the next `lengths[1]`, and so on."""
    return pc.binary_join(pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)), texts), separator)
