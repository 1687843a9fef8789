"""The net under every mistake that gets through the reader: a user's values against the published ones."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hessdb.etl.rows.standardise import parse_compounds
from hessdb.schema.chemistry.compositions import compositions_of
from hessdb.schema.chemistry.formula import BINARY
from hessdb.schema.chemistry.periodic import N_Z, SYMBOLS
from hessdb.schema.chemistry.twins import twin_pairs
from hessdb.schema.chemistry.units import JOULES_IN_CALORIE

# In eV/atom, by the method of the known value: how far off a value still agrees, and where it is grossly contradicted.
AGREES_WITHIN = {"experiment": 0.1, "dft": 0.2}
GROSS_BEYOND = {"experiment": 0.3, "dft": 0.5}
# With no known value: how far a solid may lie above a mixture of binaries, or below its elements' lowest binary.
ABOVE_BINARIES, BELOW_BINARIES = 0.5, 0.75
# A slip explains a value if mending it lands within this share of what is expected.
SLIP_LANDS_WITHIN = 0.15
LARGEST_SHARE_FROM_OXIDES = 0.5  # of an enthalpy from the elements
TELLING_EV_ATOM = 0.2  # nearer zero, a value says nothing about a slip of the whole file
FEWEST_ROWS_OF_A_PATTERN = 2


def known_values(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The published rows of `measurements` and `dft_ground_states`. No user's file vouches for any."""
    methods = {"experiment": tables["measurements"], "dft": tables["dft_ground_states"]}
    known = pd.concat(
        rows[["formula", "source", "formation_energy_ev_atom"]].assign(method=m) for m, rows in methods.items()
    )
    known = known.set_axis(["twin", "known_source", "known_ev_atom", "known_method"], axis=1)
    known = known.astype({"twin": "str", "known_source": "str", "known_ev_atom": float})
    return known[~known["known_source"].str.contains(":")]


def symbols_in(formulas: pd.Series) -> list[str]:
    """Only compounds of these elements can bear on the formulas."""
    return [SYMBOLS[z - 1] for z in np.flatnonzero(np.bincount(compositions_of(formulas.tolist()).z.ravel())) if z]


def judge(energies: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """For each row of a file: `known_ev_atom`, `known_source`, a `doubt` in words, and whether it `is_gross`."""
    value = energies["formation_energy_ev_atom"]
    rows = energies.join(_witnesses(energies, known)).join(_bounds(energies["formula"], known))
    rows["expected"] = rows["known_ev_atom"].fillna(rows["mixture"])
    has_witness, gap = rows["known_ev_atom"].notna(), value - rows["expected"]
    is_far = gap.abs() > rows["known_method"].map(GROSS_BEYOND).astype(float)
    is_outside = ~has_witness & ((gap > ABOVE_BINARIES) | (value < rows["lowest"] - BELOW_BINARIES))
    disagrees = has_witness & rows["is_backed"].ne(True)

    is_telling = (has_witness & (rows["expected"].abs() > TELLING_EV_ATOM)) | is_outside
    fits = _slips_that_fit(rows[disagrees | is_telling]).reindex(rows.index, fill_value=False)
    is_explained = fits.any(axis=1) & (disagrees | is_outside)
    is_gross = is_outside | (disagrees & (is_far | is_explained))
    if (energies["method"] == "dft").any():
        # A calculation may be of any structure, so lying high is no fault in itself.
        is_lowest = value == value.groupby(energies["formula"]).transform("min")
        is_gross &= (gap < 0) | (is_explained & is_lowest)

    is_doubtful = is_gross | (gap.abs() > rows["known_method"].map(AGREES_WITHIN).astype(float))
    doubt = _in_words(rows[is_doubtful], fits[is_doubtful]).reindex(rows.index)
    votes = fits[is_telling & is_gross].sum()
    if votes.max() >= FEWEST_ROWS_OF_A_PATTERN and 2 * votes.max() > is_telling.sum():
        # Rows that are too small to show the slip, or that nothing checks, have most likely suffered it too.
        shares = ~is_gross & ~(is_telling & ~disagrees)
        doubt = doubt.mask(shares, f"most rows of the file that can be checked would agree if each {votes.idxmax()}")
        is_gross |= shares
    return rows[["known_ev_atom", "known_source"]].assign(doubt=doubt, is_gross=is_gross)


def _witnesses(energies: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Each row's most trusted known value, and whether any at all agrees with it."""
    twins = twin_pairs(energies["formula"].unique().tolist(), known["twin"].unique().tolist()).astype(
        {"formula": "str", "twin": "str"}
    )
    nearest = twins.merge(known, on="twin").sort_values(["difference", "known_ev_atom"])
    own = energies[["formula", "formation_energy_ev_atom"]].reset_index(names="row")
    pairs = own.merge(nearest.drop_duplicates(["formula", "known_source"]), on="formula")
    pairs["gap"] = (pairs["formation_energy_ev_atom"] - pairs["known_ev_atom"]).abs()
    agrees = pairs["gap"] <= pairs["known_method"].map(AGREES_WITHIN).astype(float)
    pairs = pairs.assign(is_backed=agrees.groupby(pairs["row"]).transform("any"), is_dft=pairs["known_method"] == "dft")
    best = pairs.sort_values(["is_dft", "gap", "known_source"]).drop_duplicates("row").set_index("row")
    return best[["known_ev_atom", "known_source", "known_method", "is_backed"]]


def _bounds(formulas: pd.Series, known: pd.DataFrame) -> pd.DataFrame:
    """The energy of a `mixture` of binaries with the same atoms, and the `lowest` binary of any two of them.

    The mixture pairs the most electronegative element with each other one, as far as there is enough of it.
    """
    is_binary = known["twin"].str.fullmatch(BINARY)
    # A measurement if there is one, and otherwise the most cautious calculation; then the lowest of each pair.
    binaries = known[is_binary].sort_values(["known_method", "known_ev_atom"], ascending=False).drop_duplicates("twin")
    # HF, with no energy, keeps the arrays two wide where no binary is known.
    pairs, energies = compositions_of(["HF", *binaries["twin"]]), [np.nan, *binaries["known_ev_atom"]]
    energy, anion_share = np.full((N_Z, N_Z), np.nan), np.zeros((N_Z, N_Z))
    shares = pairs.fraction[:, 1]
    for place in np.argsort(np.nan_to_num(energies, nan=np.inf))[::-1]:  # the lowest is written last
        cation, anion = pairs.z[place]
        energy[cation, anion], anion_share[cation, anion] = energies[place], shares[place]

    compositions = compositions_of(formulas.tolist())
    z, fraction, rows = compositions.z, compositions.fraction, np.arange(len(formulas))
    last = (z > 0).sum(axis=1) - 1  # keys run by rising electronegativity
    with_anion = z, z[rows, last, None]
    binary_atoms = np.where(energy[with_anion] < 0, fraction / (1 - anion_share[with_anion]), 0)
    needed = (binary_atoms * anion_share[with_anion]).sum(axis=1)
    supplied = fraction[rows, last] / np.maximum(needed, fraction[rows, last])
    lowest = np.zeros(len(z))
    for first, second in zip(*np.triu_indices(z.shape[1], 1), strict=True):
        lowest = np.fmin(lowest, energy[z[:, first], z[:, second]])
    is_covered = (~np.isnan(energy[with_anion])).sum(axis=1) == last
    mixture = supplied * np.nansum(binary_atoms * energy[with_anion], axis=1)
    return pd.DataFrame({"mixture": mixture, "lowest": np.where(is_covered, lowest, np.nan)}, formulas.index)


def _slips_that_fit(rows: pd.DataFrame) -> pd.DataFrame:
    value, expected = rows["formation_energy_ev_atom"], rows["expected"]
    atoms = parse_compounds(rows["source_formula"], typed=False)["atoms"]
    is_ternary_oxide = rows["formula"].astype("str").str.fullmatch("(?:[A-Z][a-z]?[0-9]*){2,}O[0-9]*")
    is_in = rows["source_unit"].astype("str").str.contains
    is_slight = value.abs() < LARGEST_SHARE_FROM_OXIDES * expected.abs()
    # What is next to nothing beside the expected value is from the oxides, however roughly those are known.
    with_oxides = (value + rows["mixture"]).mask(value.abs() < SLIP_LANDS_WITHIN * expected.abs(), expected)
    mended = {
        "has the wrong sign": -value,
        "is in kcal, not kJ": (value * JOULES_IN_CALORIE).where(is_in("J")),
        "is in kJ, not kcal": (value / JOULES_IN_CALORIE).where(is_in("cal")),
        "is per atom, not per formula": (value * atoms).where(~is_in("atom")),
        "is per formula, not per atom": (value / atoms).where(is_in("atom")),
        "is in a unit 1000 times larger": value * 1000,
        "is from the oxides (--from oxides)": with_oxides.where(is_ternary_oxide & is_slight),
        "is from the elements (--from elements)": (value - rows["mixture"]).where(
            is_ternary_oxide & ("oxides" in rows)
        ),
    }
    # It must also close most of the gap, or any small change would fit.
    within = np.minimum(SLIP_LANDS_WITHIN * expected.abs(), (value - expected).abs() / 3)
    misses = pd.DataFrame({slip: (energy - expected).abs() for slip, energy in mended.items()})
    return misses.lt(within, axis=0)


def _in_words(rows: pd.DataFrame, fits: pd.DataFrame) -> pd.Series:
    def sentence(own: float, source: object, expected: float, fit: np.ndarray) -> str:
        witness = f"{source} has" if isinstance(source, str) else "a mixture of its binary compounds has"
        advice = f"; they would agree if it {' or '.join(fits.columns[fit])}" if fit.any() else ""
        return f"{own:.3f} eV/atom, where {witness} {expected:.3f}{advice}"

    columns = rows["formation_energy_ev_atom"], rows["known_source"], rows["expected"], fits.to_numpy()
    return pd.Series(list(map(sentence, *columns)), rows.index, dtype="str")
