"""The quick way to place every phase on its own hull, against the plain one."""

import random

import numpy as np
import pytest

from hessdb.model.stability.hull import Hull
from hessdb.model.stability.own import decompose_each
from hessdb.schema.chemistry.compositions import compositions_of
from hessdb.schema.chemistry.formula import key_of

ENERGIES = {
    "scattered": lambda chance, fractions: chance.uniform(-2, 0.5, len(fractions)),
    "tied": lambda chance, fractions: chance.choice([-1.0, -0.5, 0.0, np.nan], len(fractions)),
    "all stable": lambda chance, fractions: (fractions**2).sum(axis=1) - 1,
    "none stable": lambda chance, fractions: np.ones(len(fractions)),
}


@pytest.mark.parametrize("kind", ENERGIES)
def test_leaving_out_the_phases_above_the_hull_changes_no_bit(kind):
    chance, symbols = random.Random(0), ["Li", "Fe", "Mn", "P", "O"]
    amounts = ({symbol: chance.randint(1, 9) for symbol in chance.sample(symbols, 2 + n % 3)} for n in range(2000))
    phases = compositions_of(sorted(set(map(key_of, amounts))))
    energies = ENERGIES[kind](np.random.default_rng(0), phases.fraction)
    for quick, plain in zip(decompose_each(phases, energies), Hull(phases, energies).decompose(phases), strict=True):
        np.testing.assert_array_equal(quick, plain)
