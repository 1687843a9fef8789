"""Which column holds what. Where two could, or where a column could change what the values mean, the user is asked."""

import re

from hessdb.etl.lab.choices import Choices
from hessdb.etl.lab.names import NAMES, Name, read_name
from hessdb.etl.lab.wording import PREPARATION, USUAL, Facts, conflicts, folded
from hessdb.etl.rows.standardise import parse_compounds
from hessdb.etl.spreadsheets.numerals import is_missing, is_number
from hessdb.etl.spreadsheets.tables import SheetTable
from hessdb.etl.spreadsheets.tabular import plain_name
from hessdb.schema.chemistry.periodic import SYMBOLS
from hessdb.schema.plumbing.errors import HessdbError

Roles = dict[str, list[int]]

_SAMPLE_ROWS = 1000
_MAY_BE_SEVERAL = ("phase", "method", "reference")
_COMPARISONS = r"\b(lit\w*|ref\w*|janaf|nist|codata|diff\w*|dev\w*|resid\w*)\b"
_TEMPERATURE_LIKE = r"temp|^t\b|(^|[(\[/ ])(k|° ?c|kelvin)\W*$"


def assign_roles(table: SheetTable, choices: Choices, wanted: Facts) -> Roles:
    """`wanted` is the kind of value to look for. Columns that are left over get the role `note`."""
    columns = _Columns(table, choices)
    columns.take("formula", columns.formulas())
    columns.take("value", columns.values(wanted))
    for role in ("unit", "temperature", "quantity", *_MAY_BE_SEVERAL):
        columns.take(
            role, [place for place in columns.named(role) if role != "reference" or not columns.holds_values(place)]
        )
    columns.take("uncertainty", [place for place in columns.named("uncertainty") if columns.is_of_value(place)])
    for place in columns.free:
        columns.check_unknown(place)
    notes = [place for place in columns.free if not columns.is_numeric(place)]
    # Without references, a run's name or a note is the best trace of where a value comes from.
    traces = [place for place in columns.free if re.fullmatch("run.*|notes?|comments?", columns.names[place].core)]
    roles = columns.roles | {"reference": columns.roles["reference"] or traces[:1], "note": notes}
    return {role: places for role, places in roles.items() if places}


def places_of(column: str, names: list[str]) -> list[int]:
    """The columns that a name, or a position from 1, stands for."""
    exact = [place for place, name in enumerate(names) if name == column]
    if not exact and column.isdigit():
        return [int(column) - 1] if 0 < int(column) <= len(names) else []
    for spelt in (plain_name, lambda name: plain_name(re.split(r"[(\[]", name)[0])):
        exact = exact or [place for place, name in enumerate(names) if name and spelt(name) == plain_name(column)]
    return exact


class _Columns:
    """A table's columns, as they are given their roles."""

    def __init__(self, table: SheetTable, choices: Choices) -> None:
        self.texts, self.names = table.names, [read_name(name) for name in table.names]
        self.cells = {place: cells[~is_missing(cells)] for place, cells in table.cells[:_SAMPLE_ROWS].items()}
        self.roles: Roles = {}
        for role, chosen in (choices.columns | ({"value": [choices.column]} if choices.column else {})).items():
            if absent := [column for column in chosen if not places_of(column, self.texts)]:
                raise HessdbError(f"it has no column {absent[0]!r}; it has {self.listed(range(len(self.texts)))}")
            self.roles[role] = [place for column in chosen for place in places_of(column, self.texts)]
        ignored = [place for column in choices.ignore for place in places_of(column, self.texts)]
        self.free = sorted(set(range(len(self.texts))) - set(ignored).union(*self.roles.values()))

    def listed(self, places: list[int] | range) -> str:
        return ", ".join(f"{place + 1} {self.texts[place]!r}" for place in places)

    def named(self, role: str) -> list[int]:
        return [] if role in self.roles else [place for place in self.free if self.names[place].role == role]

    def is_numeric(self, place: int) -> bool:
        return 2 * is_number(self.cells[place].str.rstrip(" %")).sum() > len(self.cells[place])

    def holds_values(self, place: int) -> bool:
        """Such as a column `Literature`. Positive numbers can be citations, counts or lengths."""
        return self.is_numeric(place) and self.cells[place].str.match("[-−–]").any()

    def take(self, role: str, candidates: list[int]) -> None:
        places = self.roles.setdefault(role, candidates)
        self.free = [place for place in self.free if place not in places]
        if len(places) > 1 and role not in _MAY_BE_SEVERAL:
            raise HessdbError(
                f"the columns {self.listed(places)} could each be the {role}; choose one with --column {role}=NUMBER"
            )
        if not places and role in ("formula", "value"):
            raise HessdbError(
                f"no column is clearly the {role}; choose one of {self.listed(range(len(self.texts)))} with "
                f"--column {role}=NUMBER. If these look wrong, give --separator or --encoding"
            )

    def formulas(self) -> list[int]:
        """The columns that hold formulas. Among several, those that are named so."""
        if "formula" in self.roles:
            return []
        texts = (place for place in self.free if not self.is_numeric(place))
        keys = {place: parse_compounds(self.cells[place], typed=False)["key"] for place in texts}
        holding = [place for place in keys if 2 * keys[place].count() >= max(1, len(keys[place]))]
        named = self.named("formula")
        places = [place for place in named if place in holding] or holding or named[:1]
        places = list({tuple(self.cells[place]): place for place in places}.values())
        if len(places) > 1 and len(values := self.named("value")) > 1:
            raise HessdbError(f"the columns {self.listed(values)} are of tables side by side; put one below the other")
        return places

    def values(self, wanted: Facts) -> list[int]:
        """Each column that is, or might be, the wanted kind of value."""
        named = self.named("value") if any(self.texts) or len(self.free) > 1 else self.free
        unknown = [p for p in self.free if named and self.is_numeric(p) and _may_be_value(self.names[p], self.texts[p])]
        candidates = sorted({*named, *unknown})
        for topics in (["quantity", "method", "basis", "state"], ["temperature"]):
            held = {topic: wanted[topic] for topic in topics}
            candidates = [p for p in candidates if not conflicts(self.names[p].facts, held)] or named
        # Beside `ΔHf`, a column `ΔHf,ox` or `ΔHf (DFT)` is the one that an option asks for.
        asked = {(topic, wanted[topic]) for topic in ("method", "basis") if wanted[topic] != USUAL[topic]}
        candidates = [p for p in candidates if asked <= self.names[p].facts.items()] or candidates
        gibbs = [place for place in self.free if self.names[place].facts.get("quantity") == "gibbs"]
        return candidates if set(candidates) & set(named) else gibbs[:1]  # which is then refused by name

    def is_of_value(self, place: int) -> bool:
        """An uncertainty belongs to what it names, or else to the nearest quantity on its left that is no content."""
        (value,), name = self.roles["value"], self.names[place]
        says: Facts = {topic: name.facts[topic] for topic in ("method", "basis", "temperature") if topic in name.facts}
        names_another = name.core not in ("", self.names[value].core) and not re.fullmatch(NAMES["value"], name.core)
        if names_another or conflicts(says, USUAL | self.names[value].facts):
            return False
        rivals = [p for p in self.free if self.names[p].role == "value" and says.items() <= self.names[p].facts.items()]
        if (name.core or says) and not rivals and self.texts.count(self.texts[place]) == 1:
            return True
        contents = {p for p in self.free if "%" in self.texts[p] or self.texts[p] in SYMBOLS}
        others = [p for p in self.free if self.names[p].role != "uncertainty" and p not in contents]
        quantities = [value, *(p for p in others if self.is_numeric(p) and p > self.roles["formula"][0])]
        owner = max((p for p in quantities if p < place), default=min(quantities))
        has_its_own = value + 1 < len(self.names) and self.names[value + 1].role == "uncertainty"
        if owner != value and not has_its_own and not self.names[owner].is_energy and not self.holds_values(owner):
            raise HessdbError(
                f"the column {self.listed([place])} could belong to the values or to {self.listed([owner])}; "
                f"give --column uncertainty={place + 1} or --ignore {place + 1}"
            )
        return owner == value

    def check_unknown(self, place: int) -> None:
        name, text, cells = self.names[place], folded(self.texts[place]), self.cells[place]
        is_temperature = re.search(_TEMPERATURE_LIKE, text) and not name.is_energy and not self.roles["temperature"]
        is_flag = cells.str.fullmatch(r"(?i)[01xyn]|yes|no|true|false").all()
        trails_the_value = not text and place - 1 in self.roles["value"]
        doubts = {
            "a temperature of the values": is_temperature and not re.search(PREPARATION, text),
            "a mark on rows of another kind": is_flag and not name.is_energy and conflicts(name.facts, USUAL),
            "their uncertainty or their decimals": trails_the_value and self.is_numeric(place),
            "anything, since hessdb cannot read its name": "script" in name.facts,
        }
        for doubt in (doubt for doubt, applies in doubts.items() if applies and len(cells)):
            raise HessdbError(
                f"the column {self.listed([place])} could be {doubt}; "
                f"give it a role with --column ROLE={place + 1}, or --ignore {place + 1}"
            )


def _may_be_value(name: Name, text: str) -> bool:
    is_entropy = any(basis.endswith("k") or basis.startswith("k") for basis in name.unit.bases)
    is_measured = name.facts.get("method") == "experiment" or "this work" in folded(text)
    is_something_else = name.role or is_entropy or re.search(_COMPARISONS, folded(text))
    return (name.is_energy or is_measured) and not is_something_else
