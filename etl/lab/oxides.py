"""Hess's law through the binary oxides: from the elements = from the oxides + the oxides' own enthalpies."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from hessdb.etl.spreadsheets.numerals import read_numbers
from hessdb.schema.chemistry.compositions import Compositions, compositions_of
from hessdb.schema.chemistry.formula import parse_formula
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, N_Z, SYMBOLS
from hessdb.schema.chemistry.units import parse_unit
from hessdb.schema.plumbing.errors import HessdbError

# Where calorimetrists agree on the oxide. For Fe, Mn, Co, Cu, Ce, U and the rest, they do not.
USUAL_OXIDES = """
    Li2O Na2O K2O Rb2O Cs2O Ag2O BeO MgO CaO SrO BaO NiO ZnO CdO PbO B2O3 Al2O3 Ga2O3 In2O3 Bi2O3 Cr2O3 Sc2O3 Y2O3
    La2O3 Nd2O3 Sm2O3 Eu2O3 Gd2O3 Dy2O3 Ho2O3 Er2O3 Tm2O3 Yb2O3 Lu2O3 SiO2 GeO2 SnO2 TiO2 ZrO2 HfO2 ThO2
    P2O5 V2O5 Nb2O5 Ta2O5 MoO3 WO3
""".split()  # noqa: SIM905
OXYGEN_GAS = "O2"
_BALANCED_WITHIN = 0.002  # of the atoms, which is as far as rounded counts move the oxygen
_EV_IN_KJ_MOL = parse_unit("kJ/mol").ev
_O = ATOMIC_NUMBER["O"]


class Oxide(NamedTuple):
    z: int  # of the cation
    # By the cation:
    oxygen: float
    ev: float  # NaN if it has no value
    uncertainty_ev: float  # 0 if none is stated
    text: str


def oxide_sums(formulas: pd.Series, named: list[str], recommended: pd.DataFrame) -> pd.DataFrame:
    """For each key, its `oxides` with their `oxides_ev_atom` and its `uncertainty`, or the `reason` why it has none.

    `named` are the user's: `Fe2O3`, `TiO2=-944.0±0.8` in kJ/mol, or `O2`. The oxygen's balance chooses among them.
    """
    values = recommended.set_index("formula")
    own: dict[int, list[Oxide]] = defaultdict(list)
    for oxide in (_oxide(text, values) for text in dict.fromkeys(named) if text != OXYGEN_GAS):
        own[oxide.z].append(oxide)
    options = {oxide.z: [oxide] for oxide in (_oxide(text, values) for text in USUAL_OXIDES)} | own
    compositions = compositions_of(formulas.tolist())
    tries = pd.concat(_through(oxides, compositions) for oxides in product(*options.values()))

    is_balanced = tries["imbalance"].abs() <= _BALANCED_WITHIN
    takes_gas = (OXYGEN_GAS in named) & ~is_balanced.groupby(level=0).transform("any") & tries["imbalance"].notna()
    fits = tries[is_balanced | takes_gas]
    fits = fits.assign(
        oxides=fits["oxides"].where(fits["imbalance"].abs() <= _BALANCED_WITHIN, fits["oxides"] + "; O2")
    )
    sums = fits[~fits.index.duplicated()].reindex(range(len(formulas)))
    n_ways = fits.groupby(level=0)["oxides"].nunique().reindex(sums.index, fill_value=0)

    lacks = (compositions.z > 0) & (compositions.z != _O) & ~np.isin(compositions.z, list(options))
    lacking = pd.Series(pd.array(["", *SYMBOLS], dtype="str").take((compositions.z * lacks).max(axis=1)))
    reason = pd.Series(None, sums.index, dtype="str").case_when(
        [
            (~(compositions.z == _O).any(axis=1), "it has no oxygen, so it does not form from oxides"),
            (lacking != "", "which oxide of " + lacking + " is meant? Name it, as in --oxide Fe2O3"),
            (n_ways == 0, "its oxygen does not balance; name its oxides with --oxide, and O2 if gas takes part"),
            (n_ways > 1, "it could form from the named oxides in several ways; keep it in a file of its own"),
            (sums["oxides_ev_atom"].isna(), "give the missing value as in --oxide TiO2=-944.0±0.8: " + sums["oxides"]),
        ]
    )
    sums = sums[["oxides", "oxides_ev_atom", "uncertainty"]].where(reason.isna(), axis=0)
    return sums.assign(reason=reason).set_index(formulas.index)


def check_oxides(named: list[str], recommended: pd.DataFrame) -> None:
    """A slip in one must show when the file is added, even if only the build will use it."""
    for text in set(named) - {OXYGEN_GAS}:
        _oxide(text, recommended.set_index("formula"))


def _oxide(text: str, recommended: pd.DataFrame) -> Oxide:
    name, _, given = (part.strip() for part in text.partition("="))
    formula = parse_formula(name)
    cations = {symbol: float(count) for symbol, count in formula.amounts.items() if symbol != "O"}
    if len(cations) != 1 or "O" not in formula.amounts:
        raise HessdbError(f"--oxide {text}: {name} is not a binary oxide")
    if given:
        kj, spread = read_numbers(pd.Series([given], dtype="str"), "point").iloc[0]
        if np.isnan(kj):
            raise HessdbError(f"--oxide {text}: write its enthalpy in kJ/mol, as in TiO2=-944.0±0.8")
        source = "as given"
    elif formula.phase:
        raise HessdbError(f"--oxide {text}: give the enthalpy of that phase in kJ/mol, as in TiO2=-944.0±0.8")
    else:
        row = recommended.reindex([formula.key]).iloc[0]
        kj, spread = (
            row[["formation_energy_ev_atom", "uncertainty_ev_atom"]].astype(float) * formula.atoms / _EV_IN_KJ_MOL
        )
        source = row["source"]
    error_bar = ", no stated uncertainty" if np.isnan(spread) else f" ± {spread:.1f}"
    described = f"{name} has no recommended value" if np.isnan(kj) else f"{name} {kj:.1f} kJ/mol{error_bar} ({source})"
    ((symbol, count),) = cations.items()
    ev, uncertainty = np.array([kj, np.nan_to_num(spread)]) * _EV_IN_KJ_MOL / count
    return Oxide(ATOMIC_NUMBER[symbol], float(formula.amounts["O"]) / count, ev, uncertainty, described)


def _through(oxides: tuple[Oxide, ...], compositions: Compositions) -> pd.DataFrame:
    """Each composition as a sum of these oxides, one for each cation."""
    by_z = np.full((3, N_Z), np.nan)  # oxygen, energy and uncertainty
    by_z[:, 0] = 0  # padding counts for nothing
    by_z[:, _O] = -1, 0, 0  # and the compound's own oxygen against that of the oxides
    texts = [""] * N_Z
    for oxide in oxides:
        by_z[:, oxide.z], texts[oxide.z] = (oxide.oxygen, oxide.ev, oxide.uncertainty_ev), f"; {oxide.text}"
    oxygen, ev, uncertainty = by_z[:, compositions.z] * compositions.fraction
    systems, of_row = np.unique(compositions.z, axis=0, return_inverse=True)
    described = pd.array(["".join(texts[z] for z in system).removeprefix("; ") for system in systems], dtype="str")
    # The oxides were measured independently, so their uncertainties add in quadrature.
    sums = {"imbalance": oxygen.sum(axis=1), "oxides_ev_atom": ev.sum(axis=1), "oxides": described.take(of_row)}
    return pd.DataFrame(sums | {"uncertainty": np.linalg.norm(uncertainty, axis=1)})
