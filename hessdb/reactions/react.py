"""From typed reactions to rows. pandas is loaded only for Python's callers, since it would double a command's time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hessdb.database.version import Version, open_version
from hessdb.model.thermo.equilibria.balance import balanced
from hessdb.reactions.conditions import Pressures, Temperatures, read_pressures, read_temperatures
from hessdb.reactions.equation import read_reaction
from hessdb.reactions.reaction import COLUMNS, Reaction
from hessdb.reactions.substances import substances_of
from hessdb.schema.chemistry.conditions import STANDARD_K
from hessdb.schema.chemistry.curves import SAME_K
from hessdb.schema.plumbing.errors import HessdbError

if TYPE_CHECKING:
    import pandas as pd

_TEXT = ("reaction", "basis", "rests_on", "caveat")


def react(
    reactions: str | Iterable[str],
    *,
    temperature: Temperatures = STANDARD_K,
    pressure: Pressures = None,
    rev: str | None = None,
) -> "pd.DataFrame":
    """A row for each reaction and temperature: the balanced reaction with the states taken, ΔH, ΔS, ΔG and log10 K.

    `temperature` is in kelvin: a number, several, or "FROM:TO:STEP". `pressure` is in bar, as in `{"O2": 0.21}`; ΔS
    and ΔG are at those pressures, and K is the standard constant. Uncertainties are half of 90% intervals.
    `crossing_k` is the nearest temperature at which ΔG changes sign. A row past the end of a table is empty, with the
    reason in `caveat`. `rev` answers from a commit, tag, DVC experiment or snapshot id.
    """
    import pandas as pd

    kelvin = read_temperatures(temperature)
    with open_version(rev) as version:
        rows = pd.DataFrame(rows_of(reactions_of(version, reactions, kelvin, pressure), kelvin), columns=list(COLUMNS))
    return rows.astype({name: "str" if name in _TEXT else float for name in COLUMNS})


def reactions_of(
    version: Version, texts: str | Iterable[str], kelvin: Sequence[float], pressure: Pressures = None
) -> list[Reaction]:
    pressures = read_pressures(pressure)
    if pressures or max(kelvin) > STANDARD_K + SAME_K:
        version.require_tables()
    reactions = [_reaction(version, text, kelvin, pressures) for text in ([texts] if isinstance(texts, str) else texts)]
    forms = [form for reaction in reactions for substance in reaction.substances for form in substance.forms]
    if unused := pressures.keys() - {form.formula for form in forms if form.state == "gas"}:
        raise HessdbError(f"a pressure is given for {min(unused)}, which is no gas of any reaction")
    return reactions


def rows_of(reactions: Sequence[Reaction], kelvin: Sequence[float]) -> list[dict[str, Any]]:
    return [reaction.row_at(each) for reaction in reactions for each in kelvin]


def _reaction(version: Version, text: str, kelvin: Sequence[float], pressures: Mapping[str, float]) -> Reaction:
    try:
        species = read_reaction(version.vocabulary, text)
        moles = balanced([each.term for each in species])
        atoms = [each.term.side * float(n) * each.named.n_atoms for n, each in zip(moles, species, strict=True)]
        reaction = Reaction(atoms, substances_of(version, species, pressures), pressures)
        if all(list(reaction.gaps_at(each)) for each in kelvin):
            raise HessdbError("; ".join(reaction.gaps_at(kelvin[0])))
    except HessdbError as error:
        raise HessdbError(f"{text!r}: {error}") from None
    return reaction
