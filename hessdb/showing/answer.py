"""Which of a compound's facts answers what was asked, and what must be said with it."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import NamedTuple

import pandas as pd

from hessdb.database.naming import Named
from hessdb.output import records_of
from hessdb.schema.chemistry.conditions import REFERENCE_STATES, STANDARD_K
from hessdb.schema.chemistry.formula import counts_of
from hessdb.schema.tables.derived import UNNAMED

Fact = SimpleNamespace  # a row of `facts_of`, with None for what is unknown


class Summary(NamedTuple):
    asked: Named
    phases: list[Fact]
    reports: list[Fact]
    models: list[Fact]  # DFT's values, and then the prediction
    answer: Fact | None

    @classmethod
    def of(cls, asked: Named, facts: pd.DataFrame) -> "Summary":
        rows = [Fact(**record) for record in records_of(facts)]
        phases, reports, computed, predicted = (
            [row for row in rows if row.kind == kind] for kind in ("phase", "report", "dft", "prediction")
        )
        return cls(asked, phases, reports, computed + predicted, _answer(asked, phases))

    @property
    def conditions(self) -> str:
        states = [state for symbol, state in REFERENCE_STATES.items() if symbol in counts_of(self.asked.formula)]
        elements = f"the elements ({', '.join(states)})" if states else "the elements"
        return f"from {elements} at {STANDARD_K} K"

    @property
    def absence(self) -> str:
        """Said where there is no answer."""
        subject = f"{self.asked.name} ({self.asked.phase})" if self.asked.phase else self.asked.name
        if self.phases and not self.asked.phase and all(row.state != "solid" for row in self.phases):
            return f"There is no measured value of {subject}. The values below are of other molecules, or of a solid."
        if self.phases:
            return f"No usable measurement is labelled {subject}."
        return f"There is no measured value of {subject}."

    @property
    def standing(self) -> str:
        return "Recommended" if self.answer and self.answer.verdict == "recommended" else "Measured"

    @property
    def phase(self) -> str | None:
        if self.answer is None:
            return None
        return "phase not named" if self.answer.phase == UNNAMED else self.answer.phase

    @property
    def prediction(self) -> Fact | None:
        """Unless what was asked for is another phase, or another molecule, than the one that the model is about."""
        is_other = self.standing != "Recommended" if self.asked.phase else bool(self.phases and not self.answer)
        return None if is_other else next((row for row in self.models if row.kind == "prediction"), None)

    @property
    def reports_of_answer(self) -> list[Fact]:
        own = self.answer and (self.answer.formula, self.answer.phase)
        return [row for row in self.reports if (row.formula, row.phase) == own]

    def remarks(self) -> Iterator[tuple[str, str]]:
        """On the answer, each under a heading."""
        if (answer := self.answer) is None:
            return
        if _is_twin(answer, self.asked):
            yield "Twin", f"it was measured as {answer.formula}, whose composition is within 0.5 at.% of {answer.name}"
        if answer.verdict != "recommended" and (answer.state == "solid" or any(row.verdict for row in self.phases)):
            yield "Stability", "this is not the stable phase at 298 K"
        yield "Source", f"{answer.source}; {answer.reference or 'it gives no reference'}"
        details = {"Why": answer.why, "Conflicts with": answer.conflicting_sources, "DOUBTFUL": answer.doubt}
        details["Note"] = answer.note if answer.note != answer.doubt else None
        yield from ((heading, text) for heading, text in details.items() if text)

    def label(self, row: Fact) -> str:
        """With the formula, where a mole of it is not a mole of what was asked for, or where it is a twin."""
        phase = row.phase or row.state
        if _is_twin(row, self.asked):
            return f"{phase}, as {row.formula}"
        return phase if row.name == self.asked.name else f"{row.name} ({phase})"


def _answer(asked: Named, phases: Sequence[Fact]) -> Fact | None:
    """The phase that was asked for, or else the recommended one, or else the liquid or gas of that very molecule."""
    own = [row for row in phases if row.state == "solid" or row.formula == asked.molecule]
    if asked.phase:
        return next((row for row in own if row.phase == asked.phase), None)
    choices = [row for row in own if row.verdict == "recommended"] + [row for row in own if row.state != "solid"]
    return choices[0] if choices else None


def _is_twin(row: Fact, asked: Named) -> bool:
    return bool(row.state == "solid" and row.formula != asked.formula)
