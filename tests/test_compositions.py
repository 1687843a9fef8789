import random
from itertools import combinations

import numpy as np
import pytest

from hessdb.model.evaluation.splits import folds_by_composition, folds_by_system
from hessdb.schema.chemistry.compositions import compositions_of
from hessdb.schema.chemistry.formula import counts_of, key_of, parse_formula
from hessdb.schema.chemistry.names import name_of
from hessdb.schema.chemistry.periodic import ATOMIC_NUMBER, SYMBOLS
from hessdb.schema.chemistry.twins import twin_pairs


def random_keys(count, symbols, largest):
    chance = random.Random(0)
    picks = (chance.sample(symbols, chance.randint(2, min(5, len(symbols)))) for _ in range(count))
    return sorted({key_of({symbol: chance.randint(1, largest) for symbol in pick}) for pick in picks})


def test_arrays_hold_what_the_keys_say():
    keys = random_keys(500, SYMBOLS, 2000)
    for key, z, count in zip(keys, *compositions_of(keys), strict=True):
        assert dict(zip(z[z > 0], count, strict=False)) == {ATOMIC_NUMBER[s]: n for s, n in counts_of(key).items()}


def test_twins_match_a_direct_comparison():
    keys = random_keys(300, ["La", "Ni", "O"], 40)
    shares = {key: {s: n / sum(counts_of(key).values()) for s, n in counts_of(key).items()} for key in keys}
    expected = {
        (a, b)
        for a, b in combinations(keys, 2)
        if shares[a].keys() == shares[b].keys() and all(abs(shares[a][s] - shares[b][s]) < 0.005001 for s in shares[a])
    }
    assert len(expected) > 20
    assert {(a, b) for a, b, _ in twin_pairs(keys, keys).to_numpy() if a < b} == expected


@pytest.mark.parametrize("seed", range(5))
def test_chains_of_twins_share_a_fold(seed):
    chain = ["TiO2", "Ti333O667", "Ti329O671", "Ti13O27"]  # the two ends are not twins of each other
    assert len(set(folds_by_composition(chain, 10, seed))) == 1
    assert len(set(folds_by_system(["TiO", "TiO2", "Ti2O3"], 10, seed))) == 1


def test_folds_are_even_and_a_new_compound_moves_no_other():
    keys = random_keys(2000, SYMBOLS, 5)
    folds = folds_by_composition(keys, 10, 0)
    assert np.bincount(folds).min() > 150
    assert folds_by_composition(keys[1:], 10, 0).tolist() == folds[1:].tolist()


@pytest.mark.parametrize(
    "name",
    """Ca(OH)2 NiAl Li2O2 NH3 NaHCO3 (NH4)2SO4 Ca5(PO4)3F KClO4 Mg2SiO4 NH4Cl PbTiO3 CoFe2O4 CuFeS2 BiFeO3 ZnWO4 La2CuO4
    Cu2ZnSnS4 Zn3MoN4 Li7La3Zr2O12 TiNiSn KBrO3 Ca(IO3)2 Bi3O4Cl COS CH3CHO I2O5 OF2""".split(),  # noqa: SIM905
)
def test_names_are_as_a_chemist_writes_them(name):
    key = parse_formula(name).key
    assert name_of(key, counts_of(key)) == name


def test_a_name_always_means_its_key():
    for key in random_keys(3000, ["H", "N", "O", "S", "C", "P", "Cl", "Na", "Fe"], 8):
        assert parse_formula(name_of(key, counts_of(key)), typed=False).key == key
