"""Rows that are not of the table's kind, by what their own cells or the headings above them say."""

import re
from collections.abc import Iterator

import pandas as pd

from hessdb.etl.lab.choices import Choices, Layout
from hessdb.etl.lab.names import read_name
from hessdb.etl.lab.wording import USUAL, Facts, facts_in, heeded, objection_to
from hessdb.etl.spreadsheets.grid import texts_of, where
from hessdb.etl.spreadsheets.tables import SheetTable
from hessdb.schema.chemistry.phases import state_of

# What is listened for in each role's cells. A citation's words are mostly about other things.
_OF_A_NOTE = ("method", "basis", "quantity", "state", "composition", "temperature", "unit")
_TOPICS = {
    "method": _OF_A_NOTE,
    "quantity": _OF_A_NOTE,
    "phase": ("state", "script"),
    "reference": ("method",),
    "note": _OF_A_NOTE,
}


def objections(table: SheetTable, layout: Layout, asides: pd.DataFrame, choices: Choices) -> Iterator[pd.Series]:
    """Reasons to reject rows, by line."""
    held = USUAL | layout.facts
    yield _under_headings(asides, layout, held, choices.ignore).reindex(table.cells.index, method="ffill")
    for footnote in texts_of(asides):
        if topic := objection_to(footnote, held, choices.ignore):
            marked = table.cells.index[rows_marked_by(footnote, table)]
            yield pd.Series(_doubt(f"its footnote {footnote!r}", topic), marked, dtype="str")
    if "temperature" in layout.roles:
        del held["temperature"]
    for role, topics in _TOPICS.items():
        for place in layout.roles.get(role, []):
            heard = {topic: held[topic] for topic in topics if topic in held}
            yield _in_column(table.cells[place], table.names[place], role, heard, choices)


def rows_marked_by(footnote: str, table: SheetTable) -> pd.Series:
    """The rows that bear its sign. If the header does, or no row, it is about the whole table."""
    sign = re.match("[*†‡§ᵃᵇᶜᵈ]+", footnote)
    if not sign or any(sign[0] in name for name in table.names):
        return pd.Series(False, table.cells.index)
    return where(table.cells, lambda texts: texts.str.contains(f"{re.escape(sign[0])}(?:$| )")).any(axis=1)


def _doubt(what: str, topic: str) -> str:
    return f"{what} could change the value's {topic}; if it does not, give --ignore WORDS"


def _under_headings(asides: pd.DataFrame, layout: Layout, held: Facts, ignored: list[str]) -> pd.Series:
    """`Gases` holds until a heading speaks of the state again, whatever comes between."""
    standing: dict[str, str] = {}
    reasons = {}
    for line, heading in texts_of(asides).items():
        standing = {topic: text for topic, text in standing.items() if topic not in facts_in(heading)}
        # Words over both the formulas and the values are the header of some other table.
        is_header = all(asides.loc[line, layout.roles[role][0]][:1].isalpha() for role in ("formula", "value"))
        if is_header and heeded(heading, ignored).strip():
            standing["column"] = _doubt(f"the heading {heading!r}", "column")
        if topic := objection_to(heading, held, ignored):
            standing[topic] = _doubt(f"the heading {heading!r}", topic)
        reasons[line] = next(iter(standing.values()), None)
    return pd.Series(list(reasons.values()), pd.Index(list(reasons), dtype=int), dtype="str")


def _in_column(cells: pd.Series, name: str, role: str, held: Facts, choices: Choices) -> pd.Series:
    def objection(text: str) -> str | None:
        words = heeded(text, choices.ignore).strip()
        topic, method = objection_to(words, held, ()), facts_in(words).get("method")
        is_citation = role == "reference" and re.search("[0-9]", text)
        if is_citation and method != "dft":  # Calphad is also a journal
            return None
        if topic == "method" and method != "estimate":
            return f"{name} is {text!r}; add such rows on their own, with --as {method}"
        if topic == "method" and role == "method":
            return f"{name} is {text!r}, which is neither a measurement nor DFT"
        if topic == "state" and role == "phase":
            return f"a {state_of(text).replace('solid', 'fluid')}, not a solid"
        if topic:
            return _doubt(f"{text!r} under {name!r}", topic)
        if role == "method" and words and not method and not choices.method:
            return f"the method {text!r} is not known as a measurement; if it is one, give --as experiment"
        if role == "quantity" and words and read_name(text).role != "value":
            return f"{text!r} is not a formation enthalpy"
        return None

    # A million runs differ only in their numbers, so each wording is tried once before its rows are.
    wordings = cells.str.replace("[0-9]{2,}", "11", regex=True)
    suspicious = [text for text in wordings.unique() if objection(text) or "temperature" in facts_in(text)]
    suspects = cells[wordings.isin(suspicious)]
    reasons = suspects.map({text: objection(text) for text in suspects.unique()}).astype("str").reindex(cells.index)
    if role in ("phase", "method") and reasons.notna().any():
        # What is written once for a group of rows leaves the cells below it empty.
        follows_a_refusal = reasons.notna().astype(float).where(cells != "").ffill() == 1
        reasons[(cells == "") & follows_a_refusal] = f"{name} is empty, below another kind of row; fill it in"
    return reasons
