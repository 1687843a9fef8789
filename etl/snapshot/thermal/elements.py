"""The elements' curves. As in JANAF, a reference state melts, and boils to one kind of molecule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hessdb.etl.snapshot.rules.votes import grouped
from hessdb.etl.snapshot.thermal.choice import Chosen, tabulated
from hessdb.etl.snapshot.thermal.reports import Tabulation
from hessdb.schema.chemistry.polymorphs import phase_name

DIATOMIC = ("H", "N", "O", "F", "Cl", "Br", "I", "S", "P")
ZERO_J_MOL = 5  # a fit gives the reference state's enthalpy as zero to within this
MELTING = ("janaf", "nasa")  # the other sources' tables stop short of the melt, or ignore it
UNMARKED_MELTING = "pymatgen"  # its one curve an element runs on through the melting point


class ElementCurve(NamedTuple):
    chosen: Chosen
    anchor: str
    enthalpy: float
    is_reference: bool


def element_curves(symbol: str, reports: Sequence[Tabulation], melting_k: float) -> Iterator[ElementCurve]:
    if any(report.state == "liquid" and abs(report.standard.enthalpy) < ZERO_J_MOL for report in reports):
        reports = [report for report in reports if report.state != "solid"]  # OBIGT files mercury among its crystals
    if zeros := [
        report for report in reports if report.state == "solid" and abs(report.standard.enthalpy) < ZERO_J_MOL
    ]:
        has_melt = any(report.source in MELTING for report in zeros)
        melting = [report for report in zeros if report.source == UNMARKED_MELTING and not has_melt]
        for chosen in tabulated("solid", melting or zeros, reports, is_stable_solid=True):
            for part in _split(chosen, melting_k) if melting else [chosen]:
                yield ElementCurve(part, "solid", 0.0, True)
    reference_gas = f"{symbol}2" if symbol in DIATOMIC else symbol
    at_standard = (
        report for report in reports if report.standard.entropy > 0 and not (zeros and report.state == "liquid")
    )
    for (formula, phase), own in grouped(at_standard, lambda report: (report.formula, _phase_of(report))).items():
        if phase:
            [chosen] = tabulated(phase, own, reports, is_stable_solid=False)
            enthalpy = min(own, key=lambda report: report.preference).standard.enthalpy
            is_reference = phase == "liquid" or (phase, formula) == ("gas", reference_gas)
            yield ElementCurve(chosen, phase, enthalpy if abs(enthalpy) > ZERO_J_MOL else 0.0, is_reference)


def _phase_of(report: Tabulation) -> str | None:
    return phase_name(report.formula, report.phase) if report.state == "solid" else report.state


def _split(solid: Chosen, melting_k: float) -> list[Chosen]:
    curve = solid.curve
    if not curve.from_k < melting_k < curve.to_k:
        return [solid]
    liquid = solid._replace(phase="liquid", state="liquid", curve=curve.between(melting_k, curve.to_k))
    return [solid._replace(curve=curve.between(curve.from_k, melting_k)), liquid]
