"""Gibbs energies against temperature."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from hessdb.explorer.charts.parts import GREY, Chart, Trace, axis, chart, line
from hessdb.explorer.typesetting import chemical
from hessdb.explorer.units import Unit
from hessdb.reactions.curves import Curves, curves_of, per_mole_of_oxygen
from hessdb.reactions.reaction import Reaction
from hessdb.reactions.remarks import held_gases
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV

PALETTE = ["#1f5fa8", "#c2620a", "#0f766e", "#8b3fb5", "#be123c", "#4d7c0f", "#0e7490", "#713f12"]
ATOMS_IN_OXYGEN = 2


def reactions_chart(reactions: Sequence[Reaction], from_k: float, to_k: float, unit: Unit) -> Chart | None:
    """Of those that have a curve. One alone is drawn with its ΔH."""
    drawn = [reaction for reaction in reactions if min(to_k, reaction.to_k) > max(from_k, reaction.from_k)]
    if not drawn:
        return None
    ellingham, is_alone = per_mole_of_oxygen(drawn), len(reactions) == 1
    traces: list[Trace] = []
    for reaction, colour in zip(ellingham or drawn, PALETTE, strict=False):
        curves = _in_unit(curves_of(reaction, from_k, to_k), unit, ATOMS_IN_OXYGEN if ellingham else reaction.n_atoms)
        equation = chemical(reaction.equation_at(from_k, with_states=False))
        traces += _gibbs_traces(curves, "ΔG" if is_alone else equation, colour, unit)
    if is_alone:
        title, label = equation, f"Energy ({unit.name})"
        traces.append(_enthalpy_trace(curves, unit))
    elif ellingham:
        title = Markup("Ellingham diagram")
        label = "ΔG (kJ/mol of O<sub>2</sub>)" if unit.is_molar else "ΔG (eV/atom of O)"
    else:
        title, label = Markup("Gibbs energies of reaction"), f"ΔG ({unit.name})"
    title = Markup(", ").join([title, *map(chemical, held_gases(drawn[0].pressures))])
    xaxis = axis("Temperature (K)", unifiedhovertitle={"text": "%{x:.0f} K"})
    return chart(title, traces, xaxis=xaxis, yaxis=axis(label), hovermode="x unified", showlegend=True, height=420)


def _in_unit(curves: Curves, unit: Unit, n_atoms: float) -> Curves:
    factor = unit.of(1 / JOULES_PER_MOLE_IN_EV / n_atoms, n_atoms)
    energies = {name: (getattr(curves, name) * factor).round(6) for name in ("enthalpy", "gibbs", "width")}
    return curves._replace(kelvin=curves.kelvin.round(2), **energies)


def _gibbs_traces(curves: Curves, name: str, colour: str, unit: Unit) -> Iterator[Trace]:
    """The band, a dashed line that a full one covers where it is measured, and the changes of state."""
    kelvin, _, gibbs, width, is_measured, changes_k = curves
    group = {"name": name, "legendgroup": name}
    outline = np.append(kelvin, kelvin[::-1]), np.append(gibbs + width, (gibbs - width)[::-1])
    yield line(*outline, colour, width=0, fill="toself", fillcolor=f"{colour}26") | group

    notes = list(zip(width, np.where(is_measured, "measured", "predicted"), strict=True))
    value, error = (f"%{{{each}:.{unit.decimals}f}}" for each in ("y", "customdata[0]"))
    hover = _hover(f"{name}: {value} ± {error} {unit.name}, %{{customdata[1]}}") | {"customdata": notes}
    yield line(kelvin, gibbs, colour, dash="dash", showlegend=not is_measured.any()) | group | hover
    yield line(kelvin, np.where(is_measured, gibbs, np.nan), colour, width=2.5, showlegend=is_measured.any()) | group
    at_changes = np.interp(changes_k, kelvin, gibbs)
    yield line(changes_k, at_changes, colour, mode="markers", marker={"color": colour, "size": 7}) | group


def _enthalpy_trace(curves: Curves, unit: Unit) -> Trace:
    hover = _hover(f"ΔH: %{{y:.{unit.decimals}f}} {unit.name}")
    return line(curves.kelvin, curves.enthalpy, GREY, dash="dot", name="ΔH", showlegend=True) | hover


def _hover(template: str) -> Trace:
    return {"hoverinfo": None, "hovertemplate": f"{template}<extra></extra>"}
