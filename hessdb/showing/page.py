"""The facts of one compound, laid out for a terminal."""

import re
from collections.abc import Iterator
from decimal import Decimal
from textwrap import shorten
from typing import Any

from hessdb.database.naming import products
from hessdb.molar import KJ_MOL_IN_EV
from hessdb.showing.answer import Fact, Summary
from hessdb.tables import paragraph, table_lines

MOST_REPORTS = 16  # more would not fit a screen
REFERENCE_LENGTH = 32  # a longer one is cut to its author and year; the answer, and CSV, give references whole
ENERGY = "formation_energy_ev_atom"

_AUTHOR_AND_YEAR = re.compile(r"([^,(]+?) *[,(].*?\b((?:19|20)\d\d)\b")


def page_lines(summary: Summary, *, lists_all: bool) -> Iterator[str]:
    asked, phases, reports, models, answer = summary
    yield from paragraph(f"{asked.name}: enthalpy of formation {summary.conditions}. ± is a 95% interval.")
    yield ""
    yield from paragraph(_headline(summary))
    for heading, text in summary.remarks():
        yield from paragraph(f"{heading}: {text}")
    if phases:
        names = ["phase", "kJ/mol", "±", "eV/atom", "± is", "S J/(mol K)", "source", "reference"]
        yield from _table(names, [_phase_cells(row, summary) for row in phases], [_warnings(row) for row in phases])
    listed = summary.reports_of_answer if len(reports) > MOST_REPORTS and answer and not lists_all else reports
    if listed:
        names = ["reported for", "source", "kJ/mol", "±", "eV/atom", "verdict", "reference"]
        yield from _table(names, [_report_cells(row, summary) for row in listed], [row.note for row in listed])
    if len(listed) < len(reports):
        yield f"({len(reports) - len(listed)} more reports are of other phases; add --all to list them)"
    names = ["most stable solid", "source", "kJ/mol", "eV/atom", "note"]
    yield from _table(names, [_model_cells(row) for row in models], [])


def _headline(summary: Summary) -> str:
    if (answer := summary.answer) is None:
        return summary.absence
    molar, margin = _molar(answer, ENERGY), _molar(answer, "uncertainty_ev_atom")
    value = f"{molar} ± {margin}" if margin is not None else str(molar)
    return f"{summary.standing}: {value} kJ per mole of {answer.name} ({summary.phase}), or {_per_atom(answer)} eV/atom"


def _table(names: list[str], rows: list[list[Any]], notes: list[str | None]) -> Iterator[str]:
    yield ""
    yield from table_lines(names, rows, notes)


def _phase_cells(row: Fact, summary: Summary) -> list[Any]:
    entropy = _rounded(row.entropy_j_mol_k, 1)
    return [summary.label(row), *_numbers(row), row.uncertainty_kind, entropy, row.source, _short(row.reference)]


def _report_cells(row: Fact, summary: Summary) -> list[Any]:
    return [summary.label(row), row.source, *_numbers(row), row.verdict, _short(row.reference)]


def _model_cells(row: Fact) -> list[Any]:
    ends = _molar(row, "lower_ev_atom"), _molar(row, "upper_ev_atom")
    interval = f"90% interval {ends[0]} to {ends[1]} kJ/mol" if None not in ends else None
    basis = "computed (DFT, 0 K)" if row.kind == "dft" else row.basis
    note = "; ".join(filter(None, [interval, _stability(row), row.note]))
    return [basis, row.source, _molar(row, ENERGY), _per_atom(row), note]


def _stability(row: Fact) -> str | None:
    if row.is_stable is None:
        return None
    if row.is_stable:
        return "stable"
    if row.kind == "dft":
        return f"{row.decomposition_ev_atom:.3f} eV/atom above the hull"
    return f"likely decomposes to {' + '.join(products(row.decomposes_to))}"


def _warnings(row: Fact) -> str:
    conflict = row.conflicting_sources and f"conflicts with {row.conflicting_sources}"
    return "; ".join(filter(None, [row.doubt and "doubtful", conflict]))


def _numbers(row: Fact) -> list[Decimal | None]:
    return [_molar(row, ENERGY), _molar(row, "uncertainty_ev_atom"), _per_atom(row)]


def _molar(row: Fact, column: str) -> Decimal | None:
    energy = getattr(row, column)
    return None if energy is None else _rounded(energy * row.n_atoms * KJ_MOL_IN_EV, 1)


def _per_atom(row: Fact) -> Decimal | None:
    return _rounded(row.formation_energy_ev_atom, 4)


def _rounded(value: float | None, decimals: int) -> Decimal | None:
    return None if value is None else Decimal(f"{value:.{decimals}f}")


def _short(reference: str | None) -> str | None:
    if reference and len(reference) > REFERENCE_LENGTH and (work := _AUTHOR_AND_YEAR.match(reference)):
        return f"{work[1]} ({work[2]})"
    return reference and shorten(reference, REFERENCE_LENGTH, placeholder=" …")
