"""A chemical system: what `hessdb hull` and `hessdb screen` give."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from markupsafe import Markup

from hessdb.database.naming import with_names
from hessdb.database.version import Version
from hessdb.explorer.charts.hull import hull_chart, oxygen_chart
from hessdb.explorer.edition import Context
from hessdb.explorer.typesetting import chemical
from hessdb.explorer.units import Unit
from hessdb.figures.geometry import FAR_ABOVE_EV_ATOM, MOST_BARS, in_drawing_order, richest_first
from hessdb.molar import atoms_in_names
from hessdb.prediction.screening import ranking
from hessdb.reactions.hull import equilibrium_of, labels_of
from hessdb.reactions.remarks import limits_of_hull, outcome
from hessdb.reactions.system import MEASURED
from hessdb.schema.plumbing.errors import HessdbError

MOST_SCREENED_ELEMENTS = 4  # a fifth multiplies the candidates, and the wait
MOST_LISTED = 100


class Choices(NamedTuple):
    """As typed. An empty one is left to its default."""

    source: str
    temperature: str
    pressure: str
    mixture: str


def hull(version: Version, symbols: Sequence[str], choices: Choices, unit: Unit) -> Context:
    sources = {"": "Best known values", MEASURED: "Measured only"} | {
        name: f"DFT: {name}" for name in version.dft_sources
    }
    ordered = in_drawing_order(symbols)
    parts = [list(part) for part in combinations(ordered, len(ordered) - 1)] if 2 < len(ordered) <= 5 else []
    form = {"symbols": ordered, "subsystems": parts, "choices": choices, "sources": sources}
    form["is_screened"] = 1 < len(symbols) <= MOST_SCREENED_ELEMENTS
    try:
        equilibrium = equilibrium_of(version, "-".join(symbols), *(choice or None for choice in choices))
        rows = equilibrium.rows()
    except HessdbError as error:
        return form | {"refusal": str(error)}

    rows = rows.assign(n_atoms=atoms_in_names(rows))
    drawn = rows.assign(label=labels_of(rows), energy=rows[equilibrium.energy_column])
    title = Markup("{} · {}").format(chemical(equilibrium.title), sources[choices.source])
    return form | {
        "refusal": None,
        "phases": richest_first(drawn),
        "kelvin": equilibrium.system.kelvin,
        "has_shape": equilibrium.has_shape,
        "FAR_ABOVE_EV_ATOM": FAR_ABOVE_EV_ATOM,
        "MOST_BARS": MOST_BARS,
        "hull_chart": hull_chart(equilibrium, drawn, title, unit),
        "oxygen_chart": oxygen_chart(equilibrium, drawn, title),
        "outcome": choices.mixture and outcome(choices.mixture, rows),
        "limits": list(limits_of_hull(rows)),
        "tables": {"hull": rows},
    }


def candidates(version: Version, symbols: Sequence[str]) -> Context:
    if len(symbols) > MOST_SCREENED_ELEMENTS:
        raise HessdbError(
            f"a page ranks the compounds of at most {MOST_SCREENED_ELEMENTS} elements; `hessdb screen` goes on"
        )
    rows = ranking(version, symbols)
    rows = rows.assign(n_atoms=atoms_in_names(rows))
    first = rows.head(MOST_LISTED)
    rivals = with_names(version.connection, first["decomposes_to"].to_numpy(dtype=object, na_value=None))
    return {"symbols": in_drawing_order(symbols), "first": first.assign(rivals=rivals), "tables": {"candidates": rows}}
