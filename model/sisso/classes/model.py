"""A fitted classifier: straight boundaries in the space of a few terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hessdb.model.sisso.formula import TermsModel, reading_saved
from hessdb.model.sisso.model import Model
from hessdb.model.sisso.term import Term
from hessdb.schema.plumbing.errors import HessdbError
from hessdb.schema.plumbing.sql import literal

FORMAT = "hessdb-sisso-classes-1"


@dataclass(frozen=True, eq=False)
class ClassModel(TermsModel):
    """Each class has a score, intercept + Σ coefficient × term, and the highest wins.

    A score is the logarithm of the odds against the first class, whose own is zero. The rest describes the training
    rows: `overlap` counts those in another class's convex hull, and `loss` is lower for a wider margin.
    """

    terms: tuple[Term, ...]
    classes: tuple[Any, ...]
    coefficients: np.ndarray  # [class, term]
    intercepts: np.ndarray
    accuracy: float
    overlap: int
    loss: float
    columns: tuple[str, ...] = ()

    def score_of(self, label: Any) -> Model:
        """One class's score, as a formula of its own."""
        if label not in self.classes:
            raise HessdbError(f"the model has no class {label!r}; its classes are {list(self.classes)}")
        number = self.classes.index(label)
        coefficients, intercept = self.coefficients[number], float(self.intercepts[number])
        return Model(self.terms, coefficients, intercept, np.nan, np.nan, columns=self.columns)

    def scores(self, table: Any) -> np.ndarray:
        """[row, class]; NaN, with a `DomainWarning`, for rows where a term is undefined."""
        values = self.term_values(table)
        with np.errstate(all="ignore"):
            return self._marking_undefined(values @ self.coefficients.T + self.intercepts, values)

    def predict_proba(self, table: Any) -> np.ndarray:
        scores = self.scores(table)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, table: Any) -> np.ndarray:
        """None for a row that has no scores."""
        return self.most_likely(self.scores(table))

    def most_likely(self, scores: np.ndarray) -> np.ndarray:
        labels, is_undefined = np.array(self.classes)[scores.argmax(axis=1)], np.isnan(scores[:, 0])
        return np.where(is_undefined, np.array(None), labels) if is_undefined.any() else labels

    def sympy(self, digits: int | None = None) -> dict[Any, Any]:
        """Each class's score."""
        return {label: self.score_of(label).sympy(digits).doit() for label in self.classes}

    def text(self, digits: int | None = None) -> str:
        first, *others = self.classes
        scores = [self.score_of(label).text(digits) for label in others]
        if len(others) == 1:
            return f"{others[0]!r} if {scores[0]} > 0 else {first!r}"
        entries = (f"{label!r}: {score}" for label, score in zip(self.classes, ["0", *scores], strict=True))
        return f"argmax({', '.join(entries)})"

    def latex(self, digits: int | None = None) -> str:
        from sympy.printing.latex import latex_escape

        names = [rf"\text{{{latex_escape(str(label))}}}" for label in self.classes]
        scores = ["0", *(self.score_of(label).latex(digits) for label in self.classes[1:])]
        if len(names) == 2:
            cases = [rf"{names[1]} & \text{{if }} {scores[1]} > 0", rf"{names[0]} & \text{{otherwise}}"]
        else:
            cases = [f"{name} & {score}" for name, score in zip(names, scores, strict=True)]
        choice = r"\begin{cases} " + r" \\ ".join(cases) + r" \end{cases}"
        return choice if len(names) == 2 else rf"\arg\max {choice}"

    def sql(self) -> str:
        """A DuckDB expression for the class; NULL where `predict` gives None."""
        labels = [literal(label) if isinstance(label, str) else repr(label) for label in self.classes]
        scores = [f"({self.score_of(label).sql()})" for label in self.classes[1:]]
        if len(scores) == 1:
            return f"CASE {scores[0]} > 0 WHEN true THEN {labels[1]} WHEN false THEN {labels[0]} END"
        branches = " ".join(f"WHEN {score} THEN {label}" for score, label in zip(["0", *scores], labels, strict=True))
        highest = f"greatest(0, {', '.join(scores)})"  # it passes over NULL
        return f"CASE WHEN isfinite({scores[0]}) THEN CASE {highest} {branches} END END"

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "terms": [term.to_json() for term in self.terms],
            "classes": list(self.classes),
            "coefficients": self.coefficients.tolist(),
            "intercepts": self.intercepts.tolist(),
            "accuracy": self.accuracy,
            "overlap": self.overlap,
            "loss": self.loss,
            "columns": list(self.columns),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "ClassModel":
        with reading_saved(saved, FORMAT):
            terms, classes = tuple(map(Term.from_json, saved["terms"])), tuple(saved["classes"])
            coefficients = np.array(saved["coefficients"], dtype=float).reshape(len(classes), len(terms))
            intercepts = np.array(saved["intercepts"], dtype=float).reshape(len(classes))
            training = saved["accuracy"], saved["overlap"], saved["loss"]
            return cls(terms, classes, coefficients, intercepts, *training, tuple(saved["columns"]))
