"""What is said beside the numbers of a reaction or a hull, in a terminal and in a browser."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hessdb.reactions.equation import written

if TYPE_CHECKING:
    import pandas as pd

    from hessdb.reactions.reaction import Reaction

Rows = Sequence[Mapping[str, Any]]  # of `Reaction.row_at`

LEFT_OUT = "Left out: solutions, the mixing of gases, melting where no liquid has a table, and kinetics."


def findings(reaction: "Reaction", rows: Rows) -> Iterator[str]:
    """Where ΔG changes sign, and at which pressures."""
    if any(row["delta_g_kj_mol"] is not None for row in rows):
        for crossing in reaction.crossings:
            side = "above" if crossing.is_forward_above else "below"
            yield f"ΔG changes sign at {crossing} K, and is negative {side} that."
        if not reaction.crossings and reaction.to_k > reaction.from_k:
            yield f"ΔG keeps its sign from {reaction.from_k:.0f} to {reaction.to_k:.0f} K, where the tables end."
    gases = {form.formula: form.name for each in reaction.substances for form in each.forms if form.state == "gas"}
    if held := {gases[gas]: bar for gas, bar in reaction.pressures.items() if gas in gases}:
        yield f"ΔS and ΔG are for {', '.join(held_gases(held))}, and any other gas at 1 bar."


def held_gases(pressures: Mapping[str, float]) -> list[str]:
    return [f"{gas} at {bar:g} bar" for gas, bar in pressures.items()]


def foundations(reaction: "Reaction", rows: Rows) -> list[str]:
    """What each phase rests on, at the highest temperature at which it takes part."""
    kelvin = [row["temperature_k"] for row in rows if row["basis"]]
    return list({form.label: form.rests_on(each) for each in kelvin for _, form in reaction.terms_at(each)}.values())


def caveats(rows: Rows) -> list[str]:
    return list(dict.fromkeys(row["caveat"] for row in rows if row["caveat"]))


def outcome(mixture: str, phases: "pd.DataFrame") -> str:
    """Of the rows of `hessdb.hull`."""
    moles = [(round(row["moles"], 4), f"{row['name']}({row['state'][0]})") for row in phases.to_dict("records")]
    made, taken = (written((sign * n, label) for n, label in moles if sign * n > 0) for sign in (1, -1))
    return f"{mixture} turns into {made or 'nothing else'}{taken and f', taking up {taken}'}."


def limits_of_hull(phases: "pd.DataFrame") -> Iterator[str]:
    if phases["rests_on"].str.contains("ΔfH predicted").any():
        yield "Compounds with a predicted enthalpy compete too, and can limit others; the source `measured` has none."
    yield LEFT_OUT
