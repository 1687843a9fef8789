"""The tables that follow from which compositions are reported."""

import numpy as np
import pandas as pd
import pyarrow as pa

from hessdb.schema.chemistry.compositions import Compositions, compositions_of, reordered
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.chemistry.names import ANIONS, CUSTOMARY, MAY_HOLD_A_GROUP, name_of, usual_name
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, BY_CHARGE, BY_IUPAC, SYMBOLS
from hessdb.schema.chemistry.plain_formulas import joined_runs, keys_of
from hessdb.schema.chemistry.twins import twin_pairs

PER_ATOM = ("ssub", "iit")  # so their formulas say nothing of the formula unit


def compound_tables(energies: pd.DataFrame) -> dict[str, pd.DataFrame]:
    keys = energies["formula"].astype("str").drop_duplicates().sort_values(ignore_index=True)
    compositions = compositions_of(keys.tolist())
    alphabetical = reordered(compositions, sorted(SYMBOLS))
    elements = _compound_elements(keys, alphabetical)
    n_elements = np.count_nonzero(compositions.z, axis=1)
    compounds = pd.DataFrame(
        {
            "formula": keys,
            "name": _names(keys, compositions, energies[energies["method"] != "dft"]),
            "chemical_system": joined_runs(pa.array(elements["symbol"]).cast(pa.string()), n_elements, "-").to_pandas(),
            "n_elements": n_elements,
        }
    )
    spellings = _spellings(compounds, energies[energies["method"] == "experiment"])
    return {"compounds": compounds, "compound_elements": elements, "spellings": spellings}


def twins_of(energies: pd.DataFrame) -> pd.DataFrame:
    measured = energies.loc[energies["method"] == "experiment", "formula"]
    return twin_pairs(measured.unique().tolist(), energies["formula"].unique().tolist())


def _names(keys: pd.Series, compositions: Compositions, reported: pd.DataFrame) -> pd.Series:
    """As the compilations write a compound, or else by rule. Most have no groups, and only their order changes."""
    written: dict[str, set[str]] = {key: set() for key in reported["formula"].tolist()}
    for key, text in reported.loc[~reported["source"].isin(PER_ATOM), ["formula", "source_formula"]].to_numpy():
        written[key].add(text)
    is_special = keys.isin(written.keys() | CUSTOMARY) | keys.str.contains(MAY_HOLD_A_GROUP)
    is_salt = np.isin(compositions.z, [ATOMIC_NUMBER[symbol] for symbol in ANIONS]).any(axis=1, keepdims=True)
    as_salts, as_alloys = (np.array(reordered(compositions, order)) for order in (BY_CHARGE, BY_IUPAC))
    names = keys_of(Compositions(*np.where(is_salt, as_salts, as_alloys))).to_pandas()
    names[is_special] = [
        usual_name(key, written[key]) if key in written else name_of(key, counts_of(key))
        for key in keys[is_special].tolist()
    ]
    return names


def _compound_elements(keys: pd.Series, compositions: Compositions) -> pd.DataFrame:
    rows, _ = present = np.nonzero(compositions.z)
    amount = compositions.count[present]
    return pd.DataFrame(
        {
            "formula": keys.array.take(rows),
            "symbol": pd.array(SYMBOLS, dtype="str").take(compositions.z[present] - 1),
            "amount": amount,
            "fraction": amount / compositions.count.sum(axis=1)[rows],
        }
    )


def _spellings(compounds: pd.DataFrame, measured: pd.DataFrame) -> pd.DataFrame:
    """The key, the name, a binary's other order, and whatever an experimental source wrote."""
    binaries = compounds[compounds["n_elements"] == 2]
    swapped = binaries["formula"].str.replace(r"^([A-Z][a-z]?\d*)(.*)$", r"\2\1", regex=True)
    spellings = [
        compounds.assign(spelling=compounds["formula"]),
        compounds.assign(spelling=compounds["name"]),
        binaries.assign(spelling=swapped),
        measured.assign(spelling=measured["source_formula"]),
    ]
    return pd.concat(frame[["spelling", "formula"]] for frame in spellings).drop_duplicates("spelling")
