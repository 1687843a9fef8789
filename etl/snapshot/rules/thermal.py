"""Entropies and heat capacities: whose are taken, and per mole of what."""

import json
from collections.abc import Sequence
from math import isclose
from typing import Any

from hessdb.etl.snapshot.rules.votes import Report, Vote
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.formula import atoms_in
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV

# OBIGT's heat capacities are sometimes wrong, and LLNL's entropies are old.
PREFERRED = ("janaf", "nasa", "crc", "holland_powell", "supcrtbl", "obigt", "llnl")
ENTROPIES_AGREE = 0.05  # as a fraction: wider than rounding and revisions, and narrower than a misprint
DIGITS = 10  # as many as any source prints


def gibbs_energy(vote: Vote) -> float | None:
    """H - TS in eV/atom, for comparing the phases of one composition."""
    report = vote.reports[0]
    if report["entropy_j_mol_k"] is None:
        return None
    entropy = report["entropy_j_mol_k"] / atoms_in(report["source_formula"])
    return vote.energy - STANDARD_K * entropy / JOULES_PER_MOLE_IN_EV


def thermal_columns(votes: Sequence[Vote], n_atoms: float) -> dict[str, Any]:
    """Those of `phases`, for a formula of `n_atoms`."""
    reports = sorted((vote.reports[0] for vote in votes if vote.source in PREFERRED), key=_preference)
    columns: dict[str, Any] = {}
    if report := _entropy_among(reports):
        scale = n_atoms / atoms_in(report["source_formula"])
        columns |= {"entropy_j_mol_k": report["entropy_j_mol_k"] * scale, "entropy_source": report["source"]}
    trusted = [report for report in reports if report["source"] != "obigt"]
    choices = (
        _first_with(name, among) for among in (trusted, reports) for name in ("heat_capacity", "heat_capacity_j_mol_k")
    )
    if report := next(filter(None, choices), None):
        scale = n_atoms / atoms_in(report["source_formula"])
        columns |= {
            "heat_capacity_j_mol_k": report["heat_capacity_j_mol_k"] * scale,
            "heat_capacity": report["heat_capacity"] and _scaled(report["heat_capacity"], scale),
            "heat_capacity_source": report["source"],
        }
    return columns


def _preference(report: Report) -> tuple[int, float]:
    return PREFERRED.index(report["source"]), report["energy"]


def _entropy_among(reports: Sequence[Report]) -> Report | None:
    """The preferred source, unless the others outvote it: JANAF's liquid TiCl4 is 12% off."""
    known = [report for report in reports if report["entropy_j_mol_k"] is not None]
    per_atom = [report["entropy_j_mol_k"] / atoms_in(report["source_formula"]) for report in known]
    backing = [sum(isclose(own, other, rel_tol=ENTROPIES_AGREE) for other in per_atom) for own in per_atom]
    return known[backing.index(max(backing))] if known else None


def _first_with(column: str, reports: Sequence[Report]) -> Report | None:
    return next((report for report in reports if report[column] is not None), None)


def _scaled(function: str, scale: float) -> str:
    if scale == 1:
        return function
    intervals = json.loads(function)
    for interval in intervals:
        interval["terms"] = {power: float(f"{value * scale:.{DIGITS}g}") for power, value in interval["terms"].items()}
    return json.dumps(intervals, separators=(",", ":"))
