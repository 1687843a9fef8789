"""Reactions, as `hessdb react` gives them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from hessdb.database.version import Version
from hessdb.explorer.charts.curves import PALETTE, reactions_chart
from hessdb.explorer.edition import Context
from hessdb.explorer.units import Unit
from hessdb.molar import KJ_MOL_IN_EV
from hessdb.reactions.conditions import read_temperatures
from hessdb.reactions.react import reactions_of
from hessdb.reactions.reaction import Crossing, Reaction
from hessdb.reactions.remarks import caveats, findings, foundations
from hessdb.schema.chemistry.conditions import HIGHEST_K, STANDARD_K
from hessdb.schema.plumbing.errors import HessdbError

MOST_REACTIONS = len(PALETTE)
MOST_TEMPERATURES = 300
USUAL_K = [STANDARD_K, *range(400, HIGHEST_K + 1, 100)]


class Described(NamedTuple):
    """Rows are those of `hessdb.react`, in eV/atom."""

    rows: list[dict[str, Any]]
    chosen: dict[str, Any]  # the row of the temperature that was asked for
    crossing: Crossing | None  # the nearest to that
    crossing_basis: str | None
    species: list[str]
    product_rests_on: str  # the last species
    findings: list[str]
    foundations: list[str]
    caveats: list[str]


def reactions(version: Version, text: str, temperature: str, pressure: str, unit: Unit) -> Context:
    form = {"text": text, "temperature": temperature, "pressure": pressure}
    try:
        return form | {"refusal": None} | _answers(version, text, temperature, pressure, unit)
    except HessdbError as error:
        return form | {"refusal": str(error), "reactions": [], "chart": None}


def _answers(version: Version, text: str, temperature: str, pressure: str, unit: Unit) -> Context:
    """One temperature is shown among the usual ones."""
    texts = [part.strip() for part in text.split(";") if part.strip()]
    asked = read_temperatures(temperature or STANDARD_K)
    if len(texts) > MOST_REACTIONS or len(asked) > MOST_TEMPERATURES:
        raise HessdbError(f"a page holds at most {MOST_REACTIONS} reactions and {MOST_TEMPERATURES} temperatures")
    found = reactions_of(version, texts, asked, pressure or None)
    shown = []
    for reaction in found:
        usual = sorted({*asked, *(kelvin for kelvin in USUAL_K if reaction.from_k <= kelvin <= reaction.to_k)})
        chosen = next(kelvin for kelvin in asked if not any(reaction.gaps_at(kelvin)))
        shown.append(described(reaction, chosen, asked if len(asked) > 1 else usual))
    from_k, to_k = (asked[0], asked[-1]) if len(asked) > 1 else (STANDARD_K, HIGHEST_K)
    tables = {f"reaction{place}": pd.DataFrame(each.rows) for place, each in enumerate(shown, 1)}
    return {"reactions": shown, "chart": reactions_chart(found, from_k, to_k, unit), "tables": tables}


def described(reaction: Reaction, chosen_k: float, kelvin: Sequence[float]) -> Described:
    rows = {each: reaction.row_at(each) for each in kelvin}
    listed = list(rows.values())
    forms = [form for _, form in reaction.terms_at(chosen_k)]
    species = [form.label for form in forms], forms[-1].rests_on(chosen_k)
    remarks = list(findings(reaction, listed)), foundations(reaction, listed), caveats(listed)
    per_atom = {each: _per_atom(row, reaction.n_atoms) for each, row in rows.items()}
    crossing = reaction.crossing_near(chosen_k)
    basis = reaction.basis_at(crossing.kelvin) if crossing else None
    return Described(list(per_atom.values()), per_atom[chosen_k], crossing, basis, *species, *remarks)


def _per_atom(row: dict[str, Any], n_atoms: float) -> dict[str, Any]:
    converted = {}
    for name, value in row.items():
        if name.endswith("_kj_mol"):
            name, value = name.replace("_kj_mol", "_ev_atom"), value and value / KJ_MOL_IN_EV / n_atoms
        converted[name] = value
    return converted | {"n_atoms": n_atoms}
