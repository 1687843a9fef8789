"""Reactions against temperature, as figures show them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hessdb.model.numerics.arrays import Flags, Floats
from hessdb.model.thermo.substances.forms import uncertainties
from hessdb.reactions.reaction import Reaction

N_POINTS = 200
N_WIDTHS = 25  # an interval's width changes slowly, and takes much longer to work out
JUMP_K = 0.01  # a point on each side of a change of state keeps the jump in ΔH upright


class Curves(NamedTuple):
    """In J."""

    kelvin: Floats
    enthalpy: Floats
    gibbs: Floats
    width: Floats  # half of the 90% interval of ΔG
    is_measured: Flags
    changes_k: list[float]  # where a species changes its state


def curves_of(reaction: Reaction, from_k: float, to_k: float) -> Curves:
    from_k, to_k = max(from_k, reaction.from_k), min(to_k, reaction.to_k)
    changes = sorted({float(k) for substance in reaction.substances for k in substance.changes_k if from_k < k < to_k})
    beside = [each + side for each in changes for side in (-JUMP_K, JUMP_K)]
    kelvin, sparse = (np.union1d(np.linspace(from_k, to_k, count), beside) for count in (N_POINTS, N_WIDTHS))
    enthalpy, _, gibbs = reaction.change(kelvin)
    widths = [uncertainties(reaction.terms_at(each), each)[2] for each in sparse]
    is_measured = np.array([reaction.basis_at(each) == "measured" for each in kelvin])
    return Curves(kelvin, enthalpy, gibbs, np.interp(kelvin, sparse, widths), is_measured, changes)


def per_mole_of_oxygen(reactions: Sequence[Reaction]) -> list[Reaction] | None:
    """As Ellingham drew them, if there are several and all take up or give off O2."""
    oxygen = [-sum(n for n, form in each.moles_at(each.from_k) if form.formula == "O2") for each in reactions]
    if len(reactions) < 2 or not all(oxygen):
        return None
    return [reaction.scaled(1 / moles) for reaction, moles in zip(reactions, oxygen, strict=True)]
