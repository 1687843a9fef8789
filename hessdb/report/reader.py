"""The report's only input: queries of the database."""

import json
from functools import cached_property
from typing import Any

import duckdb
import pandas as pd

from hessdb.report.typesetting import title_of

# The paper's rows are used as published, so they hold values that `recommended` has left behind.
_PAPER_COMPOUNDS = """
    WITH doubts AS (
        SELECT energies.formula, energies.formation_energy_ev_atom AS published, min(CASE
            WHEN action IN ('flag', 'replace', 'exclude') THEN reason
            WHEN verdict = 'conflicts' THEN 'it conflicts with the recommended value'
            WHEN verdict IN ('chosen', 'copy') THEN doubt END) AS doubt
        FROM energies LEFT JOIN evidence USING (source, source_part, source_row)
        LEFT JOIN corrections USING (source, source_part, source_row)
        LEFT JOIN recommended ON recommended.formula = energies.formula
        WHERE energies.source = 'pymatgen' GROUP BY ALL
    )
    SELECT own.formula, name, split, own.formation_energy_ev_atom AS energy, mp_ev_atom, is_stable_in_mp,
           doubts.doubt, recommended.formation_energy_ev_atom AS recommended
    FROM paper_compounds AS own JOIN compounds USING (formula) LEFT JOIN recommended USING (formula)
    LEFT JOIN doubts ON split = 'train' AND doubts.formula = own.formula AND published = own.formation_energy_ev_atom
    ORDER BY 1
"""
_HELD_OUT = f"""
    SELECT model, dataset, split, fold, formula, coalesce(name, formula) AS name, reference_ev_atom AS reference,
           predictions.formation_energy_ev_atom AS predicted,
           if(dataset ^@ 'paper', paper.doubt, if(split ^@ 'cv', recommended.doubt, NULL)) AS doubt,
           if(dataset ^@ 'paper', paper.recommended, NULL) AS recommended
    FROM predictions LEFT JOIN compounds USING (formula) LEFT JOIN recommended USING (formula)
    LEFT JOIN (SELECT formula, doubt, recommended FROM ({_PAPER_COMPOUNDS})) AS paper USING (formula)
    WHERE split NOT IN ('train', 'new') AND reference_ev_atom IS NOT NULL AND predicted IS NOT NULL
    ORDER BY formula, model, dataset, split
"""


class Reader:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def frame(self, query: str, *parameters: Any) -> pd.DataFrame:
        return self.connection.execute(query, parameters).df()

    def rows(self, query: str, *parameters: Any) -> list[dict[str, Any]]:
        result = self.connection.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def value(self, query: str, *parameters: Any) -> Any:
        """The first cell, or None without a row."""
        return (self.connection.execute(query, parameters).fetchone() or [None])[0]

    def models(self, dataset: str, *wanted: str) -> list[str]:
        """The models with held-out predictions for a dataset: all of them, or those of `wanted`, in that order."""
        found = sorted({model for model, fitted_to, _ in self._held_out_rows if fitted_to == dataset})
        return [model for model in wanted or found if model in found]

    def predictions(self, model: str, dataset: str, split: str) -> pd.DataFrame:
        """Held out, by formula, with the `reference` that each is scored against and any `doubt` of that."""
        return self._held_out.iloc[self._held_out_rows.get((model, dataset, split), [])]

    def paper_points(self, *features: str) -> pd.DataFrame:
        """The paper's compounds, with a column for each of some `feature_values`."""
        if not features:
            return self._paper_compounds
        return self._paper_compounds.join(self._feature_values[list(features)].dropna(), how="inner")

    def measured_points(self, *features: str) -> pd.DataFrame:
        """Those of them that are trained on."""
        points = self.paper_points(*features)
        return points[points["split"] == "train"]

    def terms(self, model: str, dataset: str = "paper") -> list[dict[str, Any]]:
        query = "FROM terms WHERE model = ? AND dataset = ? AND split = 'train' ORDER BY position"
        return self.rows(query, model, dataset)

    def params(self, model: str, dataset: str = "paper") -> dict[str, Any]:
        """Empty for a model that is switched off."""
        stored = self.value("SELECT params FROM models WHERE (model, dataset) = (?, ?)", model, dataset)
        return json.loads(stored or "{}")

    def title(self, model: str, dataset: str = "paper") -> str:
        """A search finds another equation in each dataset, so a formula is also named by its number."""
        number = self.equation_numbers.get((model, dataset))
        return f"{title_of(model)} (eq. {number})" if number else title_of(model)

    @cached_property
    def equation_numbers(self) -> dict[tuple[str, str], int]:
        """By model and dataset, in the order of the page."""
        query = """
            SELECT DISTINCT model, dataset FROM terms
            ORDER BY list_position(['paper', 'paper_mp', 'binaries'], dataset), model
        """
        return {each: number for number, each in enumerate(self.connection.execute(query).fetchall(), start=1)}

    @cached_property
    def _paper_compounds(self) -> pd.DataFrame:
        return self.frame(_PAPER_COMPOUNDS).set_index("formula")

    @cached_property
    def _feature_values(self) -> pd.DataFrame:
        values = self.frame("SELECT formula, feature, value FROM feature_values")
        return values.pivot(index="formula", columns="feature", values="value")

    @cached_property
    def _held_out(self) -> pd.DataFrame:
        return self.frame(_HELD_OUT).set_index("formula")

    @cached_property
    def _held_out_rows(self) -> dict[Any, Any]:
        return self._held_out.groupby(["model", "dataset", "split"]).indices
