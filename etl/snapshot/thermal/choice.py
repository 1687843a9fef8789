"""Whose table a phase gets.

A compound's curve starts at its evaluated enthalpy, and takes its entropy and all of its rise from one source. Its hot
forms and its melt come from that source too and move with it, so transitions stay where they were measured.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from hessdb.etl.snapshot.thermal.reports import Tabulation, heated
from hessdb.schema.chemistry.curves import Curve

Row = dict[str, Any]

MISPRINT = 0.1  # as a fraction of the evaluated entropy; the disorder that only JANAF counts in spinel is 8%
# Half-widths of 95% intervals on an entropy, as fractions of it. They are judgements: no source states any.
LEAST_UNCERTAINTY = {"solid": 0.01, "liquid": 0.01, "gas": 0.002}
UNCONFIRMED_UNCERTAINTY = {"solid": 0.03, "liquid": 0.03, "gas": 0.02}  # where there is no second table


class Chosen(NamedTuple):
    """A row of `thermal_curves`, but for its enthalpy."""

    formula: str
    phase: str
    state: str
    curve: Curve  # counted from the anchor
    source: str
    entropy_uncertainty: float


def curves_of(phase: Mapping[str, Any], own: Sequence[Tabulation], kin: Sequence[Tabulation]) -> Iterator[Chosen]:
    """For a row of `phases`, with the tables of that phase and all those of its composition."""
    formula, state, entropy = phase["formula"], phase["state"], phase["entropy_j_mol_k"] / phase["n_atoms"]
    sound = [report for report in own if isclose(report.standard.entropy, entropy, rel_tol=MISPRINT)]
    if sound:
        yield from tabulated(phase["phase"], sound, kin, is_stable_solid=phase["is_recommended"])
    elif entropy > 0:
        heat_capacity = np.nan_to_num(phase["heat_capacity_j_mol_k"] / phase["n_atoms"])
        curve = Curve.at_standard(0.0, entropy, heat_capacity)
        for name in _names(phase["phase"], phase["is_recommended"]):
            yield Chosen(formula, name, state, curve, phase["entropy_source"], UNCONFIRMED_UNCERTAINTY[state])


def tabulated(
    phase: str, own: Sequence[Tabulation], kin: Sequence[Tabulation], is_stable_solid: bool
) -> Iterator[Chosen]:
    """The phase itself, and of the stable solid also its melt."""
    melts = {report.source: report for report in kin if report.state == "liquid"} if is_stable_solid else {}
    best = min(own, key=lambda report: (report.source not in melts, report.preference))
    uncertainty, anchor = _entropy_uncertainty(best, own), best.standard.enthalpy
    for name in _names(phase, is_stable_solid):
        curve = heated(best, kin) if is_stable_solid and name == "solid" else best.curve
        yield Chosen(best.formula, name, best.state, curve.raised(-anchor), best.source, uncertainty)
    if melt := melts.get(best.source):
        yield Chosen(melt.formula, "liquid", "liquid", melt.curve.raised(-anchor), melt.source, uncertainty)


def _names(phase: str, is_stable_solid: bool) -> list[str]:
    return list(dict.fromkeys([phase, "solid"] if is_stable_solid else [phase]))


def _entropy_uncertainty(best: Tabulation, own: Sequence[Tabulation]) -> float:
    """How far the next source's -(G - H298)/T lies from the chosen one's, halfway along their common range."""
    others = [report for report in own if report.source != best.source]
    if not others:
        return UNCONFIRMED_UNCERTAINTY[best.state]
    second = min(others, key=lambda report: report.preference)
    kelvin = (best.curve.from_k + min(best.curve.to_k, second.curve.to_k)) / 2
    chosen, other = (report.curve.gibbs(kelvin) - report.standard.enthalpy for report in (best, second))
    return round(max(LEAST_UNCERTAINTY[best.state], abs(float(other / chosen) - 1)), 4)
