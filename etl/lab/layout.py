"""All that is decided about a table as a whole: its columns, and what the values are."""

import re

from hessdb.etl.lab.choices import Choices, Layout
from hessdb.etl.lab.names import read_name
from hessdb.etl.lab.roles import Roles, assign_roles
from hessdb.etl.lab.units import UNIT_IN_CELL, unit_of_row
from hessdb.etl.lab.wording import OPTIONS, USUAL, Facts, conflicts, facts_in, objection_to
from hessdb.etl.spreadsheets.tables import SheetTable
from hessdb.etl.spreadsheets.tabular import plain_name
from hessdb.schema.plumbing.errors import HessdbError

_SCALES = {"K": r"\b(k|kelvin)\b", "C": r"\b(o?c|degc|celsius)\b", "F": r"\b(f|fahrenheit)\b"}
_POWER_OF_TEN = r"(?<![0-9.])10(?:00\b(?! ?[K°C])| ?[\^*⁻²³⁶]|-?[36]\b)|1[eE]-?[36]"


def decide_layout(table: SheetTable, line: int, remarks: list[str], choices: Choices, is_only_table: bool) -> Layout:
    """`remarks` are the title and the footnotes. They never set anything, but must not contradict what is assumed."""
    options = {topic: getattr(choices, topic) for topic in ("method", "basis", "sigma", "temperature")}
    chosen = {topic: str(option) for topic, option in options.items() if option is not None}
    roles = assign_roles(table, choices, USUAL | chosen)
    (value,), name = roles["value"], table.names[roles["value"][0]]
    stated = _stated(table, roles, chosen, is_chosen=bool(choices.column))
    facts = {topic: fact for topic, fact in USUAL.items() if topic != "temperature"} | stated
    if "unit" not in roles and not table.cells[value].str.match(UNIT_IN_CELL).any():
        facts["unit"] = unit_of_row("", name, choices.unit)
    if facts["method"] == "dft":
        check_one_functional({text for place in roles.get("method", []) for text in table.cells[place].unique()})
        if facts["basis"] == "oxides":
            raise HessdbError("calculated energies must be from the elements: measured oxides are on another scale")

    # A column without gaps speaks for each row, and only a measurement has a temperature.
    settled = {*stated, *(role for role, places in roles.items() if places and (table.cells[places[0]] != "").all())}
    settled |= {"unit"} if choices.unit else set()
    settled |= {"temperature"} if facts["method"] == "dft" else set()
    # An option holds for the whole file, so among tables of several kinds it must not overrule a title.
    disputable = set() if is_only_table else {"method", "basis"} & chosen.keys()
    settled -= disputable
    assumed = {topic: fact for topic, fact in (USUAL | facts).items() if topic not in settled}
    # A sheet's default name is in the language of the program, and says nothing.
    for remark in (re.sub(r"^\w+[0-9]$", "", table.sheet), table.names[roles["formula"][0]], *remarks):
        if topic := objection_to(remark, assumed, choices.ignore):
            option = f"say what holds with {OPTIONS[topic]}, or " if topic in OPTIONS else ""
            option = "keep each kind of table in a file or a sheet of its own, or " if topic in disputable else option
            raise HessdbError(
                f"the file says {remark!r}, which could change the values' {topic.replace('sigma', 'uncertainty')}; "
                f"{option}set aside words that do not concern them with --ignore WORDS"
            )
    numeric = [place for role in ("value", "uncertainty", "temperature") for place in roles.get(role, [])]
    return Layout(
        sheet=table.sheet,
        line=line,
        separator=table.separator,
        names=table.names,
        roles=roles,
        facts=facts,
        is_negated=bool(re.match(r"(?i)[(\[ ]*(?:[-−–—]|minus|neg)", name)),
        decimal=choices.decimal or table.mark_of(numeric),
        temperature_unit=_temperature_unit(table, roles, choices),
    )


def check_one_functional(labels: set[str]) -> None:
    """A file makes one hull, and the energies of two functionals are on different scales."""
    found = (re.search(r"(?i)lda|pbesol|pbe0|r?2?scan|hse|b3lyp|pbe|gga", label) for label in labels)
    if len(functionals := {match[0].upper().replace("GGA", "PBE") for match in found if match}) > 1:
        raise HessdbError(f"it mixes {' and '.join(sorted(functionals))}; keep a file for each functional")


def _stated(table: SheetTable, roles: Roles, chosen: Facts, is_chosen: bool) -> Facts:
    """What the options and the names of the value and its uncertainty say."""
    name = table.names[roles["value"][0]]
    named = read_name(name).facts
    if named.get("quantity") == "gibbs":
        raise HessdbError(f"{name!r} holds Gibbs energies, not formation enthalpies")
    if re.search(_POWER_OF_TEN, name):
        raise HessdbError(f"the column {name!r} is scaled by a power of ten; give the values in a plain unit")
    # Only someone who has picked the column herself can overrule its name.
    wanted = {topic: (USUAL | chosen)[topic] for topic in ("method", "basis", "state")}
    for topic in conflicts(named, wanted):
        if not (is_chosen and topic in chosen):
            advice = f"; say which with {OPTIONS.get(topic)}. To overrule the name, give --column too"
            option = advice if topic in OPTIONS else ""
            raise HessdbError(f"the {topic} of {name!r} seems to be {named[topic]}, not {wanted[topic]}{option}")
    for place in roles.get("uncertainty", []):
        named |= {topic: fact for topic, fact in facts_in(table.names[place]).items() if topic == "sigma"}
    stated = {topic: fact for topic, fact in named.items() if topic != "script"} | chosen
    if "temperature" in named:  # the option is only for rows that state none
        stated["temperature"] = named["temperature"]
    return stated | {"quantity": "enthalpy"} if is_chosen else stated


def _temperature_unit(table: SheetTable, roles: Roles, choices: Choices) -> str | None:
    for place in roles.get("temperature", []):
        name, cells = table.names[place], table.cells[place]
        scale = next(
            (s for s, words in _SCALES.items() if re.search(words, plain_name(name))), choices.temperature_unit
        )
        bare = cells[cells.str.fullmatch(r"[-−0-9., ]*[0-9]")]
        # Nobody measures at 298 °C.
        if not scale and len(bare) and not bare.str.fullmatch("298([.,][0-2][0-9]*)?").any():
            raise HessdbError(f"the column {name!r} has no unit; write (K) or (°C) in it, or give --temperature-unit")
        return scale or "K"
    return None
