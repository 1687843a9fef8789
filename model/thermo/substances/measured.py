"""The measured forms of some elements' compounds, from a snapshot or a database."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from hessdb.model.thermo.substances.forms import Form, Substance
from hessdb.schema.chemistry.curves import Curve
from hessdb.schema.chemistry.periodic import NOBLE_GASES, SYMBOLS
from hessdb.schema.chemistry.units import JOULES_PER_MOLE_IN_EV, NORMAL_95
from hessdb.schema.plumbing.sql import literal

UNSTATED_EV_ATOM = 0.04  # for format 1's values that have none: about how far two compilations differ
STATES = ("solid", "liquid", "gas")
_AT_STANDARD = {"I": ("I2", "solid"), "Br": ("Br2", "liquid"), "Hg": ("Hg", "liquid")}
_AT_STANDARD |= {symbol: (f"{symbol}2", "gas") for symbol in ("H", "N", "O", "F", "Cl")}
_AT_STANDARD |= {symbol: (symbol, "gas") for symbol in NOBLE_GASES}

# Every row of `phases` and of `thermal_curves`. The recommended phase also stands for `solid`, and no other does.
_FORMS = """
    WITH evaluated AS (
        FROM phases WHERE {wanted} AND (phase != 'solid' OR is_recommended)
        UNION ALL SELECT * REPLACE ('solid' AS phase) FROM phases WHERE {wanted} AND is_recommended AND phase != 'solid'
    ), curves AS (FROM thermal_curves WHERE {wanted})
    SELECT formula, phase, coalesce(curves.composition, evaluated.composition) AS composition,
           coalesce(curves.state, evaluated.state) AS state, coalesce(name, formula) AS name,
           coalesce(anchor, phase) AS anchor, coalesce(is_reference, false) AS is_reference, doubt,
           coalesce(curves.formation_energy_ev_atom, evaluated.formation_energy_ev_atom) AS energy,
           coalesce(curves.uncertainty_ev_atom, evaluated.uncertainty_ev_atom) AS uncertainty,
           coalesce(enthalpy_source, evaluated.source) AS enthalpy_source, curves.source, entropy_uncertainty, steps
    FROM curves FULL JOIN evaluated USING (formula, phase) LEFT JOIN (
        SELECT formula, phase, list([from_k, to_k, heat_j_mol_atom, entropy_j_k_mol_atom, heat_capacity_j_k_mol_atom,
                                     slope_j_k2_mol_atom] ORDER BY from_k) AS steps
        FROM thermal_steps SEMI JOIN curves USING (formula) GROUP BY ALL
    ) USING (formula, phase)
    ORDER BY formula, phase
"""


def within(column: str, symbols: Iterable[str]) -> str:
    """SQL for whether a key has only these elements."""
    return f"regexp_full_match({column}, {literal('((' + '|'.join(symbols) + ')[0-9]*)+')})"


def measured_forms(connection: DuckDBPyConnection, symbols: Sequence[str]) -> dict[str, list[Form]]:
    """By composition, with solids first and gases last. An element has at least its state at 298.15 K."""
    result = connection.execute(_FORMS.format(wanted=within("composition", symbols)))
    names = [column[0] for column in result.description]
    forms = [_form(dict(zip(names, row, strict=True))) for row in result.fetchall()]
    found = defaultdict(list)
    for form in sorted(forms, key=lambda form: STATES.index(form.state)):
        found[form.composition].append(form)
    for symbol in symbols:
        name, state = standard_state(symbol)
        if not any(form.is_reference and form.state == state for form in found[symbol]):
            curve, formula = Curve.at_standard(0.0, np.nan), symbol if state == "solid" else name
            found[symbol].insert(
                0, Form(formula, symbol, name, state, state, curve, "measured", "zero", is_reference=True)
            )
    return dict(found)


# The formulas that can mean an element's reference state, as O3 and C60 cannot.
REFERENCE_FORMULAS = {*SYMBOLS, *(formula for formula, _ in _AT_STANDARD.values()), "P4", "S8"}


def standard_state(symbol: str) -> tuple[str, str]:
    """An element's formula and state at 298.15 K."""
    return _AT_STANDARD.get(symbol, (symbol, "solid"))


def reference_of(forms: Sequence[Form]) -> Substance:
    """Among an element's forms."""
    return Substance([form for form in forms if form.is_reference])


def states_of(forms: Sequence[Form]) -> list[Form]:
    """Without the polymorphs that must be asked for by name."""
    return [form for form in forms if form.phase == form.state]


def _form(row: dict[str, Any]) -> Form:
    enthalpy = row["energy"] * JOULES_PER_MOLE_IN_EV
    uncertainty = UNSTATED_EV_ATOM if row["uncertainty"] is None else row["uncertainty"]
    rise = Curve(np.array(row["steps"])) if row["steps"] else Curve.at_standard(0.0, np.nan)
    # A melt is anchored to its solid, under that solid's key.
    cause = f"{row['formula'] if row['anchor'] in STATES[1:] else row['composition']} {row['anchor']}"
    is_element_solid = row["is_reference"] and row["state"] == "solid"
    return Form(
        formula=row["formula"],
        composition=row["composition"],
        name=standard_state(row["formula"])[0] if is_element_solid else row["name"],
        state=row["state"],
        phase=row["phase"],
        curve=rise.raised(enthalpy),
        enthalpy_basis="measured",
        enthalpy_source=row["enthalpy_source"],
        table_source=row["source"],
        measured_to_k=rise.to_k if row["steps"] else 0.0,
        offsets={f"enthalpy of {cause}": (uncertainty * JOULES_PER_MOLE_IN_EV / NORMAL_95, 0.0)},
        drifts={f"table of {cause}": rise.scaled(row["entropy_uncertainty"] / NORMAL_95)} if row["steps"] else {},
        doubt=row["doubt"],
        is_reference=row["is_reference"],
    )
