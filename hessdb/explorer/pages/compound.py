"""A compound: what `hessdb show` gives, and `hessdb react` for its formation."""

from hessdb.database.naming import Named
from hessdb.database.version import Version
from hessdb.explorer.charts.curves import reactions_chart
from hessdb.explorer.charts.values import values_chart
from hessdb.explorer.edition import Context
from hessdb.explorer.pages.reaction import described
from hessdb.explorer.units import Unit
from hessdb.model.thermo.substances.measured import standard_state
from hessdb.reactions.conditions import read_temperature
from hessdb.reactions.react import reactions_of
from hessdb.schema.chemistry.conditions import HIGHEST_K, STANDARD_K
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.showing.answer import Summary
from hessdb.showing.facts import facts_of

KINDS = {"phases": ["phase"], "reports": ["report"], "models": ["dft", "prediction"]}


def compound(version: Version, text: str, temperature: str, unit: Unit) -> Context:
    asked, kelvin = version.vocabulary.read(text), read_temperature(temperature or STANDARD_K)
    facts = facts_of(version, asked)
    summary = Summary.of(asked, facts)
    return {
        "text": text,
        "summary": summary,
        "symbols": list(counts_of(asked.formula)),
        "values_chart": values_chart(summary, unit),
        "tables": {name: facts[facts["kind"].isin(kinds)] for name, kinds in KINDS.items()},
        **_formation(version, asked, text, kelvin, unit),
    }


def _formation(version: Version, asked: Named, text: str, kelvin: float, unit: Unit) -> Context:
    elements = " + ".join(standard_state(symbol)[0] for symbol in counts_of(asked.formula))
    equation = f"{elements} -> 1 {text}"
    try:
        [reaction] = reactions_of(version, equation, [kelvin])
    except HessdbError as error:
        reason = str(error).removeprefix(f"{equation!r}: ")
        return {"formation": None, "no_formation": f"there is no Gibbs energy of formation: {reason}"}
    return {
        "equation": equation,
        "formation": described(reaction, kelvin, sorted({kelvin, STANDARD_K, reaction.to_k})),
        "formation_chart": reactions_chart([reaction], STANDARD_K, HIGHEST_K, unit),
    }
