"""A compound's values with their error bars, in one picture."""

from collections import defaultdict
from collections.abc import Mapping
from textwrap import shorten
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from hessdb.explorer.charts.parts import COLOURS, Chart, Trace, axis, chart, dots, error_bars, named_rows, tip
from hessdb.explorer.typesetting import chemical
from hessdb.explorer.units import Unit
from hessdb.showing.answer import Fact, Summary

LONGEST_NAME, LONGEST_REFERENCE = 20, 50


def values_chart(summary: Summary, unit: Unit) -> Chart | None:
    """Of one state of matter, since a gas would flatten the differences between solids."""
    answer = summary.answer
    subject, state = answer or summary.asked, answer.state if answer else "solid"
    reports = summary.reports_of_answer if answer else summary.reports
    facts = [
        fact
        for fact in (*summary.phases, *reports, *summary.models)
        if (fact.state, fact.n_atoms) == (state, subject.n_atoms) and fact.formation_energy_ev_atom is not None
    ]
    if not facts:
        return None
    groups: dict[tuple[str, str], dict[int, Fact]] = defaultdict(dict)
    for row, fact in enumerate(facts):
        groups[fact.kind, fact.basis][row] = fact
    return chart(
        Markup("Enthalpy of formation of {} ({})").format(chemical(subject.name), state),
        [_trace(kind, basis, own, summary, unit) for (kind, basis), own in groups.items()],
        xaxis=axis(f"Δ<sub>f</sub>H ({unit.name})", zeroline=False),
        shapes=[_band(answer, unit)] if answer and answer.uncertainty_ev_atom else [],
        showlegend=True,
        **named_rows([_name(fact) for fact in facts]),
    )


def _trace(kind: str, basis: str, by_row: Mapping[int, Fact], summary: Summary, unit: Unit) -> Trace:
    low, energy, high = np.array([_span(fact, unit) for fact in by_row.values()]).T
    tips = [_tip(fact, summary, unit) for fact in by_row.values()]
    is_reported = (kind, basis) == ("report", "measured")
    name = "Evaluated" if kind == "phase" else "Reported" if is_reported else basis.capitalize()
    bars = error_bars(basis, energy - low, high - energy)
    return dots(basis, energy, list(by_row), tips, is_open=is_reported, name=name, error_x=bars)


def _span(fact: Fact, unit: Unit) -> np.ndarray:
    """Its value between the ends of its interval, which are NaN if it has none."""
    energy, error = np.array([fact.formation_energy_ev_atom, fact.uncertainty_ev_atom], float)
    low, high = (
        (fact.lower_ev_atom, fact.upper_ev_atom) if fact.kind == "prediction" else energy + np.array([-error, error])
    )
    return unit.of(np.array([low, energy, high], float), fact.n_atoms)


def _band(answer: Fact, unit: Unit) -> dict[str, Any]:
    low, _, high = _span(answer, unit)
    fill = {"fillcolor": COLOURS["measured"], "opacity": 0.12, "line": {"width": 0}, "layer": "below"}
    return {"type": "rect", "x0": low, "x1": high, "yref": "paper", "y0": 0, "y1": 1, **fill}


def _name(fact: Fact) -> Markup:
    text = fact.phase if fact.kind == "phase" else fact.source
    name = escape(text if len(text) <= LONGEST_NAME else f"{text[:LONGEST_NAME]}…")
    return Markup("<b>{}</b>").format(name) if fact.kind == "phase" else name


def _tip(fact: Fact, summary: Summary, unit: Unit) -> str:
    value = unit.with_error(fact.formation_energy_ev_atom, fact.uncertainty_ev_atom, fact.n_atoms)
    interval = unit.interval(fact.lower_ev_atom, fact.upper_ev_atom, fact.n_atoms)
    about = ", ".join(filter(None, [fact.basis, summary.label(fact), fact.verdict]))
    reference = fact.reference and shorten(fact.reference, LONGEST_REFERENCE, placeholder="…")
    return tip(f"{value} {unit.name}", interval and f"90% interval: {interval}", fact.source, about, reference)
